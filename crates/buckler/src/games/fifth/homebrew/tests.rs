use buckler_fifth::packs;
use buckler_rules::d20::Edition;

use super::*;
use crate::fight::Fight;
use crate::games::fifth::Options;

const RETORT: &str = r#"[[abilities]]
name = "Frost Retort"
spell = { level = 1 }
options = ["ice", "snow"]

[[abilities.triggers]]
on = "damaged"
if = [{ option = "ice" }]
costs = ["reaction", "slot"]

[[abilities.triggers.then]]
to = "source"
damage = "2d10[cold]"
"#;

#[test]
fn every_built_in_ability_reads_back_as_it_is_written_for_copying() {
    for definition in Edition::ALL.iter().flat_map(|edition| packs::all(*edition)) {
        for text in [to_toml(definition), serde_json::to_string(definition).unwrap()] {
            assert_eq!(read(&text).as_deref(), Ok(std::slice::from_ref(definition)), "{text}");
        }
    }
}

#[test]
fn an_ability_is_the_same_alone_in_a_pack_and_in_a_fight_file() {
    let alone = RETORT.replace("[[abilities]]\n", "").replace("abilities.", "");
    let in_a_fight = format!("title = \"Ford\"\n{RETORT}\n[[monsters]]\nfrom = \"orc\"");
    for text in [format!("language = 1\n{alone}"), alone, format!("language = 1\n{RETORT}"), in_a_fight] {
        assert_eq!(read(&text).unwrap(), read(RETORT).unwrap(), "{text}");
    }
}

#[test]
fn a_name_is_the_same_however_its_accents_were_saved() {
    let [whole, in_parts] = ["R\u{e9}tort", "Re\u{301}tort"].map(Definition::named);
    assert!(in_parts.id() == "rétort" && in_parts.is_called(&whole.name) && !whole.is_called("Retort"));
}

#[test]
fn a_fault_has_its_line_and_its_nearest_spelling_in_a_pack_and_in_a_fight_file() {
    let faults = [
        ("spell =", "spel =", 3, "did you mean `spell`?"),
        ("level = 1", "level = 12", 3, "`level` runs from 0 to 9"),
        ("\"damaged\"", "\"damagd\"", 7, "did you mean `damaged`?"),
        ("option = \"ice\"", "option = \"ise\"", 8, "did you mean \"ice\"?"),
        ("\"slot\"", "\"use\"", 9, "needs a `pool`"),
        ("damage =", "damge =", 13, "did you mean `damage`?"),
        ("to =", "too =", 12, "did you mean `to`?"),
        ("[cold]", "[cols]", 13, "did you mean \"cold\"?"),
        ("2d10", "2d", 13, "sides"),
        ("\"Frost Retort\"", "\"\"", 2, "a name takes"),
        ("\"snow\"]", "\"snow]", 4, "`\"`"),
    ];
    for (right, wrong, line, words) in faults {
        let text = RETORT.replace(right, wrong);
        for error in [read(&text).unwrap_err(), Fight::read(&text, Options::default()).unwrap_err()] {
            assert!(error.message.contains(words) && error.line(&text) == Some(line), "{wrong}: {error:?}");
        }
    }
}

#[test]
fn a_name_that_would_never_match_is_doubted() {
    let doubts_of = |tests: &str| {
        let file = read(&RETORT.replace(r#"{ option = "ice" }"#, tests)).unwrap();
        doubts(&file[0], &file, &Default::default(), Edition::E2014)
    };
    assert_eq!(doubts_of(r#"{ from = "frost-retort" }, { from = "fireball" }, { source.type = ["Undead"] }"#), [""; 0]);
    assert_eq!(
        doubts_of(r#"{ from = "firebal" }, { source.type = ["undaed"] }"#),
        [
            r#"no ability or effect is called "firebal"; did you mean "Fireball"?"#,
            r#"no creature type is called "undaed"; did you mean "undead"?"#
        ]
    );
}

#[test]
fn what_is_past_a_limit_or_is_no_ability_is_refused() {
    let nested = format!("{}\"melee\"{}", "{ not = ".repeat(40), " }".repeat(40));
    let many: String = (0..=MOST_HOMEBREW).map(|number| format!("[[abilities]]\nname = \"A{number}\"\n")).collect();
    let refusals = [
        (RETORT.replace(r#"{ option = "ice" }"#, &nested), "nest at most 32 deep"),
        (RETORT.replace(r#"option = "ice""#, &format!("from = \"{}\"", "x".repeat(20_000))), "20,000 bytes"),
        (many, "the limit is 1000"),
        (" ".repeat(5 << 20), "4 MB"),
        (format!("language = 2\n{RETORT}\nnew_key = 1"), "version 2"),
        (RETORT.repeat(2), "given twice"),
        (RETORT.replace("abilities", "abilites"), "did you mean `abilities`?"),
        ("# Nothing".into(), "no ability here"),
    ];
    for (text, words) in refusals {
        let error = read(&text).unwrap_err();
        assert!(error.message.contains(words), "{words}: {error}");
    }
}

#[test]
fn the_manual_s_reference_has_every_key_and_word_of_the_language() {
    fn words<'a>(schema: &'a Value, all: &mut Vec<&'a str>) {
        all.extend(schema["properties"].as_object().into_iter().flat_map(|keys| keys.keys().map(String::as_str)));
        all.extend(schema["enum"].as_array().into_iter().flatten().chain([&schema["const"]]).filter_map(Value::as_str));
        ["oneOf", "anyOf"].iter().filter_map(|key| schema[key].as_array()).flatten().for_each(|it| words(it, all));
    }
    let (schema, mut all) = (schemars::schema_for!(Definition).to_value(), Vec::new());
    schema["$defs"].as_object().unwrap().values().chain([&schema]).for_each(|part| words(part, &mut all));
    assert!(all.contains(&"each_higher_slot") && all.contains(&"turn_start"));

    let manual = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/abilities.md")).unwrap();
    let (_, reference) = manual.split_once("## Reference").unwrap();
    all.retain(|word| !reference.contains(&format!("`{word}`")));
    assert_eq!(all, [""; 0], "docs/abilities.md lacks these");
}
