//! Changes to the library as a whole: deleting, exporting and restoring.

use axum::Json;
use axum::extract::State;
use axum::http::header;
use axum::response::IntoResponse;
use buckler_fifth::language::VERSION;
use buckler_rules::d20::RuleSet;
use buckler_statblock::Card;
use serde::Deserialize;
use serde_json::json;

use super::counted;
use super::shelf::{self, Key, Shelf};
use crate::web::auth::Host;
use crate::web::body::{Body, Text};
use crate::web::pages::{Reply, stonetop};
use crate::web::{App, Result, WebError};

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Deletion {
    monsters: Vec<Key>,
    /// All that were imported with this book.
    book: Option<String>,
}

pub(super) async fn delete(_: Host, State(app): State<App>, Body(asked): Body<Deletion>) -> Result<Reply> {
    app.blocking(move |app| {
        let mut keys = asked.monsters;
        if let Some(book) = asked.book {
            keys.extend(Shelf::Book(book).search(&shelf::library(&app.store)?, "").into_iter().map(|(key, _)| key));
        }
        keys.retain(|key| key.is_own);
        let deleted = app.store.delete_monsters(keys.iter().map(|key| (key.edition, key.name.as_str())))?;
        Ok(Reply::Notice(match &keys[..] {
            [only] => format!("{} is out of your library", only.name),
            _ => format!("Deleted {} from your library", counted(deleted, "monster")),
        }))
    })
    .await
}

/// The whole library, in the JSON that importing reads.
pub(super) async fn export(_: Host, State(app): State<App>) -> Result<impl IntoResponse> {
    let (library, stonetop) =
        app.blocking(|app| Ok((shelf::library(&app.store)?, stonetop::library::as_text(&app.store)?))).await?;
    let abilities = app.blocking(|app| Ok(app.store.abilities()?)).await?;
    let cards: Vec<_> = library.iter().map(|monster| Card::new(monster, RuleSet::default())).collect();
    Ok((
        [(header::CONTENT_DISPOSITION, r#"attachment; filename="buckler-library.json""#)],
        Json(
            json!({ "monsters": cards, "stonetop": stonetop, "language": VERSION, "abilities": abilities.definitions() }),
        ),
    ))
}

/// Saves some of an export's monsters. The page sends an export that is too large to preview in several such parts.
pub(super) async fn restore(_: Host, State(app): State<App>, Text(part): Text) -> Result<Reply> {
    app.blocking(move |app| {
        let import =
            buckler_statblock::read(part.as_bytes()).map_err(|error| WebError::invalid("bad_export", error))?;
        if let Some(problem) = import.problems.iter().find(|problem| problem.is_fatal()) {
            return Err(WebError::invalid("bad_export", problem));
        }
        shelf::save(&app.store, &import.monsters)?;
        Ok(Reply::Notice(format!("Restored {}", counted(import.monsters.len(), "monster"))))
    })
    .await
}
