//! What is done to a roll, stated as in ordinary 5e. [`Roll`](super::Roll) mirrors it when the die changes hands.

use buckler_dice::DieSource;

use super::Edge;

/// One change to an ordinary roll.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Effect {
    /// The roller has advantage.
    Advantage,
    /// The roller has disadvantage.
    Disadvantage,
    /// Added to the roll.
    Bonus(i32),
    /// A d4 is added to the roll (1) or taken from it (−1).
    D4(i32),
    /// Added to the AC or DC that the roll is against.
    Against(i32),
    /// Any hit is critical.
    AlwaysCritical,
    /// No hit is critical.
    NeverCritical,
    /// The save fails with no roll.
    Fails,
    /// An effect for half deals half when it lands, and nothing when resisted.
    Evasion,
}

/// The sum of every [`Effect`] on one roll.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Terms {
    /// Something gives the roller advantage.
    pub advantage: bool,
    /// Something gives the roller disadvantage.
    pub disadvantage: bool,
    /// Added to the roll.
    pub bonus: i32,
    /// How many d4s are added to the roll.
    pub d4s_added: u8,
    /// How many d4s are taken from it.
    pub d4s_taken: u8,
    /// Added to the AC or DC.
    pub against: i32,
    /// Any hit is critical.
    pub always_critical: bool,
    /// No hit is critical.
    pub never_critical: bool,
    /// The save fails with no roll.
    pub fails: bool,
    /// The one saving has Evasion against this effect.
    pub evasion: bool,
}

impl Terms {
    /// Counts one more effect.
    #[inline]
    pub fn add(&mut self, effect: Effect) {
        match effect {
            Effect::Advantage => self.advantage = true,
            Effect::Disadvantage => self.disadvantage = true,
            Effect::Bonus(amount) => self.bonus += amount,
            Effect::D4(1..) => self.d4s_added += 1,
            Effect::D4(_) => self.d4s_taken += 1,
            Effect::Against(amount) => self.against += amount,
            Effect::AlwaysCritical => self.always_critical = true,
            Effect::NeverCritical => self.never_critical = true,
            Effect::Fails => self.fails = true,
            Effect::Evasion => self.evasion = true,
        }
    }

    /// The roller's edge.
    #[inline]
    pub const fn edge(&self) -> Edge {
        Edge::new(self.advantage, self.disadvantage)
    }

    /// Rolls the d4s, those added first, and gives their sum on the ordinary roll: see [`Roll::mirror`](super::Roll::mirror).
    #[inline]
    pub fn roll_d4s<S: DieSource>(&self, dice: &mut S) -> Result<i32, S::Error> {
        let mut sum = |count| (0..count).map(|_| dice.face(4)).sum::<Result<u32, _>>();
        Ok(sum(self.d4s_added)? as i32 - sum(self.d4s_taken)? as i32)
    }
}
