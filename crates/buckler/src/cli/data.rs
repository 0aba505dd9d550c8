use std::path::PathBuf;

use crate::store::{Folder, StoreError};

/// The `--data` flag.
#[derive(clap::Args)]
pub struct Data {
    /// The folder of saved tables and monsters [default: the platform's data folder]
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
}

impl Data {
    pub fn folder(&self) -> Result<Folder, StoreError> {
        Folder::choose(self.data.clone().or_else(|| std::env::var_os("BUCKLER_DATA").map(PathBuf::from)))
    }
}
