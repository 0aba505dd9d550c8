//! Names for things at a table. An id reaches the players, so none may depend on a secret.

use std::{fmt, sync::Arc};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

/// Names an accepted command by its place in the log, from 1.
pub type Revision = u64;

macro_rules! id {
    ($(#[$meta:meta])* $name:ident) => {
        $(#[$meta])*
        #[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
        #[serde(transparent)]
        pub struct $name(Arc<str>);

        impl $name {
            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl From<&str> for $name {
            fn from(id: &str) -> Self {
                Self(id.into())
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(self.as_str())
            }
        }
    };
}

id! {
    /// An opaque name for a combatant.
    CombatantId
}

id! {
    /// An opaque name for a prompt, which it keeps through undo and amend.
    PromptId
}

impl CombatantId {
    /// An id that is not `taken`. It comes from the name, since a gap in a count would betray a hidden monster.
    pub fn for_name(name: &str, taken: impl Fn(&Self) -> bool) -> Self {
        let mut digest = Sha256::digest(name);
        loop {
            let id = Self(format!("c{:02x}{:02x}{:02x}{:02x}", digest[0], digest[1], digest[2], digest[3]).into());
            if !taken(&id) {
                return id;
            }
            digest = Sha256::digest(digest);
        }
    }
}

impl PromptId {
    /// The id of a prompt that follows from this one. The same cause gives the same id when it is worked out again.
    pub fn then(&self, stage: impl fmt::Display) -> Self {
        Self(format!("{self}-{stage}").into())
    }
}

/// Who is looking at a table, or sending it a command.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Viewer {
    Gm,
    /// A player, with the heroes that their phone runs.
    Seat(Vec<CombatantId>),
}

impl Viewer {
    /// The shared screen: a seat with no hero, which sees what every player sees and can do nothing.
    pub const SCREEN: Self = Self::Seat(Vec::new());
}
