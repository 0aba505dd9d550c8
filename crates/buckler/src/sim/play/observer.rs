//! How a fight can be watched, at no cost to the fights that are not.

use buckler_fifth::engine::{Declaration, DiceFor, Fight, Note, Who};
use buckler_rules::d20::Conditions;

use super::Ending;

pub trait Observer {
    /// A die has been rolled for the next thing that is reported.
    #[inline(always)]
    fn face(&mut self, _face: u32) {}

    /// What the engine has done.
    #[inline(always)]
    fn note(&mut self, _fight: &Fight, _note: Note) {}

    /// What the simulator has done in the place of the GM or a player.
    #[inline(always)]
    fn progress(&mut self, _fight: &Fight, _progress: Progress) {}
}

impl Observer for () {}

#[derive(Clone, Copy)]
#[cfg_attr(not(test), expect(dead_code, reason = "only the test against the table reads all of it"))]
pub enum Progress<'a> {
    Initiative {
        who: Who,
        total: i32,
    },
    Round(u32),
    Turn(Who),
    /// All that is left of the turn is the engine's.
    TurnEnds,
    Uses(&'a Declaration<'a>),
    /// The d20 that this creature holds has been rolled.
    D20(Who),
    /// Any other dice have been.
    Dice(DiceFor<'a>),
    /// This creature takes none of its offers.
    Passed(Who),
    /// Conditions are about to be ended, where the rules leave that to the table.
    Recovers {
        who: Who,
        conditions: Conditions,
    },
    /// The party has come from another fight.
    Between {
        rests: bool,
    },
    /// It no longer keeps anything back.
    AllIn,
    /// The fight is decided. Only the death saves after a wipe follow.
    Over(Ending),
}
