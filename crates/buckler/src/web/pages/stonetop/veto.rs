//! Vetoing a spend. It is a fix like any other, so the GM is shown first whatever would no longer fit.

use maud::{Markup, html};
use serde_json::{Value, json};

use crate::games::stonetop::{Command, Stonetop};
use crate::table::{Refusal, Report, Revision};
use crate::web::pages::{Desk, history, parts};

/// The value of a `data-set` that opens the preview.
pub fn open(revision: Revision) -> Value {
    json!({ "veto": revision })
}

fn preview(desk: &Desk<Stonetop>, revision: Revision) -> Result<Report, Refusal> {
    desk.preview(&json!({ "type": "strike_out", "revision": revision, "preview": true }))
}

/// For a spend on an attack in the air: one tap, unless something else would go with it.
pub fn button(desk: &Desk<Stonetop>, revision: Revision) -> Markup {
    html! {
        @if preview(desk, revision).is_ok_and(|report| report.misfits.is_empty()) {
            button data-command=(Command::Veto { revision }) { "Veto" }
        } @else {
            button data-set=(open(revision)) { "Veto…" }
        }
    }
}

pub fn dialog(desk: &Desk<Stonetop>) -> Markup {
    let Some(revision) = desk.draft.get("veto") else { return html! {} };
    let Ok(report) = preview(desk, revision) else { return html! {} };
    let body = html! {
        (history::preview(&report))
        button.primary data-command=(Command::Veto { revision }) data-clear="veto" { "Veto it" }
    };
    parts::drafted_dialog("veto", "Veto", body)
}
