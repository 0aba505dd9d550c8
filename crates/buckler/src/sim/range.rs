//! How far the answer moves with what had to be assumed: the monsters' tactics, and how many an area catches.

use serde::{Serialize, Serializer};

use super::play::{MONSTERS, PARTY};
use super::report::{Chance, Chances};
use super::{Plan, Report, Runner, Setup, Unplayable};
use crate::games::fifth::{Simulation, Tactics};
use crate::odds::percent;

/// The most fights for each other assumption. Their dice are then good to a point and a half.
pub const SIDE_FIGHTS: u64 = 5_000;

#[derive(Debug, Serialize)]
pub struct Range {
    #[serde(serialize_with = "by_name")]
    pub by_tactics: Vec<(Tactics, Chances)>,
    pub by_areas: Vec<AreaCase>,
    #[serde(skip)]
    own_tactics: Tactics,
}

#[derive(Debug, Serialize)]
pub struct AreaCase {
    /// Whose areas they are: `party` or `monsters`.
    pub of: &'static str,
    pub targets: usize,
    #[serde(flatten)]
    pub chances: Chances,
}

fn by_name<S: Serializer>(all: &[(Tactics, Chances)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(all.iter().map(|(tactics, chances)| (tactics.name(), chances)))
}

impl Range {
    /// `own` is the answer under the fight's own assumptions.
    pub fn new(setup: &Setup, plan: &Plan, own: &Report, fights: u64, runner: &Runner) -> Result<Self, Unplayable> {
        let assumed = setup.simulation;
        let under = |simulation: Simulation| {
            if simulation == assumed {
                return Ok(own.chances);
            }
            let plan = Plan::new(&Setup { simulation, ..setup.clone() })?;
            Ok(Chances::new(&runner.run(&plan, 0..fights.min(SIDE_FIGHTS))))
        };
        let mut range = Self { by_tactics: Vec::new(), by_areas: Vec::new(), own_tactics: assumed.monster_tactics };
        for monster_tactics in Tactics::ALL {
            range.by_tactics.push((monster_tactics, under(Simulation { monster_tactics, ..assumed })?));
        }
        for (team, of) in [(MONSTERS, "monsters"), (PARTY, "party")] {
            let foes = plan.fights().iter().map(|it| it.lineup.teams[1 - team].len()).max().unwrap_or(1);
            let Some(usual) = plan.lineup.widest_area(team).map(|widest| widest.min(foes)) else { continue };
            for targets in [usual.div_ceil(2), foes.min(usual * 2)].into_iter().filter(|targets| *targets != usual) {
                let chances = under(match team {
                    PARTY => Simulation { party_area_targets: Some(targets), ..assumed },
                    _ => Simulation { monster_area_targets: Some(targets), ..assumed },
                })?;
                range.by_areas.push(AreaCase { of, targets, chances });
            }
        }
        Ok(range)
    }

    /// Takes in a better answer under the fight's own assumptions.
    pub fn refine(&mut self, own: &Report) {
        self.by_tactics.iter_mut().filter(|it| it.0 == self.own_tactics).for_each(|it| it.1 = own.chances);
    }

    /// Each case, in words.
    pub fn rows(&self) -> impl Iterator<Item = (String, &Chances)> {
        let tactics = self.by_tactics.iter().map(|(tactics, chances)| {
            let own = if *tactics == self.own_tactics { " (as set)" } else { "" };
            (format!("Monsters attack {}{own}", tactics.whom(false)), chances)
        });
        tactics.chain(self.by_areas.iter().map(|AreaCase { of, targets, chances }| {
            let whose = if *of == "party" { "The party's" } else { "Monsters'" };
            (format!("{whose} areas catch {targets}"), chances)
        }))
    }

    /// The lowest and the highest that a chance comes to.
    pub fn span(&self, of: impl Fn(&Chances) -> f64) -> (f64, f64) {
        self.rows().map(|(_, it)| of(it)).fold((1.0, 0.0), |(low, high), it| (it.min(low), it.max(high)))
    }
}

/// The one sentence that a report opens with.
pub fn summary(report: &Report, range: Option<&Range>) -> String {
    let Chances { party_wins, anyone_down, anyone_dies, wipe, draw, .. } = report.chances;
    let what = if report.stages.is_empty() { "fight" } else { "day" };
    let verdict = match () {
        _ if draw > 0.5 => return format!("Neither side can finish this {what}: it is a draw {}.", how_often(draw)),
        _ if party_wins < 0.5 => format!("The party will probably lose this {what}"),
        _ if wipe >= 0.05 => format!("This {what} could kill them all"),
        _ if anyone_dies >= 0.05 => format!("The party should win this {what}, but it could cost a life"),
        _ if anyone_down >= 0.25 => format!("The party should win this {what}, with a scare"),
        _ => format!("The party should win this {what} with ease"),
    };
    let doubt = range.and_then(|range| {
        let (low, high) = range.span(|it| it.wipe);
        let areas = if range.by_areas.is_empty() { "" } else { " and how many an area catches" };
        let is_more_than_luck = high - low >= 0.03;
        let [low, high] = [low, high].map(|end| percent((end * 100.0).round() / 100.0));
        is_more_than_luck.then(|| format!(" ({low} to {high}, depending on whom the monsters attack{areas})"))
    });
    let (drops, wiped) = (how_often(anyone_down), how_often(wipe));
    format!("{verdict}: someone drops {drops}, and the party is wiped out {wiped}{}.", doubt.unwrap_or_default())
}

/// No finer than the assumptions can bear.
fn how_often(chance: f64) -> String {
    match chance {
        ..0.005 => "almost never".into(),
        0.995.. => "almost always".into(),
        _ => format!("{:.0}% of the time", chance * 100.0),
    }
}

impl Chances {
    /// The chances that lead every report, each with its name.
    pub fn headlines(&self) -> [(&'static str, Chance); 4] {
        let it = &self.intervals;
        [
            ("Party wins", it.party_wins),
            ("Someone drops", it.anyone_down),
            ("Someone dies", it.anyone_dies),
            ("Wipe", it.wipe),
        ]
    }
}
