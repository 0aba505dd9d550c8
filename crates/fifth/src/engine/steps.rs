//! Plays a list of steps. Each forks over its targets, and they join before the next begins.

use std::sync::LazyLock;

use buckler_dice::Expr;
use buckler_rules::d20::Life;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{
    Added, Area, Attack, Cause, Circumstances, D20, DiceFor, DiceNeed, Driver, Effect, Engine, Event, Formula, Frame,
    Note, Poll, Price, Reply, Response, Scope, Test, Who,
};
use crate::language::{Amount, AttackStep, Dice, Does, Gives, Step, Verb, Whom};
use crate::sparse::is_default;

static D20_DIE: LazyLock<Dice> = LazyLock::new(|| Expr::dice(1, 20).into());

sparse! {
    #[derive(Copy)]
    pub struct Target {
        pub who: Who,
        /// Tells its dice from those of the other targets, and stays when a fix changes who they are.
        pub place: u16,
    }
}

impl From<Who> for Target {
    #[inline]
    fn from(who: Who) -> Self {
        Self { who, place: 0 }
    }
}

/// Whom steps are played on, and what the table says of their rolls.
#[derive(Clone, Copy)]
pub(super) struct Aim<'a> {
    pub targets: &'a [Target],
    pub circumstances: Circumstances,
    /// The die that they answer has changed hands.
    pub inverted: bool,
}

impl<'a> Aim<'a> {
    #[inline]
    pub fn at(targets: &'a [Target]) -> Self {
        Self { targets, circumstances: Circumstances::default(), inverted: false }
    }
}

sparse! {
    /// How far a list of steps has come.
    pub struct Run {
        pub step: usize,
        /// What that step is waiting for.
        pub waiting: Option<Box<Waiting>>,
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Waiting {
    Attacks(Vec<Attack>),
    Area(Area),
    Branch(Branch),
}

/// A check, a roll or a `use`, and then the steps that it leads to.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Branch {
    targets: Vec<Target>,
    #[serde(default, skip_serializing_if = "is_default")]
    check: Option<(D20, Response)>,
    #[serde(default, skip_serializing_if = "is_default")]
    succeeded: Option<bool>,
    /// What the ability's own dice came to, or how many spells have withstood dispelling.
    #[serde(default, skip_serializing_if = "is_default")]
    rolled: Option<i32>,
    #[serde(default, skip_serializing_if = "is_default")]
    run: Run,
}

impl Run {
    /// Whether it is still waiting for its first roll.
    pub(super) fn has_done_nothing(&self) -> bool {
        let is_unrolled = |waiting: &Waiting| match waiting {
            Waiting::Attacks(attacks) => attacks.iter().all(|attack| attack.d20.is_open()),
            Waiting::Area(area) => area.is_unrolled(),
            Waiting::Branch(branch) => branch.succeeded.is_none(),
        };
        self.step == 0 && self.waiting.as_deref().is_none_or(is_unrolled)
    }
}

impl<'r, D: Driver> Engine<'_, 'r, D> {
    /// `event` is what the steps' predicates and amounts ask about, and `response` is what their verbs change.
    #[inline(always)]
    pub(super) fn run_steps(
        &mut self,
        run: &mut Run,
        steps: &'r [Step],
        frame: &Frame,
        aim: Aim,
        event: &Event,
        response: &mut Response,
    ) -> Poll<D> {
        while let Some(step) = steps.get(run.step) {
            self.driver.enter(self.fight, Cause::Step(run.step));
            let result = self.step(&mut run.waiting, step, frame, &aim, event, response);
            self.driver.leave();
            result?;
            run.step += 1;
        }
        Ok(())
    }

    #[inline(never)]
    pub(super) fn run_steps_on(
        &mut self,
        who: Who,
        run: &mut Run,
        steps: &'r [Step],
        frame: &Frame,
        event: &Event,
        response: &mut Response,
    ) -> Poll<D> {
        self.run_steps(run, steps, frame, Aim::at(&[who.into()]), event, response)
    }

    #[inline(always)]
    fn step(
        &mut self,
        kept: &mut Option<Box<Waiting>>,
        step: &'r Step,
        frame: &Frame,
        aim: &Aim,
        event: &Event,
        response: &mut Response,
    ) -> Poll<D> {
        if let Some(waiting) = kept {
            self.resume_step(waiting, step, frame, *aim, event, response)?;
            *kept = None;
            return Ok(());
        }
        if step.to != Whom::Target || !step.only_if.is_empty() {
            return self.start_on_some(kept, step, frame, *aim, event, response);
        }
        self.start_step(kept, step, frame, aim, event, response)
    }

    #[inline(never)]
    fn start_on_some(
        &mut self,
        kept: &mut Option<Box<Waiting>>,
        step: &'r Step,
        frame: &Frame,
        aim: Aim,
        event: &Event,
        response: &mut Response,
    ) -> Poll<D> {
        let targets = &self.targets_of(step, frame, aim.targets, event);
        self.start_step(kept, step, frame, &Aim { targets, ..aim }, event, response)
    }

    #[inline(always)]
    fn start_step(
        &mut self,
        kept: &mut Option<Box<Waiting>>,
        step: &'r Step,
        frame: &Frame,
        aim: &Aim,
        event: &Event,
        response: &mut Response,
    ) -> Poll<D> {
        match &step.does {
            Does::Attack(attack) => self.start_attacks(kept, attack, frame, aim.targets, &aim.circumstances, response),
            _ => self.other_step(kept, step, frame, *aim, event, response),
        }
    }

    #[inline(always)]
    pub(super) fn start_attacks(
        &mut self,
        kept: &mut Option<Box<Waiting>>,
        step: &'r AttackStep,
        frame: &Frame,
        targets: &[Target],
        circumstances: &Circumstances,
        response: &mut Response,
    ) -> Poll<D> {
        let mut result = Ok(());
        for target in targets {
            let engine = Engine::new(self.fight, self.driver);
            if let Err((wait, one)) = engine.start_attack::<true>(step, frame, *target, circumstances, response) {
                result = Err(wait);
                if let Waiting::Attacks(all) = &mut **kept.get_or_insert_with(|| Box::new(Waiting::Attacks(Vec::new())))
                {
                    all.push(*one);
                }
            }
        }
        result
    }

    #[inline(never)]
    fn other_step(
        &mut self,
        kept: &mut Option<Box<Waiting>>,
        step: &'r Step,
        frame: &Frame,
        aim: Aim,
        event: &Event,
        response: &mut Response,
    ) -> Poll<D> {
        let (result, waiting) = match &step.does {
            Does::Save(_) | Does::Damage(_) | Does::Heal(_) | Does::TempHp(_) => {
                let comes_once = matches!(&step.does, Does::Save(save) if save.once_a_turn);
                let fresh = comes_once.then(|| self.first_time_this_turn(aim.targets, frame));
                let targets = fresh.as_deref().unwrap_or(aim.targets);
                let mut area = Area::new(self.fight, &step.does, frame, targets, aim.circumstances, event);
                (self.area(&mut area, step, frame, event, response), Waiting::Area(area))
            }
            Does::Check(_)
            | Does::Roll(_)
            | Does::Strike(_)
            | Does::Do(Verb::Use | Verb::Again | Verb::Escape | Verb::Dispel)
                if !aim.targets.is_empty() =>
            {
                let mut branch = Branch {
                    targets: aim.targets.to_vec(),
                    check: None,
                    succeeded: None,
                    rolled: None,
                    run: Run::default(),
                };
                (self.branch(&mut branch, step, frame, aim, event, response), Waiting::Branch(branch))
            }
            _ => return self.plain_step(step, frame, aim, event, response),
        };
        result.inspect_err(|_| *kept = Some(Box::new(waiting)))
    }

    #[inline(never)]
    fn resume_step(
        &mut self,
        waiting: &mut Waiting,
        step: &'r Step,
        frame: &Frame,
        aim: Aim,
        event: &Event,
        response: &mut Response,
    ) -> Poll<D> {
        match (waiting, &step.does) {
            (Waiting::Attacks(attacks), Does::Attack(attack)) => {
                let mut result = Ok(());
                attacks.retain_mut(|one| {
                    self.attack(one, attack, frame, response).map_err(|wait| result = Err(wait)).is_err()
                });
                result
            }
            (Waiting::Area(area), _) => self.area(area, step, frame, event, response),
            (Waiting::Branch(branch), _) => self.branch(branch, step, frame, aim, event, response),
            (Waiting::Attacks(_), _) => Ok(()),
        }
    }

    /// Those whom an ability has not yet reached in this turn. From now on it has.
    pub(super) fn first_time_this_turn(&mut self, targets: &[Target], frame: &Frame) -> Vec<Target> {
        let (ability, mut fresh) = (frame.origin.ability, targets.to_vec());
        fresh.retain(|target| !self.fight.creature(target.who).used.contains(&ability));
        fresh.iter().for_each(|target| self.fight.mark_used(target.who, ability));
        fresh
    }

    /// The targets whose HP a pool covers, from the weakest up.
    fn covered(&self, targets: &[Target], mut pool: i32) -> Vec<Target> {
        let (hp, mut covered) = (|target: &Target| self.fight.creature(target.who).vitals.hp, targets.to_vec());
        covered.sort_by_key(hp);
        covered.retain(|target| {
            pool = pool.saturating_sub(hp(target));
            pool >= 0
        });
        covered
    }

    fn targets_of(&self, step: &Step, frame: &Frame, targets: &[Target], event: &Event) -> SmallVec<[Target; 4]> {
        let fits = |target: Who| self.fight.all_hold(&step.only_if, Scope { frame, event, target });
        match step.to {
            Whom::Target => targets.iter().filter(|target| fits(target.who)).copied().collect(),
            other => {
                let first = targets.first().map_or(event.target, |target| target.who);
                fits(first).then(|| Scope::new(frame, event).who(other).into()).into_iter().collect()
            }
        }
    }

    fn branch(
        &mut self,
        branch: &mut Branch,
        step: &'r Step,
        frame: &Frame,
        aim: Aim,
        event: &Event,
        response: &mut Response,
    ) -> Poll<D> {
        let scope = Scope::new(frame, event);
        let succeeded = match (branch.succeeded, &step.does) {
            (Some(succeeded), _) => succeeded,
            (None, Does::Check(check)) => {
                let bonus = self.fight.number(&check.bonus, scope);
                let test = Test::Check { bonus, dc: self.fight.number(&check.dc, scope) };
                let (d20, answers) =
                    branch.check.get_or_insert_with(|| (D20::new(test, Circumstances::default()), Response::default()));
                let mut own = self.fight.event(frame, frame.bearer);
                (own.source, own.check) = (frame.bearer, check.ability);
                own.nature.trained = check.ability.is_some_and(|it| self.fight.is_trained(frame.bearer, it, bonus));
                let Some(verdict) = self.d20(d20, &mut own, answers)? else { return Ok(()) };
                verdict.outcome.roller_succeeds()
            }
            (None, Does::Roll(roll)) => {
                let formula = self.fight.formula(&roll.dice, scope);
                let Some(total) = self.own_dice(&formula, DiceFor::Own, frame)? else { return Ok(()) };
                branch.rolled = Some(total);
                if roll.weakest_first {
                    branch.targets = self.covered(&branch.targets, total);
                }
                total >= self.fight.number(&roll.at_least, scope)
            }
            (None, Does::Do(Verb::Escape)) => {
                let held = branch.targets.first().map_or(frame.bearer, |target| target.who);
                return self.escape(&mut branch.check, frame, held);
            }
            (None, Does::Do(Verb::Dispel)) => {
                return self.dispel(&mut branch.check, branch.rolled.get_or_insert(0), frame, &branch.targets);
            }
            (None, _) => true,
        };
        (branch.succeeded, branch.check) = (Some(succeeded), None);
        let aim = Aim { targets: &branch.targets, ..aim };
        let (definition, mut frame) = (self.fight.rulebook.definition(frame.origin.ability), *frame);
        let steps = match step.does {
            Does::Strike(ref word) => {
                let Some(weapon) = self.fight.weapon(frame.bearer, word) else { return Ok(()) };
                frame = Frame { depth: frame.depth, ..self.fight.frame(frame.bearer, weapon) };
                &self.fight.rulebook.definition(weapon).then
            }
            Does::Do(Verb::Again) => {
                (frame.origin.part, frame.bearer) = (0, frame.caster);
                definition.steps(true)
            }
            Does::Do(_) => &definition.then,
            _ => step.branches()[usize::from(!succeeded)],
        };
        frame.count = branch.rolled.unwrap_or(frame.count);
        self.run_steps(&mut branch.run, steps, &frame, aim, event, response)
    }

    /// `None` if the roll was cancelled.
    pub(super) fn own_dice(
        &mut self,
        formula: &Formula,
        purpose: DiceFor,
        frame: &Frame,
    ) -> Result<Option<i32>, D::Wait> {
        let event = self.fight.event(frame, frame.bearer);
        let need = DiceNeed { purpose, formula, by: frame.bearer, event: &event, offers: &[] };
        Ok(if let Reply::Rolled(rolled) = self.driver.dice(self.fight, &need)? { Some(rolled.total()) } else { None })
    }

    /// A step that does not fork. It rolls at most one thing, before it changes anything.
    fn plain_step(
        &mut self,
        step: &'r Step,
        frame: &Frame,
        aim: Aim,
        event: &Event,
        response: &mut Response,
    ) -> Poll<D> {
        let scope = Scope::new(frame, event);
        let Some(first) =
            aim.targets.first().map(|target| target.who).or((step.only_if.is_empty()).then_some(event.target))
        else {
            return Ok(());
        };
        let mut rolled = |amount: &Amount| {
            let formula = self.fight.formula(amount, scope);
            if formula.has_dice() {
                self.own_dice(&formula, DiceFor::Offer, frame)
            } else {
                Ok(Some(self.fight.number(amount, scope)))
            }
        };
        match &step.does {
            Does::AddToRoll(amount) | Does::SubtractFromRoll(amount) => {
                let sign = if matches!(step.does, Does::AddToRoll(_)) { 1 } else { -1 };
                let amount = sign * rolled(amount)?.unwrap_or(0);
                response.change().added.push(Added { origin: frame.origin, amount });
            }
            Does::ReduceDamage(amount) => {
                let (amount, changes) = (rolled(amount)?.unwrap_or(0).max(0), response.change());
                changes.reduced_by = changes.reduced_by.saturating_add(amount);
            }
            Does::Spend(name) => {
                let pool = self.fight.profile(frame.bearer).pool(name).map(|place| (place as u16, 1));
                self.fight.pay(frame.bearer, &Price { pool, ..Price::default() });
            }
            Does::Regain(regain) => self.regain(regain, scope),
            Does::Do(verb @ (Verb::Reroll | Verb::RerollHigher | Verb::RerollLower)) => {
                let mut formula = Formula::default();
                formula.add_dice(&D20_DIE);
                let face = self.own_dice(&formula, DiceFor::Reroll { inverted: aim.inverted }, frame)?;
                response
                    .change()
                    .rerolls
                    .extend(face.map(|face| (face.clamp(1, 20) as u8, *verb != Verb::RerollLower)));
                response.change().verbs.extend(face.and(Some(*verb).filter(|verb| *verb == Verb::Reroll)));
            }
            Does::D20AtLeast(face) => {
                let floor = &mut response.change().floor;
                *floor = floor.filter(|(higher, _)| higher >= face).or(Some((*face, frame.origin)));
            }
            Does::Decoy(ac) => response.change().decoy = Some(self.fight.number(ac, scope)),
            Does::SetCount(amount) => self.set_count(frame, self.fight.number(amount, scope)),
            Does::Do(Verb::Drop) => aim.targets.iter().for_each(|target| self.strike_down(target.who)),
            Does::Count(change) => self.count(frame, *change),
            Does::Do(Verb::End) => self.end(frame),
            Does::Do(Verb::Dismiss) => self.dismiss(frame),
            Does::Do(Verb::EndForm) => aim.targets.iter().for_each(|target| self.end_form(target.who)),
            Does::Do(Verb::RestoreMaxHp) => {
                let is_a_drain = |effect: &Effect| effect.max_hp_change < 0 && effect.frame.origin.part != 0;
                for target in aim.targets {
                    self.lift(target.who, true, is_a_drain);
                }
            }
            Does::Do(Verb::RestoreScores) => {
                let rulebook = self.fight.rulebook;
                let lowers = |it: &Effect| rulebook.lasting(it.frame.origin).is_some_and(|it| it.lowers.is_some());
                for target in aim.targets {
                    self.lift(target.who, true, lowers);
                }
            }
            Does::Lift(names) => aim.targets.iter().for_each(|target| self.lift_named(target.who, names)),
            Does::Exhaustion(levels) => aim.targets.iter().for_each(|target| self.exhaust(target.who, *levels)),
            Does::Do(verb @ (Verb::Kill | Verb::Revive | Verb::Stabilize)) => {
                aim.targets.iter().for_each(|target| self.settle(target.who, *verb))
            }
            Does::Do(verb) => response.change().verbs.push(*verb),
            Does::Remove(conditions) => {
                aim.targets.iter().for_each(|target| self.remove_conditions(target.who, *conditions))
            }
            Does::Apply(lasting) => {
                let origin = self.fight.rulebook.origin_of(frame.origin.ability, lasting);
                let count = match &lasting.lowers {
                    Some(drain) => self.own_dice(&self.fight.formula(&drain.by, scope), DiceFor::Own, frame)?,
                    None => Some(frame.count),
                };
                let Some(count) = count else { return Ok(()) };
                for target in aim.targets {
                    self.apply(&Frame { origin, bearer: target.who, count, ..*frame }, event);
                }
            }
            Does::ByHand(words) | Does::Story(words) => {
                self.note(Note::ByHand { origin: frame.origin, who: frame.bearer, target: first, words })
            }
            _ => {}
        }
        Ok(())
    }

    /// Kills with no damage, unless a ward stands in the way.
    fn slay(&mut self, who: Who) {
        let ward = self.fight.given(who, Gives::NoInstantDeath, &Event::of(who));
        match ward.filter(|_| self.fight.creature(who).vitals.is_up()) {
            Some((ward, modifier)) if modifier.once => self.end(&ward),
            Some(_) => {}
            None => self.kill(who),
        }
    }

    fn settle(&mut self, who: Who, verb: Verb) {
        let creature = self.fight.creature(who);
        let life = match (verb, creature.vitals.life) {
            _ if creature.is_nobody() => return,
            (Verb::Kill, _) => return self.slay(who),
            (Verb::Revive, Life::Dead) => Life::Up,
            (Verb::Stabilize, Life::Dying) => Life::Stable,
            _ => return,
        };
        self.fight.change(who, |creature| creature.vitals.settle(life));
        self.note(Note::Rose(who));
    }
}
