//! One monster in every layout and format, saved in every way, must come out the same.

use std::fs;

use buckler_rules::d20::{DamageType, RuleSet, Source};
use buckler_statblock::{Card, Monster, Section, read};

fn layouts() -> Vec<(String, String)> {
    let files = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/layouts")).unwrap();
    let layouts: Vec<_> = files
        .map(Result::unwrap)
        .map(|file| (file.file_name().display().to_string(), fs::read_to_string(file.path()).unwrap()))
        .collect();
    assert!(layouts.len() > 15);
    layouts
}

fn figures(monster: &Monster) -> String {
    let entries = monster.entries.iter().filter(|entry| entry.section != Section::Note).map(|entry| {
        let attack = entry.attack.iter().flat_map(|attack| {
            attack.damage.iter().map(|part| format!(" {:+} {} {}", attack.bonus, part.dice, part.kind))
        });
        let steps = entry.routines.iter().flatten().map(|step| format!(" {} x{}", step.action, step.count));
        let edges = entry.edges.iter().map(|(test, edge)| format!(" {test:?} {edge}"));
        let usage = entry.usage.map(|usage| format!(" {usage}"));
        format!(
            "; {:?} {}{}",
            entry.section,
            entry.name.to_lowercase(),
            attack.chain(steps).chain(edges).chain(usage).collect::<String>()
        )
    });
    let taken = |kind, source| monster.affinities().adjust(kind, 10, source);
    let taken = [
        taken(DamageType::Slashing, Source::Mundane),
        taken(DamageType::Slashing, Source::Magical),
        taken(DamageType::Cold, Source::Magical),
    ];
    let Monster { name, ac, hp, saves, challenge, unread, .. } = monster;
    let saves = [saves.str, saves.dex, saves.con, saves.int, saves.wis, saves.cha];
    let challenge = challenge.map(String::from).unwrap_or_default();
    format!(
        "{name} AC {ac} HP {hp} CR {challenge} {saves:?} takes {taken:?} unread {unread:?}{}",
        entries.collect::<String>()
    )
}

const FEN_HOUND: &str = "Fen Hound AC 13 HP 26 CR 1 [3, 2, 4, -4, 1, -2] takes [5, 10, 5] unread []; \
    Trait keen smell Check advantage; Action multiattack Bite x2; Action bite +5 1d8+3 piercing; \
    Action bog spit +4 2d6 acid Recharge 5–6";

/// Reads each layout after `save` has had its way with it, unless it declines.
fn check(save: impl Fn(&str, &str) -> Option<Vec<u8>>) {
    let wrong = layouts().into_iter().filter_map(|(file, text)| {
        let found = read(&save(&file, &text)?)
            .map(|import| (import.monsters.iter().map(figures).collect::<Vec<_>>(), import.problems));
        (found != Ok((vec![FEN_HOUND.to_owned()], Vec::new()))).then(|| format!("{file}: {found:?}\n"))
    });
    let wrong: String = wrong.collect();
    assert!(wrong.is_empty(), "wanted {FEN_HOUND}\n{wrong}");
}

fn is_data(file: &str) -> bool {
    file.ends_with(".json") || file.ends_with(".yml")
}

#[test]
fn every_layout_gives_the_same_monster() {
    check(|_, text| Some(text.into()));
}

#[test]
fn a_file_from_windows_reads_like_the_clean_one() {
    let crlf = |text: &str| text.replace('\n', "\r\n");
    check(|_, text| Some(format!("\u{FEFF}{}", crlf(text)).into()));
    check(|_, text| Some(format!("\u{FEFF}{}", crlf(text)).encode_utf16().flat_map(u16::to_le_bytes).collect()));
    check(|_, text| Some(format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect()));
    check(|_, text| Some(encoding_rs::WINDOWS_1252.encode(&crlf(text).replace('−', "–")).0.into()));
}

#[test]
fn a_title_above_changes_nothing() {
    check(|_, text| Some(format!("Session 12: Into the Fen\n\n{text}").into()));
}

#[test]
fn letter_case_changes_nothing() {
    check(|file, text| (!is_data(file) && !text.contains("dice:")).then(|| text.to_uppercase().into()));
    // In these four, capitals are all that sets a name or a page's footer apart.
    check(|file, text| {
        (!is_data(file)
            && !["one-line.txt", "values-below-labels.txt", "pdf-wrapped.txt", "scores-last.txt"].contains(&file))
        .then(|| text.to_lowercase().into())
    });
}

#[test]
fn a_word_processors_quotes_and_spaces_change_nothing() {
    let curl = |text: &str| {
        text.split('"')
            .enumerate()
            .map(|(at, part)| if at % 2 == 1 { format!("“{part}”") } else { part.to_owned() })
            .collect::<String>()
    };
    check(|file, text| {
        (!["page.html", "mediawiki.wiki"].contains(&file)).then(|| curl(text).replace('\'', "’").into())
    });
    check(|file, text| (!is_data(file)).then(|| text.replace(' ', "\u{A0}").into()));
    check(|file, text| file.ends_with(".txt").then(|| text.replace('\n', "  \n\n").into()));
}

#[test]
fn bucklers_own_json_reads_back_whole() {
    for (file, text) in layouts() {
        let monsters = read(text.as_bytes()).unwrap().monsters;
        let json = serde_json::json!({ "monsters": [Card::new(&monsters[0], RuleSet::SMALL)] });
        assert_eq!(read(json.to_string().as_bytes()).unwrap().monsters, monsters, "{file}");
    }
}

#[test]
fn a_running_head_is_no_part_of_a_block() {
    let hound = include_str!("fixtures/layouts/book.txt");
    let page =
        |number| hound.replace("Actions\n", &format!("Actions\nBook of Fens {number}\n")) + &"It bays.\n".repeat(9);
    let monsters = read((11..15).map(page).collect::<String>().as_bytes()).unwrap().monsters;
    assert_eq!(monsters.iter().map(figures).collect::<Vec<_>>(), [FEN_HOUND; 4]);
}

#[test]
fn a_name_may_lack_its_stop_or_its_brackets() {
    let hound = include_str!("fixtures/layouts/book.txt");
    let slips = [("Multiattack.", "Multiattack"), (" (Recharge 5–6).", ". Recharge 5–6."), ("\nBite", "\nb) Bite")];
    for (clean, typed) in slips {
        assert_eq!(figures(&read(hound.replace(clean, typed).as_bytes()).unwrap().monsters[0]), FEN_HOUND, "{typed}");
    }
}

#[test]
fn actions_that_run_together_are_parted() {
    let hound = include_str!("fixtures/layouts/book.txt").replace("\nBite", " Bite").replace("\nBog", " Bog");
    assert_eq!(figures(&read(hound.as_bytes()).unwrap().monsters[0]), FEN_HOUND);
}

#[test]
fn a_line_may_break_anywhere_in_an_entry() {
    let head = include_str!("fixtures/layouts/book.txt");
    let tail = "Gnaw. Melee Weapon Attack: +5 to hit, reach 5 ft., one target. Hit: 7 (1d8 + 3) piercing damage \
        plus 3 (1d6) acid damage. If the target is a creature, it must succeed on a DC 12 Strength saving throw or fall prone.\n\
        Call of the Pack (Recharges after a Short or Long Rest). The hound howls of the Deep Fen. \
        Each creature within 30 feet must succeed on a DC 11 Wisdom saving throw or be frightened.";
    let entries = |tail: &str| read(format!("{head}{tail}").as_bytes()).unwrap().monsters.remove(0).entries;
    let breaks = [("damage plus", "damage\nplus"), ("Long Rest", "Long\nRest"), ("the Deep", "the\n\nDeep")];
    for (whole, broken) in breaks {
        assert_eq!(entries(&tail.replace(whole, broken)), entries(tail), "{broken}");
    }
}

#[test]
fn the_name_is_found_past_badges_and_tags() {
    let hound = include_str!("fixtures/layouts/book.txt");
    let header = hound[hound.find("Armor").unwrap()..].replace("Challenge 1 (200 XP)\n", "");
    for title in [
        "FEN HOUND\nCHALLENGE 1\nMEDIUM BEAST\n200 XP",
        "Fen Hound\nCR 1 Brute\nMedium beast, unaligned",
        "Fen Hound\nXP 200 (CR 1)\nCE Medium beast",
        "Fen Hound (CR 1)\nLegacy This doesn't reflect the latest rules. Learn More\nMedium beast, unaligned",
        "Name: Fen Hound (CR 1)\nSize: Medium\nType: Beast\nAlignment: Unaligned",
    ] {
        assert_eq!(figures(&read(format!("{title}\n{header}").as_bytes()).unwrap().monsters[0]), FEN_HOUND, "{title}");
    }
}

#[test]
fn attacks_keep_their_names_in_a_table_and_on_one_line() {
    let attacks = |text: &str| {
        let monster = read(text.as_bytes()).unwrap().monsters.remove(0);
        assert_eq!((monster.scores.str, monster.unread.len()), (14, 0), "{text}");
        monster.attacks().map(|(entry, attack)| format!("{} {:+}", entry.name, attack.bonus)).collect::<Vec<_>>()
    };
    let scores = "Str 14, Dex 10, Con 10, Int 10, Wis 10, Cha 10";
    let table =
        "| Attack | To Hit | Damage |\n|---|---|---|\n| Oar | +4 | 1d6+2 bludgeoning |\n| Net | +2 | 1d4 slashing |";
    assert_eq!(attacks(&format!("# Ferryman\nAC 12\nHP 9\n{scores}\n## Actions\n{table}")), ["Oar +4", "Net +2"]);
    let line =
        format!("Ferryman: AC 12; HP 9; Spd 30ft; Oar (+4, 1d6+2 bludgeoning); Net (+2, 1d4 slashing); {scores}");
    assert_eq!(attacks(&line), ["Oar +4", "Net +2"]);
    let relic =
        format!("Ferryman\nAC 12\nHP 9\n{scores}\nOar of St. Bride. Melee Weapon Attack: +4 to hit. Hit: 1d6 cold.");
    assert_eq!(attacks(&relic), ["Oar of St. Bride +4"]);
}

#[test]
fn values_that_line_up_are_no_second_column() {
    let hound = include_str!("fixtures/layouts/book.txt");
    let align = |line: &str| match line
        .split_once(". ")
        .or(line.split_once("Resistances ").map(|(_, rest)| ("Resistances", rest)))
    {
        Some((label, value)) => format!("{:32}{value}\n", format!("{label}:")),
        None => format!("{line}\n"),
    };
    let aligned: String = hound.lines().map(align).collect();
    assert_eq!(figures(&read(aligned.as_bytes()).unwrap().monsters[0]), FEN_HOUND);
}
