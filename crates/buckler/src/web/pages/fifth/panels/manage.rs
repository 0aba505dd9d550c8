//! Someone's place in this fight: initiative, what they have left, and what only the GM can change.

use maud::{Markup, html};

use super::super::fields::{self, number, text};
use super::super::fight::{Actor, FightView};
use super::super::{commands, order};
use super::blank_edit;
use crate::games::fifth::{Command, Listing, ResourceView, Side};

pub fn panel(fight: &FightView, actor: Actor) -> Markup {
    let reaction = ResourceView { name: "Reaction".into(), left: actor.private.has_reaction.into(), most: 1 };
    html! {
        form #initiative .entry data-command=(Command::Initiative { target: actor.id.clone(), total: 0 }) data-clear="open" {
            (number("Initiative", "total").maybe(actor.initiative).required())
            button { "Set" }
        }
        @if fight.is_gm() { (place(fight, actor)) }
        div.stack.tight {
            @for resource in actor.private.resources.iter().chain([&reaction]) {
                @let to = |left: Option<u8>| left.filter(|left| *left <= resource.most).map(|left| {
                    Command::Resource { target: actor.id.clone(), name: resource.name.clone(), left }
                });
                (stepper(&resource.name, order::pips(resource), to(resource.left.checked_sub(1)), to(resource.left.checked_add(1)), html! {}))
            }
        }
        (counters(fight, actor))
        @if fight.is_gm() && actor.side == Side::Ally {
            form #owner .entry data-command=(blank_edit(actor)) data-stay {
                (fields::select("Run from the phone of", "changes.owner", actor.owner.as_ref().map_or("", |id| id.as_str()), fight.heroes().map(|hero| (&hero.public.id, &hero.public.name))))
                button { "Hand over" }
            }
        }
        div.toolbar {
            @if fight.is_gm() && actor.side != Side::Hero {
                button type="button" data-command=(commands::edit(&actor.id, Listing { hidden: Some(!actor.hidden), ..Listing::default() })) data-clear="open" {
                    @if actor.hidden { "Reveal" } @else { "Hide from the players" }
                }
            }
            @if fight.is_gm() || actor.side != Side::Hero {
                button.danger type="button" data-command=(Command::Remove { target: actor.id.clone() }) data-clear="open"
                    data-confirm=[actor.has_a_player().then(|| format!("Remove {} from the table, with their sheet?", actor.name))] { "Remove from the table" }
            }
        }
    }
}

fn stepper(name: &str, value: Markup, down: Option<Command>, up: Option<Command>, more: Markup) -> Markup {
    html! {
        div.row {
            span.grow { (name) } b { (value) }
            button type="button" aria-label={ (name) ": one less" } disabled[down.is_none()] data-command=[down] { "−" }
            button type="button" aria-label={ (name) ": one more" } disabled[up.is_none()] data-command=[up] { "+" }
            (more)
        }
    }
}

fn place(fight: &FightView, actor: Actor) -> Markup {
    let turns: Vec<_> = fight.turns().collect();
    let at = turns.iter().position(|turn| turn.iter().any(|who| who.id == actor.id)).unwrap_or_default();
    let before = |place: usize| Command::Reorder {
        target: actor.id.clone(),
        before: turns.get(place).map(|turn| turn[0].id.clone()),
    };
    html! {
        div.row {
            span.grow { "Place in the order" } b { (at + 1) " of " (turns.len()) }
            button type="button" aria-label="Earlier" disabled[at == 0] data-command=(before(at.saturating_sub(1))) { "↑" }
            button type="button" aria-label="Later" disabled[at + 1 == turns.len()] data-command=(before(at + 2)) { "↓" }
        }
    }
}

fn counters(fight: &FightView, actor: Actor) -> Markup {
    let Some((who, _)) = fight.state().and_then(|state| state.combatants().find(|(who, _)| who.id == actor.id)) else {
        return html! {};
    };
    html! {
        @for (name, value) in &who.counters {
            @let to = |value: Option<i32>| Command::Counter { target: actor.id.clone(), name: name.clone(), value };
            @let remove = html! { button.quiet type="button" aria-label={ "Remove " (name) } data-command=(to(None)) { "✕" } };
            (stepper(name, html! { (value) }, Some(to(Some(value.saturating_sub(1)))), Some(to(Some(value.saturating_add(1)))), remove))
        }
        form.entry id={ "counter-" (who.counters.len()) } data-command=(Command::Counter { target: actor.id.clone(), name: String::new(), value: Some(0) }) data-stay {
            (text("A private counter", "name").hint("Heads").required())
            (number("Starting at", "value").hint(0))
            button { "Keep" }
        }
    }
}
