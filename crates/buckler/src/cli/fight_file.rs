//! Opens a fight file for the subcommands that take one.

use std::path::Path;

use buckler_rules::d20::Edition;
use buckler_statblock::Monster;

use super::{Failure, Globals, input};
use crate::fight::Fight;
use crate::games::fifth::Options;
use crate::store::Store;

/// A monster's `from` may name a stat block's file beside the fight's, a monster in `library`, or one in the bestiary.
pub fn read(path: &Path, library: Option<&Store>, globals: &Globals) -> Result<Fight, Failure> {
    read_text(&input::read_text(path)?, path, library, globals)
}

/// As [`read`], for a fight that is not on disk but is read as if it were at `path`.
pub fn read_text(text: &str, path: &Path, library: Option<&Store>, globals: &Globals) -> Result<Fight, Failure> {
    let lookup = |from: &str, edition: Edition| {
        let beside = path.with_file_name(from.replace('\\', "/"));
        let file = [beside.as_path(), Path::new(from)].into_iter().find(|file| file.is_file());
        match (file, library.map_or(Ok(None), |store| store.look_up(from, edition))) {
            (Some(file), _) => stat_block(file).map(Some).map_err(|failure| failure.to_string()),
            (None, Ok(None)) if names_a_file(from) => Err(format!("there is no file {}", beside.display())),
            (None, found) => found,
        }
    };
    let abilities = library.map(Store::abilities).transpose()?;
    let options =
        Options { rules: globals.rules, edition: globals.edition, lookup: Some(&lookup), library: abilities.as_ref() };
    Fight::read(text, options).map_err(|error| input::fault(path, text, error))
}

fn names_a_file(from: &str) -> bool {
    let ending = Path::new(from).extension().and_then(|ending| ending.to_str());
    ending.is_some_and(|ending| (2..=8).contains(&ending.len()) && ending.chars().all(|c| c.is_ascii_alphanumeric()))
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
