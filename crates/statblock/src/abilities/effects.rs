//! Which effect a clause adds to, and when that effect ends.

use std::sync::Arc;

use buckler_fifth::language::{
    Change, Does, Lasting, Modifier, Part, Predicate, State, Step, Until, Verb, Whom, Window,
};
use buckler_rules::d20::{Condition, Conditions};

use super::Reading;
use super::reader::{Place, Reader};

/// What a sentence has said of effects so far.
#[derive(Clone, Default)]
pub(super) struct InHand {
    /// It adds to an effect of an earlier sentence: "while poisoned, …".
    extends: bool,
    /// How many effects it has laid.
    laid: usize,
    /// Whom the last of them is on, while more clauses can add to it.
    open: Option<Whom>,
    /// A duration that came before its effects.
    until: Option<Until>,
}

impl InHand {
    /// The effect has been given its end, so a further clause lays another.
    pub fn close(&mut self) {
        self.open = None;
    }

    pub fn start_anew(&mut self) {
        *self = Self { until: self.until, ..Self::default() };
    }
}

impl Reader<'_> {
    /// The effect that the subject is given: the one in hand, or else a new one.
    pub(super) fn effect(&mut self) -> Option<&mut Lasting> {
        let (subject, is_conditional) = (self.subject, !self.sentence.only_if.is_empty());
        let InHand { extends, open, until, .. } = self.sentence.effects;
        if open == Some(subject) {
            return self.last_effect();
        }
        if extends && !is_conditional {
            let is_theirs = self.effect_steps()?.next()?.to == subject;
            return self.last_effect().filter(|_| is_theirs);
        }
        if self.place == Place::Afterwards && !is_conditional {
            return None;
        }
        // What only some targets get cannot be part of the effect that all of them do, but lasts as long.
        let until = if extends { self.last_effect()?.until } else { until };
        self.step(Lasting { until, ..Lasting::default() }.into())?;
        if extends {
            self.tie_to_poison();
        }
        self.sentence.effects.open = Some(subject);
        self.sentence.effects.laid += 1;
        self.last_effect()
    }

    /// The steps that lay an effect, from the last back. A fall is none, since it lasts until someone stands up.
    fn effect_steps(&mut self) -> Option<impl Iterator<Item = &mut Step>> {
        let has_one = |steps: &Vec<Step>| steps.iter().any(lays_an_effect);
        let steps = if self.steps().is_some_and(|steps| has_one(steps)) {
            self.steps()?
        } else if self.has_met_save {
            &mut self.out.failure
        } else {
            &mut self.out.then
        };
        Some(steps.iter_mut().rev().filter(|step| lays_an_effect(step)))
    }

    pub(super) fn last_effect(&mut self) -> Option<&mut Lasting> {
        self.effect_steps()?.next().and_then(lasting_of)
    }

    /// Gives the subject a modifier: for good in a trait, and otherwise for as long as an effect lasts.
    pub(super) fn give(&mut self, modifier: Modifier) -> Option<()> {
        match self.place {
            Place::Passive if self.subject == Whom::Bearer => self.out.modifiers.push(modifier),
            _ => self.effect()?.modifiers.push(modifier),
        }
        Some(())
    }

    pub(super) fn impose(&mut self, conditions: Conditions) -> Option<()> {
        if self.place == Place::Passive {
            return self.give(Change::Includes(conditions).into());
        }
        let lasting = conditions.without(Condition::Prone);
        if !lasting.is_empty() {
            let effect = self.effect()?;
            effect.conditions = effect.conditions.union(lasting);
        }
        if conditions.contains(Condition::Prone) {
            self.step(Lasting::of(Conditions::EMPTY.with(Condition::Prone)).into())?;
        }
        Some(())
    }

    /// The sentence is about the effect before it, whether it says so first or last.
    pub(super) fn extend(&mut self) -> Option<()> {
        self.last_effect()?;
        match self.sentence.effects {
            InHand { open: Some(_), laid: 1, .. } if !self.sentence.only_if.is_empty() => {
                let until = self.effect_steps()?.nth(1).and_then(lasting_of)?.until;
                self.last_effect()?.until = until;
                self.tie_to_poison();
            }
            InHand { open: Some(_), .. } => self.join_last_effects()?,
            _ => self.sentence.effects.extends = true,
        }
        Some(())
    }

    /// An effect that lasts as long as a poison is laid only if the poison has taken.
    fn tie_to_poison(&mut self) -> Option<()> {
        let mut steps = self.effect_steps()?;
        let (last, earlier) = (steps.next()?, steps.next().and_then(lasting_of)?);
        let is_poisoned = Predicate::Target(State::Is(Condition::Poisoned));
        let is_tied = earlier.conditions.contains(Condition::Poisoned) && !last.only_if.contains(&is_poisoned);
        last.only_if.extend(is_tied.then_some(is_poisoned));
        Some(())
    }

    fn join_last_effects(&mut self) -> Option<()> {
        let last = self.last_effect()?.clone();
        let earlier = self.effect_steps()?.nth(1).and_then(lasting_of)?;
        earlier.conditions = earlier.conditions.union(last.conditions);
        earlier.modifiers.extend(last.modifiers);
        earlier.triggers.extend(last.triggers);
        let steps = self.steps()?;
        steps.remove(steps.iter().rposition(lays_an_effect)?);
        self.sentence.effects = InHand { extends: true, ..InHand::default() };
        Some(())
    }

    pub(super) fn time(&mut self, until: Until) -> Option<()> {
        match self.sentence.effects {
            InHand { open: None, extends: false, laid: 0, until: None } => self.sentence.effects.until = Some(until),
            InHand { open: Some(_), .. } | InHand { extends: true, .. } => {
                self.last_effect()?.until = Some(until);
                self.sentence.effects.close();
            }
            _ => return None,
        }
        Some(())
    }

    /// `None` if a duration has been left with nothing to time, and so belongs to something that was not seen.
    pub(super) fn close_effects(&mut self) -> Option<()> {
        let InHand { laid, until, open, .. } = self.sentence.effects;
        // In "frightened for 1 minute and can't take reactions", the one end is for both.
        let are_on_one = self.effect_steps()?.take(2).all(|step| Some(step.to) == open);
        if laid > 1 && are_on_one && self.last_effect().is_some_and(|last| is_endless(last)) {
            self.join_last_effects()?;
        }
        self.sentence.effects = InHand::default();
        (until.is_none() || laid > 0).then_some(())
    }
}

fn lays_an_effect(step: &Step) -> bool {
    matches!(&step.does, Does::Apply(lasting) if lasting.conditions != Conditions::EMPTY.with(Condition::Prone))
}

fn lasting_of(step: &mut Step) -> Option<&mut Lasting> {
    if let Does::Apply(lasting) = &mut step.does { Some(Arc::make_mut(lasting)) } else { None }
}

fn is_endless(lasting: &Lasting) -> bool {
    let has = |condition| lasting.conditions.contains(condition);
    let mut ends_itself = lasting.modifiers.iter().any(|modifier| modifier.once);
    for trigger in &lasting.triggers {
        Part::Trigger(trigger).walk(&mut |part| {
            ends_itself |= matches!(part, Part::Step(Step { does: Does::Do(Verb::End | Verb::Dismiss), .. }));
        });
    }
    let ends = lasting.until.is_some() || lasting.repeats.is_some() || lasting.escape.is_some() || ends_itself;
    let is_cut_short = lasting.ends_on_damage || lasting.while_user_lives || lasting.while_user_acts;
    let has_a_known_end = has(Condition::Prone) || has(Condition::Grappled) || has(Condition::Petrified);
    !ends && !is_cut_short && !has_a_known_end
}

/// Whether a later save can end an effect.
pub(super) fn can_be_shaken_off(lasting: &Lasting) -> bool {
    let ends_it = |step: &Step| step.does == Does::Do(Verb::End);
    let mut steps = lasting.triggers.iter().flat_map(|trigger| &trigger.then);
    lasting.repeats.is_some()
        || steps.any(|step| matches!(&step.does, Does::Save(save) if save.otherwise.iter().any(ends_it)))
}

pub(super) fn has_an_endless_one(reading: &Reading) -> bool {
    let in_triggers = reading.triggers.iter().flat_map(|trigger| &trigger.then);
    let mut steps = reading.then.iter().chain(&reading.failure).chain(&reading.success).chain(in_triggers);
    !reading.concentration
        && reading.rounds.is_none()
        && steps.any(|step| matches!(&step.does, Does::Apply(lasting) if is_endless(lasting)))
}

/// The steps that follow when a save that comes once more is failed again.
pub(super) fn second_failure(failure: &mut [Step]) -> Option<&mut Vec<Step>> {
    let first = failure.iter_mut().rfind(|step| lays_an_effect(step)).and_then(lasting_of)?;
    let stage = first.triggers.iter_mut().find(|it| matches!(it.on, Window::Ended | Window::TurnEnd))?;
    if let Does::Save(save) = &mut stage.then.first_mut()?.does { Some(&mut save.then) } else { None }
}
