//! What Improved Initiative's full export holds beside its monsters, which are plain [records](super::record).

use serde_json::Value;

use super::node::Node;
use crate::{Hero, Monster, Term};

pub(super) fn is_encounter(node: Node<'_>) -> bool {
    combatants(node).next().is_some()
}

/// The stat block of each combatant in a saved encounter.
pub(super) fn combatants(encounter: Node<'_>) -> impl Iterator<Item = &Value> {
    let blocks = encounter.get("Combatants").items().map(|combatant| combatant.get("StatBlock"));
    blocks.filter(|block| block.is_some()).map(|block| block.0)
}

pub(super) fn is_hero(record: Node<'_>) -> bool {
    record.get("Player").is("player")
}

/// A hero is kept as a stat block, with their level for its challenge rating.
pub(super) fn hero(record: Node<'_>, block: Monster) -> Hero {
    let as_saved = |value| vec![Term { source: "As saved".to_owned(), value }];
    let casting = block.entries.iter().find_map(|entry| entry.spellcasting.clone()).unwrap_or_default();
    Hero {
        name: block.name,
        classes: block.kind,
        level: record.get("Challenge").int().unwrap_or(1).clamp(1, 20) as u8,
        ac: block.ac,
        ac_terms: as_saved(block.ac),
        hp: block.hp,
        spell_dc: casting.dc,
        spell_dc_terms: casting.dc.map(as_saved).unwrap_or_default(),
        spell_attack: casting.attack_bonus,
        initiative: block.initiative,
        scores: block.scores,
        saves: block.saves,
        passive_perception: block.passive_perception,
        resistances: block.resistances,
        immunities: block.immunities,
        vulnerabilities: block.vulnerabilities,
        features: block.features,
        attacks: block.entries.into_iter().filter(|entry| entry.attack.is_some()).collect(),
        spells: casting.spells.into_iter().map(|spell| spell.name).collect(),
        slots: casting.slots,
        ..Hero::default()
    }
}
