//! The list of monsters, searched as the GM types, and the card of the chosen one.

use std::collections::BTreeMap;

use axum::extract::State;
use buckler_rules::d20::{Edition, RuleSet};
use buckler_statblock::{Monster, bestiary};
use maud::{Markup, html};
use serde_json::json;

use super::shelf::{self, Key, Shelf};
use super::{Errand, add, card, counted, link};
use crate::web::body::Body;
use crate::web::pages::{Draft, parts};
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
    shelf: Shelf,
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
    let library = shelf::library(&app.store)?;
    let mut books: BTreeMap<&str, usize> = BTreeMap::new();
    for monster in library.iter().filter(|monster| !monster.book.is_empty()) {
        *books.entry(&monster.book).or_default() += 1;
    }
    let mut view = View {
        query: draft.get("query").unwrap_or_default(),
        shelf: draft.get::<String>("shelf").map_or(Shelf::With(errand.edition), |name| Shelf::named(&name)),
        rules: own_rules.unwrap_or(errand.rules),
        picked: draft.get("picked").unwrap_or_default(),
    };
    // The draft may still name what has been deleted since.
    view.picked.retain(|key| key.find(&app.store).is_ok());
    if matches!(&view.shelf, Shelf::Book(book) if !books.contains_key(book.as_str())) {
        view.shelf = Shelf::Own;
    }
    let found = view.shelf.search(&library, &view.query);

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
                (search_fields(errand, &view, &books))
                (summary(&view, found.len(), &library))
                ul.plain.results {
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

fn search_fields(errand: &Errand, view: &View, books: &BTreeMap<&str, usize>) -> Markup {
    let rule_sets = RuleSet::named().chain(Some(view.rules).filter(|own| RuleSet::named().all(|named| named != *own)));
    html! {
        (parts::field("Search by name, type or challenge", html! {
            input type="search" data-draft="query" data-key="/" data-key-label="Search" value=(view.query) placeholder="undead cr 1-3" autocomplete="off";
        }))
        div.fields {
            (parts::field("Show", html! {
                select data-draft="shelf" {
                    @for &edition in Edition::ALL { option value=(edition) selected[view.shelf == Shelf::With(edition)] { "Yours and " (edition) } }
                    option value=(Shelf::Own) selected[view.shelf == Shelf::Own] { "Only yours" }
                    @for (book, count) in books {
                        @let shelf = Shelf::Book((*book).to_owned());
                        option value=(shelf) selected[view.shelf == shelf] { (book) " (" (count) ")" }
                    }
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
    let missing =
        view.shelf.edition().filter(|_| found == 0).and_then(|edition| bestiary::monster(edition, &view.query).err());
    let ticked: Vec<_> = view.picked.iter().filter(|key| key.is_own).map(Key::to_string).collect();
    html! {
        div.row.wrap {
            p.grow.dim data-announce {
                (counted(found, "monster"))
                @if found > MOST_ROWS { "; the first " (MOST_ROWS) " are listed" }
            }
            @if !view.picked.is_empty() {
                button.quiet data-clear="picked" { "Untick all" }
                @if !ticked.is_empty() { (delete_button(&json!({ "monsters": ticked }), &counted(ticked.len(), "ticked monster"), "Delete ticked…")) }
                a.button target="_blank" href=(view.print(view.picked.iter().take(MOST_PICKED).map(|key| ("monster", key.to_string())))) {
                    "Print " (counted(view.picked.len().min(MOST_PICKED), "card"))
                }
            } @else if found > 0 {
                @match &view.shelf {
                    Shelf::With(_) => {}
                    Shelf::Own => a.button.quiet href="/bestiary/export" download { "Export" },
                    Shelf::Book(book) => (delete_button(&json!({ "book": book }), &format!("every monster of “{book}”"), "Delete the book…")),
                }
                a.button.quiet target="_blank" href=(view.print([("shelf", view.shelf.to_string()), ("query", view.query.clone())])) { "Print all" }
            }
        }
        @if let Some(missing) = missing.filter(|missing| !missing.nearest.is_empty()) {
            div.row.wrap { "Did you mean" @for name in missing.nearest { button data-search=(name) { (name) } } }
        } @else if view.shelf == Shelf::Own && library.is_empty() {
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
                span.grow { b { (monster.name) } " " @if key.is_own { span.tag.gold { "yours, " (key.edition) } } small.dim { (kind) } }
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
                (delete_button(&json!({ "monsters": [key.to_string()] }), &format!("“{}”", key.name), "Delete…"))
            }
        }
    }
}

fn delete_button(deletion: &serde_json::Value, what: &str, label: &str) -> Markup {
    html! {
        button.danger data-post="/bestiary/delete" data-command=(deletion)
            data-confirm={ "Delete " (what) " from your library? Tables keep their own copies." } { (label) }
    }
}
