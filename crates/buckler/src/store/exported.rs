//! Reads an export. One that is as Buckler wrote it holds only what play reached, and is taken at its word; one
//! that was edited has its figures checked.

use std::ops::RangeInclusive;

use serde::Deserialize;
use serde_json::{Value, value::RawValue};
use sha2::{Digest, Sha256};

use crate::document::is_crowded_json;
use crate::games::Opening;

pub const FORMAT: u64 = 2;

/// What may hold larger numbers: it is checked when it is used, or only shown.
const UNBOUNDED: &[&str] =
    &["command", "struck", "stat_block", "counters", "tallies", "overkill", "revision", "area", "rounds", "charge"];
/// Objects whose keys are names that someone typed, and so say nothing of their values.
const BY_NAME: &[&str] = &["skills", "uses", "spent"];

#[derive(Debug, thiserror::Error)]
pub enum ExportError {
    #[error("this is not a whole exported table: {0}")]
    Unreadable(#[from] serde_json::Error),
    #[error("{part} of this exported table cannot be read: {fault}")]
    Part { part: String, fault: String },
    #[error("this table was exported by a newer Buckler (format {0}); update Buckler to open it")]
    Newer(u64),
}

pub struct Exported {
    pub name: String,
    pub opening: Opening,
    /// As text, so that a long game is never in memory as one tree.
    pub records: Vec<String>,
    /// Its game is as it was exported.
    pub is_untouched: bool,
}

#[derive(Deserialize)]
struct Mark {
    buckler_table: u64,
}

#[derive(Deserialize)]
struct Parts<'a> {
    name: String,
    checksum: Option<String>,
    #[serde(borrow)]
    opening: &'a RawValue,
    records: Vec<&'a RawValue>,
}

impl Exported {
    pub fn read(text: &str) -> Result<Self, ExportError> {
        let text = text.trim_matches(|c: char| c.is_whitespace() || c.is_control() || c == '\u{feff}');
        let Mark { buckler_table } = serde_json::from_str(text)?;
        if buckler_table > FORMAT {
            return Err(ExportError::Newer(buckler_table));
        }
        let Parts { name, checksum: stated, opening, records } = serde_json::from_str(text)?;
        let is_untouched = stated == Some(checksum(opening.get(), records.iter().map(|record| record.get())));
        let read = |part: &RawValue| match is_untouched {
            true => Ok(part.get().to_owned()),
            false => checked(part).map(|part| part.to_string()),
        };
        let opening = read(opening).and_then(|text| serde_json::from_str(&text).map_err(|error| error.to_string()));
        let records = (1..).zip(records).map(|(number, record)| {
            read(record).map_err(|fault| ExportError::Part { part: format!("command {number}"), fault })
        });
        Ok(Self {
            name,
            opening: opening.map_err(|fault| ExportError::Part { part: "the opening".into(), fault })?,
            records: records.collect::<Result<_, _>>()?,
            is_untouched,
        })
    }
}

pub fn checksum<'a>(opening: &str, records: impl Iterator<Item = &'a str>) -> String {
    let digest = records.fold(Sha256::new().chain_update(opening), Sha256::chain_update).finalize();
    digest[..8].iter().map(|byte| format!("{byte:02x}")).collect()
}

fn checked(part: &RawValue) -> Result<Value, String> {
    const MOST_VALUES: usize = 1_500_000;
    if !part.get().starts_with('{') {
        return Err("it is not a JSON object".into());
    }
    if is_crowded_json(part.get(), MOST_VALUES) {
        return Err(format!("the limit is {MOST_VALUES} values"));
    }
    let value: Value = serde_json::from_str(part.get()).map_err(|error| error.to_string())?;
    check_figures("", &value)?;
    Ok(value)
}

/// What play can put under a key. The rules add these up and index by them without a thought of overflow.
fn bounds(key: &str) -> RangeInclusive<i64> {
    const MILLION: i64 = 1_000_000;
    match key {
        "successes" | "failures" => 0..=3,
        "face" | "d20s" => 1..=20,
        "die" => 1..=100,
        "hp" | "max_hp" | "temp_hp" | "current_hp" => 0..=MILLION,
        // Damage, and the DCs that come of it.
        "rolled" | "extra" | "dc" => -1_500 * MILLION..=1_500 * MILLION,
        _ => -MILLION..=MILLION,
    }
}

fn check_figures(key: &str, value: &Value) -> Result<(), String> {
    match value {
        _ if UNBOUNDED.contains(&key) => Ok(()),
        Value::Number(number) if !number.as_f64().is_some_and(|number| bounds(key).contains(&(number as i64))) => {
            Err(format!("`{key}` is {number}, and its limits are {} and {}", bounds(key).start(), bounds(key).end()))
        }
        Value::Array(items) if key == "d20s" && items.is_empty() => Err("`d20s` is empty".into()),
        Value::Array(items) => items.iter().try_for_each(|item| check_figures(key, item)),
        Value::Object(named) if BY_NAME.contains(&key) => {
            named.values().try_for_each(|value| check_figures(key, value))
        }
        Value::Object(fields) => fields.iter().try_for_each(|(key, field)| check_figures(key, field)),
        _ => Ok(()),
    }
}
