//! What holds for the whole table.

use buckler_rules::d20::{Edition, MonsterDamage, Portent, RollsCountAs, RuleSet};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Simulation, sheet::Recruit};
use crate::table::{CombatantId, Keyed, is_default};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Scene {
    pub rules: RuleSet,
    pub edition: Edition,
    pub settings: Settings,
    #[serde(skip_serializing_if = "is_default")]
    pub simulation: Simulation,
    /// The name of the fight in progress, if it was given one.
    pub fight: Option<String>,
    /// 0 until turns start.
    pub round: u32,
    /// One of those whose turn it is. The rest of its group shares the turn.
    pub turn: Option<CombatantId>,
    /// Set when they have moved in the order, so that the round goes on from where they stood.
    #[serde(skip_serializing_if = "is_default")]
    pub up_next: Option<UpNext>,
    /// Those who put off a turn that had started, until later in this round.
    #[serde(skip_serializing_if = "is_default")]
    pub delayed: Vec<CombatantId>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum UpNext {
    Turn(CombatantId),
    Round,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub monster_damage: MonsterDamage,
    pub massive_damage: bool,
    /// Off: players are never told a DC or a margin.
    pub show_dc: bool,
    pub portent: Portent,
    pub rolls_count_as: RollsCountAs,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            monster_damage: MonsterDamage::default(),
            massive_damage: false,
            show_dc: true,
            portent: Portent::default(),
            rolls_count_as: RollsCountAs::default(),
        }
    }
}

/// A fight made ready ahead of time.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Prepared {
    pub title: String,
    pub recruits: Vec<Recruit>,
}

impl Keyed for Prepared {
    type Key = String;

    fn key(&self) -> &String {
        &self.title
    }
}
