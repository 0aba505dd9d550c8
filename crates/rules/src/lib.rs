//! The rules of two games in which the players roll all the dice.
//!
//! ```
//! use buckler_rules::d20::{Attack, AttackOutcome, RuleSet};
//!
//! // An orc (+5) swings at a hero with AC 17, and the player rolls to defend.
//! let defense = Attack::new(5, 17).under(RuleSet::ACTIVE);
//! assert_eq!((defense.modifier(), defense.dc()), (17, 27));
//! assert_eq!(defense.resolve(13, 0).outcome, AttackOutcome::Avoided);
//! assert_eq!(defense.resolve(5, 0).outcome, AttackOutcome::Hit);
//! ```
//!
//! Nothing here reads a file, a clock or a random source: faces come in as arguments.

#![warn(missing_docs)]

#[macro_use]
mod names;
mod set;

pub mod d20;
pub mod stonetop;

pub use names::{Named, UnknownName, nearest};
pub use set::Set;
