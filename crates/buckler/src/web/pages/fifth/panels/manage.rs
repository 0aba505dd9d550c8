//! Someone's place in this fight: initiative, what they have left, and what only the GM can change.

use maud::{Markup, html};
use serde_json::{Value, json};

use super::super::fields::{self, number, text};
use super::super::order;
use super::super::stage::{Actor, Stage};
use super::edit;
use crate::games::fifth::{ResourceView, Side};

pub fn panel(stage: &Stage, actor: Actor) -> Markup {
    let reaction = ResourceView { name: "Reaction".into(), left: actor.kit.has_reaction.into(), most: 1 };
    html! {
        form #initiative .entry data-command=(json!({ "type": "initiative", "target": actor.id })) data-clear="open" {
            (number("Initiative", "total").maybe(actor.initiative).required())
            button { "Set" }
        }
        @if stage.is_gm() { (place(stage, actor)) }
        div.stack.tight {
            @for resource in actor.kit.resources.iter().chain([&reaction]) {
                @let to = |left: Option<u8>| left.filter(|left| *left <= resource.most).map(|left| {
                    json!({ "type": "resource", "target": actor.id, "name": resource.name, "left": left })
                });
                (stepper(&resource.name, order::pips(resource), to(resource.left.checked_sub(1)), to(resource.left.checked_add(1)), html! {}))
            }
        }
        (counters(stage, actor))
        @if stage.is_gm() && actor.side == Side::Ally {
            form #owner .entry data-command=(edit(actor, json!({}))) data-stay {
                (fields::select("Run from the phone of", "changes.owner", actor.owner.as_ref().map_or("", |id| id.as_str()), stage.heroes().map(|hero| (&hero.standing.id, &hero.standing.name))))
                button { "Hand over" }
            }
        }
        div.toolbar {
            @if stage.is_gm() && actor.side != Side::Hero {
                button type="button" data-command=(edit(actor, json!({ "hidden": !actor.hidden }))) data-clear="open" {
                    @if actor.hidden { "Reveal" } @else { "Hide from the players" }
                }
            }
            @if stage.is_gm() || actor.side != Side::Hero {
                button.danger type="button" data-command=(json!({ "type": "remove", "target": actor.id })) data-clear="open" { "Remove from the table" }
            }
        }
    }
}

fn stepper(name: &str, value: Markup, down: Option<Value>, up: Option<Value>, more: Markup) -> Markup {
    html! {
        div.row {
            span.grow { (name) } b { (value) }
            button type="button" aria-label={ (name) ": one less" } disabled[down.is_none()] data-command=[down] { "−" }
            button type="button" aria-label={ (name) ": one more" } disabled[up.is_none()] data-command=[up] { "+" }
            (more)
        }
    }
}

fn place(stage: &Stage, actor: Actor) -> Markup {
    let turns: Vec<_> = stage.turns().collect();
    let at = turns.iter().position(|turn| turn.iter().any(|who| who.id == actor.id)).unwrap_or_default();
    let before = |place: usize| json!({ "type": "reorder", "target": actor.id, "before": turns.get(place).map(|turn| &turn[0].id) });
    html! {
        div.row {
            span.grow { "Place in the order" } b { (at + 1) " of " (turns.len()) }
            button type="button" aria-label="Earlier" disabled[at == 0] data-command=(before(at.saturating_sub(1))) { "↑" }
            button type="button" aria-label="Later" disabled[at + 1 == turns.len()] data-command=(before(at + 2)) { "↓" }
        }
    }
}

fn counters(stage: &Stage, actor: Actor) -> Markup {
    let Some((who, _)) = stage.fight().and_then(|fight| fight.combatants().find(|(who, _)| who.id == actor.id)) else {
        return html! {};
    };
    html! {
        @for (name, value) in &who.counters {
            @let to = |value: Option<i32>| json!({ "type": "counter", "target": actor.id, "name": name, "value": value });
            @let remove = html! { button.quiet type="button" aria-label={ "Remove " (name) } data-command=(to(None)) { "✕" } };
            (stepper(name, html! { (value) }, Some(to(Some(value.saturating_sub(1)))), Some(to(Some(value.saturating_add(1)))), remove))
        }
        form.entry id={ "counter-" (who.counters.len()) } data-command=(json!({ "type": "counter", "target": actor.id, "value": 0 })) data-stay {
            (text("A private counter", "name").hint("Heads").required())
            (number("Starting at", "value").hint(0))
            button { "Keep" }
        }
    }
}
