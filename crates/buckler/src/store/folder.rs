//! The data folder: opening its store, keeping other servers out of it, and the host's token.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::Write;
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;

use super::file::DatabaseFile;
use super::token::Token;
use super::{Result, Store, StoreError, schema};

#[derive(Clone)]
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

    pub(super) fn file(&self) -> DatabaseFile {
        DatabaseFile(self.database())
    }

    pub(super) fn existing_file(&self) -> Result<DatabaseFile> {
        self.database().exists().then(|| self.file()).ok_or_else(|| StoreError::Empty { folder: self.0.clone() })
    }

    /// Opens the store for a server, which keeps other servers out.
    pub fn open_exclusive(&self) -> Result<Store> {
        self.open_exclusive_with(schema::MIGRATIONS)
    }

    pub(super) fn open_exclusive_with(&self, migrations: &[&str]) -> Result<Store> {
        let (lock, file) = (self.lock()?, self.file());
        let format = file.format(migrations)?;
        if format > 0 {
            file.check_integrity()?;
        }
        if (1..migrations.len()).contains(&format) {
            self.back_up(Some(self.spare_backup_path(&format!("before-format-{}", migrations.len()), "sqlite")?))?;
        }
        private_file(&file.0, OpenOptions::new().append(true))?;
        let mut connection = file.open_to_write()?;
        if format < migrations.len() {
            schema::migrate(&mut connection, migrations, format)?;
        }
        let store = Store::new(connection, Some(self.clone()), Some(lock));
        store.tidy();
        Ok(store)
    }

    /// Opens the store for a short job, beside the server if one is running.
    pub fn open_shared(&self) -> Result<Store> {
        if self.file().format(schema::MIGRATIONS)? < schema::MIGRATIONS.len() {
            return self.open_exclusive();
        }
        Ok(Store::new(self.file().open_to_write()?, Some(self.clone()), None))
    }

    /// Opens the store only to read. It upgrades nothing, and the folder may be read-only.
    pub fn read(&self) -> Result<Store> {
        let file = self.existing_file()?;
        let connection = match file.format(schema::MIGRATIONS)? {
            0 => return Err(StoreError::Empty { folder: self.0.clone() }),
            // Only a connection that may write clears SQLite's companion files away when it closes.
            format if format == schema::MIGRATIONS.len() => file.open_to_write().or_else(|_| file.open_to_read())?,
            _ => file.upgraded_copy()?,
        };
        Ok(Store::new(connection, None, None))
    }

    /// Like [`Self::open_shared`], but makes no store where there is none.
    pub fn visit_if_present(&self) -> Result<Option<Store>> {
        self.database().exists().then(|| self.open_shared()).transpose()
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

    pub(super) fn lock(&self) -> Result<File> {
        fs::create_dir_all(&self.0).map_err(StoreError::file(&self.0))?;
        let path = self.0.join("buckler.lock");
        let file = private_file(&path, OpenOptions::new().write(true))?;
        match file.try_lock() {
            Ok(()) => Ok(file),
            Err(TryLockError::WouldBlock) => Err(StoreError::Held { folder: self.0.clone() }),
            Err(TryLockError::Error(error)) => Err(StoreError::file(path)(error)),
        }
    }
}

/// Opens a file, making it for its owner's eyes only. Windows keeps the user's data folder private already.
pub(super) fn private_file(path: &Path, options: &mut OpenOptions) -> Result<File> {
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(options, 0o600);
    options.create(true).open(path).map_err(StoreError::file(path))
}
