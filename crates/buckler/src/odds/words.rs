//! Figures as people read them.

use std::cmp::Ordering;

use buckler_dice::{Expr, Fraction};

/// To two places at most.
pub fn decimal(number: &Fraction) -> String {
    // Adding zero turns −0 into 0.
    ((number.to_f64() * 100.0).round() / 100.0 + 0.0).to_string()
}

/// A chance that is already a float, in the words of [`Fraction::percent`].
pub fn percent(chance: f64) -> String {
    const PARTS: u64 = 1_000_000_000;
    Fraction::new(((chance * PARTS as f64).round() as u64).clamp(u64::from(chance > 0.0), PARTS), PARTS).percent()
}

/// How a chance that is bad for the player compares with ordinary 5e's, such as `5 points kinder to the player`.
pub fn verdict(bad_chance: &Fraction, ordinary: &Fraction) -> String {
    let (gap, way) = match bad_chance.cmp(ordinary) {
        Ordering::Equal => return "the same odds".to_owned(),
        Ordering::Less => (ordinary - bad_chance, "kinder to"),
        Ordering::Greater => (bad_chance - ordinary, "harder on"),
    };
    match &*decimal(&(gap * 100.into())) {
        "0" => format!("under 0.01 points {way} the player"),
        "1" => format!("1 point {way} the player"),
        points => format!("{points} points {way} the player"),
    }
}

/// What following only `depth` explosions leaves out of a roll of `dice`, if anything.
pub fn explosion_note(dice: &Expr, depth: u8) -> Option<String> {
    let remainder = dice.remainder(depth);
    let how_often = match 1.0 / remainder.to_f64() {
        _ if remainder == Fraction::ZERO => return None,
        rolls if rolls < 100.0 => format!("{} of rolls go", remainder.percent()),
        rolls if rolls < 1e6 => format!("1 roll in {rolls:.0} goes"),
        rolls if rolls < 1e12 => format!("1 roll in {:.0} million goes", rolls / 1e6),
        _ => "Under 1 roll in a trillion goes".to_owned(),
    };
    Some(format!("Explosions are followed to a depth of {depth}. {how_often} deeper."))
}
