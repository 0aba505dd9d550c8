//! The buttons for all that someone can do.

use maud::{Markup, html};
use serde_json::Value;

use super::aim::{self, Aim, Pick};
use super::fight::{Actor, FightView};
use super::panels::Panel;
use super::words;
use crate::games::fifth::{Action, Sheet, Takes};

/// With more spells than this, they are behind Cast.
const MOST_SPELLS: usize = 8;
const MOST_RECENT: usize = 4;
/// With more actions than this, the GM's buttons give only their names, to leave room for the targets.
const MOST_IN_FULL: usize = 3;

pub fn grid(fight: &FightView, actor: Actor, aim: &Aim) -> Markup {
    let offers = offers(fight, actor);
    let next =
        offers.iter().position(|(pick, _)| Some(pick) == aim.pick.as_ref()).map_or(0, |at| (at + 1) % offers.len());
    let brief = fight.is_gm() && offers.len() > MOST_IN_FULL;
    html! {
        div.options.brief[brief] role="group" aria-label="Actions" {
            @for (place, (pick, action)) in offers.iter().enumerate() {
                button.choice.spent[is_spent(fight, actor, pick, action)] type="button"
                    title=(words::gist(fight, actor, action))
                    aria-pressed=(Some(pick) == aim.pick.as_ref()) data-set=(aim.picking(Some(pick.clone())).set())
                    data-key=[fight.key("m").filter(|_| place == next)] data-key-label="Pick the next action" {
                    span { b { (action.name) } @if let Some(cost) = cost(actor, action) { " " small { (cost) } } }
                    @if !brief { small.clipped { (words::gist(fight, actor, action)) } }
                }
            }
            div.others.wide[!fight.is_gm() && offers.len().is_multiple_of(2)] {
                button type="button" data-set=(Panel::Spells.of(&actor.id)) data-key=[fight.key("z")] { "Cast…" }
                button type="button" data-set=(Panel::TypedAttack.of(&actor.id)) {
                    @if actor.private.sheet.attacks.is_empty() { "Attack…" } @else { "Other…" }
                }
            }
        }
    }
}

/// Multiattack first, and last the legendary actions, which are for the turns of others.
fn offers(fight: &FightView, actor: Actor) -> Vec<(Pick, Action)> {
    let sheet = &actor.private.sheet;
    let is_for_now = |action: &&Action| action.legendary == 0 || !fight.has_turn(&actor.id);
    let mut actions: Vec<_> = sheet.all_actions().filter(is_for_now).collect();
    actions.sort_by_key(|action| (action.legendary > 0, action.routines.is_empty() || action.legendary > 0));
    let mut spells: Vec<_> = (sheet.spells.iter())
        .filter_map(|spell| aim::casting(fight.play.edition, actor, &spell.name, None).ok())
        .map(|action| (Pick::Spell(action.name.clone()), action))
        .collect();
    if spells.len() > MOST_SPELLS {
        spells.clear();
    }
    let recent = recent_spells(fight, actor);
    for action in recent.iter().filter_map(|name| aim::casting(fight.play.edition, actor, name, None).ok()) {
        if spells.iter().all(|(pick, _)| pick.name() != action.name) {
            spells.push((Pick::Spell(action.name.clone()), action));
        }
    }
    actions.into_iter().map(|action| (Pick::Action(action.name.clone()), action.clone())).chain(spells).collect()
}

/// The spells last picked under Cast on this page, which get buttons of their own.
fn recent_spells(fight: &FightView, actor: Actor) -> Vec<String> {
    fight.draft.get(&format!("spells-{}", actor.id)).unwrap_or_default()
}

/// For `data-set`: picks a spell, and keeps it among the recent ones.
pub fn picking_spell(fight: &FightView, actor: Actor, aim: &Aim, spell: &str) -> Value {
    let others = recent_spells(fight, actor).into_iter().filter(|name| name != spell);
    let mut set = aim.picking(Some(Pick::Spell(spell.into()))).set();
    set[format!("spells-{}", actor.id)] = std::iter::once(spell.into()).chain(others).take(MOST_RECENT).collect();
    set
}

fn is_spent(fight: &FightView, actor: Actor, pick: &Pick, action: &Action) -> bool {
    let slotless = || aim::slots_for(fight.play.edition, actor, pick.name()).is_empty();
    actor.left(action.option_of.as_ref().unwrap_or(&action.name)) == Some(0)
        || actor.left(Sheet::LEGENDARY_ACTIONS).is_some_and(|left| left < action.legendary)
        || (matches!(pick, Pick::Spell(_)) && action.slot.is_some() && slotless())
}

/// What it takes, unless that is just an action.
fn cost(actor: Actor, action: &Action) -> Option<String> {
    Some(match (actor.left(action.option_of.as_ref().unwrap_or(&action.name)), action.recharge, action.slot) {
        _ if action.legendary > 0 => format!("legendary\u{a0}{}", action.legendary),
        (Some(0), Some(_), _) => "recharging".into(),
        (Some(_), Some(_), _) => "ready".into(),
        (Some(left), None, _) => format!("{left}\u{a0}left"),
        (None, _, Some(level)) => words::ordinal(level),
        _ if action.takes == Takes::BonusAction => "bonus".into(),
        _ if action.takes == Takes::Reaction => "reaction".into(),
        _ => return None,
    })
}

/// The legendary actions of whoever is waiting for their turn, each one tap away.
pub fn legendary(fight: &FightView, shown: Actor) -> Markup {
    let waiting = fight.actors().filter(|who| who.can_act() && who.id != shown.id && !fight.is_in_turn(who));
    html! {
        @for who in waiting {
            @if let Some(left @ 1..) = who.left(Sheet::LEGENDARY_ACTIONS) {
                div.legend id={ "legendary-" (who.id) } {
                    span.grow { b { (who.name) } br; small.dim { (words::counted(left.into(), "legendary action")) " left" } }
                    @for (place, action) in who.private.sheet.all_actions().filter(|action| (1..=left).contains(&action.legendary)).enumerate() {
                        @let aim = Aim::new(fight, &who.id).picking(Some(Pick::Action(action.name.clone())));
                        button type="button" data-set=(aim.set()) data-key=[(place == 0).then_some("L")] data-key-label="A legendary action" {
                            (action.name) @if action.legendary > 1 { small.dim { "costs " (action.legendary) } }
                        }
                    }
                }
            }
        }
    }
}
