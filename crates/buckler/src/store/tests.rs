use std::fs;
use std::sync::Arc;

use buckler_rules::d20::Edition;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::faults::Fault;
use super::library::LibraryEntry;
use super::saved::{Created, Saved, TableError};
use super::token::Secret;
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
    let id = store.create("The ford", fight.opening, [0; 32], &Secret::random()).unwrap().id;
    Saved::open(store.clone(), &id).unwrap()
}

fn strike(saved: &mut Saved, key: &str) -> Result<(), TableError> {
    let command = json!({ "type": "damage", "target": saved.table().heroes()[0].id, "amount": "1" });
    saved.submit(&Viewer::Gm, &command, Some(key)).map(drop)
}

fn import(store: &Store, export: &str) -> Result<Created, TableError> {
    store.import(export, [1; 32], &Secret::random())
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
    let error = folder.open_exclusive().err().expect("it opened");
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
    let store = Arc::new(folder.open_exclusive().unwrap());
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
    let store = Arc::new(folder.open_exclusive().unwrap());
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
    let first = folder.open_exclusive().unwrap();
    assert!(matches!(refusal(&folder), StoreError::Held { .. }));
    assert!(folder.open_shared().is_ok());
    drop(first);
    assert!(folder.open_exclusive().is_ok());
}

#[test]
fn a_damaged_database_is_left_untouched() {
    let (_keep, folder) = folder();
    ana_alone(&Arc::new(folder.open_exclusive().unwrap()));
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
    drop(folder.open_exclusive().unwrap());
    let log = folder.database().with_extension("sqlite-wal");
    fs::write(folder.database(), "").and_then(|()| fs::write(&log, "the latest commands")).unwrap();
    assert!(matches!(refusal(&folder), StoreError::Damaged { .. }));
    assert_eq!(fs::read(log).unwrap(), b"the latest commands");
}

#[test]
fn a_newer_database_or_another_program_s_is_left_untouched() {
    let (_keep, folder) = folder();
    folder.open_exclusive().unwrap().read().pragma_update(None, "user_version", 99).unwrap();
    assert!(matches!(refusal(&folder), StoreError::Newer { found: 99, .. }));

    fs::remove_dir_all(folder.path()).and_then(|()| fs::create_dir(folder.path())).unwrap();
    rusqlite::Connection::open(folder.database()).unwrap().execute_batch("CREATE TABLE recipes (name)").unwrap();
    assert!(matches!(refusal(&folder), StoreError::Foreign { .. }));
}

#[test]
fn a_migration_is_backed_up_first_and_a_failed_one_changes_nothing() {
    let (_keep, folder) = folder();
    ana_alone(&Arc::new(folder.open_exclusive().unwrap()));
    let then = |step| [schema::MIGRATIONS, &[step]].concat();
    assert!(folder.open_exclusive_with(&then("DELETE FROM tables; SELECT nonsense")).is_err());
    assert_eq!(folder.open_exclusive().unwrap().tables().unwrap().len(), 1);

    assert!(folder.open_exclusive_with(&then("DELETE FROM tables")).unwrap().tables().unwrap().is_empty());
    let backup = folder.path().join(format!("backups/buckler-before-format-{}-2.sqlite", schema::MIGRATIONS.len() + 1));
    let (_keep, restored) = self::folder();
    fs::create_dir(restored.path()).and_then(|()| fs::copy(backup, restored.database())).unwrap();
    assert_eq!(restored.open_exclusive().unwrap().tables().unwrap()[0].name, "The ford");
}

/// Ana has lost 3 HP, and the second of the three commands is damaged.
fn damaged_table(store: &Arc<Store>) -> String {
    let mut saved = ana_alone(store);
    ["first", "second", "third"].into_iter().try_for_each(|key| strike(&mut saved, key)).unwrap();
    let id = saved.header().id.clone();
    store
        .change("UPDATE records SET record = CAST(x'7b22ff' AS TEXT) WHERE table_id = ? AND number = 2", [&id])
        .unwrap();
    id
}

#[test]
fn a_damaged_table_keeps_no_other_shut_and_is_recovered_up_to_the_damage() {
    let (_keep, folder) = folder();
    let store = Arc::new(folder.open_exclusive().unwrap());
    let (broken, sound) = (damaged_table(&store), ana_alone(&store));
    assert!(matches!(Saved::open(store.clone(), &broken), Err(TableError::Damaged(_))));
    assert!(Saved::open(store.clone(), &sound.header().id).is_ok());

    let export = store.export(&broken).unwrap();
    let recovered = store.recover(&broken).unwrap();
    assert_eq!((recovered.kept, recovered.lost), (1, 2));
    assert_eq!(fs::read_to_string(recovered.copy.unwrap()).unwrap(), export);
    let mut saved = Saved::open(store.clone(), &broken).unwrap();
    strike(&mut saved, "second").unwrap();
    assert_eq!((hp(&saved), store.recover(&broken).unwrap().lost), (json!(8998), 0));
}

#[test]
fn a_damaged_table_s_export_imports_up_to_the_damage_and_says_so() {
    let store = Arc::new(Store::in_memory());
    let export = store.export(&damaged_table(&store)).unwrap();
    let copy = import(&store, &export).unwrap();
    assert_eq!(copy.recovered.map(|recovered| recovered.lost), Some(2));
    assert_eq!(hp(&Saved::open(store.clone(), &copy.id).unwrap()), 8999);

    let mut edited: Value = serde_json::from_str(&export).unwrap();
    edited["records"].as_array_mut().unwrap().remove(1);
    let refusal = import(&store, &edited.to_string()).map(drop).unwrap_err().to_string();
    assert!(refusal.contains("keep only its first 1 commands"), "{refusal}");
}

#[test]
fn whatever_a_sheet_took_imports_again_even_reformatted() {
    let store = Arc::new(Store::in_memory());
    let mut saved = ana_alone(&store);
    let action = json!({"name": "Shout\u{202e}", "damage": "1", "area": {"shape": "cone", "feet": 5_280_000}});
    let changes = json!({"skills": {"die": 0, "face": -1}, "actions": [action]});
    let edit = json!({"type": "edit", "target": saved.table().heroes()[0].id, "changes": changes});
    saved.submit(&Viewer::Gm, &edit, None).unwrap();
    let export = store.export(&saved.header().id).unwrap();
    assert!(!export.contains('\u{202e}'));
    for text in [format!("{:#}", serde_json::from_str::<Value>(&export).unwrap()), export] {
        assert_eq!(view(&Saved::open(store.clone(), &import(&store, &text).unwrap().id).unwrap()), view(&saved));
    }
    let names: Vec<_> = store.tables().unwrap().into_iter().map(|table| (table.name, table.imported)).collect();
    let expected = [("The ford", false), ("The ford (imported 2)", true), ("The ford (imported)", true)];
    assert_eq!(names, expected.map(|(name, imported)| (name.to_owned(), imported)));
}

#[test]
fn a_fix_stores_only_the_steps_that_it_changed() {
    let store = Arc::new(Store::in_memory());
    let mut saved = ana_alone(&store);
    let add = |hp: u32| json!({"type": "add", "combatant": {"name": "Rat", "hp": hp}});
    saved.submit(&Viewer::Gm, &add(1), None).unwrap();
    (0..100).try_for_each(|key| strike(&mut saved, &key.to_string())).unwrap();
    saved.submit(&Viewer::Gm, &json!({"type": "amend", "revision": 1, "command": add(2)}), None).unwrap();
    let records = store.records(&saved.header().id).unwrap();
    assert!(records[101].len() < 2 * records[0].len(), "{}", records[101]);
    assert_eq!(view(&Saved::open(store, &saved.header().id).unwrap()), view(&saved));
}

#[test]
fn a_seat_s_large_changes_draw_on_an_allowance_that_undo_does_not_give_back() {
    let store = Arc::new(Store::in_memory());
    let mut saved = ana_alone(&store);
    let ana = saved.table().heroes()[0].id.clone();
    let seat = Viewer::Seat(vec![ana.clone()]);
    let attacks: Vec<_> = (0..150).map(|n| json!({"name": format!("{n:090}"), "bonus": 1, "damage": "1d4"})).collect();
    let summon = |count: u32| {
        let combatant = json!({"name": "Rat", "hp": 1, "owner": "Ana", "count": count, "attacks": attacks});
        json!({"type": "add", "side": "ally", "combatant": combatant})
    };
    let undo = json!({"type": "undo"});
    let mut summon_and_undo =
        |count| saved.submit(&seat, &summon(count), None).and_then(|_| saved.submit(&seat, &undo, None));
    let refusal = (0..200).find_map(|_| summon_and_undo(3).err()).unwrap().to_string();
    assert!(refusal.contains("2 MB of large changes in one fight"), "{refusal}");

    let mut saved = Saved::open(store.clone(), &saved.header().id).unwrap();
    assert!(saved.submit(&seat, &summon(3), None).is_err());
    saved.submit(&seat, &json!({"type": "damage", "target": ana, "amount": "1"}), None).unwrap();
    saved.submit(&Viewer::Gm, &json!({"type": "new_fight"}), None).unwrap();
    saved.submit(&seat, &summon(3), None).unwrap();
}

#[test]
fn a_deleted_table_gives_its_room_back() {
    let (_keep, folder) = folder();
    let store = Arc::new(folder.open_exclusive().unwrap());
    let size =
        || ["", "-wal"].map(|suffix| fs::metadata(folder.file().companion(suffix)).unwrap().len()).iter().sum::<u64>();
    let (large, mut small) = (ana_alone(&store).header().id.clone(), ana_alone(&store));
    let fill = "WITH RECURSIVE n(n) AS (SELECT 1 UNION SELECT n + 1 FROM n LIMIT 1000)
                INSERT INTO records (table_id, number, record) SELECT ?, n, hex(zeroblob(2000)) FROM n";
    store.change(fill, [&large]).unwrap();
    strike(&mut small, "first").unwrap();
    assert!(size() > 4_000_000);
    store.delete_table(&large).unwrap();
    assert!(size() < 200_000, "{}", size());
    assert_eq!(hp(&Saved::open(store, &small.header().id).unwrap()), 8999);
}

#[test]
fn a_backup_is_restored_even_over_a_damaged_database_and_nothing_else_is() {
    let (keep, folder) = folder();
    strike(&mut ana_alone(&Arc::new(folder.open_exclusive().unwrap())), "first").unwrap();
    let backup = folder.back_up(None).unwrap();
    let (notes, cut) = (keep.path().join("notes.txt"), keep.path().join("cut.sqlite"));
    fs::write(&notes, "These are my campaign notes.").unwrap();
    fs::write(&cut, &fs::read(&backup).unwrap()[..9000]).unwrap();
    fs::copy(&notes, folder.database()).unwrap();
    for unfit in [&notes, &cut] {
        assert!(matches!(folder.restore(unfit), Err(StoreError::NotABackup { .. })));
    }
    let former = folder.restore(&backup).unwrap();
    assert_eq!(fs::read(former).unwrap(), fs::read(notes).unwrap());
    assert_eq!(folder.open_exclusive().unwrap().tables().unwrap()[0].commands, 1);
}

#[test]
fn a_backup_that_fails_leaves_no_file() {
    let (keep, folder) = folder();
    ana_alone(&Arc::new(folder.open_exclusive().unwrap()));
    let sound = fs::read(folder.database()).unwrap();
    fs::write(folder.database(), &sound[..sound.len() / 2]).unwrap();
    assert!(folder.back_up(Some(keep.path().into())).is_err());
    assert_eq!(fs::read_dir(keep.path()).unwrap().count(), 1);
}

#[test]
fn an_export_comes_back_whole_with_its_redo() {
    let store = Arc::new(Store::in_memory());
    let mut saved = ana_alone(&store);
    strike(&mut saved, "first").and_then(|()| strike(&mut saved, "second")).unwrap();
    saved.submit(&Viewer::Gm, &json!({ "type": "undo" }), None).unwrap();

    let export = store.export(&saved.header().id).unwrap();
    let mut copy = Saved::open(store.clone(), &import(&store, &export).unwrap().id).unwrap();
    assert_eq!(view(&copy), view(&saved));
    copy.submit(&Viewer::Gm, &json!({ "type": "redo" }), None).unwrap();
    assert_eq!(hp(&copy), 8998);

    assert!(matches!(import(&store, &export[..export.len() - 9]), Err(TableError::Export(_))));
    assert!(matches!(
        import(&store, r#"{"buckler_table": 99}"#),
        Err(TableError::Export(super::exported::ExportError::Newer(99)))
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
    let _store = folder.open_exclusive().unwrap();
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
        let refusal = import(&store, &edited).map(drop).unwrap_err().to_string();
        assert!(refusal.contains(&format!("`{key}` is {wild}")), "{refusal}");
    }
}
