//! The routes of a table's pages. Each role has a page, its body, a request that wakes it, and a place for commands.

use axum::Router;
use axum::extract::{Path, Query, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use maud::{Markup, html};
use serde::Deserialize;
use serde_json::Value;

use super::{Draft, Drawn, Page, Reply, Visitor, invite, join, layout, offers, parts};
use crate::store::recovery::Recovered;
use crate::store::saved::{LONGEST_NAME, Saved};
use crate::table::Viewer;
use crate::web::auth::{Credentials, Host};
use crate::web::body::Body;
use crate::web::visit::{GmVisit, Role, Visit};
use crate::web::{App, Result, WebError, api, games, stream};

pub fn routes() -> Router<App> {
    Router::new()
        .route("/t/{id}", get(enter))
        .route("/t/{id}/seat", get(seat))
        .route("/t/{id}/{role}", get(page))
        .route("/t/{id}/{role}/body", post(body))
        .route("/t/{id}/{role}/wake", post(stream::wake))
        .route("/t/{id}/{role}/commands", post(command))
        .route("/t/{id}/rename", post(api::rename))
        .route("/t/{id}/export", get(export))
        .route("/t/{id}/delete", post(api::delete))
        .route("/t/{id}/recover", post(recover))
        .route("/t/{id}/recovered", get(recovered))
}

pub fn path(id: &str, role: Role) -> String {
    format!("/t/{id}/{}", role.word())
}

async fn enter(State(app): State<App>, Path(id): Path<String>, credentials: Credentials) -> Result<Redirect> {
    let visit = app.visit(&id, credentials, &[Role::Gm, Role::Seat, Role::Join]).await?;
    Ok(Redirect::to(&path(&id, visit.role)))
}

/// A phone whose seat was freed goes back to choose one, if its invitation still stands.
pub async fn seat(
    State(app): State<App>,
    Path(id): Path<String>,
    credentials: Credentials,
    headers: HeaderMap,
) -> Result<Response> {
    match app.visit(&id, credentials, &[Role::Seat, Role::Join]).await? {
        visit if visit.role == Role::Seat => page(visit, headers).await,
        _ => Ok(Redirect::to(&path(&id, Role::Join)).into_response()),
    }
}

pub async fn page(mut visit: Visit, headers: HeaderMap) -> Result<Response> {
    let cookie = (visit.role == Role::Join).then(|| visit.credentials.enrol_phone(&headers)).flatten();
    let markup = visit.with(|saved, viewer, visit| {
        if visit.role == Role::Gm {
            visit.app.lobby.lead_to(&visit.room.id);
        }
        let Drawn { body, assets } = draw(saved, viewer, visit, &Draft::default());
        let class = if visit.role == Role::Gm { "gm" } else { "" };
        Ok(Page::new(&saved.header().name)
            .assets(assets)
            .at_table(&path(&visit.room.id, visit.role), class)
            .render(body))
    });
    match markup.await {
        Err(error) if error.code == "damaged_table" && visit.role == Role::Gm => {
            Ok((StatusCode::CONFLICT, damaged(&visit.room.id)).into_response())
        }
        markup => Ok((cookie.map(|cookie| [cookie]), markup?).into_response()),
    }
}

async fn body(visit: Visit, Body(draft): Body<Draft>) -> Result<Markup> {
    visit.pace().await?;
    if visit.role != Role::Gm {
        // Every phone asks after every command. Its page is small, and needs nothing from the disk.
        return visit.room.read(&visit.app, |saved| Ok(draw(saved, &visit.viewer(saved)?, &visit, &draft).body)).await;
    }
    visit.with(move |saved, viewer, visit| Ok(draw(saved, viewer, visit, &draft).body)).await
}

fn draw(saved: &Saved, viewer: &Viewer, visit: &Visit, draft: &Draft) -> Drawn {
    let (name, url) = (saved.header().name.as_str(), &format!("/t/{}", visit.room.id));
    if visit.role == Role::Join {
        let body = html! { (join::choices(saved, visit, url)) (offers::dialog(saved, draft, url)) };
        return Drawn { body, assets: &["sheets.js"] };
    }
    let mut drawn = games::draw(saved.table(), &Visitor { viewer, name, url, draft, store: &visit.app.store });
    if visit.role == Role::Gm {
        drawn.body = html! {
            (drawn.body)
            (offers::for_gm(saved, url))
            (rename_dialog("rename-table", url, name))
            (invite::dialog(saved, visit, draft, url))
        };
    }
    drawn
}

pub fn rename_dialog(id: &str, url: &str, name: &str) -> Markup {
    let form = html! {
        form.stack data-post={ (url) "/rename" } {
            (parts::field("Name of the table", html! { input name="name" value=(name) required maxlength=(LONGEST_NAME); }))
            button.primary { "Rename" }
        }
    };
    parts::dialog(id, "Rename the table", form)
}

async fn command(visit: Visit, headers: HeaderMap, Body(command): Body<Value>) -> Result<StatusCode> {
    let submitted = visit.submit(&headers, command, |_, _, _| Ok(StatusCode::NO_CONTENT)).await;
    submitted.map_err(WebError::in_plain_words)
}

async fn export(GmVisit(visit): GmVisit) -> Result<impl IntoResponse> {
    let (id, text) = (visit.room.id.clone(), visit.export().await?);
    let name = visit.app.blocking(move |app| Ok(app.store.header(&id)?.map(|header| header.name))).await?;
    let name = name.unwrap_or_default().to_lowercase();
    let file_name = |is_kept: fn(char) -> bool| {
        let words = name.split(|c: char| !is_kept(c)).filter(|word| !word.is_empty());
        words.chain(["table.json"]).collect::<Vec<_>>().join("-")
    };
    let plain = file_name(|c| c.is_ascii_alphanumeric());
    let whole = file_name(|c| !c.is_whitespace() && !c.is_ascii_punctuation());
    let whole: String = form_urlencoded::byte_serialize(whole.as_bytes()).collect();
    let attachment = format!("attachment; filename=\"{plain}\"; filename*=UTF-8''{whole}");
    Ok(([(header::CONTENT_TYPE, "application/json".to_owned()), (header::CONTENT_DISPOSITION, attachment)], text))
}

/// What the host is shown in the place of a damaged table.
fn damaged(id: &str) -> Markup {
    let offer = html! {
        p { "Part of what was saved of this table cannot be read. Nothing has been changed." }
        p { "Buckler can bring it back as it stood just before the damage, with the same links and seats. It keeps a copy of the whole among the backups." }
        button.primary data-post={ "/t/" (id) "/recover" } { "Recover the table" }
        a.button href="/" { "First page" }
    };
    layout::notice("This table is damaged", offer)
}

async fn recover(_: Host, visit: Visit) -> Result<Reply> {
    Ok(Reply::Redirect(recovered_path(&visit.room.id, &visit.recover().await?)))
}

/// The page that says how much of a table was recovered.
pub fn recovered_path(id: &str, Recovered { kept, lost, .. }: &Recovered) -> String {
    format!("/t/{id}/recovered?kept={kept}&lost={lost}")
}

#[derive(Deserialize)]
struct Counts {
    kept: usize,
    lost: usize,
}

async fn recovered(GmVisit(visit): GmVisit, Query(Counts { kept, lost }): Query<Counts>) -> Markup {
    let said = html! {
        p { (Recovered { kept, lost, copy: None }) }
        a.button.primary href=(path(&visit.room.id, Role::Gm)) { "Go to the table" }
    };
    layout::notice("Recovered", said)
}
