//! Parties that outlive their tables, for new tables and for the fight builder.

use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::routing::post;
use axum::{Json, Router};
use maud::{Markup, html};
use serde_json::Value;

use super::{Reply, parts, table};
use crate::games::AnyTable;
use crate::store::parties::KeptParty;
use crate::store::saved::TableError;
use crate::store::token::Secret;
use crate::web::auth::Host;
use crate::web::visit::{GmVisit, Role};
use crate::web::{App, Result, WebError};

pub fn routes() -> Router<App> {
    Router::new()
        .route("/t/{id}/keep-party", post(keep))
        .route("/parties/{number}/table", post(new_table))
        .route("/parties/{number}/delete", post(delete))
        .route("/simulate/party/kept/{number}", post(for_the_builder))
}

/// For a table's menu.
pub fn keep_button(parties: &[KeptParty], url: &str, name: &str) -> Markup {
    let namesake = parties.iter().find(|party| party.name.eq_ignore_ascii_case(name));
    let ask = namesake.map(|party| format!("Replace the party that is kept as “{}” ({})?", party.name, party.heroes));
    html! { button data-post={ (url) "/keep-party" } data-confirm=[ask] { "Keep this party" } }
}

/// For the first page, beside the other ways to start a table.
pub fn section(parties: &[KeptParty]) -> Markup {
    html! {
        @if !parties.is_empty() { h3.label { "With a party that you kept" } }
        @for KeptParty { number, name, heroes } in parties {
            @let url = format!("/parties/{number}");
            @let items = html! {
                button.danger data-post={ (url) "/delete" } data-confirm={ "Delete the kept party “" (name) "”? Its tables stay." } { "Delete…" }
            };
            div.card.row id={ "party-" (number) } {
                span.grow { b.serif { (name) } br; small.dim { (heroes) } }
                button data-post={ (url) "/table" } aria-label={ "New table with " (name) } { "New table" }
                (parts::menu(&format!("More for the party {name}"), items))
            }
        }
    }
}

/// For the builder's list, whose values follow `/simulate/party/`.
pub fn options(parties: &[KeptParty]) -> Markup {
    html! { @for party in parties { option value={ "kept/" (party.number) } { (party.name) " (kept)" } } }
}

async fn keep(_: Host, GmVisit(visit): GmVisit) -> Result<StatusCode> {
    let kept = visit.with(|saved, _, visit| {
        let heroes: Vec<_> = saved.table().heroes().into_iter().map(|hero| hero.name).collect();
        let (AnyTable::Fifth(table), false) = (saved.table(), heroes.is_empty()) else {
            return Err(WebError::not_found("this table has no fifth-edition heroes to keep"));
        };
        Ok(visit.app.store.keep_party(&saved.header().name, &heroes.join(", "), &table.state().party().to_string())?)
    });
    kept.await.map(|()| StatusCode::NO_CONTENT)
}

fn find(app: &App, number: i64) -> Result<(String, String)> {
    app.store.party(number)?.ok_or_else(|| WebError::not_found("that party has been deleted or replaced; look again"))
}

async fn new_table(_: Host, State(app): State<App>, Path(number): Path<i64>) -> Result<Reply> {
    app.blocking(move |app| {
        let (name, fight) = find(app, number)?;
        Ok(Reply::Redirect(table::path(&app.create_table(&fight, &name, &Secret::random())?.id, Role::Gm)))
    })
    .await
}

async fn for_the_builder(_: Host, State(app): State<App>, Path(number): Path<i64>) -> Result<Json<Value>> {
    app.blocking(move |app| Ok(Json(serde_json::from_str(&find(app, number)?.1).map_err(TableError::from)?))).await
}

async fn delete(_: Host, State(app): State<App>, Path(number): Path<i64>) -> Result<StatusCode> {
    app.blocking(move |app| Ok(app.store.delete_party(number)?)).await.map(|()| StatusCode::NO_CONTENT)
}
