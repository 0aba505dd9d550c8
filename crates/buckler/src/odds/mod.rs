//! The questions that `buckler odds` and the odds page ask, each answered beside ordinary 5e.

mod batch;
mod bins;
mod comparison;
mod creature;
mod defense;
mod notes;
mod saving_attack;
mod stonetop;
mod words;

use buckler_fifth::{odds, packs};
use buckler_statblock::NotFound;

pub use self::batch::{chance_of, drop_chance, hit_chance};
pub use self::bins::Bins;
pub use self::comparison::{Comparison, Side};
pub use self::creature::{Creature, fifth_of, lay_over};
pub use self::defense::Defense;
pub use self::saving_attack::SavingAttack;
pub use self::stonetop::{Defend, stonetop_combatants};
pub use self::words::{decimal, explosion_note, percent, verdict};
use crate::document::FightError;
use crate::table::Refusal;

pub const MOST_ATTACKS: u32 = 1000;
pub const MOST_ROUNDS: u16 = 100;
pub const MOST_HP: i32 = 1_000_000;

#[derive(Debug, thiserror::Error)]
pub enum QuestionError {
    #[error(transparent)]
    Odds(#[from] odds::Error),
    #[error(transparent)]
    NoSuchAbility(#[from] packs::NotFound),
    #[error(transparent)]
    NotFound(#[from] NotFound),
    #[error(transparent)]
    Fight(#[from] FightError),
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error("this question needs a {0} fight, and the file is for another game")]
    WrongGame(&'static str),
    #[error("nobody in the fight is called {name:?}{}", nearest.as_ref().map_or(String::new(), |name| format!("; did you mean {name:?}?")))]
    NotInFight { name: String, nearest: Option<String> },
    #[error("{0} has no attack")]
    Unarmed(String),
    #[error("{name} has no attack called {action:?}; it has {}", known.join(", "))]
    NoSuchAttack { name: String, action: String, known: Vec<String> },
    #[error("{0} calls for no save")]
    NoSave(String),
    #[error("that is {0} attacks in a round, and the limit is 1,000")]
    TooManyAttacks(usize),
    #[error("{name} needs a slot of level {level} or higher")]
    SlotTooLow { name: String, level: u8 },
}

impl From<buckler_dice::OddsError> for QuestionError {
    fn from(error: buckler_dice::OddsError) -> Self {
        Self::Odds(error.into())
    }
}
