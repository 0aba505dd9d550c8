//! What the table is waiting for.
//!
//! A prompt holds what was declared, and no sums: those are worked out from the fight as it stands when they are
//! needed (see `stakes.rs`).

use std::sync::Arc;

use buckler_dice::Expr;
use buckler_rules::d20::{Ability, Damage, Remedy, RuleSet};
use serde::{Deserialize, Serialize};

use super::{Action, Circumstances};
use crate::table::{Cause, CombatantId, Keyed, PromptId, is_default};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Prompt {
    pub id: PromptId,
    pub cause: Cause,
    pub ask: Ask,
}

impl Keyed for Prompt {
    type Key = PromptId;

    fn key(&self) -> &PromptId {
        &self.id
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ask {
    D20(D20),
    /// The roll went against the heroes, and `reactor` may answer it.
    Reaction {
        rolled: Box<Rolled>,
        reactor: CombatantId,
    },
    LegendaryResistance(Throw),
    /// Its target dropped first, so the GM confirms or retargets it.
    Confirm(Strike),
    /// The damage of a hit.
    Hit {
        hit: Box<Hit>,
        roller: CombatantId,
    },
    /// The damage or healing of a blast, or the extra dice for one of its targets.
    Blast {
        blast: PromptId,
        extra_for: Option<usize>,
        roller: CombatantId,
    },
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

/// A d20 that has not been rolled yet.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct D20 {
    pub test: Test,
    /// The player has handed it to the GM.
    #[serde(default, skip_serializing_if = "is_default")]
    pub handed: bool,
    /// What the holder has spent on it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub boons: Vec<Boon>,
    /// An answer that came before the prompt reached the front.
    #[serde(default, skip_serializing_if = "is_default")]
    pub early: Option<Thrown>,
}

impl From<Test> for D20 {
    fn from(test: Test) -> Self {
        Self { test, handed: false, boons: Vec::new(), early: None }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Test {
    Strike(Strike),
    Throw(Throw),
    /// A monster's check against a hero's static number.
    Check {
        hero: CombatantId,
        bonus: i32,
        passive: i32,
        label: String,
        circumstances: Circumstances,
    },
    DeathSave(CombatantId),
}

/// One attack.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Strike {
    pub attacker: CombatantId,
    pub target: CombatantId,
    pub action: Arc<Action>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub circumstances: Circumstances,
    #[serde(default, skip_serializing_if = "is_default")]
    pub rolled_by: Option<CombatantId>,
}

/// One saving throw.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Throw {
    pub saver: CombatantId,
    pub caster: Option<CombatantId>,
    /// The name of what it is against.
    pub against: String,
    pub ability: Ability,
    pub dc: i32,
    pub magical: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub circumstances: Circumstances,
    pub purpose: Purpose,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Purpose {
    /// It is the save of one of a blast's targets.
    Blast {
        blast: PromptId,
        place: usize,
        deals_damage: bool,
    },
    /// To end the effect that it is against.
    Repeat,
    Concentration,
    UndeadFortitude,
}

/// Something spent on a roll before it is made: advantage, or else a die to add.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Boon {
    pub name: String,
    pub die: Option<u32>,
}

/// The faces of one answer.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Thrown {
    pub d20s: Vec<u32>,
    /// Real faces for the other dice. With none, the app rolls them.
    pub others: Vec<u32>,
    pub origin: Origin,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    Real,
    App,
    Foretold,
    /// The player gave only this total, with their own bonuses in it.
    Totalled(i32),
}

impl Origin {
    /// Whether its faces were really thrown, by a player or by the app.
    pub fn is_thrown(self) -> bool {
        matches!(self, Self::Real | Self::App)
    }
}

/// A d20 on the table, which reactions may still change.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Rolled {
    pub d20: D20,
    /// The rules that it was rolled under, since the face means the opposite if they change.
    pub rules: RuleSet,
    pub thrown: Thrown,
    /// The face that counts.
    pub face: u32,
    /// Each die added to the holder's total, with its name.
    pub added: Vec<(String, i32)>,
    /// AC for this attack alone.
    pub parried: i32,
    pub softeners: Vec<Softener>,
    /// Those who have let it pass.
    pub passed: Vec<CombatantId>,
    /// The features used on it, each of which helps only once.
    pub used: Vec<buckler_rules::d20::Feature>,
}

/// A reaction that will lessen a hit's damage once that is known.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Softener {
    Halve,
    Reduce(i32),
}

impl Softener {
    pub fn soften(self, damage: Damage) -> Damage {
        match self {
            Self::Halve => Remedy::Halve.soften(damage, 0),
            Self::Reduce(amount) => Remedy::Reduce(amount).soften(damage, 0),
        }
    }
}

/// An attack that has hit.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Hit {
    pub strike: Strike,
    pub critical: bool,
    pub softeners: Vec<Softener>,
    /// The riders added so far, each with its dice.
    pub riders: Vec<(String, Expr)>,
}

impl Ask {
    pub fn test(&self) -> Option<&Test> {
        match self {
            Self::D20(d20) => Some(&d20.test),
            Self::Reaction { rolled, .. } => Some(&rolled.d20.test),
            _ => None,
        }
    }

    pub fn strike(&self) -> Option<&Strike> {
        match (self, self.test()) {
            (_, Some(Test::Strike(strike))) | (Self::Confirm(strike), _) => Some(strike),
            (Self::Hit { hit, .. }, _) => Some(&hit.strike),
            _ => None,
        }
    }

    pub fn throw(&self) -> Option<&Throw> {
        match (self, self.test()) {
            (_, Some(Test::Throw(throw))) | (Self::LegendaryResistance(throw), _) => Some(throw),
            _ => None,
        }
    }

    /// Whom it may hurt. What may hurt one hero is settled in order.
    pub fn threatens(&self) -> Option<&CombatantId> {
        let in_blast = self.throw().filter(|throw| matches!(throw.purpose, Purpose::Blast { .. }));
        let strike = self.strike().filter(|_| !matches!(self, Self::Confirm(_)));
        strike.map(|strike| &strike.target).or(in_blast.map(|throw| &throw.saver))
    }

    /// Everyone without whom it makes no sense.
    pub fn parties(&self) -> impl Iterator<Item = &CombatantId> {
        let own = match (self, self.test()) {
            (
                Self::Reaction { reactor: who, .. } | Self::Hit { roller: who, .. } | Self::Blast { roller: who, .. },
                _,
            )
            | (
                Self::Contest { hero: who, .. }
                | Self::Free { hero: who, .. }
                | Self::Initiative(who)
                | Self::Foretell(who),
                _,
            )
            | (_, Some(Test::Check { hero: who, .. } | Test::DeathSave(who))) => Some(who),
            _ => None,
        };
        let strike = self.strike().into_iter().flat_map(|strike| [&strike.attacker, &strike.target]);
        own.into_iter().chain(strike).chain(self.throw().map(|throw| &throw.saver))
    }
}
