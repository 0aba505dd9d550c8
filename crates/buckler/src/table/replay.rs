//! Decides old steps again, with the dice that they had, after a change to what came before them.
//!
//! What no longer fits is set aside and not thrown away, so that it comes back if a later change makes room for it.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::{
    Fate, Game, Misfit, PromptId, Refusal, Revision, Table, Viewer,
    amend::Amended,
    dice::FaceSource,
    play::Pending,
    record::{Batch, Step},
};

pub struct Replay<'a, G: Game> {
    table: &'a Table<G>,
    /// The commands to keep although they now break a rule.
    keep: &'a [Revision],
    /// The old steps that are still to come.
    old: &'a [Arc<Step<G>>],
    /// The state at this point before the change.
    former: G,
    new: Amended<G>,
    open: HashMap<PromptId, OpenPrompt>,
    /// The prompts that an earlier fix opened.
    overdue: HashSet<&'a PromptId>,
    /// The prompts that no answer which was set aside may come back to.
    forgotten: HashSet<PromptId>,
}

struct OpenPrompt {
    /// The place among the new steps where its answer belongs.
    due: usize,
    /// An old answer to it was set aside, and a new one takes that place.
    is_asked_again: bool,
    /// Someone has had their say on it.
    is_answered: bool,
}

impl OpenPrompt {
    fn due_at(due: usize) -> Self {
        Self { due, is_asked_again: false, is_answered: false }
    }
}

/// Why a command no longer fits.
#[derive(Clone)]
struct Objection(String, Fate);

impl<'a, G: Game> Replay<'a, G> {
    /// Starts after the first `kept` steps.
    pub fn from(table: &'a Table<G>, kept: usize, keep: &'a [Revision]) -> Self {
        let (steps, state) = (table.timeline.steps(), table.timeline.state_after(kept, &[]));
        Self {
            table,
            keep,
            old: &steps[kept..],
            former: state.clone(),
            open: state.open_prompts().into_iter().map(|id| (id, OpenPrompt::due_at(0))).collect(),
            overdue: steps[kept..].iter().flat_map(|step| &step.awaits).collect(),
            forgotten: HashSet::new(),
            new: Amended { kept, steps: Vec::new(), state, misfits: Vec::new() },
        }
    }

    pub fn state(&self) -> &G {
        &self.new.state
    }

    /// Adds a step that was played in [`Self::state`].
    pub fn put_in(&mut self, step: Step<G>) {
        step.apply_to(&mut self.new.state);
        let next = self.new.steps.len() + 1;
        let mut before = std::mem::take(&mut self.open);
        for id in self.new.state.open_prompts() {
            let mut prompt = before.remove(&id).unwrap_or(OpenPrompt::due_at(next));
            if G::prompt_of(&step.command) == Some(&id) {
                prompt.is_answered = true;
                prompt.due = if prompt.is_asked_again { prompt.due } else { next };
            }
            self.open.insert(id, prompt);
        }
        self.new.steps.push(step);
    }

    /// A part that joins a command may take the place of one that left it, but not that one's dice.
    pub fn forget_answers_to_new_prompts(&mut self) {
        self.forgotten = self.open.keys().cloned().collect();
        for id in self.former.open_prompts().into_iter().chain(self.table.state().open_prompts()) {
            self.forgotten.remove(&id);
        }
    }

    pub fn leave_out_next(&mut self) {
        if let Some(was) = self.old.split_off_first() {
            was.apply_to(&mut self.former);
        }
    }

    pub fn play_the_rest(&mut self) {
        self.play_until(self.table.timeline.steps().len());
    }

    /// Plays the old steps that come before the one at `place`.
    pub fn play_until(&mut self, place: usize) {
        let unplayed = self.table.timeline.steps().len() - place;
        while self.old.len() > unplayed
            && let Some(was) = self.old.split_off_first()
        {
            if !was.set_aside {
                self.pass_unplayed_turns();
            } else if G::prompt_of(&was.command).is_some_and(|id| self.forgotten.contains(id)) {
                continue;
            }
            match self.play_again(was) {
                Ok(step) => self.put_in(step),
                Err(objection) => self.set_aside(was, objection),
            }
            was.apply_to(&mut self.former);
        }
    }

    /// Marks where the answers belong to the prompts that a fix has opened.
    pub fn finish(mut self) -> Amended<G> {
        let open_already: HashSet<_> = self.table.state().open_prompts().into_iter().collect();
        for id in self.new.state.open_prompts() {
            let is_overdue = !open_already.contains(&id) || self.overdue.contains(&id);
            let step = self.open.get(&id).and_then(|prompt| self.new.steps.get_mut(prompt.due));
            if let Some(step) = step.filter(|_| is_overdue) {
                step.awaits.push(id);
            }
        }
        self.new
    }

    /// Someone whom the fix has saved gets a turn that no one played. It passes, so that later turns stay as they were.
    fn pass_unplayed_turns(&mut self) {
        for _ in 0..super::MAX_COMBATANTS {
            let last = self.new.steps.iter().rfind(|step| !step.set_aside);
            let Some(pass) = last.filter(|step| G::passes_turn(&step.command)) else { return };
            if !self.state().is_at_a_turn_missing_from(&self.former) {
                return;
            }
            let faces = FaceSource::Again(Default::default());
            let Ok(step) = self.table.play(self.state(), &Viewer::Gm, Pending::again(pass), faces, &[]) else { return };
            self.put_in(step);
        }
    }

    fn play_again(&mut self, was: &Step<G>) -> Result<Step<G>, Objection> {
        if G::passes_turn(&was.command) && !self.has_a_turn_to_end(was) {
            return Err(Objection("the turn that it ended is no longer taken".into(), Fate::Dropped));
        }
        let whole = was.whole.as_deref().cloned();
        let whole = whole.unwrap_or_else(|| Batch { command: was.command.clone(), places: was.places.clone() });
        let mut step = match self.judge(was, whole.clone()) {
            Ok(step) => step,
            Err(objection) => self.without_misfit_parts(was, whole).ok_or(objection)?,
        };
        if self.closes_a_new_prompt(&step) {
            return Err(Objection("it waits for an answer that comes before it".into(), Fate::Postponed));
        }
        if let Some(warning) = step.warnings.iter().find(|warning| !was.warnings.contains(warning)) {
            self.list(was, was.summary(), Objection(warning.clone(), Fate::Kept));
        }
        // Until those prompts are answered, the past may yet turn out as it did, and need the dice that it had.
        if self.new_prompts().next().is_some() {
            step.faces = was.faces.clone();
        }
        Ok(step)
    }

    /// The end of a turn goes when a fix takes that turn away, and comes back with it.
    fn has_a_turn_to_end(&self, was: &Step<G>) -> bool {
        match was.set_aside && !was.postponed {
            true => self.state().is_at_a_turn_missing_from(&self.former),
            false => !self.former.is_at_a_turn_missing_from(self.state()),
        }
    }

    /// Plays all or some of an old command.
    fn judge(&self, was: &Step<G>, Batch { command, places }: Batch<G>) -> Result<Step<G>, Objection> {
        let (pending, faces) = (Pending { command, places, ..Pending::again(was) }, was.faces.clone());
        let played = self.table.play(self.state(), &Viewer::Gm, pending, FaceSource::Again(faces), &was.events);
        let mut step = played.map_err(|refusal| match refusal {
            Refusal::LacksDie(_) | Refusal::OtherDice => Objection(refusal.to_string(), Fate::AskedAgain),
            Refusal::NoSuchPrompt => Objection("nothing calls for it now".into(), Fate::Dropped),
            _ => Objection(refusal.to_string(), Fate::Dropped),
        })?;
        // What was done in turn still happened when the order of turns is corrected.
        step.warnings.retain(|warning| was.warnings.contains(warning) || !G::is_about_turn_order(warning));
        match step.warnings.iter().find(|warning| !was.warnings.contains(warning)) {
            Some(warning) if !self.keep.contains(&was.revision) => Err(Objection(warning.clone(), Fate::BreaksRule)),
            _ => Ok(step),
        }
    }

    /// Plays those parts of a batch that still fit, if any do.
    fn without_misfit_parts(&mut self, was: &Step<G>, whole: Batch<G>) -> Option<Step<G>> {
        let (mut fitting, mut misfits) = (Vec::new(), Vec::new());
        for part in 0..G::parts(&whole.command).len() {
            match self.judge(was, whole.only(&[part])?) {
                Ok(_) => fitting.push(part),
                Err(objection) => misfits.push((part, objection)),
            }
        }
        if fitting.is_empty() {
            return None;
        }
        let step = self.judge(was, whole.only(&fitting)?).ok()?;
        let (all_parts, played_parts) = (G::parts(&whole.command), G::parts(&was.command));
        for (part, objection) in misfits {
            // A part that an earlier fix took out is not news.
            let mut played = (0..played_parts.len()).filter(|index| played_parts[*index] == all_parts[part]);
            if let Some(index) = played.find(|index| was.places.of(*index) == whole.places.of(part)) {
                self.list(was, was.summary_of_part(index), objection);
            }
        }
        Some(Step { whole: Some(Box::new(whole)), ..step })
    }

    /// The prompts that are open at this point only because of a fix.
    fn new_prompts(&self) -> impl Iterator<Item = (&PromptId, &OpenPrompt)> {
        let formerly_open: HashSet<_> = self.former.open_prompts().into_iter().collect();
        self.open.iter().filter(move |(id, _)| !formerly_open.contains(id) || self.overdue.contains(id))
    }

    /// Whether `step` would take such a prompt away before anyone could answer it.
    fn closes_a_new_prompt(&self, step: &Step<G>) -> bool {
        let is_answered_later = |id: &PromptId| {
            let mut later = self.old.iter().filter(|later| !later.set_aside);
            G::prompt_of(&step.command) == Some(id) || later.any(|later| G::prompt_of(&later.command) == Some(id))
        };
        let unanswered: Vec<_> =
            self.new_prompts().filter(|(_, prompt)| !prompt.is_answered).map(|(id, _)| id).collect();
        if unanswered.is_empty() {
            return false;
        }
        let mut after = self.state().clone();
        step.apply_to(&mut after);
        let still_open: HashSet<_> = after.open_prompts().into_iter().collect();
        unanswered.into_iter().any(|id| !still_open.contains(id) && !is_answered_later(id))
    }

    fn set_aside(&mut self, was: &Step<G>, objection: Objection) {
        let place = self.new.steps.len();
        let prompt = G::prompt_of(&was.command).and_then(|id| self.open.get_mut(id));
        if let Some(prompt) = prompt.filter(|prompt| !prompt.is_asked_again) {
            (prompt.due, prompt.is_asked_again) = (place, true);
        }
        let postponed = objection.1 == Fate::Postponed;
        self.list(was, was.summary(), objection);
        self.new.steps.push(Step { set_aside: true, postponed, awaits: Vec::new(), ..was.clone() });
    }

    fn list(&mut self, was: &Step<G>, summary: String, Objection(reason, fate): Objection) {
        if !was.set_aside || was.postponed && fate != Fate::Postponed {
            self.new.misfits.push(Misfit { revision: was.revision, summary, reason, fate });
        }
    }
}

impl<G: Game> Batch<G> {
    /// The same batch with only these parts, if it can be divided.
    fn only(&self, parts: &[usize]) -> Option<Self> {
        let command = G::with_only(&self.command, parts)?;
        Some(Self { places: self.places.left_to(&G::parts(&self.command), &G::parts(&command)), command })
    }
}
