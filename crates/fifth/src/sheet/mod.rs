//! What a combatant can do, as people write it. Its short forms, such as an [`Action`], all become abilities.

mod action;
mod buff;
mod profile;
mod rider;
mod showing;

use std::collections::{BTreeMap, BTreeSet};

pub use action::{Action, Alternative, SaveEffect};
use buckler_rules::d20::{Ability, Affinities, Affinity, Conditions, RuleSet};
pub use buff::Buff;
pub use rider::Rider;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::engine::Profile;
use crate::hero::{Build, PactSlots, WorkedOut};
use crate::language::{Definition, Size, same_name};
use crate::sparse::is_default;

/// Heroes, allies and monsters have the same sheet. Its keys mean what they do in the fight file.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Sheet {
    pub ac: i32,
    pub level: u32,
    pub initiative: i32,
    pub saves: BTreeMap<Ability, i32>,
    #[serde(skip_serializing_if = "is_default")]
    pub scores: BTreeMap<Ability, i32>,
    #[serde(skip_serializing_if = "is_default")]
    pub creature_type: String,
    /// Medium, if left out.
    #[serde(skip_serializing_if = "is_default")]
    pub size: Option<Size>,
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
    /// The ids of built-in or homebrew abilities.
    pub features: BTreeSet<String>,
    /// The sizes of those abilities' pools, where they are not the usual.
    #[serde(skip_serializing_if = "is_default")]
    pub uses: BTreeMap<String, u8>,
    /// Abilities that are this combatant's alone.
    #[serde(skip_serializing_if = "is_default")]
    pub abilities: Vec<Definition>,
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
    #[serde(skip_serializing_if = "is_default")]
    pub pact_slots: Option<PactSlots>,
    #[serde(skip_serializing_if = "is_default")]
    pub rank: Option<Rank>,
    #[serde(skip_serializing_if = "is_default")]
    pub build: Build,
    #[serde(skip_serializing_if = "is_default")]
    pub worked_out: WorkedOut,
}

/// Where the simulator takes a combatant to stand.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Rank {
    Front,
    Back,
}

/// A spell on a sheet. It spends a slot, unless it is a cantrip, `at_will` or `per_day`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "SheetSpell")]
pub struct KnownSpell {
    pub name: String,
    /// The level that it is cast at, if not its own.
    #[serde(skip_serializing_if = "is_default")]
    pub level: Option<u8>,
    #[serde(skip_serializing_if = "is_default")]
    pub at_will: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub per_day: Option<u8>,
    /// The name of the daily uses that it shares with other spells.
    #[serde(skip_serializing_if = "is_default")]
    pub pool: Option<String>,
    /// It stays on the sheet, but has no button and is never offered.
    #[serde(skip_serializing_if = "is_default")]
    pub unprepared: bool,
}

impl Sheet {
    pub const LEGENDARY_ACTIONS: &str = "Legendary actions";
    pub const PACT_SLOTS: &str = "Pact slots";

    /// Before any key is written on it.
    pub fn blank() -> Self {
        Self { ac: 10, level: 1, attacks_per_turn: 1, ..Self::default() }
    }

    /// The maximum HP that its classes give, unless that is stated.
    pub fn worked_out_hp(&self) -> Option<i32> {
        self.worked_out.hp.filter(|_| self.works_out("hp"))
    }

    pub fn counts_slots(&self) -> bool {
        !self.slots.is_empty() || self.pact_slots.is_some()
    }

    pub fn slot_name(level: u8) -> String {
        format!("Level {level} slots")
    }

    pub fn save(&self, ability: Ability) -> i32 {
        self.saves.get(&ability).copied().unwrap_or(0)
    }

    /// An ability's modifier. With no score, Dexterity's is the initiative bonus, and any other is 0.
    pub fn modifier(&self, ability: Ability) -> i32 {
        let of_score = self.scores.get(&ability).map(|score| Ability::modifier(*score));
        if ability == Ability::Dex {
            self.dexterity.or(of_score).unwrap_or(self.initiative)
        } else {
            of_score.unwrap_or(0)
        }
    }

    /// The spell attack bonus, which is 8 under the save DC unless the sheet says otherwise.
    pub fn spell_attack(&self) -> Option<i32> {
        self.spell_attack.or(self.spell_dc.map(|dc| dc - 8))
    }

    /// The spellcasting modifier that the save DC and the level imply.
    pub fn spell_modifier(&self) -> i32 {
        self.spell_dc.map_or(0, |dc| dc - 8 - Profile::proficiency(self.level as u8))
    }

    pub fn affinities(&self) -> Affinities {
        Affinities::default()
            .resisting(self.resistances.iter().copied())
            .immune_to(self.immunities.iter().copied())
            .vulnerable_to(self.vulnerabilities.iter().copied())
    }

    /// Its figures and actions, with the mind of the creature that has taken its form.
    #[must_use]
    pub fn with_mind_of(mut self, own: &Self) -> Self {
        for ability in [Ability::Int, Ability::Wis, Ability::Cha] {
            self.saves.insert(ability, own.save(ability));
            self.scores.extend(own.scores.get_key_value(&ability));
        }
        self.skills.extend(own.skills.clone());
        Self { legendary_resistance: own.legendary_resistance, legendary_actions: 0, ..self }
    }

    /// A form's sheet, with the features and the magic of whoever takes it.
    #[must_use]
    pub fn with_features_of(mut self, own: &Self) -> Self {
        let Self {
            level,
            spell_dc,
            spell_attack,
            features,
            abilities,
            uses,
            spells,
            slots,
            pact_slots,
            build,
            worked_out,
            ..
        } = own.clone();
        self.features.extend(features);
        self.abilities.extend(abilities);
        Self { level, spell_dc, spell_attack, uses, spells, slots, pact_slots, build, worked_out, ..self }
    }

    /// Its attacks, then its other actions.
    pub fn all_actions(&self) -> impl Iterator<Item = &Action> + Clone {
        self.attacks.iter().chain(&self.actions)
    }

    pub fn action(&self, name: &str) -> Option<&Action> {
        self.all_actions().find(|action| same_name(&action.name, name))
    }
}
