//! Fixing the past: one command is changed, and those after it are decided again with the dice that they had.

use std::collections::{HashMap, HashSet};

use schemars::JsonSchema;
use serde::Serialize;

use super::{Game, Refusal, Revision, Table, Viewer, dice::Draw, play::Slot, record::Step, timeline::Branch};

pub struct Fix<G: Game> {
    pub revision: Revision,
    /// What takes the command's place, if anything does.
    pub replacement: Option<G::Command>,
    /// The veto or the like that asked for this, played last.
    pub then: Option<G::Command>,
    pub keep: Vec<Revision>,
}

/// What fixing the past changes.
#[derive(Debug, Clone, Default, PartialEq, Serialize, JsonSchema)]
pub struct Report {
    /// How the table differs, such as `Ana: 21 → 30 HP`.
    pub changes: Vec<String>,
    /// The log's lines that are new.
    pub lines: Vec<String>,
    /// The later commands that no longer fit.
    pub misfits: Vec<Misfit>,
}

/// A later command that no longer fits.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub struct Misfit {
    pub revision: Revision,
    /// What it had done.
    pub summary: String,
    pub reason: String,
    pub fate: Fate,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Fate {
    /// It lacks a die, so its prompt is asked again.
    AskedAgain,
    /// It cannot happen any more.
    Dropped,
    /// It now breaks a rule, and is dropped unless `keep` names it.
    BreaksRule,
    /// It now breaks a rule, and `keep` named it.
    Kept,
}

impl<G: Game> Table<G> {
    pub(super) fn work_out(&self, fix: Fix<G>) -> Result<(Branch<G>, Report), Refusal> {
        let kept = self.place_of(fix.revision)?;
        let old = &self.timeline.steps()[kept..];
        let mut state = self.timeline.state_after(kept, &[]);
        let (mut steps, mut misfits) = (Vec::new(), Vec::new());
        let mut stand = |step: Step<G>, state: &mut G| {
            step.apply_to(state);
            steps.push(step);
        };

        if let Some(command) = fix.replacement {
            stand(self.replace(&state, &old[0], command)?, &mut state);
        }
        for was in &old[1..] {
            let mut misfit =
                |reason, fate| misfits.push(Misfit { revision: was.revision, summary: was.summary(), reason, fate });
            match self.play(&state, &Viewer::Gm, slot_of(was), Draw::Again(was.faces.clone()), &was.events) {
                Err(refusal @ (Refusal::LacksDie(_) | Refusal::OtherDice)) => {
                    misfit(refusal.to_string(), Fate::AskedAgain)
                }
                Err(Refusal::NoSuchPrompt) => misfit("nothing calls for it now".into(), Fate::Dropped),
                Err(refusal) => misfit(refusal.to_string(), Fate::Dropped),
                Ok(step) => match step.warnings.iter().find(|warning| !was.warnings.contains(warning)).cloned() {
                    Some(reason) if !fix.keep.contains(&was.revision) => misfit(reason, Fate::BreaksRule),
                    broken => {
                        broken.into_iter().for_each(|reason| misfit(reason, Fate::Kept));
                        stand(step, &mut state);
                    }
                },
            }
        }
        if let Some(command) = fix.then {
            let slot = Slot { struck: Some(Box::new(old[0].command.clone())), ..self.next_slot(command) };
            stand(self.play(&state, &Viewer::Gm, slot, Draw::Fresh, &[])?, &mut state);
        }

        let report = Report { changes: self.state().differences(&state), lines: new_lines(old, &steps), misfits };
        Ok((Branch { kept, steps }, report))
    }

    /// Plays `command` in an old step's place, with the dice that came with the old command if they still fit.
    fn replace(&self, state: &G, old: &Step<G>, command: G::Command) -> Result<Step<G>, Refusal> {
        let old_parts = G::parts(&old.command);
        let places = old.places.handed_on(&old_parts, &G::parts(&command));
        let old_part: HashMap<_, _> = (0..old_parts.len()).map(|part| (old.places.of(part), part)).collect();
        let mut with_dice = command.clone();
        G::hand_on_dice(&old.command, &mut with_dice, |part| old_part.get(&places.of(part)).copied());
        let play = |command| {
            let amended = Some(self.revision + 1);
            let slot = Slot { command, places: places.clone(), amended, struck: None, ..slot_of(old) };
            self.play(state, &Viewer::Gm, slot, Draw::Replacing(old.faces.clone()), &old.events)
        };
        play(with_dice).or_else(|_| play(command))
    }
}

fn slot_of<G: Game>(step: &Step<G>) -> Slot<G> {
    let Step { revision, amended, serial, .. } = *step;
    Slot {
        revision,
        amended,
        serial,
        places: step.places.clone(),
        command: step.command.clone(),
        struck: step.struck.clone(),
    }
}

fn new_lines<G: Game>(old: &[Step<G>], new: &[Step<G>]) -> Vec<String> {
    fn texts<G: Game>(steps: &[Step<G>]) -> impl Iterator<Item = (Revision, &String)> {
        steps.iter().flat_map(|step| step.lines.iter().map(|line| (step.revision, &line.words.text)))
    }
    let said: HashSet<_> = texts(old).collect();
    texts(new).filter(|line| !said.contains(line)).map(|(_, text)| text.clone()).collect()
}
