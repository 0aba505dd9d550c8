//! The database on disk: all of it in one file, and no larger than it need be.

use std::fs::{self, OpenOptions};
use std::io::Write;
use std::path::PathBuf;

use rusqlite::Connection;

use super::folder::private_file;
use super::{Result, Store, StoreError};

/// Deleting takes room for a moment, so this much is held back for a full disk.
const SPARE_BYTES: usize = 4 << 20;

impl Store {
    /// Deletes a table, and gives its room back to the disk.
    pub fn delete_table(&self, id: &str) -> Result<()> {
        let delete = || self.unlist(id).and_then(|()| self.purge(id)).and_then(|()| self.shrink());
        match delete() {
            Err(StoreError::DiskFull | StoreError::DiskFailed(_)) if self.free_spare_room() => {
                let deleted = delete();
                self.hold_spare_room();
                deleted
            }
            deleted => deleted,
        }
    }

    /// Removes all but the records, which could take more room to delete at once than is left.
    fn unlist(&self, id: &str) -> Result<()> {
        let mut connection = self.read();
        connection.pragma_update(None, "foreign_keys", false)?;
        let unlisted = connection.transaction().and_then(|transaction| {
            transaction.execute("DELETE FROM seats WHERE table_id = ?", [id])?;
            transaction.execute("DELETE FROM offers WHERE table_id = ?", [id])?;
            transaction.execute("DELETE FROM tables WHERE id = ?", [id])?;
            transaction.commit()
        });
        connection.pragma_update(None, "foreign_keys", true)?;
        Ok(unlisted?)
    }

    /// Deletes an unlisted table's records, a few at a time.
    fn purge(&self, id: &str) -> Result<()> {
        let some = "DELETE FROM records WHERE rowid IN (SELECT rowid FROM records WHERE table_id = ?1 LIMIT 300)
                    AND NOT EXISTS (SELECT 1 FROM tables WHERE id = ?1)";
        while self.write(|transaction| Ok(transaction.execute(some, [id])?))? > 0 {
            self.checkpoint();
        }
        Ok(())
    }

    /// Cuts the free pages off the file, a few at a time.
    fn shrink(&self) -> Result<()> {
        const PAGES_AT_ONCE: u32 = 400;
        let free: u32 = self.read().pragma_query_value(None, "freelist_count", |row| row.get(0))?;
        for _ in 0..free.div_ceil(PAGES_AT_ONCE) {
            self.read().pragma(None, "incremental_vacuum", PAGES_AT_ONCE, |_| Ok(()))?;
            self.checkpoint();
        }
        Ok(empty_the_log(&self.read())?)
    }

    /// Finishes any deletion that was cut short, and lets an older database shrink. Play can go on without either.
    pub(super) fn tidy(&self) {
        let tidy = || -> Result<()> {
            let query = "SELECT DISTINCT table_id FROM records WHERE table_id NOT IN (SELECT id FROM tables)";
            let unlisted: Vec<String> =
                self.read().prepare(query)?.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?;
            unlisted.iter().try_for_each(|id| self.purge(id))?;
            if self.read().pragma_query_value(None, "auto_vacuum", |row| row.get::<_, u32>(0))? == 0 {
                self.read().execute_batch("PRAGMA auto_vacuum = INCREMENTAL; VACUUM;")?;
            }
            self.shrink()
        };
        if let Err(error) = tidy() {
            tracing::warn!("the database could not be made smaller: {error}");
        }
    }

    /// Copies what it can of SQLite's log into the database's own file, and waits for no one.
    pub fn checkpoint(&self) {
        let _ = self.read().pragma(None, "wal_checkpoint", "PASSIVE", |_| Ok(()));
    }

    /// Counts what has been written.
    pub fn changes(&self) -> u64 {
        self.read().total_changes()
    }

    /// Leaves everything in the one file. Whatever is written after this fails.
    pub fn close(&self) -> Result<()> {
        self.free_spare_room();
        let mut connection = self.read();
        empty_the_log(&connection)?;
        *connection = Connection::open_in_memory()?;
        Ok(())
    }

    pub fn hold_spare_room(&self) {
        let Some(path) = self.spare_room() else { return };
        let file = private_file(&path, OpenOptions::new().write(true));
        if !file.is_ok_and(|mut file| file.write_all(&vec![0; SPARE_BYTES]).is_ok()) {
            self.free_spare_room();
        }
    }

    /// Says whether any was held.
    fn free_spare_room(&self) -> bool {
        self.spare_room().is_some_and(|path| fs::remove_file(path).is_ok())
    }

    fn spare_room(&self) -> Option<PathBuf> {
        self.folder.as_ref().map(|folder| folder.path().join("spare-room"))
    }
}

fn empty_the_log(connection: &Connection) -> rusqlite::Result<()> {
    connection.pragma(None, "wal_checkpoint", "TRUNCATE", |_| Ok(()))
}
