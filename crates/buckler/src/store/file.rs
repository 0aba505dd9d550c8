//! One SQLite file, which may be the database or a backup: telling what it is, and opening it with care.

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use rusqlite::backup::Backup;
use rusqlite::config::DbConfig;
use rusqlite::{Connection, ErrorCode, OpenFlags};

use super::{Result, StoreError, schema};

pub(super) struct DatabaseFile(pub PathBuf);

impl DatabaseFile {
    /// One of the files that SQLite keeps beside it: `-wal` or `-shm`.
    pub fn companion(&self, suffix: &str) -> PathBuf {
        let mut name = self.0.clone().into_os_string();
        name.push(suffix);
        name.into()
    }

    fn has_log(&self) -> bool {
        fs::metadata(self.companion("-wal")).is_ok_and(|log| log.len() > 0)
    }

    /// A connection that cannot change the file.
    pub fn open_to_read(&self) -> Result<Connection> {
        let connection = Connection::open_with_flags(&self.0, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
        let probe = connection.pragma_query(None, "schema_version", |_| Ok(()));
        match probe.err().and_then(|error| error.sqlite_error_code()) {
            Some(ErrorCode::CannotOpen | ErrorCode::ReadOnly) => self.open_in_read_only_folder(),
            _ => Ok(connection),
        }
    }

    /// SQLite makes its companion files even to read, unless it is told that no one can be writing.
    fn open_in_read_only_folder(&self) -> Result<Connection> {
        if self.has_log() {
            return Err(StoreError::ReadOnly { path: self.0.clone() });
        }
        let path: String = form_urlencoded::byte_serialize(self.0.as_os_str().as_encoded_bytes()).collect();
        let uri = format!("file:{}?immutable=1", path.replace('+', "%20"));
        Ok(Connection::open_with_flags(uri, OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI)?)
    }

    pub fn open_to_write(&self) -> Result<Connection> {
        let connection = Connection::open_with_flags(&self.0, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
        connection.busy_timeout(Duration::from_secs(5))?;
        // Only `fullfsync` reaches the disk on macOS.
        let settings =
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA foreign_keys = ON;";
        connection.execute_batch(settings).map_err(|error| self.diagnose(error))?;
        Ok(connection)
    }

    /// A temporary copy in today's format. The file stays as it is.
    pub fn upgraded_copy(&self) -> Result<Connection> {
        let (format, mut copy) = (self.format(schema::MIGRATIONS)?, Connection::open("")?);
        copy_whole(&self.open_to_read()?, &mut copy).map_err(|error| self.diagnose(error))?;
        schema::migrate(&mut copy, schema::MIGRATIONS, format)?;
        Ok(copy)
    }

    /// How many of `migrations` the database has taken: none, if it is new.
    pub fn format(&self, migrations: &[&str]) -> Result<usize> {
        let path = self.0.clone();
        if fs::metadata(&path).is_ok_and(|file| file.len() == 0) || !path.exists() {
            // SQLite would throw the log away, and with it the latest commands.
            return match self.has_log() {
                false => Ok(0),
                true => Err(StoreError::Damaged { path, detail: "it is empty or gone, but its -wal is not".into() }),
            };
        }
        let query = "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
                     FROM pragma_application_id, pragma_user_version";
        let header: (i32, u32, u32) =
            self.open_to_read()?.query_row(query, [], |row| row.try_into()).map_err(|error| self.diagnose(error))?;
        match header {
            (0, 0, 0) => Ok(0),
            (schema::APPLICATION_ID, format, _) if format as usize <= migrations.len() => Ok(format as usize),
            (schema::APPLICATION_ID, format, _) => Err(StoreError::Newer { path, found: format as usize }),
            _ => Err(StoreError::Foreign { path }),
        }
    }

    pub fn check_integrity(&self) -> Result<()> {
        let verdict: String = self
            .open_to_read()?
            .query_row("PRAGMA quick_check(1)", [], |row| row.get(0))
            .map_err(|error| self.diagnose(error))?;
        match verdict.lines().last().unwrap_or_default() {
            "ok" => Ok(()),
            detail => Err(StoreError::Damaged { path: self.0.clone(), detail: detail.to_owned() }),
        }
    }

    pub fn diagnose(&self, error: rusqlite::Error) -> StoreError {
        match error.sqlite_error_code() {
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => {
                StoreError::Damaged { path: self.0.clone(), detail: error.to_string() }
            }
            Some(ErrorCode::ReadOnly) => StoreError::ReadOnly { path: self.0.clone() },
            _ => error.into(),
        }
    }
}

/// Puts all of one database in the place of another, in one transaction.
pub(super) fn copy_whole(from: &Connection, to: &mut Connection) -> rusqlite::Result<()> {
    Backup::new(from, to)?.run_to_completion(i32::MAX, Duration::from_millis(10), None)
}
