//! The parts of `buckler` that do no I/O. It has no library target, so they are compiled again here.

#[path = "../../crates/buckler/src/nights/chance.rs"]
pub mod chance;
#[path = "../../crates/buckler/src/document/mod.rs"]
pub mod document;
#[path = "../../crates/buckler/src/store/exported.rs"]
pub mod exported;
#[path = "../../crates/buckler/src/fight/mod.rs"]
pub mod fight;
#[path = "../../crates/buckler/src/games/mod.rs"]
pub mod games;
#[path = "../../crates/buckler/src/nights/people.rs"]
pub mod people;
#[path = "../../crates/buckler/src/nights/random_commands.rs"]
pub mod random_commands;
#[path = "../../crates/buckler/src/table/mod.rs"]
pub mod table;
pub mod values;

use std::hash::{DefaultHasher, Hash, Hasher};

use chance::Chance;
use games::AnyTable;
use table::Viewer;

/// Luck that the input decides, so that a finding plays the same way again.
pub fn chance_of(input: &str) -> Chance {
    let mut hasher = DefaultHasher::new();
    input.hash(&mut hasher);
    Chance::new(hasher.finish())
}

/// Gives the command's record, which reads back, unless it is refused.
pub fn send(table: &mut AnyTable, by: &Viewer, command: &serde_json::Value) -> Option<String> {
    let record = serde_json::to_string(&table.decide(by, command).ok()?.record?).unwrap();
    table.replay(&record).expect("what is stored reads back");
    Some(record)
}

/// Looks at a table and sends it commands that the input decides. Gives the records, each of which reads back.
pub fn play_on(table: &mut AnyTable, input: &str, commands: usize) -> Vec<String> {
    let mut chance = chance_of(input);
    drop((people::look(table, &Viewer::SCREEN), recap(table)));
    let mut records = Vec::new();
    for _ in 0..commands {
        let by = people::someone(table, &mut chance);
        let command = people::command(table, &by, &mut chance, 50);
        records.extend(send(table, &by, &command));
    }
    records
}

fn recap(table: &AnyTable) -> Vec<table::HeroRecap> {
    match table {
        AnyTable::Fifth(played) => played.recap(true),
        AnyTable::Stonetop(played) => played.recap(true),
    }
}
