//! What every format's adapter yields, and how that becomes a [`Monster`].

mod defenses;
mod entries;
mod figures;
mod inherit;

use buckler_rules::d20::{Ability, Edition};

pub(crate) use buckler_fifth::hero::SKILLS;
pub(crate) use defenses::affinities;

use crate::words::{proper_name, tidy};
use crate::{Doubt, Entry, Error, Monster, Section, Unread};

/// A line of a stat block's header.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Field {
    Ac,
    Hp,
    Speed,
    Initiative,
    Abilities,
    Saves,
    Skills,
    Perception,
    Vulnerabilities,
    Resistances,
    Immunities,
    ConditionImmunities,
    Gear,
    Senses,
    Languages,
    Habitat,
    Treasure,
    Challenge,
    Proficiency,
}

impl Field {
    pub fn label(self) -> &'static str {
        match self {
            Self::Ac => "Armor Class",
            Self::Hp => "Hit Points",
            Self::Speed => "Speed",
            Self::Initiative => "Initiative",
            Self::Abilities => "Ability scores",
            Self::Saves => "Saving Throws",
            Self::Skills => "Skills",
            Self::Perception => "Perception",
            Self::Vulnerabilities => "Vulnerabilities",
            Self::Resistances => "Resistances",
            Self::Immunities => "Immunities",
            Self::ConditionImmunities => "Condition Immunities",
            Self::Gear => "Gear",
            Self::Senses => "Senses",
            Self::Languages => "Languages",
            Self::Habitat => "Habitat",
            Self::Treasure => "Treasure",
            Self::Challenge => "Challenge",
            Self::Proficiency => "Proficiency Bonus",
        }
    }
}

/// A stat block whose parts have been found but not yet understood.
#[derive(Debug, Default)]
pub(crate) struct Draft {
    pub name: String,
    pub kind: String,
    /// Set if the format or the layout shows it.
    pub edition: Option<Edition>,
    /// The header's text, worded as a book would print it.
    pub fields: Vec<(Field, String)>,
    pub scores: [Option<i32>; 6],
    pub saves: [Option<i32>; 6],
    /// Entries with only their section, name and text.
    pub entries: Vec<Entry>,
    /// What the adapter itself could not read.
    pub unread: Vec<Unread>,
}

impl Draft {
    /// Adds a header line, unless it is blank.
    pub fn field(&mut self, field: Field, text: impl AsRef<str>) {
        let text = tidy(text.as_ref());
        let text = text.trim_matches([' ', ',', ';', ':', '|', '·', '•']);
        if !text.is_empty() {
            self.fields.push((field, text.to_owned()));
        }
    }

    /// Adds an entry. `text` has a newline between paragraphs.
    pub fn entry(&mut self, section: Section, name: &str, text: &str) {
        let paragraphs: Vec<_> = text.lines().map(tidy).filter(|paragraph| !paragraph.is_empty()).collect();
        let name = tidy(name).trim_end_matches([' ', '.', ',', ':']).to_owned();
        if !name.is_empty() || !paragraphs.is_empty() {
            self.entries.push(Entry { section, name, text: paragraphs.join("\n"), ..Entry::default() });
        }
    }

    pub fn get(&self, field: Field) -> Option<&str> {
        self.fields.iter().find(|(known, _)| *known == field).map(|(_, text)| text.as_str())
    }

    pub fn doubt(&mut self, place: &str, doubt: Doubt) {
        self.unread.push(Unread { place: place.to_owned(), doubt });
    }

    /// Reads the header and the entries.
    pub fn finish(mut self) -> Result<Monster, Error> {
        let mut monster =
            Monster { name: proper_name(&tidy(&self.name)), kind: tidy(&self.kind), ..Monster::default() };
        if monster.name.is_empty() {
            monster.name = "Unnamed monster".to_owned();
            self.doubt("Name", Doubt::Missing);
        }
        figures::read(&mut self, &mut monster)?;
        defenses::read(&mut self, &mut monster);
        let has_scores = self.scores.iter().all(Option::is_some);
        entries::read(&mut self, &mut monster);

        let modern = |entry: &Entry| ["Attack Roll:", "Saving Throw: DC"].iter().any(|mark| entry.text.contains(mark));
        let by_wording = if monster.entries.iter().any(modern) { Edition::E2024 } else { Edition::E2014 };
        monster.edition = self.edition.unwrap_or(by_wording);
        monster.unread = self.unread;
        if has_scores {
            doubt_odd_bonuses(&mut monster);
        }
        monster.check().map(|()| monster)
    }
}

/// Flags a bonus such as +61, which is more likely a slip than a design.
fn doubt_odd_bonuses(monster: &mut Monster) {
    const LEEWAY: i32 = 6;
    let modifiers = || Ability::ALL.iter().map(|&ability| monster.modifier(ability));
    let proficiency = monster.challenge.map_or(9, |challenge| challenge.proficiency());
    let likely = modifiers().min().unwrap_or(0) - LEEWAY..=modifiers().max().unwrap_or(0) + proficiency + LEEWAY;
    let odd =
        monster.attacks().filter(|(_, attack)| !likely.contains(&attack.bonus)).map(|(entry, _)| entry.name.clone());
    let saves = Ability::ALL.iter().any(|&ability| !likely.contains(&monster.saves[ability]));
    let places: Vec<_> = odd.chain(saves.then(|| Field::Saves.label().to_owned())).collect();
    monster.unread.extend(places.into_iter().map(|place| Unread { place, doubt: Doubt::OddBonus }));
}
