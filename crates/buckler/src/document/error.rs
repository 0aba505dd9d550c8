use std::ops::Range;

use buckler_rules::nearest;
use serde_path_to_error::Segment;

use super::place::{self, Step};
use super::syntax::Document;

/// Why a fight, or a file of abilities, cannot be read.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("{message}")]
pub struct FightError {
    pub message: String,
    /// The bytes of the text that it is about, when they are known.
    pub span: Option<Range<usize>>,
    /// The way to the value at fault.
    path: Vec<Step>,
    /// What the table said of the value at `path`.
    reason: Option<String>,
}

impl FightError {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), span: None, path: Vec::new(), reason: None }
    }

    /// It is about the combatant at `place` in `list`, from 0, which the table refused for `reason`.
    pub fn in_entry(self, list: &str, place: usize, reason: &impl ToString) -> Self {
        self.at(Vec::new(), reason).under(list, place)
    }

    /// It is about something in the value at `path`, which was refused for `reason`.
    pub fn at(self, path: Vec<Step>, reason: &impl ToString) -> Self {
        Self { path, reason: Some(reason.to_string()), ..self }
    }

    /// What it is about lies in the entry at `place` in `list`.
    pub fn under(self, list: &str, place: usize) -> Self {
        Self { path: [vec![Step::Key(list.into()), Step::Item(place)], self.path].concat(), ..self }
    }

    /// The line of `text` that it is about, from 1.
    pub fn line(&self, text: &str) -> Option<usize> {
        Some(text.get(..self.span.as_ref()?.start)?.split('\n').count())
    }

    /// The message, after its line if `text` has several.
    pub fn with_line(&self, text: &str) -> String {
        let line = self.line(text).filter(|_| text.contains('\n'));
        line.map_or(self.to_string(), |line| format!("line {line}: {self}"))
    }

    pub fn at_key(self, key: &str) -> Self {
        Self { path: vec![Step::Key(key.into())], ..self }
    }

    pub fn from_toml(error: &toml::de::Error) -> Self {
        Self { span: error.span(), ..Self::new(shortened(error.message())) }
    }

    pub fn from_json(text: &str, error: &serde_json::Error) -> Self {
        let line_start: usize = text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
        let start = text.floor_char_boundary(line_start + error.column().saturating_sub(1));
        let message = format!("this is not valid JSON: {}", shortened(&error.to_string()));
        Self { span: Some(start..text.ceil_char_boundary(start + 1)), ..Self::new(message) }
    }

    pub fn from_shape(error: &serde_path_to_error::Error<serde_json::Error>) -> Self {
        let path = error.path().iter().map_while(|segment| match segment {
            Segment::Seq { index } => Some(Step::Item(*index)),
            Segment::Map { key } => Some(Step::Key(key.clone())),
            _ => None,
        });
        let fault = with_suggestion(&in_plain_words(&error.inner().to_string()));
        let message = match error.path().to_string() {
            top if top == "." => fault,
            path => format!("{}: {fault}", shortened(&path)),
        };
        Self { path: path.collect(), ..Self::new(message) }
    }

    pub fn placed_in(mut self, document: &Document) -> Self {
        let value = self.path.iter().fold(&document.value, |value, step| match step {
            Step::Key(key) => &value[key],
            Step::Item(place) => &value[place],
        });
        self.path.extend(self.reason.iter().flat_map(|reason| place::culprit(value, reason)));
        Self { span: place::span(&document.text, &self.path).map(|span| document.as_typed(span)), ..self }
    }
}

/// Serde names the Rust type that it wanted.
fn in_plain_words(message: &str) -> String {
    let Some((found, wanted)) = message.rsplit_once(", expected ").filter(|_| message.starts_with("invalid ")) else {
        return message.to_owned();
    };
    let wanted = match wanted {
        "i32" if found.contains("integer `") => "a number within its limit, which for `hp` is 1 to 1,000,000",
        "i32" => "a whole number",
        "u8" => "a whole number from 0 to 255",
        "u32" | "usize" => "a whole number that is not negative",
        "a sequence" => "a list: [ … ], or double brackets around a heading, as in [[heroes]]",
        "a boolean" => "true or false",
        "a string" => "text in quotes",
        _ if wanted.starts_with("struct ") || wanted == "a map" => "a table of keys: { … }",
        other => other,
    };
    format!("{found}, expected {wanted}")
}

/// Rewrites serde's complaint about an unknown key or word so that it suggests the nearest one.
pub fn with_suggestion(message: &str) -> String {
    let unknown = [("unknown field `", "key"), ("unknown variant `", "value")];
    let parts = unknown
        .iter()
        .find_map(|(start, kind)| Some((kind, message.strip_prefix(start)?.rsplit_once("`, expected ")?)));
    let Some((kind, (typed, expected))) = parts else { return shortened(message) };
    let known: Vec<_> = expected.split('`').skip(1).step_by(2).collect();
    match nearest(typed, known.iter().copied()) {
        Some(name) => format!("unknown {kind} `{}`; did you mean `{name}`?", shortened(typed)),
        None => format!("unknown {kind} `{}`; use one of {}", shortened(typed), known.join(", ")),
    }
}

/// Serde quotes the value at fault, however long it is.
fn shortened(text: &str) -> String {
    const MOST: usize = 500;
    let end = text.floor_char_boundary(MOST);
    if end < text.len() { format!("{}…", &text[..end]) } else { text.to_owned() }
}
