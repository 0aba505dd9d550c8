//! A character sheet as a listing. Its totals stand, and what no pack has becomes a pool, a spell or a reminder.

use std::collections::{BTreeMap, BTreeSet};

use buckler_fifth::hero::{self, Build};
use buckler_fifth::language::{
    Amount, Change, Definition, Kind, Modifier, Pool, Refill, Selector, Takes, id_of, same_name,
};
use buckler_fifth::packs;
use buckler_fifth::sheet::{Action, KnownSpell, SaveEffect};
use buckler_rules::d20::{Ability, Edition};
use buckler_statblock::{Hero, HeroFeature, HeroSpell, Section, Usage};
use serde::{Deserialize, Serialize};

use super::{Listing, NameOr};

/// With more reminders or spells that are written out, a sheet could pass a table's limit on its size.
const MOST_WRITTEN_OUT: usize = 70;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Imported {
    /// The whole hero, in the fight file's keys.
    pub sheet: Listing,
    /// What was blank, and what Buckler does not know.
    pub unread: Vec<String>,
}

/// What is gathered from a hero's features and spells.
struct Importer<'a> {
    hero: &'a Hero,
    edition: Edition,
    /// The features of the packs that it has, by its classes or by name.
    known: Vec<&'static Definition>,
    features: BTreeSet<String>,
    uses: BTreeMap<String, u8>,
    abilities: Vec<Definition>,
    unread: Vec<String>,
}

impl Imported {
    pub fn new(hero: &Hero, edition: Edition) -> Self {
        let by_the_rules = hero.by_the_rules(edition);
        let granted = &by_the_rules.worked_out.features;
        let mut importer = Importer {
            hero,
            edition,
            known: granted.iter().filter_map(|name| feature_called(edition, name)).collect(),
            features: BTreeSet::new(),
            uses: BTreeMap::new(),
            abilities: Vec::new(),
            unread: hero.details.unread.clone(),
        };
        importer.note_what_is_left_of(&by_the_rules.build);
        importer.take_features(granted);
        let spells = importer.take_spells();
        let (attacks, saves) = (importer.attacks(), importer.saves());

        let Importer { features, uses, abilities, unread, .. } = importer;
        let Build { classes, subclasses, species, masteries, .. } = by_the_rules.build;
        let scores = Ability::ALL.iter().map(|ability| (*ability, hero.scores[*ability]));
        let sheet = Listing {
            name: Some(hero.name.clone()),
            classes: Some(classes),
            subclasses: Some(subclasses),
            species: Some(species),
            masteries: Some(masteries),
            ac: Some(hero.ac),
            hp: Some(hero.hp.try_into().unwrap_or(i32::MAX)),
            level: Some(hero.level.max(1).into()),
            initiative: Some(hero.initiative),
            saves: Some(saves),
            scores: Some(scores.filter(|(_, score)| (1..=30).contains(score)).collect()),
            skills: Some(hero.details.skills.clone()),
            passive_perception: Some(hero.passive_perception),
            spell_dc: hero.spell_dc,
            spell_attack: hero.spell_attack,
            features: Some(features),
            uses: Some(uses),
            abilities: Some(abilities),
            resistances: Some(hero.resistances.clone()),
            immunities: Some(hero.immunities.clone()),
            vulnerabilities: Some(hero.vulnerabilities.clone()),
            condition_immunities: Some(hero.details.condition_immunities),
            attacks: Some(attacks),
            spells: Some(spells),
            slots: Some(hero.slots.clone()).filter(|slots| !slots.is_empty()),
            ..Listing::default()
        };
        Self { sheet, unread }
    }

    /// What will be played, as labelled lists.
    pub fn understood(&self) -> Vec<(&'static str, String)> {
        let sheet = &self.sheet;
        let attack = |it: &Action| {
            let damage = it.damage.as_ref().map(|damage| format!(" ({damage})"));
            format!("{} {:+}{}", it.name, it.bonus.unwrap_or(0), damage.unwrap_or_default())
        };
        let feature = |id: &String| {
            feature_called(Edition::default(), id).map_or_else(|| hero::reminder(id).name, |it| it.name.clone())
        };
        let spell = |it: &NameOr<KnownSpell>| match it {
            NameOr::Name(name) | NameOr::Full(KnownSpell { name, .. }) => name.clone(),
        };
        let lists: [(_, Vec<_>); 4] = [
            ("Attacks", sheet.attacks.iter().flatten().map(attack).collect()),
            ("Features", sheet.features.iter().flatten().map(feature).collect()),
            ("Slots", sheet.slots.iter().flatten().map(u8::to_string).collect()),
            ("Spells", sheet.spells.iter().flatten().map(spell).collect()),
        ];
        lists.into_iter().filter(|(_, list)| !list.is_empty()).map(|(label, list)| (label, list.join(", "))).collect()
    }
}

impl Importer<'_> {
    fn note_what_is_left_of(&mut self, build: &Build) {
        for (class, level) in &self.hero.details.classes {
            if !build.classes.0.iter().any(|(taken, _)| same_name(taken, class)) {
                self.unread.push(format!("{class} {level} is not a class that Buckler knows, so it gives no hit dice"));
            }
        }
    }

    fn take_features(&mut self, granted: &[String]) {
        let (hero, edition) = (self.hero, self.edition);
        let mirrored = hero.features.iter().filter_map(|feature| packs::find(edition, feature.name()).ok());
        let mirrored = mirrored.filter(|it| it.spell.is_none() || !hero.spells.iter().any(|name| it.is_called(name)));
        let found: Vec<_> = hero.details.features.iter().map(|it| (it, feature_called(edition, &it.name))).collect();
        for definition in found.iter().filter_map(|(_, definition)| *definition).chain(mirrored) {
            self.take(definition, granted.iter().any(|name| definition.is_called(name)));
        }
        let mut reminders = Vec::new();
        for (feature, definition) in found {
            let owner = feature.part_of.as_ref().and_then(|name| feature_called(edition, name));
            let is_a_pool =
                |name: &&str| same_name(name, &feature.name) || same_name(&format!("{name} Points"), &feature.name);
            let pool = self.known.iter().find(|it| pool_name(it).filter(is_a_pool).is_some()).copied();
            let counted = definition.or(pool).or(owner).filter(|it| it.pool.is_some());
            match (feature.usage, counted) {
                (Some(usage), Some(counted)) => drop(self.uses.entry(counted.id()).or_insert(most(usage))),
                _ if definition.or(pool).is_some() => {}
                (None, _) if hero::is_in_the_figures(&feature.name) => drop(self.features.insert(id_of(&feature.name))),
                (None, _) if is_everyday(&feature.name) || self.repeats_its_owner(feature) => {}
                _ => reminders.push(feature),
            }
        }
        // Those with uses come first, should there be too many.
        reminders.sort_by_key(|feature| feature.usage.is_none());
        for (place, feature) in reminders.into_iter().enumerate() {
            let kept = match feature.usage {
                _ if place >= MOST_WRITTEN_OUT => "there is no room for it".to_owned(),
                Some(usage) => format!("kept as a pool, {usage}"),
                None => "kept as a reminder".to_owned(),
            };
            self.unread.push(format!("{} is not known: {kept}", feature.name));
            self.abilities.extend((place < MOST_WRITTEN_OUT).then(|| reminder(feature)));
        }
    }

    /// Whether it is only the button of a feature, as `Sentinel Attack` is, and not a choice made under a heading.
    fn repeats_its_owner(&self, feature: &HeroFeature) -> bool {
        let Some(owner) = feature.part_of.as_ref().filter(|owner| !same_name(owner, &feature.name)) else {
            return false;
        };
        let (id, is_another) = (id_of(&feature.name), |it: &&HeroFeature| !same_name(&it.name, &feature.name));
        let others = self.hero.details.features.iter().filter(is_another).map(|it| id_of(&it.name));
        !feature.name.contains(": ") && id.contains(&id_of(owner))
            || others.into_iter().any(|other| id.ends_with(&format!("-{other}")))
    }

    /// A sheet's totals hold what an item always adds, so such an item is written out without that.
    fn take(&mut self, definition: &'static Definition, is_granted: bool) {
        if !is_granted && definition.modifiers.iter().any(is_in_the_totals) {
            let mut rest = definition.clone();
            rest.modifiers.retain(|modifier| !is_in_the_totals(modifier));
            rest.story.get_or_insert_with(|| "It is in the sheet's figures.".into());
            self.abilities.extend(Some(rest).filter(|rest| !self.abilities.contains(rest)));
        } else {
            self.features.insert(definition.id());
        }
        self.known.push(definition);
    }

    fn take_spells(&mut self) -> Vec<NameOr<KnownSpell>> {
        let hero = self.hero;
        let named = |name: &String| NameOr::Full(KnownSpell { name: name.clone(), ..KnownSpell::default() });
        if hero.details.spells.is_empty() {
            return hero.spells.iter().map(named).collect();
        }
        let (mut spells, mut written_out) = (Vec::new(), 0);
        for spell in &hero.details.spells {
            let known = KnownSpell { at_will: spell.at_will, per_day: spell.per_day, ..KnownSpell::default() };
            match spell_called(self.edition, &spell.name) {
                Some(it) => spells.push(NameOr::Full(KnownSpell { name: it.name.clone(), ..known })),
                None => {
                    self.unread.push(format!("{} is not known: it can be cast, and the table plays it", spell.name));
                    written_out += 1;
                    if written_out > MOST_WRITTEN_OUT || spell.at_will || spell.per_day.is_some() {
                        spells.push(NameOr::Full(KnownSpell {
                            name: spell.name.clone(),
                            level: Some(spell.level),
                            ..known
                        }));
                    } else {
                        self.abilities.push(self.unknown_spell(spell));
                    }
                }
            }
        }
        spells
    }

    /// It rolls what the sheet says that it does.
    fn unknown_spell(&self, spell: &HeroSpell) -> Definition {
        let row = self.hero.actions().into_iter().find(|row| same_name(&row.name, &spell.name));
        let bonus = self.hero.spell_attack.filter(|_| spell.attack);
        let rolls =
            row.unwrap_or(Action { bonus, ranged: true, save: spell.save.map(SaveEffect::new), ..Action::default() });
        Definition {
            takes: takes(spell.section),
            concentration: spell.concentration,
            then: Action { spell: true, ..rolls }.definition().then,
            ..Definition::unknown_spell(&spell.name, spell.level)
        }
    }

    /// The rows of attacks, but for those that are played as a spell or a feature.
    fn attacks(&self) -> Vec<Action> {
        let is_a_spell = |name: &str| self.hero.spells.iter().any(|spell| same_name(spell, name));
        let kept = |row: Action| match self.known.iter().find(|it| it.is_called(&row.name)) {
            // An ability is taken by its name, which a magic weapon shares with its attack.
            Some(it) if it.kind() == Kind::Item => Some(Action { name: format!("{} (attack)", row.name), ..row }),
            Some(it) if !it.then.is_empty() => None,
            _ => Some(row),
        };
        self.hero.actions().into_iter().filter(|row| !is_a_spell(&row.name)).filter_map(kept).collect()
    }

    /// The table adds an aura to each save, so it is taken off those that hold it already.
    fn saves(&self) -> BTreeMap<Ability, i32> {
        let hero = self.hero;
        let is_an_aura =
            |it: &Modifier| it.aura && matches!(it.change, Change::Add(_)) && it.on.contains(&Selector::Save);
        let has_aura = self.known.iter().any(|it| it.modifiers.iter().any(is_an_aura));
        let aura = if has_aura { Ability::modifier(hero.scores.cha).max(1) } else { 0 };
        let above = |ability: Ability| hero.saves[ability] - Ability::modifier(hero.scores[ability]);
        let all_hold_it = Ability::ALL.iter().all(|ability| above(*ability) >= aura);
        let proficiency = buckler_fifth::engine::Profile::proficiency(hero.level.max(1));
        let holds_it = |ability| all_hold_it || above(ability) >= proficiency + aura;
        Ability::ALL
            .iter()
            .map(|&ability| (ability, hero.saves[ability] - if holds_it(ability) { aura } else { 0 }))
            .collect()
    }
}

/// The names to try: `Channel Divinity: Turn Undead` is Turn Undead, and `Agonizing Blast (Eldritch Blast)` is itself.
fn feature_called(edition: Edition, name: &str) -> Option<&'static Definition> {
    let bare = name.split(['(', ',']).next().unwrap_or(name).trim();
    let last = bare.rsplit_once(": ").or_else(|| bare.rsplit_once(" - ")).map(|(_, last)| last);
    let is_a_feature =
        |it: &&Definition| !matches!(it.kind(), Kind::Spell | Kind::Condition | Kind::Action | Kind::Mastery);
    [name, bare].into_iter().chain(last).find_map(|name| packs::find(edition, name).ok().filter(is_a_feature))
}

/// The SRDs leave out the wizard in such a name as Tasha's Hideous Laughter.
fn spell_called(edition: Edition, name: &str) -> Option<&'static Definition> {
    let bare = name.split('(').next().unwrap_or(name).trim();
    let unsigned = bare.split_once("'s ").into_iter().flat_map(|(_, rest)| [rest.to_owned(), format!("Arcane {rest}")]);
    std::iter::once(bare.to_owned())
        .chain(unsigned)
        .find_map(|name| packs::find(edition, &name).ok().filter(|it| it.spell.is_some()))
}

fn is_in_the_totals(modifier: &Modifier) -> bool {
    matches!(modifier.change, Change::Ac(_) | Change::Add(_)) && modifier.only_if.is_empty() && !modifier.aura
}

fn is_everyday(name: &str) -> bool {
    let id = id_of(name.split('(').next().unwrap_or(name));
    include_str!("everyday.txt").lines().any(|line| match (line.strip_prefix('*'), line.strip_suffix('*')) {
        (Some(end), _) => id.ends_with(end),
        (_, Some(start)) => id.starts_with(start),
        _ => id == line,
    })
}

fn pool_name(definition: &Definition) -> Option<&str> {
    definition.pool.as_ref().map(|pool| pool.name.as_deref().unwrap_or(&definition.name))
}

fn most(usage: Usage) -> u8 {
    match usage {
        Usage::PerDay(most) | Usage::PerRest(most) => most,
        _ => 1,
    }
}

fn takes(section: Section) -> Takes {
    match section {
        Section::Action => Takes::Action,
        Section::BonusAction => Takes::BonusAction,
        Section::Reaction => Takes::Reaction,
        _ => Takes::Nothing,
    }
}

fn reminder(feature: &HeroFeature) -> Definition {
    let pool = feature.usage.map(|usage| Pool {
        size: Amount::number(most(usage).into()),
        refill: if matches!(usage, Usage::PerRest(_)) { Refill::ShortRest } else { Refill::LongRest },
        ..Pool::default()
    });
    let plain = hero::reminder(&feature.name);
    let by_hand = Some(feature.text.clone()).filter(|text| !text.is_empty()).or(plain.by_hand.clone());
    Definition { pool, takes: takes(feature.section), by_hand, ..plain }
}
