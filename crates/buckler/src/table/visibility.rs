//! Which seats saw which changes. A seat's revision counts only those, so that it betrays no secret command.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::{CombatantId, Revision, Viewer};

/// Whose views a command changed, besides the GM's.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Seen {
    Everyone,
    Only(Vec<CombatantId>),
}

#[derive(Default, Clone, Copy)]
struct Count {
    changes: u64,
    last: Revision,
}

impl Count {
    fn add(&mut self, revision: Revision) {
        *self = Self { changes: self.changes + 1, last: revision };
    }
}

#[derive(Default)]
pub struct Visibility {
    everyone: Count,
    only: HashMap<CombatantId, Count>,
    anyone: u64,
    /// The last command of the game that each hero's seat played.
    played: HashMap<CombatantId, Revision>,
}

impl Visibility {
    pub fn note(&mut self, revision: Revision, seen: &Seen, played_by: Option<&Viewer>) {
        match seen {
            Seen::Everyone => self.everyone.add(revision),
            Seen::Only(heroes) => {
                heroes.iter().for_each(|hero| self.only.entry(hero.clone()).or_default().add(revision))
            }
        }
        self.anyone += u64::from(*seen != Seen::Only(Vec::new()));
        if let Some(Viewer::Seat(heroes)) = played_by {
            self.played.extend(heroes.iter().map(|hero| (hero.clone(), revision)));
        }
    }

    /// How many changes any seat has seen.
    pub fn serial(&self) -> u64 {
        self.anyone
    }

    pub fn revision(&self, heroes: &[CombatantId]) -> Revision {
        self.counts(heroes).map(|count| count.changes).sum()
    }

    /// The GM's revision for the last change that this seat saw, if that was its own command.
    pub fn own_last(&self, heroes: &[CombatantId]) -> Option<Revision> {
        let last_seen = self.counts(heroes).map(|count| count.last).max()?;
        heroes.iter().any(|hero| self.played.get(hero) == Some(&last_seen)).then_some(last_seen)
    }

    fn counts(&self, heroes: &[CombatantId]) -> impl Iterator<Item = Count> {
        heroes.iter().filter_map(|hero| self.only.get(hero).copied()).chain([self.everyone])
    }
}
