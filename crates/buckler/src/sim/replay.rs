//! One fight played again, and told line by line.

use std::str::FromStr;

use buckler_rules::d20::{AttackOutcome, Life, SaveOutcome, Vitals};
use serde::Serialize;

use super::{
    Plan, Tally,
    bout::{Bout, Chronicle, Ending, Note, Outcome, Throw},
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
        let mut bout = Bout::new(plan, Chronicle::default());
        let ending = bout.play(seed, number);
        let mut teller = Teller { plan, ending, log: Vec::new(), aside: false };
        bout.into_witness().notes.into_iter().for_each(|(note, _)| teller.tell(note));
        Self { number: number + 1, outcome: ending.outcome, rounds: ending.rounds, log: teller.log }
    }
}

fn typical(plan: &Plan, seed: u64, tally: &Tally) -> u64 {
    let mut bout = Bout::new(plan, ());
    let mut fights: Vec<_> =
        (0..tally.fights.min(CANDIDATES)).map(|number| (number, bout.play(seed, number))).collect();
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

struct Teller<'p> {
    plan: &'p Plan,
    ending: Ending,
    log: Vec<Passage>,
    /// The last line was about something else, so damage starts a new one.
    aside: bool,
}

impl Teller<'_> {
    fn tell(&mut self, note: Note) {
        let plan = self.plan;
        let name = |who| plan.name(who);
        if self.aside && matches!(note, Note::Hurt { .. }) {
            self.line(String::new());
        }
        match note {
            Note::Initiative { who, total } => {
                if self.log.is_empty() {
                    self.head("Initiative".into());
                }
                self.more(format!("{} {total}.", name(who)));
            }
            Note::Turn(who) if self.log.len() == 1 && self.log[0].lines.is_empty() => {
                self.line(format!("It is {}'s turn.", name(who)))
            }
            Note::Round(round) => self.head(format!("Round {round}")),
            Note::Recharge { who, name: what, back: true } => self.line(format!("{}'s {what} recharges.", name(who))),
            Note::Uses { who, what }
                if what.is_hostile() && what.action.bonus.is_none() || what.heals() || what.action.slot.is_some() =>
            {
                let verb = if what.action.spell && !what.again { "casts" } else { "uses" };
                let level = at_level(what.action.slot);
                self.line(format!("{} {verb} {}{level}.", name(who), what.action.name));
            }
            Note::Attack { by, at, what, throw, outcome, pack_tactics } => {
                let pack = if pack_tactics { " and Pack Tactics" } else { "" };
                let (sum, with) = (sum(throw, throw.holder != by, "defense"), &what.action.name);
                self.line(format!("{} attacks {} with {with}{pack}: {} {sum}.", name(by), name(at), verdict(outcome)));
            }
            Note::Reacts { who, with, outcome } => {
                self.more(format!("{} uses {}: {}.", name(who), with.title(), verdict(outcome)))
            }
            Note::Rider { name, slot } => self.more(format!("With {name}{}.", at_level(slot))),
            Note::Save { who, against, throw, outcome } => {
                let verb = match outcome {
                    SaveOutcome::CriticalHit => "critically fails to resist",
                    SaveOutcome::Landed => "fails to resist",
                    SaveOutcome::Resisted => "resists",
                    SaveOutcome::CriticalFail => "wholly escapes",
                };
                let sum = throw.map_or("(no roll)".into(), |throw| sum(throw, throw.holder != who, "saving attack"));
                self.line(format!("{} {verb} {against} {sum}.", name(who)));
            }
            Note::LegendaryResistance(who) => self.more(format!("{} uses Legendary Resistance.", name(who))),
            Note::Hurt { who, amount, now } => self.more(format!("{} takes {amount} {}.", name(who), hp(now))),
            Note::Healed { who, amount, now } => self.more(format!("{} regains {amount} {}.", name(who), hp(now))),
            Note::Regenerates { who, amount, now } => {
                self.line(format!("{} regenerates {amount} {}.", name(who), hp(now)))
            }
            Note::Falls { who, now } => {
                self.more(format!("{} {}.", name(who), if now.life == Life::Dead { "dies" } else { "falls" }))
            }
            Note::Stands { who, now } => self.more(format!("{} stays up {}.", name(who), hp(now))),
            Note::DeathSave { who, face, now } => {
                let result = match now.life {
                    Life::Up => "back up with 1 HP".into(),
                    Life::Dying => format!("{} passed, {} failed", now.successes, now.failures),
                    life => life.to_string(),
                };
                self.line(format!("{} rolls {face} on a death save: {result}.", name(who)));
            }
            Note::Suffers { who, conditions } => {
                let conditions: Vec<_> = conditions.iter().map(|condition| condition.name()).collect();
                self.more(format!("{} is {}.", name(who), conditions.join(" and ")));
            }
            Note::Ends { who, name: what, by_hand: true } => self.line(format!("{} recovers: {what} ends.", name(who))),
            Note::Ends { who, name: what, .. } => self.line(format!("{}: {what} ends.", name(who))),
            Note::Over => self.head(match self.ending {
                Ending { outcome: Outcome::Win, hp_left, .. } => format!("The party wins, with {hp_left} HP left"),
                Ending { outcome: Outcome::Wipe, .. } => "The party is wiped out".into(),
                Ending { rounds, .. } => format!("A draw, after {rounds} rounds"),
            }),
            _ => return,
        }
        self.aside = matches!(note, Note::Save { .. } | Note::Ends { .. });
    }

    fn head(&mut self, heading: String) {
        self.log.push(Passage { heading, lines: Vec::new() });
    }

    fn line(&mut self, line: String) {
        self.log.last_mut().into_iter().for_each(|passage| passage.lines.push(line.clone()));
    }

    /// Goes on with the last line.
    fn more(&mut self, sentence: String) {
        match self.log.last_mut().and_then(|passage| passage.lines.last_mut()) {
            Some(line) => *line = format!("{line} {sentence}").trim_start().to_owned(),
            None => self.line(sentence),
        }
    }
}

fn verdict(outcome: AttackOutcome) -> &'static str {
    match outcome {
        AttackOutcome::CriticalHit => "a critical hit",
        AttackOutcome::Hit => "a hit",
        AttackOutcome::Avoided | AttackOutcome::CriticalDefense => "a miss",
    }
}

fn sum(Throw { face, total, dc, .. }: Throw, inverted: bool, inverted_name: &str) -> String {
    let natural = if face == 1 || face == 20 { format!(", natural {face}") } else { String::new() };
    let name = if inverted { format!("{inverted_name} ") } else { String::new() };
    format!("({name}{total} vs {dc}{natural})")
}

fn at_level(slot: Option<u8>) -> String {
    slot.map(|level| format!(" at level {level}")).unwrap_or_default()
}

fn hp(now: Vitals) -> String {
    format!("({}/{} HP)", now.hp, now.max_hp)
}
