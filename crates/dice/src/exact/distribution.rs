//! The chance of every total.

use std::fmt::Display;

use dashu_int::{IBig, UBig};

use crate::Fraction;

/// Whole-number weights over one denominator. It never changes, and holds at least one total.
#[derive(Clone, Debug)]
pub struct Distribution {
    /// In rising order, with no weight of zero.
    pub(super) weights: Vec<(i64, UBig)>,
    pub(super) denominator: UBig,
}

impl Distribution {
    /// From totals in rising order, of which at least one has weight.
    pub(super) fn new(weights: impl IntoIterator<Item = (i64, UBig)>) -> Self {
        let weights: Vec<_> = weights.into_iter().filter(|(_, weight)| !weight.is_zero()).collect();
        let mut denominator = UBig::ZERO;
        weights.iter().for_each(|(_, weight)| denominator += weight);
        Self { weights, denominator }
    }

    /// The lowest total.
    pub fn lowest(&self) -> i64 {
        self.weights[0].0
    }

    /// The highest total.
    pub fn highest(&self) -> i64 {
        self.weights[self.weights.len() - 1].0
    }

    /// Each possible total with its weight, a whole number of any size, from low to high.
    pub fn weights(&self) -> impl ExactSizeIterator<Item = (i64, impl Display + '_)> {
        self.weights.iter().map(|(total, weight)| (*total, weight))
    }

    /// The sum of the weights.
    pub fn denominator(&self) -> impl Display + '_ {
        &self.denominator
    }

    /// Each possible total with its chance as a float, for charts.
    pub fn chances(&self) -> impl ExactSizeIterator<Item = (i64, f64)> + '_ {
        // The weights can be far past the range of a float, so both sides lose their low words.
        let shift = self.denominator.as_words().len().saturating_sub(8) * dashu_int::Word::BITS as usize;
        let float = move |weight: &UBig| (weight >> shift).to_f64().value();
        let denominator = float(&self.denominator);
        self.weights.iter().map(move |(total, weight)| (*total, float(weight) / denominator))
    }

    /// The chance of exactly `total`.
    pub fn chance(&self, total: i64) -> Fraction {
        self.chance_that(|other| other == total)
    }

    /// The chance of `total` or more.
    pub fn at_least(&self, total: i64) -> Fraction {
        self.chance_that(|other| other >= total)
    }

    /// The chance of a total that passes `test`.
    pub fn chance_that(&self, test: impl Fn(i64) -> bool) -> Fraction {
        let mut sum = UBig::ZERO;
        self.weights.iter().filter(|(total, _)| test(*total)).for_each(|(_, weight)| sum += weight);
        Fraction::of(sum, self.denominator.clone())
    }

    /// The mean.
    pub fn mean(&self) -> Fraction {
        self.mean_of(|total| total)
    }

    /// The mean of a function of the total.
    pub fn mean_of(&self, function: impl Fn(i64) -> i64) -> Fraction {
        let sum: IBig = self.weights.iter().map(|(total, weight)| IBig::from(function(*total)) * weight).sum();
        Fraction::of(sum, self.denominator.clone())
    }

    /// The lowest total that at least `percent` in 100 rolls do not pass: 50 gives the median.
    pub fn percentile(&self, percent: u8) -> i64 {
        let wanted = (&self.denominator * percent + 99_u8) / 100_u8;
        let mut sum = UBig::ZERO;
        let reached = self.weights.iter().find(|(_, weight)| {
            sum += weight;
            sum >= wanted
        });
        reached.map_or(self.highest(), |(total, _)| *total)
    }
}

/// Two are equal when every chance is, whatever their denominators.
impl PartialEq for Distribution {
    fn eq(&self, other: &Self) -> bool {
        let same = |(a, b): (&(i64, UBig), &(i64, UBig))| {
            a.0 == b.0
                && if self.denominator == other.denominator {
                    a.1 == b.1
                } else {
                    &a.1 * &other.denominator == &b.1 * &self.denominator
                }
        };
        self.weights.len() == other.weights.len() && self.weights.iter().zip(&other.weights).all(same)
    }
}

impl Eq for Distribution {}
