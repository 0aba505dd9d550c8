//! A change of rules or settings, to be compared with the fight as it is.

use std::{fmt, str::FromStr};

use buckler_rules::{
    d20::{MonsterDamage, RollsCountAs, RuleSet, RuleSetError},
    nearest,
};

use super::Setup;
use crate::games::fifth::Tactics;

type Change = fn(&mut Setup);

const SETTINGS: [(&str, Change); 11] = [
    ("massive-damage", |it| it.rulebook.settings.massive_damage = true),
    ("no-massive-damage", |it| it.rulebook.settings.massive_damage = false),
    ("average-damage", |it| it.rulebook.settings.monster_damage = MonsterDamage::Average),
    ("rolled-damage", |it| it.rulebook.settings.monster_damage = MonsterDamage::Rolled),
    ("neither", |it| it.rulebook.settings.rolls_count_as = RollsCountAs::Neither),
    ("saves-and-attacks", |it| it.rulebook.settings.rolls_count_as = RollsCountAs::SavesAndAttacks),
    ("ability-checks", |it| it.rulebook.settings.rolls_count_as = RollsCountAs::AbilityChecks),
    ("monsters-focus", |it| it.simulation.monster_tactics = Tactics::Focus),
    ("monsters-spread", |it| it.simulation.monster_tactics = Tactics::Spread),
    ("monsters-random", |it| it.simulation.monster_tactics = Tactics::Random),
    ("monsters-likely", |it| it.simulation.monster_tactics = Tactics::Likely),
];

/// A rule set, a setting, or several joined with `+`: `ua+massive-damage`.
#[derive(Debug, Clone, Default)]
pub struct Variant {
    name: String,
    rules: Option<RuleSet>,
    changes: Vec<Change>,
}

#[derive(Debug, thiserror::Error)]
pub enum VariantError {
    #[error("there is no setting called {0:?}; did you mean {1:?}?")]
    Misspelt(String, &'static str),
    #[error("{0:?} is no rule set or setting; use a rule set such as ua, or one of {all}", all = SETTINGS.map(|it| it.0).join(", "))]
    Unknown(String),
    #[error(transparent)]
    Rules(RuleSetError),
}

impl FromStr for Variant {
    type Err = VariantError;

    fn from_str(typed: &str) -> Result<Self, VariantError> {
        let mut variant = Self { name: typed.trim().into(), ..Self::default() };
        for part in typed.split('+').map(str::trim) {
            let word = part.to_lowercase().replace(['_', ' '], "-");
            match (SETTINGS.iter().find(|(name, _)| *name == word), part.parse()) {
                (Some((_, change)), _) => variant.changes.push(*change),
                (None, Ok(rules)) => variant.rules = Some(rules),
                (None, Err(RuleSetError::Unknown(part))) => {
                    return Err(match nearest(&word, SETTINGS.map(|it| it.0)) {
                        Some(name) => VariantError::Misspelt(part, name),
                        None => VariantError::Unknown(part),
                    });
                }
                (None, Err(other)) => return Err(VariantError::Rules(other)),
            }
        }
        Ok(variant)
    }
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}

impl Variant {
    pub fn of(&self, setup: &Setup) -> Setup {
        let mut changed = setup.clone();
        changed.rulebook.rules = self.rules.unwrap_or(setup.rulebook.rules);
        self.changes.iter().for_each(|change| change(&mut changed));
        changed
    }
}
