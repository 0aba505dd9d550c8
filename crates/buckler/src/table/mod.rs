//! A table in play. It is pure: no I/O, no clock, and dice only from the seed that it is given.
//!
//! A command takes three steps. [`Table::decide`] turns it into a [`Record`] or a [`Refusal`] and changes nothing;
//! the caller puts the record on disk; [`Table::commit`] applies it. Opening a table applies stored records and
//! decides nothing, so a later fix to a rule never rewrites an old game.
//!
//! It knows no game: each supplies a [`Game`], and shares the log, undo, amend, seats and dice.

mod amend;
mod command;
mod context;
mod dice;
mod game;
mod ids;
mod insert;
mod line;
mod places;
mod play;
mod recap;
mod record;
mod refusal;
mod replay;
mod roster;
mod seat_limits;
mod timeline;
mod undo;
mod view;
mod visibility;

pub use amend::{Fate, Misfit, Report};
pub use command::{HistoryCommand, command_types};
pub use context::Context;
pub use dice::{Hand, Seed};
pub use game::{Game, Hero};
pub use ids::{CombatantId, PromptId, Revision, Viewer};
pub use line::{Cause, Line, Tone, is_default};
pub use play::Table;
pub use recap::{HeroRecap, Tally};
pub use record::Record;
pub use refusal::Refusal;
pub use roster::{Change, Keyed, Roster};
pub use view::{Correction, Entry, GmView, SeatView, SeenLine, View};

pub use crate::document::MAX_COMBATANTS;

/// What a command would do.
#[derive(Debug)]
pub struct Decision<R> {
    /// What to store and commit. A preview has none.
    pub record: Option<R>,
    /// What fixing the past changes, for the GM.
    pub report: Option<Report>,
}

impl<R> Decision<R> {
    pub fn map<S>(self, wrap: impl FnOnce(R) -> S) -> Decision<S> {
        Decision { record: self.record.map(wrap), report: self.report }
    }
}

/// Why a stored record cannot be applied.
#[derive(Debug, thiserror::Error)]
pub enum Damaged {
    #[error("a stored command cannot be read: {0}")]
    Unreadable(#[from] serde_json::Error),
    #[error("command {found} is stored where command {expected} should be")]
    OutOfOrder { expected: Revision, found: Revision },
    #[error("command {0} changes a past that is not there")]
    NoSuchPast(Revision),
    #[error("a stored command belongs to another game")]
    OtherGame,
}
