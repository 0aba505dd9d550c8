//! Vetoing a spend. It is a fix like any other, so the GM is shown first whatever would no longer fit.

use maud::{Markup, html};
use serde_json::{Value, json};

use crate::games::stonetop::{Command, Stonetop};
use crate::table::{Refusal, Report, Revision};
use crate::web::pages::{GmPage, history, parts};

/// The value of a `data-set` that opens the preview.
pub fn open(revision: Revision) -> Value {
    json!({ "veto": revision, "fix": null })
}

fn preview(page: &GmPage<Stonetop>, revision: Revision, keep: &[Revision]) -> Result<Report, Refusal> {
    page.preview(&json!({ "type": "strike_out", "revision": revision, "keep": keep, "preview": true }))
}

/// For a spend on an attack in the air: one tap, unless something else would go with it.
pub fn button(page: &GmPage<Stonetop>, revision: Revision) -> Markup {
    html! {
        @if preview(page, revision, &[]).is_ok_and(|report| report.misfits.is_empty()) {
            button data-command=(Command::Veto { revision, keep: Vec::new() }) { "Veto" }
        } @else {
            button data-set=(open(revision)) { "Veto…" }
        }
    }
}

pub fn dialog(page: &GmPage<Stonetop>) -> Markup {
    let Some(revision) = page.draft.get("veto") else { return html! {} };
    // The preview's own buttons put them there.
    let keep: Vec<_> = page.draft.get("fix.keep").unwrap_or_default();
    let Ok(report) = preview(page, revision, &keep) else { return html! {} };
    let body = html! {
        (history::preview(&report))
        button.primary data-command=(Command::Veto { revision, keep }) data-clear="veto fix" { "Veto it" }
    };
    parts::drafted_dialog("veto", "Veto", body)
}
