//! The GM's list of open prompts. The GM can answer any of them.

use maud::{Markup, html};

use super::fight::FightView;
use super::panels::Panel;
use super::{commands, prompt, words};
use crate::games::fifth::command::Answer;
use crate::games::fifth::{Choice, Command, PASS, PromptKind, PromptView};

/// The rest are counted, and move up as these are answered.
const MOST_CARDS: usize = 40;

pub fn list(fight: &FightView) -> Markup {
    let first = fight.prompts.iter().position(|prompt| !prompt.answered);
    let unlisted = fight.prompts.len().saturating_sub(MOST_CARDS);
    html! {
        @if !fight.prompts.is_empty() {
            section #waiting .stack.tight aria-label="Waiting for" {
                h2.label { "Waiting for" }
                @for (place, prompt) in fight.prompts.iter().enumerate().take(MOST_CARDS) { (card(fight, prompt, Some(place) == first)) }
                @if unlisted > 0 { p.dim { "And " (unlisted) " more" } }
            }
        }
    }
}

fn card(fight: &FightView, prompt: &PromptView, first: bool) -> Markup {
    let (name, kind) = (fight.name(&prompt.who), words::kind(fight, prompt.kind));
    let key = |key| first.then_some(key);
    let rolls = prompt.d20.is_some() || prompt.dice.is_some();
    let is_a_choice = !rolls && !prompt.answered;
    // What a player may spend on their own d20 is for their phone, and is a tap away here.
    let is_shown = |choice: &&Choice| prompt.d20.is_none() || choice.fact || prompt.gm_only;
    let choices: Vec<_> = prompt.choices.iter().filter(is_shown).collect();
    // One spell at several slots.
    let has_a_namesake =
        |choice: &Choice| choices.iter().any(|other| other.label == choice.label && other.id != choice.id);
    html! {
        div.card.ask.on[prompt.gm_only] id={ "prompt-" (prompt.id) } data-cursor[is_a_choice] tabindex=[is_a_choice.then_some(-1)] {
            button.about type="button" data-set=(Panel::Prompt.about(&prompt.id)) title="Keypad, force or cancel"
                data-key=[key("w")] data-key-label="Open the first prompt" {
                span.clamped { b { (name) } " " span.dim { (kind.to_lowercase()) } }
                @if prompt.title != kind { small { (brief(&prompt.title, name)) } }
                small.dim { (facts(prompt)) }
            }
            @if prompt.answered {
                span.tag.good { "rolled" }
            } @else if rolls {
                (entry(fight, prompt, first))
            }
            @if !choices.is_empty() {
                div.chips.wide {
                    @for (place, choice) in choices.iter().enumerate() {
                        @let shortcut = if choice.id == PASS { key(".") } else { key(",").filter(|_| place == 0 && !choice.fact) };
                        button.fact[choice.fact] type="button" data-command=(Command::Answer(commands::choice(&prompt.id, &choice.id))) title=(choice.detail) data-key=[shortcut] {
                            (choice.label) @if rolls && !choice.fact || has_a_namesake(choice) { small.dim { (choice.detail) } }
                        }
                    }
                    @if prompt.kind == PromptKind::Confirm { (other_targets(fight, prompt)) }
                }
            }
        }
    }
}

/// A field for the dice that a player calls out.
fn entry(fight: &FightView, prompt: &PromptView, first: bool) -> Markup {
    let (field, reads, hint) = match &prompt.d20 {
        Some(d20) => ("dice", "numbers", if d20.count > 1 { format!("{} d20s", d20.count) } else { "d20".into() }),
        None => ("total", "number", "total".into()),
    };
    let name = fight.name(&prompt.who);
    // The number pad of iOS has no space to put between two dice.
    let pad = prompt.d20.as_ref().is_none_or(|d20| d20.count == 1).then_some("decimal");
    html! {
        form.row data-command=(Command::Answer(commands::roll(&prompt.id))) {
            input name=(field) data-type=(reads) inputmode=[pad] placeholder=(hint) aria-label={ (name) "'s " (hint) } required
                autocomplete="off" data-cursor data-key=[first.then_some("d")] data-key-label="Type the first prompt's dice";
            button.filled { "Enter" }
            button.unfilled formnovalidate aria-label={ "Roll for " (name) } data-key=[first.then_some("r")] data-key-label="Roll the first prompt" { "Roll" }
        }
    }
}

/// A title, less the name that stands above it: `Orc 2: Greataxe`.
fn brief(title: &str, name: &str) -> String {
    title.replacen(&format!(" attacks {name}: "), ": ", 1)
}

fn facts(prompt: &PromptView) -> String {
    let rolled = prompt.detail.as_ref().map(|sum| prompt.dc.map_or(sum.clone(), |dc| format!("{sum} vs {dc}")));
    let needs = prompt.d20.as_ref().and_then(|d20| d20.needs).map(|needs| format!("needs {needs}+"));
    let facts = rolled.or(needs).or_else(|| prompt::sum(prompt)).into_iter().chain(prompt.reasons.iter().cloned());
    facts.collect::<Vec<_>>().join(" · ")
}

/// Where an attack whose target dropped could go instead.
fn other_targets(fight: &FightView, prompt: &PromptView) -> Markup {
    let attacker = fight.find(&prompt.who);
    let standing = fight.living().filter(|who| who.health.is_some_and(|health| health.hp > 0));
    html! {
        @for who in standing.filter(|who| attacker.is_some_and(|attacker| who.is_foe_of(&attacker))) {
            button type="button" data-command=(Command::Answer(Answer { target: Some(who.id.clone()), ..commands::roll(&prompt.id) })) { "→ " (who.name) }
        }
    }
}

/// The player's own controls, and the GM's powers over them.
pub fn in_full(fight: &FightView, prompt: &PromptView) -> Markup {
    html! {
        div.stack id={ "in-full-" (prompt.id) } {
            div.question { (prompt::question(fight, prompt, 0)) }
            @if !prompt.answered { (prompt::answers(fight, prompt)) }
            div.chips role="group" aria-label="Rule on it" {
                @if !prompt.outcomes.is_empty() { small.dim { "Force" } }
                @for outcome in &prompt.outcomes {
                    button type="button" data-command=(Command::Force { prompt: prompt.id.clone(), outcome: outcome.to_string() }) { (words::capital(outcome)) }
                }
                button.danger type="button" data-command=(Command::Cancel { prompt: prompt.id.clone() }) { "Cancel the prompt" }
            }
        }
    }
}
