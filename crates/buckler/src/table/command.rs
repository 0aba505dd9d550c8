//! Reads a command's JSON.

use schemars::JsonSchema;
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::Value;

use super::{Game, Refusal, Revision};
use crate::document::with_suggestion;

/// The commands that every game has.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
pub enum HistoryCommand {
    /// Takes back the last command, with all that it caused. A seat can take back only its own.
    Undo {
        /// The revision that the sender last saw. It is refused if another command came since.
        revision: Option<Revision>,
    },
    /// Brings back the last command that was undone.
    Redo {
        /// The revision that the sender last saw. It is refused if another command came since.
        revision: Option<Revision>,
    },
    /// Puts `command` in the place of an earlier one, keeps the dice rolled, and works out again what followed.
    Amend {
        revision: Revision,
        command: Value,
        /// Reports what would change, and changes nothing.
        #[serde(default)]
        preview: bool,
        /// Later commands to keep although they now break a rule.
        #[serde(default)]
        keep: Vec<Revision>,
        /// Later commands to change in the same fix.
        #[serde(default)]
        also: Vec<LaterChange>,
    },
    /// As `amend`, but nothing takes the earlier command's place.
    StrikeOut {
        revision: Revision,
        #[serde(default)]
        preview: bool,
        #[serde(default)]
        keep: Vec<Revision>,
        /// Later commands to change in the same fix.
        #[serde(default)]
        also: Vec<LaterChange>,
    },
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct LaterChange {
    pub revision: Revision,
    /// What takes its place. With none, it is struck out.
    pub command: Option<Value>,
}

pub enum AnyCommand<G: Game> {
    History(HistoryCommand),
    Game(G::Command),
}

impl<G: Game> AnyCommand<G> {
    pub fn read(json: &Value) -> Result<Self, Refusal> {
        let Some(kind) = json["type"].as_str() else {
            return Err(Refusal::invalid(r#"a command is a JSON object with a "type", such as {"type": "undo"}"#));
        };
        if has_derived_dice(json) {
            return Err(Refusal::invalid("dice are written as text, such as 2d6+3"));
        }
        if matches!(kind, "undo" | "redo" | "amend" | "strike_out") {
            return read_fields(kind, json).map(Self::History);
        }
        read_fields(kind, json).map(Self::Game)
    }
}

/// `{"derived": …}` is how dice that play has joined past the notation's limits are stored. No one may send such dice.
fn has_derived_dice(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().any(has_derived_dice),
        Value::Object(fields) => value["derived"].is_string() || fields.values().any(has_derived_dice),
        _ => false,
    }
}

/// The `type` of each of a game's commands.
pub fn command_types<G: Game>() -> Vec<String> {
    let schema = schemars::schema_for!(G::Command).to_value();
    let commands = schema["oneOf"].as_array().into_iter().flatten();
    commands.filter_map(|command| command["properties"]["type"]["const"].as_str().map(String::from)).collect()
}

fn read_fields<T: DeserializeOwned>(kind: &str, json: &Value) -> Result<T, Refusal> {
    T::deserialize(json).map_err(|error| {
        let message = error.to_string();
        let place = field_at_fault::<T>(json, &message).map(|field| format!("`{field}` of `{kind}`: "));
        Refusal::Invalid(place.unwrap_or_default() + &with_suggestion(&message))
    })
}

/// Serde does not say where in a tagged enum it stumbled, so find the field without which the message changes.
fn field_at_fault<'a, T: DeserializeOwned>(json: &'a Value, message: &str) -> Option<&'a str> {
    const MOST_FIELDS: usize = 24;
    let fields = json.as_object().filter(|fields| fields.len() <= MOST_FIELDS)?;
    fields.keys().map(String::as_str).filter(|field| *field != "type").find(|field| {
        let others = fields.iter().filter(|(key, _)| key != field).map(|(key, value)| (key.as_str(), value));
        let read = T::deserialize(serde::de::value::MapDeserializer::new(others));
        read.err().is_none_or(|error: serde_json::Error| error.to_string() != message)
    })
}
