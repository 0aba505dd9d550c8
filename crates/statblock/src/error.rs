//! What can go wrong, as data.

use crate::Unread;

/// Why some input gave no monster.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// More than [`MAX_BYTES`](crate::MAX_BYTES).
    #[error("this is larger than the limit of 64 MB; split it into smaller files")]
    TooLarge,
    /// More lines than any book has.
    #[error("this is longer than the limit of 3,000,000 lines; split it into smaller files")]
    TooManyLines,
    /// Not text.
    #[error("this is not a text file; save it as text, markdown or JSON in UTF-8, or copy the text and paste it")]
    Binary,
    /// A PDF, which has to be copied from.
    #[error("this is a PDF; copy its text and paste that, or convert it with pdftotext -layout")]
    Pdf,
    /// A PDF from which no character sheet could be read.
    #[error(
        "this PDF {0}. Export the sheet again, or use the hero builder. For stat blocks, copy its text and paste that, \
         or convert it with pdftotext -layout"
    )]
    Sheet(PdfFault),
    /// Lists within lists beyond any real export.
    #[error("this is nested more than 64 levels deep, which no stat block is")]
    TooDeep,
    /// Broken JSON or YAML.
    #[error("this is not valid {format} ({reason}); mend it or export it again")]
    Syntax {
        /// `JSON` or `YAML`.
        format: &'static str,
        /// The parser's account of it, with the line.
        reason: String,
    },
    /// Nothing that looks like a stat block.
    #[error("no stat block found; one needs at least a name, an Armor Class line and a Hit Points line")]
    NoStatBlock,
    /// A block that lacks one of the figures that no fight can do without.
    #[error("it has no {0} that can be read; add or mend that line")]
    Lacks(&'static str),
    /// Hit points that no table takes.
    #[error("its hit points must be from 1 to 1,000,000")]
    HitPoints,
    /// A score, bonus or DC that no game has.
    #[error("{0} is not a figure that a d20 could meet; keep scores, bonuses and DCs from -99 to 199")]
    OutOfRange(i32),
    /// A block built on a monster that is neither in the file nor built in.
    #[error("it is a copy of “{0}”, which is not here; put that monster in the same file")]
    UnknownBase(String),
    /// A block that was kept, with a stand-in for a figure of its header.
    #[error("{0}")]
    Incomplete(Unread),
    /// An attack that stands outside every block: a trap's, or one that a scrambled page parted from its monster.
    #[error(
        "this attack is in no stat block and was left out; if it is a monster's, move it below that monster's header"
    )]
    StrayAttack,
    /// Text that is not a challenge rating.
    #[error("“{0}” is not a challenge rating; write 0, 1/8, 1/4, 1/2 or a whole number")]
    NotAChallenge(String),
}

/// Why a PDF gave no hero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PdfFault {
    /// It was printed or scanned.
    #[error("is flattened: it has no form fields to read")]
    Flattened,
    /// It has a password.
    #[error("is encrypted with a password")]
    Encrypted,
    /// Its end is missing.
    #[error("is cut off: its end is missing")]
    CutOff,
    /// More bytes than any sheet has.
    #[error("is too large: the limit for a sheet is 32 MB")]
    TooLarge,
    /// It would fill memory.
    #[error("unpacks to a size that is too large for a sheet, past the limit on memory")]
    Unpacks,
    /// Its structure is broken.
    #[error("is damaged")]
    Damaged,
    /// A form of another layout.
    #[error("has form fields, but not those of D&D Beyond's sheet or of Wizards' fillable one of 2014")]
    OtherForm,
    /// A sheet with nothing on it.
    #[error("is a sheet that has not been filled in")]
    Blank,
}

/// A fault in one block of a file. The file's other blocks are still read.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Problem {
    /// The line on which the block starts, from 1.
    pub line: usize,
    /// The block's name. Empty if it has none.
    pub name: String,
    /// What is wrong.
    pub error: Error,
}

impl Problem {
    /// Whether a block was left out, and not kept with a stand-in or a warning.
    pub fn is_fatal(&self) -> bool {
        !matches!(self.error, Error::Incomplete(_) | Error::StrayAttack)
    }
}

impl std::fmt::Display for Problem {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.name.as_str() {
            "" => write!(f, "{}", self.error),
            name => write!(f, "{name}: {}", self.error),
        }
    }
}

/// A name that is not built in.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no {noun} called “{name}”{}", suggest(nearest, *elsewhere))]
#[non_exhaustive]
pub struct NotFound {
    /// `monster` or `spell`.
    pub noun: &'static str,
    /// The name that was asked for.
    pub name: String,
    /// Up to three names like it, the nearest first.
    pub nearest: Vec<&'static str>,
    /// Another edition that has it.
    pub elsewhere: Option<buckler_rules::d20::Edition>,
}

fn suggest(nearest: &[&str], elsewhere: Option<buckler_rules::d20::Edition>) -> String {
    if let Some(edition) = elsewhere {
        return format!(" in this edition, but edition {edition} has one");
    }
    match nearest {
        [] => String::new(),
        [only] => format!("; did you mean {only}?"),
        [others @ .., last] => format!("; did you mean {} or {last}?", others.join(", ")),
    }
}
