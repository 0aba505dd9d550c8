//! The list of monsters, searched as the GM types, and the card of the chosen one.

use axum::Json;
use axum::extract::State;
use axum::http::header;
use axum::response::IntoResponse;
use buckler_rules::d20::{Edition, RuleSet};
use buckler_statblock::{Card, Monster, bestiary};
use maud::{Markup, html};
use serde::Deserialize;
use serde_json::json;

use super::shelf::{self, Key};
use super::{Errand, add, card, counted, link};
use crate::web::auth::Host;
use crate::web::body::Body;
use crate::web::pages::{Draft, Reply, parts};
use crate::web::{App, Result};

/// More rows than this would only slow the typing.
const MOST_ROWS: usize = 400;
/// A link to print more cards than this, one by one, would be too long.
const MOST_PICKED: usize = 100;

pub(super) async fn page(errand: Errand, State(app): State<App>) -> Result<Markup> {
    app.blocking(move |app| Ok(errand.page("Bestiary", "/bestiary/body", draw(app, &errand, &Draft::default())?))).await
}

pub(super) async fn body(errand: Errand, State(app): State<App>, Body(draft): Body<Draft>) -> Result<Markup> {
    app.blocking(move |app| draw(app, &errand, &draft)).await
}

/// What the GM has asked to see.
struct View {
    query: String,
    /// `None` is the library alone.
    edition: Option<Edition>,
    rules: RuleSet,
    picked: Vec<Key>,
}

impl View {
    fn print(&self, what: impl IntoIterator<Item = (&'static str, String)>) -> String {
        link("/bestiary/cards", [("rules", self.rules.to_string())].into_iter().chain(what))
    }
}

fn draw(app: &App, errand: &Errand, draft: &Draft) -> Result<Markup> {
    let own_rules = draft.get("rules").filter(|_| errand.table_name.is_none());
    let view = View {
        query: draft.get("query").unwrap_or_default(),
        edition: draft.get::<String>("shelf").map_or(Some(errand.edition), |shelf| shelf.parse().ok()),
        rules: own_rules.unwrap_or(errand.rules),
        picked: draft.get("picked").unwrap_or_default(),
    };
    let library = shelf::library(&app.store)?;
    let found = shelf::search(&library, view.edition, &view.query);

    // On a wide screen the best match shows until another is chosen; a phone opens a card only when asked.
    let linked =
        errand.asked.monster.clone().filter(|_| view.query.is_empty() && draft.get::<bool>("closed").is_none());
    let chosen = draft.get::<Key>("chosen").filter(|key| found.iter().any(|(other, _)| other == key)).or(linked);
    let chosen = chosen.and_then(|key| Some((key.find(&app.store).ok()?, key)));
    let shown =
        chosen.as_ref().map(|(monster, key)| (key, &**monster)).or(found.first().map(|(key, monster)| (key, *monster)));
    let tables = add::tables(app)?;

    Ok(html! {
        (errand.heading("Bestiary", html! { a.button href="/bestiary/stonetop" { "Stonetop monsters" } a.button.primary href=(errand.link("/bestiary/import", None)) { "Import stat blocks…" } }))
        div.browse.opened[chosen.is_some()] {
            section.stack aria-label="Monsters" {
                (search_fields(errand, &view))
                (summary(&view, found.len(), &library))
                ul.plain.monsters {
                    @for (key, monster) in found.iter().take(MOST_ROWS) { (row(key, monster, shown.is_some_and(|(shown, _)| shown == key), &view)) }
                }
            }
            @if let Some((key, monster)) = shown {
                section.stack aria-label="Card" {
                    button.back data-clear="chosen" data-set=(json!({ "closed": true })) { "‹ All monsters" }
                    (add::form(errand, &tables, add::Joiner::Monster(monster), true))
                    (card(monster, view.rules))
                    (card_buttons(errand, &view, key))
                }
            }
        }
        @if let Some(id) = &errand.asked.table {
            div.row.wrap {
                span.dim { "To play this table on paper:" }
                a.button target="_blank" href={ "/t/" (id) "/cards" } { "Its monsters' cards" }
                a.button target="_blank" href={ "/t/" (id) "/reference" } { "The players' reference" }
            }
        }
        details.small.dim { summary { "The built-in figures are from the SRD" } @for notice in bestiary::NOTICE.lines() { p { (notice) } } }
    })
}

fn search_fields(errand: &Errand, view: &View) -> Markup {
    let rule_sets = RuleSet::named().chain(Some(view.rules).filter(|own| RuleSet::named().all(|named| named != *own)));
    html! {
        (parts::field("Search by name, type or challenge", html! {
            input type="search" data-draft="query" data-key="/" data-key-label="Search" value=(view.query) placeholder="undead cr 1-3" autocomplete="off";
        }))
        div.fields {
            (parts::field("Show", html! {
                select data-draft="shelf" {
                    @for &edition in Edition::ALL { option value=(edition) selected[view.edition == Some(edition)] { "Yours and " (edition) } }
                    option value="own" selected[view.edition.is_none()] { "Only yours" }
                }
            }))
            @if errand.table_name.is_none() {
                (parts::field("Rule set", html! {
                    select data-draft="rules" { @for rules in rule_sets { option value=(rules) selected[rules == view.rules] { (rules.title()) } } }
                }))
            }
        }
    }
}

fn summary(view: &View, found: usize, library: &[Monster]) -> Markup {
    let missing = view.edition.filter(|_| found == 0).and_then(|edition| bestiary::monster(edition, &view.query).err());
    let shelf = view.edition.map_or("own".to_owned(), |edition| edition.to_string());
    html! {
        div.row.wrap {
            p.grow.dim data-announce {
                (counted(found, "monster"))
                @if found > MOST_ROWS { "; the first " (MOST_ROWS) " are listed" }
            }
            @if !view.picked.is_empty() {
                button.quiet data-clear="picked" { "Untick all" }
                a.button target="_blank" href=(view.print(view.picked.iter().take(MOST_PICKED).map(|key| ("monster", key.to_string())))) {
                    "Print " (counted(view.picked.len().min(MOST_PICKED), "card"))
                }
            } @else if found > 0 {
                @if view.edition.is_none() { a.button.quiet href="/bestiary/export" download { "Export" } }
                a.button.quiet target="_blank" href=(view.print([("shelf", shelf), ("query", view.query.clone())])) { "Print all" }
            }
        }
        @if let Some(missing) = missing.filter(|missing| !missing.nearest.is_empty()) {
            div.row.wrap { "Did you mean" @for name in missing.nearest { button data-search=(name) { (name) } } }
        } @else if view.edition.is_none() && library.is_empty() {
            p.empty { "Monsters that you import are kept here." }
        }
    }
}

fn row(key: &Key, monster: &Monster, is_shown: bool, view: &View) -> Markup {
    let kind = monster.kind.split([',', '(']).next().unwrap_or_default();
    html! {
        li.row.now[is_shown] id={ "monster-" (key.to_string().replace(' ', "_")) } {
            label.check { input type="checkbox" data-pick=(json!({ "picked": key.to_string() })) checked[view.picked.contains(key)] aria-label={ "Print " (key.name) }; }
            button.grow data-set=(json!({ "chosen": key.to_string() })) aria-current=[is_shown.then_some("true")] {
                span.grow { b { (monster.name) } " " @if key.is_own { span.tag.gold { "yours" } } small.dim { (kind) } }
                @if let Some(challenge) = monster.challenge { span.dim { "CR " (challenge) } }
            }
        }
    }
}

fn card_buttons(errand: &Errand, view: &View, key: &Key) -> Markup {
    html! {
        div.row.wrap {
            a.button target="_blank" href=(view.print([("monster", key.to_string())])) { "Print" }
            a.button href=(errand.link("/bestiary/edit", Some(key))) { @if key.is_own { "Correct…" } @else { "Make your own copy…" } }
            @if key.is_own {
                button.danger data-post="/bestiary/delete" data-command=(json!({ "monster": key.to_string() }))
                    data-confirm={ "Delete “" (key.name) "” from your library? Tables that have it keep their own copy." } { "Delete…" }
            }
        }
    }
}

#[derive(Deserialize)]
pub(super) struct Doomed {
    monster: Key,
}

pub(super) async fn delete(_: Host, State(app): State<App>, Body(Doomed { monster }): Body<Doomed>) -> Result<Reply> {
    app.blocking(move |app| {
        app.store.delete_monster(monster.edition, &monster.name)?;
        Ok(Reply::Notice(format!("{} is out of your library", monster.name)))
    })
    .await
}

/// The whole library, in the JSON that importing reads.
pub(super) async fn export(_: Host, State(app): State<App>) -> Result<impl IntoResponse> {
    let library = app.blocking(|app| shelf::library(&app.store)).await?;
    let cards: Vec<_> = library.iter().map(|monster| Card::new(monster, RuleSet::default())).collect();
    Ok((
        [(header::CONTENT_DISPOSITION, r#"attachment; filename="buckler-library.json""#)],
        Json(json!({ "monsters": cards })),
    ))
}
