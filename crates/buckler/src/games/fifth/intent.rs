//! What an attack order means: which action, which strikes, and what dice a hit deals.

use std::sync::Arc;

use buckler_dice::Expr;
use buckler_rules::d20::MonsterDamage;

use super::{
    Action, AttackOrder, Fifth,
    limits::{self, MOST_PROMPTS, same_name},
    prompt::Strike,
};
use crate::table::{CombatantId, Refusal};

impl Fifth {
    /// An action on a combatant's sheet, or one of its spells.
    pub(super) fn action_of(&self, id: &CombatantId, name: &str) -> Result<Action, Refusal> {
        let sheet = self.sheet(id)?;
        match sheet.action(name) {
            Some(action) => Ok(action.clone()),
            None if sheet.spells.iter().any(|spell| same_name(&spell.name, name)) => {
                sheet.cast(self.scene.edition, name, None)
            }
            None => Err(limits::none_called(
                self.name(id),
                "action",
                name,
                sheet.all_actions().map(|action| action.name.as_str()),
            )),
        }
    }

    /// The action that an order names, with the order's own figures.
    pub(super) fn ordered_action(&self, order: &AttackOrder) -> Result<Action, Refusal> {
        let improvised = |name: &str| Action { name: name.into(), ..Action::default() };
        let named = match (&order.action, self.sheet(&order.attacker)?.attacks.first()) {
            (Some(name), _) => self
                .action_of(&order.attacker, name)
                .or_else(|missing| order.bonus.map(|_| improvised(name)).ok_or(missing)),
            (None, Some(first)) => Ok(first.clone()),
            (None, None) if order.bonus.is_some() => Ok(improvised("")),
            (None, None) => {
                let name = self.name(&order.attacker);
                Err(Refusal::invalid(format!(
                    "{name} has no attack: add one to the sheet, or give a `bonus` and `damage`"
                )))
            }
        }?;
        let alternative = order.alternative.map(|place| {
            let missing = || Refusal::invalid(format!("{} has no alternative damage {place}", named.name));
            named.alternatives.get(place).map(|alternative| alternative.damage.clone()).ok_or_else(missing)
        });
        let damage = order.damage.clone().or(alternative.transpose()?).or(named.damage.clone());
        Action { bonus: order.bonus.or(named.bonus), damage, alternatives: Vec::new(), ..named }.checked()
    }

    /// The attack rolls that an action comes to: one, one for each ray, or those of a routine.
    pub(super) fn strikes(&self, order: &AttackOrder, action: &Action) -> Result<Vec<Strike>, Refusal> {
        let rays = |action: Action| vec![action.clone(); action.rays.unwrap_or(1).into()];
        let actions = match action.routines.get(order.routine) {
            _ if action.bonus.is_some() => rays(action.clone()),
            Some(steps) => {
                let steps = steps.iter().filter_map(|step| self.action_of(&order.attacker, step).ok());
                steps.flat_map(rays).take(MOST_PROMPTS + 1).collect()
            }
            None if action.routines.is_empty() => Vec::new(),
            None => return Err(Refusal::invalid(format!("{} has no routine {}", action.name, order.routine))),
        };
        let strike = |action| Strike {
            attacker: order.attacker.clone(),
            target: order.target.clone(),
            action: Arc::new(action),
            circumstances: order.circumstances(),
            rolled_by: order.rolled_by.clone(),
        };
        Ok(actions.into_iter().filter(|action| action.bonus.is_some()).map(strike).collect())
    }

    /// How someone's damage is come by. A player always rolls their own.
    pub(super) fn damage_of(&self, dealer: Option<&CombatantId>) -> MonsterDamage {
        let has_a_player = dealer.and_then(|id| self.cast.get(id)).is_some_and(|who| who.seat().is_some());
        if has_a_player { MonsterDamage::Player } else { self.scene.settings.monster_damage }
    }

    /// The dice of a hit, with its buffs and riders. `None` if it deals no damage.
    pub(super) fn hit_dice(&self, strike: &Strike, critical: bool, riders: &[(String, Expr)]) -> Option<Expr> {
        let action = &strike.action;
        let buffs = self.cast.get(&strike.attacker)?.effects.iter().filter_map(|effect| effect.buff.damage_on(action));
        let extras = buffs.chain(riders.iter().map(|(_, dice)| dice));
        let listed = extras.fold(action.damage.clone()?, |sum, extra| sum.plus(&action.typed_alike(extra)));
        let method = self.damage_of(Some(&strike.attacker));
        let crit_only =
            action.crit_damage.iter().filter(|_| critical).map(|extra| method.of(&action.typed_alike(extra), false));
        Some(crit_only.fold(method.of(&listed, critical), |sum, extra| sum.plus(&extra)))
    }
}
