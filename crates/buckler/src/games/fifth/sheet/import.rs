//! Stat blocks and imported heroes, as listings.

use buckler_fifth::{language::id_of, sheet::KnownSpell};
use buckler_rules::d20::Ability;
use buckler_statblock::{Hero, Monster, PerAbility};

use super::{Listing, NameOr};

impl From<&Monster> for Listing {
    fn from(monster: &Monster) -> Self {
        let sheet = monster.sheet();
        Self {
            name: Some(monster.name.clone()),
            ac: Some(sheet.ac),
            hp: Some(monster.hp.try_into().unwrap_or(i32::MAX)),
            level: Some(sheet.level),
            initiative: Some(sheet.initiative),
            saves: Some(sheet.saves),
            scores: Some(sheet.scores.into_iter().map(|(ability, score)| (ability, score.min(30))).collect()),
            creature_type: Some(sheet.creature_type).filter(|kind| !kind.is_empty()),
            skills: Some(sheet.skills),
            passive_perception: sheet.passive_perception,
            spell_dc: sheet.spell_dc,
            spell_attack: sheet.spell_attack,
            features: Some(sheet.features),
            abilities: Some(sheet.abilities),
            resistances: Some(sheet.resistances),
            immunities: Some(sheet.immunities),
            vulnerabilities: Some(sheet.vulnerabilities),
            condition_immunities: Some(sheet.condition_immunities),
            attacks: Some(sheet.attacks),
            actions: Some(sheet.actions),
            spells: Some(sheet.spells.into_iter().map(NameOr::Full).collect()),
            slots: Some(sheet.slots).filter(|slots| !slots.is_empty()),
            legendary_resistance: Some(sheet.legendary_resistance),
            legendary_actions: Some(sheet.legendary_actions),
            regeneration: Some(sheet.regeneration).filter(|hp| *hp > 0),
            ..Self::default()
        }
    }
}

impl From<&Hero> for Listing {
    fn from(hero: &Hero) -> Self {
        let spell = |name: &String| NameOr::Full(KnownSpell { name: name.clone(), ..KnownSpell::default() });
        let each = |numbers: PerAbility| Ability::ALL.iter().map(move |ability| (*ability, numbers[*ability]));
        Self {
            name: Some(hero.name.clone()),
            ac: Some(hero.ac),
            hp: Some(hero.hp.try_into().unwrap_or(i32::MAX)),
            level: Some(hero.level.max(1).into()),
            initiative: Some(hero.initiative),
            saves: Some(each(hero.saves).collect()),
            scores: Some(each(hero.scores).filter(|(_, score)| (1..=30).contains(score)).collect()),
            passive_perception: Some(hero.passive_perception),
            spell_dc: hero.spell_dc,
            spell_attack: hero.spell_attack,
            features: Some(hero.features.iter().map(|feature| id_of(feature.name())).collect()),
            resistances: Some(hero.resistances.clone()),
            immunities: Some(hero.immunities.clone()),
            vulnerabilities: Some(hero.vulnerabilities.clone()),
            attacks: Some(hero.actions()),
            spells: Some(hero.spells.iter().map(spell).collect()),
            slots: Some(hero.slots.clone()),
            ..Self::default()
        }
    }
}
