//! Sneak Attack, Divine Smite and their like.

use buckler_dice::Expr;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Action;
use crate::table::is_default;

/// Extra dice that a hero may add after a hit.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Rider {
    pub name: String,
    pub damage: Expr,
    /// It spends a spell slot, and gains one more of its first dice for each level above the first.
    #[serde(default, skip_serializing_if = "is_default")]
    pub slot: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub once_per_turn: bool,
    /// It cannot be added to a spell's hit.
    #[serde(default, skip_serializing_if = "is_default")]
    pub weapon: bool,
    /// It cannot be added to a ranged hit.
    #[serde(default, skip_serializing_if = "is_default")]
    pub melee: bool,
}

impl Rider {
    /// The riders that can be listed by name alone, as a hero of this level has them.
    pub fn presets(level: u32) -> [Self; 2] {
        let name = "Sneak Attack".into();
        let damage = Expr::dice(level.div_ceil(2), 6);
        let sneak_attack = Self { name, damage, slot: false, once_per_turn: true, weapon: true, melee: false };
        let (name, damage) = ("Divine Smite".into(), Expr::dice(2, 8).labelled("radiant"));
        [sneak_attack, Self { name, damage, slot: true, once_per_turn: false, weapon: true, melee: true }]
    }

    /// Whether it can be added to a hit with `action`.
    pub fn fits(&self, action: &Action) -> bool {
        !(self.weapon && action.spell || self.melee && action.ranged)
    }

    /// Its damage with a slot of this level.
    pub fn at_slot(&self, slot: u8) -> Expr {
        let Some(&(count, sides)) = self.damage.pools().first().filter(|_| slot > 1) else {
            return self.damage.clone();
        };
        let parts = self.damage.parts();
        let typed =
            |dice: Expr| parts.first().and_then(|(label, _)| *label).map_or(dice.clone(), |label| dice.labelled(label));
        let more = u32::from(slot) - 1;
        if self.damage == typed(Expr::dice(count, sides)) {
            return typed(Expr::dice(count + more, sides));
        }
        self.damage.plus(&typed(Expr::dice(more, sides)))
    }
}
