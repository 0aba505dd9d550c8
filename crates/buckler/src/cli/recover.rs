use super::data::Data;
use super::{Failure, Globals, examples, export, output};

/// Bring a damaged table back, as it stood just before the damage
#[derive(clap::Args)]
#[command(after_help = examples(&["buckler recover \"Ambush at the ford\""]))]
pub struct Args {
    /// The table's name or id. An export of it, damage and all, is kept among the backups
    table: String,
    #[command(flatten)]
    data: Data,
}

pub fn run(args: Args, globals: &Globals) -> Result<(), Failure> {
    let folder = args.data.folder()?;
    let tables = folder.read()?.tables()?;
    let id = &export::find(&tables, &args.table)?.id;
    let recovered = folder.open_shared()?.recover(id)?;
    if globals.json {
        return output::json(&recovered);
    }
    output::say(output::safe(&recovered.to_string()));
    Ok(())
}
