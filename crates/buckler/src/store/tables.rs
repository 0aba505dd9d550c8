//! Each table's opening and records, as JSON text that the store does not read.

use std::collections::HashSet;

use rusqlite::{OptionalExtension, Row};

use super::journal::APPEND;
use super::seats::{self, Seat};
use super::token::{TokenHash, random_code};
use super::{Result, Store};
use crate::table::Seed;

pub(super) const ID_LETTERS: usize = 8;
/// Sixty bits: short enough to type, and beyond guessing.
const CODE_LETTERS: usize = 12;

pub struct NewTable<'a> {
    pub id: &'a str,
    pub name: &'a str,
    pub game: &'a str,
    pub opening: &'a str,
    pub seed: Seed,
    /// Those that it is imported with, if it is.
    pub imported: Option<&'a [String]>,
    pub gm_token: TokenHash,
    pub seats: &'a [Seat],
}

/// What is kept of a table besides its game and its seats.
#[derive(Clone)]
pub struct Header {
    pub id: String,
    pub name: String,
    pub gm_token: TokenHash,
    /// The code that lets a phone claim a free seat.
    pub invitation: String,
    /// The code that opens the read-only shared screen.
    pub screen_code: String,
}

impl Header {
    pub fn invitation_path(&self) -> String {
        format!("/j/{}", self.invitation)
    }

    pub fn screen_path(&self) -> String {
        format!("/s/{}", self.screen_code)
    }
}

/// A line in the list of tables.
#[derive(serde::Serialize, schemars::JsonSchema)]
#[schemars(rename = "TableListing")]
pub struct Listing {
    pub id: String,
    pub name: String,
    pub game: String,
    pub commands: u32,
    /// Since the last command, or since it was made.
    pub idle_seconds: i64,
    /// It was imported, and has not been played since.
    pub imported: bool,
}

impl Store {
    /// Does nothing if this very table has been made already.
    pub fn create_table(&self, new: &NewTable) -> Result<()> {
        let id = new.id;
        self.write(|transaction| {
            if transaction.prepare("SELECT 1 FROM tables WHERE id = ? AND gm_token_hash = ?")?.exists((id, new.gm_token))? {
                return Ok(());
            }
            transaction.execute(
                "INSERT INTO tables (id, name, game, opening, seed, gm_token_hash, invitation, screen_code, imported_commands)
                 VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                (
                    id,
                    new.name,
                    new.game,
                    new.opening,
                    new.seed,
                    new.gm_token,
                    random_code(CODE_LETTERS),
                    random_code(CODE_LETTERS),
                    new.imported.map(|records| records.len() as i64),
                ),
            )?;
            // Any that a deletion under the same id has yet to purge.
            transaction.execute("DELETE FROM records WHERE table_id = ?", [id])?;
            let mut append = transaction.prepare_cached(APPEND)?;
            for (number, record) in (1_u32..).zip(new.imported.unwrap_or_default()) {
                append.execute((id, number, None::<&str>, record))?;
            }
            new.seats.iter().try_for_each(|seat| seats::put(transaction, id, seat))
        })
    }

    /// The latest played first, and last those that were imported and not played since.
    pub fn tables(&self) -> Result<Vec<Listing>> {
        let connection = self.read();
        let mut all = connection.prepare_cached(
            "SELECT id, name, game, coalesce(number, 0), unixepoch() - coalesce(saved_at, created_at) AS idle,
                    imported_commands IS coalesce(number, 0) AS imported
             FROM tables LEFT JOIN records
             ON table_id = id AND number = (SELECT max(number) FROM records WHERE table_id = id)
             ORDER BY imported, idle, tables.rowid DESC",
        )?;
        let listing = |row: &Row| {
            let (id, name, game, commands, idle_seconds, imported) = row.try_into()?;
            Ok(Listing { id, name, game, commands, idle_seconds, imported })
        };
        Ok(all.query_map([], listing)?.collect::<Result<_, _>>()?)
    }

    pub fn header(&self, id: &str) -> Result<Option<Header>> {
        let query = "SELECT id, name, gm_token_hash, invitation, screen_code FROM tables WHERE id = ?";
        let header = |row: &Row| {
            let (id, name, gm_token, invitation, screen_code) = row.try_into()?;
            Ok(Header { id, name, gm_token, invitation, screen_code })
        };
        Ok(self.read().query_row(query, [id], header).optional()?)
    }

    /// The id of the table with this invitation or screen code.
    pub fn table_with_code(&self, code: &str) -> Result<Option<String>> {
        let query = "SELECT id FROM tables WHERE invitation = ?1 OR screen_code = ?1";
        Ok(self.read().query_row(query, [code], |row| row.get(0)).optional()?)
    }

    /// The id of the newest table that has this name and began this way.
    pub fn table_opened_as(&self, name: &str, opening: &str) -> Result<Option<String>> {
        let query = "SELECT id FROM tables WHERE name = ? AND opening = ? ORDER BY rowid DESC";
        Ok(self.read().query_row(query, [name, opening], |row| row.get(0)).optional()?)
    }

    pub fn opening(&self, id: &str) -> Result<(String, Seed)> {
        Ok(self.read().query_row("SELECT opening, seed FROM tables WHERE id = ?", [id], |row| row.try_into())?)
    }

    /// In order.
    pub fn records(&self, id: &str) -> Result<Vec<String>> {
        let connection = self.read();
        let mut query = connection.prepare_cached("SELECT record FROM records WHERE table_id = ? ORDER BY number")?;
        // Damage need not leave a record as text.
        let text = |row: &Row| Ok(String::from_utf8_lossy(row.get_ref(0)?.as_bytes().unwrap_or_default()).into_owned());
        Ok(query.query_map([id], text)?.collect::<Result<_, _>>()?)
    }

    /// The idempotency keys that the table's records were sent under.
    pub fn keys(&self, id: &str) -> Result<HashSet<String>> {
        let connection = self.read();
        let mut query = connection
            .prepare_cached("SELECT idempotency_key FROM records WHERE table_id = ? AND idempotency_key IS NOT NULL")?;
        Ok(query.query_map([id], |row| row.get(0))?.collect::<Result<_, _>>()?)
    }

    pub fn rename_table(&self, id: &str, name: &str) -> Result<()> {
        self.change("UPDATE tables SET name = ? WHERE id = ?", (name, id))
    }

    /// Ends the invitation and the shared screen's link, and makes new ones. Claimed seats stay.
    pub fn renew_codes(&self, id: &str) -> Result<()> {
        let codes = (random_code(CODE_LETTERS), random_code(CODE_LETTERS), id);
        self.change("UPDATE tables SET invitation = ?, screen_code = ? WHERE id = ?", codes)
    }

    pub(super) fn change(&self, statement: &str, values: impl rusqlite::Params) -> Result<()> {
        self.write(|transaction| Ok(transaction.execute(statement, values).map(drop)?))
    }
}
