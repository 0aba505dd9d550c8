//! The document around every page.

use axum::Json;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use maud::{DOCTYPE, Markup, html};
use serde::Serialize;

use super::parts;
use crate::web::WebError;

const NAVIGATION: [(&str, &str); 6] = [
    ("/", "Tables"),
    ("/bestiary", "Bestiary"),
    ("/abilities", "Abilities"),
    ("/odds", "Odds"),
    ("/simulate", "Simulate"),
    ("/manual", "Manual"),
];

/// A whole page: `Page::new("Odds").under("/odds").assets(&["odds.css"]).render(body)`.
#[derive(Default)]
pub struct Page<'a> {
    title: &'a str,
    section: Option<&'a str>,
    class: &'a str,
    assets: &'a [&'a str],
    body_url: Option<String>,
    table_url: Option<&'a str>,
}

impl<'a> Page<'a> {
    pub fn new(title: &'a str) -> Self {
        Self { title, ..Self::default() }
    }

    /// Puts the body in a `<main>` under the navigation, with the link to `section` marked.
    pub fn under(self, section: &'a str) -> Self {
        Self { section: Some(section), ..self }
    }

    /// Stylesheets and scripts of its own, from the list in `web/assets.rs`.
    pub fn assets(self, assets: &'a [&'a str]) -> Self {
        Self { assets, ..self }
    }

    /// After each tap, the script posts the draft to `url`, which answers with the body's markup.
    pub fn live(self, url: impl Into<String>) -> Self {
        Self { body_url: Some(url.into()), ..self }
    }

    /// Follows the table at `url`, and sends commands there.
    pub(super) fn at_table(self, url: &'a str, class: &'a str) -> Self {
        Self { table_url: Some(url), class, ..self.live(format!("{url}/body")) }
    }

    pub fn render(self, body: Markup) -> Markup {
        let route = |name: &str| self.table_url.map(|url| format!("{url}/{name}"));
        html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1, viewport-fit=cover";
                    meta name="theme-color" content="#f6f3ec" media="(prefers-color-scheme: light)";
                    meta name="theme-color" content="#14171c" media="(prefers-color-scheme: dark)";
                    title { (self.title) " · Buckler" }
                    link rel="icon" href="/assets/icon.svg";
                    script defer src="/assets/too-old.js" {}
                    @for name in ["base.css", "parts.css", "layout.css", "page.js"].iter().chain(self.assets) {
                        @if name.ends_with(".css") {
                            link rel="stylesheet" href={ "/assets/" (name) };
                        } @else {
                            script type="module" src={ "/assets/" (name) } {}
                        }
                    }
                }
                body class=(self.class) {
                    @if let Some(section) = self.section {
                        (navigation(section))
                        main #page .sheet data-body=[&self.body_url] { (body) }
                    } @else {
                        div #page data-body=[&self.body_url] data-wake=[route("wake")] data-commands=[route("commands")] { (body) }
                    }
                    div #connection role="status" data-keep {}
                    div #announcer .unseen role="status" data-keep {}
                    (parts::dialog("shortcuts", "Keyboard shortcuts", html! { dl {} }))
                    noscript { p.note { "Buckler's pages need JavaScript." } }
                }
            }
        }
    }
}

fn navigation(section: &str) -> Markup {
    html! {
        header.top.sections {
            a.brand href="/" aria-label="Buckler" { (parts::logo(28)) span { "Buckler" } }
            nav aria-label="Sections" {
                @for (path, name) in NAVIGATION {
                    a href=(path) aria-current=[(path == section).then_some("page")] { (name) }
                }
            }
        }
    }
}

/// A page with one thing to say, for any screen.
pub(super) fn notice(title: &str, body: Markup) -> Markup {
    Page::new(title).render(html! { main.phone { (parts::logo(44)) h1 { (title) } (body) } })
}

pub fn trouble(error: &WebError) -> Markup {
    let title = match error.status {
        StatusCode::UNAUTHORIZED => "You need a link",
        StatusCode::NOT_FOUND => "Nothing here",
        _ => "That did not work",
    };
    notice(title, html! { p { (error.sentence()) } p { a.button href="/" { "First page" } } })
}

/// What a `data-post` route answers with.
#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Reply {
    /// Goes to this page.
    Redirect(String),
    /// Shows this as a toast.
    Notice(String),
}

impl IntoResponse for Reply {
    fn into_response(self) -> Response {
        Json(self).into_response()
    }
}
