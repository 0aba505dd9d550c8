//! How many of one monster keep the chance of a wipe under a limit.

use serde::Serialize;

use super::{Chance, Plan, Runner, Setup, Tally, Unplayable, report::Chances};
use crate::{odds::percent, table::MAX_COMBATANTS};

const FIRST_LOOK: u64 = 500;

#[derive(Debug, Serialize)]
pub struct Tuning {
    pub monster: String,
    pub max_wipe: f64,
    /// The most that were found to keep under it. 0 if even one is too many.
    pub count: usize,
    /// Each count that was tried, from the lowest.
    pub trials: Vec<Trial>,
}

#[derive(Debug, Serialize)]
pub struct Trial {
    pub count: usize,
    pub fights: u64,
    pub wipe: Chance,
    pub anyone_dies: Chance,
}

impl Tuning {
    /// Doubles the count until it is too many, and then halves the gap. No count gets more than `fights` fights.
    pub fn search(
        setup: &Setup,
        monster: &str,
        max_wipe: f64,
        fights: u64,
        runner: &Runner,
    ) -> Result<Self, Unplayable> {
        let monster = setup.monster_called(monster)?;
        let room = MAX_COMBATANTS - setup.with_count(&monster, 0).cast.len();
        let (mut safe, mut too_many, mut trials) = (0, room + 1, Vec::new());
        while too_many - safe > 1 {
            let count = if too_many > room { (safe * 2).clamp(1, room) } else { safe.midpoint(too_many) };
            let Chances { fights, intervals, .. } =
                wipes(&Plan::new(&setup.with_count(&monster, count))?, max_wipe, fights, runner);
            let trial = Trial { count, fights, wipe: intervals.wipe, anyone_dies: intervals.anyone_dies };
            if runner.is_stopped() {
                break;
            }
            *(if trial.wipe.chance < max_wipe { &mut safe } else { &mut too_many }) = count;
            trials.push(trial);
        }
        trials.sort_by_key(|trial| trial.count);
        Ok(Self { monster, max_wipe, count: safe, trials })
    }

    /// The answer, as a sentence.
    pub fn verdict(&self) -> String {
        let (monster, limit) = (&self.monster, percent(self.max_wipe));
        let next = self.trials.iter().find(|trial| trial.count == self.count + 1).map(|trial| trial.wipe.percent());
        match (self.count, next) {
            (0, Some(wipe)) => {
                format!("Even one {monster} makes the chance of a wipe {wipe}, which is not under {limit}.")
            }
            (0, None) => "It was stopped before the first answer.".into(),
            (count, Some(wipe)) => {
                format!("{monster} ×{count} keeps the chance of a wipe under {limit}. One more makes it {wipe}.")
            }
            (count, None) => {
                format!("{monster} ×{count} keeps the chance of a wipe under {limit}. More were not settled.")
            }
        }
    }
}

/// Plays until the chance of a wipe is more than the whole width of its interval from the limit, or for `most` fights.
pub(super) fn wipes(plan: &Plan, max_wipe: f64, most: u64, runner: &Runner) -> Chances {
    let mut tally = Tally::new(plan);
    loop {
        tally.add(&runner.run(plan, tally.fights..(tally.fights * 4).max(FIRST_LOOK).min(most)));
        let chances = Chances::new(&tally);
        let wipe = chances.intervals.wipe;
        if (wipe.chance - max_wipe).abs() > wipe.high - wipe.low || tally.fights == most || runner.is_stopped() {
            return chances;
        }
    }
}
