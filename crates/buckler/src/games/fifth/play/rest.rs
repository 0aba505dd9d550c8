//! Between fights: rests, the next fight, and the table's settings.

use buckler_dice::DieSource;
use buckler_rules::d20::{Condition, Life};

use super::{Done, Play};
use crate::games::fifth::command::{Answer, Rest, SettingsChange};
use crate::games::fifth::prompt::Ask;
use crate::games::fifth::sheet::Refill;
use crate::games::fifth::{Effect, Side, limits};
use crate::table::{CombatantId, Game, Line, Refusal, Tone};

/// The rounds in an hour.
const SHORT_REST: u32 = 600;
/// The rounds that are taken to pass between two fights.
const A_BREATHER: u32 = 10;

impl Play<'_, '_> {
    pub(super) fn settings(&mut self, change: &SettingsChange) -> Done {
        self.cx.gm_only("change the settings")?;
        let scene = &mut self.fight.scene;
        macro_rules! set {
            ($owner:expr, $($key:ident),+) => { $($owner.$key = change.$key.unwrap_or($owner.$key);)+ };
        }
        set!(scene, rules, edition);
        set!(scene.settings, monster_damage, massive_damage, show_dc, portent, rolls_count_as);
        self.cx.say(Line::plain("The settings change").detail(scene.rules.warning().unwrap_or_default()).secret());
        Ok(())
    }

    pub(super) fn rest(&mut self, kind: Rest) -> Done {
        self.cx.gm_only("call a rest")?;
        let long = kind == Rest::Long;
        let (length, hint) = if long { ("long", "") } else { ("short", "spend hit dice as healing") };
        let line = Line::new(Tone::Good, format!("The party takes a {length} rest")).detail(hint);
        self.cx.say(self.fight.heroes().iter().fold(line, |line, hero| line.about(&hero.id)));
        (self.fight.scene.round, self.fight.scene.turn) = (0, None);
        let party = self.fight.cast.iter().filter(|who| who.side != Side::Monster && !who.is_dead());
        for id in party.map(|who| who.id.clone()).collect::<Vec<_>>() {
            self.let_time_pass(&id, if long { 8 * SHORT_REST } else { SHORT_REST })?;
            let sheet = self.fight.sheet(&id)?.clone();
            let who = self.fight.who_mut(&id)?;
            who.spent.retain(|name, _| {
                !long && sheet.resource(name).is_some_and(|resource| resource.refill == Refill::LongRest)
            });
            if who.vitals.life == Life::Dying {
                who.vitals.settle(Life::Stable);
                self.cx.breaks_rule(format!("{} was dying, and is taken to have been stabilised", who.name))?;
            }
            if long {
                who.vitals.set_hp(who.vitals.max_hp);
                (who.vitals.temp_hp, who.exhaustion) = (0, who.exhaustion.saturating_sub(1));
                who.portent.clear();
                self.end_concentration(&id)?;
                self.fight.prompts.retain(|prompt| !matches!(&prompt.ask, Ask::Foretell(asked) if *asked == id));
                if !sheet.portent.is_empty() {
                    self.ask(format_args!("f{id}"), Ask::Foretell(id.clone()))?;
                }
            }
        }
        Ok(())
    }

    pub(super) fn answer_foretell(&mut self, hero: &CombatantId, answer: &Answer) -> Done {
        answer.takes_only(&["dice"])?;
        let count = self.fight.sheet(hero)?.portent.len();
        let dice: Vec<_> = self.cx.roll(answer.dice.as_deref(), |hand| (0..count).map(|_| hand.face(20)).collect())?;
        self.tell_of(
            hero,
            format_args!("foretells {}", super::listed(&dice.iter().map(u32::to_string).collect::<Vec<_>>())),
        );
        self.fight.who_mut(hero)?.portent = dice;
        Ok(())
    }

    /// Ends whatever would not outlast this many rounds, or would be shaken off or stood up from.
    fn let_time_pass(&mut self, id: &CombatantId, rounds: u32) -> Done {
        let passes = |effect: &Effect| {
            let runs_out = effect.timer.as_ref().is_some_and(|timer| timer.turns <= rounds);
            runs_out || effect.repeat.is_some() || effect.name == Condition::Prone.name()
        };
        self.lift(id, passes)?;
        let who = self.fight.who_mut(id)?;
        who.effects.iter_mut().filter_map(|effect| effect.timer.as_mut()).for_each(|timer| timer.turns -= rounds);
        who.reaction_used = false;
        who.riders_used.clear();
        Ok(())
    }

    pub(super) fn new_fight(&mut self, title: Option<&str>) -> Done {
        self.cx.gm_only("start a new fight")?;
        let title = title.map(|title| limits::name("title", title)).transpose()?;
        self.fight.prompts.retain(|prompt| matches!(prompt.ask, Ask::Foretell(_)));
        self.fight.blasts.retain(|_| false);
        (self.fight.scene.round, self.fight.scene.turn) = (0, None);
        let everyone = self
            .fight
            .cast
            .iter()
            .map(|who| (who.id.clone(), who.side == Side::Monster || who.side == Side::Ally && who.is_dead()));
        for (id, leaves) in everyone.collect::<Vec<_>>() {
            if leaves {
                self.strike_off(&id)?;
            } else {
                self.let_time_pass(&id, A_BREATHER)?;
                self.fight.who_mut(&id)?.initiative = None;
            }
        }
        // The title may name a monster that is still hidden.
        let line = Line::plain(title.as_ref().map_or("A new fight".into(), |title| format!("A new fight: {title}")));
        self.cx.say(line.for_players("A new fight", ""));
        let prepared = title.as_ref().and_then(|title| self.fight.prepared.remove(title));
        self.fight.scene.fight = title;
        prepared.iter().flat_map(|prepared| &prepared.recruits).try_for_each(|recruit| self.bring_in(recruit))
    }

    pub(super) fn discard(&mut self, title: &String, entry: Option<usize>) -> Done {
        self.cx.gm_only("discard a prepared fight")?;
        let known = self.fight.prepared.iter().map(|prepared| prepared.title.as_str());
        let missing: Refusal = limits::none_called("this table", "prepared fight", title, known);
        let recruits = &mut self.fight.prepared.get_mut(title).ok_or(missing)?.recruits;
        let what = match entry {
            Some(entry) if entry < recruits.len() => format!("{} in {title}", recruits.remove(entry).label()),
            Some(_) => return Err(Refusal::invalid(format!("{title} has no such entry"))),
            None => {
                self.fight.prepared.remove(title);
                title.clone()
            }
        };
        self.cx.say(Line::plain(format!("{what} is discarded")).secret());
        Ok(())
    }
}
