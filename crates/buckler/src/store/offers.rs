//! The heroes whom players have brought, and the GM has yet to accept. A phone has one at a table.

use rusqlite::Row;

use super::token::TokenHash;
use super::{Result, Store};

#[derive(Clone)]
pub struct Offer {
    /// Never used twice, so the GM accepts the very hero that they saw.
    pub number: i64,
    pub phone: TokenHash,
    pub name: String,
    pub gist: String,
    /// The hero's keys, as JSON. It is gone once the GM has declined.
    pub sheet: Option<String>,
}

impl Offer {
    pub fn is_waiting(&self) -> bool {
        self.sheet.is_some()
    }
}

impl Store {
    pub fn offers(&self, table: &str) -> Result<Vec<Offer>> {
        let connection = self.read();
        let mut all = connection
            .prepare_cached("SELECT number, phone, name, gist, sheet FROM offers WHERE table_id = ? ORDER BY number")?;
        let offer = |row: &Row| {
            Ok(Offer {
                number: row.get(0)?,
                phone: row.get(1)?,
                name: row.get(2)?,
                gist: row.get(3)?,
                sheet: row.get(4)?,
            })
        };
        Ok(all.query_map([table], offer)?.collect::<Result<_, _>>()?)
    }

    /// In the place of the phone's earlier one.
    pub fn put_offer(&self, table: &str, phone: TokenHash, name: &str, gist: &str, sheet: &str) -> Result<()> {
        self.change("INSERT OR REPLACE INTO offers VALUES (NULL, ?, ?, ?, ?, ?)", (table, phone, name, gist, sheet))
    }

    pub fn decline_offer(&self, table: &str, phone: TokenHash) -> Result<()> {
        self.change("UPDATE offers SET sheet = NULL WHERE table_id = ? AND phone = ?", (table, phone))
    }

    pub fn delete_offer(&self, table: &str, phone: TokenHash) -> Result<()> {
        self.change("DELETE FROM offers WHERE table_id = ? AND phone = ?", (table, phone))
    }
}
