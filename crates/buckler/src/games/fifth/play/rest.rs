//! Between fights: rests, the next fight, and the table's settings.

use buckler_dice::DieSource;
use buckler_fifth::engine::Timer;
use buckler_fifth::hero::is_hit_dice;
use buckler_rules::d20::{Edition, Life};

use super::{Done, Play};
use crate::games::fifth::command::{Answer, Rest, SettingsChange};
use crate::games::fifth::work::{Ask, Job};
use crate::games::fifth::{Combatant, Side, limits, listed};
use crate::table::{CombatantId, Line, Refusal, Tone};

/// The rounds that are taken to pass between two fights.
const A_BREATHER: u32 = 10;

impl Play<'_, '_> {
    pub(super) fn settings(&mut self, change: &SettingsChange) -> Done {
        self.cx.gm_only("change the settings")?;
        let (mut scene, edition) = (self.state.scene.clone(), self.state.scene.edition);
        macro_rules! set {
            ($owner:expr, $($key:ident),+) => { $($owner.$key = change.$key.unwrap_or($owner.$key);)+ };
        }
        set!(scene, rules, edition);
        set!(scene.settings, monster_damage, massive_damage, show_dc, portent, rolls_count_as);
        self.cx.say(Line::plain("The settings change").detail(scene.rules.warning().unwrap_or_default()).secret());
        self.state.set_scene(scene);
        if self.state.scene.edition == edition {
            return Ok(());
        }
        self.state.rulebook_mut().keep_conditions();
        self.refile_everyone()
    }

    pub(super) fn rest(&mut self, kind: Rest) -> Done {
        self.cx.gm_only("call a rest")?;
        let long = kind == Rest::Long;
        let (length, hint) = if long { ("long", "") } else { ("short", "spend hit dice as healing") };
        let line = Line::new(Tone::Good, format!("The party takes a {length} rest")).detail(hint);
        self.cx.say(
            self.state.combatants.iter().filter(|who| who.is_hero()).fold(line, |line, hero| line.about(&hero.id)),
        );
        (self.state.scene.round, self.state.scene.turn) = (0, None);
        self.forget_what_was_taken()?;
        let party = self.state.combatants.iter().filter(|who| who.side != Side::Monster && !who.is_dead());
        let party: Vec<_> = party.cloned().collect();
        let gains: Vec<_> = self.engine(|engine| {
            engine.let_time_pass(if long { 8 * Timer::SHORT_REST } else { Timer::SHORT_REST });
            party.iter().map(|who| engine.rest(who.number, long)).collect()
        })?;
        for id in self.state.combatants.iter().map(|who| who.id.clone()).collect::<Vec<_>>() {
            self.state.who_mut(&id)?.initiative = None;
        }
        for (who, gains) in party.into_iter().zip(gains) {
            if who.vitals.life == Life::Dying {
                self.cx.breaks_rule(format!("{} was dying, and is taken to have been stabilised", who.name))?;
            }
            if !gains {
                self.tell_of(&who.id, "gains nothing from it");
            } else if long {
                self.hold_back_hit_dice(&who)?;
                self.state.who_mut(&who.id)?.portent.clear();
                self.state.work.retain(|work| !matches!(work.ask(), Some(Ask::Foretell(asked)) if *asked == who.id));
                if !self.state.sheet(&who.id)?.portent.is_empty() {
                    self.start(format_args!("f{}", who.id), None, Job::Ask(Ask::Foretell(who.id.clone())));
                }
            }
        }
        Ok(())
    }

    /// In the 2014 rules, a long rest restores only half of them, the first class's first.
    fn hold_back_hit_dice(&mut self, before: &Combatant) -> Done {
        if self.state.scene.edition != Edition::E2014 {
            return Ok(());
        }
        let pools = self.state.rulebook.profile(before.profile).pools.iter().enumerate();
        let pools: Vec<_> = pools.filter(|(_, it)| is_hit_dice(&it.name)).map(|(pool, it)| (pool, it.most)).collect();
        let mut allowed = (pools.iter().fold(0, |all, (_, most)| most.saturating_add(all)) / 2).max(1);
        for (pool, _) in pools {
            let restored = before.spent(pool).min(allowed);
            allowed -= restored;
            self.state.who_mut(&before.id)?.creature.set_spent(pool, before.spent(pool) - restored);
        }
        Ok(())
    }

    pub(super) fn answer_foretell(&mut self, hero: &CombatantId, answer: &Answer) -> Done {
        answer.takes_only(&["dice"])?;
        let count = self.state.sheet(hero)?.portent.len();
        let dice: Vec<_> = self.cx.roll(answer.dice.as_deref(), |hand| (0..count).map(|_| hand.face(20)).collect())?;
        self.tell_of(hero, format_args!("foretells {}", listed(&dice.iter().map(u32::to_string).collect::<Vec<_>>())));
        self.state.who_mut(hero)?.portent = dice;
        Ok(())
    }

    pub(super) fn new_fight(&mut self, title: Option<&str>) -> Done {
        self.cx.gm_only("start a new fight")?;
        let title = title.map(|title| limits::name("title", title)).transpose()?;
        self.state.work.retain(|work| matches!(work.ask(), Some(Ask::Foretell(_))));
        (self.state.scene.round, self.state.scene.turn) = (0, None);
        self.forget_what_was_taken()?;
        let everyone = self
            .state
            .combatants
            .iter()
            .map(|who| (who.id.clone(), who.side == Side::Monster || who.side == Side::Ally && who.is_dead()));
        for (id, leaves) in everyone.collect::<Vec<_>>() {
            if leaves {
                self.take_off_the_table(&id)?;
            } else {
                self.state.who_mut(&id)?.initiative = None;
            }
        }
        self.engine(|engine| engine.let_time_pass(A_BREATHER))?;
        let effects = self
            .state
            .combatants
            .iter()
            .flat_map(|who| &who.effects)
            .flat_map(|effect| [effect.frame.caster, effect.frame.marked]);
        self.state.scene.numbers =
            self.state.combatants.iter().map(|who| who.number).chain(effects).max().unwrap_or_default().0;
        // The title may name a monster that is still hidden.
        let line = Line::plain(title.as_ref().map_or("A new fight".into(), |title| format!("A new fight: {title}")));
        self.cx.say(line.for_players("A new fight", ""));
        let prepared = title.as_ref().and_then(|title| self.state.prepared.remove(title));
        self.state.scene.fight = title;
        prepared.iter().flat_map(|prepared| &prepared.recruits).try_for_each(|recruit| self.bring_in(recruit))
    }

    pub(super) fn discard(&mut self, title: &String, entry: Option<usize>) -> Done {
        self.cx.gm_only("discard a prepared fight")?;
        let known = self.state.prepared.iter().map(|prepared| prepared.title.as_str());
        let missing: Refusal = limits::none_called("this table", "prepared fight", title, known);
        let recruits = &mut self.state.prepared.get_mut(title).ok_or(missing)?.recruits;
        let what = match entry {
            Some(entry) if entry < recruits.len() => format!("{} in {title}", recruits.remove(entry).label()),
            Some(_) => return Err(Refusal::invalid(format!("{title} has no such entry"))),
            None => {
                self.state.prepared.remove(title);
                title.clone()
            }
        };
        self.cx.say(Line::plain(format!("{what} is discarded")).secret());
        Ok(())
    }
}
