//! Casts every built-in spell at a table, and answers whatever comes of it.

use buckler_fifth::language::Definition;
use buckler_fifth::packs;
use buckler_rules::d20::Edition;
use serde_json::{Value, json};

use super::shorthand::table_for;
use super::{GM, Night};

/// More than any one command leads to.
const MOST_PROMPTS: usize = 40;

/// Has the app make each roll and takes each offer, after a restart with the first one open.
fn settle(night: &mut Night) {
    for count in 0..MOST_PROMPTS {
        let Some(prompt) = night.asked(GM) else { return };
        if count == 0 {
            night.restart();
        }
        let is_rolled = !prompt["d20"].is_null() || !prompt["dice"].is_null();
        let choice = if is_rolled { &Value::Null } else { &prompt["choices"][0]["id"] };
        night.send(GM, json!({ "type": "answer", "prompt": prompt["id"], "choice": choice })).unwrap();
    }
    panic!("the prompts never end");
}

fn slots_left(night: &Night) -> Vec<Value> {
    night.who("Ana")["resources"].as_array().unwrap().iter().map(|pool| pool["left"].clone()).collect()
}

/// `seed` picks its option.
fn cast(spell: &Definition, edition: Edition, seed: usize) {
    let mut night = table_for(spell, edition, "");
    let (before, opened) = (night.view(GM)["combatants"].take(), night.records.len());
    let option = spell.options.get(seed % spell.options.len().max(1));
    let command = json!({ "type": "cast", "by": "Ana", "name": spell.name, "targets": ["Foe"], "option": option });
    night.send(GM, command.clone()).unwrap();
    settle(&mut night);
    // Another form may have no attack.
    let changes_form = spell.lastings().iter().any(|lasting| lasting.form.is_some());
    if changes_form {
        night.send(GM, json!({ "type": "condition", "target": "Foe", "remove": spell.name })).unwrap();
    }
    let slots: Vec<_> = (1..=9).map(|level| json!(2 - u8::from(level == spell.level()))).collect();
    assert_eq!(slots_left(&night), slots);

    let mut later = Vec::new();
    later.extend(spell.again.as_ref().map(|_| super::merged(command, &json!({ "again": true }))));
    if spell.lastings().iter().any(|lasting| !lasting.is_only_a_mark()) || spell.zone.is_some() {
        for (attacker, target) in [("Foe", "Ana"), ("Ana", "Foe")] {
            later.push(json!({ "type": "attack", "attacks": [{ "attacker": attacker, "target": target }] }));
            later.push(json!({ "type": "next_turn" }));
        }
    }
    for command in later {
        night.send(GM, command).unwrap();
        settle(&mut night);
    }

    for _ in opened..night.records.len() {
        night.send(GM, json!({ "type": "undo" })).unwrap();
    }
    night.restart();
    assert_eq!(night.view(GM)["combatants"], before);
}

fn cast_all(edition: Edition) {
    // One that is the same in both editions is cast in the first.
    let is_due = |it: &&Definition| it.spell.is_some() && (it.edition.is_some() || edition == Edition::E2014);
    let spells = packs::all(edition).filter(is_due).enumerate();
    let failed = spells.filter(|(place, spell)| std::panic::catch_unwind(|| cast(spell, edition, *place)).is_err());
    assert_eq!(failed.map(|(_, spell)| &spell.name).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn of_2014() {
    cast_all(Edition::E2014);
}

#[test]
fn of_2024() {
    cast_all(Edition::E2024);
}
