//! `_copy`: a monster that is another with changes.

use buckler_rules::d20::Edition;
use regex::{Regex, RegexBuilder};
use serde_json::Value;

use super::{Index, SECTIONS, tags};
use crate::draft::Draft;
use crate::formats::node::Node;
use crate::{Doubt, Entry, Error};

/// What came of following a monster's `_copy`.
#[derive(Default)]
pub(super) struct Copy {
    /// A base that is not in the file, and the edition of its book.
    outside: Option<(String, Option<Edition>)>,
    /// The entries to take from that base, each with the key of its section.
    removed: Vec<(String, String)>,
    /// Some change to the base was not made.
    skipped: bool,
}

impl Copy {
    /// The record, laid over whatever of its base the file has.
    pub fn resolve(&mut self, record: &Value, index: &Index<'_>, depth: usize) -> Result<Value, Error> {
        let copy = Node::of(record).get("_copy");
        if !copy.is_some() {
            return Ok(record.clone());
        }
        let (name, source) = (copy.get("name").text(), copy.get("source").text());
        let edition = edition_of(&source);
        let namesakes = || {
            index.monsters.get(&name.to_lowercase()).into_iter().flatten().filter(|base| !std::ptr::eq(**base, record))
        };
        let same_book = namesakes().find(|base| Node::of(base).get("source").is(&source));
        let mut whole = match same_book.or(namesakes().next().filter(|_| edition.is_none())) {
            Some(_) if depth > 8 => return Err(Error::UnknownBase(name)),
            Some(base) => self.resolve(base, index, depth + 1)?,
            None => {
                self.outside = Some((name, edition));
                Value::Object(serde_json::Map::new())
            }
        };
        let Value::Object(fields) = &mut whole else { return Ok(whole) };
        for (key, value) in Node::of(record).fields() {
            fields.insert(key.to_owned(), value.0.clone());
            // A list that is given whole stands in place of the base's.
            self.removed.push((key.to_owned(), String::new()));
        }
        self.skipped |= copy.any(&["_templates", "_trait"]).is_some();
        for (key, changes) in copy.get("_mod").fields() {
            let every_list = SECTIONS.iter().map(|(_, key)| *key).chain(["spellcasting"]);
            let keys = if key == "*" { every_list.collect() } else { vec![key] };
            for change in changes.items().take(64) {
                keys.iter().for_each(|&key| self.apply(change, key, fields.entry(key).or_insert(Value::Null)));
            }
        }
        Ok(whole)
    }

    /// Gives the draft what it takes from a built-in monster.
    pub fn finish(self, draft: &mut Draft) -> Result<(), Error> {
        let keeps = |entry: &Entry| {
            let in_section = |key: &str| SECTIONS.contains(&(entry.section, key));
            let is_removed = |(key, name): &(String, String)| match entry.spellcasting {
                Some(_) if name.is_empty() => key == "spellcasting",
                _ => in_section(key) && (name.is_empty() || entry.is_called(&tags::expand(name))),
            };
            !self.removed.iter().any(is_removed)
        };
        if let Some((base, edition)) = &self.outside {
            draft.inherit_built_in(base, *edition, keeps)?;
        }
        if self.skipped {
            draft.doubt("Changes to the copied monster", Doubt::Partly);
        }
        Ok(())
    }

    fn apply(&mut self, change: Node<'_>, key: &str, field: &mut Value) {
        let mut list: Vec<Value> = Node::of(field).items().map(|item| item.0.clone()).collect();
        let items = change.get("items").items().map(|item| item.0.clone());
        let names = change.any(&["replace", "names", "items"]);
        let is_named = |item: &Value| names.holds(&Node::of(item).get("name").or(Node::of(item)).text());
        let mode = change.get("mode").text();
        // The header's lists are inherited whole or not at all, so a change to a built-in monster's cannot be made.
        let is_section = SECTIONS.iter().any(|(_, section)| *section == key);
        if self.outside.is_some() && !is_section && list.is_empty() && mode != "replaceTxt" {
            return self.skipped = true;
        }
        match mode.as_str() {
            "appendArr" | "appendIfNotExistsArr" | "insertArr" => list.extend(items),
            "prependArr" => drop(list.splice(..0, items)),
            "replaceArr" | "replaceOrAppendArr" => {
                let at = list.iter().position(is_named);
                list.splice(at.map_or(list.len()..list.len(), |at| at..at + 1), items);
                self.remove(key, names);
            }
            "removeArr" => {
                list.retain(|item| !is_named(item));
                self.remove(key, names);
            }
            "replaceTxt" => {
                let Some(rewording) = Rewording::of(change) else { return self.skipped = true };
                list.iter_mut().for_each(|item| rewording.apply(item));
                // A built-in monster has figures and no words to change.
                let is_figure =
                    pattern!(r"\d|\b(?:<type>|<condition>)\b").is_match(&change.get("replace").text().to_lowercase());
                self.skipped |= self.outside.is_some() && is_figure;
            }
            _ => return self.skipped = true,
        }
        *field = Value::Array(list);
    }

    fn remove(&mut self, key: &str, names: Node<'_>) {
        for name in names.items().map(Node::text) {
            // An entry may also be picked by a pattern or by its place.
            self.skipped |= name.is_empty();
            self.removed.extend((!name.is_empty()).then(|| (key.to_owned(), name)));
        }
    }
}

/// The edition of a book that the built-in monsters come from.
fn edition_of(source: &str) -> Option<Edition> {
    match source.to_ascii_uppercase().as_str() {
        "MM" | "PHB" | "DMG" => Some(Edition::E2014),
        "XMM" | "XPHB" | "XDMG" => Some(Edition::E2024),
        _ => None,
    }
}

/// A `replaceTxt`, whose pattern is a regular expression.
struct Rewording {
    pattern: Regex,
    with: String,
    in_names: bool,
}

impl Rewording {
    /// `None` for one that cannot be followed. The limits keep a chain of copies from growing without end.
    fn of(change: Node<'_>) -> Option<Self> {
        let as_typed = |key| change.get(key).0.as_str().unwrap_or_default();
        let mut pattern = RegexBuilder::new(as_typed("replace"));
        let pattern = pattern.case_insensitive(as_typed("flags").contains('i')).size_limit(1 << 18).build().ok()?;
        let with = pattern!(r"\$(\d)").replace_all(as_typed("with"), "$${$1}").replace("$&", "${0}");
        let is_modest = !pattern.is_match("") && with.len() < 200 && with.matches('$').count() < 4;
        is_modest.then(|| Self { pattern, with, in_names: change.get("props").holds("name") })
    }

    fn apply(&self, value: &mut Value) {
        match value {
            Value::String(text) if text.len() < 4096 => {
                *text = self.pattern.replacen(text, 64, &self.with).into_owned()
            }
            Value::Array(items) => items.iter_mut().for_each(|item| self.apply(item)),
            Value::Object(fields) => {
                let worded = fields.iter_mut().filter(|(key, _)| self.in_names || *key != "name");
                worded.for_each(|(_, field)| self.apply(field));
            }
            _ => {}
        }
    }
}
