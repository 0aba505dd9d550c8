//! The sum of many copies of one distribution, by J. C. P. Miller's recurrence for the power of a polynomial.

use dashu_int::{IBig, UBig};

use super::{Distribution, Size, convolve};

/// The steps that [`of`] would take, if they are fewer than those of repeated squaring's last product.
pub(super) fn steps(one: &Size, times: u32) -> Option<f64> {
    let (all, half) = (one.times(times), one.times(times / 2));
    let steps = all.span() * (one.totals + 2.0) * (120.0 + 3.0 * all.words() * one.words());
    (times > 2 && steps < convolve::cheapest(&half, &half, None).1).then_some(steps)
}

/// Comparing terms in P·A′ = n·P′·A, where A = Pⁿ, gives each weight from as many earlier ones as P has.
pub(super) fn of(one: &Distribution, times: u32) -> Distribution {
    let place = |total: i64| total.abs_diff(one.lowest()) as usize;
    let (n, first) = (times as usize, &one.weights[0].1);
    let mut weights = vec![IBig::from(first.pow(n))];
    for k in 1..=n * place(one.highest()) {
        let terms = one.weights[1..].iter().map(|(total, weight)| (place(*total), weight)).take_while(|(j, _)| *j <= k);
        let sum: IBig = terms.map(|(j, weight)| (IBig::from(j * (n + 1)) - k) * weight * &weights[k - j]).sum();
        weights.push(sum / (first * k));
    }
    let whole = |weight: IBig| -> UBig { weight.into_parts().1 };
    Distribution::new((one.lowest() * i64::from(times)..).zip(weights.into_iter().map(whole)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Expr;
    use crate::exact::{Exact, by_squaring};

    #[test]
    fn the_recurrence_equals_repeated_squaring() {
        for text in ["7", "1d2", "3*1d4-9", "4d6kh3", "1d4*1d3"] {
            let one = text.parse::<Expr>().unwrap().distribution().unwrap();
            for times in [1, 3, 37] {
                assert_eq!(of(&one, times), by_squaring(&mut Exact, &one, times, None), "{times} × {text}");
            }
        }
    }
}
