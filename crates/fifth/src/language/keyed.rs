//! Tables such as `{ heal = "1d8", to = "self" }`: one key says what it is, and the others qualify it.
//!
//! Serde's `flatten` reads these too, but it lets a misspelt key pass and loses the place of an error.

use std::convert::Infallible;

use buckler_rules::nearest;
use serde::de::value::{MapAccessDeserializer, MapDeserializer};
use serde::de::{self, DeserializeSeed, IntoDeserializer, MapAccess};

/// Implements `Deserialize` for a struct of an enum and some optional keys.
macro_rules! keyed {
    ($name:ident { $main:ident, $($key:literal => $field:ident),+ }, $example:literal) => {
        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                use serde::de::{Error, MapAccess, Visitor};
                struct Keys;
                impl<'de> Visitor<'de> for Keys {
                    type Value = $name;

                    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                        f.write_str(concat!("a table such as ", $example))
                    }

                    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<$name, A::Error> {
                        let mut $main = None;
                        $(let mut $field = Default::default();)+
                        while let Some(key) = map.next_key::<String>()? {
                            match key.as_str() {
                                $($key => $field = map.next_value()?,)+
                                _ if $main.is_some() => return Err(super::keyed::misplaced(&key, &[$($key),+], &mut map)),
                                _ => $main = Some(super::keyed::variant(key, &[$($key),+], &mut map)?),
                            }
                        }
                        let $main = $main.ok_or_else(|| A::Error::custom(concat!("say what it does, as in ", $example)))?;
                        Ok($name { $main, $($field),+ })
                    }
                }
                deserializer.deserialize_map(Keys)
            }
        }
    };
}
pub(super) use keyed;

/// Reads the variant that `key` names, from the next value of `map`.
pub fn variant<'de, T: de::Deserialize<'de>, A: MapAccess<'de>>(
    key: String,
    qualifiers: &[&str],
    map: &mut A,
) -> Result<T, A::Error> {
    let probe = T::deserialize(MapAccessDeserializer::new(MapDeserializer::<_, Probe>::new([(&*key, ())].into_iter())));
    match probe {
        Err(Probe(Some(variants))) => Err(unknown(&key, &[variants, qualifiers].concat(), map)),
        _ => T::deserialize(MapAccessDeserializer::new(OneEntry(Some(key), map))),
    }
}

/// The fault of a key that comes beside the one that says what a table does.
pub fn misplaced<'de, A: MapAccess<'de>>(key: &str, qualifiers: &[&str], map: &mut A) -> A::Error {
    if nearest(key, qualifiers.iter().copied()).is_some() {
        return unknown(key, qualifiers, map);
    }
    let others = qualifiers.join("`, `");
    let fault =
        format!("`{key}` cannot stand here: beside the one key that says what it does, this takes only `{others}`");
    at_next_value(fault, map)
}

fn unknown<'de, A: MapAccess<'de>>(key: &str, known: &[&str], map: &mut A) -> A::Error {
    at_next_value(format!("unknown field `{key}`, expected one of `{}`", known.join("`, `")), map)
}

/// Raises a fault from within the next value, so that its place is that key's and not the whole table's.
fn at_next_value<'de, A: MapAccess<'de>>(fault: String, map: &mut A) -> A::Error {
    struct Raise(String);
    impl<'de> DeserializeSeed<'de> for Raise {
        type Value = Infallible;

        fn deserialize<D: de::Deserializer<'de>>(self, _: D) -> Result<Infallible, D::Error> {
            Err(de::Error::custom(self.0))
        }
    }
    let Err(error) = map.next_value_seed(Raise(fault));
    error
}

/// An error that holds an enum's variants, if it was asked for one that it lacks.
#[derive(Debug, thiserror::Error)]
#[error("no such variant")]
struct Probe(Option<&'static [&'static str]>);

impl de::Error for Probe {
    fn custom<T>(_: T) -> Self {
        Self(None)
    }

    fn unknown_variant(_: &str, variants: &'static [&'static str]) -> Self {
        Self(Some(variants))
    }
}

struct OneEntry<'a, A>(Option<String>, &'a mut A);

impl<'de, A: MapAccess<'de>> MapAccess<'de> for OneEntry<'_, A> {
    type Error = A::Error;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>, A::Error> {
        self.0.take().map(|key| seed.deserialize(key.into_deserializer())).transpose()
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, A::Error> {
        self.1.next_value_seed(seed)
    }
}
