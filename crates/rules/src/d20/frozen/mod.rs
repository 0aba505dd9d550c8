//! What release 0.1.0 offered of the rules that are now abilities in `buckler-fifth`.
//!
//! It keeps working at the paths that it had, and gains nothing. The engine's tests use it as an oracle.

#![deprecated(note = "frozen: these rules are now abilities, which the `buckler-fifth` engine plays")]

pub mod odds;
pub(super) mod reaction;
pub(super) mod situation;

use super::{Damage, DamageType};

/// The DC of Undead Fortitude against a killing blow, or `None` if it was radiant or critical.
pub fn undead_fortitude_dc(taken: Damage, critical: bool) -> Option<i32> {
    (!critical && taken.of(DamageType::Radiant) == 0).then(|| 5 + taken.total())
}
