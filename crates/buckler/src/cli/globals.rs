//! The flags that every subcommand takes, and the readers of values that several share.

use std::path::PathBuf;

use buckler_dice::{DieSource, Expr, FaceError, RealDice, Uniform};
use buckler_rules::d20::{Edition, RuleSet};
use rand_chacha::ChaCha20Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use super::Failure;

#[derive(clap::Args)]
#[command(next_help_heading = "Everywhere")]
pub struct Globals {
    /// Print one JSON value, for scripts
    #[arg(long, global = true)]
    pub json: bool,
    /// Write to this file, in UTF-8, what would be printed
    #[arg(long, short, global = true, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// active (the default), small, players-roll, ua, classic, or your own numbers as A/B,C/D
    #[arg(long, global = true)]
    pub rules: Option<RuleSet>,
    /// 2014 (the default) or 2024
    #[arg(long, global = true, value_name = "YEAR")]
    pub edition: Option<Edition>,
    /// Roll the same dice each time
    #[arg(long, global = true, value_name = "N")]
    pub seed: Option<u64>,
    /// Real dice, in the order in which they are needed, such as 13,4
    #[arg(long, global = true, value_name = "FACES", value_delimiter = ',', value_parser = face)]
    pub dice: Option<Vec<u32>>,
}

impl Globals {
    /// `--seed`, or a fresh one.
    pub fn seed_or_random(&self) -> Result<u64, Failure> {
        self.seed.map_or_else(getrandom::u64, Ok).map_err(Failure::new)
    }

    /// The faces of `--dice`, or else the app's own dice. Call [`Dice::finish`] after the last roll.
    pub fn die_source(&self) -> Result<Dice<'_>, Failure> {
        Ok(match &self.dice {
            Some(faces) => Dice::Real(RealDice::new(faces)),
            None => Dice::App(Box::new(ChaCha20Rng::seed_from_u64(self.seed_or_random()?))),
        })
    }
}

pub enum Dice<'a> {
    Real(RealDice<'a>),
    App(Box<ChaCha20Rng>),
}

impl Dice<'_> {
    /// Checks that every typed face was needed.
    pub fn finish(&self) -> Result<(), FaceError> {
        match self {
            Self::Real(dice) => dice.finish(),
            Self::App(_) => Ok(()),
        }
    }
}

impl DieSource for Dice<'_> {
    type Error = FaceError;

    fn face(&mut self, sides: u32) -> Result<u32, FaceError> {
        match self {
            Self::Real(dice) => dice.face(sides),
            Self::App(generator) => Uniform::new(|| generator.next_u64()).face(sides).map_err(|never| match never {}),
        }
    }
}

/// Reads dice notation, and underlines what is wrong with it.
pub fn expression(text: &str) -> Result<Expr, Failure> {
    text.parse().map_err(|error: buckler_dice::ParseError| Failure::new(&error).at(text, error.span))
}

/// Reads dice notation whose labels are 5e's damage types.
pub fn damage(text: &str) -> Result<Expr, Failure> {
    let dice = expression(text)?;
    buckler_rules::d20::DamageType::check_spelling(&dice)?;
    Ok(dice)
}

const LARGEST_BONUS: i32 = 1000;

/// A `value_parser` for a bonus or a static value: `5`, `+5` or `-1`, with any minus sign.
pub fn bonus(text: &str) -> Result<i32, String> {
    let plain = text.replace(['\u{2212}', '\u{2013}'], "-");
    let number = plain.trim().parse().ok().filter(|number| (-LARGEST_BONUS..=LARGEST_BONUS).contains(number));
    number.ok_or_else(|| format!("give a whole number from -{LARGEST_BONUS} to {LARGEST_BONUS}, such as 5, +5 or -1"))
}

fn face(text: &str) -> Result<u32, &'static str> {
    text.trim().parse().map_err(|_| "give each die's face, with commas between, such as 13,4")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bonus_reads_as_people_type_it() {
        assert_eq!(["5", "+5", "-1", "\u{2212}2"].map(bonus), [Ok(5), Ok(5), Ok(-1), Ok(-2)]);
        assert!(bonus("2147483647").is_err() && bonus("five").is_err());
    }
}
