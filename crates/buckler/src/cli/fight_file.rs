//! Opens a fight file for the subcommands that take one.

use std::path::Path;

use buckler_rules::d20::Edition;

use super::{Failure, Globals, input};
use crate::fight::{Fight, Options};
use crate::store::Store;

/// A monster's `from` may name one in `library`, or one in the bestiary.
pub fn read(path: &Path, library: Option<&Store>, globals: &Globals) -> Result<Fight, Failure> {
    let text = input::read_text(path)?;
    let lookup = |from: &str, edition: Edition| library.map_or(Ok(None), |store| store.look_up(from, edition));
    let options = Options { rules: globals.rules, edition: globals.edition, lookup: Some(&lookup) };
    Fight::read(&text, options).map_err(|error| {
        let failure = Failure::new(&error).in_file(input::name(path));
        match error.span {
            Some(span) => failure.at(&text, span),
            None => failure,
        }
    })
}
