//! Many fights, by the table's rules.
//!
//! A [`Setup`] is a fight as it stands. [`Plan`] works out once all that no die can change, `bout/` plays one fight of
//! it and allocates nothing, and [`Runner`] adds many up into a [`Tally`], which a [`Report`] puts in figures.

mod bout;
mod parties;
mod plan;
mod replay;
mod report;
mod run;
mod setup;
mod tally;
#[cfg(test)]
mod tests;
mod tune;
mod variant;

pub use parties::{PARTIES, Party};
pub use plan::Plan;
pub use replay::{Replay, Which};
pub use report::{Chance, Report, grouped};
pub use run::Runner;
pub use setup::{Setup, Unplayable};
pub use tally::Tally;
pub use tune::Tuning;
pub use variant::Variant;
