//! What an ability does, what is left to the table, and what is always answered when it is offered.

use buckler_fifth::language::{Definition, Kind, Played};
use maud::{Markup, html};

use super::fight::{Actor, FightView};
use super::words;
use crate::games::fifth::{AbilityView, Command, PromptView, Standing};

/// Its summary, with all that makes it less than it looks.
pub fn about(fight: &FightView, definition: &Definition) -> Markup {
    html! { p.small { (definition.summary()) } (caveats(fight, definition)) }
}

pub fn caveats(fight: &FightView, definition: &Definition) -> Markup {
    let other_edition = definition.edition.filter(|edition| *edition != fight.play.edition);
    html! {
        @match definition.left_to_the_table() {
            Some(left) => p.small.by-hand { b.gold { "By hand: " } (left) },
            None if definition.played() == Played::None && definition.spell.is_some() => p.small.by-hand { b.gold { "All of it is by hand." } },
            None => {},
        }
        @if let Some(edition) = other_edition { p.small.dim { "From the " (edition) " rules." } }
        @if definition.second_hand { p.small.dim { "From a book outside the SRD: check it against yours." } }
    }
}

/// All that someone has and bears.
pub fn panel(fight: &FightView, actor: Actor) -> Markup {
    let conditions = actor.conditions.iter().filter_map(|name| fight.definition(actor, name));
    let effects = actor.private.effects.iter().filter(|effect| !effect.detail.is_empty());
    html! {
        div.stack.roomy.abilities {
            @for effect in effects { div { b.gold { (effect.label) } p.small { (words::capital(&effect.detail)) } } }
            @for condition in conditions.filter(|it| it.kind() == Kind::Condition) {
                div { b.gold { (condition.name) } (about(fight, condition)) }
            }
            @for ability in &actor.private.abilities {
                div id={ "ability-" (ability.id) } role="group" aria-label=(ability.name) {
                    div.chips { b.grow { (ability.name) } (standing(fight, actor, ability)) }
                    (about(fight, ability.definition()))
                    (fact(actor, ability))
                }
            }
            @if actor.private.abilities.is_empty() { p.dim { "Attacks, features and spells go on the sheet, and are explained here." } }
        }
    }
}

/// For a prompt: the abilities that it offers, folded away.
pub fn offered(fight: &FightView, prompt: &PromptView) -> Markup {
    let Some(actor) = fight.actor(&prompt.who) else { return html! {} };
    let mut ids: Vec<_> = prompt.choices.iter().filter_map(|choice| choice.ability.as_ref()).collect();
    ids.dedup();
    html! {
        @for definition in ids.into_iter().filter_map(|id| fight.definition(actor, id)) {
            details.abilities id={ "about-" (prompt.id) "-" (definition.id()) } {
                summary.dim { "About " (definition.name) }
                (about(fight, definition))
                @if let Some(ability) = actor.ability(&definition.name) { div.chips { (standing(fight, actor, ability)) } }
            }
        }
    }
}

fn fact(actor: Actor, ability: &AbilityView) -> Markup {
    html! {
        @if let Some((holds, fact)) = ability.fact.zip(ability.definition().fact.as_ref()) {
            @let flip = Command::Fact { target: actor.id.clone(), name: ability.id.clone(), holds: !holds };
            button type="button" aria-pressed=(holds) data-command=(flip) { (words::capital(&fact.is)) }
        }
    }
}

fn standing(fight: &FightView, actor: Actor, ability: &AbilityView) -> Markup {
    let now = ability.standing.unwrap_or_default();
    let button = |label: &str, answer, is_on: bool| {
        let command = Command::Standing { target: actor.id.clone(), name: ability.id.clone(), answer };
        html! { button.quiet[!is_on] type="button" aria-pressed=(is_on) data-command=(command) { (label) } }
    };
    let is_by_hand = now == Standing::Remind;
    html! {
        @if ability.standing.is_some() && !is_by_hand {
            @for (label, answer) in [("Ask", Standing::Ask), ("Always", Standing::Always), ("Never", Standing::Never)] {
                (button(label, answer, answer == now))
            }
        }
        @if fight.is_gm() {
            (button("Only remind me", if is_by_hand { Standing::Ask } else { Standing::Remind }, is_by_hand))
        } @else if is_by_hand {
            small.dim { "The GM has it played by hand." }
        }
    }
}
