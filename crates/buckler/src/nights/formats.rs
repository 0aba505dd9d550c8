//! What each released version stored, in `tests/formats`. Every later version must open it whole.
//!
//! Only views are compared, so the inner state is free to change its shape.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use buckler_rules::d20::Edition;
use serde_json::{Value, json};

use super::people::look;
use super::random_commands::list;
use super::{Trail, night, viewers};
use crate::fight::Fight;
use crate::games::{AnyTable, fifth::Options};
use crate::store::Store;
use crate::store::saved::Saved;
use crate::store::token::{Secret, Token};
use crate::table::{Refusal, Viewer};

pub const LIBRARY_MONSTER: &str = "Fen Drake";

pub fn formats() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats")
}

/// The facts of a table, without the wording that a later version may better.
pub fn facts(table: &AnyTable) -> Value {
    fn only(rows: &Value, keys: &str) -> Value {
        let row = |row: &Value| keys.split(' ').filter_map(|key| Some((key, row.get(key)?.clone()))).collect::<Value>();
        list(rows).iter().map(row).collect()
    }
    let seen = |viewer| {
        let view = look(table, viewer);
        let figures =
            "id name hp max_hp temp_hp state conditions readiness hidden ac armor initiative portent counters";
        json!({
            "revision": view["revision"],
            "combatants": only(&view["combatants"], figures),
            "prompts": only(&view["prompts"], "id kind for modifier dc"),
            "prepared": only(&view["prepared"], "title"),
            "log": only(&view["log"], "text detail"),
        })
    };
    viewers(table).iter().map(seen).collect()
}

/// Each combatant's HP, temporary HP, state and conditions, by name.
fn standing(view: &Value) -> Value {
    let row = |who: &Value| {
        let conditions: BTreeSet<_> = list(&who["conditions"]).iter().map(|name| name.as_str()).collect();
        (who["name"].as_str().unwrap().to_owned(), json!([who["hp"], who["temp_hp"], who["state"], conditions]))
    };
    list(&view["combatants"]).iter().map(row).collect()
}

/// The path of something in `old` that `new` lacks, or has otherwise.
fn lost(old: &Value, new: &Value) -> Option<String> {
    let within = |key: &dyn std::fmt::Display, old, new| lost(old, new).map(|rest| format!("/{key}{rest}"));
    match (old, new) {
        (Value::Object(old), Value::Object(_)) => old.iter().find_map(|(key, old)| within(key, old, &new[key])),
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            old.iter().zip(new).enumerate().find_map(|(place, (old, new))| within(&place, old, new))
        }
        _ => (old != new).then(|| format!(": {old} is now {new}")),
    }
}

fn read_json(path: PathBuf) -> Value {
    serde_json::from_str(&fs::read_to_string(path).unwrap()).unwrap()
}

/// Gives the answers and commands that the release was given, and must come to the figures that it came to.
///
/// A step is a `command`, or an `answer` to the first open prompt of its `kind` that is `for` that name. Where it has a
/// `then`, nothing is left waiting and everyone stands so.
pub fn play_on(saved: &mut Saved, steps: &[Value], table: &str) {
    for step in steps {
        let view = look(saved.table(), &Viewer::Gm);
        let mut command = step["command"].clone();
        if command.is_null() {
            let who = list(&view["combatants"]).iter().find(|who| who["name"] == step["for"]).unwrap();
            let is_meant = |prompt: &&Value| {
                prompt["for"] == who["id"] && prompt["kind"] == step["kind"] && prompt["answered"] != true
            };
            let prompt = list(&view["prompts"]).iter().find(is_meant);
            let prompt = prompt.unwrap_or_else(|| panic!("{table}: nothing waits for {step} in {}", view["prompts"]));
            command = step["answer"].clone();
            (command["type"], command["prompt"]) = (json!("answer"), prompt["id"].clone());
        }
        saved.submit(&Viewer::Gm, &command, None).unwrap_or_else(|error| panic!("{table}: {step}: {error}"));
        if let Some(then) = step.get("then") {
            let view = look(saved.table(), &Viewer::Gm);
            assert_eq!(view["prompts"], json!([]), "{table}: after {step}");
            assert_eq!(lost(then, &standing(&view)), None, "{table}: after {step}");
        }
    }
}

fn assert_whole(store: &Arc<Store>, id: &str, expected: &Value) {
    let name = expected["export"].as_str().unwrap();
    let mut saved = Saved::open(store.clone(), id).unwrap();
    let mut seen = facts(saved.table());
    if list(&expected["facts"]).len() < list(&seen).len() {
        // Facts that were taken over the API lack the shared screen, which has no token.
        seen.as_array_mut().unwrap().remove(1);
    }
    assert_eq!(lost(&expected["facts"], &seen), None, "{name}");
    night::answer_everything(saved.table(), &Trail::default());

    let shown = |saved: &Saved| {
        let view = look(saved.table(), &Viewer::Gm);
        [view["combatants"].clone(), view["prompts"].clone()]
    };
    let (end, mut undone) = (shown(&saved), 0);
    while saved.submit(&Viewer::Gm, &json!({"type": "undo"}), None).is_ok() {
        undone += 1;
    }
    assert!(undone > 0 && shown(&saved)[1] == json!([]), "{name}");
    for _ in 0..undone {
        saved.submit(&Viewer::Gm, &json!({"type": "redo"}), None).unwrap();
    }
    assert_eq!(shown(&saved), end, "{name}");
    play_on(&mut saved, list(&expected["play_on"]), name);

    // The past is either worked out again, or refused with the reason.
    let first = saved.table().log(usize::MAX).last().unwrap().revision;
    let fix = json!({"type": "strike_out", "revision": first, "preview": true});
    match saved.table().decide(&Viewer::Gm, &fix) {
        Err(Refusal::NoSuchRevision(_)) => {}
        Err(refusal) => assert!(refusal.to_string().contains("an older Buckler"), "{name}: {refusal}"),
        Ok(_) => {
            assert!(matches!(saved.table(), AnyTable::Stonetop(_)) || expected["format"].as_u64() > Some(1), "{name}")
        }
    }
}

#[test]
fn what_every_version_stored_opens_whole_and_plays_on() {
    let versions: Vec<_> = fs::read_dir(formats()).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!versions.is_empty());
    for version in versions {
        let (expected, scratch) = (read_json(version.join("expected.json")), tempfile::tempdir().unwrap());
        fs::copy(version.join("buckler.sqlite"), scratch.path().join("buckler.sqlite")).unwrap();
        let store = Arc::new(night::hold(&scratch));
        assert_eq!(store.tables().unwrap().len(), list(&expected["tables"]).len());
        if let Some(stored) = expected.get("monster") {
            let monster = store.look_up(LIBRARY_MONSTER, Edition::default()).unwrap();
            assert_eq!(lost(stored, &json!(monster)), None);
        }

        let abilities = store.kept_abilities().unwrap();
        let names: Vec<_> = abilities.iter().map(|kept| kept.definition().unwrap().name).collect();
        assert_eq!(json!(names), json!(list(&expected["abilities"])));
        let parties = store.parties().unwrap().into_iter().map(|party| {
            let (_, text) = store.party(party.number).unwrap().unwrap();
            AnyTable::new(Fight::read(&text, Options::default()).unwrap().opening, [0; 32]).heroes().len()
        });
        assert_eq!(json!(parties.collect::<Vec<_>>()), json!(list(&expected["parties"])));

        for table in list(&expected["tables"]) {
            let text = |key: &str| table[key].as_str().unwrap();
            let saved = Saved::open(store.clone(), text("id")).unwrap();
            assert!(saved.header().gm_token == Token::well_formed(text("gm_token")).unwrap().hash());
            assert!(saved.seats().iter().any(|seat| seat.claimed));
            assert!(!store.keys(text("id")).unwrap().is_empty());
            assert_whole(&store, text("id"), table);

            let copies = Arc::new(Store::in_memory());
            let copy = copies
                .import(&fs::read_to_string(version.join(text("export"))).unwrap(), [0; 32], &Secret::random())
                .unwrap();
            assert_whole(&copies, &copy.id, table);
        }
    }
}
