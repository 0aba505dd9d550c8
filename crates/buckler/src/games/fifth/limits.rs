//! Bounds on what people type, so that no sum overflows and no table grows without end.

use std::{fmt::Display, ops::RangeInclusive};

pub use buckler_fifth::language::same_name;

use crate::table::Refusal;

pub const HP: RangeInclusive<i32> = 1..=1_000_000;
pub const HP_LEFT: RangeInclusive<i32> = 0..=1_000_000;
pub const BONUS: RangeInclusive<i32> = -1_000..=1_000;
pub const STATIC_VALUE: RangeInclusive<i32> = 0..=1_000;
pub const FACE: RangeInclusive<u32> = 1..=20;

/// The most attacks in a batch, entries in a list on a sheet, or effects on a combatant.
pub const MOST_IN_A_LIST: usize = 200;
pub const MOST_PROMPTS: usize = 1_000;
/// The most homebrew abilities in a file, or at a table.
pub const MOST_HOMEBREW: usize = 1_000;
/// The most summons that one player can have at the table.
pub const MOST_SUMMONS: usize = 50;
/// The most combatants that can come and go in one fight.
pub const MOST_ARRIVALS: usize = 5_000;
const LONGEST_NAME: usize = 100;

pub fn within<T: PartialOrd + Display + Copy>(key: &str, value: T, range: RangeInclusive<T>) -> Result<T, Refusal> {
    if range.contains(&value) {
        return Ok(value);
    }
    let (least, most) = (range.start(), range.end());
    let most = most.to_string().replace("1000000", "1,000,000");
    Err(Refusal::invalid(format!("`{key}` runs from {least} to {most}, and {value} does not")))
}

/// As [`within`], for a value that may be absent.
pub fn maybe<T: PartialOrd + Display + Copy>(
    key: &str,
    value: Option<T>,
    range: RangeInclusive<T>,
) -> Result<(), Refusal> {
    value.map_or(Ok(()), |value| within(key, value, range).map(drop))
}

pub fn at_most(what: &str, count: usize, most: usize) -> Result<(), Refusal> {
    if count <= most {
        Ok(())
    } else {
        Err(Refusal::invalid(format!("that makes {count} {what}, and the limit is {most}")))
    }
}

/// Refuses dice that were joined past the notation's limits.
pub fn storable(dice: &buckler_dice::Expr) -> Result<(), Refusal> {
    dice.to_string().parse::<buckler_dice::Expr>().map(drop).map_err(|error| Refusal::invalid(error.to_string()))
}

/// Refuses a misspelt damage type, which no resistance would meet.
pub fn damage_types(dice: &buckler_dice::Expr) -> Result<(), Refusal> {
    buckler_rules::d20::DamageType::check_spelling(dice).map_err(|slip| Refusal::invalid(slip.to_string()))
}

/// A name on one line, with its spaces tidied.
pub fn name(key: &str, typed: &str) -> Result<String, Refusal> {
    let words = typed.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
    let name = words.take(LONGEST_NAME).collect::<Vec<_>>().join(" ");
    match name.chars().count() {
        0 => Err(Refusal::invalid(format!("`{key}` cannot be empty"))),
        1..=LONGEST_NAME => Ok(name),
        _ => Err(Refusal::invalid(format!("`{key}` is longer than the limit of {LONGEST_NAME} characters"))),
    }
}

/// "X has no Y called Z", with the nearest name or the list.
pub fn none_called<'a>(owner: &str, kind: &str, typed: &str, known: impl Iterator<Item = &'a str> + Clone) -> Refusal {
    let typed: String = typed.chars().take(LONGEST_NAME).collect();
    let mend = match buckler_rules::nearest(&typed, known.clone()) {
        Some(name) => format!("; did you mean {name:?}?"),
        None if known.clone().next().is_none() => String::new(),
        None => format!("; it has {}", known.take(20).collect::<Vec<_>>().join(", ")),
    };
    Refusal::invalid(format!("{owner} has no {kind} called {typed:?}{mend}"))
}
