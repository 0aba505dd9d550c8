//! The prompts: an attack in the air with each defender's options, and the smaller questions.

use buckler_rules::stonetop::{Effect, Move};
use maud::{Markup, html};

use super::keypad::Keypad;
use super::moves::Choices;
use super::scene::{Scene, damage, gist};
use crate::games::stonetop::command::{Answer, Choice, Narration, Spending};
use crate::games::stonetop::{Asks, CombatantView, Command, Incoming, Life, Offer, PromptView};
use crate::table::{CombatantId, PromptId};

/// Who it comes at, its dice and its tags.
pub fn particulars(attack: &Incoming) -> Markup {
    html! {
        "at " (attack.target_name)
        @if !attack.also_at.is_empty() { ", in one swing with " (attack.also_at.join(", ")) }
        @if let Some(dice) = &attack.damage { " · " (damage(dice)) }
    }
}

/// One defender's options. Those already bought stay in their places, ticked.
pub fn options(scene: &Scene, id: &PromptId, attack: &Incoming, hero: &CombatantId, with_barred: bool) -> Markup {
    html! {
        @for offer in attack.offers.iter().filter(|offer| offer.hero == *hero) {
            @if let Some(spent) = attack.spends.iter().find(|spent| spent.hero == *hero && spent.option == offer.option) {
                @if with_barred {
                    div.card.on.bought { span.gold { "✓ " (offer.label) } @if !spent.note.is_empty() { small.dim { "“" (spent.note) "”" } } }
                }
            } @else if let Some(objection) = &offer.objection {
                @if with_barred {
                    button.choice disabled { (offer.label) small { (scene.name(hero)) " " (objection.split(':').next().unwrap_or_default()) } }
                }
            } @else {
                (option(scene, id, attack, offer))
            }
        }
    }
}

fn option(scene: &Scene, id: &PromptId, attack: &Incoming, offer: &Offer) -> Markup {
    let effects = offer.effects;
    let has_a_choice = effects.iter().any(Effect::needs_foe) && attack.attackers.len() > 1;
    let asks_more = !offer.strikes.is_empty() || has_a_choice;
    let command = Command::Spend(Spending::new(&offer.hero, &offer.option, Some(id)));
    let opens = Choices { option: Some(offer.option.clone()), prompt: Some(id.clone()), ..Choices::default() }
        .open(&offer.hero);
    html! {
        button.choice data-command=[(!asks_more).then_some(command)] data-set=[asks_more.then_some(opens)] {
            span { (offer.label) @if offer.cost == Some(0) { span.good { " · free" } } }
            small {
                @if let Some(leaves) = &offer.leaves { (scene.sum(leaves, false)) " " }
                @if let Some(strike) = offer.strikes.first() { "Deal " (strike.damage.notation) "." }
                @for effect in effects.iter() { (gist(effect)) }
            }
        }
    }
}

/// A line on what a spend looks like, and on what half of an effect is. It is sent on leaving the field.
pub fn narration(id: &PromptId, attack: &Incoming, hero: &CombatantId) -> Markup {
    let own: Vec<_> = attack.spends.iter().filter(|spent| spent.hero == *hero).collect();
    let halved = own.iter().any(|spent| spent.effects.contains(Effect::Halve)) && !attack.effect.is_empty();
    let command =
        Command::Narrate(Narration { hero: hero.clone(), prompt: Some(id.clone()), note: "".into(), half: "".into() });
    let line = |name: &str, question: &str, most: u32, said: &str| {
        html! {
            form id={ (name) "-" (id) "-" (hero) } data-instant data-command=(command) {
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
pub fn leapers<'a>(scene: &Scene<'a>, attack: &Incoming) -> Vec<&'a CombatantView> {
    let can_leap = |who: &&CombatantView| {
        let who = &who.public;
        let has_tried = attack.failed_leaps.contains(&who.id) || attack.spends.iter().any(|spent| spent.hero == who.id);
        who.state == Life::Up && who.id.as_str() != attack.target && who.readiness == 0 && !has_tried
    };
    scene.own.iter().copied().filter(can_leap).collect()
}

/// The value of a `data-set` that has `who` leap in.
pub fn leap(who: &CombatantView, id: &PromptId) -> serde_json::Value {
    Choices { reactive: true, prompt: Some(id.clone()), ..Choices::default() }.open(&who.public.id)
}

/// The moves with which whoever it would land on can meet it, if the viewer runs them.
pub fn own_defense(scene: &Scene, id: &PromptId, attack: &Incoming) -> Markup {
    let who = attack.outlook.on.as_ref().and_then(|on| scene.own(on)).filter(|who| who.public.state == Life::Up);
    html! {
        @if let Some(who) = who {
            @let defy = Choices { prompt: Some(id.clone()), ..Choices::of_move(Move::DefyDanger) };
            button data-set=(defy.open(&who.public.id)) { "Defy Danger" }
            @if let Some(foe) = attack.attackers.first() {
                button data-set=(Choices { target: Some(foe.clone()), ..Choices::of_move(Move::Clash) }.open(&who.public.id)) { "Clash" }
            }
        }
    }
}

pub fn damage_keypad<'a>(id: &PromptId, dice: &'a [u32]) -> Keypad<'a> {
    Keypad { id: id.to_string(), dice, command: Command::Answer(Answer::new(id, None)), clears: None }
}

/// A prompt's heading, and the line under it.
pub fn question(scene: &Scene, prompt: &PromptView) -> (String, String) {
    let who = prompt.r#for.as_ref().map_or("", |who| scene.name(who));
    let against = |foe: &Option<String>| foe.as_ref().map(|foe| format!(" against {foe}")).unwrap_or_default();
    match &prompt.asks {
        Asks::Incoming(attack) => (attack.title.clone(), format!("at {}", attack.target_name)),
        Asks::Damage { foe, damage: dice } => (format!("{who}’s damage{}", against(foe)), damage(dice)),
        Asks::Clash { foe, .. } => (format!("{who} has the upper hand{}", against(foe)), "A 10+ to Clash.".into()),
        Asks::Aid { helper } => (format!("{} would Aid {who}", scene.name(helper)), "Does it give advantage?".into()),
        Asks::LastChoice => (format!("{who}’s last choice"), "A 6− at Death’s Door.".into()),
        Asks::Drawn { title, target_name, .. } => {
            (format!("{who} draws its attention"), format!("What becomes of the attack at {target_name}? ({title})"))
        }
    }
}

/// The buttons of a prompt that is a choice.
pub fn choices(prompt: &PromptView) -> Markup {
    let choices: &[(Choice, &str, &str)] = match &prompt.asks {
        Asks::Clash { .. } => &[
            (Choice::Avoid, "Avoid its attack", "Deal your damage, and take none."),
            (Choice::Press, "Strike hard", "Deal 1d6 more, and suffer its attack."),
        ],
        Asks::Aid { .. } => {
            &[(Choice::Grant, "Grant it", "Advantage on the next move."), (Choice::Pass, "Not this time", "")]
        }
        Asks::LastChoice => &[
            (Choice::Stay, "Stay", "At a price that the table names."),
            (Choice::Go, "Go through", "This is the end."),
        ],
        Asks::Drawn { .. } => &[
            (Choice::BreaksOff, "It breaks off", "No one is hurt."),
            (Choice::Turns, "It turns", "At the defender instead."),
            (Choice::GoesOn, "It goes on", "Too late to stop."),
        ],
        Asks::Incoming(_) | Asks::Damage { .. } => &[],
    };
    html! {
        @for (choice, label, meaning) in choices {
            button.choice data-command=(Command::Answer(Answer::new(&prompt.id, Some(*choice)))) { (label) small { (meaning) } }
        }
    }
}
