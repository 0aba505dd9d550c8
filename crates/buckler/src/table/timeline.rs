//! The steps that stand, and the way back to those that stood before.

use std::sync::Arc;

use super::{Game, record::Step};

/// A copy of the state is kept this often, so that undo costs the same on any night.
const STEPS_BETWEEN_COPIES: usize = 32;

/// Steps that are off the timeline. Swapping them with everything after the first `kept` is its own inverse, so one
/// operation serves for a command, an amend, undo and redo.
#[derive(Clone)]
pub struct Branch<G: Game> {
    pub kept: usize,
    pub steps: Vec<Arc<Step<G>>>,
}

pub struct Timeline<G: Game> {
    steps: Vec<Arc<Step<G>>>,
    /// The state before steps 0, 32, 64 and so on.
    copies: Vec<G>,
    state: G,
    undo: Vec<Branch<G>>,
    redo: Vec<Branch<G>>,
}

impl<G: Game> Timeline<G> {
    pub fn new(opening: G) -> Self {
        Self { steps: Vec::new(), copies: vec![opening.clone()], state: opening, undo: Vec::new(), redo: Vec::new() }
    }

    pub fn state(&self) -> &G {
        &self.state
    }

    pub fn steps(&self) -> &[Arc<Step<G>>] {
        &self.steps
    }

    /// The place of the first step that belongs to the fight in progress.
    pub fn fight_start(&self) -> usize {
        self.steps.iter().rposition(|step| G::opens_fight(&step.command)).map_or(0, |place| place + 1)
    }

    /// The state after the first `kept` steps, and then `more`.
    pub fn state_after(&self, kept: usize, more: &[Arc<Step<G>>]) -> G {
        let copy = kept / STEPS_BETWEEN_COPIES;
        let (mut state, since) = match kept == self.steps.len() {
            true => (self.state.clone(), &[][..]),
            false => (self.copies[copy].clone(), &self.steps[copy * STEPS_BETWEEN_COPIES..kept]),
        };
        since.iter().chain(more).for_each(|step| step.apply_to(&mut state));
        state
    }

    pub fn next_undo(&self) -> Option<&Branch<G>> {
        self.undo.last()
    }

    pub fn next_redo(&self) -> Option<&Branch<G>> {
        self.redo.last()
    }

    /// Takes a new branch, which starts no later than the end.
    pub fn take(&mut self, branch: Branch<G>) {
        let left = self.swap(branch);
        self.undo.push(left);
        self.redo.clear();
    }

    pub fn undo(&mut self) {
        let left = self.undo.pop().map(|branch| self.swap(branch));
        self.redo.extend(left);
    }

    pub fn redo(&mut self) {
        let left = self.redo.pop().map(|branch| self.swap(branch));
        self.undo.extend(left);
    }

    fn swap(&mut self, Branch { kept, steps }: Branch<G>) -> Branch<G> {
        if kept < self.steps.len() {
            self.state = self.state_after(kept, &[]);
            self.copies.truncate(kept / STEPS_BETWEEN_COPIES + 1);
        }
        let left = self.steps.drain(kept..).collect();
        for step in steps {
            step.apply_to(&mut self.state);
            self.steps.push(step);
            if self.steps.len().is_multiple_of(STEPS_BETWEEN_COPIES) {
                self.copies.push(self.state.clone());
            }
        }
        Branch { kept, steps: left }
    }
}
