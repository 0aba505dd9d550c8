//! Finds where in a file's text a value was written.

use std::{collections::BTreeMap, ops::Range};

use serde_json::{Value, value::RawValue};
use toml::de::{DeTable, DeValue};

use super::syntax::{folded, is_json};

/// One step of the way from the top of a file to a value.
#[derive(Debug, Clone, PartialEq)]
pub enum Step {
    Key(String),
    Item(usize),
}

impl Step {
    fn names(&self, key: &str) -> bool {
        matches!(self, Self::Key(own) if folded(own) == folded(key))
    }
}

/// The first line of what `path` leads to, or of as much of it as is there.
pub fn span(text: &str, path: &[Step]) -> Option<Range<usize>> {
    let span = if is_json(text) { in_json(text, path)? } else { in_toml(text, path)? };
    let first_line = text.get(span.clone())?.lines().next()?;
    Some(span.start..span.start + first_line.len())
}

fn in_toml(text: &str, path: &[Step]) -> Option<Range<usize>> {
    let top = DeValue::Table(DeTable::parse(text).ok()?.into_inner());
    let (mut value, mut span) = (&top, None);
    for step in path {
        let inner = match (value, step) {
            (DeValue::Array(items), Step::Item(place)) => items.get(*place).map(|item| (item.span().start, item)),
            (DeValue::Table(table), _) => {
                table.iter().find(|(key, _)| step.names(key.get_ref())).map(|(key, item)| (key.span().start, item))
            }
            _ => None,
        };
        let Some((start, inner)) = inner else { break };
        (value, span) = (inner.get_ref(), Some(start.min(inner.span().start)..inner.span().end));
    }
    span
}

fn in_json(text: &str, path: &[Step]) -> Option<Range<usize>> {
    let mut found = None;
    for step in path {
        let outer = found.map_or(text, RawValue::get);
        let inner = match step {
            Step::Item(place) => serde_json::from_str::<Vec<_>>(outer).unwrap_or_default().into_iter().nth(*place),
            Step::Key(_) => {
                let table: BTreeMap<String, &RawValue> = serde_json::from_str(outer).unwrap_or_default();
                table.into_iter().find(|(key, _)| step.names(key)).map(|(_, value)| value)
            }
        };
        let Some(inner) = inner else { break };
        found = Some(inner);
    }
    let found = found?.get();
    let start = found.as_ptr().addr() - text.as_ptr().addr();
    Some(start..start + found.len())
}

/// The way to the value in a combatant's or an ability's entry that `reason` is most likely about.
///
/// The table checks an entry as it checks a command, knowing no file, and names the key or quotes the value.
pub fn culprit(entry: &Value, reason: &str) -> Vec<Step> {
    fn search(value: &Value, reason: &str, path: &mut Vec<Step>, best: &mut (u8, Vec<Step>)) {
        let is_named = |step: &Step| matches!(step, Step::Key(key) if reason.contains(&format!("`{key}`")));
        let is_quoted = match value {
            Value::String(text) => {
                let mut quotes = reason.split('"').skip(1).step_by(2);
                text.len() > 2 && reason.contains(text.as_str())
                    || quotes.any(|word| text.contains(&format!("[{word}]")))
            }
            Value::Number(number) => reason.contains(&format!("and {number} ")),
            _ => false,
        };
        let score = 2 * u8::from(path.iter().any(is_named)) + u8::from(is_quoted);
        if score > best.0 || score == best.0 && path.len() < best.1.len() {
            *best = (score, path.clone());
        }
        let items = value.as_array().into_iter().flatten().enumerate().map(|(place, item)| (Step::Item(place), item));
        let fields = value.as_object().into_iter().flatten().map(|(key, field)| (Step::Key(key.clone()), field));
        for (step, inner) in items.chain(fields) {
            path.push(step);
            search(inner, reason, path, best);
            path.pop();
        }
    }
    let mut best = (0, Vec::new());
    // What follows a semicolon is advice, which names keys that are not at fault.
    search(entry, reason.split(';').next().unwrap_or(reason), &mut Vec::new(), &mut best);
    best.1
}
