//! A fifth-edition fight: who is in it, whose turn it is, and what is waiting on whom.
//!
//! `sheet/` holds what a combatant can do, `play/` the commands, and `view/` what each viewer is shown. Every d20 is
//! settled by `buckler_rules::d20`.

mod blast;
mod combatant;
pub mod command;
mod effect;
mod file;
mod intent;
mod limits;
mod offer;
mod order;
mod play;
mod prompt;
mod prospect;
mod scene;
mod sheet;
mod simulation;
mod stakes;
#[cfg(test)]
mod tests;
mod view;

use std::sync::Arc;

pub use combatant::{Combatant, Side};
pub use command::{AttackOrder, Circumstances, Command};
pub use effect::{Buff, Effect, Moment, Repeat, Timer, ends_on_damage};
pub use file::{File, Lookup, Options, open};
pub use scene::{Prepared, Scene, Settings};
use serde::{Deserialize, Serialize};
pub use sheet::{Action, KnownSpell, Listing, NameOr, OptionalKey, Refill, Rider, SaveEffect, Sheet, Takes};
pub use simulation::{Simulation, Tactics};
pub use view::*;

use self::{blast::Blast, prompt::Prompt, sheet::Filed};
use crate::table::{Change, CombatantId, Context, Game, Hero, PromptId, Refusal, Roster};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Fifth {
    scene: Scene,
    /// In turn order.
    cast: Roster<Combatant>,
    /// Apart from the cast, since they are large and seldom change.
    sheets: Roster<Filed>,
    /// In the order in which they resolve.
    prompts: Roster<Prompt>,
    blasts: Roster<Blast>,
    prepared: Roster<Prepared>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    Scene(Box<Scene>),
    Cast(Change<Combatant>),
    Sheets(Change<Filed>),
    Prompts(Change<Prompt>),
    Blasts(Change<Blast>),
    Prepared(Change<Prepared>),
}

impl Fifth {
    /// Everyone in the prepared fights.
    pub fn recruits(&self) -> impl Iterator<Item = &sheet::Recruit> {
        self.prepared.iter().flat_map(|prepared| &prepared.recruits)
    }

    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// Everyone in turn order, each with their sheet.
    pub fn combatants(&self) -> impl Iterator<Item = (&Combatant, &Arc<Sheet>)> {
        self.cast.iter().filter_map(|who| Some((who, &self.sheets.get(&who.id)?.sheet)))
    }

    /// The stat block that a combatant was made from.
    pub fn stat_block(&self, id: &CombatantId) -> Option<&buckler_statblock::Monster> {
        self.sheets.get(id)?.stat_block.as_deref()
    }

    fn who(&self, id: &CombatantId) -> Result<&Combatant, Refusal> {
        self.cast.get(id).ok_or_else(|| no_such(id))
    }

    fn who_mut(&mut self, id: &CombatantId) -> Result<&mut Combatant, Refusal> {
        self.cast.get_mut(id).ok_or_else(|| no_such(id))
    }

    fn sheet(&self, id: &CombatantId) -> Result<&Arc<Sheet>, Refusal> {
        self.sheets.get(id).map(|filed| &filed.sheet).ok_or_else(|| no_such(id))
    }

    fn is_hero(&self, id: &CombatantId) -> bool {
        self.cast.get(id).is_some_and(|who| who.side == Side::Hero)
    }

    fn is_hidden(&self, id: &CombatantId) -> bool {
        self.cast.get(id).is_some_and(|who| who.hidden)
    }

    fn name(&self, id: &CombatantId) -> &str {
        self.cast.get(id).map_or("Someone", |who| &who.name)
    }
}

fn no_such(id: &CombatantId) -> Refusal {
    Refusal::NoSuchCombatant(id.as_str().chars().take(40).collect())
}

impl Game for Fifth {
    const TITLE: &'static str = "5e";

    type Command = Command;
    type Event = Event;
    type GmView = GmTable;
    type SeatView = SeatTable;

    fn play(&mut self, command: &Command, cx: &mut Context<Self>) -> Result<(), Refusal> {
        play::Play::new(self, cx).command(command)
    }

    fn events(&self, after: &Self) -> Vec<Event> {
        let scene = (self.scene != after.scene).then(|| Event::Scene(Box::new(after.scene.clone())));
        (scene.into_iter())
            .chain(self.sheets.changes(&after.sheets).into_iter().map(Event::Sheets))
            .chain(self.cast.changes(&after.cast).into_iter().map(Event::Cast))
            .chain(self.prompts.changes(&after.prompts).into_iter().map(Event::Prompts))
            .chain(self.blasts.changes(&after.blasts).into_iter().map(Event::Blasts))
            .chain(self.prepared.changes(&after.prepared).into_iter().map(Event::Prepared))
            .collect()
    }

    fn apply(&mut self, event: &Event) {
        match event {
            Event::Scene(scene) => self.scene = Scene::clone(scene),
            Event::Cast(change) => self.cast.apply(change),
            Event::Sheets(change) => self.sheets.apply(change),
            Event::Prompts(change) => self.prompts.apply(change),
            Event::Blasts(change) => self.blasts.apply(change),
            Event::Prepared(change) => self.prepared.apply(change),
        }
    }

    fn gm_view(&self) -> GmTable {
        GmTable::of(self)
    }

    fn seat_view(&self, heroes: &[CombatantId]) -> SeatTable {
        SeatTable::of(self, heroes)
    }

    fn heroes(&self) -> Vec<Hero> {
        let in_joining_order = self.sheets.iter().filter_map(|filed| self.cast.get(&filed.id));
        let heroes = in_joining_order.filter(|who| who.side == Side::Hero);
        heroes.map(|who| Hero { id: who.id.clone(), name: who.name.clone() }).collect()
    }

    fn differences(&self, after: &Self) -> Vec<String> {
        view::differences(self, after)
    }

    fn parts(command: &Command) -> Vec<Vec<&CombatantId>> {
        let each = |targets| <[_]>::iter(targets).map(|target| vec![target]).collect();
        match command {
            Command::Attack { attacks } => attacks.iter().map(|order| vec![&order.attacker, &order.target]).collect(),
            Command::SavingAttack(order) => each(&order.targets),
            Command::Cast(using) | Command::Act(using) => each(&using.targets),
            Command::Check(command::Checking { heroes, .. }) | Command::AskRoll { heroes, .. } => each(heroes),
            _ => Vec::new(),
        }
    }

    fn with_only(command: &Command, parts: &[usize]) -> Option<Command> {
        fn only<T: Clone>(all: &mut Vec<T>, parts: &[usize]) {
            *all = parts.iter().filter_map(|part| all.get(*part).cloned()).collect();
        }
        let mut command = command.clone();
        match &mut command {
            Command::Attack { attacks } => only(attacks, parts),
            Command::SavingAttack(order) => only(&mut order.targets, parts),
            Command::Cast(using) | Command::Act(using) => only(&mut using.targets, parts),
            Command::Check(command::Checking { heroes, .. }) | Command::AskRoll { heroes, .. } => only(heroes, parts),
            _ => return None,
        }
        Some(command)
    }

    fn open_prompts(&self) -> Vec<PromptId> {
        self.prompts.iter().map(|prompt| prompt.id.clone()).collect()
    }

    fn prompt_of(command: &Command) -> Option<&PromptId> {
        match command {
            Command::Answer(answer) => Some(&answer.prompt),
            Command::Portent { prompt, .. } | Command::Force { prompt, .. } | Command::Cancel { prompt } => {
                Some(prompt)
            }
            _ => None,
        }
    }

    fn passes_turn(command: &Command) -> bool {
        matches!(command, Command::NextTurn {})
    }

    fn is_at_a_turn_missing_from(&self, other: &Self) -> bool {
        let (acting, acting_there) = (self.acting(), other.acting());
        let takes_it_there = |id| acting_there.contains(id) || other.who(id).is_ok_and(|who| !who.is_dead());
        !acting.is_empty() && !acting.iter().any(takes_it_there)
    }

    fn is_about_turn_order(reason: &str) -> bool {
        reason.ends_with("only a reaction can come now")
    }

    fn hand_on_dice(old: &Command, new: &mut Command, source: impl Fn(usize) -> Option<usize>) {
        let (Command::Attack { attacks: old }, Command::Attack { attacks }) = (old, new) else { return };
        for (part, order) in attacks.iter_mut().enumerate().filter(|(_, order)| order.dice.is_none()) {
            order.dice = source(part).and_then(|was| old[was].dice.clone());
        }
    }

    fn opens_fight(command: &Command) -> bool {
        matches!(command, Command::NewFight { .. })
    }
}
