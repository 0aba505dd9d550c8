//! The exact odds of Defend: the Readiness that it holds, and the HP that this saves.
//!
//! ```
//! use buckler_rules::stonetop::Defender;
//! use buckler_rules::stonetop::odds::{Danger, protection, readiness};
//!
//! let gethin = Defender::new(1).with_shield(true);
//! let held = readiness(gethin, gethin.roll(false, false));
//! assert_eq!(held[&4].to_string(), "5/18");
//!
//! // Halving a flat 5 saves 2 HP, whenever he holds any Readiness.
//! let blow = Danger::new("5".parse()?);
//! assert_eq!(protection(gethin, &held, 1, &blow)?.saved.to_string(), "13/9");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::collections::BTreeMap;

use buckler_dice::{Expr, FaceError, Fraction, OddsError, RealDice, RollError};

use super::{Defender, Edge, Feature, Harm, MainDie, Occasion, Penetration, Roll, Spend, Tier};

/// The chance of each amount of Readiness that can be held after `roll`.
pub fn readiness(defender: Defender, roll: Roll) -> BTreeMap<u32, Fraction> {
    let mut ways = BTreeMap::<u32, u32>::new();
    for &tier in Tier::ALL {
        *ways.entry(defender.readiness(tier)).or_default() += roll.ways(tier);
    }
    let possible = ways.into_iter().filter(|(_, ways)| *ways > 0);
    possible.map(|(held, ways)| (held, Fraction::new(ways, Roll::WAYS.into()))).collect()
}

/// Like attacks, one after another.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Danger {
    /// The damage of each.
    pub damage: Expr,
    /// The edge on that damage.
    pub edge: Edge,
    /// What they do to armor.
    pub penetration: Penetration,
    /// How many come.
    pub attacks: u32,
}

impl Danger {
    /// One plain attack.
    pub fn new(damage: Expr) -> Self {
        Self { damage, edge: Edge::None, penetration: Penetration::default(), attacks: 1 }
    }
}

/// What Defend is worth against a [`Danger`], in mean HP.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Protection {
    /// What is lost with no Defend.
    pub undefended: Fraction,
    /// How much less is lost with it.
    pub saved: Fraction,
}

/// What Readiness saves a defender with `armor`, who spends 1 on each attack for as long as it lasts: to ignore it
/// with Mighty Rampart, or else to halve it. `held` comes from [`readiness`].
pub fn protection(
    defender: Defender,
    held: &BTreeMap<u32, Fraction>,
    armor: u32,
    danger: &Danger,
) -> Result<Protection, OddsError> {
    let hp = |total, halved| i64::from(Harm::new(total).with(danger.penetration).halved(halved).against(armor).hp);
    let [whole, halved] = if danger.edge == Edge::None {
        let damage = danger.damage.distribution()?;
        [false, true].map(|halved| damage.mean_of(|total| hp(total, halved)))
    } else {
        let rolls = every_roll(danger)?;
        [false, true].map(|halved| rolls.iter().map(|(total, chance)| chance * &hp(*total, halved).into()).sum())
    };
    let suffered = Occasion { suffers: true, ..Occasion::default() };
    let ignores = defender.price(Spend::Playbook(Feature::MightyRampart), 1, Some(suffered)).is_ok();
    let answered = if ignores { Fraction::ZERO } else { halved };
    let answers: Fraction =
        held.iter().map(|(held, chance)| chance * &Fraction::new(danger.attacks.min(*held), 1)).sum();
    Ok(Protection { undefended: &whole * &Fraction::new(danger.attacks, 1), saved: answers * (whole - answered) })
}

/// The most series of faces that are tried. Damage in play has a few hundred.
const MOST_ROLLS: u64 = 200_000;

/// An edge is the business of [`MainDie`], so every series of faces is rolled through that.
fn every_roll(danger: &Danger) -> Result<Vec<(i64, Fraction)>, OddsError> {
    let too_large = |steps| OddsError::TooLarge { steps, limit: MOST_ROLLS };
    let pools = danger.damage.pools();
    let twice = pools.first().map_or(1, |pool| u64::from(pool.1));
    let rolls =
        pools.iter().fold(twice, |rolls, &(count, sides)| rolls.saturating_mul(u64::from(sides).saturating_pow(count)));
    if rolls > MOST_ROLLS {
        return Err(too_large(rolls));
    }

    let mut counts = BTreeMap::<(i64, u64), u64>::new();
    let mut series = vec![(Vec::new(), 1_u64)];
    while let Some((faces, one_in)) = series.pop() {
        match danger.damage.total(&mut MainDie::new(danger.edge, RealDice::new(&faces))) {
            Ok(total) => *counts.entry((total, one_in)).or_default() += 1,
            Err(RollError::Source(FaceError::TooFew { sides, .. })) => {
                // Only rerolls and explosions can get past the count above.
                let one_in = one_in * u64::from(sides);
                if one_in > MOST_ROLLS {
                    return Err(too_large(one_in));
                }
                series.extend((1..=sides).map(|face| ([&faces[..], &[face]].concat(), one_in)));
            }
            Err(RollError::DivisionByZero) => return Err(OddsError::DivisionByZero),
            Err(_) => return Err(OddsError::Overflow),
        }
    }
    Ok(counts.into_iter().map(|((total, one_in), count)| (total, Fraction::new(count, one_in))).collect())
}
