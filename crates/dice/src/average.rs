//! The average that stat blocks list.

use crate::expr::Simple;
use crate::{Expr, Uniform};

impl Expr {
    /// The mean, rounded down, as stat blocks list it: 9 for `1d12+3`.
    pub fn average(&self) -> i64 {
        match self.simple() {
            Some(Simple { count, sides, modifier }) => {
                i64::from(count) * (i64::from(sides) + 1) / 2 + i64::from(modifier)
            }
            None => self.plain_average().unwrap_or_else(|| self.estimate()),
        }
    }

    /// Plain dice and numbers fall evenly about the middle of their range.
    fn plain_average(&self) -> Option<i64> {
        use crate::term::Value;
        let plain = self.terms().iter().all(|term| match &term.value {
            Value::Number(_) => true,
            Value::Pool(pool) => pool.is_plain(),
            Value::Product(_) => false,
        });
        let (low, high) = self.bounds();
        plain.then_some((i128::from(low) + i128::from(high?)).div_euclid(2) as i64)
    }

    /// The mean of a fixed series of rolls, bounded in the faces that it draws.
    fn estimate(&self) -> i64 {
        const FACES: u64 = 500_000;
        let drawn = std::cell::Cell::new(0_u64);
        // SplitMix64.
        let mut dice = Uniform::new(|| {
            drawn.set(drawn.get() + 1);
            let word = drawn.get().wrapping_mul(0x9e37_79b9_7f4a_7c15);
            let word = (word ^ (word >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
            let word = (word ^ (word >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
            word ^ (word >> 31)
        });
        let attempts = FACES / crate::term::size(self.terms());
        let totals = (0..attempts).take_while(|_| drawn.get() < FACES).filter_map(|_| self.total(&mut dice).ok());
        let (sum, rolls) = totals.fold((0_i128, 0), |(sum, rolls), total| (sum + i128::from(total), rolls + 1));
        sum.checked_div_euclid(rolls).map_or(0, |mean| mean as i64)
    }
}
