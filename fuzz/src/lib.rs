//! The parts of `buckler` that do no I/O. It has no library target, so they are compiled again here.

#[path = "../../crates/buckler/src/nights/chance.rs"]
pub mod chance;
#[path = "../../crates/buckler/src/store/exported.rs"]
pub mod exported;
#[path = "../../crates/buckler/src/fight/mod.rs"]
pub mod fight;
#[path = "../../crates/buckler/src/nights/people.rs"]
pub mod people;
#[path = "../../crates/buckler/src/table/mod.rs"]
pub mod table;
#[path = "../../crates/buckler/src/nights/whim.rs"]
pub mod whim;

use std::hash::{DefaultHasher, Hash, Hasher};

use chance::Chance;
use table::{Table, Viewer};

/// Looks at a table and sends it commands that the input decides. Gives the records, each of which reads back.
pub fn play_on(table: &mut Table, input: &str, commands: usize) -> Vec<String> {
    let mut hasher = DefaultHasher::new();
    input.hash(&mut hasher);
    let mut chance = Chance::new(hasher.finish());
    drop((people::look(table, &Viewer::SCREEN), recap(table)));
    let mut records = Vec::new();
    for _ in 0..commands {
        let by = people::someone(table, &mut chance);
        let command = people::command(table, &by, &mut chance, 50);
        if let Some(record) = table.decide(&by, &command).ok().and_then(|decision| decision.record) {
            let record = serde_json::to_string(&record).unwrap();
            table.replay(&record).expect("what is stored reads back");
            records.push(record);
        }
    }
    records
}

fn recap(table: &Table) -> Vec<table::HeroRecap> {
    match table {
        Table::Fifth(sitting) => sitting.recap(true),
        Table::Stonetop(sitting) => sitting.recap(true),
    }
}
