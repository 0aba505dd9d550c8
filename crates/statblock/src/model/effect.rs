//! Attack rolls, saving throws and the damage that follows them.

use buckler_dice::Expr;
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

/// When a condition ends. The user is whoever imposed it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Until {
    /// As the target's next turn starts.
    TargetTurnStarts,
    /// As the target's next turn ends. A turn that has begun is not the next.
    TargetTurnEnds,
    /// As the user's next turn starts.
    UserTurnStarts,
    /// As the user's next turn ends. A turn that has begun is not the next.
    UserTurnEnds,
    /// As the target's turn ends, even one that has begun.
    ThisTurnEnds,
    /// When the target takes damage.
    Damaged,
    /// After this many rounds, ten to the minute.
    Rounds(u32),
}

impl std::fmt::Display for Until {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match *self {
            Self::TargetTurnStarts => f.write_str("until the start of its next turn"),
            Self::TargetTurnEnds => f.write_str("until the end of its next turn"),
            Self::UserTurnStarts => f.write_str("until the start of the attacker's next turn"),
            Self::UserTurnEnds => f.write_str("until the end of the attacker's next turn"),
            Self::ThisTurnEnds => f.write_str("until the end of its turn"),
            Self::Damaged => f.write_str("until it takes damage"),
            Self::Rounds(rounds) => {
                let whole = [(600, "hour"), (10, "minute")].into_iter().find(|(each, _)| rounds % each == 0);
                let (each, unit) = whole.unwrap_or((1, "round"));
                write!(f, "for {} {unit}{}", rounds / each, if rounds == each { "" } else { "s" })
            }
        }
    }
}

/// An area of effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Area {
    /// Its shape.
    pub shape: Shape,
    /// The length of a cone or line, the side of a cube, or else the radius.
    pub feet: u32,
}

/// The shape of an [`Area`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Shape {
    /// A cone.
    Cone,
    /// A line.
    Line,
    /// A sphere about a point.
    Sphere,
    /// A cube or a square.
    Cube,
    /// A cylinder.
    Cylinder,
    /// Everything within a distance of the creature.
    Emanation,
}

impl std::fmt::Display for Area {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let shape = match self.shape {
            Shape::Cone => "cone",
            Shape::Line => "line",
            Shape::Sphere => "sphere",
            Shape::Cube => "cube",
            Shape::Cylinder => "cylinder",
            Shape::Emanation => "emanation",
        };
        write!(f, "{}-foot {shape}", self.feet)
    }
}
