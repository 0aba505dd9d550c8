//! What the GM's screen is waiting for. The GM can answer all of it, so the night needs no phones.

use maud::{Markup, html};
use serde_json::json;

use super::board::{Board, pips};
use super::incoming;
use crate::games::stonetop::{Asks, GmView, Incoming};
use crate::table::PromptId;

pub fn list(board: &Board, view: &GmView) -> Markup {
    html! {
        @if view.prompts.is_empty() { p.empty { "Nothing is in the air." } }
        @for (place, prompt) in view.prompts.iter().enumerate() {
            @let (title, line) = incoming::question(board, prompt);
            div.card.stack.on[prompt.incoming().is_some()] id={ "prompt-" (prompt.id) } {
                div.row.top-aligned {
                    div.grow {
                        h3 { (title) }
                        small.dim { @if let Some(attack) = prompt.incoming() { (incoming::particulars(attack)) } @else { (line) } }
                    }
                    button.quiet data-command=(json!({ "type": "cancel", "prompt": prompt.id })) aria-label={ "Cancel " (title) } title="Nothing comes of it" { "✕" }
                }
                @match &prompt.asks {
                    Asks::Incoming(attack) => (in_the_air(board, view, &prompt.id, attack, place == 0)),
                    Asks::Damage { .. } => (damage_form(&prompt.id)),
                    _ => div.options.paired { (incoming::choices(prompt)) },
                }
            }
        }
    }
}

fn damage_form(id: &PromptId) -> Markup {
    html! {
        form.row data-command=(json!({ "type": "answer", "prompt": id })) {
            input.grow type="number" name="total" min="0" required aria-label="Damage rolled" placeholder="Damage rolled";
            button { "Enter" }
            button formnovalidate { "Roll" }
        }
    }
}

fn in_the_air(board: &Board, view: &GmView, id: &PromptId, attack: &Incoming, is_first: bool) -> Markup {
    let can_answer = |hero| attack.offers.iter().any(|offer| offer.hero == hero && offer.cost.is_some());
    let vetoable = view.spends.iter().filter(|spend| spend.prompt == *id);
    let leapers = incoming::leapers(board, attack);
    html! {
        p.sum { (board.sum(&attack.outlook, true)) }
        @if attack.can_roll { (damage_form(id)) }
        @for (spend, spent) in vetoable.zip(&attack.spends) {
            div.row {
                span.grow { span.gold { "✓ " (board.name(&spend.hero)) ": " (spend.option.label()) } @if !spent.note.is_empty() { " " small.dim { "“" (spent.note) "”" } } }
                button data-command=(json!({ "type": "veto", "revision": spend.revision })) { "Veto" }
            }
        }
        @for who in &board.friends {
            @let hero = &who.figure.id;
            @if can_answer(hero.clone()) || attack.spends.iter().any(|spent| spent.hero == *hero) {
                details.defender id={ "for-" (id) "-" (hero) } open[is_first] {
                    summary {
                        b { (who.figure.name) } " " (pips(who.figure.readiness)) " "
                        small.dim { @if attack.passed.contains(hero) { "lets it land" } @else if attack.waiting_for.contains(hero) { "is deciding" } }
                    }
                    div.stack.tight {
                        div.options.paired { (incoming::options(board, id, attack, hero, false)) }
                        (incoming::narration(id, attack, hero))
                    }
                }
            }
        }
        @if !leapers.is_empty() {
            div.row.wrap role="group" aria-label="Leaps in" {
                small.dim { "Leaps in" }
                @for who in leapers { button data-set=(incoming::leap(who, attack)) { (who.figure.name) } }
            }
        }
        button.primary data-command=(json!({ "type": "resolve", "prompt": id })) data-key=[is_first.then_some("l")] { "It lands" }
    }
}
