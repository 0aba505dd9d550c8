//! Which terms a damage type covers.

use super::cursor::Cursor;
use crate::term::{self, Factor, Label, Term, Value};

/// The types that need no brackets, since stat blocks print them without.
const COMMON: [&str; 13] = [
    "acid",
    "bludgeoning",
    "cold",
    "fire",
    "force",
    "lightning",
    "necrotic",
    "piercing",
    "poison",
    "psychic",
    "radiant",
    "slashing",
    "thunder",
];

/// Reads a common type, as in `1d8+3 slashing` or `8 fire damage`.
pub(super) fn bare(cursor: &mut Cursor) -> Option<Label> {
    cursor.peek().filter(char::is_ascii_alphabetic)?;
    let mut ahead = *cursor;
    let name = COMMON.into_iter().find(|name| ahead.eat_word(name))?;
    ahead.eat_word("damage");
    ahead.peek().is_none_or(|next| !next.is_alphabetic()).then(|| {
        *cursor = ahead;
        Label::tidy(name)
    })
}

/// Gives `label` to the untyped terms at the end of `terms`.
pub(super) fn cover(terms: &mut [Term], label: &Label) {
    terms.iter_mut().rev().take_while(|term| term.label == Label::None).for_each(|term| term.label = label.clone());
}

/// The types that were written in `terms`, in order.
fn written(terms: &[Term]) -> Vec<Label> {
    let mut found = Vec::new();
    term::each_label(terms, &mut |label| found.extend((*label != Label::None).then(|| label.clone())));
    found
}

/// Lets the first type at or after `start` cover the untyped terms before it.
pub(super) fn cover_before(terms: &mut [Term], start: usize) {
    let (before, after) = terms.split_at_mut(start);
    if let Some(label) = written(after).first() {
        cover(before, label);
    }
}

/// The term for a product. One type anywhere in it is the type of the whole.
/// Several must all be in one factor that multiplies, or there is no term.
pub(super) fn product(mut factors: Vec<Factor>) -> Option<Term> {
    let labels: Vec<_> = factors.iter().flat_map(|factor| written(&factor.terms)).collect();
    let label = match labels.last() {
        None => Label::None,
        Some(last) if labels.iter().all(|label| label == last) => {
            factors.iter_mut().flat_map(|factor| &mut factor.terms).for_each(|term| term.label = Label::None);
            last.clone()
        }
        Some(last) => {
            let mut labelled = factors.iter_mut().filter(|factor| factor.is_labelled());
            let carrier = labelled.next().filter(|factor| !factor.divides && labelled.next().is_none())?;
            cover(&mut carrier.terms, last);
            Label::Mixed
        }
    };
    Some(Term { negative: false, value: Value::Product(factors), label })
}
