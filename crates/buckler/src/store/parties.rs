//! The parties that the GM has kept, each as a fight file with no monsters.

use rusqlite::OptionalExtension;

use super::{Result, Store};

pub struct KeptParty {
    pub number: i64,
    pub name: String,
    /// Who is in it, in a line.
    pub heroes: String,
}

impl Store {
    /// The latest first.
    pub fn parties(&self) -> Result<Vec<KeptParty>> {
        let connection = self.read();
        let mut all = connection.prepare_cached("SELECT number, name, heroes FROM parties ORDER BY number DESC")?;
        let rows =
            all.query_map([], |row| Ok(KeptParty { number: row.get(0)?, name: row.get(1)?, heroes: row.get(2)? }))?;
        Ok(rows.collect::<Result<_, _>>()?)
    }

    /// Its name and its fight file.
    pub fn party(&self, number: i64) -> Result<Option<(String, String)>> {
        let query = "SELECT name, fight FROM parties WHERE number = ?";
        Ok(self.read().query_row(query, [number], |row| row.try_into()).optional()?)
    }

    /// In the place of any with its name.
    pub fn keep_party(&self, name: &str, heroes: &str, fight: &str) -> Result<()> {
        self.change("INSERT OR REPLACE INTO parties VALUES (NULL, ?, ?, ?)", (name, heroes, fight))
    }

    pub fn delete_party(&self, number: i64) -> Result<()> {
        self.change("DELETE FROM parties WHERE number = ?", [number])
    }
}
