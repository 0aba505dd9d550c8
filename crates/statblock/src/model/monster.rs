//! A whole stat block.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::{Index, IndexMut};
use std::str::FromStr;

use buckler_rules::d20::{Ability, Affinities, Affinity, Conditions, Edition, Features};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Attack, Entry, Routine, Section, is_default};
use crate::Error;

/// A monster, with its figures as the book prints them. [`Card`](crate::Card) converts them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Monster {
    /// Its name.
    pub name: String,
    /// The edition whose layout it is written in.
    pub edition: Edition,
    /// Its size, type and alignment, as in `Medium humanoid (orc), chaotic evil`.
    pub kind: String,
    /// Armor class.
    pub ac: i32,
    /// What follows the armor class, as in `(hide armor)`.
    #[serde(skip_serializing_if = "is_default")]
    pub ac_note: String,
    /// Hit points.
    pub hp: u32,
    /// What follows the hit points, as in `(2d8 + 6)`.
    #[serde(skip_serializing_if = "is_default")]
    pub hp_note: String,
    /// Its speeds.
    pub speed: String,
    /// The initiative bonus.
    pub initiative: i32,
    /// The six ability scores.
    pub scores: PerAbility,
    /// The six save bonuses, proficient or not.
    pub saves: PerAbility,
    /// The bonuses of its listed skills, by name in lower case.
    #[serde(skip_serializing_if = "is_default")]
    pub skills: BTreeMap<String, i32>,
    /// Passive Perception.
    pub passive_perception: i32,
    /// The damage that it resists.
    #[serde(skip_serializing_if = "is_default")]
    pub resistances: Vec<Affinity>,
    /// The damage that it is immune to.
    #[serde(skip_serializing_if = "is_default")]
    pub immunities: Vec<Affinity>,
    /// The damage that it is vulnerable to.
    #[serde(skip_serializing_if = "is_default")]
    pub vulnerabilities: Vec<Affinity>,
    /// The conditions that it is immune to.
    #[serde(skip_serializing_if = "is_default")]
    pub condition_immunities: Conditions,
    /// The header's other lines as a label and its text: resistances, senses, languages, gear.
    #[serde(skip_serializing_if = "is_default")]
    pub details: Vec<(String, String)>,
    /// Its challenge rating.
    #[serde(skip_serializing_if = "is_default")]
    pub challenge: Option<Challenge>,
    /// Its traits that the rules mirror.
    #[serde(skip_serializing_if = "is_default")]
    pub features: Features,
    /// Its uses of Legendary Resistance a day.
    #[serde(skip_serializing_if = "is_default")]
    pub legendary_resistance: u8,
    /// The legendary actions that it has each round.
    #[serde(skip_serializing_if = "is_default")]
    pub legendary_actions: u8,
    /// Every trait and action, in order, understood or not.
    pub entries: Vec<Entry>,
    /// What looked like a rule and was not understood.
    #[serde(skip_serializing_if = "is_default")]
    pub unread: Vec<Unread>,
    /// What it was imported with, such as a file's name, for a library to group it by. [`read`](crate::read) leaves it empty.
    #[serde(skip_serializing_if = "is_default")]
    pub book: String,
}

impl Monster {
    /// Its attack rolls, from any section, in order.
    pub fn attacks(&self) -> impl Iterator<Item = (&Entry, &Attack)> {
        self.entries.iter().filter_map(|entry| Some((entry, entry.attack.as_ref()?)))
    }

    /// The entries under one heading.
    pub fn section(&self, section: Section) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(move |entry| entry.section == section)
    }

    /// The entry of this name, in any letter case. An action wins over a legendary action that shares its name.
    pub fn action(&self, name: &str) -> Option<&Entry> {
        let named = self.entries.iter().filter(|entry| entry.name.eq_ignore_ascii_case(name));
        named.min_by_key(|entry| entry.section != Section::Action)
    }

    /// The ways in which it can spend its Multiattack. Empty if it has none.
    pub fn multiattack(&self) -> &[Routine] {
        self.entries.iter().find(|entry| entry.is_multiattack()).map_or(&[], |entry| &entry.routines)
    }

    /// Its resistances, immunities and vulnerabilities, ready to apply to damage.
    pub fn affinities(&self) -> Affinities {
        Affinities::default()
            .resisting(self.resistances.iter().copied())
            .immune_to(self.immunities.iter().copied())
            .vulnerable_to(self.vulnerabilities.iter().copied())
    }

    /// Checks a monster that was built or changed by hand against the limits that [`read`](crate::read) keeps.
    ///
    /// # Errors
    /// If it has no name, or a figure is out of range.
    pub fn check(&self) -> Result<(), Error> {
        if self.name.trim().is_empty() {
            return Err(Error::Lacks("name"));
        }
        if !(1..=1_000_000).contains(&self.hp) {
            return Err(Error::HitPoints);
        }
        let of_entry = |entry: &Entry| {
            let casting = entry.spellcasting.as_ref();
            let (bonus, dc) =
                (entry.attack.as_ref().map(|attack| attack.bonus), entry.save.as_ref().map(|save| save.dc));
            [bonus, dc, casting.and_then(|casting| casting.dc), casting.and_then(|casting| casting.attack_bonus)]
        };
        let abilities = Ability::ALL.iter().flat_map(|&ability| [self.scores[ability], self.saves[ability]]);
        let entries = self.entries.iter().flat_map(of_entry).flatten();
        let header =
            [self.ac, self.initiative, self.passive_perception].into_iter().chain(self.skills.values().copied());
        header
            .chain(abilities)
            .chain(entries)
            .find(|figure| !(-99..=199).contains(figure))
            .map_or(Ok(()), |figure| Err(Error::OutOfRange(figure)))
    }

    /// The modifier of one ability score.
    pub fn modifier(&self, ability: Ability) -> i32 {
        Ability::modifier(self.scores[ability])
    }
}

/// One number for each ability. Index it with an [`Ability`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct PerAbility {
    /// Strength.
    pub str: i32,
    /// Dexterity.
    pub dex: i32,
    /// Constitution.
    pub con: i32,
    /// Intelligence.
    pub int: i32,
    /// Wisdom.
    pub wis: i32,
    /// Charisma.
    pub cha: i32,
}

impl PerAbility {
    /// The numbers that `value` gives for each ability.
    pub fn from_fn(mut value: impl FnMut(Ability) -> i32) -> Self {
        let [str, dex, con, int, wis, cha] = std::array::from_fn(|index| value(Ability::ALL[index]));
        Self { str, dex, con, int, wis, cha }
    }
}

impl Index<Ability> for PerAbility {
    type Output = i32;

    fn index(&self, ability: Ability) -> &i32 {
        [&self.str, &self.dex, &self.con, &self.int, &self.wis, &self.cha][ability as usize]
    }
}

impl IndexMut<Ability> for PerAbility {
    fn index_mut(&mut self, ability: Ability) -> &mut i32 {
        let Self { str, dex, con, int, wis, cha } = self;
        let all = [str, dex, con, int, wis, cha];
        all.into_iter().nth(ability as usize).expect("there are six abilities")
    }
}

/// A challenge rating: 0, 1/8, 1/4, 1/2 or a whole number. It is written as a string in JSON.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String", into = "String")]
#[schemars(with = "String")]
pub struct Challenge {
    eighths: u16,
}

impl Challenge {
    /// The rating times 8.
    pub fn eighths(self) -> u16 {
        self.eighths
    }

    /// The proficiency bonus of a monster of this rating.
    pub fn proficiency(self) -> i32 {
        2 + (i32::from(self.eighths / 8) - 1).max(0) / 4
    }
}

impl FromStr for Challenge {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let eighths = match if text.contains('.') {
            text.trim().trim_end_matches('0').trim_end_matches('.')
        } else {
            text.trim()
        } {
            "1/8" | "⅛" | "0.125" | ".125" => Some(1),
            "1/4" | "¼" | "0.25" | ".25" => Some(2),
            "1/2" | "½" | "0.5" | ".5" => Some(4),
            whole => whole.parse::<u8>().ok().map(|rating| u16::from(rating) * 8),
        };
        eighths.map(|eighths| Self { eighths }).ok_or_else(|| Error::NotAChallenge(text.to_owned()))
    }
}

impl fmt::Display for Challenge {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.eighths {
            part @ 1..8 => write!(f, "1/{}", 8 / part),
            whole => write!(f, "{}", whole / 8),
        }
    }
}

impl TryFrom<String> for Challenge {
    type Error = Error;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl From<Challenge> for String {
    fn from(challenge: Challenge) -> Self {
        challenge.to_string()
    }
}

/// Something that looked like a rule and was not understood. Its text stays on the card.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Unread {
    /// The name of the entry, or the label of the header's line.
    pub place: String,
    /// What is in doubt.
    pub doubt: Doubt,
}

/// Why something is [`Unread`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, thiserror::Error)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Doubt {
    /// An attack with no number for its bonus.
    #[error("looks like an attack, but has no bonus that is a number")]
    Attack,
    /// Dice in a hit that were not read as its damage.
    #[error("has damage that could not be read")]
    Damage,
    /// A save that lacks its DC or its ability.
    #[error("looks like a saving throw, but lacks a DC or an ability")]
    Save,
    /// A second save in one entry.
    #[error("has a further saving throw, which is left to the GM")]
    FurtherSave,
    /// A Multiattack that names no known action.
    #[error("names no attack that this monster has")]
    Routine,
    /// A figure that depends on something else.
    #[error("is a formula, so a stand-in is used")]
    Formula,
    /// A figure that the block lacks.
    #[error("could not be found, so a stand-in is used")]
    Missing,
    /// A resistance with a condition that the rules do not model.
    #[error("has a part that is left to the GM")]
    Partly,
    /// A bonus that no ability of the monster explains.
    #[error("has a bonus far from what the ability scores suggest")]
    OddBonus,
    /// Dice that do not average what is printed beside them.
    #[error("has dice that are far from their printed average")]
    Average,
    /// An action that deals dice with no roll of a d20.
    #[error("deals damage with no attack or save, which is left to the GM")]
    Unrolled,
    /// A word among the defenses or the skills that names nothing known.
    #[error("has a word that is not understood, which is left to the GM")]
    Word,
    /// A spell that is named, and is on none of the lists that were read.
    #[error("names a spell that could not be read")]
    Spell,
    /// Spells that recharge, or that share their uses.
    #[error("limits its spells in a way that is left to the GM")]
    SpellLimit,
}

impl fmt::Display for Unread {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.place, self.doubt)
    }
}
