//! Input that is broken, absurd or random.

use std::fs;

use buckler_rules::d20::RuleSet;
use buckler_statblock::{Card, Error, MAX_BYTES, convert_document, read};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

const HOUND: &str = include_str!("fixtures/layouts/book.txt");

/// The monsters' names, and each problem with its line.
fn outcome(text: &str) -> (Vec<String>, Vec<String>) {
    let import = read(text.as_bytes()).unwrap();
    let problems = import.problems.iter().map(|problem| format!("{} {problem}", problem.line));
    (import.monsters.iter().map(|monster| monster.name.clone()).collect(), problems.collect())
}

#[test]
fn a_broken_block_is_reported_with_its_line_and_the_others_come_through() {
    let broken = HOUND.replace("Fen Hound", "Lame Hound").replace("Hit Points 26 (4d8 + 8)", "Hit Points lots");
    let (names, problems) = outcome(&format!("{HOUND}\n{broken}\n{HOUND}"));
    assert_eq!(names, ["Fen Hound", "Fen Hound"]);
    assert_eq!(problems, ["19 Lame Hound: it has no Hit Points that can be read; add or mend that line"]);
}

#[test]
fn an_attack_outside_every_block_is_reported() {
    let text =
        format!("Scythe Trap. Melee Weapon Attack: +6 to hit, reach 5 ft. Hit: 7 (2d6) slashing damage.\n\n{HOUND}");
    let import = read(text.as_bytes()).unwrap();
    let [problem] = &import.problems[..] else { panic!("{:?}", import.problems) };
    assert_eq!((problem.line, problem.name.as_str(), &problem.error), (1, "Scythe Trap", &Error::StrayAttack));
    assert!(!problem.is_fatal());
}

#[test]
fn a_block_with_the_tail_of_another_is_marked() {
    let text = format!("{HOUND}{}", &HOUND[HOUND.find("Keen").unwrap()..]);
    let unread = read(text.as_bytes()).unwrap().monsters.remove(0).unread;
    assert_eq!(unread[0].place, "Text that may be another monster's");
}

#[test]
fn a_broken_record_in_json_costs_only_itself() {
    let record = |name: &str, hp: &str| {
        format!(" {{\n  \"name\": \"{name}\",\n  \"ac\": 12, \"hp\": {hp}, \"stats\": [9, 9, 9, 9, 9, 9]\n }}")
    };
    let (names, problems) = outcome(&format!(
        "[\n{},\n{},\n{},\n{}",
        record("Ant", "3"),
        record("Bee", "oops"),
        record("Cat", "0"),
        record("Dog", "4")
    ));
    assert_eq!(names, ["Ant", "Dog"]);
    assert_eq!(problems[0], "11 Cat: its hit points must be from 1 to 1,000,000");
    assert!(problems[1].starts_with("6 Bee: this is not valid JSON (expected value on line 8)"), "{problems:?}");
}

#[test]
fn hit_points_that_are_a_formula_get_a_stand_in_and_a_warning() {
    let import = read(HOUND.replace("26 (4d8 + 8)", "5 + five times your level").as_bytes()).unwrap();
    assert_eq!((import.monsters[0].hp, import.monsters[0].hp_note.as_str()), (5, "(5 + five times your level)"));
    assert!(!import.problems[0].is_fatal());
}

#[test]
fn a_copy_takes_its_base_from_the_file_or_the_bestiary() {
    let file = r#"{"monster": [
        {"name": "Old Orc", "_copy": {"name": "Orc"}, "hp": {"average": 30}},
        {"name": "Older Orc", "_copy": {"name": "Old Orc", "_mod": {"action": {"mode": "appendArr", "items":
            {"name": "Cane", "entries": ["{@atk mw} {@hit 2} to hit. {@h}1 bludgeoning damage."]}}}}},
        {"name": "Stranger", "_copy": {"name": "Nobody"}},
        {"name": "Hen", "_copy": {"name": "Egg"}}, {"name": "Egg", "_copy": {"name": "Hen"}}]}"#;
    let import = read(file.as_bytes()).unwrap();
    let older = &import.monsters[1];
    let attacks: Vec<_> = older.attacks().map(|(entry, attack)| (entry.name.as_str(), attack.bonus)).collect();
    assert_eq!((older.ac, older.hp, attacks), (13, 30, vec![("Greataxe", 5), ("Javelin", 5), ("Cane", 2)]));
    assert_eq!(
        (import.problems.len(), import.problems[0].line, &import.problems[0].error),
        (3, 5, &Error::UnknownBase("Nobody".into()))
    );
    assert_eq!(outcome("```statblock\nmonster: Goblin\n```").0, ["Goblin"]);
}

#[test]
fn a_lair_is_taken_from_the_file_or_else_marked() {
    let file = r#"{"monster": [
        {"name": "Fen Orc", "_copy": {"name": "Orc"}, "legendaryGroup": {"name": "Fen"}},
        {"name": "Hill Orc", "_copy": {"name": "Orc"}, "legendaryGroup": {"name": "Hill"}, "_versions": [{"name": "Old"}]}],
        "legendaryGroup": [{"name": "Fen", "lairActions": ["On initiative count 20:", {"type": "list", "items":
            ["Fog rises.", {"name": "Mire", "entry": "One creature must succeed on a {@dc 12} Strength saving throw."}]}]}]}"#;
    let monsters = read(file.as_bytes()).unwrap().monsters;
    assert_eq!(monsters[0].section(buckler_statblock::Section::Lair).count(), 3);
    assert_eq!(monsters[0].action("Mire").unwrap().save.as_ref().unwrap().dc, 12);
    let places: Vec<_> = monsters[1].unread.iter().map(|unread| unread.place.as_str()).collect();
    assert_eq!(places, ["Lair Actions", "Other versions of the monster"]);
}

#[test]
fn what_is_no_stat_block_is_refused_with_its_cause() {
    let noise: Vec<u8> = (0..9000_u32).map(|n| (n.wrapping_mul(2_654_435_761) >> 24) as u8).collect();
    assert_eq!(read(&noise), Err(Error::Binary));
    assert_eq!(read(b"%PDF-1.7\n"), Err(Error::Pdf));
    assert_eq!(read(&vec![b' '; MAX_BYTES + 1]), Err(Error::TooLarge));
    assert_eq!(read("[".repeat(200_000).as_bytes()), Err(Error::TooDeep));
    assert_eq!(read(b""), Err(Error::NoStatBlock));
    assert_eq!(
        read(b"The door is stuck. To break it, know that it has\nAC 15 and\nhit points to spare."),
        Err(Error::NoStatBlock)
    );
    assert!(matches!(read(br#"{"name": "Orc", "ac": }"#), Err(Error::Syntax { .. })));
}

#[test]
fn a_name_loses_its_markup_and_keeps_its_letters() {
    let named = |name: &str| {
        let file = serde_json::json!({ "monster": [{ "name": name, "ac": [10], "hp": { "average": 4 } }] });
        outcome(&file.to_string()).0.remove(0)
    };
    assert_eq!(["<b>Imp</b>&nbsp;", "**Imp**", "\x1b[32mImp\x1b[0m"].map(named), ["Imp"; 3]);
    assert_eq!(["Éowyn 👩\u{200D}🌾", ""].map(named), ["Éowyn 👩\u{200D}🌾", "Unnamed monster"]);
}

#[test]
fn yaml_reads_from_a_fence_and_with_tabs() {
    let yaml = include_str!("fixtures/layouts/foundry-5.yml");
    let tabbed: String =
        yaml.lines().map(|line| line.replacen("    ", "\t\t", usize::from(line.starts_with("    "))) + "\n").collect();
    assert_eq!(read(format!("```yaml\n{tabbed}```\n").as_bytes()), read(yaml.as_bytes()));
}

fn samples() -> Vec<String> {
    let layouts = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/layouts")).unwrap();
    let mut samples: Vec<_> = layouts.map(|file| fs::read_to_string(file.unwrap().path()).unwrap()).collect();
    samples.extend(
        [include_str!("fixtures/marsh-queen.md"), include_str!("fixtures/foundry-hero.json")].map(String::from),
    );
    samples.sort();
    samples
}

/// Pieces that mean something to one reader or another.
fn splinter() -> impl Strategy<Value = String> {
    let meaningful = select(
        &[
            "\n",
            "\n\n",
            ". ",
            ":",
            "(",
            ")",
            "*",
            "**",
            "|",
            "{{",
            "}}",
            "> ",
            "### ",
            "—",
            "é",
            "İ",
            "𝔸",
            "-",
            "+",
            "\"",
            "99999999999",
            "2147483647",
            "0",
            "1d0",
            "999d999",
            "+5 to hit",
            "Hit:",
            "DC 12 Dex save",
            "Actions",
            "AC 1 HP 1",
            "STR",
            " or ",
            " plus ",
            "<br>",
            "&#0;",
            "{@hit}",
            "[[/damage]]",
        ][..],
    );
    prop_oneof![4 => meaningful.prop_map(String::from), 1 => "\\PC{1,3}"]
}

fn config() -> ProptestConfig {
    ProptestConfig { rng_seed: RngSeed::Fixed(21), failure_persistence: None, ..ProptestConfig::default() }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn no_damage_to_a_file_makes_the_reader_panic(
        mut text in select(samples()),
        wounds in prop::collection::vec((any::<Index>(), 0..12_usize, splinter()), 1..12),
    ) {
        for (place, length, splinter) in wounds {
            let start = text.floor_char_boundary(place.index(text.len()));
            text.replace_range(start..text.floor_char_boundary(start + length), &splinter);
        }
        convert_document(&text, RuleSet::ACTIVE);
        for mut monster in read(text.as_bytes()).unwrap_or_default().monsters {
            prop_assert_eq!(monster.check(), Ok(()));
            monster.entries.iter_mut().for_each(|entry| entry.restate());
            let card = Card::new(&monster, RuleSet::ACTIVE);
            prop_assert!(!(card.to_text(60) + &card.to_markdown() + &card.to_html()).is_empty());
        }
    }

    #[test]
    fn a_card_keeps_every_word_that_is_not_modelled(
        words in prop::collection::vec("[zq][a-z]{4,8}", 30),
        places in prop::collection::vec(any::<Index>(), 3),
        width in 30..200_usize,
    ) {
        let mut text = HOUND.to_owned();
        for (place, words) in places.iter().zip(words.chunks(10)) {
            let stops: Vec<_> = text.match_indices(".\n").map(|(at, _)| at + 1).filter(|&at| at > text.find("Keen").unwrap()).collect();
            let (name, rest) = words.split_at(1);
            let more = format!(" It {}.\nQ{}. The {}, for 1d4 rounds.", rest[..4].join(" "), name[0], rest[4..].join(" "));
            text.insert_str(stops[place.index(stops.len())], &more);
        }
        let wrapped = text.lines().map(|line| match line.rfind(' ').filter(|_| line.len() > width && line.ends_with('.')) {
            Some(at) => format!("{}\n{}\n", &line[..at], &line[at + 1..]),
            None => format!("{line}\n"),
        });
        let import = read(wrapped.collect::<String>().as_bytes()).unwrap();
        let card = Card::new(&import.monsters[0], RuleSet::ACTIVE);
        for written in [card.to_text(width), card.to_markdown(), card.to_html()] {
            prop_assert_eq!(words.iter().find(|word| !written.contains(word.as_str())), None, "{}", written);
            prop_assert!(written.contains("DC"));
        }
    }
}
