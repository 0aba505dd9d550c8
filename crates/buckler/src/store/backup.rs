//! Backups: making one, listing them, and restoring one.

use std::fs::{self, OpenOptions};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;
use std::time::SystemTime;

use rusqlite::{Connection, InterruptHandle};

use super::file::{DatabaseFile, copy_whole};
use super::folder::private_file;
use super::{Folder, Result, Store, StoreError, schema};

/// A backup in the data folder.
pub struct Backup {
    pub path: PathBuf,
    pub made: SystemTime,
    pub bytes: u64,
}

impl Folder {
    /// Copies the database as of one moment, even while it is being written, and says where to.
    pub fn back_up(&self, to: Option<PathBuf>) -> Result<PathBuf> {
        self.back_up_until_interrupted(to, drop)
    }

    /// The same, after handing `started` the means to stop it. What is cut short never has a backup's name.
    pub fn back_up_until_interrupted(
        &self,
        to: Option<PathBuf>,
        started: impl FnOnce(InterruptHandle),
    ) -> Result<PathBuf> {
        let file = self.existing_file()?;
        let source = file.open_to_read()?;
        let path = match to {
            Some(folder) if folder.is_dir() => folder.join(format!("buckler-{}.sqlite", now()?)),
            Some(path) => path,
            None => self.spare_backup_path(&now()?, "sqlite")?,
        };
        if path.exists() {
            return Err(StoreError::Exists { path });
        }
        started(source.get_interrupt_handle());
        write_whole(&path, |unfinished| {
            let absolute = std::path::absolute(unfinished).map_err(StoreError::file(&path))?;
            source
                .execute("VACUUM INTO ?", [absolute.to_string_lossy()])
                .map(drop)
                .map_err(|error| file.diagnose(error))
        })?;
        Ok(path)
    }

    /// Keeps a backup that was made elsewhere among this folder's own.
    pub fn add_backup(&self, bytes: &[u8]) -> Result<PathBuf> {
        let path = self.spare_backup_path(&format!("added-{}", now()?), "sqlite")?;
        write_whole(&path, |unfinished| {
            fs::write(unfinished, bytes).map_err(StoreError::file(unfinished))?;
            let file = DatabaseFile(unfinished.into());
            let checked = check_backup(&file);
            for suffix in ["-wal", "-shm"] {
                let _ = fs::remove_file(file.companion(suffix));
            }
            checked
        })?;
        Ok(path)
    }

    /// Those in `backups/`, the newest first.
    pub fn backups(&self) -> Vec<Backup> {
        let backup = |entry: fs::DirEntry| {
            let (path, file) = (entry.path(), entry.metadata().ok()?);
            (path.extension()? == "sqlite").then_some(Backup { made: file.modified().ok()?, bytes: file.len(), path })
        };
        let entries = fs::read_dir(self.path().join("backups")).into_iter().flatten().flatten();
        let mut backups: Vec<_> = entries.filter_map(backup).collect();
        backups.sort_by_key(|backup| std::cmp::Reverse(backup.made));
        backups
    }

    /// Restores a backup with no server running, even over a damaged database. Says where the former one now is.
    pub fn restore(&self, backup: &Path) -> Result<PathBuf> {
        check_backup(&DatabaseFile(backup.into()))?;
        match self.open_exclusive() {
            Err(StoreError::Damaged { .. }) => {
                let moved_to = self.move_database_aside()?;
                self.open_exclusive()?.replace_with(backup)?;
                Ok(moved_to)
            }
            store => store?.restore(backup),
        }
    }

    fn move_database_aside(&self) -> Result<PathBuf> {
        let _lock = self.lock()?;
        let (from, to) = (self.file(), DatabaseFile(self.spare_backup_path(&now()?, "damaged")?));
        for suffix in ["-wal", "-shm", ""].into_iter().filter(|suffix| from.companion(suffix).exists()) {
            fs::rename(from.companion(suffix), to.companion(suffix)).map_err(StoreError::file(&to.0))?;
        }
        Ok(to.0)
    }

    /// Keeps a file in `backups/`, and says where.
    pub(super) fn keep(&self, label: &str, extension: &str, text: &str) -> Result<PathBuf> {
        let path = self.spare_backup_path(label, extension)?;
        let mut file = private_file(&path, OpenOptions::new().write(true))?;
        file.write_all(text.as_bytes()).and_then(|()| file.sync_all()).map_err(StoreError::file(&path))?;
        Ok(path)
    }

    pub(super) fn spare_backup_path(&self, label: &str, extension: &str) -> Result<PathBuf> {
        let backups = self.path().join("backups");
        fs::create_dir_all(&backups).map_err(StoreError::file(&backups))?;
        let mut path = backups.join(format!("buckler-{label}.{extension}"));
        let mut copies = 1;
        while path.exists() {
            copies += 1;
            path.set_file_name(format!("buckler-{label}-{copies}.{extension}"));
        }
        Ok(path)
    }
}

impl Store {
    /// Puts a backup in the place of everything, having first backed that up. Says where to.
    pub fn restore(&self, backup: &Path) -> Result<PathBuf> {
        check_backup(&DatabaseFile(backup.into()))?;
        let folder = self.folder()?;
        let former =
            folder.back_up(Some(folder.spare_backup_path(&format!("{}-before-restore", now()?), "sqlite")?))?;
        self.replace_with(backup)?;
        Ok(former)
    }

    fn replace_with(&self, backup: &Path) -> Result<()> {
        let copy = DatabaseFile(backup.into()).upgraded_copy()?;
        self.restores.fetch_add(1, Ordering::SeqCst);
        copy_whole(&copy, &mut self.read())?;
        self.tidy();
        Ok(())
    }

    /// How many times a backup has been restored. What was read before one is out of date.
    pub(super) fn restores(&self) -> u64 {
        self.restores.load(Ordering::SeqCst)
    }
}

fn check_backup(file: &DatabaseFile) -> Result<()> {
    let unfit = |why: &str| StoreError::NotABackup { why: why.to_owned() };
    if !fs::metadata(&file.0).map_err(StoreError::file(&file.0))?.is_file() {
        return Err(unfit("it is a folder"));
    }
    match file.format(schema::MIGRATIONS).and_then(|format| file.check_integrity().map(|()| format)) {
        Ok(0) => Err(unfit("it is empty")),
        Err(StoreError::Foreign { .. }) => Err(unfit("it is another program's database")),
        Err(StoreError::Damaged { .. }) => Err(unfit("it is damaged, or another kind of file")),
        checked => checked.map(drop),
    }
}

/// Has `fill` write a file under another name, which becomes `path` only once all of it is on disk.
fn write_whole(path: &Path, fill: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
    let unfinished = path.with_added_extension("unfinished");
    let file = private_file(&unfinished, OpenOptions::new().write(true).truncate(true))?;
    let synced = fill(&unfinished).and_then(|()| file.sync_all().map_err(StoreError::file(path)));
    drop(file);
    let written = synced.and_then(|()| fs::rename(&unfinished, path).map_err(StoreError::file(path)));
    written.inspect_err(|_| drop(fs::remove_file(&unfinished)))
}

/// The local time, for a file's name.
fn now() -> Result<String> {
    let query = "SELECT strftime('%Y-%m-%d-%H%M%S', 'now', 'localtime')";
    Ok(Connection::open_in_memory()?.query_row(query, [], |row| row.get(0))?)
}
