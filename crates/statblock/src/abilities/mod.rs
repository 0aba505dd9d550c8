//! Turns the wording of a monster's entries into abilities. No entry is known by its name.
//!
//! Each sentence is read clause by clause. One that is not understood to its end plays nothing, and is left to the table.

#[macro_use]
mod text;

mod reader;
mod sheet;
mod wordings;

use buckler_fifth::language::{Fact, Modifier, Predicate, Step, Trigger};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub(crate) use sheet::remarks;

use crate::model::is_default;
use crate::{Entry, Monster};

/// Declares a struct whose keys are left out while they have their defaults.
macro_rules! sparse {
    ($(#[$meta:meta])* pub struct $name:ident { $($(#[$key_meta:meta])* $key:ident: $kind:ty,)+ }) => {
        $(#[$meta])*
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
        #[serde(default)]
        pub struct $name {
            $($(#[$key_meta])* #[serde(skip_serializing_if = "is_default")] $key: $kind,)+
        }
    };
}

sparse! {
    /// What an entry's text says besides the figures of its attack and its save.
    pub struct Reading {
        /// The id of the built-in ability that it is.
        feature: Option<String>,
        /// What follows a hit, or with no attack roll what using it does.
        then: Vec<Step>,
        /// When the attack deals its first alternative damage.
        alternative_if: Vec<Predicate>,
        /// Who must make the save.
        save_if: Vec<Predicate>,
        /// What follows a failed save.
        failure: Vec<Step>,
        success: Vec<Step>,
        /// The save among the entry's figures is not one that using it forces.
        has_no_save: bool,
        /// The damage among the save's figures is not what a failure deals.
        has_no_save_damage: bool,
        /// In an attack's entry, these are for that attack alone.
        modifiers: Vec<Modifier>,
        triggers: Vec<Trigger>,
        fact: Option<Fact>,
        targets: Option<u8>,
        concentration: bool,
        once_a_round: bool,
        /// Position, movement and story, in Buckler's words.
        story: Vec<String>,
        /// What bears on a fight and is not played, in Buckler's words.
        by_hand: Vec<String>,
        /// The text's own sentences that bear on no fight.
        asides: Vec<String>,
        /// The text's own sentences that were not understood.
        unread: Vec<String>,
    }
}

impl Monster {
    /// Stores what is made of each entry's text, so that the text can be dropped.
    #[doc(hidden)]
    pub fn store_readings(&mut self) {
        let readings = self.readings();
        for (entry, reading) in self.entries.iter_mut().zip(readings) {
            entry.reading = Some(Box::new(reading));
        }
    }

    /// One for each entry. Text is read anew each time, so that a stored monster gains from a better reader.
    fn readings(&self) -> Vec<Reading> {
        let names = std::cell::LazyCell::new(|| text::OwnNames::of(self));
        let reading = |entry: &Entry| match &entry.reading {
            _ if !entry.text.is_empty() => reader::read(entry, self, &names),
            Some(stored) => Reading::clone(stored),
            None => reader::of_figures(entry, self),
        };
        self.entries.iter().map(reading).collect()
    }
}
