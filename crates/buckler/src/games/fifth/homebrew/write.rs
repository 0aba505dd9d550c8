//! An ability as TOML for people to change: what fits a line stays on one, and the rest is spread over several.

use buckler_fifth::language::Definition;
use serde::Serialize;
use toml::de::{DeTable, DeValue};
use toml::ser::ValueSerializer;

const WIDTH: usize = 80;

/// An entry of `[[abilities]]`, which serves alone, in a pack or in a fight file.
pub fn to_toml(definition: &Definition) -> String {
    let mut inline = String::new();
    definition.serialize(ValueSerializer::new(&mut inline)).expect("an ability holds nothing that TOML lacks");
    let parsed = DeValue::parse(&inline).expect("it was just written");
    let table = parsed.get_ref().as_table().expect("an ability is a table");
    entry(table, "abilities", &inline).trim_start().to_owned()
}

/// One table of the list at `path`. Its spans are of `inline`.
fn entry(table: &DeTable, path: &str, inline: &str) -> String {
    let mut entry = Entry { path, inline, lines: String::new(), lists: String::new() };
    entry.write(table, "");
    format!("\n[[{path}]]\n{}{}", entry.lines, entry.lists)
}

struct Entry<'a> {
    path: &'a str,
    inline: &'a str,
    lines: String,
    /// The lists within it that need headings, which have to come last.
    lists: String,
}

impl Entry<'_> {
    fn write(&mut self, table: &DeTable, prefix: &str) {
        let mut keys: Vec<_> = table.iter().collect();
        keys.sort_by_key(|(key, _)| key.span().start);
        for (key, value) in keys {
            let key = format!("{prefix}{}", &self.inline[key.span()]);
            let line = format!("{key} = {}\n", &self.inline[value.span()]);
            match value.get_ref() {
                _ if line.len() <= WIDTH => self.lines += &line,
                DeValue::Table(inner) if !inner.is_empty() => self.write(inner, &format!("{key}.")),
                DeValue::Array(items) if !items.is_empty() && items.iter().all(|item| item.get_ref().is_table()) => {
                    let path = format!("{}.{key}", self.path);
                    let tables = items.iter().filter_map(|item| item.get_ref().as_table());
                    self.lists.extend(tables.map(|inner| entry(inner, &path, self.inline)));
                }
                _ => self.lines += &line,
            }
        }
    }
}
