//! Buckler with no terminal: a second start, dropped files, errors that stay, Quit, and what Windows' shells need.

use std::fs;
use std::path::Path;
use std::process::Output;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::harness::{GM, Server, buckler, small_fight};

const RAT: &str = "Cellar Rat\nSmall beast, unaligned\nArmor Class 12\nHit Points 7 (2d6)\n\
    STR 7 DEX 15 CON 11 INT 2 WIS 10 CHA 4\n";
const HOUND: &str = "Marsh hound\nGroup, stealthy\nHP 6; Armor 1 (caked mud)\nDamage bite d6+1 (close)\n";
const SHEET: &str = include_str!("../../../statblock/tests/fixtures/beyond.json");

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

/// Starts Buckler again, as dropping these files on it does.
fn drop_on(server: &Server, files: &[(&str, &str)]) -> Output {
    let folder = TempDir::new().unwrap();
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    let paths = files.iter().map(|(name, _)| folder.path().join(name));
    buckler().args(paths).arg("--no-open").env("BUCKLER_DATA", server.data.path()).output().unwrap()
}

/// The page that a second start leads to.
#[track_caller]
fn landing(server: &Server, files: &[(&str, &str)]) -> String {
    let done = drop_on(server, files);
    assert!(done.status.success(), "{}", text(&done.stderr));
    let link = text(&done.stdout).split_whitespace().last().unwrap().to_owned();
    let reply = server.request(&format!("GET {}", link.strip_prefix(&server.url).unwrap()), &[], "");
    reply.headers["location"].to_str().unwrap().to_owned()
}

fn tables(server: &Server) -> usize {
    server.call("GET /api/tables", &server.host_token, Value::Null).ok()["tables"].as_array().unwrap().len()
}

#[test]
fn a_dropped_fight_or_export_opens_in_the_running_buckler() {
    let server = Server::start();
    assert_eq!(landing(&server, &[]), "/");
    let fight = small_fight().to_string();
    let page = landing(&server, &[("ford.json", &fight)]);
    assert!(server.call(&format!("GET {page}"), &server.host_token, Value::Null).text.contains("The ford"));
    assert_eq!(landing(&server, &[("ford.json", &fight)]), page);

    let export = server.table(small_fight()).call(&server, GM, "GET /export", Value::Null).text;
    let page = landing(&server, &[("ford.json", &export)]);
    assert!(server.call(&format!("GET {page}"), &server.host_token, Value::Null).text.contains("(imported)"));
}

#[test]
fn dropped_stat_blocks_and_sheets_wait_for_the_page_that_checks_them() {
    let server = Server::start();
    let take = || {
        let files = server.call("POST /dropped", &server.host_token, json!({})).ok()["files"].take();
        files.as_array().unwrap().iter().map(|file| file["name"].as_str().unwrap().to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(landing(&server, &[("rat.txt", RAT), ("hero.json", SHEET)]), "/bestiary/import?dropped");
    assert_eq!(server.call("POST /dropped", "wrong", json!({})).status, 401);
    assert_eq!(take(), ["rat.txt", "hero.json"]);
    assert!(take().is_empty());
    assert_eq!(landing(&server, &[("hound.txt", HOUND)]), "/bestiary/stonetop?dropped");
    assert_eq!(tables(&server), 0);
}

#[test]
fn a_fault_in_one_dropped_file_opens_none() {
    let server = Server::start();
    let fight = small_fight().to_string();
    for (name, contents, why) in [
        ("notes.txt", "Buy milk", "notes.txt: this is not a fight file"),
        ("cave.toml", "[[heros]]", "heroes"),
        ("cave.json", &fight.replace("\"count\"", "\"cuont\""), "cuont"),
    ] {
        let done = drop_on(&server, &[("ford.json", &fight), (name, contents)]);
        assert!(!done.status.success() && text(&done.stderr).contains(why), "{}", text(&done.stderr));
    }
    assert_eq!(tables(&server), 0);
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_terminal_the_page_or_the_error_opens_in_a_browser() {
    let (server, desk) = (Server::start(), TempDir::new().unwrap());
    // A child writes it, since a file that another thread's fork holds open for writing cannot be run.
    let stand_in = r#"printf '#!/bin/sh\necho "$1" >opening && mv opening opened' >xdg-open && chmod +x xdg-open"#;
    assert!(std::process::Command::new("sh").args(["-c", stand_in]).current_dir(&desk).status().unwrap().success());
    let opened_by = |files: &[&str]| {
        let mut start = buckler();
        start.args(files).current_dir(&desk).env_clear().env("PATH", format!("{}:/bin", desk.path().display()));
        start.env("DISPLAY", "none").env("TMPDIR", desk.path()).env("BUCKLER_DATA", server.data.path());
        start.output().unwrap();
        let path = desk.path().join("opened");
        let look = || {
            std::thread::sleep(std::time::Duration::from_millis(20));
            fs::read_to_string(&path).ok()
        };
        let link = std::iter::repeat_with(look).take(3000).flatten().next().unwrap();
        fs::remove_file(&path).unwrap();
        link.trim().to_owned()
    };
    assert_eq!(opened_by(&[]), format!("{}/?key={}", server.url, server.host_token));
    assert!(fs::read_to_string(opened_by(&["<b>.toml"])).unwrap().contains("&lt;b&gt;.toml: no such file"));
}

#[test]
fn only_the_gm_can_quit_and_that_leaves_the_game_in_one_file() {
    let mut server = Server::start();
    let table = server.table(small_fight());
    assert_eq!(server.call("POST /quit", &table.tokens["Ana"], json!({})).status, 401);
    server.call("POST /quit", &server.host_token, json!({})).ok();
    assert!(server.ends_well());
    let is_there = |name| server.data.path().join(name).exists();
    assert_eq!(["buckler.sqlite", "buckler.sqlite-wal", "address"].map(is_there), [true, false, false]);
}

fn run_in(folder: &Path, line: &str) -> Output {
    buckler().current_dir(folder).args(line.split(' ')).env("BUCKLER_DATA", folder.join("data")).output().unwrap()
}

#[test]
fn a_wildcard_that_the_shell_left_alone_is_expanded() {
    let folder = TempDir::new().unwrap();
    fs::create_dir(folder.path().join("[mine]")).unwrap();
    for (file, name) in [("a.md", "Attic"), ("b.md", "Barn"), ("c.txt", "Cellar")] {
        fs::write(folder.path().join("[mine]").join(file), RAT.replace("Cellar", name)).unwrap();
    }
    let cards = text(&run_in(folder.path(), "convert [mine]/*.md").stdout);
    assert_eq!(["Attic", "Barn", "Cellar"].map(|name| cards.contains(name)), [true, true, false]);
    assert!(text(&run_in(folder.path(), "convert *.pdf").stderr).contains("*.pdf"));
}

#[test]
fn output_goes_to_a_file_as_utf_8_and_a_failure_leaves_the_file_alone() {
    let folder = TempDir::new().unwrap();
    let (run, read) = (|line| run_in(folder.path(), line), |name| fs::read(folder.path().join(name)).unwrap());
    fs::write(folder.path().join("rat.txt"), RAT.replace("Cellar", "Éowyn's")).unwrap();
    let printed = run("convert rat.txt").stdout;
    assert!(text(&printed).contains("Éowyn's") && run("convert rat.txt --output rat.txt").stdout.is_empty());
    assert_eq!(read("rat.txt"), printed);
    assert!(!run("convert missing.md --output rat.txt").status.success());
    assert_eq!(read("rat.txt"), printed);
    assert!(text(&run("roll d6 --output nowhere/roll.txt").stderr).contains("no such folder"));

    let server = Server::start();
    let backup =
        buckler().args(["backup", "--output", "copy", "--data"]).arg(server.data.path()).current_dir(&folder).output();
    assert!(backup.unwrap().status.success() && read("copy").starts_with(b"SQLite format 3"));
}
