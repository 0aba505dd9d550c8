//! A table as one readable JSON file: its log in words, and then all that is stored of its game.
//!
//! It holds no token and no seed, so it can be passed around without opening a seat or foretelling a die.

use serde::de::IgnoredAny;
use serde_json::Value;

use super::Store;
use super::exported::{Exported, FORMAT};
use super::saved::{Created, Result, TableError, replay};
use crate::table::Seed;

/// Whether `text` is meant as an export, whole or not, rather than a fight file.
pub fn is_export(text: &str) -> bool {
    text.trim_start().starts_with('{') && text.contains("\"buckler_table\"")
}

impl Store {
    /// A damaged table is exported too, without its log, so that it can be mended by hand.
    pub fn export(&self, id: &str) -> Result<String> {
        let name = Value::from(self.header(id)?.ok_or(TableError::Gone)?.name);
        let ((opening, seed), records) = (self.opening(id)?, self.records(id)?);
        let table = serde_json::from_str(&opening).ok().and_then(|opening| replay(opening, seed, &records).ok());
        let entries = table.map(|table| table.log(usize::MAX)).unwrap_or_default();
        let log = entries.into_iter().rev().map(|entry| match entry.detail.as_str() {
            "" => Value::from(entry.text).to_string(),
            detail => Value::from(format!("{} ({detail})", entry.text)).to_string(),
        });
        let (log, records) = (one_a_line(log), one_a_line(records.into_iter().map(as_json)));
        let opening = as_json(opening);
        Ok(format!(
            "{{\n  \"buckler_table\": {FORMAT},\n  \"name\": {name},\n  \"log\": {log},\n  \"opening\": {opening},\n  \"records\": {records}\n}}\n"
        ))
    }

    /// Makes a new table of an export, if all of it can be read.
    pub fn import(&self, text: &str, seed: Seed) -> Result<Created> {
        let Exported { name, opening, records } = Exported::read(text)?;
        self.create(&name, opening, seed, &records).map_err(|error| match error {
            TableError::Damaged(damage) => TableError::BadExport(damage.to_string()),
            other => other,
        })
    }
}

/// Text that is no longer JSON becomes a string, which keeps the rest of the file readable.
fn as_json(text: String) -> String {
    if serde_json::from_str::<IgnoredAny>(&text).is_ok() { text } else { Value::from(text).to_string() }
}

fn one_a_line(items: impl Iterator<Item = String>) -> String {
    let lines: Vec<_> = items.map(|item| format!("\n    {item}")).collect();
    format!("[{}\n  ]", lines.join(","))
}
