//! The builder. Its draft holds a whole fight file as JSON under `fight`, so keys that it has no field for are kept.

use axum::extract::{Query, State};
use axum::response::{IntoResponse, Redirect, Response};
use buckler_rules::d20::{Edition, RuleSet};
use buckler_statblock::Monster;
use maud::{Markup, html};
use serde::Deserialize;
use serde_json::{Value, json};

use super::options::{self, select, text};
use super::{Question, document, files, job};
use crate::games::fifth::Fifth;
use crate::sim::{PARTIES, Setup};
use crate::table::{Game, MAX_COMBATANTS};
use crate::web::auth::{Credentials, Host};
use crate::web::body::Body;
use crate::web::pages::{Draft, bestiary, parts};
use crate::web::{App, Result, WebError};

const MOST_MATCHES: usize = 6;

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
        Setup::of(&app.read_fight(&question.fight.to_string())?.opening).map_err(job::unplayable)
    };
    job::start(app, question, setup).await
}

fn draw(app: &App, draft: &Draft) -> Result<Markup> {
    let first = || {
        let mut fight =
            json!({ "heroes": files::heroes_of(&PARTIES[1]), "monsters": [{ "from": "Troll", "count": 2 }] });
        app.defaults.rules.into_iter().for_each(|rules| fight["rules"] = json!(rules));
        app.defaults.edition.into_iter().for_each(|edition| fight["edition"] = json!(edition));
        fight
    };
    let question = Question::new(draft.get("fight").unwrap_or_else(first), draft);
    let fight = &question.fight;
    let controls = html! {
        (monsters(app, &question, &draft.get::<String>("search").unwrap_or_default())?)
        (party(app, fight)?)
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
            label.button { "Open a fight file…" input #open-fight .unseen type="file"; }
            button #download type="button" { "Download" }
            button.primary data-post="/tables/new" data-command=(fight) { "Open as a table" }
        }
        (question.draw("/simulate", controls))
    })
}

fn listed<'a>(fight: &'a Value, key: &str) -> impl Iterator<Item = (usize, &'a Value)> + use<'a> {
    fight[key].as_array().into_iter().flatten().enumerate()
}

fn name_of(listing: &Value) -> String {
    let names = [&listing["name"], &listing["from"], &listing["stat_block"]["name"]];
    names.into_iter().find_map(Value::as_str).unwrap_or("Someone").to_owned()
}

fn count_of(listing: &Value) -> u64 {
    listing["count"].as_u64().unwrap_or(1).min(MAX_COMBATANTS as u64)
}

fn remove_button(path: &str, name: &str) -> Markup {
    html! { button.quiet type="button" data-clear=(path) aria-label={ "Remove " (name) } { "✕" } }
}

fn monsters(app: &App, question: &Question, search: &str) -> Result<Markup> {
    let fight = &question.fight;
    let edition = Edition::deserialize(&fight["edition"]).unwrap_or_default();
    let matches = match search {
        "" => Vec::new(),
        typed => bestiary::suggest(&app.store.monsters(edition)?, edition, typed, MOST_MATCHES),
    };
    Ok(html! {
        section.card.stack.tight {
            h2 { "Monsters" }
            @for (place, listing) in listed(fight, "monsters") {
                @let (name, count, path) = (name_of(listing), count_of(listing), format!("fight.monsters.{place}"));
                @let set = |count: u64| json!({ format!("{path}.count"): count });
                div.row.monster {
                    b.grow { (name) }
                    button type="button" data-set=(set(count.saturating_sub(1))) disabled[count <= 1] aria-label={ "One " (name) " fewer" } { "−" }
                    span.count { "×" (count) }
                    button type="button" data-set=(set(count + 1)) aria-label={ "One more " (name) } { "+" }
                    (options::tune_button(question, &name))
                    (remove_button(&path, &name))
                }
            }
            form #add-monster .stack.tight {
                input type="search" data-draft="search" value=(search) placeholder="Add a monster…" aria-label="Add a monster" autocomplete="off" data-key="/";
                @for (_, monster) in &matches { (add_button(fight, monster)) }
                @if matches.is_empty() && !search.is_empty() { small.dim { "No monster matches. Add your own on the " a href="/bestiary" { "Bestiary" } " page." } }
            }
        }
    })
}

fn add_button(fight: &Value, monster: &Monster) -> Markup {
    let kin = listed(fight, "monsters").find(|(_, listing)| name_of(listing).eq_ignore_ascii_case(&monster.name));
    let one_more =
        kin.map(|(place, listing)| json!({ format!("fight.monsters.{place}.count"): count_of(listing) + 1 }));
    let new = kin.is_none().then(|| json!({ "fight.monsters": { "from": monster.name } }));
    html! {
        button.match type="button" data-clear="search" data-set=[one_more] data-push=[new] {
            span { (monster.name) }
            small.dim { @if let Some(challenge) = monster.challenge { "CR " (challenge) " · " } (monster.hp) " HP" }
        }
    }
}

fn party(app: &App, fight: &Value) -> Result<Markup> {
    let tables: Vec<_> = app.store.tables()?.into_iter().filter(|table| table.game == Fifth::TITLE).collect();
    let free = |name: &String| listed(fight, "heroes").all(|(_, hero)| name_of(hero) != *name);
    let name = (1..).map(|number| format!("Hero {number}")).find(free);
    let recruit =
        json!({ "name": name, "ac": 15, "hp": 20, "attacks": [{ "name": "Attack", "bonus": 5, "damage": "1d8+3" }] });
    Ok(html! {
        section.card.stack.tight {
            div.row.wrap {
                h2.grow { "Party" }
                @for party in &PARTIES {
                    @let heroes = files::heroes_of(party);
                    button type="button" data-set=(json!({ "fight.heroes": heroes })) aria-pressed=(fight["heroes"] == heroes) { "Level " (party.level) }
                }
            }
            @for (place, listing) in listed(fight, "heroes") { (hero(place, listing)) }
            @for (place, ally) in listed(fight, "allies") {
                @let name = name_of(ally);
                div.row { span.grow { (name) " ×" (count_of(ally)) small.dim { " ally" } } (remove_button(&format!("fight.allies.{place}"), &name)) }
            }
            div.row.wrap {
                button type="button" data-push=(json!({ "fight.heroes": recruit })) { "Add a hero" }
                @if !tables.is_empty() {
                    select #table-party .grow aria-label="Take the party of a table" {
                        option value="" { "Take a table's party…" }
                        @for table in tables { option value=(table.id) { (table.name) } }
                    }
                }
            }
        }
    })
}

fn hero(place: usize, listing: &Value) -> Markup {
    let (name, path) = (name_of(listing), format!("fight.heroes.{place}"));
    let input = |label: &str, key: &str, kind: &str| {
        let value = listing.pointer(&format!("/{}", key.replace('.', "/"))).map(text).unwrap_or_default();
        parts::field(
            label,
            html! { input type=(kind) data-draft={ (path) "." (key) } value=(value) autocomplete="off"; },
        )
    };
    let others = ["features", "riders", "spells"].into_iter().flat_map(|key| listed(listing, key));
    let others: Vec<_> = others.map(|(_, item)| item.as_str().map_or_else(|| name_of(item), String::from)).collect();
    html! {
        details.member id={ "hero-" (place) } {
            summary { b { (name) } " " small.dim { "AC " (text(&listing["ac"])) " · " (text(&listing["hp"])) " HP" } }
            div.stack.tight {
                div.fields {
                    (input("Name", "name", "text"))
                    (input("AC", "ac", "number"))
                    (input("HP", "hp", "number"))
                    (input("To hit", "attacks.0.bonus", "number"))
                    (input("Damage", "attacks.0.damage", "text"))
                    (input("Attacks a turn", "attacks_per_turn", "number"))
                }
                div.row { small.dim.grow { (others.join(", ")) } (remove_button(&path, &name)) }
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
