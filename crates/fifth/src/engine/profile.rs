//! What a creature is, as its sheet has it: its figures, its abilities and their pools.

use std::collections::BTreeMap;

use buckler_rules::d20::{Affinity, Conditions};

use super::AbilityId;
use crate::language::{Definition, Refill, Size, same_name};

sparse! {
    /// A creature's figures and abilities, worked out from its sheet.
    pub struct Profile {
        pub ac: i32,
        /// Its usual maximum, which whoever takes its form has.
        pub full_hp: i32,
        pub level: u8,
        /// Its level in each class, by the class's name in lower case.
        pub classes: BTreeMap<String, u8>,
        pub initiative: i32,
        /// In the order of the six abilities.
        pub saves: [i32; 6],
        pub modifiers: [i32; 6],
        pub scores: [i32; 6],
        pub skills: BTreeMap<String, i32>,
        pub spell_dc: i32,
        pub spell_attack: i32,
        pub spell_modifier: i32,
        pub creature_type: String,
        pub species: String,
        pub size: Size,
        pub resistances: Vec<Affinity>,
        pub immunities: Vec<Affinity>,
        pub vulnerabilities: Vec<Affinity>,
        pub condition_immunities: Conditions,
        pub attacks_per_turn: u8,
        /// Its challenge rating in eighths, if it has a stat block that gives one.
        pub challenge: Option<u16>,
        /// Its attacks first.
        pub abilities: Vec<Known>,
        pub pools: Vec<Pool>,
        /// With no slots on the sheet, none are counted.
        pub counts_slots: bool,
        /// The place among `pools` of its legendary actions.
        pub legendary: Option<u16>,
    }
}

sparse! {
    /// An ability as one creature has it.
    #[derive(Copy)]
    pub struct Known {
        pub ability: AbilityId,
        /// The place among its pools of the one that this spends.
        pub pool: Option<u16>,
        /// The level that it is cast at, if not its own.
        pub level: Option<u8>,
        /// It spends no slot.
        pub innate: bool,
    }
}

impl From<AbilityId> for Known {
    fn from(ability: AbilityId) -> Self {
        Self { ability, ..Self::default() }
    }
}

sparse! {
    pub struct Pool {
        pub name: String,
        pub most: u8,
        pub refill: Refill,
        /// The level of its spell slots, if that is what it holds.
        pub slot: Option<u8>,
    }
}

impl Profile {
    pub fn pool(&self, name: &str) -> Option<usize> {
        self.pools.iter().position(|pool| same_name(&pool.name, name))
    }

    /// Its level in the class that an ability goes by, if it has that class.
    pub fn class_level(&self, ability: &Definition) -> Option<u8> {
        let class = ability.class.as_ref()?;
        self.classes.iter().find(|(own, _)| own.eq_ignore_ascii_case(class)).map(|(_, level)| *level)
    }

    /// The proficiency bonus at a level.
    #[inline]
    pub const fn proficiency(level: u8) -> i32 {
        2 + level.saturating_sub(1) as i32 / 4
    }
}
