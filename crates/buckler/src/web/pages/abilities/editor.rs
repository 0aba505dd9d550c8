//! An ability's text, with its summary or its fault, and what can be done with it.

use buckler_fifth::language::Definition;
use buckler_fifth::packs;
use maud::{Markup, html};
use serde_json::json;

use super::{Scene, Source, card, own_source};
use crate::document::FightError;
use crate::games::fifth::homebrew;
use crate::store::abilities::{KeptAbility, key_of};
use crate::store::tables::Listing;
use crate::web::pages::parts;

const MOST_CARDS: usize = 5;

pub(super) fn draw(scene: &Scene, source: &str, text: &str, tables: &[Listing]) -> Markup {
    let read = homebrew::read(text);
    let definitions = read.as_deref().unwrap_or_default();
    let original = if let Source::Own(kept) = scene.source(source) { Some(kept) } else { None };
    let (path, is_changed) = (format!("texts.{source}"), scene.unkept(source).is_some());
    html! {
        form.stack.editor id={ "edit-" (source) } data-post="/abilities/keep" data-stay {
            (parts::field("Its text, in TOML or JSON", html! {
                textarea name="text" data-draft=(path) data-blank="\"\"" rows="14" spellcheck="false" autocapitalize="none" autocomplete="off" autocorrect="off" { "\n" (text) }
            }))
            section #verdict .card.stack aria-label="Summary" tabindex="0" {
                @if let Err(error) = &read { (fault(text, error)) }
                @for definition in definitions.iter().take(MOST_CARDS) {
                    @for doubt in homebrew::doubts(definition, definitions, &scene.library, scene.edition) { p.note { "Check this: " (doubt) } }
                    (card(definition))
                }
                @if definitions.len() > MOST_CARDS { p.dim { "And " (definitions.len() - MOST_CARDS) " more." } }
            }
            @if let [definition] = definitions && let Some(hidden) = hidden_by(scene, definition) {
                p.note { "Yours takes the place of the built-in " (hidden.name) ". To have both, change its " code { "name" } "." }
            }
            div.row.wrap {
                (keeping(scene, &path, original, definitions, is_changed))
                @if is_changed {
                    button #discard .quiet type="button" data-clear=(path) data-confirm="Throw away what you have not kept?" { "Discard…" }
                }
                @if let Some(kept) = original {
                    button #delete .danger formnovalidate data-post="/abilities/delete" data-command=(json!({ "key": kept.key })) data-clear={ "chosen " (path) }
                        data-confirm={ "Delete “" (kept.name) "” from your library? Tables keep their own copies." } { "Delete…" }
                }
            }
            @if !tables.is_empty() { (sending(tables, definitions.len() == 1)) }
        }
    }
}

fn fault(text: &str, error: &FightError) -> Markup {
    let span = error.span.clone().filter(|span| text.get(span.clone()).is_some());
    html! {
        p.refusal data-announce { (error.with_line(text)) }
        @if let Some(span) = span {
            // A script counts in UTF-16.
            @let [start, end] = [span.start, span.end].map(|byte| text[..byte].encode_utf16().count());
            div.row { button type="button" data-select=(json!([start, end])) { "Go to it" } }
        }
    }
}

fn hidden_by(scene: &Scene, definition: &Definition) -> Option<&'static Definition> {
    let edition = definition.edition.unwrap_or(scene.edition);
    [&definition.name].into_iter().chain(&definition.aliases).find_map(|name| packs::find(edition, name).ok())
}

/// The buttons that keep it. They ask first if that takes anything out of the library.
fn keeping(
    scene: &Scene,
    path: &str,
    original: Option<&KeptAbility>,
    definitions: &[Definition],
    is_changed: bool,
) -> Markup {
    let Some(first) = definitions.first().filter(|_| is_changed) else {
        return html! { button #keep .primary disabled { @if is_changed { "Keep in your library" } @else { "Kept in your library" } } };
    };
    let in_the_way: Vec<_> = definitions.iter().filter_map(|definition| scene.kept(&key_of(definition))).collect();
    let renamed = original.filter(|kept| definitions.len() == 1 && !in_the_way.contains(kept));
    let others: Vec<_> = in_the_way.iter().filter(|kept| Some(**kept) != original).map(|kept| &*kept.name).collect();
    let replacing = match others[..] {
        [] => String::new(),
        [only] => format!("Replace the “{only}” that your library has? That cannot be undone."),
        _ => format!("Replace {} abilities that your library has? That cannot be undone.", others.len()),
    };
    let overwrite: Vec<_> = in_the_way.iter().map(|kept| &kept.key).collect();
    let button = |id: &str, label: &str, rename: Option<&KeptAbility>| {
        let renaming =
            rename.map(|old| format!("Rename “{}” to “{}”? Tables keep the old name. ", old.name, first.name));
        let question = Some(renaming.unwrap_or_default() + &replacing).filter(|question| !question.is_empty());
        let command = json!({ "overwrite": overwrite, "rename": rename.map(|old| &old.key) });
        html! {
            button.primary[rename.is_none()] id=(id) data-command=(command) data-confirm=[question]
                data-clear=(path) data-set=(json!({ "chosen": own_source(first) })) { (label) }
        }
    };
    html! {
        (button("keep", if renamed.is_some() { "Keep as a new ability" } else { "Keep in your library" }, None))
        @if renamed.is_some() { (button("rename", "Rename…", renamed)) }
    }
}

fn sending(tables: &[Listing], is_ready: bool) -> Markup {
    html! {
        div.row.wrap.adding {
            (parts::field("Table", html! { select name="table" { @for table in tables { option value=(table.id) { (table.name) } } } }))
            button #send data-post="/abilities/send" disabled[!is_ready] { "Send to the table" }
        }
        p.dim.small { "A table takes an ability from your library when it is first named there, and keeps that version until you send another." }
    }
}
