//! The builder. Its draft holds a whole fight file as JSON under `fight`, so keys that it has no field for are kept.

use axum::extract::{Query, State};
use axum::response::{IntoResponse, Redirect, Response};
use buckler_rules::d20::{Ability, Edition, RuleSet};
use maud::{Markup, html};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::options::{self, select, text};
use super::{Question, document, files, job, monsters};
use crate::games::fifth::{Fifth, Tactics};
use crate::sim::{Member, PARTIES, Setup};
use crate::table::{Game, MAX_COMBATANTS};
use crate::web::auth::{Credentials, Host};
use crate::web::body::Body;
use crate::web::pages::{Draft, parts};
use crate::web::{App, Result, WebError};

#[derive(Deserialize)]
pub struct Address {
    table: Option<String>,
}

pub async fn page(
    State(app): State<App>,
    Query(address): Query<Address>,
    credentials: Credentials,
) -> Result<Response> {
    match address.table {
        // A GM's cookie is sent only under their table's path.
        Some(id) if !id.is_empty() && id.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c)) => {
            Ok(Redirect::to(&format!("/t/{id}/simulate")).into_response())
        }
        Some(_) => Err(WebError::not_found("there is no such table")),
        None if !credentials.is_host => Err(Host::missing()),
        None => {
            app.blocking(|app| Ok(document("Simulate", "/simulate", draw(app, &Draft::default())?).into_response()))
                .await
        }
    }
}

pub async fn body(_: Host, State(app): State<App>, Body(draft): Body<Draft>) -> Result<Markup> {
    app.blocking(move |app| draw(app, &draft)).await
}

pub async fn run(_: Host, State(app): State<App>, Body(question): Body<Question>) -> Result<Response> {
    let setup = |app: &App, question: &Question| {
        let fight = app.read_fight(&question.fight.to_string()).map_err(WebError::in_plain_words)?;
        let mut setup = Setup::of(&fight.opening).map_err(job::unplayable)?;
        let later = Setup::later_in(&fight.opening).map_err(job::unplayable)?;
        setup.go_on_to(monsters::title(&question.fight, 0), later).map_err(job::unplayable)?;
        Ok(setup)
    };
    job::start(app, question, setup).await
}

fn draw(app: &App, draft: &Draft) -> Result<Markup> {
    let first = || {
        let mut fight =
            json!({ "heroes": files::heroes_of(&PARTIES[1]), "monsters": [{ "from": "Troll", "count": 2 }] });
        fight["simulation"] = json!({ "party_tactics": Tactics::Likely, "monster_tactics": Tactics::Likely });
        app.defaults.rules.into_iter().for_each(|rules| fight["rules"] = json!(rules));
        app.defaults.edition.into_iter().for_each(|edition| fight["edition"] = json!(edition));
        fight
    };
    let fight: &Value = &draft.get("fight").unwrap_or_else(first);
    let question = Question::new(files::playable(fight.clone()), draft);
    let controls = html! {
        (monsters::day(app, &question, draft))
        (party(app, fight, &question.fight)?)
        section.card.stack.tight {
            h2 { "Rules and tactics" }
            div.fields { (rules(fight)) (options::assumptions(&question)) }
            label.check {
                input type="checkbox" data-draft="fight.settings.massive_damage" checked[fight["settings"]["massive_damage"] == true];
                "Massive Damage"
            }
        }
    };
    Ok(html! {
        div #builder .row.wrap data-fight=(fight) {
            h1.grow { "Will this kill them?" }
            input #title data-draft="fight.title" value=(text(&fight["title"])) placeholder="A title, if you like" aria-label="Title" autocomplete="off";
            label.button { "Open a fight file…" input #open-fight .unseen type="file"; }
            button #download type="button" { "Download" }
            button.primary data-post="/tables/new" data-command=(question.fight) { "Open as a table" }
        }
        (question.draw("/simulate", controls))
        @if let Some(Undo { what, keys }) = draft.get("undo") {
            div #undo .card.row.wrap {
                span.grow data-announce { (what) }
                button type="button" data-clear="undo" data-set=(keys) { "Undo" }
                button.quiet type="button" data-clear="undo" aria-label="Dismiss" { "✕" }
            }
        }
    })
}

/// The way back from the last change that threw something away.
#[derive(Serialize, Deserialize)]
pub struct Undo {
    pub what: String,
    /// Paths in the draft, and what they held.
    pub keys: Value,
}

impl Undo {
    fn of_list(fight: &Value, path: &str, side: &str, what: String) -> Self {
        Self { what, keys: json!({ format!("{path}.{side}"): fight[side] }) }
    }
}

pub fn listed<'a>(fight: &'a Value, key: &str) -> impl Iterator<Item = (usize, &'a Value)> + use<'a> {
    fight[key].as_array().into_iter().flatten().enumerate()
}

pub fn name_of(listing: &Value) -> String {
    let names = [&listing["name"], &listing["from"], &listing["stat_block"]["name"]];
    names.into_iter().find_map(Value::as_str).unwrap_or("Someone").to_owned()
}

pub fn count_of(listing: &Value) -> u64 {
    listing["count"].as_u64().unwrap_or(1).min(MAX_COMBATANTS as u64)
}

/// `path` is where `fight` is in the draft.
pub fn remove_button(fight: &Value, path: &str, side: &str, place: usize) -> Markup {
    let name = name_of(&fight[side][place]);
    let undo = json!({ "undo": Undo::of_list(fight, path, side, format!("{name} was removed.")) });
    html! {
        button.quiet type="button" data-clear={ (path) "." (side) "." (place) } data-set=(undo) aria-label={ "Remove " (name) } {
            @if side == "heroes" { "Remove" } @else { "✕" }
        }
    }
}

fn party(app: &App, fight: &Value, playable: &Value) -> Result<Markup> {
    let tables: Vec<_> = app.store.tables()?.into_iter().filter(|table| table.game == Fifth::TITLE).collect();
    let kept = app.store.parties()?;
    let free = |name: &String| listed(fight, "heroes").all(|(_, hero)| name_of(hero) != *name);
    let name = (1..).map(|number| format!("Hero {number}")).find(free);
    // What a sheet leaves to its classes or its `from` is known only once it has been read.
    let read = app.read_fight(&playable.to_string()).ok().and_then(|read| Setup::of(&read.opening).ok());
    let cast = read.map(|setup| setup.cast).unwrap_or_default();
    let level = cast.iter().find(|it| it.who.is_hero()).map_or(1, |hero| hero.sheet.level);
    let attack = json!({ "name": "Attack", "bonus": 5, "damage": "1d8+3" });
    let recruit = json!({ "name": name, "level": level, "ac": 15, "hp": 12 + 6 * level, "attacks": [attack] });
    let member = |listing| cast.iter().find(|it| it.who.is_hero() && it.kind() == name_of(listing));
    // Going from one sample party to another keeps the way back to the GM's own.
    let is_own = PARTIES.iter().all(|party| files::heroes_of(party) != fight["heroes"]);
    let replacing = |heroes: &Value| match is_own {
        true => {
            json!({ "fight.heroes": heroes, "undo": Undo::of_list(fight, "fight", "heroes", "Your party was replaced.".into()) })
        }
        false => json!({ "fight.heroes": heroes }),
    };
    Ok(html! {
        section.card.stack.tight {
            div.row { h2.grow { "Party" } small.dim { "Start from an example, or add your own" } }
            div.row.examples role="group" aria-label="Example parties" {
                @for party in &PARTIES {
                    @let heroes = files::heroes_of(party);
                    button type="button" data-set=(replacing(&heroes)) aria-pressed=(fight["heroes"] == heroes) { "Level " (party.level) }
                }
            }
            @for (place, listing) in listed(fight, "heroes") { (hero(fight, place, listing, member(listing))) }
            @for (place, ally) in listed(fight, "allies") {
                @let name = name_of(ally);
                div.row { span.grow { (name) " ×" (count_of(ally)) small.dim { " ally" } } (remove_button(fight, "fight", "allies", place)) }
            }
            div.row.wrap {
                button type="button" data-push=(json!({ "fight.heroes": recruit })) { "Add a hero" }
                @if !tables.is_empty() || !kept.is_empty() {
                    select #table-party .grow aria-label="Take the party of a table" {
                        option value="" { "Take a table's party…" }
                        (crate::web::pages::parties::options(&kept))
                        @for table in tables { option value=(table.id) { (table.name) } }
                    }
                }
            }
        }
    })
}

fn hero(fight: &Value, place: usize, listing: &Value, member: Option<&Member>) -> Markup {
    let (name, path) = (name_of(listing), format!("fight.heroes.{place}"));
    let sheet = member.map_or(listing.clone(), |it| {
        let mut sheet = json!(it.sheet);
        sheet["hp"] = json!(it.who.vitals.max_hp);
        sheet
    });
    let ranks = [("", "auto"), ("front", "front"), ("back", "back")].map(|it| (it.0.into(), it.1.into()));
    let input = |label: &str, key: &str, kind: &str| {
        let shown = |of: &Value| of.pointer(&format!("/{}", key.replace('.', "/"))).map(text).unwrap_or_default();
        parts::field(
            label,
            html! { input type=(kind) data-draft={ (path) "." (key) } value=(shown(listing)) placeholder=(shown(&sheet)) autocomplete="off"; },
        )
    };
    let others = ["features", "riders", "spells"].into_iter().flat_map(|key| listed(listing, key));
    let others: Vec<_> = others.map(|(_, item)| item.as_str().map_or_else(|| name_of(item), String::from)).collect();
    html! {
        details.member id={ "hero-" (place) } {
            summary {
                b { (name) } " "
                small.dim {
                    @if !sheet["level"].is_null() { "level " (text(&sheet["level"])) " · " }
                    "AC " (text(&sheet["ac"])) " · "
                    @if !listing["current_hp"].is_null() { (text(&listing["current_hp"])) " of " }
                    (text(&sheet["hp"])) " HP"
                    @if sheet["saves"].as_object().is_none_or(|saves| saves.is_empty()) { " · saves +0" }
                }
            }
            div.stack.tight {
                div.fields {
                    (input("Name", "name", "text"))
                    (input("Level", "level", "number"))
                    (input("AC", "ac", "number"))
                    (input("HP", "hp", "number"))
                    (input("Current HP", "current_hp", "number"))
                    (input("To hit", "attacks.0.bonus", "number"))
                    (input("Damage", "attacks.0.damage", "text"))
                    (input("Attacks a turn", "attacks_per_turn", "number"))
                    (select("Rank", &format!("{path}.rank"), &text(&listing["rank"]), ranks.into()))
                    @for ability in Ability::ALL { (input(&format!("{} save", ability.short()), &format!("saves.{ability}"), "number")) }
                }
                @if listing["attacks"][0]["bonus"].is_null() && !listing["attacks"][0]["damage"].is_null() {
                    small.gold { "With no To hit, this attack is left out." }
                }
                div.row { small.dim.grow { (others.join(", ")) } (remove_button(fight, "fight", "heroes", place)) }
            }
        }
    }
}

fn rules(fight: &Value) -> Markup {
    let sets = RuleSet::named().map(|rules| (rules.to_string(), rules.title())).collect();
    let editions = Edition::ALL.iter().map(|edition| (edition.to_string(), edition.to_string())).collect();
    html! {
        (select("Rule set", "fight.rules", &text(&fight["rules"]), sets))
        (select("Edition", "fight.edition", &text(&fight["edition"]), editions))
    }
}
