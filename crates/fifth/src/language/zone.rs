//! An area that lasts, and keeps a list of who is in it.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Does, Lasting, Trigger, Verb, Window};

sparse! {
    /// The ability's targets are in it, and so are those on whom it is used `again`. Ending its effect takes one out.
    #[derive(JsonSchema)]
    #[schemars(rename = "AbilityZone")]
    pub struct Zone {
        /// When the ability's steps are played on someone. After the first use, they are those of `again`.
        pub strikes: Vec<Strike>,
        /// On its user's turn it is moved onto its new targets, who do not count as entering.
        pub moves: bool,
        /// What those in it bear.
        pub inside: Arc<Lasting>,
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "ZoneStrike")]
pub enum Strike {
    /// It appears around them.
    Appearing,
    /// They come into it.
    Entering,
    /// They come into it for the first time on a turn, whatever else it has done to them in that turn.
    FirstEntering,
    TurnStart,
    TurnEnd,
}

impl Zone {
    /// What it adds to the triggers of those inside.
    pub fn triggers(&self) -> impl Iterator<Item = Trigger> {
        let windows = self.strikes.iter().filter_map(|strike| match strike {
            Strike::TurnStart => Some(Window::TurnStart),
            Strike::TurnEnd => Some(Window::TurnEnd),
            Strike::Appearing | Strike::Entering | Strike::FirstEntering => None,
        });
        windows.map(|window| Trigger::on(window, vec![Does::Do(Verb::Again).into()]))
    }
}
