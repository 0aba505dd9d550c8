//! The Stonetop screens.

use maud::{Markup, html};
use serde_json::json;

use super::{Desk, Pages, Phone};
use crate::table::stonetop::Stonetop;
use crate::table::{GmView, SeatView};

impl Pages for Stonetop {
    fn gm(view: &GmView<Self>, desk: &Desk<Self>) -> Markup {
        let undo =
            html! { button data-command=(json!({ "type": "undo" })) data-key="u" disabled[!view.can_undo] { "Undo" } };
        html! { (desk.top(html! {}, undo, html! {})) main.columns { section { (combatants(view)) } } }
    }

    fn seat(view: &SeatView<Self>, phone: &Phone) -> Markup {
        html! { main.phone { div.row { h1.grow { "Your seat" } (phone.menu(html! {})) } (combatants(view)) } }
    }

    fn screen(view: &SeatView<Self>, table_name: &str) -> Markup {
        html! { main.tv { h1 { (table_name) } (combatants(view)) } }
    }
}

fn combatants(view: &impl serde::Serialize) -> Markup {
    let view = json!(view);
    html! {
        ul.log {
            @for who in view["combatants"].as_array().into_iter().flatten() {
                li { (who["name"].as_str().unwrap_or_default()) " " (who["hp"]) }
            }
        }
    }
}
