//! A hero from classes, a species, scores and gear. What follows from those is worked out, unless the sheet states it.

mod abilities;
mod attacks;
mod classes;
mod figures;
mod skills;
mod tables;

use std::collections::{BTreeMap, BTreeSet};

pub use abilities::{is_hit_dice, is_in_the_figures, reminder};
use buckler_rules::{d20::Edition, nearest};
pub use classes::Classes;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
pub use skills::SKILLS;
pub use tables::{Armor, Source, Tables, Weapon};

use crate::language::{Size, same_name};

const HIGHEST_LEVEL: u32 = 20;

sparse! {
    /// What a hero is made of.
    #[derive(JsonSchema)]
    #[schemars(rename = "HeroBuild")]
    pub struct Build {
        pub classes: Classes,
        pub subclasses: Vec<String>,
        pub species: String,
        pub armor: String,
        pub shield: bool,
        pub weapons: Vec<String>,
        /// The weapons whose mastery property is used.
        pub masteries: Vec<String>,
        /// The skills that add the proficiency bonus.
        pub proficiencies: Vec<String>,
        /// The skills that add it twice.
        pub expertise: Vec<String>,
    }
}

sparse! {
    /// What a build has put on a sheet, and what it must leave alone.
    #[derive(JsonSchema)]
    pub struct WorkedOut {
        /// The keys that were given, such as `hp` or `saves.con`.
        pub stated: BTreeSet<String>,
        /// The maximum HP that its classes give.
        pub hp: Option<i32>,
        /// The names of the features and spells that its classes and species give.
        pub features: Vec<String>,
        /// The names of the attacks that its weapons give.
        pub attacks: Vec<String>,
        /// The bonuses of the skills that it trains.
        pub skills: BTreeMap<String, i32>,
        /// Its species', if that is not Medium.
        pub size: Option<Size>,
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PactSlots {
    pub level: u8,
    pub count: u8,
}

/// A build that cannot be played.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("{0}")]
pub struct Fault(String);

impl Build {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// A subclass or a species that the tables lack is no fault: it becomes a reminder.
    pub fn check(&self, edition: Edition) -> Result<(), Fault> {
        let (tables, mut taken) = (Tables(edition), BTreeSet::new());
        for (name, level) in &self.classes.0 {
            let missing = || unknown("class", name, tables.classes().into_iter().map(|it| &*it.name));
            let class = &tables.class(name).ok_or_else(missing)?.name;
            if *level == 0 || !taken.insert(class) {
                return Err(Fault(format!("`classes` takes {class} once, at a level from 1 to {HIGHEST_LEVEL}")));
            }
        }
        if self.classes.level() > HIGHEST_LEVEL {
            let level = self.classes.level();
            return Err(Fault(format!("`classes` come to level {level}, and the limit is {HIGHEST_LEVEL}")));
        }
        let mut subclasses = self.subclasses.iter().filter_map(|name| tables.subclass(name));
        if let Some(Source { name, of, .. }) = subclasses.find(|it| !taken.contains(&it.of)) {
            return Err(Fault(format!("{name} is a subclass of the {of}, which `classes` lacks")));
        }
        if self.is_armored() && tables.armor(&self.armor).is_none() {
            return Err(unknown("armor", &self.armor, tables.all_armor().iter().map(|it| &*it.name)));
        }
        let is_unknown = |name: &&String| SKILLS.iter().all(|(skill, _)| !same_name(skill, name));
        if let Some(name) = self.proficiencies.iter().chain(&self.expertise).find(is_unknown) {
            return Err(unknown("skill", name, SKILLS.iter().map(|(skill, _)| *skill)));
        }
        match self.weapons.iter().chain(&self.masteries).find(|name| tables.weapon(name).is_none()) {
            Some(name) => Err(unknown("weapon", name, tables.weapons().iter().map(|it| &*it.name))),
            None => Ok(()),
        }
    }

    fn is_armored(&self) -> bool {
        !self.armor.is_empty()
    }
}

fn unknown<'a>(kind: &str, typed: &str, known: impl Iterator<Item = &'a str>) -> Fault {
    let known: Vec<_> = known.collect();
    let mend = match nearest(typed.split('+').next().unwrap_or(typed).trim(), known.iter().copied()) {
        Some(near) => format!("did you mean {near:?}?"),
        None => format!("there are {}", known.join(", ")),
    };
    Fault(format!("there is no {kind} called {typed:?}; {mend}"))
}

/// The 1 in `Longsword +1`.
fn enchantment(name: &str) -> i32 {
    name.split_once('+').and_then(|(_, rest)| rest.trim_start().chars().next()?.to_digit(10)).unwrap_or(0) as i32
}
