//! What the page's buttons do: opening a file, keeping, deleting, and sending to a table.

use axum::Json;
use axum::extract::State;
use axum::http::HeaderMap;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::document::FightError;
use crate::games::fifth::{Command, homebrew};
use crate::store::abilities::KeptAbility;
use crate::web::auth::{Credentials, Host};
use crate::web::body::{Body, Upload};
use crate::web::pages::Reply;
use crate::web::visit::Role;
use crate::web::{App, Result, WebError};

fn broken(text: &str) -> impl Fn(FightError) -> WebError {
    |error| WebError::invalid("bad_ability", error.with_line(text))
}

/// A file's `text`, for the editor, where any fault in it can be mended. Of a larger file, only the abilities.
pub(super) async fn open(_: Host, State(app): State<App>, Body(file): Body<Upload>) -> Result<Json<Value>> {
    app.blocking(move |_| {
        // A browser's text box has no carriage returns, and a fault's place is counted in it.
        let text = file.text()?.replace("\r\n", "\n");
        if homebrew::holds_only_abilities(&text) {
            return Ok(Json(json!({ "text": text })));
        }
        let refusal = |error: FightError| format!("Could not open {}: {}", file.name, error.with_line(&text));
        let definitions = homebrew::read(&text).map_err(|error| WebError::invalid("bad_ability", refusal(error)))?;
        Ok(Json(json!({ "text": definitions.iter().map(homebrew::to_toml).collect::<Vec<_>>().join("\n") })))
    })
    .await
}

#[derive(Deserialize)]
pub(super) struct Keeping {
    text: String,
    /// The keys of those that the GM knows will be replaced. Left out, any may be.
    overwrite: Option<Vec<String>>,
    /// The key that it had.
    rename: Option<String>,
}

pub(super) async fn keep(_: Host, State(app): State<App>, Body(asked): Body<Keeping>) -> Result<Reply> {
    app.blocking(move |app| {
        let abilities = KeptAbility::all_in(&asked.text).map_err(broken(&asked.text))?;
        let kept = app.store.kept_abilities()?;
        let is_a_surprise = |new: &&KeptAbility| {
            asked.overwrite.as_ref().is_some_and(|known| !known.contains(&new.key))
                && kept.iter().any(|old| old.key == new.key)
        };
        if let Some(taken) = abilities.iter().find(is_a_surprise) {
            let message = format!("your library has just been given another {}, so nothing was kept", taken.name);
            return Err(WebError::invalid("name_taken", message));
        }
        app.store.keep_abilities(&abilities, asked.rename.as_deref())?;
        Ok(Reply::Notice(match &abilities[..] {
            [only] => format!("{} is in your library", only.name),
            _ => format!("{} abilities are in your library", abilities.len()),
        }))
    })
    .await
}

#[derive(Deserialize)]
pub(super) struct Deletion {
    key: String,
}

pub(super) async fn delete(_: Host, State(app): State<App>, Body(Deletion { key }): Body<Deletion>) -> Result<Reply> {
    app.blocking(move |app| Ok(app.store.delete_ability(&key)?)).await?;
    Ok(Reply::Notice("It is out of your library".into()))
}

#[derive(Deserialize)]
pub(super) struct Sending {
    text: String,
    table: String,
}

pub(super) async fn send(
    _: Host,
    State(app): State<App>,
    credentials: Credentials,
    headers: HeaderMap,
    Body(Sending { text, table }): Body<Sending>,
) -> Result<Reply> {
    let definitions = app.blocking(move |_| homebrew::read(&text).map_err(broken(&text))).await?;
    let Ok([definition]) = <[_; 1]>::try_from(definitions) else {
        return Err(WebError::invalid("bad_ability", "send one ability at a time"));
    };
    let (name, command) = (definition.name.clone(), json!(Command::Define { ability: Box::new(definition) }));
    let visit = app.visit(&table, credentials, &[Role::Gm]).await?;
    let table_name = visit.submit(&headers, command, |saved, _, _| Ok(saved.header().name.clone())).await?;
    Ok(Reply::Notice(format!("{name} is at {table_name}")))
}
