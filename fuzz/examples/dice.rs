//! Whatever parses prints as itself, rolls within its bounds, and has odds that agree with them.
#![no_main]

use buckler_dice::exact::{Calculator, DEPTH, Estimate};
use buckler_dice::{Expr, Uniform};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let expr: Expr = match text.parse() {
        Ok(expr) => expr,
        Err(error) => return drop(error.to_string()),
    };
    assert_eq!(expr.to_string().parse().as_ref(), Ok(&expr), "it is stored as {expr}");

    let (least, most) = expr.bounds();
    let bounds = least..=most.unwrap_or(i64::MAX);
    let mut generator = ChaCha8Rng::seed_from_u64(text.len() as u64);
    let mut dice = Uniform::new(|| generator.next_u64());
    if let Ok(roll) = expr.roll(&mut dice) {
        assert!(bounds.contains(&roll.total()), "{roll} is outside {bounds:?}");
        drop((roll.to_string(), roll.parts()));
    }
    for derived in [expr.critical(), expr.dice_only(), expr.labelled("fire"), expr.plus(&expr), expr.minus(&expr)] {
        drop((derived.total(&mut dice), derived.bounds(), derived.parts()));
    }

    let mut estimate = Estimate::default();
    if estimate.dice(&expr, DEPTH).is_ok() && estimate.check(200_000).is_ok() {
        assert!(bounds.contains(&expr.average()), "the average is outside {bounds:?}");
        drop(expr.distribution().map(|odds| odds.mean()));
    }
});
