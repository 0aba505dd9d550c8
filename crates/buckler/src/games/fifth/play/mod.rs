//! Plays one command: declares what it asks for, then settles whatever needs no one's answer.

mod abilities;
mod act;
mod answer;
mod ask;
mod effects;
mod harm;
mod rest;
mod roster;
mod sheets;
mod turn;

use std::{fmt::Display, sync::Arc};

use buckler_fifth::engine::{Engine, Who};

use super::driver::{Input, TableDriver};
use super::limits::{self, MOST_PROMPTS};
use super::work::{Job, Work};
use super::{Command, Fifth, State, state::no_such};
use crate::table::{Cause, CombatantId, Context, Line, PromptId, Refusal, Viewer};

type Done = Result<(), Refusal>;

pub struct Play<'a, 'b> {
    state: &'a mut State,
    cx: &'a mut Context<'b, Fifth>,
    input: Input,
}

impl<'a, 'b> Play<'a, 'b> {
    pub fn new(state: &'a mut State, cx: &'a mut Context<'b, Fifth>) -> Self {
        Self { state, cx, input: Input::default() }
    }

    pub fn command(mut self, command: &Command) -> Done {
        self.keep_former_definitions();
        match command {
            Command::Attack { attacks } => self.attack(attacks),
            Command::SavingAttack(order) => self.saving_attack(order),
            Command::Cast(using) => self.cast(using),
            Command::Act(using) => self.act(using),
            Command::Answer(answer) => self.answer(answer),
            Command::Portent { hero, prompt, die, invert } => self.portent(hero, prompt, *die, *invert),
            Command::Force { prompt, outcome } => self.force(prompt, outcome),
            Command::Cancel { prompt } => self.cancel(prompt),
            Command::Damage(amount) => self.damage(amount),
            Command::Heal(amount) => self.heal(amount),
            Command::TempHp { target, amount, replace } => self.temp_hp(target, amount, *replace),
            Command::Condition(change) => self.condition(change),
            Command::Buff(buffing) => self.buff(buffing),
            Command::Standing { target, name, answer } => self.standing(target, name, *answer),
            Command::Fact { target, name, holds } => self.fact(target, name, *holds),
            Command::Define { ability } => self.define(ability),
            Command::Counter { target, name, value } => self.counter(target, name, *value),
            Command::Resource { target, name, left } => self.resource(target, name, *left),
            Command::Check(checking) => self.check(checking),
            Command::Contest { hero, modifier, against, label } => {
                self.contest(hero, *modifier, *against, label.as_deref())
            }
            Command::AskRoll { heroes, label, dice, dc } => self.ask_roll(heroes, label, dice.as_ref(), *dc),
            Command::Add { side, combatant, prepared } => self.add(*side, combatant, prepared.as_deref()),
            Command::Remove { target } => self.remove(target),
            Command::Edit { target, changes } => self.edit(target, changes),
            Command::Sheets { sheets } => self.seat_sheets(sheets),
            Command::RollInitiative {} => self.roll_initiative(),
            Command::Initiative { target, total } => self.initiative(target, *total),
            Command::Reorder { target, before } => self.reorder(target, before.as_ref()),
            Command::NextTurn { recharges } => self.next_turn(recharges),
            Command::Settings(change) => self.settings(change),
            Command::Rest { kind } => self.rest(*kind),
            Command::NewFight { title } => self.new_fight(title.as_deref()),
            Command::Discard { prepared, entry } => self.discard(prepared, *entry),
        }?;
        self.settle()?;
        if self.input.answer.is_some() { Err(Refusal::NoSuchPrompt) } else { Ok(()) }
    }

    /// Has the engine do something at once, and keeps what comes of it.
    fn engine<T>(&mut self, act: impl FnOnce(&mut Engine<TableDriver>) -> T) -> Result<T, Refusal> {
        let rulebook = Arc::clone(&self.state.rulebook);
        let mut fight = self.state.fight_by(&rulebook);
        let mut driver = TableDriver::new(self.state, Some(self.cx), &mut self.input);
        let result = act(&mut Engine::new(&mut fight, &mut driver));
        driver.finish();
        let (held, refusal) = (driver.held, driver.refusal);
        refusal.map_or(Ok(()), Err)?;
        self.state.held = held;
        let changed = self.state.combatants.iter().filter(|who| who.creature != *fight.creature(who.number));
        for (id, number) in changed.map(|who| (who.id.clone(), who.number)).collect::<Vec<_>>() {
            self.state.who_mut(&id)?.creature = fight.creature(number).clone();
        }
        fight.take_follow_ups().into_iter().for_each(|task| drop(self.start("e", None, task)));
        self.state.forget_prompts();
        Ok(result)
    }

    /// Runs all work until only questions for people are left.
    fn settle(&mut self) -> Done {
        let mut work = self.state.work.clone();
        let open = self.engine(|engine| {
            engine.driver.settle(engine.fight, &mut work);
            engine.driver.open_prompts
        })?;
        self.state.work = work;
        limits::at_most("open prompts", open.max(self.state.work.len()), MOST_PROMPTS)
    }

    /// Adds work at the end of the queue. `purpose` tells the command's pieces of work apart.
    fn start(&mut self, purpose: impl Display, cause: Option<Cause>, job: impl Into<Job>) -> PromptId {
        let id = self.cx.prompt_id(purpose, |id| self.state.work.get(id).is_some());
        self.state.work.put(Work::new(id.clone(), cause, job.into()));
        id
    }

    fn cause(&self, index: usize) -> Cause {
        Cause { revision: self.cx.revision(), index }
    }

    fn number(&self, id: &CombatantId) -> Result<Who, Refusal> {
        Ok(self.state.who(id)?.number)
    }

    /// Logs a line about some combatants. If any of them is hidden, the players do not see it.
    fn tell(&mut self, line: Line, about: &[&CombatantId]) {
        let secret = about.iter().any(|id| self.state.is_hidden(id));
        let line = about.iter().fold(line, |line, id| line.about(id));
        self.cx.say(if secret { line.secret() } else { line });
    }

    /// Logs "NAME what".
    fn tell_of(&mut self, id: &CombatantId, what: impl Display) {
        self.tell(Line::plain(format!("{} {what}", self.state.name(id))), &[id]);
    }

    /// Refuses an id that the sender should not know.
    fn must_see(&self, id: &CombatantId) -> Done {
        if self.state.who(id)?.hidden && *self.cx.by() != Viewer::Gm { Err(no_such(id)) } else { Ok(()) }
    }

    /// Refuses unless the sender may act for this combatant.
    fn must_run(&self, id: &CombatantId) -> Done {
        self.must_see(id)?;
        match self.state.who(id)?.seat() {
            Some(seat) if self.cx.runs(seat) => Ok(()),
            Some(seat) => Err(Refusal::NotYours(format!("{}'s player", self.state.name(seat)))),
            None => self.cx.gm_only("act for a monster or an ally"),
        }
    }
}
