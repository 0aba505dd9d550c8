//! Players' character sheets. Each reader yields a [`Hero`] as the sheet states it, and never reads the player's name
//! into one.

pub(crate) mod beyond_json;
mod beyond_pdf;
mod form;
mod pdf;
mod wizards;

use buckler_fifth::{hero::Build, language::id_of, sheet::Sheet};
use buckler_rules::d20::{Ability, Edition, Feature};

pub(crate) use self::pdf::is_pdf;
use crate::words::tidy;
use crate::{Attack, Entry, Hero, HeroFeature, HeroSpell, PdfFault, Section};

const LONGEST_NAME: usize = 80;
const LONGEST_TEXT: usize = 200;
const MOST_CLASSES: usize = 13;
const MOST_ATTACKS: usize = 64;
const MOST_FEATURES: usize = 300;
const MOST_SPELLS: usize = 300;

pub(crate) fn read_pdf(bytes: &[u8]) -> Result<Hero, PdfFault> {
    let form = form::Form::new(pdf::fields(bytes)?);
    let mut hero = match () {
        // Only a space tells D&D Beyond's `CLASS  LEVEL` from Wizards' `ClassLevel`.
        () if form.has("MaxHP") => beyond_pdf::hero(&form),
        () if form.has("HPMax") => wizards::hero(&form),
        () if form.is_empty() => return Err(PdfFault::Flattened),
        () => return Err(PdfFault::OtherForm),
    };
    if hero.name.is_empty() && hero.details.classes.is_empty() && hero.hp == 0 {
        return Err(PdfFault::Blank);
    }
    finish(&mut hero);
    if hero.hp == 0 {
        hero.hp = hero.by_the_rules(Edition::default()).worked_out.hp.unwrap_or(1).unsigned_abs();
        hero.details.unread.push(format!("The hit point maximum is blank: taken as {}", hero.hp));
    }
    Ok(hero)
}

/// Drops what stands twice, keeps within bounds, and fills in the keys that follow from the details.
pub(crate) fn finish(hero: &mut Hero) {
    let details = &mut hero.details;
    // D&D Beyond calls an unnamed hero after its player's account.
    if hero.name.is_empty() || pattern!(r"'s Character(?: \d+)?$").is_match(&hero.name) {
        hero.name = "Unnamed hero".to_owned();
        details.unread.push("The name is blank".to_owned());
    }
    hero.name = shortened(&hero.name, LONGEST_NAME);

    details.classes.truncate(MOST_CLASSES);
    let classes = details.classes.iter().map(|(class, level)| format!("{class} {level}"));
    hero.classes = classes.collect::<Vec<_>>().join(" / ");
    hero.level = details.classes.iter().map(|(_, level)| u32::from(*level)).sum::<u32>().clamp(1, 30) as u8;

    let mut attacks: Vec<Entry> = Vec::new();
    for attack in hero.attacks.drain(..).take(MOST_ATTACKS) {
        if !attacks.contains(&attack) {
            attacks.push(attack);
        }
    }
    hero.attacks = attacks;

    details.features = merged_features(std::mem::take(&mut details.features));
    // A halfling's "Lucky" rerolls their own 1s, and is not the feat.
    if details.species.to_lowercase().contains("halfling") {
        details.features.retain(|feature| feature.name != "Lucky" || feature.usage.is_some());
    }
    details.spells = merged_spells(std::mem::take(&mut details.spells));
    hero.spells = details.spells.iter().map(|spell| spell.name.clone()).collect();
    hero.spells.sort();
    let names = details.features.iter().map(|feature| &feature.name).chain(&hero.spells);
    hero.features = names.filter_map(|name| name.parse::<Feature>().ok()).chain(hero.features.iter()).collect();
    hero.slots.truncate(hero.slots.iter().rposition(|&slots| slots > 0).map_or(0, |last| last + 1));
}

fn merged_features(listed: Vec<HeroFeature>) -> Vec<HeroFeature> {
    let mut merged: Vec<(String, HeroFeature)> = Vec::new();
    for mut feature in listed.into_iter().take(4 * MOST_FEATURES) {
        (feature.name, feature.text) = (shortened(&feature.name, LONGEST_NAME), shortened(&feature.text, LONGEST_TEXT));
        let id = id_of(&feature.name);
        match merged.iter_mut().find(|(known, _)| *known == id) {
            Some((_, first)) => {
                first.usage = first.usage.or(feature.usage);
                if first.section == Section::Trait {
                    first.section = feature.section;
                }
                if first.text.is_empty() {
                    first.text = feature.text;
                }
            }
            None if id.is_empty() => {}
            None => merged.push((id, feature)),
        }
    }
    merged.into_iter().map(|(_, feature)| feature).take(MOST_FEATURES).collect()
}

/// Of a spell's rows, the one that is cast most freely stands: at will, then with slots, then a few times a day.
fn merged_spells(listed: Vec<HeroSpell>) -> Vec<HeroSpell> {
    let freedom = |spell: &HeroSpell| (!spell.unprepared, spell.at_will, spell.per_day.is_none());
    let mut merged: Vec<(String, HeroSpell)> = Vec::new();
    for mut spell in listed.into_iter().take(4 * MOST_SPELLS) {
        spell.name = shortened(&spell.name, LONGEST_NAME);
        let id = id_of(&spell.name);
        match merged.iter_mut().find(|(known, _)| *known == id) {
            Some((_, first)) if freedom(&spell) > freedom(first) => *first = spell,
            None if !id.is_empty() => merged.push((id, spell)),
            _ => {}
        }
    }
    merged.into_iter().map(|(_, spell)| spell).take(MOST_SPELLS).collect()
}

/// One tidy line of at most `most` characters.
fn shortened(text: &str, most: usize) -> String {
    let line = tidy(text);
    match line.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", line[..end].rsplit_once(' ').map_or(&line[..end], |(words, _)| words)),
        None => line,
    }
}

pub(crate) fn attack_entry(name: &str, attack: Attack) -> Entry {
    Entry { section: Section::Action, name: shortened(name, LONGEST_NAME), attack: Some(attack), ..Entry::default() }
}

impl Hero {
    /// Its classes, subclasses, species and masteries, as far as a table takes them.
    #[doc(hidden)]
    pub fn build(&self, edition: Edition) -> Build {
        let mut build = Build { species: shortened(&self.details.species, LONGEST_NAME), ..Build::default() };
        let mut try_with = |add: &dyn Fn(&mut Build)| {
            let mut grown = build.clone();
            add(&mut grown);
            if grown.check(edition).is_ok() {
                build = grown;
            }
        };
        for (class, level) in self.details.classes.iter().take(MOST_CLASSES) {
            try_with(&|it| it.classes.0.push((id_of(class), *level)));
        }
        let names = |names: &[String]| -> Vec<_> {
            let names = names.iter().take(MOST_CLASSES).map(|name| shortened(name, LONGEST_NAME));
            names.filter(|name| !id_of(name).is_empty()).collect()
        };
        names(&self.details.subclasses).iter().for_each(|name| try_with(&|it| it.subclasses.push(name.clone())));
        names(&self.details.masteries).iter().for_each(|name| try_with(&|it| it.masteries.push(name.clone())));
        build
    }

    /// What its classes and scores would give, for the figures that a sheet leaves out.
    #[doc(hidden)]
    pub fn by_the_rules(&self, edition: Edition) -> Sheet {
        let scores = Ability::ALL.iter().map(|ability| (*ability, self.scores[*ability].clamp(1, 30))).collect();
        let features = self.details.features.iter().map(|feature| id_of(&feature.name)).collect();
        let mut sheet = Sheet { build: self.build(edition), scores, features, ..Sheet::blank() };
        sheet.work_out(edition);
        sheet
    }
}

/// The slots of a sheet that stores only its classes.
pub(crate) fn slots(hero: &Hero) -> Vec<u8> {
    hero.by_the_rules(hero.details.edition.unwrap_or_default()).slots
}
