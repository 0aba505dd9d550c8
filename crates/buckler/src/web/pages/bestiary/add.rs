//! "Add to a table", for a monster or a hero.

use axum::extract::State;
use axum::http::HeaderMap;
use buckler_statblock::{Hero, Monster};
use maud::{Markup, html};
use serde::Deserialize;
use serde_json::json;

use super::Errand;
use crate::games::fifth::{Fifth, Imported, Listing, Side};
use crate::store::tables;
use crate::store::token::Secret;
use crate::table::{Game, MAX_COMBATANTS};
use crate::web::auth::{Credentials, Host};
use crate::web::body::Body;
use crate::web::pages::{Reply, parts, table};
use crate::web::visit::Role;
use crate::web::{App, Result};

#[derive(Clone, Copy)]
pub enum Joiner<'a> {
    Monster(&'a Monster),
    Hero(&'a Hero),
}

/// The fifth-edition tables, the latest first.
pub fn tables(app: &App) -> Result<Vec<tables::Listing>> {
    Ok(app.store.tables()?.into_iter().filter(|table| table.game == Fifth::TITLE).collect())
}

/// If the GM came from a table and `returns`, the main button leads back to it.
pub(super) fn form(errand: &Errand, tables: &[tables::Listing], joiner: Joiner<'_>, returns: bool) -> Markup {
    let (side, combatant) = match joiner {
        Joiner::Monster(monster) => (Side::Monster, json!({ "stat_block": monster })),
        Joiner::Hero(hero) => (Side::Hero, json!(Imported::new(hero, hero.details.edition.unwrap_or_default()).sheet)),
    };
    let command =
        json!({ "side": side, "combatant": combatant, "table": errand.asked.table, "prepared": errand.asked.prepared });
    html! {
        form #add-to-table .row.wrap.adding data-post="/bestiary/add" data-command=(command) data-stay {
            @if side == Side::Monster {
                (parts::field("How many", html! { input.short type="number" name="combatant.count" value="1" min="1" max=(MAX_COMBATANTS); }))
                (parts::field("Side", html! { select name="side" { option value="monster" { "Foe" } option value="ally" { "Ally" } } }))
            }
            @if errand.asked.table.is_none() {
                (parts::field("Table", html! {
                    select name="table" {
                        @for table in tables { option value=(table.id) { (table.name) } }
                        option value="" { "A new table" }
                    }
                }))
                button { "Add to the table" }
            } @else if returns {
                button.primary data-command=(json!({ "returns": true })) { "Add and go back" }
                button { "Add and stay" }
            } @else {
                button.primary { "Add to the table" }
            }
        }
    }
}

#[derive(Deserialize)]
pub(super) struct Addition {
    /// `None` starts a new table.
    table: Option<String>,
    side: Side,
    combatant: Listing,
    prepared: Option<String>,
    #[serde(default)]
    returns: bool,
}

pub(super) async fn add(
    _: Host,
    State(app): State<App>,
    credentials: Credentials,
    headers: HeaderMap,
    Body(Addition { table, side, combatant, prepared, returns }): Body<Addition>,
) -> Result<Reply> {
    let name = combatant.name.clone().or_else(|| Some(combatant.stat_block.as_ref()?.name.clone())).unwrap_or_default();
    let Some(id) = table else {
        let list = match side {
            Side::Hero => "heroes",
            Side::Ally => "allies",
            Side::Monster => "monsters",
        };
        let edition = combatant.stat_block.as_ref().map(|monster| monster.edition).or(app.defaults.edition);
        let fight = json!({ "rules": app.defaults.rules, "edition": edition, list: [combatant] }).to_string();
        let created = app.blocking(move |app| app.create_table(&fight, "", &Secret::random())).await?;
        return Ok(Reply::Redirect(table::path(&created.id, Role::Gm)));
    };
    let count = combatant.count.filter(|&count| count > 1).map_or(String::new(), |count| format!(" ×{count}"));
    let command = json!({ "type": "add", "side": side, "combatant": combatant, "prepared": prepared });
    let visit = app.visit(&id, credentials, &[Role::Gm]).await?;
    let table_name = visit.submit(&headers, command, |saved, _, _| Ok(saved.header().name.clone())).await?;
    Ok(if returns {
        Reply::Redirect(table::path(&id, Role::Gm))
    } else {
        Reply::Notice(format!("{name}{count} joined {table_name}"))
    })
}
