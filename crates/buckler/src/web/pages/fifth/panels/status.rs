//! Hit points and conditions.

use buckler_dice::Expr;
use buckler_rules::d20::{Condition, Life};
use maud::{Markup, html};

use super::super::commands;
use super::super::fields::{self, number, text};
use super::super::fight::{Actor, FightView};
use super::blank_edit;
use crate::games::fifth::Command;
use crate::web::pages::parts;

pub fn hit_points(fight: &FightView, actor: Actor) -> Markup {
    // A player reaches someone else by naming their own hero.
    let by = (!fight.is_gm()).then_some(&actor.id);
    let temp_hp = Command::TempHp { target: actor.id.clone(), amount: Expr::constant(0), replace: false };
    html! {
        form #hit-points .stack data-command="{}" data-clear="open" {
            (parts::field("Amount: a number, or dice such as 2d6[fire]", html! { input name="amount" required autocomplete="off" autofocus; }))
            div.toolbar {
                button.primary data-command=(Command::Damage(commands::amount(&actor.id, by))) { "Damage" }
                button data-command=(Command::Heal(commands::amount(&actor.id, by))) { "Heal" }
                button data-command=(temp_hp) data-without="magical critical" { "Temp HP" }
            }
            (fields::people("To", "target", fight.combatants.iter().copied().filter(|who| !who.is_dead() || who.id == actor.id), |who| who.id == actor.id))
            div.chips { (fields::flag("Magical damage", "magical")) (fields::flag("A critical hit", "critical")) }
        }
        @if let Some(health) = actor.health {
            details {
                summary { "Set " (actor.name) "'s HP, and tell no one" }
                form #set-hp .fields data-command=(blank_edit(actor)) data-clear="open" {
                    (number("HP now", "changes.current_hp").value(health.hp).required())
                    (number("Temporary", "changes.temp_hp").value(health.temp_hp).zeroable())
                    button { "Set" }
                }
            }
        }
    }
}

/// Whom the panel is for, if the viewer runs several.
fn whose(fight: &FightView, actor: Actor) -> Markup {
    html! {
        @if fight.actors().nth(1).is_some() {
            (parts::field("For", html! {
                select data-draft="open.who" {
                    @for who in fight.actors() { option value=(who.id) selected[who.id == actor.id] { (who.name) } }
                }
            }))
        }
    }
}

/// What lies on someone, each with the button that ends it.
pub fn effects(actor: Actor) -> Markup {
    let row = |name: &str, label: &str, detail: &str| {
        html! {
            div.row {
                span.grow { b { (label) } " " small.dim { (detail) } }
                button type="button" aria-label={ "End " (label) } data-command=(commands::end_condition(&actor.id, name)) { "End" }
            }
        }
    };
    html! {
        @for effect in &actor.private.effects { (row(&effect.name, &effect.label, &effect.detail)) }
        @if actor.private.exhaustion > 0 { (row("exhaustion", "a level of exhaustion", &format!("of {}", actor.private.exhaustion))) }
    }
}

pub fn conditions(fight: &FightView, actor: Actor) -> Markup {
    let named = Condition::ALL.iter().map(|condition| condition.name());
    let others = [("exhaustion", true), ("stable", actor.state == Life::Dying), ("dead", !actor.is_dead())];
    let names = named.chain(others.into_iter().filter(|(_, offered)| *offered).map(|(name, _)| name));
    let turns_of = fight.living().map(|who| (who.id.to_string(), format!("{}'s", who.name)));
    html! {
        form #conditions .stack data-command=(commands::add_condition(&actor.id, "")) data-clear="open" {
            // Enter in a field presses a form's first button, which must not be a condition.
            button hidden { "Add" }
            details {
                summary { "For a set time" }
                div.fields {
                    (number("Turns", "rounds").hint("until ended"))
                    (fields::select("Whose", "turns_of", "", [(String::new(), "Their own".to_owned())].into_iter().chain(turns_of)))
                    (fields::select("Ends at the last one's", "ends", "start", [("start", "start"), ("end", "end")]))
                }
            }
            div.grid style="--min:8rem" { @for name in names { button data-command=(commands::add_condition(&actor.id, name)) data-without="add" { (name) } } }
            div.entry { (text("One of your own", "add").hint("marked")) button { "Add" } }
        }
        (effects(actor))
        (whose(fight, actor))
    }
}
