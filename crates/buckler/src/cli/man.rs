use std::path::PathBuf;

use super::{Failure, Globals, examples, grammar, output};

/// Print the man page, or write one for each subcommand into a folder
#[derive(clap::Args)]
#[command(after_help = examples(&["buckler man | man -l -", "buckler man ~/.local/share/man/man1"]))]
pub struct Args {
    /// Where to write the pages
    folder: Option<PathBuf>,
}

pub fn run(args: Args, globals: &Globals) -> Result<(), Failure> {
    if let Some(folder) = args.folder {
        std::fs::create_dir_all(&folder)
            .and_then(|()| clap_mangen::generate_to(grammar(), &folder))
            .map_err(|error| Failure::new(error).in_file(folder.display()))?;
        return if globals.json { output::json(&serde_json::json!({ "folder": folder })) } else { Ok(()) };
    }
    let mut page = Vec::new();
    clap_mangen::Man::new(grammar()).render(&mut page)?;
    if globals.json {
        return output::json(&serde_json::json!({ "page": String::from_utf8(page)? }));
    }
    output::raw(page);
    Ok(())
}
