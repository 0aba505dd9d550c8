//! Every word of a defense, every spell and every figure of the header is read, or else in doubt.

use buckler_rules::d20::{Condition, Edition};
use buckler_statblock::{CodePage, Doubt, Monster, Usage, bestiary, decode, read};
use serde_json::json;

const HOUND: &str = include_str!("fixtures/layouts/book.txt");

fn monsters(text: &str) -> Vec<Monster> {
    read(text.as_bytes()).unwrap().monsters
}

fn hound(old: &str, new: &str) -> Monster {
    assert!(HOUND.contains(old));
    monsters(&HOUND.replace(old, new)).remove(0)
}

fn doubts(monster: &Monster) -> Vec<Doubt> {
    monster.unread.iter().map(|unread| unread.doubt).collect()
}

fn attacks(monster: &Monster) -> Vec<&str> {
    monster.attacks().map(|(entry, _)| entry.name.as_str()).collect()
}

/// Each spell with its uses, as in `Fireball 1, Light`.
fn spells(monster: &Monster) -> String {
    let all = monster.entries.iter().flat_map(|entry| &entry.spellcasting).flat_map(|casting| &casting.spells);
    let all =
        all.map(|spell| format!("{}{}", spell.name, spell.per_day.map_or(String::new(), |uses| format!(" {uses}"))));
    all.collect::<Vec<_>>().join(", ")
}

#[test]
fn every_word_of_a_defense_is_read_or_in_doubt() {
    let resisted = "cold; bludgeoning, piercing, and slashing from nonmagical attacks";
    for (words, wanted, doubt) in [
        ("cold, electricity", "cold, lightning", None),
        ("necrotik", "necrotic", None),
        ("nonmagical fire", "nonmagical fire", None),
        ("cold, moonlight", "cold", Some(Doubt::Word)),
        ("acid, charmed", "acid", Some(Doubt::Word)),
        ("all but force", "", Some(Doubt::Partly)),
        ("magical slashing", "", Some(Doubt::Partly)),
        ("slashing from nonmagical attacks that aren't cold iron", "nonmagical slashing", Some(Doubt::Word)),
    ] {
        let monster = hound(resisted, words);
        let found: Vec<_> = monster.resistances.iter().map(ToString::to_string).collect();
        assert_eq!((found.join(", "), doubts(&monster)), (wanted.to_owned(), Vec::from_iter(doubt)), "{words}");
    }
    let immune = |words: &str| hound("Senses", &format!("Condition Immunities {words}\nSenses"));
    let conditions: Vec<_> = immune("fear, poison, exhaustion").condition_immunities.iter().collect();
    assert_eq!(conditions, [Condition::Frightened, Condition::Poisoned]);
    assert_eq!([doubts(&immune("fear, exhaustion")), doubts(&immune("dazed"))], [vec![], vec![Doubt::Word]]);
}

#[test]
fn every_spell_that_is_named_is_read_with_its_limit_or_in_doubt() {
    for (entry, wanted, doubt) in [
        ("Innate Spellcasting (1/Day). It can innately cast fireball (spell save DC 14).", "Fireball 1", None),
        ("Embers. It can cast burning hands twice a day (spell save DC 14).", "Burning Hands 2", None),
        (
            "Spellcasting. Its spell save DC is 14.\nConstant: fly\n2/week: blight, web (1/day)",
            "Fly, Blight 2, Web 1",
            None,
        ),
        ("Gift (1/Day). It casts the following spell (spell save DC 14): firebolt.", "Fire Bolt 1", None),
        ("Spellcasting. Its spell save DC is 14.\n3/day: wind walk", "Wind Walk 3", None),
        ("Spellcasting. Its spell save DC is 14.\n3/day - web, fly", "Web 3, Fly 3", None),
        ("Blast (Recharge 6). It casts Fireball (spell save DC 14).", "Fireball", Some(Doubt::SpellLimit)),
        (
            "Spellcasting. Its spell save DC is 14.\nAt will: light\n- at dusk only: fireball",
            "Light",
            Some(Doubt::Spell),
        ),
        ("Spellcasting. Its spell save DC is 14, and it knows hold person and web.", "", Some(Doubt::Spell)),
    ] {
        let monster = hound("Actions", &format!("{entry}\nActions"));
        assert_eq!((spells(&monster), doubts(&monster)), (wanted.to_owned(), Vec::from_iter(doubt)), "{entry}");
    }
}

#[test]
fn a_figure_of_the_header_is_read_wherever_it_stands() {
    assert_eq!(hound("Perception +3", "Medicine +4, Nature, +6").skills["nature"], 6);
    assert_eq!(doubts(&hound("Perception +3", "Perception +3, Juggling +6")), [Doubt::Word]);
    assert_eq!(doubts(&hound("Points 26", "Points 260")), [Doubt::Average]);

    let unrated = HOUND.replace("Challenge 1 (200 XP)\n", "");
    let ratings =
        |text: String| monsters(&text).iter().map(|monster| monster.challenge.unwrap().to_string()).collect::<Vec<_>>();
    assert_eq!(ratings(format!("{unrated}CR 4 Artillery\n1,100 XP\n\n{unrated}CR 5 Brute\n")), ["4", "5"]);
    assert_eq!(ratings(format!("CR 4 Artillery\n{unrated}\nCR 5 Brute\n{unrated}")), ["4", "5"]);
}

#[test]
fn a_villain_action_is_taken_once_in_a_fight() {
    let villain =
        monsters(&format!("{HOUND}Villain Actions\nAction 1: Howl. It howls.\nAction 2: Flee. It moves.")).remove(0);
    let usages: Vec<_> = villain.entries.iter().filter(|entry| entry.cost > 0).map(|entry| entry.usage).collect();
    assert_eq!((villain.legendary_actions, usages), (1, vec![Some(Usage::PerRest(1)); 2]));
}

#[test]
fn obsidian_builds_on_a_block_of_the_same_file() {
    let notes = "```statblock\nname: Pup\nextends: Brawler\nhp: 3\n```\n\
        ```statblock\nmonster: Goblin\nname: Brawler\nactions-:\n  - name: Shortbow\n\
        actions+:\n  - name: Kick\n    desc: Melee Weapon Attack: +2 to hit. Hit: 1 bludgeoning damage.\n```\n\
        ```statblock\nname: Stone\nac: 17\nhp: 9\nstats: [9, 9, 9, 9, 9, 9]\n```";
    let [pup, brawler, stone] = &monsters(notes)[..] else { panic!() };
    assert_eq!([attacks(pup), attacks(brawler)], [["Scimitar", "Kick"]; 2]);
    assert_eq!((pup.hp, pup.ac, stone.speed.as_str()), (3, 15, ""));
}

#[test]
fn a_5etools_copy_follows_its_book_and_its_changes() {
    let lists = json!({ "name": "Spellcasting", "headerEntries": ["It casts (spell save {@dc 13}):"],
        "constant": ["{@spell fly}"], "weekly": { "1e": ["{@spell blight}"] }, "recharge": { "5": ["{@spell web}"] } });
    let sting =
        json!({ "name": "Sting", "entries": ["{@atk mw} {@hit 4} to hit. {@h}3 ({@damage 1d6}) Poison damage."] });
    let file = json!({ "monster": [
        { "name": "New Ogre", "_copy": { "name": "Ogre", "source": "XMM", "_mod": { "action": { "mode": "removeArr", "names": "Javelin" } } } },
        { "name": "Wasp", "ac": [12], "hp": { "average": 9 }, "action": [sting], "spellcasting": [lists] },
        { "name": "Fire Wasp", "_copy": { "name": "Wasp",
            "_mod": { "*": { "mode": "replaceTxt", "replace": "poison (dam)", "with": "fire $1", "flags": "i" } } } },
    ] });
    let [ogre, wasp, fire_wasp] = &monsters(&file.to_string())[..] else { panic!() };
    assert_eq!((ogre.edition, ogre.hp, attacks(ogre)), (Edition::E2024, 68, vec!["Greatclub"]));
    assert_eq!(spells(wasp), "Fly, Blight 1, Web 1");
    assert_eq!(fire_wasp.attacks().next().unwrap().1.damage[0].kind.name(), "fire");
}

#[test]
fn foundry_takes_activities_in_the_files_order_and_a_dc_with_its_modifier() {
    let actor = r#"{"name": "Imp", "type": "npc", "system": {"abilities": {"con": {"value": 16}}, "attributes": {"hp": {"max": 9}}},
        "items": [{"name": "Bite", "type": "weapon", "system": {"activities": {
            "zzzzzzzzzzzzzzzz": {"type": "attack", "sort": 0, "damage": {"parts": [{"number": 2, "denomination": 4}]}},
            "aaaaaaaaaaaaaaaa": {"type": "attack", "sort": 0, "damage": {"parts": [{"number": 1, "denomination": 4}]}},
            "bbbbbbbbbbbbbbbb": {"type": "save", "save": {"ability": ["con"], "dc": {"formula": "8 + @mod + @prof"}}}}}}]}"#;
    let bite = monsters(actor).remove(0).entries.remove(0);
    assert_eq!((bite.attack.unwrap().damage[0].dice.to_string(), bite.save.unwrap().dc), ("2d4".to_owned(), 13));
    assert_eq!(doubts(&monsters(&actor.replace("@prof", "@flags.mine")).remove(0)), [Doubt::Formula]);
}

#[test]
fn improved_initiatives_full_export_gives_each_monster_and_hero_once() {
    let block = |name, player| json!({ "Name": name, "Player": player, "Challenge": "3", "AC": { "Value": 15 }, "HP": { "Value": 20 } });
    let combatants = [block("Rat", ""), block("Rat", ""), block("Ana", "player"), block("Bat", ""), block("Bat", "")];
    let export = json!({
        "AutoSaved": json!({ "Combatants": combatants.map(|block| json!({ "StatBlock": block })) }).to_string(),
        "Creatures.a": block("Rat", ""),
        "PersistentCharacters.b": { "Name": "Ana", "CurrentHP": 4, "StatBlock": block("Ana", "player") },
    });
    let import = read(export.to_string().as_bytes()).unwrap();
    assert_eq!(import.monsters.iter().map(|monster| monster.name.as_str()).collect::<Vec<_>>(), ["Rat", "Bat"]);
    let [ana] = &import.heroes[..] else { panic!("{:?}", import.heroes) };
    assert_eq!((ana.name.as_str(), ana.level, ana.ac), ("Ana", 3, 15));
}

#[test]
fn a_legacy_code_page_is_found_and_named() {
    for (encoding, name) in [(encoding_rs::WINDOWS_1251, "Оля"), (encoding_rs::WINDOWS_1252, "Faerûn")] {
        let text = format!("name = \"{name}\"\n");
        let (bytes, ..) = encoding.encode(&text);
        assert_eq!(decode(&bytes).unwrap(), text);
        assert!(CodePage::of(&bytes).unwrap().to_string().contains(encoding.name()));
        assert_eq!(CodePage::of(text.as_bytes()), None);
    }
}

#[test]
fn a_number_that_ends_a_name_is_no_challenge_rating() {
    let (guard, query) = (hound("Fen Hound", "Guard 7"), bestiary::Query::new("guard 7"));
    assert_eq!((guard.name.as_str(), query.rank(&guard)), ("Guard 7", Some(0)));
}

#[test]
fn an_action_that_is_one_line_of_a_list_keeps_its_name() {
    let rat = json!({ "name": "Rat", "ac": 9, "hp": 2, "actions": ["Bite. Melee Weapon Attack: +2 to hit. Hit: 1 piercing damage."] });
    assert_eq!(attacks(&monsters(&rat.to_string())[0]), ["Bite"]);
}

#[test]
fn a_garbled_score_in_foundry_is_in_doubt() {
    let actor = include_str!("fixtures/layouts/foundry-3.json").replacen("16", "null", 1);
    assert_eq!(doubts(&monsters(&actor)[0]), [Doubt::Missing]);
}
