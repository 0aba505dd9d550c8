//! What Fix offers for a fifth-edition line: another target, other terms, another die.

use maud::{Markup, html};
use serde_json::{Value, json};

use super::fields::{self, toggle};
use super::fight::FightView;
use super::words;
use crate::games::fifth::{Fifth, PromptKind, PromptView};
use crate::table::Revision;
use crate::web::pages::Desk;
use crate::web::pages::history::Fix;

/// The part of a command that a line is about: one attack of a batch, or else all of it.
struct Part<'a> {
    revision: Revision,
    command: &'a Value,
    attack: Option<usize>,
}

pub fn dialog(fight: &FightView, desk: &Desk<Fifth>) -> Markup {
    let Some(fix) = Fix::drafted(desk) else { return html! {} };
    let revision = fix.cause.map_or(fix.revision, |cause| cause.revision);
    let (Some(command), Some(was)) = (fix.command(desk, revision), desk.table.command_at(revision)) else {
        return fix.dialog(desk, fix.strike_button("Strike it out", fix.revision));
    };
    let mut was = json!(was);
    let batch = was["attacks"].as_array().map_or(0, Vec::len);
    let attack = fix.cause.map(|cause| cause.index).filter(|index| *index < batch);
    let is_left_out = command["attacks"].as_array().is_some_and(|attacks| attacks.len() < batch);
    let part = Part { revision, command: if is_left_out { &was } else { &command }, attack };
    let mut controls = html! {
        (part.targets(fight))
        (part.terms())
        div.fields {
            (part.amount())
            @for (revision, prompt) in desk.table.answers(fix.cause, fix.revision) {
                @if let Some(answer) = fix.command(desk, revision) { (die(fight, revision, &prompt, answer)) }
            }
        }
    };
    let strike = match (attack.filter(|_| batch > 1), was["attacks"].as_array_mut()) {
        (Some(index), Some(attacks)) => {
            attacks.remove(index);
            toggle("Strike out this attack", is_left_out, &Fix::trying(revision, &was), None)
        }
        _ => fix.strike_button("Strike it out", revision),
    };
    controls.0 += &html! {
        div.chips { (strike) @if fix.revision != revision { (fix.strike_button("Ask the last answer again", fix.revision)) } }
    }
    .0;
    fix.dialog(desk, controls)
}

impl Part<'_> {
    fn get(&self, key: &str) -> &Value {
        &self.attack.map_or(self.command, |index| &self.command["attacks"][index])[key]
    }

    fn with(&self, key: &str, value: Value) -> Value {
        let mut command = self.command.clone();
        match self.attack.and_then(|index| command.get_mut("attacks")?.get_mut(index)) {
            Some(attack) => attack[key] = value,
            None => command[key] = value,
        }
        Fix::trying(self.revision, &command)
    }

    fn targets(&self, fight: &FightView) -> Markup {
        let several = self.get("targets").as_array();
        if several.is_none() && !self.get("target").is_string() {
            return html! {};
        }
        let is_on = |id: &Value| several.map_or(self.get("target") == id, |targets| targets.contains(id));
        let actor = ["attacker", "by", "caster"].iter().find_map(|key| fight.find(&self.get(key).as_str()?.into()));
        let mut everyone = fight.combatants.clone();
        everyone.sort_by_key(|who| actor.is_some_and(|actor| !who.is_foe_of(&actor)));
        html! {
            h3.label { "Target" }
            div.chips role="group" aria-label="Target" {
                @for who in everyone {
                    @let id = json!(who.id);
                    @let change = match several {
                        Some(targets) if is_on(&id) => self.with("targets", targets.iter().filter(|other| **other != id).cloned().collect()),
                        Some(targets) => self.with("targets", targets.iter().chain([&id]).cloned().collect()),
                        None => self.with("target", id.clone()),
                    };
                    (toggle(&who.name, is_on(&id), &change, None))
                }
            }
        }
    }

    fn terms(&self) -> Markup {
        let kind = self.command["type"].as_str().unwrap_or_default();
        let has_cover = self.attack.is_some() || matches!(kind, "cast" | "act" | "saving_attack");
        html! {
            @if has_cover || kind == "check" {
                h3.label { @if self.attack.is_some() { "The attack had" } @else { "In ordinary 5e, the roll had" } }
                div.chips {
                    @for key in ["advantage", "disadvantage"] {
                        @let on = self.get(key) == true;
                        (toggle(key, on, &self.with(key, json!(!on)), None))
                    }
                    @for (label, cover) in [("half cover", "half"), ("¾ cover", "three_quarters")].into_iter().filter(|_| has_cover) {
                        @let on = self.get("cover") == cover;
                        (toggle(label, on, &self.with("cover", json!((!on).then_some(cover))), None))
                    }
                }
            }
        }
    }

    fn amount(&self) -> Markup {
        html! {
            @if let Some(amount) = self.command["amount"].as_str() {
                (Fix::form(self.revision, self.command, html! { (fields::text("Amount", "command.amount").value(amount)) }))
            }
        }
    }
}

/// A field for what an answer's dice showed.
fn die(fight: &FightView, revision: Revision, prompt: &PromptView, mut answer: Value) -> Markup {
    let only_chose = !answer["choice"].is_null() || !answer["extra"].is_null();
    let mut take = |key| answer.as_object_mut().and_then(|keys| keys.remove(key));
    let (dice, total) = (take("dice"), take("total"));
    if dice.is_none() && total.is_none() && (only_chose || prompt.d20.is_none() && prompt.dice.is_none()) {
        return html! {};
    }
    let label = match prompt.kind {
        PromptKind::SavingAttack | PromptKind::Save => format!("{}:", prompt.title),
        kind => format!("{}: {}", fight.name(&prompt.who), words::kind(fight, kind).to_lowercase()),
    };
    let field = match prompt.dice.is_some() || total.is_some() {
        true => html! { (fields::number(&format!("{label} total"), "command.total").maybe(total).hint("as rolled")) },
        false => {
            let faces = dice.as_ref().and_then(Value::as_array).into_iter().flatten();
            let label = format!("{label} die");
            html! { (fields::text(&label, "command.dice").numbers(faces).hint("as rolled")) }
        }
    };
    html! { div title=(prompt.title) { (Fix::form(revision, &answer, field)) } }
}
