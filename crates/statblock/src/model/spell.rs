//! The figures of a spell.

use buckler_dice::Expr;
use buckler_rules::d20::{Ability, Conditions};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Area, Damage, Until, is_default};

/// A spell that attacks, forces a save, deals damage or heals.
///
/// With both `attack` and `save`, the save follows a hit. With neither, its damage or healing just happens.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Spell {
    /// Its name.
    pub name: String,
    /// Its level. A cantrip's is 0.
    pub level: u8,
    /// What casting it takes.
    pub casting_time: CastingTime,
    /// Its range in feet: 0 for self and 5 for touch.
    pub range: u32,
    /// It needs concentration.
    pub concentration: bool,
    /// How many rounds it lasts. `None` if it is instantaneous or has no set end.
    pub rounds: Option<u32>,
    /// The spell attack that it makes.
    pub attack: Option<SpellAttack>,
    /// The ability that its targets save with.
    pub save: Option<Ability>,
    /// A successful save takes half the damage, not none.
    pub half: bool,
    /// The conditions that it imposes when it lands.
    pub conditions: Conditions,
    /// When those conditions end, if that is before the spell does.
    pub until: Option<Until>,
    /// How its damage reaches anyone.
    pub delivery: Delivery,
    /// A target repeats the save on each of its turns.
    pub repeats: bool,
    /// Its area.
    pub area: Option<Area>,
    /// The caster's spellcasting modifier is added to its damage or healing.
    pub adds_modifier: bool,
    /// What it does, from the lowest level up. See [`Spell::effect`].
    pub effects: Vec<SpellEffect>,
}

impl Spell {
    /// What it does when cast with a slot of level `slot`. A cantrip goes by `caster_level` instead.
    pub fn effect(&self, slot: u8, caster_level: u8) -> &SpellEffect {
        static NOTHING: SpellEffect = SpellEffect::NOTHING;
        let level = if self.level == 0 { caster_level } else { slot };
        self.effects.iter().rfind(|effect| effect.from <= level).or(self.effects.first()).unwrap_or(&NOTHING)
    }
}

/// What a spell does at one level.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct SpellEffect {
    /// The lowest slot level that gives this effect, or for a cantrip the lowest caster level.
    pub from: u8,
    /// The damage to each target, or of each ray or dart.
    #[serde(skip_serializing_if = "is_default")]
    pub damage: Vec<Damage>,
    /// The hit points that each target regains.
    #[serde(skip_serializing_if = "is_default")]
    pub healing: Option<Expr>,
    /// The rays, beams or darts. Each is rolled for by itself, and several may go to one target.
    pub rays: u8,
    /// The most creatures that it can target. `None` is everyone in its area.
    pub targets: Option<u8>,
}

impl SpellEffect {
    const NOTHING: Self = Self { from: 0, damage: Vec::new(), healing: None, rays: 1, targets: None };
}

impl Default for SpellEffect {
    fn default() -> Self {
        Self::NOTHING
    }
}

/// How a spell's damage reaches anyone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Delivery {
    /// As it is cast, by its attack or its save if it has one.
    #[default]
    AtOnce,
    /// As it is cast, and in full: the save is against something else.
    DespiteSave,
    /// Added to each of the caster's hits while it lasts.
    OnHits,
    /// Added to each of the caster's hits with a weapon while it lasts.
    OnWeaponHits,
    /// It hangs on something that the figures do not hold, so the GM must play it.
    ByHand,
}

/// What casting a spell takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum CastingTime {
    /// An action.
    #[default]
    Action,
    /// A bonus action.
    BonusAction,
    /// A reaction.
    Reaction,
    /// A minute or more.
    Longer,
}

/// The kind of a spell's attack roll.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum SpellAttack {
    /// Within reach.
    Melee,
    /// At range.
    Ranged,
}
