//! Vetoing a spend. It is a fix like any other, so the GM is shown first whatever would no longer fit.

use maud::{Markup, html};
use serde_json::{Value, json};

use crate::games::stonetop::{Command, Stonetop};
use crate::table::{Refusal, Report, Revision};
use crate::web::pages::{Desk, history, parts};

/// The value of a `data-set` that opens the preview.
pub fn open(revision: Revision) -> Value {
    json!({ "veto": revision, "fix": null })
}

fn preview(desk: &Desk<Stonetop>, revision: Revision, keep: &[Revision]) -> Result<Report, Refusal> {
    desk.preview(&json!({ "type": "strike_out", "revision": revision, "keep": keep, "preview": true }))
}

/// For a spend on an attack in the air: one tap, unless something else would go with it.
pub fn button(desk: &Desk<Stonetop>, revision: Revision) -> Markup {
    html! {
        @if preview(desk, revision, &[]).is_ok_and(|report| report.misfits.is_empty()) {
            button data-command=(Command::Veto { revision, keep: Vec::new() }) { "Veto" }
        } @else {
            button data-set=(open(revision)) { "Veto…" }
        }
    }
}

pub fn dialog(desk: &Desk<Stonetop>) -> Markup {
    let Some(revision) = desk.draft.get("veto") else { return html! {} };
    // The preview's own buttons put them there.
    let keep: Vec<_> = desk.draft.get("fix.keep").unwrap_or_default();
    let Ok(report) = preview(desk, revision, &keep) else { return html! {} };
    let body = html! {
        (history::preview(&report))
        button.primary data-command=(Command::Veto { revision, keep }) data-clear="veto fix" { "Veto it" }
    };
    parts::drafted_dialog("veto", "Veto", body)
}
