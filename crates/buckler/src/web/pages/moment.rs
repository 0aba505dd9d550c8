//! When a page was drawn, so that a command made on it can be dropped once its moment has passed.
//!
//! A moment is a fingerprint of each thing that a tap may take for granted. It is made from the viewer's own view, so
//! it tells no secret. The page carries it, and sends it back with each command.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use maud::{Markup, Render, html};
use serde::Serialize;
use serde_json::{Value, json};

pub struct Moment {
    /// Which turn of which fight it is. A draft that should lapse with the turn is kept under this.
    pub turn: String,
    /// The viewer's revision.
    history: String,
    /// By id, how each of the players' combatants stands, and what it is being asked.
    actors: BTreeMap<String, String>,
}

impl Moment {
    /// `view` is read by the keys that the API gives to every game's.
    pub fn of(view: &impl Serialize, fight: Option<u64>) -> Self {
        let view = json!(view);
        let list = |key: &str| view[key].as_array().into_iter().flatten();
        // An attack that the GM makes for a player may leave no trace but its lines.
        let own_lines: Vec<_> = list("log").filter(|line| line["mine"] == true).take(2).collect();
        let actors = list("combatants").filter(|who| who["side"] != "monster").filter_map(|who| {
            let prompts = list("prompts").filter(|prompt| prompt["for"] == who["id"]);
            let asked: Vec<_> = prompts.map(|prompt| &prompt["id"]).collect();
            Some((who["id"].as_str()?.to_owned(), fingerprint((who, asked, &own_lines))))
        });
        Self {
            turn: fingerprint((fight, &view["round"], &view["turn"])),
            history: fingerprint(&view["revision"]),
            actors: actors.collect(),
        }
    }

    /// Whether `command` still means what it did on a page that was drawn at the moment `seen`.
    pub fn allows(&self, command: &Value, seen: &str) -> bool {
        let was_seen = |part: &String| seen.split(' ').any(|seen| seen == part);
        // Players answer side by side. The table itself refuses an answer whose prompt has gone.
        if command["prompt"].is_string() {
            return true;
        }
        if matches!(command["type"].as_str(), Some("undo" | "redo" | "amend" | "strike_out")) {
            return was_seen(&self.history);
        }
        was_seen(&self.turn) && actor(command).and_then(|id| self.actors.get(id)).is_none_or(was_seen)
    }
}

/// Who acts in a command or, if no one does, whom it changes.
fn actor(command: &Value) -> Option<&str> {
    let keys = ["/by", "/caster", "/hero", "/attacks/0/attacker", "/target"];
    keys.iter().find_map(|key| command.pointer(key)?.as_str())
}

fn fingerprint(part: impl Hash) -> String {
    let mut hasher = DefaultHasher::new();
    part.hash(&mut hasher);
    format!("m{:x}", hasher.finish() >> 32)
}

impl Render for Moment {
    fn render(&self) -> Markup {
        let parts = [&self.turn, &self.history].into_iter().chain(self.actors.values());
        let parts: Vec<_> = parts.map(String::as_str).collect();
        html! { div #moment hidden data-turn=(self.turn) data-moment=(parts.join(" ")) {} }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether `command`, tapped on one view, counts once `pointer` in that view has changed.
    fn survives(command: Value, pointer: &str) -> bool {
        let mut view = json!({
            "revision": 4, "round": 1, "turn": ["ana"], "prompts": [{ "id": "p1", "for": "bo" }],
            "combatants": [{ "id": "ana", "hp": 9 }, { "id": "bo", "hp": 9 }],
            "log": [{ "text": "Bo misses", "mine": false }, { "text": "Ana hits", "mine": true }],
        });
        let seen = Moment::of(&view, None).render().0.replace('"', " ");
        *view.pointer_mut(pointer).unwrap() = json!("changed");
        Moment::of(&view, None).allows(&command, &seen)
    }

    #[test]
    fn a_spell_outlives_what_befalls_others_and_not_what_befalls_its_caster() {
        let cast = || json!({ "type": "cast", "by": "ana", "targets": ["bo"] });
        for elsewhere in ["/revision", "/combatants/1/hp", "/prompts/0/id", "/log/0/text"] {
            assert!(survives(cast(), elsewhere), "{elsewhere}");
        }
        for near in ["/turn", "/round", "/combatants/0/hp", "/log/1/text"] {
            assert!(!survives(cast(), near), "{near}");
        }
    }

    #[test]
    fn an_answer_outlives_the_turn_and_an_undo_outlives_nothing() {
        assert!(survives(json!({ "type": "answer", "prompt": "p1" }), "/turn"));
        assert!(!survives(json!({ "type": "undo" }), "/revision"));
    }
}
