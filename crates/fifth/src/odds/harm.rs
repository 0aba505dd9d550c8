//! Convolves the damage of a [`Plan`]. Each question is run twice: to count its steps, and then exactly.

use std::collections::BTreeMap;

use buckler_dice::exact::{Calculator, DEPTH, Estimate, Exact};
use buckler_dice::{Distribution, Fraction, OddsError};
use buckler_rules::d20::DamageType;

use super::branches::{Unrolled, Weighted, tally};
use super::chain::{Chain, Ending, Plan};

/// What rounds of the same acts do to a target.
#[derive(Debug, Clone, PartialEq)]
pub struct Harm {
    /// The damage taken in the first round.
    pub damage: Distribution,
    /// The mean of the damage taken in all of them.
    pub mean: Fraction,
    /// The chance of being down by the end of each round. It is empty if the target's HP were not given.
    pub down: Vec<Fraction>,
    /// The estimate of the work that it took, to be set against the limit before asking many like it.
    pub steps: u64,
}

impl Harm {
    pub(super) fn of(plan: &Plan, hp: Option<i32>, rounds: u16, limit: u64) -> Result<Self, OddsError> {
        let hp = hp.map(i64::from);
        let mut estimate = Estimate::default();
        each_round(&mut estimate, plan, hp, rounds, |estimate, size| {
            estimate.report(size);
            estimate.check(limit)
        })?;

        let (mut first, mut mean, mut down) = (None, Fraction::ZERO, Vec::new());
        each_round(&mut Exact, plan, hp, rounds, |_, taken| {
            down.extend(hp.map(|hp| taken.at_least(hp)));
            if first.is_none() || !plan.rounds_are_alike() {
                mean = taken.mean();
            }
            first.get_or_insert_with(|| taken.clone());
            Ok(())
        })?;
        let mean = if plan.rounds_are_alike() { mean * i64::from(rounds).into() } else { mean };
        Ok(Self { damage: first.unwrap_or_else(|| Exact.constant(0)), mean, down, steps: estimate.steps() })
    }
}

pub(super) fn drop_chance(plan: &Plan, hp: i32, limit: u64) -> Result<Fraction, OddsError> {
    fn taken<C: Calculator>(calc: &mut C, plan: &Plan, hp: i64) -> Result<C::Value, OddsError> {
        let (round, nothing) = (Round::new(calc, plan)?, ByState::from([(Chain::START, calc.constant(0))]));
        Ok(round.before(calc, &nothing, Some(hp))[&Chain::START].clone())
    }
    let mut estimate = Estimate::default();
    let size = taken(&mut estimate, plan, hp.into())?;
    estimate.report(&size);
    estimate.check(limit)?;
    Ok(taken(&mut Exact, plan, hp.into())?.at_least(hp.into()))
}

impl Plan {
    fn rounds_are_alike(&self) -> bool {
        self.next_round.values().all(|next| *next == Chain::START)
    }
}

/// Shows `see` the damage taken by the end of each round. Where rounds are alike, those after the first are capped at
/// `hp`, and with no `hp` they are not needed.
fn each_round<C: Calculator>(
    calc: &mut C,
    plan: &Plan,
    hp: Option<i64>,
    rounds: u16,
    mut see: impl FnMut(&mut C, &C::Value) -> Result<(), OddsError>,
) -> Result<(), OddsError> {
    let round = Round::new(calc, plan)?;
    let nothing = plan.next_round.values().map(|start| (*start, calc.constant(0))).collect();
    let mut taken = round.before(calc, &nothing, None);
    see(calc, &taken[&Chain::START])?;
    if !plan.rounds_are_alike() {
        for _ in 1..rounds {
            taken = round.before(calc, &taken, None);
            see(calc, &taken[&Chain::START])?;
        }
    } else if hp.is_some() && rounds > 1 {
        let zero = calc.constant(0);
        let one = calc.plus(&taken[&Chain::START], &zero, hp);
        let mut all = one.clone();
        for _ in 1..rounds {
            all = calc.plus(&all, &one, hp);
            see(calc, &all)?;
        }
    }
    Ok(())
}

type ByState<V> = BTreeMap<usize, V>;

/// All the ways in which an act leads from one state to another.
struct Step<V> {
    to: usize,
    weight: u64,
    damage: V,
}

struct Round<'a, V> {
    plan: &'a Plan,
    /// For each of the plan's acts.
    steps: Vec<ByState<Vec<Step<V>>>>,
}

impl<'a, V: Clone> Round<'a, V> {
    fn new<C: Calculator<Value = V>>(calc: &mut C, plan: &'a Plan) -> Result<Self, OddsError> {
        let mut dealt: Vec<(&[Unrolled], V)> = Vec::new();
        for (ending, _) in plan.acts.iter().flat_map(|act| act.values().flatten()) {
            if dealt.iter().all(|(known, _)| *known != ending.damage) {
                dealt.push((&ending.damage, total(calc, &ending.damage)?));
            }
        }
        let mut steps_of = |endings: &Weighted<Ending>| {
            let mut by_state = ByState::<Weighted<usize>>::new();
            for (ending, weight) in endings {
                let place = dealt.iter().take_while(|(known, _)| *known != ending.damage).count();
                tally(by_state.entry(ending.to).or_default(), place, *weight);
            }
            let step = |(to, ways): (usize, Weighted<usize>)| {
                let ways: Vec<_> = ways.into_iter().map(|(place, weight)| (weight, &dealt[place].1)).collect();
                Step { to, weight: ways.iter().map(|(weight, _)| weight).sum(), damage: calc.mix(&ways) }
            };
            by_state.into_iter().map(step).collect()
        };
        let acts = plan.acts.iter();
        let steps = acts.map(|act| act.iter().map(|(from, endings)| (*from, steps_of(endings))).collect()).collect();
        Ok(Self { plan, steps })
    }

    /// The damage of this round and of the `later` ones, for each state that it may start in. It works from the last act
    /// back to the first.
    fn before<C: Calculator<Value = V>>(&self, calc: &mut C, later: &ByState<V>, cap: Option<i64>) -> ByState<V> {
        let mut to_come: ByState<V> =
            self.plan.next_round.iter().map(|(end, next)| (*end, later[next].clone())).collect();
        for stage in self.plan.stages.iter().rev() {
            let steps = &self.steps[stage.act];
            if let (1, Some(from)) = (stage.from.len(), stage.from.first())
                && let [only] = &steps[from][..]
            {
                let all = calc.repeat(&only.damage, stage.times, cap);
                to_come = ByState::from([(*from, calc.plus(&all, &to_come[&only.to], cap))]);
                continue;
            }
            for _ in 0..stage.times {
                let mut from = |steps: &[Step<V>]| {
                    let sums: Vec<_> =
                        steps.iter().map(|step| calc.plus(&step.damage, &to_come[&step.to], cap)).collect();
                    calc.mix(&steps.iter().map(|step| step.weight).zip(&sums).collect::<Vec<_>>())
                };
                to_come = stage.from.iter().map(|state| (*state, from(&steps[state]))).collect();
            }
        }
        to_come
    }
}

fn total<C: Calculator>(calc: &mut C, damage: &[Unrolled]) -> Result<C::Value, OddsError> {
    let mut sum = calc.constant(0);
    for Unrolled { dice, mitigation } in damage {
        let mut parts: Vec<(DamageType, C::Value)> = Vec::new();
        for (label, part) in dice.parts() {
            let (kind, amount) = (DamageType::of_label(label), calc.dice(&part, DEPTH)?);
            match parts.iter_mut().find(|part| part.0 == kind) {
                Some(part) => part.1 = calc.plus(&part.1, &amount, None),
                None => parts.push((kind, amount)),
            }
        }
        // Types can be taken one at a time, unless something acts on the damage as a whole.
        let as_a_whole = mitigation.halved_by_save || mitigation.halved || mitigation.reduced_by > 0;
        for together in parts.chunks(if as_a_whole { parts.len().max(1) } else { 1 }) {
            let inputs: Vec<_> = together.iter().map(|part| &part.1).collect();
            let taken = calc.apply(&inputs, |amounts| {
                let damage = together.iter().map(|part| part.0).zip(amounts.iter().copied()).collect();
                mitigation.apply(damage).total().into()
            });
            sum = calc.plus(&sum, &taken, None);
        }
    }
    Ok(sum)
}
