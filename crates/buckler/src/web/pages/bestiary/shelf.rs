//! The library and the built-in monsters, as one collection.

use std::borrow::Cow;
use std::fmt;

use buckler_rules::d20::Edition;
use buckler_statblock::Monster;
use buckler_statblock::bestiary::{self, Query};
use serde::Deserialize;

use crate::store::Store;
use crate::store::library::LibraryEntry;
use crate::web::{Result, WebError};

/// Names one monster: `srd/2014/Orc` or `own/2024/Bog Hag`.
#[derive(Clone, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub struct Key {
    pub is_own: bool,
    pub edition: Edition,
    pub name: String,
}

impl Key {
    pub fn of(monster: &Monster, is_own: bool) -> Self {
        Self { is_own, edition: monster.edition, name: monster.name.clone() }
    }

    pub fn find(&self, store: &Store) -> Result<Cow<'static, Monster>> {
        if !self.is_own {
            return bestiary::monster(self.edition, &self.name).map(Cow::Borrowed).map_err(WebError::not_found);
        }
        let json = store.monster(self.edition, &self.name)?;
        let json = json.ok_or_else(|| WebError::not_found(format!("your library has no {}", self.name)))?;
        serde_json::from_str(&json).map(Cow::Owned).map_err(WebError::internal)
    }

    /// Whether saving `monster` would put it in this one's place.
    pub fn holds(&self, monster: &Monster) -> bool {
        self.is_own && self.edition == monster.edition && self.name.to_lowercase() == monster.name.to_lowercase()
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}/{}", if self.is_own { "own" } else { "srd" }, self.edition, self.name)
    }
}

impl TryFrom<String> for Key {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let mut parts = text.splitn(3, '/');
        let mut read = || {
            Some(Self {
                is_own: parts.next()? == "own",
                edition: parts.next()?.parse().ok()?,
                name: parts.next()?.to_owned(),
            })
        };
        read().ok_or("a monster is named like srd/2014/Orc")
    }
}

/// The GM's own monsters, of every edition.
pub fn library(store: &Store) -> Result<Vec<Monster>> {
    let mut all: Vec<Monster> = Vec::new();
    for &edition in Edition::ALL {
        for entry in store.monsters(edition)? {
            all.push(serde_json::from_str(&entry.json).map_err(WebError::internal)?);
        }
    }
    all.sort_by_cached_key(|monster| monster.name.to_lowercase());
    Ok(all)
}

/// Saves monsters, each in the place of any with its name and edition.
pub fn save(store: &Store, monsters: &[Monster]) -> Result<()> {
    for &edition in Edition::ALL {
        let entry = |monster: &Monster| {
            Ok(LibraryEntry {
                name: monster.name.clone(),
                json: serde_json::to_string(monster).map_err(WebError::internal)?,
            })
        };
        let entries: Vec<_> =
            monsters.iter().filter(|monster| monster.edition == edition).map(entry).collect::<Result<_>>()?;
        store.put_monsters(edition, &entries)?;
    }
    Ok(())
}

/// The monsters that a page lists.
#[derive(Clone, PartialEq)]
pub enum Shelf {
    /// The GM's own, and the built-in ones of an edition.
    With(Edition),
    Own,
    /// Those of the GM's own that were imported together.
    Book(String),
}

impl Shelf {
    pub fn named(name: &str) -> Self {
        match name.strip_prefix("book:") {
            Some(book) => Self::Book(book.to_owned()),
            None => name.parse().map_or(Self::Own, Self::With),
        }
    }

    pub fn edition(&self) -> Option<Edition> {
        if let Self::With(edition) = self { Some(*edition) } else { None }
    }

    /// The monsters that match, the best first, and among equals the GM's own.
    pub fn search<'a>(&self, library: &'a [Monster], query: &str) -> Vec<(Key, &'a Monster)> {
        let query = Query::new(query);
        let own = library.iter().filter(|monster| !matches!(self, Self::Book(book) if *book != monster.book));
        let built_in = self.edition().into_iter().flat_map(bestiary::monsters).map(|monster| (false, monster));
        let all = own.map(|monster| (true, monster)).chain(built_in);
        let mut found: Vec<_> =
            all.filter_map(|(is_own, monster)| Some((query.rank(monster)?, is_own, monster))).collect();
        found.sort_by_key(|&(rank, ..)| rank);
        found.into_iter().map(|(_, is_own, monster)| (Key::of(monster, is_own), monster)).collect()
    }
}

impl fmt::Display for Shelf {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::With(edition) => write!(f, "{edition}"),
            Self::Own => f.write_str("own"),
            Self::Book(book) => write!(f, "book:{book}"),
        }
    }
}

/// What to offer as a name is typed: the best matches of the library and the edition's built-in monsters, and for a
/// misspelt name the nearest. With each comes whether it is the GM's own.
pub fn suggest(library: Option<&Store>, edition: Edition, typed: &str, most: usize) -> Vec<(bool, Monster)> {
    let query = Query::new(typed);
    // A large library is ranked by its names alone, and only the few that are offered are read.
    let own = library.and_then(|store| store.monster_names().ok()).unwrap_or_default().into_iter();
    let own: Vec<_> = own
        .filter_map(|(edition, name)| {
            let mut named = Monster::default();
            (named.edition, named.name) = (edition, name);
            Some((query.rank(&named)?, Key::of(&named, true)))
        })
        .collect();
    let built_in = bestiary::monsters(edition).filter_map(|monster| Some((query.rank(monster)?, monster)));
    let built_in = built_in.filter(|(_, monster)| !own.iter().any(|(_, key)| key.holds(monster)));
    let mut found: Vec<_> = built_in.map(|(rank, monster)| (rank, Key::of(monster, false))).collect();
    found.extend(own);
    if found.is_empty() {
        let nearest = bestiary::monster(edition, typed).err().into_iter().flat_map(|missing| missing.nearest);
        found.extend(nearest.map(|name| (0, Key { is_own: false, edition, name: name.to_owned() })));
    } else {
        // Of two names that hold what was typed, the shorter is the likelier.
        let length = |key: &Key| if typed.trim().is_empty() { 0 } else { key.name.len() };
        found.sort_by_key(|(rank, key)| (*rank, length(key), !key.is_own, key.edition != edition));
    }
    let monster = |key: &Key| match key.is_own {
        true => key.find(library?).ok().map(Cow::into_owned),
        false => bestiary::monster(edition, &key.name).ok().cloned(),
    };
    found.iter().filter_map(|(_, key)| Some((key.is_own, monster(key)?))).take(most).collect()
}

/// What tells a suggested monster from its namesakes, such as `yours, 2014 · `.
pub fn provenance(is_own: bool, monster: &Monster) -> String {
    if is_own { format!("yours, {} · ", monster.edition) } else { String::new() }
}
