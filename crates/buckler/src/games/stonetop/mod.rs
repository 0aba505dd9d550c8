//! A Stonetop scene. There are no turns: the GM announces a threat, and it hangs in the air while the defenders decide.

mod announce;
mod bounded;
mod combatant;
pub mod command;
mod counter;
mod damage;
mod defend;
mod edit;
mod harm;
mod landing;
mod moves;
mod outlook;
mod playbook;
mod prompt;
mod reopen;
mod scene;
mod sheet;
mod spend;
#[cfg(test)]
mod tests;
mod threat;
mod view;
mod wording;

use serde::{Deserialize, Serialize};

pub use self::{
    bounded::Within,
    combatant::{Life, Side},
    command::Command,
    counter::Counter,
    outlook::{Offer, Outlook},
    playbook::SheetMove,
    sheet::{File, MAX_TEXT_BYTES, Sheet, Sheets, open},
    view::{Asks, CombatantView, Dice, GmView, Incoming, Known, PromptView, PublicView, SeatView},
};
use self::{
    combatant::Combatant,
    command::{Answer, Choice, Defend, MakeMove, Spending},
    prompt::Prompt,
    reopen::Landed,
};
use crate::table::{Change, CombatantId, Game, Hero, PromptId, Refusal, Revision, Roster, Viewer};

type Context<'a> = crate::table::Context<'a, Stonetop>;
type Played = Result<(), Refusal>;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Stonetop {
    #[serde(rename = "cast")]
    combatants: Roster<Combatant>,
    prompts: Roster<Prompt>,
    /// The latest attacks to land, which the GM can reopen.
    landed: Roster<Landed>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    #[serde(rename = "cast")]
    Combatant(Change<Combatant>),
    Prompt(Change<Prompt>),
    Landed(Change<Landed>),
}

impl Game for Stonetop {
    const TITLE: &'static str = "Stonetop";

    type Command = Command;
    type Event = Event;
    type GmView = GmView;
    type SeatView = SeatView;

    fn play(&mut self, command: &Command, cx: &mut Context) -> Played {
        let reopened = self.reopened_answered_by(command);
        match command {
            Command::Attack { attacks } => self.attack(attacks, cx),
            Command::Answer(answer) => self.answer(answer, cx),
            Command::Resolve { prompt } => self.resolve(prompt, cx),
            Command::Reopen { revision, prompt } => self.reopen(*revision, prompt.as_ref(), cx),
            Command::Cancel { prompt } => self.cancel(prompt, cx),
            Command::Defend(defend) => self.defend(defend, cx),
            Command::Spend(spend) => self.spend(spend, cx),
            Command::Narrate(narration) => self.narrate(narration, cx),
            Command::Veto { .. } => self.veto(cx),
            Command::StandDown { hero } => self.stand_down(hero, cx),
            Command::Move(made) => self.make_move(made, cx),
            Command::Damage { target, amount, armor } => self.damage(target, amount, *armor, cx),
            Command::Heal { target, amount } => self.heal(target, amount, cx),
            Command::Condition { target, add, remove } => self.condition(target, add.as_deref(), remove.as_deref(), cx),
            Command::Add(sheets) => self.add(sheets, cx),
            Command::Recruit { hero, follower } => self.recruit(hero, follower, cx),
            Command::Counter(count) => self.count(count, cx),
            Command::Edit(edit) => self.edit(edit, cx),
            Command::Remove { target } => self.remove(target, cx),
            Command::EndThreat {} => self.end_threat(cx),
            Command::NewScene { recover } => self.new_scene(*recover, cx),
        }?;
        if let Some((id, _)) = reopened {
            self.change_threat(&id, |threat| threat.reopened = Some(cx.revision()));
        }
        self.drop_moot_prompts();
        Ok(())
    }

    fn events(&self, after: &Self) -> Vec<Event> {
        let combatants = self.combatants.changes(&after.combatants).into_iter().map(Event::Combatant);
        let prompts = self.prompts.changes(&after.prompts).into_iter().map(Event::Prompt);
        combatants.chain(prompts).chain(self.landed.changes(&after.landed).into_iter().map(Event::Landed)).collect()
    }

    fn apply(&mut self, event: &Event) {
        match event {
            Event::Combatant(change) => self.combatants.apply(change),
            Event::Prompt(change) => self.prompts.apply(change),
            Event::Landed(change) => self.landed.apply(change),
        }
    }

    fn gm_view(&self) -> GmView {
        GmView::of(self)
    }

    fn seat_view(&self, heroes: &[CombatantId]) -> SeatView {
        SeatView::of(self, heroes)
    }

    fn heroes(&self) -> Vec<Hero> {
        let heroes = self.combatants.iter().filter(|who| who.side == Side::Hero);
        heroes.map(|hero| Hero { id: hero.id.clone(), name: hero.name.clone() }).collect()
    }

    fn differences(&self, after: &Self) -> Vec<String> {
        let changed = self.combatants.iter().flat_map(|was| match after.combatants.get(&was.id) {
            Some(is) => was.differences(is),
            None => vec![format!("{} is gone", was.name)],
        });
        let joined = after.combatants.iter().filter(|is| self.combatants.get(&is.id).is_none());
        changed.chain(joined.map(|is| format!("{} is here", is.name))).collect()
    }

    fn opens_fight(command: &Command) -> bool {
        matches!(command, Command::NewScene { .. })
    }

    fn parts(command: &Command) -> Vec<Vec<&CombatantId>> {
        let Command::Attack { attacks } = command else { return Vec::new() };
        // Attackers on one target are one threat, which keeps its dice whoever leaves it.
        attacks.iter().map(|entry| entry.target.iter().collect()).collect()
    }

    fn hand_on_dice(old: &Command, new: &mut Command, source: impl Fn(usize) -> Option<usize>) {
        let (Command::Attack { attacks: old }, Command::Attack { attacks }) = (old, new) else { return };
        for (part, entry) in attacks.iter_mut().enumerate().filter(|(_, it)| it.dice.is_none() && !it.roll) {
            if let Some(was) = source(part) {
                (entry.dice, entry.roll) = (old[was].dice.clone(), old[was].roll);
            }
        }
    }

    fn with_only(command: &Command, parts: &[usize]) -> Option<Command> {
        let Command::Attack { attacks } = command else { return None };
        let attacks = parts.iter().filter_map(|part| attacks.get(*part).cloned()).collect();
        Some(Command::Attack { attacks })
    }

    fn open_prompts(&self) -> Vec<PromptId> {
        self.prompts.iter().map(|prompt| prompt.id.clone()).collect()
    }

    fn prompt_of(command: &Command) -> Option<&PromptId> {
        match command {
            Command::Answer(answer) => Some(&answer.prompt),
            Command::Resolve { prompt } | Command::Cancel { prompt } => Some(prompt),
            Command::Spend(spending) => spending.prompt.as_ref(),
            Command::Defend(defend) => defend.prompt.as_ref(),
            Command::Narrate(narration) => narration.prompt.as_ref(),
            Command::Move(made) => made.prompt.as_ref(),
            _ => None,
        }
    }

    fn strikes_out(command: &Command) -> Option<(Revision, Vec<Revision>)> {
        if let Command::Veto { revision, keep } = command { Some((*revision, keep.clone())) } else { None }
    }

    fn follows(&self, command: &Command) -> Option<Revision> {
        match command {
            Command::Reopen { revision, .. } => Some(*revision),
            _ => self.reopened_answered_by(command).map(|(_, revision)| revision),
        }
    }

    fn as_sent_by(&self, by: &Viewer, command: Command) -> Command {
        match (self.with_attack(command), by) {
            (Command::Edit(edit), _) => self.only_changes(*edit).into(),
            (Command::Resolve { prompt }, Viewer::Seat(heroes)) => {
                Command::Answer(self.with_hero(Answer::new(&prompt, Some(Choice::Pass)), heroes))
            }
            (Command::Answer(answer), Viewer::Seat(heroes)) => Command::Answer(self.with_hero(answer, heroes)),
            (Command::Move(made), Viewer::Seat(_)) => Command::Move(MakeMove { granted: Some(false), ..made }),
            (other, _) => other,
        }
    }
}

impl Stonetop {
    /// Names the attack that a command answers. One that names none never means a reopened attack, which may not
    /// have been in the air when it was first played.
    fn with_attack(&self, command: Command) -> Command {
        match command {
            Command::Defend(defend) => {
                Command::Defend(Defend { prompt: self.attack_leapt_at(&defend, |_| true), ..defend })
            }
            Command::Move(made) => Command::Move(MakeMove { prompt: self.attack_defied(&made, |_| true), ..made }),
            Command::Spend(spending) => {
                let named =
                    self.combatants.get(&spending.hero).and_then(|who| self.option_called(who, &spending.option).ok());
                let prompt =
                    named.and_then(|named| self.attack_spent_on(&spending, named.option.effects, |_| true).ok()?);
                Command::Spend(Spending { prompt, ..spending })
            }
            other => other,
        }
    }

    /// A combatant whom the sender may know of.
    fn find(&self, id: &CombatantId, cx: &Context) -> Result<&Combatant, Refusal> {
        let found = self.combatants.get(id).filter(|who| !who.hidden || *cx.by() == Viewer::Gm);
        found.ok_or_else(|| Refusal::NoSuchCombatant(id.as_str().chars().take(60).collect()))
    }

    /// A combatant whom the sender may act for.
    fn actor(&self, id: &CombatantId, cx: &Context) -> Result<&Combatant, Refusal> {
        match self.find(id, cx)? {
            who if self.is_run_by(who, cx.by()) => Ok(who),
            who if who.side == Side::Hero => Err(Refusal::NotYours(who.name.clone())),
            _ => Err(Refusal::GmOnly("act for a monster, or for a follower who is not yours")),
        }
    }

    /// A seat runs its heroes and their followers.
    fn is_run_by(&self, who: &Combatant, viewer: &Viewer) -> bool {
        let Viewer::Seat(heroes) = viewer else { return true };
        heroes.contains(&who.id) || self.leader_of(who).is_some_and(|leader| heroes.contains(&leader.id))
    }

    fn change(&mut self, id: &CombatantId, change: impl FnOnce(&mut Combatant)) {
        self.combatants.get_mut(id).map(change);
    }
}
