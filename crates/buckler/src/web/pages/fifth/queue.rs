//! The GM's attacks that are ready to send.

use maud::{Markup, html};
use serde_json::{Value, json};

use super::aim::Aim;
use super::stage::{Actor, Stage};
use super::targets::whole_percent;
use super::words;
use crate::games::fifth::AttackOrder;
use crate::odds;
use crate::table::CombatantId;

/// The queue, less the attacks of or on those who have since died or left.
fn queued(stage: &Stage) -> Vec<AttackOrder> {
    let lives = |id: &CombatantId| stage.find(id).is_some_and(|who| !who.is_dead());
    let mut orders: Vec<AttackOrder> = stage.draft.get("queue").unwrap_or_default();
    orders.retain(|order| lives(&order.attacker) && lives(&order.target));
    orders
}

/// Who of a group attacks after `actor`: the next who can, and has nothing queued if there is such a one.
pub fn next_attacker(stage: &Stage, actor: Actor) -> CombatantId {
    let (turn, orders) = (stage.turn_of(&actor.id), queued(stage));
    let after = turn.iter().position(|who| who.id == actor.id).map_or(0, |place| place + 1);
    let able = turn[after..].iter().chain(&turn[..after]).filter(|who| who.can_act());
    let next = able.min_by_key(|who| who.id == actor.id || orders.iter().any(|order| order.attacker == who.id));
    next.map_or(&actor.id, |who| &who.id).clone()
}

pub fn card(stage: &Stage, aim: &Aim) -> Markup {
    let orders = queued(stage);
    // After an attack out of turn, the screen goes back to whoever has the turn.
    let out_of_turn = aim.by.as_ref().and_then(|id| stage.find(id)).is_some_and(|who| !stage.is_in_turn(&who));
    html! {
        @if !orders.is_empty() {
            section #queue .card.stack.tight aria-label="Ready to send" {
                div.row {
                    h3.label.grow { "Ready to send" }
                    button.quiet type="button" data-clear="queue" data-key="Backspace" data-key-label="Clear the queue" { "Clear" }
                    button.primary type="button" data-command=(json!({ "type": "attack", "attacks": orders }))
                        data-clear=(if out_of_turn { "queue aim" } else { "queue" }) data-key="Enter" {
                        "Send " (words::counted(orders.len(), "attack"))
                    }
                }
                ul.plain { @for place in 0..orders.len() { (row(stage, aim, &orders, place)) } }
            }
        }
    }
}

fn row(stage: &Stage, aim: &Aim, orders: &[AttackOrder], place: usize) -> Markup {
    let order = &orders[place];
    let (attacker, target) = (stage.name(&order.attacker), stage.name(&order.target));
    let is_first_on_target = orders[..place].iter().all(|earlier| earlier.target != order.target);
    let drops =
        stage.fight().filter(|_| is_first_on_target).and_then(|fight| odds::drop_chance(fight, orders, &order.target));
    let mut without = orders.to_vec();
    without.remove(place);
    let mut removal = json!({ "queue": without });
    if aim.by.as_ref().is_some_and(|by| stage.turn_of(by).iter().any(|who| who.id == order.attacker)) {
        removal["aim"] = aim.with(|aim| aim.by = Some(order.attacker.clone()))["aim"].take();
    }
    html! {
        li.row {
            span.grow { (attacker) " " span.dim { (order.action.as_deref().unwrap_or_default()) (terms(order)) } }
            @if let Some(chance) = drops.filter(|chance| *chance > 0.0) {
                small.bad title="With every attack queued on them, before any reaction" { (whole_percent(chance)) " to drop " (target) }
            }
            button.aimed type="button" data-set=(retargeted(stage, orders, place)) title="Tap for the next target"
                aria-label={ (attacker) " attacks " (target) ": change the target" } { "→ " b { (target) } }
            button.quiet type="button" data-set=(removal) aria-label={ "Take back " (attacker) "'s attack on " (target) } { "✕" }
        }
    }
}

/// The queue, with one attack moved on to the attacker's next foe.
fn retargeted(stage: &Stage, orders: &[AttackOrder], place: usize) -> Value {
    let mut orders = orders.to_vec();
    let AttackOrder { attacker, target, .. } = &mut orders[place];
    let attacker = stage.find(attacker);
    let foes = stage.living().filter(|who| attacker.is_some_and(|attacker| who.is_foe_of(&attacker)));
    if let Some(next) = foes.clone().skip_while(|who| who.id != *target).nth(1).or(foes.clone().next()) {
        *target = next.id.clone();
    }
    json!({ "queue": orders })
}

fn terms(order: &AttackOrder) -> String {
    let terms = [
        (order.advantage, "advantage"),
        (order.disadvantage, "disadvantage"),
        (order.cover.is_some_and(|cover| cover.bonus() > 0), "cover"),
        (order.pack_tactics, "with its pack"),
        (order.long_range, "long range"),
        (order.alternative.is_some(), "other damage"),
        (order.reaction, "reaction"),
    ];
    terms.iter().filter(|(on, _)| *on).flat_map(|(_, term)| [" · ", term]).collect()
}
