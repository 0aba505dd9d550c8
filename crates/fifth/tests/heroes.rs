//! What follows from a build. The figures are worked by hand from the SRDs' tables.

use buckler_fifth::engine::Rulebook;
use buckler_fifth::hero::{Classes, PactSlots, Tables};
use buckler_fifth::sheet::Sheet;
use buckler_rules::d20::{Ability, Edition, Edition::*, RuleSet};

fn hero(edition: Edition, keys: &str) -> Sheet {
    let mut sheet: Sheet = toml::from_str(&keys.replace("; ", "\n")).unwrap();
    sheet.build.check(edition).unwrap();
    sheet.work_out(edition);
    sheet
}

fn attack(sheet: &Sheet, place: usize) -> String {
    let attack = &sheet.attacks[place];
    format!("{} {:+} {}", attack.name, attack.bonus.unwrap(), attack.damage.as_ref().unwrap())
}

#[test]
fn the_first_class_gives_the_saves_and_the_first_hit_die() {
    let one = hero(E2014, "build.classes = { wizard = 1, fighter = 2 }; scores.con = 14");
    let other = hero(E2014, "build.classes = { fighter = 2, wizard = 1 }; scores.con = 14");
    assert_eq!((one.worked_out_hp(), one.save(Ability::Con), one.save(Ability::Int)), (Some(24), 2, 2));
    assert_eq!((other.worked_out_hp(), other.save(Ability::Con), other.save(Ability::Int)), (Some(26), 4, 0));
}

#[test]
fn slots_go_by_each_classs_share() {
    for (edition, classes, subclass, slots) in [
        (E2014, "paladin = 1", "", &[][..]),
        (E2024, "paladin = 1", "", &[2]),
        (E2014, "paladin = 5, fighter = 3", "", &[4, 2]),
        (E2014, "paladin = 5, sorcerer = 2", "", &[4, 3]),
        (E2024, "paladin = 5, sorcerer = 2", "", &[4, 3, 2]),
        (E2014, "rogue = 7", "'arcane trickster'", &[4, 2]),
        (E2014, "rogue = 7, wizard = 1", "'arcane trickster'", &[4, 2]),
        (E2024, "druid = 20", "", &[4, 3, 3, 3, 3, 2, 2, 1, 1]),
    ] {
        let sheet = hero(edition, &format!("build.classes = {{ {classes} }}; build.subclasses = [{subclass}]"));
        assert_eq!(sheet.slots, slots, "{classes} in {edition}");
    }
    let warlock = hero(E2014, "build.classes = { warlock = 11 }");
    assert_eq!((warlock.pact_slots, warlock.slots), (Some(PactSlots { level: 5, count: 3 }), vec![]));
}

#[test]
fn ac_is_the_armors_or_the_best_without() {
    for (keys, ac) in [
        ("build.classes = { fighter = 1 }; build.armor = 'Half Plate Armor +1'; features = ['defense']", 19),
        ("build.classes = { fighter = 1 }; build.armor = 'studded leather'", 15),
        ("build.classes = { fighter = 1 }; features = ['defense']", 13),
        ("build.classes = { barbarian = 1 }; build.shield = true", 17),
        ("build.classes = { monk = 1 }", 14),
        ("build.classes = { monk = 1 }; build.shield = true", 15),
        ("build.classes = { sorcerer = 1 }; build.subclasses = ['draconic']", 16),
    ] {
        assert_eq!(hero(E2014, &format!("scores = {{ dex = 16, con = 14, wis = 12 }}; {keys}")).ac, ac, "{keys}");
    }
}

#[test]
fn a_weapon_goes_by_its_properties_and_its_wielders_training() {
    let monk = hero(E2014, "build.classes = { monk = 11 }; scores.dex = 18; build.weapons = ['spear', 'maul']");
    assert_eq!(attack(&monk, 0), "Spear +8 1d8+4[piercing]");
    assert_eq!(attack(&monk, 1), "Maul +0 2d6[bludgeoning]");
    assert_eq!(attack(&monk, 2), "Unarmed Strike +8 1d8+4[bludgeoning]");
    let keys = "build.classes = { fighter = 11 }; scores.dex = 16; features = ['archery', 'dueling']";
    let archer = hero(E2024, &format!("{keys}; build.weapons = ['+2 crossbow, heavy', 'Sting (rapier)']"));
    assert_eq!(attack(&archer, 0), "Heavy Crossbow +2 +11 1d10+5[piercing]");
    assert_eq!((attack(&archer, 1).as_str(), archer.attacks_per_turn), ("Sting (rapier) +7 1d8+5[piercing]", 3));
}

#[test]
fn skills_go_by_training_unless_they_are_stated() {
    let trained =
        "build.proficiencies = ['Athletics', 'stealth']; build.expertise = ['stealth']; build.species = 'elf'";
    let bard = hero(E2014, &format!("build.classes = {{ bard = 5 }}; scores.dex = 16; skills.history = 9; {trained}"));
    let skills = ["athletics", "stealth", "acrobatics", "history"].map(|skill| bard.all_skills()[skill]);
    assert_eq!((skills, bard.passive_perception), ([3, 9, 4, 9], Some(13)));
}

#[test]
fn a_feature_can_train_a_weapon() {
    let keys = "scores.cha = 18; build.weapons = ['maul']";
    let cleric = hero(E2024, &format!("build.classes = {{ cleric = 1 }}; features = ['protector']; {keys}"));
    let warlock = hero(E2024, &format!("build.classes = {{ warlock = 1 }}; features = ['pact-of-the-blade']; {keys}"));
    assert_eq!([attack(&cleric, 0), attack(&warlock, 0)], ["Maul +2 2d6[bludgeoning]", "Maul +6 2d6+4[bludgeoning]"]);
}

#[test]
fn a_species_is_found_by_its_nearest_kin() {
    let found = |edition, name| Tables(edition).species(name).map(|species| species.name.as_str());
    assert_eq!([found(E2014, "wood elf"), found(E2014, "Half Elf")], [Some("Elf"), Some("Half-Elf")]);
    assert_eq!([found(E2024, "hill dwarf"), found(E2024, "half-orc")], [Some("Dwarf"), Some("Half-Orc")]);
    assert_eq!([found(E2014, "goliath"), found(E2014, "tortle")], [Some("Goliath"), None]);
}

#[test]
fn every_class_subclass_species_and_weapon_reaches_the_table() {
    for &edition in Edition::ALL {
        let (tables, mut rulebook) = (Tables(edition), Rulebook::new(edition, RuleSet::default(), Default::default()));
        let (subclasses, species) = (tables.subclasses(), tables.all_species());
        for (place, (subclass, species)) in subclasses.iter().zip(species.iter().cycle()).enumerate() {
            let mut sheet = Sheet::blank();
            sheet.build.classes = Classes(vec![(subclass.of.clone(), 20)]);
            (sheet.build.subclasses, sheet.build.species) = (vec![subclass.name.clone()], species.name.clone());
            let weapons = tables.weapons().iter().skip(place % 6).step_by(6);
            sheet.build.weapons = weapons.map(|weapon| weapon.name.clone()).collect();
            sheet.build.masteries = sheet.build.weapons.clone();
            sheet.build.check(edition).unwrap();
            sheet.work_out(edition);
            assert_eq!(sheet.attacks.len(), sheet.build.weapons.len() + 1);
            let profile = sheet.profile(1, &mut rulebook).unwrap();
            for name in &sheet.worked_out.features {
                let has = profile.abilities.iter().any(|known| rulebook.definition(known.ability).is_called(name));
                assert!(has, "{name} of {} in {edition}", subclass.name);
            }
        }
    }
}
