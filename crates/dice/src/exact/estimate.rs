//! The calculator that only counts the work.

use std::ops::Range;

use dashu_int::ops::BitTest;

use super::build::{Die, Primitives, die_weights};
use super::{Calculator, Distribution, by_squaring, convolve, in_lowest_terms, power};
use crate::{OddsError, term};

/// What making one weight costs, besides its arithmetic.
const STEPS_PER_WEIGHT: f64 = 60.0;
/// Memory counts as work too, so that the limit keeps any one distribution near 100 MB.
const STEPS_PER_WORD_HELD: f64 = 250.0;

/// How large a [`Distribution`] will be.
#[derive(Clone, Copy, Debug)]
pub struct Size {
    lowest: i64,
    highest: i64,
    pub(super) totals: f64,
    bits: f64,
}

impl Size {
    fn new(lowest: i64, highest: i64, totals: f64, bits: f64) -> Self {
        let size = Self { lowest, highest, totals, bits };
        Self { totals: totals.min(size.span()), ..size }
    }

    pub(super) fn of(exact: &Distribution) -> Self {
        Self::new(exact.lowest(), exact.highest(), exact.weights.len() as f64, exact.denominator.bit_len() as f64)
    }

    pub(super) fn span(&self) -> f64 {
        self.highest.abs_diff(self.lowest) as f64 + 1.0
    }

    pub(super) fn words(&self) -> f64 {
        (self.bits / 64.0).ceil().max(1.0)
    }

    /// That of the sum of so many copies.
    pub(super) fn times(&self, times: u32) -> Self {
        let (lowest, highest) = (self.lowest.saturating_mul(times.into()), self.highest.saturating_mul(times.into()));
        // No more totals than there are ways to say how often each comes up.
        Self::new(lowest, highest, (f64::from(times) + 1.0).powf(self.totals - 1.0), self.bits * f64::from(times))
    }

    pub(super) fn sum(&self, other: &Self, cap: Option<i64>) -> Self {
        let add = |a: i64, b| a.saturating_add(b).min(cap.unwrap_or(i64::MAX));
        let (lowest, highest) = (add(self.lowest, other.lowest), add(self.highest, other.highest));
        Self::new(lowest, highest, self.totals * other.totals, self.bits + other.bits)
    }
}

/// Counts the steps that [`Exact`](super::Exact) would take for the same calls, and does none of them.
#[derive(Clone, Debug, Default)]
pub struct Estimate {
    steps: f64,
    most_words: f64,
    overflows: bool,
}

impl Estimate {
    /// The steps so far.
    pub fn steps(&self) -> u64 {
        self.steps.max(self.most_words * STEPS_PER_WORD_HELD) as u64
    }

    /// Adds the work of reading a result out: its mean, some chances in lowest terms, its weights in decimal.
    pub fn report(&mut self, size: &Size) {
        self.steps += (size.totals + 20.0) * (STEPS_PER_WEIGHT + 20.0 * size.words() + size.words().powi(2));
    }

    /// Refuses a question of more than `limit` steps, or one whose totals would not fit in 64 bits.
    pub fn check(&self, limit: u64) -> Result<(), OddsError> {
        match self.steps() {
            steps if steps > limit => Err(OddsError::TooLarge { steps, limit }),
            _ if self.overflows => Err(OddsError::Overflow),
            _ => Ok(()),
        }
    }

    fn make(&mut self, size: Size, steps: f64) -> Size {
        self.steps += steps + size.totals * (STEPS_PER_WEIGHT + 4.0 * size.words());
        self.hold(size.totals, size.words());
        self.overflows |= size.lowest == i64::MIN || size.highest == i64::MAX;
        size
    }

    fn hold(&mut self, weights: f64, words: f64) {
        self.most_words = self.most_words.max(weights * (words + 4.0));
    }

    fn joint(&mut self, inputs: &[&Size], lowest: i64, highest: i64) -> Size {
        let combinations = inputs.iter().map(|input| input.totals).product();
        let size = Size::new(lowest, highest, combinations, inputs.iter().map(|input| input.bits).sum());
        let widest = inputs.iter().map(|input| input.words()).fold(1.0, f64::max);
        let each = 2.0 * STEPS_PER_WEIGHT + 2.0 * widest * (size.words() - widest + 2.0);
        self.make(size, combinations * each)
    }

    /// One of `choices`, picked by weights of `bits` bits.
    fn one_of(&mut self, choices: &[Size], bits: f64) -> Size {
        let Some(all) = choices.iter().copied().reduce(|a, b| Size {
            lowest: a.lowest.min(b.lowest),
            highest: a.highest.max(b.highest),
            totals: a.totals + b.totals,
            bits: a.bits.max(b.bits),
        }) else {
            return self.constant(0);
        };
        let size = Size::new(all.lowest, all.highest, all.totals, all.bits + bits);
        let scale = |choice: &Size| choice.totals * 2.0 * choice.words() * (size.words() - choice.words() + 1.0);
        self.hold(all.totals, size.words());
        self.make(size, all.totals * 2.0 * STEPS_PER_WEIGHT + choices.iter().map(scale).sum::<f64>())
    }
}

impl Calculator for Estimate {
    type Value = Size;

    fn constant(&mut self, value: i64) -> Size {
        self.make(Size::new(value, value, 1.0, 0.0), 0.0)
    }

    fn plus(&mut self, left: &Size, right: &Size, cap: Option<i64>) -> Size {
        let shifts = left.totals == 1.0 || right.totals == 1.0;
        self.make(left.sum(right, cap), if shifts { 0.0 } else { convolve::cheapest(left, right, cap).1 })
    }

    fn mix(&mut self, choices: &[(u64, &Size)]) -> Size {
        let choices = in_lowest_terms(choices);
        let total: f64 = choices.iter().map(|(weight, _)| *weight as f64).sum();
        self.one_of(&choices.iter().map(|(_, size)| **size).collect::<Vec<_>>(), total.log2())
    }

    fn apply(&mut self, inputs: &[&Size], function: impl Fn(&[i64]) -> i64) -> Size {
        let at = |end: fn(&Size) -> i64| function(&inputs.iter().map(|input| end(input)).collect::<Vec<_>>());
        self.joint(inputs, at(|size| size.lowest), at(|size| size.highest))
    }

    fn repeat(&mut self, value: &Size, times: u32, cap: Option<i64>) -> Size {
        match power::steps(value, times) {
            Some(steps) if cap.is_none() => self.make(value.times(times), steps),
            _ => by_squaring(self, value, times, cap),
        }
    }
}

impl Primitives<Size> for Estimate {
    fn uniform(&mut self, count: u32, sides: u32) -> Size {
        let bits = f64::from(count) * f64::from(sides).log2();
        let size = Size::new(count.into(), i64::from(count) * i64::from(sides), f64::INFINITY, bits);
        self.make(size, size.totals * (STEPS_PER_WEIGHT + 8.0 * size.words()))
    }

    fn die(&mut self, Die(pool): Die) -> Size {
        let (sides, bits) = (f64::from(pool.sides), (die_weights(pool).1 as f64).log2());
        self.make(Size::new(pool.worth(1).into(), pool.worth(pool.sides).into(), sides, bits), 20.0 * sides)
    }

    fn keep(&mut self, die: &Size, count: usize, kept: Range<usize>) -> Size {
        let (dice, keep) = (count as f64, kept.len() as f64);
        let times = |end: i64| end * kept.len() as i64;
        let size = Size::new(times(die.lowest), times(die.highest), f64::INFINITY, die.bits * dice);
        let words = size.words();
        if kept.start > 0 && kept.end < count {
            self.hold(dice * (size.totals + dice), words);
            return self.make(size, die.totals * dice * dice / 2.0 * size.totals * (20.0 + words * words / 4.0));
        }
        // A die whose faces differ in weight takes a pass for each run of them.
        let passes = if die.bits > die.totals.log2() + 0.01 { 8.0 } else { 2.0 };
        let sliding = keep * (keep - 1.0) * die.span() / 4.0 * passes * (15.0 + 1.5 * words);
        self.make(size, die.totals * (sliding + (keep + 2.0) * (4.0 * STEPS_PER_WEIGHT + words * words)))
    }

    fn negate(&mut self, value: Size) -> Size {
        Size { lowest: value.highest.saturating_neg(), highest: value.lowest.saturating_neg(), ..value }
    }

    fn product(&mut self, left: &Size, divides: bool, right: &Size) -> Result<Size, OddsError> {
        let (lowest, highest) =
            term::product_bounds((left.lowest, left.highest), divides, (right.lowest, right.highest));
        Ok(self.joint(&[left, right], lowest, highest))
    }

    fn given(&mut self, first: &Size, mut then: impl FnMut(&mut Self, i64) -> Size) -> Size {
        let results: Vec<_> = (first.lowest..=first.highest).map(|total| then(self, total)).collect();
        self.one_of(&results, first.bits)
    }
}
