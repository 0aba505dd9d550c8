//! The fight file: TOML, or the same shape as JSON. One file serves the table and the simulator.

#[cfg(test)]
mod tests;

use serde::Deserialize;
use serde_json::Value;

use crate::document::{Document, FightError, typed};
use crate::games::fifth::Options;
use crate::games::{Opening, fifth, stonetop};

/// A fight, checked and ready to play.
#[derive(Debug, Clone)]
pub struct Fight {
    pub title: Option<String>,
    pub opening: Opening,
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
            "5e" => {
                fifth::homebrew::check_language(file)?;
                Opening::Fifth(fifth::open(typed(file)?, options)?)
            }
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
