//! A player's phone.

use buckler_rules::stonetop::Move;
use maud::{Markup, html};
use serde_json::json;

use super::board::{Board, bar, pips, stance};
use super::{act, incoming, sheet, tend};
use crate::games::stonetop::{Asks, Full, Incoming, Life, PromptView, Side, Stonetop};
use crate::table::{CombatantId, PromptId, SeatView};
use crate::web::pages::{Phone, history, parts};

pub fn draw(view: &SeatView<Stonetop>, phone: &Phone) -> Markup {
    let board = Board::of_seat(&view.table, phone.draft);
    let chosen = phone.draft.get::<CombatantId>("as").and_then(|id| board.own(&id));
    let Some(who) = chosen.or(board.own.first().copied()) else {
        return html! { main.phone { div.row { h1.grow { "Your hero has left the table" } (phone.menu(html! {})) } } };
    };
    let board = Board { you: Some(&who.figure.id), ..board };
    let prompts = &view.table.prompts;
    let undo = json!({ "type": "undo", "revision": view.revision });
    let items = html! {
        button data-command=(undo) disabled[!view.can_undo] { "Undo my last tap" }
        button data-open="tend" { "HP and debilities…" }
        button data-set=(json!({ "edit": who.figure.id })) { "Edit the sheet…" }
        button data-open="so-far" { "The scene so far…" }
    };
    let attacks: Vec<_> = prompts.iter().filter_map(|prompt| Some((&prompt.id, prompt.incoming()?))).collect();
    let asked = prompts.iter().find(|prompt| prompt.incoming().is_none());
    html! {
        main.phone {
            (header(&board, who, phone.menu(items)))
            (history::latest(&view.log))
            @if prompts.is_empty() { (company(&board, Some(who))) }
            div.thumb {
                @if let Some(prompt) = asked { (question(&board, prompt)) }
                @else if !attacks.is_empty() { (in_the_air(&board, who, &attacks)) }
                @else { (act::moves(who)) }
            }
        }
        @if board.draft.get::<PromptId>("moves").is_some_and(|beside| attacks.iter().any(|(id, _)| **id == beside)) {
            (parts::drafted_dialog("moves", "Another move", html! { div.stack { (act::moves(who)) } }))
        }
        (act::dialog(&board, prompts))
        (sheet::edit_dialog(&board, &board.own, false))
        (parts::dialog("tend", "HP and debilities", tend::tools(who)))
        (parts::dialog("so-far", "The scene so far", html! { (company(&board, None)) (history::seen(&view.log)) }))
    }
}

fn header(board: &Board, who: &Full, menu: Markup) -> Markup {
    html! {
        div.stack.tight {
            div.row {
                h1.grow { (who.figure.name) }
                span.tag { "Armor " (who.armor) }
                b { (who.hp) "/" (who.max_hp) span.unseen { " HP" } }
                (menu)
            }
            (bar(who))
        }
        @if board.own.len() > 1 {
            div.row.wrap role="group" aria-label="Play as" {
                @for other in &board.own {
                    button aria-pressed=(other.figure.id == who.figure.id) data-set=(json!({ "as": other.figure.id })) {
                        (other.figure.name) @if other.figure.readiness > 0 { (pips(other.figure.readiness)) }
                    }
                }
            }
        }
        div.row.wrap.marks {
            (board.tags(&who.figure))
            @if who.aided { span.tag.good { "aided" } }
            @if who.presence > 0 { span.tag { (who.presence) " Presence" } }
            @if who.xp > 0 { span.tag { (who.xp) " XP" } }
        }
        @if who.figure.readiness > 0 {
            div.card.row.stance {
                div.grow { div { (stance(who)) } small.dim { "Readiness " (who.figure.readiness) } }
                (pips(who.figure.readiness))
            }
        }
    }
}

/// Everyone in the scene, but for the one whose figures are at the top.
fn company(board: &Board, but: Option<&Full>) -> Markup {
    html! {
        ul.plain.stack.tight.company tabindex="0" aria-label="In the scene" {
            @for who in board.cast.iter().filter(|who| but.is_none_or(|but| but.figure.id != who.id)) {
                li.row.wrap {
                    span.hero[who.side != Side::Monster] { (who.name) } (board.tags(who)) span.grow {}
                    @if who.readiness > 0 { (pips(who.readiness)) }
                    @if let Some(friend) = board.friends.iter().find(|friend| friend.figure.id == who.id) { (friend.hp) "/" (friend.max_hp) }
                }
            }
        }
    }
}

fn question(board: &Board, prompt: &PromptView) -> Markup {
    let (title, line) = incoming::question(board, prompt);
    html! {
        div data-announce { h2 { (title) } p.dim { (line) } }
        @if let Asks::Damage { damage, .. } = &prompt.asks {
            @let pad = incoming::damage_pad(&prompt.id, &damage.dice);
            (pad.keys(board.draft))
            (pad.app_button("Roll for me"))
        }
        (incoming::choices(prompt))
    }
}

/// Whether the attack is waiting for anyone whom this phone runs, or they can still answer it.
fn has_a_say(board: &Board, attack: &Incoming) -> bool {
    board
        .own
        .iter()
        .map(|who| &who.figure.id)
        .filter(|id| !attack.passed.contains(id))
        .any(|id| attack.outlook.on.as_ref() == Some(id) || attack.offers.iter().any(|offer| offer.hero == *id))
}

fn in_the_air(board: &Board, who: &Full, attacks: &[(&PromptId, &Incoming)]) -> Markup {
    let chosen = board.draft.get::<PromptId>("facing").and_then(|id| attacks.iter().position(|(each, _)| **each == id));
    let place = chosen.or_else(|| attacks.iter().position(|(_, attack)| has_a_say(board, attack))).unwrap_or(0);
    let ((id, attack), hero) = (attacks[place], &who.figure.id);
    let is_asked = has_a_say(board, attack);
    let is_mine = attack.outlook.on.as_ref().is_some_and(|on| board.own(on).is_some());
    let pad = attack.damage.as_ref().filter(|_| attack.can_roll).map(|dice| incoming::damage_pad(id, &dice.dice));
    let defenders: Vec<_> =
        board.own.iter().filter(|who| attack.offers.iter().any(|offer| offer.hero == who.figure.id)).collect();
    let others: Vec<_> = attack.waiting_for.iter().filter(|id| board.own(id).is_none()).cloned().collect();
    html! {
        div id={ "attack-" (id) } {
            div.row {
                span.label.grow { "Incoming" @if attacks.len() > 1 { " · " (place + 1) " of " (attacks.len()) } }
                @if attacks.len() > 1 {
                    button.quiet data-set=(json!({ "facing": attacks[(place + 1) % attacks.len()].0 })) { "Next ›" }
                }
                @if who.figure.state == Life::Up || who.figure.state == Life::Dying {
                    button.quiet data-set=(json!({ "moves": id })) { "Moves…" }
                }
            }
            div data-announce { h2 { (attack.title) } p.dim.small { (incoming::particulars(attack)) } }
            p.sum data-announce { (board.sum(&attack.outlook, true)) }
            @for spent in attack.spends.iter().filter(|spent| board.own(&spent.hero).is_none()) {
                p.small.gold { "✓ " (board.name(&spent.hero)) ": " (spent.option.label()) }
            }
        }
        @if let Some(pad) = &pad { (pad.keys(board.draft)) }
        @for defender in &defenders {
            @if defender.figure.id != *hero { span.label { (defender.figure.name) } }
            div.options.paired[pad.is_some() || attack.offers.len() > 4] { (incoming::options(board, id, attack, &defender.figure.id, true)) }
            (incoming::narration(id, attack, &defender.figure.id))
        }
        @for leaper in incoming::leapers(board, attack).into_iter().filter(|who| !attack.spends.iter().any(|spent| spent.hero == who.figure.id)) {
            button.choice data-set=(incoming::leap(leaper, attack)) {
                @if leaper.figure.id == *hero { "Leap in" } @else { (leaper.figure.name) " leaps in" }
                small { "Roll Defend for " (attack.target_name) "." }
            }
        }
        @if attack.target == hero.as_str() && defenders.is_empty() && who.figure.state == Life::Up {
            div.moves {
                @for kind in [Move::DefyDanger, Move::Clash] {
                    button data-set=(act::opener(hero, json!({ "move": kind, "target": attack.attackers.first(), "prompt": id }))) { (kind.title()) }
                }
            }
        }
        @if let Some(pad) = pad.as_ref().filter(|_| defenders.is_empty() && (is_mine || !is_asked)) {
            button data-command=(pad.command) data-clear="pad" { "Roll the damage for me" }
        }
        @if is_asked {
            div.row {
                @if let Some(pad) = pad.as_ref().filter(|_| !defenders.is_empty()) {
                    button.tall data-command=(pad.command) data-clear="pad" { "Roll it first" }
                }
                button.primary.grow.tall data-command=(json!({ "type": "resolve", "prompt": id })) data-clear="facing pad" { "Let it land" }
            }
        } @else {
            p.dim.center {
                "Waiting for "
                @if !others.is_empty() { (board.names(&others)) }
                @else if attack.damage.is_some() && attack.rolled.is_none() && !attack.passed.is_empty() { (attack.outlook.name) "’s dice" }
                @else { "the GM" }
                "…"
            }
        }
    }
}
