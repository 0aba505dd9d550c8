//! The GM's screen: the order, whoever is acting, and what the table is waiting for.

use buckler_rules::d20::Ability;
use maud::{Markup, html};
use serde_json::json;

use super::aim::{self, Aim};
use super::panels::{self, Panel};
use super::stage::{Actor, Stage};
use super::{actions, fix, order, queue, targets, waiting, words};
use crate::games::fifth::{Fifth, GmTable, Side};
use crate::table::GmView;
use crate::web::pages::{Desk, history};

pub fn page(view: &GmView<Fifth>, desk: &Desk<Fifth>) -> Markup {
    let stage = &Stage::of_gm(&view.table, desk);
    let acting = Aim::current(stage);
    html! {
        (desk.top(status(&view.table), buttons(stage, view), menu(desk)))
        main.columns.fifth {
            section aria-label="Turn order" {
                h2.label { "Turn order" }
                (order::buttons(stage, acting.as_ref().map(|(actor, _)| &actor.id)))
            }
            section.middle aria-label="Acting" {
                @if let Some(warning) = &view.table.warning { p.note.small { (warning) } }
                (next_step(stage))
                @if let Some((actor, aim)) = acting { (controls(stage, &view.table, actor, aim)) }
            }
            section aria-label="Rolls" {
                (waiting::list(stage))
                (history::log(&view.log, desk, |_| html! {}))
            }
        }
        (panels::for_gm(stage, &view.table, desk))
        (fix::dialog(stage, desk))
        (history::recap(desk))
    }
}

fn status(table: &GmTable) -> Markup {
    html! {
        button.quiet.rules type="button" data-set=(Panel::Settings.open()) title="Settings" {
            span.tag.bad[table.warning.is_some()] {
                (table.play.rules.title()) " · " @if table.warning.is_some() { "changes the odds" } @else { (table.play.edition) }
            }
        }
        @if let Some(fight) = &table.fight { span.dim { (fight) } }
        @if table.play.round > 0 { b data-announce { "Round " (table.play.round) } }
    }
}

fn buttons(stage: &Stage, view: &GmView<Fifth>) -> Markup {
    let unrolled = stage.play.round == 0 && stage.living().all(|who| who.initiative.is_none());
    html! {
        (history::undo_and_redo(view))
        button type="button" data-set=(Panel::AddMonster.open()) data-key="a" { "Add…" }
        button #next-turn type="button" data-command=(json!({ "type": if unrolled { "roll_initiative" } else { "next_turn" } }))
            data-clear="aim" data-key="n" disabled[stage.cast.is_empty()] {
            @if unrolled { "Roll initiative" } @else if stage.play.round == 0 { "Start round 1" } @else { "Next turn" }
        }
    }
}

fn menu(desk: &Desk<Fifth>) -> Markup {
    let id = desk.url.rsplit('/').next().unwrap_or_default();
    html! {
        button type="button" data-set=(Panel::Fights.open()) data-key="l" { "Rests and the next fight…" }
        button type="button" data-set=(Panel::Hazard.open()) { "Spring a hazard…" }
        (history::recap_button())
        a.button href={ "/t/" (id) "/reference" } { "Print the players’ reference" }
        a.button href={ "/t/" (id) "/cards" } { "Print the monsters’ cards" }
        a.button href={ "/simulate?table=" (id) } { "How does it end from here?" }
        button type="button" data-set=(Panel::Settings.open()) { "Settings…" }
    }
}

/// What a table that is not in the middle of a fight needs next.
fn next_step(stage: &Stage) -> Markup {
    let has = |side| stage.cast.iter().any(|who| who.side == side);
    html! {
        @if !has(Side::Hero) || !has(Side::Monster) {
            div.empty.stack {
                p { @if has(Side::Hero) { "The party has no one to fight yet." } @else { "A hero needs only a name, AC and HP." } }
                div.chips.centered {
                    button.primary[!has(Side::Hero)] type="button" data-set=(Panel::AddHero.open()) { "Add a hero" }
                    button.primary[has(Side::Hero)] type="button" data-set=(Panel::AddMonster.open()) { "Add monsters" }
                    button type="button" data-set=(Panel::AddPasted.open()) { "Paste a stat block" }
                }
            }
        } @else if stage.living().all(|who| who.side != Side::Monster) {
            div.card.on.row.wrap {
                h2.grow data-announce { "The fight is won" }
                (history::recap_button())
                button.primary type="button" data-set=(Panel::Fights.open()) { "Rest, or fight on…" }
            }
        }
    }
}

fn controls(stage: &Stage, table: &GmTable, actor: Actor, mut aim: Aim) -> Markup {
    aim.pick = aim.pick.or_else(|| aim::usual_pick(stage.play.edition, &actor.kit.sheet));
    html! {
        (actions::legendary(stage, actor))
        (heading(stage, table, actor, &aim))
        @if !actor.is_dead() {
            (actions::grid(stage, actor, &aim))
            @if let Some(card) = targets::card(stage, actor, &aim) { (card) }
        }
        div.dock { (queue::card(stage, &aim)) (tools(stage, actor)) }
    }
}

fn heading(stage: &Stage, table: &GmTable, actor: Actor, aim: &Aim) -> Markup {
    let (turn, sheet) = (stage.turn_of(&actor.id), &actor.kit.sheet);
    let counters = table.combatants.iter().filter(|who| who.standing.id == actor.id).flat_map(|who| &who.counters);
    html! {
        div.row.wrap.heading {
            h2.grow { (order::title(turn)) }
            span.dim {
                "AC " b { (actor.kit.ac) }
                @if let ([_], Some(health)) = (turn, actor.health) { " · HP " b { (words::hp(health)) } }
                @for feature in sheet.features.iter() { " · " span title=(feature.summary()) { (feature.title()) } }
            }
        }
        @if turn.len() > 1 {
            div.chips.members role="group" aria-label="Members" {
                @for who in turn {
                    button.gone[who.is_dead()] type="button" aria-pressed=(who.id == actor.id) data-set=(aim.with(|aim| aim.by = Some(who.id.clone()))) {
                        @let number = who.group.as_ref().and_then(|group| who.name.strip_prefix(group));
                        @if number.is_some() { span.unseen { (who.group.as_deref().unwrap_or_default()) } }
                        b { @if let Some(number) = number { "#" (number.trim()) } @else { (who.name) } }
                        @if let Some(health) = who.health { small.dim { (health.hp) " HP" } }
                    }
                }
            }
        }
        p.tags {
            @if let Some(numbers) = stage.play.rules.saving_attack().filter(|_| actor.side == Side::Monster) {
                small.dim { (words::capital(stage.play.rules.saving_attack_name())) " DCs" }
                @for ability in Ability::ALL { span.tag { (ability.short()) " " (numbers.dc(sheet.save(*ability))) } }
            }
        }
        p.tags {
            (order::life(actor.figure))
            @for effect in &actor.kit.effects {
                button.tag.gold type="button" title=(effect.detail) aria-label={ "End " (effect.label) }
                    data-command=(json!({ "type": "condition", "target": actor.id, "remove": effect.name })) { (effect.label) " ✕" }
            }
            (order::reserves(actor))
            @for (verb, kinds) in [("resists", &sheet.resistances), ("immune to", &sheet.immunities), ("vulnerable to", &sheet.vulnerabilities)] {
                @if !kinds.is_empty() { span.tag { (verb) " " (kinds.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ")) } }
            }
            @for (name, value) in counters { span.tag { (name) " " b { (value) } } }
        }
    }
}

fn tools(stage: &Stage, actor: Actor) -> Markup {
    let tool = |panel: Panel, key, label| html! { button type="button" data-set=(panel.of(&actor.id)) data-key=(key) { (label) } };
    html! {
        div.toolbar.tools {
            (tool(Panel::Harm, "h", "Damage or heal"))
            (tool(Panel::Condition, "c", "Condition"))
            (tool(Panel::Buff, "b", "Buff"))
            (tool(Panel::AskCheck, "q", "Ask for a roll"))
            @if stage.fight().is_some_and(|fight| fight.stat_block(&actor.id).is_some()) {
                (tool(Panel::StatBlock, "s", "Stat block"))
            } @else {
                (tool(Panel::Sheet, "s", "Sheet"))
            }
            (tool(Panel::Manage, "e", "Edit…"))
        }
    }
}
