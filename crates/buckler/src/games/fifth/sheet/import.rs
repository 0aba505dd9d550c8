//! Stat blocks and imported heroes, as listings.

use buckler_fifth::language::Takes;
use buckler_fifth::sheet::{Action, Alternative, KnownSpell, SaveEffect};
use buckler_rules::d20::{Ability, Edition};
use buckler_statblock::{self as block, Damage, Entry, Monster, PerAbility, Section, Usage, bestiary};

use super::{Listing, NameOr};

impl From<&Monster> for Listing {
    fn from(monster: &Monster) -> Self {
        let playable = monster.entries.iter().filter(|entry| entry.section != Section::Note && !entry.name.is_empty());
        let worth_a_button = |entry: &&Entry| {
            let only_lists_spells = entry.spellcasting.is_some() && entry.routines.is_empty() && entry.cost == 0;
            let is_taken = entry.section != Section::Trait && !only_lists_spells;
            is_taken || entry.attack.is_some() || entry.save.is_some()
        };
        let (attacks, actions) = told_apart(playable.filter(worth_a_button), monster.edition)
            .into_iter()
            .partition(|action| action.bonus.is_some());
        let castings = || monster.entries.iter().filter_map(|entry| entry.spellcasting.as_ref());
        let proficiency = monster.challenge.map_or(2, block::Challenge::proficiency);
        let implied_dc = || {
            castings().find_map(|casting| casting.ability).map(|ability| 8 + proficiency + monster.modifier(ability))
        };
        let level = castings().find_map(|casting| casting.caster_level).map_or(4 * proficiency as u32 - 7, u32::from);
        Self {
            name: Some(monster.name.clone()),
            ac: Some(monster.ac),
            hp: Some(monster.hp.try_into().unwrap_or(i32::MAX)),
            level: Some(level.clamp(1, 30)),
            initiative: Some(monster.initiative),
            saves: Some(each(monster.saves)),
            skills: Some(monster.skills.clone()),
            passive_perception: Some(monster.passive_perception),
            spell_dc: castings().find_map(|casting| casting.dc).or_else(implied_dc),
            spell_attack: castings().find_map(|casting| casting.attack_bonus),
            features: Some(monster.features.iter().map(|feature| feature.name().into()).collect()),
            resistances: Some(monster.resistances.clone()),
            immunities: Some(monster.immunities.clone()),
            vulnerabilities: Some(monster.vulnerabilities.clone()),
            condition_immunities: Some(monster.condition_immunities),
            attacks: Some(attacks),
            actions: Some(actions),
            spells: Some(spells(monster).into_iter().map(NameOr::Full).collect()),
            slots: castings().map(|casting| casting.slots.clone()).find(|slots| !slots.is_empty()),
            legendary_resistance: Some(monster.legendary_resistance),
            legendary_actions: Some(monster.legendary_actions),
            regeneration: monster.entries.iter().find_map(|entry| entry.regeneration),
            ..Self::default()
        }
    }
}

impl From<&block::Hero> for Listing {
    fn from(hero: &block::Hero) -> Self {
        let spell = |name: &String| NameOr::Full(KnownSpell { name: name.clone(), ..KnownSpell::default() });
        Self {
            name: Some(hero.name.clone()),
            ac: Some(hero.ac),
            hp: Some(hero.hp.try_into().unwrap_or(i32::MAX)),
            level: Some(hero.level.max(1).into()),
            initiative: Some(hero.initiative),
            dexterity: Some(Ability::modifier(hero.scores.dex)),
            saves: Some(each(hero.saves)),
            passive_perception: Some(hero.passive_perception),
            spell_dc: hero.spell_dc,
            spell_attack: hero.spell_attack,
            features: Some(hero.features.iter().map(|feature| feature.name().into()).collect()),
            resistances: Some(hero.resistances.clone()),
            immunities: Some(hero.immunities.clone()),
            vulnerabilities: Some(hero.vulnerabilities.clone()),
            attacks: Some(told_apart(hero.attacks.iter(), Edition::default())),
            spells: Some(hero.spells.iter().map(spell).collect()),
            slots: Some(hero.slots.clone()),
            ..Self::default()
        }
    }
}

fn each(numbers: PerAbility) -> std::collections::BTreeMap<Ability, i32> {
    Ability::ALL.iter().map(|ability| (*ability, numbers[*ability])).collect()
}

/// Each spell once. A Multiattack or a legendary action may name one again, but says less of it than the list does.
fn spells(monster: &Monster) -> Vec<KnownSpell> {
    let mut entries: Vec<_> = monster.entries.iter().collect();
    entries.sort_by_key(|entry| !entry.routines.is_empty() || entry.cost > 0);
    let all = entries.into_iter().flat_map(|entry| &entry.spellcasting).flat_map(|casting| &casting.spells);
    let mut seen = std::collections::HashSet::new();
    all.filter(|spell| seen.insert(spell.name.to_lowercase())).map(known).collect()
}

fn known(spell: &block::KnownSpell) -> KnownSpell {
    let at_will = !spell.slot && spell.per_day.is_none();
    KnownSpell {
        name: spell.name.clone(),
        level: spell.level.filter(|level| *level > 0),
        at_will,
        per_day: spell.per_day,
    }
}

/// Commands name actions, so a legendary action that shares an action's name gets its own.
fn told_apart<'a>(entries: impl Iterator<Item = &'a Entry>, edition: Edition) -> Vec<Action> {
    let mut actions: Vec<Action> = Vec::new();
    for mut action in entries.map(|entry| action(entry, edition)) {
        action.name.truncate(action.name.floor_char_boundary(80));
        if actions.iter().any(|earlier| earlier.name.eq_ignore_ascii_case(&action.name)) {
            action.name += if action.legendary > 0 { " (legendary)" } else { " (other)" };
        }
        actions.push(action);
    }
    actions
}

fn action(entry: &Entry, edition: Edition) -> Action {
    let attack = entry.attack.clone().unwrap_or_default();
    let alternative = |other: &block::Alternative| {
        Some(Alternative { when: other.when.clone(), damage: Damage::sum(&other.damage)? })
    };
    let steps = |routine: &block::Routine| {
        routine.iter().flat_map(|step| std::iter::repeat_n(step.action.clone(), step.count.into())).collect()
    };
    let mut action = Action {
        name: entry.name.clone(),
        bonus: entry.attack.as_ref().map(|attack| attack.bonus),
        damage: Damage::sum(&attack.damage),
        alternatives: attack.alternatives.iter().filter_map(alternative).collect(),
        crit_on: attack.crit_on.map(u32::from),
        ranged: attack.ranged && !attack.melee,
        spell: attack.spell,
        magical: attack.magical,
        conditions: attack.conditions,
        until: attack.until,
        heal: entry.healing.clone(),
        targets: entry.healing.as_ref().map(|_| 1),
        save: entry.save.as_ref().map(|save| {
            let block::Save { ability, dc, half, conditions, until, repeats, .. } = *save;
            SaveEffect {
                ability,
                dc: Some(dc),
                damage: Damage::sum(&save.damage),
                half,
                conditions,
                until,
                repeats,
                ..SaveEffect::new(ability)
            }
        }),
        area: entry.save.as_ref().and_then(|save| save.area),
        option_of: entry.option_of.clone(),
        takes: match entry.section {
            Section::Action => Takes::Action,
            Section::BonusAction => Takes::BonusAction,
            Section::Reaction => Takes::Reaction,
            _ => Takes::Nothing,
        },
        legendary: entry.cost,
        routines: entry.routines.iter().map(steps).collect(),
        ..Action::default()
    };
    // A legendary action that casts a spell stands for that spell.
    if entry.cost > 0 && action.routines.is_empty() && !action.has_effect() {
        let mut spells = entry.spellcasting.iter().flat_map(|casting| &casting.spells);
        let spell = spells.find(|spell| bestiary::spell(edition, &spell.name).is_ok());
        action.routines.extend(spell.map(|spell| vec![spell.name.clone()]));
    }
    match entry.usage {
        Some(Usage::Recharge(face)) => action.recharge = Some(face),
        Some(Usage::PerDay(most)) => action.per_day = Some(most),
        Some(Usage::PerRest(most)) => action.per_rest = Some(most),
        _ => {}
    }
    action
}
