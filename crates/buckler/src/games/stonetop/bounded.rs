//! Text, numbers and lists that are checked as they are read.

use std::{
    borrow::Cow,
    ops::{Deref, DerefMut},
};

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, de::Error};

/// One line of at most `MOST` characters, with its spaces tidied.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Text<const MOST: usize>(String);

/// A whole number from `LEAST` to `MOST`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub struct Within<const LEAST: i32, const MOST: i32>(pub i32);

/// A list of at most `MOST` items.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Few<T, const MOST: usize>(Vec<T>);

pub type Name = Text<80>;
/// A line of the fiction.
pub type Sentence = Text<300>;
/// Any part of a pasted monster, however long it is.
pub type Paragraph = Text<6000>;
pub type Tags = Few<Text<60>, 24>;
/// Real dice, in the order in which they are needed.
pub type Faces = Few<u32, 2000>;

/// `typed` on one line, with one space between its words.
pub fn tidy(typed: &str) -> String {
    let mut text = String::new();
    for word in typed.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty()) {
        text.extend((!text.is_empty()).then_some(' '));
        text.push_str(word);
    }
    text
}

/// For a command that a page will send. Its length is checked when it comes back.
impl<const MOST: usize> From<&str> for Text<MOST> {
    fn from(text: &str) -> Self {
        Self(text.to_owned())
    }
}

/// Likewise.
impl<T, const MOST: usize> FromIterator<T> for Few<T, MOST> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self(items.into_iter().collect())
    }
}

impl<'de, const MOST: usize> Deserialize<'de> for Text<MOST> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = tidy(&String::deserialize(deserializer)?);
        match text.chars().nth(MOST) {
            Some(_) => Err(D::Error::custom(format!("this is too long: the limit is {MOST} characters"))),
            None => Ok(Self(text)),
        }
    }
}

impl<'de, const LEAST: i32, const MOST: i32> Deserialize<'de> for Within<LEAST, MOST> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let number = serde_json::Value::deserialize(deserializer)?.as_i64().and_then(|number| number.try_into().ok());
        let most = if MOST == 1_000_000 { "1,000,000".to_owned() } else { MOST.to_string() };
        let number = number.filter(|number| (LEAST..=MOST).contains(number));
        number.map(Self).ok_or_else(|| D::Error::custom(format!("give a whole number from {LEAST} to {most}")))
    }
}

impl<'de, T: Deserialize<'de>, const MOST: usize> Deserialize<'de> for Few<T, MOST> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Vec::deserialize(deserializer)? {
            items if items.len() > MOST => Err(D::Error::custom(format!("there are too many: the limit is {MOST}"))),
            items => Ok(Self(items)),
        }
    }
}

impl<T, const MOST: usize> Default for Few<T, MOST> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<const MOST: usize> Deref for Text<MOST> {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl<T, const MOST: usize> Deref for Few<T, MOST> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T, const MOST: usize> DerefMut for Few<T, MOST> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.0
    }
}

/// The items that are not blank.
pub fn strings<const MOST: usize>(items: &[Text<MOST>]) -> Vec<String> {
    items.iter().filter(|item| !item.is_empty()).map(|item| item.0.clone()).collect()
}

macro_rules! inline_schema {
    ([$($generics:tt)*] $type:ty, $generator:pat => $schema:tt) => {
        impl<$($generics)*> JsonSchema for $type {
            fn inline_schema() -> bool { true }
            fn schema_name() -> Cow<'static, str> { std::any::type_name::<Self>().into() }
            fn json_schema($generator: &mut SchemaGenerator) -> Schema { json_schema!($schema) }
        }
    };
}

inline_schema!([const MOST: usize] Text<MOST>, _ => { "type": "string", "maxLength": MOST });
inline_schema!([const LEAST: i32, const MOST: i32] Within<LEAST, MOST>, _ => {
    "type": "integer", "minimum": LEAST, "maximum": MOST
});
inline_schema!([T: JsonSchema, const MOST: usize] Few<T, MOST>, generator => {
    "type": "array", "items": generator.subschema_for::<T>(), "maxItems": MOST
});
