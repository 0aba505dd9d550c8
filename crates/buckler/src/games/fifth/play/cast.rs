//! Changes to the cast: who is at the table, and what their sheets say.

use std::sync::Arc;

use buckler_rules::d20::Life;
use serde_json::json;

use super::{Done, Play};
use crate::games::fifth::limits::{HP, MOST_IN_A_LIST, same_name};
use crate::games::fifth::sheet::Recruit;
use crate::games::fifth::{Listing, Prepared, Sheet, Side, limits};
use crate::table::{CombatantId, Line, MAX_COMBATANTS, Refusal, Viewer};

impl Play<'_, '_> {
    pub(super) fn add(&mut self, side: Side, listing: &Listing, prepared: Option<&str>) -> Done {
        match &listing.owner {
            Some(owner) if side == Side::Ally && prepared.is_none() && listing.hidden != Some(true) => {
                self.must_run(&self.fight.hero_called(owner)?)?
            }
            _ => self.cx.gm_only("add anyone but a summon of your own")?,
        }
        let recruit = listing.recruit(side, self.fight.scene.edition, None)?;
        let Some(title) = prepared else { return self.bring_in(&recruit) };
        let title = limits::name("prepared", title)?;
        self.cx.say(Line::plain(format!("{} is ready for {title}", recruit.label())).secret());
        let mut fight = self.fight.prepared.get(&title).cloned().unwrap_or(Prepared { title, recruits: Vec::new() });
        fight.recruits.push(recruit);
        limits::at_most(
            "combatants in a prepared fight",
            fight.recruits.iter().map(|recruit| recruit.count).sum(),
            MAX_COMBATANTS,
        )?;
        self.fight.prepared.put(fight);
        limits::at_most("prepared fights", self.fight.prepared.len(), MOST_IN_A_LIST)
    }

    pub(super) fn bring_in(&mut self, recruit: &Recruit) -> Done {
        let joined = self.fight.enlist(recruit)?;
        let Some(first) = joined.first() else { return Ok(()) };
        let who = if joined.len() == 1 { self.fight.name(first).to_owned() } else { recruit.label() };
        self.tell(Line::plain(format!("{who} joins the fight")), &[first]);
        let initiative_is_rolled =
            self.fight.scene.round > 0 || self.fight.cast.iter().any(|who| who.initiative.is_some());
        let leaders = joined.iter().take(if recruit.side == Side::Hero { joined.len() } else { 1 });
        for id in leaders.filter(|_| initiative_is_rolled) {
            if self.fight.who(id)?.initiative.is_none() {
                self.call_for_initiative(id)?;
            }
        }
        Ok(())
    }

    pub(super) fn remove(&mut self, target: &CombatantId) -> Done {
        if self.fight.is_hero(target) {
            self.cx.gm_only("remove a hero")?;
        }
        self.must_run(target)?;
        self.tell_of(target, "leaves the fight");
        if self.fight.scene.turn.as_ref() == Some(target) {
            match self.fight.acting().into_iter().find(|other| other != target) {
                Some(other) => self.fight.scene.turn = Some(other),
                None => self.pass_the_turn(Some(target))?,
            }
        }
        self.strike_off(target)
    }

    /// Takes someone off the table, and unties whatever pointed at them.
    pub(super) fn strike_off(&mut self, id: &CombatantId) -> Done {
        self.end_concentration(id)?;
        self.release_those_held_by(id)?;
        self.fight.cast.remove(id);
        self.fight.sheets.remove(id);
        let times_by_them =
            |effect: &crate::games::fifth::Effect| effect.timer.as_ref().is_some_and(|timer| timer.of == *id);
        let tied = self
            .fight
            .cast
            .iter()
            .filter(|who| who.owner.as_ref() == Some(id) || who.effects.iter().any(times_by_them));
        for other in tied.map(|who| who.id.clone()).collect::<Vec<_>>() {
            let who = self.fight.who_mut(&other)?;
            who.owner.take_if(|owner| owner == id);
            let timers = who.effects.iter_mut().filter_map(|effect| effect.timer.as_mut());
            timers.filter(|timer| timer.of == *id).for_each(|timer| timer.of = other.clone());
        }
        Ok(())
    }

    pub(super) fn edit(&mut self, target: &CombatantId, changes: &Listing) -> Done {
        self.must_run(target)?;
        if changes.from.is_some() || changes.stat_block.is_some() || changes.count.is_some() {
            return Err(Refusal::invalid(
                "`from`, `stat_block` and `count` are for adding someone, and cannot be edited",
            ));
        }
        if changes.hidden.is_some() || changes.owner.is_some() {
            self.cx.gm_only("hide someone or hand them to a player")?;
        }
        changes.check_side(self.fight.who(target)?.side)?;
        let before = self.figures(target)?;
        self.edit_sheet(target, changes)?;
        self.edit_standing(target, changes)?;
        let changed = self.figures(target)?.into_iter().filter(|(key, now)| before.get(key) != Some(now)).map(
            |(key, now)| match (before.get(&key), key.replace('_', " ")) {
                (Some(was), words) if now.is_number() => format!("{words} {was} → {now}"),
                (_, words) => words,
            },
        );
        let changed = changed.collect::<Vec<_>>().join(", ");
        self.cx.say(Line::plain(format!("{} is edited", self.fight.name(target))).detail(changed).secret());
        Ok(())
    }

    /// All that an edit can change, by name.
    fn figures(&self, id: &CombatantId) -> Result<serde_json::Map<String, serde_json::Value>, Refusal> {
        let who = self.fight.who(id)?;
        let standing = json!({ "name": who.name, "hidden": who.hidden, "exhaustion": who.exhaustion });
        let parts = [json!(self.fight.sheet(id)?), json!(who.vitals), standing];
        Ok(parts
            .iter()
            .filter_map(|part| part.as_object())
            .flatten()
            .map(|(key, value)| (key.clone(), value.clone()))
            .collect())
    }

    fn edit_sheet(&mut self, target: &CombatantId, changes: &Listing) -> Done {
        let old = Arc::clone(self.fight.sheet(target)?);
        let mut sheet = changes.written_on(Sheet::clone(&old), self.fight.scene.edition)?;
        // Fewer dice are those left today. A long rest still gives as many as before.
        if (1..old.portent.len()).contains(&sheet.portent.len()) {
            sheet.portent.clone_from(&old.portent);
        }
        self.fight.sheets.get_mut(target).into_iter().for_each(|filed| filed.sheet = Arc::new(sheet.clone()));
        Ok(())
    }

    fn edit_standing(&mut self, target: &CombatantId, changes: &Listing) -> Done {
        let name = changes.name.as_deref().map(|name| limits::name("name", name)).transpose()?;
        let gm = *self.cx.by() == Viewer::Gm;
        let namesake = |name: &&String| {
            self.fight
                .cast
                .iter()
                .any(|other| other.id != *target && (gm || !other.hidden) && same_name(&other.name, name))
        };
        if let Some(name) = name.as_ref().filter(namesake) {
            return Err(Refusal::invalid(format!("someone at this table is already called {name}")));
        }
        let owner = changes.owner.as_deref().map(|owner| self.fight.hero_called(owner)).transpose()?;
        let alone = self.fight.turn_of(target).len() == 1;
        let who = self.fight.who_mut(target)?;
        let was = who.vitals;
        if let Some(max_hp) = changes.hp {
            who.vitals.set_max_hp(limits::within("hp", max_hp, HP)?);
            if was.hp == was.max_hp {
                who.vitals.set_hp(max_hp);
            }
        }
        if let Some(hp) = changes.current_hp {
            who.vitals.set_hp(limits::within("current_hp", hp, 0..=who.vitals.max_hp)?);
        }
        if let Some(name) = name {
            who.group.iter_mut().filter(|_| alone).for_each(|group| group.clone_from(&name));
            who.name = name;
        }
        who.vitals.temp_hp = changes.temp_hp.unwrap_or(was.temp_hp);
        who.exhaustion = changes.exhaustion.unwrap_or(who.exhaustion);
        who.hidden = changes.hidden.unwrap_or(who.hidden);
        who.owner = owner.or(who.owner.take());
        changes.portent.iter().for_each(|dice| who.portent.clone_from(dice));
        match (was.life, who.vitals.life) {
            (Life::Dead, Life::Up) if !gm => Err(Refusal::GmOnly("raise the dead")),
            (Life::Up, Life::Dying | Life::Dead) => self.fell(target),
            _ => Ok(()),
        }
    }

    pub(super) fn counter(&mut self, target: &CombatantId, name: &str, value: Option<i32>) -> Done {
        self.cx.gm_only("keep a counter")?;
        let (name, who) = (limits::name("name", name)?, self.fight.who_mut(target)?);
        let shown = value.map_or("gone".into(), |value| value.to_string());
        self.cx.say(Line::plain(format!("{}: {name} is {shown}", who.name)).secret());
        match value {
            Some(value) => who.counters.insert(name, value),
            None => who.counters.remove(&name),
        };
        limits::at_most("counters", who.counters.len(), MOST_IN_A_LIST)
    }

    pub(super) fn resource(&mut self, target: &CombatantId, name: &str, left: u8) -> Done {
        self.must_run(target)?;
        let all: Vec<_> = self.fight.sheet(target)?.resources().collect();
        let who = self.fight.who_mut(target)?;
        if same_name(name, "reaction") {
            who.reaction_used = limits::within("left", left, 0..=1)? == 0;
        } else {
            let missing =
                || limits::none_called(&who.name, "resource", name, all.iter().map(|resource| resource.name.as_str()));
            let resource = all.iter().find(|resource| same_name(&resource.name, name)).ok_or_else(missing)?;
            who.spent.insert(resource.name.clone(), resource.most - limits::within("left", left, 0..=resource.most)?);
        }
        self.cx.say(Line::plain(format!("{} has {left} left of {}", who.name, limits::name("name", name)?)).secret());
        Ok(())
    }
}
