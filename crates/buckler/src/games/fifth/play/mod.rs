//! Plays one command: declares what it asks for, then settles whatever needs no one's answer.

mod act;
mod answer;
mod ask;
mod blast;
mod cast;
mod d20;
mod effects;
mod harm;
mod reaction;
mod rest;
mod strike;
mod throw;
mod turn;

use std::fmt::Display;

use buckler_rules::d20::{Condition, Life};

use super::{
    Blast, Command, Fifth,
    limits::{self, MOST_PROMPTS},
    no_such,
    prompt::{Ask, Prompt, Purpose, Test},
};
use crate::table::{Cause, CombatantId, Context, Line, PromptId, Refusal, Viewer};

type Done = Result<(), Refusal>;

pub struct Play<'a, 'b> {
    fight: &'a mut Fifth,
    cx: &'a mut Context<'b, Fifth>,
    /// The prompt being settled. What follows from it takes its place in the queue.
    settling: Option<Settling>,
}

struct Settling {
    id: PromptId,
    cause: Cause,
    place: usize,
}

impl<'a, 'b> Play<'a, 'b> {
    pub fn new(fight: &'a mut Fifth, cx: &'a mut Context<'b, Fifth>) -> Self {
        Self { fight, cx, settling: None }
    }

    pub fn command(mut self, command: &Command) -> Done {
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
            Command::RollInitiative {} => self.roll_initiative(),
            Command::Initiative { target, total } => self.initiative(target, *total),
            Command::Reorder { target, before } => self.reorder(target, before.as_ref()),
            Command::NextTurn {} => self.next_turn(),
            Command::Settings(change) => self.settings(change),
            Command::Rest { kind } => self.rest(*kind),
            Command::NewFight { title } => self.new_fight(title.as_deref()),
            Command::Discard { prepared, entry } => self.discard(prepared, *entry),
        }?;
        self.settle()
    }

    /// Drops what has become moot, and works out what needs no answer, until only questions for people are left.
    fn settle(&mut self) -> Done {
        let mut place = 0;
        loop {
            self.settling = None;
            let Some(prompt) = self.fight.prompts.iter().nth(place).cloned() else {
                if !self.advance_blasts()? {
                    return self.let_concentration_lapse();
                }
                place = 0;
                continue;
            };
            // Settling one prompt can free any earlier one, so start again from the front.
            place = if self.settle_unasked(place, prompt)? { 0 } else { place + 1 };
        }
    }

    fn settle_unasked(&mut self, place: usize, prompt: Prompt) -> Result<bool, Refusal> {
        if self.is_moot(&prompt.ask) {
            self.withdraw(&prompt.id)?;
            if let Some(strike) =
                prompt.ask.strike().filter(|strike| self.fight.who(&strike.target).is_ok_and(|who| who.is_dead()))
            {
                let text = format!(
                    "{} is dead already, so {} is not needed",
                    self.fight.name(&strike.target),
                    strike.action.name
                );
                self.tell(Line::plain(text), &[&strike.attacker, &strike.target]);
            }
            return Ok(true);
        }
        match prompt.ask {
            Ask::D20(ref d20) if !self.fight.is_behind(place, &prompt.ask) => self.roll_unasked(&prompt.id, d20),
            Ask::Reaction { rolled, reactor } if self.fight.reactions(&rolled, &reactor).is_empty() => {
                self.take(&prompt.id)?;
                self.offer_reactions(*rolled).map(|()| true)
            }
            _ => Ok(false),
        }
    }

    fn is_moot(&self, ask: &Ask) -> bool {
        let fight = &*self.fight;
        if ask.parties().any(|id| fight.cast.get(id).is_none()) {
            return true;
        }
        if let Ask::Blast { blast, extra_for, .. } = ask {
            let is_done = |blast: &Blast| {
                extra_for.is_some_and(|place| blast.targets.get(place).is_none_or(|caught| caught.done))
            };
            return fight.blasts.get(blast).is_none_or(is_done);
        }
        let holds = |id: &CombatantId, test: &dyn Fn(&super::Combatant) -> bool| fight.cast.get(id).is_some_and(test);
        match (ask.test(), ask.throw()) {
            (Some(Test::DeathSave(hero)), _) => !holds(hero, &|who| who.vitals.life == Life::Dying),
            (Some(Test::Strike(strike)), _) => holds(&strike.target, &|who| who.is_dead()),
            (_, Some(throw)) => !holds(&throw.saver, &|who| match throw.purpose {
                Purpose::Concentration => who.conditions().contains(Condition::Concentrating),
                Purpose::Repeat => !who.is_dead() && who.effects.iter().any(|effect| effect.name == throw.against),
                Purpose::Blast { .. } | Purpose::UndeadFortitude => !who.is_dead(),
            }),
            _ => false,
        }
    }

    /// Takes a prompt off the queue in order to settle it.
    fn take(&mut self, id: &PromptId) -> Result<Ask, Refusal> {
        let place = self.fight.prompts.position(id).ok_or(Refusal::NoSuchPrompt)?;
        let Prompt { id, cause, ask } = self.fight.prompts.remove(id).ok_or(Refusal::NoSuchPrompt)?;
        self.settling = Some(Settling { id, cause, place });
        Ok(ask)
    }

    /// Takes a prompt off the queue with no result.
    fn withdraw(&mut self, id: &PromptId) -> Done {
        let ask = self.take(id)?;
        self.leave_out_of_blast(&ask);
        Ok(())
    }

    /// Puts the prompt being settled back, changed.
    fn ask_again(&mut self, ask: Ask) -> Done {
        let Settling { id, cause, .. } = self.settling.as_ref().ok_or(Refusal::NoSuchPrompt)?;
        self.open(id.clone(), *cause, ask)
    }

    /// Opens a prompt that follows from what is being settled, or else from the command.
    fn ask(&mut self, stage: impl Display, ask: Ask) -> Done {
        self.open(self.id_for(stage), self.cause(0), ask)
    }

    fn open(&mut self, id: PromptId, cause: Cause, ask: Ask) -> Done {
        limits::at_most("open prompts", self.fight.prompts.len() + 1, MOST_PROMPTS)?;
        let place = self.settling.as_mut().map_or(usize::MAX, |settling| {
            settling.place += 1;
            settling.place - 1
        });
        self.fight.prompts.insert(place, Prompt { id, cause, ask });
        Ok(())
    }

    /// An id that depends only on the roll that began this chain, and so is the same when a fix lengthens the chain.
    fn id_for(&self, stage: impl Display) -> PromptId {
        let taken = |id: &PromptId| self.fight.prompts.get(id).is_some() || self.fight.blasts.get(id).is_some();
        let Some(settling) = &self.settling else { return self.cx.prompt_id(stage, taken) };
        let root = PromptId::from(settling.id.as_str().split('-').next().unwrap_or_default());
        let mut id = root.then(stage);
        while taken(&id) {
            id = id.then("again");
        }
        id
    }

    fn cause(&self, index: usize) -> Cause {
        self.settling.as_ref().map_or(Cause { revision: self.cx.revision(), index }, |settling| settling.cause)
    }

    /// Logs a line about some combatants. If any of them is hidden, the players do not see it.
    fn tell(&mut self, mut line: Line, about: &[&CombatantId]) {
        if let Some(settling) = &self.settling {
            line = line.caused_by(settling.cause);
        }
        let secret = about.iter().any(|id| self.fight.is_hidden(id));
        let line = about.iter().fold(line, |line, id| line.about(id));
        self.cx.say(if secret { line.secret() } else { line });
    }

    /// Logs "NAME what".
    fn tell_of(&mut self, id: &CombatantId, what: impl Display) {
        self.tell(Line::plain(format!("{} {what}", self.fight.name(id))), &[id]);
    }

    /// Refuses an id that the sender should not know.
    fn must_see(&self, id: &CombatantId) -> Done {
        if self.fight.who(id)?.hidden && *self.cx.by() != Viewer::Gm { Err(no_such(id)) } else { Ok(()) }
    }

    /// Refuses unless the sender may act for this combatant.
    fn must_run(&self, id: &CombatantId) -> Done {
        self.must_see(id)?;
        match self.fight.who(id)?.seat() {
            Some(seat) if self.cx.runs(seat) => Ok(()),
            Some(seat) => Err(Refusal::NotYours(format!("{}'s player", self.fight.name(seat)))),
            None => self.cx.gm_only("act for a monster or an ally"),
        }
    }

    /// Uses up some of a limited thing, if the sheet limits it.
    fn spend(&mut self, id: &CombatantId, resource: &str, amount: u8) -> Done {
        let Some(left) = self.fight.who(id)?.left(self.fight.sheet(id)?, resource) else { return Ok(()) };
        if left < amount {
            self.cx.breaks_rule(format!("{} has {left} left of {resource}", self.fight.name(id)))?;
        }
        *self.fight.who_mut(id)?.spent.entry(resource.into()).or_default() += amount.min(left);
        Ok(())
    }
}

/// `A`, `A and B`, or `A, B and C`.
fn listed<T: AsRef<str>>(names: &[T]) -> String {
    let names: Vec<_> = names.iter().map(T::as_ref).collect();
    match names.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => names.concat(),
    }
}
