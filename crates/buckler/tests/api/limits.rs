//! Each stated limit is refused with a message that states it, by a process that has little memory and processor time.
#![cfg(target_os = "linux")]

use std::fs::{self, File};
use std::process::Command;

use serde_json::json;

use crate::harness::{GM, Server, small_fight};

/// `buckler`, which the system ends if it takes 400 MB of heap or works for a minute. An unoptimised build needs
/// seconds to read a file of many megabytes; building what such a file describes would take gigabytes.
fn capped() -> Command {
    let mut shell = Command::new("sh");
    shell.args(["-c", r#"ulimit -d 400000 && ulimit -t 60 && exec "$0" "$@""#, env!("CARGO_BIN_EXE_buckler")]);
    shell
}

#[track_caller]
fn refused(args: &[&str], limit: &str) {
    let output = capped().args(args).output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    let start: String = said.chars().take(1000).collect();
    assert!(matches!(output.status.code(), Some(1 | 2)) && said.contains(limit), "{}: {start}", output.status);
    assert!(said.len() < 4000, "the message is {} bytes long", said.len());
}

#[test]
fn dice_past_a_limit_are_refused() {
    let nested = |levels| format!("{}d6{}", "(".repeat(levels), ")".repeat(levels));
    for dice in ["1001d6", "600d6+401d6", "99999999999999999999d6"] {
        refused(&["roll", dice], "1,000");
        refused(&["odds", "dice", dice], "1,000");
    }
    refused(&["roll", &nested(33)], "32");
    refused(&["roll", &nested(50_000)], "32");
    for question in ["1000d1000000", "1000d1000kh500", "d100000*d100000*d100000"] {
        refused(&["odds", "dice", question], "the limit is");
    }
    refused(
        &["odds", "defense", "--ac", "15", "--attack", "5", "--damage", "900d100", "--attacks", "90", "--hp", "999999"],
        "the limit is",
    );
    for within in [["roll", "1000d6"], ["roll", &nested(32)]] {
        assert!(capped().args(within).output().unwrap().status.success());
    }
}

#[test]
fn files_past_a_limit_are_refused() {
    let folder = tempfile::tempdir().unwrap();
    let (file, data) = (folder.path().join("file"), folder.path().join("data"));
    let (file, data) = (file.to_str().unwrap(), data.to_str().unwrap());
    File::create(file).unwrap().set_len(8 << 30).unwrap();
    for huge in [file, "/dev/zero"] {
        refused(&["convert", huge], "64 MB");
        refused(&["handout", "cards", huge], "64 MB");
        refused(&["import", huge, "--data", data], "64 MB");
    }

    let rat = |hp: &str, count: &str| format!("[[monsters]]\nname = 'Rat'\nhp = {hp}\ncount = {count}\n");
    let fights = [
        (rat("0", "1"), "1,000,000"),
        (rat("1000001", "1"), "1,000,000"),
        (rat("99999999999", "1"), "1,000,000"),
        (rat("1", "501"), "500"),
        (rat("1", "4000000000"), "500"),
        (rat("1", "1").repeat(501), "500"),
        (rat("1", "1").repeat(500_000), "500"),
        (format!("heroes = [{}]", "{},".repeat(10_000_000)), "500"),
    ];
    for (fight, limit) in fights {
        for game in ["5e", "stonetop"] {
            fs::write(file, format!("game = '{game}'\n{fight}")).unwrap();
            refused(&["handout", "cards", file], limit);
        }
    }

    let flood = "0,".repeat(10_000_000);
    fs::write(file, format!(r#"{{"buckler_table": 1, "name": "A", "opening": {{"5e": [{flood}0]}}, "records": []}}"#))
        .unwrap();
    refused(&["import", file, "--data", data], "limit");
}

#[test]
fn requests_past_a_limit_are_refused_and_the_server_goes_on() {
    let server = Server::start_by(capped(), &[]);
    let table = server.table(small_fight());
    let (bearer, commands) =
        (format!("Bearer {}", server.host_token), format!("POST /api/tables/{}/commands", table.id));
    let post = |route: &str, body: String| server.request(route, &[("Authorization", &bearer)], body).refusal();
    for route in ["POST /api/tables", &commands] {
        assert!(post(route, " ".repeat((16 << 20) + 1)).contains("16 MB"));
    }
    let flood = "{},".repeat(5_000_000);
    assert!(post("POST /api/tables", format!(r#"{{"heroes": [{flood}{{}}]}}"#)).contains("500"));
    assert!(
        post(&commands, format!(r#"{{"type": "add", "combatant": {{"attacks": [{flood}{{}}]}}}}"#)).contains("limit")
    );

    let add = |hp: i64, count: i64| json!({ "type": "add", "combatant": { "name": "Rat", "hp": hp, "count": count } });
    assert!(table.send(&server, GM, add(1, 497)).refusal().contains("500"));
    assert!(table.send(&server, GM, add(1_000_001, 1)).refusal().contains("1,000,000"));
    let blow = json!({ "type": "damage", "target": table.who(&server, "Ana")["id"], "amount": "1001d6" });
    assert!(table.send(&server, GM, blow).refusal().contains("1,000"));
    assert_eq!(table.view(&server, GM)["revision"], 0);
    table.send(&server, GM, add(1_000_000, 496)).ok();
}
