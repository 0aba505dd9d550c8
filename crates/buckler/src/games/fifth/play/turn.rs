//! Initiative, and what happens as turns start and end.

use buckler_fifth::engine::{Engine, Moment, Task, Turn, Who};

use super::{Done, Play};
use crate::games::fifth::Taken;
use crate::games::fifth::command::Answer;
use crate::games::fifth::driver::{Sum, TableDriver};
use crate::games::fifth::limits::{self, BONUS};
use crate::games::fifth::scene::UpNext;
use crate::games::fifth::work::{Ask, Job};
use crate::table::{CombatantId, Line, Refusal, Viewer};

impl Play<'_, '_> {
    pub(super) fn roll_initiative(&mut self) -> Done {
        self.cx.gm_only("call for initiative")?;
        self.cx.say(Line::plain("Roll for initiative"));
        self.state.work.retain(|work| !matches!(work.ask(), Some(Ask::Initiative(_))));
        // What has been set by hand stands, unless everyone has theirs and it is being rolled anew.
        let is_anew = self.state.scene.round > 0 || self.state.combatants.iter().all(|who| who.initiative.is_some());
        let leaders =
            self.state.turns().into_iter().map(|turn| turn[0]).filter(|who| is_anew || who.initiative.is_none());
        let leaders: Vec<_> = leaders.map(|who| who.id.clone()).collect();
        leaders.iter().try_for_each(|id| self.call_for_initiative(id))
    }

    /// Asks a player for their initiative, or rolls a monster's.
    pub(super) fn call_for_initiative(&mut self, id: &CombatantId) -> Done {
        if self.state.is_hero(id) {
            self.start(format_args!("i{id}"), None, Job::Ask(Ask::Initiative(id.clone())));
            Ok(())
        } else {
            self.roll_initiative_for(id)
        }
    }

    fn roll_initiative_for(&mut self, id: &CombatantId) -> Done {
        let initiative = self.state.fight().initiative(self.number(id)?);
        let mut hand = self.cx.damage_dice(self.cause(0), &format!("initiative {id}").as_str().into());
        let face = initiative.edge.roll(&mut hand)?;
        let (face, total) = (face as i32, initiative.total(face, &mut hand));
        self.place(id, total);
        let line = Line::plain(format!("{} has initiative {total}", self.state.name(id)));
        self.cx.say(line.detail(format!("{face} {}, rolled by the app", Sum::signed(total - face))).secret());
        Ok(())
    }

    pub(super) fn answer_initiative(&mut self, hero: &CombatantId, answer: &Answer) -> Done {
        answer.takes_only(&["dice", "total"])?;
        let initiative = self.state.fight().initiative(self.number(hero)?);
        let total = match answer.total {
            Some(total) => total,
            None => {
                let face = self.cx.roll(answer.dice.as_deref(), |hand| initiative.edge.roll(hand))?;
                initiative.total(face, &mut self.cx.app_dice())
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
        self.state.work.retain(|work| !matches!(work.ask(), Some(Ask::Initiative(asked)) if asked == id));
        self.state.set_initiative(id, total);
    }

    pub(super) fn reorder(&mut self, target: &CombatantId, before: Option<&CombatantId>) -> Done {
        self.cx.gm_only("change the turn order")?;
        before.into_iter().chain([target]).try_for_each(|id| self.must_see(id))?;
        self.keep_the_place_of(target);
        self.state.move_before(target, before);
        self.cx.say(Line::plain(format!("{} moves in the turn order", self.state.name(target))).secret());
        Ok(())
    }

    /// Whoever has the turn is about to move, and no one else should gain or lose a turn by it.
    fn keep_the_place_of(&mut self, mover: &CombatantId) {
        if self.state.acting().contains(mover) && self.state.scene.up_next.is_none() {
            let mut from_here =
                self.state.turns().into_iter().skip_while(|turn| turn.iter().all(|who| who.id != *mover));
            let up_next = from_here.nth(1).map_or(UpNext::Round, |turn| UpNext::Turn(turn[0].id.clone()));
            self.state.scene.up_next = Some(up_next);
        }
    }

    pub(super) fn next_turn(&mut self, recharges: &[u32]) -> Done {
        if !recharges.is_empty() {
            self.cx.gm_only("say how a monster recharges")?;
            self.input.recharges = recharges.to_vec();
        }
        let acting = self.state.acting();
        if *self.cx.by() != Viewer::Gm && !acting.iter().any(|id| self.must_run(id).is_ok()) {
            return Err(Refusal::rule("it is not your turn to end"));
        }
        if self.state.combatants.iter().all(|who| who.is_dead()) {
            return Err(Refusal::rule("there is no one to take a turn: add a hero or a monster"));
        }
        if self.state.scene.round == 0 {
            let unplaced = self.state.turns().into_iter().map(|turn| turn[0]).filter(|who| who.initiative.is_none());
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
            self.state.turns().iter().map(|turn| turn.iter().map(|who| who.id.clone()).collect()).collect();
        self.forget_what_was_taken()?;
        let place_of = |id: &CombatantId| turns.iter().position(|turn| turn.contains(id));
        let now = self.state.scene.turn.take().as_ref().and_then(place_of);
        // The places past the last are those of the next round.
        let next = match (now, self.state.scene.up_next.take()) {
            (None, _) | (_, Some(UpNext::Round)) => turns.len(),
            (Some(now), Some(UpNext::Turn(id))) => place_of(&id).unwrap_or(now + 1),
            (Some(now), None) => now + 1,
        };
        match now {
            Some(now) if now >= next => self.state.scene.delayed.extend_from_slice(&turns[now]),
            Some(now) => self.play_moment(&turns[now], Moment::End)?,
            None => {}
        }
        for step in (next..).take(turns.len()) {
            let place = step % turns.len();
            if step == turns.len() {
                self.state.scene.round += 1;
                self.state.scene.delayed.clear();
                self.cx.say(Line::plain(format!("Round {}", self.state.scene.round)));
            }
            let has_started = self.state.scene.delayed.extract_if(.., |id| turns[place].contains(id)).count() > 0;
            // The dead take no turn, but what is timed by their turns still runs out.
            if !has_started {
                self.for_each_of(&turns[place], |engine, who| engine.count_down(who))?;
            }
            let living = turns[place]
                .iter()
                .filter(|id| Some(*id) != leaving && self.state.who(id).is_ok_and(|who| !who.is_dead()));
            let living: Vec<_> = living.cloned().collect();
            if let Some(first) = living.first() {
                self.state.scene.turn = Some(first.clone());
                return if has_started { Ok(()) } else { self.play_moment(&living, Moment::Start) };
            }
            self.for_each_of(&turns[place], |engine, who| engine.expire(who, Moment::End))?;
        }
        Ok(())
    }

    pub(super) fn forget_what_was_taken(&mut self) -> Done {
        let busy = self.state.combatants.iter().filter(|who| who.taken != Taken::default());
        for id in busy.map(|who| who.id.clone()).collect::<Vec<_>>() {
            self.state.who_mut(&id)?.taken = Taken::default();
        }
        Ok(())
    }

    fn play_moment(&mut self, turn: &[CombatantId], moment: Moment) -> Done {
        for id in turn {
            self.start(format_args!("{moment:?}{id}"), None, Task::Turn(Turn::new(self.number(id)?, moment)));
        }
        self.settle()
    }

    fn for_each_of(&mut self, turn: &[CombatantId], act: impl Fn(&mut Engine<TableDriver>, Who)) -> Done {
        let numbers = turn.iter().map(|id| self.number(id)).collect::<Result<Vec<_>, _>>()?;
        self.engine(|engine| numbers.into_iter().for_each(|who| act(engine, who)))
    }
}
