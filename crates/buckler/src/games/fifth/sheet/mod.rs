//! What a combatant can do. Heroes, allies and monsters have the same sheet, and the simulator reads it too.

mod action;
mod import;
mod listing;
mod resource;
mod rider;
mod spell;

use std::{collections::BTreeMap, sync::Arc};

pub use action::{Action, SaveEffect, Takes};
use buckler_rules::d20::{Ability, Affinities, Affinity, Conditions, Feature, Features, Reaction, RuleSet};
use buckler_statblock::Monster;
pub use listing::{Listing, NameOr, OptionalKey, Recruit};
pub use resource::Refill;
pub use rider::Rider;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
pub use spell::KnownSpell;

use super::limits::same_name;
use crate::table::{CombatantId, Keyed, is_default};

/// The keys mean what they do in the fight file: see [`Listing`].
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Sheet {
    pub ac: i32,
    pub level: u32,
    pub initiative: i32,
    pub saves: BTreeMap<Ability, i32>,
    #[serde(skip_serializing_if = "is_default")]
    pub rules: Option<RuleSet>,
    #[serde(skip_serializing_if = "is_default")]
    pub dexterity: Option<i32>,
    #[serde(skip_serializing_if = "is_default")]
    pub skills: BTreeMap<String, i32>,
    #[serde(skip_serializing_if = "is_default")]
    pub passive_perception: Option<i32>,
    #[serde(skip_serializing_if = "is_default")]
    pub spell_dc: Option<i32>,
    #[serde(skip_serializing_if = "is_default")]
    pub spell_attack: Option<i32>,
    pub features: Features,
    #[serde(skip_serializing_if = "is_default")]
    pub uses: BTreeMap<Feature, u8>,
    #[serde(skip_serializing_if = "is_default")]
    pub portent: Vec<u32>,
    #[serde(skip_serializing_if = "is_default")]
    pub resistances: Vec<Affinity>,
    #[serde(skip_serializing_if = "is_default")]
    pub immunities: Vec<Affinity>,
    #[serde(skip_serializing_if = "is_default")]
    pub vulnerabilities: Vec<Affinity>,
    #[serde(skip_serializing_if = "is_default")]
    pub condition_immunities: Conditions,
    pub attacks: Vec<Action>,
    pub attacks_per_turn: u8,
    #[serde(skip_serializing_if = "is_default")]
    pub actions: Vec<Action>,
    #[serde(skip_serializing_if = "is_default")]
    pub riders: Vec<Rider>,
    #[serde(skip_serializing_if = "is_default")]
    pub spells: Vec<KnownSpell>,
    #[serde(skip_serializing_if = "is_default")]
    pub slots: Vec<u8>,
    #[serde(skip_serializing_if = "is_default")]
    pub legendary_resistance: u8,
    #[serde(skip_serializing_if = "is_default")]
    pub legendary_actions: u8,
    #[serde(skip_serializing_if = "is_default")]
    pub regeneration: u32,
}

impl Sheet {
    pub fn save(&self, ability: Ability) -> i32 {
        self.saves.get(&ability).copied().unwrap_or(0)
    }

    /// The Dexterity modifier, which is the initiative bonus unless the sheet says otherwise.
    pub fn dexterity(&self) -> i32 {
        self.dexterity.unwrap_or(self.initiative)
    }

    /// The spell attack bonus, which is 8 under the save DC unless the sheet says otherwise.
    pub fn spell_attack(&self) -> Option<i32> {
        self.spell_attack.or(self.spell_dc.map(|dc| dc - 8))
    }

    /// The spellcasting modifier that the save DC and the level imply.
    pub fn spell_modifier(&self) -> i32 {
        self.spell_dc.map_or(0, |dc| dc - 8 - Reaction::proficiency(self.level))
    }

    pub fn affinities(&self) -> Affinities {
        Affinities::default()
            .resisting(self.resistances.iter().copied())
            .immune_to(self.immunities.iter().copied())
            .vulnerable_to(self.vulnerabilities.iter().copied())
    }

    /// Its attacks, then its other actions.
    pub fn all_actions(&self) -> impl Iterator<Item = &Action> + Clone {
        self.attacks.iter().chain(&self.actions)
    }

    pub fn action(&self, name: &str) -> Option<&Action> {
        self.all_actions().find(|action| same_name(&action.name, name))
    }
}

/// A combatant's sheet, as the table keeps it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Filed {
    pub id: CombatantId,
    pub sheet: Arc<Sheet>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub stat_block: Option<Arc<Monster>>,
}

impl Keyed for Filed {
    type Key = CombatantId;

    fn key(&self) -> &CombatantId {
        &self.id
    }
}
