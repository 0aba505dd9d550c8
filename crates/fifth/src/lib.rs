//! Fifth edition's abilities as data, and the one engine that plays them.
//!
//! ```
//! use buckler_fifth::packs;
//! use buckler_rules::d20::Edition;
//!
//! let rebuke = packs::find(Edition::E2014, "Hellish Rebuke").unwrap();
//! assert!(rebuke.summary().contains("2d10 fire"));
//! ```
//!
//! The [`language`], as it is written in files, keeps working in later versions. This crate's Rust API is not offered
//! yet: it serves the `buckler` binary, and any of it may change.

#[macro_use]
mod sparse;

pub mod engine;
pub mod hero;
pub mod language;
pub mod library;
pub mod odds;
pub mod packs;
pub mod sheet;
