//! Plays the scenes in `abilities/`, by which a built-in ability earns `whole`. Their figures are the SRD's.
//!
//! A scene is `Name: step; step`, and indented lines go on with it. It is played in both editions, unless a year follows
//! the name. It must leave no prompt open. It is Ana's turn, and then Foe's and Bo's:
//!
//! | Who | Figures |
//! |---|---|
//! | Ana | Has the ability, unless it is a trait, which Foe has if her `features` are not given. Level 9, spell save DC 15, spellcasting modifier +3, AC 15, 100 HP, two slots of each level |
//! | Bo | AC 15, 50 of 100 HP, a sword and a bow at +5 for 1d8+3 |
//! | Foe, and Imp if it is named | Humanoids with AC 13, 200 HP, saves of +0, and an axe and a bow at +5 for 9 |
//!
//! | Step | Means |
//! |---|---|
//! | `with Foe: …` | Other keys for one of them. It comes first |
//! | `casts Foe Bo @4 /cold`, `again Foe`, `uses Foe` | Ana uses it, with a slot and an option |
//! | `Foe casts Bless on Foe`, `Bo uses Escape` | Anyone uses anything |
//! | `Bo tests dex`, `Bo checks str`, `Foe takes 9[fire]` | The other side forces a save, a check is made, or it deals damage |
//! | `hits`, `misses`, `saves dex`, `fails dex`, `passes`, `flunks` | The first prompt is that roll, and goes so |
//! | `… advantage`, `… +1d4`, `… dc=13` | The roller's edge (none if left out), words among its reasons, or a key of its prompt |
//! | `rolls 8d6[fire] 28` | The first prompt takes these dice, and they come to that |
//! | `picks Shield`, `declines` | An offer is taken, or let pass |
//! | `picks Indomitable with 19` | The same, with the face of its die |
//! | `Ana has 3 Ki`, `Ana keeps 0 Ki` | So much is left of a pool, or is made to be |
//! | `next`, `rounds 10` | The turn passes, or whole rounds do. No prompt may be open |
//! | `Foe -28`, `Bo +5`, `Bo ±0` | How far HP have moved since that was last said |
//! | `Foe is blinded`, `Foe is not blinded` | A condition or an effect |
//!
//! Any other step is a line of [`super::script`].

use std::collections::{BTreeMap, BTreeSet};

use buckler_dice::Expr;
use buckler_fifth::language::{Definition, Kind, Played};
use buckler_fifth::packs;
use buckler_rules::d20::{Ability, Edition};
use serde_json::{Value, json};

use super::{GM, Night, keys, merged, script};

const FILES: [&str; 9] = [
    "conditions",
    "cantrips",
    "levels-1-2",
    "levels-3-4",
    "levels-5-9",
    "features",
    "features-martial",
    "features-magical",
    "features-other",
];
const CAST: [&str; 4] = ["Ana", "Foe", "Bo", "Imp"];

struct Scene {
    ability: &'static Definition,
    edition: Edition,
    steps: String,
}

fn scenes(file: &str) -> Vec<Scene> {
    let text = script::read(&format!("abilities/{file}")).replace("\n  ", "; ");
    let lines = text.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    let in_each_edition = |line: &str| {
        let (head, steps) = line.split_once(": ").unwrap();
        let dated = head.rsplit_once(' ').and_then(|(name, year)| Some((name, vec![year.parse().ok()?])));
        let (name, editions) = dated.unwrap_or((head, Edition::ALL.to_vec()));
        let scene = |edition| Scene { ability: packs::find(edition, name).unwrap(), edition, steps: steps.into() };
        editions.into_iter().map(scene).collect::<Vec<_>>()
    };
    lines.flat_map(in_each_edition).collect()
}

/// The table at which an ability is tried, on Ana's turn. `steps` may ask for more than the usual.
pub(super) fn table_for(ability: &Definition, edition: Edition, steps: &str) -> Night {
    let weapons = |name: &str, damage: &str| {
        let bow = json!({ "name": "Bow", "bonus": 5, "damage": format!("{damage}[piercing]"), "ranged": true });
        json!([{ "name": name, "bonus": 5, "damage": format!("{damage}[slashing]") }, bow])
    };
    let check =
        |it: &Ability| json!({ "name": it.name(), "then": [{ "check": { "ability": it, "dc": 10 }, "to": "self" }] });
    let checks: Vec<_> = Ability::ALL.iter().filter(|_| steps.contains(" checks ")).map(check).collect();
    let listing = |name: &str| {
        let own = match name {
            "Ana" if ability.spell.is_some() => json!({ "slots": vec![2; 9], "spells": [ability.name] }),
            "Ana" => json!({}),
            "Bo" => json!({ "current_hp": 50 }),
            _ => json!({ "ac": 13, "hp": 200, "creature_type": "humanoid", "attacks": weapons("Axe", "1d12+3") }),
        };
        let usual = json!({
            "name": name, "ac": 15, "hp": 100, "level": 9, "spell_dc": 15, "attacks": weapons("Sword", "1d8+3"),
            "abilities": checks,
        });
        let stated = steps.split("; ").find_map(|step| step.strip_prefix(&format!("with {name}:")));
        let has_it = match ability.kind() {
            Kind::Spell | Kind::Condition | Kind::Action => false,
            Kind::Trait => name == "Foe" && !steps.starts_with("with Ana: features"),
            _ => name == "Ana",
        };
        let features = if has_it { json!({ "features": [ability.name] }) } else { json!({}) };
        merged(merged(merged(usual, &own), &features), &keys(stated.unwrap_or_default()))
    };
    let present = &CAST[..if steps.contains("Imp") { 4 } else { 3 }];
    let monsters: Vec<_> = present.iter().skip(1).step_by(2).map(|name| listing(name)).collect();
    let mut night = Night::of(&json!({
        "edition": edition, "settings": { "monster_damage": "average" },
        "heroes": [listing("Ana"), listing("Bo")], "monsters": monsters,
    }));
    for (name, total) in present.iter().zip([20, 15, 10, 5]) {
        night.send(GM, json!({ "type": "initiative", "target": name, "total": total })).unwrap();
    }
    night.send(GM, json!({ "type": "next_turn" })).unwrap();
    night
}

pub(super) struct Stage<'a> {
    /// What the scene is of.
    name: &'a str,
    night: Night,
    /// As they were last said to be.
    hp: BTreeMap<String, i64>,
}

impl<'a> Stage<'a> {
    pub(super) fn play(night: Night, name: &'a str, steps: &str) {
        let view = night.view(GM);
        let hp = |who: &Value| (who["name"].as_str().unwrap().to_owned(), who["hp"].as_i64().unwrap());
        let mut stage = Self { name, hp: view["combatants"].as_array().unwrap().iter().map(hp).collect(), night };
        for (place, step) in steps.split("; ").enumerate().filter(|(_, step)| !step.starts_with("with ")) {
            println!("{name} {}, step {}: {step}", view["edition"], place + 1);
            stage.step(step);
        }
        assert_eq!(stage.night.asked(GM), None);
    }

    fn step(&mut self, step: &str) {
        let (said, option) = step.split_once(" /").map_or((step, None), |(said, option)| (said, Some(option)));
        let words: Vec<_> = said.split(' ').collect();
        match words[..] {
            [verb @ ("casts" | "again" | "uses"), ref rest @ ..] => {
                self.use_ability("Ana", verb, self.name, rest, option);
            }
            [who, verb @ ("casts" | "uses"), ref rest @ ..] => {
                let named = rest.iter().position(|word| *word == "on").unwrap_or(rest.len());
                self.use_ability(
                    who,
                    verb,
                    &rest[..named].join(" "),
                    rest.get(named + 1..).unwrap_or_default(),
                    option,
                );
            }
            [who, "tests", ability] => {
                self.send(
                    json!({ "type": "saving_attack", "caster": foe_of(who), "targets": [who], "ability": ability }),
                );
            }
            [who, "checks", ability] => {
                self.use_ability(who, "uses", ability.parse::<Ability>().unwrap().name(), &[], None)
            }
            [who, "takes", amount] => {
                self.send(json!({ "type": "damage", "by": foe_of(who), "target": who, "amount": amount }));
            }
            [verb @ ("hits" | "misses"), ref claims @ ..] => self.d20(&["attack", "defense"], verb == "hits", claims),
            [verb @ ("saves" | "fails"), ability, ref claims @ ..] => {
                let (title, ability) = (self.prompt()["title"].to_string(), ability.parse::<Ability>().unwrap());
                assert!(title.contains(ability.title()) || !title.contains('('), "{title}");
                self.d20(&["save", "saving_attack", "death_save"], verb == "saves", claims);
            }
            [verb @ ("passes" | "flunks"), ref claims @ ..] => self.d20(&["check"], verb == "passes", claims),
            ["rolls", dice, total] => {
                let prompt = self.prompt();
                assert_eq!(prompt["dice"].as_str().map(reach), Some(reach(dice)), "{prompt}");
                self.send(json!({ "type": "answer", "prompt": prompt["id"], "total": total.parse::<i32>().unwrap() }));
            }
            ["picks", ref label @ .., "with", face] => self.pick(&label.join(" "), Some([face.parse().unwrap()])),
            ["picks", ref label @ ..] => self.pick(&label.join(" "), None),
            [who, "keeps", left, ref name @ ..] => self.send(
                json!({ "type": "resource", "target": who, "name": name.join(" "), "left": left.parse::<u8>().unwrap() }),
            ),
            [who, "has", left, ref name @ ..] => {
                let pools = self.night.who(who)["resources"].take();
                let pool = pools.as_array().unwrap().iter().find(|pool| pool["name"] == name.join(" "));
                assert_eq!(pool.map(|pool| pool["left"].to_string()).as_deref(), Some(left), "{pools}");
            }
            ["declines"] => self.night.answer(GM, &json!({ "choice": "pass" })).unwrap(),
            ["next"] => self.pass_turns(1),
            ["rounds", count] => self.pass_turns(count.parse::<usize>().unwrap() * self.hp.len()),
            [who, change] if change.starts_with(['-', '+', '±']) => {
                let now = self.night.who(who)["hp"].as_i64().unwrap();
                assert_eq!(
                    now - self.hp.insert(who.into(), now).unwrap(),
                    change.replace('±', "").parse::<i64>().unwrap()
                );
            }
            [who, "is", "not", ref name @ ..] => self.bears(who, &name.join(" "), false),
            [who, "is", ref name @ ..] => self.bears(who, &name.join(" "), true),
            _ => script::play_line(&mut self.night, step),
        }
    }

    fn send(&mut self, command: Value) {
        self.night.send(GM, command).unwrap();
    }

    fn prompt(&self) -> Value {
        self.night.asked(GM).expect("no prompt is open")
    }

    fn use_ability(&mut self, by: &str, verb: &str, name: &str, rest: &[&str], option: Option<&str>) {
        let slot = rest.iter().find_map(|word| word.strip_prefix('@')).map(|slot| slot.parse::<u8>().unwrap());
        let targets: Vec<_> = rest.iter().filter(|word| !word.starts_with('@')).collect();
        self.send(json!({
            "type": if verb == "uses" { "act" } else { "cast" }, "by": by, "name": name, "targets": targets,
            "slot": slot, "option": option, "again": verb == "again",
        }));
    }

    /// `kinds` has the ordinary roll first, and then the one that has changed hands.
    fn d20(&mut self, kinds: &[&str], succeeds: bool, claims: &[&str]) {
        let prompt = self.prompt();
        let kind = kinds.iter().position(|kind| prompt["kind"] == *kind).unwrap_or_else(|| panic!("{prompt}"));
        // A check has one kind, whoever holds it.
        let is_inverted = kind == 1 || prompt["title"].to_string().contains("Foe strains");
        let edges = if is_inverted { ["disadvantage", "advantage"] } else { ["advantage", "disadvantage"] };
        let edge = ["advantage", "disadvantage"].iter().position(|edge| claims.contains(edge));
        assert_eq!(prompt["d20"]["edge"], edge.map_or("none", |place| edges[place]), "{prompt}");
        for claim in claims.iter().filter(|claim| !claim.ends_with("advantage")) {
            match claim.split_once('=') {
                Some((key, value)) => assert_eq!(prompt[key].to_string(), value, "{prompt}"),
                None => assert!(prompt["reasons"].to_string().contains(claim), "{prompt}"),
            }
        }
        let faces =
            vec![if succeeds == is_inverted { 2 } else { 19 }; prompt["d20"]["count"].as_u64().unwrap() as usize];
        self.send(json!({ "type": "answer", "prompt": prompt["id"], "dice": faces }));
    }

    fn pick(&mut self, label: &str, dice: Option<[u8; 1]>) {
        let prompt = self.prompt();
        let mut choices = prompt["choices"].as_array().unwrap().iter();
        let choice = choices.find(|it| it["label"].as_str().unwrap().starts_with(label));
        let choice = choice.unwrap_or_else(|| panic!("{prompt}"));
        self.send(json!({ "type": "answer", "prompt": prompt["id"], "choice": choice["id"], "dice": dice }));
    }

    fn pass_turns(&mut self, count: usize) {
        for _ in 0..count {
            assert_eq!(self.night.asked(GM), None);
            self.send(json!({ "type": "next_turn" }));
        }
    }

    fn bears(&self, who: &str, name: &str, expected: bool) {
        let conditions = &self.night.who(who)["conditions"];
        assert_eq!(conditions.as_array().unwrap().contains(&name.into()), expected, "{conditions}");
    }
}

fn foe_of(who: &str) -> &'static str {
    if matches!(who, "Ana" | "Bo") { "Foe" } else { "Bo" }
}

type Bounds = (i64, Option<i64>);

/// The least and the most of each type, and how many dice give that, however they are written.
fn reach(dice: &str) -> BTreeMap<Option<String>, (Bounds, u32)> {
    let dice: Expr = dice.parse().unwrap();
    dice.parts()
        .into_iter()
        .map(|(label, part)| (label.map(String::from), (part.bounds(), part.dice_count())))
        .collect()
}

fn play(file: &str) {
    let scenes = scenes(file);
    assert!(!scenes.is_empty());
    let play_one = |Scene { ability, edition, steps }: &Scene| {
        Stage::play(table_for(ability, *edition, steps), &ability.name, steps)
    };
    let failed = scenes.iter().filter(|scene| std::panic::catch_unwind(|| play_one(scene)).is_err());
    assert_eq!(failed.map(|scene| format!("{} {}", scene.ability.name, scene.edition)).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn conditions() {
    play(FILES[0]);
}

#[test]
fn cantrips() {
    play(FILES[1]);
}

#[test]
fn spells_of_levels_1_and_2() {
    play(FILES[2]);
}

#[test]
fn spells_of_levels_3_and_4() {
    play(FILES[3]);
}

#[test]
fn spells_of_levels_5_to_9() {
    play(FILES[4]);
}

#[test]
fn features_and_traits() {
    play(FILES[5]);
}

#[test]
fn features_of_martial_classes() {
    play(FILES[6]);
}

#[test]
fn features_of_magical_classes() {
    play(FILES[7]);
}

#[test]
fn species_feats_masteries_and_items() {
    play(FILES[8]);
}

/// An ability's rules, with its figures and words taken out.
fn pattern(ability: &Definition) -> String {
    const FIGURES: [&str; 10] =
        ["ability", "conditions", "damage", "heal", "may_be", "repeats", "story", "takes", "temp_hp", "type"];
    fn blank(value: &mut Value) {
        match value {
            Value::Object(fields) => {
                fields.remove("name");
                for (key, value) in fields {
                    if FIGURES.contains(&key.as_str()) { *value = Value::Null } else { blank(value) }
                }
            }
            Value::Array(items) => items.iter_mut().for_each(blank),
            Value::Number(_) => *value = Value::Null,
            _ => {}
        }
    }
    let Definition { affects, zone, then, again, modifiers, triggers, concentration, .. } = ability;
    let mut rules = json!([
        affects,
        zone,
        then,
        again,
        modifiers,
        triggers,
        concentration,
        ability.rounds.is_some(),
        ability.casts.is_some()
    ]);
    blank(&mut rules);
    rules.to_string()
}

#[test]
fn whatever_is_whole_has_a_scene_or_the_pattern_of_one_that_has() {
    let shown: BTreeSet<_> = FILES.into_iter().flat_map(scenes).map(|scene| pattern(scene.ability)).collect();
    let all = Edition::ALL.iter().flat_map(|edition| packs::all(*edition));
    let unearned = all.filter(|it| it.played() == Played::Whole && !shown.contains(&pattern(it)));
    let names: BTreeSet<_> = unearned.map(|it| (&it.name, it.edition.map(|year| year.to_string()))).collect();
    assert_eq!(names, BTreeSet::new());
}
