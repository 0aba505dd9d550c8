//! A table in play. It is pure: no I/O, no clock, and dice only from the seed that it is given.
//!
//! A command takes three steps. [`Table::decide`] turns it into a [`Record`] or a [`Refusal`] and changes nothing;
//! the caller puts the record on disk; [`Table::commit`] applies it. Opening a table applies stored records and
//! decides nothing, so a later fix to a rule never rewrites an old game.
//!
//! The games share the log, undo, amend, seats and dice, all in [`Sitting`]. Each supplies a [`Game`].

mod amend;
mod context;
mod cup;
pub mod fifth;
mod game;
mod ids;
mod line;
mod order;
mod places;
mod recap;
mod record;
mod refusal;
mod roster;
mod sight;
mod sitting;
pub mod stonetop;
mod timeline;
mod view;

pub use amend::{Fate, Misfit, Report};
pub use context::Context;
pub use cup::{Hand, Seed};
pub use game::{Game, Hero};
pub use ids::{CombatantId, PromptId, Revision, Viewer};
pub use line::{Cause, Line, Tone, is_default};
pub use order::HistoryCommand;
pub use recap::{HeroRecap, Tally};
pub use refusal::Refusal;
pub use roster::{Change, Keyed, Roster};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
pub use sitting::Sitting;
pub use view::{Entry, GmView, SeatView, SeenLine};

use self::{fifth::Fifth, stonetop::Stonetop};

/// The most combatants at one table.
pub const MAX_COMBATANTS: usize = 500;

/// Declares everything that has one variant for each game.
macro_rules! games {
    ($($game:ident = $name:literal),+) => {
        /// How a table stands before its first command.
        #[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
        pub enum Opening { $(#[serde(rename = $name)] $game($game)),+ }

        /// A table of any game.
        pub enum Table { $($game(Sitting<$game>)),+ }

        /// One accepted command, as it is stored.
        #[derive(Debug, Serialize)]
        #[serde(untagged)]
        pub enum Record { $($game(record::Record<$game>)),+ }

        /// What one viewer sees of a table.
        #[derive(Serialize, JsonSchema)]
        #[serde(untagged)]
        pub enum View { $($game(view::View<$game>)),+ }

        $(
            /// Only its name is used, to tell the games' views apart in the API document.
            impl JsonSchema for $game {
                fn schema_name() -> std::borrow::Cow<'static, str> { stringify!($game).into() }
                fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema { true.into() }
            }
        )+

        /// The name of the game that has a command of this type.
        fn game_with_command(kind: &str) -> Option<&'static str> {
            [$(($game::TITLE, order::command_types::<$game>())),+]
                .into_iter()
                .find_map(|(title, types)| types.iter().any(|known| known == kind).then_some(title))
        }

        impl Table {
            /// A table with no commands yet. `seed` is a secret: it fixes every die that the app will roll.
            pub fn new(opening: Opening, seed: Seed) -> Self {
                match opening { $(Opening::$game(state) => Self::$game(Sitting::new(state, seed))),+ }
            }

            /// Applies the next stored record.
            pub fn replay(&mut self, record: &str) -> Result<(), Damaged> {
                match self { $(Self::$game(sitting) => sitting.commit(serde_json::from_str(record)?)),+ }
            }

            /// Works out what a command would do, and changes nothing.
            pub fn decide(&self, by: &Viewer, command: &Value) -> Result<Decision<Record>, Refusal> {
                match self { $(Self::$game(sitting) => Ok(sitting.decide(by, command)?.map(Record::$game))),+ }
            }

            /// Applies a record that [`Self::decide`] has just made.
            pub fn commit(&mut self, record: Record) -> Result<(), Damaged> {
                match self {
                    $(Self::$game(sitting) => match record {
                        Record::$game(record) => sitting.commit(record),
                        _ => Err(Damaged::OtherGame),
                    }),+
                }
            }

            /// All that `viewer` may know.
            pub fn view(&self, viewer: &Viewer) -> View {
                match self { $(Self::$game(sitting) => View::$game(sitting.view(viewer))),+ }
            }

            /// How many changes `viewer` has seen. The GM sees every command.
            pub fn revision(&self, viewer: &Viewer) -> Revision {
                match self { $(Self::$game(sitting) => sitting.revision(viewer)),+ }
            }

            /// Those whom a player can take a seat for.
            pub fn heroes(&self) -> Vec<Hero> {
                match self { $(Self::$game(sitting) => sitting.state().heroes()),+ }
            }

            /// Each hero's night in figures: of the fight in progress, or of every fight.
            #[cfg(test)]
            pub fn recap(&self, every_fight: bool) -> Vec<HeroRecap> {
                match self { $(Self::$game(sitting) => sitting.recap(every_fight)),+ }
            }

            /// The GM's log, newest first.
            pub fn log(&self, most: usize) -> Vec<Entry> {
                match self { $(Self::$game(sitting) => sitting.log(most)),+ }
            }

            /// The game's name for people.
            pub fn game_title(&self) -> &'static str {
                match self { $(Self::$game(_) => $game::TITLE),+ }
            }
        }
    };
}

games!(Fifth = "5e", Stonetop = "stonetop");

/// What a command would do.
#[derive(Debug)]
pub struct Decision<R> {
    /// What to store and commit. A preview has none.
    pub record: Option<R>,
    /// What fixing the past changes, for the GM.
    pub report: Option<Report>,
}

impl<R> Decision<R> {
    fn map<S>(self, wrap: impl FnOnce(R) -> S) -> Decision<S> {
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
