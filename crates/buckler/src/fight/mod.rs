//! The fight file: TOML, or the same shape as JSON. One file serves the table and the simulator.

mod error;
mod place;
mod syntax;
#[cfg(test)]
mod tests;

use buckler_rules::d20::{Edition, RuleSet};
pub use error::{FightError, with_suggestion};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::Value;
pub use syntax::{MOST_VALUES, is_crowded_json};

use self::syntax::Document;
use crate::table::{Opening, fifth, stonetop};

/// A fight, checked and ready to play.
#[derive(Debug, Clone)]
pub struct Fight {
    pub title: Option<String>,
    pub opening: Opening,
}

/// Finds a monster that the bestiary may lack, such as one in a file or in the GM's library.
/// `Ok(None)` leaves the name to the bestiary.
pub type Lookup<'a> = &'a dyn Fn(&str, Edition) -> Result<Option<buckler_statblock::Monster>, String>;

/// What a fight is read with, besides its text.
#[derive(Clone, Copy, Default)]
pub struct Options<'a> {
    /// Overrides the file's rule set.
    pub rules: Option<RuleSet>,
    /// Overrides the file's edition.
    pub edition: Option<Edition>,
    pub lookup: Option<Lookup<'a>>,
}

#[derive(Deserialize)]
struct Heading {
    game: Option<String>,
    title: Option<String>,
}

impl Fight {
    /// Reads TOML or JSON, whichever `text` is.
    pub fn read(text: &str, options: Options) -> Result<Self, FightError> {
        let document = Document::parse(text)?;
        Self::of(&document.value, options).map_err(|error| error.placed_in(&document))
    }

    fn of(file: &Value, options: Options) -> Result<Self, FightError> {
        let Heading { game, title } = typed(file)?;
        let opening = match game.as_deref().unwrap_or("5e").trim().to_lowercase().as_str() {
            "5e" => Opening::Fifth(fifth::open(typed(file)?, options)?),
            "stonetop" => {
                match ["rules", "edition", "settings", "simulation"].into_iter().find(|key| file.get(key).is_some()) {
                    Some(key) => {
                        return Err(FightError::new(format!(
                            "`{key}` is for 5e, and this is a Stonetop file: leave it out"
                        ))
                        .at_key(key));
                    }
                    None => Opening::Stonetop(stonetop::open(typed(file)?)?),
                }
            }
            other => {
                let other: String = other.chars().take(40).collect();
                let message = format!(r#"there is no game called {other:?}; use "5e" or "stonetop""#);
                return Err(FightError::new(message).at_key("game"));
            }
        };
        Ok(Self { title: title.map(|title| title.trim().to_owned()).filter(|title| !title.is_empty()), opening })
    }
}

fn typed<T: DeserializeOwned>(file: &Value) -> Result<T, FightError> {
    serde_path_to_error::deserialize(file).map_err(|error| FightError::from_shape(&error))
}
