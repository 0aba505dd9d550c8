//! The backups on the first page: making one, saving it elsewhere, adding one from there, and restoring one.

use std::path::{Path, PathBuf};

use axum::extract::{Query, State};
use axum::http::header;
use axum::response::IntoResponse;
use axum::routing::{get, post};
use axum::{Extension, Router};
use maud::{Markup, html};
use serde::Deserialize;
use serde_json::json;

use super::Reply;
use super::home::ago;
use crate::store::backup::Backup;
use crate::web::auth::Host;
use crate::web::body::{Body, TakesExports, Upload};
use crate::web::{App, Result, WebError};

pub fn routes() -> Router<App> {
    Router::new()
        .route("/backups/new", post(new))
        .route("/backups/add", post(add).layer(Extension(TakesExports)))
        .route("/backups/file", get(download))
        .route("/backups/restore", post(restore))
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

pub fn section(app: &App) -> Result<Markup> {
    let backups = app.store.folder()?.backups();
    Ok(html! {
        details #backups .card {
            summary { "Backups" }
            div.stack {
                p.dim.small { "A backup holds every table, and your library. Save a copy off this computer too." }
                div.row.wrap {
                    button data-post="/backups/new" { "Back up now" }
                    form data-post="/backups/add" data-instant {
                        label.button { "Add one from a file…" input.unseen type="file" name="file"; }
                    }
                }
                ul.log { @for backup in &backups { (row(backup)) } }
            }
        }
    })
}

fn row(Backup { path, made, bytes }: &Backup) -> Markup {
    let (name, made) = (name_of(path), ago(made.elapsed().map_or(0, |since| since.as_secs() as i64)));
    let question =
        format!("Put every table and the library back as they are in {name}? What is here now is backed up first.");
    let query = form_urlencoded::Serializer::new(String::new()).append_pair("name", &name).finish();
    html! {
        li.row id={ "backup-" (name) } {
            div.grow { (made) " · " (format!("{:.1} MB", *bytes as f64 / 1e6)) br; small.dim { (name) } }
            a.button.quiet href={ "/backups/file?" (query) } download=(name) aria-label={ "Save a copy of " (name) } { "Save" }
            button data-post="/backups/restore" data-command=(json!({ "name": name })) data-confirm=(question)
                aria-label={ "Restore " (name) } { "Restore…" }
        }
    }
}

async fn new(_: Host, State(app): State<App>) -> Result<Reply> {
    let path = app.blocking(|app| Ok(app.store.folder()?.back_up(None)?)).await?;
    Ok(Reply::Notice(format!("Backed up to {}", path.display())))
}

#[derive(Deserialize)]
struct Added {
    file: Upload,
}

async fn add(_: Host, State(app): State<App>, Body(Added { file }): Body<Added>) -> Result<Reply> {
    app.blocking(move |app| Ok(app.store.folder()?.add_backup(&file.bytes)?)).await?;
    Ok(Reply::Notice("It is first in the list, ready to restore.".to_owned()))
}

#[derive(Deserialize)]
struct Chosen {
    name: String,
}

/// Only a name in the list is taken, so none leads out of the folder.
fn find(app: &App, name: &str) -> Result<PathBuf> {
    let mut paths = app.store.folder()?.backups().into_iter().map(|backup| backup.path);
    paths.find(|path| name_of(path) == name).ok_or_else(|| WebError::not_found("that backup is no longer there"))
}

async fn download(_: Host, State(app): State<App>, Query(Chosen { name }): Query<Chosen>) -> Result<impl IntoResponse> {
    let bytes = app.blocking(move |app| std::fs::read(find(app, &name)?).map_err(WebError::internal)).await?;
    Ok(([(header::CONTENT_DISPOSITION, "attachment")], bytes))
}

async fn restore(_: Host, State(app): State<App>, Body(Chosen { name }): Body<Chosen>) -> Result<Reply> {
    app.blocking(move |app| {
        let former = app.restore(&find(app, &name)?)?;
        Ok(Reply::Notice(format!("Restored. What was here before is now {}.", name_of(&former))))
    })
    .await
}
