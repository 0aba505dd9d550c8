//! The first page: the saved tables, and the ways to start one.

use std::path::Path;
use std::time::Duration;

use axum::extract::State;
use axum::http::StatusCode;
use axum::routing::{get, post};
use axum::{Extension, Json, Router};
use buckler_rules::d20::{Edition, RuleSet};
use maud::{Markup, html};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Draft, Page, Reply, backups, layout, parties, parts, table};
use crate::dropped::{Dropped, UNKNOWN};
use crate::games::{AnyTable, fifth::Fifth};
use crate::store::parties::KeptParty;
use crate::store::saved::{Created, LONGEST_NAME};
use crate::store::tables::Listing;
use crate::store::token::Secret;
use crate::table::Game;
use crate::web::auth::{Credentials, Host};
use crate::web::body::{Body, TakesExports, Text, Upload, check_size};
use crate::web::games::GAMES;
use crate::web::visit::{GmVisit, Role};
use crate::web::{App, Result, WebError, table_name};

pub fn routes() -> Router<App> {
    Router::new()
        .route("/", get(page))
        .route("/tables/body", post(body))
        .route("/tables/new", post(new))
        .route("/tables/sample", post(sample))
        .route("/t/{id}/same-party", post(same_party))
        .route("/tables/open", post(open).layer(Extension(TakesExports)))
        .route("/dropped", post(take_dropped))
        .route("/quit", post(quit))
}

async fn page(State(app): State<App>, credentials: Credentials) -> Result<Markup> {
    app.blocking(move |app| {
        if credentials.is_host {
            return Ok(Page::new("Tables")
                .under("/")
                .assets(&["home.css", "home.js", "dropped.js"])
                .live("/tables/body")
                .render(draw(app, &Draft::default())?));
        }
        let seated = credentials.phone.map(|phone| app.store.tables_seating(&phone)).transpose()?.unwrap_or_default();
        if seated.is_empty() {
            return Err(Host::missing());
        }
        let links = html! { @for (id, name) in seated { a.button href=(table::path(&id, Role::Seat)) { (name) } } };
        Ok(layout::notice("Your tables", links))
    })
    .await
}

async fn body(_: Host, State(app): State<App>, Body(draft): Body<Draft>) -> Result<Markup> {
    app.blocking(move |app| draw(app, &draft)).await
}

fn draw(app: &App, draft: &Draft) -> Result<Markup> {
    let (tables, kept) = (app.store.tables()?, app.store.parties()?);
    Ok(html! {
        section.welcome.stack {
            h1 { "The players roll all the dice." }
            p.dim { "You send the attacks. They defend from their phones, all at once, and the hit points look after themselves." }
            div.row.wrap {
                @for (place, game) in GAMES.iter().enumerate() {
                    button.primary[place == 0 && tables.is_empty()] data-post="/tables/sample" data-command=(json!({ "game": game.id })) { (game.sample_button) }
                }
            }
        }
        div.home {
            section.stack {
                h2 { "Your tables" }
                @if tables.is_empty() {
                    p.empty { "None yet. Each table saves itself as you play, and waits here for next time." }
                }
                @for listing in &tables { (saved_table(listing, &kept)) }
            }
            section.stack {
                h2 { "New table" }
                (new_table(app, draft))
                (parties::section(&kept))
                form.stack data-post="/tables/open" data-instant {
                    label.button { "Open a fight file, export, stat block or sheet…" input.unseen type="file" name="file" data-takes-drops; }
                }
                a.button href="/abilities" { "Look up or write spells and features" }
                (backups::section(app)?)
                button #quit type="button" { "Quit Buckler…" }
            }
        }
        template #stopped {
            h1 tabindex="-1" { "Buckler has stopped." }
            p.dim { "Everything is saved. You can close this tab, and start Buckler again to go on." }
        }
    })
}

fn saved_table(Listing { id, name, game, commands, idle_seconds, imported }: &Listing, kept: &[KeptParty]) -> Markup {
    let (url, rename) = (format!("/t/{id}"), format!("rename-{id}"));
    let items = html! {
        button data-open=(rename) { "Rename…" }
        @if game == Fifth::TITLE { button data-post={ (url) "/same-party" } { "New table with this party" } (parties::keep_button(kept, &url, name)) }
        a.button href={ (url) "/export" } download { "Export" }
        button.danger data-post={ (url) "/delete" } data-confirm={ "Delete “" (name) "” for good? Export it first to keep a copy." } { "Delete…" }
    };
    html! {
        div.card.row.saved id={ "table-" (id) } {
            a.grow href=(table::path(id, Role::Gm)) {
                b.serif { (name) }
                small.dim { (game) " · " @if *imported { "imported " } @else if *commands == 0 { "made " } @else { "played " } (ago(*idle_seconds)) }
            }
            (parts::menu(&format!("More for {name}"), items))
            (table::rename_dialog(&rename, &url, name))
        }
    }
}

pub(super) fn ago(seconds: i64) -> String {
    const UNITS: [(i64, &str); 5] =
        [(30 * 86_400, "month"), (7 * 86_400, "week"), (86_400, "day"), (3600, "hour"), (60, "minute")];
    match UNITS.iter().find(|(length, _)| seconds >= *length) {
        Some((length, unit)) => {
            format!("{} {unit}{} ago", seconds / length, if seconds / length == 1 { "" } else { "s" })
        }
        None => "just now".to_owned(),
    }
}

const OWN_NUMBERS: &str = "own";

fn new_table(app: &App, draft: &Draft) -> Markup {
    let game = draft.get::<String>("game");
    let game = GAMES.iter().find(|offer| Some(offer.id) == game.as_deref()).unwrap_or(&GAMES[0]);
    let usual = app.defaults.rules.unwrap_or_default();
    let is_named = RuleSet::named().any(|rules| rules == usual);
    let set = draft.get("set").unwrap_or_else(|| if is_named { usual.to_string() } else { OWN_NUMBERS.to_owned() });
    let numbers = draft.get("numbers").unwrap_or_else(|| if is_named { String::new() } else { usual.to_string() });
    let rules = if set == OWN_NUMBERS { &numbers } else { &set }.parse::<RuleSet>();
    html! {
        form #new-table .card.stack data-post="/tables/new" data-clear="*" {
            (parts::field("Name", html! { input name="title" placeholder="Tuesday night" maxlength=(LONGEST_NAME) autocomplete="off"; }))
            (parts::field("Game", html! {
                select name="game" data-draft="game" {
                    @for offer in GAMES { option value=(offer.id) selected[offer.id == game.id] { (offer.title) } }
                }
            }))
            @if game.has_rule_sets {
                div.fields {
                    (parts::field("Rule set", html! {
                        select name="rules" data-draft="set" {
                            @for named in RuleSet::named() { option value=(named) selected[named.to_string() == set] { (named.title()) } }
                            option value=(OWN_NUMBERS) selected[set == OWN_NUMBERS] { "Our own numbers" }
                        }
                    }))
                    (parts::field("Edition", html! {
                        select name="edition" data-type="number" {
                            @for edition in Edition::ALL { option selected[Some(*edition) == app.defaults.edition] { (edition) } }
                        }
                    }))
                }
                // A later field of the same name takes the earlier one's place.
                @if set == OWN_NUMBERS {
                    (parts::field("Off AC / defense base, off save DC / saving attack base", html! {
                        input name="rules" data-draft="numbers" value=(numbers) placeholder="10/12,8/14" required;
                    }))
                }
                @if let Ok(rules) = rules { (explain(rules)) }
            }
            button.primary { "Create the table" }
        }
    }
}

fn explain(rules: RuleSet) -> Markup {
    html! {
        p.dim.small {
            @match rules.defense() {
                Some(numbers) => {
                    "Defend with d20 + AC"
                    @if numbers.taken_off != 0 { (if numbers.taken_off > 0 { " − " } else { " + " }) (numbers.taken_off.abs()) }
                    " against " (numbers.base) " + the attack bonus."
                    @if rules.is_fair() { " The same odds as ordinary 5e." }
                }
                None => "The monsters roll their own attacks and saves.",
            }
        }
        @if let Some(warning) = rules.warning() { p.note.small { (warning) } }
    }
}

/// The GM's screen of a new table, or first the news that it was damaged.
pub fn first_page_of(created: &Created) -> String {
    match &created.recovered {
        Some(recovered) => table::recovered_path(&created.id, recovered),
        None => table::path(&created.id, Role::Gm),
    }
}

fn go_to(created: Created) -> Reply {
    Reply::Redirect(first_page_of(&created))
}

async fn new(_: Host, State(app): State<App>, Text(fight): Text) -> Result<Reply> {
    app.blocking(move |app| app.create_table(&fight, "", &Secret::random()).map(go_to)).await
}

async fn same_party(_: Host, GmVisit(visit): GmVisit) -> Result<Reply> {
    let party = visit.with(|saved, _, _| match saved.table() {
        AnyTable::Fifth(table) => Ok(table.state().party()),
        AnyTable::Stonetop(_) => Err(WebError::not_found("only a fifth-edition party moves to another table")),
    });
    let fight = party.await?.to_string();
    visit.app.blocking(move |app| app.create_table(&fight, "", &Secret::random()).map(go_to)).await
}

#[derive(Deserialize)]
struct Sample {
    game: String,
}

async fn sample(_: Host, State(app): State<App>, Body(Sample { game }): Body<Sample>) -> Result<Reply> {
    let offer =
        GAMES.iter().find(|offer| offer.id == game).ok_or_else(|| WebError::not_found("there is no such game"))?;
    app.blocking(|app| app.create_table(offer.sample, "", &Secret::random()).map(go_to)).await
}

#[derive(Deserialize)]
struct Opened {
    file: Upload,
}

async fn open(_: Host, State(app): State<App>, Body(Opened { file }): Body<Opened>) -> Result<Reply> {
    let name = file.name.clone();
    let opened = app.blocking(move |app| open_file(app, &file)).await;
    opened.map_err(|error| WebError { message: format!("Could not open {name}: {}", error.message), ..error })
}

fn open_file(app: &App, Upload { name, bytes }: &Upload) -> Result<Reply> {
    let path = Path::new(name);
    let dropped = Dropped::read(path, bytes, |text| check_size(text).and_then(|()| app.read_fight(text)))?;
    Ok(match dropped.ok_or_else(|| WebError::invalid("unknown_file", UNKNOWN))? {
        Dropped::Export(text) => go_to(app.store.import(&text, app.new_seed(), &Secret::random())?),
        Dropped::Fight(fight) => {
            let name = table_name(&fight, &path.file_stem().unwrap_or_default().to_string_lossy());
            go_to(app.store.create(&name, fight.opening, app.new_seed(), &Secret::random())?)
        }
        Dropped::Preview(preview) => {
            app.store.folder()?.leave_dropped([(name.as_str(), &bytes[..])])?;
            Reply::Redirect(preview.path().to_owned())
        }
    })
}

async fn take_dropped(_: Host, State(app): State<App>) -> Result<Json<Value>> {
    app.blocking(|app| Ok(Json(json!({ "files": app.store.folder()?.take_dropped() })))).await
}

async fn quit(_: Host, State(app): State<App>) -> StatusCode {
    const TIME_TO_ANSWER: Duration = Duration::from_millis(300);
    tokio::spawn(async move {
        tokio::time::sleep(TIME_TO_ANSWER).await;
        app.quit.notify_one();
    });
    StatusCode::NO_CONTENT
}
