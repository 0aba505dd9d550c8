//! The GM's list of open prompts. The GM can answer any of them.

use maud::{Markup, html};
use serde_json::json;

use super::panels::Panel;
use super::prompt::{self, answer};
use super::stage::Stage;
use super::words;
use crate::games::fifth::{PASS, PromptKind, PromptView};
use crate::table::PromptId;

pub fn list(stage: &Stage) -> Markup {
    let open: Vec<_> = stage.prompts.iter().filter(|prompt| !prompt.answered).collect();
    html! {
        @if !stage.prompts.is_empty() {
            section #waiting .stack.tight aria-label="Waiting for" {
                h2.label { "Waiting for" }
                @for prompt in stage.prompts {
                    @let place = open.iter().position(|other| other.id == prompt.id);
                    @let next = place.and_then(|place| open.get(place + 1)).map(|next| &next.id);
                    (card(stage, prompt, place == Some(0), next))
                }
            }
        }
    }
}

fn card(stage: &Stage, prompt: &PromptView, first: bool, next: Option<&PromptId>) -> Markup {
    let (name, kind) = (stage.name(&prompt.who), words::kind(stage, prompt.kind));
    let key = |key| first.then_some(key);
    let rolls = prompt.d20.is_some() || prompt.dice.is_some();
    html! {
        div.card.ask.on[prompt.gm_only] id={ "prompt-" (prompt.id) } {
            button.about type="button" data-set=(Panel::Prompt.about(&prompt.id)) title="Keypad, force or cancel"
                data-key=[key("w")] data-key-label="Open the first prompt" {
                span { b { (name) } " " span.dim { (kind.to_lowercase()) } }
                @if prompt.title != kind { small { (brief(&prompt.title, name)) } }
                small.dim { (stakes(prompt)) }
            }
            @if prompt.answered {
                span.tag.good { "rolled" }
            } @else if rolls {
                (entry(stage, prompt, first, next))
            }
            @if prompt.d20.is_none() && !prompt.choices.is_empty() {
                div.chips.wide {
                    @for (place, choice) in prompt.choices.iter().enumerate() {
                        @let shortcut = if choice.id == PASS { key(".") } else { key(",").filter(|_| place == 0) };
                        button type="button" data-command=(answer(prompt, json!({ "choice": choice.id }))) title=(choice.detail) data-key=[shortcut] {
                            (choice.label) @if rolls { small.dim { (choice.detail) } }
                        }
                    }
                    @if prompt.kind == PromptKind::Confirm { (other_targets(stage, prompt)) }
                }
            }
        }
    }
}

/// A field for the dice that a player calls out. After it, the cursor moves on to the `next` prompt's.
fn entry(stage: &Stage, prompt: &PromptView, first: bool, next: Option<&PromptId>) -> Markup {
    let (field, reads, hint) = match &prompt.d20 {
        Some(d20) => ("dice", "numbers", if d20.count > 1 { format!("{} d20s", d20.count) } else { "d20".into() }),
        None => ("total", "number", "total".into()),
    };
    let name = stage.name(&prompt.who);
    let typing = stage.draft.get::<PromptId>("typing").is_some_and(|id| id == prompt.id);
    html! {
        form.row data-command=(answer(prompt, json!({}))) {
            input name=(field) data-type=(reads) inputmode="decimal" placeholder=(hint) aria-label={ (name) "'s " (hint) }
                autocomplete="off" autofocus[typing] data-key=[first.then_some("d")] data-key-label="Type the first prompt's dice";
            button hidden data-set=(json!({ "typing": next })) { "Enter" }
            button aria-label={ "Roll for " (name) } data-key=[first.then_some("r")] data-key-label="Roll the first prompt" {
                span.unfilled { "Roll" } span.filled { "Enter" }
            }
        }
    }
}

/// A title, less the name that stands above it: `Orc 2: Greataxe`.
fn brief(title: &str, name: &str) -> String {
    title.replacen(&format!(" attacks {name}: "), ": ", 1)
}

fn stakes(prompt: &PromptView) -> String {
    let rolled = prompt.detail.as_ref().map(|sum| prompt.dc.map_or(sum.clone(), |dc| format!("{sum} vs {dc}")));
    let needs = prompt.d20.as_ref().and_then(|d20| d20.needs).map(|needs| format!("needs {needs}+"));
    let facts = rolled.or(needs).or_else(|| prompt::sum(prompt)).into_iter().chain(prompt.reasons.iter().cloned());
    facts.collect::<Vec<_>>().join(" · ")
}

/// Where an attack whose target dropped could go instead.
fn other_targets(stage: &Stage, prompt: &PromptView) -> Markup {
    let attacker = stage.find(&prompt.who);
    let standing = stage.living().filter(|who| who.health.is_some_and(|health| health.hp > 0));
    html! {
        @for who in standing.filter(|who| attacker.is_some_and(|attacker| who.is_foe_of(&attacker))) {
            button type="button" data-command=(answer(prompt, json!({ "target": who.id }))) { "→ " (who.name) }
        }
    }
}

/// The player's own controls, and the GM's powers over them.
pub fn in_full(stage: &Stage, prompt: &PromptView) -> Markup {
    html! {
        div.stack id={ "in-full-" (prompt.id) } {
            (prompt::question(stage, prompt, 0))
            @if !prompt.answered { (prompt::answers(stage, prompt)) }
            div.chips role="group" aria-label="Rule on it" {
                @if !prompt.outcomes.is_empty() { small.dim { "Force" } }
                @for outcome in &prompt.outcomes {
                    button type="button" data-command=(json!({ "type": "force", "prompt": prompt.id, "outcome": outcome })) { (words::capital(outcome)) }
                }
                button.danger type="button" data-command=(json!({ "type": "cancel", "prompt": prompt.id })) { "Cancel the prompt" }
            }
        }
    }
}
