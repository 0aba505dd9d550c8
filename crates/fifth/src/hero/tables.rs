//! Classes, species and gear, as the files in `heroes/` list them.

use std::{collections::BTreeMap, sync::LazyLock};

use buckler_rules::d20::{Ability, DamageType, Edition};
use serde::Deserialize;

use super::PactSlots;
use crate::language::{Size, same_name};

macro_rules! shelf {
    ($file:literal) => {
        LazyLock::new(|| toml::from_str(include_str!(concat!("../../heroes/", $file))).expect("a test reads each file"))
    };
}
static OLD: LazyLock<Shelf> = shelf!("2014.toml");
static NEW: LazyLock<Shelf> = shelf!("2024.toml");
static COMMON: LazyLock<Shelf> = shelf!("common.toml");
pub(super) static BOTH: LazyLock<Shelf> = shelf!("both.toml");

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Shelf {
    classes: Vec<Source>,
    subclasses: Vec<Source>,
    species: Vec<Source>,
    weapons: Vec<Weapon>,
    armor: Vec<Armor>,
    pub figures: Vec<Figures>,
    pub slots: Vec<Vec<u8>>,
    pub pact_slots: Vec<(u8, PactSlots)>,
}

/// A class, a subclass or a species.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Source {
    pub name: String,
    aliases: Vec<String>,
    /// A subclass's class.
    pub of: String,
    pub hit_die: u8,
    pub saves: Vec<Ability>,
    /// What its save DC goes by.
    pub ability: Option<Ability>,
    pub casting: Option<Casting>,
    /// Those that it is proficient with, by name or by property.
    pub weapons: Vec<String>,
    pub skills: Vec<String>,
    pub size: Option<Size>,
    pub features: BTreeMap<u8, Vec<String>>,
}

/// How much of a class's level counts towards slots.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Casting {
    Full,
    Half,
    HalfRoundedUp,
    Third,
    Pact,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Weapon {
    pub name: String,
    pub dice: String,
    pub deals: DamageType,
    is: Vec<String>,
    /// Its dice in two hands.
    pub versatile: Option<String>,
    pub mastery: Option<String>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Armor {
    pub name: String,
    pub ac: i32,
    /// At 0, not even a penalty counts.
    pub most_dex: Option<i32>,
}

/// What a feature does to the figures that a sheet prints.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Figures {
    pub name: String,
    pub edition: Option<Edition>,
    /// The class whose feature it is, and whose level it goes by.
    pub of: Option<String>,
    pub hp_a_level: i32,
    pub unarmored: Option<Unarmored>,
    pub armored_ac: i32,
    pub ac: i32,
    /// With no armor and no shield.
    pub bare_ac: i32,
    pub all_saves: i32,
    /// Written after a melee weapon's dice when it is in two hands.
    pub two_handed_dice: String,
    pub initiative: i32,
    pub initiative_adds: Option<Share>,
    /// To the skills that are not trained, or only to those `of_abilities`.
    pub skills_add: Option<Share>,
    pub of_abilities: Vec<Ability>,
    pub all_skills: i32,
    pub saves: Vec<Ability>,
    /// Those that it trains, by name or by property.
    pub weapons: Vec<String>,
    /// Every melee weapon is trained, and can go by this.
    pub melee_ability: Option<Ability>,
    pub attacks: u8,
    pub ranged_bonus: i32,
    pub one_handed_damage: i32,
    pub martial_arts: Option<MartialArts>,
}

/// An AC to which Dexterity is added.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Unarmored {
    pub ac: i32,
    pub plus: Option<Ability>,
    /// It holds with a shield too.
    pub shield: bool,
}

/// A share of the proficiency bonus.
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Share {
    Proficiency,
    Half,
    HalfRoundedUp,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct MartialArts {
    /// Its sides, from each level on.
    pub die: Vec<(u8, u32)>,
    pub weapons: Vec<String>,
    /// No two-handed weapon serves.
    pub one_handed: bool,
}

impl Share {
    pub fn of(self, proficiency: i32) -> i32 {
        match self {
            Self::Proficiency => proficiency,
            Self::Half => proficiency / 2,
            Self::HalfRoundedUp => (proficiency + 1) / 2,
        }
    }
}

impl Weapon {
    /// Whether this is its name, or one of its properties.
    pub fn is(&self, word: &str) -> bool {
        self.name == word || self.is.iter().any(|property| property == word)
    }
}

/// The tables as one edition sees them. What only the other has serves too.
#[derive(Debug, Clone, Copy)]
pub struct Tables(pub Edition);

impl Tables {
    fn all<T: 'static>(self, list: fn(&Shelf) -> &[T]) -> impl Iterator<Item = &'static T> + Clone {
        let shelves = if self.0 == Edition::E2014 { [&OLD, &COMMON, &NEW] } else { [&NEW, &COMMON, &OLD] };
        shelves.into_iter().flat_map(move |shelf| list(shelf))
    }

    /// Each once, in its first version.
    fn sources(self, list: fn(&Shelf) -> &[Source]) -> Vec<&'static Source> {
        let is_first = |it: &&Source| {
            self.all(list).find(|first| first.is_called(&it.name)).is_some_and(|first| std::ptr::eq(first, *it))
        };
        self.all(list).filter(is_first).collect()
    }

    pub fn classes(self) -> Vec<&'static Source> {
        self.sources(|shelf| &shelf.classes)
    }

    pub fn subclasses(self) -> Vec<&'static Source> {
        self.sources(|shelf| &shelf.subclasses)
    }

    pub fn all_species(self) -> Vec<&'static Source> {
        self.sources(|shelf| &shelf.species)
    }

    pub fn weapons(self) -> &'static [Weapon] {
        if self.0 == Edition::E2014 { &OLD.weapons } else { &NEW.weapons }
    }

    pub fn all_armor(self) -> &'static [Armor] {
        &BOTH.armor
    }

    pub fn class(self, name: &str) -> Option<&'static Source> {
        self.all(|shelf| &shelf.classes).find(|class| class.is_called(name))
    }

    /// `Circle of the Land (Coast)` is a Circle of the Land.
    pub fn subclass(self, name: &str) -> Option<&'static Source> {
        let name = name.split('(').next().unwrap_or(name);
        self.all(|shelf| &shelf.subclasses).find(|subclass| subclass.is_called(name))
    }

    /// A wood elf is an elf.
    pub fn species(self, name: &str) -> Option<&'static Source> {
        let own = if self.0 == Edition::E2014 { &OLD } else { &NEW };
        let any = named_in(name, self.all(|shelf| &shelf.species), |species| &species.name)?;
        // In 2024 a hill dwarf is a dwarf, but a half-orc is still no orc.
        named_in(name, own.species.iter(), |species| &species.name).filter(|_| !any.name.contains('-')).or(Some(any))
    }

    /// The weapon in such a name as `Longsword +1` or `Crossbow, light`.
    pub fn weapon(self, name: &str) -> Option<&'static Weapon> {
        named_in(name, self.all(|shelf| &shelf.weapons), |weapon| &weapon.name)
    }

    pub fn armor(self, name: &str) -> Option<&'static Armor> {
        named_in(name, BOTH.armor.iter(), |armor| &armor.name)
    }
}

impl Source {
    fn is_called(&self, name: &str) -> bool {
        same_name(&self.name, name) || self.aliases.iter().any(|alias| same_name(alias, name))
    }
}

/// The first with the longest name whose words are all in `text`.
fn named_in<'a, T>(text: &str, all: impl Iterator<Item = &'a T>, name: fn(&T) -> &str) -> Option<&'a T> {
    let words: Vec<_> = text.split(|c: char| !c.is_alphabetic()).collect();
    let is_given = |word: &str| words.iter().any(|given| given.eq_ignore_ascii_case(word));
    let is_in = |name: &str| name.split([' ', '-']).all(is_given) || same_name(name, text);
    all.filter(|it| is_in(name(it))).min_by_key(|it| std::cmp::Reverse(name(it).len()))
}

/// The last entry whose level has been reached.
pub(super) fn at_level<T: Copy>(table: &[(u8, T)], level: u8) -> Option<T> {
    table.iter().rfind(|(from, _)| *from <= level).map(|(_, value)| *value)
}
