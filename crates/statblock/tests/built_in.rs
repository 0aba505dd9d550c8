//! The built-in monsters and spells, and heroes from Foundry.

use buckler_rules::d20::{Ability, Condition, Edition, Feature, RuleSet};
use buckler_statblock::{Card, Damage, Delivery, Term, Usage, bestiary, read};

const OLD: Edition = Edition::E2014;
const NEW: Edition = Edition::E2024;

#[test]
fn every_monster_is_whole_and_has_no_prose() {
    for (edition, count) in [(OLD, 322), (NEW, 330)] {
        assert_eq!(bestiary::monsters(edition).count(), count);
        for monster in bestiary::monsters(edition) {
            assert_eq!((monster.check(), monster.edition), (Ok(()), edition), "{}", monster.name);
            assert_eq!(bestiary::monster(edition, &monster.name), Ok(monster));
            assert!(monster.entries.iter().all(|entry| entry.text.is_empty()), "{}", monster.name);
            for step in monster.entries.iter().flat_map(|entry| entry.routines.iter().flatten()) {
                assert!(monster.action(&step.action).is_some(), "{} has no {}", monster.name, step.action);
            }
        }
    }
}

#[test]
fn a_built_in_card_reads_back_with_the_same_attacks() {
    for monster in Edition::ALL.iter().flat_map(|&edition| bestiary::monsters(edition)).step_by(4) {
        let again = read(Card::new(monster, RuleSet::CLASSIC).to_markdown().as_bytes()).unwrap().monsters.remove(0);
        let figures = |monster: &buckler_statblock::Monster| {
            let attacks: Vec<_> = monster.attacks().map(|(_, attack)| (attack.bonus, attack.damage.clone())).collect();
            (monster.name.clone(), monster.ac, monster.hp, monster.saves, attacks)
        };
        assert_eq!(figures(&again), figures(monster));
    }
}

#[test]
fn the_sources_known_errors_are_corrected() {
    let bonus = |name| bestiary::monster(OLD, name).unwrap().attacks().next().unwrap().1.bonus;
    assert_eq!((bonus("kraken"), bonus("gynosphinx"), bonus("purple worm")), (17, 8, 14));
}

#[test]
fn a_card_shows_the_legendary_resistance_that_the_table_tracks() {
    for monster in Edition::ALL.iter().flat_map(|&edition| bestiary::monsters(edition)) {
        let shown = monster.entries.iter().find(|entry| entry.name.starts_with("Legendary Resistance"));
        let tracked = (monster.legendary_resistance > 0).then_some(Usage::PerDay(monster.legendary_resistance));
        assert_eq!(shown.and_then(|entry| entry.usage), tracked, "{}", monster.name);
    }
}

#[test]
fn a_card_says_how_long_a_condition_lasts_and_what_is_left_to_the_gm() {
    let card = |edition, name| Card::new(bestiary::monster(edition, name).unwrap(), RuleSet::ACTIVE).to_markdown();
    assert!(card(NEW, "ghoul").contains("paralyzed until the end of its next turn."));
    assert!(card(OLD, "black pudding").contains("By hand: "));
}

#[test]
fn every_entry_has_a_summary_and_says_what_is_left_of_it() {
    for monster in Edition::ALL.iter().flat_map(|&edition| bestiary::monsters(edition)) {
        for ability in serde_json::json!(Card::new(monster, RuleSet::ACTIVE))["abilities"].as_array().unwrap() {
            let is_whole = ability["played"] == "whole";
            let has_words = ability["summary"].as_str().unwrap().len() >= 10;
            assert!(has_words && is_whole == (ability["by_hand"] == ""), "{}: {ability}", monster.name);
            assert!(!ability["by_hand"].as_str().unwrap().starts_with("Whatever"), "{}: {ability}", monster.name);
        }
    }
}

#[test]
fn a_name_is_found_as_people_type_it() {
    let found =
        |name| bestiary::monster(OLD, name).map(|monster| monster.name.as_str()).map_err(|missing| missing.nearest);
    assert_eq!(found("dragon, RED young"), Ok("Young Red Dragon"));
    assert_eq!(found("will o’ wisp"), Ok("Will-o'-Wisp"));
    assert_eq!(found("deep gnome"), Ok("Deep Gnome (Svirfneblin)"));
    assert_eq!(found("owlbaer").unwrap_err()[0], "Owlbear");
    assert_eq!(found("xyzzy"), Err(vec![]));
}

#[test]
fn a_search_takes_a_name_a_type_and_a_challenge_rating() {
    let found = |query| bestiary::search(OLD, query).iter().map(|monster| monster.name.as_str()).collect::<Vec<_>>();
    assert_eq!(found("undead cr 1/4"), ["Skeleton", "Zombie"]);
    assert_eq!(found("24-30 monstrosity"), ["Tarrasque"]);
    assert_eq!(found("wolf")[0], "Wolf");
    assert_eq!(found("crab"), ["Crab", "Giant Crab"]);
}

#[test]
fn a_spell_grows_with_its_slot_and_a_cantrip_with_its_caster() {
    let cast = |edition, name, slot, level| {
        let effect = bestiary::spell(edition, name).unwrap().effect(slot, level);
        (Damage::sum(&effect.damage).or(effect.healing.clone()).unwrap().to_string(), effect.rays)
    };
    assert_eq!(cast(OLD, "fireball", 5, 9), ("10d6[fire]".into(), 1));
    assert_eq!(cast(OLD, "fire bolt", 0, 11), ("3d10[fire]".into(), 1));
    assert_eq!(cast(OLD, "eldritch blast", 0, 5), ("1d10[force]".into(), 2));
    assert_eq!(cast(OLD, "spiritual weapon", 5, 9), ("2d8[force]".into(), 1));
    assert_eq!(cast(NEW, "magic missile", 2, 3), ("1d4+1[force]".into(), 4));
    assert_eq!(cast(NEW, "cure wounds", 2, 3), ("4d8".into(), 1));
}

#[test]
fn every_spell_does_something() {
    for spell in Edition::ALL.iter().flat_map(|&edition| bestiary::spells(edition)) {
        let effect = spell.effect(spell.level, 1);
        assert!(
            spell.attack.is_some()
                || spell.save.is_some()
                || !effect.damage.is_empty()
                || effect.healing.is_some()
                || spell.delivery == Delivery::ByHand,
            "{}",
            spell.name
        );
    }
    for &edition in Edition::ALL {
        let hold = bestiary::search_spells(edition, "hold pers")[0];
        assert!(hold.concentration && hold.repeats && hold.conditions.contains(Condition::Paralyzed));
        assert_eq!((hold.save, hold.effect(4, 7).targets), (Some(Ability::Wis), Some(3)));
    }
}

#[test]
fn a_heros_figures_come_from_what_is_worn_and_in_force() {
    let hero = read(include_bytes!("fixtures/foundry-hero.json")).unwrap().heroes.remove(0);
    assert_eq!(Term::working(&hero.ac_terms), "14 (Scale Mail) + 2 (Dexterity) + 2 (Shield) + 1 (Warding Ring)");
    assert_eq!(Term::working(&hero.spell_dc_terms), "8 (Base) + 2 (Proficiency) + 3 (Wisdom)");
    assert_eq!((hero.ac, hero.hp, hero.spell_dc, hero.saves.wis, hero.passive_perception), (19, 26, Some(13), 5, 15));
    assert_eq!(hero.features.iter().collect::<Vec<_>>(), [Feature::WarCaster]);
    let mace = hero.attacks[0].attack.as_ref().unwrap();
    assert_eq!((mace.bonus, mace.damage[0].dice.to_string(), mace.magical), (5, "1d6+3".to_owned(), true));
}

#[test]
fn spells_that_share_their_uses_are_not_said_to_have_their_own() {
    let card = Card::new(bestiary::monster(NEW, "priest").unwrap(), RuleSet::ACTIVE);
    let abilities = serde_json::json!(card)["abilities"].to_string();
    assert!(abilities.contains("3 a day. Casts Bless or Dispel Magic or"), "{abilities}");
    assert!(!card.to_markdown().contains("3/day each"));
}
