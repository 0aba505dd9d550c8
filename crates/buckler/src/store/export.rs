//! A table as one readable JSON file: its log in words, and then all that is stored of its game.
//!
//! It holds no token and no seed, so it can be passed around without opening a seat or foretelling a die.

use std::collections::BTreeSet;

use serde::de::IgnoredAny;
use serde_json::Value;

use super::Store;
use super::exported::{Exported, FORMAT, checksum};
use super::recovery::{Recovered, replay_until_damage};
use super::saved::{Created, LONGEST_NAME, Result, TableError};
use super::token::Secret;
use crate::table::Seed;

/// Whether `text` is meant as an export, whole or not, rather than a fight file.
pub fn is_export(text: &str) -> bool {
    text.trim_start_matches('\u{feff}').trim_start().starts_with('{') && text.contains("\"buckler_table\"")
}

/// The text of a file that may be an export. Those alone may be larger than other files, if they are still UTF-8.
pub fn decode(bytes: Vec<u8>) -> std::result::Result<String, buckler_statblock::Error> {
    match buckler_statblock::decode(&bytes).map(String::from) {
        Err(too_large @ buckler_statblock::Error::TooLarge) => String::from_utf8(bytes).map_err(|_| too_large),
        decoded => decoded,
    }
}

impl Store {
    /// A damaged table is exported too, whole, with its log up to the damage.
    pub fn export(&self, id: &str) -> Result<String> {
        let name = as_json(Value::from(self.header(id)?.ok_or(TableError::Gone)?.name).to_string());
        let ((opening, seed), records) = (self.opening(id)?, self.records(id)?);
        let table = serde_json::from_str(&opening).ok().map(|opening| replay_until_damage(opening, seed, &records).0);
        let entries = table.map(|table| table.log(usize::MAX)).unwrap_or_default();
        let log = entries.into_iter().rev().map(|entry| match entry.detail.as_str() {
            "" => Value::from(entry.text),
            detail => Value::from(format!("{} ({detail})", entry.text)),
        });
        let (opening, records) = (as_json(opening), records.into_iter().map(as_json).collect::<Vec<_>>());
        let checksum = checksum(&opening, records.iter().map(String::as_str));
        let (log, records) = (one_a_line(log.map(|line| as_json(line.to_string()))), one_a_line(records.into_iter()));
        Ok(format!(
            "{{\n  \"buckler_table\": {FORMAT},\n  \"name\": {name},\n  \"log\": {log},\n  \"checksum\": \"{checksum}\",\n  \"opening\": {opening},\n  \"records\": {records}\n}}\n"
        ))
    }

    /// Makes a new table of an export. One that was edited must be readable to its end.
    pub fn import(&self, text: &str, seed: Seed, secret: &Secret) -> Result<Created> {
        let Exported { name, opening, records, is_untouched } = Exported::read(text)?;
        let name = self.name_for_copy(&name)?;
        let create = |records| self.create_from(&name, opening.clone(), seed, secret, Some(records));
        match create(&records) {
            Err(TableError::Damaged(damage)) => {
                let (_, kept) = replay_until_damage(opening.clone(), seed, &records);
                if !is_untouched {
                    let advice = format!("to import the rest, keep only its first {kept} commands");
                    return Err(TableError::BadExport(format!("{damage}; {advice}")));
                }
                let recovered = Some(Recovered { kept, lost: records.len() - kept, copy: None });
                Ok(Created { recovered, ..create(&records[..kept])? })
            }
            created => created,
        }
    }

    /// `name`, marked as a copy if another table has it.
    fn name_for_copy(&self, name: &str) -> Result<String> {
        let taken: Vec<_> = self.tables()?.into_iter().map(|table| table.name).collect();
        let mut free = name.trim().to_owned();
        for copies in 1.. {
            if !taken.contains(&free) {
                break;
            }
            let mark = if copies == 1 { " (imported)".to_owned() } else { format!(" (imported {copies})") };
            free = name.trim().chars().take(LONGEST_NAME - mark.len()).chain(mark.chars()).collect();
        }
        Ok(free)
    }
}

/// Text that is no longer JSON becomes a string, which keeps the rest of the file readable.
///
/// An export may be printed, so whatever could steer a terminal is escaped.
fn as_json(text: String) -> String {
    let json = if serde_json::from_str::<IgnoredAny>(&text).is_ok() { text } else { Value::from(text).to_string() };
    let steers = |c: &char| matches!(c, '\u{7f}'..='\u{9f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let found: BTreeSet<_> = json.chars().filter(steers).collect();
    found.into_iter().fold(json, |json, c| json.replace(c, &format!("\\u{:04x}", c as u32)))
}

fn one_a_line(items: impl Iterator<Item = String>) -> String {
    let lines: Vec<_> = items.map(|item| format!("\n    {item}")).collect();
    format!("[{}\n  ]", lines.join(","))
}
