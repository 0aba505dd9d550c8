//! Undo and redo, and what the GM is told of them.

use std::sync::Arc;

use super::{
    CombatantId, Game, Refusal, Revision, Table, Viewer,
    amend::Fix,
    line::Words,
    record::{Edit, Record, Step},
};

impl<G: Game> Table<G> {
    /// `saw` is the revision that the sender last saw.
    pub(super) fn undo(&self, by: &Viewer, saw: Option<Revision>) -> Result<Record<G>, Refusal> {
        let own = match by {
            Viewer::Gm => self.revision,
            Viewer::Seat(heroes) => self.visibility.own_last(heroes).ok_or(NOT_THEIR_OWN)?,
        };
        self.check_unchanged(by, saw)?;
        if own < self.revision {
            return self.take_back(by, own);
        }
        let branch = self.timeline.next_undo().ok_or(Refusal::NothingTo("undo"))?;
        let note = Self::describe(
            &format!("{} undid", self.name_of(by)),
            &self.timeline.steps()[branch.kept..],
            &branch.steps,
        );
        Ok(Record { note: Some(note), ..self.record(by, Edit::Undid) })
    }

    pub(super) fn redo(&self, by: &Viewer, saw: Option<Revision>) -> Result<Record<G>, Refusal> {
        if *by != Viewer::Gm {
            return Err(NOT_THEIR_OWN);
        }
        self.check_unchanged(by, saw)?;
        let branch = self.timeline.next_redo().ok_or(Refusal::NothingTo("redo"))?;
        let note = Self::describe("The GM redid", &branch.steps, &self.timeline.steps()[branch.kept..]);
        Ok(Record { note: Some(note), ..self.record(by, Edit::Redid) })
    }

    fn check_unchanged(&self, by: &Viewer, saw: Option<Revision>) -> Result<(), Refusal> {
        if saw.is_some_and(|saw| saw != self.revision(by)) { Err(Refusal::Overtaken) } else { Ok(()) }
    }

    /// Strikes out a seat's command from under those that it could not see, since a refusal would tell of them.
    fn take_back(&self, by: &Viewer, revision: Revision) -> Result<Record<G>, Refusal> {
        let fix = Fix { revision, replacement: None, also: Vec::new(), then: None, keep: Vec::new() };
        let amended = self.amend(fix).map_err(|_| Refusal::Overtaken)?;
        let note = self.timeline.steps()[amended.kept].described(&format!("{} undid", self.name_of(by)));
        Ok(Record { note: Some(note), ..self.record(by, self.rewriting(amended)) })
    }

    /// Names what makes the difference between the steps `with` a command and those `without` it.
    fn describe(verb: &str, with: &[Arc<Step<G>>], without: &[Arc<Step<G>>]) -> Words {
        let is_new = |step: &Step<G>| without.iter().all(|other| other.revision < step.revision);
        match (without.first(), with.first()) {
            (_, Some(step)) if is_new(step) => step.described(verb),
            (Some(step), _) => step.described(&format!("{verb} a fix of")),
            _ => Words { text: verb.to_owned(), detail: String::new() },
        }
    }

    fn name_of(&self, viewer: &Viewer) -> String {
        let Viewer::Seat(ids) = viewer else { return "The GM".into() };
        let is_theirs = |id: &CombatantId| ids.contains(id);
        let heroes = self.state().heroes().into_iter().filter(|hero| is_theirs(&hero.id));
        heroes.map(|hero| hero.name).collect::<Vec<_>>().join(" and ")
    }
}

const NOT_THEIR_OWN: Refusal = Refusal::GmOnly("redo, or undo anything but your own last command");
