//! The calculator that does the work.

use std::collections::HashMap;
use std::ops::Range;

use dashu_int::UBig;
use dashu_int::ops::Gcd;

use super::build::{Die, Primitives, die_weights};
use super::{Calculator, Distribution, Size, by_squaring, convolve, in_lowest_terms, keep, power};
use crate::{OddsError, RollError, term};

/// Works out distributions, however long that takes. Ask an [`Estimate`](super::Estimate) first, which also
/// finds totals that would not fit in 64 bits.
#[derive(Clone, Copy, Debug, Default)]
pub struct Exact;

impl Calculator for Exact {
    type Value = Distribution;

    fn constant(&mut self, value: i64) -> Distribution {
        Distribution { weights: vec![(value, UBig::ONE)], denominator: UBig::ONE }
    }

    fn plus(&mut self, left: &Distribution, right: &Distribution, cap: Option<i64>) -> Distribution {
        convolve::sum(left, right, cap)
    }

    fn mix(&mut self, choices: &[(u64, &Distribution)]) -> Distribution {
        match in_lowest_terms(choices) {
            none if none.is_empty() => self.constant(0),
            choices => mix(choices.into_iter().map(|(weight, choice)| (weight.into(), choice)).collect()),
        }
    }

    fn apply(&mut self, inputs: &[&Distribution], function: impl Fn(&[i64]) -> i64) -> Distribution {
        joint(inputs, function)
    }

    fn repeat(&mut self, value: &Distribution, times: u32, cap: Option<i64>) -> Distribution {
        match power::steps(&Size::of(value), times) {
            Some(_) if cap.is_none() => power::of(value, times),
            _ => by_squaring(self, value, times, cap),
        }
    }
}

impl Primitives<Distribution> for Exact {
    fn uniform(&mut self, count: u32, sides: u32) -> Distribution {
        Distribution::new((i64::from(count)..).zip(uniform_sum(count as usize, sides as usize)))
    }

    fn die(&mut self, Die(pool): Die) -> Distribution {
        let (weight, _) = die_weights(pool);
        let faces = 1..=pool.sides - u32::from(pool.can_explode());
        gather(faces.map(|face| (pool.worth(face).into(), weight(face).into())).collect())
    }

    fn keep(&mut self, die: &Distribution, count: usize, kept: Range<usize>) -> Distribution {
        match (kept.start, count - kept.end) {
            _ if kept.is_empty() => self.constant(0),
            (_, 0) => keep::highest(die, count, kept.len()),
            (0, _) => {
                let mirrored = keep::highest(&self.negate(die.clone()), count, kept.len());
                self.negate(mirrored)
            }
            _ => keep::middle(die, count, kept),
        }
    }

    fn negate(&mut self, mut value: Distribution) -> Distribution {
        value.weights.reverse();
        value.weights.iter_mut().for_each(|(total, _)| *total = total.saturating_neg());
        value
    }

    fn product(&mut self, left: &Distribution, divides: bool, right: &Distribution) -> Result<Distribution, OddsError> {
        let mut failure = None;
        let product = joint(&[left, right], |totals| {
            term::apply::<()>(totals[0], divides, totals[1]).unwrap_or_else(|error| {
                failure =
                    Some(if error == RollError::Overflow { OddsError::Overflow } else { OddsError::DivisionByZero });
                0
            })
        });
        failure.map_or(Ok(product), Err)
    }

    fn given(&mut self, first: &Distribution, mut then: impl FnMut(&mut Self, i64) -> Distribution) -> Distribution {
        let results: Vec<_> = first.weights.iter().map(|(total, _)| then(self, *total)).collect();
        mix(first.weights.iter().map(|(_, weight)| weight.clone()).zip(&results).collect())
    }
}

fn mix(choices: Vec<(UBig, &Distribution)>) -> Distribution {
    let multiple = choices
        .iter()
        .fold(UBig::ONE, |multiple, (_, choice)| &choice.denominator / (&multiple).gcd(&choice.denominator) * multiple);
    let scaled = choices.iter().flat_map(|(weight, choice)| {
        let scale = &multiple / &choice.denominator * weight;
        choice.weights.iter().map(move |(total, weight)| (*total, weight * &scale))
    });
    gather(scaled.collect())
}

/// Puts totals in order, and adds up the weights of those that repeat.
pub(super) fn gather(mut weights: Vec<(i64, UBig)>) -> Distribution {
    weights.sort_by_key(|(total, _)| *total);
    weights.dedup_by(|later, earlier| {
        let repeats = later.0 == earlier.0;
        if repeats {
            earlier.1 += &later.1;
        }
        repeats
    });
    Distribution::new(weights)
}

/// Tries every combination of the inputs' totals.
pub(super) fn joint(inputs: &[&Distribution], mut function: impl FnMut(&[i64]) -> i64) -> Distribution {
    fn visit(inputs: &[&Distribution], totals: &mut Vec<i64>, weight: UBig, see: &mut impl FnMut(&[i64], UBig)) {
        let Some(next) = inputs.get(totals.len()) else { return see(totals, weight) };
        for (total, own) in &next.weights {
            totals.push(*total);
            visit(inputs, totals, &weight * own, see);
            totals.pop();
        }
    }
    if let [only] = inputs {
        return gather(only.weights.iter().map(|(total, weight)| (function(&[*total]), weight.clone())).collect());
    }
    let mut weights = HashMap::<i64, UBig>::new();
    visit(inputs, &mut Vec::new(), UBig::ONE, &mut |totals, weight| {
        *weights.entry(function(totals)).or_default() += weight;
    });
    gather(weights.into_iter().collect())
}

/// The coefficients of P = ((1 − xˢ) / (1 − x))ⁿ, in time proportional to their number.
///
/// Comparing terms in (1 − x)(1 − xˢ)P′ = n(1 − s·xˢ⁻¹ + (s − 1)xˢ)P gives each from three earlier ones.
fn uniform_sum(n: usize, s: usize) -> Vec<UBig> {
    let last = n * (s - 1);
    let mut p = Vec::with_capacity(last + 1);
    p.push(UBig::ONE);
    for k in 0..last / 2 {
        let mut next = &p[k] * (k + n);
        if k >= s {
            next += &p[k - s] * (last + s - k);
        }
        if k + 1 >= s {
            next -= &p[k + 1 - s] * (n * s + s - k - 1);
        }
        p.push(next / (k + 1));
    }
    for k in p.len()..=last {
        p.push(p[last - k].clone());
    }
    p
}
