//! A distribution cut down to the bars that a chart has room for.

use buckler_dice::Distribution;

/// The share of rolls that may fall off each end, so that a long thin tail does not flatten the rest.
const TAIL: f64 = 0.0005;

/// Equal ranges of totals. The first and last also take in the tails.
pub struct Bins {
    first: i64,
    width: u64,
    count: usize,
}

pub struct Bin {
    /// Such as `7`, `10–14` or `60+`.
    pub label: String,
    pub lowest: i64,
    pub chance: f64,
}

impl Bins {
    /// At most `most` ranges that suit all of `distributions`.
    pub fn new(distributions: &[&Distribution], most: usize) -> Self {
        let ends = |distribution: &&Distribution| {
            if distribution.highest().abs_diff(distribution.lowest()) < most as u64 {
                return (distribution.lowest(), distribution.highest());
            }
            let reaches = |share: f64| {
                let mut sum = 0.0;
                let found = distribution.chances().find(|(_, chance)| {
                    sum += chance;
                    sum >= share
                });
                found.map_or(distribution.highest(), |(total, _)| total)
            };
            (reaches(TAIL), reaches(1.0 - TAIL))
        };
        let (first, last) =
            distributions.iter().map(ends).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or((0, 0));
        let width = last.abs_diff(first) / most as u64 + 1;
        Self { first, width, count: (last.abs_diff(first) / width) as usize + 1 }
    }

    pub fn fill(&self, distribution: &Distribution) -> Vec<Bin> {
        let mut chances = vec![0.0; self.count];
        for (total, chance) in distribution.chances() {
            let place = total.max(self.first).abs_diff(self.first) / self.width;
            chances[place.min(self.count as u64 - 1) as usize] += chance;
        }
        let bin = |(place, chance): (usize, f64)| {
            let lowest = self.first.saturating_add_unsigned(place as u64 * self.width);
            let highest = lowest.saturating_add_unsigned(self.width - 1);
            let label = match highest.min(distribution.highest()).max(lowest) {
                _ if place == 0 && distribution.lowest() < lowest => format!("≤{highest}"),
                _ if place + 1 == self.count && distribution.highest() > highest => format!("{lowest}+"),
                highest if highest == lowest => lowest.to_string(),
                highest if lowest < 0 => format!("{lowest} to {highest}"),
                highest => format!("{lowest}–{highest}"),
            };
            Bin { label, lowest, chance }
        };
        chances.into_iter().enumerate().map(bin).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bins(text: &str, most: usize) -> Vec<Bin> {
        let distribution = text.parse::<buckler_dice::Expr>().unwrap().distribution().unwrap();
        Bins::new(&[&distribution], most).fill(&distribution)
    }

    #[test]
    fn bins_are_named_for_all_that_they_hold() {
        let labels = |text, most| bins(text, most).into_iter().map(|bin| bin.label).collect::<Vec<_>>();
        assert_eq!(labels("1d3", 5), ["1", "2", "3"]);
        assert_eq!(labels("1d10-3", 4), ["-2 to 0", "1–3", "4–6", "7"]);
        assert_eq!(labels("100d2", 3), ["≤144", "145–155", "156+"]);
    }

    #[test]
    fn bins_lose_no_chance_and_fit_their_room() {
        for text in ["7", "100d20", "1d6!", "(1d2*2-3)*9000000000000000000"] {
            let bins = bins(text, 24);
            assert!(bins.len() <= 24 && (bins.iter().map(|bin| bin.chance).sum::<f64>() - 1.0).abs() < 1e-9, "{text}");
        }
    }
}
