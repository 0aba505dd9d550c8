//! What one player may ask of a table, so that none can slow it or swell it for the others. The GM has no such limits.

use std::collections::HashMap;
use std::io;

use buckler_dice::Expr;
use serde::Serialize;
use serde_json::Value;

use super::{CombatantId, Refusal};

const MOST_ATTACKS: usize = 20;
const MOST_DICE: u32 = 100;
const MOST_TERMS: usize = 10;
/// What a command may store without drawing on its seat's allowance.
const FREE_KILOBYTES: u64 = 16;
const MOST_KILOBYTES: u64 = 256;
const ALLOWANCE_MEGABYTES: u64 = 2;

fn over(limit: impl std::fmt::Display) -> Refusal {
    Refusal::invalid(format!("that is over a player's limit of {limit}; the GM can do it for you"))
}

/// Refuses a seat's command before it is played.
pub fn check_command(command: &Value) -> Result<(), Refusal> {
    if command["attacks"].as_array().is_some_and(|attacks| attacks.len() > MOST_ATTACKS) {
        return Err(over(format_args!("{MOST_ATTACKS} attacks at once")));
    }
    check_dice(command)
}

fn check_dice(value: &Value) -> Result<(), Refusal> {
    match value {
        Value::Array(items) => items.iter().try_for_each(check_dice),
        Value::Object(fields) => fields.values().try_for_each(check_dice),
        Value::String(text) => match text.parse::<Expr>() {
            Ok(dice) if dice.dice_count() > MOST_DICE || text.split(['+', '-', '*', '/']).count() > MOST_TERMS => {
                Err(over(format_args!("{MOST_DICE} dice, or {MOST_TERMS} terms, in one roll")))
            }
            _ => Ok(()),
        },
        _ => Ok(()),
    }
}

/// Refuses a change that makes a seat's own view too large, as many buffs on many attacks would. Drawing it takes time.
pub fn check_view<V: Serialize>(before: impl FnOnce() -> V, after: V) -> Result<(), Refusal> {
    let size = |view: &V| serde_json::to_vec(view).map_or(0, |text| text.len() as u64);
    let now = size(&after);
    if now > MOST_KILOBYTES << 10 && now > size(&before()) {
        return Err(over(format_args!("{MOST_KILOBYTES} kB on a phone")));
    }
    Ok(())
}

/// The bytes that each hero's seat has stored in this fight, beyond what is free. An undo gives none back.
#[derive(Default)]
pub struct Allowances(HashMap<CombatantId, u64>);

impl Allowances {
    /// What storing `step` would source on the allowance of the seat that runs `heroes`.
    pub fn charge_for(&self, heroes: &[CombatantId], step: &impl Serialize) -> Result<u64, Refusal> {
        let mut size = Counter(0);
        serde_json::to_writer(&mut size, step).map_err(|_| over(format_args!("{MOST_KILOBYTES} kB in one change")))?;
        let charge = size.0.saturating_sub(FREE_KILOBYTES << 10);
        let spent = heroes.iter().filter_map(|hero| self.0.get(hero)).max().unwrap_or(&0);
        if charge > 0 && spent.saturating_add(charge) > ALLOWANCE_MEGABYTES << 20 {
            return Err(over(format_args!("{ALLOWANCE_MEGABYTES} MB of large changes in one fight")));
        }
        Ok(charge)
    }

    pub fn spend(&mut self, heroes: &[CombatantId], charge: u64) {
        for hero in heroes {
            let spent = self.0.entry(hero.clone()).or_default();
            *spent = spent.saturating_add(charge);
        }
    }
}

/// Counts bytes, and fails as soon as there are too many.
struct Counter(u64);

impl io::Write for Counter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0 += bytes.len() as u64;
        if self.0 > MOST_KILOBYTES << 10 { Err(io::ErrorKind::FileTooLarge.into()) } else { Ok(bytes.len()) }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_view_that_is_too_large_may_shrink_but_not_grow() {
        let view = |kilobytes: usize| "x".repeat(kilobytes << 10);
        assert!(check_view(|| view(1), view(255)).is_ok());
        assert!(check_view(|| view(255), view(257)).unwrap_err().to_string().contains("256 kB"));
        assert!(check_view(|| view(300), view(299)).is_ok());
    }
}
