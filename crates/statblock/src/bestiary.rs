//! The figures of the monsters and spells of SRD 5.1 and 5.2, without their prose.
//!
//! ```
//! use buckler_rules::d20::Edition;
//! use buckler_statblock::bestiary;
//!
//! assert_eq!(bestiary::monster(Edition::E2014, "orc").unwrap().hp, 15);
//! assert_eq!(bestiary::monster(Edition::E2014, "gobbin").unwrap_err().nearest[0], "Goblin");
//! ```

use std::sync::{LazyLock, OnceLock};

use buckler_rules::d20::Edition;
use serde::de::DeserializeOwned;

use crate::{Challenge, Monster, NotFound, Spell};

/// The attribution that the figures' licence asks for. Show it wherever they are passed on.
pub const NOTICE: &str = include_str!("../data/NOTICE.txt");

static MONSTERS: [LazyLock<Shelf<Monster>>; 2] = [
    LazyLock::new(|| Shelf::new("monster", include_str!("../data/monsters-2014.jsonl"))),
    LazyLock::new(|| Shelf::new("monster", include_str!("../data/monsters-2024.jsonl"))),
];
static SPELLS: [LazyLock<Shelf<Spell>>; 2] = [
    LazyLock::new(|| Shelf::new("spell", include_str!("../data/spells-2014.jsonl"))),
    LazyLock::new(|| Shelf::new("spell", include_str!("../data/spells-2024.jsonl"))),
];

/// The monster of this name. Letter case, punctuation and the order of words don't matter.
///
/// # Errors
/// If the edition has none; the error holds the nearest names.
pub fn monster(edition: Edition, name: &str) -> Result<&'static Monster, NotFound> {
    look_up(&MONSTERS, edition, name)
}

/// Every monster of an edition, by name.
pub fn monsters(edition: Edition) -> impl Iterator<Item = &'static Monster> {
    shelf(&MONSTERS, edition).all()
}

/// The monsters that match a [`Query`], the best first.
pub fn search(edition: Edition, query: &str) -> Vec<&'static Monster> {
    let query = Query::new(query);
    let mut found: Vec<_> = monsters(edition).filter_map(|monster| Some((query.rank(monster)?, monster))).collect();
    found.sort_by_key(|&(rank, _)| rank);
    found.into_iter().map(|(_, monster)| monster).collect()
}

/// The spell of this name, matched as [`monster`] matches.
///
/// # Errors
/// If the edition has none. Spells that neither attack, force a save, deal damage nor heal are not built in.
pub fn spell(edition: Edition, name: &str) -> Result<&'static Spell, NotFound> {
    look_up(&SPELLS, edition, name)
}

/// Every built-in spell of an edition, by name.
pub fn spells(edition: Edition) -> impl Iterator<Item = &'static Spell> {
    shelf(&SPELLS, edition).all()
}

/// The spells whose names hold every word of `query`.
pub fn search_spells(edition: Edition, query: &str) -> Vec<&'static Spell> {
    let wanted = words(query);
    let matches = |slot: &&Slot<Spell>| wanted.iter().all(|word| slot.key.contains(word));
    shelf(&SPELLS, edition).slots.iter().filter(matches).map(Slot::get).collect()
}

/// The length of the longest name of a built-in spell that some text in lower case starts with.
pub(crate) fn spell_at(lower: &str) -> Option<usize> {
    let starts = |name: &&str| {
        lower.get(..name.len()).is_some_and(|start| start.eq_ignore_ascii_case(name))
            && !lower[name.len()..].starts_with(char::is_alphabetic)
    };
    SPELLS.iter().flat_map(|shelf| &shelf.slots).map(|slot| slot.name).filter(starts).map(str::len).max()
}

/// The built-in spell that a long name misses by one letter or space: `firebolt`.
pub(crate) fn misspelt_spell(typed: &str) -> Option<&'static str> {
    let typed = typed.to_lowercase();
    let names = SPELLS.iter().flat_map(|shelf| &shelf.slots).map(|slot| slot.name);
    let near = names.filter(|name| name.len() > 7 && name.len().abs_diff(typed.len()) <= 1);
    let slips = near.map(|name| (strsim::osa_distance(&typed, &name.to_lowercase()), name));
    // Wind Walk is no slip for Wind Wall.
    let is_a_spell =
        || buckler_fifth::packs::find(Edition::default(), &typed).is_ok_and(|it| it.name.to_lowercase() == typed);
    slips.min().filter(|&(slips, _)| slips == 1 && !is_a_spell()).map(|(_, name)| name)
}

/// A search by name, type and challenge rating, such as `dragon`, `undead cr 1-3` or `1/4 beast`.
#[derive(Clone, Debug)]
pub struct Query {
    /// Every word, since a number may be part of a name: `Guard 7`.
    typed: Vec<String>,
    /// The words that are no challenge rating.
    words: Vec<String>,
    challenge: Option<(Challenge, Challenge)>,
}

impl Query {
    /// Reads a query. Any text is one, and the empty one matches everything.
    pub fn new(text: &str) -> Self {
        let mut query = Self { typed: words(text), words: Vec::new(), challenge: None };
        for token in text.to_lowercase().split_whitespace() {
            let rating = token.trim_start_matches("cr").trim_start_matches([':', '=']);
            let (low, high) = rating.split_once(['-', '–']).unwrap_or((rating, rating));
            match (low.parse(), high.parse()) {
                (Ok(low), Ok(high)) => query.challenge = Some((low, high)),
                // A lone "cr" is either a label or the start of "crab".
                _ if rating.is_empty() && text.trim().len() > 2 => {}
                _ => query.words.extend(words(token)),
            }
        }
        query.words.sort();
        query
    }

    /// How well a monster matches, where lower is better. `None` if it does not.
    pub fn rank(&self, monster: &Monster) -> Option<u8> {
        let name = words(&monster.name);
        if name == self.typed {
            return Some(0);
        }
        if self.challenge.is_some() && !self.words.is_empty() && self.typed.iter().all(|word| name.contains(word)) {
            return Some(1);
        }
        if let Some((low, high)) = self.challenge
            && !monster.challenge.is_some_and(|rating| (low..=high).contains(&rating))
        {
            return None;
        }
        if name == self.words {
            return Some(1);
        }
        let kind = words(&monster.kind);
        self.words.iter().try_fold(2, |worst, wanted| {
            let starts = |word: &String| word.starts_with(wanted);
            let found = [
                name.contains(wanted),
                name.iter().any(starts),
                kind.iter().any(starts),
                name.iter().any(|w| w.contains(wanted)),
            ];
            Some(worst.max((2..).zip(found).find(|&(_, found)| found)?.0))
        })
    }
}

fn shelf<T>(shelves: &'static [LazyLock<Shelf<T>>; 2], edition: Edition) -> &'static Shelf<T> {
    &shelves[usize::from(edition >= Edition::E2024)]
}

fn look_up<T: DeserializeOwned>(
    shelves: &'static [LazyLock<Shelf<T>>; 2],
    edition: Edition,
    name: &str,
) -> Result<&'static T, NotFound> {
    let own = shelf(shelves, edition);
    own.find(name).map(Slot::get).ok_or_else(|| NotFound {
        noun: own.noun,
        name: name.to_owned(),
        nearest: own.nearest(name),
        elsewhere: Edition::ALL.iter().copied().find(|other| shelf(shelves, *other).find(name).is_some()),
    })
}

/// Records stored one to a line, each parsed when it is first asked for.
struct Shelf<T> {
    noun: &'static str,
    slots: Vec<Slot<T>>,
}

struct Slot<T> {
    name: &'static str,
    key: String,
    json: &'static str,
    parsed: OnceLock<T>,
}

impl<T: DeserializeOwned> Slot<T> {
    fn get(&self) -> &T {
        self.parsed.get_or_init(|| serde_json::from_str(self.json).expect("a test parses all of the built-in data"))
    }
}

impl<T: DeserializeOwned> Shelf<T> {
    fn new(noun: &'static str, lines: &'static str) -> Self {
        let slot = |json: &'static str| {
            // Every line starts {"name":"…"
            let name = json.split('"').nth(3).unwrap_or_default();
            Slot { name, key: words(name).join(" "), json, parsed: OnceLock::new() }
        };
        Self { noun, slots: lines.lines().map(slot).collect() }
    }

    fn all(&self) -> impl Iterator<Item = &T> {
        self.slots.iter().map(Slot::get)
    }

    fn find(&self, name: &str) -> Option<&Slot<T>> {
        let key = words(name).join(" ");
        // "Deep Gnome" finds "Deep Gnome (Svirfneblin)".
        let short = |slot: &&Slot<T>| slot.name.split_once('(').is_some_and(|(short, _)| words(short).join(" ") == key);
        self.slots.iter().find(|slot| slot.key == key).or_else(|| self.slots.iter().find(short))
    }

    fn nearest(&self, name: &str) -> Vec<&'static str> {
        let typed: String = name.to_lowercase().chars().take(64).collect();
        let likeness = |known: &str| {
            let known = known.to_lowercase();
            let like = |part| strsim::normalized_damerau_levenshtein(&typed, part);
            // One right word of several counts for less than the whole name.
            let part = if known.contains(&typed) { 1.0 } else { known.split(' ').map(like).fold(0.0, f64::max) };
            like(&known).max(0.9 * part)
        };
        let mut near: Vec<_> = self.slots.iter().map(|slot| (likeness(slot.name), slot.name)).collect();
        near.sort_by(|a, b| b.0.total_cmp(&a.0));
        near.into_iter().take(3).filter(|&(likeness, _)| likeness >= 0.6).map(|(_, name)| name).collect()
    }
}

/// A name's words, in lower case and in order of the alphabet.
fn words(name: &str) -> Vec<String> {
    let name = name.to_lowercase().replace(['\'', '’'], "");
    let mut words: Vec<_> =
        name.split(|c: char| !c.is_alphanumeric()).filter(|w| !w.is_empty()).map(String::from).collect();
    words.sort();
    words
}
