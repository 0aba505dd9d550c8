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
