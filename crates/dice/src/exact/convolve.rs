//! The sum of two distributions, by whichever of three methods is cheapest.

use dashu_int::{DoubleWord, UBig, Word};

use super::calculate::{gather, joint};
use super::{Distribution, Size};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Method {
    /// Each pair goes into a map, for totals that lie far apart.
    Sparse,
    /// Each pair is multiplied straight into one flat array of words.
    Flat,
    /// Each side is packed into one huge number, and the two are multiplied (Kronecker substitution).
    Packed,
}

/// The cheapest method, and its steps.
pub(super) fn cheapest(left: &Size, right: &Size, cap: Option<i64>) -> (Method, f64) {
    let (pairs, product) = (left.totals * right.totals, left.words() * right.words());
    let width = left.words() + right.words();
    let slots = left.sum(right, cap).span();
    let packed = (left.span() + right.span()) * width;
    let costs = [
        (Method::Sparse, pairs * (120.0 + 2.0 * product)),
        (Method::Flat, pairs * (4.0 + 1.5 * product) + slots * (40.0 + 20.0 * width)),
        (Method::Packed, packed * 40.0 * packed.log2().max(1.0)),
    ];
    costs.into_iter().min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or(costs[0])
}

pub(super) fn sum(left: &Distribution, right: &Distribution, cap: Option<i64>) -> Distribution {
    let limit = cap.unwrap_or(i64::MAX);
    match (&left.weights[..], &right.weights[..]) {
        ([(shift, _)], other) | (other, [(shift, _)]) => gather(
            other.iter().map(|(total, weight)| (total.saturating_add(*shift).min(limit), weight.clone())).collect(),
        ),
        _ => sum_by(cheapest(&Size::of(left), &Size::of(right), cap).0, left, right, limit),
    }
}

fn sum_by(method: Method, left: &Distribution, right: &Distribution, cap: i64) -> Distribution {
    let lowest = left.lowest().saturating_add(right.lowest());
    let highest = left.highest().saturating_add(right.highest()).min(cap);
    if method == Method::Sparse || lowest >= highest {
        return joint(&[left, right], |totals| totals[0].saturating_add(totals[1]).min(cap));
    }
    // No weight passes the denominator, so that many words hold any of them. The highest total gets what is left.
    let denominator = &left.denominator * &right.denominator;
    let (width, slots) = (denominator.as_words().len(), highest.abs_diff(lowest) as usize);
    let words = match method {
        Method::Packed => (pack(left, width) * pack(right, width)).as_words().to_vec(),
        _ => multiply_flat(left, right, width, slots),
    };
    let mut weights = Vec::with_capacity(slots + 1);
    let mut rest = denominator.clone();
    for (total, words) in (lowest..highest).zip(words.chunks(width)) {
        let weight = UBig::from_words(words);
        if !weight.is_zero() {
            rest -= &weight;
            weights.push((total, weight));
        }
    }
    weights.push((highest, rest));
    Distribution { weights, denominator }
}

/// Each total's distance from the lowest, with its weight.
fn slots_of(distribution: &Distribution) -> impl Iterator<Item = (usize, &[Word])> {
    let lowest = distribution.lowest();
    let slot = move |total: i64| total.abs_diff(lowest).try_into().unwrap_or(usize::MAX);
    distribution.weights.iter().map(move |(total, weight)| (slot(*total), weight.as_words()))
}

fn pack(distribution: &Distribution, width: usize) -> UBig {
    let mut words = Vec::new();
    for (slot, weight) in slots_of(distribution) {
        words.resize(slot * width, 0);
        words.extend_from_slice(weight);
    }
    UBig::from_words(&words)
}

fn multiply_flat(left: &Distribution, right: &Distribution, width: usize, slots: usize) -> Vec<Word> {
    let (narrow, wide) = if left.denominator <= right.denominator { (left, right) } else { (right, left) };
    let wide: Vec<_> = slots_of(wide).collect();
    let mut words = vec![0; slots * width];
    for (slot, weight) in slots_of(narrow).take_while(|(slot, _)| *slot < slots) {
        let in_range = &wide[..wide.partition_point(|(other, _)| *other < slots - slot)];
        for (place, &word) in weight.iter().enumerate() {
            let row = &mut words[slot * width + place..];
            for &(other, other_weight) in in_range {
                add_product(&mut row[other * width..], other_weight, word);
            }
        }
    }
    words
}

/// `sum += words × factor`
#[inline]
fn add_product(sum: &mut [Word], words: &[Word], factor: Word) {
    let (low, high) = sum.split_at_mut(words.len());
    let mut carry = 0;
    for (sum, &word) in low.iter_mut().zip(words) {
        let total =
            DoubleWord::from(word) * DoubleWord::from(factor) + DoubleWord::from(*sum) + DoubleWord::from(carry);
        (*sum, carry) = (total as Word, (total >> Word::BITS) as Word);
    }
    for sum in high {
        let overflowed;
        (*sum, overflowed) = sum.overflowing_add(carry);
        if !overflowed {
            break;
        }
        carry = 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Expr;

    #[test]
    fn the_flat_and_packed_sums_equal_trying_every_pair() {
        let sides = ["1d2", "3*1d4-9", "26d6", "70d3kh40", "9d4!", "64d2"];
        let sides = sides.map(|text| text.parse::<Expr>().unwrap().distribution_to(3).unwrap());
        for (left, right) in sides.iter().flat_map(|left| sides.iter().map(move |right| (left, right))) {
            for cap in [i64::MAX, 130, 4, -50] {
                let by = |method| sum_by(method, left, right, cap);
                let slow = by(Method::Sparse);
                assert_eq!((&by(Method::Flat), &by(Method::Packed)), (&slow, &slow));
            }
        }
    }
}
