use std::path::PathBuf;

use serde_json::json;

use super::data::Data;
use super::{Failure, Globals, examples, output};
use crate::store::{Folder, StoreError};

/// Put a backup in the place of every table and the library, or list the backups
#[derive(clap::Args)]
#[command(after_help = examples(&["buckler restore", "buckler restore ~/Documents/buckler.sqlite"]))]
pub struct Args {
    /// A file that `buckler backup` made, or the name of one in the list. What it replaces is backed up first
    backup: Option<PathBuf>,
    #[command(flatten)]
    data: Data,
}

pub fn run(args: Args, globals: &Globals) -> Result<(), Failure> {
    let folder = args.data.folder()?;
    let Some(named) = args.backup else { return list(&folder, globals) };
    let mut listed = folder.backups().into_iter().map(|backup| backup.path);
    let backup = listed.find(|path| !named.exists() && path.ends_with(&named)).unwrap_or(named);
    let former = folder.restore(&backup).map_err(|error| match error {
        StoreError::Held { .. } => Failure::new("Buckler is running on this data folder")
            .help("restore it under Backups on the first page, or stop Buckler first"),
        StoreError::NotABackup { .. } => Failure::new(error).in_file(backup.display()),
        other => other.into(),
    })?;
    let former = former.to_string_lossy();
    if globals.json {
        return output::json(&json!({ "restored": backup.to_string_lossy(), "former": former }));
    }
    output::say(format!("Restored. What was there before is now in {}", output::safe(&former)));
    Ok(())
}

fn list(folder: &Folder, globals: &Globals) -> Result<(), Failure> {
    let paths: Vec<_> = folder.backups().iter().map(|backup| backup.path.to_string_lossy().into_owned()).collect();
    if globals.json {
        return output::json(&json!({ "backups": paths }));
    }
    if paths.is_empty() {
        output::say("The data folder has no backups. `buckler restore FILE` restores one from elsewhere.");
    }
    paths.iter().for_each(|path| output::say(output::safe(path)));
    Ok(())
}
