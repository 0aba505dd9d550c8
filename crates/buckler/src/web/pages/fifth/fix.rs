//! What Fix offers for a fifth-edition line: another target, other terms, another die.

use buckler_rules::d20::Cover;
use maud::{Markup, html};
use serde::Deserialize;
use serde_json::{Value, json};

use super::fields::{self, toggle};
use super::fight::FightView;
use super::usable::Usable;
use super::words;
use crate::games::fifth::command::Answer;
use crate::games::fifth::{Command, Fifth, PromptKind, PromptView};
use crate::table::{CombatantId, Revision};
use crate::web::pages::GmPage;
use crate::web::pages::history::Fix;

/// The part of a command that a line is about: one attack of a batch, one dart of several, or else all of it.
#[derive(Clone)]
struct Part {
    revision: Revision,
    command: Command,
    index: usize,
}

/// What Fix can change in a part, whichever command it is of.
#[derive(Default)]
struct Terms<'a> {
    actor: Option<&'a CombatantId>,
    target: Option<&'a mut CombatantId>,
    targets: Option<&'a mut Vec<CombatantId>>,
    /// Advantage, and disadvantage.
    edges: Option<[&'a mut bool; 2]>,
    cover: Option<&'a mut Option<Cover>>,
}

pub fn dialog(fight: &FightView, page: &GmPage<Fifth>) -> Markup {
    let Some(fix) = Fix::drafted(page) else { return html! {} };
    let (revision, index) = fix.cause.map_or((fix.revision, 0), |cause| (cause.revision, cause.index));
    let tried = fix.command(page, revision).and_then(|command| Command::deserialize(command).ok());
    let (Some(tried), Some(was)) = (tried, page.table.command_at(revision)) else {
        return fix.dialog(page, fix.strike_button("Strike it out", fix.revision));
    };
    let rest = fix.cause.and_then(|_| without_attack(was, index));
    let is_left_out = rest.as_ref() == Some(&tried);
    let part = Part { revision, command: if is_left_out { was.clone() } else { tried }, index };
    let controls = html! {
        (part.targets(fight))
        (part.terms())
        div.fields {
            (part.amount())
            @for (revision, prompt) in page.table.answers(fix.cause, fix.revision) {
                @if let Some(Command::Answer(answer)) = page.table.command_at(revision) {
                    (die(fight, revision, &prompt, answer, fix.command(page, revision).unwrap_or_default()))
                }
            }
        }
        div.chips {
            @match &rest {
                Some(rest) => {
                    @let next = if is_left_out { was } else { rest };
                    (toggle("Strike out this attack", is_left_out, &Fix::trying(revision, &json!(next)), None))
                },
                None if matches!(was, Command::NextTurn { .. }) => (fix.strike_button("Strike out the change of turn", revision)),
                None => (fix.strike_button("Strike it out", revision)),
            }
            @if fix.revision != revision { (fix.strike_button("Ask the last answer again", fix.revision)) }
        }
    };
    fix.dialog(page, controls)
}

/// A batch of several attacks, less one.
fn without_attack(command: &Command, index: usize) -> Option<Command> {
    let Command::Attack { attacks } = command else { return None };
    let mut attacks = Some(attacks.clone()).filter(|attacks| attacks.len() > index.max(1))?;
    attacks.remove(index);
    Some(Command::Attack { attacks })
}

impl Part {
    fn terms_mut(&mut self) -> Terms<'_> {
        let none = Terms::default();
        match &mut self.command {
            Command::Attack { attacks } => attacks.get_mut(self.index).map_or(none, |order| Terms {
                actor: Some(&order.attacker),
                target: Some(&mut order.target),
                targets: None,
                edges: Some([&mut order.advantage, &mut order.disadvantage]),
                cover: Some(&mut order.cover),
            }),
            Command::Cast(using) | Command::Act(using) => Terms {
                actor: Some(&using.by),
                targets: Some(&mut using.targets),
                edges: Some([&mut using.advantage, &mut using.disadvantage]),
                cover: Some(&mut using.cover),
                ..none
            },
            Command::SavingAttack(order) => Terms {
                actor: order.caster.as_ref(),
                targets: Some(&mut order.targets),
                edges: Some([&mut order.advantage, &mut order.disadvantage]),
                cover: Some(&mut order.cover),
                ..none
            },
            Command::Check(check) => Terms { edges: Some([&mut check.advantage, &mut check.disadvantage]), ..none },
            Command::Damage(amount) | Command::Heal(amount) => {
                Terms { actor: amount.by.as_ref(), target: Some(&mut amount.target), ..none }
            }
            Command::Condition(change) => Terms { target: Some(&mut change.target), ..none },
            Command::Buff(buff) => Terms { target: Some(&mut buff.target), ..none },
            Command::TempHp { target, .. }
            | Command::Counter { target, .. }
            | Command::Resource { target, .. }
            | Command::Remove { target }
            | Command::Edit { target, .. }
            | Command::Initiative { target, .. }
            | Command::Reorder { target, .. } => Terms { target: Some(target), ..none },
            _ => none,
        }
    }

    /// A button that tries this part with `change` made.
    fn button(&self, label: &str, is_on: bool, change: impl FnOnce(Terms)) -> Markup {
        let mut changed = self.clone();
        change(changed.terms_mut());
        toggle(label, is_on, &Fix::trying(self.revision, &json!(changed.command)), None)
    }

    /// Whether each target has a roll, a ray or a dart of its own, so that the line is about that one alone.
    fn is_aimed_one_by_one(&self, fight: &FightView) -> bool {
        let (Command::Cast(using) | Command::Act(using)) = &self.command else { return false };
        let usable = fight.actor(&using.by).and_then(|actor| Usable::named(fight, actor, &using.name));
        usable.is_some_and(|Usable { action, .. }| {
            action.rays.is_some() || action.bonus.is_some() || action.targets == Some(1)
        })
    }

    fn targets(&self, fight: &FightView) -> Markup {
        let mut part = self.clone();
        let Terms { actor, target, targets, .. } = part.terms_mut();
        let mut everyone = fight.combatants.clone();
        let actor = actor.and_then(|id| fight.find(id));
        everyone.sort_by_key(|who| actor.is_some_and(|actor| !who.is_foe_of(&actor)));
        let row = |title: &str, button: &dyn Fn(&str, &CombatantId) -> Markup| {
            html! {
                h3.label { (title) }
                div.chips role="group" aria-label=(title) { @for who in &everyone { (button(&who.name, &who.id)) } }
            }
        };
        html! {
            @match (target.as_deref(), targets.as_deref()) {
                (Some(target), _) => (row("Target", &|name, id| self.button(name, id == target, |terms| terms.aim_at(id, 0)))),
                (_, Some(targets)) if self.is_aimed_one_by_one(fight) => @for (place, target) in targets.iter().enumerate() {
                    @let title = if targets.len() > 1 { format!("Target {}", place + 1) } else { "Target".into() };
                    (row(&title, &|name, id| self.button(name, id == target, |terms| terms.aim_at(id, place))))
                },
                (_, Some(targets)) => (row("Target", &|name, id| self.button(name, targets.contains(id), |terms| terms.tick(id)))),
                _ => {},
            }
        }
    }

    fn terms(&self) -> Markup {
        let mut part = self.clone();
        let Terms { edges: Some(edges), cover, .. } = part.terms_mut() else { return html! {} };
        let is_attack = matches!(self.command, Command::Attack { .. });
        html! {
            h3.label { @if is_attack { "The attack had" } @else { "In ordinary 5e, the roll had" } }
            div.chips {
                @for (edge, label) in ["advantage", "disadvantage"].into_iter().enumerate() {
                    (self.button(label, *edges[edge], |terms| terms.flip_edge(edge)))
                }
                @if let Some(now) = cover.as_deref() {
                    @for (label, cover) in [("half cover", Cover::Half), ("¾ cover", Cover::ThreeQuarters)] {
                        (self.button(label, *now == Some(cover), |terms| terms.flip_cover(cover)))
                    }
                }
            }
        }
    }

    fn amount(&self) -> Markup {
        let amount = match &self.command {
            Command::Damage(amount) | Command::Heal(amount) => &amount.amount,
            Command::TempHp { amount, .. } => amount,
            Command::NextTurn { recharges } => {
                let field = fields::text("Recharge dice", "command.recharges").numbers(recharges).hint("as rolled");
                return Fix::form(self.revision, &json!(self.command), html! { (field) });
            }
            _ => return html! {},
        };
        let field = fields::text("Amount", "command.amount").value(amount);
        Fix::form(self.revision, &json!(self.command), html! { (field) })
    }
}

impl Terms<'_> {
    /// Puts `id` in the place of the only target, or of the one at `place`.
    fn aim_at(self, id: &CombatantId, place: usize) {
        if let Some(target) = self.target.or_else(|| self.targets?.get_mut(place)) {
            target.clone_from(id);
        }
    }

    fn tick(self, id: &CombatantId) {
        match self.targets {
            Some(targets) if targets.contains(id) => targets.retain(|other| other != id),
            Some(targets) => targets.push(id.clone()),
            None => {}
        }
    }

    fn flip_edge(self, edge: usize) {
        if let Some(edges) = self.edges {
            *edges[edge] ^= true;
        }
    }

    fn flip_cover(self, to: Cover) {
        if let Some(cover) = self.cover {
            *cover = (*cover != Some(to)).then_some(to);
        }
    }
}

/// A field for what an answer's dice showed, as `tried` now has it. Left blank, the answer stands as it was.
fn die(fight: &FightView, revision: Revision, prompt: &PromptView, was: &Answer, tried: Value) -> Markup {
    let is_rolled = prompt.d20.is_some() || prompt.dice.is_some();
    let only_chose = was.choice.is_some() || was.extra.is_some();
    if was.dice.is_none() && was.total.is_none() && (only_chose || !is_rolled) {
        return html! {};
    }
    let tried = match Command::deserialize(tried) {
        Ok(Command::Answer(answer)) => answer,
        _ => was.clone(),
    };
    let label = match prompt.kind {
        PromptKind::SavingAttack | PromptKind::Save => format!("{}:", prompt.title),
        kind => format!("{}: {}", fight.name(&prompt.who), words::kind(fight, kind).to_lowercase()),
    };
    let is_total = was.total.is_some() || prompt.dice.is_some() && was.dice.is_none();
    let label = format!("{label} {}", if is_total { "total" } else { "die" });
    let field = match is_total {
        true => fields::number(&label, "command.total").maybe(tried.total),
        false => fields::text(&label, "command.dice").numbers(tried.dice.iter().flatten()),
    };
    let form = Fix::form(revision, &json!(Command::Answer(was.clone())), html! { (field.hint("as rolled")) });
    html! { div title=(prompt.title) { (form) } }
}
