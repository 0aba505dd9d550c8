//! The GM's attacks that are ready to send. They are drafted under the turn, and so lapse with it.

use maud::{Markup, html};
use serde_json::{Value, json};

use super::aim::Aim;
use super::fight::{Actor, FightView};
use super::targets::whole_percent;
use super::words;
use crate::games::fifth::{AttackOrder, Command};
use crate::odds;
use crate::table::CombatantId;

/// Only the latest attacks get a row each.
const MOST_ROWS: usize = 24;

/// The queue's path in the draft.
fn path(fight: &FightView) -> String {
    format!("queue.{}", fight.turn_key)
}

/// For `data-push`: queues these.
pub fn pushing(fight: &FightView, orders: &[AttackOrder]) -> Value {
    json!({ path(fight): orders })
}

/// Each attack with its place in the draft, less those of or on anyone who has since died or left.
fn queued(fight: &FightView) -> Vec<(usize, AttackOrder)> {
    let lives = |id: &CombatantId| fight.find(id).is_some_and(|who| !who.is_dead());
    let drafted: Vec<AttackOrder> = fight.draft.get(&path(fight)).unwrap_or_default();
    drafted.into_iter().enumerate().filter(|(_, order)| lives(&order.attacker) && lives(&order.target)).collect()
}

/// Who of a group attacks after `actor`: the next who can, and has nothing queued if there is such a one.
pub fn next_attacker(fight: &FightView, actor: Actor) -> CombatantId {
    let (turn, orders) = (fight.turn_of(&actor.id), queued(fight));
    let after = turn.iter().position(|who| who.id == actor.id).map_or(0, |place| place + 1);
    let able = turn[after..].iter().chain(&turn[..after]).filter(|who| who.can_act());
    let next = able.min_by_key(|who| who.id == actor.id || orders.iter().any(|(_, order)| order.attacker == who.id));
    next.map_or(&actor.id, |who| &who.id).clone()
}

pub fn card(fight: &FightView, aim: &Aim) -> Markup {
    let (places, orders): (Vec<_>, Vec<_>) = queued(fight).into_iter().unzip();
    // After an attack out of turn, the screen goes back to whoever has the turn.
    let out_of_turn = aim.by.as_ref().and_then(|id| fight.find(id)).is_some_and(|who| !fight.is_in_turn(&who));
    let unlisted = orders.len().saturating_sub(MOST_ROWS);
    html! {
        @if !orders.is_empty() {
            section #queue .card.stack.tight aria-label="Ready to send" {
                div.row {
                    h3.label.grow { "Ready to send" }
                    button.quiet type="button" data-clear="queue" data-key="Backspace" data-key-label="Clear the queue" { "Clear" }
                    button #send .primary type="button" data-command=(Command::Attack { attacks: orders.clone() })
                        data-clear=(if out_of_turn { "queue aim" } else { "queue" }) data-key="Enter" {
                        "Send " (words::counted(orders.len(), "attack"))
                    }
                }
                ul.plain {
                    @if unlisted > 0 { li.dim { (words::counted(unlisted, "earlier attack")) ", and then:" } }
                    @for (index, order) in orders.iter().enumerate().skip(unlisted) {
                        @let is_first_on_target = orders[unlisted..index].iter().all(|earlier| earlier.target != order.target);
                        @let state = fight.state().filter(|_| is_first_on_target);
                        @let drops = state.and_then(|state| odds::drop_chance(state, &orders, &order.target));
                        (row(fight, aim, order, &format!("{}.{}", path(fight), places[index]), drops))
                    }
                }
            }
        }
    }
}

/// `path` is this attack's in the draft, and `drops` the chance that the whole queue drops its target.
fn row(fight: &FightView, aim: &Aim, order: &AttackOrder, path: &str, drops: Option<f64>) -> Markup {
    let (attacker, target) = (fight.name(&order.attacker), fight.name(&order.target));
    // A member whose attack is taken back is the next to attack.
    let is_shown = aim.by.as_ref().is_some_and(|by| fight.turn_of(by).iter().any(|who| who.id == order.attacker));
    let attacks_again = is_shown.then(|| aim.with(|aim| aim.by = Some(order.attacker.clone())));
    html! {
        li.row {
            span.grow.clipped { (attacker) " " span.dim { (order.action.as_deref().unwrap_or_default()) (terms(order)) } }
            @if let Some(chance) = drops.filter(|chance| *chance > 0.0) {
                small.bad.clipped title="With every attack queued on them, before any reaction" { (whole_percent(chance)) " to drop " (target) }
            }
            button.aimed type="button" data-set=(json!({ format!("{path}.target"): next_foe(fight, order) })) title="Tap for the next target"
                aria-label={ (attacker) " attacks " (target) ": change the target" } { "→ " b.clipped { (target) } }
            button.quiet type="button" data-clear=(path) data-set=[attacks_again] aria-label={ "Take back " (attacker) "'s attack on " (target) } { "✕" }
        }
    }
}

/// The attacker's next foe after its present target.
fn next_foe(fight: &FightView, order: &AttackOrder) -> CombatantId {
    let attacker = fight.find(&order.attacker);
    let mut foes = fight.living().filter(|who| attacker.is_some_and(|attacker| who.is_foe_of(&attacker)));
    let next = foes.clone().skip_while(|who| who.id != order.target).nth(1).or_else(|| foes.next());
    next.map_or(&order.target, |who| &who.public.id).clone()
}

fn terms(order: &AttackOrder) -> String {
    let terms = [
        (order.advantage, "advantage"),
        (order.disadvantage, "disadvantage"),
        (order.cover.is_some_and(|cover| cover.bonus() > 0), "cover"),
        (order.long_range, "long range"),
        (order.alternative.is_some(), "other damage"),
        (order.reaction, "reaction"),
    ];
    let facts = order.facts.iter().map(|(ability, holds)| (*holds, ability.as_str()));
    terms
        .into_iter()
        .chain(facts)
        .filter(|(on, _)| *on)
        .map(|(_, term)| format!(" · {}", term.replace('-', " ")))
        .collect()
}
