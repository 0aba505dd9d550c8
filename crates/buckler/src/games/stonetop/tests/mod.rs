//! Scenes played through the table's own commands, with combatants called by name.

mod defend;
mod history;
mod moves;
mod properties;
mod reopen;
mod secrets;
mod set_up;
mod sheet;
mod swings;

use serde_json::{Value, json};

use super::Stonetop;
use crate::fight::Fight;
use crate::games::AnyTable;
use crate::games::fifth::Options;
use crate::table::{Game, Refusal, Viewer};

struct Scene(AnyTable);

const GM: &str = "the GM";

impl Scene {
    fn of(mut fight: Value) -> Self {
        fight["game"] = "stonetop".into();
        Self(AnyTable::new(Fight::read(&fight.to_string(), Options::default()).unwrap().opening, [7; 32]))
    }

    /// Gethin, with `keys` changed; Nesta; the girl Wren; and two hounds.
    fn with(keys: Value) -> Self {
        let mut gethin = json!({ "name": "Gethin", "hp": 20, "damage": "d10", "stats": { "str": 1, "con": 1 } });
        gethin.as_object_mut().unwrap().extend(keys.as_object().unwrap().clone());
        Self::of(json!({
            "heroes": [gethin, { "name": "Nesta", "hp": 16, "armor": 2, "damage": "d8" }],
            "allies": [{ "name": "Wren", "hp": 6, "damage": "d4" }],
            "monsters": [{ "name": "Hound", "count": 2, "hp": 9, "armor": 1, "damage": "bite d8" }],
        }))
    }

    fn plain() -> Self {
        Self::with(json!({}))
    }

    fn state(&self) -> &Stonetop {
        let AnyTable::Stonetop(table) = &self.0 else { panic!("this table plays another game") };
        table.state()
    }

    fn viewer(&self, name: &str) -> Viewer {
        if name == GM { Viewer::Gm } else { Viewer::Seat(vec![self.who(name)["id"].as_str().unwrap().into()]) }
    }

    fn view(&self, name: &str) -> Value {
        json!(self.0.view(&self.viewer(name)))
    }

    fn find(&self, name: &str) -> Option<Value> {
        let combatants = self.state().gm_view().combatants;
        combatants.iter().find(|who| who.public.name == name).map(|who| json!(who))
    }

    fn who(&self, name: &str) -> Value {
        self.find(name).unwrap_or_else(|| panic!("no one is called {name}"))
    }

    fn figure(&self, name: &str, key: &str) -> u64 {
        self.who(name)[key].as_u64().unwrap()
    }

    fn hp<const N: usize>(&self, names: [&str; N]) -> [u64; N] {
        names.map(|name| self.figure(name, "hp"))
    }

    fn readiness(&self, name: &str) -> u64 {
        self.figure(name, "readiness")
    }

    fn prompts(&self) -> Vec<Value> {
        self.view(GM)["prompts"].as_array().unwrap().clone()
    }

    fn kinds(&self) -> Vec<String> {
        self.prompts().iter().map(|prompt| prompt["kind"].as_str().unwrap().to_owned()).collect()
    }

    fn with_ids(&self, value: &mut Value) {
        let Some(fields) = value.as_object_mut() else {
            return value.as_array_mut().into_iter().flatten().for_each(|item| self.with_ids(item));
        };
        for (key, value) in fields {
            let names_someone = ["hero", "target", "attacker", "ward"].contains(&key.as_str());
            match value.as_str().filter(|_| names_someone).and_then(|name| self.find(name)) {
                Some(who) => *value = who["id"].clone(),
                None => self.with_ids(value),
            }
        }
    }

    fn send(&mut self, by: &str, mut command: Value) -> Result<u64, Refusal> {
        self.with_ids(&mut command);
        let record = self.0.decide(&self.viewer(by), &command)?.record.unwrap();
        // As a table is opened again: from what was stored.
        self.0.replay(&serde_json::to_string(&record).unwrap()).unwrap();
        Ok(self.0.revision(&Viewer::Gm))
    }

    #[track_caller]
    fn by(&mut self, by: &str, command: Value) -> u64 {
        self.send(by, command).unwrap()
    }

    #[track_caller]
    fn gm(&mut self, command: Value) -> u64 {
        self.by(GM, command)
    }

    #[track_caller]
    fn refused(&mut self, by: &str, command: Value, words: &str) {
        let message = self.send(by, command).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }

    #[track_caller]
    fn defend(&mut self, hero: &str, dice: &[u32]) -> u64 {
        self.gm(json!({ "type": "defend", "hero": hero, "dice": dice }))
    }

    /// Announces one threat, and gives its prompt.
    #[track_caller]
    fn announce(&mut self, attack: Value) -> Value {
        self.gm(json!({ "type": "attack", "attacks": [attack] }));
        self.prompts().last().unwrap()["id"].clone()
    }

    #[track_caller]
    fn bite(&mut self, target: &str, face: u32) -> Value {
        self.announce(json!({ "attacker": "Hound 1", "target": target, "dice": [face] }))
    }

    #[track_caller]
    fn spend(&mut self, hero: &str, option: &str) -> u64 {
        self.gm(json!({ "type": "spend", "hero": hero, "option": option }))
    }

    #[track_caller]
    fn resolve(&mut self, prompt: &Value) -> u64 {
        self.gm(json!({ "type": "resolve", "prompt": prompt }))
    }

    /// Answers the first prompt.
    #[track_caller]
    fn answer(&mut self, by: &str, mut answer: Value) -> u64 {
        (answer["type"], answer["prompt"]) = ("answer".into(), self.prompts()[0]["id"].clone());
        self.by(by, answer)
    }

    /// Gethin leaps in, from his own phone.
    #[track_caller]
    fn leap(&mut self, dice: [u32; 2]) -> u64 {
        self.by("Gethin", json!({ "type": "defend", "hero": "Gethin", "reactive": true, "dice": dice }))
    }

    fn log(&self, by: &str) -> String {
        self.view(by)["log"].to_string()
    }
}
