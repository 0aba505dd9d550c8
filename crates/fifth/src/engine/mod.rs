//! The one engine. It plays steps and meets needs, and a [`Driver`] answers them.
//!
//! Work is a tree of plain values. Running a [`Task`] takes it as far as the driver's answers go. A part that must wait
//! is kept by its parent, whose other parts go on, and running the task again resumes it. What waits holds only what
//! was declared and rolled: every sum is worked out anew from the fight as it then stands. A driver that never waits
//! has `Infallible` as its [`Driver::Wait`], so that all of this compiles down to plain calls.
//!
//! Most rolls are quiet: no modifier or trigger can bear on them. The functions that take `QUIET` are compiled a second
//! time for those. It may only skip a search that is known to find nothing, so that each rule is still written once.

mod area;
mod attack;
mod breakdown;
mod costs;
mod creature;
mod d20;
mod dispel;
mod driver;
mod effects;
mod escape;
mod event;
mod exhaustion;
mod facts;
mod fight;
mod formula;
mod grants;
mod hit;
mod initiative;
mod modifiers;
mod predicates;
mod profile;
mod rest;
mod rulebook;
mod scores;
mod steps;
mod task;
mod triggers;
mod turn;
mod wound;
mod zone;

pub use area::{Area, Caught};
pub use attack::Attack;
pub use breakdown::{Adjustment, Breakdown, OtherDice, Outcome, Reason, Why};
pub use costs::{Obstacle, Price};
pub use creature::{Concentration, Creature, Effect, Moment, OwnForm, Side, Timer, Who};
pub use d20::{Added, D20, Faces, How, OwnTerms, Purpose, Test, Thrown, Unrolled};
pub use driver::{Cause, ChoiceNeed, D20Need, DiceFor, DiceNeed, Driver, Note, Reply, Ruling};
pub use event::{Circumstances, Event, Frame, Nature, Offer, Response, Scope};
pub use fight::Fight;
pub use formula::Formula;
pub use initiative::Initiative;
pub use modifiers::Allowance;
pub use profile::{Known, Pool, Profile};
pub use rulebook::{AbilityId, Kept, Origin, ProfileId, Provenance, Rulebook, Settings};
pub use steps::{Run, Target, Waiting};
pub use task::{Declaration, Saving, Task, Use};
pub use triggers::DEEPEST;
pub use turn::Turn;
pub use wound::{Mitigation, Wound};

/// A fight, and whoever answers for the people in it.
pub struct Engine<'a, 'r, D> {
    pub fight: &'a mut Fight<'r>,
    pub driver: &'a mut D,
}

/// Done, or waiting for the driver.
pub type Poll<D> = Result<(), <D as Driver>::Wait>;

impl<'a, 'r, D: Driver> Engine<'a, 'r, D> {
    #[inline]
    pub fn new(fight: &'a mut Fight<'r>, driver: &'a mut D) -> Self {
        Self { fight, driver }
    }

    #[inline(always)]
    fn note(&mut self, note: Note) {
        self.driver.note(self.fight, note);
    }

    /// Does some work under a cause, by which the driver knows its dice and choices.
    #[inline(always)]
    fn under<T>(&mut self, cause: Cause, work: impl FnOnce(&mut Self) -> T) -> T {
        self.driver.enter(self.fight, cause);
        let result = work(self);
        self.driver.leave();
        result
    }
}
