//! `buckler odds`, through the binary.

use std::process::{Command, Output};

use serde_json::{Value, json};

fn command(words: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_buckler"));
    command.arg("odds").args(words.split(' ')).env("NO_COLOR", "1");
    command
}

fn run(words: &str) -> Output {
    command(words).output().unwrap()
}

/// Checks the figures at some JSON pointers.
fn has(words: &str, figures: &[(&str, Value)]) {
    let output = run(&format!("{words} --json"));
    let answer: Value = serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{words}: {output:?}"));
    for (pointer, figure) in figures {
        assert_eq!(answer.pointer(pointer), Some(figure), "{words}: {pointer}");
    }
}

#[test]
fn dice_give_their_weights_and_their_remainder() {
    has("dice 2d2-3", &[("/weights", json!({ "-1": "1", "0": "2", "1": "1" })), ("/denominator", json!("4"))]);
    has("dice 1d6! --depth 1 --at-least 7", &[("/remainder", json!("1/36")), ("/at_least", json!("1/6"))]);
}

#[test]
fn the_terminal_gets_a_bar_for_each_total() {
    let said = String::from_utf8(run("dice 2d2").stdout).unwrap();
    let bars: Vec<_> = said.lines().filter(|line| line.contains('│')).map(|line| line.matches('█').count()).collect();
    assert_eq!((said.lines().next(), bars), (Some("2d2: mean 3, median 3, from 2 to 4."), vec![22, 44, 22]));
}

#[test]
fn an_unfair_rule_set_stands_beside_ordinary_5e() {
    let kinder = |points| ("/verdict", json!(format!("{points} points kinder to the player")));
    has(
        "defense --rules ua --ac 17 --attack 3",
        &[("/hit", json!("3/10")), ("/classic/hit", json!("7/20")), kinder(5)],
    );
    has("saving-attack --rules ua --dc 13 --save 1", &[("/landed", json!("7/10")), kinder(15)]);
}

#[test]
fn rounds_add_up_and_each_has_its_chance_of_being_down() {
    let figures =
        [("/mean_damage", json!("15/2")), ("/down_by_round", json!(["0", "1/4", "1/2"])), ("/down", json!("1/2"))];
    has("defense --ac 16 --attack 5 --damage 5 --hp 10 --rounds 3", &figures);
}

#[test]
fn settings_that_change_the_odds_are_left_out_of_ordinary_5e() {
    let blessed = "defense --ac 16 --attack 5 --condition blessed --rolls-count-as saves_and_attacks";
    has(blessed, &[("/hit", json!("3/8")), ("/classic/hit", json!("1/2"))]);
    has("defense --ac 16 --attack 5 --portent 15", &[("/hit", json!("0")), ("/classic/hit", json!("1"))]);
    has("defense --ac 16 --attack 5 --portent 15 --invert", &[("/verdict", json!("the same odds"))]);
    let verdict = json!("the same chance to land, but 0.71 more damage on average");
    has("saving-attack --dc 15 --save 2 --damage 8d6 --half --massive-damage", &[("/verdict", verdict)]);
}

#[test]
fn monsters_and_spells_come_from_the_bestiary() {
    // A beak for 1d10+5 and claws for 2d8+5, each of which hits 11 times in 20 and crits once.
    has("defense --ac 17 --monster owlbear", &[("/mean_damage", json!("71/5"))]);
    has("defense --ac 17 --monster orc --action javelin --resist piercing", &[("/hit", json!("9/20"))]);
    has("saving-attack --dc 15 --spell fireball --monster fire-elemental", &[("/mean_damage", json!("0"))]);
    has("saving-attack --dc 15 --spell hold-person --monster orc", &[("/landed", json!("7/10"))]);
}

#[test]
fn heroes_monsters_and_settings_come_from_a_fight_file() {
    // Isolde has AC 13 and Shield, and the file's monsters deal average damage: 9, or 18 on a critical hit.
    let fight = "--fight samples/ambush-at-the-ford.toml --hero isolde";
    has(&format!("defense {fight} --monster Orc"), &[("/hit", json!("2/5")), ("/mean_damage", json!("81/20"))]);
    has(&format!("saving-attack {fight} --monster goblin --spell acid-splash"), &[("/landed", json!("11/20"))]);
}

#[test]
fn stonetop_gives_readiness_and_the_hp_that_it_saves() {
    let readiness = json!({ "0": "5/18", "2": "4/9", "4": "5/18" });
    has("stonetop --con 1 --shield --damage 5 --armor 1", &[("/readiness", readiness), ("/hp_saved", json!("13/9"))]);
}

#[test]
fn a_stonetop_fight_gives_the_defender_and_the_attack() {
    // Gethin is a Guardian, so he always holds enough to halve one d6+1 before his 2 armor.
    let words = "stonetop --fight samples/the-mill-door.toml --hero Gethin --monster";
    let asked = command(words).args(["marsh hound", "--json"]).output().unwrap();
    let answer: Value = serde_json::from_slice(&asked.stdout).unwrap();
    assert_eq!((&answer["readiness"]["5"], &answer["hp_saved"]), (&json!("5/18"), &json!("11/6")));
}

#[test]
fn a_bad_question_is_refused_with_its_cause() {
    for (words, cause) in [
        ("dice 300d1000*300d1000*300d1000", "the limit is 3 billion"),
        ("defense --ac 17 --attack 5 --damage 100d100 --attacks 1000", "too large"),
        ("defense --ac 17 --attack 5 --hp 0", "1..=1000000"),
        ("defense --ac 17 --monster gobbin", "Goblin"),
        ("defense --fight samples/the-mill-door.toml --hero Gethin --attack 5", "needs a 5e fight"),
        ("defense --fight samples/ambush-at-the-ford.toml --hero Isold --attack 5", "Isolde"),
        ("saving-attack --fight samples/ambush-at-the-ford.toml --hero Tamsin --save 1", "Tamsin has no save DC"),
        ("defense --ac 17 --monster orc --action bite", "it has Greataxe, Javelin"),
        ("saving-attack --dc 13 --save 1 --spell fire-bolt", "calls for no save"),
    ] {
        let output = run(words);
        assert!(matches!(output.status.code(), Some(1 | 2)) && output.stdout.is_empty(), "{words}");
        assert!(String::from_utf8_lossy(&output.stderr).contains(cause), "{output:?}");
    }
}
