//! The one rule: the player's face is 21 minus the face that the monster would have rolled.

use buckler_dice::DieSource;

use super::Numbers;

/// The face on the other side of the table: the player's for the monster's, or the reverse.
#[inline]
pub const fn invert(face: u32) -> u32 {
    21_u32.saturating_sub(face)
}

named_enum! {
    /// Advantage, disadvantage, or neither.
    #[derive(Default)]
    pub enum Edge as "advantage state" {
        /// One die.
        #[default]
        None = "none",
        /// Two dice, keeping the higher.
        Advantage = "advantage",
        /// Two dice, keeping the lower.
        Disadvantage = "disadvantage",
    }
}

impl Edge {
    /// Any of each cancels, and neither stacks.
    #[inline]
    pub const fn new(advantage: bool, disadvantage: bool) -> Self {
        match (advantage, disadvantage) {
            (true, false) => Self::Advantage,
            (false, true) => Self::Disadvantage,
            _ => Self::None,
        }
    }

    /// The same edge, seen from the other side of the table.
    #[inline]
    #[must_use]
    pub const fn inverted(self) -> Self {
        Self::new(matches!(self, Self::Disadvantage), matches!(self, Self::Advantage))
    }

    /// How many d20s are rolled.
    #[inline]
    pub const fn dice(self) -> usize {
        if matches!(self, Self::None) { 1 } else { 2 }
    }

    /// The face that counts. With no edge that is the first.
    #[inline]
    pub fn keep(self, first: u32, second: u32) -> u32 {
        match self {
            Self::None => first,
            Self::Advantage => first.max(second),
            Self::Disadvantage => first.min(second),
        }
    }

    /// Rolls one d20 or two, and gives the face that counts.
    #[inline]
    pub fn roll<S: DieSource>(self, dice: &mut S) -> Result<u32, S::Error> {
        let first = dice.face(20)?;
        Ok(if self == Self::None { first } else { self.keep(first, dice.face(20)?) })
    }
}

pub(super) mod sealed {
    use super::Edge;

    /// What [`super::Roll`] needs to know of a test, in the terms of ordinary 5e.
    pub trait Ordinary<Outcome> {
        fn bonus(&self) -> i32;
        fn static_value(&self) -> i32;
        fn edge(&self) -> Edge;
        fn ordinary(&self, face: u32, bonus: i32) -> Outcome;
        fn inverted(&self, face: u32, met_dc: bool) -> Outcome;
    }
}

/// An [`Attack`](super::Attack), a [`Save`](super::Save) or a [`Check`](super::Check).
pub trait Test: Copy + sealed::Ordinary<Self::Outcome> {
    /// How it can turn out.
    type Outcome: Copy;
}

/// A test as it is put to whoever holds the die.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Roll<T> {
    test: T,
    numbers: Option<Numbers>,
}

/// A d20, and what came of it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Resolved<O> {
    /// The face that counted.
    pub face: u32,
    /// The face with everything added.
    pub total: i32,
    /// What it means.
    pub outcome: O,
}

impl<T: Test> Roll<T> {
    #[inline]
    pub(super) fn new(test: T, numbers: Option<Numbers>) -> Self {
        Self { test, numbers }
    }

    /// The test, in ordinary terms.
    #[inline]
    pub fn test(&self) -> T {
        self.test
    }

    /// Another test under the same rules.
    pub(super) fn with_test(self, test: T) -> Self {
        Self { test, ..self }
    }

    /// Whether the die has changed hands.
    #[inline]
    pub fn is_inverted(&self) -> bool {
        self.numbers.is_some()
    }

    /// What the holder of the die adds to it.
    #[inline]
    pub fn modifier(&self) -> i32 {
        self.numbers.map_or(self.test.bonus(), |numbers| numbers.modifier(self.test.static_value()))
    }

    /// What the holder of the die must meet or beat.
    #[inline]
    pub fn dc(&self) -> i32 {
        self.numbers.map_or(self.test.static_value(), |numbers| numbers.dc(self.test.bonus()))
    }

    /// The edge of whoever holds the die.
    #[inline]
    pub fn edge(&self) -> Edge {
        if self.is_inverted() { self.test.edge().inverted() } else { self.test.edge() }
    }

    /// Turns an amount on the ordinary roll, such as a blessed monster's +1d4, into one on the holder's, or back.
    #[inline]
    pub fn mirror(&self, amount: i32) -> i32 {
        if self.is_inverted() { -amount } else { amount }
    }

    /// The holder's face that counts once a new d20 is forced on the roll: the worse for whoever makes it in ordinary 5e.
    #[inline]
    pub fn hindered(&self, face: u32, new_face: u32) -> u32 {
        if self.is_inverted() { face.max(new_face) } else { face.min(new_face) }
    }

    /// What the holder's `face` means, with `extra` added to their total.
    #[inline(always)]
    pub fn resolve(&self, face: u32, extra: i32) -> Resolved<T::Outcome> {
        let total = face as i32 + self.modifier() + extra;
        let outcome = match self.numbers {
            Some(_) => self.test.inverted(face, total >= self.dc()),
            None => self.test.ordinary(face, self.test.bonus() + extra),
        };
        Resolved { face, total, outcome }
    }

    /// Rolls the d20s and resolves them.
    #[inline]
    pub fn roll<S: DieSource>(&self, dice: &mut S, extra: i32) -> Result<Resolved<T::Outcome>, S::Error> {
        Ok(self.resolve(self.edge().roll(dice)?, extra))
    }
}
