//! Who may act for which hero. A hero has one token at most; one token may hold several heroes.

use rusqlite::{Row, Transaction};

use super::token::TokenHash;
use super::{Result, Store};
use crate::table::CombatantId;

#[derive(Clone)]
pub struct Seat {
    pub hero: CombatantId,
    pub token: TokenHash,
    /// A token that the API handed out claims its seat on first use. Until then, a phone may take the seat.
    pub claimed: bool,
}

impl Store {
    pub fn seats(&self, table: &str) -> Result<Vec<Seat>> {
        let connection = self.read();
        let mut all = connection
            .prepare_cached("SELECT hero, token_hash, claimed FROM seats WHERE table_id = ? ORDER BY rowid")?;
        let seat =
            |row: &Row| Ok(Seat { hero: row.get_ref(0)?.as_str()?.into(), token: row.get(1)?, claimed: row.get(2)? });
        Ok(all.query_map([table], seat)?.collect::<Result<_, _>>()?)
    }

    /// Gives the hero to this token, in the place of any other.
    pub fn put_seat(&self, table: &str, seat: &Seat) -> Result<()> {
        self.write(|transaction| put(transaction, table, seat))
    }

    /// Frees one hero's seat, or every seat.
    pub fn free_seats(&self, table: &str, hero: Option<&CombatantId>) -> Result<()> {
        self.change(
            "DELETE FROM seats WHERE table_id = ?1 AND (?2 IS NULL OR hero = ?2)",
            (table, hero.map(CombatantId::as_str)),
        )
    }

    /// The id and name of each table at which this token has a seat, the newest first.
    pub fn tables_seating(&self, token: &TokenHash) -> Result<Vec<(String, String)>> {
        let connection = self.read();
        let mut query = connection.prepare_cached(
            "SELECT id, name FROM tables WHERE id IN (SELECT table_id FROM seats WHERE token_hash = ?) ORDER BY rowid DESC",
        )?;
        Ok(query.query_map([token], |row| row.try_into())?.collect::<Result<_, _>>()?)
    }
}

pub(super) fn put(transaction: &Transaction, table: &str, seat: &Seat) -> Result<()> {
    transaction.execute(
        "INSERT OR REPLACE INTO seats VALUES (?, ?, ?, ?)",
        (table, seat.hero.as_str(), seat.token, seat.claimed),
    )?;
    Ok(())
}
