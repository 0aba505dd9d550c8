//! `buckler convert`, `bestiary` and `handout`, as a GM runs them.

use std::fs;

use assert_cmd::cargo::cargo_bin_cmd;
use serde_json::{Value, json};

const RAT: &str = "Cellar Rat\nSmall beast, unaligned\nArmor Class 12\nHit Points 7 (2d6)\n\
    STR 7 DEX 15 CON 11 INT 2 WIS 10 CHA 4\nBite. Melee Weapon Attack: +4 to hit, reach 5 ft. Hit: 4 (1d4 + 2) piercing damage.\n";

/// The exit code, standard output and standard error.
fn run(arguments: &[&str], input: &str) -> (i32, String, String) {
    let done = cargo_bin_cmd!("buckler").args(arguments).write_stdin(input).output().unwrap();
    (done.status.code().unwrap(), String::from_utf8(done.stdout).unwrap(), String::from_utf8(done.stderr).unwrap())
}

fn monsters(output: &str) -> Vec<Value> {
    serde_json::from_value(serde_json::from_str::<Value>(output).unwrap()["monsters"].take()).unwrap()
}

#[test]
fn a_piped_block_gets_the_dcs_of_the_rule_set() {
    let rat = monsters(&run(&["convert", "-", "--json", "--rules", "small"], RAT).1).remove(0);
    assert_eq!(
        rat["attacks"],
        json!([{ "name": "Bite", "bonus": 4, "dc": 16, "damage": [{ "dice": "1d4+2", "type": "piercing" }] }])
    );
    assert_eq!((&rat["saves"]["dex"], &rat["unread"]), (&json!({ "bonus": 2, "dc": 16 }), &json!([])));
}

#[test]
fn in_a_folder_a_broken_block_is_named_and_the_rest_come_through() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("deep")).unwrap();
    fs::write(folder.path().join("deep/rats.txt"), format!("{RAT}\n{}", RAT.replace("Armor Class 12\n", ""))).unwrap();
    fs::write(folder.path().join("notes.md"), "# Session 3\nThey fled.").unwrap();
    fs::write(folder.path().join("map.png"), [0; 64]).unwrap();
    let (code, output, errors) = run(&["convert", folder.path().to_str().unwrap(), "orc", "--json"], "");
    assert_eq!(monsters(&output).iter().map(|monster| &monster["name"]).collect::<Vec<_>>(), ["Cellar Rat", "Orc"]);
    assert!(
        code == 1 && errors.contains("rats.txt:8: Cellar Rat: it has no Armor Class") && !errors.contains("notes"),
        "{errors}"
    );
}

#[test]
fn a_name_that_is_not_built_in_says_where_to_look() {
    assert!(run(&["convert", "gobbin"], "").2.contains("did you mean Goblin"));
    assert!(run(&["convert", "goblin warrior"], "").2.contains("--edition 2024"));
    assert!(run(&["convert", "orc.md"], "").2.contains("no such file"));
}

#[test]
fn the_bestiary_lists_what_matches() {
    let (_, list, _) = run(&["bestiary", "undead", "cr", "1/4"], "");
    assert!(list.contains("Skeleton") && list.contains("Zombie") && !list.contains("Ghoul"), "{list}");
}

#[test]
fn a_fights_handouts_have_its_heroes_modifiers_and_its_monsters_figures() {
    let fight = "rules = 'players-roll'\n[[heroes]]\nname = '<Ana>'\nac = 17\nhp = 9\n[[monsters]]\nfrom = 'orc'\nhp = 44\ncount = 2";
    let (reference, cards) = (run(&["handout", "reference", "-"], fight).1, run(&["handout", "cards", "-"], fight).1);
    assert!(reference.contains("&lt;Ana&gt;</th><td><b>+7</b>"), "{reference}");
    assert!(
        cards.contains("<dd>44</dd>") && cards.contains("Defend vs DC 17") && cards.matches("<article").count() == 1,
        "{cards}"
    );
}

#[test]
fn cards_have_the_figures_that_the_fight_gives() {
    let fight = "[[monsters]]\nfrom = 'mage'\nspell_dc = 19\nspell_attack = 11\n\
        [[monsters]]\nname = 'Guard 7'\nac = 12\nhp = 9\nspell_dc = 13\nspells = ['fireball']\nactions = [\n\
        { name = 'Mend', heal = '2d4' }, { name = 'Glare', save = { ability = 'wis', conditions = ['frightened'] } }]";
    let (_, cards, errors) = run(&["handout", "cards", "-"], fight);
    for words in [
        "save DC 19",
        "Defend vs DC 33",
        "<h2>Guard 7</h2>",
        "regains 5 (2d4)",
        "Wisdom save, DC 13",
        "3rd level: Fireball",
    ] {
        assert!(cards.contains(words), "{words}\n{errors}{cards}");
    }
}

#[test]
fn the_reference_gives_each_rule_set_its_own_dc() {
    let fight = "[[heroes]]\nname = 'Ana'\nac = 17\nhp = 9\nrules = 'small'";
    let reference = run(&["handout", "reference", "-"], fight).1;
    assert!(reference.contains("<b>+7</b><small>AC 17, against 12 + bonus"), "{reference}");
}

#[test]
fn nothing_in_a_block_or_a_roll_can_command_the_terminal() {
    let name = "Imp\u{1b}[2J\u{9b}\u{202e}";
    let block = json!({ "stat_block": { "name": name, "ac": 9, "hp": 9 } }).to_string();
    let runs = [
        run(&["convert", "-", "--format", "html"], &block),
        run(&["convert", "-", "--format", "markdown"], &block),
        run(&["convert", "-", "--json"], &block),
        run(&["roll", &format!("2d6 {name}")], ""),
    ];
    assert_eq!(monsters(&runs[2].1)[0]["name"], name);
    for (_, output, errors) in runs {
        let all = output + &errors;
        assert!(all.contains("Imp") && !all.contains(['\u{1b}', '\u{9b}', '\u{202e}']), "{all}");
    }
}

#[path = "../../statblock/tests/made_up/mod.rs"]
mod made_up;

#[test]
fn a_sheet_keeps_its_totals_counts_nothing_twice_and_can_be_named_in_a_fight() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name).to_str().unwrap().to_owned();
    fs::write(path("ysolde.pdf"), made_up::pdf(&made_up::paladin())).unwrap();
    let (code, output, errors) = run(&["convert", &path("ysolde.pdf"), "--json"], "");
    assert_eq!((code, &errors[..]), (0, ""));
    let hero = &serde_json::from_str::<Value>(&output).unwrap()["heroes"][0];
    let sheet = &hero["sheet"];
    // The table adds her aura of +2 again.
    assert_eq!((&hero["saves"]["cha"], &sheet["saves"]["cha"]), (&json!(7), &json!(5)));
    assert_eq!((&sheet["classes"], &sheet["ac"]), (&json!({ "paladin": 6, "warlock": 1 }), &json!(19)));
    let named = |key: &str, name: &str| sheet[key].as_array().unwrap().iter().find(|it| it["name"] == name).cloned();
    assert_eq!(named("abilities", "Wick Step").unwrap()["pool"], json!({ "size": 2, "refill": "short_rest" }));
    assert_eq!(named("abilities", "Candle Cage").unwrap()["spell"]["level"], 2);
    assert!(named("abilities", "Tallow Dart").is_some() && named("attacks", "Tallow Dart").is_none());
    assert!(hero["unread"].to_string().contains("Wick Step") && !hero["unread"].to_string().contains("Hit Points"));

    fs::write(path("fight.toml"), "[[heroes]]\nfrom = 'ysolde.pdf'\nname = 'Izzy'").unwrap();
    let (_, reference, errors) = run(&["handout", "reference", &path("fight.toml")], "");
    assert!(reference.contains("Izzy") && reference.contains("AC 19"), "{errors}{reference}");
}
