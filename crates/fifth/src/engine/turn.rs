//! What happens as turns start and end, and as time passes. Whose turn it is, is the driver's to say.

use std::sync::LazyLock;

use buckler_dice::Expr;
use buckler_rules::d20::{Condition, Conditions, Life, Vitals};

use super::{
    Cause, DiceFor, Driver, Effect, Engine, Event, Fight, Formula, Frame, Moment, Note, Poll, Purpose, Response,
    Saving, Timer, Who,
    modifiers::{ON_DEATH_SAVES, window_bit},
};
use crate::language::{Dice, Refill, Window};

static D6: LazyLock<Dice> = LazyLock::new(|| Expr::dice(1, 6).into());

sparse! {
    /// The start or the end of one creature's turn.
    pub struct Turn {
        pub who: Who,
        pub moment: Moment,
        /// Its pools have been refilled.
        refilled: bool,
        /// Its triggers are done.
        triggered: bool,
        response: Response,
        saves: Vec<Saving>,
    }
}

impl Turn {
    #[inline]
    pub fn new(who: Who, moment: Moment) -> Self {
        Self { who, moment, ..Self::default() }
    }
}

impl Moment {
    #[inline]
    fn window(self) -> Window {
        if self == Self::Start { Window::TurnStart } else { Window::TurnEnd }
    }
}

impl Fight<'_> {
    /// False if [`Engine::turn`] would find nothing to do.
    #[inline(always)]
    pub(super) fn is_eventful(&self, who: Who, moment: Moment) -> bool {
        let (creature, status) = (self.creature(who), self.status(who));
        (self.overheard | status.listening.own) & window_bit(moment.window()) != 0
            || match moment {
                Moment::Start => {
                    creature.reaction_used || status.figures.refills_each_turn || creature.vitals.life == Life::Dying
                }
                Moment::End => self.is_timed,
            }
    }
}

impl<D: Driver> Engine<'_, '_, D> {
    /// One of a creature's turns starts, as far as timers go. The dead take no turn, but their timers still run.
    #[inline(always)]
    pub fn count_down(&mut self, who: Who) {
        if self.fight.is_timed {
            for bearer in self.fight.everyone() {
                let timers = self.fight.creature_mut(bearer).timers().filter(|timer| timer.of == who);
                timers.for_each(|timer| timer.turns = timer.turns.saturating_sub(1));
            }
            self.expire(who, Moment::Start);
        }
    }

    /// Ends whatever runs out at this moment of a creature's turn.
    #[inline(always)]
    pub fn expire(&mut self, who: Who, now: Moment) {
        if self.fight.is_timed {
            self.run_out(|timer| timer.is_up(who, now), true);
        }
    }

    #[inline(never)]
    fn run_out(&mut self, is_up: impl Fn(&Timer) -> bool, tell: bool) {
        for bearer in self.fight.everyone() {
            self.lift(bearer, tell, |effect| effect.timer.as_ref().is_some_and(&is_up));
            if let Some(held) =
                self.fight.creature(bearer).concentration.filter(|held| held.timer.as_ref().is_some_and(&is_up))
            {
                if tell {
                    self.note(Note::Expired { who: bearer, origin: held.ability.into() });
                }
                self.end_concentration(bearer);
            }
        }
    }

    pub fn turn(&mut self, turn: &mut Turn) -> Poll<D> {
        let Turn { who, moment, .. } = *turn;
        if moment == Moment::Start && !turn.refilled {
            self.refill(who)?;
            turn.refilled = true;
        }
        if !turn.triggered {
            self.window(moment.window(), &Event::of(who), &mut turn.response)?;
            match moment {
                // An attack that is still open may yet drop them.
                Moment::Start => self.driver.await_earlier_work(who)?,
                Moment::End if self.fight.is_timed => self.end_turn(who, &mut turn.saves),
                Moment::End => {}
            }
            turn.triggered = true;
            if moment == Moment::Start && self.fight.creature(who).vitals.life == Life::Dying {
                return self.save_against_death(turn);
            }
        }
        if turn.saves.is_empty() { Ok(()) } else { self.turn_saves(turn) }
    }

    fn save_against_death(&mut self, turn: &mut Turn) -> Poll<D> {
        let mut saving = Saving::against_death(turn.who);
        let result = if self.fight.is_heard(ON_DEATH_SAVES, &saving.event) {
            self.turn_save::<false>(&mut saving)
        } else {
            self.turn_save::<true>(&mut saving)
        };
        let Err(wait) = result else { return Ok(()) };
        turn.saves.push(saving);
        Err(wait)
    }

    fn turn_saves(&mut self, turn: &mut Turn) -> Poll<D> {
        let mut result = Ok(());
        turn.saves.retain_mut(|saving| self.turn_save::<false>(saving).map_err(|wait| result = Err(wait)).is_err());
        result
    }

    #[inline(always)]
    fn turn_save<const QUIET: bool>(&mut self, saving: &mut Saving) -> Poll<D> {
        let cause = Cause::Effect(saving.event.origin, saving.event.source);
        self.under(
            cause,
            #[inline(always)]
            |engine| if QUIET { engine.saving_if::<true>(saving) } else { engine.saving(saving) },
        )
    }

    fn refill(&mut self, who: Who) -> Poll<D> {
        self.fight.creature_mut(who).reaction_used = false;
        for (place, pool) in self.fight.profile(who).pools.iter().enumerate() {
            let back = match pool.refill {
                _ if self.fight.creature(who).spent(place) == 0 => false,
                Refill::EachTurn => true,
                Refill::Recharge(needed) => {
                    let (mut formula, frame) = (Formula::default(), self.fight.frame(who, Default::default()));
                    formula.add_dice(&D6);
                    let face = self
                        .under(Cause::Pool(place), |engine| engine.own_dice(&formula, DiceFor::Recharge, &frame))?
                        .unwrap_or(0);
                    self.note(Note::Recharge { who, pool: place, face, back: face >= needed.into() });
                    face >= needed.into()
                }
                Refill::ShortRest | Refill::OneEachShortRest | Refill::LongRest => false,
            };
            if back {
                self.fight.creature_mut(who).set_spent(place, 0);
            }
        }
        Ok(())
    }

    fn end_turn(&mut self, who: Who, saves: &mut Vec<Saving>) {
        self.expire(who, Moment::End);
        self.fight.everyone().for_each(|anyone| self.fight.creature_mut(anyone).used.clear());
        for Effect { frame, .. } in self.fight.creature(who).effects.iter().filter(|it| !it.has_set_in()) {
            if let Some(ability) = self.fight.rulebook.lasting(frame.origin).and_then(|lasting| lasting.repeats) {
                let dc = frame.dc.unwrap_or(self.fight.profile(frame.caster).spell_dc);
                saves.push(Saving::new(
                    self.fight.event(&Frame { depth: 0, ..*frame }, who),
                    ability,
                    dc,
                    Purpose::Repeat,
                ));
            }
        }
    }

    pub(super) fn death_save(&mut self, who: Who, passed: bool, face: Option<u32>) {
        let vitals = &mut self.fight.creature_mut(who).vitals;
        vitals.death_save(face.unwrap_or(10), Vitals::DEATH_SAVE_DC - i32::from(!passed));
        if vitals.life != Life::Dying {
            self.fight.refresh(who);
        }
        self.note(Note::DeathSaved { who, passed: passed && face != Some(1) });
        if self.fight.creature(who).is_dead() {
            self.lift(who, false, |_| true);
        }
    }

    /// Ends whatever would not outlast this many rounds, or would be shaken off or stood up from.
    pub fn let_time_pass(&mut self, rounds: u32) {
        let rulebook = self.fight.rulebook;
        let passes = |effect: &Effect| {
            effect.conditions == Conditions::EMPTY.with(Condition::Prone)
                || rulebook.lasting(effect.frame.origin).is_some_and(|it| it.repeats.is_some() && !effect.has_set_in())
        };
        self.run_out(|timer| timer.turns <= rounds, false);
        for who in self.fight.everyone() {
            self.lift(who, false, passes);
            let creature = self.fight.creature_mut(who);
            creature.timers().for_each(|timer| timer.turns = timer.turns.saturating_sub(rounds));
            creature.reaction_used = false;
            creature.used.clear();
        }
        // What their ends set off has passed too.
        self.fight.follow_ups.clear();
    }

    /// Takes someone out of the fight. What their turns timed is timed by the start of `next`'s.
    pub fn remove(&mut self, who: Who, next: Who) {
        self.let_go(who);
        for other in self.fight.everyone() {
            let creature = self.fight.creature_mut(other);
            for timer in creature.timers().filter(|timer| timer.of == who) {
                *timer =
                    Timer::rounds(if next == who || next == Who::NOBODY { other } else { next }, timer.turns.max(1));
            }
        }
        self.fight.change(who, |creature| creature.vitals.settle(Life::Dead));
        self.fight.change(who, |creature| *creature = super::Creature::nobody());
    }
}
