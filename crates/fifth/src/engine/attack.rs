//! One attack, from its aim to all that follows it.

use std::hint::cold_path;

use buckler_rules::d20::{AttackOutcome, Damage, DamageType, Portion, Source};
use serde::{Deserialize, Serialize};

use super::{
    Cause, Circumstances, D20, DiceFor, DiceNeed, Driver, Engine, Event, Fight, Formula, Frame, Note, Outcome,
    OwnTerms, Poll, Reply, Response, Run, Scope, Target, Test, Who, Wound,
    modifiers::{BEFORE_A_WOUND, CHANGES_HITS},
};
use crate::language::{Amount, AttackStep, Change, Dice, Gives, Modifier, Selector, Verb, Window};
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
        let mut own = OwnTerms::default();
        if !step.modifiers.is_empty() {
            cold_path();
            let event = Self::event(fight, step, frame, target.who, circumstances);
            own = fight.own_terms(&step.modifiers, Scope::new(frame, &event));
        }
        let were_up = [fight.creature(frame.caster).vitals.is_up(), fight.creature(target.who).vitals.is_up()];
        let bonus = step.bonus.unwrap_or_else(|| fight.profile(frame.caster).spell_attack);
        Self {
            place: target.place,
            event: Self::event(fight, step, frame, target.who, circumstances),
            d20: D20 { own, ..D20::new(Test::Attack { bonus, crit_on: step.crit_on.unwrap_or(20) }, circumstances) },
            stage: Stage::Aim,
            were_up,
            response: Response::default(),
            extras: Vec::new(),
            wound: None,
            run: Run::default(),
        }
    }

    #[inline(always)]
    fn event(fight: &Fight, step: &AttackStep, frame: &Frame, target: Who, circumstances: Circumstances) -> Event {
        let physical = step.damage.as_ref().is_some_and(Amount::is_physical);
        let mut event = fight.event(frame, target);
        let nature = &mut event.nature;
        (nature.attack, nature.ranged) = (true, step.ranged);
        nature.within_5ft = circumstances.within_5ft.unwrap_or(!step.ranged && !circumstances.long_range);
        nature.spell = (nature.spell || step.spell) && !step.weapon;
        if nature.material != Source::Magical {
            nature.material = if step.spell { Source::Magical } else { step.material };
        }
        (nature.deals_damage, nature.physical) = (step.damage.is_some(), physical);
        event
    }

    /// The same attack, once it has hit.
    #[must_use]
    pub fn having_hit(mut self, critical: bool) -> Self {
        (self.stage, self.event.nature.critical) = (Stage::Damage, critical);
        self
    }
}

impl<'r> Fight<'r> {
    /// The dice of a hit, with all that modifiers and triggers add.
    pub fn hit_formula<'a>(
        &self,
        step: &'a AttackStep,
        frame: &Frame,
        event: &Event,
        response: &Response,
        extras: &'a [Dice],
    ) -> Formula<'a>
    where
        'r: 'a,
    {
        let mut formula = Formula::default();
        self.add_hit::<false>(&mut formula, step, frame, event, response, extras);
        formula
    }

    #[inline(always)]
    fn add_hit<'a, const QUIET: bool>(
        &self,
        formula: &mut Formula<'a>,
        step: &'a AttackStep,
        frame: &Frame,
        event: &Event,
        response: &Response,
        extras: &'a [Dice],
    ) where
        'r: 'a,
    {
        formula.critical = event.nature.critical;
        let Some(damage) = &step.damage else { return };
        if !QUIET && (self.heard & CHANGES_HITS != 0 || response.get().is_some()) {
            self.add_modified(formula, damage, Scope::new(frame, event), response);
        } else {
            self.add_amount(formula, damage, Scope::new(frame, event));
        }
        extras.iter().for_each(|dice| formula.add_dice(dice));
        if let Some(extra) = step.crit_damage.as_ref().filter(|_| formula.critical) {
            formula.add_undoubled(|formula| self.add_amount(formula, extra, Scope::new(frame, event)));
        }
    }

    fn add_modified<'a>(&self, formula: &mut Formula<'a>, mut damage: &'a Amount, scope: Scope, response: &Response)
    where
        'r: 'a,
    {
        let event = scope.event;
        self.each_own_modifier(event.source, Selector::Attack, event, |_, modifier| {
            if let Change::DamageInstead(other) = &modifier.change {
                damage = other;
            }
        });
        self.add_amount(formula, damage, scope);
        let mut add = |frame: &Frame, modifier: &'r Modifier| {
            if let Change::Damage(more) = &modifier.change {
                self.add_amount(formula, more, Scope::new(frame, event));
            }
        };
        self.each_modifier(event.source, Selector::Attack, event, &mut add);
        self.each_modifier(event.target, Selector::Attacked, event, &mut add);
        self.each_granted(event, response, |frame, _, modifier| add(frame, modifier));
    }

    /// Whether nothing can bear on a new attack before its damage lands.
    #[inline(always)]
    fn is_quiet(&self, step: &AttackStep, source: Who, target: Who, circumstances: &Circumstances) -> bool {
        let is_deaf = |who| self.creature(who).vitals.is_up() && self.status(who).listening.own & BEFORE_A_WOUND == 0;
        is_deaf(source)
            && is_deaf(target)
            && self.overheard & BEFORE_A_WOUND == 0
            && step.modifiers.is_empty()
            && is_default(circumstances)
    }

    /// What a hit deals when its dice come to nothing.
    #[cold]
    fn least_damage(&self, step: &AttackStep, event: &Event) -> Damage {
        let mut least = 0;
        self.each_own_modifier(event.source, Selector::Attack, event, |_, modifier| {
            least |= i64::from(modifier.change == Change::Gives(Gives::DamagingHits));
        });
        let first = step.damage.iter().flat_map(Amount::all_dice).flat_map(Dice::parts).next();
        Damage::NONE.and(first.map_or(DamageType::Untyped, |part| part.kind), least)
    }
}

impl<'r, D: Driver> Engine<'_, 'r, D> {
    /// Gives the attack back if it must wait.
    #[inline(never)]
    pub(super) fn start_attack(
        &mut self,
        step: &'r AttackStep,
        frame: &Frame,
        target: Target,
        circumstances: &Circumstances,
        outer: &mut Response,
    ) -> Result<(), (D::Wait, Box<Attack>)> {
        if !self.fight.is_quiet(step, frame.caster, target.who, circumstances) {
            return self.start_heard(step, frame, target, circumstances, outer);
        }
        let mut attack = Attack::new(self.fight, step, frame, target, Circumstances::default());
        let Err(wait) = self.attack_if::<true>(&mut attack, step, frame, outer) else { return Ok(()) };
        Err((wait, Box::new(attack)))
    }

    #[inline(never)]
    fn start_heard(
        &mut self,
        step: &'r AttackStep,
        frame: &Frame,
        target: Target,
        circumstances: &Circumstances,
        outer: &mut Response,
    ) -> Result<(), (D::Wait, Box<Attack>)> {
        let mut attack = Attack::new(self.fight, step, frame, target, *circumstances);
        let Err(wait) = self.attack(&mut attack, step, frame, outer) else { return Ok(()) };
        Err((wait, Box::new(attack)))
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
            if !QUIET {
                self.stage("targeted", Window::Targeted, &attack.event, &mut attack.response)?;
            }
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
            attack.stage = if hits && !nature.hit_decoy { Stage::Damage } else { Stage::Then(false) };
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
                    attack.stage = Stage::Wound;
                    self.start_wound::<QUIET>(
                        &mut attack.wound,
                        damage,
                        Portion::Whole,
                        &mut attack.event,
                        &mut attack.response,
                    )?;
                    Stage::Then(true)
                }
            };
        }
        if attack.stage == Stage::Wound {
            self.resume_wound(&mut attack.wound, &mut attack.event, &mut attack.response)?;
            attack.stage = Stage::Then(true);
        }
        if let Stage::Then(hit) = attack.stage {
            let steps = if hit { &step.then } else { &step.otherwise };
            if !steps.is_empty() {
                self.run_steps_on(attack.event.target, &mut attack.run, steps, frame, &attack.event, outer)?;
            }
            attack.stage = Stage::After(hit);
        }
        let window = if attack.stage == Stage::After(true) { Window::AfterHit } else { Window::AfterMiss };
        self.stage("after", window, &attack.event, &mut attack.response)
    }

    /// `None` if it was cancelled.
    #[inline(always)]
    fn hit_damage<const QUIET: bool>(
        &mut self,
        attack: &mut Attack,
        step: &'r AttackStep,
        frame: &Frame,
    ) -> Result<Option<Damage>, D::Wait> {
        let Attack { event, response, extras, .. } = attack;
        while step.damage.is_some() {
            if !QUIET {
                self.resume_trigger(event, response)?;
            }
            let Some(offers) = self.offers_beside::<QUIET>(Window::DamageRoll, event, response, None)? else {
                continue;
            };
            let reply = {
                let mut formula = Formula::default();
                self.fight.add_hit::<QUIET>(&mut formula, step, frame, event, response, extras);
                let purpose = DiceFor::Hit { response, extras };
                self.driver.dice(
                    self.fight,
                    &DiceNeed { purpose, formula: &formula, by: event.source, event, offers: &offers },
                )?
            };
            match reply {
                Reply::Rolled(damage) if damage.total() > 0 => return Ok(Some(damage)),
                Reply::Rolled(_) => return Ok(Some(self.fight.least_damage(step, event))),
                Reply::Take(place) => self.fire(offers[place], event, response, false)?,
                Reply::Extra(dice) => extras.push(dice),
                Reply::Cancelled => return Ok(None),
            }
        }
        Ok(Some(Damage::NONE))
    }
}
