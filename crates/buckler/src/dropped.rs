//! Tells what a file is that was dropped on the program, or on its first page.

use std::path::Path;

use buckler_statblock::{Error, read_with_pdf, stonetop};

use crate::fight::Fight;
use crate::store::export;

pub const UNKNOWN: &str = "this is not a fight file, an exported table, a stat block or a character sheet";

pub enum Dropped {
    Export(String),
    Fight(Box<Fight>),
    /// It is shown on a page, to be checked before anything is kept.
    Preview(Preview),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Preview {
    /// Stat blocks and character sheets.
    Fifth,
    Stonetop,
}

impl Preview {
    /// The page, which then asks for the files that wait in the data folder.
    pub fn path(self) -> &'static str {
        match self {
            Self::Fifth => "/bestiary/import?dropped",
            Self::Stonetop => "/bestiary/stonetop?dropped",
        }
    }
}

impl Dropped {
    /// `None` if it is [`UNKNOWN`]. What is meant as a fight file and has a fault gives the error of `read_fight`.
    pub fn read<E>(
        name: &Path,
        bytes: &[u8],
        read_fight: impl FnOnce(&str) -> Result<Fight, E>,
    ) -> Result<Option<Self>, E> {
        let ends_in = |ending| name.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending));
        let Some(text) = (!bytes.starts_with(b"%PDF-")).then(|| export::decode(bytes.to_vec()).ok()).flatten() else {
            return Ok(is_fifth(bytes).then_some(Self::Preview(Preview::Fifth)));
        };
        if export::is_export(&text) {
            return Ok(Some(Self::Export(text)));
        }
        match read_fight(&text) {
            Ok(fight) => Ok(Some(Self::Fight(Box::new(fight)))),
            Err(fault) if ends_in("toml") || FIGHT_MARKS.iter().any(|mark| text.contains(mark)) => Err(fault),
            Err(_) if is_fifth(bytes) => Ok(Some(Self::Preview(Preview::Fifth))),
            Err(fault) if ends_in("json") => Err(fault),
            Err(_) => Ok(stonetop::read(&text).iter().any(Result::is_ok).then_some(Self::Preview(Preview::Stonetop))),
        }
    }
}

/// No stat block has these, though a fight file's monsters might pass for stat blocks.
const FIGHT_MARKS: [&str; 3] = ["[[heroes]]", "[[monsters]]", "\"heroes\":"];

/// A PDF that cannot be read counts too, since the page says what to do with it.
fn is_fifth(bytes: &[u8]) -> bool {
    match read_with_pdf(bytes) {
        Ok(import) => !import.monsters.is_empty() || !import.heroes.is_empty(),
        Err(error) => matches!(error, Error::Pdf | Error::Sheet(_)),
    }
}
