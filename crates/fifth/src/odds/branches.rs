//! The driver itself. It follows a script of answers, and then moves the script on like an odometer.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::convert::Infallible;

use buckler_dice::Expr;
use buckler_rules::d20::{Conditions, Damage, DamageType, Edge};

use super::{Error, Offers, left_out};
use crate::engine::{
    AbilityId, Breakdown, ChoiceNeed, D20Need, DiceFor, DiceNeed, Driver, Event, Faces, Fight, How, Mitigation, Note,
    Offer, OtherDice, Outcome, Reply, Test, Who,
};

/// Ways for something to come out, each with its weight.
pub(super) type Weighted<T> = Vec<(T, u64)>;

/// Damage that has not been rolled.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Unrolled {
    pub dice: Expr,
    pub mitigation: Mitigation<'static>,
}

/// What has happened along one branch.
#[derive(Default)]
pub(super) struct Path {
    pub foretold: Option<u8>,
    /// The abilities that have been taken this round without a reaction.
    pub taken: Vec<AbilityId>,
    /// All that the target takes.
    pub damage: Vec<Unrolled>,
    /// Dice that have been asked for and have not yet reached anyone, the latest last.
    in_the_air: Vec<Expr>,
    outcome: Option<Outcome>,
    was_immune: bool,
    was_affected: bool,
}

/// What has happened along any branch.
#[derive(Default)]
pub(super) struct Seen {
    pub taken: BTreeSet<AbilityId>,
    pub declined: BTreeSet<AbilityId>,
    pub immune: Conditions,
}

/// A need with several answers, and the one that is being followed.
struct Fork {
    /// Each is a d20's face, if one is wanted, and the total of other dice.
    answers: Weighted<(u8, i32)>,
    followed: usize,
}

pub(super) struct Branches<'a> {
    pub path: Path,
    pub seen: Seen,
    /// Damage comes off HP at its average, so that what depends on it is played.
    pub deals_averages: bool,
    target: Who,
    offers: &'a Offers,
    script: Vec<Fork>,
    reached: usize,
    failure: Option<Error>,
    /// The replays that may still be made.
    budget: u32,
}

impl Path {
    pub fn new(foretold: Option<u8>, taken: Vec<AbilityId>) -> Self {
        Self { foretold, taken, ..Self::default() }
    }

    /// That of the first attack on the target, or of its first save. What it is wholly immune to does not land.
    pub fn outcome(&self) -> Option<Outcome> {
        let came_to_nothing = self.was_immune && !self.was_affected && self.damage.is_empty();
        self.outcome.map(|it| if came_to_nothing && matches!(it, Outcome::Save(_)) { it.forced(true) } else { it })
    }
}

impl<'a> Branches<'a> {
    pub fn new(target: Who, offers: &'a Offers, budget: u32) -> Self {
        let (path, seen) = Default::default();
        Self {
            path,
            seen,
            deals_averages: false,
            target,
            offers,
            script: Vec::new(),
            reached: 0,
            failure: None,
            budget,
        }
    }

    /// Calls `play` once for every branch, and adds up the weights of those that it gives the same result for.
    pub fn each<T: PartialEq>(&mut self, mut play: impl FnMut(&mut Self) -> T) -> Result<Weighted<T>, Error> {
        let (mut results, mut denominator) = (Weighted::new(), 1_u64);
        loop {
            self.budget = self.budget.checked_sub(1).ok_or(Error::TooManyBranches)?;
            self.reached = 0;
            let result = play(self);
            self.failure.take().map_or(Ok(()), Err)?;

            let (ways, out_of) = self.chance().ok_or(Error::TooManyBranches)?;
            let scale = out_of / gcd(denominator, out_of);
            denominator = denominator.checked_mul(scale).ok_or(Error::TooManyBranches)?;
            results.iter_mut().for_each(|(_, weight)| *weight *= scale);
            tally(&mut results, result, ways * (denominator / out_of));

            while self.script.pop_if(|fork| fork.followed + 1 == fork.answers.len()).is_some() {}
            let Some(last) = self.script.last_mut() else { return Ok(results) };
            last.followed += 1;
        }
    }

    /// That of the branch that was just played, in lowest terms.
    fn chance(&self) -> Option<(u64, u64)> {
        self.script.iter().try_fold((1_u64, 1_u64), |(ways, out_of), fork| {
            let out_of = out_of.checked_mul(fork.answers.iter().map(|(_, weight)| weight).sum())?;
            let ways = ways * fork.answers[fork.followed].1;
            let common = gcd(ways, out_of);
            Some((ways / common, out_of / common))
        })
    }

    /// The script's next answer. A need that is met for the first time joins the script.
    fn follow(&mut self, answers: impl FnOnce() -> Result<Weighted<(u8, i32)>, Error>) -> (u8, i32) {
        if self.reached == self.script.len() {
            let answers = answers().unwrap_or_else(|error| {
                self.failure = Some(error);
                vec![((1, 0), 1)]
            });
            self.script.push(Fork { answers, followed: 0 });
        }
        let fork = &self.script[self.reached];
        self.reached += 1;
        fork.answers[fork.followed].0
    }

    /// The place of the offer that is taken, if one is.
    fn take(&mut self, fight: &Fight, offers: &[Offer], event: &Event, before: Option<&Breakdown>) -> Option<usize> {
        let mut ranked = Vec::new();
        for (place, offer) in offers.iter().enumerate() {
            if fight.rulebook.trigger(offer.frame.origin, offer.trigger).is_some_and(left_out::goes_by_the_damage) {
                continue;
            }
            let ability = offer.frame.origin.ability;
            match self.offers.rank(fight, self.target, offer, event) {
                None => drop(self.seen.declined.insert(ability)),
                Some(_) if self.path.taken.contains(&ability) => {}
                Some(_) if before.is_some_and(|breakdown| super::offers::is_wasted(fight, offer, breakdown)) => {}
                Some(rank) => ranked.push((rank, place)),
            }
        }
        let (rank, place) = ranked.into_iter().min()?;
        let ability = offers[place].frame.origin.ability;
        self.seen.taken.insert(ability);
        if !rank.takes_reaction {
            self.path.taken.push(ability);
            self.path.taken.sort();
        }
        Some(place)
    }
}

impl Driver for Branches<'_> {
    type Wait = Infallible;

    fn d20(&mut self, fight: &Fight, need: &D20Need) -> Result<Reply<Faces>, Infallible> {
        if let Some(place) = self.take(fight, need.offers, need.event, Some(need.breakdown)) {
            return Ok(Reply::Take(place));
        }
        let foretold = self.path.foretold.take_if(|_| need.event.depth == 0);
        let (face, added) = self.follow(|| throws(need, foretold, fight.face_matters(need.d20, need.event)));
        // Only the sum of the other dice counts, so the first of them stands for all.
        let others = need.other_dice.iter().take(1).map(|it| it.sign * added).collect();
        let how = if foretold.is_some() { How::Foretold } else { How::App };
        Ok(Reply::Rolled(Faces { rolls: [face, 0], others, how }))
    }

    fn dice(&mut self, fight: &Fight, need: &DiceNeed) -> Result<Reply<Damage>, Infallible> {
        if let Some(place) = self.take(fight, need.offers, need.event, None) {
            return Ok(Reply::Take(place));
        }
        let method = fight.damage_method(need.by);
        Ok(Reply::Rolled(match need.purpose {
            DiceFor::Healing => average(&need.formula.expr(method)),
            DiceFor::Hit { .. } | DiceFor::Area { .. } | DiceFor::Critical => {
                let dice = need.formula.expr(method);
                let stand_in = average(&dice);
                let earlier = self.path.in_the_air.pop_if(|_| matches!(need.purpose, DiceFor::Critical));
                self.path.in_the_air.push(earlier.map_or(dice.clone(), |earlier| earlier.plus(&dice)));
                stand_in
            }
            DiceFor::Own | DiceFor::Offer | DiceFor::Reroll { .. } | DiceFor::Recharge => {
                let (_, total) = self.follow(|| {
                    let totals = totals(&need.formula.expr(Default::default()))?;
                    Ok(totals.into_iter().map(|(total, weight)| ((0, total), weight)).collect())
                });
                Damage::NONE.and(DamageType::Untyped, total.into())
            }
        }))
    }

    fn choose(&mut self, fight: &Fight, need: &ChoiceNeed) -> Result<Option<usize>, Infallible> {
        Ok(self.take(fight, need.offers, need.event, None))
    }

    fn retarget(&mut self, _: &Fight, _: &Event) -> Result<Option<Who>, Infallible> {
        Ok(None)
    }

    fn mitigate(&mut self, _: &Fight, event: &Event, damage: &mut Damage, mitigation: &Mitigation) {
        let dice = self.path.in_the_air.pop();
        if let Some(dice) = dice.filter(|_| event.target == self.target) {
            let Mitigation { halved_by_save, reduced_by, halved, material, .. } = *mitigation;
            let affinities = mitigation.affinities.as_deref().copied().map(Cow::Owned);
            let mitigation = Mitigation { halved_by_save, reduced_by, halved, affinities, material };
            self.path.damage.push(Unrolled { dice, mitigation });
        }
        *damage = if self.deals_averages { mitigation.apply(*damage) } else { Damage::NONE };
    }

    fn note(&mut self, _: &Fight, note: Note) {
        match note {
            Note::Rolled { d20, event, response, outcome, .. }
                if event.target == self.target
                    && event.depth == 0
                    && matches!(d20.test, Test::Attack { .. } | Test::Save { .. }) =>
            {
                self.path.outcome.get_or_insert(if response.decoy().is_some() {
                    outcome.forced(false)
                } else {
                    outcome
                });
            }
            Note::Immune { who, conditions } if who == self.target => {
                self.path.was_immune = true;
                self.seen.immune = self.seen.immune.union(conditions);
            }
            Note::Laid { who, .. } if who == self.target => self.path.was_affected = true,
            _ => {}
        }
    }
}

/// Each face that may count, with each sum of the other dice. Unless the face matters, one stands for all of its outcome.
fn throws(need: &D20Need, foretold: Option<u8>, face_matters: bool) -> Result<Weighted<(u8, i32)>, Error> {
    let breakdown = need.breakdown;
    let add = |sum: Expr, it: &OtherDice| if it.sign > 0 { sum.plus(it.dice) } else { sum.minus(it.dice) };
    let sums = match need.other_dice {
        [] => vec![(0, 1)],
        _ => totals(&need.other_dice.iter().fold(Expr::constant(0), add))?,
    };
    // A face is the higher of two in one way for each lower face on either die, and once as a pair.
    let ways = |face: u8| match (foretold, breakdown.edge()) {
        (Some(foretold), _) => u64::from(face == foretold),
        (None, Edge::None) => 1,
        (None, Edge::Advantage) => 2 * u64::from(face) - 1,
        (None, Edge::Disadvantage) => 41 - 2 * u64::from(face),
    };
    let (mut throws, mut stand_ins) = (Weighted::new(), Vec::new());
    for face in (1..=20).filter(|face| ways(*face) > 0) {
        for &(added, weight) in &sums {
            if face_matters {
                throws.push(((face, added), ways(face) * weight));
                continue;
            }
            let outcome = breakdown.outcome(face.into(), breakdown.mirror(added));
            match stand_ins.iter().position(|earlier| *earlier == outcome) {
                Some(place) => throws[place].1 += ways(face) * weight,
                None => {
                    stand_ins.push(outcome);
                    throws.push(((face, added), ways(face) * weight));
                }
            }
        }
    }
    Ok(throws)
}

/// Dice are branched on only while their weights fit 32 bits, which leaves room for a d20's.
fn totals(dice: &Expr) -> Result<Weighted<i32>, Error> {
    let distribution = dice.distribution()?;
    let small = |number: &dyn ToString| number.to_string().parse::<u32>().ok();
    let each =
        distribution.weights().map(|(total, weight)| Some((i16::try_from(total).ok()?.into(), small(&weight)?.into())));
    each.collect::<Option<_>>().ok_or(Error::TooManyBranches)
}

/// It has each type that the dice have, for the triggers that ask.
pub(super) fn average(dice: &Expr) -> Damage {
    dice.parts().iter().map(|(label, part)| (DamageType::of_label(*label), part.average())).collect()
}

pub(super) fn tally<T: PartialEq>(all: &mut Weighted<T>, one: T, weight: u64) {
    match all.iter_mut().find(|(earlier, _)| *earlier == one) {
        Some((_, total)) => *total += weight,
        None => all.push((one, weight)),
    }
}

fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}
