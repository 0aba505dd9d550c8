//! The abilities page: finding any ability, and writing and keeping the GM's own.
//!
//! Nothing is on the server until it is kept. The draft holds each text that is being changed, under its [`Source`].

mod browse;
mod editor;
mod library;

use std::collections::BTreeMap;

use axum::Router;
use axum::extract::State;
use axum::routing::{get, post};
use buckler_fifth::language::{Definition, Outline, Played};
use buckler_fifth::library::Library;
use buckler_fifth::packs;
use buckler_rules::d20::Edition;
use maud::{Markup, html};
use serde::Deserialize;

use super::Page;
use crate::games::fifth::homebrew;
use crate::store::abilities::{KeptAbility, key_of};
use crate::web::auth::Host;
use crate::web::body::Body;
use crate::web::{App, Result};

pub fn routes() -> Router<App> {
    Router::new()
        .route("/abilities", get(page))
        .route("/abilities/body", post(body))
        .route("/abilities/open", post(library::open))
        .route("/abilities/keep", post(library::keep))
        .route("/abilities/delete", post(library::delete))
        .route("/abilities/send", post(library::send))
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Draft {
    query: String,
    /// An edition's year, or `own`.
    show: String,
    chosen: Option<String>,
    /// By their sources.
    texts: BTreeMap<String, String>,
}

/// What a text started from. It is written `own_KEY`, `2014_ID`, or anything else for one that is new.
enum Source<'a> {
    Own(&'a KeptAbility),
    BuiltIn(&'static Definition),
    New,
}

/// All that the page is drawn from.
struct Scene {
    draft: Draft,
    edition: Edition,
    kept: Vec<KeptAbility>,
    library: Library,
}

impl Scene {
    fn source(&self, written: &str) -> Source<'_> {
        let found = written.split_once('_').and_then(|(origin, id)| match origin {
            "own" => self.kept(id).map(Source::Own),
            year => packs::find(year.parse().ok()?, id).ok().map(Source::BuiltIn),
        });
        found.unwrap_or(Source::New)
    }

    fn kept(&self, key: &str) -> Option<&KeptAbility> {
        self.kept.iter().find(|ability| ability.key == key)
    }

    /// The text from this source, if it is not what the library has.
    fn unkept(&self, source: &str) -> Option<&str> {
        let is_kept = |text: &&String| matches!(self.source(source), Source::Own(kept) if kept.text == **text);
        self.draft.texts.get(source).filter(|text| !is_kept(text)).map(String::as_str)
    }
}

fn own_source(definition: &Definition) -> String {
    format!("own_{}", key_of(definition))
}

async fn page(_: Host, State(app): State<App>) -> Result<Markup> {
    let page = Page::new("Abilities").under("/abilities").assets(&["browse.css", "abilities.css", "abilities.js"]);
    Ok(page.live("/abilities/body").render(app.blocking(|app| draw(app, Draft::default())).await?))
}

async fn body(_: Host, State(app): State<App>, Body(draft): Body<Draft>) -> Result<Markup> {
    app.blocking(move |app| draw(app, draft)).await
}

fn draw(app: &App, draft: Draft) -> Result<Markup> {
    let edition = draft.show.parse().ok().or(app.defaults.edition).unwrap_or_default();
    let scene = Scene { draft, edition, kept: app.store.kept_abilities()?, library: app.store.abilities()? };
    Ok(browse::draw(&scene, &super::bestiary::tables(app)?))
}

/// What an ability does, and what of it is left to the table.
fn card(definition: &Definition) -> Markup {
    let outline = Outline::from(definition);
    html! {
        article.stack.tight {
            div.row.wrap { h2 { (outline.name) } span.dim { (homebrew::kind_in_words(definition)) } }
            p { (outline.summary) }
            @match outline.played {
                Played::Whole => p.good.small { "Buckler plays all of this but position and story." },
                Played::Part => p { b.gold { "Left to the table: " } (outline.by_hand) },
                Played::None => p { b.gold { "All of this is left to the table." } },
            }
        }
    }
}
