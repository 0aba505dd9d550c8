//! Changing the past: a command is replaced, struck out or put in, and those after it are decided again.

use std::collections::{BTreeMap, HashMap, HashSet};

use schemars::JsonSchema;
use serde::Serialize;

use super::{
    Game, Refusal, Revision, Table, Viewer, dice::FaceSource, line::Words, play::Pending, record::Step, replay::Replay,
};

/// A command, and what takes its place if anything does.
pub type Change<G> = (Revision, Option<<G as Game>::Command>);

pub struct Fix<G: Game> {
    pub revision: Revision,
    /// What takes the command's place, if anything does.
    pub replacement: Option<G::Command>,
    /// The changes to later commands.
    pub also: Vec<Change<G>>,
    /// The veto or the like that asked for this, played last.
    pub then: Option<G::Command>,
    pub keep: Vec<Revision>,
}

/// The timeline as a change to the past leaves it.
pub struct Amended<G: Game> {
    /// How many steps come before the change.
    pub kept: usize,
    pub steps: Vec<Step<G>>,
    pub state: G,
    pub misfits: Vec<Misfit>,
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

/// A later command, or one attack of a batch, that no longer fits.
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
    /// It would close a prompt that the fix has opened, so it is played once that is answered.
    Postponed,
}

impl Misfit {
    pub(super) fn is_dropped(&self) -> bool {
        matches!(self.fate, Fate::Dropped | Fate::BreaksRule)
    }
}

impl Report {
    /// For the GM's log: `what` was done, with what it changed and what went.
    pub(super) fn note(&self, what: String) -> Words {
        const MOST: usize = 12;
        let gone = self.misfits.iter().filter(|misfit| misfit.is_dropped());
        let gone = gone.map(|misfit| format!("“{}” no longer fits", misfit.summary));
        let effects: Vec<_> = self.changes.iter().cloned().chain(gone).collect();
        let mut detail = effects[..effects.len().min(MOST)].join(" · ");
        if effects.len() > MOST {
            detail += &format!(" · and {} more", effects.len() - MOST);
        }
        Words { text: what, detail }
    }
}

impl<G: Game> Table<G> {
    pub(super) fn amend(&self, fix: Fix<G>) -> Result<Amended<G>, Refusal> {
        let place = self.place_of(fix.revision)?;
        let old = &self.timeline.steps()[place];
        if self.timeline.steps()[place..].iter().flat_map(|step| &step.events).any(G::is_of_older_rules) {
            return Err(Refusal::rule(
                "that was played in an older Buckler, and cannot be worked out again; undo back to it, or set the HP by hand",
            ));
        }
        let mut replay = Replay::from(self, place, &fix.keep);
        let mut changes = BTreeMap::from([(place, fix.replacement)]);
        for (revision, replacement) in fix.also {
            let later = self.place_of(revision)?;
            if later < place || changes.insert(later, replacement).is_some() {
                return Err(Refusal::invalid("a fix changes each command once, and names the earliest first"));
            }
        }
        for (at, replacement) in changes {
            let changed = &self.timeline.steps()[at];
            replay.play_until(at);
            if let Some(command) = replacement {
                let adds_parts = G::parts(&command).len() > G::parts(&changed.command).len();
                match self.replace(replay.state(), changed, command) {
                    // An earlier change took its prompt away, so it is listed with whatever else no longer fits.
                    Err(Refusal::NoSuchPrompt) if at > place => continue,
                    step => replay.put_in(step?),
                }
                if adds_parts {
                    replay.forget_answers_to_new_prompts();
                }
            }
            replay.leave_out_next();
        }
        replay.play_the_rest();
        if let Some(command) = fix.then {
            let pending = Pending { struck: Some(Box::new(old.command.clone())), ..self.next_pending(command) };
            replay.put_in(self.play(replay.state(), &Viewer::Gm, pending, FaceSource::Fresh, &[])?);
        }
        Ok(replay.finish())
    }

    pub(super) fn report(&self, amended: &Amended<G>) -> Report {
        let old = self.timeline.steps()[amended.kept..].iter().map(AsRef::as_ref);
        let said: HashSet<_> = old.flat_map(Step::texts).collect();
        let lines = amended.steps.iter().flat_map(Step::texts).filter(|line| !said.contains(line));
        Report {
            changes: self.state().differences(&amended.state),
            lines: lines.map(|(_, text)| text.to_owned()).collect(),
            misfits: amended.misfits.clone(),
        }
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
            let pending = Pending { command, places: places.clone(), amended, struck: None, ..Pending::again(old) };
            self.play(state, &Viewer::Gm, pending, FaceSource::Replacing(old.faces.clone()), &old.events)
        };
        play(with_dice).or_else(|_| play(command))
    }
}
