//! Why an expression could not be read or rolled.

use std::ops::Range;

/// Text that is not dice notation.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{kind}")]
#[non_exhaustive]
pub struct ParseError {
    /// What is wrong.
    pub kind: ParseErrorKind,
    /// Where, in bytes of the text. It is empty where something is missing at the end.
    pub span: Range<usize>,
}

/// What is wrong with a piece of notation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ParseErrorKind {
    /// There is no text.
    #[error("there are no dice here: write something like 2d6+3")]
    Empty,
    /// The text ends where a number or dice should be.
    #[error("the dice end too soon: finish with a number or dice, as in 2d6+3")]
    Unfinished,
    /// Something else stands where a number or dice should be.
    #[error("expected a number or dice such as 2d6, not {0:?}")]
    ExpectedTerm(char),
    /// Something else stands where an operator should be.
    #[error("expected + - * or /, not {0:?}; a damage type goes in square brackets, as in 1d6[fire]")]
    ExpectedOperator(char),
    /// A `d` has no number after it.
    #[error("a die needs its number of sides, as in d6")]
    MissingSides,
    /// A die has no sides, or more than [`MAX_SIDES`](crate::MAX_SIDES).
    #[error("a die has from 1 to 1,000,000 sides")]
    BadSides,
    /// A reroll, minimum or maximum has no number.
    #[error("this needs a face after it, as in 2d6ro<3 or 2d6min2")]
    MissingFace,
    /// A number has a decimal point.
    #[error("numbers are whole: for half, write /2")]
    Fraction,
    /// A number does not fit in 64 bits, or a face is above [`MAX_SIDES`](crate::MAX_SIDES).
    #[error("this number is too large")]
    NumberTooLarge,
    /// There are more than [`MAX_DICE`](crate::MAX_DICE) dice.
    #[error("too many dice: the limit is 1,000 in an expression")]
    TooManyDice,
    /// There are more than [`MAX_TERMS`](crate::MAX_TERMS) terms.
    #[error("too many terms: the limit is 2,000 in an expression")]
    TooManyTerms,
    /// Brackets nest deeper than [`MAX_BRACKETS`](crate::MAX_BRACKETS).
    #[error("brackets nest too deeply: the limit is 32 levels")]
    TooDeep,
    /// A bracket lacks its partner, which is given.
    #[error("this bracket has no partner: add a {0:?} or take it out")]
    Unmatched(char),
    /// A damage type is empty, too long, or not plain text.
    #[error("a damage type is up to 60 characters of plain text in square brackets, as in 1d6[fire]")]
    BadLabel,
    /// One damage type multiplies or divides another.
    #[error("one damage type cannot multiply or divide another: give each its own term, as in 2*1d6[fire]+1d4[cold]")]
    LabelsMultiplied,
    /// A bare `r`, which means different things in different tools.
    #[error("say which reroll: ro rerolls once, and rr until the die passes")]
    AmbiguousReroll,
    /// The same dice have two rerolls, minimums, maximums or explosions.
    #[error("these dice already have a rule of this kind: keep one, such as ro<3 for both 1 and 2")]
    RepeatedRule,
    /// The minimum is above the maximum.
    #[error("the minimum is above the maximum: swap them")]
    MinAboveMax,
    /// Every face is rerolled or explodes.
    #[error("this roll would never end: leave a face that is neither rerolled nor explodes")]
    Endless,
    /// Something follows `crit(…)`.
    #[error("crit(…) takes the whole expression: move this inside its brackets")]
    AfterCritical,
    /// A divisor is always zero.
    #[error("this divides by zero")]
    DivisionByZero,
    /// The same dice have more than four keeps and drops.
    #[error("too many keeps and drops: the limit is four on the same dice")]
    TooManyKeeps,
    /// A bare `d` after dice, which may be a drop or a lost `+`.
    #[error("to drop the lowest write dl, as in 4d6dl1; to add more dice put + before them")]
    AmbiguousDrop,
    /// A rule of another tool's notation.
    #[error(
        "dice have no such rule here: use kh, kl, dh, dl, ro, rr, min or max, ! to explode on the top face, or * to multiply"
    )]
    UnknownRule,
}

/// Why a roll has no total. `E` is the error of the [`DieSource`](crate::DieSource).
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RollError<E> {
    /// The source gave no face.
    #[error("{0}")]
    Source(E),
    /// A divisor came up zero.
    #[error("the roll divides by zero: give the divisor a lowest value of 1")]
    DivisionByZero,
    /// The total does not fit in 64 bits.
    #[error("the total is too large to count: use smaller numbers")]
    Overflow,
    /// The roll needed more than [`MAX_EXTRA_DICE`](crate::MAX_EXTRA_DICE) rerolls and explosions.
    #[error("the roll passed the limit of 100,000 rerolls and explosions: let more faces stand")]
    Budget,
}

impl<E> RollError<E> {
    /// Changes the source's error, and leaves the others as they are.
    pub fn map_source<F>(self, change: impl FnOnce(E) -> F) -> RollError<F> {
        match self {
            Self::Source(error) => RollError::Source(change(error)),
            Self::DivisionByZero => RollError::DivisionByZero,
            Self::Overflow => RollError::Overflow,
            Self::Budget => RollError::Budget,
        }
    }
}

/// Why a question has no exact answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum OddsError {
    /// It would take too long. None of the work was started.
    #[error(
        "this question is too large to answer exactly: it takes {} steps, and the limit is {}; \
         ask about fewer or smaller dice",
        roughly(*steps),
        roughly(*limit)
    )]
    TooLarge {
        /// The estimate of its work.
        steps: u64,
        /// The most that was allowed.
        limit: u64,
    },
    /// A divisor can come up zero.
    #[error("these dice can divide by zero: give the divisor a lowest value of 1")]
    DivisionByZero,
    /// A total may not fit in 64 bits.
    #[error("the totals are too large to count: use smaller numbers")]
    Overflow,
}

fn roughly(steps: u64) -> String {
    let names = [(1e15, "quadrillion"), (1e12, "trillion"), (1e9, "billion"), (1e6, "million")];
    match names.into_iter().find(|(unit, _)| steps as f64 >= *unit) {
        _ if steps > 10_u64.pow(18) => "over 1,000 quadrillion".to_owned(),
        Some((unit, name)) => format!("{} {name}", (steps as f64 / unit * 10.0).ceil() / 10.0),
        None => steps.to_string(),
    }
}
