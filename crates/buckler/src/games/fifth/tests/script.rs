//! Plays the scenes in `scenes/`. Each opens with `== What it shows`, and goes on in these lines:
//!
//! | Line | Means |
//! |---|---|
//! | `table: …`, `settings: …` | Keys of the fight file. Monsters deal average damage |
//! | `hero Ana: …`, `ally Wolf: …`, `monster Ogre: …` | A hero has AC 15 and 30 HP; the rest are orcs. With no monster there are three |
//! | `Orc 1 attacks Ana: …` | One attack, sent by the GM |
//! | `Ana rolls 9 12`, `Ana totals 27`, `Ana chooses shield`, `Ana chooses lucky with 17` | Answers their first open prompt |
//! | `GM damage: …` | Any command |
//! | `… => words` | It is refused with those words |
//! | `then Ana: …`, `then Ana is asked: …`, `then the table: …` | These keys of a combatant, a prompt or the GM's view; `"absent"` for none |
//! | `note Ana`, `then Ana is as noted` | She stands as she did then |
//! | `then waiting: defense save` | The kinds of all open prompts |
//! | `then Ana reads words`, `then Ana never sees words`, `then the fix says words` | What is in a view or a report |

use serde_json::{Value, json};

use super::{GM, Night, hero, keys, merged, orc};

/// A file of scenes beside this one. It is read as the test runs, so that editing it needs no build.
pub(super) fn read(name: &str) -> String {
    let path = format!("{}/src/games/fifth/tests/{name}.txt", env!("CARGO_MANIFEST_DIR"));
    std::fs::read_to_string(&path).unwrap_or_else(|error| panic!("{path}: {error}"))
}

fn play(script: &str) {
    let scenes: Vec<_> = script.split("== ").skip(1).filter_map(|scene| scene.split_once('\n')).collect();
    assert!(!scenes.is_empty());
    let failed = scenes.into_iter().filter(|(_, lines)| std::panic::catch_unwind(|| play_scene(lines)).is_err());
    assert_eq!(failed.map(|(title, _)| title).collect::<Vec<_>>(), [""; 0]);
}

fn play_scene(lines: &str) {
    let mut lines = lines.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#')).peekable();
    let mut fight = json!({ "settings": { "monster_damage": "average" }, "heroes": [], "allies": [], "monsters": [] });
    while lines.next_if(|line| set_up(&mut fight, line).is_some()).is_some() {}
    if fight["monsters"] == json!([]) {
        fight["monsters"] = json!([orc("Orc", &json!({ "count": 3 }))]);
    }
    let mut night = Night::of(&fight);
    let mut noted = Value::Null;
    for line in lines {
        if let Some(name) = line.strip_prefix("note ") {
            noted = night.who(name);
            continue;
        }
        match line.strip_prefix("then ").and_then(|claim| claim.strip_suffix(" is as noted")) {
            Some(name) => assert_eq!(night.who(name), noted),
            None => play_line(&mut night, line),
        }
    }
}

pub(super) fn play_line(night: &mut Night, line: &str) {
    match (line.strip_prefix("then "), line.split_once(" => ")) {
        (Some(claim), _) => check(night, claim),
        (_, Some((deed, words))) => {
            let message = act(night, deed).expect_err(line).to_string();
            assert!(message.contains(words), "{line}: {message}");
        }
        _ => act(night, line).unwrap_or_else(|refusal| panic!("{line}: {refusal}")),
    }
}

fn set_up(fight: &mut Value, line: &str) -> Option<()> {
    let (head, rest) = line.split_once(':').unwrap_or((line, ""));
    let (list, listing) = match head.split_once(' ').unwrap_or((head, "")) {
        (part @ ("table" | "settings"), _) => {
            let part = if part == "table" { fight } else { &mut fight["settings"] };
            *part = merged(part.take(), &keys(rest));
            return Some(());
        }
        ("hero", name) => ("heroes", hero(name, &keys(rest))),
        ("ally", name) => ("allies", orc(name, &keys(rest))),
        ("monster", _) if rest.contains("from =") => ("monsters", keys(rest)),
        ("monster", name) => ("monsters", orc(name, &keys(rest))),
        _ => return None,
    };
    fight[list].as_array_mut().map(|listed| listed.push(listing))
}

fn act(night: &mut Night, line: &str) -> Result<(), crate::table::Refusal> {
    let (head, rest) = line.split_once(':').unwrap_or((line, ""));
    let numbers = |text: &str| text.split(' ').map(|face| face.parse::<i64>().unwrap()).collect::<Vec<_>>();
    if let Some((attacker, target)) = head.split_once(" attacks ") {
        let order = merged(json!({ "attacker": attacker, "target": target }), &keys(rest));
        return night.send(GM, json!({ "type": "attack", "attacks": [order] }));
    }
    let (by, deed) = head.split_once(' ').unwrap();
    match deed.split_once(' ').unwrap_or((deed, "")) {
        ("rolls", "") => night.answer(by, &json!({})),
        ("rolls", faces) => night.answer(by, &json!({ "dice": numbers(faces) })),
        ("totals", total) => night.answer(by, &json!({ "total": numbers(total)[0] })),
        ("chooses", choice) => match choice.split_once(" with ") {
            Some((choice, faces)) => night.answer(by, &json!({ "choice": choice, "dice": numbers(faces) })),
            None => night.answer(by, &json!({ "choice": choice })),
        },
        (kind, _) => night.send(by, merged(json!({ "type": kind }), &keys(rest))),
    }
}

fn check(night: &Night, claim: &str) {
    if let Some(words) = claim.strip_prefix("the fix says ") {
        let report = json!(night.report).to_string();
        return assert!(report.contains(words), "{claim}: {report}");
    }
    for (verb, expected) in [(" reads ", true), (" never sees ", false)] {
        if let Some((viewer, words)) = claim.split_once(verb) {
            let view = night.view(viewer).to_string();
            return assert_eq!(view.contains(words), expected, "{claim}: {view}");
        }
    }
    let (subject, rest) = claim.split_once(':').unwrap();
    let found = match (subject, subject.strip_suffix(" is asked")) {
        ("waiting", _) => {
            let view = night.view(GM);
            let kinds: Vec<_> =
                view["prompts"].as_array().unwrap().iter().map(|prompt| prompt["kind"].as_str().unwrap()).collect();
            return assert_eq!(kinds.join(" "), rest.trim(), "{claim}");
        }
        ("the table", _) => night.view(GM),
        (_, Some(viewer)) => night.asked(viewer).unwrap_or_else(|| panic!("{claim}: there is no prompt")),
        (name, _) => night.who(name),
    };
    let mut wanted = keys(rest);
    night.with_ids("", &mut wanted);
    assert!(holds(&found, &wanted), "{claim}: {found}");
}

fn holds(found: &Value, wanted: &Value) -> bool {
    match (found, wanted) {
        (_, Value::Object(keys)) => keys.iter().all(|(key, wanted)| holds(&found[key], wanted)),
        (Value::Array(found), Value::Array(wanted)) => {
            found.len() == wanted.len() && found.iter().zip(wanted).all(|(found, wanted)| holds(found, wanted))
        }
        _ => found == wanted || found.is_null() && wanted == "absent",
    }
}

macro_rules! scenes {
    ($($file:ident),+) => {
        $(#[test] fn $file() { play(&read(concat!("scenes/", stringify!($file)))); })+
    };
}

scenes!(
    defenses,
    reactions,
    spells,
    damage_and_dying,
    turns,
    monsters,
    rulings,
    fixes,
    heroes,
    history,
    secrets,
    durations,
    language
);
