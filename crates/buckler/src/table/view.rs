//! What every game's views have: a revision and the log.

use std::collections::HashSet;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::Serialize;

use super::{Cause, CombatantId, Game, Revision, Table, Tone, Viewer, record::Step};

/// How many of the log's lines a view holds.
const GM_LINES: usize = 60;
const SEAT_LINES: usize = 20;
const CORRECTIONS: usize = 20;

#[derive(Serialize, JsonSchema)]
#[serde(untagged, bound = "")]
#[schemars(bound = "G: JsonSchema", rename = "{G}View")]
pub enum View<G: Game> {
    Gm(GmView<G>),
    Seat(SeatView<G>),
}

#[derive(Serialize, JsonSchema)]
#[serde(bound = "")]
#[schemars(bound = "G: JsonSchema", rename = "{G}GmView")]
pub struct GmView<G: Game> {
    /// Rises with each accepted command, and so names it.
    pub revision: Revision,
    #[serde(flatten)]
    pub table: G::GmView,
    /// Newest first.
    pub log: Vec<Entry>,
    /// The latest undos, redos and fixes, newest first.
    pub corrections: Vec<Correction>,
    pub can_undo: bool,
    pub can_redo: bool,
}

#[derive(Serialize, JsonSchema)]
#[serde(bound = "")]
#[schemars(bound = "G: JsonSchema", rename = "{G}SeatView")]
pub struct SeatView<G: Game> {
    /// Counts the changes that this seat could see.
    pub revision: Revision,
    #[serde(flatten)]
    pub table: G::SeatView,
    /// Newest first.
    pub log: Vec<SeenLine>,
    /// The last change that this seat saw was its own command.
    pub can_undo: bool,
}

/// A line of the GM's log.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[schemars(rename = "LogEntry")]
pub struct Entry {
    /// The command that wrote it.
    pub revision: Revision,
    pub tone: Tone,
    pub text: String,
    /// The sum behind it.
    pub detail: String,
    /// The players cannot see it.
    pub secret: bool,
    /// The attack or spell that it came of.
    pub cause: Option<Cause>,
}

/// An undo, a redo or a fix, with what it took back or changed. Only the GM is told of it, and nothing undoes that.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub struct Correction {
    pub revision: Revision,
    pub text: String,
    pub detail: String,
}

/// A line of the log, as the players were told it.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub struct SeenLine {
    pub tone: Tone,
    pub text: String,
    pub detail: String,
    /// It concerns one of this seat's heroes.
    pub mine: bool,
}

impl<G: Game> Table<G> {
    pub fn view(&self, viewer: &Viewer) -> View<G> {
        match viewer {
            Viewer::Gm => View::Gm(self.gm_view()),
            Viewer::Seat(heroes) => View::Seat(self.seat_view(heroes)),
        }
    }

    pub fn gm_view(&self) -> GmView<G> {
        GmView {
            revision: self.revision,
            table: self.state().gm_view(),
            log: self.log(GM_LINES),
            corrections: self.corrections().take(CORRECTIONS).cloned().collect(),
            can_undo: self.timeline.next_undo().is_some(),
            can_redo: self.timeline.next_redo().is_some(),
        }
    }

    /// What the player of `heroes` sees. With no heroes, the shared screen.
    pub fn seat_view(&self, heroes: &[CombatantId]) -> SeatView<G> {
        SeatView {
            revision: self.visibility.revision(heroes),
            table: self.state().seat_view(heroes),
            log: seen_lines(self.timeline.steps().iter(), heroes),
            can_undo: self.visibility.own_last(heroes).is_some(),
        }
    }

    /// The GM's log, newest first.
    pub fn log(&self, most: usize) -> Vec<Entry> {
        let standing = self.timeline.steps().iter().filter(|step| !step.set_aside);
        standing.rev().flat_map(|step| entries(step)).take(most).collect()
    }

    /// Newest first.
    pub fn corrections(&self) -> impl Iterator<Item = &Correction> {
        self.corrections.iter().rev()
    }

    /// The revisions of the commands that can still be fixed.
    pub fn fixable(&self) -> HashSet<Revision> {
        let fight = &self.timeline.steps()[self.timeline.fight_start()..];
        fight.iter().filter(|step| !step.set_aside).map(|step| step.revision).collect()
    }
}

fn entries<G: Game>(step: &Step<G>) -> impl Iterator<Item = Entry> {
    let revision = step.revision;
    let warnings = step.warnings.iter().map(move |warning| {
        let detail = "against the rules, but the GM may".into();
        Entry { revision, tone: Tone::Warning, text: warning.clone(), detail, secret: true, cause: None }
    });
    warnings.chain(step.lines.iter().rev().map(move |line| Entry {
        revision,
        tone: line.tone,
        text: line.words.text.clone(),
        detail: line.words.detail.clone(),
        secret: line.players_read().is_none(),
        cause: line.cause,
    }))
}

pub(super) fn seen_lines<'a, G: Game + 'a>(
    steps: impl DoubleEndedIterator<Item = &'a Arc<Step<G>>>,
    heroes: &[CombatantId],
) -> Vec<SeenLine> {
    let seen = steps.flat_map(|step| step.standing_lines()).rev().filter_map(|line| {
        let words = line.players_read()?;
        let mine = line.about.iter().any(|who| heroes.contains(who));
        Some(SeenLine { tone: line.tone, text: words.text.clone(), detail: words.detail.clone(), mine })
    });
    seen.take(SEAT_LINES).collect()
}
