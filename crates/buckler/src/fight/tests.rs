use super::{Fight, Options};
use crate::document::MOST_VALUES;

const CLEAN: &str = r#"
[[heroes]]
name = "Ana’s twin"
ac = 15
hp = 28
spell_dc = 13
initiative = -1
skills = { "Sleight of Hand" = 4 }
attacks = [{ name = "Axe", bonus = 5, damage = "1d8" }]

[[monsters]]
from = "orc"
"#;

const CLEAN_JSON: &str = r#"{"heroes": [{"name": "Ana’s twin", "ac": 15,
"hp": 28, "spell_dc": 13, "initiative": -1, "skills": {"Sleight of Hand": 4},
"attacks": [{"name": "Axe", "bonus": 5, "damage": "1d8"}]}],
"monsters": [{"from": "orc"}]}"#;

fn curled(text: &str) -> String {
    let mut quotes = ['“', '”'].into_iter().cycle();
    text.chars().map(|c| if c == '"' { quotes.next().unwrap() } else { c }).collect()
}

/// The message, and the line that it points at.
fn fault(text: &str) -> (String, &str) {
    let error = Fight::read(text, Options::default()).unwrap_err();
    let before = &text[..error.span.unwrap_or_else(|| panic!("no place: {}", error.message)).start];
    (error.message, text.lines().nth(before.matches('\n').count()).unwrap())
}

#[test]
fn a_file_as_people_type_it_reads_like_a_clean_one() {
    let clean = Fight::read(CLEAN, Options::default()).unwrap().opening;
    for file in [CLEAN, CLEAN_JSON] {
        let variants = [
            curled(file),
            format!("```toml\n{file}\n```\n"),
            format!("\u{feff}{file}\u{1a}"),
            file.replace('\n', "\r\n"),
            format!("// For Tuesday\n{}", file.replace("}]}", "}],\n}").replace("}],\n}],", "}]}],")),
            file.replace("ac", "AC").replace("attACks", "Attacks").replace("heroes", "HEROES"),
            file.replace("spell_dc", "spell-dc"),
            file.replace("spell_dc", "spellDC"),
            file.replace(" 1", "\u{a0}1").replace("-1", "−1"),
            file.replace("28", "28.0"),
            file.replace("28", r#""28""#).replace(" 5,", r#" "+5","#).replace("-1", r#""−1""#).replace('4', r#""+4""#),
        ];
        for variant in variants {
            assert_eq!(
                Fight::read(&variant, Options::default()).map(|fight| fight.opening).as_ref(),
                Ok(&clean),
                "{variant}"
            );
        }
    }
}

#[test]
fn an_error_points_at_its_line() {
    let slips = [
        ("28", "0", "1,000,000"),
        ("28", "9999999999", "1,000,000"),
        ("28", "\"many\"", "a whole number"),
        (" 5,", " 5000,", "`bonus`"),
        ("1d8", "1d8+", "damage"),
        ("orc", "orcc", "Orc"),
        ("spell_dc", "spel_dc", "did you mean `spell_dc`"),
    ];
    for file in [CLEAN, CLEAN_JSON] {
        for (right, wrong, told) in slips {
            let text = file.replace(right, wrong);
            let (message, line) = fault(&text);
            assert!(message.contains(told) && line.contains(wrong), "{message}\n{line}");
            assert_eq!(fault(&curled(&text)).1.replace(['“', '”'], "\""), line);
        }
    }
    assert_eq!(fault(&CLEAN.replace("hp = 28\n", "")).1, "[[heroes]]");
    assert_eq!(fault(&CLEAN.replace("Ana’s twin", "")).1, r#"name = """#);
    assert_eq!(fault("game = 'stonetop'\n[[allies]]\nname = 'Wren'\nhp = 3\nleader = 'Ifor'").1, "leader = 'Ifor'");
    assert_eq!(fault("title = 'A'\ngame = 'chess'").1, "game = 'chess'");
}

#[test]
fn a_key_that_is_given_twice_is_refused() {
    for text in [CLEAN.replace("ac = 15", "ac = 15\nAC = 16"), CLEAN_JSON.replace(r#""hp""#, r#""ac": 16, "hp""#)] {
        assert!(fault(&text).0.contains("`ac` is given twice"));
    }
}

#[test]
fn values_are_counted_but_commas_in_text_are_not() {
    let read = |text: String| Fight::read(&text, Options::default());
    let commas = "\\\",".repeat(4 * MOST_VALUES);
    assert!(read(format!(r#"{{"title": "{commas}"}}"#)).is_ok() && read(format!(r#"title = "{commas}""#)).is_ok());
    let many = "{},".repeat(2 * MOST_VALUES);
    for text in [format!(r#"{{"heroes": [{many}{{}}]}}"#), format!("heroes = [{many}]")] {
        assert!(read(text).unwrap_err().message.contains("500 combatants"));
    }
}

#[test]
fn classes_keep_the_order_in_which_they_are_written() {
    let toml = "[[heroes]]\nname = 'Ana'\nclasses = { wizard = 1, barbarian = 1 }";
    let json = r#"{"heroes": [{"name": "Ana", "classes": {"wizard": 1, "barbarian": 1}}]}"#;
    for text in [toml, json] {
        let opening = serde_json::to_string(&Fight::read(text, Default::default()).unwrap().opening).unwrap();
        assert!(opening.contains(r#""max_hp":13"#), "{opening}");
    }
}

#[test]
fn a_fault_in_a_later_fight_points_at_its_line() {
    let slip = format!("{CLEAN}\n[[later]]\n[[later.monsters]]\nfrom = \"ogger\"\n");
    let (message, line) = fault(&slip);
    assert!(message.contains("ogger"), "{message}");
    assert_eq!(line, "from = \"ogger\"");
    let (message, _) = fault(&format!("{CLEAN}\n[[later]]\n[[later]]\ntitle = \"Fight 2\"\n"));
    assert!(message.contains("fight 3 of the day: an earlier one is called Fight 2"), "{message}");
    let (message, _) = fault(&format!("{CLEAN}{}", "[[later]]\n".repeat(20)));
    assert!(message.contains("fight 21 of the day"), "{message}");
}
