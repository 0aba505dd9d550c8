//! Many fights, played by the table's own engine.
//!
//! A [`Setup`] is a fight as it stands. [`Plan`] works out once all that no die can change, `play/` drives the engine
//! through one fight of it, and [`Runner`] adds many up into a [`Tally`], which a [`Report`] puts in figures.

mod caveats;
mod narrator;
mod parties;
mod plan;
mod play;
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
