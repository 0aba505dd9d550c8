//! Fights played through the table's own commands, with combatants called by name.

mod any_order;
mod every_monster;
mod every_spell;
mod mirrored;
mod script;
mod shorthand;
mod stat_blocks;

use serde_json::{Value, json};

use crate::fight::Fight;
use crate::games::AnyTable;
use crate::games::fifth::Options;
use crate::table::{Decision, Refusal, Report, Viewer};

const GM: &str = "GM";

/// Reads `a = 1, b = "two"`.
fn keys(text: &str) -> Value {
    let table: toml::Table = toml::from_str(&format!("keys = {{ {text} }}")).unwrap_or_else(|error| panic!("{error}"));
    json!(table["keys"])
}

fn merged(mut base: Value, more: &Value) -> Value {
    base.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    base
}

fn hero(name: &str, more: &Value) -> Value {
    merged(json!({ "name": name, "ac": 15, "hp": 30 }), more)
}

fn orc(name: &str, more: &Value) -> Value {
    let attacks = json!([
        { "name": "Greataxe", "bonus": 5, "damage": "1d12+3[slashing]" },
        { "name": "Bow", "bonus": 5, "damage": "1d6+3[piercing]", "ranged": true },
    ]);
    let saves = json!({ "dex": 1, "con": 1, "wis": 1 });
    merged(json!({ "name": name, "ac": 13, "hp": 15, "saves": saves, "attacks": attacks }), more)
}

struct Night {
    table: AnyTable,
    report: Option<Report>,
    /// All that has been stored: the opening, and then each command's record.
    records: Vec<String>,
}

impl Night {
    fn of(fight: &Value) -> Self {
        let opening = Fight::read(&fight.to_string(), Options::default()).unwrap().opening;
        let records = vec![serde_json::to_string(&opening).unwrap()];
        Self { table: Self::open(&records), report: None, records }
    }

    fn open(records: &[String]) -> AnyTable {
        let mut table = AnyTable::new(serde_json::from_str(&records[0]).unwrap(), [7; 32]);
        records[1..].iter().for_each(|record| table.replay(record).unwrap());
        table
    }

    /// Opens the table again from what was stored, and finds it as it was.
    fn restart(&mut self) {
        let before = self.view(GM);
        self.table = Self::open(&self.records);
        assert_eq!(self.view(GM), before);
    }

    fn id(&self, name: &str) -> Option<String> {
        let AnyTable::Fifth(table) = &self.table else { return None };
        table.state().combatants().find(|(who, _)| who.name == name).map(|(who, _)| who.id.to_string())
    }

    fn viewer(&self, name: &str) -> Viewer {
        if name == GM { Viewer::Gm } else { Viewer::Seat(vec![self.id(name).unwrap().as_str().into()]) }
    }

    fn view(&self, name: &str) -> Value {
        json!(self.table.view(&self.viewer(name)))
    }

    fn who(&self, name: &str) -> Value {
        let view = self.view(GM);
        let found = view["combatants"].as_array().unwrap().iter().find(|who| who["name"] == name);
        found.unwrap_or_else(|| panic!("no one is called {name}")).clone()
    }

    /// The first prompt that someone has yet to answer.
    fn asked(&self, name: &str) -> Option<Value> {
        self.view(name)["prompts"].as_array().unwrap().iter().find(|prompt| prompt["answered"] == false).cloned()
    }

    /// Puts ids for names, and for `prompt = 2` the id of the second open prompt.
    fn with_ids(&self, key: &str, value: &mut Value) {
        match value {
            Value::Object(fields) => fields.iter_mut().for_each(|(key, value)| self.with_ids(key, value)),
            Value::Array(items) => items.iter_mut().for_each(|item| self.with_ids(key, item)),
            Value::String(name) if key != "name" => *name = self.id(name).unwrap_or(name.clone()),
            Value::Number(place) if key == "prompt" => {
                *value = self.view(GM)["prompts"][place.as_u64().unwrap() as usize - 1]["id"].clone();
            }
            _ => {}
        }
    }

    fn send(&mut self, by: &str, mut command: Value) -> Result<(), Refusal> {
        self.with_ids("", &mut command);
        let Decision { record, report } = self.table.decide(&self.viewer(by), &command)?;
        // As when a table is opened again: from what was stored.
        if let Some(record) = record.map(|record| serde_json::to_string(&record).unwrap()) {
            self.table.replay(&record).unwrap();
            self.records.push(record);
        }
        self.report = report;
        Ok(())
    }

    fn answer(&mut self, by: &str, answer: &Value) -> Result<(), Refusal> {
        let prompt = self.asked(by).unwrap_or_else(|| panic!("{by} is asked nothing"));
        self.send(by, merged(json!({ "type": "answer", "prompt": prompt["id"] }), answer))
    }
}
