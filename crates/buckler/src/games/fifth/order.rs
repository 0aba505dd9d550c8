//! The turn order, and who joins it.

use std::sync::Arc;

use buckler_rules::d20::Vitals;

use super::{
    Combatant, Fifth, Side,
    limits::{self, same_name},
    sheet::{Filed, Recruit},
};
use crate::table::{CombatantId, MAX_COMBATANTS, Refusal};

impl Fifth {
    /// The turns of a round in order, each with those who share it.
    pub fn turns(&self) -> Vec<Vec<&Combatant>> {
        let all: Vec<_> = self.cast.iter().collect();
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
        let place = self.cast.iter().position(|other| other.initiative < Some(initiative));
        self.put_back(group, place, Some(initiative));
    }

    /// Moves a combatant and its group ahead of another's, or to the end.
    pub(super) fn move_before(&mut self, id: &CombatantId, other: Option<&CombatantId>) {
        let first_of_other = other.and_then(|other| self.turn_of(other).into_iter().next());
        if first_of_other.as_ref().is_some_and(|first| self.turn_of(id).contains(first)) {
            return;
        }
        let group = self.take_out(id);
        let place = first_of_other.and_then(|first| self.cast.position(&first));
        // Its number must lie between its new neighbours', or the next to join would land in the wrong place.
        let neighbour = |place: usize| self.cast.iter().nth(place)?.initiative;
        let (ahead, behind) =
            (place.unwrap_or(self.cast.len()).checked_sub(1).and_then(neighbour), place.and_then(neighbour));
        let own = group.first().and_then(|who| who.initiative).or(behind).or(ahead);
        let initiative = own.map(|own| own.min(ahead.unwrap_or(own)).max(behind.unwrap_or(i32::MIN)));
        self.put_back(group, place, initiative);
    }

    fn take_out(&mut self, id: &CombatantId) -> Vec<Combatant> {
        self.turn_of(id).iter().filter_map(|id| self.cast.remove(id)).collect()
    }

    fn put_back(&mut self, group: Vec<Combatant>, place: Option<usize>, initiative: Option<i32>) {
        for (place, who) in (place.unwrap_or(self.cast.len())..).zip(group) {
            self.cast.insert(place, Combatant { initiative, ..who });
        }
    }

    /// Brings recruits to the table. More of a kind that is already here join its group, and take the next numbers.
    pub(super) fn enlist(&mut self, recruit: &Recruit) -> Result<Vec<CombatantId>, Refusal> {
        limits::at_most("combatants at the table", self.cast.len() + recruit.count, MAX_COMBATANTS)?;
        let owner = recruit.owner.as_deref().map(|name| self.hero_called(name)).transpose()?;
        let taken = self.cast.iter().any(|who| same_name(&who.name, &recruit.name));
        if taken && recruit.side == Side::Hero {
            return Err(Refusal::invalid(format!("someone at this table is already called {}", recruit.name)));
        }
        let is_kin = |who: &Combatant| who.side == recruit.side && who.group.as_ref() == Some(&recruit.name);
        let numbered = recruit.count > 1 || taken || self.cast.iter().any(is_kin);
        let mut names = (1 + usize::from(taken)..).map(|number| format!("{} {number}", recruit.name));
        let mut joined = Vec::new();
        for _ in 0..recruit.count {
            let free = |name: &String| self.cast.iter().all(|who| who.name != *name);
            let name = if numbered { names.find(free).unwrap_or_default() } else { recruit.name.clone() };
            let id = CombatantId::for_name(&name, |id| self.cast.get(id).is_some());
            let last_kin = self.cast.iter().enumerate().rfind(|(_, who)| is_kin(who));
            let (place, initiative) =
                last_kin.map_or((self.cast.len(), None), |(place, kin)| (place + 1, kin.initiative));
            let who = Combatant { initiative, owner: owner.clone(), ..fresh(id.clone(), name, recruit) };
            self.cast.insert(place, who);
            self.sheets.put(Filed {
                id: id.clone(),
                sheet: Arc::clone(&recruit.sheet),
                stat_block: recruit.stat_block.clone(),
            });
            joined.push(id);
        }
        Ok(joined)
    }

    /// The hero with this name or id.
    pub(super) fn hero_called(&self, name: &str) -> Result<CombatantId, Refusal> {
        let heroes = self.cast.iter().filter(|who| who.side == Side::Hero);
        let found = heroes.clone().find(|who| who.id.as_str() == name || same_name(&who.name, name));
        let missing = || limits::none_called("this table", "hero", name, heroes.map(|who| who.name.as_str()));
        found.map(|who| who.id.clone()).ok_or_else(missing)
    }
}

fn fresh(id: CombatantId, name: String, recruit: &Recruit) -> Combatant {
    let hero = recruit.side == Side::Hero;
    let mut vitals = if hero { Vitals::hero(recruit.hp) } else { Vitals::monster(recruit.hp) };
    vitals.set_hp(recruit.current_hp.unwrap_or(recruit.hp));
    vitals.temp_hp = recruit.temp_hp;
    Combatant {
        id,
        name,
        side: recruit.side,
        vitals,
        group: (!hero).then(|| recruit.name.clone()),
        owner: None,
        hidden: recruit.hidden,
        initiative: None,
        effects: Vec::new(),
        exhaustion: recruit.exhaustion,
        reaction_used: false,
        spent: Default::default(),
        riders_used: Vec::new(),
        portent: recruit.sheet.portent.clone(),
        counters: Default::default(),
    }
}
