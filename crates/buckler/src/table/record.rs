//! What is stored. These shapes are the database's and the export's format.

use serde::{Deserialize, Serialize};

use super::{Game, Line, Revision, Tally, Viewer, dice::Faces, line::is_default, places::Places, sight::Seen};

/// One accepted command.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Record<G: Game> {
    pub revision: Revision,
    pub by: Viewer,
    pub seen: Seen,
    pub did: Edit<G>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(bound = "", rename_all = "snake_case")]
#[allow(clippy::large_enum_variant, reason = "nearly every record is the large variant")]
pub enum Edit<G: Game> {
    Played(Step<G>),
    Undid,
    Redid,
    /// Kept the first `kept` steps, and put `steps` after them.
    Rewrote {
        kept: usize,
        steps: Vec<Step<G>>,
    },
}

/// A command of the game, with all that came of it.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Step<G: Game> {
    /// The revision that it was first accepted under, which names it for good.
    pub revision: Revision,
    /// The revision of the last amend that put another command in its place.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub amended: Option<Revision>,
    /// How many changes the players had seen before it. Its prompts' ids come from this.
    pub serial: u64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub places: Places,
    pub command: G::Command,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub struck: Option<Box<G::Command>>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub faces: Faces,
    pub events: Vec<G::Event>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub lines: Vec<Line>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tallies: Vec<Tally>,
    /// The rules that the GM broke with it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

impl<G: Game> Step<G> {
    pub fn apply_to(&self, state: &mut G) {
        for event in &self.events {
            state.apply(event);
        }
    }

    /// What it did, in a few words for the GM.
    pub fn summary(&self) -> String {
        let kind = || serde_json::to_value(&self.command).ok()?["type"].as_str().map(|kind| kind.replace('_', " "));
        self.lines.first().map(|line| line.words.text.clone()).or_else(kind).unwrap_or_default()
    }
}
