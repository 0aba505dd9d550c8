//! Stat blocks, as listings.

use buckler_statblock::Monster;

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
            size: sheet.size,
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
