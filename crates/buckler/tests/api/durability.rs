//! Nothing that was acknowledged is lost, or counted twice.

use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::harness::{GM, Server, buckler, small_fight};

/// Runs a subcommand on the server's data folder.
fn beside(server: &Server, words: &[&str]) -> Value {
    let done = buckler().args(words).arg("--json").arg("--data").arg(server.data.path()).output().unwrap();
    assert!(done.status.success(), "{}", String::from_utf8_lossy(&done.stderr));
    serde_json::from_slice(&done.stdout).unwrap()
}

#[test]
fn commands_tokens_and_keys_survive_a_killed_server() {
    let mut server = Server::start();
    let (table, host_token) = (server.table(small_fight()), server.host_token.clone());
    let (route, command) =
        (format!("POST /api/tables/{}/commands", table.id), table.damage(&server, "Ana", 4).to_string());
    let headers = [("Authorization", &*format!("Bearer {host_token}")), ("Idempotency-Key", "once")];
    let before = server.request(&route, &headers, &command).ok();

    server.restart(&[]);
    assert_eq!(server.request(&route, &headers, &command).ok(), before);
    assert_eq!(table.who(&server, "Ana")["hp"], 26);
    table.view(&server, "Ana");
}

#[test]
fn one_key_sent_many_times_at_once_lands_once() {
    let server = Server::start();
    let table = server.table(small_fight());
    let (route, command) =
        (format!("POST /api/tables/{}/commands", table.id), table.damage(&server, "Ana", 1).to_string());
    let bearer = format!("Bearer {}", table.tokens[GM]);
    std::thread::scope(|scope| {
        for key in ["a", "b", "c"].repeat(6) {
            scope.spawn(|| {
                server.request(&route, &[("Authorization", &bearer), ("Idempotency-Key", key)], &command).ok()
            });
        }
    });
    assert_eq!(table.who(&server, "Ana")["hp"], 27);
}

#[test]
fn a_backup_taken_while_serving_opens_in_another_server() {
    let server = Server::start();
    let table = server.table(small_fight());
    let view = table.send(&server, GM, table.damage(&server, "Bo", 7)).ok();
    let backup = beside(&server, &["backup"]);

    let mut other = Server::start();
    other.data = TempDir::new().unwrap();
    fs::copy(backup["path"].as_str().unwrap(), other.data.path().join("buckler.sqlite")).unwrap();
    other.restart(&[]);
    assert_eq!(table.view(&other, GM), view);
}

#[test]
fn the_command_line_exports_and_imports_while_serving() {
    let server = Server::start();
    let table = server.table(small_fight());
    let view = table.send(&server, GM, table.damage(&server, "Bo", 7)).ok();
    let export = beside(&server, &["export", "the FORD"]);
    assert_eq!(export, table.call(&server, GM, "GET /export", Value::Null).ok());

    // As PowerShell's `>` saves it.
    let file = server.data.path().join("ford.json");
    fs::write(&file, format!("\u{feff}{export:#}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>())
        .unwrap();
    let copy = beside(&server, &["import", file.to_str().unwrap()]);
    let route = format!("GET /api/tables/{}", copy["id"].as_str().unwrap());
    assert_eq!(server.call(&route, copy["gm_token"].as_str().unwrap(), Value::Null).ok(), view);
}

#[test]
fn serving_a_fight_file_again_goes_back_to_its_table() {
    let mut server = Server::start();
    let file = server.data.path().join("Goblin cave.json");
    fs::write(&file, json!({ "heroes": small_fight()["heroes"] }).to_string()).unwrap();
    let file = file.to_str().unwrap();
    for (args, tables) in [(&[file][..], 1), (&[file], 1), (&[file, "--fresh"], 2)] {
        server.restart(args);
        let listed = beside(&server, &["export"])["tables"].clone();
        assert_eq!((listed.as_array().unwrap().len(), &listed[0]["name"]), (tables, &json!("Goblin cave")));
    }
}

#[test]
fn a_second_server_on_the_same_folder_says_why_it_stops() {
    let server = Server::start();
    let second =
        buckler().args(["--bind", "127.0.0.1", "--port", "0", "--data"]).arg(server.data.path()).output().unwrap();
    assert_eq!(second.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&second.stderr).contains("another Buckler is using"));
}

#[cfg(unix)]
#[test]
fn each_ordinary_way_of_stopping_leaves_the_game_in_one_file() {
    for signal in ["HUP", "INT", "TERM", "QUIT"] {
        let mut server = Server::start();
        let table = server.table(small_fight());
        table.send(&server, GM, table.damage(&server, "Bo", 7)).ok();
        server.signal(signal);
        assert!(server.ends_well(), "{signal}");
        let names = fs::read_dir(server.data.path()).unwrap().map(|file| file.unwrap().file_name());
        assert_eq!(
            names.collect::<std::collections::BTreeSet<_>>(),
            ["buckler.lock", "buckler.sqlite", "host-token"].map(Into::into).into()
        );
        assert_eq!(beside(&server, &["export"])["tables"][0]["commands"], 1);
    }
}

#[cfg(unix)]
#[test]
fn a_server_that_was_told_to_ignore_a_hangup_does() {
    let mut nohup = std::process::Command::new("sh");
    nohup.args(["-c", r#"trap '' HUP; exec "$0" "$@""#, env!("CARGO_BIN_EXE_buckler")]);
    let server = Server::start_by(nohup, &[]);
    server.signal("HUP");
    let table = server.table(small_fight());
    table.send(&server, GM, table.damage(&server, "Bo", 7)).ok();
}

#[test]
fn a_backup_is_restored_under_a_table_in_play_and_that_can_be_taken_back() {
    let server = Server::start();
    let table = server.table(small_fight());
    let restore = |backup: &Value| {
        let name = std::path::Path::new(backup.as_str().unwrap()).file_name().unwrap().to_str();
        server.call("POST /backups/restore", &server.host_token, json!({ "name": name })).ok();
    };
    table.send(&server, GM, table.damage(&server, "Bo", 7)).ok();
    let backup = beside(&server, &["backup"]);
    table.send(&server, GM, table.damage(&server, "Bo", 5)).ok();
    let mut views = table.views(&server, GM);
    views.next();

    restore(&backup["path"]);
    assert_eq!(views.next().unwrap()["revision"], 1);
    table.send(&server, GM, table.damage(&server, "Bo", 1)).ok();
    assert_eq!(table.who(&server, "Bo")["hp"], 22);
    restore(&beside(&server, &["restore"])["backups"][0]);
    assert_eq!(table.who(&server, "Bo")["hp"], 18);
}

#[test]
fn a_fight_or_an_export_sent_twice_under_one_key_makes_one_table() {
    let mut server = Server::start();
    let export = server.table(small_fight()).call(&server, GM, "GET /export", Value::Null).text;
    for (route, body) in [("POST /api/imports", export), ("POST /api/tables", small_fight().to_string())] {
        let headers = [("Authorization", &*format!("Bearer {}", server.host_token)), ("Idempotency-Key", "once")];
        let first = server.request(route, &headers, &body).ok();
        server.restart(&[]);
        assert_eq!(server.request(route, &headers, &body).ok(), first);
    }
    assert_eq!(beside(&server, &["export"])["tables"].as_array().unwrap().len(), 3);
}

#[test]
fn an_export_may_be_larger_than_any_other_request_or_file() {
    let server = Server::start();
    let export = server.table(small_fight()).call(&server, GM, "GET /export", Value::Null).text;
    let padded = |megabytes: usize| export.replacen("\"log\"", &format!("{}\"log\"", " ".repeat(megabytes << 20)), 1);
    server
        .request("POST /api/imports", &[("Authorization", &format!("Bearer {}", server.host_token))], padded(17))
        .ok();
    let file = server.data.path().join("campaign.json");
    fs::write(&file, padded(65)).unwrap();
    beside(&server, &["import", file.to_str().unwrap()]);
}
