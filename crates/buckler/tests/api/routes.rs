//! What each route does with good and bad requests.

use serde_json::{Value, json};

use crate::harness::{GM, Server, small_fight};

#[test]
fn a_stream_starts_with_the_view_and_follows_each_change() {
    let server = Server::start();
    let table = server.table(small_fight());
    let mut views = table.views(&server, "Ana");
    assert_eq!(views.next().unwrap(), table.view(&server, "Ana"));
    table.send(&server, GM, table.damage(&server, "Ana", 4)).ok();
    assert_eq!(views.next().unwrap(), table.view(&server, "Ana"));
}

#[test]
fn a_table_is_listed_renamed_and_deleted() {
    let server = Server::start();
    let table = server.table(small_fight());
    let listed = || server.call("GET /api/tables", &server.host_token, Value::Null).ok()["tables"].clone();
    table.call(&server, GM, "PATCH", json!({ "name": " The bridge " })).ok();
    assert!(table.call(&server, GM, "PATCH", json!({ "name": "" })).refusal().contains("1 to 80"));
    assert_eq!(listed()[0]["name"], "The bridge");

    let mut views = table.views(&server, "Ana");
    views.next();
    table.call(&server, GM, "DELETE", Value::Null).refusal();
    server.call(&format!("DELETE /api/tables/{}", table.id), &server.host_token, Value::Null).ok();
    assert_eq!((listed(), views.next()), (json!([]), None));
    table.call(&server, GM, "GET", Value::Null).refusal();
}

#[test]
fn a_fight_file_is_read_as_it_was_saved() {
    let server = Server::start();
    let toml = "[[heroes]]\rname = \"Éowyn\"\rac = 15\rhp = 20\r";
    let latin_1: Vec<u8> = toml.chars().map(|letter| letter as u8).collect();
    for body in [format!("\u{feff}{toml}").into_bytes(), latin_1] {
        let made =
            server.request("POST /api/tables", &[("Authorization", &format!("Bearer {}", server.host_token))], body);
        assert!(made.ok()["seats"]["Éowyn"].is_string());
    }
}

#[test]
fn a_secret_command_sends_nothing_to_a_seat() {
    let server = Server::start();
    let mut fight = small_fight();
    fight["monsters"][0]["hidden"] = json!(true);
    let table = server.table(fight);
    let mut views = table.views(&server, "Ana");
    views.next();
    table.send(&server, GM, table.damage(&server, "Orc 1", 4)).ok();
    table.send(&server, GM, table.damage(&server, "Ana", 4)).ok();
    assert_eq!(views.next().unwrap()["revision"], 1);
}

#[test]
fn nonsense_is_refused_in_one_shape() {
    let server = Server::start();
    let table = server.table(small_fight());
    let bearer = format!("Bearer {}", server.host_token);
    let commands = format!("POST /api/tables/{}/commands", table.id);
    let too_large = vec![b' '; (16 << 20) + 1];
    for (route, body, status, says) in [
        ("GET /api/nothing", &b""[..], 404, "nothing at this address"),
        ("GET /api/tables/gone", b"", 404, "no such table"),
        ("PUT /api/tables", b"", 405, "method"),
        ("POST /api/tables", b"{", 422, "JSON"),
        ("POST /api/tables", &too_large, 413, "16 MB"),
        ("POST /api/imports", b"{}", 422, "not a whole exported table"),
        (&commands, b"{", 400, "not JSON"),
        (&commands, &[b'['; 100_000], 400, "not JSON"),
        (&commands, b"[]", 422, "type"),
        (&commands, br#"{"type": "damgae"}"#, 422, "damage"),
    ] {
        let reply = server.request(route, &[("Authorization", &bearer)], body);
        assert!(reply.status == status && reply.refusal().contains(says), "{route}: {} {}", reply.status, reply.text);
    }
    assert_eq!(table.view(&server, GM)["revision"], 0);
}

#[test]
fn the_document_describes_routes_that_exist_with_schemas_that_exist() {
    let server = Server::start();
    let reply = server.request("GET /api/openapi.json", &[], "");
    let document = reply.ok();
    for reference in reply.text.split("\"$ref\":\"#").skip(1).filter_map(|rest| rest.split('"').next()) {
        assert!(document.pointer(reference).is_some(), "{reference}");
    }
    for (path, methods) in document["paths"].as_object().unwrap().iter().filter(|(path, _)| !path.contains("openapi")) {
        for (method, operation) in methods.as_object().unwrap() {
            assert!(operation["operationId"].is_string(), "{method} {path}");
            let route = format!("{} {}", method.to_uppercase(), path.replace(['{', '}'], ""));
            assert_eq!(server.request(&route, &[], "").status, 401, "{route}");
        }
    }
    assert!(reply.text.contains(r#""const":"damage""#) && reply.text.contains(r#""const":"undo""#));
}

/// Whether `value` has each key that `schema` requires, all the way down.
fn has_what_is_required(value: &Value, schema: &Value, document: &Value) -> bool {
    let fits = |value, schema| has_what_is_required(value, schema, document);
    let all = |key: &str| schema[key].as_array().into_iter().flatten();
    let referred = schema["$ref"].as_str().map(|to| document.pointer(&to[1..]).unwrap());
    let fits_one = |key| schema[key].is_null() || all(key).any(|choice| fits(value, choice));
    let within = match value {
        Value::Object(fields) => {
            all("required").all(|key| fields.contains_key(key.as_str().unwrap()))
                && fields.iter().all(|(key, field)| fits(field, &schema["properties"][key]))
        }
        Value::Array(items) => items.iter().all(|item| fits(item, &schema["items"])),
        _ => true,
    };
    within && fits_one("anyOf") && fits_one("oneOf") && referred.is_none_or(|schema| fits(value, schema))
}

#[test]
fn views_with_a_prompt_waiting_fit_the_document() {
    let server = Server::start();
    let (table, document) = (server.table(small_fight()), server.request("GET /api/openapi.json", &[], "").ok());
    let [attacker, target] = ["Orc 1", "Ana"].map(|name| table.who(&server, name)["id"].clone());
    table.send(&server, GM, json!({ "type": "attack", "attacks": [{ "attacker": attacker, "target": target }] })).ok();
    let schema = &document["components"]["schemas"]["View"];
    for who in [GM, "Ana"] {
        let mut view = table.view(&server, who);
        assert!(has_what_is_required(&view, schema, &document), "{view}");
        view["prompts"][0].as_object_mut().unwrap().remove("id");
        assert!(!has_what_is_required(&view, schema, &document));
    }
}

#[test]
fn the_whole_log_is_for_the_gm_alone() {
    let server = Server::start();
    let table = server.table(small_fight());
    let heal = json!({ "type": "heal", "target": table.who(&server, "Ana")["id"], "amount": "1" });
    for _ in 0..70 {
        table.send(&server, GM, heal.clone()).ok();
    }
    assert_eq!(table.call(&server, GM, "GET /log", Value::Null).ok()["log"][69]["revision"], 1);
    table.call(&server, "Ana", "GET /log", Value::Null).refusal();
}

#[test]
fn an_export_s_file_name_keeps_its_letters() {
    let server = Server::start();
    let table = server.table(small_fight());
    table.call(&server, GM, "PATCH", json!({ "name": "Faerûn: \"Оля\"" })).ok();
    let reply = server.call(&format!("GET /t/{}/export", table.id), &server.host_token, Value::Null);
    let disposition = reply.headers["content-disposition"].to_str().unwrap();
    assert!(disposition.ends_with("UTF-8''faer%C3%BBn-%D0%BE%D0%BB%D1%8F-table.json"), "{disposition}");
}
