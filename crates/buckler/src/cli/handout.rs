use std::path::PathBuf;

use super::data::Data;
use super::{Failure, Globals, examples, fight_file, output};
use crate::games::Opening;
use crate::handouts;

/// Write a page to print for a fight: the players' reference, or the monsters' cards
///
/// Each is one HTML file that needs nothing else, and prints on A4 or Letter.
#[derive(clap::Args)]
#[command(after_help = examples(&[
    "buckler handout reference fight.toml --output reference.html",
    "buckler handout cards fight.toml --rules small --output cards.html",
]))]
pub struct Args {
    /// Which page to write
    page: Page,
    /// A fifth-edition fight file
    fight: PathBuf,
    #[command(flatten)]
    data: Data,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Page {
    /// The rule set on one page, with each hero's modifiers
    Reference,
    /// A card for each kind of monster and ally
    Cards,
}

pub fn run(args: Args, globals: &Globals) -> Result<(), Failure> {
    let fight = fight_file::read(&args.fight, args.data.library().as_ref(), globals)?;
    let title = crate::web::table_name(&fight, &args.fight.file_stem().unwrap_or_default().to_string_lossy());
    let html = match (&fight.opening, args.page) {
        (Opening::Fifth(fifth), Page::Reference) => handouts::reference(&title, fifth),
        (Opening::Fifth(fifth), Page::Cards) => handouts::cards(&title, fifth),
        _ => return Err(Failure::new("handouts are for fifth-edition fights").in_file(args.fight.display())),
    };
    if globals.json {
        return output::json(&serde_json::json!({ "html": html }));
    }
    output::markup(&html);
    Ok(())
}
