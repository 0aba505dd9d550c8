//! What the GM can do to a line of the log: veto it, reopen it, or fix its dice, its target or its terms.

use std::collections::HashMap;

use buckler_rules::stonetop::{Effect, Move, Spend};
use maud::{Markup, html};
use serde::Deserialize;
use serde_json::json;

use super::scene::{Scene, chips};
use super::veto;
use crate::games::stonetop::command::{Answer, AttackEntry, Defend, MakeMove, Spending};
use crate::games::stonetop::{Command, PublicView, Side, Stonetop};
use crate::table::{CombatantId, Entry, GmView, Revision};
use crate::web::pages::history::Fix;
use crate::web::pages::parts::field;
use crate::web::pages::{GmPage, history};

pub fn log(view: &GmView<Stonetop>, page: &GmPage<Stonetop>) -> Markup {
    let log = page.table.log(page.draft.get("log_lines").unwrap_or(0).max(view.log.len()));
    let by_command: HashMap<_, _> =
        log.chunk_by(|one, other| one.revision == other.revision).map(|lines| (lines[0].revision, lines)).collect();
    history::log(&view.log, page, |entry| {
        // Of a command's lines, the oldest tells of a spend, and the newest with an attack's cause tells of its landing.
        let lines = by_command.get(&entry.revision).copied().unwrap_or_default().iter();
        let is_this = |line: Option<&Entry>| line.is_some_and(|line| line == entry);
        let is_a_spend = matches!(page.table.command_at(entry.revision), Some(Command::Spend(_)));
        let landed =
            view.table.reopenable.iter().find(|it| it.revision == entry.revision && Some(it.cause) == entry.cause);
        html! {
            @if is_a_spend && is_this(lines.clone().next_back()) {
                button.quiet.small aria-label={ "Veto: " (entry.text) } data-set=(veto::open(entry.revision)) { "Veto" }
            } @else if let Some(landed) = landed.filter(|_| is_this(lines.clone().find(|line| line.cause == entry.cause))) {
                @let reopen = Command::Reopen { revision: landed.revision, prompt: Some(landed.prompt.clone()) };
                button.quiet.small aria-label={ "Reopen: " (entry.text) } data-command=(reopen) { "Reopen" }
            }
        }
    })
}

pub fn dialog(scene: &Scene, page: &GmPage<Stonetop>) -> Markup {
    let Some(fix) = Fix::drafted(page) else { return html! {} };
    let part = |revision| {
        // What is being typed may not be a command yet.
        let tried = fix.command(page, revision).and_then(|command| Command::deserialize(command).ok());
        let command = tried.or_else(|| page.table.command_at(revision).cloned())?;
        Some(Part { revision, index: fix.cause.map_or(0, |cause| cause.index), command })
    };
    // A line about an attack leads to the command that announced it, and to the one that rolled its damage.
    let attack = fix.cause.and_then(|cause| part(cause.revision)).filter(|part| part.entry().is_some());
    let log = page.table.log(usize::MAX);
    let about_it = log.iter().filter(|line| fix.cause.is_some() && line.cause == fix.cause);
    let rolled = about_it.filter_map(|line| part(line.revision)).find(Part::rolls_damage);
    let own = part(fix.revision)
        .filter(|own| [&attack, &rolled].into_iter().flatten().all(|part| part.revision != own.revision));
    let controls = html! {
        @if let Some(attack) = &attack { (attack.terms(scene)) @if rolled.is_none() { (attack.dice()) } }
        @for part in [&rolled, &own].into_iter().flatten() { (part.terms(scene)) (part.dice()) }
        div.row.wrap { (fix.strike_button("Strike it out", fix.revision)) }
    };
    fix.dialog(page, controls)
}

/// A command, or the one threat of an `attack` that a line is about.
struct Part {
    revision: Revision,
    index: usize,
    command: Command,
}

#[derive(Clone, Copy)]
enum Term<'a> {
    Target(&'a CombatantId),
    Advantage(bool),
    Disadvantage(bool),
    HoldingGround(bool),
}

impl Part {
    fn entry(&self) -> Option<&AttackEntry> {
        if let Command::Attack { attacks } = &self.command { attacks.get(self.index) } else { None }
    }

    fn rolls_damage(&self) -> bool {
        matches!(self.command, Command::Answer(Answer { choice: None, .. }))
    }

    fn target(&self) -> Option<&CombatantId> {
        match &self.command {
            Command::Attack { .. } => self.entry()?.target.as_ref(),
            Command::Move(MakeMove { target, .. }) | Command::Spend(Spending { target, .. }) => target.as_ref(),
            Command::Damage { target, .. } | Command::Heal { target, .. } | Command::Condition { target, .. } => {
                Some(target)
            }
            _ => None,
        }
    }

    fn edges(&self) -> Option<(bool, bool)> {
        match &self.command {
            Command::Attack { .. } => self.entry().map(|entry| (entry.advantage, entry.disadvantage)),
            Command::Move(MakeMove { r#move: Move::Aid, .. }) => None,
            Command::Move(MakeMove { advantage, disadvantage, .. })
            | Command::Defend(Defend { advantage, disadvantage, .. }) => Some((*advantage, *disadvantage)),
            _ => None,
        }
    }

    /// The command with one term changed, for every attacker of the threat.
    fn with(&self, term: Term) -> Command {
        let mut command = self.command.clone();
        match (&mut command, term) {
            (Command::Attack { attacks }, _) => {
                let is_fellow = |other: &&mut AttackEntry| {
                    self.entry().is_some_and(|it| (&it.target, &it.at) == (&other.target, &other.at))
                };
                for entry in attacks.iter_mut().filter(is_fellow) {
                    match term {
                        Term::Target(id) => (entry.target, entry.at) = (Some(id.clone()), None),
                        Term::Advantage(is_on) => entry.advantage = is_on,
                        Term::Disadvantage(is_on) => entry.disadvantage = is_on,
                        Term::HoldingGround(_) => {}
                    }
                }
            }
            (Command::Move(MakeMove { target, .. }) | Command::Spend(Spending { target, .. }), Term::Target(id)) => {
                *target = Some(id.clone())
            }
            (
                Command::Damage { target, .. } | Command::Heal { target, .. } | Command::Condition { target, .. },
                Term::Target(id),
            ) => *target = id.clone(),
            (
                Command::Move(MakeMove { advantage: edge, .. }) | Command::Defend(Defend { advantage: edge, .. }),
                Term::Advantage(is_on),
            )
            | (
                Command::Move(MakeMove { disadvantage: edge, .. }) | Command::Defend(Defend { disadvantage: edge, .. }),
                Term::Disadvantage(is_on),
            ) => *edge = is_on,
            (Command::Move(made), Term::HoldingGround(is_on)) => made.defensive = Some(is_on),
            _ => {}
        }
        command
    }

    fn button(&self, label: &str, is_on: bool, term: Term) -> Markup {
        html! { button type="button" aria-pressed=(is_on) data-set=(Fix::trying(self.revision, &json!(self.with(term)))) { (label) } }
    }

    fn terms(&self, scene: &Scene) -> Markup {
        let is_foe = |who: &PublicView| who.side == Side::Monster;
        let is_at_a_foe = scene.combatants.iter().any(|who| Some(&who.id) == self.target() && is_foe(who));
        let targets = html! {
            @for who in scene.combatants.iter().filter(|who| is_foe(who) == is_at_a_foe) {
                (self.button(&who.name, self.target() == Some(&who.id), Term::Target(&who.id)))
            }
        };
        html! {
            @if self.target().is_some() || self.entry().is_some() { (chips("Target", targets)) }
            @if let Some((advantage, disadvantage)) = self.edges() {
                div.row.wrap {
                    (self.button("Advantage", advantage, Term::Advantage(!advantage)))
                    (self.button("Disadvantage", disadvantage, Term::Disadvantage(!disadvantage)))
                    @if let Command::Move(made @ MakeMove { r#move: Move::Clash | Move::LetFly, .. }) = &self.command {
                        @let holds = made.defensive == Some(true);
                        (self.button("Holding ground", holds, Term::HoldingGround(!holds)))
                    }
                }
            }
        }
    }

    /// The field for its dice, its total or its amount. Left blank, the dice stay as they fell.
    fn dice(&self) -> Markup {
        let faces = |path: &str, faces: Option<&[u32]>| {
            let faces: Vec<_> = faces.unwrap_or_default().iter().map(u32::to_string).collect();
            field(
                "The dice showed",
                html! {
                    input name={ "command." (path) } value=(faces.join(" ")) data-type="numbers" data-blank="null" placeholder="As rolled" autocomplete="off";
                },
            )
        };
        // A move's own option may strike back too.
        let may_strike =
            |option: &str| option.parse().ok().is_none_or(|spend: Spend| spend.effects().contains(Effect::StrikeBack));
        let input = match &self.command {
            Command::Attack { .. } => {
                faces(&format!("attacks.{}.dice", self.index), self.entry().and_then(|entry| entry.dice.as_deref()))
            }
            Command::Damage { amount, .. } | Command::Heal { amount, .. } => {
                field("Amount", html! { input name="command.amount" value=(amount); })
            }
            Command::Answer(Answer { total: Some(total), .. }) => {
                field("Damage", html! { input type="number" name="command.total" value=(total.0); })
            }
            Command::Move(MakeMove { r#move: Move::Aid, .. }) => return html! {},
            Command::Spend(spending) if may_strike(&spending.option) => faces("dice", spending.dice.as_deref()),
            Command::Answer(Answer { dice, choice: None, .. })
            | Command::Move(MakeMove { dice, .. })
            | Command::Defend(Defend { dice, .. }) => faces("dice", dice.as_deref()),
            _ => return html! {},
        };
        Fix::form(self.revision, &json!(self.command), input)
    }
}
