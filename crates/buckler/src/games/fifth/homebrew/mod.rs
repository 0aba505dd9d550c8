//! Abilities that a GM writes: their one reader, their limits, and how they are written out to be copied.

mod check;
mod doubts;
mod lend;
#[cfg(test)]
mod tests;
mod write;

use buckler_fifth::language::{Definition, VERSION};
use serde::Deserialize;
use serde_json::Value;

pub use self::check::{check_all, check_definition};
pub use self::doubts::doubts;
pub use self::lend::{definitions_for, may_need_the_library};
pub use self::write::to_toml;
pub use super::limits::MOST_HOMEBREW;
use crate::document::{Document, FightError, typed};

const MOST_MEGABYTES: usize = 4;

/// What only a fight file or a library's export has. The `abilities` of these are read, and the rest is left.
const LARGER_FILES_KEYS: [&str; 3] = ["heroes", "allies", "monsters"];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Pack {
    #[serde(rename = "language")]
    _language: Option<u32>,
    abilities: Vec<Definition>,
}

/// Reads TOML or JSON that holds one ability, or a list of `abilities`. If any is broken, none is given.
pub fn read(text: &str) -> Result<Vec<Definition>, FightError> {
    if text.len() > MOST_MEGABYTES << 20 {
        return Err(FightError::new(format!("a file of abilities runs to {MOST_MEGABYTES} MB; split it")));
    }
    let document = Document::parse(text)?;
    definitions(document.value.clone()).map_err(|error| error.placed_in(&document))
}

fn definitions(mut file: Value) -> Result<Vec<Definition>, FightError> {
    // A later language has keys that this one lacks, and its version says more than the first of those would.
    check_language(&file)?;
    let keys = file.as_object_mut().ok_or_else(nothing)?;
    if LARGER_FILES_KEYS.iter().any(|key| keys.contains_key(*key)) {
        keys.retain(|key, _| key == "abilities");
    }
    if keys.keys().all(|key| key == "language") {
        return Err(nothing());
    }
    let is_list = |value: &Value| value.get(0).is_some_and(|first| first.get("name").is_some());
    let is_pack = keys.contains_key("abilities") || !keys.contains_key("name") && keys.values().any(is_list);
    if !is_pack {
        keys.remove("language");
        let definition = typed(&file)?;
        check::check_in_place(&definition)?;
        return Ok(vec![definition]);
    }
    let Pack { abilities, .. } = typed(&file)?;
    check_all(&abilities)?;
    if abilities.is_empty() { Err(nothing()) } else { Ok(abilities) }
}

/// Whether `text` is no fight file, and no export of a whole library.
pub fn holds_only_abilities(text: &str) -> bool {
    let is_larger = |file: Document| LARGER_FILES_KEYS.iter().any(|key| file.value.get(key).is_some());
    text.len() <= MOST_MEGABYTES << 20 && !Document::parse(text).is_ok_and(is_larger)
}

/// Such as `level 3 spell` or `feat, 2024`.
pub fn kind_in_words(definition: &Definition) -> String {
    let kind = match definition.spell.map(|spell| spell.level) {
        Some(0) => "cantrip".into(),
        Some(level) => format!("level {level} spell"),
        None => format!("{:?}", definition.kind()).to_lowercase(),
    };
    definition.edition.map_or(kind.clone(), |edition| format!("{kind}, {edition}"))
}

fn nothing() -> FightError {
    FightError::new(r#"there is no ability here; one starts with its name, as in name = "Frost Retort""#)
}

/// Refuses a file that states a version of the language that this Buckler does not have.
pub fn check_language(file: &Value) -> Result<(), FightError> {
    let Some(stated) = file.get("language") else { return Ok(()) };
    let message = match stated.as_u64() {
        Some(version) if (1..=u64::from(VERSION)).contains(&version) => return Ok(()),
        Some(version @ 1..) => {
            format!("this is in version {version} of the language, and this Buckler has {VERSION}: update it")
        }
        _ => format!("`language` is the version of the language of abilities: write {VERSION}"),
    };
    Err(FightError::new(message).at_key("language"))
}
