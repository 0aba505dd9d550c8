//! The GM's screen: the order, whoever is acting, and what the table is waiting for.

use buckler_rules::d20::Ability;
use maud::{Markup, html};

use super::aim::{self, Aim};
use super::fight::{Actor, FightView};
use super::panels::{self, Panel};
use super::{actions, commands, fix, order, queue, targets, waiting, words};
use crate::games::fifth::{Command, Fifth, GmTable, PromptKind, Side};
use crate::table::GmView;
use crate::web::pages::{GmPage, history};

pub fn page(view: &GmView<Fifth>, page: &GmPage<Fifth>) -> Markup {
    let library = page.store.abilities().unwrap_or_default();
    let fight = &FightView::of_gm(&view.table, page, &library);
    let acting = Aim::current(fight);
    html! {
        (page.top(status(&view.table), buttons(fight, view), menu(fight, page)))
        main.columns.fifth {
            section aria-label="Turn order" {
                h2.label { "Turn order" }
                (order::buttons(fight, acting.as_ref().map(|(actor, _)| &actor.id)))
            }
            section.middle aria-label="Acting" {
                @if let Some(warning) = &view.table.warning { p.note.small { (warning) } }
                (next_step(fight))
                @if let Some((actor, aim)) = acting { (controls(fight, &view.table, actor, aim)) }
            }
            section aria-label="Rolls" {
                (waiting::list(fight))
                (history::log(&view.log, page, |_| html! {}))
            }
        }
        (panels::for_gm(fight, &view.table, page))
        (fix::dialog(fight, page))
        (history::recap(page))
    }
}

fn status(table: &GmTable) -> Markup {
    html! {
        button.quiet.rules type="button" data-set=(Panel::Settings.open()) title="Settings" {
            span.tag.bad[table.warning.is_some()] {
                (table.play.rules.title()) " · " @if table.warning.is_some() { "changes the odds" } @else { (table.play.edition) }
            }
        }
        @if let Some(title) = &table.fight { span.dim { (title) } }
        @if table.play.round > 0 { b data-announce { "Round " (table.play.round) } }
    }
}

fn buttons(fight: &FightView, view: &GmView<Fifth>) -> Markup {
    let is_asked = fight.prompts.iter().any(|prompt| prompt.kind == PromptKind::Initiative);
    let needs_initiative = fight.play.round == 0 && !is_asked && fight.living().any(|who| who.initiative.is_none());
    let can_start = !needs_initiative || fight.living().any(|who| who.initiative.is_some());
    html! {
        (history::undo_and_redo(view))
        button type="button" data-set=(Panel::AddMonster.open()) data-key="a" { "Add…" }
        @if needs_initiative {
            button #roll-initiative type="button" data-command=(Command::RollInitiative {}) data-clear="aim" data-key="n" { "Roll initiative" }
        }
        @if can_start {
            button #next-turn type="button" data-command=(Command::NextTurn { recharges: Vec::new() }) data-clear="aim queue"
                data-key=[(!needs_initiative).then_some("n")] disabled[fight.combatants.is_empty()] {
                @if fight.play.round == 0 { "Start round 1" } @else { "Next turn" }
            }
        }
    }
}

fn menu(fight: &FightView, page: &GmPage<Fifth>) -> Markup {
    let id = page.url.rsplit('/').next().unwrap_or_default();
    html! {
        button type="button" data-set=(Panel::Fights.open()) data-key="l" { "Rests and the next fight…" }
        button type="button" data-set=(Panel::Hazard.open()) { "Spring a hazard…" }
        @if fight.play.round == 0 && fight.living().any(|who| who.initiative.is_some()) {
            button type="button" data-command=(Command::RollInitiative {}) { "Roll initiative again" }
        }
        (history::recap_button())
        a.button href={ "/t/" (id) "/reference" } { "Print the players’ reference" }
        a.button href={ "/t/" (id) "/cards" } { "Print the monsters’ cards" }
        a.button href={ "/simulate?table=" (id) } { "How does it end from here?" }
        button type="button" data-set=(Panel::Settings.open()) { "Settings…" }
    }
}

/// What a table that is not in the middle of a fight needs next.
fn next_step(fight: &FightView) -> Markup {
    let has = |side| fight.combatants.iter().any(|who| who.side == side);
    html! {
        @if !has(Side::Hero) || !has(Side::Monster) {
            div.empty.stack {
                p { @if has(Side::Hero) { "The party has no one to fight yet." } @else { "A hero needs only a name, AC and HP." } }
                div.chips.centered {
                    button.primary[!has(Side::Hero)] type="button" data-set=(Panel::AddHero.open()) { "Add a hero" }
                    (panels::chooser("Open character sheets…", None))
                    button.primary[has(Side::Hero)] type="button" data-set=(Panel::AddMonster.open()) { "Add monsters" }
                    button type="button" data-set=(Panel::AddPasted.open()) { "Paste a stat block" }
                }
            }
        } @else if fight.living().all(|who| who.side != Side::Monster) {
            div.card.on.row.wrap {
                h2.grow data-announce { "The fight is won" }
                (history::recap_button())
                button.primary type="button" data-set=(Panel::Fights.open()) { "Rest, or fight on…" }
            }
        }
    }
}

fn controls(fight: &FightView, table: &GmTable, actor: Actor, mut aim: Aim) -> Markup {
    aim.pick = aim.pick.or_else(|| aim::usual_pick(fight, actor));
    html! {
        (actions::legendary(fight, actor))
        (heading(fight, table, actor, &aim))
        @if !actor.is_dead() {
            (actions::grid(fight, actor, &aim))
            @if let Some(card) = targets::card(fight, actor, &aim) { (card) }
        }
        div.dock { (queue::card(fight, &aim)) (tools(fight, actor)) }
    }
}

fn heading(fight: &FightView, table: &GmTable, actor: Actor, aim: &Aim) -> Markup {
    let (turn, sheet) = (fight.turn_of(&actor.id), &actor.private.sheet);
    let counters = table.combatants.iter().filter(|who| who.public.id == actor.id).flat_map(|who| &who.counters);
    let acs_differ = turn.iter().filter_map(|who| who.private).any(|private| private.ac != actor.private.ac);
    html! {
        div.row.wrap.heading {
            h2.grow { (order::title(turn)) }
            span.dim {
                @if turn.len() > 1 { (order::member_name(&actor)) ": " }
                "AC " b { (actor.private.ac) }
                @if let ([_], Some(health)) = (turn, actor.health) { " · HP " b { (words::hp(health)) } }
            }
        }
        @if turn.len() > 1 {
            div.chips.members role="group" aria-label="Members" {
                @for who in turn {
                    button.gone[who.is_dead()] type="button" aria-pressed=(who.id == actor.id) data-set=(aim.with(|aim| aim.by = Some(who.id.clone()))) {
                        @let name = order::member_name(who);
                        @if name != who.name { span.unseen { (who.group.as_deref().unwrap_or_default()) } }
                        b { (name) }
                        @if let Some(health) = who.health { small.dim { (health.hp) " HP" } }
                        @if let Some(private) = who.private.filter(|_| acs_differ) { small.dim { "AC " (private.ac) } }
                        @for tag in order::tags(who) { small.gold { (tag) } }
                    }
                }
            }
        }
        p.tags {
            @if let Some(numbers) = fight.play.rules.saving_attack().filter(|_| actor.side == Side::Monster) {
                small.dim { (words::capital(fight.play.rules.saving_attack_name())) " DCs" }
                @for ability in Ability::ALL { span.tag { (ability.short()) " " (numbers.dc(sheet.save(*ability))) } }
            }
        }
        p.tags {
            (order::life(actor.combatant))
            @for effect in &actor.private.effects {
                button.tag.gold type="button" title=(effect.detail) aria-label={ "End " (effect.label) }
                    data-command=(commands::end_condition(&actor.id, &effect.name)) { (effect.label) " ✕" }
            }
            (order::resources(actor))
            button.tag type="button" data-set=(Panel::Abilities.of(&actor.id)) data-key="A" { "Abilities" }
            @for ability in actor.private.abilities.iter().filter(|it| it.definition().then.is_empty() && sheet.action(&it.name).is_none()) {
                // A class gives dozens, so only those that the GM must play are named.
                @if ability.definition().spell.is_none() && (sheet.build.is_empty() || ability.definition().by_hand.is_some()) {
                    button.tag type="button" data-set=(Panel::Abilities.of(&actor.id)) title=(ability.definition().summary()) { (ability.name) }
                }
            }
            @for (verb, kinds) in [("resists", &sheet.resistances), ("immune to", &sheet.immunities), ("vulnerable to", &sheet.vulnerabilities)] {
                @if !kinds.is_empty() { span.tag { (verb) " " (kinds.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ")) } }
            }
            @for (name, value) in counters { span.tag { (name) " " b { (value) } } }
        }
    }
}

fn tools(fight: &FightView, actor: Actor) -> Markup {
    let tool = |panel: Panel, key, label| html! { button type="button" data-set=(panel.of(&actor.id)) data-key=(key) { (label) } };
    html! {
        div.toolbar.tools {
            (tool(Panel::HitPoints, "h", "Damage or heal"))
            (tool(Panel::Condition, "c", "Condition"))
            (tool(Panel::Buff, "b", "Buff"))
            (tool(Panel::AskCheck, "q", "Ask for a roll"))
            @if fight.state().is_some_and(|state| state.stat_block(&actor.id).is_some()) {
                (tool(Panel::StatBlock, "s", "Stat block"))
            } @else {
                (tool(Panel::Sheet, "s", "Sheet"))
            }
            (tool(Panel::Manage, "e", "Edit…"))
        }
    }
}
