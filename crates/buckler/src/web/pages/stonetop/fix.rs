//! What the GM can do to a line of the log: veto it, reopen it, or fix its dice, its target or its terms.

use buckler_rules::stonetop::{Effect, Spend};
use maud::{Markup, html};
use serde_json::{Value, json};

use super::board::{Board, chips};
use crate::games::stonetop::{Command, Figure, Side, Stonetop};
use crate::table::{Entry, GmView, Revision};
use crate::web::pages::history::Fix;
use crate::web::pages::parts::field;
use crate::web::pages::{Desk, history};

pub fn log(view: &GmView<Stonetop>, desk: &Desk<Stonetop>) -> Markup {
    history::log(&view.log, desk, |entry| {
        // Of a command's lines, the oldest tells of a spend, and the newest with a cause tells of a landing.
        let lines = view.log.iter().filter(|line| line.revision == entry.revision);
        let is_this = |line: Option<&Entry>| line.is_some_and(|line| std::ptr::eq(line, entry));
        let landed = view.table.landed.contains(&entry.revision);
        let (kind, label) = match desk.table.command_at(entry.revision) {
            Some(Command::Spend(_)) if is_this(lines.clone().next_back()) => ("veto", "Veto"),
            _ if landed && is_this(lines.clone().find(|line| line.cause.is_some())) => ("reopen", "Reopen"),
            _ => return html! {},
        };
        let command = json!({ "type": kind, "revision": entry.revision });
        html! { button.quiet.small aria-label={ (label) ": " (entry.text) } data-command=(command) { (label) } }
    })
}

pub fn dialog(board: &Board, desk: &Desk<Stonetop>) -> Markup {
    let Some(fix) = Fix::drafted(desk) else { return html! {} };
    let index = fix.cause.map_or(0, |cause| cause.index);
    let cause = fix.cause.map(|cause| cause.revision).filter(|cause| *cause != fix.revision);
    let controls = html! {
        @for revision in cause.into_iter().chain([fix.revision]) {
            @if let Some(command) = fix.command(desk, revision) {
                @let part = Part { revision, index, command };
                @if part.is_attack() || revision == fix.revision { (part.controls(board)) }
            }
        }
        div.row.wrap { (fix.strike_button("Strike it out", fix.revision)) }
    };
    fix.dialog(desk, controls)
}

/// A command, or the one threat of an `attack` that a line is about.
struct Part {
    revision: Revision,
    index: usize,
    command: Value,
}

impl Part {
    fn is_attack(&self) -> bool {
        self.command["attacks"][self.index].is_object()
    }

    fn get(&self, key: &str) -> &Value {
        let fields = if self.is_attack() { &self.command["attacks"][self.index] } else { &self.command };
        &fields[key]
    }

    /// The command with these keys changed, for every attacker of the threat.
    fn with(&self, changes: &[(&str, Value)]) -> Value {
        let mut command = self.command.clone();
        let is_fellow = |other: &&mut Value| ["target", "at"].iter().all(|key| other[key] == *self.get(key));
        let changed: Vec<_> = match command.get_mut("attacks").and_then(Value::as_array_mut) {
            Some(attacks) => attacks.iter_mut().filter(is_fellow).collect(),
            None => vec![&mut command],
        };
        for fields in changed.into_iter().filter_map(Value::as_object_mut) {
            fields.extend(changes.iter().map(|(key, value)| ((*key).to_owned(), value.clone())));
        }
        command
    }

    fn button(&self, label: &str, is_on: bool, changes: &[(&str, Value)]) -> Markup {
        html! { button type="button" aria-pressed=(is_on) data-set=(Fix::trying(self.revision, &self.with(changes))) { (label) } }
    }

    fn switch(&self, label: &str, key: &str) -> Markup {
        let is_on = self.get(key) == true;
        self.button(label, is_on, &[(key, json!(!is_on))])
    }

    fn controls(&self, board: &Board) -> Markup {
        let kind = self.command["type"].as_str().unwrap_or_default();
        let is_move = kind == "defend" || kind == "move" && self.get("move") != "aid";
        let strikes = self.get("option").as_str().and_then(|option| option.parse::<Spend>().ok());
        let strikes = strikes.is_some_and(|option| option.effects().contains(Effect::StrikeBack));
        let rolls_damage = kind == "answer" && self.get("choice").is_null();
        html! {
            (self.targets(board))
            @if is_move || self.is_attack() {
                div.row.wrap {
                    (self.switch("Advantage", "advantage"))
                    (self.switch("Disadvantage", "disadvantage"))
                    @if self.get("move") == "clash" || self.get("move") == "let_fly" { (self.switch("Holding ground", "defensive")) }
                }
            }
            @if let Some(amount) = self.command["amount"].as_str() {
                (Fix::form(self.revision, &self.command, field("Amount", html! { input name="command.amount" value=(amount); })))
            } @else if self.get("total").is_number() {
                (Fix::form(self.revision, &self.command, field("Damage", html! { input type="number" name="command.total" value=(self.get("total")); })))
            } @else if is_move || strikes || rolls_damage || self.get("dice").is_array() || self.get("roll") == true {
                (self.dice())
            }
        }
    }

    fn targets(&self, board: &Board) -> Markup {
        let target = board.cast.iter().find(|who| self.get("target") == who.id.as_str());
        if target.is_none() && !self.is_attack() || matches!(self.command["type"].as_str(), Some("edit" | "remove")) {
            return html! {};
        }
        let is_foe = |who: &Figure| who.side == Side::Monster;
        let buttons = html! {
            @for who in board.cast.iter().filter(|who| is_foe(who) == target.is_some_and(|target| is_foe(target))) {
                @let changes = [("target", json!(who.id)), ("at", Value::Null)];
                (self.button(&who.name, self.get("target") == who.id.as_str(), &changes[..1 + usize::from(self.is_attack())]))
            }
        };
        chips("Target", buttons)
    }

    /// Left blank, the dice stay as they fell.
    fn dice(&self) -> Markup {
        let name =
            if self.is_attack() { format!("command.attacks.{}.dice", self.index) } else { "command.dice".to_owned() };
        let faces: Vec<_> = self.get("dice").as_array().into_iter().flatten().map(Value::to_string).collect();
        let input = html! { input name=(name) value=(faces.join(" ")) data-type="numbers" placeholder="As rolled" autocomplete="off"; };
        Fix::form(self.revision, &self.command, field("The dice showed", input))
    }
}
