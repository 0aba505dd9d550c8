//! What has been set going and is not done. It holds what was declared and rolled, and no sums.

use buckler_dice::Expr;
use buckler_fifth::engine::{Faces, Task, Who};
use serde::{Deserialize, Serialize};

use crate::table::{Cause, CombatantId, Keyed, PromptId, is_default};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Work {
    /// Its prompts' ids follow from this, and from their causes within it.
    pub id: PromptId,
    /// The command that a fix of its lines would change, if that is not the one that writes them.
    #[serde(default, skip_serializing_if = "is_default")]
    pub cause: Option<Cause>,
    pub job: Job,
    /// What the GM called a check.
    #[serde(default, skip_serializing_if = "is_default")]
    pub label: Option<String>,
    /// The hero whose player rolls an attack that is neither by nor on a hero.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rolled_by: Option<CombatantId>,
    /// Real faces that came with an attack, until its roll is reached.
    #[serde(default, skip_serializing_if = "is_default")]
    pub faces: Option<Vec<u32>>,
    /// Each prompt that was open in format 1, with the id that it had there.
    #[serde(default, skip_serializing_if = "is_default")]
    pub former_ids: Vec<(PromptId, PromptId)>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Job {
    Task(Box<Task>),
    Ask(Ask),
}

/// A roll that no ability hangs on.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ask {
    Contest {
        hero: CombatantId,
        modifier: i32,
        against: i32,
        label: String,
    },
    Free {
        hero: CombatantId,
        label: String,
        dice: Expr,
        dc: Option<i32>,
    },
    Initiative(CombatantId),
    /// A diviner's new dice, after a long rest.
    Foretell(CombatantId),
}

/// What the table remembers of a roll that is not settled.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Held {
    pub id: PromptId,
    /// The player has handed it to the GM.
    #[serde(default, skip_serializing_if = "is_default")]
    pub handed: bool,
    /// An answer that came before the roll reached the front.
    #[serde(default, skip_serializing_if = "is_default")]
    pub early: Option<Faces>,
    /// Likewise, for an ability's own dice.
    #[serde(default, skip_serializing_if = "is_default")]
    pub total: Option<i32>,
    /// Dice that have been added by hand to healing.
    #[serde(default, skip_serializing_if = "is_default")]
    pub extra: Option<Expr>,
    /// Those who could have spent something on it first, and will not.
    #[serde(default, skip_serializing_if = "is_default")]
    pub passed: Vec<Who>,
    /// Its verdict is in the log, although the GM may still turn it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub told: bool,
}

impl Work {
    pub fn new(id: PromptId, cause: Option<Cause>, job: Job) -> Self {
        Self { id, cause, job, label: None, rolled_by: None, faces: None, former_ids: Vec::new() }
    }

    pub fn ask(&self) -> Option<&Ask> {
        if let Job::Ask(ask) = &self.job { Some(ask) } else { None }
    }
}

impl From<Task> for Job {
    fn from(task: Task) -> Self {
        Self::Task(Box::new(task))
    }
}

impl Ask {
    pub fn hero(&self) -> &CombatantId {
        let (Self::Contest { hero, .. } | Self::Free { hero, .. } | Self::Initiative(hero) | Self::Foretell(hero)) =
            self;
        hero
    }
}

impl Held {
    pub fn new(id: PromptId) -> Self {
        Self { id, handed: false, early: None, total: None, extra: None, passed: Vec::new(), told: false }
    }
}

impl Keyed for Work {
    type Key = PromptId;

    fn key(&self) -> &PromptId {
        &self.id
    }
}

impl Keyed for Held {
    type Key = PromptId;

    fn key(&self) -> &PromptId {
        &self.id
    }
}
