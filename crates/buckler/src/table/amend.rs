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
        let mut steps = Vec::new();
        if let Some(command) = fix.replacement {
            steps.push(self.replace(&state, &old[0], command)?);
            steps[0].apply_to(&mut state);
        }
        let misfits = self.replay(&old[1..], &fix.keep, &mut state, &mut steps);
        if let Some(command) = fix.then {
            let slot = Slot { struck: Some(Box::new(old[0].command.clone())), ..self.next_slot(command) };
            let step = self.play(&state, &Viewer::Gm, slot, Draw::Fresh, &[])?;
            step.apply_to(&mut state);
            steps.push(step);
        }

        let report = Report { changes: self.state().differences(&state), lines: new_lines(old, &steps), misfits };
        Ok((Branch { kept, steps }, report))
    }

    /// Decides the `old` steps again from `state`, and adds to `steps` those that stand.
    pub(super) fn replay(
        &self,
        old: &[Step<G>],
        keep: &[Revision],
        state: &mut G,
        steps: &mut Vec<Step<G>>,
    ) -> Vec<Misfit> {
        let mut misfits = Vec::new();
        for was in old {
            let (step, misfit) =
                match self.play(state, &Viewer::Gm, slot_of(was), Draw::Again(was.faces.clone()), &was.events) {
                    Err(refusal @ (Refusal::LacksDie(_) | Refusal::OtherDice)) => {
                        (None, Some((refusal.to_string(), Fate::AskedAgain)))
                    }
                    Err(Refusal::NoSuchPrompt) => (None, Some(("nothing calls for it now".into(), Fate::Dropped))),
                    Err(refusal) => (None, Some((refusal.to_string(), Fate::Dropped))),
                    Ok(step) => match step.warnings.iter().find(|warning| !was.warnings.contains(warning)).cloned() {
                        Some(reason) if !keep.contains(&was.revision) => (None, Some((reason, Fate::BreaksRule))),
                        broken => (Some(step), broken.map(|reason| (reason, Fate::Kept))),
                    },
                };
            if state.has_open_past() {
                steps.push(was.while_past_is_open(step));
            } else {
                misfits.extend(misfit.map(|(reason, fate)| Misfit {
                    revision: was.revision,
                    summary: was.summary(),
                    reason,
                    fate,
                }));
                let Some(step) = step else { continue };
                steps.push(step);
            }
            steps[steps.len() - 1].apply_to(state);
        }
        misfits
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
