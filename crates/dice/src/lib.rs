//! Dice notation: parse it, roll it, or work out its exact odds.
//!
//! ```
//! use buckler_dice::{Expr, RealDice};
//!
//! let greataxe: Expr = "1d12 + 3 [slashing]".parse()?;
//! assert_eq!(greataxe.average(), 9);
//!
//! let roll = greataxe.critical().roll(&mut RealDice::new(&[7, 2]))?;
//! assert_eq!(roll.total(), 12);
//! assert_eq!(roll.to_string(), "2d12 (7, 2) + 3 [slashing]");
//!
//! assert_eq!(greataxe.distribution()?.at_least(10).to_string(), "1/2");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The crate has no random source of its own. Faces come from a [`DieSource`]: [`Uniform`] over a
//! generator of yours, or [`RealDice`] for what a person rolled.
#![warn(missing_docs)]

mod average;
mod error;
pub mod exact;
mod expr;
mod fraction;
mod notation;
mod parse;
mod pool;
mod roll;
mod source;
mod term;

pub use error::{OddsError, ParseError, ParseErrorKind, RollError};
pub use exact::Distribution;
pub use expr::Expr;
pub use fraction::Fraction;
pub use roll::Roll;
pub use source::{DieSource, FaceError, RealDice, Uniform};

/// The most dice that an expression may name.
pub const MAX_DICE: u32 = 1_000;
/// The most sides that a die may have.
pub const MAX_SIDES: u32 = 1_000_000;
/// The deepest that brackets may nest.
pub const MAX_BRACKETS: u32 = 32;
/// The most numbers and groups of dice that an expression may hold.
pub const MAX_TERMS: u32 = 2_000;
/// The most rerolls and explosions in one roll, so that every roll ends.
pub const MAX_EXTRA_DICE: u32 = 100_000;
