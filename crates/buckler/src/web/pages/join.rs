//! The player's way in: scan, tap your name, play. And the shared screen's.

use axum::Router;
use axum::extract::{Path, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{AppendHeaders, IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use maud::{Markup, html};
use serde::Deserialize;
use serde_json::json;

use super::{Reply, handover, layout, offers, parts, table};
use crate::store::saved::Saved;
use crate::table::CombatantId;
use crate::web::auth::{self, Credentials};
use crate::web::body::Body;
use crate::web::visit::{Role, Visit, heroes_held};
use crate::web::{App, Result, WebError};

pub fn routes() -> Router<App> {
    Router::new()
        .route("/j/{code}", get(invited))
        .route("/s/{code}", get(shared_screen))
        .route("/t/{id}/{role}/claim", post(claim))
        .route("/t/{id}/{role}/leave", post(leave))
}

async fn invited(
    State(app): State<App>,
    Path(code): Path<String>,
    credentials: Credentials,
    headers: HeaderMap,
) -> Result<Response> {
    if !app.lobby.opens_to(&code.to_lowercase()) {
        return enter_by_code(app, &code, Role::Join, credentials, headers).await;
    }
    let open = app.blocking(|app| Ok(app.lobby.table().map(|id| app.store.header(&id)).transpose()?.flatten())).await?;
    let waiting =
        || layout::notice("Nearly there", html! { p { "This page will move on as soon as the GM opens a table." } });
    Ok(match open {
        Some(table) => Redirect::to(&table.invitation_path()).into_response(),
        None => ([(header::REFRESH, "2")], waiting()).into_response(),
    })
}

async fn shared_screen(
    State(app): State<App>,
    Path(code): Path<String>,
    credentials: Credentials,
    headers: HeaderMap,
) -> Result<Response> {
    enter_by_code(app, &code, Role::Screen, credentials, headers).await
}

/// The code stays in the address, so that the page can be bookmarked or moved out of a scanner's own browser.
async fn enter_by_code(
    app: App,
    code: &str,
    role: Role,
    mut credentials: Credentials,
    headers: HeaderMap,
) -> Result<Response> {
    let code = code.to_lowercase();
    let sought = code.clone();
    let id = app.blocking(move |app| Ok(app.store.table_with_code(&sought)?)).await?;
    let id =
        id.ok_or_else(|| WebError::unauthorized("this link has ended or is mistyped; ask the GM for the new one"))?;
    credentials.add(&app, &code);
    let visit = app.visit(&id, credentials, &[role]).await?;
    let cookie = auth::cookie(&headers, role.word(), &code, &format!("/t/{id}"));
    Ok((AppendHeaders([cookie]), table::page(visit, headers).await?).into_response())
}

pub fn choices(saved: &Saved, Visit { app, room, credentials, .. }: &Visit, url: &str) -> Markup {
    let (heroes, mine) = (saved.table().heroes(), heroes_held(saved, credentials));
    html! {
        main.phone {
            div.row { (parts::logo(36)) h1.grow { (saved.header().name) } }
            section.thumb {
                h2 { @if mine.is_empty() { "Who are you?" } @else { "Who else do you play?" } }
                @if heroes.is_empty() {
                    p.empty { "No heroes yet. Yours will show here when the GM adds them." }
                }
                @for hero in &heroes {
                    @let command = json!({ "hero": hero.id });
                    @if mine.contains(&hero.id) {
                        div.card.row id={ "mine-" (hero.id) } {
                            b.grow { (hero.name) } span.tag.good { "yours" }
                            button data-post={ (url) "/join/leave" } data-command=(command) aria-label={ "Give up " (hero.name) } { "Give up" }
                        }
                    } @else {
                        @let taken = saved.is_claimed(&hero.id);
                        button id={ "hero-" (hero.id) } data-post={ (url) "/join/claim" } data-command=(command) disabled[taken] {
                            b { (hero.name) } @if taken { span.tag { "taken" } }
                        }
                    }
                }
                (offers::for_guest(saved, credentials, url))
                @if !mine.is_empty() {
                    a.button.primary href=(handover::seat_path(app, &room.id, credentials.phone)) { "Back to the fight" }
                } @else if heroes.iter().any(|hero| saved.is_claimed(&hero.id)) {
                    p.dim.small { "If yours is taken, the GM can free it under Invite." }
                }
            }
        }
    }
}

#[derive(Deserialize)]
struct Choice {
    hero: CombatantId,
}

async fn claim(visit: Visit, Body(Choice { hero }): Body<Choice>) -> Result<Reply> {
    if visit.role != Role::Join {
        return Err(WebError::forbidden("a seat is claimed with the invitation"));
    }
    let phone =
        visit.credentials.phone.ok_or_else(|| WebError::forbidden("allow cookies for this page, and scan again"))?;
    visit.claim(hero, phone).await?;
    Ok(Reply::Redirect(handover::seat_path(&visit.app, &visit.room.id, Some(phone))))
}

async fn leave(visit: Visit, Body(Choice { hero }): Body<Choice>) -> Result<StatusCode> {
    visit.pace().await?;
    let leave = move |saved: &mut Saved, _: &_, visit: &Visit| {
        if heroes_held(saved, &visit.credentials).contains(&hero) {
            saved.free_seats(Some(&hero))?;
        }
        Ok(StatusCode::NO_CONTENT)
    };
    visit.with(leave).await
}
