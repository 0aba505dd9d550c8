use std::ops::Range;

use buckler_rules::nearest;

/// Why a fight cannot be read.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("{message}")]
pub struct FightError {
    pub message: String,
    /// The bytes of the text that it is about, when they are known.
    pub span: Option<Range<usize>>,
}

impl FightError {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), span: None }
    }

    pub(super) fn from_toml(error: &toml::de::Error) -> Self {
        Self { message: with_suggestion(error.message()), span: error.span() }
    }

    pub(super) fn from_json(text: &str, error: &serde_json::Error, path: &str) -> Self {
        let whole = error.to_string();
        let (message, position) = whole.rsplit_once(" at line ").unwrap_or((&whole, ""));
        let message = match path {
            _ if !error.is_data() => format!("this is not valid JSON: {message} at line {position}"),
            "." => with_suggestion(message),
            _ => format!("{}: {}", shortened(path), with_suggestion(message)),
        };
        let line_start: usize = text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
        let start = text.floor_char_boundary(line_start + error.column().saturating_sub(1));
        Self { message, span: Some(start..text.ceil_char_boundary(start + 1)) }
    }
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
