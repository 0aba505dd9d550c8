//! The ways in which a fight comes into the builder and leaves it. Each answers with keys of a fight file.

use axum::Json;
use axum::extract::State;
use buckler_fifth::language::Definition;
use buckler_rules::d20::Edition;
use buckler_statblock::CodePage;
use serde::Deserialize;
use serde_json::{Value, json};

use super::job::unplayable;
use crate::document::Document;
use crate::games::{AnyTable, Opening};
use crate::sim::{Party, Setup, Unplayable};
use crate::web::auth::Host;
use crate::web::body::{Body, Upload};
use crate::web::visit::GmVisit;
use crate::web::{App, Result, WebError};

pub fn heroes_of(party: &Party) -> Value {
    toml::from_str::<Value>(party.text).map(|mut fight| fight["heroes"].take()).unwrap_or_default()
}

/// The builder's fight without what is only half typed: an attack whose To hit is blank is no attack.
pub fn playable(mut fight: Value) -> Value {
    for hero in listings(&mut fight, "heroes") {
        if let Some(attacks) = hero.get_mut("attacks").and_then(Value::as_array_mut) {
            attacks.retain(|attack| attack.get("bonus").or(attack.get("save")).is_some());
        }
    }
    fight
}

fn listings<'a>(fight: &'a mut Value, side: &str) -> impl Iterator<Item = &'a mut Value> + use<'a> {
    fight.get_mut(side).and_then(Value::as_array_mut).into_iter().flatten()
}

/// A table's heroes, rested, with the edition, the rules and the homebrew that they play by.
pub async fn party(_: Host, GmVisit(visit): GmVisit) -> Result<Json<Value>> {
    let party = visit.with(|saved, _, _| match saved.table() {
        AnyTable::Fifth(table) => Ok(Json(table.state().party())),
        AnyTable::Stonetop(_) => Err(unplayable(Unplayable::Stonetop)),
    });
    party.await
}

/// A file's `fight`, with its keys and numbers as the one reader of fight files takes them, and any `note` on it.
pub async fn read(_: Host, State(app): State<App>, Body(file): Body<Upload>) -> Result<Json<Value>> {
    let name = file.name.clone();
    let fight = app.blocking(move |app| {
        let text = file.text()?;
        Setup::of(&app.read_fight(&text)?.opening).map_err(unplayable)?;
        let note = CodePage::of(&file.bytes).map(|code_page| format!("{}: {code_page}.", file.name));
        Ok(Json(json!({ "fight": Document::parse(&text).map_err(unplayable)?.value, "note": note })))
    });
    fight.await.map_err(|error| WebError { message: format!("Could not open {name}: {}", error.message), ..error })
}

/// The fight as TOML, if the simulator and the table would take it. The GM's own monsters and abilities are written
/// out in it, so that it is the same fight on any computer.
pub async fn write(_: Host, State(app): State<App>, Body(fight): Body<Value>) -> Result<String> {
    app.blocking(move |app| {
        let mut fight = playable(fight);
        if let Opening::Fifth(opened) = app.read_fight(&fight.to_string())?.opening {
            let mut abilities = Vec::<Definition>::deserialize(&fight["abilities"]).unwrap_or_default();
            let borrowed: Vec<_> = opened.rulebook().homebrew().filter(|it| !abilities.contains(it)).cloned().collect();
            abilities.extend(borrowed);
            fight["abilities"] = json!(Some(abilities).filter(|all| !all.is_empty()));
        }
        let edition = Edition::deserialize(&fight["edition"]).unwrap_or_default();
        write_out_own_monsters(app, &mut fight, edition)?;
        drop_nulls(&mut fight);
        toml::to_string(&fight).map_err(unplayable)
    })
    .await
}

fn write_out_own_monsters(app: &App, fight: &mut Value, edition: Edition) -> Result<()> {
    for side in ["heroes", "allies", "monsters"] {
        for listing in listings(fight, side).filter(|listing| listing["stat_block"].is_null()) {
            let Some(name) = listing["from"].as_str() else { continue };
            if let Some(own) = app.store.look_up(name, edition).map_err(WebError::internal)? {
                listing["stat_block"] = json!(own);
            }
        }
    }
    listings(fight, "later").try_for_each(|later| write_out_own_monsters(app, later, edition))
}

/// TOML has no null, and a key that is left out means the same.
fn drop_nulls(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(drop_nulls),
        Value::Object(table) => {
            table.retain(|_, field| !field.is_null());
            table.values_mut().for_each(drop_nulls);
        }
        _ => {}
    }
}
