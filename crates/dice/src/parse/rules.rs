//! What follows the `d`: the sides, and the rules for those dice.

use super::cursor::Cursor;
use crate::pool::{Comparison, Pool, Reroll, Selection};
use crate::{MAX_DICE, MAX_SIDES, ParseError, ParseErrorKind as Kind};

const MAX_SELECTIONS: usize = 4;

/// Reads the rest of a pool that began at `start`.
pub(super) fn pool(cursor: &mut Cursor, start: usize, count: u32) -> Result<Pool, ParseError> {
    let sides = if cursor.eat('%') { Some(100) } else { cursor.number()? };
    let sides = sides.ok_or_else(|| cursor.error_since(start, Kind::MissingSides))?;
    if !(1..=MAX_SIDES.into()).contains(&sides) {
        return Err(cursor.error_since(start, Kind::BadSides));
    }
    let mut pool = Pool::plain(count, sides as u32);
    while cursor.peek().is_some_and(|c| c == '!' || c.is_ascii_alphabetic()) && rule(cursor, &mut pool)? {}
    if !pool.is_plain() && matches!(cursor.peek(), Some('<' | '>' | '=')) {
        return Err(cursor.error_here(|_| Kind::UnknownRule));
    }
    if count > MAX_DICE && !pool.selections.is_empty() {
        return Err(cursor.error_since(start, Kind::TooManyDice));
    }
    if pool.is_endless() {
        return Err(cursor.error_since(start, Kind::Endless));
    }
    if pool.min.zip(pool.max).is_some_and(|(min, max)| min > max) {
        return Err(cursor.error_since(start, Kind::MinAboveMax));
    }
    Ok(pool)
}

/// Reads one rule into `pool`, and says whether there was one.
fn rule(cursor: &mut Cursor, pool: &mut Pool) -> Result<bool, ParseError> {
    let start = cursor.at;
    let repeated = if let Some(selection) = selection(cursor) {
        let count = cursor.number()?.map_or(1, |count| count.try_into().unwrap_or(u32::MAX));
        pool.selections.push((selection, count));
        if pool.selections.len() > MAX_SELECTIONS {
            return Err(cursor.error_since(start, Kind::TooManyKeeps));
        }
        false
    } else if cursor.eat('!') || explodes_on_top(cursor, pool.sides) {
        std::mem::replace(&mut pool.explodes, true)
    } else if cursor.eat_word("min") || cursor.eat_word("mi") {
        pool.min.replace(face(cursor, start)?).is_some()
    } else if cursor.eat_word("max") || cursor.eat_word("ma") {
        pool.max.replace(face(cursor, start)?).is_some()
    } else if cursor.eat_word("ro") {
        pool.reroll.replace(reroll(cursor, start, true)?).is_some()
    } else if cursor.eat_word("rr") {
        pool.reroll.replace(reroll(cursor, start, false)?).is_some()
    } else {
        let mut ahead = *cursor;
        if ahead.eat('r') && !ahead.peek().is_some_and(char::is_alphabetic) {
            return Err(cursor.error_here(|_| Kind::AmbiguousReroll));
        }
        return foreign_rule(*cursor).map_or(Ok(false), Err);
    };
    if repeated { Err(cursor.error_since(start, Kind::RepeatedRule)) } else { Ok(true) }
}

fn selection(cursor: &mut Cursor) -> Option<Selection> {
    use Selection::{DropHighest, DropLowest, KeepHighest, KeepLowest};
    let words = [("kh", KeepHighest), ("kl", KeepLowest), ("k", KeepHighest), ("dh", DropHighest), ("dl", DropLowest)];
    let own = words.into_iter().find(|(word, _)| cursor.eat_word(word));
    // Avrae's drops. With no number they would be the start of a word, such as "plus".
    let avraes =
        || [("ph", DropHighest), ("pl", DropLowest)].into_iter().find(|(word, _)| eat_before_digit(cursor, word));
    own.or_else(avraes).map(|(_, selection)| selection)
}

fn eat_before_digit(cursor: &mut Cursor, word: &str) -> bool {
    let mut ahead = *cursor;
    let found = ahead.eat_word(word) && ahead.peek().is_some_and(|c| c.is_ascii_digit());
    if found {
        *cursor = ahead;
    }
    found
}

/// Steps over Avrae's `e6`, if that is the die's top face.
fn explodes_on_top(cursor: &mut Cursor, sides: u32) -> bool {
    let mut ahead = *cursor;
    let found = ahead.eat('e') && ahead.number() == Ok(Some(sides.into()));
    if found {
        *cursor = ahead;
    }
    found
}

/// The error for a letter or two that must be another tool's rule, and no word: `4d6d1`, `5d10cs>7`, `2d6x`.
fn foreign_rule(mut cursor: Cursor) -> Option<ParseError> {
    let start = cursor.at;
    let letters = cursor.text[start..].bytes().take_while(u8::is_ascii_alphabetic).count();
    if !(1..=2).contains(&letters) {
        return None;
    }
    cursor.at += letters;
    let is_drop = cursor.text[start..cursor.at].eq_ignore_ascii_case("d");
    Some(cursor.error_since(start, if is_drop { Kind::AmbiguousDrop } else { Kind::UnknownRule }))
}

fn reroll(cursor: &mut Cursor, start: usize, once: bool) -> Result<Reroll, ParseError> {
    use Comparison::{Above, AtLeast, AtMost, Below, Equal};
    let signs =
        [("<=", AtMost), ("≤", AtMost), ("<", Below), (">=", AtLeast), ("≥", AtLeast), (">", Above), ("=", Equal)];
    let comparison = signs.into_iter().find(|(sign, _)| cursor.eat_word(sign)).map_or(Equal, |(_, found)| found);
    Ok(Reroll { once, comparison, face: face(cursor, start)? })
}

fn face(cursor: &mut Cursor, start: usize) -> Result<u32, ParseError> {
    match cursor.number()? {
        None => Err(cursor.error_since(start, Kind::MissingFace)),
        Some(face) if face > MAX_SIDES.into() => Err(cursor.error_since(start, Kind::NumberTooLarge)),
        Some(face) => Ok(face as u32),
    }
}
