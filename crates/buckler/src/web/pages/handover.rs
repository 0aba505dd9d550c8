//! Moves a seat to another browser. An iPhone's code scanner has cookies of its own, and gives Safari only the address.
//!
//! So a seat's page has a pass in its address. It is derived from the seat's token, which moving the seat replaces: a
//! pass works once, at one table, and nothing is stored.

use axum::Router;
use axum::extract::{Path, State};
use axum::http::HeaderMap;
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use maud::html;

use super::{Reply, layout, table};
use crate::store::saved::Saved;
use crate::store::token::{self, Secret, TokenHash};
use crate::table::CombatantId;
use crate::web::auth::Credentials;
use crate::web::visit::{Role, hero_name, heroes_held};
use crate::web::{App, Result, WebError};

pub fn routes() -> Router<App> {
    Router::new().route("/t/{id}/pass/{pass}/seat", get(page).post(take_over))
}

/// The address of a phone's page at a table.
pub fn seat_path(app: &App, id: &str, phone: Option<TokenHash>) -> String {
    phone.map_or_else(|| table::path(id, Role::Seat), |phone| format!("/t/{id}/pass/{}/seat", pass(app, id, &phone)))
}

fn pass(app: &App, id: &str, holder: &TokenHash) -> String {
    Secret::of(&[&app.host_token, holder, id.as_bytes()]).code("pass", 16)
}

/// The heroes whose seats this pass moves.
fn heroes_under(app: &App, saved: &Saved, shown: &str) -> Vec<CombatantId> {
    let fits = |holder| token::hash(&pass(app, &saved.header().id, holder)) == token::hash(shown);
    saved.seats().iter().filter(|seat| fits(&seat.token)).map(|seat| seat.hero.clone()).collect()
}

/// The seat's own page, or for a browser with no seat, an offer to move it. A link's preview moves nothing.
async fn page(
    State(app): State<App>,
    Path((id, pass)): Path<(String, String)>,
    mut credentials: Credentials,
    headers: HeaderMap,
) -> Result<Response> {
    let look = |saved: &Saved| {
        let is_seated = !heroes_held(saved, &credentials).is_empty();
        let heroes = if is_seated { Vec::new() } else { heroes_under(&app, saved, &pass) };
        Ok(heroes.iter().flat_map(|hero| hero_name(saved, hero)).collect::<Vec<_>>().join(" and "))
    };
    let names = match app.room(&id).await? {
        Some(room) => room.read(&app, look).await?,
        None => String::new(),
    };
    if names.is_empty() {
        return table::seat(State(app), Path(id), credentials, headers).await;
    }
    let offer = html! {
        p { "You were playing " (names) " in another browser, such as the code scanner's. The seat can move to this one." }
        button.primary data-post={ "/t/" (id) "/pass/" (pass) "/seat" } { "Play " (names) " here" }
        p.dim.small { "If a friend sent you this address, it is their seat. Ask the GM for the invitation." }
    };
    let cookie = credentials.enrol_phone(&headers);
    Ok((cookie.map(|cookie| [cookie]), layout::notice("Carry on here?", offer)).into_response())
}

async fn take_over(
    State(app): State<App>,
    Path((id, pass)): Path<(String, String)>,
    credentials: Credentials,
) -> Result<Reply> {
    let ended = || WebError::unauthorized("this address has been used, or its seat freed; scan the GM's QR code");
    let phone = credentials.phone.ok_or_else(|| WebError::forbidden("allow cookies for this page, and reload it"))?;
    let room = app.room(&id).await?.ok_or_else(ended)?;
    let hand_over = move |saved: &mut Saved, app: &App| {
        for hero in heroes_under(app, saved, &pass) {
            saved.seat(hero, phone)?;
        }
        if heroes_held(saved, &credentials).is_empty() { Err(ended()) } else { Ok(()) }
    };
    room.with(&app, hand_over).await?;
    Ok(Reply::Redirect(seat_path(&app, &id, Some(phone))))
}
