//! Plays the scenes in `abilities/monsters.txt`, by which a wording of stat blocks earns `whole`.
//!
//! A scene is `Monster YEAR / Entry, Entry: step; step`, in the steps of [`super::shorthand`]. The monster is called Foe,
//! and deals average damage. Ana and Bo have AC 15, 100 HP, spell save DC 15, and a sword and a bow at +5 for 1d8+3. Imp, if
//! it is named, is the monster's ally. It is Ana's turn, and then Foe's and Bo's.
//!
//! A built-in monster's figures are the SRD's. `Thing` is pasted instead, with AC 13 and 60 HP: `with text: …` gives its
//! entries, with `|` between lines.

use std::collections::BTreeSet;

use buckler_rules::d20::Edition;
use buckler_statblock::{Monster, bestiary, wording_names};
use serde_json::json;

use super::shorthand::Stage;
use super::{GM, Night, keys, merged, script};

const THING: &str = "Thing\nLarge monstrosity, unaligned\nArmor Class 13\nHit Points 60\nSpeed 30 ft.\n\
    STR DEX CON INT WIS CHA\n10 (+0) 10 (+0) 10 (+0) 10 (+0) 10 (+0) 10 (+0)\nChallenge 3 (700 XP)\n";

struct Scene {
    heading: String,
    edition: Edition,
    monster: Monster,
    /// The names of the entries that it shows.
    entries: Vec<String>,
    steps: String,
}

fn stated<'s>(steps: &'s str, of: &str) -> Option<&'s str> {
    steps.split("; ").find_map(|step| step.strip_prefix(&format!("with {of}: ")))
}

fn scenes() -> Vec<Scene> {
    let text = script::read("abilities/monsters").replace("\n  ", "; ");
    let scene = |line: &str| {
        let (heading, steps) = line.split_once(": ").unwrap();
        let (dated, entries) = heading.split_once(" / ").unwrap();
        let (name, year) = dated.rsplit_once(' ').unwrap();
        let edition = year.parse().unwrap();
        let pasted = stated(steps, "text").map(|text| format!("{THING}{}", text.replace(" | ", "\n")));
        let monster = match pasted {
            Some(block) => buckler_statblock::read(block.as_bytes()).unwrap().monsters.remove(0),
            None => bestiary::monster(edition, name).unwrap().clone(),
        };
        let entries = entries.split(", ").map(String::from).collect();
        Scene { heading: heading.into(), edition, monster, entries, steps: steps.into() }
    };
    text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).map(scene).collect()
}

/// The table at which a monster is tried, on Ana's turn. `steps` may ask for more than the usual.
fn table_with(monster: &Monster, edition: Edition, steps: &str) -> Night {
    let listing = |name: &str| {
        let bow = json!({ "name": "Bow", "bonus": 5, "damage": "1d8+3[piercing]", "ranged": true });
        let usual = match name {
            "Foe" => json!({ "name": name, "stat_block": monster }),
            _ => json!({
                "name": name, "ac": 15, "hp": 100, "level": 9, "spell_dc": 15,
                "attacks": [{ "name": "Sword", "bonus": 5, "damage": "1d8+3[slashing]" }, bow],
            }),
        };
        merged(usual, &keys(stated(steps, name).unwrap_or_default()))
    };
    let present = &["Ana", "Foe", "Bo", "Imp"][..if steps.contains("Imp") { 4 } else { 3 }];
    let monsters: Vec<_> = present.iter().skip(1).step_by(2).map(|name| listing(name)).collect();
    let mut night = Night::of(&json!({
        "edition": edition, "settings": { "monster_damage": "average" },
        "heroes": [listing("Ana"), listing("Bo")], "monsters": monsters,
    }));
    for (name, total) in present.iter().zip([20, 15, 10, 5]) {
        night.send(GM, json!({ "type": "initiative", "target": name, "total": total })).unwrap();
    }
    night.send(GM, json!({ "type": "next_turn" })).unwrap();
    night
}

fn play(edition: Edition) {
    let play_one = |Scene { heading, monster, steps, .. }: &Scene| {
        Stage::play(table_with(monster, edition, steps), heading, steps);
    };
    let scenes: Vec<_> = scenes().into_iter().filter(|scene| scene.edition == edition).collect();
    assert!(!scenes.is_empty());
    let failed = scenes.iter().filter(|scene| std::panic::catch_unwind(|| play_one(scene)).is_err());
    assert_eq!(failed.map(|scene| &scene.heading).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn of_2014() {
    play(Edition::E2014);
}

#[test]
fn of_2024() {
    play(Edition::E2024);
}

#[test]
fn every_wording_that_plays_something_has_a_scene() {
    let mut shown = BTreeSet::new();
    for Scene { heading, monster, entries, .. } in scenes() {
        let wordings = |entry: &String| monster.wordings_of(entry).unwrap_or_else(|| panic!("{heading}: {entry}"));
        shown.extend(entries.iter().flat_map(wordings));
    }
    assert_eq!(wording_names().filter(|name| !shown.contains(*name)).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn a_monster_of_the_other_edition_joins_and_is_marked() {
    let night = Night::of(&json!({ "edition": 2014, "monsters": [{ "from": "goblin boss" }, { "from": "goblin" }] }));
    let is_marked = |name| night.who(name)["abilities"].to_string().contains("2024 rules");
    assert_eq!(
        (&night.who("Goblin Boss")["hp"], is_marked("Goblin Boss"), is_marked("Goblin")),
        (&json!(21), true, false)
    );
}
