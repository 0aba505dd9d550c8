use std::path::PathBuf;

use crate::store::{Folder, StoreError};

/// The `--data` flag.
#[derive(clap::Args)]
pub struct Data {
    /// The folder of saved tables and your library [default: the platform's data folder]
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
}

impl Data {
    /// The store, for the GM's own monsters and abilities, if there is one that opens.
    pub fn library(&self) -> Option<crate::store::Store> {
        self.folder().and_then(|folder| folder.visit_if_present()).ok().flatten()
    }

    pub fn folder(&self) -> Result<Folder, StoreError> {
        Folder::choose(self.data.clone().or_else(|| std::env::var_os("BUCKLER_DATA").map(PathBuf::from)))
    }
}
