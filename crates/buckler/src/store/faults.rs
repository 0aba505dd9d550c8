//! Failures that a test can make the store suffer.

use std::sync::Mutex;

use rusqlite::Connection;

use super::{Result, Store, StoreError, schema};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The write fails, and nothing is kept.
    BeforeCommit,
    /// The write is kept, but its caller is told that it failed.
    AfterCommit,
}

#[derive(Default)]
pub(super) struct Faults(Mutex<Option<Fault>>);

impl Faults {
    pub(super) fn strike(&self, moment: Fault) -> Result<()> {
        match self.0.lock().unwrap().take_if(|fault| *fault == moment) {
            Some(_) => Err(StoreError::DiskFull),
            None => Ok(()),
        }
    }
}

impl Store {
    pub fn in_memory() -> Self {
        let mut connection = Connection::open_in_memory().unwrap();
        schema::migrate(&mut connection, schema::MIGRATIONS, 0).unwrap();
        Self::new(connection, None, None)
    }

    /// Makes the next write fail; `None` withdraws a fault that has not struck.
    pub fn fail_next(&self, fault: impl Into<Option<Fault>>) {
        *self.faults.0.lock().unwrap() = fault.into();
    }
}
