//! TOML or JSON as people type it, and errors that point into the text. It knows no game.

mod error;
mod place;
mod syntax;

pub use error::{FightError, with_suggestion};
pub use place::Step;
use serde::de::DeserializeOwned;
use serde_json::Value;
pub use syntax::{Document, MAX_COMBATANTS, MOST_VALUES, is_crowded_json, json_value};

pub fn typed<T: DeserializeOwned>(file: &Value) -> Result<T, FightError> {
    serde_path_to_error::deserialize(file).map_err(|error| FightError::from_shape(&error))
}
