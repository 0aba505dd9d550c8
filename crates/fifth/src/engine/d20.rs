//! A d20, from what is spent before it to its verdict.

use buckler_rules::d20::{Ability, Edge, RuleSet, SaveOutcome};
use serde::{Deserialize, Serialize};

use super::{
    Breakdown, Cause, Circumstances, D20Need, Driver, Engine, Event, Fight, Note, Origin, OtherDice, Outcome, Reply,
    Response, Ruling, Why, modifiers::window_bit,
};
use crate::language::{Part, Predicate, Verb, Window};
use crate::sparse::is_default;

/// Stands for the face behind a total, which is taken to be neither a natural 1 nor a critical.
const NO_NATURAL_FACE: u8 = 2;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct D20 {
    pub test: Test,
    #[serde(default, skip_serializing_if = "is_default")]
    pub circumstances: Circumstances,
    #[serde(default, skip_serializing_if = "is_default")]
    pub own: OwnTerms,
    #[serde(default, skip_serializing_if = "is_default")]
    pub thrown: Option<Thrown>,
    /// It was settled with no roll.
    #[serde(default, skip_serializing_if = "is_default")]
    pub unrolled: Option<Unrolled>,
}

sparse! {
    /// What the step that calls for a roll gives the roller.
    #[derive(Copy)]
    pub struct OwnTerms {
        pub advantage: bool,
        pub disadvantage: bool,
        pub fails: bool,
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Test {
    Attack {
        bonus: i32,
        crit_on: u32,
    },
    Save {
        ability: Ability,
        dc: i32,
        purpose: Purpose,
    },
    DeathSave,
    /// The source's own ability check.
    Check {
        bonus: i32,
        dc: i32,
    },
    /// A monster's check against the target's static number.
    Passive {
        bonus: i32,
        passive: i32,
    },
}

/// What a save is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Purpose {
    /// It decides how much damage is taken, so Massive Damage bears on it.
    Damage,
    Effect,
    /// It is part of the saver's own ability.
    Own,
    /// To end the effect that it is against.
    Repeat,
    Concentration,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Unrolled {
    Ruled(Outcome),
    /// A modifier fails it.
    Fails,
}

/// A driver's answer to a d20, in the terms of whoever holds it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Faces {
    /// The second is 0 if there is only one.
    pub rolls: [u8; 2],
    /// What each of [`D20Need::other_dice`] came to.
    pub others: Vec<i32>,
    pub how: How,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum How {
    Real,
    App,
    Foretold,
    /// The player gave only this total, with their own bonuses in it.
    Totalled(i32),
}

impl How {
    /// Whether its faces were really thrown, by a player or by the app.
    pub fn is_thrown(self) -> bool {
        matches!(self, Self::Real | Self::App)
    }
}

/// A d20 on the table, which triggers may still change.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Thrown {
    pub rules: RuleSet,
    pub rolls: [u8; 2],
    /// The one of them that counts.
    pub kept: u8,
    #[serde(default, skip_serializing_if = "is_default")]
    pub added: Vec<Added>,
    pub how: How,
}

/// What an ability's dice added to a roll, in the terms of ordinary 5e.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Added {
    pub origin: Origin,
    pub amount: i32,
}

/// How a d20 came out.
#[derive(Clone, Copy)]
pub(super) struct Verdict {
    pub outcome: Outcome,
    /// The holder's face, if a die was rolled.
    pub face: Option<u32>,
    pub evasion: bool,
}

impl Thrown {
    #[inline(always)]
    fn new(faces: &Faces, breakdown: &Breakdown) -> Self {
        let ([first, second], edge) = (faces.rolls, breakdown.edge());
        let (second, kept) = match faces.how {
            How::Totalled(_) => (second, NO_NATURAL_FACE),
            _ if edge == Edge::None || second == 0 => (0, first),
            _ => (second, edge.keep(first.into(), second.into()) as u8),
        };
        Self { rules: breakdown.rules, rolls: [first, second], kept, added: Vec::new(), how: faces.how }
    }

    /// Takes in the other dice, or all that a player's total has over the roll's own modifier.
    #[cold]
    fn add(&mut self, dice: &[OtherDice], totals: &[i32], breakdown: Breakdown) {
        if let How::Totalled(total) = self.how {
            let amount = breakdown.mirror(total - i32::from(NO_NATURAL_FACE) - breakdown.modifier());
            return self.added.push(Added { origin: Origin::default(), amount });
        }
        self.added
            .extend(dice.iter().zip(totals).map(|(it, total)| Added { origin: it.origin, amount: it.sign * total }));
    }

    /// The holder's face that counts, after any rerolls and floor.
    #[inline(always)]
    pub fn face(&self, response: &Response, breakdown: &Breakdown) -> u32 {
        let keep = |face: u8, &(new, higher): &(u8, bool)| {
            if higher != breakdown.is_inverted() { face.max(new) } else { face.min(new) }
        };
        let Some(changes) = response.get() else { return self.kept.into() };
        let face = changes.rerolls.iter().fold(self.kept, keep).into();
        let face = match self.rolls {
            [first, second] if second > 0 && changes.verbs.contains(&Verb::Reroll) => {
                breakdown.edge().keep(face, if first == self.kept { second } else { first }.into())
            }
            _ => face,
        };
        match changes.floor.filter(|_| !matches!(self.how, How::Totalled(_))) {
            Some((least, _)) if breakdown.is_inverted() => face.min(21_u8.saturating_sub(least).max(1).into()),
            Some((least, _)) => face.max(least.min(20).into()),
            None => face,
        }
    }

    pub fn all_added<'a>(&'a self, response: &'a Response) -> impl Iterator<Item = &'a Added> {
        self.added.iter().chain(response.get().map_or(&[][..], |changes| &changes.added))
    }

    /// What has been added to the holder's total.
    #[inline(always)]
    pub fn extra(&self, response: &Response, breakdown: &Breakdown) -> i32 {
        if self.added.is_empty() && response.get().is_none() {
            return 0;
        }
        breakdown.mirror(self.all_added(response).map(|added| added.amount).sum())
    }
}

impl D20 {
    #[inline]
    pub fn new(test: Test, circumstances: Circumstances) -> Self {
        Self { test, circumstances, own: OwnTerms::default(), thrown: None, unrolled: None }
    }

    #[inline]
    pub fn is_open(&self) -> bool {
        self.thrown.is_none() && self.unrolled.is_none()
    }

    /// How it stands, with `shift` added to the ordinary roll.
    #[inline(always)]
    pub fn outcome(&self, response: &Response, breakdown: &Breakdown, shift: i32) -> Outcome {
        let rolled = match (self.unrolled, &self.thrown) {
            (Some(Unrolled::Ruled(outcome)), _) => outcome,
            (None, Some(thrown)) => breakdown
                .outcome(thrown.face(response, breakdown), thrown.extra(response, breakdown) + breakdown.mirror(shift)),
            _ => Outcome::Save(SaveOutcome::Landed),
        };
        let is_a_result = |verb: &&Verb| matches!(verb, Verb::Succeed | Verb::Fail);
        let forced = response.get().and_then(|changes| changes.verbs.iter().rfind(is_a_result));
        forced.map_or(rolled, |verb| rolled.forced(*verb == Verb::Succeed))
    }

    /// The windows that are open while it stands as it does.
    #[inline]
    fn windows(&self, outcome: Outcome, response: &Response) -> u32 {
        let window = match (self.test, outcome.roller_succeeds()) {
            (Test::Attack { .. }, _) if response.decoy().is_some() => return 0,
            (Test::Attack { .. }, true) => window_bit(Window::Hit),
            (Test::Attack { .. }, false) => window_bit(Window::Missed),
            (Test::Save { .. }, true) => window_bit(Window::Saved),
            (Test::Save { .. }, false) => window_bit(Window::FailedSave),
            _ => 0,
        };
        // With no die, only a failure itself can be answered.
        if self.unrolled.is_some() {
            window & window_bit(Window::FailedSave)
        } else {
            window | window_bit(Window::Rolled)
        }
    }
}

impl Fight<'_> {
    /// Whether anything but its outcome can come of a d20's face.
    pub fn face_matters(&self, d20: &D20, event: &Event) -> bool {
        let asks_the_margin = |part: Part| matches!(part, Part::Predicate(Predicate::FailedBy5));
        let own = match d20.test {
            Test::DeathSave => return true,
            Test::Save { .. } if self.rulebook.definition(event.origin.ability).has(asks_the_margin) => return true,
            Test::Attack { .. } => window_bit(Window::Hit) | window_bit(Window::Missed),
            Test::Save { .. } => window_bit(Window::Saved) | window_bit(Window::FailedSave),
            Test::Check { .. } | Test::Passive { .. } => 0,
        };
        self.is_heard(own | window_bit(Window::Rolled), event)
    }
}

impl<'r, D: Driver> Engine<'_, 'r, D> {
    /// `None` if it was cancelled.
    pub(super) fn d20(
        &mut self,
        d20: &mut D20,
        event: &mut Event,
        response: &mut Response,
    ) -> Result<Option<Verdict>, D::Wait> {
        self.d20_if::<false>(d20, event, response)
    }

    #[inline(always)]
    pub(super) fn d20_if<const QUIET: bool>(
        &mut self,
        d20: &mut D20,
        event: &mut Event,
        response: &mut Response,
    ) -> Result<Option<Verdict>, D::Wait> {
        self.driver.enter(self.fight, Cause::Stage("d20"));
        let verdict = self.roll_and_answer::<QUIET>(d20, event, response);
        self.driver.leave();
        verdict
    }

    #[inline(always)]
    fn roll_and_answer<const QUIET: bool>(
        &mut self,
        d20: &mut D20,
        event: &mut Event,
        response: &mut Response,
    ) -> Result<Option<Verdict>, D::Wait> {
        match self.driver.ruling() {
            Some(Ruling::Cancelled) => return Ok(None),
            Some(Ruling::Forced(outcome)) => {
                d20.unrolled = Some(Unrolled::Ruled(outcome));
                response.get_mut().into_iter().for_each(|changes| changes.firing = None);
            }
            None => {}
        }
        let handed = self.driver.is_handed();
        loop {
            if !QUIET {
                self.resume_trigger(event, response)?;
            }
            let breakdown = self.fight.work_out::<QUIET>(d20, event, response, handed);
            if d20.is_open() {
                match self.throw::<QUIET>(d20, event, response, &breakdown)? {
                    Some(true) => {}
                    Some(false) => continue,
                    None => return Ok(None),
                }
            }
            let outcome = d20.outcome(response, &breakdown, 0);
            let windows = d20.windows(outcome, response);
            if !QUIET
                && self.fight.is_heard(windows, event)
                && self.next_trigger(windows, event, response, Some((d20, &breakdown)))?
            {
                continue;
            }
            close_window(response);
            if matches!(d20.test, Test::Save { .. }) && !outcome.roller_succeeds() && d20.unrolled.is_none() {
                event.nature.failed_by_5 = !d20.outcome(response, &breakdown, 4).roller_succeeds();
            }
            self.note(Note::Rolled { d20, event, response, breakdown: &breakdown, outcome });
            if !QUIET && response.get().is_some() && !outcome.roller_succeeds() {
                self.refund_uses(response);
            }
            let face =
                d20.thrown.as_ref().filter(|_| d20.unrolled.is_none()).map(|thrown| thrown.face(response, &breakdown));
            if breakdown.uses_any_up {
                self.use_up_reasons(d20, event, response, breakdown);
            }
            return Ok(Some(Verdict { outcome, face, evasion: breakdown.terms.evasion }));
        }
    }

    fn use_up_reasons(&mut self, d20: &D20, event: &Event, response: &Response, breakdown: Breakdown) {
        for reason in self.fight.reasons(d20, event, response, &breakdown) {
            if let Why::Ability { origin, bearer, once: true } = reason.why {
                self.use_up(bearer, origin);
            }
        }
    }

    /// Says whether the die was thrown, or something was spent first that changes its terms. `None` if it was cancelled.
    #[inline(always)]
    fn throw<const QUIET: bool>(
        &mut self,
        d20: &mut D20,
        event: &mut Event,
        response: &mut Response,
        breakdown: &Breakdown,
    ) -> Result<Option<bool>, D::Wait> {
        if breakdown.terms.fails {
            self.driver.await_earlier_work(event.target)?;
            d20.unrolled = Some(Unrolled::Fails);
            return Ok(Some(true));
        }
        let Some(offers) = self.offers_beside::<QUIET>(Window::BeforeRoll, event, response, Some((d20, breakdown)))?
        else {
            return Ok(Some(false));
        };
        let other_dice = &if !QUIET && breakdown.has_dice {
            self.fight.other_dice(d20, event, response, *breakdown)
        } else {
            Vec::new()
        };
        match self.driver.d20(self.fight, &D20Need { d20, event, response, breakdown, other_dice, offers: &offers })? {
            Reply::Rolled(faces) => {
                let thrown = d20.thrown.insert(Thrown::new(&faces, breakdown));
                if !other_dice.is_empty() || matches!(faces.how, How::Totalled(_)) {
                    thrown.add(other_dice, &faces.others, *breakdown);
                }
                event.nature.advantage = breakdown.terms.edge() == Edge::Advantage;
                Ok(Some(true))
            }
            Reply::Take(place) => {
                self.fire(offers[place], event, response, breakdown.is_inverted()).map(|()| Some(false))
            }
            Reply::Extra(_) | Reply::Cancelled => Ok(None),
        }
    }
}

#[inline]
pub(super) fn close_window(response: &mut Response) {
    if let Some(changes) = response.get_mut() {
        changes.passed.clear();
    }
}
