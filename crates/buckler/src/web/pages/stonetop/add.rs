//! The GM's Add… dialog: a hero, a follower, or monsters from the library or from text.

use maud::{Markup, html};
use serde::Deserialize;
use serde_json::{Value, json};

use super::scene::{Scene, chip};
use super::{figures, library, pasted};
use crate::games::stonetop::{Command, MAX_TEXT_BYTES, Sheet, Sheets, Side, Within};
use crate::store::Store;
use crate::web::pages::parts::{self, field};

const MOST_MATCHES: usize = 8;

#[derive(Deserialize)]
struct Adding {
    side: Side,
    search: Option<String>,
    count: Option<i32>,
    #[serde(default)]
    hidden: bool,
}

impl Adding {
    fn command(&self, text: &str) -> Command {
        let sheet = Sheet {
            text: Some(text.into()),
            count: self.count.map(Within),
            hidden: Some(self.hidden),
            ..Sheet::default()
        };
        Command::Add(Sheets { monsters: [sheet].into_iter().collect(), ..Sheets::default() })
    }
}

/// The value of a `data-set` that opens the dialog.
pub fn open(side: Side) -> Value {
    json!({ "add": { "side": side } })
}

pub fn dialog(scene: &Scene, store: &Store) -> Markup {
    let Some(adding) = scene.draft.get::<Adding>("add") else { return html! {} };
    let body = html! {
        div.row.roomy {
            @for (each, label) in [(Side::Hero, "A hero"), (Side::Ally, "A follower"), (Side::Monster, "Monsters")] {
                (chip(label, "add.side", each, each == adding.side))
            }
        }
        @if adding.side == Side::Monster { (monsters(scene, &adding, store)) } @else { (figures::add_form(scene, adding.side)) }
    };
    parts::drafted_dialog("add", "Add to the scene", body)
}

fn monsters(scene: &Scene, adding: &Adding, store: &Store) -> Markup {
    // It is outside `add`, so that closing the dialog does not lose it.
    let text: String = scene.draft.get("pasted").unwrap_or_default();
    let kept = store.stonetop_monsters().unwrap_or_default();
    let search = adding.search.as_deref().unwrap_or("");
    let (found, pasted) = (library::search(&kept, search), pasted::Pasted::read(&text, MAX_TEXT_BYTES));
    html! {
        div.row.wrap.bottom {
            (field("How many of each", html! { input.short type="number" data-draft="add.count" value=[adding.count] min="1" max="500" placeholder="1"; }))
            label.check.grow { input type="checkbox" data-draft="add.hidden" checked[adding.hidden]; "Hidden from the players" }
            a href=(library::PATH) target="_blank" { "Your library" }
        }
        @if !kept.is_empty() {
            // Enter presses the first match.
            form.stack.tight #kept-monsters data-command="{}" data-clear="add" {
                (field("Find one in your library", html! { input type="search" data-draft="add.search" value=(search) autofocus autocomplete="off"; }))
                div.row.wrap {
                    @for monster in found.iter().take(MOST_MATCHES) { button data-command=(adding.command(&monster.text)) { "Add " (monster.name) } }
                    @if found.len() > MOST_MATCHES { span.dim { "and " (found.len() - MOST_MATCHES) " more" } }
                    @if found.is_empty() { button disabled { "None of yours has those words" } }
                }
            }
        }
        (pasted.editor("pasted", kept.is_empty()))
        div.row.end {
            (library::keep_button(&pasted, &kept, None, "Keep in the library", None))
            button.primary #add-pasted disabled[!pasted.is_sound()] data-command=(adding.command(&text)) data-clear="add pasted" { "Add" }
        }
    }
}
