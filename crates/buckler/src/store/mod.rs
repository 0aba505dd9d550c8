//! All that Buckler keeps: one SQLite file in the data folder, and the host's token beside it.
//!
//! A write has reached the disk when its function returns. Every function may block.

pub mod abilities;
pub mod backup;
mod error;
pub mod export;
pub mod exported;
#[cfg(test)]
pub mod faults;
mod file;
mod folder;
mod journal;
pub mod library;
pub mod offers;
pub mod parties;
pub mod recovery;
pub mod saved;
mod schema;
pub mod seats;
mod second_start;
mod space;
pub mod stonetop;
pub mod tables;
#[cfg(test)]
mod tests;
pub mod token;

use std::fs::File;
use std::sync::atomic::AtomicU64;
use std::sync::{Mutex, MutexGuard, PoisonError};

use buckler_fifth::library::Library;
use rusqlite::{Connection, Transaction, TransactionBehavior};

pub use error::StoreError;
pub use folder::Folder;

pub type Result<T, E = StoreError> = std::result::Result<T, E>;

pub struct Store {
    connection: Mutex<Connection>,
    journal: journal::Journal,
    /// None, if the store is in memory or is only read.
    folder: Option<Folder>,
    restores: AtomicU64,
    parsed_abilities: Mutex<(Vec<abilities::KeptAbility>, Library)>,
    /// Keeps other servers out for as long as this one lives.
    _lock: Option<File>,
    #[cfg(test)]
    faults: faults::Faults,
}

impl Store {
    fn new(connection: Connection, folder: Option<Folder>, lock: Option<File>) -> Self {
        Self {
            connection: Mutex::new(connection),
            journal: journal::Journal::default(),
            folder,
            restores: AtomicU64::new(0),
            parsed_abilities: Mutex::default(),
            _lock: lock,
            #[cfg(test)]
            faults: faults::Faults::default(),
        }
    }

    pub fn folder(&self) -> Result<&Folder> {
        self.folder.as_ref().ok_or(StoreError::NoHome)
    }

    fn read(&self) -> MutexGuard<'_, Connection> {
        // A panic rolls its transaction back, so the connection is still sound.
        self.connection.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Makes all of `change`, or none of it.
    fn write<T>(&self, change: impl FnOnce(&Transaction) -> Result<T>) -> Result<T> {
        let mut connection = self.read();
        let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let result = change(&transaction)?;
        #[cfg(test)]
        self.faults.strike(faults::Fault::BeforeCommit)?;
        transaction.commit()?;
        #[cfg(test)]
        self.faults.strike(faults::Fault::AfterCommit)?;
        Ok(result)
    }
}
