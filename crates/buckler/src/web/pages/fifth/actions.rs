//! The buttons for all that someone can do.

use maud::{Markup, html};
use serde_json::Value;

use super::aim::{Aim, Pick};
use super::fight::{Actor, FightView};
use super::panels::Panel;
use super::usable::Usable;
use super::{usual, words};
use crate::games::fifth::{Sheet, Takes};

/// With more spells than this, they are behind Cast.
const MOST_SPELLS: usize = 8;
const MOST_RECENT: usize = 4;
/// With more actions than this, the GM's buttons give only their names, to leave room for the targets.
const MOST_IN_FULL: usize = 3;

pub fn grid(fight: &FightView, actor: Actor, aim: &Aim) -> Markup {
    let offers = offers(fight, actor);
    let next = offers.iter().position(|it| Some(it.pick()) == aim.pick).map_or(0, |at| (at + 1) % offers.len());
    let brief = fight.is_gm() && offers.len() > MOST_IN_FULL;
    html! {
        div.options.brief[brief] role="group" aria-label="Actions" {
            @for (place, usable) in offers.iter().enumerate() {
                @let (pick, gist) = (Some(usable.pick()), words::gist_of(fight, actor, usable));
                button.choice.spent[is_spent(actor, usable)] type="button" title=(gist)
                    aria-pressed=(pick == aim.pick) data-set=(aim.picking(pick).set())
                    data-key=[fight.key("m").filter(|_| place == next)] data-key-label="Pick the next action" {
                    span { b { (usable.definition.name) } @if let Some(cost) = cost(actor, usable) { " " small { (cost) } } }
                    @if !brief { small.clipped { (gist) } }
                }
            }
            div.others.wide[!fight.is_gm() && offers.len().is_multiple_of(2)] {
                @if has_a_class(actor) {
                    button type="button" data-set=(Panel::Everything.of(&actor.id)) data-key=[fight.key("z")] { "Everything else…" }
                } @else {
                    button type="button" data-set=(Panel::Spells.of(&actor.id)) data-key=[fight.key("z")] { "Cast…" }
                    button type="button" data-set=(Panel::TypedAttack.of(&actor.id)) {
                        @if actor.private.sheet.attacks.is_empty() { "Attack…" } @else { "Other…" }
                    }
                }
            }
        }
    }
}

fn has_a_class(actor: Actor) -> bool {
    !actor.private.sheet.build.classes.0.is_empty()
}

/// Multiattack first, and last the legendary actions, which are for the turns of others.
fn offers<'a>(fight: &FightView<'a>, actor: Actor<'a>) -> Vec<Usable<'a>> {
    if has_a_class(actor) {
        return Usable::escape(fight, actor).into_iter().chain(usual::few(fight, actor)).collect();
    }
    let (mut spells, mut actions): (Vec<_>, Vec<_>) =
        Usable::all_of(actor).partition(|it| it.definition.spell.is_some());
    actions.retain(|it| it.action.legendary == 0 || !fight.has_turn(&actor.id));
    actions.sort_by_key(|it| (it.action.legendary > 0, it.action.routines.is_empty() || it.action.legendary > 0));
    if spells.len() > MOST_SPELLS {
        spells.retain(|spell| spell.again);
    }
    let sustained = actor.private.concentrating.iter().filter_map(|name| Usable::named(fight, actor, name));
    let recent = recent(fight, actor).into_iter().filter_map(|name| Usable::named(fight, actor, &name));
    for usable in sustained.filter(|it| it.again).chain(recent) {
        if actions.iter().chain(&spells).all(|earlier| earlier.pick() != usable.pick()) {
            spells.push(usable);
        }
    }
    Usable::escape(fight, actor).into_iter().chain(actions).chain(spells).collect()
}

/// What was last picked in a search on this page, and so gets a button of its own.
pub fn recent(fight: &FightView, actor: Actor) -> Vec<String> {
    fight.draft.get(&format!("spells-{}", actor.id)).unwrap_or_default()
}

/// For `data-set`: picks something, and keeps it among the recent ones.
pub fn picking(fight: &FightView, actor: Actor, aim: &Aim, pick: Pick) -> Value {
    let (Pick::Spell(picked) | Pick::Action(picked)) = &pick;
    let others = recent(fight, actor).into_iter().filter(|name| name != picked);
    let names = std::iter::once(picked.clone()).chain(others).take(MOST_RECENT).collect();
    let mut set = aim.picking(Some(pick)).set();
    set[format!("spells-{}", actor.id)] = names;
    set
}

pub fn is_spent(actor: Actor, usable: &Usable) -> bool {
    usable.left(actor) == Some(0)
        || actor.left(Sheet::LEGENDARY_ACTIONS).is_some_and(|left| left < usable.action.legendary)
        || (usable.definition.spell.is_some() && usable.action.slot.is_some() && usable.slots.is_empty())
}

/// What it takes, unless that is just an action.
pub fn cost(actor: Actor, usable: &Usable) -> Option<String> {
    let action = &usable.action;
    Some(match (usable.left(actor), action.recharge, action.slot) {
        _ if usable.again => "again".into(),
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
