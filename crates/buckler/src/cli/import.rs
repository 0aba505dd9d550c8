use std::path::PathBuf;

use super::data::Data;
use super::{Failure, Globals, examples, input, output};
use crate::store::export;
use crate::store::token::{self, Secret};

/// Add an exported table to the saved ones, even while serving
#[derive(clap::Args)]
#[command(after_help = examples(&["buckler import ambush.json"]))]
pub struct Args {
    /// A file that `buckler export` or a table's menu made, or - for standard input
    file: PathBuf,
    #[command(flatten)]
    data: Data,
}

pub fn run(args: Args, globals: &Globals) -> Result<(), Failure> {
    let bytes = input::read_exempting(&args.file, |start| export::is_export(&String::from_utf8_lossy(start)))?;
    let text = export::decode(bytes).map_err(|error| Failure::new(error).in_file(input::name(&args.file)))?;
    if !export::is_export(&text) {
        let failure = Failure::new("this is not an exported table").in_file(input::name(&args.file));
        return Err(failure.help("a fight file opens with `buckler serve FILE`"));
    }
    let store = args.data.folder()?.open_shared()?;
    let created = store
        .import(&text, token::random_bytes(), &Secret::random())
        .map_err(|error| Failure::new(error).in_file(input::name(&args.file)))?;
    if let Some(recovered) = &created.recovered {
        Failure::new(format!("it was exported from a damaged table. {recovered}"))
            .in_file(input::name(&args.file))
            .warn();
    }
    if globals.json {
        return output::json(&created);
    }
    output::say(format!("Imported as table {}. You will find it on Buckler's first page.", created.id));
    Ok(())
}
