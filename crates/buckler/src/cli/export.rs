use serde_json::json;

use super::data::Data;
use super::{Failure, Globals, examples, output};
use crate::store::tables::Listing;

/// Print a saved table as one readable file, or list the tables
#[derive(clap::Args)]
#[command(after_help = examples(&["buckler export", "buckler export \"Ambush at the ford\" --output ambush.json"]))]
pub struct Args {
    /// The table's name or id; without it, the tables are listed
    table: Option<String>,
    #[command(flatten)]
    data: Data,
}

pub fn run(args: Args, globals: &Globals) -> Result<(), Failure> {
    let store = args.data.folder()?.read()?;
    let tables = store.tables()?;
    match args.table {
        Some(wanted) => output::json_text(&store.export(&find(&tables, &wanted)?.id)?),
        None if globals.json => output::json(&json!({ "tables": tables }))?,
        None => {
            let mut list = output::table(["Id", "Name", "Game", "Commands"]);
            list.add_rows(
                tables
                    .into_iter()
                    .map(|table| [table.id, output::safe(&table.name), table.game, table.commands.to_string()]),
            );
            output::say(list);
        }
    }
    Ok(())
}

pub(super) fn find<'a>(tables: &'a [Listing], wanted: &str) -> Result<&'a Listing, Failure> {
    let folded = wanted.trim().to_lowercase();
    let found: Vec<_> =
        tables.iter().filter(|table| table.id == folded || table.name.to_lowercase() == folded).collect();
    match found[..] {
        [table] => Ok(table),
        [] => {
            let nearest = buckler_rules::nearest(wanted, tables.iter().map(|table| table.name.as_str()));
            let help = nearest.map_or("`buckler export` lists them".into(), |name| format!("did you mean {name:?}?"));
            Err(Failure::new(format!("no table is called {wanted:?}")).help(help))
        }
        _ => {
            let ids: Vec<_> = found.iter().map(|table| table.id.as_str()).collect();
            let help = format!("give its id; the latest played comes first: {}", ids.join(", "));
            Err(Failure::new(format!("{} tables are called {wanted:?}", ids.len())).help(help))
        }
    }
}
