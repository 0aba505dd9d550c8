//! Writing expressions down: as text, and through serde.

use std::borrow::Cow;
use std::fmt::{self, Display, Formatter, Write};

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::Expr;
use crate::pool::{Comparison, Pool, Selection};
use crate::term::{Label, Term, UNTYPED, Value};

/// Writes sums, with `gap` around each operator and `after_pool` called behind each pool.
pub(crate) struct Writer<F> {
    pub gap: &'static str,
    pub after_pool: F,
}

impl<F: FnMut(&Pool, &mut String) -> fmt::Result> Writer<F> {
    pub fn sum(&mut self, terms: &[Term], out: &mut String) -> fmt::Result {
        let gap = self.gap;
        for (index, term) in terms.iter().enumerate() {
            match (index, term.negative) {
                (0, false) => {}
                (0, true) => out.push('-'),
                (_, negative) => write!(out, "{gap}{}{gap}", if negative { '-' } else { '+' })?,
            }
            // A leading minus binds to the first factor alone, which would change how a quotient rounds.
            let bracketed = index == 0 && term.negative && matches!(term.value, Value::Product(_));
            out.push_str(if bracketed { "(" } else { "" });
            self.value(&term.value, out)?;
            out.push_str(if bracketed { ")" } else { "" });

            match (&term.label, terms.get(index + 1).map(|next| &next.label)) {
                (label, Some(next)) if label == next => {}
                (Label::Type(name), _) => write!(out, "{gap}[{name}]")?,
                (Label::None, Some(_)) => write!(out, "{gap}[{UNTYPED}]")?,
                _ => {}
            }
        }
        Ok(())
    }

    fn value(&mut self, value: &Value, out: &mut String) -> fmt::Result {
        let factors = match value {
            Value::Number(number) => return write!(out, "{number}"),
            Value::Pool(pool) => return write!(out, "{pool}").and_then(|()| (self.after_pool)(pool, out)),
            Value::Product(factors) => factors,
        };
        for (index, factor) in factors.iter().enumerate() {
            if index > 0 {
                write!(out, "{gap}{}{gap}", if factor.divides { '/' } else { '*' }, gap = self.gap)?;
            }
            let bare = matches!(&factor.terms[..], [Term { value: Value::Number(_) | Value::Pool(_), .. }]);
            out.push_str(if bare { "" } else { "(" });
            self.sum(&factor.terms, out)?;
            out.push_str(if bare { "" } else { ")" });
        }
        Ok(())
    }
}

impl Display for Pool {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}d{}", self.count, self.sides)?;
        if let Some(reroll) = self.reroll {
            let comparison = match reroll.comparison {
                Comparison::Equal => "",
                Comparison::Below => "<",
                Comparison::AtMost => "<=",
                Comparison::Above => ">",
                Comparison::AtLeast => ">=",
            };
            write!(f, "{}{comparison}{}", if reroll.once { "ro" } else { "rr" }, reroll.face)?;
        }
        if self.explodes {
            f.write_char('!')?;
        }
        if let Some(min) = self.min {
            write!(f, "min{min}")?;
        }
        if let Some(max) = self.max {
            write!(f, "max{max}")?;
        }
        self.selections.iter().try_for_each(|(selection, count)| match selection {
            Selection::KeepHighest => write!(f, "kh{count}"),
            Selection::KeepLowest => write!(f, "kl{count}"),
            Selection::DropHighest => write!(f, "dh{count}"),
            Selection::DropLowest => write!(f, "dl{count}"),
        })
    }
}

impl Expr {
    fn written_out(&self) -> String {
        let mut text = String::new();
        let mut writer = Writer { gap: "", after_pool: |_: &Pool, _: &mut String| Ok(()) };
        writer.sum(self.terms(), &mut text).expect("a string takes any text");
        text
    }
}

impl Display for Expr {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.pad(&self.doubled().map_or_else(|| self.written_out(), |from| format!("crit({from})")))
    }
}

impl fmt::Debug for Expr {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "Expr({self})")
    }
}

/// Sums and criticals can pass the limits on what people type, and what was stored must still open.
/// Such an expression is stored under this key, and read with this many times the room.
const DERIVED: &str = "derived";
const SLACK: u32 = 64;

impl Serialize for Expr {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let text = self.to_string();
        if text.parse::<Self>().is_ok() || !serializer.is_human_readable() {
            return serializer.serialize_str(&text);
        }
        serializer.collect_map([(DERIVED, self.written_out())])
    }
}

impl<'de> Deserialize<'de> for Expr {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            deserializer.deserialize_any(ExprVisitor)
        } else {
            deserializer.deserialize_str(ExprVisitor)
        }
    }
}

struct ExprVisitor;

impl<'de> de::Visitor<'de> for ExprVisitor {
    type Value = Expr;

    fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str("dice such as \"2d6+3\", or a whole number")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Expr, E> {
        text.parse().map_err(E::custom)
    }

    fn visit_map<M: de::MapAccess<'de>>(self, mut map: M) -> Result<Expr, M::Error> {
        match map.next_key::<String>()? {
            Some(key) if key == DERIVED => Expr::read(&map.next_value::<String>()?, SLACK).map_err(de::Error::custom),
            _ => Err(de::Error::invalid_type(de::Unexpected::Map, &self)),
        }
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Expr, E> {
        Ok(Expr::constant(number))
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Expr, E> {
        self.visit_str(&number.to_string())
    }
}

impl JsonSchema for Expr {
    fn schema_name() -> Cow<'static, str> {
        "Dice".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({
            "description": "Dice notation, or a whole number.",
            "type": ["string", "integer"],
            "examples": ["2d6+3", "1d8+3[slashing]+1d6[fire]"],
        })
    }
}
