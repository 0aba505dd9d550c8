mod advice;
mod choices;
mod live_table;

use serde_json::{Value, json};

use super::*;
use crate::fight::Fight;
use crate::games::fifth::Options;

const REFERENCE: &str = include_str!("../../../samples/four-against-six-orcs.toml");

fn setup(text: &str) -> Setup {
    Setup::of(&Fight::read(text, Options::default()).unwrap().opening).unwrap()
}

fn report_of(setup: &Setup, fights: u64) -> Report {
    let plan = Plan::new(setup).unwrap();
    Report::new(&plan, &Runner::new(1, 1).run(&plan, 0..fights))
}

fn report(fight: Value, fights: u64) -> Report {
    report_of(&setup(&fight.to_string()), fights)
}

/// Someone who acts in the order of `initiative`, and hits on anything but a 1.
fn fighter(name: &str, hp: i32, initiative: i32, damage: &str) -> Value {
    json!({ "name": name, "ac": 10, "hp": hp, "initiative": initiative, "attacks": [{ "bonus": 50, "damage": damage }] })
}

fn told(fight: Value) -> String {
    let plan = Plan::new(&setup(&fight.to_string())).unwrap();
    let replay = Replay::new(&plan, 1, &Tally::new(&plan), Which::Number(1));
    replay.log.into_iter().flat_map(|passage| passage.lines).collect::<Vec<_>>().join("\n")
}

#[test]
fn a_duel_comes_out_as_its_exact_answer() {
    let duelist = |name, ac, initiative, bonus| json!({ "name": name, "ac": ac, "hp": 1, "initiative": initiative, "attacks": [{ "bonus": bonus, "damage": "1" }] });
    let wins = report(json!({ "heroes": [duelist("Ana", 17, 30, 0)], "monsters": [duelist("Imp", 16, 0, 5)] }), 50_000);
    let (exact, Chance { low, high, .. }) = (0.25 / (1.0 - 0.75 * 0.55), wins.chances.intervals.party_wins);
    assert!((low..high).contains(&exact) && high - low < 0.01, "{low} to {high}");
}

#[test]
fn a_seed_gives_one_answer_on_any_number_of_threads() {
    let plan = Plan::new(&setup(REFERENCE)).unwrap();
    let [one, three, other] =
        [(7, 1), (7, 3), (8, 1)].map(|(seed, threads)| Runner::new(seed, threads).run(&plan, 0..1500));
    assert_eq!(one, three);
    assert_ne!(one, other);
}

#[test]
fn fair_rule_sets_play_the_very_same_fights_and_the_unearthed_arcana_numbers_do_not() {
    let fight = setup(&format!("{}[[monsters]]\nfrom = \"mage\"\n[[monsters]]\nfrom = \"troll\"", PARTIES[1].text));
    let under = |rules: &str| json!(report_of(&rules.parse::<Variant>().unwrap().of(&fight), 500));
    assert_eq!(under("classic"), under("active"));
    assert_eq!(under("classic+massive-damage"), under("small+massive-damage"));
    assert_ne!(under("classic"), under("classic+massive-damage"));
    assert!(under("ua")["party_wins"].as_f64() > under("classic")["party_wins"].as_f64());
}

#[test]
fn wilsons_interval_has_its_textbook_ends() {
    let ends =
        |times, fights| [Chance::of(times, fights).low, Chance::of(times, fights).high].map(|end| (end * 1e4).round());
    assert_eq!([ends(50, 100), ends(0, 100), ends(10, 10)], [[4038.0, 5962.0], [0.0, 370.0], [7225.0, 10_000.0]]);
}

#[test]
fn each_tactic_picks_its_own_foe() {
    let taken = |tactics: &str| {
        let monsters = [fighter("Weak", 100, 0, "0"), fighter("Strong", 200, 0, "0")];
        let simulation = json!({ "party_tactics": tactics, "round_limit": 10 });
        let report = report(
            json!({ "heroes": [fighter("Ana", 9, 0, "1")], "monsters": monsters, "simulation": simulation }),
            200,
        );
        [1, 2].map(|row| report.combatants[row].taken.round())
    };
    assert_eq!([taken("focus")[1], taken("spread")[0]], [0.0, 0.0]);
    assert_eq!(taken("random"), [5.0, 5.0]);
}

#[test]
fn an_area_catches_as_many_as_its_size_or_the_file_says() {
    let dealt = |simulation: Value| {
        let blast = json!({ "name": "Blast", "damage": "1", "area": { "shape": "cone", "feet": 30 } });
        let hero = json!({ "name": "Ana", "ac": 10, "hp": 9, "actions": [blast] });
        let monsters = [json!({ "name": "Post", "hp": 9, "count": 8 })];
        report(json!({ "heroes": [hero], "monsters": monsters, "simulation": simulation }), 1).combatants[0].dealt
    };
    assert_eq!([dealt(json!({ "round_limit": 1 })), dealt(json!({ "round_limit": 1, "area_targets": 5 }))], [3.0, 5.0]);
}

#[test]
fn a_fight_in_which_no_one_can_be_hurt_is_a_draw_that_says_why() {
    let ghost = json!({ "name": "Ghost", "hp": 5, "immunities": ["fire"] });
    let report = report(json!({ "heroes": [fighter("Ana", 9, 0, "1d6[fire]")], "monsters": [ghost] }), 1000);
    assert_eq!((report.chances.draw, report.chances.mean_rounds), (1.0, 100.0));
    assert!(report.explanation.unwrap().contains("No one in this fight can be hurt"));
}

#[test]
fn a_fight_needs_someone_up_on_each_side() {
    let refusal = |fight: Value| Plan::new(&setup(&fight.to_string())).err();
    let (ana, fallen) = (fighter("Ana", 9, 0, "1"), json!({ "name": "Orc", "hp": 5, "current_hp": 0 }));
    assert_eq!(refusal(json!({ "heroes": [ana] })), Some(Unplayable::NoMonsters));
    assert_eq!(refusal(json!({ "monsters": [ana] })), Some(Unplayable::NoHeroes));
    assert_eq!(refusal(json!({ "heroes": [ana], "monsters": [fallen] })), Some(Unplayable::Over("monster")));
}

#[test]
fn a_healer_raises_the_fallen_until_the_slots_run_out() {
    let healer = json!({ "name": "Bo", "ac": 10, "hp": 999, "spell_dc": 13, "slots": [2], "spells": ["Healing Word"] });
    let fight = json!({ "heroes": [fighter("Ana", 60, 0, "0"), healer], "monsters": [fighter("Ogre", 9, 50, "60")] });
    assert_eq!(told(fight).matches("Bo casts Healing Word at level 1. Ana regains").count(), 2);
}

#[test]
fn legendary_resistance_turns_aside_as_many_spells_as_it_has_uses() {
    let caster = json!({ "name": "Bo", "ac": 10, "hp": 9, "spell_dc": 99, "slots": [0, 4], "spells": ["Hold Person"] });
    let chief = json!({ "name": "Chief", "hp": 900, "legendary_resistance": 2 });
    let log = told(
        json!({ "heroes": [caster, fighter("Ana", 9, -50, "1")], "monsters": [chief], "simulation": { "round_limit": 3 } }),
    );
    assert_eq!(
        (log.matches("uses Legendary Resistance").count(), log.matches("Chief is paralyzed").count()),
        (2, 1),
        "{log}"
    );
}

#[test]
fn a_condition_lasts_as_long_as_its_action_says() {
    let blows = |until: Value| {
        let gaze = json!({ "name": "Gaze", "per_day": 1, "save": { "ability": "wis", "dc": 99, "conditions": ["stunned"], "until": until } });
        let monsters = [json!({ "name": "Eye", "hp": 999, "initiative": 50, "actions": [gaze] })];
        let fight =
            json!({ "heroes": [fighter("Ana", 9, 0, "1")], "monsters": monsters, "simulation": { "round_limit": 5 } });
        told(fight).lines().filter(|line| line.contains("Ana") && line.contains("Attack")).count()
    };
    let ends =
        [json!("target_turn_starts"), json!("target_turn_ends"), json!("user_turn_ends"), json!({ "rounds": 3 })];
    assert_eq!(ends.map(blows), [5, 4, 4, 2]);
}

#[test]
fn tuning_finds_the_last_count_under_the_limit() {
    let fight = setup(REFERENCE);
    let tuning = Tuning::search(&fight, "orc", 0.05, 1000, &Runner::new(1, 1)).unwrap();
    let wipe = |count| report_of(&fight.with_count("Orc", count), 1000).chances.wipe;
    assert!(wipe(tuning.count) < 0.05 && wipe(tuning.count + 1) > 0.05, "{tuning:?}");
    assert!(fight.monster_called("ork").unwrap_err().to_string().contains("did you mean \"Orc\""));
}

#[test]
fn the_worst_fight_is_a_wipe_and_a_typical_one_is_won() {
    let plan = Plan::new(&setup(REFERENCE)).unwrap();
    let tally = Runner::new(3, 1).run(&plan, 0..500);
    let outcomes = [Which::Worst, Which::Typical].map(|which| Replay::new(&plan, 3, &tally, which).outcome);
    assert_eq!(outcomes, [play::Outcome::Wipe, play::Outcome::Win]);
}

#[test]
fn a_stopped_run_gives_what_it_has_gathered() {
    let runner = Runner::new(1, 1);
    runner.stop();
    assert_eq!(runner.run(&Plan::new(&setup(REFERENCE)).unwrap(), 0..u64::MAX / 2).fights, 1);
}

#[test]
fn the_report_names_what_it_did_not_play() {
    let gaze = json!({ "name": "Gaze", "by_hand": "It turns heads." });
    let burn = json!({ "name": "Burn", "then": [{ "damage": 5 }], "by_hand": "It lights fires." });
    let mut imp = fighter("Imp", 9, 0, "1");
    imp["abilities"] = json!([gaze, burn]);
    let gaps = report(json!({ "heroes": [fighter("Ana", 9, 0, "1")], "monsters": [imp] }), 1).not_modelled;
    let [Gap { who, what }] = &gaps[..] else { panic!("{gaps:?}") };
    assert_eq!((who.as_str(), what.join(", ").as_str()), ("Imp", "Gaze, part of Burn"));
}

#[test]
fn every_built_in_monster_can_be_fought_by_an_example_party() {
    for edition in buckler_rules::d20::Edition::ALL {
        let parties = PARTIES.each_ref().map(|party| setup(&format!("edition = {edition}\n{}", party.text)));
        for (monster, party) in buckler_statblock::bestiary::monsters(*edition).zip(parties.iter().cycle()) {
            let mut fight = setup(&json!({ "edition": edition, "monsters": [{ "from": monster.name }] }).to_string());
            fight.take_heroes_from(party.clone()).unwrap();
            let report = report_of(&fight, 2);
            assert!(report.chances.draw < 1.0, "{} ({edition}): {:?}", monster.name, report.explanation);
        }
    }
}
