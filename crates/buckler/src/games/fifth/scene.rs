//! What holds for the whole table.

use buckler_rules::d20::{Edition, RuleSet};
use serde::{Deserialize, Serialize};

use super::{Settings, Simulation, sheet::Recruit};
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
    /// The highest number that any combatant has had, or that anything may still name.
    pub numbers: u16,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum UpNext {
    Turn(CombatantId),
    Round,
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
