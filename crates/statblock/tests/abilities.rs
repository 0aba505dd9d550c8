//! What a pasted entry is said to be: played whole only if all of it that bears on a fight was read.

use buckler_rules::d20::RuleSet;
use buckler_statblock::{Card, Monster, read};
use serde_json::{Value, json};

const HEAD: &str = "Thing\nLarge monstrosity, unaligned\nArmor Class 13\nHit Points 60\nSpeed 30 ft.\n";
const SLAM: &str =
    "Actions\nSlam. Melee Weapon Attack: +5 to hit, reach 5 ft., one target. Hit: 7 (1d8 + 3) bludgeoning damage";

fn thing(entries: &str) -> Monster {
    read(format!("{HEAD}{entries}").as_bytes()).unwrap().monsters.remove(0)
}

fn first_ability(entries: &str) -> Value {
    json!(Card::new(&thing(entries), RuleSet::ACTIVE))["abilities"][0].take()
}

#[test]
fn a_sentence_that_is_not_understood_keeps_an_entry_from_being_whole() {
    for (entries, played, left) in [
        (format!("{SLAM}."), "whole", ""),
        (format!("{SLAM}, and the target is dazed."), "part", "dazed"),
        (format!("{SLAM}. Its shadow comes loose."), "part", "shadow"),
        (format!("{SLAM}, and the target is poisoned."), "part", "no end"),
        (
            format!("Mend. The thing regains 5 hit points at the start of its turn if the moon is full.\n{SLAM}."),
            "none",
            "moon",
        ),
        (format!("Gills. The thing can breathe air and water.\n{SLAM}."), "whole", ""),
        ("Actions\nRift. The thing opens a rift, and a horror steps out.".to_owned(), "none", "horror"),
    ] {
        let ability = first_ability(&entries);
        let by_hand = ability["by_hand"].as_str().unwrap();
        assert!(ability["played"] == played && by_hand.contains(left), "{entries}: {ability}");
        assert_eq!(by_hand.is_empty(), left.is_empty(), "{entries}");
    }
}

#[test]
fn a_card_marks_the_sentence_that_is_left_to_the_table() {
    let card = |entries: String| Card::new(&thing(&entries), RuleSet::ACTIVE).to_markdown();
    assert!(card(format!("{SLAM}. Its shadow comes loose.")).contains("By hand: “Its shadow comes loose.”"));
    assert!(!card(format!("{SLAM}.")).contains("By hand"));
}

#[test]
fn a_sentence_of_endless_clauses_is_given_up_on() {
    let ability = first_ability(&format!("{SLAM}{} and so on.", ", and it".repeat(60)));
    assert_eq!(ability["played"], "part");
}

#[test]
fn no_word_that_may_be_a_rule_is_passed_over() {
    let save = "must succeed on a DC 12 Dexterity saving throw or be knocked prone.";
    let casts = "Spellcasting. Its spell save DC is 12.";
    for (entries, key, words) in [
        (format!("Actions\nZap. Each creature wearing iron within 10 feet {save}"), "summary", "wearing iron"),
        (format!("Actions\nZap. Up to three creatures within 10 feet {save}"), "summary", "3 targets"),
        (
            format!("Actions\nZap. It exhales fog, which puts out fires if it rains. Each creature {save}"),
            "summary",
            "rains",
        ),
        (
            format!("Actions\nMultiattack. It makes two Slam attacks. Both are cursed.\n{}.", &SLAM[8..]),
            "by_hand",
            "cursed",
        ),
        (format!("{casts} Its spells ignore cover.\nAt will: light"), "by_hand", "ignore cover"),
        (format!("{casts}\nAt will: fly (self only), light (blue)"), "summary", "Light: blue. Fly is for itself"),
        (format!("{casts}\nAt will: fly (no concentration)"), "by_hand", "no concentration"),
    ] {
        let ability = first_ability(&entries);
        assert!(ability[key].as_str().unwrap().contains(words), "{entries}: {ability}");
    }
}

#[test]
fn lost_spaces_and_a_description_at_the_foot_leave_an_entry_whole() {
    let squashed = SLAM.replace(": ", ":");
    for entries in [
        format!("{squashed}.The target is knocked prone."),
        format!("{SLAM}.\nThings hunt in bogs. They attack whatever they can catch."),
    ] {
        assert_eq!(first_ability(&entries)["by_hand"], "", "{entries}");
    }
}

#[test]
fn a_choice_of_breaths_is_played_as_far_as_they_are() {
    let ability = first_ability(
        "Actions\nBreath Weapons (Recharge 5-6). The thing uses one of the following breath weapons.\n\
         Dull Breath. Each creature in a 15-foot cone must make a DC 11 Constitution saving throw. On a failed save, \
         the creature can't take reactions for 1 minute. In addition, the creature forgets its name.",
    );
    assert_eq!(ability["played"], "part");
    assert!(ability["by_hand"].as_str().unwrap().starts_with("Dull Breath: In addition"), "{ability}");
}

#[test]
fn uses_in_a_lair_are_played_or_else_said() {
    let resistance =
        "Defy (2/Day, or 4/Day in Lair). If the thing fails a saving throw, it can choose to succeed instead.";
    let sheet = thing(&format!("{resistance}\n{SLAM}.")).sheet();
    assert_eq!((sheet.legendary_resistance, &json!(sheet.abilities)[0]["pool"]["size"]), (2, &json!(2)));
    let other = first_ability("Actions\nMend (1/Day, or 2/Day in Lair). The thing regains 5 hit points.");
    assert_eq!(other["by_hand"], "In its lair it has 2 uses.");
}
