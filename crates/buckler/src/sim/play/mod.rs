//! One fight at a time. The engine plays every rule: this keeps the turn order, and decides for the GM and the players.
//!
//! Of the rest of the program it uses only the fight file's `[simulation]` table.

mod choose;
mod day;
mod lineup;
mod observer;
mod policy;
mod random;
mod repertoire;
mod tactics;
mod value;
mod worth;

use buckler_fifth::engine::{AbilityId, Effect, Engine, Fight, Initiative, Moment, Rulebook, Target, Who};
use buckler_fifth::language::Lasting;
use buckler_rules::d20::{Condition, Conditions, Life};
pub use day::Day;
pub use lineup::{Entrant, Lineup, MONSTERS, PARTY};
pub use observer::{Observer, Progress};
pub use policy::{Record, does_anything};
pub use repertoire::{Aim, Move};

use self::{day::Reserve, policy::Policy, random::Random, tactics::Lot};

/// More than any total, so that counting down from it sorts the highest first.
const TOP_INITIATIVE: i32 = i16::MAX as i32;
/// More turns than death saves can take, unless an ability keeps them from settling anything.
const MOST_TURNS_DYING: usize = 10;

#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Win,
    Draw,
    Wipe,
}

/// How a fight ended. [`Simulator::fight`] and [`Simulator::record`] have the rest.
#[derive(Clone, Copy)]
pub struct Ending {
    pub outcome: Outcome,
    pub rounds: u32,
    /// The heroes' HP, added up.
    pub hp_left: i64,
}

pub struct Simulator<'l, O = ()> {
    lineup: &'l Lineup,
    opening: Fight<'l>,
    /// What bears on each entrant's initiative roll.
    initiatives: Vec<Initiative<'l>>,
    fight: Fight<'l>,
    policy: Policy<'l, O>,
    /// The turn order: each one's number in the low 16 bits, under what sorts them.
    order: Vec<u64>,
    /// The one acting has cast a spell from a slot this turn.
    has_spent_a_slot: bool,
    used_once: Vec<(Who, AbilityId)>,
    /// The share of its usual time that an effect laid now would have, before the fight is won.
    horizon: f32,
    reserve: Reserve,
    /// Room for the move in hand: its targets, and those that it could have, each with how many rays would fell it.
    targets: Vec<Target>,
    ranked: Vec<((u32, u64), Who, usize)>,
}

impl<'l, O: Observer> Simulator<'l, O> {
    pub fn new(lineup: &'l Lineup, observer: O) -> Self {
        let opening = lineup.opening();
        let mut fight = opening.clone();
        fight.acting.push(Who::NOBODY);
        let records = vec![Record::default(); opening.everyone().count() + 1];
        Self {
            lineup,
            initiatives: lineup.entrants.iter().map(|it| opening.initiative(it.who)).collect(),
            fight,
            opening,
            policy: Policy {
                lineup,
                random: Random::default(),
                observer,
                records,
                lots: Default::default(),
                engaged: Default::default(),
            },
            order: Vec::new(),
            has_spent_a_slot: false,
            used_once: Vec::new(),
            horizon: 1.0,
            reserve: Reserve::default(),
            targets: Vec::new(),
            ranked: Vec::new(),
        }
    }

    pub fn fight(&self) -> &Fight<'l> {
        &self.fight
    }

    #[inline]
    pub fn record(&self, who: Who) -> Record {
        self.policy.records[usize::from(who.0)]
    }

    pub fn into_observer(self) -> O {
        self.policy.observer
    }

    /// Plays the fight with this number. The same seed and number give the same fight.
    pub fn play(&mut self, seed: u64, number: u64) -> Ending {
        self.begin(seed, number);
        self.fight_it_out()
    }

    #[inline(always)]
    fn begin(&mut self, seed: u64, number: u64) {
        self.policy.random = Random::new(seed, number);
        self.policy.records.fill(Record::default());
        self.fight.reset_to(&self.opening);
        self.used_once.clear();
    }

    #[inline(never)]
    fn fight_it_out(&mut self) -> Ending {
        let limit = self.lineup.round_limit;
        let rounds = if self.lineup.can_hurt == [false; 2] { limit } else { self.take_turns(limit) };
        let outcome = match [PARTY, MONSTERS].map(|team| self.fight.up(team)) {
            [0, _] => Outcome::Wipe,
            [_, 0] => Outcome::Win,
            _ => Outcome::Draw,
        };
        let heroes = self.lineup.teams[PARTY].iter().map(|who| self.fight.creature(*who)).filter(|it| it.is_hero());
        let hp_left = heroes.map(|hero| i64::from(hero.own_hp())).sum();
        let ending = Ending { outcome, rounds, hp_left };
        self.report(Progress::Over(ending));
        if outcome == Outcome::Wipe {
            self.roll_death_saves();
        }
        ending
    }

    /// Gives the round in which the fight ended.
    fn take_turns(&mut self, limit: u32) -> u32 {
        self.set_order();
        let mut resumed = self.lineup.acting;
        for round in 1..=limit {
            self.report(Progress::Round(round));
            for place in resumed.unwrap_or(0)..self.order.len() {
                self.turn(Who(self.order[place] as u16), resumed.take().is_some());
                if self.is_over() {
                    return round;
                }
                if !self.reserve.kept.is_empty() {
                    self.reconsider();
                }
            }
        }
        limit
    }

    /// Draws everyone's lot, and rolls initiative unless turns have started.
    fn set_order(&mut self) {
        self.order.clear();
        self.policy.lots.iter_mut().for_each(Vec::clear);
        let has_started = self.lineup.acting.is_some();
        for (entrant, initiative) in self.lineup.entrants.iter().zip(&self.initiatives) {
            let total = entrant.initiative.or(has_started.then_some(0)).unwrap_or_else(|| {
                let Ok(face) = initiative.edge.roll(&mut self.policy.random);
                initiative.total(face, &mut self.policy.random)
            });
            let (lateness, tie_break) = ((TOP_INITIATIVE - total) as u64, self.policy.random.word() >> 32);
            let key = lateness << 48 | tie_break << 16 | u64::from(entrant.who.0);
            self.order.push(key);
            // Those bits of the tie-break have next to no bearing on the order.
            self.policy.lots[entrant.creature.side.team()].push(Lot(key as u32));
        }
        if has_started {
            return;
        }
        self.order.sort_unstable();
        for key in &self.order {
            let (who, total) = (Who(*key as u16), TOP_INITIATIVE - (key >> 48) as i32);
            self.policy.observer.progress(&self.fight, Progress::Initiative { who, total });
        }
    }

    /// `started` says that the table has already played the start of this turn.
    #[inline(always)]
    fn turn(&mut self, who: Who, started: bool) {
        if !started {
            self.engine().count_down(who);
        }
        // The dead take no turn, but what is timed by their turns still runs out.
        if self.fight.creature(who).is_dead() {
            self.engine().expire(who, Moment::End);
            return self.engine().play_follow_ups();
        }
        self.report(Progress::Turn(who));
        self.fight.acting[0] = who;
        if !started {
            self.engine().play_turn(who, Moment::Start);
        }
        if self.fight.can_act(who) {
            if self.fight.conditions(who).contains(Condition::Prone) {
                self.recover(who, Conditions::EMPTY.with(Condition::Prone));
            }
            self.act(who);
        }
        for &other in self.lineup.legendary.iter().filter(|other| **other != who) {
            self.take_legendary_action(other);
        }
        if self.is_over() {
            return;
        }
        if !self.fight.creature(who).effects.is_empty() {
            self.end_the_endless(who);
        }
        self.report(Progress::TurnEnds);
        self.engine().play_turn(who, Moment::End);
    }

    /// Ends the harmful conditions that have no stated end, as their bearer would find a way to.
    #[inline(never)]
    fn end_the_endless(&mut self, who: Who) {
        let (mut endless, mut others) = (Conditions::EMPTY, Conditions::EMPTY);
        for effect in &self.fight.creature(who).effects {
            let all = if has_no_end(self.fight.rulebook, effect) { &mut endless } else { &mut others };
            *all = all.union(effect.conditions);
        }
        let ends =
            |it: &Condition| self.lineup.harmful.contains(*it) && !others.contains(*it) && *it != Condition::Prone;
        let conditions: Conditions = endless.iter().filter(ends).collect();
        if !conditions.is_empty() {
            self.recover(who, conditions);
        }
    }

    #[inline(never)]
    fn recover(&mut self, who: Who, conditions: Conditions) {
        self.report(Progress::Recovers { who, conditions });
        self.engine().remove_conditions(who, conditions);
        self.engine().play_follow_ups();
    }

    /// With no one left to help them, the dying take their turns alone.
    #[inline(never)]
    fn roll_death_saves(&mut self) {
        for &who in &self.lineup.teams[PARTY] {
            for _ in 0..MOST_TURNS_DYING {
                if self.fight.creature(who).vitals.life != Life::Dying {
                    break;
                }
                self.engine().play_turn(who, Moment::Start);
            }
        }
    }

    #[inline(always)]
    fn engine(&mut self) -> Engine<'_, 'l, Policy<'l, O>> {
        Engine::new(&mut self.fight, &mut self.policy)
    }

    #[inline(always)]
    fn is_over(&self) -> bool {
        self.fight.up(PARTY) == 0 || self.fight.up(MONSTERS) == 0
    }

    #[inline(always)]
    fn report(&mut self, progress: Progress) {
        self.policy.observer.progress(&self.fight, progress);
    }
}

fn has_no_end(rulebook: &Rulebook, effect: &Effect) -> bool {
    let ends = |it: &Lasting| it.until.is_some() || it.repeats.is_some() || it.escape.is_some();
    let states_one = rulebook.lasting(effect.frame.origin).is_some_and(ends);
    effect.timer.is_none() && !effect.frame.held && !states_one
}
