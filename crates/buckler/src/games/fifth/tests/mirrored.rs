//! Each mirrored feature, played at the table with every face, against ordinary 5e as it is written out here.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::{GM, Night, hero, keys, merged, orc};

/// How often each amount of damage comes, out of [`WHOLE`].
type Odds = BTreeMap<i64, u64>;

/// Divisible by the number of ways that any roll here can fall.
const WHOLE: u64 = 20 * 20 * 4 * 6;
const HP: i64 = 500;

/// One die that an ordinary table rolls as it needs it.
type Die<'a> = &'a mut dyn FnMut(i64) -> i64;

/// Runs `rule` with every way that its dice can fall.
fn ordinary(rule: impl Fn(Die) -> i64) -> Odds {
    let mut odds = Odds::new();
    let mut to_try = vec![Vec::new()];
    while let Some(mut faces) = to_try.pop() {
        let (mut used, mut ways) = (0, 1);
        let damage = rule(&mut |sides| {
            if used == faces.len() {
                to_try.extend((2..=sides).map(|face| [faces.as_slice(), &[face]].concat()));
                faces.push(1);
            }
            (used, ways) = (used + 1, ways * sides as u64);
            faces[used - 1]
        });
        *odds.entry(damage).or_default() += WHOLE / ways;
    }
    odds
}

fn every_throw(dice: &[u64]) -> Vec<Vec<u64>> {
    dice.iter().fold(vec![Vec::new()], |throws, sides| {
        throws.iter().flat_map(|faces| (1..=*sides).map(move |face| [faces.as_slice(), &[face]].concat())).collect()
    })
}

/// Answers every prompt in every way, always taking a reaction that is offered, and counts what `victim` loses.
fn explore(night: &mut Night, victim: &str, weight: u64, odds: &mut Odds) {
    let Some(prompt) = night.asked(GM) else {
        return *odds.entry(HP - night.who(victim)["hp"].as_i64().unwrap()).or_default() += weight;
    };
    assert_eq!(prompt["gm_only"], false, "the GM rolls nothing: {prompt}");
    let (choice, dice) = match prompt["d20"]["count"].as_u64() {
        Some(count) => {
            let d4s = prompt["reasons"].to_string().matches("1d4").count();
            (json!({}), [vec![20; count as usize], vec![4; d4s]].concat())
        }
        None => (json!({ "choice": prompt["choices"][0]["id"] }), Vec::from_iter(prompt["choices"][0]["die"].as_u64())),
    };
    let throws = every_throw(&dice);
    for faces in &throws {
        night.send(GM, merged(json!({ "type": "answer", "prompt": prompt["id"], "dice": faces }), &choice)).unwrap();
        explore(night, victim, weight / throws.len() as u64, odds);
        night.send(GM, json!({ "type": "undo" })).unwrap();
    }
}

/// Sets a table by `keys`: `edition`, `counts_as`, `hero` and `orc` (sheets), `is` and `foe_is` (conditions), `boon`,
/// and `order`, which goes into the command.
fn at_the_table(setup: &str, victim: &str, command: impl Fn(&Value) -> Value) -> Odds {
    let defaults = json!({ "edition": 2014, "counts_as": "neither", "hero": {}, "orc": {}, "order": {} });
    let setup = merged(defaults, &keys(setup));
    let mut night = Night::of(&json!({
        "edition": setup["edition"],
        "settings": { "monster_damage": "average", "rolls_count_as": setup["counts_as"] },
        "heroes": [hero("Ana", &merged(json!({ "hp": HP, "spell_dc": 13 }), &setup["hero"]))],
        "monsters": [orc("Orc", &merged(json!({ "hp": HP }), &setup["orc"]))],
    }));
    for (target, condition) in [("Ana", &setup["is"]), ("Orc", &setup["foe_is"])] {
        if !condition.is_null() {
            night.send(GM, json!({ "type": "condition", "target": target, "add": condition })).unwrap();
        }
    }
    night.send(GM, command(&setup["order"])).unwrap();
    if !setup["boon"].is_null() {
        night.answer(GM, &json!({ "choice": setup["boon"] })).unwrap();
    }
    let mut odds = Odds::new();
    explore(&mut night, victim, WHOLE, &mut odds);
    odds
}

/// An orc (+5, 9 damage) attacks a hero with AC 15.
#[track_caller]
fn defends_like(setups: &[&str], rule: impl Fn(Die) -> i64) {
    let attack = |order: &Value| json!({ "type": "attack", "attacks": [merged(keys("attacker = 'Orc', target = 'Ana'"), order)] });
    for setup in setups {
        assert_eq!(at_the_table(setup, "Ana", attack), ordinary(&rule), "{setup}");
    }
}

/// A hero with save DC 13 casts 20 damage, for half, at an orc (+1).
#[track_caller]
fn casts_like(setups: &[&str], rule: impl Fn(Die) -> i64) {
    let spell =
        keys("type = 'saving_attack', caster = 'Ana', targets = ['Orc'], ability = 'dex', damage = '20', half = true");
    for setup in setups {
        assert_eq!(at_the_table(setup, "Orc", |order| merged(spell.clone(), order)), ordinary(&rule), "{setup}");
    }
}

fn attack(face: i64, bonus: i64, ac: i64) -> i64 {
    match face {
        20 => 18,
        2.. if face + bonus >= ac => 9,
        _ => 0,
    }
}

fn save(face: i64, bonus: i64) -> i64 {
    if face + bonus >= 13 { 10 } else { 20 }
}

fn best(die: Die) -> i64 {
    die(20).max(die(20))
}

fn worst(die: Die) -> i64 {
    die(20).min(die(20))
}

#[test]
fn what_does_not_count_changes_nothing() {
    let unchanged = ["", "is = 'blessed'", "is = 'guided'", "is = 'helped'", "foe_is = 'exhaustion 2'"];
    defends_like(&unchanged, |die| attack(die(20), 5, 15));
    defends_like(&["is = 'dodging', foe_is = 'blinded', order = { advantage = true }"], |die| attack(die(20), 5, 15));
    casts_like(&["", "is = 'blessed'", "order = { ability = 'wis', cover = 'half' }"], |die| save(die(20), 1));
    casts_like(&["orc = { features = ['magic-resistance'] }, order = { magical = false }"], |die| save(die(20), 1));
}

#[test]
fn cover_adds_to_armor_and_to_dexterity_saves() {
    defends_like(&["order = { cover = 'half' }"], |die| attack(die(20), 5, 17));
    defends_like(&["order = { cover = 'three_quarters' }"], |die| attack(die(20), 5, 20));
    casts_like(&["order = { cover = 'half' }"], |die| save(die(20), 3));
    casts_like(&["order = { cover = 'three_quarters' }"], |die| save(die(20), 6));
}

#[test]
fn what_hinders_the_attacker_helps_the_defender() {
    let heroes = ["is = 'invisible'", "is = 'dodging'", "is = 'prone', order = { within_5ft = false }"];
    let foes = ["blinded", "frightened", "poisoned", "prone", "restrained", "exhaustion 3"]
        .map(|state| format!("foe_is = '{state}'"));
    let others = ["order = { long_range = true }", "edition = 2024, hero = { features = ['lucky'] }, boon = 'lucky'"];
    for setups in [&heroes[..], &foes.each_ref().map(String::as_str), &others] {
        defends_like(setups, |die| attack(worst(die), 5, 15));
    }
}

#[test]
fn what_helps_the_attacker_hinders_the_defender() {
    let heroes = ["blinded", "restrained", "stunned", "reckless", "prone"].map(|state| format!("is = '{state}'"));
    let others = [
        "foe_is = 'invisible'",
        "foe_is = 'invisible', is = 'dodging'",
        "order = { pack_tactics = true }",
        "is = 'paralyzed', order = { within_5ft = false }",
    ];
    for setups in [&heroes.each_ref().map(String::as_str)[..], &others] {
        defends_like(setups, |die| attack(best(die), 5, 15));
    }
    defends_like(&["is = 'petrified'"], |die| attack(best(die), 5, 15) / 2);
}

#[test]
fn any_hit_on_the_helpless_is_critical_and_none_on_adamantine() {
    defends_like(&["is = 'paralyzed'", "is = 'unconscious'"], |die| attack(best(die), 5, 15).min(9) * 2);
    defends_like(&["hero = { features = ['adamantine'] }"], |die| attack(die(20), 5, 15).min(9));
}

#[test]
fn a_monsters_blessing_bane_and_exhaustion_are_mirrored() {
    defends_like(&["foe_is = 'blessed'"], |die| attack(die(20), 5 + die(4), 15));
    defends_like(&["foe_is = 'baned'"], |die| attack(die(20), 5 - die(4), 15));
    defends_like(&["edition = 2024, foe_is = 'exhaustion 2'"], |die| attack(die(20), 1, 15));
    casts_like(&["foe_is = 'blessed'"], |die| save(die(20), 1 + die(4)));
    casts_like(&["foe_is = 'baned'"], |die| save(die(20), 1 - die(4)));
    casts_like(&["edition = 2024, foe_is = 'exhaustion 2'"], |die| save(die(20), -3));
}

#[test]
fn reactions_that_raise_armor() {
    defends_like(&["hero = { features = ['shield'] }"], |die| attack(die(20), 5, 20));
    for edition in [2014, 2024] {
        let with = |feature| format!("edition = {edition}, hero = {{ features = ['{feature}'] }}");
        defends_like(&[&with("defensive-duelist")], |die| attack(die(20), 5, 17));
        defends_like(&[&with("cutting-words")], |die| attack(die(20), 5 - die(6), 15));
    }
}

#[test]
fn reactions_that_bring_a_new_die() {
    let again_if_it_hits = |die: Die| {
        let face = die(20);
        attack(if attack(face, 5, 15) > 0 { face.min(die(20)) } else { face }, 5, 15)
    };
    defends_like(&["hero = { features = ['lucky'] }", "hero = { features = ['silvery-barbs'] }"], again_if_it_hits);
    casts_like(&["hero = { features = ['silvery-barbs'] }"], |die| {
        let face = die(20);
        save(if face + 1 >= 13 { face.min(die(20)) } else { face }, 1)
    });
}

#[test]
fn reactions_that_lessen_damage() {
    defends_like(&["hero = { features = ['uncanny-dodge'] }"], |die| attack(die(20), 5, 15) / 2);
    let monk = "hero = { features = ['deflect'], level = 3, dexterity = 2 }";
    let setups = [format!("{monk}, order = {{ action = 'Bow', damage = '9' }}"), format!("{monk}, edition = 2024")];
    defends_like(&setups.each_ref().map(String::as_str), |die| (attack(die(20), 5, 15) - die(10) - 5).max(0));
}

#[test]
fn a_targets_edge_on_its_save_is_the_casters_the_other_way() {
    casts_like(&["orc = { features = ['magic-resistance'] }", "foe_is = 'dodging'"], |die| save(best(die), 1));
    casts_like(&["foe_is = 'restrained'", "foe_is = 'exhaustion 3'"], |die| save(worst(die), 1));
    casts_like(&["foe_is = 'paralyzed'", "foe_is = 'stunned'", "foe_is = 'unconscious'"], |_| 20);
    casts_like(&["foe_is = 'petrified'"], |_| 10);
    casts_like(&["orc = { features = ['evasion'] }"], |die| save(die(20), 1) - 10);
}

#[test]
fn the_last_blow_on_the_undead_is_their_constitution_save() {
    let zombie = "orc = { current_hp = 8, features = ['undead-fortitude'] }";
    let blow = |_: &Value| keys("type = 'damage', by = 'Ana', target = 'Orc', amount = '8'");
    assert_eq!(at_the_table(zombie, "Orc", blow), ordinary(|die| if die(20) + 1 >= 5 + 8 { HP - 1 } else { HP }));
}

#[test]
fn a_heros_boons_count_as_the_table_says() {
    let counted = ["counts_as = 'saves_and_attacks', is = 'blessed'", "counts_as = 'ability_checks', is = 'guided'"];
    defends_like(&counted, |die| attack(die(20), 5 - die(4), 15));
    casts_like(&counted, |die| save(die(20), 1 - die(4)));
    casts_like(&["counts_as = 'saves_and_attacks', is = 'helped'"], |die| save(worst(die), 1));
    defends_like(&["counts_as = 'ability_checks', is = 'helped'"], |die| attack(worst(die), 5, 15));
    defends_like(&["counts_as = 'saves_and_attacks', is = 'helped'"], |die| attack(die(20), 5, 15));
}
