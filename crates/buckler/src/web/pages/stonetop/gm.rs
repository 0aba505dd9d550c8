//! The GM's screen: who is here, whoever is chosen, and what is in the air.

use buckler_rules::stonetop::Stat;
use maud::{Markup, html};
use serde_json::json;

use super::board::{Board, bar, pips, signed, stance};
use super::{act, fix, sheet, tend, threaten, waiting};
use crate::games::stonetop::{Full, Life, Side, Stonetop};
use crate::table::{GmView, Tone};
use crate::web::pages::{Desk, history, parts};

/// What the draft's `chosen` is for a threat with no attacker.
const HAZARD: &str = "hazard";

pub fn draw(view: &GmView<Stonetop>, desk: &Desk<Stonetop>) -> Markup {
    let cast = &view.table.combatants;
    let board = Board::of_gm(cast, desk.draft);
    let asked = desk.draft.get::<String>("chosen");
    let first_foe = || {
        cast.iter()
            .filter(|who| who.figure.side == Side::Monster)
            .min_by_key(|who| (who.figure.state != Life::Up, who.hidden))
    };
    let chosen = cast.iter().find(|who| Some(who.figure.id.as_str()) == asked.as_deref());
    let chosen = chosen.or_else(first_foe).filter(|_| asked.as_deref() != Some(HAZARD));
    let latest = view.log.iter().take_while(|entry| entry.revision == view.log[0].revision);
    html! {
        (top(view, desk, &board))
        main.columns {
            section aria-label="In the scene" { (roster(&board, cast, chosen)) }
            section aria-label="Chosen" {
                @for cue in latest.filter(|entry| entry.tone == Tone::Warning) {
                    p.note data-announce { b { (cue.text) } " " small.dim { (cue.detail) } }
                }
                @match chosen {
                    Some(who) => (detail(&board, who)),
                    None if board.friends.is_empty() => (welcome()),
                    None => { h2.title { "A hazard" } p.dim { "Fire, a fall, or anything else with no monster behind it." } (threaten::panel(&board, None)) }
                }
            }
            section aria-label="Play" {
                h2.label { "In the air" }
                (waiting::list(&board, &view.table))
                (fix::log(view, desk))
            }
        }
        (act::dialog(&board, &view.table.prompts))
        (sheet::add_dialog(&board))
        (sheet::edit_dialog(&board, &cast.iter().collect::<Vec<_>>(), true))
        (fix::dialog(&board, desk))
        (history::recap(desk))
        (parts::dialog("new-scene", "A new scene", new_scene()))
    }
}

fn top(view: &GmView<Stonetop>, desk: &Desk<Stonetop>, board: &Board) -> Markup {
    let side = if board.friends.is_empty() { Side::Hero } else { Side::Monster };
    let buttons = html! {
        (history::undo_and_redo(view))
        button data-set=(sheet::adder(side)) data-key="a" { "Add…" }
        button data-command=(json!({ "type": "end_threat" })) title="All Readiness is lost" { "The threat passes" }
    };
    let items = html! {
        button data-open="new-scene" { "A new scene…" }
        a.button href={ (desk.url) "/monsters" } target="_blank" { "Print the monsters" }
        (history::recap_button())
    };
    desk.top(html! { span.tag { "Stonetop" } }, buttons, items)
}

fn new_scene() -> Markup {
    html! {
        form.stack data-command=(json!({ "type": "new_scene" })) data-clear="chosen threat" {
            p { "The monsters go, and all Readiness is lost. What happened before can no longer be fixed." }
            label.check { input type="checkbox" name="recover"; "Everyone recovers their HP and clears their conditions" }
            button.primary { "Start the scene" }
        }
    }
}

fn welcome() -> Markup {
    html! {
        h2.title { "Set the scene" }
        p.dim { "Add the heroes, paste a monster or two, and invite the players." }
        div.row.wrap {
            button.primary data-set=(sheet::adder(Side::Hero)) { "Add a hero" }
            button data-set=(sheet::adder(Side::Monster)) { "Paste monsters" }
        }
    }
}

fn roster(board: &Board, cast: &[Full], chosen: Option<&Full>) -> Markup {
    let choose = |id: &str| json!({ "chosen": id, "threat": null });
    html! {
        @for (side, heading) in [(Side::Hero, "Heroes"), (Side::Ally, "Followers"), (Side::Monster, "Threats")] {
            @let members: Vec<_> = cast.iter().filter(|who| who.figure.side == side).collect();
            @if side == Side::Monster || !members.is_empty() { h2.label { (heading) } }
            div.roster {
                @for who in members {
                    @let is_chosen = chosen.is_some_and(|chosen| chosen.figure.id == who.figure.id);
                    button.who.now[is_chosen] id={ "who-" (who.figure.id) } aria-current=[is_chosen.then_some("true")] data-set=(choose(who.figure.id.as_str())) {
                        span.row {
                            b.grow.hero[side != Side::Monster].dim[who.hidden || who.figure.state != Life::Up] { (who.figure.name) }
                            @if who.figure.readiness > 0 { (pips(who.figure.readiness)) }
                            span { (who.hp) "/" (who.max_hp) }
                        }
                        (bar(who))
                        span.row.wrap.marks {
                            @if who.hidden { span.tag { "hidden" } }
                            @if let Some(ward) = &who.ward { span.tag { "Defending " (ward) } }
                            @if who.aided { span.tag.good { "aided" } }
                            (board.tags(&who.figure))
                        }
                    }
                }
                @if side == Side::Monster { button.who.now[chosen.is_none()] data-set=(choose(HAZARD)) data-key="h" { "A hazard" } }
            }
        }
    }
}

fn detail(board: &Board, who: &Full) -> Markup {
    let (id, is_foe) = (&who.figure.id, who.figure.side == Side::Monster);
    html! {
        div.row.wrap {
            h2.title.grow { (who.figure.name) }
            span.dim { "HP " (who.hp) "/" (who.max_hp) " · Armor " (who.armor) @if who.shield { " · shield" } @if who.xp > 0 { " · " (who.xp) " XP" } }
        }
        div.row.wrap.marks {
            @if who.figure.side == Side::Hero {
                @for stat in Stat::ALL { span.tag { (stat.name().to_uppercase()) " " (signed(who.stats.get(stat).copied().unwrap_or(0))) } }
            }
            @for tag in &who.tags { span.tag { (tag) } }
            @for feature in who.features.iter() { span.tag.gold title=(feature.summary()) { (feature.title()) } }
        }
        @if is_foe { (lore(who)) (threaten::panel(board, Some(who))) } @else {
            div.card.stack {
                div.row {
                    span.grow { @if who.figure.readiness > 0 { (stance(who)) } @else { span.dim { "No Readiness" } } }
                    @if who.presence > 0 { span.tag { (who.presence) " Presence" } }
                    (pips(who.figure.readiness))
                }
                @if !who.damage.is_empty() { p.dim { "Damage " (who.damage) } }
                (act::moves(who))
            }
        }
        (tend::tools(who))
        div.row.wrap {
            button data-set=(json!({ "edit": id })) data-key="e" { "Edit…" }
            @if is_foe {
                button data-command=(json!({ "type": "edit", "target": id, "sheet": { "hidden": !who.hidden } })) { @if who.hidden { "Reveal" } @else { "Hide" } }
            }
            button.danger data-command=(json!({ "type": "remove", "target": id })) data-confirm=[(!is_foe).then(|| format!("Take {} off the table?", who.figure.name))] { "Remove" }
        }
    }
}

fn lore(who: &Full) -> Markup {
    let lines = [("Instinct", &who.instinct), ("Special qualities", &who.qualities)];
    html! {
        div.monster.dim {
            @for (label, text) in lines.into_iter().filter(|(_, text)| !text.is_empty()) { p { b { (label) } " " (text) } }
            @if !who.moves.is_empty() { ul { @for line in &who.moves { li { (line) } } } }
            @for note in &who.notes { p { (note) } }
        }
    }
}
