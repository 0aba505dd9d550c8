//! Initiative, and what happens as turns start and end.

use buckler_dice::DieSource;
use buckler_rules::d20::{Life, Terms};

use super::{Done, Play};
use crate::games::fifth::command::Answer;
use crate::games::fifth::effect::{Moment, Timer};
use crate::games::fifth::limits::BONUS;
use crate::games::fifth::prompt::{Ask, D20, Purpose, Test, Throw};
use crate::games::fifth::scene::UpNext;
use crate::games::fifth::sheet::Refill;
use crate::games::fifth::view::Sum;
use crate::games::fifth::{Circumstances, Effect, limits};
use crate::table::{CombatantId, Line, Refusal, Viewer};

impl Play<'_, '_> {
    pub(super) fn roll_initiative(&mut self) -> Done {
        self.cx.gm_only("call for initiative")?;
        self.cx.say(Line::plain("Roll for initiative"));
        self.fight.prompts.retain(|prompt| !matches!(prompt.ask, Ask::Initiative(_)));
        let leaders: Vec<_> = self.fight.turns().iter().map(|turn| turn[0].id.clone()).collect();
        leaders.iter().try_for_each(|id| self.call_for_initiative(id))
    }

    /// Asks a player for their initiative, or rolls a monster's.
    pub(super) fn call_for_initiative(&mut self, id: &CombatantId) -> Done {
        if self.fight.is_hero(id) {
            self.ask(format_args!("i{id}"), Ask::Initiative(id.clone()))
        } else {
            self.roll_initiative_for(id)
        }
    }

    fn roll_initiative_for(&mut self, id: &CombatantId) -> Done {
        let (terms, bonus) = self.fight.initiative_terms(id)?;
        let mut dice = self.cx.app_dice();
        let face = terms.edge().roll(&mut dice)? as i32;
        let total = face + bonus + terms.roll_d4s(&mut dice)?;
        self.place(id, total);
        let line = Line::plain(format!("{} has initiative {total}", self.fight.name(id)));
        self.cx.say(line.detail(format!("{face} {}, rolled by the app", Sum::signed(total - face))).secret());
        Ok(())
    }

    pub(super) fn answer_initiative(&mut self, hero: &CombatantId, answer: &Answer) -> Done {
        answer.takes_only(&["dice", "total"])?;
        let (terms, bonus) = self.fight.initiative_terms(hero)?;
        let total = match answer.total {
            Some(total) => total,
            None => {
                self.cx.roll(answer.dice.as_deref(), |hand| terms.edge().roll(hand))? as i32
                    + bonus
                    + terms.roll_d4s(&mut self.cx.app_dice())?
            }
        };
        self.initiative(hero, total)
    }

    pub(super) fn initiative(&mut self, target: &CombatantId, total: i32) -> Done {
        self.must_run(target)?;
        self.keep_the_place_of(target);
        self.place(target, limits::within("total", total, BONUS)?);
        self.tell_of(target, format_args!("has initiative {total}"));
        Ok(())
    }

    fn place(&mut self, id: &CombatantId, total: i32) {
        self.fight.prompts.retain(|prompt| !matches!(&prompt.ask, Ask::Initiative(asked) if asked == id));
        self.fight.set_initiative(id, total);
    }

    pub(super) fn reorder(&mut self, target: &CombatantId, before: Option<&CombatantId>) -> Done {
        self.cx.gm_only("change the turn order")?;
        before.into_iter().chain([target]).try_for_each(|id| self.must_see(id))?;
        self.keep_the_place_of(target);
        self.fight.move_before(target, before);
        self.cx.say(Line::plain(format!("{} moves in the turn order", self.fight.name(target))).secret());
        Ok(())
    }

    /// Whoever has the turn is about to move, and no one else should gain or lose a turn by it.
    fn keep_the_place_of(&mut self, mover: &CombatantId) {
        if self.fight.acting().contains(mover) && self.fight.scene.up_next.is_none() {
            let mut from_here =
                self.fight.turns().into_iter().skip_while(|turn| turn.iter().all(|who| who.id != *mover));
            let up_next = from_here.nth(1).map_or(UpNext::Round, |turn| UpNext::Turn(turn[0].id.clone()));
            self.fight.scene.up_next = Some(up_next);
        }
    }

    pub(super) fn next_turn(&mut self) -> Done {
        let acting = self.fight.acting();
        if *self.cx.by() != Viewer::Gm && !acting.iter().any(|id| self.must_run(id).is_ok()) {
            return Err(Refusal::rule("it is not your turn to end"));
        }
        if self.fight.cast.iter().all(|who| who.is_dead()) {
            return Err(Refusal::rule("there is no one to take a turn: add a hero or a monster"));
        }
        if self.fight.scene.round == 0 {
            let unplaced = self.fight.turns().into_iter().map(|turn| turn[0]).filter(|who| who.initiative.is_none());
            unplaced
                .map(|who| who.id.clone())
                .collect::<Vec<_>>()
                .iter()
                .try_for_each(|id| self.roll_initiative_for(id))?;
        }
        self.pass_the_turn(None)
    }

    /// Ends the turn and starts that of the next who lives, but for one who is `leaving`.
    pub(super) fn pass_the_turn(&mut self, leaving: Option<&CombatantId>) -> Done {
        let turns: Vec<Vec<_>> =
            self.fight.turns().iter().map(|turn| turn.iter().map(|who| who.id.clone()).collect()).collect();
        let place_of = |id: &CombatantId| turns.iter().position(|turn| turn.contains(id));
        let now = self.fight.scene.turn.take().as_ref().and_then(place_of);
        // The places past the last are those of the next round.
        let next = match (now, self.fight.scene.up_next.take()) {
            (None, _) | (_, Some(UpNext::Round)) => turns.len(),
            (Some(now), Some(UpNext::Turn(id))) => place_of(&id).unwrap_or(now + 1),
            (Some(now), None) => now + 1,
        };
        match now {
            Some(now) if now >= next => self.fight.scene.delayed.extend_from_slice(&turns[now]),
            Some(now) => self.end_turn(&turns[now])?,
            None => {}
        }
        for step in (next..).take(turns.len()) {
            let place = step % turns.len();
            if step == turns.len() {
                self.fight.scene.round += 1;
                self.fight.scene.delayed.clear();
                self.cx.say(Line::plain(format!("Round {}", self.fight.scene.round)));
            }
            let has_started = self.fight.scene.delayed.extract_if(.., |id| turns[place].contains(id)).count() > 0;
            // The dead take no turn, but what is timed by their turns still runs out.
            if !has_started {
                self.count_down(&turns[place])?;
            }
            let living = turns[place]
                .iter()
                .filter(|id| Some(*id) != leaving && self.fight.who(id).is_ok_and(|who| !who.is_dead()));
            let living: Vec<_> = living.collect();
            if let Some(first) = living.first() {
                self.fight.scene.turn = Some((*first).clone());
                return living.into_iter().filter(|_| !has_started).try_for_each(|id| self.start_turn(id));
            }
            self.expire(&turns[place], Moment::End)?;
        }
        Ok(())
    }

    fn count_down(&mut self, turn: &[CombatantId]) -> Done {
        let timed = |effect: &Effect| effect.timer.as_ref().is_some_and(|timer| turn.contains(&timer.of));
        let bearers = self.fight.cast.iter().filter(|who| who.effects.iter().any(timed));
        for id in bearers.map(|who| who.id.clone()).collect::<Vec<_>>() {
            let effects = self.fight.who_mut(&id)?.effects.iter_mut().filter(|effect| timed(effect));
            effects.filter_map(|effect| effect.timer.as_mut()).for_each(Timer::tick);
        }
        self.expire(turn, Moment::Start)
    }

    fn expire(&mut self, turn: &[CombatantId], now: Moment) -> Done {
        self.lift_from_all(&|effect| {
            effect.timer.as_ref().is_some_and(|timer| timer.is_up(now) && turn.contains(&timer.of))
        })
    }

    fn start_turn(&mut self, id: &CombatantId) -> Done {
        let sheet = self.fight.sheet(id)?.clone();
        self.fight.who_mut(id)?.reaction_used = false;
        for resource in sheet.resources() {
            let back = match resource.refill {
                _ if self.fight.who(id)?.left(&sheet, &resource.name) == Some(resource.most) => false,
                Refill::EachTurn => true,
                Refill::Recharge(needed) => {
                    let face = self.cx.app_dice().face(6)?;
                    let verb = if face >= needed.into() { "recharges" } else { "does not recharge" };
                    let line = Line::plain(format!("{}'s {} {verb}", self.fight.name(id), resource.name));
                    self.cx.say(line.detail(format!("d6: {face}, needs {needed}")).secret());
                    face >= needed.into()
                }
                Refill::ShortRest | Refill::LongRest => false,
            };
            if back {
                self.fight.who_mut(id)?.spent.remove(&resource.name);
            }
        }
        let who = self.fight.who(id)?;
        // What stops regeneration is in the stat block's words, so it is left to the GM.
        if sheet.regeneration > 0 && who.vitals.hp < who.vitals.max_hp {
            self.cx.say(Line::plain(format!("{} may regenerate {} HP", who.name, sheet.regeneration)).secret());
        }
        if who.vitals.life == Life::Dying {
            self.ask(format_args!("x{id}"), Ask::D20(D20::from(Test::DeathSave(id.clone()))))?;
        }
        Ok(())
    }

    fn end_turn(&mut self, turn: &[CombatantId]) -> Done {
        self.expire(turn, Moment::End)?;
        let used_riders = self.fight.cast.iter().filter(|who| !who.riders_used.is_empty());
        for id in used_riders.map(|who| who.id.clone()).collect::<Vec<_>>() {
            self.fight.who_mut(&id)?.riders_used.clear();
        }
        for id in turn {
            for (place, effect) in self.fight.who(id)?.effects.clone().into_iter().enumerate() {
                let Some(repeat) = effect.repeat else { continue };
                let throw = Throw {
                    saver: id.clone(),
                    caster: effect.source,
                    against: effect.name,
                    ability: repeat.ability,
                    dc: repeat.dc,
                    magical: repeat.magical,
                    circumstances: Circumstances::default(),
                    purpose: Purpose::Repeat,
                };
                self.ask(format_args!("e{place}{id}"), Ask::D20(D20::from(Test::Throw(throw))))?;
            }
        }
        Ok(())
    }
}

impl crate::games::fifth::Fifth {
    /// What bears on someone's initiative roll, and their whole bonus.
    pub(in crate::games::fifth) fn initiative_terms(&self, id: &CombatantId) -> Result<(Terms, i32), Refusal> {
        let mut terms = Terms::default();
        self.stance(id)?.check_factors(self.scene.edition, |factor| terms.add(factor.effect));
        Ok((terms, self.sheet(id)?.initiative + terms.bonus))
    }
}
