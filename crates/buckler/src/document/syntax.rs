//! TOML or JSON, as people type it, to one tree of values.

use std::{borrow::Cow, fmt, ops::Range};

use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};

use super::FightError;

/// The most combatants at one table.
pub const MAX_COMBATANTS: usize = 500;

/// A value takes a hundred times more memory than its text can, so they are counted before any is built.
pub const MOST_VALUES: usize = 200_000;

const NUMERIC_KEYS: &str = "ac area_targets armor attack attacks_per_turn bonus by_count by_level by_slot count crit_on current_hp dc \
    dexterity exhaustion feet hp initiative language legendary legendary_actions legendary_resistance level passive_perception \
    per_day per_rest portent rays recharge regeneration round_limit rounds saves skills slots \
    spell_attack spell_dc stats targets temp_hp uses";

pub struct Document<'a> {
    pub value: Value,
    typed: &'a str,
    /// What was parsed. It has one character for each that was typed.
    pub text: Cow<'a, str>,
}

impl<'a> Document<'a> {
    pub fn parse(typed: &'a str) -> Result<Self, FightError> {
        let mut fault = match tree(typed) {
            Ok(value) => return Ok(Self { value, typed, text: typed.into() }),
            Err(fault) => fault,
        };
        // Single quotes come last, since `Ana’s` is right as it is.
        for quotes in [false, true] {
            let Some(text) = straightened(typed, quotes) else { continue };
            match tree(&text) {
                Ok(value) => return Ok(Self { value, typed, text: text.into() }),
                Err(mut later) => {
                    later.span = later.span.map(|span| same_characters(span, &text, typed));
                    let reach = |fault: &FightError| fault.span.as_ref().map(|span| span.start);
                    fault = if reach(&later) > reach(&fault) { later } else { fault };
                }
            }
        }
        Err(fault)
    }

    /// Where a span of [`Self::text`] was typed.
    pub fn as_typed(&self, span: Range<usize>) -> Range<usize> {
        same_characters(span, &self.text, self.typed)
    }
}

pub fn is_json(text: &str) -> bool {
    text.trim_start().starts_with('{')
}

/// Whether JSON holds more than `most` values.
pub fn is_crowded_json(text: &str, most: usize) -> bool {
    let (mut quoted, mut escaped) = (false, false);
    let starts_a_value = |&byte: &u8| {
        quoted ^= byte == b'"' && !escaped;
        escaped = byte == b'\\' && !escaped;
        !quoted && matches!(byte, b',' | b'[' | b'{')
    };
    text.bytes().filter(starts_a_value).nth(most).is_some()
}

fn is_crowded_toml(text: &str) -> bool {
    const TOKENS_IN_A_VALUE: usize = 4;
    toml_parser::Source::new(text).lex().nth(TOKENS_IN_A_VALUE * MOST_VALUES).is_some()
}

fn tree(text: &str) -> Result<Value, FightError> {
    let is_crowded = if is_json(text) { is_crowded_json(text, MOST_VALUES) } else { is_crowded_toml(text) };
    if is_crowded {
        let limit = format!("the limit is {MAX_COMBATANTS} combatants, and {MOST_VALUES} values in all");
        return Err(FightError::new(format!("this is more than one file can hold: {limit}")));
    }
    let tree = Tree { folds_keys: true, is_ordered: false };
    if !is_json(text) {
        let value = toml::Deserializer::parse(text)
            .map_err(|error| earliest(text, error))
            .and_then(|reader| tree.deserialize(reader));
        return value.map_err(|error| FightError::from_toml(&error));
    }
    let mut reader = serde_json::Deserializer::from_str(text);
    let value = tree.deserialize(&mut reader).and_then(|value| reader.end().map(|()| value));
    value.map_err(|error| FightError::from_json(text, &error))
}

/// The parser meets an unclosed quote only after it has complained of whatever that swallowed.
fn earliest(text: &str, first_met: toml::de::Error) -> toml::de::Error {
    let (_, others) = toml::de::DeTable::parse_recoverable(text);
    let start = |error: &toml::de::Error| error.span().map_or(0, |span| span.start);
    others
        .into_iter()
        .filter(|other| other.span().is_some() && start(other) < start(&first_met))
        .min_by_key(start)
        .unwrap_or(first_met)
}

/// Undoes what word processors, phones, chats and hands do to code, if they have done anything.
fn straightened(typed: &str, single_quotes: bool) -> Option<String> {
    let plain = |c| match c {
        '“' | '”' | '„' => '"',
        '‘' | '’' if single_quotes => '\'',
        '−' => '-',
        '\u{a0}' | '\u{202f}' | '\u{3000}' | '\u{200b}' | '\u{feff}' | '\u{1a}' | '\0' => ' ',
        c => c,
    };
    let mut text = String::with_capacity(typed.len());
    let mut done = 0;
    for line in typed.split_inclusive('\n') {
        done += line.len();
        let is_aside = line.starts_with("```") || line.trim_start().starts_with("//");
        text.extend(line.chars().map(|c| if is_aside && c != '\n' { ' ' } else { plain(c) }));
        // JSON allows no comma after the last item.
        if !is_aside && line.trim_end().ends_with(',') && typed[done..].trim_start().starts_with([']', '}']) {
            let comma = text.trim_end().len() - 1;
            text.replace_range(comma..=comma, " ");
        }
    }
    (text != typed).then_some(text)
}

fn same_characters(span: Range<usize>, from: &str, to: &str) -> Range<usize> {
    let moved = |byte| {
        let count = from[..from.floor_char_boundary(byte)].chars().count();
        to.char_indices().nth(count).map_or(to.len(), |(byte, _)| byte)
    };
    moved(span.start)..moved(span.end)
}

/// `spell_dc`, from `Spell DC`, `spell-dc` or `spellDC`.
pub fn folded(key: &str) -> String {
    let (mut folded, mut after_lower) = (String::new(), false);
    for c in key.trim().chars() {
        folded.extend((after_lower && c.is_uppercase()).then_some('_'));
        folded.push(if matches!(c, ' ' | '-') { '_' } else { c.to_ascii_lowercase() });
        after_lower = c.is_lowercase();
    }
    folded
}

/// JSON has no `+5`, so people write `"+5"`, and then quote their other numbers too.
fn unquote(value: &mut Value) {
    match value {
        Value::String(text) => *value = text.trim().replace('−', "-").parse::<i64>().map_or(value.take(), Value::from),
        Value::Array(items) => items.iter_mut().for_each(unquote),
        Value::Object(table) => table.values_mut().for_each(unquote),
        _ => {}
    }
}

/// Builds a value with its keys folded, and refuses a key that is there twice.
#[derive(Clone, Copy)]
struct Tree {
    folds_keys: bool,
    /// A table of several keys becomes a list of `{ name, level }`, since a [`Value`] sorts its keys.
    is_ordered: bool,
}

/// The one table whose order counts.
const ORDERED: &str = "classes";

/// JSON as it is, but that it keeps the order that counts.
pub fn json_value(text: &str) -> serde_json::Result<Value> {
    if !text.contains(ORDERED) {
        return serde_json::from_str(text);
    }
    let mut reader = serde_json::Deserializer::from_str(text);
    let value = Tree { folds_keys: false, is_ordered: false }.deserialize(&mut reader)?;
    reader.end().map(|()| value)
}

impl<'de> DeserializeSeed<'de> for Tree {
    type Value = Value;

    fn deserialize<D: de::Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        deserializer.deserialize_any(self)
    }
}

macro_rules! as_it_is {
    ($($visit:ident($kind:ty)),+) => {
        $(fn $visit<E>(self, value: $kind) -> Result<Value, E> { Ok(value.into()) })+
    };
}

impl<'de> Visitor<'de> for Tree {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("text, a number of a usual size, a list or a table")
    }

    as_it_is!(visit_bool(bool), visit_i64(i64), visit_u64(u64), visit_str(&str));

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    /// Spreadsheets and scripts write 28 as `28.0`.
    fn visit_f64<E: de::Error>(self, number: f64) -> Result<Value, E> {
        match number {
            _ if !number.is_finite() => Err(E::custom("this is not a number")),
            _ if number as i64 as f64 == number => Ok((number as i64).into()),
            _ => Ok(number.into()),
        }
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        std::iter::from_fn(|| items.next_element_seed(Self { is_ordered: false, ..self }).transpose()).collect()
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Value, A::Error> {
        let (mut table, mut rows) = (Map::new(), Vec::new());
        while let Some(key) = entries.next_key::<String>()? {
            let key = if self.folds_keys { folded(&key) } else { key };
            if table.contains_key(&key) {
                return Err(de::Error::custom(format_args!("`{key}` is given twice; keep one")));
            }
            // A skill's name is the user's own word.
            let folds_keys = self.folds_keys && !matches!(key.as_str(), "skills" | "stat_block");
            let inner = Self { folds_keys, is_ordered: key == ORDERED };
            let mut value = entries.next_value_seed(inner)?;
            if self.folds_keys && NUMERIC_KEYS.split(' ').any(|numeric| numeric == key) {
                unquote(&mut value);
            }
            rows.extend(self.is_ordered.then(|| serde_json::json!({ "name": key, "level": value })));
            table.insert(key, value);
        }
        Ok(if rows.len() > 1 { rows.into() } else { table.into() })
    }
}
