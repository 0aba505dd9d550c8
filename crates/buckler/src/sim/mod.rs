//! Many fights, played by the table's own engine.
//!
//! A [`Setup`] is a fight as it stands. [`Plan`] works out once all that no die can change, `play/` drives the engine
//! through one fight of it, and [`Runner`] adds many up into a [`Tally`], which a [`Report`] puts in figures.
//! [`Advice`] plays it again under other assumptions, and with changes.

mod advice;
mod caveats;
mod census;
mod danger;
mod difficulty;
mod narrator;
mod parties;
mod plan;
mod play;
mod range;
mod replay;
mod report;
mod run;
mod setup;
mod tally;
#[cfg(test)]
mod tests;
mod tune;
mod variant;

pub use advice::Advice;
use census::Census;
pub use danger::Danger;
pub use parties::{PARTIES, Party};
pub use plan::Plan;
pub use range::Range;
pub use replay::{Replay, Which};
pub use report::{Chance, Gap, Report, Stage, grouped};
pub use run::Runner;
pub use setup::{Member, Setup, Unplayable};

pub use crate::games::fifth::Rest;
pub use tally::Tally;
pub use tune::Tuning;
pub use variant::Variant;
