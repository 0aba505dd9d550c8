//! What a second start and the running server tell each other, through the data folder.

use std::fs::{self, OpenOptions};
use std::io::Write;

use base64::Engine;
use serde_json::{Value, json};

use super::folder::private_file;
use super::{Folder, Result, StoreError};

const ADDRESS: &str = "address";
const DROPPED: &str = "dropped.json";

impl Folder {
    /// Notes the origin at which this folder is being served.
    pub fn note_address(&self, origin: &str) -> Result<()> {
        self.write(ADDRESS, origin)
    }

    /// Where it is being served, or was until a crash.
    pub fn address(&self) -> Option<String> {
        fs::read_to_string(self.path().join(ADDRESS)).ok()
    }

    /// Leaves files, each with its name, for the page that will show them. They replace any that no page took.
    pub fn leave_dropped<'a>(&self, files: impl IntoIterator<Item = (&'a str, &'a [u8])>) -> Result<()> {
        let upload = |(name, bytes)| json!({ "name": name, "base64": base64::prelude::BASE64_STANDARD.encode(bytes) });
        self.write(DROPPED, &files.into_iter().map(upload).collect::<Value>().to_string())
    }

    /// The files that were left, as a page's file field sends them.
    pub fn take_dropped(&self) -> Vec<Value> {
        let path = self.path().join(DROPPED);
        let files = fs::read(&path).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
        let _ = fs::remove_file(path);
        files.unwrap_or_default()
    }

    /// For a server that is stopping.
    pub fn forget_serving(&self) {
        for name in [ADDRESS, DROPPED] {
            let _ = fs::remove_file(self.path().join(name));
        }
    }

    fn write(&self, name: &str, text: &str) -> Result<()> {
        let path = self.path().join(name);
        let mut file = private_file(&path, OpenOptions::new().write(true).truncate(true))?;
        file.write_all(text.as_bytes()).map_err(StoreError::file(path))
    }
}
