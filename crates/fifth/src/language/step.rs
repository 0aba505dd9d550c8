//! What using an ability, or setting off a trigger, does.

use std::sync::Arc;

use buckler_rules::d20::{Ability, Conditions, Source};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Amount, Lasting, Modifier, Predicate, Whom, keyed::keyed};
use crate::sparse::is_default;

#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[schemars(rename = "AbilityStep")]
pub struct Step {
    #[serde(flatten)]
    pub does: Does,
    /// Whom it is done to.
    #[serde(default, skip_serializing_if = "is_default")]
    pub to: Whom,
    /// All of these must hold.
    #[serde(default, rename = "if", skip_serializing_if = "is_default")]
    pub only_if: Vec<Predicate>,
}

keyed!(Step { does, "to" => to, "if" => only_if }, r#"{ damage = "1d6[fire]" }"#);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Does {
    Attack(Box<AttackStep>),
    Save(Box<SaveStep>),
    /// The user's ability check.
    Check(Box<CheckStep>),
    /// The ability's own dice.
    Roll(Box<RollStep>),
    Damage(Amount),
    Heal(Amount),
    TempHp(Amount),
    /// The bearer makes its attack that is `with` this word, or else its first melee one. With `ranged`, its first such.
    Strike(String),
    Regain(Box<RegainStep>),
    /// The bearer spends one of this pool, if it has any.
    Spend(String),
    Apply(Arc<Lasting>),
    Remove(Conditions),
    /// Ends the effects of these names, whoever laid them.
    Lift(Vec<String>),
    /// Levels of exhaustion that are gained, or if negative lost.
    Exhaustion(i8),
    /// Adds to the effect's `count`. At 0 the effect ends.
    Count(i32),
    /// The effect's `count` becomes this, and it goes on even at 0.
    SetCount(Amount),
    /// The attack goes at a decoy with this AC.
    Decoy(Amount),
    AddToRoll(Amount),
    SubtractFromRoll(Amount),
    /// A lower face of the d20 counts as this one.
    D20AtLeast(u8),
    ReduceDamage(Amount),
    Do(Verb),
    /// What bears on a fight and is not played, said when the step is reached.
    ByHand(String),
    /// Position, movement or story, said when the step is reached.
    Story(String),
}

/// A step that takes no figure.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Verb {
    /// The ability's own `then` is played, so that a trigger need not repeat it.
    Use,
    /// Whoever laid this effect uses the ability `again`.
    Again,
    /// The spell or attack comes to nothing.
    Cancel,
    /// The spell's slot is given back.
    Refund,
    /// The roll fails, whatever it was.
    Fail,
    /// The roll succeeds, whatever it was.
    Succeed,
    /// One more d20 is rolled, and the higher counts.
    RerollHigher,
    RerollLower,
    /// The d20 that counts is rolled again, in hope of better. With disadvantage, the other still stands.
    Reroll,
    /// The miss, or the save that succeeds, deals half the damage.
    Graze,
    HalveDamage,
    /// Whoever is dropping stays up with 1 HP.
    StayUp,
    /// Whoever is dropping falls, but does not die.
    StayAlive,
    Kill,
    /// The target drops to 0 HP, with no damage.
    Drop,
    /// The dead come back with 1 HP.
    Revive,
    Stabilize,
    /// The effect that this trigger belongs to ends.
    End,
    /// The whole ability ends, on everyone.
    Dismiss,
    /// The spells on the target end. Each above the level of the slot takes a spellcasting check.
    Dispel,
    /// The target goes back to its own form.
    EndForm,
    /// Whatever has lowered the target's maximum HP ends.
    RestoreMaxHp,
    /// Whatever has lowered the target's ability scores ends.
    RestoreScores,
    /// The user tries to get the target out of whatever has held it longest.
    Escape,
}

sparse! {
    #[derive(JsonSchema)]
    pub struct AttackStep {
        /// The user's spell attack, if left out.
        pub bonus: Option<i32>,
        pub ranged: bool,
        /// It is a spell attack, though the ability is no spell.
        pub spell: bool,
        /// It is a weapon attack, though the ability is a spell.
        pub weapon: bool,
        /// Advantage or disadvantage on this roll alone.
        pub modifiers: Vec<Modifier>,
        /// `silvered` or `adamantine`.
        pub material: Source,
        pub damage: Option<Amount>,
        /// The lowest face that is a critical hit, if not 20.
        pub crit_on: Option<u32>,
        /// Added once to a critical hit, and never doubled.
        pub crit_damage: Option<Amount>,
        /// What follows a hit.
        pub then: Vec<Step>,
        /// What follows a miss.
        #[serde(rename = "else")]
        pub otherwise: Vec<Step>,
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SaveStep {
    pub ability: Ability,
    /// The target makes this save instead, if it is better at it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub or: Option<Ability>,
    /// The user's spell save DC, if left out.
    #[serde(default, skip_serializing_if = "is_default")]
    pub dc: Option<Amount>,
    /// Rolled once for all targets.
    #[serde(default, skip_serializing_if = "is_default")]
    pub damage: Option<Amount>,
    /// A target that saves takes half the damage.
    #[serde(default, skip_serializing_if = "is_default")]
    pub half: bool,
    /// A target that saves takes all of the damage.
    #[serde(default, skip_serializing_if = "is_default")]
    pub full: bool,
    /// Only the unwilling save: it lands on a friend with no roll.
    #[serde(default, skip_serializing_if = "is_default")]
    pub unwilling: bool,
    /// Whoever has made it in this turn is passed over.
    #[serde(default, skip_serializing_if = "is_default")]
    pub once_a_turn: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub ignores_cover: bool,
    /// Advantage, disadvantage or failure on this save alone.
    #[serde(default, skip_serializing_if = "is_default")]
    pub modifiers: Vec<Modifier>,
    /// What follows a failed save.
    #[serde(default, skip_serializing_if = "is_default")]
    pub then: Vec<Step>,
    /// What follows a successful one.
    #[serde(default, rename = "else", skip_serializing_if = "is_default")]
    pub otherwise: Vec<Step>,
}

impl SaveStep {
    pub fn new(ability: Ability) -> Self {
        Self {
            ability,
            or: None,
            dc: None,
            damage: None,
            half: false,
            full: false,
            unwilling: false,
            once_a_turn: false,
            ignores_cover: false,
            modifiers: Vec::new(),
            then: Vec::new(),
            otherwise: Vec::new(),
        }
    }
}

sparse! {
    #[derive(JsonSchema)]
    pub struct CheckStep {
        /// Which ability it is a check of, for what bears on only some.
        pub ability: Option<Ability>,
        pub bonus: Amount,
        pub dc: Amount,
        /// What follows a success.
        pub then: Vec<Step>,
        #[serde(rename = "else")]
        pub otherwise: Vec<Step>,
    }
}

sparse! {
    #[derive(JsonSchema)]
    pub struct RollStep {
        pub dice: Amount,
        pub at_least: Amount,
        /// The roll is a pool of HP, and `then` is played on the targets that it covers, from the weakest up.
        pub weakest_first: bool,
        /// What follows a roll of at least that. In here and in `else`, `count` is the roll.
        pub then: Vec<Step>,
        #[serde(rename = "else")]
        pub otherwise: Vec<Step>,
    }
}

sparse! {
    /// Gives the bearer back what it has spent.
    #[derive(JsonSchema)]
    pub struct RegainStep {
        pub pool: Option<String>,
        /// In place of a `pool`: the slots of this level.
        pub slot: Option<Amount>,
        /// All of it, if left out.
        pub amount: Option<Amount>,
        /// The pool is filled no further than this.
        pub up_to: Option<u8>,
    }
}

impl From<Does> for Step {
    fn from(does: Does) -> Self {
        Self { does, to: Whom::Target, only_if: Vec::new() }
    }
}

impl From<Lasting> for Step {
    fn from(lasting: Lasting) -> Self {
        Does::Apply(Arc::new(lasting)).into()
    }
}

impl Step {
    pub fn attack(&self) -> Option<&AttackStep> {
        if let Does::Attack(attack) = &self.does { Some(attack) } else { None }
    }

    #[must_use]
    pub fn to(self, to: Whom) -> Self {
        Self { to, ..self }
    }

    pub fn reaches_a_target(&self) -> bool {
        matches!(self.to, Whom::Target | Whom::First)
            && !matches!(self.does, Does::ByHand(_) | Does::Story(_) | Does::Regain(_) | Does::Spend(_))
    }

    /// Those of its own d20.
    pub fn modifiers(&self) -> &[Modifier] {
        match &self.does {
            Does::Attack(step) => &step.modifiers,
            Does::Save(step) => &step.modifiers,
            _ => &[],
        }
    }

    /// Its `then` and its `else`.
    pub fn branches(&self) -> [&[Step]; 2] {
        match &self.does {
            Does::Attack(step) => [&step.then, &step.otherwise],
            Does::Save(step) => [&step.then, &step.otherwise],
            Does::Check(step) => [&step.then, &step.otherwise],
            Does::Roll(step) => [&step.then, &step.otherwise],
            _ => [&[], &[]],
        }
    }
}
