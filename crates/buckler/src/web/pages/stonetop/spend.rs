//! A spend that needs more than a tap: a foe, a weapon or dice.

use buckler_rules::stonetop::Effect;
use maud::{Markup, html};

use super::keypad::Keypad;
use super::moves::{self, Choices, DRAFT};
use super::scene::{Scene, damage, drafted_input, gist};
use crate::games::stonetop::command::Spending;
use crate::games::stonetop::{CombatantView, Command, Incoming, Offer};
use crate::web::pages::parts::field;

pub fn form(scene: &Scene, who: &CombatantView, offer: &Offer, choices: &Choices, attack: Option<&Incoming>) -> Markup {
    let foes = match attack {
        _ if !offer.effects.iter().any(Effect::needs_foe) => Vec::new(),
        Some(attack) => attack.attackers.clone(),
        None => scene.foes().map(|foe| foe.id.clone()).collect(),
    };
    let weapon = who.attacks.iter().position(|attack| Some(attack.to_string()) == choices.action).unwrap_or(0);
    let strike = offer.strikes.get(weapon);
    let (note, ambush) = (choices.note.as_deref(), choices.ambush.as_deref());
    let command = Command::Spend(Spending {
        target: choices.foe(&foes).cloned(),
        action: choices.action.as_deref().map(Into::into),
        note: note.unwrap_or("").into(),
        ambush: ambush.unwrap_or("").into(),
        ..Spending::new(&who.public.id, &offer.option, choices.prompt.as_ref())
    });
    html! {
        @for gist in offer.effects.iter().map(gist).filter(|gist| !gist.is_empty()) { p.dim { (gist) } }
        (moves::targets(scene, &foes, choices))
        @if let Some(strike) = strike {
            @let dice = strike.without_ambush.as_ref().filter(|_| ambush.is_some()).unwrap_or(&strike.damage);
            (moves::weapons(who, choices.action.as_deref()))
            p { b { (damage(dice)) } span.dim { ". The attack still lands." } }
            (Keypad { id: "strike".into(), dice: &dice.dice, command, clears: Some(DRAFT) }.with_app_button())
        } @else {
            button.primary data-command=(command) data-clear=(DRAFT) { "Spend 1 Readiness" }
        }
        (field("What does it look like? (optional)", drafted_input("move.note", note, "", 300)))
        @if strike.is_some_and(|strike| strike.without_ambush.is_some()) {
            (field("Another Ambush option, in the place of the extra die", drafted_input("move.ambush", ambush, "", 300)))
        }
    }
}
