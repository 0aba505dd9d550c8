//! The book's own measure of a fight: its monsters' XP, against what the heroes' levels allow.

use buckler_rules::d20::Edition;
use buckler_statblock::Challenge;
use serde::Serialize;

use super::{Plan, grouped};

/// By challenge rating, from 0.
const XP: [u64; 31] = [
    10, 200, 450, 700, 1_100, 1_800, 2_300, 2_900, 3_900, 5_000, 5_900, 7_200, 8_400, 10_000, 11_500, 13_000, 15_000,
    18_000, 20_000, 22_000, 25_000, 33_000, 41_000, 50_000, 62_000, 75_000, 90_000, 105_000, 120_000, 135_000, 155_000,
];

/// 2014: the XP for each hero, by level, from which a fight has each label.
#[rustfmt::skip]
const THRESHOLDS: [(&str, [u64; 20]); 4] = [
    ("easy", [25, 50, 75, 125, 250, 300, 350, 450, 550, 600, 800, 1000, 1100, 1250, 1400, 1600, 2000, 2100, 2400, 2800]),
    ("medium", [50, 100, 150, 250, 500, 600, 750, 900, 1100, 1200, 1600, 2000, 2200, 2500, 2800, 3200, 3900, 4200, 4900, 5700]),
    ("hard", [75, 150, 225, 375, 750, 900, 1100, 1400, 1600, 1900, 2400, 3000, 3400, 3800, 4300, 4800, 5900, 6300, 7300, 8500]),
    ("deadly", [100, 200, 400, 500, 1100, 1400, 1700, 2100, 2400, 2800, 3600, 4500, 5100, 5700, 6400, 7200, 8800, 9500, 10900, 12700]),
];

/// 2014: what the XP are multiplied by, in halves, as the monsters come to each number in [`CROWDS`].
/// A small party moves one place up, and a large one down.
const MULTIPLIERS: [u64; 8] = [1, 2, 3, 4, 5, 6, 8, 10];
const CROWDS: [usize; 6] = [1, 2, 3, 7, 11, 15];

/// 2024: the most XP for each hero, by level, that a fight with each label has.
#[rustfmt::skip]
const BUDGETS: [(&str, [u64; 20]); 3] = [
    ("low", [50, 100, 150, 250, 500, 600, 750, 1000, 1300, 1600, 1900, 2200, 2600, 2900, 3300, 3800, 4500, 5000, 5500, 6400]),
    ("moderate", [75, 150, 225, 375, 750, 1000, 1300, 1700, 2000, 2300, 2900, 3700, 4200, 4900, 5400, 6100, 7200, 8700, 10700, 13200]),
    ("high", [100, 200, 400, 500, 1100, 1400, 1700, 2100, 2600, 3100, 4100, 4700, 5400, 6200, 7800, 9800, 11700, 14200, 17200, 22000]),
];

#[derive(Debug, Serialize)]
pub struct Difficulty {
    /// The monsters' plain sum.
    pub xp: u64,
    /// For a day, its hardest fight's.
    pub label: &'static str,
    /// What the label goes by. In 2014 it grows with the number of monsters.
    pub adjusted_xp: u64,
    pub edition: Edition,
    /// How many monsters have no challenge rating, and so count for nothing.
    pub unrated: usize,
}

impl Difficulty {
    pub fn of(plan: &Plan) -> Self {
        let Some(hardest) = plan.stages.iter().map(Self::of).max_by_key(|it| it.adjusted_xp) else {
            return Self::of_fight(plan);
        };
        let Self { xp, unrated, .. } = Self::of_fight(plan);
        Self { xp, unrated, ..hardest }
    }

    fn of_fight(plan: &Plan) -> Self {
        let monsters = plan.cast.iter().filter(|member| member.is_monster());
        let rated: Vec<_> = monsters.clone().filter_map(|it| it.stat_block.as_ref()?.challenge).map(xp_of).collect();
        let heroes = plan.cast.iter().filter(|member| member.who.is_hero());
        let levels: Vec<_> = heroes.map(|hero| hero.sheet.level.clamp(1, 20) as usize).collect();
        let for_all = |each: &[u64; 20]| levels.iter().map(|level| each[level - 1]).sum::<u64>();
        let (xp, edition) = (rated.iter().sum(), plan.lineup.rulebook.edition());
        let (adjusted_xp, label) = if rated.is_empty() {
            (0, "unrated")
        } else if edition == Edition::E2014 {
            let crowd = CROWDS.iter().filter(|least| rated.len() >= **least).count();
            let adjusted = xp * MULTIPLIERS[crowd + usize::from(levels.len() < 3) - usize::from(levels.len() > 5)] / 2;
            (adjusted, THRESHOLDS.iter().rfind(|(_, each)| adjusted >= for_all(each)).map_or("trivial", |it| it.0))
        } else {
            (xp, BUDGETS.iter().find(|(_, each)| xp <= for_all(each)).map_or("above high", |it| it.0))
        };
        Self { xp, label, adjusted_xp, edition, unrated: monsters.count() - rated.len() }
    }

    pub fn sentence(&self, is_a_day: bool) -> String {
        let Self { xp, label, adjusted_xp, edition, unrated } = *self;
        let measure = match (xp, is_a_day) {
            (0, _) => return "The book has no measure for it: no monster has a challenge rating.".into(),
            (_, true) => format!("{} XP in all, and the hardest fight is {label}", grouped(xp)),
            _ if adjusted_xp == xp => format!("{} XP, which is {label}", grouped(xp)),
            _ => format!("{} XP ({} for the size of each side), which is {label}", grouped(xp), grouped(adjusted_xp)),
        };
        let without = if unrated > 0 { format!(", leaving out {unrated} with no challenge rating") } else { "".into() };
        format!("By the {edition} book: {measure}{without}.")
    }
}

fn xp_of(challenge: Challenge) -> u64 {
    let rating = challenge.to_string();
    match rating.strip_prefix("1/") {
        Some(part) => XP[1] / part.parse().unwrap_or(1),
        None => XP[rating.parse().unwrap_or(0).min(XP.len() - 1)],
    }
}
