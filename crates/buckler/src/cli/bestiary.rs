use buckler_statblock::{Monster, bestiary};

use super::convert::{Batch, Format};
use super::output::{self, DIM, paint};
use super::{Failure, Globals, examples};

/// Search the built-in monsters of the SRD
#[derive(clap::Args)]
#[command(after_help = examples(&[
    "buckler bestiary dragon",
    "buckler bestiary undead cr 1-3 --edition 2024",
    "buckler bestiary goblin --format html --output goblins.html",
]))]
pub struct Args {
    /// Part of a name, a type, or a challenge rating such as 1/4 or 2-5
    #[arg(value_name = "WORD")]
    words: Vec<String>,
    /// Write whole cards, and not a list
    #[arg(long, value_enum, conflicts_with = "json")]
    format: Option<Format>,
}

pub fn run(args: Args, globals: &Globals) -> Result<(), Failure> {
    let (edition, query) = (globals.edition.unwrap_or_default(), args.words.join(" "));
    let found = bestiary::search(edition, &query);
    if found.is_empty()
        && let Err(missing) = bestiary::monster(edition, &query)
    {
        let failure = Failure::new(missing).help("search by part of a name, a type, or a challenge rating");
        if !globals.json {
            return Err(failure);
        }
        failure.warn();
    }
    if globals.json || args.format.is_some() || found.len() == 1 {
        let mut batch = Batch::new(globals.rules.unwrap_or_default(), args.format.unwrap_or_default());
        found.into_iter().for_each(|monster| batch.add_built_in(monster));
        return batch.print(globals);
    }

    let row = |monster: &&Monster| {
        let kind = monster.kind.rsplit_once(", ").map_or(monster.kind.as_str(), |(kind, _alignment)| kind);
        let challenge = monster.challenge.map(String::from).unwrap_or_default();
        [monster.name.clone(), challenge, monster.ac.to_string(), monster.hp.to_string(), kind.to_owned()]
    };
    output::say(output::table(["Monster", "CR", "AC", "HP", "Type"]).add_rows(found.iter().map(row)));
    output::say(paint(DIM, "From the SRD, by Wizards of the Coast (CC BY 4.0). For a card: buckler convert NAME"));
    Ok(())
}
