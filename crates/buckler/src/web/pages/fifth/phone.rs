//! A player's phone: the prompt in hand, or else what they can do.

use maud::{Markup, html};
use serde_json::json;

use super::aim::Aim;
use super::panels::{self, Panel};
use super::stage::{Actor, Stage};
use super::{actions, order, prompt, targets, words};
use crate::games::fifth::{Fifth, SeatTable, Side};
use crate::table::{PromptId, SeatView};
use crate::web::pages::{Phone, history, parts};

/// How much of the log shows between turns.
const LINES: usize = 3;

pub fn page(view: &SeatView<Fifth>, phone: &Phone) -> Markup {
    let stage = &Stage::of_seat(&view.table, phone.draft, &phone.moment.turn);
    let Some((actor, aim)) = Aim::current(stage) else {
        return html! { main.phone { div.row { h1.grow { "Your hero has left the table" } (phone.menu(html! {})) } } };
    };
    let open: Vec<_> = stage.prompts.iter().filter(|prompt| !prompt.answered).collect();
    let asked = open.iter().min_by_key(|prompt| prompt.queued);
    let shown = asked.and_then(|prompt| stage.actor(&prompt.who)).unwrap_or(actor);
    let acts = actor.can_act() && (stage.is_in_turn(&actor) || aim.reaction);
    let card = targets::card(stage, actor, &aim).filter(|_| acts);
    html! {
        main.phone.fifth {
            (heading(view, phone, shown))
            (history::latest(&view.log))
            (foretelling(stage, &view.table, asked.is_none()))
            @if let Some(asked) = asked {
                section.thumb id={ "prompt-" (asked.id) } aria-label="Your roll" {
                    (prompt::question(stage, asked, open.len() - 1))
                    (prompt::answers(stage, asked))
                }
            } @else {
                @if card.is_none() { (switcher(stage, actor)) }
                @if !acts { (order::list(stage)) }
                @if card.is_none() { (history::besides_latest(&view.log, LINES)) }
                section #controls .thumb aria-label="Your controls" {
                    @if let Some(card) = card {
                        (card)
                    } @else {
                        (whose_turn(stage, &view.table, actor, &aim))
                        @if acts { (actions::grid(stage, actor, &aim)) }
                        (tools(actor, &aim, acts))
                    }
                    @if stage.actors().any(|who| stage.has_turn(&who.id)) {
                        button.primary[aim.pick.is_none() && (view.can_undo || !acts)] type="button" data-command=(json!({ "type": "next_turn" })) data-clear="aim" { "End turn" }
                    }
                }
            }
        }
        (panels::for_anyone(stage))
        @if phone.draft.get("story") == Some(true) {
            (parts::drafted_dialog("story", "Order and log", html! { (order::list(stage)) (history::seen(&view.log)) }))
        }
    }
}

fn heading(view: &SeatView<Fifth>, phone: &Phone, actor: Actor) -> Markup {
    let item = |panel: Panel, label| html! { button type="button" data-set=(panel.of(&actor.id)) { (label) } };
    let items = html! {
        (item(Panel::Sheet, "Sheet…"))
        (item(Panel::Manage, "Initiative, slots and uses…"))
        @if actor.side == Side::Hero { (item(Panel::AddMonster, "Summon…")) }
        button type="button" data-set=(json!({ "story": true })) { "Order and log" }
    };
    html! {
        header.stack.tight {
            div.row {
                h1.grow { (actor.name) }
                @if view.can_undo {
                    button.quiet type="button" data-command=(json!({ "type": "undo", "revision": view.revision })) { "Undo" }
                }
                @if let Some(health) = actor.health { b.vital aria-label={ (words::hp(health)) " HP" } role="img" { (words::hp(health)) } }
                (phone.menu(items))
            }
            @if let Some(health) = actor.health { (parts::bar(health.hp, health.max_hp)) }
            p.tags {
                span.tag { "AC " (actor.kit.ac) }
                (order::life(actor.figure))
                @for effect in &actor.kit.effects { span.tag.gold { (effect.label) } }
                (order::reserves(actor))
            }
        }
    }
}

/// For a phone that runs more than one.
fn switcher(stage: &Stage, shown: Actor) -> Markup {
    let run: Vec<_> = stage.actors().filter(|who| !who.is_dead() || who.id == shown.id).collect();
    html! {
        @if run.len() > 1 {
            div.chips role="group" aria-label="Yours" {
                @for who in run {
                    button type="button" aria-pressed=(who.id == shown.id) data-set=(Aim::new(stage, &who.id).set()) { (who.name) }
                }
            }
        }
    }
}

/// The other players' rolls that a foretold die could replace.
fn foretelling(stage: &Stage, table: &SeatTable, unfolded: bool) -> Markup {
    let is_own = |id: &PromptId| stage.prompts.iter().any(|prompt| prompt.id == *id);
    let rolls: Vec<_> = table.waiting.iter().filter(|roll| roll.can_be_foretold && !is_own(&roll.prompt)).collect();
    html! {
        @if !rolls.is_empty() && stage.actors().any(|who| !who.kit.portent.is_empty()) {
            details.card.foretell id={ "foretell-" (unfolded) } open[unfolded] {
                summary { "Foretell another's roll" }
                @for roll in rolls {
                    div.row id={ "foretell-" (roll.prompt) } { small.grow { (roll.title) } (prompt::portents(stage, &roll.prompt)) }
                }
            }
        }
    }
}

fn whose_turn(stage: &Stage, table: &SeatTable, actor: Actor, aim: &Aim) -> Markup {
    let mut awaited: Vec<_> = table.waiting.iter().map(|roll| stage.name(&roll.who)).collect();
    awaited.sort_unstable();
    awaited.dedup();
    html! {
        div {
            p.label {
                @if stage.play.round > 0 { "Round " (stage.play.round) } @else { "Before initiative" }
                @if !awaited.is_empty() { " · waiting for " (awaited.join(", ")) }
            }
            h2 data-announce {
                @match stage.play.turn.first() {
                    _ if aim.reaction => "Your reaction",
                    _ if stage.has_turn(&actor.id) => "Your turn",
                    Some(id) => { (order::title(stage.turn_of(id))) " to act" },
                    None if stage.play.round > 0 => "The GM's move",
                    None => "Ready when you are",
                }
            }
        }
    }
}

fn tools(actor: Actor, aim: &Aim, acts: bool) -> Markup {
    let tool = |panel: Panel, label| html! { button type="button" data-set=(panel.of(&actor.id)) { (label) } };
    html! {
        div.toolbar {
            (tool(Panel::Buff, "Buff"))
            (tool(Panel::Harm, "HP"))
            (tool(Panel::Condition, "Condition"))
            @if actor.can_act() && (aim.reaction || !acts) {
                button type="button" aria-pressed=(aim.reaction) data-set=(aim.with(|aim| aim.reaction ^= true)) { "React" }
            } @else {
                (tool(Panel::Sheet, "Sheet"))
            }
        }
    }
}
