//! The simulator's random numbers.

use std::convert::Infallible;

use buckler_dice::{DieSource, Uniform};

const STEP: u64 = 0xa076_1d64_78bd_642f;

/// wyrand, which can start anywhere at no cost: each fight has dice of its own, whichever thread plays it.
#[derive(Default)]
pub struct Random(u64);

#[inline]
fn mix(word: u64) -> u64 {
    let wide = u128::from(word) * u128::from(word ^ 0xe703_7ed1_a0b4_28db);
    (wide >> 64) as u64 ^ wide as u64
}

impl Random {
    pub fn new(seed: u64, fight: u64) -> Self {
        Self(mix(mix(seed.wrapping_add(STEP)).wrapping_add(fight.wrapping_mul(STEP))))
    }

    #[inline]
    pub fn word(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(STEP);
        mix(self.0)
    }
}

impl DieSource for Random {
    type Error = Infallible;

    #[inline]
    fn face(&mut self, sides: u32) -> Result<u32, Infallible> {
        Uniform::new(|| self.word()).face(sides)
    }
}
