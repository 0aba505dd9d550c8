//! A corrected figure reaches whatever follows from it, and the words on the card.

use buckler_rules::d20::{Ability, DamageType};
use buckler_statblock::{Damage, Entry, Monster, Step, read};

const HOUND: &str = include_str!("fixtures/layouts/book.txt");

fn hound() -> Monster {
    read(HOUND.as_bytes()).unwrap().monsters.remove(0)
}

fn entry(text: &str) -> Entry {
    read(format!("{HOUND}Strike. {text}").as_bytes()).unwrap().monsters.remove(0).entries.pop().unwrap()
}

#[test]
fn a_score_carries_the_figures_that_rest_on_it() {
    let mut hound = hound();
    for ability in [Ability::Dex, Ability::Con, Ability::Wis] {
        hound.set_score(ability, 18);
    }
    assert_eq!((hound.saves.dex, hound.initiative, hound.saves.con), (4, 4, 6));
    assert_eq!((hound.hp, hound.hp_note.as_str()), (34, "(4d8 + 16)"));
    assert_eq!((hound.skills["perception"], hound.details[1].1.as_str()), (6, "passive Perception 16"));
}

#[test]
fn hit_dice_follow_the_hit_points_or_go() {
    let dice = |hp| {
        let mut hound = hound();
        hound.set_hp(hp);
        hound.hp_note
    };
    assert_eq!([52, 45, 50].map(dice), ["(8d8 + 16)", "(7d8 + 14)", ""]);
}

#[test]
fn the_two_handed_dice_follow_the_one_handed() {
    let mut sword = entry(
        "Melee Weapon Attack: +5 to hit. Hit: 6 (1d6 + 3) slashing damage, or 7 (1d8 + 3) slashing damage if used with two hands. It hums.",
    );
    sword.attack.as_mut().unwrap().set_damage(vec![Damage::new("2d8+5".parse().unwrap(), DamageType::Cold)]);
    sword.restate();
    assert_eq!(
        sword.text,
        "Melee Weapon Attack: +5 to hit. Hit: 14 (2d8 + 5) cold damage, or 16 (2d10 + 5) cold damage if used with two hands. It hums."
    );
}

#[test]
fn a_multiattack_says_what_it_now_takes() {
    let mut multiattack = hound().entries.remove(1);
    multiattack.set_routines(vec![vec![Step { action: "Bite".into(), count: 3 }]]);
    assert_eq!(multiattack.text, "Bite ×3.");
}

#[test]
fn half_on_a_save_can_be_corrected_back_and_forth() {
    for words in [
        "It must make a DC 12 Dexterity saving throw, taking 7 (2d6) fire damage on a failed save, or half as much damage on a successful one.",
        "Dexterity Saving Throw: DC 12. Failure: 7 (2d6) Fire damage. Success: Half damage.",
        "DC 12 Dex save, 2d6 fire, save for half.",
        "It must succeed on a DC 12 Dexterity saving throw or take 7 (2d6) fire damage.",
    ] {
        let mut breath = entry(words);
        for half in [false, true, false, true] {
            breath.save.as_mut().unwrap().half = half;
            breath.restate();
            assert_eq!(entry(&breath.text).save, breath.save, "{}", breath.text);
            assert!(breath.text.matches("no damage").count() <= usize::from(!half), "{}", breath.text);
        }
    }
}
