//! Exact odds, found by handing every face to the same [`Roll`] that a table resolves.
//!
//! ```
//! # #![allow(deprecated)]
//! use buckler_rules::d20::odds::{Strike, Target, drop_chance};
//! use buckler_rules::d20::{Attack, RuleSet};
//!
//! // Two orcs and a goblin go for a hero with AC 17 and 12 HP.
//! let orc = Strike::new(Attack::new(5, 17).under(RuleSet::ACTIVE), "1d12+3".parse()?);
//! let goblin = Strike::new(Attack::new(4, 17).under(RuleSet::ACTIVE), "1d6+2".parse()?);
//! assert_eq!(orc.hit_chance().percent(), "45%");
//! assert_eq!(drop_chance(&[orc.clone(), orc, goblin], &Target::new(12))?.percent(), "47.7%");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod harm;
mod reactions;
mod spell;
mod strike;

use buckler_dice::Fraction;

pub use self::harm::{Harm, Target};
pub use self::spell::{Spell, spell_harm};
pub use self::strike::{Strike, drop_chance, strike_harm};
use crate::d20::{Edge, Roll, Terms, Test};

/// More d4s on one roll than the rules can give.
const MOST_D4S: u8 = 4;

/// The chance that `roll` has an outcome that passes `wanted`.
///
/// Of `terms`, only the d4s count here: `with_terms` has put the rest into the roll.
pub fn chance<T: Test>(roll: &Roll<T>, terms: &Terms, wanted: impl Fn(T::Outcome) -> bool) -> Fraction {
    chance_given(roll, terms, None, wanted)
}

fn chance_given<T: Test>(
    roll: &Roll<T>,
    terms: &Terms,
    foretold: Option<u32>,
    wanted: impl Fn(T::Outcome) -> bool,
) -> Fraction {
    let (mut found, mut all) = (0, 0);
    for throw in throws(roll, terms, foretold) {
        all += throw.weight;
        found += if wanted(roll.resolve(throw.face, throw.extra).outcome) { throw.weight } else { 0 };
    }
    Fraction::new(found, all)
}

/// How a chance that is bad for the player, such as that of being hit, compares with ordinary 5e's.
///
/// It is `the same odds`, or something like `5 points kinder to the player`. For a chance that is good for the player,
/// swap the two.
pub fn verdict(bad_chance: &Fraction, ordinary: &Fraction) -> String {
    let (gap, way) = match bad_chance.cmp(ordinary) {
        std::cmp::Ordering::Equal => return "the same odds".to_owned(),
        std::cmp::Ordering::Less => (ordinary - bad_chance, "kinder to"),
        std::cmp::Ordering::Greater => (bad_chance - ordinary, "harder on"),
    };
    match (gap.to_f64() * 10_000.0).round() / 100.0 {
        0.0 => format!("under 0.01 points {way} the player"),
        1.0 => format!("1 point {way} the player"),
        points => format!("{points} points {way} the player"),
    }
}

/// One way for the dice to fall, as whoever holds them sees it.
#[derive(Clone, Copy)]
struct Throw {
    face: u32,
    extra: i32,
    weight: u64,
}

fn throws<T: Test>(roll: &Roll<T>, terms: &Terms, foretold: Option<u32>) -> impl Iterator<Item = Throw> + use<T> {
    let (added, taken) = (terms.d4s_added.min(MOST_D4S), terms.d4s_taken.min(MOST_D4S));
    // Added or taken away, a d4 spreads the sum over four neighbours.
    let lowest = i32::from(added) - 4 * i32::from(taken);
    let sums = (0..added + taken).fold(vec![1], |sums: Vec<u64>, _| {
        (0..sums.len() + 3).map(|at| sums[at.saturating_sub(3)..sums.len().min(at + 1)].iter().sum()).collect()
    });
    let only = |face: u32| std::array::from_fn(|index| u64::from(index as u32 + 1 == face.clamp(1, 20)));
    let (roll, faces) = (*roll, foretold.map_or_else(|| face_weights(roll.edge()), only));
    (lowest..).zip(sums).flat_map(move |(sum, ways)| {
        (1..).zip(faces).filter(|(_, weight)| *weight > 0).map(move |(face, weight)| Throw {
            face,
            extra: roll.mirror(sum),
            weight: weight * ways,
        })
    })
}

/// The number of pairs of d20s, out of 400, for which each face counts.
fn face_weights(edge: Edge) -> [u64; 20] {
    let mut weights = [0; 20];
    for first in 1..=20 {
        (1..=20).for_each(|second| weights[edge.keep(first, second) as usize - 1] += 1);
    }
    weights
}

/// Adds `weight` to the entry for `key`.
fn tally<K: PartialEq>(entries: &mut Vec<(K, u64)>, key: K, weight: u64) {
    match entries.iter_mut().find(|entry| entry.0 == key) {
        Some(entry) => entry.1 += weight,
        None => entries.push((key, weight)),
    }
}
