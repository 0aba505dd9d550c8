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
        let found = store.look_up(&self.name, self.edition).map_err(WebError::internal)?;
        found.map(Cow::Owned).ok_or_else(|| WebError::not_found(format!("your library has no {}", self.name)))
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

/// The monsters that match, the best first, and among equals the GM's own. No edition leaves out the built-in ones.
pub fn search<'a>(library: &'a [Monster], edition: Option<Edition>, query: &str) -> Vec<(Key, &'a Monster)> {
    let query = Query::new(query);
    let built_in = edition.into_iter().flat_map(bestiary::monsters).map(|monster| (false, monster));
    let all = library.iter().map(|monster| (true, monster)).chain(built_in);
    let mut found: Vec<_> = all.filter_map(|(is_own, monster)| Some((query.rank(monster)?, is_own, monster))).collect();
    found.sort_by_key(|&(rank, ..)| rank);
    found.into_iter().map(|(_, is_own, monster)| (Key::of(monster, is_own), monster)).collect()
}

/// What to offer as a name is typed: the GM's own monsters, then the built-in ones, and for a misspelt name the nearest.
/// With each comes whether it is the GM's own.
pub fn suggest(own: &[LibraryEntry], edition: Edition, typed: &str, most: usize) -> Vec<(bool, Monster)> {
    let wanted = typed.trim().to_lowercase();
    let named = own.iter().filter(|entry| entry.name.to_lowercase().contains(&wanted));
    let mut built_in = bestiary::search(edition, typed);
    if built_in.is_empty() && named.clone().next().is_none() {
        let nearest = bestiary::monster(edition, typed).err().into_iter().flat_map(|missing| missing.nearest);
        built_in.extend(nearest.filter_map(|name| bestiary::monster(edition, name).ok()));
    }
    built_in.retain(|monster| own.iter().all(|entry| !entry.name.eq_ignore_ascii_case(&monster.name)));
    // A large library leaves room for the built-in monster that was probably meant.
    let room = most - built_in.len().min(most / 2);
    let own = named.filter_map(|entry| Some((true, serde_json::from_str(&entry.json).ok()?))).take(room);
    own.chain(built_in.into_iter().map(|monster| (false, monster.clone()))).take(most).collect()
}
