//! The ways in which a fight comes into the builder and leaves it. Each answers with keys of a fight file.

use axum::Json;
use axum::extract::State;
use serde_json::{Value, json};

use super::{from_table::setup_of, job::unplayable};
use crate::games::fifth::Side;
use crate::sim::{Party, Setup};
use crate::web::auth::Host;
use crate::web::body::{Body, Text, Upload};
use crate::web::visit::GmVisit;
use crate::web::{App, Result, WebError};

pub fn heroes_of(party: &Party) -> Value {
    toml::from_str::<Value>(party.text).map(|mut fight| fight["heroes"].take()).unwrap_or_default()
}

/// A table's heroes, rested.
pub async fn party(_: Host, GmVisit(visit): GmVisit) -> Result<Json<Value>> {
    let setup = visit.with(|saved, _, _| setup_of(saved)).await?;
    let heroes = setup.cast.iter().filter(|member| member.who.side == Side::Hero).map(|member| {
        let mut listing = json!(member.sheet);
        (listing["name"], listing["hp"]) = (json!(member.who.name), json!(member.who.vitals.max_hp));
        listing
    });
    Ok(Json(json!({ "heroes": heroes.collect::<Vec<_>>() })))
}

pub async fn read(_: Host, State(app): State<App>, Body(file): Body<Upload>) -> Result<Json<Value>> {
    let name = file.name.clone();
    let fight = app.blocking(move |app| {
        let text = file.text()?;
        Setup::of(&app.read_fight(&text)?.opening).map_err(unplayable)?;
        serde_json::from_str(&text).or_else(|_| toml::from_str(&text)).map(Json).map_err(unplayable)
    });
    fight.await.map_err(|error| WebError { message: format!("Could not open {name}: {}", error.message), ..error })
}

/// The fight as TOML, if the simulator and the table would take it.
pub async fn write(_: Host, State(app): State<App>, Text(json): Text) -> Result<String> {
    app.blocking(move |app| {
        app.read_fight(&json)?;
        toml::to_string(&serde_json::from_str::<Value>(&json).map_err(unplayable)?).map_err(unplayable)
    })
    .await
}
