//! The Stonetop monsters of the GM's library: finding, keeping, correcting, printing and exporting them.

use std::collections::HashSet;

use axum::Router;
use axum::extract::{Query, State};
use axum::http::header;
use axum::response::IntoResponse;
use axum::routing::{get, post};
use buckler_statblock::stonetop::{Monster, read};
use maud::{Markup, html};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::pasted::{Pasted, card};
use super::printed;
use crate::games::stonetop::Stonetop;
use crate::store::Store;
use crate::store::stonetop::KeptMonster;
use crate::web::auth::Host;
use crate::web::body::{Body, Upload};
use crate::web::pages::parts::field;
use crate::web::pages::{Page, Pages, Reply};
use crate::web::{App, Result, WebError};

pub const PATH: &str = "/bestiary/stonetop";
const MAX_IMPORT_BYTES: usize = 5_000_000;
const MOST_SHOWN: usize = 60;

pub fn routes() -> Router<App> {
    Router::new()
        .route(PATH, get(page))
        .route("/bestiary/stonetop/body", post(body))
        .route("/bestiary/stonetop/keep", post(keep))
        .route("/bestiary/stonetop/delete", post(delete))
        .route("/bestiary/stonetop/cards", get(cards))
        .route("/bestiary/stonetop/export", get(export))
}

/// Those that have every word of `words`, with the closest names first.
pub fn search<'a>(kept: &'a [KeptMonster], words: &str) -> Vec<&'a KeptMonster> {
    let words = words.trim().to_lowercase();
    let has_every_word = |monster: &&KeptMonster| {
        let text = monster.text.to_lowercase();
        words.split_whitespace().all(|word| text.contains(word))
    };
    let mut found: Vec<_> = kept.iter().filter(has_every_word).collect();
    found.sort_by_cached_key(|monster| {
        let name = monster.name.to_lowercase();
        (name != words, !name.split(' ').any(|word| word.starts_with(&words)), !name.contains(&words))
    });
    found
}

fn as_monster(kept: &KeptMonster) -> Option<Monster> {
    read(&kept.text).into_iter().flatten().next()
}

#[derive(Serialize, Deserialize)]
struct Keeping {
    text: String,
    /// The name of the monster that this is a correction of.
    replaces: Option<String>,
}

/// Saves `pasted`. It asks first if that would replace other monsters than the one that it `replaces`.
pub fn keep_button(
    pasted: &Pasted,
    kept: &[KeptMonster],
    replaces: Option<&str>,
    label: &str,
    clears: Option<&str>,
) -> Markup {
    let names: HashSet<_> = pasted.monsters().map(|monster| monster.name.to_lowercase()).collect();
    let taken = kept.iter().filter(|kept| names.contains(&kept.name.to_lowercase()) && Some(&*kept.name) != replaces);
    let question = match taken.collect::<Vec<_>>().as_slice() {
        [] => None,
        [one] => Some(format!("Your library has {} already. Replace it?", one.name)),
        several => Some(format!("Your library has {} of these already. Replace them?", several.len())),
    };
    let keeping = Keeping { text: pasted.text.to_owned(), replaces: replaces.map(String::from) };
    html! {
        button #keep type="button" disabled[!pasted.is_sound()] data-post={ (PATH) "/keep" } data-command=(json!(keeping))
            data-confirm=[question] data-clear=[clears] { (label) }
    }
}

/// Saves every monster in `text`, or none, and says what it did.
fn keep_text(store: &Store, text: &str, replaces: Option<&str>) -> Result<String> {
    let refusal = |fault: String| WebError::invalid("bad_monster", format!("nothing was saved: {fault}"));
    let pasted = Pasted::read(text, MAX_IMPORT_BYTES);
    if !pasted.is_sound() {
        return Err(refusal(pasted.faults().next().unwrap_or("there is no monster here".into())));
    }
    let mut names = HashSet::new();
    if let Some(twin) = pasted.monsters().find(|monster| !names.insert(monster.name.to_lowercase())) {
        return Err(refusal(format!("two monsters are called {}; rename one", twin.name)));
    }
    let monsters: Vec<_> =
        pasted.monsters().map(|it| KeptMonster { name: it.name.clone(), text: it.to_string() }).collect();
    store.keep_stonetop_monsters(&monsters, replaces)?;
    Ok(match monsters.as_slice() {
        [one] => format!("{} is in your library", one.name),
        all => format!("{} monsters are in your library", all.len()),
    })
}

async fn keep(_: Host, State(app): State<App>, Body(Keeping { text, replaces }): Body<Keeping>) -> Result<Reply> {
    app.blocking(move |app| keep_text(&app.store, &text, replaces.as_deref()).map(Reply::Notice)).await
}

#[derive(Serialize, Deserialize)]
struct Named {
    name: String,
}

async fn delete(_: Host, State(app): State<App>, Body(Named { name }): Body<Named>) -> Result<Reply> {
    app.blocking(move |app| {
        app.store.keep_stonetop_monsters(&[], Some(&name))?;
        Ok(Reply::Notice(format!("{name} is out of your library")))
    })
    .await
}

/// All of them as one text, which reads back the same.
pub fn as_text(store: &Store) -> Result<String> {
    Ok(store.stonetop_monsters()?.iter().map(|monster| format!("{}\n\n", monster.text)).collect())
}

async fn export(_: Host, State(app): State<App>) -> Result<impl IntoResponse> {
    let text = app.blocking(|app| as_text(&app.store)).await?;
    Ok(([(header::CONTENT_DISPOSITION, r#"attachment; filename="stonetop-monsters.txt""#)], text))
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Browsing {
    search: String,
    text: String,
    file: Option<Upload>,
    replaces: Option<String>,
}

async fn cards(
    _: Host,
    State(app): State<App>,
    Query(Browsing { search: words, .. }): Query<Browsing>,
) -> Result<Markup> {
    app.blocking(move |app| {
        let monsters: Vec<_> =
            search(&app.store.stonetop_monsters()?, &words).into_iter().filter_map(as_monster).collect();
        Ok(printed("Stonetop monsters", &monsters))
    })
    .await
}

async fn page(_: Host, State(app): State<App>) -> Result<Markup> {
    let body = app.blocking(|app| draw(&app.store, &Browsing::default())).await?;
    Ok(Page::new("Stonetop monsters")
        .under("/bestiary")
        .assets(&[Stonetop::ASSETS, &["dropped.js"]].concat())
        .live(format!("{PATH}/body"))
        .render(body))
}

async fn body(_: Host, State(app): State<App>, Body(browsing): Body<Browsing>) -> Result<Markup> {
    app.blocking(move |app| draw(&app.store, &browsing)).await
}

fn draw(store: &Store, browsing: &Browsing) -> Result<Markup> {
    let kept = store.stonetop_monsters()?;
    let found = search(&kept, &browsing.search);
    let query = form_urlencoded::Serializer::new(String::new()).append_pair("search", &browsing.search).finish();
    Ok(html! {
        div.row.wrap {
            h1.grow { "Stonetop monsters" }
            a.button href={ (PATH) "/cards?" (query) } target="_blank" { "Print" }
            a.button href={ (PATH) "/export" } download { "Export" }
        }
        (editor(browsing, &kept))
        (field("Find a monster", html! { input type="search" data-draft="search" value=(browsing.search) autocomplete="off"; }))
        @if found.is_empty() { p.empty { @if kept.is_empty() { "What you keep here is found from Add… at any Stonetop table." } @else { "None of yours has those words." } } }
        div.cards { @for monster in found.iter().take(MOST_SHOWN) { (entry(monster)) } }
        @if found.len() > MOST_SHOWN { p.dim { "And " (found.len() - MOST_SHOWN) " more." } }
    })
}

/// A file's text or, if it is an export of the whole library, the Stonetop monsters in it.
fn stonetop_part(text: String) -> String {
    #[derive(Deserialize)]
    struct Export {
        stonetop: String,
    }
    serde_json::from_str(&text).map_or(text, |export: Export| export.stonetop)
}

fn editor(browsing: &Browsing, kept: &[KeptMonster]) -> Markup {
    let file = browsing.file.as_ref().map(|file| (&file.name, file.text().map(stonetop_part)));
    let text = file.as_ref().map_or(browsing.text.as_str(), |(_, text)| text.as_deref().unwrap_or(""));
    let (pasted, replaces) =
        (Pasted::read(text, MAX_IMPORT_BYTES), browsing.replaces.as_deref().filter(|_| file.is_none()));
    let clears = if file.is_some() { "file" } else { "text replaces" };
    html! {
        section.stack #editor {
            @match &file {
                Some((name, Err(error))) => p.refusal { (name) ": " (error.sentence()) },
                Some((name, Ok(_))) => { h2 { (name) } (pasted.preview()) },
                None => (pasted.editor("text", false)),
            }
            div.row.wrap {
                (keep_button(&pasted, kept, replaces, if replaces.is_some() { "Save the correction" } else { "Keep in the library" }, Some(clears)))
                @if file.is_none() { label.button { "Open a file…" input.unseen type="file" data-draft="file" data-takes-drops; } }
                @if file.is_some() || replaces.is_some() { button.quiet data-clear=(clears) { "Never mind" } }
            }
        }
    }
}

fn entry(kept: &KeptMonster) -> Markup {
    html! {
        div.stack.tight role="group" aria-label=(kept.name) {
            @if let Some(monster) = as_monster(kept) { (card(&monster)) } @else { pre.card { (kept.text) } }
            div.row.end {
                button.quiet data-set=(json!({ "text": kept.text, "replaces": kept.name, "file": null })) { "Correct" }
                button.quiet.danger data-post={ (PATH) "/delete" } data-command=(json!(Named { name: kept.name.clone() }))
                    data-confirm={ "Delete " (kept.name) " from your library? Tables that have it keep their own copy." } { "Delete…" }
            }
        }
    }
}
