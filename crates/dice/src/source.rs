//! Where faces come from.

use std::convert::Infallible;

/// Something that can be asked for the face of one die.
pub trait DieSource {
    /// Why no face could be had. Generators use [`Infallible`].
    type Error;

    /// The face of one die, in `1..=sides`.
    fn face(&mut self, sides: u32) -> Result<u32, Self::Error>;
}

impl<S: DieSource + ?Sized> DieSource for &mut S {
    type Error = S::Error;

    #[inline]
    fn face(&mut self, sides: u32) -> Result<u32, Self::Error> {
        (**self).face(sides)
    }
}

/// Fair dice from any generator of uniform 64-bit words.
///
/// The mapping from words to faces has no bias and will not change, so a seed replays in every version.
#[derive(Clone, Debug)]
pub struct Uniform<F>(F);

impl<F: FnMut() -> u64> Uniform<F> {
    /// Dice that draw their words from `next_word`.
    pub fn new(next_word: F) -> Self {
        Self(next_word)
    }
}

impl<F: FnMut() -> u64> DieSource for Uniform<F> {
    type Error = Infallible;

    // Lemire's method: the high half of word × sides, skipping the few words that would favour a face.
    #[inline]
    fn face(&mut self, sides: u32) -> Result<u32, Infallible> {
        let sides = u64::from(sides);
        loop {
            let product = u128::from((self.0)()) * u128::from(sides);
            let low = product as u64;
            if low >= sides || low >= sides.wrapping_neg() % sides {
                return Ok((product >> 64) as u32 + 1);
            }
        }
    }
}

/// Faces that a person rolled, handed out in order.
#[derive(Clone, Debug)]
pub struct RealDice<'a> {
    faces: &'a [u32],
    used: usize,
}

impl<'a> RealDice<'a> {
    /// Dice that show `faces`, in that order.
    pub fn new(faces: &'a [u32]) -> Self {
        Self { faces, used: 0 }
    }

    /// How many faces have been handed out.
    pub fn used(&self) -> usize {
        self.used
    }

    /// Checks that every face was needed.
    pub fn finish(&self) -> Result<(), FaceError> {
        if self.used < self.faces.len() {
            return Err(FaceError::TooMany { given: self.faces.len(), needed: self.used });
        }
        Ok(())
    }
}

impl DieSource for RealDice<'_> {
    type Error = FaceError;

    fn face(&mut self, sides: u32) -> Result<u32, FaceError> {
        let &face = self.faces.get(self.used).ok_or(FaceError::TooFew { given: self.faces.len(), sides })?;
        if !(1..=sides).contains(&face) {
            return Err(FaceError::NoSuchFace { face, sides });
        }
        self.used += 1;
        Ok(face)
    }
}

/// Why typed faces do not fit the roll.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FaceError {
    /// The die has no such face.
    #[error("a d{sides} has no face {face}: give a number from 1 to {sides}")]
    NoSuchFace {
        /// What was typed.
        face: u32,
        /// The die that it was for.
        sides: u32,
    },
    /// The faces ran out.
    #[error("too few dice: {given} given, and the roll needs a d{sides} next")]
    TooFew {
        /// How many were typed.
        given: usize,
        /// The die that was needed next.
        sides: u32,
    },
    /// Faces were left over.
    #[error("too many dice: {given} given, and the roll needs {needed}")]
    TooMany {
        /// How many were typed.
        given: usize,
        /// How many were used.
        needed: usize,
    },
}
