//! Pages to print: cards, and the players' reference.

use axum::extract::{Query, State};
use axum::response::Html;
use buckler_statblock::{Card, bestiary};

use super::fifth;
use super::shelf::{self, Key, Shelf};
use crate::handouts;
use crate::web::auth::Host;
use crate::web::visit::GmVisit;
use crate::web::{App, Result, WebError};

/// The cards of each `monster`, or else of those that match `query` on `shelf`.
pub(super) async fn cards(
    _: Host,
    State(app): State<App>,
    Query(asked): Query<Vec<(String, String)>>,
) -> Result<Html<String>> {
    app.blocking(move |app| {
        let all =
            |name: &'static str| asked.iter().filter(move |(key, _)| key == name).map(|(_, value)| value.as_str());
        let rules = all("rules").next().map_or(Ok(app.defaults.rules.unwrap_or_default()), str::parse);
        let rules = rules.map_err(|error| WebError::invalid("bad_request", error))?;
        let keys = all("monster")
            .map(|key| Key::try_from(key.to_owned()).map_err(|error| WebError::invalid("bad_request", error)));
        let mut keys: Vec<_> = keys.collect::<Result<_>>()?;
        if keys.is_empty() {
            let (library, shelf) = (shelf::library(&app.store)?, Shelf::named(all("shelf").next().unwrap_or_default()));
            keys.extend(
                shelf.search(&library, all("query").next().unwrap_or_default()).into_iter().map(|(key, _)| key),
            );
        }
        // One that was deleted since the link was made does not keep the others from printing.
        let (monsters, missing): (Vec<_>, Vec<_>) =
            keys.iter().map(|key| key.find(&app.store)).partition(Result::is_ok);
        let monsters: Vec<_> =
            if monsters.is_empty() { missing } else { monsters }.into_iter().collect::<Result<_>>()?;
        let cards: Vec<_> = monsters.iter().map(|monster| Card::new(monster, rules)).collect();
        let credit = if keys.iter().all(|key| key.is_own) { "" } else { bestiary::NOTICE };
        Ok(Html(Card::page(&format!("Cards for {}", rules.title()), &cards, credit)))
    })
    .await
}

pub(super) async fn table_cards(GmVisit(visit): GmVisit) -> Result<Html<String>> {
    visit.with(|saved, _, _| Ok(Html(handouts::cards(&saved.header().name, fifth(saved)?)))).await
}

pub(super) async fn reference(GmVisit(visit): GmVisit) -> Result<Html<String>> {
    visit.with(|saved, _, _| Ok(Html(handouts::reference(&saved.header().name, fifth(saved)?)))).await
}
