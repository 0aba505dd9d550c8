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
        KnowThings = "know_things",
        SeekInsight = "seek_insight",
        Persuade = "persuade",
        /// Any other roll, which the table names.
        Other = "other",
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
            Self::KnowThings => "Know Things",
            Self::SeekInsight => "Seek Insight",
            Self::Persuade => "Persuade",
            Self::Other => "Roll +stat",
        }
    }

    /// The stat that it always uses. Defy Danger uses any, Death's Door none, and Aid is not rolled.
    pub const fn stat(self) -> Option<Stat> {
        match self {
            Self::Clash => Some(Stat::Str),
            Self::LetFly => Some(Stat::Dex),
            Self::KnowThings => Some(Stat::Int),
            Self::SeekInsight => Some(Stat::Wis),
            Self::Persuade => Some(Stat::Cha),
            Self::DefyDanger | Self::Aid | Self::DeathsDoor | Self::Other => None,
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
            (Self::KnowThings, Tier::StrongHit) => "the GM tells something that helps",
            (Self::KnowThings, Tier::WeakHit) => "the GM tells something, and its use is theirs to find",
            (Self::SeekInsight, Tier::StrongHit) => "asks the GM three questions",
            (Self::SeekInsight, Tier::WeakHit) => "asks the GM one question",
            (Self::Persuade, Tier::StrongHit) => "wins them over, or learns the easiest way to",
            (Self::Persuade, Tier::WeakHit) => "learns what it would take",
            (Self::DefyDanger | Self::Other, Tier::StrongHit) => "succeeds",
            (Self::DefyDanger | Self::Other, Tier::WeakHit) => "succeeds at a cost",
            (Self::LetFly, Tier::StrongHit) => "deals damage",
            (Self::LetFly, Tier::WeakHit) => "deals damage at a cost",
        }
    }
}
