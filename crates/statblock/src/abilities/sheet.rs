//! A monster as the engine's sheet, and its entries as abilities.

use std::collections::{BTreeMap, HashSet};

use buckler_fifth::language::{
    Amount, Cost, Definition, Does, Fact, Kind, Lasting, Pool, Predicate, Step, Takes, Trigger, Verb, Whom, Window,
    id_of,
};
use buckler_fifth::packs;
use buckler_fifth::sheet::{Action, Alternative, KnownSpell, SaveEffect, Sheet};
use buckler_rules::d20::{Ability, Conditions};

use super::Reading;
use super::text::{self, shortened};
use crate::prose::{lowered, traits};
use crate::{Challenge, Damage, Entry, Hero, Monster, PerAbility, Section, Usage};

/// Leaves room for what tells two of one name apart.
pub(super) const LONGEST_NAME: usize = 80;
const LONGEST_WORDS: usize = 1_000;
pub(super) const LEGENDARY_RESISTANCE: &str = "legendary-resistance";

/// What an entry is on a sheet.
pub(super) enum Part {
    /// Something to take, with a button of its own.
    Action(Box<Action>),
    /// What holds, or happens, by itself.
    Own(Box<Definition>),
    /// What other keys of the sheet play, such as a list of spells.
    Heading(Box<Definition>),
}

impl Monster {
    /// All that a table plays of it, but for its name and its hit points.
    #[doc(hidden)]
    pub fn sheet(&self) -> Sheet {
        let mut sheet = self.figures();
        let mut names = Names::default();
        for (entry, reading) in self.entries.iter().zip(self.readings()).filter(|(entry, _)| entry.is_played()) {
            // A usual name stands in only for a wording that was not understood.
            if let Some(feature) = traits::feature(entry, &lowered(&entry.text)).filter(|_| reading.is_whole()) {
                sheet.features.remove(&id_of(feature.name()));
            }
            match reading.feature.as_deref() {
                Some(LEGENDARY_RESISTANCE) if self.legendary_resistance == 0 => {
                    sheet.legendary_resistance = uses(entry)
                }
                Some(LEGENDARY_RESISTANCE) | None => {}
                Some(id) => drop(sheet.features.insert(id_of(id))),
            }
            sheet.abilities.extend(reading.more_in_lair.map(resistance_in_lair));
            match self.part(entry, reading) {
                Part::Action(action) if action.bonus.is_some() => sheet.attacks.push(names.give(*action, entry)),
                Part::Action(action) => sheet.actions.push(names.give(*action, entry)),
                Part::Own(definition) => sheet.abilities.push(*definition),
                Part::Heading(_) => {}
            }
        }
        // The key would put a number in the place of dice.
        let rolls =
            |step: &Step| matches!(&step.does, Does::Heal(hp) if hp.all_dice().any(|it| it.constant().is_none()));
        if sheet.abilities.iter().flat_map(|own| &own.triggers).flat_map(|trigger| &trigger.then).any(rolls) {
            sheet.regeneration = 0;
        }
        sheet
    }

    fn figures(&self) -> Sheet {
        // A sheet has one spell save DC, and that of a rite such as a coven's must not take the place of the usual one.
        let mut casters: Vec<_> =
            self.entries.iter().filter_map(|entry| Some((entry, entry.spellcasting.as_ref()?))).collect();
        casters.sort_by_key(|(entry, casting)| (casting.spells.is_empty(), !entry.name.contains("Spellcasting")));
        let castings = || casters.iter().map(|(_, casting)| *casting);
        let proficiency = self.challenge.map_or(2, Challenge::proficiency);
        let casting_ability = castings().find_map(|casting| casting.ability);
        let implied_dc = casting_ability.map(|ability| 8 + proficiency + self.modifier(ability));
        let level = castings().find_map(|casting| casting.caster_level).map_or(4 * proficiency as u32 - 7, u32::from);
        Sheet {
            ac: self.ac,
            level: level.clamp(1, 30),
            initiative: self.initiative,
            saves: each(self.saves),
            // A monster that was written out for one fight has no scores.
            scores: each(self.scores).into_iter().filter(|(_, score)| *score > 0).collect(),
            creature_type: self.creature_type(),
            size: buckler_fifth::language::Size::named_in(&self.kind),
            skills: self.skills.clone(),
            passive_perception: Some(self.passive_perception),
            spell_dc: castings().find_map(|casting| casting.dc).or(implied_dc),
            spell_attack: castings().find_map(|casting| casting.attack_bonus),
            features: self.features.iter().map(|feature| id_of(feature.name())).chain(self.senses()).collect(),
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
        }
    }

    pub(super) fn creature_type(&self) -> String {
        text::creature_types(&self.kind.to_ascii_lowercase()).into_iter().next().unwrap_or_default()
    }

    /// The ids of those of its senses that find the invisible.
    fn senses(&self) -> impl Iterator<Item = String> {
        let senses = self.details.iter().find(|(label, _)| label == "Senses").map(|(_, senses)| senses.to_lowercase());
        let has = move |sense: &&str| senses.as_ref().is_some_and(|senses| senses.contains(sense));
        ["blindsight", "truesight"].into_iter().filter(has).map(String::from)
    }

    /// Each spell once. A Multiattack or a legendary action may name one again, but says less of it than the list does.
    fn spells(&self) -> Vec<KnownSpell> {
        let mut entries: Vec<_> = self.entries.iter().collect();
        entries.sort_by_key(|entry| !entry.routines.is_empty() || entry.cost > 0);
        let mut all = Vec::new();
        for entry in entries {
            let spells = entry.spellcasting.as_ref().map_or(&[][..], |casting| &casting.spells);
            let is_daily = matches!(entry.usage, Some(Usage::PerDay(_))) && entry.routines.is_empty();
            all.extend(spells.iter().map(|spell| KnownSpell {
                unprepared: false,
                name: spell.name.clone(),
                level: spell.level.filter(|level| *level > 0),
                at_will: !spell.slot && spell.per_day.is_none() && !is_daily,
                per_day: if is_daily { Some(uses(entry)) } else { spell.per_day },
                pool: (is_daily && spells.len() > 1).then(|| shortened(&entry.name, LONGEST_NAME)),
            }));
        }
        let mut seen = HashSet::new();
        all.retain(|spell| seen.insert(spell.name.to_lowercase()));
        all
    }

    pub(super) fn part(&self, entry: &Entry, reading: Reading) -> Part {
        let (is_a_feature, reminder) = (reading.feature.is_some(), reading.reminder.clone());
        let has_own_heading = reading.takes.is_some();
        let mut action = checked(self.action_of(entry, reading));
        let only_lists_spells = entry.spellcasting.is_some() && action.routines.is_empty() && entry.cost == 0;
        let has_a_button = entry.section != Section::Trait && !only_lists_spells && !is_a_feature;
        let is_taken = has_a_button && action.triggers.is_empty() || has_own_heading || action.has_effect();
        if let Some((moment, words)) = reminder.zip(action.by_hand.clone()) {
            action.triggers.push(Trigger { then: vec![Does::ByHand(words).into()], ..moment });
            action.by_hand.take_if(|_| !is_taken);
        }
        if is_taken {
            return Part::Action(Box::new(action));
        }
        let mut definition = Definition { kind: Some(Kind::Trait), ..action.definition() };
        // Uses that nothing spends would only crowd the list of resources.
        definition.pool.take_if(|_| !definition.triggers.iter().any(Trigger::is_offered));
        let has_rules = !definition.modifiers.is_empty() || !definition.triggers.is_empty();
        match only_lists_spells || is_a_feature {
            true if !has_rules => Part::Heading(Box::new(definition)),
            _ => Part::Own(Box::new(definition)),
        }
    }

    pub(super) fn action_of(&self, entry: &Entry, mut reading: Reading) -> Action {
        let borrowed = reading.attacks_as.as_ref().and_then(|name| self.action(name)?.attack.as_ref());
        let attack = entry.attack.as_ref().or(borrowed);
        let save = save(entry, &mut reading);
        let on_hit = attack.and_then(|_| short_form(&mut reading.then, None)).unwrap_or_default();
        let others = attack.iter().flat_map(|attack| &attack.alternatives).skip(reading.plays_alternative.into());
        let alternative = |other: &crate::Alternative| {
            Some(Alternative { when: other.when.clone(), damage: Damage::sum(&other.damage)? })
        };
        if attack.is_some() {
            let own = Predicate::From(id_of(&shortened(&entry.name, LONGEST_NAME)));
            reading.modifiers.iter_mut().for_each(|modifier| modifier.only_if.push(own.clone()));
        }
        let options: Vec<_> = entry.options(self).map(|option| option.name.as_str()).collect();
        reading.story.extend((!options.is_empty()).then(|| format!("Either {}.", options.join(" or "))));
        let mut action = Action {
            name: shortened(&entry.name, LONGEST_NAME),
            bonus: attack.map(|attack| attack.bonus),
            damage: attack.and_then(|attack| Damage::sum(&attack.damage)),
            alternatives: others.filter_map(alternative).collect(),
            crit_on: attack.and_then(|attack| attack.crit_on).map(u32::from),
            crit_damage: reading.crit_damage,
            ranged: attack.is_some_and(|attack| attack.ranged && !attack.melee),
            spell: attack.is_some_and(|attack| attack.spell),
            magical: attack.is_some_and(|attack| attack.magical) || reading.magical,
            conditions: on_hit.conditions,
            until: on_hit.until,
            heal: entry.healing.clone(),
            targets: reading.targets.or(entry.healing.as_ref().map(|_| 1)),
            rays: reading.rays,
            area: entry.save.as_ref().and_then(|save| save.area),
            save,
            concentration: reading.concentration,
            per_round: reading.once_a_round.then_some(1),
            option_of: entry.option_of.clone(),
            takes: reading.takes.unwrap_or(takes(entry.section)),
            legendary: entry.cost,
            then: reading.then,
            modifiers: reading.modifiers,
            triggers: reading.triggers,
            fact: reading.fact,
            story: joined(reading.asides.into_iter().chain(reading.story)),
            by_hand: joined(reading.unread.into_iter().chain(reading.by_hand)),
            ..Action::default()
        };
        action.routines = self.routines_of(entry, action.has_effect());
        let spells = entry.spellcasting.as_ref().map_or(0, |casting| casting.spells.len());
        if let Some(first) = action.routines.iter().flatten().next().filter(|_| entry.routines.is_empty() && spells > 1)
        {
            let others =
                format!("This casts {first}. For another of its spells, spend this and cast that from the list.");
            action.by_hand = joined(action.by_hand.take().into_iter().chain([others]));
        }
        match entry.usage {
            Some(Usage::Recharge(face)) => action.recharge = Some(face),
            Some(Usage::PerDay(most)) => action.per_day = Some(most),
            Some(Usage::PerRest(most)) => action.per_rest = Some(most),
            None => {}
        }
        action
    }

    /// A spell that costs legendary actions, or that comes back with a die or a rest, is cast through an action that stands for it.
    fn routines_of(&self, entry: &Entry, has_an_effect: bool) -> Vec<Vec<String>> {
        let steps = |routine: &crate::Routine| {
            routine.iter().flat_map(|step| std::iter::repeat_n(step.action.clone(), step.count.into())).collect()
        };
        let is_limited = entry.cost > 0 || matches!(entry.usage, Some(Usage::Recharge(_) | Usage::PerRest(_)));
        if !entry.routines.is_empty() || !is_limited || has_an_effect {
            return entry.routines.iter().map(steps).collect();
        }
        let mut spells = entry.spellcasting.iter().flat_map(|casting| &casting.spells);
        let spell = spells.find(|spell| packs::find(self.edition, &spell.name).is_ok());
        spell.map(|spell| vec![spell.name.clone()]).into_iter().collect()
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
    fn give(&mut self, mut action: Action, entry: &Entry) -> Action {
        if !self.0.insert(action.name.to_lowercase()) {
            action.name += if entry.cost == 0 { " (other)" } else { " (legendary)" };
        }
        action
    }
}

/// Uses with a pool of their own, since the size of one cannot hang on a fact.
fn resistance_in_lair(uses: u8) -> Definition {
    let succeeds = Trigger::on(Window::FailedSave, vec![Does::Do(Verb::Succeed).into()]);
    Definition {
        kind: Some(Kind::Trait),
        pool: Some(Pool { size: Amount::number(uses.into()), ..Pool::default() }),
        fact: Some(Fact { is: "in its lair".to_owned(), ..Fact::default() }),
        triggers: vec![Trigger { only_if: vec![Predicate::Fact], costs: vec![Cost::Use], ..succeeds }],
        ..Definition::named("Legendary Resistance in Lair")
    }
}

fn each(numbers: PerAbility) -> BTreeMap<Ability, i32> {
    Ability::ALL.iter().map(|ability| (*ability, numbers[*ability])).collect()
}

fn takes(section: Section) -> Takes {
    match section {
        Section::Action => Takes::Action,
        Section::BonusAction => Takes::BonusAction,
        Section::Reaction => Takes::Reaction,
        _ => Takes::Nothing,
    }
}

pub(super) fn uses(entry: &Entry) -> u8 {
    match entry.usage {
        Some(Usage::PerDay(uses) | Usage::PerRest(uses)) => uses,
        Some(Usage::Recharge(_)) => 1,
        None => 3,
    }
}

fn joined(sentences: impl IntoIterator<Item = String>) -> Option<String> {
    let words = sentences.into_iter().collect::<Vec<_>>().join(" ");
    let cut = if words.chars().count() > LONGEST_WORDS { "…" } else { "" };
    (!words.is_empty()).then(|| shortened(&words, LONGEST_WORDS) + cut)
}

fn save(entry: &Entry, reading: &mut Reading) -> Option<SaveEffect> {
    let save = entry.save.as_ref().filter(|_| !reading.has_no_save)?;
    let imposed = short_form(&mut reading.failure, Some(save.ability)).unwrap_or_default();
    Some(SaveEffect {
        dc: Some(save.dc),
        or: reading.other_save,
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
