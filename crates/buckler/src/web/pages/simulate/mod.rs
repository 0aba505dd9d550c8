//! The fight builder, and a table's "How does it end from here?".
//!
//! Both are drawn from the draft, like any live page, and put their [`Question`] in the markup. Whenever that changes,
//! `assets/simulate.js` posts it to the page's `run` route and shows each answer of that run.

mod advice;
mod answer;
mod builder;
mod files;
mod from_table;
mod job;
mod monsters;
mod options;

use axum::Router;
use axum::routing::{get, post};
use maud::{Markup, html};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Draft, Page};
use crate::sim::Rest;
use crate::web::App;

pub fn routes() -> Router<App> {
    Router::new()
        .route("/simulate", get(builder::page))
        .route("/simulate/body", post(builder::body))
        .route("/simulate/run", post(builder::run))
        .route("/simulate/party/{id}", post(files::party))
        .route("/simulate/read", post(files::read))
        .route("/simulate/write", post(files::write))
        .route("/t/{id}/simulate", get(from_table::page))
        .route("/t/{id}/simulate/body", post(from_table::body))
        .route("/t/{id}/simulate/run", post(from_table::run))
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Question {
    /// A fight file as JSON. For a table, only its `simulation`.
    fight: Value,
    /// The rest of the day: each fight's `monsters`.
    later: Vec<Value>,
    rest: Rest,
    /// The chance of a wipe that is too much, in percent.
    max_wipe: Option<f64>,
    /// A [`Variant`](crate::sim::Variant).
    compare: Option<String>,
    /// The monster whose count is to be tuned.
    tune: Option<String>,
    /// How far a table has come, so that the question changes with it.
    revision: u64,
}

impl Question {
    fn new(fight: Value, draft: &Draft) -> Self {
        Self {
            fight,
            later: draft.get("later").unwrap_or_default(),
            rest: draft.get("rest").unwrap_or_default(),
            max_wipe: draft.get("max_wipe"),
            compare: draft.get("compare"),
            tune: draft.get("tune"),
            revision: 0,
        }
    }

    fn max_wipe(&self) -> f64 {
        self.max_wipe.map_or(crate::sim::Advice::USUAL_MAX_WIPE, |percent| percent / 100.0)
    }

    /// The controls beside the place for the answer.
    fn draw(&self, url: &str, controls: Markup) -> Markup {
        html! {
            div.simulate {
                div.stack { (controls) }
                section #answer aria-label="How it ends" data-run={ (url) "/run" } data-question=(serde_json::json!(self)) {}
            }
        }
    }
}

fn document(title: &str, url: &str, body: Markup) -> Markup {
    let page = Page::new(title).under("/simulate").assets(&["chart.css", "simulate.css", "simulate.js"]);
    page.live(format!("{url}/body")).render(body)
}
