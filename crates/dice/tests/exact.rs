//! Exact odds against their slow twin: the roller itself, given every possible series of faces.

use std::collections::BTreeMap;

use buckler_dice::{Expr, FaceError, Fraction, OddsError, RealDice, RollError, Uniform};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

fn dice(text: &str) -> Expr {
    text.parse().unwrap_or_else(|error| panic!("{text}: {error}"))
}

/// The chance of each total, over the series of faces that come up at least once in `rarest` rolls.
fn brute_force(expr: &Expr, rarest: u64) -> BTreeMap<i64, Fraction> {
    let mut counts = BTreeMap::<(i64, u64), i64>::new();
    let mut series = vec![(Vec::new(), 1)];
    while let Some((faces, one_in)) = series.pop() {
        match expr.total(&mut RealDice::new(&faces)) {
            Ok(total) => *counts.entry((total, one_in)).or_default() += 1,
            Err(RollError::Source(FaceError::TooFew { sides, .. })) => {
                let one_in = one_in * u64::from(sides);
                if one_in <= rarest {
                    series.extend((1..=sides).map(|face| ([&faces[..], &[face]].concat(), one_in)));
                }
            }
            Err(error) => panic!("{expr}: {error}"),
        }
    }
    let mut chances = BTreeMap::<i64, Fraction>::new();
    for ((total, one_in), count) in counts {
        let chance = chances.entry(total).or_default();
        *chance = &*chance + &Fraction::new(count, one_in);
    }
    chances
}

/// Pools whose every roll is short enough to list.
const FINITE_POOL: &str = "([1-4]d[1-4]|[12]d[2-4]ro(|<|<=|>|>=)[1-4])(min[12])?(max[2-4])?([kd][hl][0-3]){0,2}";

fn finite_expression() -> impl Strategy<Value = Expr> {
    let shapes = ["A", "A+B", "3-A-B", "A*B", "-A/2+B", "(A-5)/(B+1)", "2*(A[fire]+B[cold])/3", "1000*A+B"];
    (FINITE_POOL, "[12]d[1-3](k[hl])?", proptest::sample::select(shapes.to_vec()))
        .prop_map(|(a, b, shape)| dice(&shape.replace('A', &a).replace('B', &b)))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(20), failure_persistence: None, ..Default::default() })]

    #[test]
    fn exact_odds_equal_brute_force(expr in finite_expression()) {
        let (exact, slow) = (expr.distribution().unwrap(), brute_force(&expr, u64::MAX));
        let fast: BTreeMap<_, _> = exact.weights().map(|(total, _)| (total, exact.chance(total))).collect();
        prop_assert_eq!(&fast, &slow);

        let mean: Fraction = slow.iter().map(|(total, chance)| chance * &Fraction::from(*total)).sum();
        prop_assert_eq!(expr.average(), mean.to_f64().floor() as i64);
        prop_assert_eq!(exact.mean(), mean);
        prop_assert_eq!(expr.bounds(), (exact.lowest(), Some(exact.highest())));
    }

    // What brute force leaves out is all that the exact chances may have over it.
    #[test]
    fn endless_rolls_agree_with_brute_force_as_far_as_it_goes(
        text in "[1-3]d[34](!|rr1|rr>2|ro1!|rr2!|ro>2!)(min2)?(max3)?([kd][hl][12]){0,2}"
    ) {
        let exact = dice(&text).distribution().unwrap();
        for (total, chance) in brute_force(&dice(&text), 20_000) {
            prop_assert!(exact.chance(total) >= chance, "{total}");
        }
    }

    #[test]
    fn whatever_parses_is_written_so_that_it_parses_back(
        text in r"(-?\(?-?([0-9]|[12]d[46](kh|!|ro1)?)(\[(fire|cold|untyped)\])?\)?[-+*/]){1,4}d4\)?(\[fire\])?"
    ) {
        if let Ok(expr) = text.parse::<Expr>() {
            for expr in [expr.critical(), expr.dice_only(), expr.labelled("acid"), expr.minus(&expr), expr] {
                let mut rng = ChaCha8Rng::seed_from_u64(1);
                let Ok(roll) = expr.roll(&mut Uniform::new(|| rng.next_u64())) else { continue };
                let faces: Vec<_> = roll.faces().collect();
                let again = dice(&expr.to_string()).roll(&mut RealDice::new(&faces)).unwrap();
                prop_assert_eq!(again.parts(), roll.parts());
                prop_assert_eq!(roll.parts().iter().map(|part| part.1).sum::<i64>(), roll.total());
            }
        }
    }

    #[test]
    fn no_text_makes_the_parser_panic(text in r"[-+*/()\[\]0-9dkhlromiax!<>=% .−é]{0,14}") {
        if let Err(error) = text.parse::<Expr>() {
            prop_assert!(text.get(error.span).is_some());
        }
    }
}

#[test]
fn the_rollers_frequencies_fit_the_exact_odds() {
    const ROLLS: usize = 30_000;
    let mut rng = ChaCha8Rng::seed_from_u64(6);
    let mut source = Uniform::new(|| rng.next_u64());
    for text in ["1d20+5", "8d6", "4d6kh3", "2d6ro<3", "3d4!", "20d6!dh3dl2", "3d8rr<3min4kl2", "(2d6*1d4)/3"] {
        let expr = dice(text);
        let mut seen = BTreeMap::<i64, f64>::new();
        (0..ROLLS).for_each(|_| *seen.entry(expr.total(&mut source).unwrap()).or_default() += 1.0);

        // Kolmogorov and Smirnov: a fair roller strays this far less than once in 1,000 seeds.
        let (mut gap, limit) = (0.0, 1.95 / (ROLLS as f64).sqrt());
        for (total, chance) in expr.distribution().unwrap().chances() {
            gap += chance - seen.remove(&total).unwrap_or(0.0) / ROLLS as f64;
            assert!(gap.abs() < limit, "{text} at {total}: {gap}");
        }
        assert!(seen.is_empty(), "{text} rolled the impossible: {seen:?}");
    }
}

#[test]
fn a_plain_sum_equals_adding_one_die_at_a_time() {
    for (count, sides) in [(1, 1), (7, 1), (1, 2), (31, 2), (40, 6), (25, 20), (3, 100)] {
        let one_at_a_time = dice(&vec![format!("d{sides}"); count as usize].join("+"));
        assert_eq!(Expr::dice(count, sides).distribution(), one_at_a_time.distribution(), "{count}d{sides}");
    }
}

#[test]
fn large_pools_have_their_known_means() {
    let mean = |text| dice(text).distribution().unwrap().mean();
    assert_eq!(mean("20d6kh10").to_string(), "44795209791523325/914039610015744");
    assert_eq!(mean("100d10kh50").to_f64(), 397.931_972_945_850_3);
    assert_eq!(mean("30d6kl5") + mean("30d6dl5dh5") + mean("30d6kh5"), 105.into());
}

#[test]
fn explosions_are_followed_to_a_depth_and_the_rest_is_reported() {
    let exact = dice("1d6!").distribution_to(2).unwrap();
    assert_eq!([5, 6, 7, 18].map(|total| exact.chance(total).to_string()), ["1/6", "0", "1/36", "1/216"]);
    assert_eq!(dice("1d6!").remainder(2), Fraction::new(1, 216));
    assert_eq!(dice("2d2!+1d6").remainder(0), Fraction::new(3, 4));
    assert_eq!(dice("2d6").remainder(2), Fraction::ZERO);
    assert_eq!(dice("3d6!kh1").distribution(), dice("3d6kh1").distribution());
    assert_eq!(dice("5d6!").average(), 21);
}

#[test]
fn a_question_with_no_answer_says_why() {
    let error = |text| dice(text).distribution().unwrap_err();
    for text in ["300d1000*300d1000*300d1000", "1000d1000000", "1000d1000kh500", "900d100!dl9dh9"] {
        assert!(matches!(error(text), OddsError::TooLarge { steps, limit } if steps > limit), "{text}");
    }
    assert!(error("1000d1000").to_string().contains("the limit is 3 billion"));
    assert_eq!(error("6/(1d4-2)"), OddsError::DivisionByZero);
    assert_eq!(error("1d4*9000000000000000000"), OddsError::Overflow);
}

#[test]
fn an_average_too_large_to_work_out_is_sampled() {
    // The upper half of many d100 averages 75.5 a die.
    assert!((dice("900d100kh450").average() - 33_975).abs() < 150);
}

#[test]
fn percentages_never_round_to_never_or_always() {
    let percent = |numerator, denominator| Fraction::new(numerator, denominator).percent();
    let shown = [percent(0, 1), percent(1, 9999), percent(3, 8), percent(9998, 9999), percent(1, 1)];
    assert_eq!(shown, ["0%", "<0.1%", "37.5%", ">99.9%", "100%"]);
}
