//! What a hero can do between a failed roll and its damage.

use crate::d20::{Cost, Damage, Edition, Feature};

/// The attack that a reaction would answer.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Blow {
    /// It is a ranged attack.
    pub ranged: bool,
    /// It is a spell attack.
    pub spell: bool,
    /// It deals bludgeoning, piercing or slashing damage, or damage of no stated type.
    pub physical: bool,
    /// The one reacting cannot see the attacker.
    pub unseen: bool,
    /// It is aimed at someone other than the one reacting.
    pub at_another: bool,
}

/// What a reaction does.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Remedy {
    /// Adds to AC, which is no help on a critical face.
    Armor {
        /// How much.
        bonus: i32,
        /// It lasts until the hero's next turn, and not only for this attack.
        lasts: bool,
        /// It counts only against melee attacks.
        melee_only: bool,
    },
    /// Adds a die with this many sides to the defense.
    Die(u32),
    /// Rolls one new d20, and keeps the better for the hero.
    NewD20,
    /// Halves the damage.
    Halve,
    /// Takes 1d10 and this much more off the damage.
    Reduce(i32),
}

impl Remedy {
    /// The sides of the die that it rolls, if it rolls one.
    pub const fn die(self) -> Option<u32> {
        match self {
            Self::Die(sides) => Some(sides),
            Self::NewD20 => Some(20),
            Self::Reduce(_) => Some(10),
            Self::Armor { .. } | Self::Halve => None,
        }
    }

    /// The most that it can add to a defense, if that is how it works.
    pub const fn most_added(self) -> Option<i32> {
        match self {
            Self::Armor { bonus, .. } => Some(bonus),
            Self::Die(sides) => Some(sides as i32),
            Self::NewD20 | Self::Halve | Self::Reduce(_) => None,
        }
    }

    /// Whether it could help against a foe's roll. `stands` says whether that roll succeeds against a defense that is
    /// higher by so much.
    #[inline]
    pub fn could_help(self, deals_damage: bool, stands: impl Fn(i32) -> bool) -> bool {
        stands(0) && self.most_added().map_or(self == Self::NewD20 || deals_damage, |most| !stands(most))
    }

    /// What is left of `damage`, given the face of the remedy's die.
    #[must_use]
    pub fn soften(self, damage: Damage, face: u32) -> Damage {
        match self {
            Self::Halve => damage.halved(),
            Self::Reduce(flat) => damage.less((face as i32 + flat).max(0)),
            Self::Armor { .. } | Self::Die(_) | Self::NewD20 => damage,
        }
    }
}

/// A feature, as one hero can use it against one blow.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reaction {
    /// The feature.
    pub feature: Feature,
    /// What it does.
    pub remedy: Remedy,
    /// Whether it takes the hero's one reaction of the round.
    pub takes_reaction: bool,
    /// It must be chosen before the hero learns whether the attack hits.
    pub before_verdict: bool,
}

impl Reaction {
    /// What `feature` can do against `blow` for a hero of this level and Dexterity modifier, if anything.
    pub fn of(feature: Feature, edition: Edition, blow: Blow, level: u32, dexterity: i32) -> Option<Self> {
        let old = edition == Edition::E2014;
        let own = !blow.at_another;
        let remedy = match feature {
            Feature::Shield if own => Remedy::Armor { bonus: 5, lasts: true, melee_only: false },
            Feature::DefensiveDuelist if own && !blow.ranged => {
                Remedy::Armor { bonus: Self::proficiency(level), lasts: !old, melee_only: true }
            }
            Feature::CuttingWords if !blow.unseen => Remedy::Die(Self::bardic_die(level)),
            Feature::SilveryBarbs if !blow.unseen => Remedy::NewD20,
            // In 2024 it is advantage, declared before the roll.
            Feature::Lucky if own && old => Remedy::NewD20,
            Feature::UncannyDodge if own && !blow.unseen => Remedy::Halve,
            Feature::Deflect if own && if old { blow.ranged && !blow.spell } else { blow.physical } => {
                Remedy::Reduce(dexterity + level as i32)
            }
            _ => return None,
        };
        let takes_reaction = feature != Feature::Lucky;
        Some(Self { feature, remedy, takes_reaction, before_verdict: old && feature == Feature::CuttingWords })
    }

    /// What it spends besides the reaction.
    pub const fn cost(&self) -> Cost {
        self.feature.cost()
    }

    /// The proficiency bonus at a level.
    pub const fn proficiency(level: u32) -> i32 {
        2 + level.saturating_sub(1) as i32 / 4
    }

    /// The sides of a bard's die at a level.
    pub const fn bardic_die(level: u32) -> u32 {
        match level {
            ..5 => 6,
            5..10 => 8,
            10..15 => 10,
            15.. => 12,
        }
    }
}
