//! The bestiary: the built-in monsters and the GM's own, importing, and printing.
//!
//! Each page takes `?table=ID`, and then shows that table's DCs, adds to it, and leads back to it.

mod add;
mod browse;
mod correction;
mod figures;
mod import;
mod library;
mod print;
mod shelf;

use axum::Router;
use axum::extract::{FromRequestParts, Query};
use axum::http::request::Parts;
use axum::routing::{get, post};
use buckler_rules::d20::{Edition, RuleSet};
use buckler_statblock::{Card, Monster};
use maud::{Markup, PreEscaped, html};
use serde::Deserialize;

pub use self::add::tables;
pub use self::shelf::{provenance, suggest};
use super::{Page, table};
use crate::games::AnyTable;
use crate::games::fifth::Fifth;
use crate::store::saved::{Saved, TableError};
use crate::web::auth::Host;
use crate::web::visit::Role;
use crate::web::{App, Result, WebError};

pub fn routes() -> Router<App> {
    Router::new()
        .route("/bestiary", get(browse::page))
        .route("/bestiary/body", post(browse::body))
        .route("/bestiary/delete", post(library::delete))
        .route("/bestiary/export", get(library::export))
        .route("/bestiary/restore", post(library::restore))
        .route("/bestiary/import", get(import::page))
        .route("/bestiary/edit", get(import::page))
        .route("/bestiary/import/body", post(import::body))
        .route("/bestiary/import/save", post(import::save))
        .route("/bestiary/add", post(add::add))
        .route("/bestiary/cards", get(print::cards))
        .route("/t/{id}/cards", get(print::table_cards))
        .route("/t/{id}/reference", get(print::reference))
}

#[derive(Deserialize)]
struct Asked {
    table: Option<String>,
    /// The title of the table's prepared fight to add to.
    prepared: Option<String>,
    monster: Option<shelf::Key>,
}

/// The GM at one of these pages, and what their address asks for.
struct Errand {
    asked: Asked,
    /// The name of the table that they came from.
    table_name: Option<String>,
    rules: RuleSet,
    edition: Edition,
}

impl FromRequestParts<App> for Errand {
    type Rejection = WebError;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self> {
        Host::from_request_parts(parts, app).await?;
        let Query(asked) =
            Query::<Asked>::try_from_uri(&parts.uri).map_err(|error| WebError::invalid("bad_request", error))?;
        let Some(id) = &asked.table else {
            let (rules, edition) = (app.defaults.rules.unwrap_or_default(), app.defaults.edition.unwrap_or_default());
            return Ok(Self { asked, table_name: None, rules, edition });
        };
        let room = app.room(id).await?.ok_or(TableError::Gone)?;
        room.with(app, move |saved, _| {
            let scene = fifth(saved)?.scene();
            Ok(Self {
                asked,
                table_name: Some(saved.header().name.clone()),
                rules: scene.rules,
                edition: scene.edition,
            })
        })
        .await
    }
}

impl Errand {
    /// A link to another of these pages, on the same errand.
    fn link(&self, path: &str, monster: Option<&shelf::Key>) -> String {
        let pairs = [
            ("table", self.asked.table.clone()),
            ("prepared", self.asked.prepared.clone()),
            ("monster", monster.map(ToString::to_string)),
        ];
        link(path, pairs.into_iter().filter_map(|(key, value)| Some((key, value?))))
    }

    fn page(&self, title: &str, body_path: &str, body: Markup) -> Markup {
        let live = self.link(body_path, self.asked.monster.as_ref());
        Page::new(title)
            .under("/bestiary")
            .assets(&["browse.css", "bestiary.css", "bestiary.js", "dropped.js"])
            .live(live)
            .render(body)
    }

    fn heading(&self, title: &str, buttons: Markup) -> Markup {
        html! {
            style { (PreEscaped(Card::CSS)) }
            div.row.wrap {
                h1.grow { (title) }
                @if let (Some(id), Some(name)) = (&self.asked.table, &self.table_name) {
                    a.button href=(table::path(id, Role::Gm)) { "‹ Back to " (name) }
                }
                (buttons)
            }
        }
    }
}

fn link<'a>(path: &str, pairs: impl IntoIterator<Item = (&'a str, String)>) -> String {
    let query = form_urlencoded::Serializer::new(String::new()).extend_pairs(pairs).finish();
    if query.is_empty() { path.to_owned() } else { format!("{path}?{query}") }
}

fn fifth(saved: &Saved) -> Result<&Fifth> {
    match saved.table() {
        AnyTable::Fifth(table) => Ok(table.state()),
        _ => Err(WebError::invalid("other_game", "this is for fifth-edition tables, and that one plays another game")),
    }
}

fn card(monster: &Monster, rules: RuleSet) -> Markup {
    PreEscaped(Card::new(monster, rules).to_html())
}

/// `1 monster`, `2 monsters`.
fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
