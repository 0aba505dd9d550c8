//! Exact odds: the driver that answers each of the engine's needs with every branch in turn.
//!
//! One use of an ability is replayed until every branch has been taken, and the branches that leave everyone standing
//! alike are merged. Damage is not rolled. Its dice and what lessens them are recorded, and convolved afterwards, so no
//! one loses HP along the way, and whatever depends on that is [left out](LeftOut).

pub mod audit;
mod branches;
mod chain;
mod duel;
mod harm;
mod left_out;
mod offers;

use buckler_dice::exact::MAX_STEPS;
use buckler_dice::{Fraction, OddsError};
use buckler_rules::d20::{AttackOutcome, Conditions};

use self::chain::Chain;
pub use self::duel::{Duel, Duelist};
pub use self::harm::Harm;
pub use self::left_out::{LeftOut, Omission};
pub use self::offers::Offers;
use crate::engine::{AbilityId, Declaration, Fight, Outcome, Who};

/// The most replays that a question may take, which is about a second.
const MOST_BRANCHES: u32 = 300_000;
/// These two are some milliseconds, so that a table can ask at every change.
const QUICK_BRANCHES: u32 = 5_000;
const QUICK_STEPS: u64 = 20_000_000;

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Dice(#[from] OddsError),
    #[error(
        "this question is too large to answer exactly: its rolls can fall in too many ways; ask about fewer abilities"
    )]
    TooManyBranches,
}

/// One use of an ability.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Act<'a> {
    pub declared: Declaration<'a>,
    /// The face that the holder of its first d20 uses in place of a roll, as Portent gives.
    pub foretold: Option<u8>,
}

impl<'a> From<Declaration<'a>> for Act<'a> {
    fn from(declared: Declaration<'a>) -> Self {
        Self { declared, foretold: None }
    }
}

/// What the same acts, round after round, do to one creature.
pub struct Question<'a> {
    pub fight: Fight<'a>,
    pub round: Vec<Act<'a>>,
    pub target: Who,
    pub offers: Offers,
}

pub struct Answer {
    /// Of the first act.
    pub chances: Chances,
    pub harm: Harm,
    /// The abilities whose offers were taken.
    pub taken: Vec<AbilityId>,
    pub left_out: Vec<LeftOut>,
    /// The conditions that would be laid on the target, were it not immune.
    pub immune: Conditions,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Chances {
    /// That it hits or lands. `None` if no d20 is rolled for that.
    pub success: Option<Fraction>,
    pub critical_hit: Fraction,
}

impl Question<'_> {
    /// `hp` is the damage that drops the target.
    pub fn answer(&self, hp: Option<i32>, rounds: u16) -> Result<Answer, Error> {
        let mut chain = Chain::new(self, MOST_BRANCHES);
        let plan = chain.plan(&self.round, rounds)?;
        let harm = Harm::of(&plan, hp, rounds, MAX_STEPS)?;
        let chances = self.first_chances(&mut chain)?;
        let seen = chain.seen();
        let declined = seen.declined.difference(&seen.taken).map(|it| LeftOut { ability: *it, why: Omission::Offer });
        let left_out = left_out::of(self).into_iter().chain(declined).collect();
        Ok(Answer { chances, harm, taken: seen.taken.iter().copied().collect(), left_out, immune: seen.immune })
    }

    /// Those of the first act, however large the rest of the question is.
    pub fn chances(&self) -> Result<Chances, Error> {
        self.first_chances(&mut Chain::new(self, MOST_BRANCHES))
    }

    /// The chance that one round takes `hp` off the target. More than some milliseconds' work is refused.
    pub fn drop_chance(&self, hp: i32) -> Result<Fraction, Error> {
        let plan = Chain::new(self, QUICK_BRANCHES).plan(&self.round, 1)?;
        Ok(harm::drop_chance(&plan, hp, QUICK_STEPS)?)
    }

    fn first_chances(&self, chain: &mut Chain) -> Result<Chances, Error> {
        let Some(first) = self.round.first() else { return Ok(Chances::default()) };
        let endings = chain.endings(first, Chain::START)?;
        let all = endings.iter().map(|(_, weight)| weight).sum();
        let share = |wanted: &dyn Fn(Outcome) -> bool| {
            let found = endings.iter().filter(|(ending, _)| ending.outcome.is_some_and(wanted));
            Fraction::new(found.map(|(_, weight)| weight).sum::<u64>(), all)
        };
        let succeeds = |outcome: Outcome| outcome.roller_succeeds() == matches!(outcome, Outcome::Attack(_));
        Ok(Chances {
            success: endings.iter().any(|(ending, _)| ending.outcome.is_some()).then(|| share(&succeeds)),
            critical_hit: share(&|outcome| outcome == Outcome::Attack(AttackOutcome::CriticalHit)),
        })
    }
}
