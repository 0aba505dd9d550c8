use std::fs;
use std::sync::Arc;

use buckler_rules::d20::Edition;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::faults::Fault;
use super::library::LibraryEntry;
use super::saved::{Saved, TableError};
use super::{Folder, Store, StoreError, schema};
use crate::fight::Fight;
use crate::games::fifth::Options;
use crate::table::Viewer;

fn folder() -> (TempDir, Folder) {
    let temporary = TempDir::new().unwrap();
    let folder = Folder::choose(Some(temporary.path().join("data"))).unwrap();
    (temporary, folder)
}

fn ana_alone(store: &Arc<Store>) -> Saved {
    let fight = Fight::read(r#"{"heroes": [{"name": "Ana", "ac": 15, "hp": 9000}]}"#, Options::default()).unwrap();
    let id = store.create("The ford", fight.opening, [0; 32], &[]).unwrap().id;
    Saved::open(store.clone(), &id).unwrap()
}

fn strike(saved: &mut Saved, key: &str) -> Result<(), TableError> {
    let command = json!({ "type": "damage", "target": saved.table().heroes()[0].id, "amount": "1" });
    saved.submit(&Viewer::Gm, &command, Some(key)).map(drop)
}

fn view(saved: &Saved) -> Value {
    serde_json::to_value(saved.table().view(&Viewer::Gm)).unwrap()
}

fn hp(saved: &Saved) -> Value {
    view(saved)["combatants"][0]["hp"].clone()
}

/// Why the folder will not open, having checked that the attempt left its database as it was.
fn refusal(folder: &Folder) -> StoreError {
    let before = fs::read(folder.database()).unwrap();
    let error = folder.hold().err().expect("it opened");
    assert!(fs::read(folder.database()).unwrap() == before, "the database was changed");
    error
}

#[test]
fn a_retry_after_a_failed_write_lands_once_whether_or_not_the_write_was_kept() {
    for fault in [Fault::BeforeCommit, Fault::AfterCommit] {
        let store = Arc::new(Store::in_memory());
        let mut saved = ana_alone(&store);
        store.fail_next(fault);
        assert!(strike(&mut saved, "first").is_err());
        for key in ["first", "first", "second"] {
            strike(&mut saved, key).unwrap();
        }
        assert_eq!(hp(&saved), 8998, "{fault:?}");
        assert_eq!(view(&Saved::open(store, &saved.header().id).unwrap()), view(&saved));
    }
}

#[test]
fn tables_that_share_a_failing_flush_each_keep_every_command_once() {
    let (_keep, folder) = folder();
    let store = Arc::new(folder.hold().unwrap());
    let play = |mut saved: Saved| {
        for n in 0..12 {
            store.fail_next([Some(Fault::BeforeCommit), Some(Fault::AfterCommit), None][n % 3]);
            while strike(&mut saved, &n.to_string()).is_err() {}
        }
        assert_eq!([hp(&saved), hp(&Saved::open(store.clone(), &saved.header().id).unwrap())], [8988; 2]);
    };
    std::thread::scope(|scope| {
        for saved in [(); 8].map(|()| ana_alone(&store)) {
            scope.spawn(|| play(saved));
        }
    });
}

#[test]
fn a_full_disk_refuses_the_command_and_play_goes_on_once_there_is_room() {
    let (_keep, folder) = folder();
    let store = Arc::new(folder.hold().unwrap());
    let mut saved = ana_alone(&store);
    store.read().pragma_update(None, "max_page_count", 1).unwrap();
    let (landed, error) = (0..500).find_map(|n| Some((n, strike(&mut saved, &n.to_string()).err()?))).unwrap();
    assert!(error.to_string().contains("the disk is full"), "{error}");
    assert_eq!(hp(&saved), 9000 - landed);

    store.read().pragma_update(None, "max_page_count", 1_000_000).unwrap();
    strike(&mut saved, &landed.to_string()).unwrap();
    assert_eq!(hp(&saved), 9000 - landed - 1);
}

#[test]
fn a_second_server_is_kept_out_until_the_first_has_gone() {
    let (_keep, folder) = folder();
    let first = folder.hold().unwrap();
    assert!(matches!(refusal(&folder), StoreError::Held { .. }));
    assert!(folder.visit().is_ok());
    drop(first);
    assert!(folder.hold().is_ok());
}

#[test]
fn a_damaged_database_is_left_untouched() {
    let (_keep, folder) = folder();
    ana_alone(&Arc::new(folder.hold().unwrap()));
    let sound = fs::read(folder.database()).unwrap();
    let mut scribbled = sound.clone();
    scribbled[4096..8192].fill(0xaa);
    for damaged in [&scribbled, &sound[..sound.len() / 2], b"These are my campaign notes, saved over the wrong file."] {
        fs::write(folder.database(), damaged).unwrap();
        let error = refusal(&folder);
        assert!(matches!(error, StoreError::Damaged { .. }), "{error}");
    }
}

#[test]
fn the_log_of_an_emptied_database_is_left_untouched() {
    let (_keep, folder) = folder();
    drop(folder.hold().unwrap());
    let log = folder.database().with_extension("sqlite-wal");
    fs::write(folder.database(), "").and_then(|()| fs::write(&log, "the latest commands")).unwrap();
    assert!(matches!(refusal(&folder), StoreError::Damaged { .. }));
    assert_eq!(fs::read(log).unwrap(), b"the latest commands");
}

#[test]
fn a_newer_database_or_another_program_s_is_left_untouched() {
    let (_keep, folder) = folder();
    folder.hold().unwrap().read().pragma_update(None, "user_version", 99).unwrap();
    assert!(matches!(refusal(&folder), StoreError::Newer { found: 99, .. }));

    fs::remove_dir_all(folder.path()).and_then(|()| fs::create_dir(folder.path())).unwrap();
    rusqlite::Connection::open(folder.database()).unwrap().execute_batch("CREATE TABLE recipes (name)").unwrap();
    assert!(matches!(refusal(&folder), StoreError::Foreign { .. }));
}

#[test]
fn a_migration_is_backed_up_first_and_a_failed_one_changes_nothing() {
    let (_keep, folder) = folder();
    ana_alone(&Arc::new(folder.hold().unwrap()));
    let then = |step| [schema::MIGRATIONS, &[step]].concat();
    assert!(folder.hold_with(&then("DELETE FROM tables; SELECT nonsense")).is_err());
    assert_eq!(folder.hold().unwrap().tables().unwrap().len(), 1);

    assert!(folder.hold_with(&then("DELETE FROM tables")).unwrap().tables().unwrap().is_empty());
    let backup = folder.path().join(format!("backups/buckler-before-format-{}-2.sqlite", schema::MIGRATIONS.len() + 1));
    let (_keep, restored) = self::folder();
    fs::create_dir(restored.path()).and_then(|()| fs::copy(backup, restored.database())).unwrap();
    assert_eq!(restored.hold().unwrap().tables().unwrap()[0].name, "The ford");
}

#[test]
fn one_damaged_table_keeps_no_other_shut_and_can_be_exported_for_mending() {
    let store = Arc::new(Store::in_memory());
    let [mut broken, sound] = [(); 2].map(|()| ana_alone(&store));
    strike(&mut broken, "first").unwrap();
    store.change("UPDATE records SET record = '{\"revis'", []).unwrap();

    assert!(matches!(Saved::open(store.clone(), &broken.header().id), Err(TableError::Damaged(_))));
    assert!(Saved::open(store.clone(), &sound.header().id).is_ok());
    let mut export: Value = serde_json::from_str(&store.export(&broken.header().id).unwrap()).unwrap();
    assert!(matches!(store.import(&export.to_string(), [0; 32]), Err(TableError::Export(_))));
    export["records"] = json!([]);
    assert!(store.import(&export.to_string(), [0; 32]).is_ok());
}

#[test]
fn an_export_comes_back_whole_with_its_redo() {
    let store = Arc::new(Store::in_memory());
    let mut saved = ana_alone(&store);
    strike(&mut saved, "first").and_then(|()| strike(&mut saved, "second")).unwrap();
    saved.submit(&Viewer::Gm, &json!({ "type": "undo" }), None).unwrap();

    let export = store.export(&saved.header().id).unwrap();
    let mut copy = Saved::open(store.clone(), &store.import(&export, [1; 32]).unwrap().id).unwrap();
    assert_eq!((view(&copy), &copy.header().name), (view(&saved), &saved.header().name));
    copy.submit(&Viewer::Gm, &json!({ "type": "redo" }), None).unwrap();
    assert_eq!(hp(&copy), 8998);

    assert!(matches!(store.import(&export[..export.len() - 9], [0; 32]), Err(TableError::Export(_))));
    assert!(matches!(
        store.import(r#"{"buckler_table": 2}"#, [0; 32]),
        Err(TableError::Export(super::exported::ExportError::Newer(2)))
    ));
    assert_eq!(store.tables().unwrap().len(), 2);
}

#[test]
fn the_library_keeps_one_monster_for_each_edition_and_name() {
    let store = Store::in_memory();
    let entry = |name: &str, json: &str| LibraryEntry { name: name.into(), json: json.into() };
    store.put_monsters(Edition::E2014, &[entry("Ōni", "1"), entry("Ash Hag", "2"), entry("ōNI", "3")]).unwrap();
    assert_eq!(store.monsters(Edition::E2014).unwrap(), [entry("Ash Hag", "2"), entry("ōNI", "3")]);
    assert_eq!(store.monster(Edition::E2014, "ash hag").unwrap().as_deref(), Some("2"));
    assert_eq!(store.monster(Edition::E2024, "ash hag").unwrap(), None);
    assert_eq!([(); 2].map(|()| store.delete_monsters([(Edition::E2014, "ASH HAG")]).unwrap()), [1, 0]);
}

#[cfg(unix)]
#[test]
fn only_the_owner_can_read_the_host_token_and_the_database() {
    use std::os::unix::fs::PermissionsExt;
    let (_keep, folder) = folder();
    let _store = folder.hold().unwrap();
    assert_eq!(folder.host_token().unwrap().hash(), folder.host_token().unwrap().hash());
    for file in fs::read_dir(folder.path()).unwrap().map(Result::unwrap) {
        assert_eq!(file.metadata().unwrap().permissions().mode() & 0o077, 0, "{file:?}");
    }
}

#[test]
fn an_export_with_a_figure_that_no_play_could_reach_is_refused() {
    let store = Arc::new(Store::in_memory());
    let export = store.export(&ana_alone(&store).header().id).unwrap();
    for (key, sound, wild) in [("ac", 15, i32::MAX), ("hp", 9000, -1), ("successes", 0, 255)] {
        let edited = export.replace(&format!(r#""{key}":{sound}"#), &format!(r#""{key}":{wild}"#));
        let refusal = store.import(&edited, [0; 32]).map(drop).unwrap_err().to_string();
        assert!(refusal.contains(&format!("`{key}` is {wild}")), "{refusal}");
    }
}
