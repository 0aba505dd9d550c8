//! Stonetop's Defend.

use std::collections::BTreeMap;

use buckler_dice::{Fraction, OddsError};
use buckler_rules::stonetop::Defender;
use buckler_rules::stonetop::odds::{Danger, Protection, protection, readiness};

use super::decimal;

#[derive(Default)]
pub struct Defend {
    pub defender: Defender,
    pub advantage: bool,
    pub disadvantage: bool,
    pub armor: u32,
    pub danger: Option<Danger>,
}

pub struct Held {
    pub readiness: BTreeMap<u32, Fraction>,
    pub mean: Fraction,
    pub protection: Option<Protection>,
    /// The answer, in a line or two.
    pub sentences: Vec<String>,
}

impl Defend {
    pub fn answer(&self) -> Result<Held, OddsError> {
        let readiness = readiness(self.defender, self.defender.roll(self.advantage, self.disadvantage));
        let mean = readiness.iter().map(|(held, chance)| chance * &Fraction::new(*held, 1)).sum();
        let against = |danger| protection(self.defender, &readiness, self.armor, danger);
        let protection = self.danger.as_ref().map(against).transpose()?;

        let shield = if self.defender.shield { " with a shield" } else { "" };
        let mut sentences = vec![format!(
            "Defend at {:+}{shield} holds {} Readiness on average.",
            self.defender.modifier,
            decimal(&mean)
        )];
        if let Some((danger, Protection { undefended, saved, .. })) = self.danger.as_ref().zip(protection.as_ref()) {
            sentences.push(format!(
                "Against {} × {} with {} armor, spending 1 on each attack saves {} of {} HP on average.",
                danger.attacks,
                danger.damage,
                self.armor,
                decimal(saved),
                decimal(undefended)
            ));
        }
        Ok(Held { readiness, mean, protection, sentences })
    }
}
