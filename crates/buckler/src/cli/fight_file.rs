//! Opens a fight file for the subcommands that take one.

use std::path::Path;

use buckler_rules::d20::Edition;
use buckler_statblock::Monster;

use super::{Failure, Globals, input};
use crate::fight::Fight;
use crate::games::fifth::{Imported, Listing, Options};
use crate::store::Store;

/// A monster's `from` may name a stat block's file beside the fight's, a monster in `library`, or one in the bestiary.
/// A hero's may name a character sheet.
pub fn read(path: &Path, library: Option<&Store>, globals: &Globals) -> Result<Fight, Failure> {
    read_text(&input::read_text(path)?, path, library, globals)
}

/// As [`read`], for a fight that is not on disk but is read as if it were at `path`.
pub fn read_text(text: &str, path: &Path, library: Option<&Store>, globals: &Globals) -> Result<Fight, Failure> {
    let beside = |from: &str| path.with_file_name(from.replace('\\', "/"));
    let file = |from: &str| [beside(from), from.into()].into_iter().find(|file| file.is_file());
    let sheets =
        |from: &str, edition| file(from).map_or(Ok(None), |file| hero(&file, edition).map_err(|it| it.to_string()));
    let lookup = |from: &str, edition: Edition| match (
        file(from),
        library.map_or(Ok(None), |store| store.look_up(from, edition)),
    ) {
        (Some(file), _) => stat_block(&file).map(Some).map_err(|failure| failure.to_string()),
        (None, Ok(None)) if names_a_file(from) => Err(format!("there is no file {}", beside(from).display())),
        (None, found) => found,
    };
    let abilities = library.map(Store::abilities).transpose()?;
    let options = Options {
        rules: globals.rules,
        edition: globals.edition,
        lookup: Some(&lookup),
        sheets: Some(&sheets),
        library: abilities.as_ref(),
    };
    Fight::read(text, options).map_err(|error| input::fault(path, text, error))
}

fn names_a_file(from: &str) -> bool {
    let ending = Path::new(from).extension().and_then(|ending| ending.to_str());
    ending.is_some_and(|ending| (2..=8).contains(&ending.len()) && ending.chars().all(|c| c.is_ascii_alphanumeric()))
}

/// `None` if the file holds stat blocks and no hero.
fn hero(file: &Path, edition: Edition) -> Result<Option<Listing>, Failure> {
    let in_file = |failure: Failure| failure.in_file(file.display());
    let import = buckler_statblock::read_with_pdf(&input::read(file)?).map_err(|error| in_file(error.into()))?;
    match &import.heroes[..] {
        [hero] if import.monsters.is_empty() => Ok(Some(Imported::new(hero, edition).sheet)),
        [_, _, ..] if import.monsters.is_empty() => {
            Err(in_file(Failure::new("it holds several heroes, and `from` takes one")))
        }
        _ => Ok(None),
    }
}

fn stat_block(file: &Path) -> Result<Monster, Failure> {
    let in_file = |failure: Failure| failure.in_file(file.display());
    let bytes = input::read(file)?;
    let mut import = buckler_statblock::read(&bytes).map_err(|error| in_file(error.into()))?;
    input::note_code_page(file, &bytes);
    match (import.monsters.len(), import.problems.first()) {
        (1, _) => {
            import.problems.iter().for_each(|problem| in_file(Failure::new(problem)).warn());
            Ok(import.monsters.remove(0))
        }
        (0, Some(problem)) => Err(in_file(Failure::new(problem))),
        (count, _) => Err(in_file(Failure::new(format!("it holds {count} monsters, and `from` takes one")))
            .help("save them to your library on the Bestiary page, and give the name of one")),
    }
}
