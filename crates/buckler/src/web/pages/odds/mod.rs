//! The odds page. The whole question is in its address, and it holds no table's secrets, so anyone may open it.
//! Only the GM's questions find the monsters of their library.

mod defense;
mod dice;
mod form;
mod report;
mod saving_attack;
mod stonetop;

use std::collections::HashMap;

use axum::Router;
use axum::extract::{Query, State};
use axum::routing::get;
use maud::{Markup, html};
use tokio::sync::Semaphore;

use self::form::{Form, Mistake};
use super::Page;
use crate::web::auth::Credentials;
use crate::web::{App, Result, WebError};

/// One kind of question.
struct Kind {
    id: &'static str,
    title: &'static str,
    /// The question that is shown before anything is typed.
    example: &'static [(&'static str, &'static str)],
    fields: fn(&Form) -> Markup,
    answer: fn(&Form) -> Result<Markup, Mistake>,
}

static KINDS: [Kind; 4] = [defense::KIND, saving_attack::KIND, dice::KIND, stonetop::KIND];

/// Questions are worked out one at a time, off the server's own threads, so that they never hold up a table.
static WORKER: Semaphore = Semaphore::const_new(1);

pub fn routes() -> Router<App> {
    Router::new().route("/odds", get(page)).route("/odds/answer", get(answer_alone))
}

type Asked = Query<HashMap<String, String>>;

async fn page(State(app): State<App>, credentials: Credentials, Query(asked): Asked) -> Result<Markup> {
    work(&app, credentials.is_host, asked, |kind, form| {
        Page::new("Odds").under("/odds").assets(&["chart.css", "odds.css", "odds.js"]).render(html! {
            div.row.wrap {
                h1.grow { "Odds" }
                nav.questions.row.wrap aria-label="Questions" {
                    @for other in &KINDS {
                        a.button href={ "/odds?q=" (other.id) } aria-current=[(other.id == kind.id).then_some("page")] { (other.title) }
                    }
                }
            }
            div.odds {
                form #question .card.stack action="/odds" autocomplete="off" novalidate {
                    input type="hidden" name="q" value=(kind.id);
                    ((kind.fields)(form))
                }
                section #answer .stack aria-label="Answer" { (answer(kind, form)) }
            }
        })
    })
    .await
}

async fn answer_alone(State(app): State<App>, credentials: Credentials, Query(asked): Asked) -> Result<Markup> {
    work(&app, credentials.is_host, asked, answer).await
}

fn answer(kind: &Kind, form: &Form) -> Markup {
    (kind.answer)(form).unwrap_or_else(|mistake| html! { p.refusal role="alert" { (mistake) } })
}

async fn work(
    app: &App,
    is_host: bool,
    mut asked: HashMap<String, String>,
    draw: fn(&Kind, &Form) -> Markup,
) -> Result<Markup> {
    let id = asked.remove("q").unwrap_or_default();
    let kind = KINDS.iter().find(|kind| kind.id == id).unwrap_or(&KINDS[0]);
    if asked.is_empty() {
        asked.extend(kind.example.iter().map(|&(name, value)| (name.to_owned(), value.to_owned())));
    }
    let turn = WORKER.acquire().await.map_err(WebError::internal)?;
    app.blocking(move |app| {
        // The turn ends with the work, even if whoever asked has gone.
        let _turn = turn;
        Ok(draw(kind, &Form::new(asked, app, is_host)))
    })
    .await
}
