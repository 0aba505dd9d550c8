//! Fifth edition at the table.
//!
//! `play/` declares what a command asks for, and the engine plays it, with `driver/` answering its needs by prompts.
//! `view/` is what each viewer is shown, and `stored/` what is kept.

mod combatant;
pub mod command;
mod driver;
mod file;
pub mod form;
pub mod homebrew;
mod intent;
mod limits;
mod order;
mod play;
mod scene;
mod sheet;
mod simulation;
mod state;
mod stored;
#[cfg(test)]
mod tests;
mod view;
mod work;

pub use buckler_fifth::engine::{Moment, Settings, Side};
pub use buckler_fifth::language::Takes;
pub use buckler_fifth::sheet::{Action, Buff, KnownSpell, Rider, SaveEffect, Sheet};
pub use combatant::{Combatant, Standing, Taken};
pub use command::{AttackOrder, Circumstances, Command};
pub use file::{File, Lookup, MOST_FIGHTS_A_DAY, Options, open};
use homebrew::check_definition;
pub use intent::Intent;
pub use scene::{Prepared, Scene};
pub use sheet::{Imported, Listing, NameOr, OptionalKey};
pub use simulation::{Rest, Simulation, Tactics};
pub use state::State;
use stored::Event;
pub use stored::Fifth;
pub use view::*;

use crate::table::{CombatantId, Context, Game, Hero, PromptId, Refusal};

/// `A`, `A and B`, or `A, B and C`.
fn listed<T: AsRef<str>>(names: &[T]) -> String {
    let names: Vec<_> = names.iter().map(T::as_ref).collect();
    match names.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => names.concat(),
    }
}

impl Game for Fifth {
    const TITLE: &'static str = "5e";

    type Command = Command;
    type Event = Event;
    type GmView = GmTable;
    type SeatView = SeatTable;

    fn play(&mut self, command: &Command, cx: &mut Context<Self>) -> Result<(), Refusal> {
        play::Play::new(self.upgraded(), cx).command(command)
    }

    fn events(&self, after: &Self) -> Vec<Event> {
        self.events_to(after)
    }

    fn apply(&mut self, event: &Event) {
        self.apply_event(event);
    }

    fn gm_view(&self) -> GmTable {
        GmTable::of(self)
    }

    fn seat_view(&self, heroes: &[CombatantId]) -> SeatTable {
        SeatTable::of(self, heroes)
    }

    fn heroes(&self) -> Vec<Hero> {
        let mut heroes: Vec<_> = self.combatants.iter().filter(|who| who.is_hero()).collect();
        heroes.sort_by_key(|who| who.number);
        heroes.into_iter().map(|who| Hero { id: who.id.clone(), name: who.name.clone() }).collect()
    }

    fn differences(&self, after: &Self) -> Vec<String> {
        view::differences(self, after)
    }

    fn is_of_older_rules(event: &Event) -> bool {
        event.is_of_format_1()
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
        self.prompts().iter().map(|prompt| prompt.gm.id.clone()).collect()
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
        matches!(command, Command::NextTurn { .. })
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
