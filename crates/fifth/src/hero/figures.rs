//! The figures that follow from a build.

use std::collections::BTreeMap;

use buckler_rules::d20::{Ability, Edition};

use super::tables::{BOTH, Casting, Figures, Source, Tables, at_level};
use super::{PactSlots, enchantment};
use crate::engine::Profile;
use crate::language::same_name;
use crate::sheet::Sheet;

/// A sheet, with its build looked up.
pub(super) struct Hero<'a> {
    pub sheet: &'a Sheet,
    pub tables: Tables,
    pub level: u8,
    pub classes: Vec<(&'static Source, u8)>,
    /// Its classes, subclasses and species, each with the level that it goes by.
    pub sources: Vec<(&'static Source, u8)>,
    /// Those of its features, each with the level that it goes by.
    pub figures: Vec<(&'static Figures, u8)>,
}

impl Sheet {
    /// Whether a key of the fight file, such as `ac` or `saves.con`, follows from its build.
    pub fn works_out(&self, key: &str) -> bool {
        let follows = match key {
            "hp" | "level" => !self.build.classes.0.is_empty(),
            "ac" | "initiative" | "passive_perception" | "spell_dc" | "attacks_per_turn" | "slots" | "pact_slots" => {
                true
            }
            _ => key.starts_with("saves."),
        };
        follows && !self.build.is_empty() && !self.worked_out.stated.contains(key)
    }

    /// Those that are stated, and those that its build trains.
    pub fn all_skills(&self) -> BTreeMap<String, i32> {
        let is_open = |(skill, _): &(&String, _)| !self.skills.keys().any(|stated| same_name(stated, skill));
        let all = self.worked_out.skills.iter().filter(is_open).chain(&self.skills);
        all.map(|(skill, bonus)| (skill.clone(), *bonus)).collect()
    }

    /// Writes in what follows from its build, but for what is stated.
    pub fn work_out(&mut self, edition: Edition) {
        let earlier = std::mem::take(&mut self.worked_out.attacks);
        self.attacks.retain(|attack| !earlier.contains(&attack.name));
        if self.build.is_empty() {
            self.worked_out = Default::default();
            return;
        }
        let given = self.clone();
        let (hero, is_open) = (Hero::new(&given, edition), |key: &str| given.works_out(key));
        macro_rules! write {
            ($($key:ident: $value:expr,)+) => { $(if is_open(stringify!($key)) { self.$key = $value; })+ };
        }
        self.worked_out.skills = hero.skills();
        self.worked_out.size = hero.sources.iter().find_map(|(source, _)| source.size);
        let perception = self.all_skills().get("perception").copied().unwrap_or(hero.modifier(Ability::Wis));
        write! {
            level: hero.level.into(),
            ac: hero.ac() + hero.sum(|it| it.ac),
            initiative: hero.initiative(),
            passive_perception: Some(10 + perception),
            spell_dc: hero.spell_dc(),
            attacks_per_turn: hero.figures.iter().map(|(it, _)| it.attacks).fold(1, u8::max),
            slots: hero.slots(),
            pact_slots: hero.pact_slots(),
        }
        // A warlock's sheet prints pact slots where others' have ordinary ones.
        if is_open("pact_slots") && self.pact_slots.is_some() && hero.slots().is_empty() && !self.slots.is_empty() {
            let highest = (1..).zip(&self.slots).filter(|(_, count)| **count > 0).last();
            self.pact_slots = highest.map(|(level, &count)| PactSlots { level, count });
            self.slots.clear();
            self.worked_out.stated.insert("pact_slots".into());
        }
        for &ability in Ability::ALL {
            self.scores.entry(ability).or_insert(10);
            if is_open(&format!("saves.{ability}")) {
                self.saves.insert(ability, hero.save(ability) + hero.sum(|it| it.all_saves));
            }
        }
        (self.attacks, self.worked_out.attacks) = hero.attacks();
        (self.worked_out.hp, self.worked_out.features) = (hero.hp(), hero.features());
    }
}

impl<'a> Hero<'a> {
    pub fn new(sheet: &'a Sheet, edition: Edition) -> Self {
        let (tables, build) = (Tables(edition), &sheet.build);
        let classes: Vec<_> =
            build.classes.0.iter().filter_map(|(name, level)| Some((tables.class(name)?, *level))).collect();
        let is_stated = classes.is_empty() || sheet.worked_out.stated.contains("level");
        let level = if is_stated { sheet.level } else { build.classes.level() }.clamp(1, 30) as u8;
        let level_in = |name: &str| classes.iter().find(|(class, _)| class.name == name).map(|(_, level)| *level);
        let subclasses = build.subclasses.iter().filter_map(|name| tables.subclass(name));
        let sources = (classes.iter().copied())
            .chain(subclasses.filter_map(|subclass| Some((subclass, level_in(&subclass.of)?))))
            .chain(tables.species(&build.species).map(|species| (species, level)));
        let mut hero =
            Self { sheet, tables, level, sources: sources.collect(), classes: classes.clone(), figures: Vec::new() };
        let names = hero.features();
        hero.figures = (BOTH.figures.iter())
            .filter(|it| it.edition.is_none_or(|own| own == edition))
            .filter(|it| names.iter().chain(&sheet.features).any(|name| same_name(name, &it.name)))
            .filter_map(|it| Some((it, it.of.as_deref().map_or(Some(level), level_in)?)))
            .collect();
        hero
    }

    pub fn modifier(&self, ability: Ability) -> i32 {
        Ability::modifier(self.sheet.scores.get(&ability).copied().unwrap_or(10))
    }

    pub fn proficiency(&self) -> i32 {
        Profile::proficiency(self.level)
    }

    pub fn sum(&self, figure: fn(&Figures) -> i32) -> i32 {
        self.figures.iter().map(|(it, _)| figure(it)).sum()
    }

    /// The subclasses and the species that the tables lack.
    pub fn unknown(&self) -> impl Iterator<Item = &String> {
        let build = &self.sheet.build;
        let species = Some(&build.species).filter(|name| !name.is_empty() && self.tables.species(name).is_none());
        build.subclasses.iter().filter(|name| self.tables.subclass(name).is_none()).chain(species)
    }

    fn features(&self) -> Vec<String> {
        let mut names = Vec::new();
        let given = self.sources.iter().flat_map(|(source, level)| source.features.range(..=level));
        for name in given.flat_map(|(_, names)| names) {
            names.extend((!names.contains(name)).then(|| name.clone()));
        }
        names
    }

    /// The first level gives its whole die, and each later one the fixed value.
    fn hp(&self) -> Option<i32> {
        let first = i32::from(self.classes.first()?.0.hit_die);
        let dice = self.classes.iter().flat_map(|(class, level)| (0..*level).map(|_| i32::from(class.hit_die) / 2 + 1));
        let rolled = std::iter::once(first).chain(dice.skip(1)).map(|die| (die + self.modifier(Ability::Con)).max(1));
        Some(rolled.chain(self.figures.iter().map(|(it, level)| it.hp_a_level * i32::from(*level))).sum())
    }

    fn ac(&self) -> i32 {
        let (build, dex) = (&self.sheet.build, self.modifier(Ability::Dex));
        let shield = if build.shield {
            2
        } else if build.is_armored() {
            0
        } else {
            self.sum(|it| it.bare_ac)
        };
        if let Some(armor) = self.tables.armor(&build.armor) {
            let dex = armor.most_dex.map_or(dex, |most| if most == 0 { 0 } else { dex.min(most) });
            return armor.ac + enchantment(&build.armor) + dex + shield + self.sum(|it| it.armored_ac);
        }
        let ways = self.figures.iter().filter_map(|(it, _)| it.unarmored.as_ref());
        let ways = ways.filter(|way| way.shield || !build.shield);
        ways.map(|way| way.ac + way.plus.map_or(0, |ability| self.modifier(ability))).fold(10, i32::max) + dex + shield
    }

    fn initiative(&self) -> i32 {
        let shares = self.figures.iter().filter_map(|(it, _)| Some(it.initiative_adds?.of(self.proficiency())));
        self.modifier(Ability::Dex) + self.sum(|it| it.initiative) + shares.max().unwrap_or(0)
    }

    fn save(&self, ability: Ability) -> i32 {
        let first = self.classes.first().map(|(class, _)| &class.saves);
        let mut lists = first.into_iter().chain(self.figures.iter().map(|(it, _)| &it.saves));
        self.modifier(ability) + if lists.any(|saves| saves.contains(&ability)) { self.proficiency() } else { 0 }
    }

    /// By the casting class with the most levels. Spells from a feat or a species go by the best mental score.
    fn spell_dc(&self) -> Option<i32> {
        let able = self.sources.iter().filter(|(source, _)| source.ability.is_some());
        let main = able.rev().max_by_key(|(source, level)| (source.casting.is_some(), *level));
        let best = [Ability::Int, Ability::Wis, Ability::Cha].into_iter().max_by_key(|it| self.modifier(*it));
        let ability = main.and_then(|(source, _)| source.ability).or(best.filter(|_| !self.sheet.spells.is_empty()))?;
        Some(8 + self.proficiency() + self.modifier(ability))
    }

    /// A lone casting class rounds its share up, once it casts at all. Several round down.
    fn slots(&self) -> Vec<u8> {
        let shares = self.sources.iter().filter_map(|(source, level)| match source.casting? {
            Casting::Full => Some((*level, *level)),
            Casting::Half => Some((level / 2, level.div_ceil(2))),
            Casting::HalfRoundedUp => Some((level.div_ceil(2), level.div_ceil(2))),
            Casting::Third => Some((level / 3, level.div_ceil(3))),
            Casting::Pact => None,
        });
        let level: usize = match shares.filter(|(shared, _)| *shared > 0).collect::<Vec<_>>()[..] {
            [(_, alone)] => alone.into(),
            ref several => several.iter().map(|(shared, _)| usize::from(*shared)).sum(),
        };
        BOTH.slots.iter().take(level).next_back().cloned().unwrap_or_default()
    }

    fn pact_slots(&self) -> Option<PactSlots> {
        let (_, level) = self.sources.iter().find(|(source, _)| source.casting == Some(Casting::Pact))?;
        at_level(&BOTH.pact_slots, *level)
    }
}
