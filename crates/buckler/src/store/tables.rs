//! Each table's opening and records, as JSON text that the store does not read.

use std::collections::HashSet;

use rusqlite::{OptionalExtension, Row};

use super::journal::APPEND;
use super::seats::{self, Seat};
use super::token::{TokenHash, random_code};
use super::{Result, Store};
use crate::table::Seed;

const ID_LETTERS: usize = 8;
/// Sixty bits: short enough to type, and beyond guessing.
const CODE_LETTERS: usize = 12;

pub struct NewTable<'a> {
    pub name: &'a str,
    pub game: &'a str,
    pub opening: &'a str,
    pub seed: Seed,
    pub records: &'a [String],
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
}

impl Store {
    /// Returns the new table's id.
    pub fn create_table(&self, new: &NewTable) -> Result<String> {
        let id = random_code(ID_LETTERS);
        self.write(|transaction| {
            transaction.execute(
                "INSERT INTO tables (id, name, game, opening, seed, gm_token_hash, invitation, screen_code)
                 VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                (
                    &id,
                    new.name,
                    new.game,
                    new.opening,
                    new.seed,
                    new.gm_token,
                    random_code(CODE_LETTERS),
                    random_code(CODE_LETTERS),
                ),
            )?;
            let mut append = transaction.prepare_cached(APPEND)?;
            for (number, record) in (1_u32..).zip(new.records) {
                append.execute((&id, number, None::<&str>, record))?;
            }
            new.seats.iter().try_for_each(|seat| seats::put(transaction, &id, seat))
        })?;
        Ok(id)
    }

    /// The latest played first.
    pub fn tables(&self) -> Result<Vec<Listing>> {
        let connection = self.read();
        let mut all = connection.prepare_cached(
            "SELECT id, name, game, coalesce(number, 0), unixepoch() - coalesce(saved_at, created_at) AS idle
             FROM tables LEFT JOIN records
             ON table_id = id AND number = (SELECT max(number) FROM records WHERE table_id = id)
             ORDER BY idle, tables.rowid DESC",
        )?;
        let listing = |row: &Row| {
            let (id, name, game, commands, idle_seconds) = row.try_into()?;
            Ok(Listing { id, name, game, commands, idle_seconds })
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
        Ok(query.query_map([id], |row| row.get(0))?.collect::<Result<_, _>>()?)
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

    pub fn delete_table(&self, id: &str) -> Result<()> {
        self.change("DELETE FROM tables WHERE id = ?", [id])
    }

    pub(super) fn change(&self, statement: &str, values: impl rusqlite::Params) -> Result<()> {
        self.write(|transaction| Ok(transaction.execute(statement, values).map(drop)?))
    }
}
