//! A forgiving view of JSON: keys in any case, numbers as strings, `null` for a list.

use serde_json::Value;
use unicode_normalization::UnicodeNormalization;

/// A value, or the lack of one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Node<'a>(pub &'a Value);

impl<'a> Node<'a> {
    pub const NONE: Node<'static> = Node(&Value::Null);

    pub fn of(value: &'a Value) -> Self {
        Self(value)
    }

    /// The field at a dotted path. `hit_points`, `hitPoints` and `Hit Points` are the same key.
    pub fn get(self, path: &str) -> Self {
        path.split('.').fold(self, |node, key| {
            let Value::Object(fields) = node.0 else { return Node::NONE };
            let alike = || fields.iter().find(|(known, _)| same_key(known, key)).map(|(_, value)| value);
            fields.get(key).or_else(alike).map_or(Node::NONE, Self)
        })
    }

    /// The first of these fields that holds something.
    pub fn any(self, paths: &[&str]) -> Self {
        paths.iter().map(|path| self.get(path)).find(|node| node.is_some()).unwrap_or(Node::NONE)
    }

    pub fn or(self, other: Self) -> Self {
        if self.is_some() { self } else { other }
    }

    /// Whether it holds something: it is not missing, `null` or empty.
    pub fn is_some(self) -> bool {
        match self.0 {
            Value::Null => false,
            Value::String(text) => !text.trim().is_empty() && text != "null",
            Value::Array(items) => !items.is_empty(),
            Value::Object(fields) => !fields.is_empty(),
            _ => true,
        }
    }

    pub fn is_true(self) -> bool {
        self.0.as_bool().unwrap_or_else(|| self.int().is_some_and(|number| number != 0) || self.is("true"))
    }

    /// Whether it is this word, in any case or width, and with or without a full stop.
    pub fn is(self, word: &str) -> bool {
        let Some(text) = self.0.as_str().map(|text| text.trim().trim_end_matches('.')) else { return false };
        text.eq_ignore_ascii_case(word)
            || !text.is_ascii() && text.nfkc().collect::<String>().eq_ignore_ascii_case(word)
    }

    /// A string or a number as text. Anything else is empty.
    pub fn text(self) -> String {
        match self.0 {
            Value::String(text) if self.is_some() => text.trim().to_owned(),
            Value::Number(number) => number.to_string().trim_end_matches(".0").to_owned(),
            _ => String::new(),
        }
    }

    /// A whole number that a game could use.
    pub fn int(self) -> Option<i32> {
        let text = crate::words::tidy(&self.text());
        crate::words::signed(text.trim_matches(['\'', '"']).split(['(', '.']).next()?)
            .filter(|number| number.abs_diff(0) <= 10_000_000)
    }

    /// The items of a list. Anything else that holds something is a list of one.
    pub fn items(self) -> impl Iterator<Item = Self> + Clone {
        let items = match self.0 {
            Value::Array(items) => &items[..],
            _ if self.is_some() => std::slice::from_ref(self.0),
            _ => &[],
        };
        items.iter().map(Self)
    }

    pub fn fields(self) -> impl Iterator<Item = (&'a str, Self)> + Clone {
        self.0.as_object().into_iter().flatten().map(|(key, value)| (key.as_str(), Self(value)))
    }

    /// Whether it is a list that holds this word.
    pub fn holds(self, word: &str) -> bool {
        self.items().any(|item| item.is(word))
    }
}

pub(crate) fn same_key(a: &str, b: &str) -> bool {
    fn letters(key: &str) -> impl Iterator<Item = u8> {
        key.bytes().filter(u8::is_ascii_alphanumeric).map(|byte| byte.to_ascii_lowercase())
    }
    letters(a).eq(letters(b))
}

/// The texts that are not empty, with `joint` between them.
pub(crate) fn join(texts: impl IntoIterator<Item = String>, joint: &str) -> String {
    texts.into_iter().filter(|text| !text.is_empty()).collect::<Vec<_>>().join(joint)
}

/// `text` in brackets, unless it is empty or in them already.
pub(crate) fn bracketed(text: String) -> String {
    if text.is_empty() || text.starts_with('(') { text } else { format!("({text})") }
}
