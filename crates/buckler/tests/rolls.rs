//! `roll`, `defense`, `saving-attack`, `check` and `audit`, through the binary.

use std::process::{Command, Output};

use serde_json::{Value, json};

fn run(words: &str) -> Output {
    Command::new(env!("CARGO_BIN_EXE_buckler")).args(words.split(' ')).env("NO_COLOR", "1").output().unwrap()
}

fn said(words: &str) -> String {
    String::from_utf8(run(words).stdout).unwrap().trim_end().to_owned()
}

fn answer(words: &str) -> Value {
    serde_json::from_str(&said(&format!("{words} --json"))).unwrap_or_else(|_| panic!("{:?}", run(words)))
}

#[test]
fn each_roll_shows_its_sum_and_what_it_means() {
    for (words, line) in [
        ("roll 4d6kh3 --dice 1,5,3,6", "4d6kh3 (5, 3, 6; dropped 1) = 14"),
        ("roll -1d4 --dice 3", "-1d4 (3) = -3"),
        (
            "roll 1d8+3[slashing]+1d6[fire] --crit --dice 1,2,3,4",
            "2d8 (1, 2) + 3 [slashing] + 2d6 (3, 4) [fire] = 13 (6 slashing, 7 fire)",
        ),
        ("defense --ac 17 --attack +5 --dice 10", "Defense: d20 (10) + 17 = 27 against DC 27. Avoided."),
        (
            "defense --ac 17 --attack 5 --attacker-advantage --dice 13,5",
            "Defense: d20 (5; dropped 13) + 17 = 22 against DC 27. Hit.",
        ),
        (
            "defense --ac 30 --attack -1 --crit-on 19 --dice 2",
            "Defense: d20 (2) + 30 = 32 against DC 21. Critical hit!",
        ),
        ("defense --ac 12 --attack 5 --portent 3 --invert", "Defense: foretold 18 + 12 = 30 against DC 27. Avoided."),
        ("defense --ac 17 --attack 5 --rules classic --dice 12", "Attack: d20 (12) + 5 = 17 against AC 17. Hit."),
        (
            "check --passive 9 --bonus 6 --rules small --dice 20",
            "Check: d20 (20) - 1 = 19 against DC 18. The hero succeeds.",
        ),
        ("check --contest 5 --bonus 3 --dice 10,9", "Contest: 2d20 (10, 9) + 5 = 24 against DC 25. One short: a tie."),
    ] {
        assert_eq!(said(words), line);
    }
}

#[test]
fn a_saving_attack_rolls_damage_once_and_extra_dice_for_each_critical() {
    let words =
        "saving-attack --dc 13 --save 1 --save 1,1,1 --damage 1d6+1 --half --massive-damage --dice 10,20,1,9,4,6";
    let rolled = answer(words);
    let results = rolled["targets"].as_array().unwrap().iter().map(|it| json!([it["outcome"], it["damage"]]));
    assert_eq!(
        results.collect::<Value>(),
        json!([["landed", 5], ["critical_hit", 11], ["critical_fail", 0], ["resisted", 2]])
    );
    assert_eq!((&rolled["modifier"], &rolled["targets"][0]["dc"]), (&json!(13), &json!(23)));
}

#[test]
fn damage_that_reaches_nobody_may_be_left_unrolled() {
    for dice in ["2", "2,6"] {
        assert_eq!(
            answer(&format!("saving-attack --dc 13 --save 1 --damage 1d6 --dice {dice}"))["targets"][0]["damage"],
            0
        );
    }
}

#[test]
fn a_seed_rolls_the_same_dice_again() {
    assert_eq!(said("roll 20d20 --seed 7"), said("roll 20d20 --seed 7"));
    assert_ne!(said("roll 20d20 --seed 7"), said("roll 20d20 --seed 8"));
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    for (words, cause) in [
        ("roll 2d6+", "end too soon"),
        ("roll 1001d6", "1,000"),
        ("roll 2d6 --dice 3", "too few dice"),
        ("roll 1d6 --dice 3,4", "too many dice"),
        ("defense --ac 17 --attack 5 --dice 21", "a d20 has no face 21"),
        ("defense --ac 17 --attack 5 --portent 21", "1..=20"),
        ("defense --ac 17 --attack 5 --invert", "--portent"),
        ("saving-attack --dc 13 --save 1 --damage 8d", "number of sides"),
    ] {
        let output = run(words);
        assert!(matches!(output.status.code(), Some(1 | 2)) && output.stdout.is_empty(), "{words}");
        assert!(String::from_utf8_lossy(&output.stderr).contains(cause), "{output:?}");
    }
}

#[test]
fn an_unfair_rule_set_rolls_with_a_warning() {
    let output = run("defense --ac 17 --attack 5 --rules ua");
    assert!(output.status.success() && String::from_utf8_lossy(&output.stderr).contains("5 points kinder"));
}

#[test]
fn the_audit_fails_an_unfair_rule_set_and_says_what_mends_it() {
    let unfair = run("audit --rules ua --json");
    let report: Value = serde_json::from_slice(&unfair.stdout).unwrap();
    assert_eq!((unfair.status.code(), &report["mend"]), (Some(1), &json!("small")));
    assert!(String::from_utf8_lossy(&unfair.stderr).contains("against 14 + the save bonus"));
    assert!(run("audit --rules small").status.success());
}

#[test]
fn an_unfair_audit_fails_even_if_no_one_reads_it() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let audit = Command::new(env!("CARGO_BIN_EXE_buckler")).args(["audit", "--rules", "ua"]).stdout(writer).output();
    assert_eq!(audit.unwrap().status.code(), Some(1));
}
