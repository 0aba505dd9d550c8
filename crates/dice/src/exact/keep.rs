//! The sum of some dice picked by rank. A `Vec<UBig>` here is a polynomial: the weight of each sum, from zero.

use std::ops::Range;

use dashu_int::UBig;

use super::Distribution;

/// The `keep` highest of `count` dice.
///
/// It splits on the lowest kept face. With `a` dice above that face, the sum is `keep` times the face plus what those
/// `a` dice have over it. So each face gives a polynomial in "one die above", which Horner's rule works out.
pub(super) fn highest(die: &Distribution, count: usize, keep: usize) -> Distribution {
    let dropped = count - keep;
    let choose = binomials(count, keep);
    let mut sums = vec![UBig::ZERO; keep * die.highest().abs_diff(die.lowest()) as usize + 1];
    let mut below = UBig::ZERO;
    for (index, (face, weight)) in die.weights.iter().enumerate() {
        let above = if keep > 1 { runs(&die.weights[index + 1..], *face) } else { Vec::new() };
        let at_most = &below + weight;
        // The ways for `rest` dice to be no higher than the face, with at most `dropped` of them below it,
        // and the ways in which one more die below would be one too many.
        let (mut ways, mut too_many) = (at_most.pow(dropped), below.pow(dropped + 1));
        let mut sum = Vec::new();
        for rest in dropped + 1..=count {
            ways = ways * &at_most - &too_many;
            too_many = too_many * weight * rest / (rest - dropped);
            sum = times(sum, &above);
            sum[0] += &ways * &choose[count - rest];
        }
        add_into(&mut sums[keep * face.abs_diff(die.lowest()) as usize..], &sum);
        below = at_most;
    }
    Distribution::new((die.lowest() * keep as i64..).zip(sums))
}

/// Any places among `count` dice. It deals out the faces from low to high, and tracks how many dice have one.
pub(super) fn middle(die: &Distribution, count: usize, kept: Range<usize>) -> Distribution {
    let length = kept.len() * die.highest().abs_diff(die.lowest()) as usize + 1;
    let choose: Vec<_> = (0..=count).map(|left| binomials(left, left)).collect();
    let mut dealt = vec![vec![UBig::ZERO; length]; count + 1];
    dealt[0][0] = UBig::ONE;
    for (face, weight) in &die.weights {
        for before in (0..count).rev() {
            let (earlier, later) = dealt.split_at_mut(before + 1);
            let mut power = UBig::ONE;
            for (after, sums) in (before + 1..).zip(later) {
                power *= weight;
                let ways = &power * &choose[count - before][after - before];
                let counted = (before.max(kept.start)..after.min(kept.end)).len();
                let shifted = &mut sums[counted * face.abs_diff(die.lowest()) as usize..];
                shifted.iter_mut().zip(&earlier[before]).for_each(|(sum, old)| *sum += old * &ways);
            }
        }
    }
    Distribution::new((die.lowest() * kept.len() as i64..).zip(dealt.swap_remove(count)))
}

/// The ways to choose 0, 1, … `most` of `n`.
fn binomials(n: usize, most: usize) -> Vec<UBig> {
    let mut row = vec![UBig::ONE];
    (0..most).for_each(|k| row.push(&row[k] * (n - k) / (k + 1)));
    row
}

/// Neighbouring faces of one weight, as distances from some face. A die has only a few such runs.
struct Run<'a> {
    faces: Range<usize>,
    weight: &'a UBig,
}

fn runs(faces: &[(i64, UBig)], from: i64) -> Vec<Run<'_>> {
    let runs = faces.chunk_by(|a, b| a.0 + 1 == b.0 && a.1 == b.1).map(|run| {
        let start = run[0].0.abs_diff(from) as usize;
        Run { faces: start..start + run.len(), weight: &run[0].1 }
    });
    runs.collect()
}

/// The product, which always has a constant term to add to.
fn times(polynomial: Vec<UBig>, runs: &[Run]) -> Vec<UBig> {
    let Some((last, others)) = runs.split_last().filter(|_| !polynomial.is_empty()) else { return vec![UBig::ZERO] };
    let smaller: Vec<_> = others.iter().map(|run| times_run(polynomial.clone(), run)).collect();
    let mut product = times_run(polynomial, last);
    smaller.iter().for_each(|part| add_into(&mut product, part));
    product
}

/// A sliding sum, done in place as running totals and then their differences.
fn times_run(mut polynomial: Vec<UBig>, run: &Run) -> Vec<UBig> {
    if !run.weight.is_one() {
        polynomial.iter_mut().for_each(|weight| *weight *= run.weight);
    }
    let width = run.faces.len();
    polynomial.resize(polynomial.len() + width - 1, UBig::ZERO);
    for index in 1..polynomial.len() {
        let (earlier, later) = polynomial.split_at_mut(index);
        later[0] += &earlier[index - 1];
    }
    for index in (width..polynomial.len()).rev() {
        let (earlier, later) = polynomial.split_at_mut(index);
        later[0] -= &earlier[index - width];
    }
    polynomial.splice(..0, std::iter::repeat_n(UBig::ZERO, run.faces.start));
    polynomial
}

fn add_into(sums: &mut [UBig], more: &[UBig]) {
    sums.iter_mut().zip(more).for_each(|(sum, more)| *sum += more);
}
