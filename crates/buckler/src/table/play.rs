//! One game at one table: its commands in, its records out.

use std::sync::Arc;

use serde_json::Value;

use super::{
    CombatantId, Context, Correction, Damaged, Decision, Game, HistoryCommand, Misfit, Refusal, Revision, Seed, Viewer,
    amend::{Amended, Change, Fix},
    command::{AnyCommand, LaterChange},
    dice::{CommandDice, FaceSource},
    line::Words,
    places::Places,
    record::{self, Edit, Record, Step},
    seat_limits::{self, Allowances},
    timeline::{Branch, Timeline},
    view::seen_lines,
    visibility::{Seen, Visibility},
};

pub struct Table<G: Game> {
    pub(super) timeline: Timeline<G>,
    pub(super) visibility: Visibility,
    pub(super) revision: Revision,
    pub(super) corrections: Vec<Correction>,
    allowances: Allowances,
    seed: Seed,
}

/// A command about to be played, with the names that it goes by.
pub(super) struct Pending<G: Game> {
    pub revision: Revision,
    pub amended: Option<Revision>,
    pub serial: u64,
    pub places: Places,
    pub command: G::Command,
    pub struck: Option<Box<G::Command>>,
}

impl<G: Game> Pending<G> {
    /// An old step's command, under the same names.
    pub fn again(step: &Step<G>) -> Self {
        let Step { revision, amended, serial, .. } = *step;
        let (places, command, struck) = (step.places.clone(), step.command.clone(), step.struck.clone());
        Self { revision, amended, serial, places, command, struck }
    }
}

impl<G: Game> Table<G> {
    pub fn new(opening: G, seed: Seed) -> Self {
        Self {
            timeline: Timeline::new(opening),
            visibility: Visibility::default(),
            revision: 0,
            corrections: Vec::new(),
            allowances: Allowances::default(),
            seed,
        }
    }

    /// The whole state, secrets and all.
    pub fn state(&self) -> &G {
        self.timeline.state()
    }

    pub fn revision(&self, viewer: &Viewer) -> Revision {
        match viewer {
            Viewer::Gm => self.revision,
            Viewer::Seat(heroes) => self.visibility.revision(heroes),
        }
    }

    /// Tells this fight from the table's others, and betrays no secret command. The first has none.
    pub fn fight_serial(&self) -> Option<u64> {
        let opening = self.timeline.fight_start().checked_sub(1)?;
        Some(self.timeline.steps()[opening].serial)
    }

    /// The command of this fight that stands under `revision`.
    pub fn command_at(&self, revision: Revision) -> Option<&G::Command> {
        self.place_of(revision).ok().map(|place| &self.timeline.steps()[place].command)
    }

    /// Each command of this fight from `revision` on, with the state that it was played in.
    pub fn commands_from(&self, revision: Revision) -> impl Iterator<Item = (Revision, &G::Command, G)> {
        let start = self.place_of(revision).unwrap_or(self.timeline.steps().len());
        let mut state = self.timeline.state_after(start, &[]);
        self.timeline.steps()[start..].iter().filter(|step| !step.set_aside).map(move |step| {
            let before = state.clone();
            step.apply_to(&mut state);
            (step.revision, &step.command, before)
        })
    }

    pub fn decide(&self, by: &Viewer, command: &Value) -> Result<Decision<Record<G>>, Refusal> {
        check_sender(by, command)?;
        let unreported = |record| Decision { record: Some(record), report: None };
        let (fix, preview) = match AnyCommand::<G>::read(command)? {
            AnyCommand::History(HistoryCommand::Undo { revision }) => return self.undo(by, revision).map(unreported),
            AnyCommand::History(HistoryCommand::Redo { revision }) => return self.redo(by, revision).map(unreported),
            AnyCommand::History(HistoryCommand::Amend { revision, command, preview, keep, also }) => {
                let replacement = Some(replacement::<G>(&command)?);
                (Fix { revision, replacement, also: later_changes::<G>(also)?, then: None, keep }, preview)
            }
            AnyCommand::History(HistoryCommand::StrikeOut { revision, preview, keep, also }) => {
                (Fix { revision, replacement: None, also: later_changes::<G>(also)?, then: None, keep }, preview)
            }
            AnyCommand::Game(command) => match G::strikes_out(&command) {
                Some((revision, keep)) => {
                    (Fix { revision, replacement: None, also: Vec::new(), then: Some(command), keep }, false)
                }
                None => return self.decide_new(by, self.state().as_sent_by(by, command)),
            },
        };
        if *by != Viewer::Gm {
            return Err(Refusal::GmOnly("change the past"));
        }
        let verb = if fix.replacement.is_some() { "fixed" } else { "struck out" };
        let amended = self.amend(fix)?;
        let report = self.report(&amended);
        let note = report.note(format!("The GM {verb} “{}”", self.timeline.steps()[amended.kept].summary()));
        let record = (!preview).then(|| Record { note: Some(note), ..self.record(by, self.rewriting(amended)) });
        Ok(Decision { record, report: Some(report) })
    }

    /// What a command of the game would make of `state`, which need not be the table's own.
    pub fn try_out(&self, mut state: G, by: &Viewer, command: &Value) -> Result<G, Refusal> {
        check_sender(by, command)?;
        if let AnyCommand::Game(command) = AnyCommand::<G>::read(command)? {
            let pending = self.next_pending(state.as_sent_by(by, command));
            self.play(&state, by, pending, FaceSource::Fresh, &[])?.apply_to(&mut state);
        }
        Ok(state)
    }

    /// Plays a command of the game: in the past if it belongs there, and otherwise now.
    fn decide_new(&self, by: &Viewer, command: G::Command) -> Result<Decision<Record<G>>, Refusal> {
        let step = self.play(self.state(), by, self.next_pending(command), FaceSource::Fresh, &[])?;
        let charge = match by {
            Viewer::Gm => 0,
            Viewer::Seat(heroes) => {
                let charge = self.allowances.charge_for(heroes, &step)?;
                let mut after = self.state().clone();
                step.apply_to(&mut after);
                seat_limits::check_view(|| self.state().seat_view(heroes), after.seat_view(heroes))?;
                charge
            }
        };
        let Some(amended) = self.insert(by, &step) else {
            let record = Record { charge, ..self.record(by, Edit::Played(Arc::new(step))) };
            return Ok(Decision { record: Some(record), report: None });
        };
        let report = self.report(&amended);
        let is_news = report.misfits.iter().any(Misfit::is_dropped);
        let note = is_news.then(|| report.note(format!("Played in its place: “{}”", amended.steps[0].summary())));
        let record = Record { charge, note, ..self.record(by, self.rewriting(amended)) };
        Ok(Decision { record: Some(record), report: (*by == Viewer::Gm).then_some(report) })
    }

    pub fn commit(&mut self, Record { revision, by, seen, note, charge, did }: Record<G>) -> Result<(), Damaged> {
        if revision != self.revision + 1 {
            return Err(Damaged::OutOfOrder { expected: self.revision + 1, found: revision });
        }
        let branch = self.branch_of(&did).ok_or(Damaged::NoSuchPast(revision))?;
        let played = branch.steps.iter().find(|step| step.revision == revision);
        let played_by = played.is_some().then_some(&by);
        if played.is_some_and(|step| G::opens_fight(&step.command)) {
            self.allowances = Allowances::default();
        }
        match did {
            Edit::Played(_) | Edit::Rewrote { .. } => self.timeline.take(branch),
            Edit::Undid => self.timeline.undo(),
            Edit::Redid => self.timeline.redo(),
        }
        if let Viewer::Seat(heroes) = &by {
            self.allowances.spend(heroes, charge);
        }
        self.corrections.extend(note.map(|Words { text, detail }| Correction { revision, text, detail }));
        self.visibility.note(revision, &seen, played_by);
        self.revision = revision;
        Ok(())
    }

    pub(super) fn next_pending(&self, command: G::Command) -> Pending<G> {
        Pending {
            revision: self.revision + 1,
            amended: None,
            serial: self.visibility.serial(),
            places: Places::default(),
            command,
            struck: None,
        }
    }

    pub(super) fn play(
        &self,
        state: &G,
        by: &Viewer,
        pending: Pending<G>,
        source: FaceSource,
        former: &[G::Event],
    ) -> Result<Step<G>, Refusal> {
        let Pending { revision, amended, serial, places, command, struck } = pending;
        let mut cx = Context {
            by,
            revision,
            serial,
            places: &places,
            struck: struck.as_deref(),
            former,
            dice: CommandDice::new(&self.seed, self.revision + 1, revision, source),
            lines: Vec::new(),
            tallies: Vec::new(),
            warnings: Vec::new(),
        };
        let mut after = state.clone();
        after.play(&command, &mut cx)?;
        let Context { dice, lines, tallies, warnings, .. } = cx;
        let (faces, events) = (dice.into_used(), state.events(&after));
        Ok(Step {
            revision,
            amended,
            serial,
            places,
            command,
            struck,
            faces,
            events,
            lines,
            tallies,
            warnings,
            set_aside: false,
            postponed: false,
            whole: None,
            awaits: Vec::new(),
        })
    }

    /// Where a command stands among the steps, which is not always in the order of revisions.
    pub fn place_of(&self, revision: Revision) -> Result<usize, Refusal> {
        let named =
            |step: &Arc<Step<G>>| !step.set_aside && (step.revision == revision || step.amended == Some(revision));
        let place = self.timeline.steps().iter().rposition(named);
        place.filter(|place| *place >= self.timeline.fight_start()).ok_or(Refusal::NoSuchRevision(revision))
    }

    pub(super) fn rewriting(&self, Amended { kept, steps, .. }: Amended<G>) -> Edit<G> {
        Edit::rewrite(kept, &self.timeline.steps()[kept..], steps)
    }

    /// How many steps an edit keeps, and what it puts after them. `None` if it changes a past that is not there.
    fn branch_of(&self, did: &Edit<G>) -> Option<Branch<G>> {
        let old = self.timeline.steps();
        match did {
            Edit::Played(step) => Some(Branch { kept: old.len(), steps: vec![step.clone()] }),
            Edit::Rewrote { kept, steps, unchanged } => {
                Some(Branch { kept: *kept, steps: record::merged(old.get(*kept..)?, steps, unchanged)? })
            }
            Edit::Undid => self.timeline.next_undo().cloned(),
            Edit::Redid => self.timeline.next_redo().cloned(),
        }
    }

    pub(super) fn record(&self, by: &Viewer, did: Edit<G>) -> Record<G> {
        let seen = self.branch_of(&did).map_or(Seen::Everyone, |branch| self.who_would_see(branch.kept, &branch.steps));
        Record { revision: self.revision + 1, by: by.clone(), seen, note: None, charge: 0, did }
    }

    /// Compares the players' views before and after, so that no game has to say what it kept secret.
    fn who_would_see(&self, kept: usize, more: &[Arc<Step<G>>]) -> Seen {
        let (steps, before, after) = (self.timeline.steps(), self.state(), self.timeline.state_after(kept, more));
        let differs = |heroes: &[CombatantId]| before.seat_view(heroes) != after.seat_view(heroes);
        if seen_lines(steps.iter(), &[]) != seen_lines(steps[..kept].iter().chain(more), &[]) || differs(&[]) {
            return Seen::Everyone;
        }
        let heroes = after.heroes().into_iter().map(|hero| hero.id);
        Seen::Only(heroes.filter(|hero| differs(std::slice::from_ref(hero))).collect())
    }
}

fn check_sender(by: &Viewer, command: &Value) -> Result<(), Refusal> {
    match by {
        Viewer::Gm => Ok(()),
        _ if *by == Viewer::SCREEN => Err(Refusal::NotYours("a player".into())),
        Viewer::Seat(_) => seat_limits::check_command(command),
    }
}

fn later_changes<G: Game>(changes: Vec<LaterChange>) -> Result<Vec<Change<G>>, Refusal> {
    let read = |change: LaterChange| Ok((change.revision, change.command.as_ref().map(replacement::<G>).transpose()?));
    changes.into_iter().map(read).collect()
}

fn replacement<G: Game>(json: &Value) -> Result<G::Command, Refusal> {
    match AnyCommand::<G>::read(json)? {
        AnyCommand::Game(command) if G::strikes_out(&command).is_none() && !G::opens_fight(&command) => Ok(command),
        _ => Err(Refusal::invalid("an amend cannot put in a command that changes the past or starts a new fight")),
    }
}
