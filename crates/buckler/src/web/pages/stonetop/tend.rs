//! HP and conditions, by hand.

use buckler_rules::stonetop::Debility;
use maud::{Markup, html};
use serde_json::json;

use crate::games::stonetop::{Full, Side};

pub fn tools(who: &Full) -> Markup {
    let (id, marked) = (&who.figure.id, &who.figure.conditions);
    let debilities = Debility::ALL.iter().map(|debility| debility.name()).filter(|_| who.figure.side != Side::Monster);
    let others = marked.iter().map(String::as_str).filter(|marked| !debilities.clone().any(|name| name == *marked));
    html! {
        form.row.wrap id={ "hp-" (id) } data-command=(json!({ "target": id })) {
            input.short name="amount" required aria-label="HP, or dice" placeholder="5 or d6" autocomplete="off";
            button data-command=(json!({ "type": "damage" })) { "Lose HP" }
            @if who.armor > 0 { button data-command=(json!({ "type": "damage", "armor": true })) { "Damage, less armor" } }
            button data-command=(json!({ "type": "heal" })) { "Heal" }
        }
        div.row.wrap {
            @for condition in debilities.clone().chain(others) {
                @let is_marked = marked.iter().any(|marked| marked == condition);
                @let change = if is_marked { "remove" } else { "add" };
                button aria-pressed=(is_marked) data-command=(json!({ "type": "condition", "target": id, change: condition })) {
                    (condition) @if is_marked { span aria-hidden="true" { "✕" } }
                }
            }
            form.row.grow.roomier id={ "mark-" (id) } data-command=(json!({ "type": "condition", "target": id })) {
                input.grow name="add" required maxlength="120" aria-label="Another condition" placeholder="Another condition" autocomplete="off";
                button { "Mark" }
            }
        }
    }
}
