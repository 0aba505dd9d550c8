//! The tree behind an expression: a sum of terms, each a number, a pool or a product of sums.

use std::sync::Arc;

use crate::RollError;
use crate::pool::Pool;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Term {
    pub negative: bool,
    pub value: Value,
    pub label: Label,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Value {
    Number(u64),
    Pool(Pool),
    Product(Vec<Factor>),
}

/// One step of a product, which is worked out from left to right.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Factor {
    pub divides: bool,
    pub terms: Vec<Term>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Label {
    None,
    /// The name [`UNTYPED`] stands for no type, and stops a later label from covering the term.
    Type(Arc<str>),
    /// A product in which one factor holds several types, as in `(1d6[fire]+1d6[cold])/2`.
    Mixed,
}

pub(crate) const UNTYPED: &str = "untyped";
pub(crate) const MAX_LABEL: usize = 60;

impl Label {
    /// Lower case, with single spaces and nothing that notation could not hold.
    pub fn tidy(text: &str) -> Self {
        let words = text.split(|c: char| c.is_whitespace() || c.is_control() || c == '[' || c == ']');
        let name = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ").to_lowercase();
        let name: String = name.chars().take(MAX_LABEL).collect();
        if name.is_empty() { Self::None } else { Self::Type(name.trim_end().into()) }
    }

    pub fn name(&self) -> Option<&str> {
        match self {
            Self::Type(name) if &**name != UNTYPED => Some(name),
            _ => None,
        }
    }
}

impl Factor {
    pub fn is_labelled(&self) -> bool {
        self.terms.iter().any(|term| term.label != Label::None)
    }
}

impl Term {
    pub fn new(value: Value) -> Self {
        Self { negative: false, value, label: Label::None }
    }

    /// The same term with each factor's sum changed, divisors apart.
    pub fn map_factors(&self, mut change: impl FnMut(&Factor) -> Vec<Term>) -> Self {
        let Value::Product(factors) = &self.value else { return self.clone() };
        let changed = factors.iter().map(|factor| Factor {
            divides: factor.divides,
            terms: if factor.divides { factor.terms.clone() } else { change(factor) },
        });
        Self { negative: self.negative, value: Value::Product(changed.collect()), label: self.label.clone() }
    }

    /// Whether a critical hit has dice to double here. Dice in a divisor do not count.
    pub fn deals_dice(&self) -> bool {
        match &self.value {
            Value::Number(_) => false,
            Value::Pool(pool) => pool.count > 0,
            Value::Product(factors) => factors.iter().any(|f| !f.divides && f.terms.iter().any(Self::deals_dice)),
        }
    }

    /// The share of this term that has the type `name`, without labels.
    pub fn share(&self, name: Option<&str>) -> Option<Self> {
        let term =
            match &self.label {
                Label::Mixed if labels(std::slice::from_ref(self)).contains(&name) => self.map_factors(|factor| {
                    if factor.is_labelled() { share(&factor.terms, name) } else { factor.terms.clone() }
                }),
                Label::Mixed => return None,
                label if label.name() == name => self.clone(),
                _ => return None,
            };
        Some(Self { label: Label::None, ..term })
    }
}

pub(crate) fn share(terms: &[Term], name: Option<&str>) -> Vec<Term> {
    terms.iter().filter_map(|term| term.share(name)).collect()
}

/// The damage types of a sum, each once, in the order in which they first appear.
pub(crate) fn labels(terms: &[Term]) -> Vec<Option<&str>> {
    let mut found = Vec::new();
    each_label(terms, &mut |label| {
        if !found.contains(&label.name()) {
            found.push(label.name());
        }
    });
    found
}

pub(crate) fn each_label<'a>(terms: &'a [Term], see: &mut impl FnMut(&'a Label)) {
    for term in terms {
        match (&term.label, &term.value) {
            (Label::Mixed, Value::Product(factors)) => {
                factors.iter().filter(|factor| factor.is_labelled()).for_each(|factor| each_label(&factor.terms, see));
            }
            (label, _) => see(label),
        }
    }
}

/// Visits the pools in the order in which they are rolled.
pub(crate) fn each_pool<'a>(terms: &'a [Term], see: &mut impl FnMut(&'a Pool)) {
    for term in terms {
        match &term.value {
            Value::Number(_) => {}
            Value::Pool(pool) => see(pool),
            Value::Product(factors) => factors.iter().for_each(|factor| each_pool(&factor.terms, see)),
        }
    }
}

/// Works a sum out, asking `roll` for each pool's total in turn.
pub(crate) fn evaluate<E>(
    terms: &[Term],
    roll: &mut impl FnMut(&Pool) -> Result<i64, RollError<E>>,
) -> Result<i64, RollError<E>> {
    let mut sum = 0_i128;
    for term in terms {
        let value = match &term.value {
            Value::Number(number) => i128::from(*number),
            Value::Pool(pool) => roll(pool)?.into(),
            Value::Product(factors) => {
                let step = |left, factor: &Factor| apply(left, factor.divides, evaluate(&factor.terms, roll)?);
                factors.iter().try_fold(1, step)?.into()
            }
        };
        sum += if term.negative { -value } else { value };
    }
    sum.try_into().map_err(|_| RollError::Overflow)
}

/// Multiplies, or divides and rounds down.
pub(crate) fn apply<E>(left: i64, divides: bool, right: i64) -> Result<i64, RollError<E>> {
    if !divides {
        return left.checked_mul(right).ok_or(RollError::Overflow);
    }
    if right == 0 {
        return Err(RollError::DivisionByZero);
    }
    let quotient = left.checked_div(right).ok_or(RollError::Overflow)?;
    Ok(quotient - i64::from(left % right != 0 && (left < 0) != (right < 0)))
}

/// No total lies outside these. The ends of `i64` stand for "no bound".
pub(crate) fn bounds(terms: &[Term]) -> (i64, i64) {
    // Far enough out that no number of bounded terms can bring it back.
    let widen = |end: i64| i128::from(end) << if end == i64::MAX || end == i64::MIN { 32 } else { 0 };
    let (mut low, mut high) = (0, 0);
    for term in terms {
        let (least, most) = match &term.value {
            Value::Number(number) => (i128::from(*number), i128::from(*number)),
            Value::Pool(pool) => {
                let (least, most) = pool.bounds();
                (least.into(), widen(most.unwrap_or(i64::MAX)))
            }
            Value::Product(factors) => {
                let (least, most) = factors
                    .iter()
                    .fold((1, 1), |left, factor| product_bounds(left, factor.divides, bounds(&factor.terms)));
                (widen(least), widen(most))
            }
        };
        low += if term.negative { -most } else { least };
        high += if term.negative { -least } else { most };
    }
    let narrow = |end: i128| end.clamp(i64::MIN.into(), i64::MAX.into()) as i64;
    (narrow(low), narrow(high))
}

pub(crate) fn product_bounds((low, high): (i64, i64), divides: bool, (least, most): (i64, i64)) -> (i64, i64) {
    // A quotient is largest beside zero, so ±1 are corners too.
    let rights = [least, most, -1, 1].into_iter().filter(|&right| (least..=most).contains(&right));
    let corners = rights.filter(|&right| !(divides && right == 0)).flat_map(|right| {
        [low, high].map(|left| {
            let unbounded = if (left < 0) == (right < 0) { i64::MAX } else { i64::MIN };
            let open = |end| end == i64::MAX || end == i64::MIN;
            match apply::<()>(left, divides, right) {
                Ok(0) if !divides => 0,
                Ok(value) if !open(left) && (divides || !open(right)) => value,
                _ => unbounded,
            }
        })
    });
    corners.fold(None, |ends, at| Some(ends.map_or((at, at), |(l, h)| (at.min(l), at.max(h))))).unwrap_or((0, 0))
}

/// How many terms a sum holds, at every depth.
pub(crate) fn size(terms: &[Term]) -> u64 {
    let of = |term: &Term| match &term.value {
        Value::Product(factors) => factors.iter().map(|factor| size(&factor.terms)).sum(),
        _ => 1,
    };
    terms.iter().map(of).sum()
}
