//! The routes that scripts rely on. `openapi.rs` describes each one.

use axum::extract::{Path, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::auth::Host;
use super::body::{Body, Text};
use super::visit::{GmVisit, Visit, hero_name};
use super::{App, Result, openapi, stream};
use crate::games::View;
use crate::store::saved::{Created, Saved};
use crate::store::tables::Listing;
use crate::store::token::Token;
use crate::table::{CombatantId, Report, Viewer};

pub fn routes() -> Router<App> {
    Router::new()
        .route("/api/openapi.json", get(async || Json(openapi::document())))
        .route("/api/tables", get(list).post(create))
        .route("/api/imports", post(import))
        .route("/api/tables/{id}", get(view).patch(rename).delete(delete))
        .route("/api/tables/{id}/stream", get(stream::views))
        .route("/api/tables/{id}/commands", post(command))
        .route("/api/tables/{id}/export", get(export))
        .route("/api/tables/{id}/invitation", post(renew_invitation))
        .route("/api/tables/{id}/seats", get(seats).delete(free_seats))
        .route("/api/tables/{id}/seats/{hero}", post(issue_seat).delete(free_seat))
}

#[derive(Serialize, JsonSchema)]
pub struct Tables {
    /// The latest played first.
    tables: Vec<Listing>,
}

/// The sender's view after a command.
#[derive(Serialize, JsonSchema)]
pub struct Answer {
    #[serde(flatten)]
    view: View,
    /// What an `amend`, a `strike_out` or a `veto` changed, or would change.
    #[serde(skip_serializing_if = "Option::is_none")]
    report: Option<Report>,
}

#[derive(Deserialize, JsonSchema)]
pub struct Renaming {
    pub name: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Seating {
    /// The path at which a phone can claim a free seat.
    invitation: String,
    /// The path of the read-only shared screen.
    screen: String,
    seats: Vec<Place>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "SeatStatus")]
struct Place {
    hero: CombatantId,
    name: String,
    claimed: bool,
}

#[derive(Serialize, JsonSchema)]
pub struct SeatToken {
    token: String,
}

async fn list(_: Host, State(app): State<App>) -> Result<Json<Tables>> {
    app.blocking(|app| Ok(Json(Tables { tables: app.store.tables()? }))).await
}

async fn create(_: Host, State(app): State<App>, Text(fight): Text) -> Result<(StatusCode, Json<Created>)> {
    app.blocking(move |app| Ok((StatusCode::CREATED, Json(app.create_table(&fight, "")?)))).await
}

async fn import(_: Host, State(app): State<App>, Text(export): Text) -> Result<(StatusCode, Json<Created>)> {
    app.blocking(move |app| Ok((StatusCode::CREATED, Json(app.store.import(&export, app.new_seed())?)))).await
}

async fn view(visit: Visit) -> Result<Response> {
    visit.with(|saved, viewer, _| Ok(Json(saved.table().view(viewer)).into_response())).await
}

async fn command(visit: Visit, headers: HeaderMap, Body(command): Body<Value>) -> Result<Response> {
    let answer = |saved: &Saved, viewer: &Viewer, report| {
        Ok(Json(Answer { view: saved.table().view(viewer), report }).into_response())
    };
    visit.submit(&headers, command, answer).await
}

pub async fn rename(GmVisit(visit): GmVisit, Body(Renaming { name }): Body<Renaming>) -> Result<StatusCode> {
    visit.with(move |saved, _, _| Ok(saved.rename(&name)?)).await.map(done)
}

async fn delete(_: Host, visit: Visit) -> Result<StatusCode> {
    visit.room.delete(&visit.app).await.map(done)
}

async fn export(GmVisit(visit): GmVisit) -> Result<impl IntoResponse> {
    Ok(([(header::CONTENT_TYPE, "application/json")], visit.export().await?))
}

async fn seats(GmVisit(visit): GmVisit) -> Result<Json<Seating>> {
    visit
        .with(|saved, _, _| {
            let heroes = saved.table().heroes().into_iter();
            Ok(Json(Seating {
                invitation: saved.header().invitation_path(),
                screen: saved.header().screen_path(),
                seats: heroes
                    .map(|hero| Place { claimed: saved.is_claimed(&hero.id), hero: hero.id, name: hero.name })
                    .collect(),
            }))
        })
        .await
}

async fn renew_invitation(GmVisit(visit): GmVisit) -> Result<Json<Seating>> {
    visit.renew_invitation().await?;
    seats(GmVisit(visit)).await
}

async fn issue_seat(GmVisit(visit): GmVisit, Path((_, hero)): Path<(String, CombatantId)>) -> Result<Json<SeatToken>> {
    visit
        .with(move |saved, _, _| {
            hero_name(saved, &hero)?;
            let token = Token::random();
            saved.seat(hero, token.hash())?;
            Ok(Json(SeatToken { token: token.reveal().to_owned() }))
        })
        .await
}

async fn free_seat(GmVisit(visit): GmVisit, Path((_, hero)): Path<(String, CombatantId)>) -> Result<StatusCode> {
    visit
        .with(move |saved, _, _| hero_name(saved, &hero).and_then(|_| Ok(saved.free_seats(Some(&hero))?)))
        .await
        .map(done)
}

async fn free_seats(GmVisit(visit): GmVisit) -> Result<StatusCode> {
    visit.with(|saved, _, _| Ok(saved.free_seats(None)?)).await.map(done)
}

fn done((): ()) -> StatusCode {
    StatusCode::NO_CONTENT
}
