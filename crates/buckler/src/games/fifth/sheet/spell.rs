//! Built-in spells, as one caster casts them.

use buckler_dice::Expr;
use buckler_rules::d20::Edition;
use buckler_statblock::{CastingTime, Damage, Delivery, Spell, SpellAttack, bestiary};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Action, SaveEffect, Sheet, Takes};
use crate::games::fifth::Buff;
use crate::games::fifth::limits::same_name;
use crate::table::{Refusal, is_default};

/// A spell on a sheet. It spends a slot, unless it is a cantrip, `at_will` or `per_day`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "SheetSpell")]
pub struct KnownSpell {
    pub name: String,
    /// The level that it is cast at, if not its own.
    #[serde(skip_serializing_if = "is_default")]
    pub level: Option<u8>,
    #[serde(skip_serializing_if = "is_default")]
    pub at_will: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub per_day: Option<u8>,
}

impl Sheet {
    /// A built-in spell as this sheet casts it, at level `slot` or else at its lowest. It need not be on the sheet.
    pub fn cast(&self, edition: Edition, name: &str, slot: Option<u8>) -> Result<Action, Refusal> {
        let spell = bestiary::spell(edition, name).map_err(|missing| Refusal::invalid(missing.to_string()))?;
        let known = self.spells.iter().find(|known| same_name(&known.name, &spell.name));
        let level = slot.or(known.and_then(|known| known.level)).unwrap_or(spell.level);
        if spell.level > 0 && !(spell.level..=9).contains(&level) {
            return Err(Refusal::invalid(format!("{} takes a slot of level {} to 9", spell.name, spell.level)));
        }
        let innate = known.filter(|known| known.at_will || known.per_day.is_some());
        Ok(Action {
            slot: (spell.level > 0 && innate.is_none()).then_some(level),
            option_of: innate.map(|known| known.name.clone()),
            ..self.spell_at(spell, level)?
        })
    }

    fn spell_at(&self, spell: &Spell, level: u8) -> Result<Action, Refusal> {
        let effect = spell.effect(level, self.level as u8);
        let lacking =
            || Refusal::invalid(format!("{} needs the caster's `spell_dc`: add it to their sheet", spell.name));
        let modifier = Expr::constant(if spell.adds_modifier { self.spell_modifier().into() } else { 0 });
        let mut action = Action {
            name: spell.name.clone(),
            bonus: spell.attack.map(|_| self.spell_attack().ok_or_else(lacking)).transpose()?,
            damage: Damage::sum(&effect.damage),
            heal: effect.healing.as_ref().map(|healing| healing.plus(&modifier)),
            ranged: spell.attack == Some(SpellAttack::Ranged),
            spell: true,
            rays: Some(effect.rays).filter(|rays| *rays > 1),
            targets: effect.targets,
            area: spell.area,
            concentration: spell.concentration,
            rounds: spell.rounds,
            takes: match spell.casting_time {
                CastingTime::BonusAction => Takes::BonusAction,
                CastingTime::Reaction => Takes::Reaction,
                _ => Takes::Action,
            },
            ..Action::default()
        };
        action.damage = action.damage.as_ref().map(|damage| damage.plus(&action.typed_alike(&modifier)));
        let Spell { half, conditions, until, repeats, delivery, .. } = *spell;
        let (full, weapon) = (delivery == Delivery::DespiteSave, delivery == Delivery::OnWeaponHits);
        // Damage that comes later is not dealt by the casting, here or in the simulator.
        let later = action.damage.take_if(|_| delivery != Delivery::AtOnce && !full);
        if weapon || delivery == Delivery::OnHits {
            action.buff = Some(Buff { damage: later, weapon, ..Buff::default() });
        }
        action.marks = delivery != Delivery::AtOnce && (action.buff.is_none() || spell.range > 0);
        match spell.save {
            Some(ability) => {
                let damage = action.damage.take_if(|_| spell.attack.is_none());
                let dc = Some(self.spell_dc.ok_or_else(lacking)?);
                action.save = Some(SaveEffect { ability, dc, damage, half, full, conditions, until, repeats });
            }
            None => (action.conditions, action.until) = (conditions, until),
        }
        Ok(action)
    }
}
