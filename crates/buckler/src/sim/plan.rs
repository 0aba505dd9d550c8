//! A fight, ready to be played many times.

use std::sync::Arc;

use buckler_fifth::engine::Who;

use super::play::{Day, Entrant, Lineup, Observer, Simulator};
use super::{Rest, Setup, Unplayable, setup::Member};

pub struct Plan {
    /// The party, then the monsters.
    pub(super) cast: Vec<Member>,
    /// For a day it has everyone in it, and is only looked at.
    pub(super) lineup: Lineup,
    /// A day's fights. A lone fight has none.
    pub(super) stages: Vec<Plan>,
    pub(super) title: String,
    pub(super) rest: Rest,
}

impl Plan {
    pub fn new(setup: &Setup) -> Result<Self, Unplayable> {
        Self::of_prepared(&setup.prepared())
    }

    fn of_prepared(setup: &Setup) -> Result<Self, Unplayable> {
        let stage = |(place, title): (usize, &String)| match Self::of_prepared(&setup.stage(place)) {
            Ok(plan) => Ok(Self { title: title.clone(), ..plan }),
            Err(why) => Err(Unplayable::InFight(title.clone(), Box::new(why))),
        };
        let stages = setup.titles.iter().enumerate().map(stage).collect::<Result<_, _>>()?;
        let (monsters, party): (Vec<_>, Vec<_>) = setup.cast.iter().cloned().partition(Member::is_monster);
        let anyone_up = |side: &[Member]| side.iter().any(|member| member.who.vitals.is_up());
        match () {
            _ if party.is_empty() => return Err(Unplayable::NoHeroes),
            _ if monsters.is_empty() => return Err(Unplayable::NoMonsters),
            _ if !anyone_up(&party) => return Err(Unplayable::Over("hero")),
            _ if !anyone_up(&monsters) => return Err(Unplayable::Over("monster")),
            _ => {}
        }
        let entrant = |member @ Member { who, .. }: &Member| {
            // Everyone is in plain sight, and no one is there to be reminded of anything.
            let mut creature = who.creature.clone();
            (creature.hidden, creature.reminders) = (false, Vec::new());
            let (is_in_back, forms) = (member.is_in_back(), member.forms.clone());
            Entrant { who: who.number, creature, initiative: who.initiative, is_in_back, forms }
        };
        let entrants = setup.cast.iter().map(entrant).collect();
        let acting = setup.cast.iter().position(|member| Some(&member.who.id) == setup.acting.as_ref());
        let lineup = Lineup::new(Arc::new(setup.rulebook.clone()), entrants, acting, &setup.simulation);
        Ok(Self { cast: [party, monsters].concat(), lineup, stages, title: String::new(), rest: setup.rest })
    }

    pub(super) fn fights(&self) -> &[Self] {
        if self.stages.is_empty() { std::slice::from_ref(self) } else { &self.stages }
    }

    pub(super) fn day<'p, O: Observer>(&'p self, observer: impl Fn(&'p Self) -> O) -> Day<'p, O> {
        let fights = self.fights().iter().map(|fight| Simulator::new(&fight.lineup, observer(fight)));
        Day::new(fights.collect(), self.rest == Rest::Short)
    }

    pub(super) fn heroes(&self) -> impl Iterator<Item = &Member> {
        self.cast.iter().filter(|member| member.who.is_hero())
    }

    /// The first of each kind.
    pub(super) fn kinds(&self) -> impl Iterator<Item = &Member> {
        let is_first = |(place, member): &(usize, &Member)| !self.cast[..*place].iter().any(|it| it.is_kin_of(member));
        self.cast.iter().enumerate().filter(is_first).map(|(_, member)| member)
    }

    pub(super) fn name(&self, who: Who) -> &str {
        self.cast.iter().find(|member| member.who.number == who).map_or("Someone", |member| &member.who.name)
    }
}
