//! HP and conditions, by hand.

use buckler_dice::Expr;
use buckler_rules::stonetop::Debility;
use maud::{Markup, html};

use crate::games::stonetop::command::Edit;
use crate::games::stonetop::{CombatantView, Command, Life, Side};

pub fn tools(who: &CombatantView) -> Markup {
    let (id, marked) = (&who.public.id, &who.public.conditions);
    let debilities = Debility::ALL.iter().map(|debility| debility.name()).filter(|_| who.public.side != Side::Monster);
    let others = marked.iter().map(String::as_str).filter(|marked| !debilities.clone().any(|name| name == *marked));
    // The form's field gives the amount.
    let damage = |armor| Command::Damage { target: id.clone(), amount: Expr::default(), armor };
    let heal = Command::Heal { target: id.clone(), amount: Expr::default() };
    let condition = |add: Option<&str>, remove: Option<&str>| Command::Condition {
        target: id.clone(),
        add: add.map(Into::into),
        remove: remove.map(Into::into),
    };
    html! {
        form.row.wrap id={ "hp-" (id) } data-command=(heal) {
            input.short name="amount" required aria-label="HP, or dice" placeholder="5 or d6" autocomplete="off";
            button data-command=(damage(false)) { "Lose HP" }
            @if who.armor > 0 { button data-command=(damage(true)) { "Damage, less armor" } }
            button { "Heal" }
        }
        div.row.wrap {
            @for name in debilities.clone().chain(others) {
                @let is_marked = marked.iter().any(|marked| marked == name);
                button aria-pressed=(is_marked) data-command=(if is_marked { condition(None, Some(name)) } else { condition(Some(name), None) }) {
                    (name) @if is_marked { span aria-hidden="true" { "✕" } }
                }
            }
            form.row.grow.roomier id={ "mark-" (id) } data-command=(condition(None, None)) {
                input.grow name="add" required maxlength="120" aria-label="Another condition" placeholder="Another condition" autocomplete="off";
                button { "Mark" }
            }
        }
    }
}

/// Marks someone as in the action, out of it, or dead.
pub fn states(who: &CombatantView) -> Markup {
    html! {
        div.row role="group" aria-label={ "How " (who.public.name) " stands" } {
            @for (state, label) in [(Life::Up, "In"), (Life::Stable, "Out"), (Life::Dead, "Dead")] {
                button aria-pressed=(who.public.state == state) data-command=(Command::from(Edit { state: Some(state), ..Edit::new(&who.public.id) })) { (label) }
            }
        }
    }
}
