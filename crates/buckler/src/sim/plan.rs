//! A fight, ready to be played many times.

use std::sync::Arc;

use buckler_fifth::engine::Who;

use super::play::{Entrant, Lineup};
use super::{Setup, Unplayable, setup::Member};

pub struct Plan {
    /// The party, then the monsters.
    pub(super) cast: Vec<Member>,
    pub(super) lineup: Lineup,
}

impl Plan {
    pub fn new(setup: &Setup) -> Result<Self, Unplayable> {
        let (monsters, party): (Vec<_>, Vec<_>) = setup.cast.iter().cloned().partition(Member::is_monster);
        let anyone_up = |side: &[Member]| side.iter().any(|member| member.who.vitals.is_up());
        match () {
            _ if party.is_empty() => return Err(Unplayable::NoHeroes),
            _ if monsters.is_empty() => return Err(Unplayable::NoMonsters),
            _ if !anyone_up(&party) => return Err(Unplayable::Over("hero")),
            _ if !anyone_up(&monsters) => return Err(Unplayable::Over("monster")),
            _ => {}
        }
        let entrant = |Member { who, .. }: &Member| {
            // Everyone is in plain sight, and no one is there to be reminded of anything.
            let mut creature = who.creature.clone();
            (creature.hidden, creature.reminders) = (false, Vec::new());
            Entrant { who: who.number, creature, initiative: who.initiative }
        };
        let entrants = setup.cast.iter().map(entrant).collect();
        let acting = setup.cast.iter().position(|member| Some(&member.who.id) == setup.acting.as_ref());
        let lineup = Lineup::new(Arc::new(setup.rulebook.clone()), entrants, acting, &setup.simulation);
        Ok(Self { cast: [party, monsters].concat(), lineup })
    }

    pub(super) fn name(&self, who: Who) -> &str {
        self.cast.iter().find(|member| member.who.number == who).map_or("Someone", |member| &member.who.name)
    }
}
