//! Two tables that differ only in a secret hear the same commands, and their players must receive the same bytes.

use serde_json::{Value, json};

use super::chance::Chance;
use super::people::{self, look};
use super::random_commands::{column, list};
use super::{Trail, opening, viewers};
use crate::games::AnyTable;
use crate::table::{CombatantId, Entry, Viewer};

const MOMENTS: usize = 50;
const PASS: &str = "pass";

type Edits = &'static [(&'static str, &'static str)];

const HIDDEN: Edits = &[
    ("Lurker", "Skulker"),
    ("hp = 33", "hp = 44"),
    ("ac = 12\n", "ac = 19\n"),
    ("armor = 3", "armor = 4"),
    ("Tendril", "Fang"),
    ("tendril", "fang"),
    ("wait below", "drag under"),
];
const HP: Edits = &[("hp = 60", "hp = 75")];
const HP_AND_AC: Edits = &[("hp = 60", "hp = 75"), ("ac = 14\n", "ac = 15\n"), ("60\narmor = 1", "60\narmor = 2")];
/// The saves and the attack bonuses, which a DC would give away.
const DCS: Edits =
    &[("dex = 2, wis = 1", "dex = 3, wis = 2"), ("6, damage = \"2d10", "7, damage = \"2d10"), ("dc = 14", "dc = 15")];
const NO_DC: (&str, &str) = ("night\"\n", "night\"\n[settings]\nshow_dc = false\n");

/// One of the two tables, with the way back from a command that the other did not match.
struct World {
    start: crate::games::Opening,
    records: Vec<String>,
    table: AnyTable,
}

impl World {
    fn new(seed: u64, edits: &[(&str, &str)]) -> Self {
        let start = opening(seed, edits);
        Self { table: AnyTable::new(start.clone(), [7; 32]), start, records: Vec::new() }
    }

    /// Gives the refusal, if there is one.
    fn hear(&mut self, by: &Viewer, command: &Value) -> Option<(&'static str, String)> {
        let record = match self.table.decide(by, command) {
            Ok(decision) => decision.record?,
            Err(refusal) => return Some((refusal.code(), refusal.to_string())),
        };
        self.records.push(serde_json::to_string(&record).unwrap());
        self.table.commit(record).unwrap();
        None
    }

    fn go_back_to(&mut self, count: usize) {
        self.records.truncate(count);
        self.table = AnyTable::new(self.start.clone(), [7; 32]);
        self.records.iter().for_each(|record| self.table.replay(record).unwrap());
    }

    /// What has happened in the story, from the GM's view and with no figure of a monster's.
    fn story(&self) -> Value {
        let view = look(&self.table, &Viewer::Gm);
        let standing = list(&view["combatants"]).iter().map(|who| {
            let wounds = who["max_hp"].as_i64().unwrap() - who["hp"].as_i64().unwrap();
            json!([who["hidden"], who["state"], who["conditions"], who["initiative"], wounds])
        });
        // A hit for nothing wounds no one and can have a miss's tone, but it is another story.
        let gist = |line: &Entry| (line.tone, line.text.contains(" misses "));
        let lines: Vec<_> = self.table.log(usize::MAX).iter().map(gist).collect();
        let asked = ["kind", "for"].map(|key| column(&view["prompts"], key));
        json!([standing.collect::<Vec<_>>(), asked, lines])
    }

    /// The prompts that offer a player something which they may let pass.
    fn offers(&self) -> Vec<Value> {
        let is_offer = |prompt: &&Value| {
            prompt["gm_only"] != true && list(&prompt["choices"]).iter().any(|choice| choice["id"] == PASS)
        };
        list(&look(&self.table, &Viewer::Gm)["prompts"]).iter().filter(is_offer).cloned().collect()
    }

    /// How the story would go on if every offer were let pass.
    fn story_without_offers(&mut self) -> Value {
        let count = self.records.len();
        while let Some(offer) = self.offers().first() {
            let refusal = self.hear(&Viewer::Gm, &json!({"type": "answer", "prompt": offer["id"], "choice": PASS}));
            if refusal.is_some() {
                break;
            }
        }
        let story = self.story();
        self.go_back_to(count);
        story
    }
}

/// What a command did to the two tables.
#[derive(Debug, PartialEq)]
enum Course {
    Same,
    /// The secret changed what happened, as when one table's attack hit and the other's missed.
    Parted,
    /// The same thing happens at both, but only one offers a player something about it. That tells the secret.
    OffersDiffer,
}

fn course(one: &mut World, other: &mut World) -> Course {
    if one.records.len() != other.records.len() {
        return Course::Parted;
    }
    if one.story() == other.story() {
        return Course::Same;
    }
    let offered = |world: &World| column(&json!(world.offers()), "for");
    match offered(one) != offered(other) && one.story_without_offers() == other.story_without_offers() {
        true => Course::OffersDiffer,
        false => Course::Parted,
    }
}

fn assert_players_receive_the_same(one: &World, other: &World) {
    for viewer in &viewers(&one.table)[1..] {
        let [sent, other_sent] = [one, other].map(|world| serde_json::to_string(&world.table.view(viewer)).unwrap());
        if let Some(place) = sent.bytes().zip(other_sent.bytes()).position(|(a, b)| a != b) {
            let near = |text: &str| {
                text[text.floor_char_boundary(place.saturating_sub(150))..].chars().take(220).collect::<String>()
            };
            panic!("a view tells a secret:\n{}\n{}", near(&sent), near(&other_sent));
        }
    }
}

pub fn play(seed: u64, trail: &Trail) {
    let mut chance = Chance::new(!seed);
    let secret = chance.pick(&[HIDDEN, HP, HP_AND_AC, DCS]);
    let secret = if secret == DCS && !super::is_fifth(seed) { HIDDEN } else { secret };
    let common = if secret == DCS || chance.one_in(3) { vec![NO_DC] } else { Vec::new() };
    let (mut one, mut other) = (World::new(seed, &common), World::new(seed, &[&common, secret].concat()));
    assert!(one.start != other.start);
    let [lurker, skulker] = ["Lurker", "Skulker"].map(|name| CombatantId::for_name(name, |_| false));

    for _ in 0..MOMENTS {
        let by = people::someone(&one.table, &mut chance);
        let command = people::command(&one.table, &by, &mut chance, 200);
        trail.note(&by, &command);
        let mut translated = command.to_string();
        if secret == HIDDEN && by == Viewer::Gm {
            translated = translated.replace(lurker.as_str(), skulker.as_str());
            translated = translated.replace("Tendril", "Fang").replace("tendril", "fang");
        }
        let count = one.records.len();
        let refusals = (one.hear(&by, &command), other.hear(&by, &serde_json::from_str(&translated).unwrap()));
        if by != Viewer::Gm && (secret == HIDDEN || refusals.0.is_some() && refusals.1.is_some()) {
            assert_eq!(refusals.0, refusals.1, "a refusal tells a secret");
        }
        if (one.records.len(), other.records.len()) == (count, count) {
            continue;
        }
        let view = look(&one.table, &Viewer::Gm);
        let is_told = match secret {
            HIDDEN => !list(&view["combatants"]).iter().any(|who| who["id"] == json!(lurker) && who["hidden"] == true),
            // Whoever is handed a monster's own roll must be told its bonus.
            DCS => view["settings"]["show_dc"] == true || translated.contains(r#""rolled_by":""#),
            _ => false,
        };
        // A fix can pass through a moment at which the secret was out.
        let is_fix = matches!(command["type"].as_str(), Some("amend" | "strike_out")) && secret == HIDDEN;
        let was_told =
            is_fix && one.table.log(usize::MAX).iter().any(|line| !line.secret && line.text.contains("Lurker appears"));
        let course = if is_told || was_told { Course::Parted } else { course(&mut one, &mut other) };
        assert_ne!(course, Course::OffersDiffer, "an offer tells a secret, {:?}", secret[0]);
        if course == Course::Parted {
            [&mut one, &mut other].into_iter().for_each(|world| world.go_back_to(count));
            continue;
        }
        trail.accepted(&one.table, &command);
        assert_players_receive_the_same(&one, &other);
    }
}

/// The Chief, whose bonus differs between the tables, attacks each hero with each face of the d20.
fn courses_of_every_defense(common: &[(&str, &str)]) -> Vec<Course> {
    let mut courses = Vec::new();
    let mut worlds = [World::new(0, common), World::new(0, &[common, DCS].concat())];
    let chief = CombatantId::for_name("Chief", |_| false);
    for hero in worlds[0].table.heroes() {
        for face in 1..=20 {
            let attack = json!({"type": "attack", "attacks": [{"attacker": chief, "target": hero.id, "dice": [face]}]});
            for world in &mut worlds {
                world.go_back_to(0);
                assert_eq!(world.hear(&Viewer::Gm, &attack), None);
            }
            let [one, other] = &mut worlds;
            let course = course(one, other);
            if course == Course::Same && common.contains(&NO_DC) {
                assert_players_receive_the_same(one, other);
            }
            courses.push(course);
        }
    }
    courses
}

#[test]
fn no_offer_tells_the_margin_of_a_secret_dc() {
    let courses = courses_of_every_defense(&[NO_DC]);
    assert!(courses.contains(&Course::Same) && !courses.contains(&Course::OffersDiffer));
}

/// With the DC in the open, a reaction is offered only if it could help. Were the DC secret, that would be a leak.
#[test]
fn an_offer_that_depends_on_the_margin_is_noticed() {
    assert!(courses_of_every_defense(&[]).contains(&Course::OffersDiffer));
}
