//! Who is at the table, and what their sheets say.

use std::sync::Arc;

use buckler_fifth::engine::{ProfileId, Who};
use buckler_rules::d20::Life;
use serde_json::json;

use super::{Done, Play};
use crate::games::fifth::limits::{HP, MOST_IN_A_LIST, MOST_SUMMONS, same_name};
use crate::games::fifth::sheet::Recruit;
use crate::games::fifth::state::no_such;
use crate::games::fifth::{Listing, Options, Prepared, Sheet, Side, limits};
use crate::table::{CombatantId, Line, MAX_COMBATANTS, Refusal, Viewer};

impl Play<'_, '_> {
    pub(super) fn add(&mut self, side: Side, listing: &Listing, prepared: Option<&str>) -> Done {
        match &listing.owner {
            Some(owner) if side == Side::Ally && prepared.is_none() && listing.hidden != Some(true) => {
                let owner = self.state.hero_called(owner)?;
                self.must_run(&owner)?;
                let summons = self
                    .state
                    .combatants
                    .iter()
                    .filter(|who| who.owner.as_ref() == Some(&owner) && !who.hidden)
                    .count();
                limits::at_most(
                    "summons of one player",
                    summons.saturating_add(listing.count.unwrap_or(1)),
                    MOST_SUMMONS,
                )?;
            }
            _ => self.cx.gm_only("add anyone but a summon of your own")?,
        }
        let recruit = listing.recruit(side, self.state.rulebook_mut(), Options::default())?;
        let Some(title) = prepared else { return self.bring_in(&recruit) };
        let title = limits::name("prepared", title)?;
        self.cx.say(Line::plain(format!("{} is ready for {title}", recruit.label())).secret());
        let mut fight = self.state.prepared.get(&title).cloned().unwrap_or(Prepared { title, recruits: Vec::new() });
        fight.recruits.push(recruit);
        limits::at_most(
            "combatants in a prepared fight",
            fight.recruits.iter().map(|recruit| recruit.count).sum(),
            MAX_COMBATANTS,
        )?;
        self.state.prepared.put(fight);
        limits::at_most("prepared fights", self.state.prepared.len(), MOST_IN_A_LIST)
    }

    pub(super) fn bring_in(&mut self, recruit: &Recruit) -> Done {
        let joined = self.state.enlist(recruit)?;
        let Some(first) = joined.first() else { return Ok(()) };
        let who = if joined.len() == 1 { self.state.name(first).to_owned() } else { recruit.label() };
        let owner = recruit.owner.as_ref().and_then(|_| self.state.combatants.get(first)?.owner.as_ref());
        let summoned =
            owner.map(|owner| format!("run by {}, who can read its sheet", self.state.name(owner))).unwrap_or_default();
        let edition = recruit.stat_block.as_ref().map(|block| block.edition);
        let borrowed = edition.filter(|own| *own != self.state.scene.edition).map(|own| format!(" ({own} rules)"));
        let text = format!("{who} joins the fight{}", borrowed.unwrap_or_default());
        self.tell(Line::plain(text).detail(summoned), &[first]);
        let initiative_is_rolled =
            self.state.scene.round > 0 || self.state.combatants.iter().any(|who| who.initiative.is_some());
        let leaders = joined.iter().take(if recruit.side == Side::Hero { joined.len() } else { 1 });
        for id in leaders.filter(|_| initiative_is_rolled) {
            if self.state.who(id)?.initiative.is_none() {
                self.call_for_initiative(id)?;
            }
        }
        Ok(())
    }

    pub(super) fn remove(&mut self, target: &CombatantId) -> Done {
        if self.state.is_hero(target) {
            self.cx.gm_only("remove a hero")?;
        }
        self.must_run(target)?;
        self.tell_of(target, "leaves the fight");
        if self.state.scene.turn.as_ref() == Some(target) {
            match self.state.acting().into_iter().find(|other| other != target) {
                Some(other) => self.state.scene.turn = Some(other),
                None => self.pass_the_turn(Some(target))?,
            }
        }
        self.take_off_the_table(target)
    }

    /// Takes someone off the table, and unties whatever pointed at them.
    pub(super) fn take_off_the_table(&mut self, id: &CombatantId) -> Done {
        let turns = self.state.turns();
        let now = turns.iter().position(|turn| turn.iter().any(|who| who.id == *id)).ok_or_else(|| no_such(id))?;
        let same_turn = turns[now].iter().find(|who| who.id != *id);
        let (who, next) = (self.number(id)?, same_turn.unwrap_or(&turns[(now + 1) % turns.len()][0]).number);
        self.engine(|engine| engine.remove(who, next))?;
        self.state.combatants.remove(id);
        let summons = self.state.combatants.iter().filter(|who| who.owner.as_ref() == Some(id));
        for summon in summons.map(|who| who.id.clone()).collect::<Vec<_>>() {
            let who = self.state.who_mut(&summon)?;
            (who.owner, who.creature.has_player) = (None, false);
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
        changes.check_side(self.state.who(target)?.side)?;
        let before = self.figures(target)?;
        self.edit_sheet(target, changes)?;
        self.edit_combatant(target, changes)?;
        let changed = self.figures(target)?.into_iter().filter(|(key, now)| before.get(key) != Some(now)).map(
            |(key, now)| match (before.get(&key), key.replace('_', " ")) {
                (Some(was), words) if now.is_number() => format!("{words} {was} → {now}"),
                (_, words) => words,
            },
        );
        let changed = changed.collect::<Vec<_>>().join(", ");
        self.cx.say(Line::plain(format!("{} is edited", self.state.name(target))).detail(changed).secret());
        Ok(())
    }

    /// All that an edit can change, by name.
    fn figures(&self, id: &CombatantId) -> Result<serde_json::Map<String, serde_json::Value>, Refusal> {
        let who = self.state.who(id)?;
        let standing = json!({ "name": who.name, "hidden": who.hidden, "exhaustion": who.exhaustion });
        let parts = [json!(self.state.sheet(id)?), json!(who.vitals), standing];
        Ok(parts
            .iter()
            .filter_map(|part| part.as_object())
            .flatten()
            .map(|(key, value)| (key.clone(), value.clone()))
            .collect())
    }

    fn edit_sheet(&mut self, target: &CombatantId, changes: &Listing) -> Done {
        let old = self.state.filed(self.state.who(target)?.own_profile()).map(|filed| Arc::clone(&filed.sheet));
        let old = old.ok_or_else(|| no_such(target))?;
        let mut sheet = changes.written_on(Sheet::clone(&old), self.state.rulebook_mut())?;
        // Fewer dice are those left today. A long rest still gives as many as before.
        if (1..old.portent.len()).contains(&sheet.portent.len()) {
            sheet.portent.clone_from(&old.portent);
        }
        self.refile(target, Some(sheet))
    }

    /// Works out a combatant's own sheet, or a new one, by the table's abilities as they now stand.
    fn refile(&mut self, id: &CombatantId, sheet: Option<Sheet>) -> Done {
        let old = Arc::clone(self.state.filed(self.state.who(id)?.own_profile()).ok_or_else(|| no_such(id))?);
        let mut sheet = sheet.unwrap_or_else(|| Sheet::clone(&old.sheet));
        sheet.work_out(self.state.scene.edition);
        let sheet = Arc::new(sheet);
        let profile = self.state.file(Arc::clone(&sheet), old.stat_block.clone(), old.profile.full_hp)?;
        let (rulebook, who) = (Arc::clone(&self.state.rulebook), self.state.who_mut(id)?);
        let creature = &mut who.creature;
        creature.rules = sheet.rules;
        if let Some(hp) = sheet.worked_out_hp().filter(|hp| Some(*hp) != old.sheet.worked_out_hp()) {
            let moved: i32 = creature.effects.iter().map(|effect| effect.max_hp_change).sum();
            let vitals = creature.own_vitals();
            let was_whole = vitals.hp == vitals.max_hp;
            vitals.set_max_hp((hp + moved).max(1));
            if was_whole {
                vitals.set_hp(vitals.max_hp);
            }
        }
        let (own_profile, spent): (&mut ProfileId, _) = match &mut creature.own_form {
            Some(own) => (&mut own.profile, &mut own.spent),
            None => (&mut creature.profile, &mut creature.spent),
        };
        if *own_profile != profile {
            let was_spent = |name: &str| old.profile.pool(name).and_then(|pool| spent.get(pool).copied()).unwrap_or(0);
            *spent = rulebook.profile(profile).pools.iter().map(|pool| was_spent(&pool.name)).collect();
            *own_profile = profile;
        }
        who.note_reminders(&rulebook);
        Ok(())
    }

    pub(super) fn refile_everyone(&mut self) -> Done {
        let everyone: Vec<_> = self.state.combatants.iter().map(|who| who.id.clone()).collect();
        everyone.iter().try_for_each(|id| self.refile(id, None))
    }

    fn edit_combatant(&mut self, target: &CombatantId, changes: &Listing) -> Done {
        let name = changes.name.as_deref().map(|name| limits::name("name", name)).transpose()?;
        let gm = *self.cx.by() == Viewer::Gm;
        let namesake = |name: &&String| {
            self.state
                .combatants
                .iter()
                .any(|other| other.id != *target && (gm || !other.hidden) && same_name(&other.name, name))
        };
        if let Some(name) = name.as_ref().filter(namesake) {
            return Err(Refusal::invalid(format!("someone at this table is already called {name}")));
        }
        let owner = changes.owner.as_deref().map(|owner| self.state.hero_called(owner)).transpose()?;
        let alone = self.state.turn_of(target).len() == 1;
        let who = self.state.who_mut(target)?;
        let number: Who = who.number;
        let was = who.creature.vitals;
        if let Some(max_hp) = changes.hp {
            who.creature.vitals.set_max_hp(limits::within("hp", max_hp, HP)?);
            if was.hp == was.max_hp {
                who.creature.vitals.set_hp(max_hp);
            }
        }
        if let Some(hp) = changes.current_hp {
            who.creature.vitals.set_hp(limits::within("current_hp", hp, 0..=who.creature.vitals.max_hp)?);
        }
        if let Some(name) = name {
            who.group.iter_mut().filter(|_| alone).for_each(|group| group.clone_from(&name));
            who.name = name;
        }
        who.creature.vitals.temp_hp = changes.temp_hp.unwrap_or(was.temp_hp);
        who.creature.exhaustion = changes.exhaustion.unwrap_or(who.creature.exhaustion);
        who.creature.hidden = changes.hidden.unwrap_or(who.creature.hidden);
        who.owner = owner.or(who.owner.take());
        who.creature.has_player |= who.owner.is_some();
        changes.portent.iter().for_each(|dice| who.portent.clone_from(dice));
        match (was.life, who.creature.vitals.life) {
            (Life::Dead, Life::Up) if !gm => Err(Refusal::GmOnly("raise the dead")),
            (Life::Up, Life::Dying | Life::Dead) => self.engine(|engine| engine.fell(number)),
            _ => Ok(()),
        }
    }

    pub(super) fn counter(&mut self, target: &CombatantId, name: &str, value: Option<i32>) -> Done {
        self.cx.gm_only("keep a counter")?;
        let (name, who) = (limits::name("name", name)?, self.state.who_mut(target)?);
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
        let rulebook = Arc::clone(&self.state.rulebook);
        let who = self.state.who_mut(target)?;
        if same_name(name, "reaction") {
            who.creature.reaction_used = limits::within("left", left, 0..=1)? == 0;
        } else {
            let profile = rulebook.profile(who.profile);
            let missing = || {
                limits::none_called(&who.name, "resource", name, profile.pools.iter().map(|pool| pool.name.as_str()))
            };
            let pool = profile.pool(name).ok_or_else(missing)?;
            let most = profile.pools[pool].most;
            who.creature.set_spent(pool, most - limits::within("left", left, 0..=most)?);
        }
        self.cx.say(Line::plain(format!("{} has {left} left of {}", who.name, limits::name("name", name)?)).secret());
        Ok(())
    }
}
