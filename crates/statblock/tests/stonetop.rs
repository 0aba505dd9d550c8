use buckler_rules::stonetop::Edge;
use buckler_statblock::stonetop::{Error, Monster, read, read_attacks, read_with_warnings};
use proptest::prelude::*;

const STALKER: &str = "Fen stalker
Group, large, stealthy
HP 10; Armor 2 (scales)
Damage bite d8+2 w/advantage (close, messy, 1 piercing) or tail d6 (reach, ignores armor)
Special qualities breathes water
Instinct to wait in the reeds
- Surge from the mud
- Damage their boats";

fn one(text: &str) -> Monster {
    let mut monsters = read(text);
    assert_eq!(monsters.len(), 1, "{monsters:?}");
    monsters.remove(0).unwrap()
}

fn line(text: &str) -> String {
    read_attacks(text).unwrap().iter().map(ToString::to_string).collect::<Vec<_>>().join(" | ")
}

#[test]
fn a_typed_monster_gives_its_figures_and_prints_as_it_was_typed() {
    let stalker = one(STALKER);
    assert_eq!((stalker.hp, stalker.armor, stalker.moves.len()), (10, 2, 2));
    assert_eq!((stalker.attacks[0].edge, stalker.attacks[1].name.as_str()), (Edge::Advantage, "tail"));
    assert_eq!(stalker.attacks[1].tags, ["reach", "ignores armor"]);
    assert_eq!(stalker.to_string(), STALKER);
}

#[test]
fn every_layout_reads_alike() {
    let layouts = [
        STALKER.replace('\n', " · "),
        STALKER.replace('\n', "; "),
        STALKER.replace('\n', "\n\n"),
        STALKER.replace('\n', "  \r\n\t").replace(' ', "\u{a0}"),
        STALKER.replace("; Armor", " Armor").replace(")\nDamage", ") Damage"),
        STALKER.replace("HP 10; Armor 2", "10 HP, 2 armour"),
        STALKER.replace("HP 10; Armor", "hp:10\narmor:").replace("- ", "• "),
        STALKER.replace("messy, ", "messy,\n").replace(" or tail", "\nor tail").replace("from the", "from\nthe"),
        STALKER.replace("Fen", "## Fen").replace("HP", "- **HP**").replace("Instinct", "**Instinct:**"),
        STALKER.replace("\nGroup, large, stealthy", " (Group, large, stealthy)").replace("\n- S", "\nMoves:\n* S"),
        STALKER.replace("- S", "1. S").replace("- D", "2) D").replace("Damage b", "\x1b[1mDamage\x1b[0m\0 b"),
        STALKER.replace("- Surge", "Moves\nSurge"),
        STALKER.replace("Damage b", "Damge b").replace("Armor 2", "Amror: 2").replace("Instinct", "Instict"),
        format!("Monsters for Tuesday\n\n{STALKER}\n\n---\n"),
    ];
    for text in layouts {
        assert_eq!(one(&text), one(STALKER), "{text}");
    }
}

#[test]
fn a_bad_monster_names_its_line_and_does_not_stop_the_others() {
    let text = format!("{STALKER}\n\nWisp\nArmor 0\nDamage d4\n\nRat\nHP lots\n\nToad\nHorde\nHP 3\nDamage d4");
    let told = |read: Result<Monster, _>| read.map_or_else(|problem| format!("{problem}"), |monster| monster.name);
    let told: Vec<_> = read(&text).into_iter().map(told).collect();
    assert_eq!((told.len(), told[0].as_str(), told[3].as_str()), (4, "Fen stalker", "Toad"), "{told:?}");
    assert!(told[1].starts_with("line 10: Wisp: it has no HP"), "{told:?}");
    assert!(told[2].starts_with("line 15: Rat: its HP must be"), "{told:?}");
}

#[test]
fn monsters_jotted_in_haste_are_told_apart() {
    let text = "rat\nhp 2\ndamage d4\ntoad\nhp 3\nGrey wolf HP 6 Armor 1 Damage d6";
    let figures: Vec<_> = read(text).into_iter().flatten().map(|it| (it.name, it.hp, it.attacks.len())).collect();
    assert_eq!(figures, [("rat".into(), 2, 1), ("toad".into(), 3, 0), ("Grey wolf".into(), 6, 1)]);
}

#[test]
fn figures_past_their_limits_are_refused() {
    let error = |text: &str| read(text).remove(0).unwrap_err().error;
    assert_eq!(["Rat\nHP 0", "Rat\nHP 99999999999", "Rat\nHP 2.5"].map(error), [Error::Hp, Error::Hp, Error::Hp]);
    assert_eq!(["Rat\nHP 3; Armor -1", "HP 3", ""].map(error), [Error::Armor, Error::NoName, Error::Blank]);
    assert_eq!(error("Rat\nHP 3\nDamage teeth"), Error::NoDice);
    assert!(matches!(error("Rat\nHP 3\nDamage teeth 9999d6"), Error::Dice(_)));
}

#[test]
fn damage_lines_read_as_people_write_them() {
    assert_eq!(line("1D6 + 1"), "d6+1");
    assert_eq!(line("bite or claws d6 − 1, close, 2 piercing"), "bite or claws d6-1 (close, 2 piercing)");
    assert_eq!(
        line("Spear (d8 damage, reach), sling d4 with disadvantage"),
        "Spear d8 (reach) | sling d4 w/disadvantage"
    );
    assert_eq!(line("sting 1 (hand) or gaze (paralyzing)"), "sting 1 (hand) | gaze (paralyzing)");
    assert_eq!(line("none"), "");
}

#[test]
fn a_damage_line_keeps_each_attack_and_each_remark_in_its_place() {
    for (typed, meant) in [
        ("bite d8 (close) and claws d6", "bite d8 (close) | claws d6"),
        ("sword d8 (close) / lance d10", "sword d8 (close) | lance d10"),
        ("tooth and claw d6, and tail d4", "tooth and claw d6 | tail d4"),
        ("maul d10+2 (close), piercing 1", "maul d10+2 (close, piercing 1)"),
        ("bite d8, +1d4 when flanking", "bite d8 (+1d4 when flanking)"),
        ("evil eye (near) or claws d6", "evil eye (near) | claws d6"),
        ("evil eye (near)", "evil eye (near)"),
        ("axe b[2d8]+1 damage (close) or W[2d6]", "axe d8+1 w/advantage (close) | d6 w/disadvantage"),
        ("club d6 x 2 (close)", "club d6*2 (close)"),
    ] {
        assert_eq!(line(typed), meant);
        assert_eq!(line(&meant.replace(" | ", " or ")), meant);
    }
}

#[test]
fn monsters_read_as_they_are_jotted() {
    let wolf = "Wolf\nHP 6; Armor 1\nDamage bite d6+1";
    for (typed, meant) in [
        ("Wolf: 6 HP, 1 armor, bite d6+1", wolf),
        ("Wolf HP 6 Armor 1 bite d6+1", wolf),
        ("Wolf - 6 HP - 1 armor - bite d6+1", wolf),
        ("imp hp 3 armor 0 spear d6 instinct to loot", "imp\nHP 3; Armor 0\nDamage spear d6\nInstinct to loot"),
        ("Wolf\nbite d6+1\nHP 6, Armor 1", wolf),
        ("Thug\nHP 6, Armor 1, d8 damage (close)", "Thug\nHP 6; Armor 1\nDamage d8 (close)"),
        ("Thug\nHP 6\nd8 damage (close)", "Thug\nHP 6; Armor 0\nDamage d8 (close)"),
        ("Ogre\nHP 9\n**Damage** club d6*2 (close)", "Ogre\nHP 9; Armor 0\nDamage club d6*2 (close)"),
        (
            "Drake\nHP 9\nDamage bite d10 (close)\nacid spit d6 (near, ignores armor)\nTail d4",
            "Drake\nHP 9; Armor 0\nDamage bite d10 (close) or acid spit d6 (near, ignores armor) or Tail d4",
        ),
        (
            "Chief\nGroup, organized\nTall, scarred, wears a pelt\nHP 8",
            "Chief\nGroup, organized\nHP 8; Armor 0\nNote: Tall, scarred, wears a pelt",
        ),
        (
            "wolf group, stealthy hp 6 armor 1 damage bite d6 (close) special qualities keen nose instinct to hunt",
            "wolf\nGroup, stealthy\nHP 6; Armor 1\nDamage bite d6 (close)\nSpecial qualities keen nose\nInstinct to hunt",
        ),
        (
            "Eel\nHP 3\nSpecial qualities slick\nSpecial qualities blind",
            "Eel\nHP 3; Armor 0\nSpecial qualities slick; blind",
        ),
    ] {
        assert_eq!(one(typed).to_string(), meant);
        assert_eq!(one(meant), one(typed));
    }
}

#[test]
fn dice_and_words_that_became_nothing_are_flagged() {
    let warnings = |text: &str| -> Vec<String> {
        read_with_warnings(text).remove(0).unwrap().warnings.iter().map(ToString::to_string).collect()
    };
    assert!(warnings(STALKER).is_empty());
    let hag = "For Tuesday\n\nHag\nHP 9 per head\nDamage bite d8, +1d4 when flanking or evil eye (near)\nComes in covens of 2d4";
    let about =
        ["“For Tuesday” was left", "“per head” was left", "covens of 2d4” are no", "+1d4 when", "“evil eye” has no"];
    let found = warnings(hag);
    assert!(found.len() == about.len() && found.iter().zip(about).all(|(it, words)| it.contains(words)), "{found:?}");
    assert!(warnings("Rat\nHP 2")[0].contains("no attack") && warnings("Rat\nHP 2\nDamage none").is_empty());
}

#[test]
fn a_card_escapes_its_text() {
    assert!(one("<script>x</script>\nHP 3").to_html().contains("<h2>&lt;script&gt;"));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(5), ..ProptestConfig::default() })]

    #[test]
    fn any_text_gives_a_monster_or_a_problem(
        text in r"(HP |Armor |Damage |d6| or |[0-9]|é|−|·|;|,|\(|\)|- |\n|\t| |w/adv|Rat){0,40}"
    ) {
        prop_assert!(!read(&text).is_empty());
    }
}
