//! One prompt, large: the question, and a key for each answer.

use buckler_dice::Expr;
use buckler_rules::d20::{Portent, invert};
use maud::{Markup, html};

use super::fight::FightView;
use super::{abilities, commands, fields, words};
use crate::games::fifth::command::Answer;
use crate::games::fifth::{Choice, Command, D20View, HAND_TO_GM, PASS, PromptKind, PromptView};
use crate::table::PromptId;

/// The most totals that get a key of their own: six rows of seven.
const MOST_TOTALS: i64 = 42;

/// A title's two halves: `Orc 2 attacks Ana`, and `Greataxe`.
pub fn halves(title: &str) -> (&str, Option<&str>) {
    title.rsplit_once(": ").map_or((title, None), |(head, tail)| (head, Some(tail)))
}

/// `d20 + 17 against DC 27`.
pub fn sum(prompt: &PromptView) -> Option<String> {
    let dice = match (&prompt.d20, &prompt.dice) {
        (Some(_), _) => {
            let modifier = prompt.modifier?;
            let dice = if prompt.kind == PromptKind::Contest { "2d20" } else { "d20" };
            format!("{dice} {} {}", if modifier < 0 { '−' } else { '+' }, modifier.unsigned_abs())
        }
        (None, dice) => words::dice(dice.as_ref()?),
    };
    let mark = if prompt.kind == PromptKind::Attack { "AC" } else { "DC" };
    Some(prompt.dc.map_or(dice.clone(), |dc| format!("{dice} against {mark} {dc}")))
}

/// The question. `more` is how many others wait behind it.
pub fn question(fight: &FightView, prompt: &PromptView, more: usize) -> Markup {
    let (headline, with) = halves(&prompt.title);
    html! {
            p.label {
                (words::kind(fight, prompt.kind))
                @if let Some(with) = with { " · " (with) }
                @if more > 0 { " · " span.gold { (more) " more" } }
            }
            " " h2.clamped { (headline) } " "
            @if let Some(total) = prompt.total {
                div.card.center.verdict {
                    p.big.bad[prompt.dc.is_some()] { (total) @if let Some(dc) = prompt.dc { " vs " (dc) } }
                    " " p.dim { (prompt.detail.as_deref().unwrap_or_default()) }
                }
            } @else if let Some(sum) = sum(prompt) {
                p.dim.sum {
                    (sum) ". "
                    @match prompt.d20.as_ref().and_then(|d20| d20.needs) {
                        Some(21..) => b.bad { "No face is enough." },
                        Some(20) => b.good { "You need a 20." },
                        Some(needs) => b.good { "You need " (needs) " or more." },
                        None => {},
                    }
                }
            }
            @if let Some(which) = prompt.d20.as_ref().and_then(words::which_d20s) { " " p { b.gold { (which) } } }
            @if !prompt.reasons.is_empty() { p.tags { @for reason in &prompt.reasons { " " span.tag { (reason) } } } }
    }
}

/// For the top of a player's dialog, which would hide a prompt that came while it was open.
pub fn reminder(fight: &FightView) -> Markup {
    html! {
        @if let Some(prompt) = fight.open_prompts().first().filter(|_| !fight.is_gm()) {
            div #reminder .card.on.row role="alert" {
                span.grow.clamped { b { "Waiting for you: " } (prompt.title) }
                button.primary type="button" data-close { "Answer" }
            }
        }
    }
}

/// Every way to answer it.
pub fn answers(fight: &FightView, prompt: &PromptView) -> Markup {
    let rolls = prompt.d20.is_some() || prompt.dice.is_some();
    let (rare, common): (Vec<_>, Vec<_>) = prompt.choices.iter().partition(|choice| choice.id == HAND_TO_GM);
    html! {
        @if rolls {
            div.options {
                @for choice in &common { (choice_button(prompt, choice, false)) }
                @if is_foretellable(prompt) { (portents(fight, &prompt.id)) }
            }
            @if let Some(d20) = &prompt.d20 { (d20_keys(prompt, d20)) }
            @if let Some(dice) = &prompt.dice { (total_keys(prompt, dice)) }
            div.row.roll {
                button.primary.grow.settles type="button" data-command=(Command::Answer(commands::roll(&prompt.id))) { "Roll for me" }
                details.menu.up {
                    summary.button { "More" }
                    div.stack {
                        (typed(prompt))
                        (worse_portents(fight, &prompt.id, prompt.kind))
                        (abilities::offered(fight, prompt))
                        @for choice in rare { (choice_button(prompt, choice, false)) }
                    }
                }
            }
        } @else {
            @for (place, choice) in common.iter().enumerate() {
                (choice_button(prompt, choice, place == 0))
                @if let Some(sides) = choice.die {
                    details.real {
                        summary.dim { (choice.label) ", with a real d" (sides) }
                        div.keypad {
                            @for face in 1..=sides {
                                @let answer = Answer { dice: Some(vec![face]), ..commands::choice(&prompt.id, &choice.id) };
                                button type="button" data-command=(Command::Answer(answer)) { (face) }
                            }
                        }
                    }
                }
            }
            (abilities::offered(fight, prompt))
        }
    }
}

fn is_foretellable(prompt: &PromptView) -> bool {
    use PromptKind::{Attack, Check, DeathSave, Defense, Save, SavingAttack};
    matches!(prompt.kind, Defense | SavingAttack | Attack | Save | Check | DeathSave)
}

fn choice_button(prompt: &PromptView, choice: &Choice, primary: bool) -> Markup {
    html! {
        button.choice[choice.id != PASS].primary[primary].fact[choice.fact] type="button" data-command=(Command::Answer(commands::choice(&prompt.id, &choice.id))) {
            span { (choice.label) } @if !choice.detail.is_empty() { small { (choice.detail) } }
        }
    }
}

/// A button for each foretold die that the viewer holds.
pub fn portents(fight: &FightView, prompt: &PromptId) -> Markup {
    html! {
        @for diviner in fight.actors() {
            @for die in &diviner.private.portent {
                button type="button" data-command=(Command::Portent { hero: diviner.id.clone(), prompt: prompt.clone(), die: *die, invert: None }) {
                    "Foretold " b { (die) }
                }
            }
        }
    }
}

/// Where the setting lets a foretold die count as either face, a button for the one that a player seldom wants.
pub fn worse_portents(fight: &FightView, prompt: &PromptId, kind: PromptKind) -> Markup {
    let has_changed_hands = matches!(kind, PromptKind::Defense | PromptKind::SavingAttack | PromptKind::Check);
    let has_a_choice = has_changed_hands && fight.play.settings.portent == Portent::Choice;
    html! {
        @for diviner in fight.actors().filter(|_| has_a_choice) {
            @for &die in &diviner.private.portent {
                @let worse = die.min(invert(die));
                @let command = Command::Portent { hero: diviner.id.clone(), prompt: prompt.clone(), die, invert: Some(worse != die) };
                button.quiet type="button" data-command=(command) { "Use the " (die) " as a " (worse) ", its worse face" }
            }
        }
    }
}

fn d20_keys(prompt: &PromptView, d20: &D20View) -> Markup {
    let several = d20.count > 1;
    html! {
        div.stack.tight id={ "d20s-" (prompt.id) } data-dice=(d20.count) {
            @if several {
                div.row.tapped {
                    @for place in 0..d20.count { span.die.next[place == 0] { "?" } }
                    span.dim.grow { "Tap each die" }
                    button.quiet type="button" data-restart hidden { "Start again" }
                }
            }
            div.keypad role="group" aria-label="What the d20 shows" {
                @for face in 1..=20 {
                    @let enough = d20.needs.map(|needs| face >= needs);
                    button.settles.good[enough == Some(true)].bad[enough == Some(false)] type="button" data-face=(face)
                        data-command=(Command::Answer(commands::roll(&prompt.id))) { (face) }
                }
            }
        }
    }
}

/// A key for each likely total, so that a handful of dice is one tap too.
fn total_keys(prompt: &PromptView, dice: &Expr) -> Markup {
    let (least, most) = dice.bounds();
    let most = most.unwrap_or(i64::MAX);
    let first = dice.average().saturating_sub(MOST_TOTALS / 2).min(most.saturating_sub(MOST_TOTALS - 1)).max(least);
    let last = most.min(first.saturating_add(MOST_TOTALS - 1));
    let columns = match last - first + 1 {
        ..=4 | 8 => 4,
        6 | 11 | 12 => 6,
        ..=25 => 5,
        _ => 7,
    };
    html! {
        p.dim.small { "Tap your total" @if dice.to_string().contains(['+', '-']) { ", with everything added" } }
        div.keypad.dense[columns == 7] role="group" aria-label="Total" style={ "--columns:" (columns) } {
            @for total in first..=last {
                @let enough = prompt.dc.map(|dc| total >= dc.into());
                button.good[enough == Some(true)].bad[enough == Some(false)] type="button"
                    data-command=(Command::Answer(Answer { total: total.try_into().ok(), ..commands::roll(&prompt.id) })) { (total) }
            }
        }
    }
}

/// The answers that have no key.
fn typed(prompt: &PromptView) -> Markup {
    let form = |field: fields::Input, verb: &str| {
        html! { form.entry data-command=(Command::Answer(commands::roll(&prompt.id))) { (field.required()) button { (verb) } } }
    };
    html! {
        @if prompt.dice.is_some() || matches!(prompt.kind, PromptKind::Initiative | PromptKind::Save | PromptKind::Attack) {
            (form(fields::number("Any total", "total"), "Enter"))
        } @else {
            (form(fields::text("Every die, d20s first", "dice").numbers([0; 0]).hint("14 3"), "Enter"))
        }
        @if prompt.takes_extra { (form(fields::text("Extra dice", "extra").hint("2d6[fire]"), "Add")) }
    }
}
