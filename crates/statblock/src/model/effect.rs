//! Attack rolls, saving throws and the damage that follows them.

use buckler_dice::Expr;
pub use buckler_fifth::language::{Area, Shape, Until};
use buckler_rules::d20::{Ability, Conditions, DamageType};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::is_default;

/// One part of a hit's damage, such as `2d6+3` slashing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Damage {
    /// The dice, without a label. Flat damage is a plain number.
    pub dice: Expr,
    /// The type.
    #[serde(rename = "type", default)]
    pub kind: DamageType,
}

impl Damage {
    /// A part with these dice and this type.
    pub fn new(dice: Expr, kind: DamageType) -> Self {
        Self { dice, kind }
    }

    /// All the parts as one expression, each labelled with its type. `None` if there are none.
    pub fn sum(parts: &[Self]) -> Option<Expr> {
        let labelled = |part: &Self| match part.kind {
            DamageType::Untyped => part.dice.clone(),
            kind => part.dice.labelled(kind.name()),
        };
        parts.iter().map(labelled).reduce(|sum, part| sum.plus(&part))
    }
}

/// Damage dealt in place of the usual: with two hands, at range, when bloodied.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Alternative {
    /// When it applies, in a few words.
    pub when: String,
    /// The whole damage of the hit in that case.
    pub damage: Vec<Damage>,
}

/// How far a ranged attack goes, in feet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Range {
    /// Up to here there is no penalty.
    pub normal: u32,
    /// Up to here the attacker has disadvantage.
    #[serde(default, skip_serializing_if = "is_default")]
    pub long: Option<u32>,
}

/// An attack roll and what a hit does. A thrown weapon is both `melee` and `ranged`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Attack {
    /// The bonus to hit.
    pub bonus: i32,
    /// It can be made in melee.
    #[serde(skip_serializing_if = "is_default")]
    pub melee: bool,
    /// It can be made at range.
    #[serde(skip_serializing_if = "is_default")]
    pub ranged: bool,
    /// It is a spell attack.
    #[serde(skip_serializing_if = "is_default")]
    pub spell: bool,
    /// It overcomes resistance to nonmagical attacks.
    #[serde(skip_serializing_if = "is_default")]
    pub magical: bool,
    /// Its reach in feet.
    #[serde(skip_serializing_if = "is_default")]
    pub reach: Option<u32>,
    /// Its range.
    #[serde(skip_serializing_if = "is_default")]
    pub range: Option<Range>,
    /// The lowest face that is a critical hit, if not 20.
    #[serde(skip_serializing_if = "is_default")]
    pub crit_on: Option<u8>,
    /// The damage of every hit. Empty for a hit that only grapples, say.
    pub damage: Vec<Damage>,
    /// What it deals instead in special cases.
    #[serde(skip_serializing_if = "is_default")]
    pub alternatives: Vec<Alternative>,
    /// Conditions that a hit imposes with no save. The text may limit them, by the target's size for one.
    #[serde(skip_serializing_if = "is_default")]
    pub conditions: Conditions,
    /// When those conditions end, if the text says.
    #[serde(skip_serializing_if = "is_default")]
    pub until: Option<Until>,
    /// The DC to escape its grapple.
    #[serde(skip_serializing_if = "is_default")]
    pub escape_dc: Option<i32>,
}

/// A saving throw that a monster imposes. Its DC is never converted.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Save {
    /// The ability that the target saves with.
    pub ability: Ability,
    /// The DC.
    pub dc: i32,
    /// The damage on a failure.
    #[serde(default, skip_serializing_if = "is_default")]
    pub damage: Vec<Damage>,
    /// A success takes half the damage, not none.
    #[serde(default, skip_serializing_if = "is_default")]
    pub half: bool,
    /// The conditions imposed on a failure.
    #[serde(default, skip_serializing_if = "is_default")]
    pub conditions: Conditions,
    /// When those conditions end, if the text says.
    #[serde(default, skip_serializing_if = "is_default")]
    pub until: Option<Until>,
    /// The target repeats the save on each of its turns.
    #[serde(default, skip_serializing_if = "is_default")]
    pub repeats: bool,
    /// The area, if it catches everyone in one.
    #[serde(default, skip_serializing_if = "is_default")]
    pub area: Option<Area>,
}

impl Save {
    /// A save with no effect yet.
    pub fn new(ability: Ability, dc: i32) -> Self {
        let conditions = Conditions::EMPTY;
        Self { ability, dc, damage: Vec::new(), half: false, conditions, until: None, repeats: false, area: None }
    }
}
