//! A table in play, kept in step with the store: nothing changes in memory before it is on disk.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use super::exported::ExportError;
use super::seats::Seat;
use super::tables::{Header, NewTable};
use super::token::{Token, TokenHash};
use super::{Store, StoreError};
use crate::games::{AnyTable, Opening};
use crate::table::{CombatantId, Damaged, Refusal, Report, Seed, Viewer};

pub const LONGEST_NAME: usize = 80;

#[derive(Debug, thiserror::Error)]
pub enum TableError {
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error("there is no such table; it may have been deleted")]
    Gone,
    #[error(
        "this table is damaged, and was left untouched ({0}); export it and cut the broken command, or use a backup"
    )]
    Damaged(#[from] Damaged),
    #[error("a table's name takes from 1 to {LONGEST_NAME} letters, on one line")]
    BadName,
    #[error("this is not a whole exported table: {0}")]
    BadExport(String),
    #[error(transparent)]
    Export(#[from] ExportError),
}

impl From<serde_json::Error> for TableError {
    fn from(error: serde_json::Error) -> Self {
        Self::Damaged(error.into())
    }
}

pub type Result<T> = std::result::Result<T, TableError>;

/// A new table. Only the hashes of its tokens are kept, so they are told this once.
#[derive(Serialize, JsonSchema)]
pub struct Created {
    pub id: String,
    /// Acts as GM at this table alone.
    pub gm_token: String,
    /// A token for each hero, by name.
    pub seats: BTreeMap<String, String>,
}

pub struct Saved {
    store: Arc<Store>,
    header: Header,
    seats: Vec<Seat>,
    table: AnyTable,
    keys: HashSet<String>,
    /// A write was begun and not seen through. It may have reached the disk all the same, so the disk is asked.
    in_doubt: bool,
    /// Counts the changes that are not commands, such as a seat being claimed.
    rearrangements: u64,
}

impl Store {
    /// Stores a table that begins at `opening`, and has been through `records`.
    pub fn create(&self, name: &str, opening: Opening, seed: Seed, records: &[String]) -> Result<Created> {
        let opening_text = serde_json::to_string(&opening)?;
        let table = replay(opening, seed, records)?;
        let heroes: Vec<_> = table.heroes().into_iter().map(|hero| (hero, Token::random())).collect();
        let seats: Vec<_> = heroes
            .iter()
            .map(|(hero, token)| Seat { hero: hero.id.clone(), token: token.hash(), claimed: false })
            .collect();
        let gm_token = Token::random();
        let id = self.create_table(&NewTable {
            name: checked_name(name)?,
            game: table.game_title(),
            opening: &opening_text,
            seed,
            records,
            gm_token: gm_token.hash(),
            seats: &seats,
        })?;
        let seats = heroes.into_iter().map(|(hero, token)| (hero.name, token.reveal().to_owned())).collect();
        Ok(Created { id, gm_token: gm_token.reveal().to_owned(), seats })
    }
}

pub(super) fn replay(opening: Opening, seed: Seed, records: &[String]) -> Result<AnyTable> {
    let mut table = AnyTable::new(opening, seed);
    records.iter().try_for_each(|record| table.replay(record))?;
    Ok(table)
}

fn checked_name(name: &str) -> Result<&str> {
    let name = name.trim();
    let fits = (1..=LONGEST_NAME).contains(&name.chars().count()) && !name.contains(char::is_control);
    fits.then_some(name).ok_or(TableError::BadName)
}

impl Saved {
    pub fn open(store: Arc<Store>, id: &str) -> Result<Self> {
        let header = store.header(id)?.ok_or(TableError::Gone)?;
        let (opening, seed) = store.opening(id)?;
        let table = replay(serde_json::from_str(&opening)?, seed, &store.records(id)?)?;
        Ok(Self {
            seats: store.seats(id)?,
            keys: store.keys(id)?,
            store,
            header,
            table,
            in_doubt: false,
            rearrangements: 0,
        })
    }

    pub fn table(&self) -> &AnyTable {
        &self.table
    }

    pub fn header(&self) -> &Header {
        &self.header
    }

    pub fn seats(&self) -> &[Seat] {
        &self.seats
    }

    pub fn rearrangements(&self) -> u64 {
        self.rearrangements
    }

    /// Differs after any change.
    pub fn version(&self) -> (u64, u64) {
        (self.table.revision(&Viewer::Gm), self.rearrangements)
    }

    pub fn is_claimed(&self, hero: &CombatantId) -> bool {
        self.seats.iter().any(|seat| seat.hero == *hero && seat.claimed)
    }

    /// Whether a command has been stored under this idempotency key.
    pub fn has_seen(&self, key: &str) -> bool {
        self.keys.contains(key)
    }

    /// Decides a command, stores it, and then applies it. A `key` that was used before changes nothing.
    pub fn submit(&mut self, by: &Viewer, command: &Value, key: Option<&str>) -> Result<Option<Report>> {
        self.settle()?;
        if key.is_some_and(|key| self.keys.contains(key)) {
            return Ok(None);
        }
        let decision = self.table.decide(by, command)?;
        if let Some(record) = decision.record {
            let text = serde_json::to_string(&record)?;
            self.in_doubt = true;
            self.store.append(&self.header.id, self.table.revision(&Viewer::Gm) + 1, key, text)?;
            self.table.commit(record)?;
            self.keys.extend(key.map(String::from));
            self.in_doubt = false;
        }
        Ok(decision.report)
    }

    pub fn rename(&mut self, name: &str) -> Result<()> {
        let name = checked_name(name)?;
        self.rearrange(|store, id| store.rename_table(id, name))
    }

    /// Gives the hero to this token, in the place of any other.
    pub fn seat(&mut self, hero: CombatantId, token: TokenHash) -> Result<()> {
        self.rearrange(|store, id| store.put_seat(id, &Seat { hero, token, claimed: true }))
    }

    /// Frees one hero's seat, or every seat.
    pub fn free_seats(&mut self, hero: Option<&CombatantId>) -> Result<()> {
        self.rearrange(|store, id| store.free_seats(id, hero))
    }

    pub fn renew_codes(&mut self) -> Result<()> {
        self.rearrange(Store::renew_codes)
    }

    /// Makes a change in the store, and reads back what then stands, whether or not the change was seen to succeed.
    fn rearrange(&mut self, change: impl FnOnce(&Store, &str) -> super::Result<()>) -> Result<()> {
        let changed = change(&self.store, &self.header.id);
        self.header = self.store.header(&self.header.id)?.ok_or(TableError::Gone)?;
        self.seats = self.store.seats(&self.header.id)?;
        self.rearrangements += 1;
        Ok(changed?)
    }

    pub fn is_settled(&self) -> bool {
        !self.in_doubt
    }

    /// After a write that failed, takes the disk's word for what happened.
    pub fn settle(&mut self) -> Result<()> {
        if self.in_doubt {
            *self = Self { rearrangements: self.rearrangements, ..Self::open(self.store.clone(), &self.header.id)? };
        }
        Ok(())
    }
}
