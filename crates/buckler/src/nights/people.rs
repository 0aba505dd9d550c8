//! What the people at a table send: mostly what the table asks of them, and now and then anything at all.

use std::sync::LazyLock;

use serde_json::{Value, json};

use super::chance::Chance;
use super::random_commands::{RandomCommands, column, list};
use crate::games::{AnyTable, Opening, fifth, stonetop};
use crate::table::Viewer;

static FIFTH: LazyLock<Value> = LazyLock::new(|| schemars::schema_for!(fifth::Command).to_value());
static STONETOP: LazyLock<Value> = LazyLock::new(|| schemars::schema_for!(stonetop::Command).to_value());

/// The schema of the commands of this table's game.
pub fn schema(table: &AnyTable) -> &'static Value {
    match table {
        AnyTable::Fifth(_) => &FIFTH,
        AnyTable::Stonetop(_) => &STONETOP,
    }
}

pub fn state(table: &AnyTable) -> Opening {
    match table {
        AnyTable::Fifth(table) => Opening::Fifth(table.state().clone()),
        AnyTable::Stonetop(table) => Opening::Stonetop(table.state().clone()),
    }
}

pub fn look(table: &AnyTable, viewer: &Viewer) -> Value {
    serde_json::to_value(table.view(viewer)).unwrap()
}

/// The GM half of the time, or else a phone with one hero or two.
pub fn someone(table: &AnyTable, chance: &mut Chance) -> Viewer {
    let mut heroes: Vec<_> = table.heroes().into_iter().map(|hero| hero.id).collect();
    if heroes.is_empty() || chance.one_in(2) {
        return Viewer::Gm;
    }
    let first = chance.below(heroes.len());
    heroes.rotate_left(first);
    heroes.truncate(1 + usize::from(chance.one_in(6)));
    Viewer::Seat(heroes)
}

/// What `sender` sends after a look at their own view. One value in `sanity` is at a limit, or past it.
pub fn command(table: &AnyTable, sender: &Viewer, chance: &mut Chance, sanity: usize) -> Value {
    let view = look(table, sender);
    let mut random = RandomCommands { chance, schema: schema(table), view: &view, sanity, subject: None };
    let (is_gm, is_asked) = (*sender == Viewer::Gm, !list(&view["prompts"]).is_empty());
    let mut command = match random.chance.below(20) {
        0 => json!({"type": "undo", "revision": random.chance.one_in(2).then_some(&view["revision"])}),
        1 if is_gm => json!({"type": random.chance.pick(&["redo", "redo", "undo"])}),
        2 | 3 if is_gm => random.fix(table),
        4..=7 => random.any_command(),
        8..=11 if is_gm && is_asked => random.answer(),
        _ if !is_gm && is_asked && !random.chance.one_in(4) => random.answer(),
        _ => random.usual(table, is_gm),
    };
    if let Viewer::Seat(heroes) = sender {
        for key in ["hero", "by", "caster"] {
            command.get_mut(key).filter(|_| !random.is_wild()).into_iter().for_each(|who| *who = json!(heroes[0]));
        }
    }
    if let Some(kind @ ("cast" | "act" | "buff" | "resource")) = command["type"].as_str() {
        command["name"] = random.name_for(kind);
    }
    command
}

impl RandomCommands<'_> {
    fn usual(&mut self, table: &AnyTable, is_gm: bool) -> Value {
        let kinds: &[_] = match (table, is_gm) {
            (AnyTable::Fifth(_), true) => {
                &["attack", "attack", "attack", "saving_attack", "act", "next_turn", "damage"]
            }
            (AnyTable::Fifth(_), false) => &["attack", "cast", "cast", "saving_attack", "buff", "portent", "heal"],
            (AnyTable::Stonetop(_), true) => &["attack", "attack", "attack", "resolve", "reopen", "veto", "move"],
            (AnyTable::Stonetop(_), false) => &["defend", "defend", "move", "spend"],
        };
        let kind = self.chance.pick(kinds);
        let mut command = self.command(kind);
        match kind {
            "reopen" => command["revision"] = self.one(list(&self.view["landed"])).clone(),
            "veto" => command["revision"] = self.one(list(&self.view["spends"]))["revision"].clone(),
            "defend" | "move" => {
                command["dice"] = if self.chance.one_in(2) { self.faces(2, 6) } else { Value::Null };
            }
            _ => {}
        }
        command
    }

    fn faces(&mut self, count: u64, sides: usize) -> Value {
        (0..count.min(10)).map(|_| self.number(sides)).collect()
    }

    fn answer(&mut self) -> Value {
        let prompt = self.one(list(&self.view["prompts"]));
        let mut answer = json!({"type": "answer", "prompt": prompt["id"]});
        let (offer, choice) = (self.one(list(&prompt["offers"])), self.one(list(&prompt["choices"])));
        let is_roll = ["d20", "dice"].iter().any(|key| !prompt[key].is_null()) || prompt["can_roll"] == true;
        match self.chance.below(8) {
            0..=3 if offer.is_object() => {
                return json!({"type": "spend", "hero": offer["hero"], "option": offer["option"], "prompt": prompt["id"]});
            }
            0 if prompt["outcomes"].is_array() => {
                return json!({"type": "force", "prompt": prompt["id"], "outcome": self.one(list(&prompt["outcomes"]))});
            }
            luck if !choice.is_null() && (!is_roll || luck == 7) => {
                answer["choice"] = choice.get("id").unwrap_or(choice).clone();
            }
            1..=4 if prompt["d20"].is_object() => {
                answer["dice"] = self.faces(prompt["d20"]["count"].as_u64().unwrap_or(1), 20);
            }
            4 | 5 if prompt["d20"].is_null() => answer["total"] = self.number(20),
            6 if prompt["takes_extra"] == true => answer["extra"] = self.dice(),
            _ => {}
        }
        if prompt["kind"] == "confirm" && self.chance.one_in(3) {
            answer["target"] = self.chance.pick(&column(&self.view["combatants"], "id"));
        }
        answer
    }

    /// Strikes out a past command, or changes a field of it, or puts another in its place.
    fn fix(&mut self, table: &AnyTable) -> Value {
        let revision = self.revision();
        let at = revision.as_u64().unwrap_or_default();
        let mut old = match table {
            AnyTable::Fifth(table) => json!(table.command_at(at)),
            AnyTable::Stonetop(table) => json!(table.command_at(at)),
        };
        let keep: Vec<_> = (at..at + 40).filter(|_| self.chance.one_in(3)).collect();
        let mut fix = json!({"type": "strike_out", "revision": revision, "keep": keep});
        if !self.chance.one_in(3) {
            let new = self.command(old["type"].as_str().unwrap_or_default());
            for (key, value) in new.as_object().into_iter().flatten() {
                if old.is_null() || key != "prompt" && self.chance.one_in(2) {
                    old[key] = value.clone();
                }
            }
            (fix["type"], fix["command"]) = (json!("amend"), old);
        }
        fix["preview"] = self.chance.one_in(8).into();
        fix
    }
}
