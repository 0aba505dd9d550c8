//! One fight played again, and told line by line.

use std::str::FromStr;

use serde::Serialize;

use super::{
    Plan, Tally,
    narrator::Narrator,
    play::{Ending, Outcome},
};

/// How many fights are looked through for a typical one.
const CANDIDATES: u64 = 200;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Which {
    /// It has the commonest outcome, and is nearest the middle in rounds and HP left.
    Typical,
    /// A wipe if there was one, with the most deaths and drops.
    Worst,
    /// Counted from 1.
    Number(u64),
}

#[derive(Debug, thiserror::Error)]
#[error("give typical, worst, or a fight's number from 1")]
pub struct WhichError;

impl FromStr for Which {
    type Err = WhichError;

    fn from_str(typed: &str) -> Result<Self, WhichError> {
        match typed.trim().to_lowercase().as_str() {
            "typical" => Ok(Self::Typical),
            "worst" => Ok(Self::Worst),
            number => number.parse().ok().filter(|number| *number > 0).map(Self::Number).ok_or(WhichError),
        }
    }
}

#[derive(Debug, Serialize)]
pub struct Replay {
    /// Counted from 1.
    pub number: u64,
    pub outcome: Outcome,
    pub rounds: u32,
    pub log: Vec<Passage>,
}

/// The initiative, a round, or the end.
#[derive(Debug, Serialize)]
pub struct Passage {
    pub heading: String,
    pub lines: Vec<String>,
}

impl Replay {
    pub fn new(plan: &Plan, seed: u64, tally: &Tally, which: Which) -> Self {
        let number = match which {
            Which::Typical => typical(plan, seed, tally),
            Which::Worst => tally.worst.map_or(0, |(_, number)| number.0),
            Which::Number(number) => number - 1,
        };
        let mut day = plan.day(Narrator::new);
        let ending = day.play(seed, number);
        let log = day.fights.into_iter().flat_map(|fight| fight.into_observer().log).collect();
        Self { number: number + 1, outcome: ending.outcome, rounds: ending.rounds, log }
    }
}

fn typical(plan: &Plan, seed: u64, tally: &Tally) -> u64 {
    let mut day = plan.day(|_| ());
    let mut fights: Vec<_> = (0..tally.fights.min(CANDIDATES)).map(|number| (number, day.play(seed, number))).collect();
    let commonest = fights.iter().map(|(_, ending)| ending.outcome).max_by_key(|it| tally.outcomes[*it as usize]);
    fights.retain(|(_, ending)| Some(ending.outcome) == commonest);
    let median = |of: fn(&Ending) -> i64| {
        let mut all: Vec<_> = fights.iter().map(|(_, ending)| of(ending)).collect();
        all.sort_unstable();
        all.get(all.len() / 2).copied().unwrap_or(0)
    };
    let (rounds, hp_left) = (median(|ending| ending.rounds.into()), median(|ending| ending.hp_left));
    let oddness = |ending: &Ending| (rounds.abs_diff(ending.rounds.into()), hp_left.abs_diff(ending.hp_left));
    fights.iter().min_by_key(|(_, ending)| oddness(ending)).map_or(0, |(number, _)| *number)
}
