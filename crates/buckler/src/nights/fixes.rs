//! A fight with one mistake is played to its end and then fixed. It must equal the same fight played rightly.
//!
//! The dice depend only on the kind of prompt, so both tables can be given the same ones in whatever order they ask.

use serde_json::{Value, json};

use super::chance::Chance;
use super::people::look;
use super::random_commands::list;
use super::{Trail, is_fifth};
use crate::fight::Fight;
use crate::games::AnyTable;
use crate::games::fifth::Options;
use crate::table::{CombatantId, Refusal, Viewer};

const ROUNDS: usize = 3;
/// In turn order. The last never falls, so that both tables end on the same turn.
const TURNS: [&[&str]; 6] = [&["Ana"], &["Orc 1", "Orc 2", "Orc 3"], &["Bo"], &["Imp"], &["Chief"], &["Di"]];
const HEROES: [&str; 3] = ["Ana", "Bo", "Di"];
const MONSTERS: [&str; 5] = ["Orc 1", "Orc 2", "Orc 3", "Imp", "Chief"];

fn id(name: &str) -> Value {
    json!(CombatantId::for_name(name, |_| false))
}

fn fight(seed: u64) -> Value {
    let mut fight = json!({
        "heroes": [{"name": "Ana", "hp": 24}, {"name": "Bo", "hp": 16}, {"name": "Di", "hp": 900}],
        "monsters": [{"name": "Orc", "count": 3, "hp": 9}, {"name": "Imp", "hp": 5}, {"name": "Chief", "hp": 20}],
    });
    if !is_fifth(seed) {
        fight["game"] = json!("stonetop");
        return fight;
    }
    fight["settings"] = json!({"monster_damage": "average"});
    for (side, armor) in [("heroes", [17, 12, 15]), ("monsters", [13, 10, 18])] {
        for (who, ac) in fight[side].as_array_mut().unwrap().iter_mut().zip(armor) {
            who["ac"] = json!(ac);
        }
    }
    (fight["heroes"][0]["features"], fight["heroes"][1]["features"]) = (json!(["uncanny-dodge"]), json!(["shield"]));
    fight["heroes"][1]["slots"] = json!([2]);
    fight
}

struct Game {
    table: AnyTable,
    seed: u64,
}

impl Game {
    fn new(seed: u64) -> Self {
        let opening = Fight::read(&fight(seed).to_string(), Options::default()).unwrap().opening;
        let mut game = Self { table: AnyTable::new(opening, [7; 32]), seed };
        for (place, turn) in TURNS.iter().enumerate().filter(|_| is_fifth(seed)) {
            game.send(&json!({"type": "initiative", "target": id(turn[0]), "total": 20 - place})).unwrap();
        }
        game
    }

    fn send(&mut self, command: &Value) -> Result<(), Refusal> {
        let record = self.table.decide(&Viewer::Gm, command)?.record.unwrap();
        self.table.replay(&serde_json::to_string(&record).unwrap()).unwrap();
        Ok(())
    }

    fn view(&self) -> Value {
        look(&self.table, &Viewer::Gm)
    }

    fn state_of(&self, id: &Value) -> Value {
        list(&self.view()["combatants"]).iter().find(|who| who["id"] == *id).unwrap()["state"].clone()
    }

    /// Answers every prompt: with dice if it takes them, and else with its first choice. Gives how many there were.
    fn answer_all(&mut self) -> usize {
        for count in 0..200 {
            let view = self.view();
            let is_ready = |prompt: &&Value| prompt["answered"] != true && prompt["queued"] != true;
            let Some(prompt) = list(&view["prompts"]).iter().find(is_ready) else { return count };
            let kind = prompt["kind"].as_str().unwrap();
            let face =
                if prompt["d20"].is_object() { 1 + (self.seed as usize / 2 * 7 + kind.len() * 5) % 20 } else { 3 };
            let choice = if kind == "confirm" { json!("cancel") } else { prompt["choices"][0]["id"].clone() };
            let rolls = (1..=8).map(|dice| json!({"type": "answer", "prompt": prompt["id"], "dice": vec![face; dice]}));
            let others = [
                json!({"type": "resolve", "prompt": prompt["id"]}),
                json!({"type": "answer", "prompt": prompt["id"], "choice": choice}),
            ];
            assert!(rolls.chain(others).any(|answer| self.send(&answer).is_ok()), "unanswerable: {prompt}");
        }
        panic!("the prompts never end");
    }

    /// Passes the turn until it is theirs. False if they are all dead.
    fn start_turn(&mut self, turn: &[&str]) -> bool {
        for _ in TURNS {
            if turn.iter().all(|name| self.state_of(&id(name)) == "dead") {
                break;
            }
            if !is_fifth(self.seed) {
                return true;
            }
            self.send(&json!({"type": "next_turn"})).unwrap();
            self.answer_all();
            if turn.iter().any(|name| list(&self.view()["turn"]).contains(&id(name))) {
                return true;
            }
        }
        false
    }

    /// Sends as much of `command` as a careful GM would, and gives that with its revision.
    fn declare(&mut self, mut command: Value) -> Option<(Value, u64)> {
        if let Some(attacks) = command.get_mut("attacks").and_then(Value::as_array_mut) {
            attacks.retain(|attack| {
                let alone = json!({"type": "attack", "attacks": [attack]});
                self.state_of(&attack["attacker"]) == "up" && self.table.decide(&Viewer::Gm, &alone).is_ok()
            });
        }
        self.send(&command).ok()?;
        let revision = self.table.revision(&Viewer::Gm);
        self.answer_all();
        Some((command, revision))
    }

    fn outcome(&self) -> Value {
        let view = self.view();
        let keys = ["name", "hp", "state", "conditions", "resources", "has_reaction", "death_saves"];
        let standing: Vec<_> = list(&view["combatants"]).iter().map(|who| keys.map(|key| who[key].clone())).collect();
        json!([standing, view["round"], view["turn"], view["prompts"]])
    }
}

fn random_command(turn: &[&str], seed: u64, chance: &mut Chance) -> Value {
    let foes: &[&str] = if HEROES.contains(&turn[0]) { &MONSTERS } else { &HEROES };
    if chance.one_in(6) {
        let (kind, target) = (chance.pick(&["damage", "heal"]), id(chance.pick(foes)));
        return json!({"type": kind, "target": target, "amount": (1 + chance.below(12)).to_string()});
    }
    let attack = |name: &&str| {
        let damage = format!("1d6+{}", chance.below(9));
        let mut attack = json!({"attacker": id(name), "target": id(chance.pick(foes)), "damage": damage});
        attack["advantage"] = json!(chance.one_in(4));
        if is_fifth(seed) {
            attack["bonus"] = json!(chance.below(12));
        }
        attack
    };
    json!({"type": "attack", "attacks": turn.iter().map(attack).collect::<Vec<_>>()})
}

pub fn play(seed: u64, trail: &Trail) {
    let mut chance = Chance::new(seed);
    let (mut fixed, mut right) = (Game::new(seed), Game::new(seed));
    let (mistake_at, mut fix) = (chance.below(TURNS.len()), Value::Null);
    for (moment, turn) in TURNS.iter().cycle().take(ROUNDS * TURNS.len()).enumerate() {
        if !fixed.start_turn(turn) {
            continue;
        }
        let declared = fixed.declare(random_command(turn, seed, &mut chance));
        let is_taken = right.start_turn(turn);
        let Some((mut command, revision)) = declared else { continue };
        if moment == mistake_at {
            let meant = std::iter::repeat_with(|| random_command(turn, seed, &mut chance)).take(20);
            let Some((meant, _)) = meant.filter_map(|meant| right.declare(meant)).next() else { return };
            (command, fix) = (meant.clone(), json!({"type": "amend", "revision": revision, "command": meant}));
        } else if is_taken || command["type"] != "attack" {
            right.declare(command.clone());
        }
        trail.note(&Viewer::Gm, &command);
        trail.accepted(&fixed.table, &command);
    }
    if fix.is_null() {
        return;
    }
    trail.note(&Viewer::Gm, &fix);
    let before = fixed.outcome();
    fixed.send(&fix).unwrap();
    if fixed.answer_all() > 0 {
        trail.reach(format!("{} late answer", fixed.table.game_title()));
    }
    if fixed.outcome() != before {
        trail.reach(format!("{} changed", fixed.table.game_title()));
    }
    assert_eq!(fixed.outcome().to_string(), right.outcome().to_string(), "the fixed fight is not the right one");
}
