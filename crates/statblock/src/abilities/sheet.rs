//! A monster as the engine's sheet, and its entries as abilities.

use std::collections::{BTreeMap, HashSet};

use buckler_fifth::language::{Definition, Does, Kind, Lasting, Outline, Played, Predicate, Step, Takes, Whom, id_of};
use buckler_fifth::packs;
use buckler_fifth::sheet::{Action, Alternative, KnownSpell, SaveEffect, Sheet};
use buckler_rules::d20::{Ability, Conditions, Edition};

use super::{Reading, text};
use crate::card::wording;
use crate::{Attack, Challenge, Damage, Entry, Hero, Monster, PerAbility, Section, Usage};

/// Leaves room for what tells two of one name apart.
const LONGEST_NAME: usize = 80;
const LONGEST_WORDS: usize = 1_000;
const LEGENDARY_RESISTANCE: &str = "legendary-resistance";

/// What an entry is on a sheet.
enum Part {
    /// Something to take, with a button of its own.
    Action(Action),
    /// What holds, or happens, by itself.
    Own(Definition),
    /// The id of a built-in ability.
    Feature(String),
    /// What other keys of the sheet play, such as a list of spells.
    Heading(Definition),
}

impl Monster {
    /// All that a table plays of it, but for its name and its hit points.
    #[doc(hidden)]
    pub fn sheet(&self) -> Sheet {
        let castings = || self.entries.iter().filter_map(|entry| entry.spellcasting.as_ref());
        let proficiency = self.challenge.map_or(2, Challenge::proficiency);
        let casting_ability = castings().find_map(|casting| casting.ability);
        let implied_dc = casting_ability.map(|ability| 8 + proficiency + self.modifier(ability));
        let level = castings().find_map(|casting| casting.caster_level).map_or(4 * proficiency as u32 - 7, u32::from);
        let mut sheet = Sheet {
            ac: self.ac,
            level: level.clamp(1, 30),
            initiative: self.initiative,
            saves: each(self.saves),
            // A monster that was written out for one fight has no scores.
            scores: each(self.scores).into_iter().filter(|(_, score)| *score > 0).collect(),
            creature_type: self.creature_type(),
            skills: self.skills.clone(),
            passive_perception: Some(self.passive_perception),
            spell_dc: castings().find_map(|casting| casting.dc).or(implied_dc),
            spell_attack: castings().find_map(|casting| casting.attack_bonus),
            features: self.features.iter().map(|feature| id_of(feature.name())).collect(),
            resistances: self.resistances.clone(),
            immunities: self.immunities.clone(),
            vulnerabilities: self.vulnerabilities.clone(),
            condition_immunities: self.condition_immunities,
            attacks_per_turn: 1,
            spells: self.spells(),
            slots: castings().map(|casting| casting.slots.clone()).find(|slots| !slots.is_empty()).unwrap_or_default(),
            legendary_resistance: self.legendary_resistance,
            legendary_actions: self.legendary_actions,
            regeneration: self.entries.iter().find_map(|entry| entry.regeneration).unwrap_or(0),
            ..Sheet::default()
        };
        for (entry, part) in self.parts() {
            match part {
                Part::Action(action) if action.bonus.is_some() => sheet.attacks.push(action),
                Part::Action(action) => sheet.actions.push(action),
                Part::Own(definition) => sheet.abilities.push(definition),
                Part::Feature(id) if id == LEGENDARY_RESISTANCE && self.legendary_resistance > 0 => {}
                Part::Feature(id) if id == LEGENDARY_RESISTANCE => sheet.legendary_resistance = uses(entry),
                Part::Feature(id) => drop(sheet.features.insert(id)),
                Part::Heading(_) => {}
            }
        }
        sheet
    }

    /// What each of its entries does, and how much of that is played.
    #[doc(hidden)]
    pub fn outlines(&self) -> Vec<Outline> {
        let outline = |(entry, part): (&Entry, Part)| {
            let mut definition = match part {
                Part::Action(action) => action.definition(),
                Part::Own(definition) | Part::Heading(definition) => definition,
                Part::Feature(id) => packs::find(self.edition, &id).cloned().unwrap_or_default(),
            };
            if let Some(pool) = definition.pool.as_mut().filter(|_| entry.section == Section::Trait) {
                pool.size = buckler_fifth::language::Amount::number(uses(entry).into());
            }
            let kind = if entry.section == Section::Trait { Kind::Trait } else { Kind::Action };
            let mut outline =
                Outline { id: id_of(&entry.name), name: entry.name.clone(), kind, ..(&definition).into() };
            self.add_spells(entry, &mut outline);
            outline
        };
        self.parts().into_iter().map(outline).collect()
    }

    /// An entry that casts spells is played as far as they are.
    fn add_spells(&self, entry: &Entry, outline: &mut Outline) {
        let Some(casting) = entry.spellcasting.as_ref().filter(|casting| !casting.spells.is_empty()) else { return };
        let lists = wording::spells(casting);
        let lists = lists.trim().trim_end_matches('.').replace('\n', ". ");
        outline.summary = format!("{} {lists}.", outline.summary).trim_start().to_owned();
        let is_left =
            |name: &&str| packs::find(self.edition, name).map_or(true, |spell| spell.left_to_the_table().is_some());
        let left: Vec<_> = casting.spells.iter().map(|spell| spell.name.as_str()).filter(is_left).collect();
        if !left.is_empty() {
            let spells = format!("Some of what these spells do: {}.", left.join(", "));
            outline.by_hand = format!("{} {spells}", outline.by_hand).trim_start().to_owned();
        }
        outline.played = if outline.by_hand.is_empty() { Played::Whole } else { Played::Part };
    }

    pub(super) fn creature_type(&self) -> String {
        text::creature_types(&self.kind.to_ascii_lowercase()).into_iter().next().unwrap_or_default()
    }

    /// Each spell once. A Multiattack or a legendary action may name one again, but says less of it than the list does.
    fn spells(&self) -> Vec<KnownSpell> {
        let mut entries: Vec<_> = self.entries.iter().collect();
        entries.sort_by_key(|entry| !entry.routines.is_empty() || entry.cost > 0);
        let all = entries.into_iter().flat_map(|entry| &entry.spellcasting).flat_map(|casting| &casting.spells);
        let known = |spell: &crate::KnownSpell| KnownSpell {
            name: spell.name.clone(),
            level: spell.level.filter(|level| *level > 0),
            at_will: !spell.slot && spell.per_day.is_none(),
            per_day: spell.per_day,
        };
        let mut seen = HashSet::new();
        all.filter(|spell| seen.insert(spell.name.to_lowercase())).map(known).collect()
    }

    fn parts(&self) -> Vec<(&Entry, Part)> {
        let mut names = Names::default();
        let entries = self.entries.iter().zip(self.readings());
        let playable = entries.filter(|(entry, _)| entry.section != Section::Note && !id_of(&entry.name).is_empty());
        playable.map(|(entry, reading)| (entry, self.part(entry, reading, &mut names))).collect()
    }

    fn part(&self, entry: &Entry, mut reading: Reading, names: &mut Names) -> Part {
        if let Some(id) = reading.feature.take().filter(|_| reading.unread.is_empty() && reading.by_hand.is_empty()) {
            return Part::Feature(id);
        }
        let options = self.entries.iter().take(256).filter(|other| other.option_of.as_ref() == Some(&entry.name));
        let options: Vec<_> = options.map(|option| option.name.as_str()).collect();
        reading.story.extend((!options.is_empty()).then(|| format!("Either {}.", options.join(" or "))));
        let mut action = action(entry, reading, self.edition);
        let only_lists_spells = entry.spellcasting.is_some() && entry.routines.is_empty() && entry.cost == 0;
        let is_taken = entry.section != Section::Trait && !only_lists_spells && action.triggers.is_empty();
        if is_taken || action.has_effect() {
            action.name = names.unused(entry);
            return Part::Action(checked(aimed(action)));
        }
        let definition = Definition { kind: Some(Kind::Trait), ..checked(action).definition() };
        if only_lists_spells && definition.modifiers.is_empty() && definition.triggers.is_empty() {
            return Part::Heading(definition);
        }
        // Uses that nothing spends would only crowd the list of resources.
        let pool = definition.pool.clone().filter(|_| !definition.triggers.is_empty());
        Part::Own(Definition { pool, ..definition })
    }
}

impl Hero {
    /// Its attacks, as a sheet has them.
    #[doc(hidden)]
    pub fn actions(&self) -> Vec<Action> {
        let sheet = Monster { entries: self.attacks.clone(), ..Monster::default() }.sheet();
        sheet.attacks.into_iter().chain(sheet.actions).collect()
    }
}

/// Commands name actions, so a legendary action that shares an action's name gets its own.
#[derive(Default)]
struct Names(HashSet<String>);

impl Names {
    fn unused(&mut self, entry: &Entry) -> String {
        let name = shortened(&entry.name, LONGEST_NAME);
        match (self.0.insert(name.to_lowercase()), entry.cost) {
            (true, _) => name,
            (false, 0) => name + " (other)",
            (false, _) => name + " (legendary)",
        }
    }
}

fn each(numbers: PerAbility) -> BTreeMap<Ability, i32> {
    Ability::ALL.iter().map(|ability| (*ability, numbers[*ability])).collect()
}

fn uses(entry: &Entry) -> u8 {
    match entry.usage {
        Some(Usage::PerDay(uses) | Usage::PerRest(uses)) => uses,
        Some(Usage::Recharge(_)) => 1,
        None => 3,
    }
}

pub(super) fn shortened(words: &str, most: usize) -> String {
    words.chars().take(most).collect()
}

fn joined(sentences: impl IntoIterator<Item = String>) -> Option<String> {
    let words = sentences.into_iter().collect::<Vec<_>>().join(" ");
    let cut = if words.chars().count() > LONGEST_WORDS { "…" } else { "" };
    (!words.is_empty()).then(|| shortened(&words, LONGEST_WORDS) + cut)
}

fn action(entry: &Entry, mut reading: Reading, edition: Edition) -> Action {
    let attack = entry.attack.clone().unwrap_or_default();
    let alternatives = alternatives(&attack, &mut reading);
    let save = save(entry, &mut reading);
    let on_hit = entry.attack.as_ref().and_then(|_| short_form(&mut reading.then, None)).unwrap_or_default();
    let steps = |routine: &crate::Routine| {
        routine.iter().flat_map(|step| std::iter::repeat_n(step.action.clone(), step.count.into())).collect()
    };
    let mut action = Action {
        name: shortened(&entry.name, LONGEST_NAME),
        bonus: entry.attack.as_ref().map(|attack| attack.bonus),
        damage: Damage::sum(&attack.damage),
        alternatives,
        crit_on: attack.crit_on.map(u32::from),
        ranged: attack.ranged && !attack.melee,
        spell: attack.spell,
        magical: attack.magical,
        conditions: on_hit.conditions,
        until: on_hit.until,
        heal: entry.healing.clone(),
        targets: reading.targets.or(entry.healing.as_ref().map(|_| 1)),
        area: entry.save.as_ref().and_then(|save| save.area),
        save,
        concentration: reading.concentration,
        per_round: reading.once_a_round.then_some(1),
        option_of: entry.option_of.clone(),
        takes: match entry.section {
            Section::Action => Takes::Action,
            Section::BonusAction => Takes::BonusAction,
            Section::Reaction => Takes::Reaction,
            _ => Takes::Nothing,
        },
        legendary: entry.cost,
        routines: entry.routines.iter().map(steps).collect(),
        then: reading.then,
        modifiers: reading.modifiers,
        triggers: reading.triggers,
        fact: reading.fact,
        story: joined(reading.asides.into_iter().chain(reading.story)),
        by_hand: joined(reading.unread.into_iter().chain(reading.by_hand)),
        ..Action::default()
    };
    // A legendary action that casts a spell stands for that spell.
    if entry.cost > 0 && action.routines.is_empty() && !action.has_effect() {
        let mut spells = entry.spellcasting.iter().flat_map(|casting| &casting.spells);
        let spell = spells.find(|spell| packs::find(edition, &spell.name).is_ok());
        action.routines.extend(spell.map(|spell| vec![spell.name.clone()]));
    }
    match entry.usage {
        Some(Usage::Recharge(face)) => action.recharge = Some(face),
        Some(Usage::PerDay(most)) => action.per_day = Some(most),
        Some(Usage::PerRest(most)) => action.per_rest = Some(most),
        None => {}
    }
    action
}

/// The kinds of damage that the GM picks among. One whose condition is understood is played instead.
fn alternatives(attack: &Attack, reading: &mut Reading) -> Vec<Alternative> {
    let alternative = |other: &crate::Alternative| {
        Some(Alternative { when: other.when.clone(), damage: Damage::sum(&other.damage)? })
    };
    reading.by_hand.extend(reading.alternative_if.first().map(|when| format!("Picking the other damage if {when}.")));
    attack.alternatives.iter().filter_map(alternative).collect()
}

fn save(entry: &Entry, reading: &mut Reading) -> Option<SaveEffect> {
    let save = entry.save.as_ref().filter(|_| !reading.has_no_save)?;
    let imposed = short_form(&mut reading.failure, Some(save.ability)).unwrap_or_default();
    Some(SaveEffect {
        dc: Some(save.dc),
        damage: Damage::sum(&save.damage).filter(|_| !reading.has_no_save_damage),
        half: save.half,
        conditions: imposed.conditions,
        until: imposed.until,
        repeats: imposed.repeats.is_some(),
        only_if: std::mem::take(&mut reading.save_if),
        then: std::mem::take(&mut reading.failure),
        otherwise: std::mem::take(&mut reading.success),
        ..SaveEffect::new(save.ability)
    })
}

/// Takes out the first step if an action's own keys can say it, since those are what a GM can edit.
fn short_form(steps: &mut Vec<Step>, save: Option<Ability>) -> Option<Lasting> {
    let Step { does: Does::Apply(lasting), to: Whom::Target, only_if } = steps.first()? else { return None };
    let repeats = save.filter(|_| lasting.repeats.is_some());
    let short = Action::imposing(lasting.conditions, lasting.until, repeats);
    let is_the_same = only_if.is_empty() && **lasting == short && short.conditions != Conditions::EMPTY;
    is_the_same.then(|| {
        steps.remove(0);
        short
    })
}

/// An attack's modifiers are for that attack alone.
fn aimed(mut action: Action) -> Action {
    if action.bonus.is_some() {
        let own = Predicate::From(id_of(&action.name));
        action.modifiers.iter_mut().for_each(|modifier| modifier.only_if.push(own.clone()));
    }
    action
}

/// Text may state what no ability can hold, such as ten thousand dice. Then only its figures are played.
fn checked(mut action: Action) -> Action {
    if action.definition().check().is_err() {
        (action.then, action.modifiers, action.triggers, action.fact) = Default::default();
        if let Some(save) = &mut action.save {
            (save.only_if, save.then, save.otherwise) = Default::default();
        }
        action.by_hand = Some("Whatever its text says besides its attack and its save.".to_owned());
    }
    action
}

/// For the card of a monster that has no text: what an entry does besides what its figures show.
pub(crate) fn remarks(entry: &Entry, edition: Edition) -> Vec<String> {
    let Some(reading) = entry.reading.as_deref() else { return Vec::new() };
    let mut action = action(entry, reading.clone(), edition);
    let save = action.save.take().unwrap_or(SaveEffect::new(Ability::Str));
    let labelled = |label: &str, steps: &[Step]| {
        let words: Vec<_> = steps.iter().map(Step::summary).collect();
        (!words.is_empty()).then(|| format!("{label}{}.", words.join("; ")))
    };
    let spared: Vec<_> = save.only_if.iter().map(Predicate::to_string).collect();
    let rules = Definition {
        then: if entry.attack.is_none() { action.then.clone() } else { Vec::new() },
        modifiers: action.modifiers,
        triggers: action.triggers,
        fact: action.fact,
        story: action.story,
        ..Definition::default()
    };
    let remarks = [
        labelled("After a hit, ", &action.then).filter(|_| entry.attack.is_some()),
        (!spared.is_empty()).then(|| format!("Only if {}.", spared.join(" and "))),
        labelled("After a failure, ", &save.then),
        labelled("After a success, ", &save.otherwise),
        Some(rules.summary()).filter(|summary| !summary.is_empty()),
        reading.once_a_round.then(|| "Once a round.".to_owned()),
        action.by_hand.map(|words| format!("By hand: {words}")),
    ];
    remarks.into_iter().flatten().collect()
}
