//! The data folder: opening its database with care, the host's token, and backups.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use etcetera::BaseStrategy;
use rusqlite::config::DbConfig;
use rusqlite::{Connection, ErrorCode, OpenFlags};

use super::token::Token;
use super::{Result, Store, StoreError, schema};

pub struct Folder(PathBuf);

impl Folder {
    /// The folder given, or else the platform's own.
    pub fn choose(given: Option<PathBuf>) -> Result<Self> {
        let platform = || etcetera::base_strategy::choose_native_strategy().map(|base| base.data_dir().join("buckler"));
        given.map_or_else(platform, Ok).map(Self).map_err(|_| StoreError::NoHome)
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    pub(super) fn database(&self) -> PathBuf {
        self.0.join("buckler.sqlite")
    }

    /// Opens the store for a server, which keeps other servers out.
    pub fn hold(&self) -> Result<Store> {
        self.hold_with(schema::MIGRATIONS)
    }

    pub(super) fn hold_with(&self, migrations: &[&str]) -> Result<Store> {
        let lock = self.lock()?;
        let format = self.format(migrations)?;
        if format > 0 {
            self.check_integrity()?;
        }
        if (1..migrations.len()).contains(&format) {
            self.back_up(Some(self.spare_backup_path(&format!("before-format-{}", migrations.len()))?))?;
        }
        private_file(&self.database(), OpenOptions::new().append(true))?;
        let mut connection = self.connect()?;
        if format < migrations.len() {
            schema::migrate(&mut connection, migrations, format)?;
        }
        Ok(Store::new(connection, Some(lock)))
    }

    /// Opens the store for a short job, beside the server if one is running.
    pub fn visit(&self) -> Result<Store> {
        if self.format(schema::MIGRATIONS)? < schema::MIGRATIONS.len() {
            return self.hold();
        }
        Ok(Store::new(self.connect()?, None))
    }

    /// Like [`Self::visit`], but makes no store where there is none.
    pub fn visit_if_present(&self) -> Result<Option<Store>> {
        self.database().exists().then(|| self.visit()).transpose()
    }

    /// The token that makes its holder GM at every table. The first call makes it.
    pub fn host_token(&self) -> Result<Token> {
        let path = self.0.join("host-token");
        if let Some(token) = fs::read_to_string(&path).ok().and_then(|text| Token::well_formed(text.trim())) {
            return Ok(token);
        }
        let token = Token::random();
        let mut file = private_file(&path, OpenOptions::new().write(true).truncate(true))?;
        writeln!(file, "{}", token.reveal()).and_then(|()| file.sync_all()).map_err(StoreError::file(path))?;
        Ok(token)
    }

    /// Copies the database as of one moment, even while it is being written, and says where to.
    pub fn back_up(&self, to: Option<PathBuf>) -> Result<PathBuf> {
        if !self.database().exists() {
            return Err(StoreError::Empty { folder: self.0.clone() });
        }
        let source = self.peek()?;
        let now: String = source
            .query_row("SELECT strftime('%Y-%m-%d-%H%M%S', 'now', 'localtime')", [], |row| row.get(0))
            .map_err(|error| self.diagnose(error))?;
        let path = match to {
            Some(folder) if folder.is_dir() => folder.join(format!("buckler-{now}.sqlite")),
            Some(path) => path,
            None => self.spare_backup_path(&now)?,
        };
        if path.exists() {
            return Err(StoreError::Exists { path });
        }
        let file = private_file(&path, OpenOptions::new().write(true))?;
        let absolute = std::path::absolute(&path).map_err(StoreError::file(&path))?;
        if let Err(error) = source.execute("VACUUM INTO ?", [absolute.to_string_lossy()]) {
            drop(file);
            let _ = fs::remove_file(&path);
            return Err(self.diagnose(error));
        }
        file.sync_all().map_err(StoreError::file(&path))?;
        Ok(path)
    }

    fn spare_backup_path(&self, label: &str) -> Result<PathBuf> {
        let backups = self.0.join("backups");
        fs::create_dir_all(&backups).map_err(StoreError::file(&backups))?;
        let mut path = backups.join(format!("buckler-{label}.sqlite"));
        let mut copies = 1;
        while path.exists() {
            copies += 1;
            path.set_file_name(format!("buckler-{label}-{copies}.sqlite"));
        }
        Ok(path)
    }

    fn lock(&self) -> Result<File> {
        fs::create_dir_all(&self.0).map_err(StoreError::file(&self.0))?;
        let path = self.0.join("buckler.lock");
        let file = private_file(&path, OpenOptions::new().write(true))?;
        match file.try_lock() {
            Ok(()) => Ok(file),
            Err(TryLockError::WouldBlock) => Err(StoreError::Held { folder: self.0.clone() }),
            Err(TryLockError::Error(error)) => Err(StoreError::file(path)(error)),
        }
    }

    /// A connection that cannot change the file.
    fn peek(&self) -> Result<Connection> {
        let connection = Connection::open_with_flags(self.database(), OpenFlags::SQLITE_OPEN_READ_ONLY)?;
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
        Ok(connection)
    }

    fn connect(&self) -> Result<Connection> {
        let connection = Connection::open_with_flags(self.database(), OpenFlags::SQLITE_OPEN_READ_WRITE)?;
        connection.busy_timeout(Duration::from_secs(5))?;
        // Only `fullfsync` reaches the disk on macOS.
        connection.execute_batch(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA foreign_keys = ON;",
        )?;
        Ok(connection)
    }

    /// How many of `migrations` the database has taken: none, if it is new.
    fn format(&self, migrations: &[&str]) -> Result<usize> {
        let path = self.database();
        let is_empty = |path: &Path| fs::metadata(path).is_ok_and(|file| file.len() == 0) || !path.exists();
        if is_empty(&path) {
            // SQLite would throw the log away, and with it the latest commands.
            return match is_empty(&path.with_extension("sqlite-wal")) {
                true => Ok(0),
                false => Err(StoreError::Damaged { path, detail: "it is empty or gone, but its -wal is not".into() }),
            };
        }
        let query = "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
                     FROM pragma_application_id, pragma_user_version";
        let header: (i32, u32, u32) =
            self.peek()?.query_row(query, [], |row| row.try_into()).map_err(|error| self.diagnose(error))?;
        match header {
            (0, 0, 0) => Ok(0),
            (schema::APPLICATION_ID, format, _) if format as usize <= migrations.len() => Ok(format as usize),
            (schema::APPLICATION_ID, format, _) => Err(StoreError::Newer { path, found: format as usize }),
            _ => Err(StoreError::Foreign { path }),
        }
    }

    fn check_integrity(&self) -> Result<()> {
        let verdict: String = self
            .peek()?
            .query_row("PRAGMA quick_check(1)", [], |row| row.get(0))
            .map_err(|error| self.diagnose(error))?;
        match verdict.lines().last().unwrap_or_default() {
            "ok" => Ok(()),
            detail => Err(StoreError::Damaged { path: self.database(), detail: detail.to_owned() }),
        }
    }

    fn diagnose(&self, error: rusqlite::Error) -> StoreError {
        match error.sqlite_error_code() {
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => {
                StoreError::Damaged { path: self.database(), detail: error.to_string() }
            }
            _ => error.into(),
        }
    }
}

/// Opens a file, making it for its owner's eyes only. Windows keeps the user's data folder private already.
fn private_file(path: &Path, options: &mut OpenOptions) -> Result<File> {
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(options, 0o600);
    options.create(true).open(path).map_err(StoreError::file(path))
}
