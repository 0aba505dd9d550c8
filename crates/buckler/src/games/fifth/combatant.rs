//! How one combatant stands right now.

use std::collections::BTreeMap;

use buckler_rules::d20::{Affinities, Condition, Conditions, Life, Stance, Vitals};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Effect, Sheet};
use crate::table::{CombatantId, Keyed, is_default};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    Hero,
    Ally,
    #[default]
    Monster,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Combatant {
    pub id: CombatantId,
    pub name: String,
    pub side: Side,
    pub vitals: Vitals,
    /// Neighbours in the order with the same group share a turn.
    #[serde(default, skip_serializing_if = "is_default")]
    pub group: Option<String>,
    /// The hero whose player runs this summon.
    #[serde(default, skip_serializing_if = "is_default")]
    pub owner: Option<CombatantId>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub hidden: bool,
    /// What it rolled for initiative.
    #[serde(default, skip_serializing_if = "is_default")]
    pub initiative: Option<i32>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub effects: Vec<Effect>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub exhaustion: u8,
    #[serde(default, skip_serializing_if = "is_default")]
    pub reaction_used: bool,
    /// How much of each limited thing on its sheet is used up, by the names of [`Sheet::resources`].
    #[serde(default, skip_serializing_if = "is_default")]
    pub spent: BTreeMap<String, u8>,
    /// The riders that it has added this turn.
    #[serde(default, skip_serializing_if = "is_default")]
    pub riders_used: Vec<String>,
    /// The foretold dice that are left.
    #[serde(default, skip_serializing_if = "is_default")]
    pub portent: Vec<u32>,
    /// The GM's own tallies.
    #[serde(default, skip_serializing_if = "is_default")]
    pub counters: BTreeMap<String, i32>,
}

impl Keyed for Combatant {
    type Key = CombatantId;

    fn key(&self) -> &CombatantId {
        &self.id
    }
}

impl Combatant {
    /// The hero whose player runs it. `None` if the GM does.
    pub fn seat(&self) -> Option<&CombatantId> {
        if self.side == Side::Hero { Some(&self.id) } else { self.owner.as_ref() }
    }

    pub fn is_dead(&self) -> bool {
        self.vitals.life == Life::Dead
    }

    pub fn conditions(&self) -> Conditions {
        let imposed = self.effects.iter().fold(Conditions::EMPTY, |all, effect| all.union(effect.conditions));
        if matches!(self.vitals.life, Life::Dying | Life::Stable) {
            imposed.with(Condition::Unconscious)
        } else {
            imposed
        }
    }

    pub fn stance(&self, sheet: &Sheet) -> Stance {
        let mut stance = Stance::new(self.conditions(), sheet.features);
        stance.exhaustion = self.exhaustion;
        stance
    }

    /// Why it can take no action or reaction, if it cannot.
    pub fn cannot_act(&self) -> Option<&'static str> {
        let condition = || self.conditions().iter().find(|condition| condition.incapacitates()).map(Condition::name);
        self.is_dead().then_some("dead").or_else(condition)
    }

    /// Its AC as it is now, against a ranged attack or a melee one.
    pub fn ac(&self, sheet: &Sheet, ranged: bool) -> i32 {
        let buffs = self.effects.iter().filter(|effect| effect.guards_against(ranged));
        sheet.ac + buffs.map(|effect| effect.buff.ac).sum::<i32>()
    }

    /// What it resists, ignores or suffers doubly right now.
    pub fn affinities(&self, sheet: &Sheet) -> Affinities {
        let buffs = self.effects.iter().flat_map(|effect| &effect.buff.resistances);
        let affinities = sheet.affinities().resisting(buffs.copied());
        if self.conditions().contains(Condition::Petrified) { affinities.resisting_all() } else { affinities }
    }

    /// How many uses of a limited thing are left. `None` if the sheet sets no limit.
    pub fn left(&self, sheet: &Sheet, resource: &str) -> Option<u8> {
        Some(sheet.resource(resource)?.most.saturating_sub(self.spent.get(resource).copied().unwrap_or(0)))
    }

    /// The lowest slot of at least this level that is left. A sheet that lists no slots never runs out.
    pub fn slot_for(&self, sheet: &Sheet, level: u8) -> Option<u8> {
        let has = |slot: &u8| self.left(sheet, &Sheet::slot_name(*slot)).is_some_and(|left| left > 0);
        if sheet.slots.is_empty() { Some(level) } else { (level..=9).find(has) }
    }
}
