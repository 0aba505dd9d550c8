//! A player's character, as a sheet or a virtual tabletop has one.

use std::collections::BTreeMap;

use buckler_rules::d20::{Ability, Affinity, Conditions, Edition, Features};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Entry, PerAbility, Section, Usage, is_default};

/// A hero. Exports store no final AC or spell DC, so each comes with the sum that gave it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Hero {
    /// The hero's name.
    pub name: String,
    /// Classes and levels, as in `Paladin 5`.
    pub classes: String,
    /// The total level.
    pub level: u8,
    /// Armor class.
    pub ac: i32,
    /// The terms that add up to `ac`.
    pub ac_terms: Vec<Term>,
    /// Maximum hit points.
    pub hp: u32,
    /// The spell save DC, for a caster.
    pub spell_dc: Option<i32>,
    /// The terms that add up to `spell_dc`.
    pub spell_dc_terms: Vec<Term>,
    /// The spell attack bonus, for a caster.
    pub spell_attack: Option<i32>,
    /// The initiative bonus.
    pub initiative: i32,
    /// The six ability scores.
    pub scores: PerAbility,
    /// The six save bonuses.
    pub saves: PerAbility,
    /// Passive Perception.
    pub passive_perception: i32,
    /// The damage that the hero resists.
    pub resistances: Vec<Affinity>,
    /// The damage that the hero is immune to.
    pub immunities: Vec<Affinity>,
    /// The damage that the hero is vulnerable to.
    pub vulnerabilities: Vec<Affinity>,
    /// The features that the rules mirror, such as Shield or Evasion.
    pub features: Features,
    /// Weapon attacks, equipped ones first. Each has an `attack`.
    pub attacks: Vec<Entry>,
    /// The names of the hero's spells.
    pub spells: Vec<String>,
    /// Spell slots of each level, from the first.
    pub slots: Vec<u8>,
    /// What else the sheet says.
    pub details: Details,
}

/// What a sheet says of a hero beside their totals.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Details {
    /// The rules that it was made by, if that shows.
    pub edition: Option<Edition>,
    /// Each class with its level, the starting class first.
    pub classes: Vec<(String, u8)>,
    /// As the sheet names them.
    pub subclasses: Vec<String>,
    /// As the sheet names it.
    pub species: String,
    /// Skill bonuses, by name in lower case.
    pub skills: BTreeMap<String, i32>,
    /// The conditions that the hero is immune to.
    pub condition_immunities: Conditions,
    /// The weapons whose mastery the hero can use.
    pub masteries: Vec<String>,
    /// Features, traits, feats and magic items.
    pub features: Vec<HeroFeature>,
    /// What is stated of each spell.
    pub spells: Vec<HeroSpell>,
    /// The boxes that were blank or could not be read, each with what stands in for it.
    pub unread: Vec<String>,
}

/// A feature, trait, feat or magic item on a sheet.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct HeroFeature {
    /// As the sheet names it.
    pub name: String,
    /// The feature that it is listed under, as Ki Points are under Ki.
    #[serde(skip_serializing_if = "is_default")]
    pub part_of: Option<String>,
    /// How often it can be used.
    #[serde(skip_serializing_if = "is_default")]
    pub usage: Option<Usage>,
    /// Whether it is an action, a bonus action or a reaction.
    #[serde(skip_serializing_if = "is_default")]
    pub section: Section,
    /// The start of what the sheet says of it.
    #[serde(skip_serializing_if = "is_default")]
    pub text: String,
}

/// A spell on a sheet.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct HeroSpell {
    /// As the sheet names it, without its marks.
    pub name: String,
    /// 0 for a cantrip.
    pub level: u8,
    /// Whether it is an action, a bonus action or a reaction.
    #[serde(skip_serializing_if = "is_default")]
    pub section: Section,
    /// It needs concentration.
    #[serde(skip_serializing_if = "is_default")]
    pub concentration: bool,
    /// It makes an attack roll.
    #[serde(skip_serializing_if = "is_default")]
    pub attack: bool,
    /// The save that it forces.
    #[serde(skip_serializing_if = "is_default")]
    pub save: Option<Ability>,
    /// The sheet says that it is not prepared today.
    #[serde(skip_serializing_if = "is_default")]
    pub unprepared: bool,
    /// It spends nothing.
    #[serde(skip_serializing_if = "is_default")]
    pub at_will: bool,
    /// It spends uses of its own, and no slot.
    #[serde(skip_serializing_if = "is_default")]
    pub per_day: Option<u8>,
}

/// One term of a sum, such as `Shield` and 2.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Term {
    /// Where it comes from.
    pub source: String,
    /// What it adds.
    pub value: i32,
}

impl Term {
    /// A sum written out, as in `16 (Chain Mail) + 2 (Shield)`.
    pub fn working(terms: &[Self]) -> String {
        let terms: Vec<_> = terms.iter().map(|term| format!("{} ({})", term.value, term.source)).collect();
        terms.join(" + ").replace("+ -", "− ")
    }
}
