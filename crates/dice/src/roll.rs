//! Rolling an expression, and the record of a roll.

use std::convert::Infallible;
use std::fmt::{self, Write};

use crate::expr::Simple;
use crate::notation::Writer;
use crate::pool::{Fate, Pool};
use crate::term::{self, Label, Term, Value};
use crate::{DieSource, Expr, MAX_EXTRA_DICE, RollError};

impl Expr {
    /// Rolls the dice from left to right, and remembers each face.
    pub fn roll<S: DieSource>(&self, source: &mut S) -> Result<Roll, RollError<S::Error>> {
        let mut budget = MAX_EXTRA_DICE;
        let (mut dice, mut pools) = (Vec::with_capacity(self.dice_count() as usize), 0);
        let total = term::evaluate(self.terms(), &mut |pool| {
            pools += 1;
            pool.roll(source, &mut budget, |face, fate| dice.push(Die { pool: pools, face, fate }))
        })?;
        Ok(Roll { expr: self.clone(), dice, total })
    }

    /// The total that [`roll`](Self::roll) gives for the same faces, without allocating.
    #[inline]
    pub fn total<S: DieSource>(&self, source: &mut S) -> Result<i64, RollError<S::Error>> {
        let Some(Simple { count, sides, modifier }) = self.simple() else { return self.any_total(source) };
        let mut total = i64::from(modifier);
        for _ in 0..count {
            total += i64::from(source.face(sides).map_err(RollError::Source)?);
        }
        Ok(total)
    }

    fn any_total<S: DieSource>(&self, source: &mut S) -> Result<i64, RollError<S::Error>> {
        let mut budget = MAX_EXTRA_DICE;
        term::evaluate(self.terms(), &mut |pool| pool.roll(source, &mut budget, |_, _| {}))
    }
}

/// An expression and the faces that it rolled. It displays as its working: `4d6kh3 (5, 3, 6; dropped 1) + 2`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Roll {
    expr: Expr,
    dice: Vec<Die>,
    total: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Die {
    /// Counts the expression's pools from 1.
    pool: u32,
    face: u32,
    fate: Fate,
}

type Parts<'a> = Vec<(Option<&'a str>, i64)>;

impl Roll {
    /// The result.
    pub fn total(&self) -> i64 {
        self.total
    }

    /// What was rolled.
    pub fn expr(&self) -> &Expr {
        &self.expr
    }

    /// Every face in the order rolled, dropped and rerolled ones included. The same faces give the same roll again.
    pub fn faces(&self) -> impl ExactSizeIterator<Item = u32> + '_ {
        self.dice.iter().map(|die| die.face)
    }

    /// The total split by damage type, in the order of [`Expr::parts`].
    ///
    /// The parts add up to the total: where one division covers several types, the first takes the odd points.
    pub fn parts(&self) -> Vec<(Option<&str>, i64)> {
        let mut next_pool = self.pools();
        let mut pool_total =
            |pool: &Pool| Ok(sort(pool, next_pool()).kept.iter().map(|die| i64::from(pool.worth(die.face))).sum());
        // Only one type's share can overflow where the total did not.
        split(self.expr.terms(), &mut pool_total).unwrap_or_else(|_| vec![(None, self.total)])
    }

    /// Gives the dice of each pool in turn.
    fn pools<'a>(&'a self) -> impl FnMut() -> &'a [Die] {
        let (mut rest, mut pool) = (&self.dice[..], 0);
        move || {
            pool += 1;
            let dice;
            (dice, rest) = rest.split_at(rest.partition_point(|die| die.pool <= pool));
            dice
        }
    }
}

fn split<'a>(
    terms: &'a [Term],
    pool_total: &mut impl FnMut(&Pool) -> Result<i64, RollError<Infallible>>,
) -> Result<Parts<'a>, RollError<Infallible>> {
    let mut parts = Parts::new();
    for term in terms {
        let shares = match (&term.label, &term.value) {
            (Label::Mixed, Value::Product(factors)) => {
                let (mut shares, mut whole) = (Parts::new(), 1);
                for factor in factors {
                    let inner = split(&factor.terms, pool_total)?;
                    let value = inner.iter().fold(0_i64, |sum, part| sum.wrapping_add(part.1));
                    if factor.is_labelled() {
                        shares = inner;
                        scale(&mut shares, false, whole)?;
                    } else {
                        scale(&mut shares, factor.divides, value)?;
                    }
                    whole = term::apply(whole, factor.divides, value)?;
                }
                shares[0].1 = shares[1..].iter().fold(whole, |rest, share| rest.wrapping_sub(share.1));
                scale(&mut shares, false, if term.negative { -1 } else { 1 })?;
                shares
            }
            (label, _) => vec![(label.name(), term::evaluate(std::slice::from_ref(term), pool_total)?)],
        };
        for (name, share) in shares {
            match parts.iter_mut().find(|part| part.0 == name) {
                Some(part) => part.1 = part.1.checked_add(share).ok_or(RollError::Overflow)?,
                None => parts.push((name, share)),
            }
        }
    }
    Ok(parts)
}

fn scale(shares: &mut Parts, divides: bool, by: i64) -> Result<(), RollError<Infallible>> {
    shares.iter_mut().try_for_each(|share| term::apply(share.1, divides, by).map(|scaled| share.1 = scaled))
}

/// One pool's dice by what became of them, each in the order rolled.
#[derive(Default)]
struct Sorted {
    kept: Vec<Die>,
    dropped: Vec<Die>,
    rerolled: Vec<Die>,
}

fn sort(pool: &Pool, dice: &[Die]) -> Sorted {
    let mut ranked: Vec<_> = (0..dice.len()).filter(|&index| dice[index].fate != Fate::Rerolled).collect();
    ranked.sort_by_key(|&index| dice[index].face);
    let mut is_kept = vec![false; dice.len()];
    ranked[pool.kept(ranked.len())].iter().for_each(|&index| is_kept[index] = true);

    let mut sorted = Sorted::default();
    for (&die, is_kept) in dice.iter().zip(is_kept) {
        match die.fate {
            Fate::Rerolled => sorted.rerolled.push(die),
            _ if is_kept => sorted.kept.push(die),
            _ => sorted.dropped.push(die),
        }
    }
    sorted
}

impl fmt::Display for Roll {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut next_pool = self.pools();
        let after_pool = |pool: &Pool, out: &mut String| {
            let Sorted { kept, dropped, rerolled } = sort(pool, next_pool());
            let show = |die: &Die| {
                let mark = if die.fate == Fate::Explodes { "!" } else { "" };
                match pool.worth(die.face) {
                    worth if worth == die.face || die.fate == Fate::Rerolled => format!("{}{mark}", die.face),
                    worth => format!("{}{mark}→{worth}", die.face),
                }
            };
            let lists: Vec<_> = [("", kept), ("dropped ", dropped), ("rerolled ", rerolled)]
                .into_iter()
                .filter(|(_, dice)| !dice.is_empty())
                .map(|(heading, dice)| format!("{heading}{}", dice.iter().map(show).collect::<Vec<_>>().join(", ")))
                .collect();
            if lists.is_empty() { Ok(()) } else { write!(out, " ({})", lists.join("; ")) }
        };
        let mut text = String::new();
        Writer { gap: " ", after_pool }.sum(self.expr.terms(), &mut text)?;
        f.pad(&text)
    }
}
