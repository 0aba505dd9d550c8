//! The log that people read.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{CombatantId, Revision};

/// How a line reads for the heroes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Tone {
    #[default]
    Plain,
    Good,
    Bad,
    /// Good enough for a flourish.
    Triumph,
    /// The GM did something that breaks a rule.
    Warning,
}

/// The command that set a line's events in motion, and which of its attacks or targets the line is about.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Cause {
    pub revision: Revision,
    pub index: usize,
}

/// A sentence, and the sum behind it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Words {
    pub text: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub detail: String,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum ForPlayers {
    #[default]
    Same,
    Nothing,
    Instead(Words),
}

/// One line of the log. What the players are told is settled when it is written.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Line {
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) tone: Tone,
    pub(super) words: Words,
    #[serde(default, skip_serializing_if = "is_default")]
    players: ForPlayers,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) about: Vec<CombatantId>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) cause: Option<Cause>,
}

/// For `skip_serializing_if`, which keeps stored records short.
pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Line {
    /// A line that everyone reads.
    pub fn new(tone: Tone, text: impl Into<String>) -> Self {
        let words = Words { text: text.into(), detail: String::new() };
        Self { tone, words, players: ForPlayers::Same, about: Vec::new(), cause: None }
    }

    pub fn plain(text: impl Into<String>) -> Self {
        Self::new(Tone::Plain, text)
    }

    /// Adds the sum behind it.
    pub fn detail(mut self, detail: impl Into<String>) -> Self {
        self.words.detail = detail.into();
        self
    }

    /// Only the GM reads it.
    pub fn secret(self) -> Self {
        Self { players: ForPlayers::Nothing, ..self }
    }

    /// The players read these words in its place.
    pub fn for_players(self, text: impl Into<String>, detail: impl Into<String>) -> Self {
        let words = Words { text: text.into(), detail: detail.into() };
        Self { players: if words == self.words { ForPlayers::Same } else { ForPlayers::Instead(words) }, ..self }
    }

    /// The players read this sum under the same sentence.
    pub fn players_detail(self, detail: impl Into<String>) -> Self {
        let text = self.words.text.clone();
        self.for_players(text, detail)
    }

    /// It concerns this combatant, whose phone gives it pride of place.
    pub fn about(mut self, who: &CombatantId) -> Self {
        self.about.push(who.clone());
        self
    }

    /// Fixing it may mean changing this earlier command.
    pub fn caused_by(self, cause: Cause) -> Self {
        Self { cause: Some(cause), ..self }
    }

    pub(super) fn players_read(&self) -> Option<&Words> {
        match &self.players {
            ForPlayers::Same => Some(&self.words),
            ForPlayers::Nothing => None,
            ForPlayers::Instead(words) => Some(words),
        }
    }
}
