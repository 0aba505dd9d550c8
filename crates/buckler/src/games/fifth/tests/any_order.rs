//! Several heroes answer side by side. Whoever is quicker, the fight comes out the same.

use std::hash::{DefaultHasher, Hash, Hasher};

use serde_json::{Value, json};

use super::{GM, Night, hero, orc};

const HEROES: [&str; 3] = ["Ana", "Bo", "Cy"];

fn number_from(seed: impl Hash, below: usize) -> usize {
    let mut hasher = DefaultHasher::new();
    seed.hash(&mut hasher);
    (hasher.finish() % below as u64) as usize
}

/// Three casters who keep a spell up and can answer a blow, and then a batch of attacks and a Fireball on all of them.
fn under_fire() -> Night {
    let caster = json!({ "hp": 60, "level": 5, "spell_dc": 15, "slots": [4, 3, 2], "features": ["uncanny-dodge"],
        "spells": ["Shield", "Hellish Rebuke", "Haste", "Mirror Image"] });
    let mut night = Night::of(&json!({
        "settings": { "monster_damage": "rolled" },
        "heroes": HEROES.map(|name| hero(name, &caster)),
        "monsters": [orc("Ogre", &json!({ "hp": 900, "spell_dc": 14 }))],
    }));
    let attacks: Vec<_> = HEROES.repeat(2).iter().map(|name| json!({ "attacker": "Ogre", "target": name })).collect();
    let commands = [
        json!({ "type": "cast", "by": "Ana", "name": "Haste", "targets": ["Ana"] }),
        json!({ "type": "cast", "by": "Bo", "name": "Mirror Image" }),
        json!({ "type": "cast", "by": "Cy", "name": "Bless", "targets": ["Cy"] }),
        json!({ "type": "attack", "attacks": attacks }),
        json!({ "type": "cast", "by": "Ogre", "name": "Fireball", "targets": HEROES }),
    ];
    commands.into_iter().for_each(|command| night.send(GM, command).unwrap());
    night
}

/// What the player says to a prompt depends on the prompt alone, and never on when it is reached.
fn answer_to(prompt: &Value, seed: usize) -> Value {
    let luck = |what: usize, below| number_from((prompt["id"].as_str(), seed, what), below);
    let mut answer = json!({ "type": "answer", "prompt": prompt["id"] });
    if let Some(count) = prompt["d20"]["count"].as_u64() {
        answer["dice"] = (0..count as usize).map(|die| 1 + luck(die, 20)).collect();
    } else if let Some(dice) = prompt["dice"].as_str() {
        let (least, most) = dice.parse::<buckler_dice::Expr>().unwrap().bounds();
        answer["total"] = json!(least + luck(0, (most.unwrap() - least + 1) as usize) as i64);
    } else {
        let choices = prompt["choices"].as_array().unwrap();
        answer["choice"] = choices[luck(0, choices.len())]["id"].clone();
    }
    answer
}

/// Gives how everyone stands, and the prompts in the order in which they were answered.
fn played(seed: usize, order: usize) -> (Value, Vec<Value>) {
    let (mut night, mut answered) = (under_fire(), Vec::new());
    loop {
        let view = night.view(GM);
        let open: Vec<_> = view["prompts"].as_array().unwrap().iter().filter(|it| it["answered"] == false).collect();
        if open.is_empty() {
            return (view["combatants"].clone(), answered);
        }
        let prompt = open[number_from((order, answered.len()), open.len())];
        night.send(GM, answer_to(prompt, seed)).unwrap();
        answered.push(prompt["title"].clone());
    }
}

#[test]
fn independent_answers_give_the_same_fight_in_any_order() {
    let mut asked = String::new();
    for seed in 0..6 {
        let (first, first_order) = played(seed, 0);
        for order in 1..4 {
            let (other, other_order) = played(seed, order);
            assert_ne!(first_order, other_order);
            assert_eq!(first.to_string(), other.to_string(), "seed {seed}, order {order}");
        }
        asked += &json!(first_order).to_string();
    }
    for title in ["Mirror Image", "concentration", "Hellish Rebuke on Ogre", "Fireball on Cy"] {
        assert!(asked.contains(title), "no fight came to {title}");
    }
}
