//! What a group prints to play with no device: the players' reference, and the cards of a fight's monsters.

mod reference;

use buckler_rules::d20::{Ability, DamageType};
use buckler_statblock::{Attack, Card, Damage, Entry, Monster, PerAbility, Save, Section, Step, Usage, bestiary};

pub use self::reference::reference;
use crate::games::fifth::{Action, Combatant, Fifth, Sheet, Side};

/// One card for each kind of monster and ally in a fight, as a whole HTML file.
pub fn cards(title: &str, fight: &Fifth) -> String {
    let mut monsters: Vec<Monster> = Vec::new();
    for (who, sheet) in fight.combatants().filter(|(who, _)| who.side != Side::Hero) {
        let monster = monster(who, sheet, fight.stat_block(&who.id));
        if !monsters.contains(&monster) {
            monsters.push(monster);
        }
    }
    let cards: Vec<_> = monsters.iter().map(|monster| Card::new(monster, fight.scene().rules)).collect();
    let from_stat_block = fight.combatants().filter_map(|(who, _)| fight.stat_block(&who.id));
    let has_built_in =
        from_stat_block.into_iter().any(|monster| bestiary::monster(monster.edition, &monster.name).is_ok());
    Card::page(&format!("{title}: cards"), &cards, if has_built_in { bestiary::NOTICE } else { "" })
}

/// A combatant's stat block, with whatever the fight has changed or written out.
fn monster(who: &Combatant, sheet: &Sheet, stat_block: Option<&Monster>) -> Monster {
    let mut monster = stat_block.cloned().unwrap_or_default();
    // Orc 1 and Orc 2 share a card.
    let numbered = who.name.rsplit_once(' ').filter(|(_, number)| number.parse::<u32>().is_ok());
    numbered.map_or(who.name.as_str(), |(name, _)| name).clone_into(&mut monster.name);
    if monster.ac != sheet.ac {
        (monster.ac, monster.ac_note) = (sheet.ac, String::new());
    }
    if monster.hp != who.vitals.max_hp.unsigned_abs() {
        (monster.hp, monster.hp_note) = (who.vitals.max_hp.unsigned_abs(), String::new());
    }
    monster.saves = PerAbility::from_fn(|ability: Ability| sheet.save(ability));
    (monster.initiative, monster.legendary_actions) = (sheet.initiative, sheet.legendary_actions);
    monster.skills.clone_from(&sheet.skills);

    let lists = [
        ("Resistances", &sheet.resistances, &monster.resistances),
        ("Immunities", &sheet.immunities, &monster.immunities),
        ("Vulnerabilities", &sheet.vulnerabilities, &monster.vulnerabilities),
    ];
    for (label, now, _) in lists.into_iter().filter(|(_, now, before)| now != before) {
        monster.details.retain(|(known, _)| known != label);
        monster.details.push((label.to_owned(), now.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ")));
    }

    let features = sheet
        .features
        .iter()
        .filter(|&feature| !monster.features.contains(feature))
        .map(|feature| named(feature.title()));
    let resistance = (sheet.legendary_resistance > monster.legendary_resistance).then(|| {
        let mut entry = named("Legendary Resistance");
        entry.usage = Some(Usage::PerDay(sheet.legendary_resistance));
        entry
    });
    let is_new = |action: &&Action| {
        let known = monster.action(action.name.trim_end_matches(" (legendary)").trim_end_matches(" (other)"));
        let damage = |entry: &Entry| Damage::sum(&entry.attack.as_ref()?.damage);
        known.is_none_or(|entry| {
            action.legendary == 0
                && (entry.attack.as_ref().map(|attack| attack.bonus), damage(entry))
                    != (action.bonus, action.damage.clone())
        })
    };
    let added: Vec<_> = features.chain(resistance).chain(sheet.all_actions().filter(is_new).map(entry)).collect();
    monster.entries.retain(|old| {
        added.iter().all(|new| new.name != old.name) && (old.attack.is_none() || sheet.action(&old.name).is_some())
    });
    monster.entries.extend(added);
    monster.entries.sort_by_key(|entry| (entry.section, !entry.is_multiattack()));
    monster
}

fn named(name: &str) -> Entry {
    let mut entry = Entry::default();
    name.clone_into(&mut entry.name);
    entry
}

fn entry(action: &Action) -> Entry {
    let parts = |dice: &Option<buckler_dice::Expr>| {
        let parts = dice.iter().flat_map(|dice| dice.parts());
        parts.map(|(label, dice)| Damage::new(dice, DamageType::of_label(label))).collect()
    };
    let mut entry = named(&action.name);
    entry.section = if action.legendary > 0 { Section::Legendary } else { Section::Action };
    entry.cost = action.legendary;
    entry.usage = action
        .recharge
        .map(Usage::Recharge)
        .or(action.per_day.map(Usage::PerDay))
        .or(action.per_rest.map(Usage::PerRest));
    entry.attack = action.bonus.map(|bonus| {
        let mut attack = Attack::default();
        (attack.bonus, attack.damage, attack.conditions) = (bonus, parts(&action.damage), action.conditions);
        (attack.melee, attack.ranged, attack.spell) = (!action.ranged, action.ranged, action.spell);
        attack.crit_on = action.crit_on.and_then(|face| face.try_into().ok()).filter(|&face| face < 20);
        attack
    });
    entry.save = action.save.as_ref().and_then(|effect| {
        let mut save = Save::new(effect.ability, effect.dc?);
        (save.damage, save.half, save.conditions) = (parts(&effect.damage), effect.half, effect.conditions);
        (save.repeats, save.area) = (effect.repeats, action.area);
        Some(save)
    });
    let step = |same: &[String]| Step { action: same[0].clone(), count: same.len().try_into().unwrap_or(u8::MAX) };
    entry.routines =
        action.routines.iter().map(|routine| routine.chunk_by(|a, b| a == b).map(step).collect()).collect();
    entry
}
