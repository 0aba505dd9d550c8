//! Conditions, buffs and spells that lie on someone for a while.

use buckler_rules::d20::{Condition, Conditions, Life};
use buckler_statblock::Until;

use super::{
    Bout, Note, Witness,
    blast::{Demand, Purpose},
};
use crate::games::fifth::{Buff, Effect, Moment, Repeat, Timer, ends_on_damage};
use crate::sim::plan::{Move, Plan};

/// The table's [`Effect`], with places for ids, so that it can be copied.
#[derive(Clone, Copy, Default)]
pub struct Mark<'p> {
    pub bearer: usize,
    pub name: &'p str,
    conditions: Conditions,
    buff: Option<&'p Buff>,
    ac: i32,
    melee_only: bool,
    timer: Option<Timer<usize>>,
    source: Option<usize>,
    /// It ends with its source's concentration.
    held: bool,
    /// This concentration ends once no one bears its spell.
    lapses: bool,
    fragile: bool,
    repeat: Option<Repeat>,
    /// The move that goes on from this casting.
    sustains: Option<&'p Move>,
    /// It has no stated end, so it is lifted as its bearer's next turn ends.
    fades: bool,
}

fn for_rounds(of: usize, rounds: Option<u32>) -> Option<Timer<usize>> {
    rounds.map(|turns| Timer::rounds(&of, turns))
}

impl<'p> Mark<'p> {
    pub fn of(effect: &'p Effect, bearer: usize, plan: &'p Plan) -> Self {
        let timer = effect.timer.as_ref();
        let timer =
            timer.and_then(|timer| Some(Timer { of: plan.place_of(&timer.of)?, turns: timer.turns, at: timer.at }));
        let Effect { conditions, melee_only, held, lapses, fragile, repeat, .. } = *effect;
        let source = effect.source.as_ref().and_then(|id| plan.place_of(id));
        let buff = Some(&effect.buff).filter(|buff| **buff != Buff::default());
        Self {
            bearer,
            name: &effect.name,
            conditions,
            buff,
            ac: effect.buff.ac,
            melee_only,
            timer,
            source,
            held,
            lapses,
            fragile,
            repeat,
            // The table does not keep the level that it was cast at, so the lowest stands in.
            sustains: plan.kit(bearer).moves.iter().find(|it| it.again && it.action.name == effect.name),
            fades: source.is_some() && buff.is_none() && timer.is_none() && repeat.is_none() && !held && !fragile,
        }
    }

    #[inline]
    pub fn buff_of(&self, who: usize) -> Option<&'p Buff> {
        self.buff.filter(|_| self.bearer == who)
    }

    #[inline]
    pub fn armor_of(&self, who: usize, ranged: bool) -> i32 {
        if self.bearer == who && !(ranged && self.melee_only) { self.ac } else { 0 }
    }

    pub fn ends_on_damage(&self) -> bool {
        self.source.is_some() && ends_on_damage(self.conditions, self.fragile)
    }

    fn is_concentration(&self) -> bool {
        self.conditions.contains(Condition::Concentrating)
    }
}

impl<'p, W: Witness<'p>> Bout<'p, W> {
    /// Works out someone's conditions again.
    #[inline]
    pub(super) fn refresh(&mut self, who: usize) {
        let standing = &mut self.field.standings[who];
        let down = !standing.vitals.is_up();
        let own = if down { Conditions::EMPTY.with(Condition::Unconscious) } else { Conditions::EMPTY };
        let borne = self.field.marks.iter().filter(|mark| mark.bearer == who);
        standing.stance.conditions = borne.fold(own, |all, mark| all.union(mark.conditions));
        standing.can_act = !down && !standing.stance.is_incapacitated();
    }

    pub(super) fn bears(&self, who: usize, name: &str) -> bool {
        self.field.marks.iter().any(|mark| mark.bearer == who && mark.name == name)
    }

    pub(super) fn sustains(&self, who: usize, again: &Move) -> bool {
        self.field
            .marks
            .iter()
            .any(|mark| mark.bearer == who && mark.sustains.is_some_and(|it| std::ptr::eq(it, again)))
    }

    /// Starts to concentrate on a spell, or to keep one going that needs no concentration.
    pub(super) fn sustain(&mut self, who: usize, it: &'p Move) {
        let action = &it.action;
        let next = self.plan.kit(who).moves.windows(2).find(|pair| it.lasts && std::ptr::eq(&pair[0], it));
        self.lay_on(Mark {
            bearer: who,
            name: &action.name,
            conditions: action.concentration.then_some(Condition::Concentrating).into_iter().collect(),
            timer: for_rounds(who, action.rounds),
            lapses: action.only_holds(),
            sustains: next.map(|pair| &pair[1]),
            ..Mark::default()
        });
    }

    /// Raises someone's AC until their next turn.
    pub(super) fn guard(&mut self, who: usize, name: &'p str, ac: i32, melee_only: bool) {
        self.lay_on(Mark { bearer: who, name, ac, melee_only, timer: for_rounds(who, Some(1)), ..Mark::default() });
    }

    /// Lays on the conditions of a move that has hit or landed.
    pub(super) fn impose(
        &mut self,
        by: usize,
        who: usize,
        it: &'p Move,
        conditions: Conditions,
        until: Option<Until>,
        repeat: Option<Repeat>,
    ) {
        let (action, immunities) = (&it.action, self.plan.kit(who).sheet.condition_immunities);
        let conditions: Conditions = conditions.iter().filter(|condition| !immunities.contains(*condition)).collect();
        if conditions.is_empty() || self.life(who) == Life::Dead {
            return;
        }
        self.note(Note::Suffers { who, conditions });
        let (timer, held) = (Timer::of_conditions(until, action.rounds, &by, &who), action.concentration);
        let fragile = until == Some(Until::Damaged);
        let mark = Mark { bearer: who, timer, source: Some(by), held, fragile, repeat, ..Mark::default() };
        if held || repeat.is_some() {
            return self.lay_on(Mark { name: &action.name, conditions, ..mark });
        }
        for one in conditions.iter() {
            let old = || self.field.marks.iter().find(|old| old.bearer == who && old.name == one.name());
            if timer.is_some_and(|new| old().is_some_and(|old| new.is_sooner_than(old.timer.as_ref()))) {
                continue;
            }
            let fades = timer.is_none() && !fragile && one != Condition::Prone;
            self.lay_on(Mark { name: one.name(), conditions: Conditions::EMPTY.with(one), fades, ..mark });
        }
    }

    /// Adds a mark, in place of any of the same name.
    fn lay_on(&mut self, new: Mark<'p>) {
        let same = |old: &Mark| old.bearer == new.bearer && old.name == new.name;
        self.field.marks.retain(|old| !same(old) || old.is_concentration() != new.is_concentration());
        self.field.marks.push(new);
        self.refresh(new.bearer);
        if !self.field.standings[new.bearer].can_act {
            self.lose_hold(new.bearer);
        }
    }

    /// Lifts the marks that `ends` picks, and whatever their concentration held.
    pub(super) fn lift(&mut self, by_hand: bool, ends: impl Fn(&Mark) -> bool) {
        while let Some(place) = self.field.marks.iter().position(&ends) {
            let lifted = self.remove(place, by_hand);
            let held = |mark: &Mark| lifted.is_concentration() && mark.held && mark.source == Some(lifted.bearer);
            while let Some(place) = self.field.marks.iter().position(held) {
                self.remove(place, false);
            }
        }
    }

    fn remove(&mut self, place: usize, by_hand: bool) -> Mark<'p> {
        let mark = self.field.marks.remove(place);
        self.refresh(mark.bearer);
        self.note(Note::Ends { who: mark.bearer, name: mark.name, by_hand });
        mark
    }

    pub(super) fn end_concentration(&mut self, who: usize) {
        self.lift(false, |mark| mark.bearer == who && mark.is_concentration());
    }

    /// Someone who can no longer act lets go of their spell, and of anyone they grapple.
    pub(super) fn lose_hold(&mut self, who: usize) {
        self.end_concentration(who);
        let conditions = self.field.standings[who].stance.conditions;
        self.lift(false, |mark| mark.buff_of(who).is_some_and(|buff| buff.ends_with(conditions)));
        let from_them = |mark: &Mark, condition| mark.source == Some(who) && mark.conditions.contains(condition);
        if self.field.marks.iter().any(|mark| from_them(mark, Condition::Grappled)) {
            self.lift(false, |mark| from_them(mark, Condition::Grappled) || from_them(mark, Condition::Restrained));
        }
    }

    pub(super) fn let_concentration_lapse(&mut self) {
        let idle = |marks: &[Mark]| {
            let in_use = |caster| marks.iter().any(|mark| mark.held && mark.source == Some(caster));
            marks
                .iter()
                .find(|mark| mark.lapses && mark.is_concentration() && !in_use(mark.bearer))
                .map(|mark| mark.bearer)
        };
        while let Some(caster) = idle(&self.field.marks) {
            self.end_concentration(caster);
        }
    }

    /// Help is good for one roll.
    pub(super) fn use_up_help(&mut self, who: usize) {
        self.lift(false, |mark| mark.bearer == who && mark.conditions.contains(Condition::Helped));
    }

    pub(super) fn count_down(&mut self, who: usize) {
        let timers = self.field.marks.iter_mut().filter_map(|mark| mark.timer.as_mut());
        timers.filter(|timer| timer.of == who).for_each(Timer::tick);
        self.expire(who, Moment::Start);
    }

    #[inline]
    pub(super) fn expire(&mut self, who: usize, now: Moment) {
        if !self.field.marks.is_empty() {
            self.lift(false, |mark| mark.timer.is_some_and(|timer| timer.of == who && timer.is_up(now)));
        }
    }

    pub(super) fn end_turn(&mut self, who: usize) {
        self.lift(true, |mark| mark.bearer == who && mark.fades);
        self.note(Note::TurnEnds);
        self.expire(who, Moment::End);
        let mut place = 0;
        while let Some(&Mark { bearer, name, source, repeat, .. }) = self.field.marks.get(place) {
            let demand = |save| Demand { by: source, against: name, save, purpose: Purpose::Escape };
            match repeat.filter(|_| bearer == who && self.life(who) != Life::Dead) {
                Some(save) if !self.save(who, demand(save)).0.lands() => _ = self.remove(place, false),
                _ => place += 1,
            }
        }
        self.let_concentration_lapse();
    }
}
