//! The table as a driver of the engine. It answers a need from the command in hand, or with the app's dice where no
//! player is concerned, and otherwise waits.
//!
//! With no command in hand it answers nothing and lists the needs as prompts. So a prompt is always what the engine
//! would ask of the fight as it stands.

mod choices;
mod d20;
mod dice;
mod log;
mod prompt;
mod reasons;
mod sum;

use std::collections::{HashMap, HashSet};
use std::fmt::Display;

use buckler_fifth::engine::{
    Cause, ChoiceNeed, D20Need, DiceNeed, Driver, Engine, Event, Faces, Fight, Note, Reply, Ruling, Task, Who,
};
use buckler_rules::d20::Damage;
pub use prompt::{Prompt, outcomes};
use sha2::{Digest, Sha256};
pub use sum::Sum;

use super::command::Answer;
use super::work::{Held, Job, Work};
use super::{Combatant, Fifth, HAND_TO_GM, PASS, State};
use crate::table::{self, CombatantId, Context, PromptId, Refusal, Roster, Viewer};

/// No answer yet.
pub struct Wait;

/// What a command brings to the work that is waiting.
#[derive(Default)]
pub struct Input {
    /// It is taken when its prompt is reached.
    pub answer: Option<Answer>,
    /// The GM's say on the roll with this id.
    pub ruling: Option<(PromptId, Ruling)>,
    /// A prompt that is no d20's, and is withdrawn.
    pub cancel: Option<PromptId>,
    /// Real faces for the recharges that a turn's start calls for.
    pub recharges: Vec<u32>,
    /// The sum behind the next damage or healing.
    pub sum: Sum,
}

pub struct TableDriver<'a, 'c> {
    state: &'a State,
    combatants: HashMap<Who, &'a Combatant>,
    cx: Option<&'a mut Context<'c, Fifth>>,
    input: &'a mut Input,
    pub held: Roster<Held>,
    work: InHand,
    causes: Vec<Cause>,
    /// The heroes whom something earlier in this pass may still hurt.
    busy: HashSet<Who>,
    /// The rolls that this pass has met.
    met: HashSet<PromptId>,
    /// Whether this pass has changed anything.
    moved: bool,
    /// The work in hand has a new target, and so goes behind all that was waiting.
    retargeted: bool,
    /// How many needs of this pass wait for someone.
    pub open_prompts: usize,
    /// The real faces, if any, that came with the offer that has just been taken.
    offer_faces: Option<Option<Vec<u32>>>,
    unsaid: Option<log::Unsaid>,
    prompts: Vec<Prompt>,
    pub refusal: Option<Refusal>,
}

/// What is known of the work that is being run.
#[derive(Default)]
struct InHand {
    id: String,
    cause: Option<table::Cause>,
    /// Those of its targets, in the command's order.
    places: Vec<u16>,
    label: Option<String>,
    rolled_by: Option<CombatantId>,
    faces: Option<Vec<u32>>,
    former_ids: Vec<(PromptId, PromptId)>,
}

/// Whether words fit on a button or under a line of the log. Longer ones are left to the ability's summary.
fn is_brief(words: &str) -> bool {
    words.len() <= 120
}

/// What the work of a fight is waiting for, in the order in which it resolves.
pub fn prompts(state: &State) -> Vec<Prompt> {
    if state.work.len() == 0 {
        return Vec::new();
    }
    let mut input = Input::default();
    let mut driver = TableDriver::new(state, None, &mut input);
    driver.pass(&mut state.fight(), &mut state.work.clone());
    driver.prompts
}

impl<'a, 'c> TableDriver<'a, 'c> {
    pub fn new(state: &'a State, cx: Option<&'a mut Context<'c, Fifth>>, input: &'a mut Input) -> Self {
        Self {
            state,
            combatants: state.combatants.iter().map(|who| (who.number, who)).collect(),
            cx,
            input,
            held: state.held.clone(),
            work: InHand::default(),
            causes: Vec::new(),
            busy: HashSet::new(),
            met: HashSet::new(),
            moved: false,
            retargeted: false,
            open_prompts: 0,
            offer_faces: None,
            unsaid: None,
            prompts: Vec::new(),
            refusal: None,
        }
    }

    /// Runs all work until only questions for people are left. One answer can free any earlier work, hence the passes.
    pub fn settle(&mut self, fight: &mut Fight, all: &mut Roster<Work>) {
        while self.pass(fight, all) && self.refusal.is_none() {}
        self.held.retain(|held| self.met.contains(&held.id));
    }

    /// Runs each piece of work once, and says whether anything moved.
    fn pass(&mut self, fight: &mut Fight, all: &mut Roster<Work>) -> bool {
        (self.moved, self.open_prompts) = (false, 0);
        self.busy.clear();
        self.met.clear();
        let (mut left, mut last): (Vec<Work>, _) = (Vec::with_capacity(all.len()), Vec::new());
        for mut work in all.iter().cloned() {
            let is_done = self.run(fight, &mut work);
            let queue = if std::mem::take(&mut self.retargeted) { &mut last } else { &mut left };
            queue.extend((!is_done).then_some(work));
        }
        left.append(&mut last);
        for task in fight.take_follow_ups() {
            let taken = |id: &PromptId| left.iter().any(|work| work.id == *id);
            let id = self.cx.as_ref().map(|cx| cx.prompt_id("e", taken));
            left.extend(id.map(|id| Work::new(id, None, task.into())));
            self.moved = true;
        }
        *all = left.into_iter().collect();
        self.moved
    }

    /// Says whether it is done.
    fn run(&mut self, fight: &mut Fight, work: &mut Work) -> bool {
        let Work { id, cause, job, label, rolled_by, faces, former_ids } = work;
        let task = match job {
            Job::Ask(ask) => return self.ask(fight, id, *cause, ask).is_none(),
            Job::Task(task) => task,
        };
        let places = if let Task::Use(it) = &**task {
            it.targets.iter().map(|target| target.place).collect()
        } else {
            Vec::new()
        };
        let (id, label, rolled_by, former_ids) = (id.to_string(), label.clone(), rolled_by.clone(), former_ids.clone());
        self.work = InHand { id, cause: *cause, places, label, rolled_by, faces: faces.take(), former_ids };
        let is_done = Engine::new(fight, self).run(task).is_ok();
        self.finish();
        *faces = std::mem::take(&mut self.work).faces;
        self.moved |= is_done;
        is_done
    }

    /// Names the need in hand by its causes, so that a fix which adds a trigger moves no other roll's face.
    fn key(&self, purpose: impl Display) -> PromptId {
        let rulebook = &self.state.rulebook;
        let id = |who: Who| self.combatants.get(&who).map_or("", |who| who.id.as_str());
        let path = self.causes.iter().map(|cause| match *cause {
            Cause::Step(step) => format!("/s{step}"),
            Cause::Target(target) => format!("/t{}", target.place),
            Cause::Trigger(offer) => {
                let origin = offer.frame.origin;
                format!("/{} {} {} {}", id(offer.frame.bearer), rulebook.id(origin.ability), origin.part, offer.trigger)
            }
            Cause::Effect(origin, caster) => format!("/{} {} {}", id(caster), rulebook.id(origin.ability), origin.part),
            Cause::Stage(stage) => format!("/{stage}"),
            Cause::Pool(pool) => format!("/p{pool}"),
        });
        // Hashed, since a cause may name a hidden monster.
        let digest = Sha256::digest(format!("{}{}#{purpose}", self.work.id, path.collect::<String>()));
        format!("p{}", digest[..6].iter().map(|byte| format!("{byte:02x}")).collect::<String>()).as_str().into()
    }

    /// The id that people know a need by.
    fn id_of(&self, key: &PromptId) -> PromptId {
        self.work.former_ids.iter().find(|(new, _)| new == key).map_or(key, |(_, former)| former).clone()
    }

    fn targets(&self) -> impl DoubleEndedIterator<Item = buckler_fifth::engine::Target> {
        self.causes.iter().filter_map(|cause| if let Cause::Target(target) = cause { Some(*target) } else { None })
    }

    /// The command, and the target in it, that the need in hand comes of.
    fn cause(&self) -> Option<table::Cause> {
        let among_several = self.targets().next().filter(|_| self.work.places.len() > 1);
        let index = among_several.and_then(|target| self.work.places.iter().position(|place| *place == target.place));
        self.work
            .cause
            .map(|cause| table::Cause { index: index.filter(|_| cause.index == 0).unwrap_or(cause.index), ..cause })
    }

    /// Whether something earlier that may hurt the same hero has to be settled first.
    fn is_queued(&self) -> bool {
        self.targets().next_back().is_some_and(|target| self.busy.contains(&target.who))
    }

    /// The hero whose player answers for a creature. With none, only the GM sees its prompts.
    fn seat(&self, who: Who) -> Option<&'a CombatantId> {
        self.combatants.get(&who).filter(|who| !who.hidden)?.seat()
    }

    /// Takes the command's answer, if it is to this prompt and its sender may give it.
    fn take_answer(&mut self, key: &PromptId, seat: Option<&CombatantId>) -> Result<Option<Answer>, Refusal> {
        let id = self.id_of(key);
        let (Some(answer), Some(cx)) = (self.input.answer.take_if(|answer| answer.prompt == id), &self.cx) else {
            return Ok(None);
        };
        self.moved = true;
        match seat {
            Some(seat) if !cx.runs(seat) => Err(Refusal::NotYours(format!("{}'s player", self.state.name(seat)))),
            // A seat is not told that the GM's prompts exist.
            None if *cx.by() != Viewer::Gm => Err(Refusal::NoSuchPrompt),
            _ => Ok(Some(answer)),
        }
    }

    fn is_cancelled(&mut self, key: &PromptId) -> bool {
        let id = self.id_of(key);
        self.input.cancel.take_if(|cancelled| *cancelled == id).is_some()
    }

    /// Whether the sender may choose for a creature.
    fn must_run(&self, who: Who) -> Result<(), Refusal> {
        match (&self.cx, self.seat(who)) {
            (Some(cx), Some(seat)) if !cx.runs(seat) => {
                Err(Refusal::NotYours(format!("{}'s player", self.state.name(seat))))
            }
            (Some(cx), None) => cx.gm_only("act for a monster or an ally"),
            _ => Ok(()),
        }
    }

    fn held(&mut self, key: &PromptId) -> Held {
        self.met.insert(key.clone());
        self.held.get(key).cloned().unwrap_or_else(|| Held::new(key.clone()))
    }

    fn hold(&mut self, held: Held) {
        if held == Held::new(held.id.clone()) { drop(self.held.remove(&held.id)) } else { self.held.put(held) }
    }

    /// Counts a need that waits for someone, and describes it if prompts are being listed.
    fn list(&mut self, describe: impl FnOnce(&Self) -> Prompt) {
        self.open_prompts += 1;
        if self.cx.is_none() {
            self.prompts.push(describe(self));
        }
    }

    /// Turns what came of a need into the engine's terms. With no answer, all whom it threatens are busy.
    fn answered<T>(&mut self, fight: &Fight, result: Result<Option<T>, Refusal>) -> Result<T, Wait> {
        match result {
            Ok(Some(answer)) if self.refusal.is_none() => {
                self.moved = true;
                return Ok(answer);
            }
            Err(refusal) => drop(self.refusal.get_or_insert(refusal)),
            Ok(_) => {}
        }
        self.finish();
        let heroes: Vec<_> =
            self.targets().map(|target| target.who).filter(|who| fight.creature(*who).is_hero()).collect();
        self.busy.extend(heroes);
        Err(Wait)
    }
}

impl Driver for TableDriver<'_, '_> {
    type Wait = Wait;

    fn d20(&mut self, fight: &Fight, need: &D20Need) -> Result<Reply<Faces>, Wait> {
        let result = self.answer_d20(fight, need);
        self.answered(fight, result)
    }

    fn dice(&mut self, fight: &Fight, need: &DiceNeed) -> Result<Reply<Damage>, Wait> {
        let result = self.answer_dice(fight, need);
        self.answered(fight, result)
    }

    fn choose(&mut self, fight: &Fight, need: &ChoiceNeed) -> Result<Option<usize>, Wait> {
        let result = self.answer_choice(fight, need);
        self.answered(fight, result)
    }

    fn retarget(&mut self, fight: &Fight, attack: &Event) -> Result<Option<Who>, Wait> {
        let result = self.confirm(fight, attack);
        self.answered(fight, result)
    }

    fn ruling(&mut self) -> Option<Ruling> {
        let (key, _) = self.input.ruling.as_ref()?;
        (*key == self.key("")).then(|| self.input.ruling.take())?.map(|(_, ruling)| ruling)
    }

    fn is_handed(&mut self) -> bool {
        self.held.len() > 0 && self.held(&self.key("")).handed
    }

    fn await_earlier_work(&mut self, who: Who) -> Result<(), Wait> {
        if self.busy.contains(&who) { Err(Wait) } else { Ok(()) }
    }

    fn note(&mut self, fight: &Fight, note: Note) {
        self.moved = true;
        if self.cx.is_some() {
            self.write(fight, note);
        }
    }

    fn enter(&mut self, _: &Fight, cause: Cause) {
        self.causes.push(cause);
    }

    fn leave(&mut self) {
        self.causes.pop();
    }
}
