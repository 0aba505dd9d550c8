//! The route that reads a dropped character sheet.

use axum::extract::{FromRequest, Request};
use axum::routing::post;
use axum::{Json, Router};
use buckler_rules::d20::Edition;
use buckler_statblock::Error;
use serde::{Deserialize, Serialize};

use crate::games::fifth::Imported;
use crate::web::body::{Body, FromPlayer, Upload};
use crate::web::visit::{Role, Visit};
use crate::web::{App, Result, WebError};

const MOST_HEROES: usize = 12;

pub fn routes() -> Router<App> {
    Router::new().route("/t/{id}/{role}/sheets/read", post(read))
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
