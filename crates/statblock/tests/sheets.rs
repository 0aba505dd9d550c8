//! Players' character sheets, and the PDFs that are refused.

mod made_up;

use buckler_rules::d20::{Ability, Condition, Edition};
use buckler_statblock::{Damage, Error, Hero, PdfFault, Section, Term, Usage, read_with_pdf as read};
use lopdf::{IncrementalDocument, Object, Stream, dictionary, text_string};
use made_up::{column, document, paladin, pdf};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

const BEYOND: &str = include_str!("fixtures/beyond.json");

fn hero(bytes: &[u8]) -> Hero {
    let hero = read(bytes).unwrap().heroes.remove(0);
    assert!(!json!(hero).to_string().contains("Realname"));
    hero
}

fn attacks(hero: &Hero) -> Vec<String> {
    let rows = hero.attacks.iter().map(|row| (&row.name, row.attack.as_ref().unwrap()));
    rows.map(|(name, it)| format!("{name} {:+} {}", it.bonus, Damage::sum(&it.damage).unwrap())).collect()
}

fn spells(hero: &Hero) -> Vec<(&str, u8)> {
    hero.details.spells.iter().map(|spell| (&spell.name[..], spell.level)).collect()
}

#[test]
fn beyonds_pdf_gives_its_own_totals() {
    let hero = hero(&pdf(&paladin()));
    assert_eq!((&hero.classes[..], hero.level, hero.ac, hero.hp), ("Paladin 6 / Warlock 1", 7, 19, 66));
    assert_eq!((hero.scores.str, hero.scores.dex, hero.saves.cha, hero.spell_dc), (16, 9, 7, Some(13)));
    let rows = [
        "Warhammer, +1 +7 1d8+6[bludgeoning]+1d4[fire]",
        "Tallow Dart +5 2d6[fire]",
        "Unarmed Strike +6 4[bludgeoning]",
    ];
    assert_eq!(attacks(&hero), rows);
    assert_eq!((hero.resistances.len(), &hero.slots[..]), (2, &[4, 2][..]));
    assert!(hero.details.condition_immunities.contains(Condition::Charmed));
    assert_eq!(spells(&hero), [("Tallow Dart", 0), ("Bless", 1), ("Candle Cage", 2)]);
    assert_eq!((hero.details.spells[2].save, hero.details.spells[2].concentration), (Some(Ability::Wis), true));

    assert_eq!(hero.details.subclasses, ["Oath of the Lantern"]);
    let feature = |name| hero.details.features.iter().find(|it| it.name == name).unwrap();
    assert_eq!(feature("Aura of Protection").usage, None);
    assert_eq!(
        (feature("Wick Step").usage, feature("Wick Step").section),
        (Some(Usage::PerRest(2)), Section::BonusAction)
    );
}

#[test]
fn wizards_sheet_is_read_as_players_fill_it_in() {
    let front = column(
        "CharacterName=Pell
        PlayerName=Robin Realname
        ClassLevel=Life Domain Cleric3 rogue 2
        STR=8
        DEX=+3
        WIS=3
        WISmod=16
        Check Box 21=Yes
        ST Dexterity=4
        HPMax=21/33
        Wpn Name=rapier
        Wpn1 AtkBonus=+ 6
        Wpn1 Damage=1d8 + dex p
        Wpn Name 2=staff
        Wpn2 AtkBonus =str+prof
        Wpn2 Damage =1d6/1d8 -1
        Features and Traits=sneak atack - 1d6¶Lucky coin: reroll once per short rest",
    );
    let magic = column(
        "Spells 1014=sacred flame 1d8
        SlotsTotal 19=4
        Spells 1099=Bless (Domain)
        Spells 1023=Guiding Blot
        SlotsTotal 20=2
        Spells 1015=moth swarm",
    );
    let mut packed = Vec::new();
    document(&[front, magic]).save_modern(&mut packed).unwrap();
    let hero = hero(&packed);
    assert_eq!((&hero.classes[..], &hero.details.subclasses[0][..]), ("Cleric 3 / Rogue 2", "Life Domain"));
    assert_eq!((hero.hp, hero.ac, hero.saves.dex, hero.saves.wis, hero.saves.str), (33, 13, 4, 6, -1));
    assert_eq!(attacks(&hero), ["rapier +6 1d8+3[piercing]", "staff +2 1d6-1"]);
    assert_eq!(spells(&hero), [("Sacred Flame", 0), ("Bless", 1), ("Guiding Bolt", 1), ("Moth Swarm", 2)]);
    let features: Vec<_> = hero.details.features.iter().map(|it| (&it.name[..], it.usage)).collect();
    assert_eq!(features, [("Sneak Attack", None), ("Lucky Coin", Some(Usage::PerRest(1)))]);
    assert!(hero.details.unread.contains(&"AC is blank: taken as 13".to_owned()));
}

#[test]
fn beyonds_edition_shows_in_its_sources_and_a_blank_box_hides_no_namesake() {
    assert_eq!(hero(&pdf(&paladin())).details.edition, Some(Edition::E2014));
    let front = "CharacterName=\nCLASS  LEVEL=Wizard 3\nMaxHP=14\nFeaturesTraits1=* Spellcasting • PHB-2024 165";
    let hero = hero(&pdf(&[column(front), column("CharacterName=Ódra")]));
    assert_eq!((&hero.name[..], hero.details.edition), ("Ódra", Some(Edition::E2024)));
}

#[test]
fn wizards_class_and_level_are_read_in_any_order_or_spelling() {
    for (typed, classes, subclass) in [
        ("Cleric6 Barbarian5", "Cleric 6 / Barbarian 5", None),
        ("rogue 5 /Assassin", "Rogue 5", Some("Assassin")),
        ("Life Domain Cleric 11", "Cleric 11", Some("Life Domain")),
        ("3rd level ranger (Hunter)", "Ranger 3", Some("Hunter")),
        ("Barb 3 / Palladin 2", "Barbarian 3 / Paladin 2", None),
        ("Warlord 4", "Warlord 4", None),
    ] {
        let hero = hero(&pdf(&[column(&format!("HPMax=9\nClassLevel={typed}"))]));
        assert_eq!((&hero.classes[..], hero.details.subclasses.first().map(String::as_str)), (classes, subclass));
    }
}

#[test]
fn what_wizards_sheet_leaves_out_is_worked_out_and_listed() {
    let hero = hero(&pdf(&[column(
        "ClassLevel=Warlock 5
        HPMax=30
        DEX=16
        Wpn Name=Long Bow
        Wpn Name 2=Whatsit
        Wpn2 AtkBonus=4
        Wpn2 Damage=1d4
        Features and Traits=Patron: Fiend¶Pact of tome
        Spells 1014=eldritch blast (2d10 + cha)",
    )]));
    assert_eq!(attacks(&hero), ["Long Bow +6 1d8+3[piercing]", "Whatsit +4 1d4"]);
    assert_eq!((&hero.details.subclasses[0][..], &hero.details.features[0].name[..]), ("Fiend", "Pact of the Tome"));
    for words in ["bonus of Long Bow is blank: taken as +6", "Whatsit has no damage type", "2d10 + cha)” is played as"]
    {
        assert!(hero.details.unread.iter().any(|line| line.contains(words)), "{words}");
    }
}

#[test]
fn an_appended_update_beats_what_was_packed_before() {
    let (mut packed, mut updated) = (Vec::new(), Vec::new());
    document(&[column("HPMax=9\nClassLevel=Monk 1")]).save_modern(&mut packed).unwrap();
    let earlier = lopdf::Document::load_mem(&packed).unwrap();
    let is_hp = |object: &Object| object.as_dict().and_then(|it| it.get(b"V")).is_ok_and(|it| *it == text_string("9"));
    let (id, mut widget) = earlier.objects.clone().into_iter().find(|(_, object)| is_hp(object)).unwrap();
    widget.as_dict_mut().unwrap().set("V", text_string("17"));
    let mut update = IncrementalDocument::create_from(packed, earlier);
    update.new_document.set_object(id, widget);
    update.save_to(&mut updated).unwrap();
    assert_eq!(hero(&updated).hp, 17);
}

#[test]
fn beyonds_json_takes_overrides_and_the_best_armor_and_no_wounds() {
    let with = |change: &dyn Fn(&mut Value)| {
        let mut bare = serde_json::from_str::<Value>(BEYOND).unwrap()["data"].take();
        change(&mut bare);
        let hero = hero(bare.to_string().as_bytes());
        (hero.ac, hero.hp)
    };
    let of_species =
        |modifier: Value| with(&|it| it["modifiers"]["race"].as_array_mut().unwrap().push(modifier.clone()));
    assert_eq!(with(&|it| it["removedHitPoints"] = 7.into()), (18, 71));
    assert_eq!(with(&|it| it["overrideHitPoints"] = 50.into()), (18, 50));
    assert_eq!(with(&|it| it["characterValues"][0] = json!({ "typeId": 1, "value": 21 })), (21, 71));
    assert_eq!(of_species(json!({ "type": "set", "subType": "unarmored-armor-class", "value": 2 })).0, 18);
    assert_eq!(of_species(json!({ "type": "set", "subType": "minimum-base-armor", "value": 17 })).0, 19);
    assert_eq!(of_species(json!({ "type": "stackable-bonus", "subType": "dexterity-score", "value": 5 })).0, 21);
}

#[test]
fn beyonds_json_has_its_totals_worked_out() {
    let hero = hero(BEYOND.as_bytes());
    assert_eq!(Term::working(&hero.ac_terms), "13 (Unarmored) + 3 (Dexterity) + 2 (Added by hand)");
    assert_eq!((&hero.classes[..], hero.hp, hero.spell_dc), ("Monk 5 / Cleric 1", 33 + 2 + 6 * (4 + 2), Some(14)));
    assert_eq!((hero.saves.dex, hero.saves.con, hero.saves.wis, &hero.slots[..]), (6, 4, 3, &[2][..]));
    assert_eq!(attacks(&hero), ["Moonhook +7 1d6+4[slashing]", "Unarmed Strike +6 1d6+3[bludgeoning]"]);
    let features: Vec<_> = hero.details.features.iter().map(|it| (&it.name[..], it.usage)).collect();
    assert_eq!(
        features,
        [
            ("Martial Arts", None),
            ("Reed Stance", Some(Usage::PerRest(3))),
            ("Proficiencies", None),
            ("Sickle, +1", None)
        ]
    );
    assert_eq!(hero.details.features[1].text, "Bend … times.");

    let mut bare = serde_json::from_str::<Value>(BEYOND).unwrap()["data"].take();
    bare["inventory"][0]["equipped"] = true.into();
    bare["inventory"][2]["isAttuned"] = true.into();
    assert_eq!(self::hero(bare.to_string().as_bytes()).ac, 18 + 1 + 2);
}

#[test]
fn beyonds_json_is_not_guessed_at() {
    let as_text = BEYOND.replace(r#""typeId": 3"#, r#""typeId": "3""#);
    assert_eq!(hero(as_text.as_bytes()).ac, 18);
    for odd in [r#""proficiency.""#, r#""ｐｒｏｆｉｃｉｅｎｃｙ""#] {
        assert_eq!(hero(BEYOND.replace(r#""proficiency""#, odd).as_bytes()), hero(BEYOND.as_bytes()));
    }
    let import = read(BEYOND.replace(": 33", ": null").as_bytes()).unwrap();
    assert_eq!((import.heroes.len(), &import.problems[0].error), (0, &Error::Lacks("baseHitPoints")));
    let cut_off = r#"{"baseHitPoints": 9, "creatures": [{"id": 1}], "stats": [{"id""#;
    assert!(matches!(read(cut_off.as_bytes()), Err(Error::Syntax { .. })));
}

#[test]
fn a_foundry_hero_bears_its_enchantments_and_scales() {
    let change = |key, mode, value| json!({ "key": key, "mode": mode, "value": value });
    let scale = json!({ "type": "ScaleValue", "configuration": { "identifier": "die", "scale": { "1": { "faces": 6 }, "3": { "faces": 8 }, "9": { "faces": 10 } } } });
    let actor = json!({ "name": "Oru", "type": "character",
        "system": { "traits": { "weaponProf": { "value": ["sim"] } }, "abilities": { "str": { "value": 18 } }, "attributes": { "hp": { "max": 20 } }, "spells": { "spell1": { "value": 1 } } },
        "effects": [{ "name": "Withered", "changes": [change("system.abilities.str.value", 3, "14")] }],
        "items": [
            { "name": "Druid", "type": "class", "system": { "levels": 3, "advancement": [scale] } },
            { "name": "Shield", "type": "equipment", "system": { "equipped": true, "type": { "value": "shield" }, "armor": { "value": 2 } },
              "effects": [{ "type": "enchantment", "origin": "Item.a", "changes": [change("system.armor.magicalBonus", 4, "1"), change("name", 5, "{} +1")] }] },
            { "name": "Ring", "type": "equipment", "system": { "equipped": true, "attunement": "required", "attuned": false },
              "effects": [{ "transfer": true, "changes": [change("system.attributes.ac.bonus", 2, "1")] }] },
            { "name": "Glaive", "type": "weapon", "system": { "type": { "value": "martialM" }, "proficient": null, "actionType": "mwak",
              "damage": { "parts": [["@scale.druid.die + @mod", "slashing"]] } } },
        ],
    });
    let hero = hero(actor.to_string().as_bytes());
    assert_eq!(Term::working(&hero.ac_terms), "10 (Unarmored) + 0 (Dexterity) + 3 (Shield +1)");
    assert_eq!((attacks(&hero), hero.slots), (vec!["Glaive +2 1d8+2[slashing]".to_owned()], vec![4, 2]));
}

#[test]
fn a_pdf_that_gives_no_hero_is_refused_by_its_cause() {
    let whole = pdf(&paladin());
    let with = |add: &dyn Fn(&mut lopdf::Document)| {
        let (mut document, mut bytes) = (document(&paladin()), Vec::new());
        add(&mut document);
        document.save_to(&mut bytes).unwrap();
        bytes
    };
    let locked = with(&|it| it.trailer.set("Encrypt", Object::Reference((1, 0))));
    // lopdf writes no stream of this type, so its name is mended afterwards.
    let mut swelling = with(&|it| {
        let mut stream = Stream::new(
            dictionary! { "Type" => "ObjStx", "N" => 1, "First" => 4 },
            format!("9 0 [{}]", "0 ".repeat(1_100_000)).into(),
        );
        stream.compress().unwrap();
        it.add_object(stream);
    });
    let place = swelling.windows(6).position(|word| word == b"ObjStx").unwrap();
    swelling[place + 5] = b'm';
    for (bytes, fault) in [
        (pdf(&[Vec::new()]), PdfFault::Flattened),
        (pdf(&[column("Taxes=12")]), PdfFault::OtherForm),
        (pdf(&[column("HPMax=")]), PdfFault::Blank),
        (whole[..whole.len() / 2].to_vec(), PdfFault::CutOff),
        ([&whole[..], b"\n9 0 obj\n<< /V (7"].concat(), PdfFault::CutOff),
        ([whole.clone(), vec![b' '; 32 << 20]].concat(), PdfFault::TooLarge),
        (b"%PDF-1.4\nnothing\n%%EOF".to_vec(), PdfFault::Damaged),
        (locked, PdfFault::Encrypted),
        (swelling, PdfFault::Unpacks),
    ] {
        assert_eq!(read(&bytes), Err(Error::Sheet(fault)));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(15), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn anything_in_a_box_still_gives_a_hero(places in prop::collection::vec(0..38_usize, 6), text in r"([-+/d(| •é]|[0-9]{1,11}|dex|fire|Monk){0,8}") {
        let mut pages = paladin();
        places.into_iter().for_each(|place| pages[0][place].1.clone_from(&text));
        pages[1][0].1 += &text;
        pages[2].iter_mut().step_by(2).for_each(|field| field.1.clone_from(&text));
        let hero = read(&pdf(&pages)).unwrap().heroes.remove(0);
        prop_assert!(hero.hp > 0 && !hero.name.is_empty() && (1..=30).contains(&hero.level));
    }
}
