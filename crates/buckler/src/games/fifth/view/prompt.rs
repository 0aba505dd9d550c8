//! A prompt in words and numbers. It lists its own choices, so that a new ability touches no page.

use buckler_dice::Expr;
use buckler_rules::d20::Edge;
use schemars::JsonSchema;
use serde::Serialize;

use crate::table::{CombatantId, PromptId};

pub const PASS: &str = "pass";
pub const HAND_TO_GM: &str = "hand_to_gm";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "FifthPromptKind")]
pub enum PromptKind {
    Defense,
    SavingAttack,
    /// An ordinary attack roll: a hero's own, or a monster's that was handed to the GM.
    Attack,
    /// An ordinary saving throw.
    Save,
    /// A monster's check against a hero's static number, or a check that an ability calls for.
    Check,
    DeathSave,
    Reaction,
    LegendaryResistance,
    /// An attack whose target dropped first. It takes a choice, or a new `target`.
    Confirm,
    Damage,
    Healing,
    /// Takes two d20s.
    Contest,
    /// A free-form roll, or an ability's own dice.
    Roll,
    Initiative,
    /// New foretold dice.
    Portent,
}

#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[schemars(rename = "FifthPrompt")]
pub struct PromptView {
    pub id: PromptId,
    pub kind: PromptKind,
    /// Whose roll or choice it is.
    #[serde(rename = "for")]
    pub who: CombatantId,
    /// Such as `Orc 2 attacks Brannoch: Greataxe`.
    pub title: String,
    /// For a reaction, the sum that it would answer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub modifier: Option<i32>,
    /// Absent where it would give away a secret.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dc: Option<i32>,
    /// For a reaction, the total that was rolled.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub total: Option<i32>,
    /// Present when the answer is d20s.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub d20: Option<D20View>,
    /// Present when the answer is these dice, or their `total`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dice: Option<Expr>,
    /// `extra` dice can be added to this damage.
    pub takes_extra: bool,
    /// Why it has advantage or a bonus, in the terms of whoever holds the die.
    pub reasons: Vec<String>,
    pub choices: Vec<Choice>,
    /// What the GM can `force`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub outcomes: Vec<&'static str>,
    /// Only the GM sees it.
    pub gm_only: bool,
    /// Something earlier must be settled before it is worked out.
    pub queued: bool,
    /// Its dice are in, and wait for that.
    pub answered: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub struct D20View {
    /// How many d20s to give.
    pub count: usize,
    /// Which of two is kept. With `none`, each one counts.
    pub edge: Edge,
    /// The lowest face that succeeds, before any other dice; 21 if none does. Absent when `dc` is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub needs: Option<u32>,
}

#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[schemars(rename = "FifthChoice")]
pub struct Choice {
    /// What `answer` takes as its `choice`.
    pub id: String,
    pub label: String,
    pub detail: String,
    /// The sides of the die that it rolls, whose face may be given as `dice`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub die: Option<u32>,
    /// The id of the ability that it comes of, as `standing` takes it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ability: Option<String>,
    /// It only says what a map would know, and leaves the prompt open.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub fact: bool,
}

impl Choice {
    pub(in crate::games::fifth) fn new(
        id: impl Into<String>,
        label: impl Into<String>,
        detail: impl Into<String>,
    ) -> Self {
        Self { id: id.into(), label: label.into(), detail: detail.into(), die: None, ability: None, fact: false }
    }
}

impl PromptView {
    pub(in crate::games::fifth) fn new(id: PromptId, kind: PromptKind, who: CombatantId, title: String) -> Self {
        Self {
            id,
            kind,
            who,
            title,
            detail: None,
            modifier: None,
            dc: None,
            total: None,
            d20: None,
            dice: None,
            takes_extra: false,
            reasons: Vec::new(),
            choices: Vec::new(),
            outcomes: Vec::new(),
            gm_only: false,
            queued: false,
            answered: false,
        }
    }
}
