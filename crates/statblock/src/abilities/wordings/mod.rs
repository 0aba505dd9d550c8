//! The wordings that are understood, in one file for each kind.
//!
//! Each file's `clause` tries its wordings on what is left of a sentence. It gives `None` with the text unmoved if none
//! fits, and with the text moved if one fits but cannot be played where it stands.

mod attacks;
mod auras;
mod circumstances;
mod conditions;
mod defenses;
mod drains;
mod edges;
mod grapples;
mod ongoing;
mod reactions;
mod references;
mod regeneration;
mod repeats;
mod saves;
mod story;

use buckler_fifth::language::Whom;
pub(super) use reactions::parry;
pub(super) use repeats::second_failure;

use super::reader::Reader;
use super::text::Text;

/// Whole phrases come before the single words that they start with.
const KINDS: [fn(&mut Reader, &mut Text) -> Option<()>; 17] = [
    joint,
    attacks::clause,
    regeneration::clause,
    defenses::clause,
    reactions::clause,
    auras::clause,
    grapples::clause,
    repeats::clause,
    saves::clause,
    drains::clause,
    ongoing::clause,
    edges::clause,
    conditions::clause,
    references::clause,
    story::clause,
    circumstances::clause,
    subject,
];

/// Reads the next clause, and moves past it.
pub(super) fn clause(reader: &mut Reader, text: &mut Text) -> Option<()> {
    let left = text.0.len();
    for kind in KINDS {
        let played = kind(reader, text);
        if text.0.len() < left {
            return played;
        }
    }
    None
}

fn joint(_: &mut Reader, text: &mut Text) -> Option<()> {
    text.skip(wording!(r"[,;:]|and|but|then|in addition|additionally")).then_some(())
}

fn subject(reader: &mut Reader, text: &mut Text) -> Option<()> {
    if text.skip(wording!(r"@")) {
        reader.sentence.subject = Whom::Bearer;
    } else if !text.skip(wording!(r"it|which")) {
        text.take(wording!(r"<target>"))?;
        reader.sentence.subject = reader.victim;
    }
    Some(())
}
