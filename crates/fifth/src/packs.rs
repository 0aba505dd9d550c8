//! The built-in abilities. Each is parsed when it is first asked for, so that a lookup does not pay for them all.

use std::sync::{LazyLock, OnceLock};

use buckler_rules::{d20::Edition, nearest};
use serde::Deserialize;

use crate::language::{Definition, same_name};

/// Each pack's file and text. Leave out those with `common` in their names to ship only what is in the SRDs.
pub const FILES: &[(&str, &str)] = {
    macro_rules! files {
        ($($file:literal),+) => { &[$(($file, include_str!(concat!("../packs/", $file)))),+] };
    }
    files![
        "conditions.toml",
        "actions.toml",
        "features.toml",
        "features/barbarian.toml",
        "features/bard.toml",
        "features/cleric.toml",
        "features/druid.toml",
        "features/fighter.toml",
        "features/monk.toml",
        "features/paladin.toml",
        "features/ranger.toml",
        "features/rogue.toml",
        "features/sorcerer.toml",
        "features/warlock.toml",
        "features/wizard.toml",
        "features/species.toml",
        "features/feats.toml",
        "features/masteries.toml",
        "features/items.toml",
        "features/rare-items.toml",
        "traits.toml",
        "spells/cantrips.toml",
        "spells/level-1.toml",
        "spells/level-2.toml",
        "spells/level-3.toml",
        "spells/level-4.toml",
        "spells/level-5.toml",
        "spells/level-6.toml",
        "spells/level-7.toml",
        "spells/level-8.toml",
        "spells/level-9.toml",
        "common.toml",
        "features/common-spells.toml",
        "features/common.toml"
    ]
};

const HEADER: &str = "\n[[abilities]]\n";

static SHELF: LazyLock<Vec<Slot>> =
    LazyLock::new(|| FILES.iter().flat_map(|(_, text)| text.split(HEADER).skip(1)).map(Slot::new).collect());

struct Slot {
    /// Its name, and then its aliases.
    names: Vec<&'static str>,
    edition: Option<Edition>,
    text: &'static str,
    parsed: OnceLock<Definition>,
}

/// A file of abilities.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pack {
    /// The version of the language that it is written in.
    pub language: Option<u32>,
    pub abilities: Vec<Definition>,
}

impl Slot {
    /// A test holds the packs to this shape: `name`, `edition` and `aliases` come first, on a line each.
    fn new(text: &'static str) -> Self {
        let value = |key: &str| text.lines().take(3).find_map(|line| line.strip_prefix(key));
        let quoted =
            value("name = ").into_iter().chain(value("aliases = ")).flat_map(|line| line.split('"').skip(1).step_by(2));
        Self {
            names: quoted.collect(),
            edition: value("edition = ").and_then(|year| year.parse().ok()),
            text,
            parsed: OnceLock::new(),
        }
    }

    fn get(&self) -> &Definition {
        let parse = || {
            toml::from_str::<Pack>(&format!("{HEADER}{}", self.text))
                .expect("a test parses every pack")
                .abilities
                .remove(0)
        };
        self.parsed.get_or_init(parse)
    }

    fn is_in(&self, edition: Edition) -> bool {
        self.edition.is_none_or(|own| own == edition)
    }
}

/// A name that no ability has.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("there is no ability called {name:?}{}", nearest.as_ref().map(|near| format!("; did you mean {near:?}?")).unwrap_or_default())]
pub struct NotFound {
    pub name: String,
    pub nearest: Option<String>,
}

impl NotFound {
    /// With these names to suggest too.
    #[must_use]
    pub fn or_among<'a>(self, others: impl Iterator<Item = &'a str>) -> Self {
        let mut names: Vec<&str> = others.collect();
        names.extend(self.nearest.as_deref());
        Self { nearest: nearest(&self.name, names).map(String::from), name: self.name.clone() }
    }
}

/// The ability of this name or id. If only the other edition has it, its `edition` says so.
pub fn get(edition: Edition, name: &str) -> Option<&'static Definition> {
    let mut called = SHELF.iter().filter(|slot| slot.names.iter().any(|own| same_name(own, name)));
    let found = called.clone().find(|slot| slot.is_in(edition)).or_else(|| called.next());
    found.map(Slot::get)
}

/// As [`get`], but a name that is not found is given the nearest that is.
pub fn find(edition: Edition, name: &str) -> Result<&'static Definition, NotFound> {
    get(edition, name).ok_or_else(|| NotFound {
        name: name.chars().take(80).collect(),
        nearest: nearest(name, SHELF.iter().map(|slot| slot.names[0])).map(String::from),
    })
}

/// Whether either edition has an ability of this name or id.
pub fn has(name: &str) -> bool {
    SHELF.iter().any(|slot| slot.names.iter().any(|own| same_name(own, name)))
}

/// Every ability of an edition, in the packs' order.
pub fn all(edition: Edition) -> impl Iterator<Item = &'static Definition> {
    SHELF.iter().filter(move |slot| slot.is_in(edition)).map(Slot::get)
}

/// The abilities of an edition whose names hold every word of `query`. One that is called just that comes first.
pub fn search(edition: Edition, query: &str) -> Vec<&'static Definition> {
    let mut found: Vec<_> =
        SHELF.iter().filter(|slot| slot.is_in(edition) && slot.names.iter().any(|name| matches(name, query))).collect();
    found.sort_by_key(|slot| (!slot.names.iter().any(|name| same_name(name, query)), slot.names[0]));
    found.into_iter().map(Slot::get).collect()
}

/// Whether a name holds every word of `query`.
pub fn matches(name: &str, query: &str) -> bool {
    let id = crate::language::id_of(name);
    crate::language::id_of(query).split('-').all(|word| id.contains(word))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::VERSION;

    #[test]
    fn every_pack_is_sound_and_is_indexed_as_it_reads() {
        let mut slots = SHELF.iter();
        for (file, text) in FILES {
            let pack: Pack = toml::from_str(text).unwrap_or_else(|error| panic!("{file}: {error}"));
            assert_eq!(pack.language, Some(VERSION), "{file}");
            for (definition, slot) in pack.abilities.iter().zip(&mut slots) {
                definition.check().unwrap_or_else(|fault| panic!("{file}: {}: {fault}", definition.name));
                let names: Vec<_> = std::iter::once(&definition.name).chain(&definition.aliases).collect();
                assert!(
                    names == slot.names && definition.edition == slot.edition && slot.get() == definition,
                    "{}",
                    definition.name
                );
                let again: Definition = toml::from_str(&toml::to_string(definition).unwrap()).unwrap();
                assert_eq!(again, *definition);
            }
        }
    }

    #[test]
    fn a_name_means_one_ability_in_each_edition() {
        for &edition in Edition::ALL {
            for definition in all(edition) {
                for name in std::iter::once(&definition.name).chain(&definition.aliases) {
                    assert!(std::ptr::eq(find(edition, name).unwrap(), definition), "{name} in {edition}");
                }
            }
        }
    }
}
