//! Writes what this version stores into `tests/formats`, for every later one to open.

use std::collections::BTreeSet;
use std::fs;
use std::sync::Arc;

use buckler_rules::d20::Edition;
use serde_json::{Value, json};

use super::chance::Chance;
use super::formats::{LIBRARY_MONSTER, facts, formats, play_on};
use super::people::{self, look};
use super::random_commands::list;
use super::{night, opening};
use crate::fight::Fight;
use crate::games::{AnyTable, Opening, fifth::Options};
use crate::store::Folder;
use crate::store::abilities::KeptAbility;
use crate::store::exported::FORMAT;
use crate::store::library::LibraryEntry;
use crate::store::saved::Saved;
use crate::store::token::{Secret, Token};
use crate::table::Viewer;

/// Plays a night that ends with many questions open, and scores how many kinds of thing it holds.
fn rich_night(seed: u64) -> (usize, Vec<(Viewer, Value)>) {
    const COMMANDS: usize = 90;
    let (mut table, mut chance) = (AnyTable::new(opening(seed, &[]), [7; 32]), Chance::new(seed));
    let mut sent: Vec<(Viewer, Value)> = Vec::new();
    let mut send = |table: &mut AnyTable, by: Viewer, command: Value| {
        if let Some(record) = table.decide(&by, &command).ok().and_then(|decision| decision.record) {
            table.commit(record).unwrap();
            sent.push((by, command));
        }
    };
    let prepare = json!({"type": "add", "combatant": {"from": "ghoul", "count": 2}, "prepared": "The barrow"});
    send(&mut table, Viewer::Gm, prepare);
    while table.revision(&Viewer::Gm) < COMMANDS as u64 {
        let by = people::someone(&table, &mut chance);
        let command = people::command(&table, &by, &mut chance, usize::MAX);
        send(&mut table, by, command);
    }
    let view = look(&table, &Viewer::Gm);
    let prompts: BTreeSet<_> = list(&view["prompts"]).iter().map(|prompt| prompt["kind"].as_str()).collect();
    let commands: BTreeSet<_> = sent.iter().filter_map(|(_, command)| command["type"].as_str()).collect();
    let has_history = ["amend", "strike_out", "undo"].iter().all(|kind| commands.contains(kind));
    (usize::from(has_history) * (4 * prompts.len() + commands.len()), sent)
}

#[test]
#[ignore = "it writes this version's folder in tests/formats, which is done once for each release"]
fn keep_this_versions_format() {
    let (version, scratch) = (formats().join(env!("CARGO_PKG_VERSION")), tempfile::tempdir().unwrap());
    fs::create_dir_all(&version).unwrap();
    let store = Arc::new(night::hold(&scratch));
    let mut monster = buckler_statblock::bestiary::monster(Edition::default(), "adult green dragon").unwrap().clone();
    monster.name = LIBRARY_MONSTER.into();
    let entry = LibraryEntry { name: monster.name.clone(), json: json!(monster).to_string() };
    store.put_monsters(Edition::default(), &[entry]).unwrap();

    let keep = |export: &str, opening: Opening, play: &dyn Fn(&mut Saved)| {
        let created = store.create("A night to remember", opening, [7; 32], &Secret::random()).unwrap();
        let mut saved = Saved::open(store.clone(), &created.id).unwrap();
        saved.seat(saved.table().heroes()[0].id.clone(), Token::random().hash()).unwrap();
        play(&mut saved);
        fs::write(version.join(export), store.export(&created.id).unwrap()).unwrap();
        json!({"id": created.id, "gm_token": created.gm_token, "export": export, "format": FORMAT, "facts": facts(saved.table())})
    };
    let [fifth, stonetop] = [(0, "fifth.json"), (1, "stonetop.json")].map(|(first, export)| {
        let (_, sent) = (first..80).step_by(2).map(rich_night).max_by_key(|(score, _)| *score).unwrap();
        keep(export, opening(first, &[]), &|saved| {
            for (key, (by, command)) in (1..).zip(&sent) {
                saved.submit(by, command, Some(&format!("{key}"))).unwrap();
            }
        })
    });

    let script: Value = serde_json::from_str(include_str!("half_answered.json")).unwrap();
    let fight = Fight::read(&script["fight"].to_string(), Options::default()).unwrap();
    let mut half_answered = keep("half-answered.json", fight.opening, &|saved| {
        let steps = with_ids(list(&script["before"]), saved.table());
        saved.submit(&Viewer::Gm, &steps[0]["command"], Some("1")).unwrap();
        play_on(saved, &steps[1..], "half-answered");
    });
    half_answered["play_on"] = script["play_on"].clone();

    let ability = &script["fight"]["abilities"][0];
    store.keep_abilities(&KeptAbility::all_in(&ability.to_string()).unwrap(), None).unwrap();
    let heroes = &script["fight"]["heroes"];
    store
        .keep_party("The four", "Ana, Bo, Cy and Di", &json!({"abilities": [ability], "heroes": heroes}).to_string())
        .unwrap();

    let expected = json!({
        "monster": monster,
        "abilities": [ability["name"]],
        "parties": [list(heroes).len()],
        "tables": [fifth, stonetop, half_answered],
    });
    fs::write(version.join("expected.json"), format!("{expected}\n")).unwrap();
    let backup = Folder::choose(Some(scratch.path().into())).unwrap().back_up(None).unwrap();
    fs::copy(backup, version.join("buckler.sqlite")).unwrap();
}

/// The steps, with an id in the place of each name in their commands.
fn with_ids(steps: &[Value], table: &AnyTable) -> Vec<Value> {
    let (view, mut steps) = (look(table, &Viewer::Gm), steps.to_vec());
    for command in steps.iter_mut().filter_map(|step| step.get_mut("command")) {
        let swap = |text: String, who: &Value| text.replace(&who["name"].to_string(), &who["id"].to_string());
        *command = serde_json::from_str(&list(&view["combatants"]).iter().fold(command.to_string(), swap)).unwrap();
    }
    steps
}
