//! One attack, from its aim to all that follows it.

use std::{hint::cold_path, mem::ManuallyDrop};

use buckler_rules::d20::{AttackOutcome, Portion, Source};
use serde::{Deserialize, Serialize};

use super::{
    Cause, Circumstances, D20, Driver, Engine, Event, Fight, Frame, Note, Outcome, Poll, Response, Run, Target, Test,
    Who, Wound, modifiers::ON_ATTACKS,
};
use crate::language::{Amount, AttackStep, Dice, Verb, Window};
use crate::sparse::is_default;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Attack {
    pub place: u16,
    pub event: Event,
    pub d20: D20,
    pub stage: Stage,
    /// Whether the attacker and the target were up when it was declared.
    pub were_up: [bool; 2],
    #[serde(default, skip_serializing_if = "is_default")]
    pub response: Response,
    /// Dice that the attacker has added by hand.
    #[serde(default, skip_serializing_if = "is_default")]
    pub extras: Vec<Dice>,
    #[serde(default, skip_serializing_if = "is_default")]
    wound: Option<Box<Wound>>,
    #[serde(default, skip_serializing_if = "is_default")]
    run: Run,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    Aim,
    Roll,
    Damage,
    Wound,
    /// The steps that follow a hit, or a miss.
    Then(bool),
    After(bool),
}

impl Attack {
    #[inline(always)]
    pub fn new(fight: &Fight, step: &AttackStep, frame: &Frame, target: Target, circumstances: Circumstances) -> Self {
        let mut event = fight.event(frame, target.who);
        let nature = &mut event.nature;
        (nature.attack, nature.ranged) = (true, step.ranged);
        nature.within_5ft = circumstances.within_5ft.unwrap_or(!step.ranged && !circumstances.long_range);
        nature.spell = (nature.spell || step.spell) && !step.weapon;
        if nature.material != Source::Magical {
            nature.material = if step.spell { Source::Magical } else { step.material };
        }
        (nature.deals_damage, nature.physical) =
            (step.damage.is_some(), step.damage.as_ref().is_some_and(Amount::is_physical));
        let bonus = step.bonus.unwrap_or_else(|| fight.profile(frame.caster).spell_attack);
        let mut d20 = D20::new(Test::Attack { bonus, crit_on: step.crit_on.unwrap_or(20) }, circumstances);
        if !step.modifiers.is_empty() {
            d20.own = fight.own_terms(&step.modifiers, frame, event);
        }
        Self {
            place: target.place,
            d20,
            stage: Stage::Aim,
            were_up: [fight.creature(event.source).vitals.is_up(), fight.creature(event.target).vitals.is_up()],
            event,
            response: Response::default(),
            extras: Vec::new(),
            wound: None,
            run: Run::default(),
        }
    }

    /// What a player has added to its dice is all that a quiet attack can have on the heap.
    #[inline(always)]
    fn free_additions(&mut self) {
        drop(self.d20.thrown.take());
        if self.extras.capacity() > 0 {
            drop(std::mem::take(&mut self.extras));
        }
    }

    /// The same attack, once it has hit.
    #[must_use]
    pub fn having_hit(mut self, critical: bool) -> Self {
        (self.stage, self.event.nature.critical) = (Stage::Damage, critical);
        self
    }
}

impl Fight<'_> {
    /// Whether no search on behalf of a new attack could find anything.
    #[inline(always)]
    fn is_quiet(&self, step: &AttackStep, source: Who, target: Who, circumstances: &Circumstances) -> bool {
        self.status(source).is_quiet
            && self.status(target).is_quiet
            && self.overheard & ON_ATTACKS == 0
            && step.modifiers.is_empty()
            && step.then.is_empty()
            && step.otherwise.is_empty()
            && step.damage.as_ref().and_then(Amount::only_dice).is_some()
            && step.crit_damage.is_none()
            && *circumstances == Circumstances::default()
    }
}

impl<'r, D: Driver> Engine<'_, 'r, D> {
    /// Gives the attack back if it must wait. With `QUIET`, it first makes sure that the attack is.
    #[inline(never)]
    pub(super) fn start_attack<const QUIET: bool>(
        mut self,
        step: &'r AttackStep,
        frame: &Frame,
        target: Target,
        circumstances: &Circumstances,
        outer: &mut Response,
    ) -> Result<(), (D::Wait, Box<Attack>)> {
        if QUIET && !self.fight.is_quiet(step, frame.caster, target.who, circumstances) {
            cold_path();
            return self.start_attack::<false>(step, frame, target, circumstances, outer);
        }
        let circumstances = if QUIET { Circumstances::default() } else { *circumstances };
        // What has a destructor to call on unwinding cannot stay in registers.
        let mut attack = ManuallyDrop::new(Attack::new(self.fight, step, frame, target, circumstances));
        let result = if QUIET {
            self.attack_if::<true>(&mut attack, step, frame, outer)
        } else {
            self.attack(&mut attack, step, frame, outer)
        };
        if QUIET && result.is_ok() {
            attack.free_additions();
            return Ok(());
        }
        let attack = ManuallyDrop::into_inner(attack);
        result.map_err(|wait| (wait, Box::new(attack)))
    }

    #[inline(never)]
    pub(super) fn attack(
        &mut self,
        attack: &mut Attack,
        step: &'r AttackStep,
        frame: &Frame,
        outer: &mut Response,
    ) -> Poll<D> {
        if attack.d20.is_open() && matches!(attack.stage, Stage::Aim | Stage::Roll) && !self.still_aims(attack)? {
            return Ok(());
        }
        self.attack_if::<false>(attack, step, frame, outer)
    }

    /// Whether an attack that has not been rolled goes ahead, now that its attacker or its target may have fallen.
    fn still_aims(&mut self, attack: &mut Attack) -> Result<bool, D::Wait> {
        let (attacker, target) = (self.fight.creature(attack.event.source), self.fight.creature(attack.event.target));
        if attack.were_up[0] && !attacker.vitals.is_up() {
            return Ok(false);
        }
        if target.vitals.is_up() || !attack.were_up[1] && !target.is_dead() {
            return Ok(true);
        }
        let place = Cause::Target(Target { place: attack.place, ..Target::default() });
        let Some(target) = self.under(place, |engine| engine.driver.retarget(engine.fight, &attack.event))? else {
            return Ok(false);
        };
        (attack.event.target, attack.were_up[1]) = (target, self.fight.creature(target).vitals.is_up());
        (attack.stage, attack.response) = (Stage::Aim, Response::default());
        Ok(!self.fight.creature(target).is_dead())
    }

    #[inline(always)]
    pub(super) fn stage_if<const QUIET: bool>(
        &mut self,
        name: &'static str,
        window: Window,
        event: &Event,
        response: &mut Response,
    ) -> Poll<D> {
        if QUIET { Ok(()) } else { self.stage(name, window, event, response) }
    }

    #[inline(always)]
    fn attack_if<const QUIET: bool>(
        &mut self,
        attack: &mut Attack,
        step: &'r AttackStep,
        frame: &Frame,
        outer: &mut Response,
    ) -> Poll<D> {
        let target = Target { who: attack.event.target, place: attack.place };
        self.under(
            Cause::Target(target),
            #[inline(always)]
            |engine| engine.stages::<QUIET>(attack, step, frame, outer),
        )
    }

    #[inline(always)]
    fn stages<const QUIET: bool>(
        &mut self,
        attack: &mut Attack,
        step: &'r AttackStep,
        frame: &Frame,
        outer: &mut Response,
    ) -> Poll<D> {
        if attack.stage == Stage::Aim && attack.d20.is_open() {
            self.stage_if::<QUIET>("targeted", Window::Targeted, &attack.event, &mut attack.response)?;
            if attack.response.has(Verb::Cancel) {
                self.note(Note::Cancelled(&attack.event));
                return Ok(());
            }
            attack.stage = Stage::Roll;
        }
        if matches!(attack.stage, Stage::Aim | Stage::Roll) {
            let Some(verdict) = self.d20_if::<QUIET>(&mut attack.d20, &mut attack.event, &mut attack.response)? else {
                return Ok(());
            };
            let (hits, nature) = (verdict.outcome.roller_succeeds(), &mut attack.event.nature);
            nature.hit_decoy = hits && attack.response.decoy().is_some();
            nature.critical = verdict.outcome == Outcome::Attack(AttackOutcome::CriticalHit);
            let grazes = !QUIET && attack.response.has(Verb::Graze);
            attack.stage = if hits && !nature.hit_decoy || grazes { Stage::Damage } else { Stage::Then(false) };
        }
        if attack.stage == Stage::Damage {
            if self.fight.creature(attack.event.target).is_dead() {
                return Ok(());
            }
            self.driver.enter(self.fight, Cause::Stage("damage"));
            let damage = self.hit_damage::<QUIET>(attack, step, frame);
            self.driver.leave();
            attack.stage = match damage? {
                None => return Ok(()),
                Some(_) if step.damage.is_none() => {
                    self.note(Note::Touched(&attack.event));
                    Stage::Then(true)
                }
                Some(damage) => {
                    let grazes = !QUIET && attack.response.has(Verb::Graze);
                    attack.stage = Stage::Wound;
                    self.start_wound::<QUIET>(
                        &mut attack.wound,
                        damage,
                        if grazes { Portion::Half } else { Portion::Whole },
                        &mut attack.event,
                        &mut attack.response,
                    )?;
                    Stage::Then(!grazes)
                }
            };
        }
        if !QUIET && attack.stage == Stage::Wound {
            self.resume_wound(&mut attack.wound, &mut attack.event, &mut attack.response)?;
            attack.stage = Stage::Then(!attack.response.has(Verb::Graze));
        }
        if let Stage::Then(hit) = attack.stage {
            let steps = if hit { &step.then } else { &step.otherwise };
            if !QUIET && !steps.is_empty() {
                self.run_steps_on(attack.event.target, &mut attack.run, steps, frame, &attack.event, outer)?;
            }
            attack.stage = Stage::After(hit);
        }
        let window = if attack.stage == Stage::After(true) { Window::AfterHit } else { Window::AfterMiss };
        self.stage_if::<QUIET>("after", window, &attack.event, &mut attack.response)
    }
}
