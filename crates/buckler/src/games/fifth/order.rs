//! The turn order, and who joins it.

use std::sync::Arc;

use buckler_fifth::engine::{Creature, Who};

use super::limits::{self, MOST_ARRIVALS, same_name};
use super::{Combatant, Side, State, sheet::Recruit};
use crate::table::{CombatantId, MAX_COMBATANTS, Refusal};

impl State {
    /// The turns of a round in order, each with those who share it.
    pub fn turns(&self) -> Vec<Vec<&Combatant>> {
        let all: Vec<_> = self.combatants.iter().collect();
        all.chunk_by(|a, b| a.group.is_some() && a.group == b.group).map(<[_]>::to_vec).collect()
    }

    /// This combatant, and those who share its turn.
    pub(super) fn turn_of(&self, id: &CombatantId) -> Vec<CombatantId> {
        let turn = self.turns().into_iter().find(|turn| turn.iter().any(|who| who.id == *id));
        turn.into_iter().flatten().map(|who| who.id.clone()).collect()
    }

    /// Those whose turn it is.
    pub fn acting(&self) -> Vec<CombatantId> {
        self.scene.turn.as_ref().map(|id| self.turn_of(id)).unwrap_or_default()
    }

    /// Gives a combatant and its group an initiative, and moves them behind everyone who has as much.
    pub(super) fn set_initiative(&mut self, id: &CombatantId, initiative: i32) {
        let group = self.take_out(id);
        let place = self.combatants.iter().position(|other| other.initiative < Some(initiative));
        self.put_back(group, place, Some(initiative));
    }

    /// Moves a combatant and its group ahead of another's, or to the end.
    pub(super) fn move_before(&mut self, id: &CombatantId, other: Option<&CombatantId>) {
        let first_of_other = other.and_then(|other| self.turn_of(other).into_iter().next());
        if first_of_other.as_ref().is_some_and(|first| self.turn_of(id).contains(first)) {
            return;
        }
        let group = self.take_out(id);
        let place = first_of_other.and_then(|first| self.combatants.position(&first));
        // Its number must lie between its new neighbours', or the next to join would land in the wrong place.
        let neighbour = |place: usize| self.combatants.iter().nth(place)?.initiative;
        let (ahead, behind) =
            (place.unwrap_or(self.combatants.len()).checked_sub(1).and_then(neighbour), place.and_then(neighbour));
        let own = group.first().and_then(|who| who.initiative).or(behind).or(ahead);
        let initiative = own.map(|own| own.min(ahead.unwrap_or(own)).max(behind.unwrap_or(i32::MIN)));
        self.put_back(group, place, initiative);
    }

    fn take_out(&mut self, id: &CombatantId) -> Vec<Combatant> {
        self.turn_of(id).iter().filter_map(|id| self.combatants.remove(id)).collect()
    }

    fn put_back(&mut self, group: Vec<Combatant>, place: Option<usize>, initiative: Option<i32>) {
        for (place, who) in (place.unwrap_or(self.combatants.len())..).zip(group) {
            self.combatants.insert(place, Combatant { initiative, ..who });
        }
    }

    /// Brings recruits to the table. More of a kind that is already here join its group, and take the next numbers.
    ///
    /// The name and the id of anyone whom the players see, and the limit on summons, depend on no one who is hidden.
    pub(super) fn enlist(&mut self, recruit: &Recruit) -> Result<Vec<CombatantId>, Refusal> {
        let owner = recruit.owner.as_deref().map(|name| self.hero_called(name)).transpose()?;
        let counts = |who: &&Combatant| owner.is_none() || !who.hidden;
        limits::at_most(
            "combatants at the table",
            self.combatants.iter().filter(counts).count() + recruit.count,
            MAX_COMBATANTS,
        )?;
        limits::at_most("arrivals in one fight", usize::from(self.scene.numbers) + recruit.count, MOST_ARRIVALS)?;
        let is_rival = |who: &Combatant| recruit.hidden || !who.hidden;
        let taken = self.combatants.iter().any(|who| is_rival(who) && same_name(&who.name, &recruit.name));
        if taken && recruit.side == Side::Hero {
            return Err(Refusal::invalid(format!("someone at this table is already called {}", recruit.name)));
        }
        let profile = self.file(Arc::clone(&recruit.sheet), recruit.stat_block.clone(), recruit.hp)?;
        let is_kin = |who: &Combatant| who.side == recruit.side && who.group.as_ref() == Some(&recruit.name);
        let numbered = recruit.count > 1 || taken || self.combatants.iter().any(|who| is_rival(who) && is_kin(who));
        let mut names = (1 + usize::from(taken)..).map(|number| format!("{} {number}", recruit.name));
        let mut joined = Vec::new();
        for _ in 0..recruit.count {
            let free = |name: &String| self.combatants.iter().all(|who| !is_rival(who) || who.name != *name);
            let name = if numbered { names.find(free).unwrap_or_default() } else { recruit.name.clone() };
            let seed = if recruit.hidden { format!("{name}, hidden") } else { name.clone() };
            let id = CombatantId::for_name(&seed, |id| self.combatants.get(id).is_some());
            self.make_way_for(&name);
            let last_kin = self.combatants.iter().enumerate().rfind(|(_, who)| is_kin(who));
            let (place, initiative) =
                last_kin.map_or((self.combatants.len(), None), |(place, kin)| (place + 1, kin.initiative));
            self.scene.numbers += 1;
            let mut creature = Creature::new(recruit.side, profile, recruit.hp);
            creature.vitals.set_hp(recruit.current_hp.unwrap_or(recruit.hp));
            (creature.vitals.temp_hp, creature.exhaustion) = (recruit.temp_hp, recruit.exhaustion);
            (creature.hidden, creature.rules) = (recruit.hidden, recruit.sheet.rules);
            creature.has_player |= owner.is_some();
            let who = Combatant {
                group: (recruit.side != Side::Hero).then(|| recruit.name.clone()),
                owner: owner.clone(),
                initiative,
                portent: recruit.sheet.portent.clone(),
                ..Combatant::new(id.clone(), Who(self.scene.numbers), name, creature)
            };
            self.combatants.insert(place, who);
            joined.push(id);
        }
        Ok(joined)
    }

    /// Gives a hidden combatant of this name the next number of its kind that no one has.
    fn make_way_for(&mut self, name: &str) {
        let Some(hidden) = self.combatants.iter().find(|who| who.hidden && who.name == name) else { return };
        let (id, kind) = (hidden.id.clone(), hidden.group.as_deref().unwrap_or(name));
        let mut names = (2..).map(|number| format!("{kind} {number}"));
        let free = names.find(|name| self.combatants.iter().all(|who| who.name != *name)).unwrap_or_default();
        self.combatants.get_mut(&id).into_iter().for_each(|who| who.name.clone_from(&free));
    }

    /// The hero with this name or id.
    pub(super) fn hero_called(&self, name: &str) -> Result<CombatantId, Refusal> {
        let heroes = self.combatants.iter().filter(|who| who.side == Side::Hero);
        let found = heroes.clone().find(|who| who.id.as_str() == name || same_name(&who.name, name));
        let missing = || limits::none_called("this table", "hero", name, heroes.map(|who| who.name.as_str()));
        found.map(|who| who.id.clone()).ok_or_else(missing)
    }
}
