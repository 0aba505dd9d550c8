//! An expression, and the ways to make one from another.

use std::sync::Arc;

use crate::pool::Pool;
use crate::term::{self, Label, Term, Value};
use crate::{MAX_DICE, MAX_SIDES};

/// Dice notation that has been read and checked, such as `2d6+3[slashing]`. Cloning is cheap.
///
/// Make one with [`str::parse`]. It displays in a canonical form that parses back, and serializes as that string.
/// One that [`plus`](Self::plus) has taken past the limits does not parse back, but does deserialize.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Expr(Arc<Inner>);

#[derive(PartialEq, Eq, Hash)]
struct Inner {
    terms: Vec<Term>,
    simple: Option<Simple>,
    /// What was doubled, when that took a critical past the limit on dice: it is then written `crit(…)`.
    doubled: Option<Expr>,
}

/// `NdS+k`, which is nearly every roll in play.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Simple {
    pub count: u32,
    pub sides: u32,
    pub modifier: i32,
}

impl Simple {
    fn of(terms: &[Term]) -> Option<Self> {
        let mut simple = Self { count: 0, sides: 1, modifier: 0 };
        for term in terms {
            match &term.value {
                Value::Number(number) => {
                    let number = i32::try_from(*number).ok()?;
                    simple.modifier = simple.modifier.checked_add(if term.negative { -number } else { number })?;
                }
                Value::Pool(pool) if pool.is_plain() && !term.negative && simple.count == 0 => {
                    (simple.count, simple.sides) = (pool.count, pool.sides);
                }
                _ => return None,
            }
        }
        Some(simple)
    }
}

impl Expr {
    pub(crate) fn new(terms: Vec<Term>) -> Self {
        Self::build(terms, None)
    }

    fn build(mut terms: Vec<Term>, doubled: Option<Self>) -> Self {
        if terms.is_empty() {
            terms.push(Term::new(Value::Number(0)));
        }
        for term in &mut terms {
            if term.label != Label::Mixed && term.label.name().is_none() {
                term.label = Label::None;
            }
        }
        Self(Arc::new(Inner { simple: Simple::of(&terms), terms, doubled }))
    }

    pub(crate) fn terms(&self) -> &[Term] {
        &self.0.terms
    }

    #[inline]
    pub(crate) fn simple(&self) -> Option<Simple> {
        self.0.simple
    }

    pub(crate) fn doubled(&self) -> Option<&Self> {
        self.0.doubled.as_ref()
    }

    /// A flat number.
    pub fn constant(value: i64) -> Self {
        Self::new(vec![Term { negative: value < 0, ..Term::new(Value::Number(value.unsigned_abs())) }])
    }

    /// `count` dice of `sides` sides. Both are brought within the limits of the notation.
    pub fn dice(count: u32, sides: u32) -> Self {
        Self::new(vec![Term::new(Value::Pool(Pool::plain(count.min(MAX_DICE), sides.clamp(1, MAX_SIDES))))])
    }

    /// The dice twice and the modifiers once: `1d8+3` becomes `2d8+3`.
    #[must_use]
    pub fn critical(&self) -> Self {
        let doubled = Self::new(double_dice(self.terms()));
        if doubled.dice_count() <= MAX_DICE {
            return doubled;
        }
        Self::build(doubled.terms().to_vec(), Some(self.clone()))
    }

    /// What a critical hit adds: `1d8+3` gives `1d8`, and a flat number gives `0`.
    #[must_use]
    pub fn dice_only(&self) -> Self {
        Self::new(strip_modifiers(self.terms()))
    }

    /// The sum of the two. Each term keeps its damage type.
    #[must_use]
    pub fn plus(&self, other: &Self) -> Self {
        self.join(other, false)
    }

    /// The difference of the two. Each term keeps its damage type.
    #[must_use]
    pub fn minus(&self, other: &Self) -> Self {
        self.join(other, true)
    }

    fn join(&self, other: &Self, negate: bool) -> Self {
        let right = other.terms().iter().map(|term| Term { negative: term.negative != negate, ..term.clone() });
        let terms = self.terms().iter().cloned().chain(right);
        Self::new(terms.filter(|term| term.value != Value::Number(0)).collect())
    }

    /// Gives the untyped terms the damage type `label`.
    #[must_use]
    pub fn labelled(&self, label: &str) -> Self {
        let label = Label::tidy(label);
        let cover = |term: &Term| match term.label {
            Label::None => Term { label: label.clone(), ..term.clone() },
            _ => term.clone(),
        };
        Self::build(
            self.terms().iter().map(cover).collect(),
            self.doubled().map(|from| from.labelled(label.name().unwrap_or(""))),
        )
    }

    /// The sum split by damage type, in the order in which the types appear. The parts carry no labels.
    ///
    /// Where one division covers several types, each part is rounded down on its own.
    ///
    /// ```
    /// let blade: buckler_dice::Expr = "1d8+3[Slashing]+1d6[fire]".parse()?;
    /// assert_eq!(blade.parts(), [(Some("slashing"), "1d8+3".parse()?), (Some("fire"), "1d6".parse()?)]);
    /// # Ok::<(), buckler_dice::ParseError>(())
    /// ```
    pub fn parts(&self) -> Vec<(Option<&str>, Self)> {
        term::labels(self.terms()).into_iter().map(|name| (name, Self::new(term::share(self.terms(), name)))).collect()
    }

    /// The lowest and highest totals. The highest is `None` if explosions leave it open.
    ///
    /// Not every number between them need be possible: `2*1d6` is never odd.
    pub fn bounds(&self) -> (i64, Option<i64>) {
        let (low, high) = term::bounds(self.terms());
        (low, (high < i64::MAX).then_some(high))
    }

    /// Whether rolling it takes any dice.
    pub fn has_dice(&self) -> bool {
        self.dice_count() > 0
    }

    /// How many dice it takes, before rerolls and explosions.
    pub fn dice_count(&self) -> u32 {
        let mut count = 0_u32;
        term::each_pool(self.terms(), &mut |pool| count = count.saturating_add(pool.count));
        count
    }

    /// The count and sides of each group of dice, in the order in which they are rolled.
    pub fn pools(&self) -> Vec<(u32, u32)> {
        let mut pools = Vec::new();
        term::each_pool(self.terms(), &mut |pool| pools.push((pool.count, pool.sides)));
        pools
    }
}

fn double_dice(terms: &[Term]) -> Vec<Term> {
    let mut doubled = Vec::with_capacity(terms.len());
    for term in terms {
        match &term.value {
            Value::Pool(pool) if pool.selections.is_empty() => {
                let pool = Pool { count: pool.count.saturating_mul(2), ..pool.clone() };
                doubled.push(Term { value: Value::Pool(pool), ..term.clone() });
            }
            // The best three of four, twice, is not the best six of eight.
            Value::Pool(_) => doubled.extend([term.clone(), term.clone()]),
            _ => doubled.push(term.map_factors(|factor| double_dice(&factor.terms))),
        }
    }
    doubled
}

fn strip_modifiers(terms: &[Term]) -> Vec<Term> {
    let strip = |term: &Term| {
        term.map_factors(|factor| match strip_modifiers(&factor.terms) {
            dice if dice.is_empty() => factor.terms.clone(),
            dice => dice,
        })
    };
    terms.iter().filter(|term| term.deals_dice()).map(strip).collect()
}

impl Default for Expr {
    /// Zero.
    fn default() -> Self {
        Self::constant(0)
    }
}
