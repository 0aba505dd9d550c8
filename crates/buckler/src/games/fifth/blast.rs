//! An effect on several targets at once, whose dice are rolled once for all of them.

use std::sync::Arc;

use buckler_dice::Expr;
use buckler_rules::d20::{Damage, Portion, SaveOutcome};
use serde::{Deserialize, Serialize};

use super::Action;
use crate::table::{Cause, CombatantId, Keyed, PromptId};

/// A fireball, a breath, a volley of darts or a word of healing that has not reached all of its targets yet.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Blast {
    /// Its prompts' ids follow from this.
    pub id: PromptId,
    pub cause: Cause,
    pub caster: Option<CombatantId>,
    /// With no attack roll.
    pub action: Arc<Action>,
    pub targets: Vec<Caught>,
    /// What its dice came to.
    pub rolled: Option<Damage>,
}

impl Keyed for Blast {
    type Key = PromptId;

    fn key(&self) -> &PromptId {
        &self.id
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Caught {
    pub id: CombatantId,
    pub outcome: Option<SaveOutcome>,
    /// Legendary Resistance can no longer change the outcome.
    pub is_final: bool,
    pub evasion: bool,
    /// A critical's extra dice.
    pub extra: Option<Damage>,
    pub done: bool,
}

impl Blast {
    /// The dice of its damage, or else of its healing.
    pub fn dice(&self) -> Option<&Expr> {
        self.damage().or(self.action.heal.as_ref())
    }

    /// Its dice, or the extra dice of one target's critical.
    pub fn dice_for(&self, extra_for: Option<usize>) -> Option<Expr> {
        self.dice().map(|dice| if extra_for.is_some() { dice.dice_only() } else { dice.clone() })
    }

    pub fn prompt_id(&self, stage: impl std::fmt::Display) -> PromptId {
        format!("{}{stage}", self.id).as_str().into()
    }

    /// Whether every roll that bears on a target is in.
    pub fn has_all_for(&self, caught: &Caught) -> bool {
        let lacks_extra = caught.outcome == Some(SaveOutcome::CriticalHit) && caught.extra.is_none();
        caught.is_final && (self.portion(caught) == Some(Portion::Nothing) || self.rolled.is_some() && !lacks_extra)
    }

    pub fn damage(&self) -> Option<&Expr> {
        self.action.save.as_ref().map_or(self.action.damage.as_ref(), |save| save.damage.as_ref())
    }

    pub fn heals(&self) -> bool {
        self.damage().is_none() && self.action.heal.is_some()
    }

    /// A target's share of the dice, once its save is settled.
    pub fn portion(&self, caught: &Caught) -> Option<Portion> {
        let outcome = caught.outcome?;
        let share = self.action.save.as_ref().map_or(Portion::Whole, |save| save.portion(outcome, caught.evasion));
        Some(if self.dice().is_some() { share } else { Portion::Nothing })
    }
}
