//! The odds of what the GM is about to send. They are before any reaction, which is the player's to choose.

use buckler_fifth::engine::{Declaration, Fight, Rulebook, Who};
use buckler_fifth::odds::{Offers, Question};

use crate::games::fifth::{AttackOrder, Circumstances, Combatant, Fifth};
use crate::table::CombatantId;

/// The chance that an order's first attack hits.
pub fn hit_chance(table: &Fifth, order: &AttackOrder) -> Option<f64> {
    let mut rulebook = Rulebook::clone(table.rulebook());
    let intents = table.ordered(&mut rulebook, order).ok()?;
    let target = combatant(table, &order.target)?.number;
    success(&question(table, &rulebook, [intents.first()?.declaration()], target))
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
    let (targets, slot) = ([target.into()], rulebook.definition(ability).level());
    let circumstances = said.for_engine(&mut rulebook);
    let declared =
        Declaration { by: by.number, ability, targets: &targets, slot, circumstances, ..Declaration::default() };
    success(&question(table, &rulebook, [declared], target))
}

/// The chance that those of `orders` that are on `target` take it to 0 HP, if that is quick to work out.
pub fn drop_chance(table: &Fifth, orders: &[AttackOrder], target: &CombatantId) -> Option<f64> {
    let who = combatant(table, target).filter(|who| who.vitals.is_up())?;
    let mut rulebook = Rulebook::clone(table.rulebook());
    let on_target = orders.iter().filter(|order| order.target == *target);
    let intents: Vec<_> = on_target.filter_map(|order| table.ordered(&mut rulebook, order).ok()).flatten().collect();
    let question = question(table, &rulebook, intents.iter().map(|intent| intent.declaration()), who.number);
    Some(question.drop_chance(who.vitals.hp + who.vitals.temp_hp).ok()?.to_f64())
}

fn combatant<'a>(table: &'a Fifth, id: &CombatantId) -> Option<&'a Combatant> {
    table.combatants().map(|(who, _)| who).find(|who| who.id == *id)
}

fn question<'a>(
    table: &Fifth,
    rulebook: &'a Rulebook,
    uses: impl IntoIterator<Item = Declaration<'a>>,
    target: Who,
) -> Question<'a> {
    let fight = Fight::new(rulebook, table.combatants().map(|(who, _)| (who.number, who.creature.clone())));
    Question { fight, round: uses.into_iter().map(Into::into).collect(), target, offers: Offers::None }
}

fn success(question: &Question) -> Option<f64> {
    Some(question.chances().ok()?.success?.to_f64())
}
