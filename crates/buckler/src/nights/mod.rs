//! Whole nights of both games, made up from a seed. `NIGHTS=0..10000` plays more of them, and `NIGHTS=7..8` one.

mod chance;
mod fixes;
mod formats;
mod night;
mod people;
mod random_commands;
mod release;
mod secrets;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;

use serde_json::Value;

use self::people::state;
use crate::fight::Fight;
use crate::games::fifth::Options;
use crate::games::{AnyTable, Opening};
use crate::table::Viewer;

const USUAL_SEEDS: Range<u64> = 0..44;
/// A night takes a fraction of a second.
const HUNG: Duration = Duration::from_secs(300);

fn is_fifth(seed: u64) -> bool {
    seed.is_multiple_of(2)
}

fn opening(seed: u64, edits: &[(&str, &str)]) -> Opening {
    let file = if is_fifth(seed) { include_str!("fifth.toml") } else { include_str!("stonetop.toml") };
    let file = edits.iter().fold(file.to_owned(), |file, (old, new)| file.replace(old, new));
    Fight::read(&file, Options::default()).unwrap().opening
}

/// The GM, then the shared screen and each seat.
pub fn viewers(table: &AnyTable) -> Vec<Viewer> {
    let seats = table.heroes().into_iter().map(|hero| Viewer::Seat(vec![hero.id]));
    [Viewer::Gm, Viewer::SCREEN].into_iter().chain(seats).collect()
}

/// What a night has done so far: to tell how it failed, and to show that the nights reach everything.
#[derive(Default)]
struct Trail {
    last: Mutex<String>,
    reached: Mutex<BTreeMap<String, usize>>,
    commands: Mutex<Vec<String>>,
}

impl Trail {
    fn note(&self, by: &Viewer, command: &Value) {
        *self.last.lock().unwrap() = format!("{by:?} {command}");
    }

    fn accepted(&self, table: &AnyTable, command: &Value) {
        self.commands.lock().unwrap().push(self.last.lock().unwrap().clone());
        self.reach(format!("{} {}", table.game_title(), command["type"]));
    }

    fn saw_prompt(&self, table: &AnyTable, kind: &Value) {
        self.reach(format!("{} prompt {kind}", table.game_title()));
    }

    fn reach(&self, what: String) {
        *self.reached.lock().unwrap().entry(what).or_default() += 1;
    }
}

/// Plays every seed, fails if any night did, and counts what they reached.
fn play_all(play: fn(u64, &Trail)) -> BTreeMap<String, usize> {
    let seeds = std::env::var("NIGHTS").map_or(USUAL_SEEDS, |range| {
        let (first, end) = range.split_once("..").expect("NIGHTS is a range, such as 0..100");
        first.parse().unwrap()..end.parse().unwrap()
    });
    let (mut reached, mut failed) = (BTreeMap::new(), Vec::new());
    for seed in seeds.clone() {
        let (trail, (done, ended)) = (Arc::new(Trail::default()), mpsc::channel());
        let own = trail.clone();
        let night = move || {
            play(seed, &own);
            done.send(())
        };
        std::thread::Builder::new().name(format!("night {seed}")).spawn(night).unwrap();
        if let Err(end) = ended.recv_timeout(HUNG) {
            if seeds.end - seeds.start == 1 {
                println!("{}", trail.commands.lock().unwrap().join("\n"));
            }
            println!("night {seed} ended ({end:?}) at {}", trail.last.lock().unwrap());
            failed.push(seed);
        }
        for (what, count) in trail.reached.lock().unwrap().iter() {
            *reached.entry(what.clone()).or_default() += count;
        }
    }
    println!("{seeds:?} reached {reached:?}");
    assert!(failed.is_empty(), "these nights failed: {failed:?}");
    reached
}

#[test]
fn each_acknowledged_command_is_kept_once_whatever_fails() {
    let reached = play_all(night::play);
    if std::env::var("NIGHTS").is_ok() {
        return;
    }
    let mut missed = BTreeSet::new();
    for table in [0, 1].map(|seed| AnyTable::new(opening(seed, &[]), [0; 32])) {
        let own = random_commands::list(&people::schema(&table)["oneOf"]).iter();
        let shared = ["undo", "redo", "amend", "strike_out"].map(Value::from);
        let kinds = own.map(|shape| &shape["properties"]["type"]["const"]).chain(&shared);
        missed.extend(
            kinds.map(|kind| format!("{} {kind}", table.game_title())).filter(|kind| !reached.contains_key(kind)),
        );
    }
    // The nights change with every new field, so a rare command may slip past so few of them.
    assert!(missed.len() <= 4, "no night had these accepted: {missed:?}");
}

#[test]
fn a_fixed_fight_equals_the_same_fight_played_rightly() {
    let reached = play_all(fixes::play);
    for what in ["5e changed", "5e late answer", "Stonetop changed", "Stonetop late answer"] {
        assert!(std::env::var("NIGHTS").is_ok() || reached.contains_key(what), "no night reached {what}");
    }
}

#[test]
fn changing_only_a_secret_changes_no_byte_that_a_player_receives() {
    assert!(!play_all(secrets::play).is_empty());
}

#[test]
fn pages_draw_dice_at_the_ends_of_the_numbers() {
    for dice in ["9223372036854775807", "-9223372036854775807"] {
        let mut table = AnyTable::new(opening(0, &[]), [0; 32]);
        let ask = serde_json::json!({"type": "ask_roll", "heroes": ["Ana"], "label": "Luck", "dice": dice});
        table.commit(table.decide(&Viewer::Gm, &ask).unwrap().record.unwrap()).unwrap();
        crate::web::draw_every_page(&table, &crate::store::Store::in_memory());
    }
}
