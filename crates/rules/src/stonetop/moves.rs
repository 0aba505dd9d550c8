//! The moves beside Defend.

use super::{Stat, Tier};

/// The sides of the die that a hero adds by suffering the foe's attack on a 10+ to Clash.
pub const CLASH_BONUS_DIE: u32 = 6;

named_enum! {
    /// A basic move other than Defend.
    #[non_exhaustive]
    pub enum Move as "move" {
        Clash = "clash",
        DefyDanger = "defy_danger",
        LetFly = "let_fly",
        Aid = "aid",
        DeathsDoor = "deaths_door",
    }
}

impl Move {
    /// Its name for people.
    pub const fn title(self) -> &'static str {
        match self {
            Self::Clash => "Clash",
            Self::DefyDanger => "Defy Danger",
            Self::LetFly => "Let Fly",
            Self::Aid => "Aid",
            Self::DeathsDoor => "Death's Door",
        }
    }

    /// The stat that it always uses. Defy Danger uses any, Death's Door none, and Aid is not rolled.
    pub const fn stat(self) -> Option<Stat> {
        match self {
            Self::Clash => Some(Stat::Str),
            Self::LetFly => Some(Stat::Dex),
            Self::DefyDanger | Self::Aid | Self::DeathsDoor => None,
        }
    }

    /// Whether it is an attack: it deals damage on a 7+, and loses all Readiness unless made while holding ground.
    pub const fn is_attack(self) -> bool {
        matches!(self, Self::Clash | Self::LetFly)
    }

    /// What a result means, in a few words.
    pub const fn outcome(self, tier: Tier) -> &'static str {
        match (self, tier) {
            (Self::Aid, _) => "the one who is helped has advantage, if the GM grants it",
            (Self::DeathsDoor, Tier::StrongHit) => "back at 1 HP",
            (Self::DeathsDoor, Tier::WeakHit) => "alive, but out of the action",
            (Self::DeathsDoor, Tier::Miss) => "the player makes a last choice",
            (_, Tier::Miss) => "the GM makes a hard move",
            (Self::Clash, Tier::StrongHit) => "deals damage, and either avoids the attack or adds 1d6 and suffers it",
            (Self::Clash, Tier::WeakHit) => "deals damage and suffers the foe's attack",
            (Self::DefyDanger, Tier::StrongHit) => "succeeds",
            (Self::DefyDanger, Tier::WeakHit) => "succeeds at a cost",
            (Self::LetFly, Tier::StrongHit) => "deals damage",
            (Self::LetFly, Tier::WeakHit) => "deals damage at a cost",
        }
    }
}
