//! The simulator's random numbers.

use std::convert::Infallible;

use buckler_dice::{DieSource, Uniform};

const STEP: u64 = 0x9e37_79b9_7f4a_7c15;

/// SplitMix64, which can start anywhere at no cost: each fight has dice of its own, whichever thread plays it.
#[derive(Default)]
pub struct Random(u64);

#[inline]
fn mix(word: u64) -> u64 {
    let word = (word ^ word >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let word = (word ^ word >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    word ^ word >> 31
}

impl Random {
    pub fn new(seed: u64, fight: u64) -> Self {
        Self(mix(mix(seed).wrapping_add(fight.wrapping_mul(STEP))))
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
