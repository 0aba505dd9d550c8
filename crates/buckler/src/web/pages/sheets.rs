//! The routes behind a dropped character sheet: one reads it, and one seats those that the preview showed.

use axum::extract::{FromRequest, Request};
use axum::http::{HeaderMap, HeaderValue, StatusCode};
use axum::routing::post;
use axum::{Json, Router};
use buckler_rules::d20::Edition;
use buckler_statblock::Error;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::games::fifth::Imported;
use crate::web::body::{Body, FromPlayer, Upload};
use crate::web::visit::{Role, Visit};
use crate::web::{App, Result, WebError};

const MOST_HEROES: usize = 12;

pub fn routes() -> Router<App> {
    Router::new().route("/t/{id}/{role}/sheets/read", post(read)).route("/t/{id}/{role}/sheets/seat", post(seat))
}

#[derive(Deserialize)]
struct Dropped {
    file: Upload,
    /// The table's.
    edition: Edition,
}

#[derive(Serialize)]
struct Read {
    heroes: Vec<Imported>,
}

/// Nothing is stored: the page keeps the heroes in its draft.
async fn read(visit: Visit, mut request: Request) -> Result<Json<Read>> {
    if visit.role == Role::Screen {
        return Err(WebError::forbidden("the shared screen opens no sheets"));
    }
    visit.pace().await?;
    // A player's sheet is as large as anyone's, but they send one at a time.
    let _turn = visit.app.commands.turn(visit.holder).await;
    request.extensions_mut().remove::<FromPlayer>();
    let Body(Dropped { file, edition }) = Body::from_request(request, &()).await?;
    let heroes =
        visit.app.blocking(move |_| heroes(&file.bytes, edition).map_err(|why| WebError::invalid("bad_sheet", why)));
    Ok(Json(Read { heroes: heroes.await? }))
}

fn heroes(bytes: &[u8], edition: Edition) -> Result<Vec<Imported>, String> {
    let none = || "this is not a character sheet from D&D Beyond, Wizards or Foundry".to_owned();
    let import = buckler_statblock::read_with_pdf(bytes).map_err(|error| match error {
        Error::Sheet(fault) => format!("this PDF {fault}"),
        Error::NoStatBlock | Error::Binary => none(),
        error => error.to_string(),
    })?;
    if import.heroes.is_empty() {
        return Err(import.problems.first().map_or_else(none, ToString::to_string));
    }
    let imported = |hero: &buckler_statblock::Hero| {
        let mut imported = Imported::new(hero, edition);
        let other = hero.details.edition.filter(|own| *own != edition);
        imported
            .unread
            .splice(..0, other.map(|own| format!("The sheet is of the {own} rules, and is played by the table's")));
        imported
    };
    Ok(import.heroes.iter().take(MOST_HEROES).map(imported).collect())
}

#[derive(Deserialize)]
struct Seating {
    commands: Vec<Value>,
}

/// Each is an ordinary command with a key of its own, so one that has landed does not land again.
async fn seat(visit: Visit, headers: HeaderMap, Body(Seating { commands }): Body<Seating>) -> Result<StatusCode> {
    for (place, command) in commands.into_iter().enumerate() {
        // The first command moves the moment on.
        let mut own = if place == 0 { headers.clone() } else { HeaderMap::new() };
        let key = headers.get("idempotency-key").and_then(|key| key.to_str().ok());
        if let Some(key) = key.and_then(|key| HeaderValue::try_from(format!("{key}-{place}")).ok()) {
            own.insert("idempotency-key", key);
        }
        visit.submit(&own, command, |_, _, _| Ok(())).await.map_err(WebError::in_plain_words)?;
    }
    Ok(StatusCode::NO_CONTENT)
}
