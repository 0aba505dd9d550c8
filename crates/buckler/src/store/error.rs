use std::io;
use std::path::PathBuf;

use rusqlite::ErrorCode;

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("the disk is full, so this was not saved; free some space and try again")]
    DiskFull,
    #[error("{} is damaged ({detail}), and was left untouched; `buckler restore` puts a backup in its place", path.display())]
    Damaged { path: PathBuf, detail: String },
    #[error("{} is not Buckler's database, and was left untouched; choose another folder with --data", path.display())]
    Foreign { path: PathBuf },
    #[error("{} was saved by a newer Buckler (format {found}), and was left untouched; update Buckler to open it", path.display())]
    Newer { path: PathBuf, found: usize },
    #[error("another Buckler is using {}; go to that one, stop it, or choose another folder with --data", folder.display())]
    Held { folder: PathBuf },
    #[error("nothing is saved in {}; name Buckler's folder with --data", folder.display())]
    Empty { folder: PathBuf },
    #[error("{} is already there; choose another name", path.display())]
    Exists { path: PathBuf },
    #[error("this is not a whole backup of Buckler's: {why}. Nothing was changed")]
    NotABackup { why: String },
    #[error("{} is read-only, or its folder is; copy the folder to where you can write, and name the copy with --data", path.display())]
    ReadOnly { path: PathBuf },
    #[error("the library holds at most {most} abilities, so nothing was kept; delete some")]
    LibraryFull { most: usize },
    #[error("this was stopped, and left nothing behind")]
    Interrupted,
    #[error("this system has no data folder; choose one with --data")]
    NoHome,
    #[error("{}: {source}", path.display())]
    File { path: PathBuf, source: io::Error },
    #[error("the disk failed or is full ({0}); free some space and try again")]
    DiskFailed(rusqlite::Error),
    #[error("the database failed: {0}")]
    Database(rusqlite::Error),
}

impl From<rusqlite::Error> for StoreError {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(ErrorCode::DiskFull) => Self::DiskFull,
            Some(ErrorCode::OperationInterrupted) => Self::Interrupted,
            Some(ErrorCode::SystemIoFailure) => Self::DiskFailed(error),
            _ => Self::Database(error),
        }
    }
}

impl StoreError {
    pub(super) fn file(path: impl Into<PathBuf>) -> impl FnOnce(io::Error) -> Self {
        |source| match source.kind() {
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => Self::DiskFull,
            _ => Self::File { path: path.into(), source },
        }
    }
}
