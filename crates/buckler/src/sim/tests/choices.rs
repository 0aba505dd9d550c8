//! What the policy does with a turn.

use serde_json::{Value, json};

use super::{fighter, setup};
use crate::sim::*;

/// The names of all that the first hero used, in twenty fights.
fn used(heroes: Value, monsters: Value) -> Vec<String> {
    used_in(json!({ "heroes": heroes, "monsters": monsters }))
}

fn used_in(fight: Value) -> Vec<String> {
    let plan = Plan::new(&setup(&fight.to_string())).unwrap();
    let all = Census::take(&plan, 20, &Runner::new(1, 1)).used_by(&plan, &plan.cast[0]);
    all.into_iter().map(|(ability, _)| plan.lineup.rulebook.definition(ability).name.clone()).collect()
}

fn has(used: &[String], name: &str) -> bool {
    used.iter().any(|it| it == name)
}

#[test]
fn a_druid_takes_a_form_and_fights_in_it() {
    let druid = json!([{ "name": "Ana", "classes": { "druid": 2 }, "weapons": ["club"] }]);
    let used = used(druid, json!([fighter("Orc", 40, 0, "1d4")]));
    assert!(has(&used, "Wild Shape") && has(&used, "Bite"), "{used:?}");
}

#[test]
fn a_brute_is_made_a_frog_and_left_for_last() {
    let wizard =
        json!({ "name": "Ana", "ac": 10, "hp": 500, "spell_dc": 30, "initiative": 40, "spells": ["Polymorph"] });
    let fight = json!({
        "heroes": [wizard, fighter("Bo", 500, 0, "5")],
        "monsters": [fighter("Brute", 200, 0, "50"), { "name": "Post", "ac": 10, "hp": 100 }],
        "simulation": { "party_tactics": "likely", "round_limit": 5 },
    });
    let rows = super::report(fight, 20).combatants;
    assert!(rows[2].dealt == 0.0 && rows[2].taken == 0.0 && rows[3].taken > 10.0, "{rows:?}");
}

#[test]
fn a_hero_struggles_only_against_a_hold_that_costs_more_than_a_turn() {
    let against = |hold: Value| {
        let grab = json!({ "name": "Grab", "kind": "action", "targets": 1, "then": [{ "apply": hold }] });
        let blob = json!({ "name": "Blob", "hp": 60, "initiative": 40, "features": ["Grab"] });
        let fight = json!({ "abilities": [grab], "heroes": [fighter("Ana", 99, 0, "5")], "monsters": [blob] });
        has(&used_in(fight), "Escape")
    };
    let hold = |damage| {
        let squeeze = json!({ "on": "turn_start", "then": [{ "damage": damage }] });
        json!({ "conditions": ["grappled"], "escape": { "dc": 10 }, "triggers": [squeeze] })
    };
    assert_eq!([against(hold("1")), against(hold("20"))], [false, true]);
}

#[test]
fn fire_is_chosen_against_a_troll_and_not_against_an_ogre() {
    let attack = |name, damage| json!({ "name": name, "bonus": 9, "damage": damage });
    let attacks = [attack("Sword", "12[slashing]"), attack("Torch", "8[fire]")];
    let hero = json!([{ "name": "Ana", "ac": 30, "hp": 99, "attacks": attacks }]);
    assert_eq!(used(hero.clone(), json!([{ "from": "troll" }])), ["Torch"]);
    assert_eq!(used(hero, json!([{ "from": "ogre" }])), ["Sword"]);
}

#[test]
fn a_buff_is_cast_in_a_long_fight_and_not_in_one_that_is_nearly_won() {
    let mut cleric = fighter("Ana", 99, 0, "5");
    cleric["spells"] = json!(["Bless"]);
    let party = json!([cleric, fighter("Bo", 99, 0, "10"), fighter("Cy", 99, 0, "10")]);
    let blesses = |hp| has(&used(party.clone(), json!([fighter("Orc", hp, 0, "1")])), "Bless");
    assert_eq!([blesses(20), blesses(200)], [false, true]);
}

#[test]
fn sleep_is_kept_for_foes_whom_it_can_put_to_sleep() {
    let mut wizard = fighter("Ana", 99, 0, "1");
    wizard["spells"] = json!(["Sleep"]);
    let sleeps = |hp| {
        let fight =
            json!({ "heroes": [wizard], "monsters": [fighter("Orc", hp, 0, "9")], "simulation": { "round_limit": 3 } });
        has(&used_in(fight), "Sleep")
    };
    assert_eq!([sleeps(60), sleeps(15)], [false, true]);
}

#[test]
fn a_lone_bard_does_not_inspire_herself() {
    let bard = json!({ "name": "Ana", "classes": { "bard": 3 }, "scores": { "cha": 16 }, "weapons": ["rapier"] });
    let inspires = |party| has(&used(party, json!([fighter("Orc", 99, 0, "1")])), "Bardic Inspiration");
    assert_eq!([inspires(json!([bard])), inspires(json!([bard, fighter("Bo", 99, 0, "5")]))], [false, true]);
}

#[test]
fn a_spell_that_recharges_is_cast_only_by_its_action() {
    let fight =
        json!({ "edition": 2024, "heroes": [fighter("Ana", 900, 0, "1")], "monsters": [{ "from": "ice devil" }] });
    let told = super::told(fight);
    let count = |words| told.matches(words).count();
    assert!((1..=count("Ice Wall recharges") + 1).contains(&count("casts Wall of Ice")), "{told}");
}
