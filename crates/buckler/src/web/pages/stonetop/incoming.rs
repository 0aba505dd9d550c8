//! The prompts: an attack in the air with each defender's options, and the smaller questions.

use buckler_rules::stonetop::Effect;
use maud::{Markup, html};
use serde_json::json;

use super::act::opener;
use super::board::{Board, damage, gist};
use super::pad::Pad;
use crate::games::stonetop::{Asks, Full, Incoming, Life, Offer, PromptView};
use crate::table::{CombatantId, PromptId};

/// Who it comes at, its dice and its tags.
pub fn particulars(attack: &Incoming) -> Markup {
    html! { "at " (attack.target_name) @if let Some(dice) = &attack.damage { " · " (damage(dice)) } }
}

/// One defender's options. Those already bought stay in their places, ticked.
pub fn options(board: &Board, id: &PromptId, attack: &Incoming, hero: &CombatantId, with_barred: bool) -> Markup {
    html! {
        @for offer in attack.offers.iter().filter(|offer| offer.hero == *hero) {
            @if let Some(spent) = attack.spends.iter().find(|spent| spent.hero == *hero && spent.option == offer.option) {
                @if with_barred {
                    div.card.on.bought { span.gold { "✓ " (offer.option.label()) } @if !spent.note.is_empty() { small.dim { "“" (spent.note) "”" } } }
                }
            } @else if let Some(objection) = &offer.objection {
                @if with_barred {
                    button.choice disabled { (offer.option.label()) small { (board.name(hero)) " " (objection.split(':').next().unwrap_or_default()) } }
                }
            } @else {
                (option(board, id, attack, offer))
            }
        }
    }
}

fn option(board: &Board, id: &PromptId, attack: &Incoming, offer: &Offer) -> Markup {
    let effects = offer.option.effects();
    let has_a_choice = effects.iter().any(Effect::needs_foe) && attack.attackers.len() != 1;
    let asks_more = !offer.strikes.is_empty() || has_a_choice;
    let command = json!({ "type": "spend", "hero": offer.hero, "option": offer.option, "prompt": id });
    let opens = opener(&offer.hero, json!({ "option": offer.option, "prompt": id }));
    html! {
        button.choice data-command=[(!asks_more).then_some(command)] data-set=[asks_more.then_some(opens)] {
            span { (offer.option.label()) @if offer.cost == Some(0) { span.good { " · free" } } }
            small {
                @if let Some(leaves) = &offer.leaves { (board.sum(leaves, false)) " " }
                @if let Some(strike) = offer.strikes.first() { "Deal " (strike.damage.notation) "." }
                @for effect in effects.iter() { (gist(effect)) }
            }
        }
    }
}

/// A line on what a spend looks like, and on what half of an effect is. It is sent on leaving the field.
pub fn narration(id: &PromptId, attack: &Incoming, hero: &CombatantId) -> Markup {
    let own: Vec<_> = attack.spends.iter().filter(|spent| spent.hero == *hero).collect();
    let halved = own.iter().any(|spent| spent.option.effects().contains(Effect::Halve)) && !attack.effect.is_empty();
    let line = |name: &str, question: &str, most: u32, said: &str| {
        html! {
            form id={ (name) "-" (id) "-" (hero) } data-instant data-command=(json!({ "type": "narrate", "hero": hero, "prompt": id })) {
                input.wide name=(name) value=(said) required maxlength=(most) aria-label=(question) placeholder=(question) autocomplete="off" enterkeyhint="send";
            }
        }
    };
    html! {
        @if let Some(spent) = own.last() { (line("note", "What does it look like?", 300, &spent.note)) }
        @if halved { (line("half", &format!("What is half of “{}”?", attack.effect), 120, &attack.half)) }
    }
}

/// Those of the viewer's who could leap in front of it.
pub fn leapers<'a>(board: &Board<'a>, attack: &Incoming) -> Vec<&'a Full> {
    let can_leap = |who: &&Full| who.figure.state == Life::Up && who.figure.id.as_str() != attack.target;
    board.own.iter().copied().filter(can_leap).filter(|who| who.figure.readiness == 0).collect()
}

pub fn leap(who: &Full, attack: &Incoming) -> serde_json::Value {
    opener(&who.figure.id, json!({ "reactive": true, "ward": attack.target }))
}

pub fn damage_pad<'a>(id: &'a PromptId, dice: &'a [u32]) -> Pad<'a> {
    Pad { id: id.as_str(), dice, command: json!({ "type": "answer", "prompt": id }), clears: "pad" }
}

/// A prompt's heading, and the line under it.
pub fn question(board: &Board, prompt: &PromptView) -> (String, String) {
    let who = prompt.r#for.as_ref().map_or("", |who| board.name(who));
    let against = |foe: &Option<String>| foe.as_ref().map(|foe| format!(" against {foe}")).unwrap_or_default();
    match &prompt.asks {
        Asks::Incoming(attack) => (attack.title.clone(), format!("at {}", attack.target_name)),
        Asks::Damage { foe, damage: dice } => (format!("{who}’s damage{}", against(foe)), damage(dice)),
        Asks::Clash { foe, .. } => (format!("{who} has the upper hand{}", against(foe)), "A 10+ to Clash.".into()),
        Asks::Aid { helper } => (format!("{} would Aid {who}", board.name(helper)), "Does it give advantage?".into()),
        Asks::LastChoice => (format!("{who}’s last choice"), "A 6− at Death’s Door.".into()),
    }
}

/// The buttons of a prompt that is a choice.
pub fn choices(prompt: &PromptView) -> Markup {
    let choices: &[(&str, &str, &str)] = match &prompt.asks {
        Asks::Clash { .. } => &[
            ("avoid", "Avoid its attack", "Deal your damage, and take none."),
            ("press", "Strike hard", "Deal 1d6 more, and suffer its attack."),
        ],
        Asks::Aid { .. } => &[("grant", "Grant it", "Advantage on the next move."), ("pass", "Not this time", "")],
        Asks::LastChoice => {
            &[("stay", "Stay", "At a price that the table names."), ("go", "Go through", "This is the end.")]
        }
        Asks::Incoming(_) | Asks::Damage { .. } => &[],
    };
    html! {
        @for (choice, label, meaning) in choices {
            button.choice data-command=(json!({ "type": "answer", "prompt": prompt.id, "choice": choice })) { (label) small { (meaning) } }
        }
    }
}
