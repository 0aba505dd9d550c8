//! A player's phone: the prompt in hand, or else what they can do.

use maud::{Markup, html};
use serde_json::json;

use super::aim::Aim;
use super::fight::{Actor, FightView};
use super::panels::{self, Panel};
use super::{actions, order, prompt, targets, usual, words};
use crate::games::fifth::{Command, Fifth, PromptView, SeatTable, Side};
use crate::table::{PromptId, SeatView};
use crate::web::pages::{Phone, history, parts};

/// How much of the log shows between turns.
const LINES: usize = 3;
/// How many prompts are drawn behind the one in hand.
const DRAWN_AHEAD: usize = 3;

pub fn page(view: &SeatView<Fifth>, phone: &Phone) -> Markup {
    let fight = &FightView::of_seat(&view.table, phone.draft, &phone.moment.turn);
    let Some((actor, aim)) = Aim::current(fight) else {
        return html! { main.phone { div.row { h1.grow { "Your hero has left the table" } (phone.menu(html! {})) } } };
    };
    let open = fight.open_prompts();
    let asked = open.first();
    let shown = asked.and_then(|prompt| fight.actor(&prompt.who)).unwrap_or(actor);
    let acts = actor.can_act() && (fight.is_in_turn(&actor) || aim.reaction);
    let card = targets::card(fight, actor, &aim).filter(|_| acts);
    html! {
        main.phone.fifth {
            (heading(view, phone, shown))
            (history::latest(&view.log))
            (foretelling(fight, &view.table, asked.is_none()))
            @if asked.is_some() {
                (prompts(fight, &open))
            } @else {
                @if card.is_none() { (switcher(fight, actor)) }
                @if !acts { (order::list(fight)) }
                @if card.is_none() { (history::besides_latest(&view.log, LINES)) }
                section #controls .thumb aria-label="Your controls" {
                    @if let Some(card) = card {
                        (card)
                    } @else {
                        (whose_turn(fight, &view.table, actor, &aim))
                        @if fight.has_turn(&actor.id) && actor.side == Side::Hero { (usual::turn(actor)) }
                        @if acts { (actions::grid(fight, actor, &aim)) }
                        (tools(actor, &aim, acts))
                    }
                    @if fight.actors().any(|who| fight.has_turn(&who.id)) {
                        button.primary[aim.pick.is_none() && (view.can_undo || !acts)] type="button" data-command=(Command::NextTurn { recharges: Vec::new() }) data-clear="aim" { "End turn" }
                    }
                }
            }
        }
        (panels::for_anyone(fight))
        @if phone.draft.get("log") == Some(true) {
            (parts::drafted_dialog("log", "Order and log", html! { (prompt::reminder(fight)) (order::list(fight)) (history::seen(&view.log)) }))
        }
    }
}

/// The prompt in hand. The d20s that follow it are drawn too, out of sight, so that each shows the instant that the
/// last is tapped, however slow the network.
fn prompts(fight: &FightView, open: &[&PromptView]) -> Markup {
    let d20s = open.iter().take_while(|prompt| prompt.d20.is_some()).count();
    html! {
        @for (place, asked) in open.iter().enumerate().take(d20s.clamp(1, 1 + DRAWN_AHEAD)) {
            section.thumb.asked id={ "prompt-" (asked.id) } aria-label="Your roll" {
                div.question data-announce[place == 0] { (prompt::question(fight, asked, open.len() - 1 - place)) }
                (prompt::answers(fight, asked))
            }
        }
    }
}

fn heading(view: &SeatView<Fifth>, phone: &Phone, actor: Actor) -> Markup {
    let item = |panel: Panel, label| html! { button type="button" data-set=(panel.of(&actor.id)) { (label) } };
    let items = html! {
        (item(Panel::Sheet, "Sheet…"))
        @if actor.side == Side::Hero { (item(Panel::Build, "Class, level and gear…")) }
        (item(Panel::Abilities, "Abilities and standing answers…"))
        (item(Panel::Manage, "Initiative, slots and uses…"))
        @if actor.side == Side::Hero { (item(Panel::AddMonster, "Summon…")) }
        button type="button" data-set=(json!({ "log": true })) { "Order and log" }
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
                span.tag { "AC " (actor.private.ac) }
                (order::life(actor.combatant))
                @for effect in &actor.private.effects {
                    button.tag.gold type="button" data-set=(Panel::Abilities.of(&actor.id)) { (effect.label) }
                }
                (order::resources(actor))
            }
        }
    }
}

/// For a phone that runs more than one.
fn switcher(fight: &FightView, shown: Actor) -> Markup {
    let run: Vec<_> = fight.actors().filter(|who| !who.is_dead() || who.id == shown.id).collect();
    html! {
        @if run.len() > 1 {
            div.chips role="group" aria-label="Yours" {
                @for who in run {
                    button type="button" aria-pressed=(who.id == shown.id) data-set=(Aim::new(fight, &who.id).set()) { (who.name) }
                }
            }
        }
    }
}

/// The other players' rolls that a foretold die could replace.
fn foretelling(fight: &FightView, table: &SeatTable, unfolded: bool) -> Markup {
    let is_own = |id: &PromptId| fight.prompts.iter().any(|prompt| prompt.id == *id);
    let rolls: Vec<_> = table.waiting.iter().filter(|roll| roll.can_be_foretold && !is_own(&roll.prompt)).collect();
    html! {
        @if !rolls.is_empty() && fight.actors().any(|who| !who.private.portent.is_empty()) {
            details.card.foretell id={ "foretell-" (unfolded) } open[unfolded] {
                summary { "Foretell another's roll" }
                @for roll in rolls {
                    div.row id={ "foretell-" (roll.prompt) } { small.grow { (roll.title) } (prompt::portents(fight, &roll.prompt)) }
                    div.chips { (prompt::worse_portents(fight, &roll.prompt, roll.kind)) }
                }
            }
        }
    }
}

fn whose_turn(fight: &FightView, table: &SeatTable, actor: Actor, aim: &Aim) -> Markup {
    let mut awaited: Vec<_> = table.waiting.iter().map(|roll| fight.name(&roll.who)).collect();
    awaited.sort_unstable();
    awaited.dedup();
    html! {
        div {
            p.label {
                @if fight.play.round > 0 { "Round " (fight.play.round) } @else { "Before initiative" }
                @if !awaited.is_empty() { " · waiting for " (awaited.join(", ")) }
            }
            h2.clamped data-announce {
                @match fight.play.turn.first() {
                    _ if aim.reaction => "Your reaction",
                    _ if fight.has_turn(&actor.id) => "Your turn",
                    Some(id) => { (order::title(fight.turn_of(id))) " to act" },
                    None if fight.play.round > 0 => "The GM's move",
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
            (tool(Panel::HitPoints, "HP"))
            (tool(Panel::Condition, "Condition"))
            @if actor.can_act() && (aim.reaction || !acts) {
                button type="button" aria-pressed=(aim.reaction) data-set=(aim.with(|aim| aim.reaction ^= true)) { "React" }
            } @else {
                (tool(Panel::Sheet, "Sheet"))
            }
        }
    }
}
