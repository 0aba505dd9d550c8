//! The games that a table can play: their commands and views, and a table of any of them.

pub mod fifth;
pub mod stonetop;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use self::{fifth::Fifth, stonetop::Stonetop};
use crate::table::{self, Damaged, Decision, Entry, Game, Hero, Refusal, Revision, Seed, Table, Viewer};

/// Declares everything that has one variant for each game.
macro_rules! games {
    ($($game:ident = $name:literal),+) => {
        /// How a table stands before its first command.
        #[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
        pub enum Opening { $(#[serde(rename = $name)] $game($game)),+ }

        /// A table of any game.
        pub enum AnyTable { $($game(Table<$game>)),+ }

        /// One accepted command, as it is stored.
        #[derive(Debug, Serialize)]
        #[serde(untagged)]
        pub enum Record { $($game(table::Record<$game>)),+ }

        /// What one viewer sees of a played.
        #[derive(Serialize, JsonSchema)]
        #[serde(untagged)]
        pub enum View { $($game(table::View<$game>)),+ }

        $(
            /// Only its name is used, to tell the games' views apart in the API document.
            impl JsonSchema for $game {
                fn schema_name() -> std::borrow::Cow<'static, str> { stringify!($game).into() }
                fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema { true.into() }
            }
        )+

        /// The names of the games that have a command of this type.
        fn games_with_command(kind: &str) -> Vec<&'static str> {
            [$(($game::TITLE, table::command_types::<$game>())),+]
                .into_iter()
                .filter_map(|(title, types)| types.iter().any(|known| known == kind).then_some(title))
                .collect()
        }

        impl AnyTable {
            /// A table with no commands yet. `seed` is a secret: it fixes every die that the app will roll.
            pub fn new(opening: Opening, seed: Seed) -> Self {
                match opening { $(Opening::$game(state) => Self::$game(Table::new(state, seed))),+ }
            }

            /// Applies the next stored record.
            pub fn replay(&mut self, record: &str) -> Result<(), Damaged> {
                match self { $(Self::$game(played) => played.commit(serde_json::from_str(record)?)),+ }
            }

            /// Works out what a command would do, and changes nothing.
            pub fn decide(&self, by: &Viewer, command: &Value) -> Result<Decision<Record>, Refusal> {
                let decided = match self {
                    $(Self::$game(played) => played.decide(by, command).map(|decision| decision.map(Record::$game))),+
                };
                decided.map_err(|refusal| self.other_games(command).unwrap_or(refusal))
            }

            /// Applies a record that [`Self::decide`] has just made.
            pub fn commit(&mut self, record: Record) -> Result<(), Damaged> {
                match self {
                    $(Self::$game(played) => match record {
                        Record::$game(record) => played.commit(record),
                        _ => Err(Damaged::OtherGame),
                    }),+
                }
            }

            /// All that `viewer` may know.
            pub fn view(&self, viewer: &Viewer) -> View {
                match self { $(Self::$game(played) => View::$game(played.view(viewer))),+ }
            }

            /// How many changes `viewer` has seen. The GM sees every command.
            pub fn revision(&self, viewer: &Viewer) -> Revision {
                match self { $(Self::$game(played) => played.revision(viewer)),+ }
            }

            /// Those whom a player can take a seat for.
            pub fn heroes(&self) -> Vec<Hero> {
                match self { $(Self::$game(played) => played.state().heroes()),+ }
            }

            /// Each hero's night in figures: of the fight in progress, or of every fight.
            #[cfg(test)]
            pub fn recap(&self, every_fight: bool) -> Vec<table::HeroRecap> {
                match self { $(Self::$game(played) => played.recap(every_fight)),+ }
            }

            /// The GM's log, newest first.
            pub fn log(&self, most: usize) -> Vec<Entry> {
                match self { $(Self::$game(played) => played.log(most)),+ }
            }

            /// The game's name for people.
            pub fn game_title(&self) -> &'static str {
                match self { $(Self::$game(_) => $game::TITLE),+ }
            }
        }
    };
}

games!(Fifth = "5e", Stonetop = "stonetop");

impl AnyTable {
    /// The refusal for a command that only another game has.
    fn other_games(&self, command: &Value) -> Option<Refusal> {
        let (kind, game) = (command["type"].as_str()?, self.game_title());
        let owners = games_with_command(kind);
        let owner = *owners.first().filter(|_| !owners.contains(&game))?;
        Some(Refusal::OtherGame { command: kind.to_owned(), owner, game })
    }
}
