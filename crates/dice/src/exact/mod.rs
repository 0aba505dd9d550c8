//! Exact odds, sized up before they are worked out.
//!
//! For one expression, [`Expr::distribution`] is enough. A larger question is written once against [`Calculator`],
//! and run twice: on [`Estimate`], which only counts the work, and then, if that is within the limit, on [`Exact`].
//!
//! ```
//! use buckler_dice::exact::{Calculator, Estimate, Exact, MAX_STEPS};
//! use buckler_dice::{Expr, OddsError};
//!
//! /// Three swings, each of which hits 9 times in 20.
//! fn swings<C: Calculator>(calc: &mut C, damage: &Expr) -> Result<C::Value, OddsError> {
//!     let (hit, miss) = (calc.dice(damage, 0)?, calc.constant(0));
//!     let swing = calc.mix(&[(9, &hit), (11, &miss)]);
//!     Ok(calc.repeat(&swing, 3, None))
//! }
//!
//! let damage = "1d12+3".parse()?;
//! let mut estimate = Estimate::default();
//! swings(&mut estimate, &damage)?;
//! estimate.check(MAX_STEPS)?;
//! assert_eq!(swings(&mut Exact, &damage)?.mean().to_string(), "513/40");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod build;
mod calculate;
mod convolve;
mod distribution;
mod estimate;
mod keep;
mod power;

use dashu_int::ops::Gcd;

pub(crate) use self::build::{die_weights, of_terms};
pub use self::calculate::Exact;
pub use self::distribution::Distribution;
pub use self::estimate::{Estimate, Size};
use crate::{Expr, Fraction, OddsError};

/// The most work that a question may take. A step is about one multiplication of machine words, so this is a
/// few seconds.
pub const MAX_STEPS: u64 = 3_000_000_000;

/// How many times one die is followed as it explodes, unless another depth is asked for.
pub const DEPTH: u8 = 10;

/// Arithmetic on independent random numbers.
pub trait Calculator: build::Primitives<Self::Value> + Sized {
    /// A random number: its [`Distribution`], or only the [`Size`] of that.
    type Value: Clone;

    /// A number that is certain.
    fn constant(&mut self, value: i64) -> Self::Value;

    /// The sum of two. Totals above `cap` count as `cap`, which saves the work of telling them apart.
    fn plus(&mut self, left: &Self::Value, right: &Self::Value, cap: Option<i64>) -> Self::Value;

    /// One of several, picked in proportion to its weight. With no weight at all it is zero.
    fn mix(&mut self, choices: &[(u64, &Self::Value)]) -> Self::Value;

    /// A function of several. It must never fall when one of its inputs rises.
    fn apply(&mut self, inputs: &[&Self::Value], function: impl Fn(&[i64]) -> i64) -> Self::Value;

    /// The total of `expr`, following each die through `depth` explosions.
    fn dice(&mut self, expr: &Expr, depth: u8) -> Result<Self::Value, OddsError> {
        of_terms(self, expr.terms(), depth)
    }

    /// The sum of `times` independent copies. With a `cap`, the value must never be negative.
    fn repeat(&mut self, value: &Self::Value, times: u32, cap: Option<i64>) -> Self::Value {
        by_squaring(self, value, times, cap)
    }
}

fn by_squaring<C: Calculator>(calc: &mut C, value: &C::Value, times: u32, cap: Option<i64>) -> C::Value {
    let mut sum = calc.constant(0);
    for bit in (0..u32::BITS - times.leading_zeros()).rev() {
        sum = calc.plus(&sum, &sum, cap);
        if times >> bit & 1 == 1 {
            sum = calc.plus(&sum, value, cap);
        }
    }
    sum
}

/// The choices that have any weight, with their weights in lowest terms.
fn in_lowest_terms<V: Copy>(choices: &[(u64, V)]) -> Vec<(u64, V)> {
    let weighted = || choices.iter().filter(|(weight, _)| *weight > 0);
    let common = weighted().map(|(weight, _)| *weight).reduce(Gcd::gcd).unwrap_or(1);
    weighted().map(|&(weight, choice)| (weight / common, choice)).collect()
}

impl Expr {
    /// The exact chance of every total, with explosions followed to [`DEPTH`].
    ///
    /// ```
    /// let stat: buckler_dice::Expr = "4d6kh3".parse()?;
    /// assert_eq!(stat.distribution()?.at_least(18).to_string(), "7/432");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn distribution(&self) -> Result<Distribution, OddsError> {
        self.distribution_to(DEPTH)
    }

    /// The same, with each die followed through `depth` explosions. One that would go on is counted as stopping.
    pub fn distribution_to(&self, depth: u8) -> Result<Distribution, OddsError> {
        let mut estimate = Estimate::default();
        let size = estimate.dice(self, depth)?;
        estimate.report(&size);
        estimate.check(MAX_STEPS)?;
        Exact.dice(self, depth)
    }

    /// The chance that some die explodes more than `depth` times, which is the share of
    /// [`distribution_to`](Self::distribution_to) that is not exact.
    pub fn remainder(&self, depth: u8) -> Fraction {
        let mut all_followed = Fraction::ONE;
        crate::term::each_pool(self.terms(), &mut |pool| {
            if pool.can_explode() {
                let (top, total) = build::top_weight(pool);
                let followed = Fraction::ONE.0 - Fraction::of(top, total).0.pow((i16::from(depth) + 1).into());
                all_followed.0 *= followed.pow(pool.count as _);
            }
        });
        Fraction::ONE - all_followed
    }
}
