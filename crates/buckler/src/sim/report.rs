//! A tally in figures. Its keys are those of `buckler simulate --json`.

use buckler_fifth::language::Refill;
use serde::Serialize;

use super::{
    Plan, Tally,
    difficulty::Difficulty,
    play::{MONSTERS, Outcome, PARTY},
    setup::Member,
    tally::{HP_BANDS, Share},
};
use crate::games::fifth::Side;
use crate::odds::percent;

/// The share of fights in which something happened, and its 95% interval.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Chance {
    pub chance: f64,
    pub low: f64,
    pub high: f64,
}

impl Chance {
    /// By Wilson's interval, which holds near 0 and 1, where a GM looks hardest.
    pub(super) fn of(times: u64, fights: u64) -> Self {
        const Z: f64 = 1.959_964;
        if fights == 0 {
            return Self { chance: 0.0, low: 0.0, high: 1.0 };
        }
        let (n, chance) = (fights as f64, times as f64 / fights as f64);
        let (middle, scale) = (chance + Z * Z / (2.0 * n), 1.0 + Z * Z / n);
        let reach = Z * (chance * (1.0 - chance) / n + Z * Z / (4.0 * n * n)).sqrt();
        let low = if times == 0 { 0.0 } else { (middle - reach) / scale };
        Self { chance, low, high: if times == fights { 1.0 } else { (middle + reach) / scale } }
    }

    pub fn percent(&self) -> String {
        percent(self.chance)
    }

    /// How far it lies from `other`, in percentage points: `+4.2`.
    pub fn shift_from(&self, other: Self) -> String {
        match (self.chance - other.chance) * 100.0 {
            points if points.abs() < 0.05 => "±0".into(),
            points => format!("{points:+.1}").replace('-', "−"),
        }
    }

    /// Such as `71.3–71.9%`.
    pub fn interval(&self) -> String {
        let places = if self.high - self.low < 0.002 { 2 } else { 1 };
        let scale = 10_f64.powi(places);
        let (low, high) = ((self.low * 100.0 * scale).floor() / scale, (self.high * 100.0 * scale).ceil() / scale);
        format!("{low}–{high}%")
    }
}

#[derive(Debug, Clone, Copy, Serialize)]
pub struct Chances {
    pub fights: u64,
    pub party_wins: f64,
    pub anyone_down: f64,
    pub anyone_dies: f64,
    pub wipe: f64,
    pub draw: f64,
    pub intervals: Intervals,
    pub mean_rounds: f64,
}

#[derive(Debug, Serialize)]
pub struct Report {
    #[serde(flatten)]
    pub chances: Chances,
    /// The share of the heroes' HP.
    pub mean_hp_left: f64,
    /// The chance of ending in each round, from the first to the last in which any did.
    pub rounds: Vec<f64>,
    /// The chance that the heroes end with no HP, and then with up to each tenth of them.
    pub hp_left: [f64; HP_BANDS],
    /// Each hero, and each kind of ally and monster.
    pub combatants: Vec<Row>,
    /// Why fights were drawn, if any were.
    pub explanation: Option<String>,
    pub assumptions: Vec<String>,
    pub not_modelled: Vec<Gap>,
    pub difficulty: Difficulty,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub stages: Vec<Stage>,
}

/// One of a day's fights, among the days that reach it.
#[derive(Debug, Serialize)]
pub struct Stage {
    pub title: String,
    /// The share of days that do.
    pub reached: f64,
    #[serde(flatten)]
    pub report: Report,
    pub left: Vec<Left>,
}

/// What a hero has after a fight, on average.
#[derive(Debug, Serialize)]
pub struct Left {
    pub who: String,
    /// `HP` comes first.
    pub resources: Vec<Resource>,
}

#[derive(Debug, Serialize)]
pub struct Resource {
    pub name: String,
    pub left: f64,
    pub most: i32,
}

#[derive(Debug, Clone, Copy, Serialize)]
pub struct Intervals {
    pub party_wins: Chance,
    pub anyone_down: Chance,
    pub anyone_dies: Chance,
    pub wipe: Chance,
    pub draw: Chance,
}

#[derive(Debug, Serialize)]
pub struct Row {
    pub name: String,
    pub side: Side,
    pub count: u64,
    /// For a hero.
    pub down: Option<Chance>,
    pub dies: Option<Chance>,
    /// The HP in an average fight, for all `count` together.
    pub dealt: f64,
    pub taken: f64,
    /// The figures that a hero's sheet lacks, as they were taken to be.
    pub assumed: Vec<String>,
}

#[derive(Debug, PartialEq, Serialize)]
pub struct Gap {
    pub who: String,
    pub what: Vec<String>,
}

impl Row {
    /// Such as `Orc ×6`.
    pub fn label(&self) -> String {
        if self.count == 1 { self.name.clone() } else { format!("{} ×{}", self.name, self.count) }
    }
}

impl Gap {
    pub fn line(&self) -> String {
        format!("{}: {}", self.who, self.what.join(", "))
    }
}

impl Left {
    /// Such as `HP 31/44, Second Wind 0.4/1`.
    pub fn listed(&self) -> String {
        let one = |(place, Resource { name, left, most }): (usize, &Resource)| {
            format!("{name} {}/{most}", if place == 0 { left.round() } else { (left * 10.0).round() / 10.0 })
        };
        self.resources.iter().enumerate().map(one).collect::<Vec<_>>().join(", ")
    }
}

impl Stage {
    fn new(plan: &Plan, tally: &Tally, days: u64) -> Self {
        let mut means = tally.left.iter().map(|sum| tally.mean(*sum));
        let left = plan.heroes().map(|hero| {
            let pools = plan.lineup.rulebook.profile(hero.who.profile).pools.iter();
            let (hp, pools) = (means.next().unwrap_or(0.0), pools.zip(&mut means));
            let lasting = pools.filter(|(pool, _)| pool.refill != Refill::EachTurn);
            let resources = [Resource { name: "HP".into(), left: hp, most: hero.who.vitals.max_hp }]
                .into_iter()
                .chain(lasting.map(|(pool, left)| Resource { name: pool.name.clone(), left, most: pool.most.into() }));
            Left { who: hero.who.name.clone(), resources: resources.collect() }
        });
        let (title, reached) = (plan.title.clone(), tally.fights as f64 / days as f64);
        Self { title, reached, report: Report::new(plan, tally), left: left.collect() }
    }
}

impl Tally {
    /// 0 for a fight that no day reached.
    fn mean(&self, sum: u64) -> f64 {
        sum as f64 / self.fights.max(1) as f64
    }
}

impl Chances {
    pub fn new(tally: &Tally) -> Self {
        let chance = |times| Chance::of(times, tally.fights);
        let [party_wins, draw, wipe] =
            [Outcome::Win, Outcome::Draw, Outcome::Wipe].map(|it| chance(tally.outcomes[it as usize]));
        let (anyone_down, anyone_dies) = (chance(tally.anyone_down), chance(tally.anyone_dies));
        Self {
            fights: tally.fights,
            party_wins: party_wins.chance,
            anyone_down: anyone_down.chance,
            anyone_dies: anyone_dies.chance,
            wipe: wipe.chance,
            draw: draw.chance,
            intervals: Intervals { party_wins, anyone_down, anyone_dies, wipe, draw },
            mean_rounds: tally.mean(tally.rounds.iter().zip(1..).map(|(count, round)| count * round).sum()),
        }
    }
}

impl Report {
    pub fn new(plan: &Plan, tally: &Tally) -> Self {
        let (chances, share) = (Chances::new(tally), |times| tally.mean(times));
        let draw = chances.intervals.draw;
        let last_round = tally.rounds.iter().rposition(|count| *count > 0).unwrap_or(0);
        Self {
            chances,
            mean_hp_left: tally.hp_left as f64 / tally.full_hp as f64 / tally.fights.max(1) as f64,
            rounds: tally.rounds[..=last_round].iter().copied().map(share).collect(),
            hp_left: tally.hp_bands.map(share),
            combatants: rows(plan, tally),
            explanation: (draw.chance > 0.0).then(|| explain_draws(plan, draw)),
            assumptions: plan.assumptions(),
            not_modelled: plan.not_modelled(),
            difficulty: Difficulty::of(plan),
            stages: plan
                .stages
                .iter()
                .zip(&tally.stages)
                .map(|(plan, it)| Stage::new(plan, it, tally.fights))
                .collect(),
        }
    }

    pub fn by_the_book(&self) -> String {
        self.difficulty.sentence(!self.stages.is_empty())
    }

    /// Such as `100,000 fights`.
    pub fn played(&self) -> String {
        format!("{} {}", grouped(self.chances.fights), if self.stages.is_empty() { "fights" } else { "days" })
    }

    /// At most `most` bars. The last takes in the thin tail.
    pub fn round_bars(&self, most: usize) -> Vec<(String, f64)> {
        let tail = |from: usize| self.rounds[from..].iter().sum::<f64>();
        let first = self.rounds.iter().position(|chance| *chance > 0.0).unwrap_or(0);
        let last = (first..self.rounds.len()).rfind(|round| tail(*round) >= 0.002).unwrap_or(first);
        let width = (last - first) / most + 1;
        let bar = |from: usize| match from + width {
            end if end > last && from + 1 < self.rounds.len() => (format!("{}+", from + 1), tail(from)),
            end if end > last || width == 1 => ((from + 1).to_string(), self.rounds[from]),
            end => (format!("{}–{end}", from + 1), self.rounds[from..end].iter().sum()),
        };
        (first..=last).step_by(width).map(bar).collect()
    }

    pub fn hp_bars(&self) -> Vec<(String, f64)> {
        let label = |band: usize| if band == 0 { "none".into() } else { format!("≤{}%", band * 10) };
        self.hp_left.iter().enumerate().map(|(band, chance)| (label(band), *chance)).collect()
    }
}

fn rows(plan: &Plan, tally: &Tally) -> Vec<Row> {
    let row = |first: &Member| {
        let (mut count, mut sum, side) = (0, Share::default(), first.who.side);
        for (_, share) in plan.cast.iter().zip(&tally.each).filter(|(member, _)| member.is_kin_of(first)) {
            count += 1;
            sum.add(*share);
        }
        let risk = |times| (side == Side::Hero).then(|| Chance::of(times, tally.fights * count));
        let (dealt, taken, assumed) = (tally.mean(sum.dealt), tally.mean(sum.taken), plan.assumed_of(first));
        Row {
            name: first.kind().into(),
            side,
            count,
            down: risk(sum.down),
            dies: risk(sum.dies),
            dealt,
            taken,
            assumed,
        }
    };
    plan.kinds().map(row).collect()
}

fn explain_draws(plan: &Plan, draw: Chance) -> String {
    let cause = match (plan.lineup.can_hurt[PARTY], plan.lineup.can_hurt[MONSTERS]) {
        (false, false) => "No one in this fight can be hurt: check the attacks and the immunities.",
        (false, true) => "The party has no way to hurt these monsters: check its attacks and their immunities.",
        _ => "To play them out, raise round_limit under [simulation].",
    };
    let limit = plan.lineup.round_limit;
    format!("{} of fights were stopped after {limit} rounds, and count as draws. {cause}", draw.percent())
}

/// Such as `100,000`.
pub fn grouped(number: u64) -> String {
    if number < 1000 { number.to_string() } else { format!("{},{:03}", grouped(number / 1000), number % 1000) }
}
