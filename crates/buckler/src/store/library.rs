//! The GM's own monsters, by edition and name. Letter case does not tell two names apart.

use buckler_rules::d20::Edition;
use rusqlite::OptionalExtension;

use super::{Result, Store};

#[derive(Debug, PartialEq, Eq)]
pub struct LibraryEntry {
    pub name: String,
    pub json: String,
}

impl Store {
    /// Saves all of the monsters or none, each in the place of any with its name.
    pub fn put_monsters(&self, edition: Edition, monsters: &[LibraryEntry]) -> Result<()> {
        self.write(|transaction| {
            let mut put = transaction.prepare_cached("INSERT OR REPLACE INTO library VALUES (?, ?, ?, ?)")?;
            for LibraryEntry { name, json } in monsters {
                put.execute((edition.to_string(), fold(name), name, json))?;
            }
            Ok(())
        })
    }

    /// In the order of their names.
    pub fn monsters(&self, edition: Edition) -> Result<Vec<LibraryEntry>> {
        let connection = self.read();
        let mut all =
            connection.prepare_cached("SELECT name, monster FROM library WHERE edition = ? ORDER BY folded_name")?;
        let rows =
            all.query_map([edition.to_string()], |row| Ok(LibraryEntry { name: row.get(0)?, json: row.get(1)? }))?;
        Ok(rows.collect::<Result<_, _>>()?)
    }

    /// The monster's JSON.
    pub fn monster(&self, edition: Edition, name: &str) -> Result<Option<String>> {
        let query = "SELECT monster FROM library WHERE edition = ? AND folded_name = ?";
        Ok(self.read().query_row(query, (edition.to_string(), fold(name)), |row| row.get(0)).optional()?)
    }

    /// The edition and name of every monster, in the order of their names.
    pub fn monster_names(&self) -> Result<Vec<(Edition, String)>> {
        let connection = self.read();
        let mut all = connection.prepare_cached("SELECT edition, name FROM library ORDER BY folded_name")?;
        let rows = all.query_map([], |row| Ok((row.get::<_, String>(0)?.parse().unwrap_or_default(), row.get(1)?)))?;
        Ok(rows.collect::<Result<_, _>>()?)
    }

    /// Deletes all of the monsters or none, and says how many were there.
    pub fn delete_monsters<'a>(&self, monsters: impl IntoIterator<Item = (Edition, &'a str)>) -> Result<usize> {
        self.write(|transaction| {
            let mut delete = transaction.prepare_cached("DELETE FROM library WHERE edition = ? AND folded_name = ?")?;
            monsters.into_iter().map(|(edition, name)| Ok(delete.execute((edition.to_string(), fold(name)))?)).sum()
        })
    }
}

fn fold(name: &str) -> String {
    name.trim().to_lowercase()
}

impl Store {
    /// The library as a fight's [`Lookup`](crate::fight::Lookup).
    pub fn look_up(&self, name: &str, edition: Edition) -> Result<Option<buckler_statblock::Monster>, String> {
        let mut json = self.monster(edition, name).map_err(|error| error.to_string())?;
        // A monster of the GM's own serves in any edition, but hides a built-in one only in its own.
        for &other in Edition::ALL {
            if json.is_none() && buckler_statblock::bestiary::monster(edition, name).is_err() {
                json = self.monster(other, name).map_err(|error| error.to_string())?;
            }
        }
        let monster = json.map(|json| serde_json::from_str(&json)).transpose();
        monster.map_err(|error| format!("your library's {name} cannot be read: {error}"))
    }
}
