//! From an expression's tree to its distribution, or to the size of that.

use std::collections::HashMap;
use std::ops::Range;

use super::Calculator;
use crate::OddsError;
use crate::pool::Pool;
use crate::term::{Term, Value};

/// The steps that only notation needs. Nobody outside can name this, which also seals [`Calculator`].
pub trait Primitives<V> {
    /// `count` plain dice.
    fn uniform(&mut self, count: u32, sides: u32) -> V;
    /// One die of a pool. If the pool explodes, it is given that this die does not.
    fn die(&mut self, pool: Die) -> V;
    /// The sum of the places `kept` among `count` dice sorted from low to high.
    fn keep(&mut self, die: &V, count: usize, kept: Range<usize>) -> V;
    fn negate(&mut self, value: V) -> V;
    fn product(&mut self, left: &V, divides: bool, right: &V) -> Result<V, OddsError>;
    /// The value that `then` gives for whatever `first` turns out to be.
    fn given(&mut self, first: &V, then: impl FnMut(&mut Self, i64) -> V) -> V;
}

pub struct Die<'a>(pub(super) &'a Pool);

pub(crate) fn of_terms<C: Calculator>(calc: &mut C, terms: &[Term], depth: u8) -> Result<C::Value, OddsError> {
    let mut sum = None;
    for term in terms {
        let mut value = match &term.value {
            Value::Number(number) => calc.constant((*number).try_into().map_err(|_| OddsError::Overflow)?),
            Value::Pool(pool) => of_pool(calc, pool, depth),
            Value::Product(factors) => {
                let mut product = of_terms(calc, &factors[0].terms, depth)?;
                for factor in &factors[1..] {
                    let right = of_terms(calc, &factor.terms, depth)?;
                    product = calc.product(&product, factor.divides, &right)?;
                }
                product
            }
        };
        if term.negative {
            value = calc.negate(value);
        }
        sum = Some(match sum {
            Some(sum) => calc.plus(&sum, &value, None),
            None => value,
        });
    }
    Ok(sum.unwrap_or_else(|| calc.constant(0)))
}

fn of_pool<C: Calculator>(calc: &mut C, pool: &Pool, depth: u8) -> C::Value {
    let count = pool.count as usize;
    if pool.is_plain() || count == 0 {
        return calc.uniform(pool.count, pool.sides);
    }
    let die = calc.die(Die(pool));
    if !pool.can_explode() {
        return match pool.kept(count) {
            kept if kept.len() == count => calc.repeat(&die, pool.count, None),
            kept => calc.keep(&die, count, kept),
        };
    }
    let top = i64::from(pool.worth(pool.sides));
    if pool.selections.is_empty() {
        let chain = explode(calc, pool, depth, &die, top);
        return calc.repeat(&chain, pool.count, None);
    }

    // Every die ends on one face that stands, and the dice that exploded all rank above those.
    let zero = calc.constant(0);
    let explosions = explode(calc, pool, depth, &zero, 1);
    let explosions = calc.repeat(&explosions, pool.count, None);
    let mut sums = HashMap::new();
    calc.given(&explosions, |calc, explosions| {
        let kept = pool.kept(count + explosions as usize);
        let standing = kept.start.min(count)..kept.end.min(count);
        let tops = calc.constant(top * (kept.len() - standing.len()) as i64);
        let sum = sums.entry(standing.clone()).or_insert_with(|| calc.keep(&die, count, standing));
        calc.plus(sum, &tops, None)
    })
}

/// One exploding die, in which a face that stands is worth `stands` and one that explodes is worth `step`.
fn explode<C: Calculator>(calc: &mut C, pool: &Pool, depth: u8, stands: &C::Value, step: i64) -> C::Value {
    let (top, total) = top_weight(pool);
    let step = calc.constant(step);
    let mut chain = calc.constant(0);
    for _ in 0..=depth {
        let goes_on = calc.plus(&chain, &step, None);
        chain = calc.mix(&[(total - top, stands), (top, &goes_on)]);
    }
    chain
}

/// The weight of each face after rerolls, and the sum of the weights.
pub(crate) fn die_weights(pool: &Pool) -> (impl Fn(u32) -> u64 + use<>, u64) {
    let sides = u64::from(pool.sides);
    let rerolled = pool.reroll.map_or(0..0, |reroll| reroll.faces(pool.sides));
    let count = rerolled.len() as u64;
    let (inside, outside) = match pool.reroll {
        Some(reroll) if reroll.once && count > 0 => (count, count + sides),
        _ => (0, 1),
    };
    (move |face| if rerolled.contains(&face) { inside } else { outside }, inside * count + outside * (sides - count))
}

/// The weight of the top face, and the sum of the weights.
pub(super) fn top_weight(pool: &Pool) -> (u64, u64) {
    let (weight, total) = die_weights(pool);
    (weight(pool.sides), total)
}
