//! The GM announces a threat: a monster's attack, or a hazard. The choices are drafted under `threat`.

use maud::{Markup, html};
use serde::Deserialize;
use serde_json::{Value, json};

use super::board::{Board, chips, pips, switch};
use crate::games::stonetop::{Full, Life};
use crate::table::CombatantId;
use crate::web::pages::parts::field;

/// What is said of one threat, and must not carry over to the next.
const SPENT: &str = "threat";

#[derive(Default, Deserialize)]
#[serde(default)]
struct Threat {
    /// The place of the attack among the monster's. Past the last, it is an effect with no damage.
    attack: usize,
    with: Vec<CombatantId>,
    what: Option<String>,
    damage: Option<String>,
    effect: Option<String>,
    advantage: bool,
    disadvantage: bool,
    nonlethal: bool,
    unseen: bool,
}

pub fn panel(board: &Board, attacker: Option<&Full>) -> Markup {
    let threat = board.draft.get::<Threat>("threat").unwrap_or_default();
    let rolls = board.draft.get("app_rolls") == Some(true);
    let others: Vec<_> = board.foes().filter(|foe| attacker.is_some_and(|who| who.figure.id != foe.id)).collect();
    let attack = attacker.and_then(|who| who.attacks.get(threat.attack));
    let lead = json!({
        "attacker": attacker.map(|who| &who.figure.id), "action": attack.map(ToString::to_string),
        "damage": if attack.is_some() { None } else { Some(threat.damage.as_deref().unwrap_or("none")) },
        "what": threat.what.as_deref().unwrap_or(""), "effect": threat.effect.as_deref().unwrap_or(""),
        "advantage": threat.advantage, "disadvantage": threat.disadvantage, "nonlethal": threat.nonlethal,
        "roll": rolls, "reveal": !threat.unseen,
    });
    let joining = others.iter().filter(|foe| threat.with.contains(&foe.id)).map(|foe| {
        let (advantage, disadvantage, nonlethal) = (threat.advantage, threat.disadvantage, threat.nonlethal);
        json!({ "attacker": foe.id, "advantage": advantage, "disadvantage": disadvantage, "nonlethal": nonlethal, "reveal": !threat.unseen })
    });
    let gang: Vec<_> = std::iter::once(lead).chain(joining).collect();
    let at = |key: &str, mark: Value| {
        let aimed = gang.iter().cloned().map(|mut assault| {
            assault[key] = mark.clone();
            assault
        });
        json!({ "type": "attack", "attacks": aimed.collect::<Vec<_>>() })
    };
    let said = |path: &str, value: &Option<String>, hint: &str, most: u32| {
        html! { input data-draft={ "threat." (path) } value=[value] placeholder=(hint) maxlength=(most) autocomplete="off"; }
    };
    let place = board.draft.get::<String>("place");
    html! {
        div.card.on.stack #threaten {
            @if let Some(who) = attacker {
                div.row.wrap role="group" aria-label="Its attacks" {
                    @for (index, each) in who.attacks.iter().enumerate() {
                        button aria-pressed=(index == threat.attack) data-set=(json!({ "threat.attack": index })) { (each) }
                    }
                    button aria-pressed=(attack.is_none()) data-set=(json!({ "threat.attack": who.attacks.len() })) { "Something else" }
                }
            }
            div.fields {
                (field("What happens", said("what", &threat.what, if attacker.is_some() { "Optional" } else { "The roof comes down" }, 300)))
                @if attack.is_none() { (field("Damage", said("damage", &threat.damage, "None, or d8 (1 piercing)", 400))) }
                (field("Effect", said("effect", &threat.effect, "Such as poisoned", 120)))
            }
            div.row.wrap {
                (switch("Advantage", "threat.advantage", threat.advantage))
                (switch("Disadvantage", "threat.disadvantage", threat.disadvantage))
                (switch("Not lethal", "threat.nonlethal", threat.nonlethal))
                (switch("The app rolls", "app_rolls", rolls))
                @if attacker.is_some_and(|who| who.hidden) { (switch("Stays unseen", "threat.unseen", threat.unseen)) }
            }
            @if !others.is_empty() {
                (chips("Attacking with it, for +1 each", html! {
                    @for foe in &others {
                        button aria-pressed=(threat.with.contains(&foe.id)) data-pick=(json!({ "threat.with": foe.id })) { (foe.name) }
                    }
                }))
            }
            h3.label { "Tap who it comes at" }
            div.grid.targets role="group" aria-label="Targets" {
                @for (index, who) in board.friends.iter().filter(|who| who.figure.state != Life::Dead).enumerate() {
                    button.choice data-command=(at("target", json!(who.figure.id))) data-clear=(SPENT) data-key=[(index < 9).then_some(index + 1)]
                        data-key-label={ "Threaten " (who.figure.name) } {
                        span.row { b { (who.figure.name) } @if who.figure.readiness > 0 { (pips(who.figure.readiness)) } }
                        small { (who.hp) " HP · " (who.armor) " armor" }
                    }
                }
            }
            div.row {
                input.grow data-draft="place" value=[&place] maxlength="80" aria-label="Or a place or a thing" placeholder="Or a place or a thing" autocomplete="off";
                button disabled[place.is_none()] data-command=(at("at", json!(place))) data-clear={ (SPENT) " place" } { "Threaten it" }
            }
        }
    }
}
