//! `buckler abilities`, and the library's abilities in the other subcommands.

use assert_cmd::cargo::cargo_bin_cmd;
use serde_json::Value;
use tempfile::TempDir;

/// A GM's computer: a folder of files, with a data folder in it.
struct Computer(TempDir);

impl Computer {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// One whose library has Hellish Rebuke in cold, as Frost Retort.
    fn with_retort() -> Self {
        let computer = Self::new();
        let copy = computer.run("abilities hellish rebuke --toml").unwrap();
        computer.write("retort.toml", &copy.replace("Hellish Rebuke", "Frost Retort").replace("[fire]", "[cold]"));
        assert_eq!(computer.run("abilities --keep retort.toml").unwrap(), "Kept Frost Retort in your library.\n");
        computer
    }

    fn write(&self, name: &str, text: &str) {
        std::fs::write(self.0.path().join(name), text).unwrap();
    }

    /// What it printed, or else its complaint.
    fn run(&self, line: &str) -> Result<String, String> {
        let mut command = cargo_bin_cmd!("buckler");
        let output = command.current_dir(&self.0).env("BUCKLER_DATA", "data").args(line.split(' ')).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
    }

    fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{line} --json")).unwrap()).unwrap()
    }

    fn own(&self) -> Value {
        self.json("abilities --own")["abilities"].take()
    }
}

#[test]
fn a_whole_name_shows_one_ability_with_its_text_and_a_part_lists_several() {
    let computer = Computer::new();
    let one = computer.run("abilities fireball").unwrap();
    assert!(one.contains("8d6 fire") && one.contains("[[abilities]]\nname = \"Fireball\""), "{one}");
    let list = computer.run("abilities fire").unwrap();
    assert!(list.contains("Fire Bolt") && list.contains("Fireball") && !list.contains("[["), "{list}");
    assert!(computer.run("abilities firebal1").unwrap_err().contains("did you mean \"Fireball\"?"));
    assert!(!computer.0.path().join("data").exists());
}

#[test]
fn a_kept_ability_is_listed_until_it_is_removed() {
    let computer = Computer::with_retort();
    let kept = &computer.json("abilities retort")["abilities"][0];
    assert!(kept["id"] == "frost-retort" && kept["summary"].as_str().unwrap().contains("2d10 cold"), "{kept}");
    assert!(computer.run("abilities --remove frost-retrot").unwrap_err().contains("did you mean \"Frost Retort\"?"));
    computer.run("abilities --remove frost-retort").unwrap();
    assert_eq!(computer.own(), Value::Array(Vec::new()));
}

#[test]
fn a_pack_with_one_broken_ability_changes_nothing() {
    let computer = Computer::with_retort();
    let before = computer.own();
    computer.write("pack.toml", "[[abilities]]\nname = \"Frost Retort\"\n[[abilities]]\nname = \"Zap\"\nruonds = 2");
    let complaint = computer.run("abilities --keep pack.toml").unwrap_err();
    assert!(complaint.contains("pack.toml:5:1") && complaint.contains("did you mean `rounds`?"), "{complaint}");
    assert_eq!(computer.own(), before);
}

#[test]
fn the_odds_and_the_simulator_play_the_librarys_abilities() {
    let computer = Computer::with_retort();
    // The save succeeds on 13 to 20: 11 × 12/20, and half of 2d10 rounded down, 5.25, × 8/20.
    assert_eq!(computer.json("odds saving-attack --dc 13 --save 0 --spell frost-retort")["mean_damage"], "87/10");
    computer.write("ward.json", r#"{"name": "Ward", "modifiers": [{"ac": 3}]}"#);
    computer.run("abilities --keep ward.json").unwrap();
    assert_eq!(computer.json("odds defense --ac 15 --attack +5 --feature ward")["hit"], "2/5");

    let wins = |spells: &str| {
        let ana = format!("{{ name = 'Ana', ac = 5, hp = 30, spell_dc = 15, slots = [4], spells = [{spells}] }}");
        let imp = "{ name = 'Imp', hp = 1, attacks = [{ bonus = 9, damage = '1' }] }";
        computer.write("fight.toml", &format!("heroes = [{ana}]\nmonsters = [{imp}]"));
        computer.json("simulate fight.toml --fights 200 --seed 1")["party_wins"].as_f64().unwrap()
    };
    assert_eq!((wins("'frost retort'"), wins("")), (1.0, 0.0));
}

#[test]
fn an_abilitys_words_cannot_command_the_terminal() {
    let computer = Computer::new();
    computer.write("odd.json", r#"{"name": "Odd\u202e", "story": "\u001b[2J\u009b"}"#);
    for line in ["abilities --keep odd.json", "abilities --own", "abilities --own --toml", "abilities --own --json"] {
        assert!(!computer.run(line).unwrap().contains(['\u{1b}', '\u{9b}', '\u{202e}']), "{line}");
    }
}
