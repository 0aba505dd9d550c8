//! The abilities of the GM's library, as they were typed.

use std::sync::PoisonError;

use buckler_fifth::language::Definition;
use buckler_fifth::library::Library;

use super::{Result, Store, StoreError};
use crate::document::FightError;
use crate::games::fifth::homebrew::{self, MOST_HOMEBREW};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct KeptAbility {
    /// See [`key_of`].
    pub key: String,
    pub name: String,
    pub text: String,
}

/// Two abilities have the same key if one name and one edition would find both.
pub fn key_of(definition: &Definition) -> String {
    let edition = definition.edition.map(|edition| format!("-{edition}")).unwrap_or_default();
    definition.id().replace('-', "") + &edition
}

impl KeptAbility {
    /// Each ability in `text`. One that is alone in it keeps its comments and its layout.
    pub fn all_in(text: &str) -> Result<Vec<Self>, FightError> {
        let definitions = homebrew::read(text)?;
        let is_alone = definitions.len() == 1 && homebrew::holds_only_abilities(text);
        let kept = |definition: &Definition| Self {
            key: key_of(definition),
            name: definition.name.clone(),
            text: if is_alone { text.to_owned() } else { homebrew::to_toml(definition) },
        };
        Ok(definitions.iter().map(kept).collect())
    }

    pub fn definition(&self) -> Result<Definition, FightError> {
        homebrew::read(&self.text).map(|mut definitions| definitions.remove(0))
    }
}

impl Store {
    /// In the order of their names.
    pub fn kept_abilities(&self) -> Result<Vec<KeptAbility>> {
        let connection = self.read();
        let mut all = connection.prepare_cached("SELECT key, name, text FROM abilities ORDER BY key")?;
        let rows =
            all.query_map([], |row| Ok(KeptAbility { key: row.get(0)?, name: row.get(1)?, text: row.get(2)? }))?;
        Ok(rows.collect::<Result<_, _>>()?)
    }

    /// Those that can be read. Their text is parsed again only when it has changed.
    pub fn abilities(&self) -> Result<Library> {
        let kept = self.kept_abilities()?;
        let mut parsed = self.parsed_abilities.lock().unwrap_or_else(PoisonError::into_inner);
        if parsed.0 != kept {
            let library = kept.iter().filter_map(|ability| ability.definition().ok()).collect();
            *parsed = (kept, library);
        }
        Ok(parsed.1.clone())
    }

    /// Deletes the one that these `replace`, and saves each in the place of any with its key: all of that, or none.
    pub fn keep_abilities(&self, abilities: &[KeptAbility], replace: Option<&str>) -> Result<()> {
        self.write(|transaction| {
            transaction.execute("DELETE FROM abilities WHERE key = ?", [replace])?;
            let mut put = transaction.prepare_cached("INSERT OR REPLACE INTO abilities VALUES (?, ?, ?)")?;
            for KeptAbility { key, name, text } in abilities {
                put.execute((key, name, text))?;
            }
            let count: u32 = transaction.query_row("SELECT count(*) FROM abilities", [], |row| row.get(0))?;
            if count as usize > MOST_HOMEBREW { Err(StoreError::LibraryFull { most: MOST_HOMEBREW }) } else { Ok(()) }
        })
    }

    pub fn delete_ability(&self, key: &str) -> Result<()> {
        self.keep_abilities(&[], Some(key))
    }
}
