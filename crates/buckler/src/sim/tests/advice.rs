//! Ties, ranks, the range, the causes and a whole day.

use serde_json::{Value, json};

use super::{REFERENCE, fighter, report, report_of, setup};
use crate::sim::*;

fn with(mut listing: Value, more: Value) -> Value {
    listing.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    listing
}

fn advised(setup: &Setup, fights: u64, threads: usize) -> (Report, Advice) {
    let (plan, runner, mut advice) = (Plan::new(setup).unwrap(), Runner::new(1, threads), Advice::default());
    let report = Report::new(&plan, &runner.run(&plan, 0..fights));
    advice.find_range(setup, &plan, &report, &runner).unwrap();
    advice.find_causes(setup, &plan, &report, 0.05, &runner);
    (report, advice)
}

fn day(heroes: Value, fights: &[Value], rest: Rest) -> Setup {
    let mut day = Setup { rest, ..setup(&json!({ "heroes": heroes, "monsters": [fights[0]] }).to_string()) };
    let later = fights[1..].iter().map(|it| ("Later".into(), setup(&json!({ "monsters": [it] }).to_string())));
    day.go_on_to("First".into(), later.collect()).unwrap();
    day
}

fn left(stage: &Stage, name: &str) -> f64 {
    stage.left[0].resources.iter().find(|it| it.name == name).unwrap().left
}

#[test]
fn twins_are_hit_as_often_as_each_other_by_blows_and_by_areas() {
    let blast = json!({ "name": "Blast", "damage": "1", "area": { "shape": "line", "feet": 30 } });
    for monster in [fighter("Orc", 99, 0, "1"), json!({ "name": "Eye", "hp": 99, "actions": [blast] })] {
        for tactics in ["focus", "spread", "likely"] {
            let simulation = json!({ "monster_tactics": tactics, "round_limit": 1 });
            let heroes = [fighter("Ana", 9, 0, "1"), fighter("Bo", 9, 0, "1")];
            let rows =
                report(json!({ "heroes": heroes, "monsters": [monster], "simulation": simulation }), 1000).combatants;
            assert!(rows[0].taken > 0.4 && rows[1].taken > 0.4, "{tactics}: {rows:?}");
        }
    }
}

#[test]
fn likely_monsters_hit_the_front_three_times_as_often_and_a_front_rank_shields_the_back() {
    let ranked = |name, hp, rank| with(fighter(name, hp, 0, "1"), json!({ "rank": rank }));
    let fight = json!({
        "heroes": [ranked("Ana", 99, "front"), ranked("Bo", 50, "back")],
        "monsters": [ranked("Guard", 99, "front"), with(ranked("Priest", 50, "back"), json!({ "attacks": [] }))],
        "simulation": { "party_tactics": "likely", "monster_tactics": "likely", "round_limit": 10 },
    });
    let taken: Vec<_> = report(fight, 300).combatants.iter().map(|row| row.taken).collect();
    assert!((2.6..3.4).contains(&(taken[0] / taken[1])), "{taken:?}");
    assert!(taken[2] > 9.0 && taken[3] > 9.0, "Ana reaches only the guard, and Bo the weaker priest: {taken:?}");
}

#[test]
fn the_book_measures_a_fight_by_its_edition() {
    let measure = |edition: u32, level: usize, from: &str, count: u32| {
        let text =
            format!("edition = {edition}\n{}[[monsters]]\nfrom = '{from}'\ncount = {count}", PARTIES[level].text);
        let it = report_of(&setup(&text), 1).difficulty;
        (it.xp, it.adjusted_xp, it.label)
    };
    assert_eq!(measure(2014, 1, "troll", 2), (3600, 5400, "deadly"));
    assert_eq!(measure(2024, 1, "troll", 2), (3600, 3600, "high"));
    assert_eq!(measure(2014, 0, "goblin", 3), (150, 300, "hard"));
    assert_eq!(measure(2014, 2, "ogre", 1), (450, 450, "trivial"));
}

#[test]
fn a_breath_is_named_as_the_danger_and_its_size_moves_the_answer() {
    let breath = json!({ "name": "Breath", "damage": "6d6", "per_day": 1, "area": { "shape": "cone", "feet": 20 } });
    let drake = with(fighter("Drake", 40, 50, "2"), json!({ "actions": [breath] }));
    let heroes = ["Ana", "Bo", "Cy", "Di"].map(|name| fighter(name, 20, 0, "2"));
    let fight = json!({ "heroes": heroes, "monsters": [fighter("Rat", 4, 0, "1"), drake] });
    let (report, advice) = advised(&setup(&fight.to_string()), 300, 1);
    let (range, danger) = (advice.range.as_ref().unwrap(), advice.danger.as_ref().unwrap());
    let [few, all] = &range.by_areas[..] else { panic!("{range:?}") };
    assert_eq!((few.targets, all.targets, &*danger.monster, &*danger.ability), (1, 4, "Drake", "Breath"));
    assert!(all.chances.wipe > few.chances.wipe + 0.3, "{range:?}");
    assert!(advice.summary(&report).contains("how many an area catches"));
}

#[test]
fn the_smallest_change_comes_under_the_limit_on_any_number_of_threads() {
    let fight = setup(REFERENCE);
    let [(_, one), (_, two)] = [1, 2].map(|threads| advised(&fight, 600, threads));
    assert_eq!(json!(one), json!(two));
    let changes = one.danger.unwrap().changes;
    assert!(changes.is_sorted_by(|one, other| one.wipe.chance >= other.wipe.chance) && changes[0].wipe.chance < 0.05);
    let most = Tuning::search(&fight, "orc", 0.05, 600, &Runner::new(1, 1)).unwrap().count;
    assert!(changes.iter().any(|it| it.change == format!("use Orc ×{most} in place of ×6")), "{changes:?}");
}

#[test]
fn the_report_names_what_was_never_used_and_what_a_sheet_lacks() {
    let caster = json!({ "name": "Ana", "ac": 10, "hp": 30, "spells": ["Fire Bolt", "Magic Missile"] });
    let imp = with(fighter("Imp", 9, 0, "1"), json!({ "immunities": ["fire"] }));
    let (report, advice) = advised(&setup(&json!({ "heroes": [caster], "monsters": [imp] }).to_string()), 20, 1);
    assert_eq!(advice.unused.iter().map(Gap::line).collect::<Vec<_>>(), ["Ana: Fire Bolt"]);
    assert_eq!(report.combatants[0].assumed, ["level 1", "saves +0", "spell save DC 10", "slots without end"]);
}

#[test]
fn a_party_shares_its_slots_among_the_days_fights() {
    let wizard = json!({ "name": "Ana", "ac": 10, "hp": 99, "slots": [6], "spells": ["Magic Missile"] });
    let (heroes, post) = (json!([with(fighter("Ana", 99, 0, "5"), wizard)]), json!({ "name": "Post", "hp": 90 }));
    let report = report_of(&day(heroes, &[post.clone(), post.clone(), post], Rest::None), 5);
    let slots: Vec<_> = report.stages.iter().map(|stage| left(stage, "Level 1 slots")).collect();
    assert_eq!((slots, report.chances.party_wins), (vec![4.0, 2.0, 0.0], 1.0));
}

#[test]
fn wounds_carry_over_and_a_short_rest_spends_hit_dice() {
    let heroes = json!([{ "name": "Ana", "classes": { "barbarian": 5 }, "weapons": ["greataxe"], "hp": 60 }]);
    let fights = [fighter("Brute", 1, 50, "25"), fighter("Brute", 1, 50, "45")];
    let [tired, rested] = [Rest::None, Rest::Short].map(|rest| report_of(&day(heroes.clone(), &fights, rest), 300));
    assert_eq!(json!(tired.stages[0].report.chances), json!(rested.stages[0].report.chances));
    assert!(rested.chances.party_wins > tired.chances.party_wins + 0.1);
    assert!(left(&tired.stages[1], "Hit Dice") == 5.0 && left(&rested.stages[1], "Hit Dice") < 4.0);
    let through: f64 = rested.stages.iter().map(|stage| stage.report.chances.party_wins).product();
    assert!((through - rested.chances.party_wins).abs() < 1e-9);
}

#[test]
fn a_day_gives_one_answer_on_any_number_of_threads_and_names_an_empty_fight() {
    let orc = fighter("Orc", 12, 0, "1d6");
    let mut whole = day(json!([fighter("Ana", 20, 0, "1d8")]), &[orc.clone(), orc], Rest::Short);
    let plan = Plan::new(&whole).unwrap();
    assert_eq!(Runner::new(1, 1).run(&plan, 0..600), Runner::new(1, 2).run(&plan, 0..600));
    whole.cast.pop();
    assert!(Plan::new(&whole).err().unwrap().to_string().starts_with("Later: this fight has no monsters"));
}

#[test]
fn a_useful_ability_does_not_lower_an_example_partys_wins() {
    const FIGHTS: u64 = 300;
    let foes = [("orc", 4), ("troll", 4), ("fire giant", 3)];
    let gifts = [("Cleric", "Bless"), ("Cleric", "Healing Word"), ("Wizard", "Shield"), ("Fighter", "Action Surge")];
    for (party, (from, count)) in PARTIES.iter().zip(foes) {
        let mut fight: Value = toml::from_str(party.text).unwrap();
        fight["monsters"] = json!([{ "from": from, "count": count }]);
        fight["simulation"] = json!({ "party_tactics": "likely", "monster_tactics": "likely" });
        for (hero, gift) in gifts {
            let (mut fight, key) = (fight.clone(), if hero == "Fighter" { "features" } else { "spells" });
            let listing = fight["heroes"].as_array_mut().unwrap().iter_mut().find(|it| it["name"] == hero).unwrap();
            listing[key] = listing[key].as_array().into_iter().flatten().cloned().chain([json!(gift)]).collect();
            let given = setup(&fight.to_string());
            let member = given.cast.iter().find(|it| it.who.name == hero).unwrap();
            let lacking = given.without(member, given.rulebook.known(member.who.profile, gift).unwrap().ability);
            let [with, without] = [&given, &lacking].map(|it| report_of(it, FIGHTS).chances.intervals.party_wins);
            println!("{} {gift} {} {}", party.level, without.chance, with.chance);
            assert!((0.05..0.95).contains(&without.chance), "level {} needs a closer fight", party.level);
            // The ability changes which dice fall where, so luck alone may cost as much as the interval.
            assert!(with.chance >= without.low, "{gift} takes level {} from {without:?} to {with:?}", party.level);
        }
    }
}
