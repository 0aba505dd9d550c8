//! A Stonetop scene. There are no turns: the GM announces a threat, and it hangs in the air while the defenders decide.

mod bounded;
mod combatant;
mod command;
mod defend;
mod harm;
mod landing;
mod moves;
mod outlook;
mod prompt;
mod scene;
mod sheet;
mod telling;
#[cfg(test)]
mod tests;
mod threat;
mod view;

use serde::{Deserialize, Serialize};

use self::{
    combatant::Combatant,
    prompt::{Landed, Prompt},
};
pub use self::{
    combatant::{Life, Side},
    command::Command,
    outlook::{Offer, Outlook},
    sheet::{File, MAX_TEXT_BYTES, open},
    view::{Asks, Dice, Figure, Full, GmView, Incoming, Known, PromptView, SeatView},
};
use crate::table::{Change, CombatantId, Game, Hero, Refusal, Revision, Roster, Viewer};

type Context<'a> = crate::table::Context<'a, Stonetop>;
type Played = Result<(), Refusal>;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Stonetop {
    cast: Roster<Combatant>,
    prompts: Roster<Prompt>,
    /// The latest attacks to land, which the GM can reopen.
    landed: Roster<Landed>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    Cast(Change<Combatant>),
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
        match command {
            Command::Attack { attacks } => self.attack(attacks, cx),
            Command::Answer(answer) => self.answer(answer, cx),
            Command::Resolve { prompt } => self.resolve(prompt, cx),
            Command::Reopen { revision } => self.reopen(*revision, cx),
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
            Command::Add(cast) => self.add(cast, cx),
            Command::Edit(edit) => self.edit(edit, cx),
            Command::Remove { target } => self.remove(target, cx),
            Command::EndThreat {} => self.end_threat(cx),
            Command::NewScene { recover } => self.new_scene(*recover, cx),
        }
    }

    fn events(&self, after: &Self) -> Vec<Event> {
        let cast = self.cast.changes(&after.cast).into_iter().map(Event::Cast);
        let prompts = self.prompts.changes(&after.prompts).into_iter().map(Event::Prompt);
        cast.chain(prompts).chain(self.landed.changes(&after.landed).into_iter().map(Event::Landed)).collect()
    }

    fn apply(&mut self, event: &Event) {
        match event {
            Event::Cast(change) => self.cast.apply(change),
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
        let heroes = self.cast.iter().filter(|who| who.side == Side::Hero);
        heroes.map(|hero| Hero { id: hero.id.clone(), name: hero.name.clone() }).collect()
    }

    fn differences(&self, after: &Self) -> Vec<String> {
        let changed = self.cast.iter().flat_map(|was| match after.cast.get(&was.id) {
            Some(is) => was.differences(is),
            None => vec![format!("{} is gone", was.name)],
        });
        let joined = after.cast.iter().filter(|is| self.cast.get(&is.id).is_none());
        changed.chain(joined.map(|is| format!("{} is here", is.name))).collect()
    }

    fn opens_fight(command: &Command) -> bool {
        matches!(command, Command::NewScene { .. })
    }

    fn parts(command: &Command) -> Vec<Vec<&CombatantId>> {
        let Command::Attack { attacks } = command else { return Vec::new() };
        attacks.iter().map(|assault| assault.attacker.iter().chain(&assault.target).collect()).collect()
    }

    fn hand_on_dice(old: &Command, new: &mut Command, source: impl Fn(usize) -> Option<usize>) {
        let (Command::Attack { attacks: old }, Command::Attack { attacks }) = (old, new) else { return };
        for (part, assault) in attacks.iter_mut().enumerate().filter(|(_, it)| it.dice.is_none() && !it.roll) {
            if let Some(was) = source(part) {
                (assault.dice, assault.roll) = (old[was].dice.clone(), old[was].roll);
            }
        }
    }

    fn strikes_out(command: &Command) -> Option<Revision> {
        if let Command::Veto { revision } = command { Some(*revision) } else { None }
    }

    fn as_sent_by(&self, by: &Viewer, command: Command) -> Command {
        let Viewer::Seat(heroes) = by else { return command };
        match command {
            Command::Resolve { prompt } => Command::Answer(self.signed(command::Answer::pass(prompt), heroes)),
            Command::Answer(answer) => Command::Answer(self.signed(answer, heroes)),
            Command::Move(made) => Command::Move(command::MakeMove { granted: Some(false), ..made }),
            other => other,
        }
    }
}

impl Stonetop {
    /// A combatant whom the sender may know of.
    fn find(&self, id: &CombatantId, cx: &Context) -> Result<&Combatant, Refusal> {
        let found = self.cast.get(id).filter(|who| !who.hidden || *cx.by() == Viewer::Gm);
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
        self.cast.get_mut(id).map(change);
    }
}
