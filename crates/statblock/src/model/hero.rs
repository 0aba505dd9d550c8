//! A player's character, as a virtual tabletop exports one.

use buckler_rules::d20::{Affinity, Features};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Entry, PerAbility};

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
