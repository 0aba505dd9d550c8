//! Takes every action of every built-in monster at a table, and answers whatever comes of it.

use std::collections::HashSet;

use buckler_fifth::language::Part;
use buckler_fifth::sheet::Action;
use buckler_rules::d20::Edition;
use buckler_statblock::{Monster, bestiary};
use serde_json::{Value, json};

use super::{GM, Night};

/// More than any one command leads to.
const MOST_PROMPTS: usize = 60;

/// Has the app make each roll, by the table's seed, and takes each offer. The first prompt is open through a restart.
fn settle(night: &mut Night, has_restarted: &mut bool) {
    for _ in 0..MOST_PROMPTS {
        let Some(prompt) = night.asked(GM) else { return };
        if !std::mem::replace(has_restarted, true) {
            night.restart();
        }
        let is_rolled = !prompt["d20"].is_null() || !prompt["dice"].is_null();
        let choice = if is_rolled { &Value::Null } else { &prompt["choices"][0]["id"] };
        night.send(GM, json!({ "type": "answer", "prompt": prompt["id"], "choice": choice })).unwrap();
    }
    panic!("the prompts never end");
}

/// An ability's rules, whatever it is called and however large its numbers are.
fn rules(mut ability: Value) -> String {
    ability["name"].take();
    ability["story"].take();
    ability.to_string().replace(|c: char| c.is_ascii_digit(), "")
}

/// Takes all of its actions. If it has lasting rules that have not been `seen`, a round is played out, and it is killed.
fn play(monster: &Monster, seen: &mut HashSet<String>) {
    let sheet = monster.sheet();
    let order = |action: &Action| json!({ "attacker": "Foe", "action": action.name, "target": "Ana" });
    let mut commands = vec![json!({ "type": "attack", "attacks": sheet.all_actions().map(order).collect::<Vec<_>>() })];
    commands.retain(|_| sheet.all_actions().next().is_some());
    let definitions = sheet.all_actions().map(Action::definition).chain(sheet.abilities.iter().cloned());
    let lasting = definitions.filter(|it| it.has(|part| matches!(part, Part::Trigger(_))));
    if lasting.filter(|it| seen.insert(rules(json!(it)))).count() > 0 {
        let attack = json!({ "type": "attack", "attacks": [{ "attacker": "Ana", "target": "Foe" }] });
        let blow = json!({ "type": "damage", "target": "Foe", "amount": "999" });
        commands.extend(std::iter::once(attack).chain(vec![json!({ "type": "next_turn" }); 3]).chain([blow]));
    }

    let sword = json!({ "name": "Sword", "bonus": 30, "damage": "1[slashing]" });
    let ana = json!({ "name": "Ana", "ac": 5, "hp": 9000, "attacks": [sword] });
    let foe = json!({ "name": "Foe", "from": monster.name, "hp": 900 });
    let mut night = Night::of(&json!({ "edition": monster.edition, "heroes": [ana], "monsters": [foe] }));
    let (before, opened, mut has_restarted) = (night.view(GM)["combatants"].take(), night.records.len(), false);
    for command in commands {
        night.send(GM, command.clone()).unwrap_or_else(|refusal| panic!("{}: {command}: {refusal}", monster.name));
        settle(&mut night, &mut has_restarted);
    }
    for _ in opened..night.records.len() {
        night.send(GM, json!({ "type": "undo" })).unwrap();
    }
    assert_eq!(night.view(GM)["combatants"], before);
}

fn play_all(edition: Edition) {
    let mut seen = HashSet::new();
    let mut fails =
        |monster| std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| play(monster, &mut seen))).is_err();
    let failed = bestiary::monsters(edition).filter(|monster| fails(monster));
    assert_eq!(failed.map(|monster| &monster.name).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn of_2014() {
    play_all(Edition::E2014);
}

#[test]
fn of_2024() {
    play_all(Edition::E2024);
}
