//! The odds of attacks that the GM is about to send. They are before any reaction, which is the player's to choose.

use buckler_rules::d20::Features;
use buckler_rules::d20::odds;

use super::Creature;
use crate::games::fifth::{AttackOrder, Fifth};
use crate::table::CombatantId;

/// The chance that an order's first attack hits.
pub fn hit_chance(fight: &Fifth, order: &AttackOrder) -> Option<f64> {
    Some(fight.prospects(order).ok()?.first()?.hit_chance().to_f64())
}

/// The chance that those of `orders` that are on `target` take it to 0 HP, if that is quick to work out.
pub fn drop_chance(fight: &Fifth, orders: &[AttackOrder], target: &CombatantId) -> Option<f64> {
    let (who, _) = fight.combatants().find(|(who, _)| who.id == *target && who.vitals.is_up())?;
    let mut creature = Creature::in_fight(fight, &who.name).ok()?.as_target(fight.scene().edition);
    creature.reactions = Features::EMPTY;
    let on_target = orders.iter().filter(|order| order.target == *target);
    let strikes: Vec<_> = on_target.filter_map(|order| fight.prospects(order).ok()).flatten().collect();
    Some(odds::drop_chance(&strikes, &creature).ok()?.to_f64())
}
