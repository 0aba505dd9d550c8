//! Whatever a player counts: supplies, ammunition, Loyalty, and what their moves let them hold.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Context, Played, Side, Stonetop, combatant::Combatant, command::Count};
use crate::table::{Refusal, Tone};

pub const MAX_COUNTERS: usize = 40;
const MAX_VALUE: u32 = 1_000_000;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "stonetop.Counter")]
pub struct Counter {
    pub name: String,
    pub value: u32,
    pub max: Option<u32>,
}

impl Combatant {
    fn counter_place(&self, name: &str) -> Option<usize> {
        self.counters.iter().position(|counter| counter.name.to_lowercase() == name.to_lowercase())
    }

    pub fn counter(&self, name: &str) -> Option<&Counter> {
        self.counter_place(name).map(|place| &self.counters[place])
    }

    /// The counter called `name`, which starts at 0 if it is new.
    pub fn counter_mut(&mut self, name: &str) -> Result<&mut Counter, Refusal> {
        if name.is_empty() {
            return Err(Refusal::invalid("give the counter a name, such as Supplies"));
        }
        let place = self.counter_place(name).unwrap_or(self.counters.len());
        if place == MAX_COUNTERS {
            return Err(Refusal::rule(format!("{} has {MAX_COUNTERS} counters, which is the limit", self.name)));
        }
        if place == self.counters.len() {
            self.counters.push(Counter { name: name.to_owned(), value: 0, max: None });
        }
        Ok(&mut self.counters[place])
    }
}

impl Counter {
    pub fn set(&mut self, value: u32) {
        self.value = value.min(self.max.unwrap_or(MAX_VALUE));
    }
}

impl Stonetop {
    pub(super) fn count(&mut self, count: &Count, cx: &mut Context) -> Played {
        let mut who = self.actor(&count.target, cx)?.clone();
        if who.side == Side::Monster {
            return Err(Refusal::rule("only a hero or a follower keeps counters"));
        }
        let counter = who.counter_mut(&count.name)?;
        let (name, before, change) = (counter.name.clone(), counter.value, count.change.0);
        if let Some(max) = count.max {
            counter.max = Some(max.0.unsigned_abs()).filter(|max| *max > 0);
        }
        let too_few = || Refusal::rule(format!("there is not enough {name} left: only {before}"));
        counter.set(before.checked_add_signed(change).ok_or_else(too_few)?);
        let left = counter.value;
        let (action, detail) = match &*count.note {
            _ if count.remove => (format!("stops counting {name}"), String::new()),
            note if change < 0 && !note.is_empty() => {
                (format!("spends {} {name}: {note}", -change), format!("{left} left"))
            }
            note => (format!("has {left} {name}"), note.to_owned()),
        };
        who.counters.retain(|counter| !count.remove || counter.name != name);
        self.combatants.put(who);
        self.tell(Tone::Plain, &count.target, &action, &detail, cx);
        Ok(())
    }
}
