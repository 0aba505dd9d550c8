//! The average that stat blocks list.

use std::cell::Cell;

use crate::exact::{self, DEPTH, Estimate, Exact};
use crate::expr::Simple;
use crate::pool::Pool;
use crate::term::{self, Term, Value};
use crate::{Expr, Fraction, Uniform};

/// A few milliseconds.
const STEPS: u64 = 5_000_000;

impl Expr {
    /// The mean, rounded down, as stat blocks list it: 9 for `1d12+3`.
    ///
    /// It is always quick. Where the exact mean would not be, as for `900d100kh450`, it is the mean of a fixed
    /// series of rolls.
    pub fn average(&self) -> i64 {
        if let Some(Simple { count, sides, modifier }) = self.simple() {
            return i64::from(count) * (i64::from(sides) + 1) / 2 + i64::from(modifier);
        }
        let exact = mean(self.terms(), &mut { STEPS }).and_then(|mean| mean.0.floor().try_into().ok());
        exact.unwrap_or_else(|| self.sampled_average())
    }

    fn sampled_average(&self) -> i64 {
        const FACES: u64 = 300_000;
        let drawn = Cell::new(0_u64);
        // SplitMix64.
        let mut dice = Uniform::new(|| {
            drawn.set(drawn.get() + 1);
            let word = drawn.get().wrapping_mul(0x9e37_79b9_7f4a_7c15);
            let word = (word ^ (word >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
            let word = (word ^ (word >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
            word ^ (word >> 31)
        });
        let attempts = FACES / term::size(self.terms());
        let totals = (0..attempts).take_while(|_| drawn.get() < FACES).filter_map(|_| self.total(&mut dice).ok());
        let (sum, rolls) = totals.fold((0_i128, 0), |(sum, rolls), total| (sum + i128::from(total), rolls + 1));
        sum.checked_div_euclid(rolls).map_or_else(|| self.bounds().0, |mean| mean as i64)
    }
}

/// The exact mean, unless it would take more than the `steps` that are left.
fn mean(terms: &[Term], steps: &mut u64) -> Option<Fraction> {
    let of = |term: &Term| {
        let unsigned = match &term.value {
            Value::Number(number) => Fraction::new(*number, 1),
            Value::Pool(pool) if pool.selections.is_empty() => pool_mean(pool, steps)?,
            Value::Product(factors) if factors.iter().all(|factor| !factor.divides) => {
                factors.iter().try_fold(Fraction::ONE, |product, factor| Some(product * mean(&factor.terms, steps)?))?
            }
            _ => return distribution_mean(std::slice::from_ref(term), steps),
        };
        Some(if term.negative { -unsigned } else { unsigned })
    };
    terms.iter().map(of).sum()
}

fn pool_mean(pool: &Pool, steps: &mut u64) -> Option<Fraction> {
    let count = i128::from(pool.count);
    if pool.is_plain() {
        return Some(Fraction::new(count * (i128::from(pool.sides) + 1), 2));
    }
    *steps = steps.checked_sub(pool.sides.into())?;
    let (weight, total) = exact::die_weights(pool);
    let sum: i128 = (1..=pool.sides).map(|face| i128::from(weight(face)) * i128::from(pool.worth(face))).sum();
    // An exploding die is thrown once for every time that it stands, and so total / (total − top) times in all.
    Some(Fraction::new(count * sum, total - if pool.can_explode() { weight(pool.sides) } else { 0 }))
}

fn distribution_mean(terms: &[Term], steps: &mut u64) -> Option<Fraction> {
    let mut estimate = Estimate::default();
    exact::of_terms(&mut estimate, terms, DEPTH).ok()?;
    estimate.check(*steps).ok()?;
    *steps -= estimate.steps();
    Some(exact::of_terms(&mut Exact, terms, DEPTH).ok()?.mean())
}
