//! What an ability's user picks: one of its options, a form, or how much of a pool.

use buckler_statblock::bestiary;
use maud::{Markup, html};

use super::aim::Aim;
use super::fields::toggle;
use super::fight::{Actor, FightView};
use super::usable::Usable;
use super::words;
use crate::web::pages::parts;

pub fn controls(fight: &FightView, actor: Actor, aim: &Aim, usable: &Usable) -> Markup {
    let definition = usable.definition;
    let form = definition.lastings().into_iter().find_map(|lasting| lasting.form.as_ref());
    let picked = aim.option.as_ref().or(definition.options.first());
    html! {
        @if let Some(form) = form {
            (parts::field("Form", html! {
                input list="forms" data-draft="aim.option" value=[&aim.option] placeholder=(words::capital(&form.usually)) autocomplete="off";
            }))
            datalist #forms {
                @for monster in bestiary::search(fight.play.edition, aim.option.as_deref().unwrap_or(&form.usually)).iter().take(12) {
                    option value=(monster.name) {}
                }
            }
        } @else if definition.options.len() > 1 {
            div.chips role="group" aria-label="Option" {
                @for option in &definition.options {
                    (toggle(&words::capital(option), picked == Some(option), &aim.with(|aim| aim.option = Some(option.clone())), None))
                }
            }
        }
        @if definition.pool.as_ref().is_some_and(|pool| pool.any_amount) {
            div.chips role="group" aria-label="Amount" {
                @for amount in usual_amounts(usable.left(actor).unwrap_or(0)) {
                    (toggle(&amount.to_string(), aim.amount.unwrap_or(1) == amount, &aim.with(|aim| aim.amount = Some(amount)), None))
                }
            }
            (parts::field("How much to spend", html! {
                input type="number" min="1" max=[usable.left(actor)] data-draft="aim.amount" value=[aim.amount] placeholder="1";
            }))
        }
    }
}

/// Each amount of a small pool, and round ones of a large pool.
fn usual_amounts(left: u8) -> impl Iterator<Item = u8> {
    (1..=left).filter(move |amount| left <= 7 || [1, 5, 10, 15, 20, left].contains(amount))
}
