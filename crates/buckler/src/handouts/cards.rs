//! The cards of a fight's monsters, with their figures as the fight has them.

use buckler_fifth::{engine::Rulebook, language::Definition, packs};
use buckler_rules::d20::{Ability, DamageType, Edition};
use buckler_statblock::{
    Attack, Card, Damage, Entry, KnownSpell, Monster, PerAbility, Save, Section, Spellcasting, Step, Usage, bestiary,
};

use crate::games::fifth::{Action, Fifth, Listing, Sheet, Side, Takes};

/// One card for each kind of monster and ally in a fight and in its prepared fights, as a whole HTML file.
pub fn cards(title: &str, fight: &Fifth) -> String {
    // Orc 1 and Orc 2 share a card, under their group's name.
    let present = fight.combatants().map(|(who, sheet)| {
        (who.side, who.group.as_ref().unwrap_or(&who.name), who.vitals.max_hp, sheet, fight.stat_block(&who.id))
    });
    let prepared = fight.recruits().map(|who| (who.side, &who.name, who.hp, &who.sheet, who.stat_block.as_deref()));
    let (mut monsters, mut credit) = (Vec::new(), "");
    for (_, name, hp, sheet, stat_block) in present.chain(prepared).filter(|(side, ..)| *side != Side::Hero) {
        if stat_block.is_some_and(|block| bestiary::monster(block.edition, &block.name).is_ok()) {
            credit = bestiary::NOTICE;
        }
        let mut monster = stat_block.cloned().unwrap_or_default();
        let printed = stat_block.map(Listing::from).unwrap_or_default();
        monster.name.clone_from(name);
        update_header(&mut monster, hp.unsigned_abs(), sheet, fight.rulebook());
        update_actions(&mut monster, &printed, sheet);
        update_spells(&mut monster, &printed, sheet, fight.scene().edition);
        monster.entries.sort_by_key(|entry| (entry.section, !entry.name.is_empty(), !entry.is_multiattack()));
        if !monsters.contains(&monster) {
            monsters.push(monster);
        }
    }
    let cards: Vec<_> = monsters.iter().map(|monster| Card::new(monster, fight.scene().rules)).collect();
    Card::page(&format!("{title}: cards"), &cards, credit)
}

fn update_header(monster: &mut Monster, hp: u32, sheet: &Sheet, rulebook: &Rulebook) {
    if monster.ac != sheet.ac {
        (monster.ac, monster.ac_note) = (sheet.ac, String::new());
    }
    if monster.hp != hp {
        monster.set_hp(hp);
    }
    monster.saves = PerAbility::from_fn(|ability: Ability| sheet.save(ability));
    (monster.initiative, monster.legendary_actions) = (sheet.initiative, sheet.legendary_actions);
    monster.skills.clone_from(&sheet.skills);
    monster.set_passive_perception(sheet.passive_perception.unwrap_or(monster.passive_perception));

    fn listed<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
        items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
    }
    let lists = [
        ("Resistances", listed(&sheet.resistances), listed(&monster.resistances)),
        ("Immunities", listed(&sheet.immunities), listed(&monster.immunities)),
        ("Vulnerabilities", listed(&sheet.vulnerabilities), listed(&monster.vulnerabilities)),
        (
            "Condition Immunities",
            listed(sheet.condition_immunities.iter()),
            listed(monster.condition_immunities.iter()),
        ),
    ];
    for (label, now, _) in lists.into_iter().filter(|(_, now, before)| now != before) {
        monster.details.retain(|(known, _)| known != label);
        monster.details.push((label.to_owned(), now));
    }

    let added = sheet.features.iter().filter(|id| monster.features.iter().all(|printed| printed.name() != *id));
    for definition in
        added.filter_map(|id| rulebook.find(id)).map(|ability| rulebook.definition(ability)).collect::<Vec<_>>()
    {
        let mut entry = named(&definition.name);
        entry.text = definition.summary();
        monster.entries.push(entry);
    }
    if sheet.legendary_resistance != monster.legendary_resistance {
        monster.entries.retain(|entry| !entry.name.starts_with("Legendary Resistance"));
        let mut entry = named("Legendary Resistance");
        entry.usage = Some(Usage::PerDay(sheet.legendary_resistance));
        monster.entries.extend((sheet.legendary_resistance > 0).then_some(entry));
    }
    if sheet.regeneration != monster.entries.iter().find_map(|entry| entry.regeneration).unwrap_or(0) {
        monster.entries.retain(|entry| entry.regeneration.is_none());
        let mut entry = named("Regeneration");
        entry.regeneration = Some(sheet.regeneration);
        monster.entries.extend((sheet.regeneration > 0).then_some(entry));
    }
}

/// Adds, changes and drops the actions in which the sheet differs from what was `printed`.
fn update_actions(monster: &mut Monster, printed: &Listing, sheet: &Sheet) {
    let before: Vec<_> = [&printed.attacks, &printed.actions].into_iter().flatten().flatten().collect();
    for gone in before.iter().filter(|action| sheet.action(&action.name).is_none()) {
        monster.entries.retain(|entry| entry.name != gone.name);
    }
    for action in sheet.all_actions() {
        let new = entry(action, sheet);
        if before.iter().any(|old| entry(old, sheet) == new) {
            continue;
        }
        match monster.entries.iter_mut().find(|old| old.name == new.name) {
            Some(old) => correct(old, new),
            None => monster.entries.push(new),
        }
    }
    if sheet.attacks_per_turn > 1 && monster.multiattack().is_empty() {
        let mut multiattack = named("Multiattack");
        (multiattack.section, multiattack.text) = (Section::Action, format!("{} attacks.", sheet.attacks_per_turn));
        monster.entries.push(multiattack);
    }
}

/// Gives an entry new figures. It keeps its words if it is still the same kind of action.
fn correct(old: &mut Entry, new: Entry) {
    let kind = |entry: &Entry| (entry.attack.is_some(), entry.save.is_some(), entry.healing.clone());
    if kind(old) != kind(&new) {
        return *old = new;
    }
    if let (Some(old), Some(new)) = (&mut old.attack, new.attack) {
        (old.bonus, old.conditions, old.until) = (new.bonus, new.conditions, new.until);
        old.set_damage(new.damage);
    }
    if old.routines != new.routines {
        old.set_routines(new.routines);
    }
    (old.save, old.usage, old.cost) = (new.save, new.usage, new.cost);
    old.restate();
}

fn update_spells(monster: &mut Monster, printed: &Listing, sheet: &Sheet, edition: Edition) {
    for entry in &mut monster.entries {
        let Some(casting) = &mut entry.spellcasting else { continue };
        let before = casting.clone();
        if sheet.spell_dc != printed.spell_dc {
            casting.dc = sheet.spell_dc;
        }
        if sheet.spell_attack != printed.spell_attack {
            casting.attack_bonus = sheet.spell_attack;
        }
        if *casting != before {
            entry.restate();
        }
    }

    let castings = || monster.entries.iter().filter_map(|entry| entry.spellcasting.as_ref());
    let on_card: Vec<_> =
        castings().flat_map(|casting| &casting.spells).map(|spell| spell.name.to_lowercase()).collect();
    let is_on_card = |name: &str| on_card.contains(&name.to_lowercase());
    let lacks = |name: &String| sheet.spells.iter().all(|spell| spell.name.to_lowercase() != *name);
    if sheet.spells.iter().all(|spell| is_on_card(&spell.name))
        && !on_card.iter().any(lacks)
        && sheet.slots == printed.slots.clone().unwrap_or_default()
    {
        return;
    }
    let mut casting = Spellcasting::default();
    (casting.dc, casting.attack_bonus, casting.slots) = (sheet.spell_dc, sheet.spell_attack(), sheet.slots.clone());
    for spell in &sheet.spells {
        let mut known = KnownSpell::default();
        (known.name, known.per_day) = (spell.name.clone(), spell.per_day);
        known.level = spell.level.or(packs::find(edition, &spell.name).ok().map(Definition::level));
        known.slot = !spell.at_will && spell.per_day.is_none() && known.level > Some(0);
        casting.spells.push(known);
    }
    casting.spells.sort_by_key(|spell| (spell.slot, spell.per_day, spell.level));
    let mut entry = named("Spellcasting");
    entry.spellcasting = Some(casting);
    monster.entries.retain(|entry| entry.spellcasting.is_none() || entry.cost > 0 || !entry.routines.is_empty());
    monster.entries.push(entry);
}

fn named(name: &str) -> Entry {
    let mut entry = Entry::default();
    name.clone_into(&mut entry.name);
    entry
}

fn entry(action: &Action, sheet: &Sheet) -> Entry {
    let parts = |dice: &Option<buckler_dice::Expr>| {
        let parts = dice.iter().flat_map(|dice| dice.parts());
        parts.map(|(label, dice)| Damage::new(dice, DamageType::of_label(label))).collect()
    };
    let mut entry = named(&action.name);
    entry.section = match action.takes {
        _ if action.legendary > 0 => Section::Legendary,
        Takes::BonusAction => Section::BonusAction,
        Takes::Reaction => Section::Reaction,
        _ => Section::Action,
    };
    entry.healing.clone_from(&action.heal);
    if let (None, None, Some(damage)) = (action.bonus, &action.save, &action.damage) {
        let each = action.rays.map_or(String::new(), |rays| format!(", {rays} times"));
        entry.text = format!("Deals {damage} damage with no roll to hit{each}.");
    }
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
        attack.until = action.until;
        attack.crit_on = action.crit_on.and_then(|face| face.try_into().ok()).filter(|&face| face < 20);
        attack
    });
    entry.save = action.save.as_ref().and_then(|effect| {
        let mut save = Save::new(effect.ability, effect.dc.or(sheet.spell_dc)?);
        (save.damage, save.half, save.conditions) = (parts(&effect.damage), effect.half, effect.conditions);
        (save.repeats, save.until, save.area) = (effect.repeats, effect.until, action.area);
        Some(save)
    });
    let step = |same: &[String]| Step { action: same[0].clone(), count: same.len().try_into().unwrap_or(u8::MAX) };
    entry.routines =
        action.routines.iter().map(|routine| routine.chunk_by(|a, b| a == b).map(step).collect()).collect();
    entry
}
