//! Turns the wording of a monster's entries into abilities. No entry is known by its name.
//!
//! Each sentence is read clause by clause, by the table in `wordings/`. One that is not understood to its end plays
//! nothing, and is left to the table.

mod aim;
mod clause;
mod effects;
mod figures;
mod outline;
mod reader;
mod reminders;
mod sheet;
mod text;
mod vocabulary;
mod wordings;

use buckler_dice::Expr;
use buckler_fifth::language::{Again, Fact, Modifier, Predicate, Step, Takes, Trigger, Zone};
use buckler_rules::d20::Ability;
pub(crate) use outline::{left_to_the_table, remarks};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
pub use wordings::wording_names;

use crate::model::is_default;
use crate::{Entry, Monster};

/// Declares a struct whose keys are left out while they have their defaults, and which can take in another's.
macro_rules! sparse {
    ($(#[$meta:meta])* pub struct $name:ident { $($(#[$key_meta:meta])* $key:ident: $kind:ty,)+ }) => {
        $(#[$meta])*
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
        #[serde(default)]
        pub struct $name {
            $($(#[$key_meta])* #[serde(skip_serializing_if = "is_default")] $key: $kind,)+
        }

        impl $name {
            /// `None` if the two say different things where there is room for one.
            fn add(&mut self, other: Self) -> Option<()> {
                $(Gathers::gather(&mut self.$key, other.$key)?;)+
                Some(())
            }
        }
    };
}

trait Gathers {
    fn gather(&mut self, other: Self) -> Option<()>;
}

impl<T: PartialEq> Gathers for Vec<T> {
    fn gather(&mut self, mut other: Self) -> Option<()> {
        other.retain(|item| !self.contains(item));
        self.append(&mut other);
        Some(())
    }
}

impl<T: PartialEq> Gathers for Option<T> {
    fn gather(&mut self, other: Self) -> Option<()> {
        match (&*self, other) {
            (Some(own), Some(other)) if *own != other => return None,
            (None, other) => *self = other,
            _ => {}
        }
        Some(())
    }
}

impl Gathers for bool {
    fn gather(&mut self, other: Self) -> Option<()> {
        *self |= other;
        Some(())
    }
}

sparse! {
    /// What an entry's text says besides the figures of its attack and its save.
    pub struct Reading {
        /// The id of the built-in ability that it is.
        feature: Option<String>,
        /// What it takes, if its heading does not say.
        takes: Option<Takes>,
        /// The other entry whose attack it makes.
        attacks_as: Option<String>,
        crit_damage: Option<Expr>,
        /// Its modifiers deal the attack's first alternative damage when that applies.
        plays_alternative: bool,
        /// What follows a hit, or with no attack roll what using it does.
        then: Vec<Step>,
        /// Who must make the save.
        save_if: Vec<Predicate>,
        /// The save that a target may make instead.
        other_save: Option<Ability>,
        failure: Vec<Step>,
        success: Vec<Step>,
        /// The save among the entry's figures is not one that using it forces.
        has_no_save: bool,
        /// The damage among the save's figures is not what every failure deals.
        has_no_save_damage: bool,
        /// In an attack's entry, these are for that attack alone.
        modifiers: Vec<Modifier>,
        triggers: Vec<Trigger>,
        fact: Option<Fact>,
        targets: Option<u8>,
        /// Its bolts or the like, of which several may strike one target.
        rays: Option<u8>,
        /// The further uses of Legendary Resistance that it has in its lair.
        more_in_lair: Option<u8>,
        /// Its text calls it magic, so that Magic Resistance bears on it.
        magical: bool,
        concentration: bool,
        /// How long what it leaves lasts.
        rounds: Option<u32>,
        zone: Option<Zone>,
        again: Option<Again>,
        once_a_round: bool,
        /// Position, movement and story, in Buckler's words.
        story: Vec<String>,
        /// What bears on a fight and is not played, in Buckler's words.
        by_hand: Vec<String>,
        /// The moment at which the GM is told of that, if it is not when the entry is used.
        reminder: Option<Trigger>,
        /// The text's own sentences that bear on no fight.
        asides: Vec<String>,
        /// The text's own sentences that were not understood.
        unread: Vec<String>,
        /// The names of the wordings by which it is played.
        wordings: Vec<String>,
    }
}

impl Reading {
    pub(crate) fn is_whole(&self) -> bool {
        self.unread.is_empty() && self.by_hand.is_empty()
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

    /// The names of the wordings by which an entry is played.
    #[doc(hidden)]
    pub fn wordings_of(&self, name: &str) -> Option<Vec<String>> {
        let place = self.entries.iter().position(|entry| entry.is_called(name))?;
        Some(self.readings().swap_remove(place).wordings)
    }

    /// One for each entry. Text is read anew each time, so that a stored monster gains from a better reader.
    pub(crate) fn readings(&self) -> Vec<Reading> {
        let names = std::cell::LazyCell::new(|| text::OwnNames::of(self));
        let reading = |entry: &Entry| match &entry.reading {
            _ if !entry.is_played() => Reading::default(),
            _ if !entry.text.is_empty() => reader::read(entry, self, &names),
            Some(stored) => Reading::clone(stored),
            None => reader::of_figures(entry, self),
        };
        self.entries.iter().map(reading).collect()
    }
}

impl Entry {
    /// Notes and the words under a heading are only shown.
    fn is_played(&self) -> bool {
        self.section != crate::Section::Note && self.name.contains(char::is_alphanumeric)
    }

    /// The entries that are picked among when it is used, such as a dragon's breaths.
    fn options<'m>(&self, monster: &'m Monster) -> impl Iterator<Item = &'m Entry> {
        monster.entries.iter().take(256).filter(|other| other.option_of.as_ref() == Some(&self.name))
    }
}
