//! The fight file's `[simulation]` table. The table only keeps it, for the simulator.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::limits;
use crate::table::{MAX_COMBATANTS, Refusal, is_default};

/// What the simulator assumes where a GM would decide.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Simulation {
    pub party_tactics: Tactics,
    pub monster_tactics: Tactics,
    /// How many foes an area catches. Left out, it goes by the area's size.
    pub area_targets: Option<usize>,
    /// Likewise, for one side's areas alone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub party_area_targets: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub monster_area_targets: Option<usize>,
    /// A fight that is still going after this many rounds is a draw.
    pub round_limit: u32,
    /// Before each of the file's `later` fights.
    #[serde(skip_serializing_if = "is_default")]
    pub rest: Rest,
}

impl Default for Simulation {
    fn default() -> Self {
        Self {
            party_tactics: Tactics::Focus,
            monster_tactics: Tactics::Focus,
            area_targets: None,
            party_area_targets: None,
            monster_area_targets: None,
            round_limit: 100,
            rest: Rest::None,
        }
    }
}

impl Simulation {
    pub fn checked(self) -> Result<Self, Refusal> {
        limits::maybe("area_targets", self.area_targets, 1..=MAX_COMBATANTS)?;
        limits::maybe("party_area_targets", self.party_area_targets, 1..=MAX_COMBATANTS)?;
        limits::maybe("monster_area_targets", self.monster_area_targets, 1..=MAX_COMBATANTS)?;
        limits::within("round_limit", self.round_limit, 1..=1_000)?;
        Ok(self)
    }
}

/// What the party has between a day's fights.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "RestBetweenFights")]
pub enum Rest {
    /// A minute, to tend the fallen
    #[default]
    None,
    /// An hour, with Hit Dice
    Short,
}

/// Which of the standing foes a side attacks.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum Tactics {
    /// The one with the fewest HP left
    Focus,
    /// The one with the most
    Spread,
    /// Any
    Random,
    /// Mostly the front rank: the party its weakest, and the monsters any
    Likely,
}

impl Tactics {
    pub const ALL: [Self; 4] = [Self::Focus, Self::Spread, Self::Random, Self::Likely];

    pub fn name(self) -> &'static str {
        match self {
            Self::Focus => "focus",
            Self::Spread => "spread",
            Self::Random => "random",
            Self::Likely => "likely",
        }
    }

    /// What follows "attack", for the party or the monsters.
    pub fn whom(self, of_the_party: bool) -> &'static str {
        match self {
            Self::Focus => "the weakest",
            Self::Spread => "the strongest",
            Self::Random => "at random",
            Self::Likely if of_the_party => "the weakest in reach",
            Self::Likely => "mostly the front",
        }
    }
}
