//! What the GM's screen is waiting for. The GM can answer all of it, so the night needs no phones.

use maud::{Markup, html};

use super::scene::{Scene, pips};
use super::{incoming, veto};
use crate::games::stonetop::command::Answer;
use crate::games::stonetop::{Asks, CombatantView, Command, GmView, Incoming, PromptView, Stonetop};
use crate::table::PromptId;
use crate::web::pages::GmPage;

pub fn list(scene: &Scene, view: &GmView, page: &GmPage<Stonetop>) -> Markup {
    // What only the GM can answer comes first.
    let mut prompts: Vec<_> = view.prompts.iter().collect();
    prompts.sort_by_key(|prompt| !matches!(prompt.asks, Asks::Drawn { .. } | Asks::Aid { .. }));
    let first_attack = prompts.iter().position(|prompt| prompt.incoming().is_some());
    html! {
        @if prompts.is_empty() { p.empty { "Nothing is in the air." } }
        @for (place, prompt) in prompts.into_iter().enumerate() {
            div.card.stack.tight.on[prompt.incoming().is_some()] id={ "prompt-" (prompt.id) } {
                (heading(scene, prompt))
                @match &prompt.asks {
                    Asks::Incoming(attack) => {
                        (landing(scene, &prompt.id, attack, first_attack == Some(place)))
                        (spends(scene, view, page, &prompt.id, attack))
                        (answers(scene, &prompt.id, attack))
                    }
                    Asks::Damage { .. } => (damage_form(&prompt.id)),
                    Asks::Drawn { .. } => div.options.three { (incoming::choices(prompt)) },
                    _ => div.options.paired { (incoming::choices(prompt)) },
                }
            }
        }
    }
}

fn heading(scene: &Scene, prompt: &PromptView) -> Markup {
    let (title, line) = incoming::question(scene, prompt);
    html! {
        div.row.top-aligned {
            div.grow {
                h3 { (title) }
                small.dim { @if let Some(attack) = prompt.incoming() { (incoming::particulars(attack)) } @else { (line) } }
            }
            button.quiet data-command=(Command::Cancel { prompt: prompt.id.clone() }) aria-label={ "Cancel " (title) } title="Nothing comes of it" { "✕" }
        }
    }
}

fn damage_form(id: &PromptId) -> Markup {
    html! {
        form.row data-command=(Command::Answer(Answer::new(id, None))) {
            input.grow type="number" name="total" min="0" required aria-label="Damage rolled" placeholder="Damage rolled";
            button { "Enter" }
            button formnovalidate { "Roll" }
        }
    }
}

fn landing(scene: &Scene, id: &PromptId, attack: &Incoming, is_first: bool) -> Markup {
    html! {
        p.sum { (scene.sum(&attack.outlook, true)) }
        button.primary data-command=(Command::Resolve { prompt: id.clone() }) data-key=[is_first.then_some("l")] { "It lands" }
        @if attack.can_roll { (damage_form(id)) }
    }
}

fn spends(scene: &Scene, view: &GmView, page: &GmPage<Stonetop>, id: &PromptId, attack: &Incoming) -> Markup {
    let vetoable = view.spends.iter().filter(|spend| spend.prompt == *id);
    html! {
        @for (spend, spent) in vetoable.zip(&attack.spends) {
            div.row {
                span.grow { span.gold { "✓ " (scene.name(&spent.hero)) ": " (spent.label) } @if !spent.note.is_empty() { " " small.dim { "“" (spent.note) "”" } } }
                (veto::button(page, spend.revision))
            }
        }
    }
}

/// All that the players could tap, folded away for the GM whose players have phones.
fn answers(scene: &Scene, id: &PromptId, attack: &Incoming) -> Markup {
    let has_options = |who: &&&CombatantView| {
        let can_buy = attack.offers.iter().any(|offer| offer.hero == who.public.id && offer.cost.is_some());
        can_buy || attack.spends.iter().any(|spent| spent.hero == who.public.id)
    };
    let leapers = incoming::leapers(scene, attack);
    html! {
        details id={ "answers-" (id) } {
            summary {
                "Answer for a player"
                @if !attack.waiting_for.is_empty() { small.dim { " · waiting for " (scene.names(&attack.waiting_for)) } }
            }
            div.stack.tight {
                @for who in scene.friends.iter().filter(has_options) {
                    @let hero = &who.public.id;
                    div.stack.tight role="group" aria-label={ (who.public.name) "’s options" } {
                        p { b { (who.public.name) } " " (pips(who.public.readiness)) @if attack.passed.contains(hero) { small.dim { " lets it land" } } }
                        div.options.paired { (incoming::options(scene, id, attack, hero, false)) }
                        (incoming::narration(id, attack, hero))
                    }
                }
                @if !leapers.is_empty() {
                    div.row.wrap role="group" aria-label="Leaps in" {
                        small.dim { "Leaps in" }
                        @for who in leapers { button data-set=(incoming::leap(who, id)) { (who.public.name) } }
                    }
                }
                @if attack.outlook.on.is_some() { div.row.wrap { small.dim { (attack.outlook.name) } (incoming::own_defense(scene, id, attack)) } }
            }
        }
    }
}
