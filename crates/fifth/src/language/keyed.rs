//! Tables such as `{ heal = "1d8", to = "self" }`: one key says what it is, and the others qualify it.
//!
//! Serde's `flatten` reads these too, but it lets a misspelt key pass and loses the place of an error.

use serde::de::{self, DeserializeSeed, IntoDeserializer, MapAccess, value::MapAccessDeserializer};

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
                                _ if $main.is_some() => {
                                    let others = [$($key),+].join("`, `");
                                    let fault = format!("`{key}` cannot stand here: beside the one key that says what it does, this takes only `{others}`");
                                    return Err(A::Error::custom(fault));
                                }
                                _ => $main = Some(super::keyed::variant(key, &mut map)?),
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
pub fn variant<'de, T: de::Deserialize<'de>, A: MapAccess<'de>>(key: String, map: &mut A) -> Result<T, A::Error> {
    T::deserialize(MapAccessDeserializer::new(OneEntry(Some(key), map)))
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
