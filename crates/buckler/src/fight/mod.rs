//! The fight file: TOML, or the same shape as JSON. One file serves the table and the simulator.

mod error;

use buckler_rules::d20::{Edition, RuleSet};
pub use error::{FightError, with_suggestion};
use serde::{Deserialize, de::DeserializeOwned};

use crate::table::{Opening, fifth};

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
        let Heading { game, title } = parse(text)?;
        let opening = match game.as_deref().unwrap_or("5e").trim().to_lowercase().as_str() {
            "5e" => Opening::Fifth(fifth::open(parse(text)?, options)?),
            "stonetop" => Opening::Stonetop(crate::table::stonetop::open(parse(text)?)?),
            other => {
                return Err(FightError::new(format!(r#"there is no game called {other:?}; use "5e" or "stonetop""#)));
            }
        };
        Ok(Self { title: title.map(|title| title.trim().to_owned()).filter(|title| !title.is_empty()), opening })
    }
}

fn parse<T: DeserializeOwned>(text: &str) -> Result<T, FightError> {
    if !is_json(text) {
        return toml::from_str(text).map_err(|error| FightError::from_toml(&error));
    }
    let mut reader = serde_json::Deserializer::from_str(text);
    let value = serde_path_to_error::deserialize(&mut reader)
        .map_err(|error| FightError::from_json(text, error.inner(), &error.path().to_string()))?;
    reader.end().map_err(|error| FightError::from_json(text, &error, "."))?;
    Ok(value)
}

fn is_json(text: &str) -> bool {
    text.trim_start().starts_with('{')
}
