//! An export is refused, or else its table can be looked at and played on.
#![no_main]

use buckler_fuzz::chance::Chance;
use buckler_fuzz::exported::Exported;
use buckler_fuzz::games::AnyTable;
use buckler_fuzz::play_on;
use buckler_fuzz::values::change_a_value;
use serde_json::{Value, json};

fn import(text: &str) -> Option<AnyTable> {
    let Exported { opening, records, .. } = Exported::read(text).ok()?;
    let mut table = AnyTable::new(opening, [7; 32]);
    records.iter().try_for_each(|record| table.replay(record)).ok().map(|()| table)
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Some(mut table) = import(text) {
        play_on(&mut table, text, 10);
    }
});

// Few changes of a byte leave an export readable, so most changes are to one of its values.
libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    let mut chance = Chance::new(seed.into());
    let changed = str::from_utf8(&data[..size]).ok().and_then(|text| match chance.below(10) {
        0 => None,
        1 => move_on(text, &mut chance),
        _ => serde_json::from_str(text).ok().map(|export| change_a_value(export, &mut chance)),
    });
    match changed.map(|export| export.to_string()).filter(|text| text.len() <= most) {
        Some(text) => {
            data[..text.len()].copy_from_slice(text.as_bytes());
            text.len()
        }
        None => libfuzzer_sys::fuzzer_mutate(data, size, most),
    }
});

/// A short export that opens where this one ends.
fn move_on(text: &str, chance: &mut Chance) -> Option<Value> {
    let opening = buckler_fuzz::people::state(&import(text)?);
    let records = play_on(&mut AnyTable::new(opening.clone(), [7; 32]), text, chance.below(8));
    let records: Vec<Value> = records.iter().map(|record| serde_json::from_str(record).unwrap()).collect();
    Some(json!({"buckler_table": 1, "name": "Night", "opening": opening, "records": records}))
}
