//! One game at one table: its commands in, its records out.

use serde_json::Value;

use super::{
    CombatantId, Context, Damaged, Decision, Game, HistoryCommand, Refusal, Revision, Seed, Viewer,
    amend::Fix,
    command::AnyCommand,
    dice::{CommandDice, Draw},
    places::Places,
    record::{Edit, Record, Step},
    sight::{Seen, Sights},
    timeline::{Branch, Timeline},
    view::seen_lines,
};

pub struct Table<G: Game> {
    pub(super) timeline: Timeline<G>,
    pub(super) sights: Sights,
    pub(super) revision: Revision,
    seed: Seed,
}

/// A command about to be played, with the names that it goes by.
pub(super) struct Slot<G: Game> {
    pub revision: Revision,
    pub amended: Option<Revision>,
    pub serial: u64,
    pub places: Places,
    pub command: G::Command,
    pub struck: Option<Box<G::Command>>,
}

impl<G: Game> Table<G> {
    pub fn new(opening: G, seed: Seed) -> Self {
        Self { timeline: Timeline::new(opening), sights: Sights::default(), revision: 0, seed }
    }

    /// The whole state, secrets and all.
    pub fn state(&self) -> &G {
        self.timeline.state()
    }

    pub fn revision(&self, viewer: &Viewer) -> Revision {
        match viewer {
            Viewer::Gm => self.revision,
            Viewer::Seat(heroes) => self.sights.revision(heroes),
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
        self.timeline.steps()[start..].iter().map(move |step| {
            let before = state.clone();
            step.apply_to(&mut state);
            (step.revision, &step.command, before)
        })
    }

    pub fn decide(&self, by: &Viewer, command: &Value) -> Result<Decision<Record<G>>, Refusal> {
        if *by == Viewer::SCREEN {
            return Err(Refusal::NotYours("a player".into()));
        }
        let (fix, preview) = match AnyCommand::<G>::read(command)? {
            AnyCommand::History(HistoryCommand::Undo { revision }) => {
                return self.step_back_or_on(by, Edit::Undid, revision);
            }
            AnyCommand::History(HistoryCommand::Redo { revision }) => {
                return self.step_back_or_on(by, Edit::Redid, revision);
            }
            AnyCommand::History(HistoryCommand::Amend { revision, command, preview, keep }) => {
                (Fix { revision, replacement: Some(replacement::<G>(&command)?), then: None, keep }, preview)
            }
            AnyCommand::History(HistoryCommand::StrikeOut { revision, preview, keep }) => {
                (Fix { revision, replacement: None, then: None, keep }, preview)
            }
            AnyCommand::Game(command) => match G::strikes_out(&command) {
                Some(revision) => (Fix { revision, replacement: None, then: Some(command), keep: Vec::new() }, false),
                None => {
                    let command = self.state().as_sent_by(by, command);
                    let step = self.play(self.state(), by, self.next_slot(command), Draw::Fresh, &[])?;
                    let did = self.insert(by, &step).unwrap_or(Edit::Played(step));
                    return Ok(Decision { record: Some(self.record(by, did)), report: None });
                }
            },
        };
        if *by != Viewer::Gm {
            return Err(Refusal::GmOnly("change the past"));
        }
        let (Branch { kept, steps }, report) = self.work_out(fix)?;
        Ok(Decision {
            record: (!preview).then(|| self.record(by, Edit::Rewrote { kept, steps })),
            report: Some(report),
        })
    }

    pub fn commit(&mut self, Record { revision, by, seen, did }: Record<G>) -> Result<(), Damaged> {
        if revision != self.revision + 1 {
            return Err(Damaged::OutOfOrder { expected: self.revision + 1, found: revision });
        }
        let played_by = matches!(did, Edit::Played(_)).then_some(&by);
        match did {
            Edit::Played(step) => self.timeline.take(Branch { kept: self.timeline.steps().len(), steps: vec![step] }),
            Edit::Rewrote { kept, steps } => self.timeline.take(Branch { kept, steps }),
            Edit::Undid => self.timeline.undo(),
            Edit::Redid => self.timeline.redo(),
        }
        .ok_or(Damaged::NoSuchPast(revision))?;
        self.sights.note(revision, &seen, played_by);
        self.revision = revision;
        Ok(())
    }

    pub(super) fn next_slot(&self, command: G::Command) -> Slot<G> {
        Slot {
            revision: self.revision + 1,
            amended: None,
            serial: self.sights.serial(),
            places: Places::default(),
            command,
            struck: None,
        }
    }

    pub(super) fn play(
        &self,
        state: &G,
        by: &Viewer,
        slot: Slot<G>,
        draw: Draw,
        former: &[G::Event],
    ) -> Result<Step<G>, Refusal> {
        let Slot { revision, amended, serial, places, command, struck } = slot;
        let mut cx = Context {
            by,
            revision,
            serial,
            places: &places,
            struck: struck.as_deref(),
            former,
            dice: CommandDice::new(&self.seed, self.revision + 1, revision, draw),
            lines: Vec::new(),
            tallies: Vec::new(),
            warnings: Vec::new(),
        };
        let mut after = state.clone();
        after.play(&command, &mut cx)?;
        let Context { dice, lines, tallies, warnings, .. } = cx;
        let (faces, events) = (dice.into_used(), state.events(&after));
        Ok(Step { revision, amended, serial, places, command, struck, faces, events, lines, tallies, warnings })
    }

    pub(super) fn place_of(&self, revision: Revision) -> Result<usize, Refusal> {
        let named = |step: &Step<G>| step.revision == revision || step.amended == Some(revision);
        let place = self.timeline.steps().iter().rposition(named);
        place.filter(|place| *place >= self.timeline.fight_start()).ok_or(Refusal::NoSuchRevision(revision))
    }

    fn step_back_or_on(
        &self,
        by: &Viewer,
        did: Edit<G>,
        saw: Option<Revision>,
    ) -> Result<Decision<Record<G>>, Refusal> {
        let undoing = matches!(did, Edit::Undid);
        if let Viewer::Seat(heroes) = by {
            match self.sights.own_last(heroes).filter(|_| undoing) {
                Some(own) if own == self.revision => {}
                Some(_) => return Err(Refusal::Overtaken),
                None => return Err(Refusal::GmOnly("redo, or undo anything but your own last command")),
            }
        }
        if saw.is_some_and(|saw| saw != self.revision(by)) {
            return Err(Refusal::Overtaken);
        }
        if self.branch_of(&did).is_none() {
            return Err(Refusal::NothingTo(if undoing { "undo" } else { "redo" }));
        }
        Ok(Decision { record: Some(self.record(by, did)), report: None })
    }

    /// How many steps a deed keeps, and what it puts after them.
    fn branch_of<'a>(&'a self, did: &'a Edit<G>) -> Option<(usize, &'a [Step<G>])> {
        let parts = |branch: &'a Branch<G>| (branch.kept, branch.steps.as_slice());
        match did {
            Edit::Played(step) => Some((self.timeline.steps().len(), std::slice::from_ref(step))),
            Edit::Rewrote { kept, steps } => Some((*kept, steps)),
            Edit::Undid => self.timeline.next_undo().map(parts),
            Edit::Redid => self.timeline.next_redo().map(parts),
        }
    }

    fn record(&self, by: &Viewer, did: Edit<G>) -> Record<G> {
        let seen = self.branch_of(&did).map_or(Seen::Everyone, |(kept, more)| self.who_would_see(kept, more));
        Record { revision: self.revision + 1, by: by.clone(), seen, did }
    }

    /// Compares the players' views before and after, so that no game has to say what it kept secret.
    fn who_would_see(&self, kept: usize, more: &[Step<G>]) -> Seen {
        let (steps, before, after) = (self.timeline.steps(), self.state(), self.timeline.state_after(kept, more));
        let differs = |heroes: &[CombatantId]| before.seat_view(heroes) != after.seat_view(heroes);
        if seen_lines(steps.iter(), &[]) != seen_lines(steps[..kept].iter().chain(more), &[]) || differs(&[]) {
            return Seen::Everyone;
        }
        let heroes = after.heroes().into_iter().map(|hero| hero.id);
        Seen::Only(heroes.filter(|hero| differs(std::slice::from_ref(hero))).collect())
    }
}

fn replacement<G: Game>(json: &Value) -> Result<G::Command, Refusal> {
    match AnyCommand::<G>::read(json)? {
        AnyCommand::Game(command) if G::strikes_out(&command).is_none() && !G::opens_fight(&command) => Ok(command),
        _ => Err(Refusal::invalid("an amend cannot put in a command that changes the past or starts a new fight")),
    }
}
