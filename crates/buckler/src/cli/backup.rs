use std::path::PathBuf;

use super::data::Data;
use super::{Failure, Globals, examples, output};

/// Copy every table and the library to one file, even while serving
#[derive(clap::Args)]
#[command(after_help = examples(&["buckler backup", "buckler backup ~/Documents/buckler.sqlite"]))]
pub struct Args {
    /// A new file, or a folder [default: `backups` in the data folder]
    pub to: Option<PathBuf>,
    #[command(flatten)]
    data: Data,
}

pub fn run(args: Args, globals: &Globals) -> Result<(), Failure> {
    // With no handler, Ctrl-C would leave the unfinished file behind.
    let on_ctrl_c = |copying: rusqlite::InterruptHandle| drop(ctrlc::set_handler(move || copying.interrupt()));
    let path = args.data.folder()?.back_up_until_interrupted(args.to, on_ctrl_c)?;
    if globals.json {
        return output::json(&serde_json::json!({ "path": path.to_string_lossy() }));
    }
    output::say(format!("Backed up to {}", output::safe(&path.to_string_lossy())));
    Ok(())
}
