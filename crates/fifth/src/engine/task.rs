//! The pieces of work that a driver starts.

use std::convert::Infallible;

use buckler_rules::d20::{Ability, Life};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{
    AbilityId, Cause, Circumstances, D20, Driver, Engine, Event, Fight, Frame, Moment, Note, Poll, ProfileId, Purpose,
    Response, Run, Scope, Target, Test, Turn, Who, Wound, modifiers::window_bit, steps::Aim, triggers::Firing,
};
use crate::language::{Definition, Verb, Window};
use crate::sparse::is_default;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Task {
    Use(Use),
    /// Damage that comes of no ability.
    Wound(Wound, Event, Response),
    Turn(Turn),
    /// A d20 by itself.
    Roll(Saving),
    /// What follows an effect's end.
    Following(Event, Response),
}

impl Task {
    pub(super) fn following(firing: Firing, event: Event) -> Self {
        let mut response = Response::default();
        response.change().firing = Some(Box::new(firing));
        Self::Following(event, response)
    }
}

/// All that is said when an ability is used.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Declaration<'a> {
    pub by: Who,
    pub ability: AbilityId,
    /// One for each ray.
    pub targets: &'a [Target],
    pub slot: u8,
    pub option: u8,
    /// What is spent of its pool, if its user says.
    pub amount: i32,
    pub form: ProfileId,
    /// It goes on from an earlier use.
    pub again: bool,
    pub circumstances: Circumstances,
}

sparse! {
    /// An ability that has been paid for.
    pub struct Use {
        pub frame: Frame,
        pub targets: SmallVec<[Target; 2]>,
        pub again: bool,
        pub circumstances: Circumstances,
        /// It is a spell that can still be answered.
        pub casting: Option<Response>,
        /// Its targets that can still answer being targeted. An attack has its own moment for that.
        pub aiming: Vec<(Target, Response)>,
        pub run: Run,
    }
}

/// A d20 that is part of no ability's steps.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Saving {
    pub d20: D20,
    pub event: Event,
    #[serde(default, skip_serializing_if = "is_default")]
    pub response: Response,
}

impl Saving {
    pub fn new(mut event: Event, ability: Ability, dc: i32, purpose: Purpose) -> Self {
        (event.save, event.nature.target_rolls) = (Some(ability), true);
        event.nature.concentration = purpose == Purpose::Concentration;
        Self {
            d20: D20::new(Test::Save { ability, dc, purpose }, Circumstances::default()),
            event,
            response: Response::default(),
        }
    }

    #[inline]
    pub fn against_death(who: Who) -> Self {
        let mut event = Event { target: who, ..Event::default() };
        event.nature.target_rolls = true;
        Self { d20: D20::new(Test::DeathSave, Circumstances::default()), event, response: Response::default() }
    }
}

impl Fight<'_> {
    /// Gives an ability that is used again the option and the count that it has had so far.
    fn recall(&self, frame: &mut Frame) {
        let (who, ability) = (frame.caster, frame.origin.ability);
        let own = self.own_effect(who, ability).map(|effect| effect.frame);
        let held = self.creature(who).concentration.filter(|held| held.ability == ability);
        if !self.rulebook.definition(ability).again.as_ref().is_some_and(|again| again.picks) {
            frame.option = held.map(|held| held.option).or(own.map(|own| own.option)).unwrap_or(frame.option);
        }
        frame.count = own.map_or(frame.count, |own| own.count);
    }

    #[inline(always)]
    fn frame_of(&self, &Declaration { by, ability, slot, option, amount, form, .. }: &Declaration) -> Frame {
        Frame { slot, option, count: amount, form, ..self.frame(by, ability) }
    }

    #[inline(always)]
    fn is_moot(&self, Saving { d20, event, .. }: &Saving) -> bool {
        let creature = self.creature(event.target);
        match d20.test {
            Test::DeathSave => creature.vitals.life != Life::Dying,
            Test::Save { purpose: Purpose::Concentration, .. } => {
                !self.concentrates_on(event.target, event.origin.ability)
            }
            Test::Save { purpose: Purpose::Repeat, .. } => self.effect(&frame_of(event)).is_none(),
            _ => creature.is_nobody(),
        }
    }
}

/// The frame of the effect that a repeated save is against.
fn frame_of(event: &Event) -> Frame {
    Frame { origin: event.origin, bearer: event.target, caster: event.source, ..Frame::default() }
}

impl<D: Driver> Engine<'_, '_, D> {
    /// Begins an ability that has been paid for, and any concentration on it.
    pub fn declare(&mut self, declared: &Declaration) -> Use {
        let Declaration { by, ability, slot, option, again, targets, circumstances, .. } = *declared;
        let definition = self.fight.rulebook.definition(ability);
        let held = definition.needs_concentration_at(slot)
            && by != Who::NOBODY
            && (!again || self.fight.concentrates_on(by, ability));
        if held && !again {
            self.concentrate(by, ability, slot, definition.rounds_at(slot));
            self.fight.creature_mut(by).concentration.iter_mut().for_each(|held| held.option = option);
        }
        let mut frame = Frame { held, ..self.fight.frame_of(declared) };
        if again {
            self.fight.recall(&mut frame);
        }
        let mut aiming: Vec<(Target, Response)> = Vec::new();
        for target in targets {
            if self.fight.is_heard(window_bit(Window::Targeted), &Event { source: by, ..Event::of(target.who) })
                && definition.attack().is_none()
                && aiming.iter().all(|(earlier, _)| earlier.who != target.who)
            {
                aiming.push((*target, Response::default()));
            }
        }
        let casting = (definition.spell.is_some() && !again).then(Response::default);
        Use {
            frame,
            targets: SmallVec::from_slice(targets),
            again,
            circumstances,
            casting,
            aiming,
            run: Run::default(),
        }
    }

    /// Takes a task as far as the driver's answers go.
    pub fn run(&mut self, task: &mut Task) -> Poll<D> {
        self.fight.fired = 0;
        match task {
            Task::Use(it) => self.run_use(it),
            Task::Wound(wound, event, response) => {
                self.under(Cause::Target(event.target.into()), |engine| engine.wound(wound, event, response))
            }
            Task::Turn(turn) => self.turn(turn),
            Task::Roll(saving) => self.saving(saving),
            Task::Following(event, response) => self.resume_trigger(event, response),
        }
    }

    pub fn run_use(&mut self, it: &mut Use) -> Poll<D> {
        let definition = self.fight.rulebook.definition(it.frame.origin.ability);
        if !self.lead_up(it, definition)? {
            return Ok(());
        }
        let (frame, aim) = (&it.frame, Aim { circumstances: it.circumstances, ..Aim::at(&it.targets) });
        let event = self.fight.event(frame, it.targets.first().map_or(frame.caster, |target| target.who));
        self.run_steps(&mut it.run, definition.steps(it.again), frame, aim, &event, &mut Response::default())?;
        let only_holds =
            || definition.area.is_none() && definition.again.is_none() && !definition.lastings().is_empty();
        if frame.held
            && (!it.targets.is_empty() || self.fight.is_borne(frame.caster))
            && self.fight.concentrates_on(frame.caster, frame.origin.ability)
            && only_holds()
        {
            self.hold_while_borne(frame.caster);
        }
        Ok(())
    }

    /// All that comes before an ability's steps. Says whether they are played.
    fn lead_up(&mut self, it: &mut Use, definition: &Definition) -> Result<bool, D::Wait> {
        let frame = &it.frame;
        if let Some(answers) = &mut it.casting {
            if !self.casting(frame, answers)? {
                return Ok(false);
            }
            it.casting = None;
        }
        if !definition.affects.is_empty() && it.run == Run::default() && !it.targets.is_empty() {
            self.leave_out_the_unaffected(frame, &mut it.targets);
            it.aiming.retain(|(aimed_at, _)| it.targets.contains(aimed_at));
            if it.targets.is_empty() && definition.area.is_none() && definition.again.is_none() {
                if frame.held {
                    self.end_concentration(frame.caster);
                }
                return Ok(false);
            }
        }
        self.aim(frame, &mut it.aiming, &mut it.targets)?;
        if definition.rounds.is_some() && !it.again && it.run == Run::default() {
            self.mark_user(frame);
        }
        if let Some(zone) = definition.zone.as_ref().filter(|_| it.run == Run::default()) {
            let struck = self.struck(zone, frame, &it.targets, it.again);
            self.enter_zone(zone, frame, &it.targets);
            // With none left, what its steps do to their user is still done.
            it.targets = struck.into();
        }
        Ok(true)
    }

    fn leave_out_the_unaffected(&mut self, frame: &Frame, targets: &mut SmallVec<[Target; 2]>) {
        let affects = &self.fight.rulebook.definition(frame.origin.ability).affects;
        targets.retain(|target| {
            let event = self.fight.event(frame, target.who);
            let is_affected = self.fight.all_hold(affects, Scope::new(frame, &event));
            if !is_affected {
                self.note(Note::Cancelled(&event));
            }
            is_affected
        });
    }

    fn aim(
        &mut self,
        frame: &Frame,
        aiming: &mut Vec<(Target, Response)>,
        targets: &mut SmallVec<[Target; 2]>,
    ) -> Poll<D> {
        let mut result = Ok(());
        aiming.retain_mut(|(target, response)| {
            let event = self.fight.event(frame, target.who);
            let answered =
                self.under(Cause::Target(*target), |engine| engine.window(Window::Targeted, &event, response));
            if answered.is_ok() && response.has(Verb::Cancel) {
                self.note(Note::Cancelled(&event));
                targets.retain(|other| other.who != target.who);
            }
            answered.map_err(|wait| result = Err(wait)).is_err()
        });
        result
    }

    pub(super) fn saving(&mut self, saving: &mut Saving) -> Poll<D> {
        self.saving_if::<false>(saving)
    }

    #[inline(always)]
    pub(super) fn saving_if<const QUIET: bool>(&mut self, saving: &mut Saving) -> Poll<D> {
        if self.fight.is_moot(saving) {
            return Ok(());
        }
        let Saving { d20, event, response } = saving;
        let Some(verdict) = self.d20_if::<QUIET>(d20, event, response)? else { return Ok(()) };
        match (d20.test, verdict.outcome.roller_succeeds()) {
            (Test::DeathSave, passed) => self.death_save(event.target, passed, verdict.face),
            (Test::Save { purpose: Purpose::Concentration, .. }, false) => self.end_concentration(event.target),
            (Test::Save { purpose: Purpose::Repeat, .. }, succeeded) => self.repeated(&frame_of(event), succeeded),
            _ => {}
        }
        Ok(())
    }
}

/// For a driver that answers at once. Nothing will wait, so a task is made only where there is more to do than one step.
impl<D: Driver<Wait = Infallible>> Engine<'_, '_, D> {
    #[inline(always)]
    pub fn play(&mut self, declared: &Declaration) {
        if let Some(step) = self.fight.rulebook.only_attack(declared.ability) {
            let (frame, response) = (self.fight.frame_of(declared), &mut Response::default());
            let Ok(()) =
                self.start_attacks(&mut None, step, &frame, declared.targets, &declared.circumstances, response);
        } else {
            self.play_use(*declared);
        }
        self.play_follow_ups();
    }

    #[inline(never)]
    fn play_use(&mut self, declared: Declaration) {
        let mut it = self.declare(&declared);
        let Ok(()) = self.run_use(&mut it);
    }

    #[inline(always)]
    pub fn play_turn(&mut self, who: Who, moment: Moment) {
        if self.fight.is_eventful(who, moment) {
            self.play_eventful_turn(who, moment);
        }
        self.play_follow_ups();
    }

    #[inline(never)]
    fn play_eventful_turn(&mut self, who: Who, moment: Moment) {
        let Ok(()) = self.turn(&mut Turn::new(who, moment));
    }

    #[inline(always)]
    pub fn play_follow_ups(&mut self) {
        if !self.fight.follow_ups.is_empty() {
            self.play_those_set_off();
        }
        self.fight.fired = 0;
    }

    #[cold]
    fn play_those_set_off(&mut self) {
        while !self.fight.follow_ups.is_empty() {
            for mut task in self.fight.take_follow_ups() {
                let Ok(()) = self.run(&mut task);
            }
        }
    }
}
