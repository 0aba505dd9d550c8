//! A table in play, kept in step with the store: nothing changes in memory before it is on disk.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use super::exported::ExportError;
use super::offers::Offer;
use super::recovery::Recovered;
use super::seats::Seat;
use super::tables::{Header, ID_LETTERS, NewTable};
use super::token::{Secret, TokenHash};
use super::{Store, StoreError};
use crate::games::fifth::homebrew;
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
    #[error("this table is damaged, and was left untouched ({0}); the GM can recover it up to the damage")]
    Damaged(#[from] Damaged),
    #[error("this table is damaged from its very start, so nothing of it can be recovered; restore a backup")]
    BeyondRecovery,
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
    /// Present if it was exported from a damaged table, and so was imported up to the damage.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub recovered: Option<Recovered>,
}

pub struct Saved {
    store: Arc<Store>,
    header: Header,
    seats: Vec<Seat>,
    table: AnyTable,
    keys: HashSet<String>,
    /// A write was begun and not seen through. It may have reached the disk all the same, so the disk is asked.
    in_doubt: bool,
    /// The store's count of restored backups when this was read.
    restores: u64,
    /// Counts the changes that are not commands, such as a seat being claimed.
    setup_changes: u64,
    offers: Vec<Offer>,
}

impl Store {
    /// Stores a table that begins at `opening`.
    pub fn create(&self, name: &str, opening: Opening, seed: Seed, secret: &Secret) -> Result<Created> {
        self.create_from(name, opening, seed, secret, None)
    }

    /// The same, for one that has been through the `imported` records.
    pub(super) fn create_from(
        &self,
        name: &str,
        opening: Opening,
        seed: Seed,
        secret: &Secret,
        imported: Option<&[String]>,
    ) -> Result<Created> {
        let opening_text = serde_json::to_string(&opening)?;
        let table = replay(opening, seed, imported.unwrap_or_default())?;
        let heroes: Vec<_> =
            table.heroes().into_iter().map(|hero| (secret.token(&format!("seat {}", hero.id)), hero)).collect();
        let seats: Vec<_> = heroes
            .iter()
            .map(|(token, hero)| Seat { hero: hero.id.clone(), token: token.hash(), claimed: false })
            .collect();
        let (id, gm_token) = (secret.code("id", ID_LETTERS), secret.token("gm"));
        self.create_table(&NewTable {
            id: &id,
            name: checked_name(name)?,
            game: table.game_title(),
            opening: &opening_text,
            seed,
            imported,
            gm_token: gm_token.hash(),
            seats: &seats,
        })?;
        let seats = heroes.into_iter().map(|(token, hero)| (hero.name, token.reveal().to_owned())).collect();
        Ok(Created { id, gm_token: gm_token.reveal().to_owned(), seats, recovered: None })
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
            offers: store.offers(id)?,
            keys: store.keys(id)?,
            restores: store.restores(),
            store,
            header,
            table,
            in_doubt: false,
            setup_changes: 0,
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

    pub fn setup_changes(&self) -> u64 {
        self.setup_changes
    }

    pub fn offers(&self) -> &[Offer] {
        &self.offers
    }

    /// Differs after any change.
    pub fn version(&self) -> (u64, u64) {
        (self.table.revision(&Viewer::Gm), self.setup_changes)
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
        if let AnyTable::Fifth(table) = &self.table
            && homebrew::may_need_the_library(command)
        {
            // They go into the log, which then replays without the library.
            for define in homebrew::definitions_for(table, by, command, &self.store.abilities()?)? {
                self.record(&Viewer::Gm, &serde_json::to_value(define)?, None)?;
            }
        }
        self.record(by, command, key)
    }

    fn record(&mut self, by: &Viewer, command: &Value, key: Option<&str>) -> Result<Option<Report>> {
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
        self.change_setup(|store, id| store.rename_table(id, name))
    }

    /// Gives the hero to this token, in the place of any other.
    pub fn seat(&mut self, hero: CombatantId, token: TokenHash) -> Result<()> {
        self.change_setup(|store, id| store.put_seat(id, &Seat { hero, token, claimed: true }))
    }

    /// Frees one hero's seat, or every seat.
    pub fn free_seats(&mut self, hero: Option<&CombatantId>) -> Result<()> {
        self.change_setup(|store, id| store.free_seats(id, hero))
    }

    pub fn renew_codes(&mut self) -> Result<()> {
        self.change_setup(Store::renew_codes)
    }

    /// Makes a change in the store, and reads back what then stands, whether or not the change was seen to succeed.
    pub fn change_setup(&mut self, change: impl FnOnce(&Store, &str) -> super::Result<()>) -> Result<()> {
        let changed = change(&self.store, &self.header.id);
        self.header = self.store.header(&self.header.id)?.ok_or(TableError::Gone)?;
        self.seats = self.store.seats(&self.header.id)?;
        self.offers = self.store.offers(&self.header.id)?;
        self.setup_changes += 1;
        Ok(changed?)
    }

    pub fn is_settled(&self) -> bool {
        !self.in_doubt && self.restores == self.store.restores()
    }

    /// After a write that failed, or a restore, takes the disk's word for what happened.
    pub fn settle(&mut self) -> Result<()> {
        if !self.is_settled() {
            *self = Self { setup_changes: self.setup_changes + 1, ..Self::open(self.store.clone(), &self.header.id)? };
        }
        Ok(())
    }
}
