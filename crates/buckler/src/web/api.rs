//! The routes that scripts rely on. One list of them makes both the router and the API's document.

use axum::extract::{Path, State};
use axum::http::{HeaderMap, Method, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::{Json, Router};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::auth::Host;
use super::body::{self, Body, Text};
use super::openapi::{self, AnyCommand, AnyFight, ExportedTable, Route, Who};
use super::visit::{GmVisit, Visit, hero_name};
use super::{App, Result, stream};
use crate::games::View;
use crate::store::recovery::Recovered;
use crate::store::saved::{Created, Saved};
use crate::store::tables::Listing;
use crate::store::token::Token;
use crate::table::{CombatantId, Entry, Report, Viewer};

fn all() -> Vec<Route> {
    const TABLE: &str = "/api/tables/{id}";
    const SEATS: &str = "/api/tables/{id}/seats";
    const SEAT: &str = "/api/tables/{id}/seats/{hero}";
    vec![
        Route::new(Method::GET, "/api/openapi.json", document)
            .named("get_document", Who::Anyone, "This document")
            .gives::<Value>(200),
        Route::new(Method::GET, "/api/tables", list)
            .named("list_tables", Who::Host, "List the tables")
            .gives::<Tables>(200),
        Route::new(Method::POST, "/api/tables", create)
            .named("create_table", Who::Host, "Make a table of a fight")
            .takes::<AnyFight>()
            .with_idempotency_key()
            .gives::<Created>(201),
        Route::new(Method::POST, "/api/imports", import)
            .named("import_table", Who::Host, "Make a table of an export")
            .takes_an_export()
            .with_idempotency_key()
            .gives::<Created>(201),
        Route::new(Method::GET, TABLE, view).named("get_view", Who::GmOrSeat, "The asker's view").gives::<View>(200),
        Route::new(Method::PATCH, TABLE, rename).named("rename_table", Who::Gm, "Rename the table").takes::<Renaming>(),
        Route::new(Method::DELETE, TABLE, delete).named("delete_table", Who::Host, "Delete the table"),
        Route::new(Method::GET, "/api/tables/{id}/stream", stream::views)
            .named("stream_views", Who::GmOrSeat, "Events named `view`: at once, then at each change")
            .streams::<View>(),
        Route::new(Method::POST, "/api/tables/{id}/commands", command)
            .named("send_command", Who::GmOrSeat, "One command, answered once it is on disk")
            .takes::<AnyCommand>()
            .with_idempotency_key()
            .gives::<Answer>(200),
        Route::new(Method::GET, "/api/tables/{id}/log", log)
            .named("get_log", Who::Gm, "The whole log")
            .gives::<Log>(200),
        Route::new(Method::GET, "/api/tables/{id}/export", export)
            .named("export_table", Who::Gm, "The whole table as one file")
            .gives::<ExportedTable>(200),
        Route::new(Method::POST, "/api/tables/{id}/recovery", recover)
            .named("recover_table", Who::Host, "Bring a damaged table back, up to the damage")
            .gives::<Recovered>(200),
        Route::new(Method::POST, "/api/tables/{id}/invitation", renew_invitation)
            .named("renew_invitation", Who::Gm, "Renew the invitation and the shared screen's link")
            .gives::<Seating>(200),
        Route::new(Method::GET, SEATS, seats)
            .named("list_seats", Who::Gm, "The invitation, and which seats are claimed")
            .gives::<Seating>(200),
        Route::new(Method::DELETE, SEATS, free_seats).named("free_seats", Who::Gm, "Free every seat"),
        Route::new(Method::POST, SEAT, issue_seat)
            .named("issue_seat", Who::Gm, "A new token for a hero, which ends the old one")
            .gives::<SeatToken>(200),
        Route::new(Method::DELETE, SEAT, free_seat).named("free_seat", Who::Gm, "Free a hero's seat"),
    ]
}

pub fn routes() -> Router<App> {
    all().into_iter().fold(Router::new(), |router, route| router.route(route.path, route.handler))
}

async fn document() -> Json<Value> {
    Json(openapi::document(all()))
}

#[derive(Serialize, JsonSchema)]
struct Log {
    /// Newest first.
    log: Vec<Entry>,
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

async fn create(_: Host, State(app): State<App>, headers: HeaderMap, Text(fight): Text) -> Result<impl IntoResponse> {
    app.blocking(move |app| app.create_table(&fight, "", &app.secret_for(&headers, &fight))).await.map(created)
}

async fn import(_: Host, State(app): State<App>, headers: HeaderMap, Text(export): Text) -> Result<impl IntoResponse> {
    body::check_size(&export)?;
    let import = move |app: &App| Ok(app.store.import(&export, app.new_seed(), &app.secret_for(&headers, &export))?);
    app.blocking(import).await.map(created)
}

fn created(table: Created) -> (StatusCode, Json<Created>) {
    (StatusCode::CREATED, Json(table))
}

async fn log(GmVisit(visit): GmVisit) -> Result<Json<Log>> {
    visit.with(|saved, _, _| Ok(Json(Log { log: saved.table().log(usize::MAX) }))).await
}

async fn recover(_: Host, visit: Visit) -> Result<Json<Recovered>> {
    visit.recover().await.map(Json)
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

pub async fn delete(_: Host, visit: Visit) -> Result<StatusCode> {
    visit.delete().await.map(done)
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
