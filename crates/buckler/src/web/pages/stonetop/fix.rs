use super::board::Board;
use crate::table::GmView;
use crate::table::stonetop::{Command, Stonetop};
use crate::web::pages::Desk;
use maud::{Markup, html};
use serde_json::json;

pub fn log(view: &GmView<Stonetop>, desk: &Desk<Stonetop>) -> Markup {
    html! { ul.log { @for entry in &view.log { li.row { div.grow { (entry.text) br; small.dim { (entry.detail) } }
        @if matches!(desk.sitting.command_at(entry.revision), Some(Command::Spend(_))) { button.quiet data-command=(json!({ "type": "veto", "revision": entry.revision })) { "Veto" } }
        @if view.table.landed.contains(&entry.revision) { button.quiet data-command=(json!({ "type": "reopen", "revision": entry.revision })) { "Reopen" } }
    } } } }
}
pub fn dialog(_: &Board, _: &Desk<Stonetop>) -> Markup {
    html! {}
}
