//! The odds of what the GM is about to send. They are before any reaction, which is the player's to choose.

use buckler_fifth::engine::{Fight, Rulebook, Who};
use buckler_fifth::odds::{Offers, Question};

use crate::games::fifth::{AttackOrder, Circumstances, Combatant, Fifth, Intent};
use crate::table::CombatantId;

/// The chance that an order's first attack hits.
pub fn hit_chance(table: &Fifth, order: &AttackOrder) -> Option<f64> {
    let mut rulebook = Rulebook::clone(table.rulebook());
    let intents = table.ordered(&mut rulebook, order).ok()?;
    let target = combatant(table, &order.target)?.number;
    success(&question(table, &rulebook, intents.get(..1)?, target))
}

/// The chance that an ability hits, or that its save is failed. `None` if no d20 is rolled for that.
pub fn chance_of(
    table: &Fifth,
    by: &CombatantId,
    name: &str,
    target: &CombatantId,
    said: Circumstances,
) -> Option<f64> {
    let (by, target) = (combatant(table, by)?, combatant(table, target)?.number);
    let mut rulebook = Rulebook::clone(table.rulebook());
    let ability =
        rulebook.known(by.profile, name).map(|known| known.ability).or_else(|| rulebook.look_up(name).ok())?;
    let (targets, slot) = (vec![target.into()], rulebook.definition(ability).level());
    let circumstances = said.for_engine(&mut rulebook);
    let intent = Intent { by: by.number, known: ability.into(), targets, slot, circumstances, ..Intent::default() };
    success(&question(table, &rulebook, &[intent], target))
}

/// The chance that those of `orders` that are on `target` take it to 0 HP, if that is quick to work out.
pub fn drop_chance(table: &Fifth, orders: &[AttackOrder], target: &CombatantId) -> Option<f64> {
    let who = combatant(table, target).filter(|who| who.vitals.is_up())?;
    let mut rulebook = Rulebook::clone(table.rulebook());
    let on_target = orders.iter().filter(|order| order.target == *target);
    let intents: Vec<_> = on_target.filter_map(|order| table.ordered(&mut rulebook, order).ok()).flatten().collect();
    let question = question(table, &rulebook, &intents, who.number);
    Some(question.drop_chance(who.vitals.hp + who.vitals.temp_hp).ok()?.to_f64())
}

fn combatant<'a>(table: &'a Fifth, id: &CombatantId) -> Option<&'a Combatant> {
    table.combatants().map(|(who, _)| who).find(|who| who.id == *id)
}

fn question<'a>(table: &Fifth, rulebook: &'a Rulebook, intents: &'a [Intent], target: Who) -> Question<'a> {
    let mut fight = Fight::new(rulebook, table.combatants().map(|(who, _)| (who.number, who.creature.clone())));
    intents.iter().for_each(|intent| intent.state_facts(&mut fight));
    Question {
        fight,
        round: intents.iter().map(|intent| intent.declaration().into()).collect(),
        target,
        offers: Offers::None,
    }
}

fn success(question: &Question) -> Option<f64> {
    Some(question.chances().ok()?.success?.to_f64())
}
