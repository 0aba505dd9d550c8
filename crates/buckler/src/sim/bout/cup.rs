//! The simulator's dice.

use std::convert::Infallible;

use buckler_dice::{DieSource, Uniform};
use buckler_rules::d20::{Damage, Edge, Resolved, Roll, Terms, Test, invert};

use super::Witness;
use crate::sim::plan::Handful;

/// SplitMix64, which can start anywhere at no cost: each fight has dice of its own, whichever thread plays it.
pub struct Cup<W> {
    state: u64,
    pub witness: W,
}

/// Far past anyone's HP.
const MOST_OF_A_TYPE: i64 = 100_000_000;
const STEP: u64 = 0x9e37_79b9_7f4a_7c15;

#[inline]
fn mix(word: u64) -> u64 {
    let word = (word ^ word >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let word = (word ^ word >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    word ^ word >> 31
}

impl<W> Cup<W> {
    pub fn new(witness: W) -> Self {
        Self { state: 0, witness }
    }

    pub fn shake(&mut self, seed: u64, fight: u64) {
        self.state = mix(mix(seed).wrapping_add(fight.wrapping_mul(STEP)));
    }

    #[inline]
    pub fn word(&mut self) -> u64 {
        self.state = self.state.wrapping_add(STEP);
        mix(self.state)
    }

    /// A die that is no part of the game, so that no witness sees it.
    #[inline]
    pub fn lot(&mut self, sides: u32) -> u32 {
        let Ok(face) = Uniform::new(|| self.word()).face(sides);
        face
    }
}

impl<'p, W: Witness<'p>> Cup<W> {
    #[inline]
    pub fn die(&mut self, sides: u32) -> u32 {
        let face = self.lot(sides);
        self.witness.sees(face);
        face
    }

    /// The monster's face, turned over if a player holds the die. So every rule set meets the same luck.
    #[inline]
    pub fn d20(&mut self, inverted: bool) -> u32 {
        let face = self.lot(20);
        let face = if inverted { invert(face) } else { face };
        self.witness.sees(face);
        face
    }

    /// Rolls a test with its d4s, and gives what they added too.
    #[inline(always)]
    pub fn test<T: Test>(&mut self, roll: &Roll<T>, terms: &Terms) -> (Resolved<T::Outcome>, i32) {
        let first = self.d20(roll.is_inverted());
        let face = match roll.edge() {
            Edge::None => first,
            edge => edge.keep(first, self.d20(roll.is_inverted())),
        };
        let Ok(d4s) = terms.roll_d4s(self);
        (roll.resolve(face, roll.mirror(d4s)), roll.mirror(d4s))
    }

    /// What [`Self::add`] would come to, with the types left out.
    #[inline(always)]
    pub fn total(&mut self, dice: &Handful) -> i32 {
        let parts = dice.0.iter().map(|(_, part)| part.total(self).unwrap_or(0).clamp(0, MOST_OF_A_TYPE) as i32);
        parts.fold(0, i32::saturating_add)
    }

    /// `sum` and these dice. Dice that divide by zero deal nothing.
    #[inline]
    pub fn add(&mut self, sum: Damage, dice: &Handful) -> Damage {
        dice.0.iter().fold(sum, |sum, (kind, part)| sum.and(*kind, part.total(self).unwrap_or(0)))
    }
}

impl<'p, W: Witness<'p>> DieSource for Cup<W> {
    type Error = Infallible;

    #[inline]
    fn face(&mut self, sides: u32) -> Result<u32, Infallible> {
        Ok(self.die(sides))
    }
}
