//! A hero's classes, in the order in which they were taken.

use std::{borrow::Cow, collections::BTreeMap, fmt};

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// Each class with its level. It is written as a table, whose order counts, or as a list of `{ name, level }`.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Classes(pub Vec<(String, u8)>);

/// A row of a form, which is blank without a name.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "ClassLevel")]
struct Row {
    name: Option<String>,
    level: Option<u8>,
}

impl Classes {
    pub fn level(&self) -> u32 {
        self.0.iter().map(|(_, level)| u32::from(*level)).sum()
    }
}

impl Serialize for Classes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        // Several are a list, since few readers of JSON keep a table's order.
        match &self.0[..] {
            [] | [_] => serializer.collect_map(self.0.iter().cloned()),
            all => serializer
                .collect_seq(all.iter().map(|(name, level)| Row { name: Some(name.clone()), level: Some(*level) })),
        }
    }
}

impl<'de> Deserialize<'de> for Classes {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either;
        impl<'de> de::Visitor<'de> for Either {
            type Value = Classes;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("each class with its level, such as { paladin = 6 }")
            }

            fn visit_map<A: de::MapAccess<'de>>(self, mut keys: A) -> Result<Classes, A::Error> {
                std::iter::from_fn(|| keys.next_entry().transpose()).collect::<Result<_, _>>().map(Classes)
            }

            fn visit_seq<A: de::SeqAccess<'de>>(self, mut rows: A) -> Result<Classes, A::Error> {
                let mut classes = Vec::new();
                while let Some(Row { name, level }) = rows.next_element()? {
                    classes.extend(name.map(|name| (name, level.unwrap_or(1))));
                }
                Ok(Classes(classes))
            }
        }
        deserializer.deserialize_any(Either)
    }
}

impl JsonSchema for Classes {
    fn schema_name() -> Cow<'static, str> {
        "Classes".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let ways = [generator.subschema_for::<BTreeMap<String, u8>>(), generator.subschema_for::<Vec<Row>>()];
        schemars::json_schema!({ "anyOf": ways })
    }
}
