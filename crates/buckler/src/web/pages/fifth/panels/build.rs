//! A hero's classes, scores and gear, from which the sheet is worked out.

use maud::{Markup, html};
use serde_json::json;

use super::super::builder;
use super::super::fight::{Actor, FightView};
use super::blank_edit;
use crate::games::fifth::OptionalKey;

pub fn panel(fight: &FightView, actor: Actor) -> Markup {
    let sheet = &actor.private.sheet;
    html! {
        form.stack.roomy id={ "build-" (actor.id) } data-command=(blank_edit(actor)) data-clear="open" {
            (builder::fields(fight.play.edition, "changes", sheet))
            @if sheet.build.is_empty() || !sheet.worked_out.stated.is_empty() {
                label.check {
                    input type="checkbox" name="changes.unset" value=(json!(OptionalKey::WORKED_OUT)) data-type="json";
                    "Drop the figures that were typed, and work them all out"
                }
            }
            button.primary { "Save the hero" }
        }
    }
}
