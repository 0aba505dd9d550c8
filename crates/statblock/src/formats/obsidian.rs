//! Obsidian's Fantasy Statblocks: a `statblock` fence, or a note's front matter.
//!
//! These are typed by hand, and are often not valid YAML, so this reads them line by line.

use std::borrow::Cow;
use std::cell::Cell;
use std::ops::Range;

use serde_json::{Map, Value};

use super::node::Node;
use super::{json, record};
use crate::Error;
use crate::draft::Draft;
use crate::words::tidy;

const MOST_ANCESTORS: u8 = 8;
const MOST_SEARCHED: usize = 2000;

/// One block's fields.
pub(crate) struct Note {
    /// Its lines in the document, from 0, with those of its fence.
    pub lines: Range<usize>,
    pub value: Value,
}

impl Note {
    pub fn name(&self) -> String {
        Node::of(&self.value).any(&["name", "monster", "creature"]).text()
    }

    /// Its draft. It may be built on any other of the document's `notes`.
    pub fn draft(&self, notes: &[Self]) -> Result<Draft, Error> {
        self.draft_within(notes, &Cell::new(MOST_ANCESTORS))
    }

    /// `budget` ends a circle of blocks that are built on each other.
    fn draft_within(&self, notes: &[Self], budget: &Cell<u8>) -> Result<Draft, Error> {
        let in_file = |name: &str| {
            let is_base = |note: &&Self| Node::of(&note.value).get("name").is(name) && !std::ptr::eq(*note, self);
            let base = notes.iter().take(MOST_SEARCHED).find(is_base)?;
            budget.set(budget.get().checked_sub(1)?);
            base.draft_within(notes, budget).and_then(Draft::finish).ok()
        };
        record::draft(Node::of(&self.value), &in_file)
    }
}

/// The blocks of a document, and the document with their lines blanked.
pub(crate) fn notes(document: &str) -> (Vec<Note>, Cow<'_, str>) {
    let has_fields =
        pattern!(r"(?mi)^[> ]*(?:```|~~~)+ ?statblock|^(?:stats|actions|statblock|ac):").is_match(document);
    if !has_fields {
        return (Vec::new(), Cow::Borrowed(document));
    }
    let mut lines: Vec<&str> = document.split('\n').collect();
    let bare = |line: &str| tidy(line.trim_start_matches(['>', ' '])).to_lowercase();
    let mut notes = Vec::new();
    let mut at = 0;
    while at < lines.len() {
        let opening = bare(lines[at]);
        let is_fence = opening.starts_with(['`', '~']) && opening.trim_start_matches(['`', '~', ' ']) == "statblock";
        let is_front = lines[at].trim() == "---"
            && at < 4
            && lines.get(at + 1).is_some_and(|next| next.contains(':') && !next.contains('*'));
        if is_fence || is_front {
            let closes = |line: &&str| {
                if is_fence {
                    bare(line).starts_with(['`', '~']) && !line.contains("dice")
                } else {
                    line.trim() == "---"
                }
            };
            let end = lines[at + 1..].iter().position(closes).map_or(lines.len(), |length| at + 1 + length);
            let value = fields(&lines[at + 1..end], lines[at].starts_with('>'));
            let end = lines.len().min(end + 1);
            // Front matter often only indexes the block below it.
            if is_fence
                || (record::is_monster(Node::of(&value)) && Node::of(&value).any(&["actions", "traits"]).is_some())
            {
                lines[at..end].fill("");
                notes.push(Note { lines: at..end, value });
            } else if lines[end..].iter().any(|line| pattern!(r"armou?r class|statblock|\*ac\b").is_match(&bare(line)))
            {
                lines[at..end].fill("");
            }
            at = end;
        } else {
            at += 1;
        }
    }
    if notes.is_empty()
        && pattern!(r"(?mi)^name:").is_match(document)
        && pattern!(r"(?mi)^\s*(?:- )?desc:|^stats:").is_match(document)
    {
        return (vec![Note { lines: 0..lines.len(), value: fields(&lines, false) }], Cow::Borrowed(""));
    }
    // A fence that only shows the note's own front matter is the same monster.
    let is_whole = |note: &Note| record::is_monster(Node::of(&note.value));
    if let Some(own) = notes.first().filter(|note| is_whole(note)).map(Note::name) {
        notes.retain(|note| is_whole(note) || note.name() != own);
    }
    (notes, Cow::Owned(lines.join("\n")))
}

/// Keys that are still known when their colon was dropped.
const KEYS: [&str; 17] = [
    "name",
    "desc",
    "size",
    "type",
    "ac",
    "hp",
    "speed",
    "stats",
    "saves",
    "skillsaves",
    "cr",
    "traits",
    "actions",
    "bonus_actions",
    "reactions",
    "legendary_actions",
    "spells",
];

/// A line's key and the rest of it.
fn keyed(line: &str) -> Option<(String, &str)> {
    let with_colon = pattern!(r#"^["']?([A-Za-z_]+[-+]?)["']? ?:(?:\s+|$|\b)"#).captures(line);
    if let Some(found) = with_colon {
        return Some((found[1].to_lowercase(), &line[found.get_match().end()..]));
    }
    let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    KEYS.contains(&word).then(|| (word.to_owned(), rest))
}

fn has_key(line: &str, key: &str) -> bool {
    keyed(line).is_some_and(|(own, _)| own == key)
}

fn fields(lines: &[&str], quoted: bool) -> Value {
    let lines = lines
        .iter()
        .map(|line| if quoted { line.trim_start_matches('>').strip_prefix(' ').unwrap_or("") } else { line });
    let lines: Vec<_> = lines.filter(|line| !line.trim_start().starts_with('#')).collect();
    // No hand quotes its keys, so this came from a program, and is strict YAML.
    if lines.iter().any(|line| tidy(line).to_lowercase().starts_with("\"name\":"))
        && let Ok(fields) = json::yaml(
            &pattern!(r"!!(?i:int).")
                .replace_all(&lines.iter().map(|line| format!("{line}\n")).collect::<String>(), ""),
        )
    {
        return fields;
    }
    let indent = |line: &str| line.len() - line.trim_start().len();
    let margin = lines.iter().filter(|line| !line.trim().is_empty()).map(|line| indent(line)).min().unwrap_or(0);

    let mut groups: Vec<(String, Vec<&str>)> = Vec::new();
    for line in lines {
        let key = keyed(line.trim()).filter(|(key, _)| {
            indent(line) == margin && (key != "desc" || groups.last().is_none_or(|(_, lines)| lines.len() < 2))
        });
        match (key, groups.last_mut()) {
            (Some((key, rest)), _) => groups.push((key, vec![rest])),
            (None, Some((_, lines))) => lines.push(line),
            (None, None) => {}
        }
    }
    Value::Object(groups.into_iter().map(|(key, lines)| (key, field(&lines))).collect())
}

/// A top-level field: a scalar, a map, or a list.
fn field(lines: &[&str]) -> Value {
    let rest = || lines[1..].iter().filter(|line| !line.trim().is_empty());
    let Some(first) = rest().next().filter(|_| lines[0].trim().is_empty()) else { return scalar(lines) };
    let dash = |line: &str| line.trim_start().starts_with(['-', '–']).then(|| line.len() - line.trim_start().len());
    let Some(margin) = dash(first) else {
        return if keyed(first.trim()).is_some() { item(&lines[1..]) } else { scalar(lines) };
    };
    let mut items: Vec<Vec<&str>> = Vec::new();
    for line in &lines[1..] {
        let text = line.trim_start().trim_start_matches(['-', '–']).trim_start();
        let opens = dash(line).is_some_and(|indent| indent <= margin || has_key(text, "name"));
        match items.last_mut() {
            // A stray dash before "desc" opens nothing, if the name has come and the text has not.
            Some(item) if !opens || (item.len() == 1 && has_key(item[0], "name") && has_key(text, "desc")) => {
                item.push(if opens { text } else { line })
            }
            _ if opens => items.push(vec![text]),
            _ => {}
        }
    }
    items.iter().map(|lines| item(lines)).collect()
}

/// One item of a list: an entry with a name and a text, a bonus, or a line.
fn item(lines: &[&str]) -> Value {
    let mut groups: Vec<(String, Vec<&str>)> = Vec::new();
    for line in lines {
        let is_key = |(key, rest): &(String, &str)| {
            matches!(key.as_str(), "name" | "desc" | "description")
                || crate::words::signed(&tidy(rest).replace('"', "")).is_some()
        };
        match (keyed(line.trim()).filter(is_key), groups.last_mut()) {
            (Some((key, rest)), _) => groups.push((key, vec![rest])),
            (None, Some((_, lines))) => lines.push(line),
            (None, None) => return scalar(lines),
        }
    }
    Value::Object(groups.into_iter().map(|(key, lines)| (key, scalar(&lines))).collect::<Map<_, _>>())
}

fn scalar(lines: &[&str]) -> Value {
    let literal = lines[0].trim_start().starts_with('|');
    let skip = usize::from(pattern!(r"^\s*[|>][-+]?\s*$").is_match(lines[0]));
    let pieces = lines[skip..].iter().map(|line| {
        if literal || line.trim().is_empty() { format!("{}\n", tidy(line)) } else { format!("{} ", tidy(line)) }
    });
    let text = pieces.collect::<String>();
    let text = text.trim();

    if let Some(inner) = text
        .strip_prefix('[')
        .and_then(|text| text.strip_suffix(']'))
        .filter(|_| !text.starts_with("[[") || text.starts_with("[[\""))
    {
        return flow(text, inner);
    }
    if text.starts_with('{')
        && let Ok(map) = serde_saphyr::from_str(text)
    {
        return map;
    }
    // The plugin's template leaves "string" or "number" where a value belongs.
    if matches!(text, "string" | "number" | "..." | "null" | "~") {
        return Value::Null;
    }
    Value::String(unquoted(text))
}

/// `[16, 12, 14]`, or `[name, text]` whose text has commas of its own.
fn flow(whole: &str, inner: &str) -> Value {
    let is_numbers = inner.split(',').all(|item| item.trim().len() < 12);
    match inner.split_once(',') {
        _ if inner.trim_start().starts_with(['{', '[']) => {
            serde_saphyr::from_str(whole).unwrap_or_else(|_| whole.into())
        }
        _ if inner.trim_start().starts_with('"')
            && let Ok(list) = serde_json::from_str(whole) =>
        {
            list
        }
        Some((name, text)) if !is_numbers => [name, text].map(|part| unquoted(part.trim())).into_iter().collect(),
        _ => inner.split(',').map(|item| unquoted(item.trim())).filter(|item| !item.is_empty()).collect(),
    }
}

fn unquoted(text: &str) -> String {
    let within = |quote| text.strip_prefix(quote).map(|rest: &str| rest.strip_suffix(quote).unwrap_or(text));
    match (within('"'), within('\'')) {
        (Some(text), _) => text.replace("\\ \\ ", " ").replace("\\ ", "").replace("\\n", "\n").replace("\\\"", "\""),
        (_, Some(text)) => text.replace("''", "'"),
        _ => text.to_owned(),
    }
}
