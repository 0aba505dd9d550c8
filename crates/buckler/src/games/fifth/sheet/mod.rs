//! Combatants as people write them, checked and turned into sheets.

mod build;
mod check;
mod import;
mod imported;
mod listing;
mod party;

pub use check::{check_buff, checked_action};
pub use imported::Imported;
pub use listing::{Listing, NameOr, OptionalKey, Recruit};
