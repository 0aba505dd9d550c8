//! The library's abilities at tables, and in the files that leave the server.

use serde_json::{Value, json};

use crate::harness::{GM, Server, Table, small_fight};

fn zap(damage: u32) -> Value {
    json!({ "name": "Zap", "spell": { "level": 1 }, "then": [{ "damage": damage }] })
}

fn post(server: &Server, path: &str, body: Value) -> crate::harness::Reply {
    server.call(&format!("POST {path}"), &server.host_token, body)
}

fn keep(server: &Server, ability: Value) {
    post(server, "/abilities/keep", json!({ "text": ability.to_string() })).ok();
}

fn cast(server: &Server, table: &Table, name: &str) -> Value {
    let [ana, orc] = ["Ana", "Orc 1"].map(|name| table.who(server, name)["id"].take());
    json!({ "type": "cast", "by": ana, "name": name, "targets": [orc] })
}

/// The HP that casting Zap takes off an orc.
fn harm_of_zap(server: &Server, table: &Table) -> i64 {
    let hp = || table.who(server, "Orc 1")["hp"].as_i64().unwrap();
    let before = hp();
    table.send(server, "Ana", cast(server, table, "zap")).ok();
    before - hp()
}

#[test]
fn a_running_table_takes_an_ability_from_the_library_and_keeps_that_version_until_it_is_sent_another() {
    let mut server = Server::start();
    let table = server.table(small_fight());
    keep(&server, zap(2));
    assert_eq!(harm_of_zap(&server, &table), 2);
    keep(&server, zap(3));
    assert_eq!(harm_of_zap(&server, &table), 2);
    post(&server, "/abilities/send", json!({ "text": zap(3).to_string(), "table": table.id })).ok();
    post(&server, "/abilities/delete", json!({ "key": "zap" })).ok();
    server.restart(&[]);
    assert_eq!(harm_of_zap(&server, &table), 3);

    let elsewhere = Server::start();
    let made = post(&elsewhere, "/api/imports", table.call(&server, GM, "GET /export", Value::Null).ok()).ok();
    let tokens = [(GM, &made["gm_token"]), ("Ana", &made["seats"]["Ana"])];
    let tokens = tokens.map(|(who, token)| (who.to_owned(), token.as_str().unwrap().to_owned())).into();
    assert_eq!(harm_of_zap(&elsewhere, &Table { id: made["id"].as_str().unwrap().into(), tokens }), 3);
}

#[test]
fn a_sheet_can_name_the_librarys_abilities_in_a_new_table_an_add_and_an_edit() {
    let server = Server::start();
    for (name, ac) in [("Bark", 1), ("Hide", 2), ("Shell", 3)] {
        keep(&server, json!({ "name": name, "modifiers": [{ "ac": ac }] }));
    }
    let mut fight = small_fight();
    fight["heroes"][0]["features"] = json!(["bark"]);
    let table = server.table(fight);
    let bo = table.who(&server, "Bo")["id"].take();
    table.send(&server, GM, json!({ "type": "edit", "target": bo, "changes": { "features": ["hide"] } })).ok();
    let crab = json!({ "name": "Crab", "ac": 15, "hp": 5, "features": ["shell"] });
    table.send(&server, GM, json!({ "type": "add", "combatant": crab })).ok();
    assert_eq!(["Ana", "Bo", "Crab"].map(|name| table.who(&server, name)["ac"].take()), [16, 17, 18]);
}

#[test]
fn a_refused_command_brings_nothing_in_and_tells_a_player_nothing_of_the_library() {
    let server = Server::start();
    let table = server.table(small_fight());
    keep(&server, zap(2));
    let before = table.view(&server, GM);
    let slip =
        json!({ "type": "edit", "target": table.who(&server, "Ana")["id"], "changes": { "features": ["zapp"] } });
    assert!(table.send(&server, GM, slip.clone()).refusal().contains("\"zap\""));
    let told = table.send(&server, "Ana", slip).refusal();
    assert!(told.contains("no ability called") && !told.to_lowercase().contains("\"zap\""), "{told}");
    table.send(&server, "Bo", cast(&server, &table, "zap")).refusal();
    let mut at_no_one = cast(&server, &table, "zap");
    at_no_one["targets"] = json!(["nobody"]);
    table.send(&server, GM, at_no_one).refusal();
    assert_eq!(table.view(&server, GM), before);
}

#[test]
fn abilities_travel_in_the_librarys_export_and_in_the_builders_fight_file() {
    let (server, elsewhere) = (Server::start(), Server::start());
    keep(&server, zap(2));
    keep(&server, json!({ "name": "Unused" }));
    let mut fight = small_fight();
    fight["heroes"][0]["spells"] = json!(["zap"]);
    let file = post(&server, "/simulate/write", fight.clone()).text;
    assert!(file.contains("[[abilities]]") && !file.contains("Unused"), "{file}");
    assert_eq!(harm_of_zap(&elsewhere, &elsewhere.table(toml::from_str(&file).unwrap())), 2);

    post(&elsewhere, "/api/tables", fight.clone()).refusal();
    keep(&elsewhere, server.call("GET /bestiary/export", &server.host_token, Value::Null).ok());
    assert_eq!(harm_of_zap(&elsewhere, &elsewhere.table(fight)), 2);
}

#[test]
fn triggers_that_set_each_other_off_stop_at_a_depth_of_eight_with_a_line_in_the_log() {
    let server = Server::start();
    keep(&server, zap(1));
    keep(
        &server,
        json!({ "name": "Spite", "triggers": [{ "on": "damaged", "then": [{ "damage": 1, "to": "source" }] }] }),
    );
    let mut fight = small_fight();
    (fight["heroes"][0]["features"], fight["monsters"][0]["features"]) = (json!(["spite"]), json!(["spite"]));
    let table = server.table(fight);
    assert_eq!((harm_of_zap(&server, &table), table.who(&server, "Ana")["hp"].take()), (1 + 4, json!(30 - 4)));
    assert!(table.view(&server, GM)["log"].to_string().contains("Orc 1's Spite is not played"));
}
