//! Ordinary 5e, in which the attacker and the one saving roll for themselves.
//!
//! It shares no code with the inverted rolls, because the proof of fairness compares the two.

use super::{AttackOutcome, SaveOutcome};

/// An attack roll of `face` + `bonus` against `ac`, by an attacker who crits on `crit_on` or more.
#[inline]
pub fn attack(face: u32, bonus: i32, ac: i32, crit_on: u32) -> AttackOutcome {
    if face >= crit_on {
        AttackOutcome::CriticalHit
    } else if face == 1 {
        AttackOutcome::CriticalDefense
    } else if face as i32 + bonus >= ac {
        AttackOutcome::Hit
    } else {
        AttackOutcome::Avoided
    }
}

/// Whether a save or a check of `face` + `bonus` succeeds against `dc`.
#[inline]
pub fn succeeds(face: u32, bonus: i32, dc: i32) -> bool {
    face as i32 + bonus >= dc
}

/// A saving throw. Under Massive Damage a 1 takes the dice twice and a 20 suffers nothing.
#[inline]
pub fn save(face: u32, bonus: i32, dc: i32, massive_damage: bool) -> SaveOutcome {
    match face {
        1 if massive_damage => SaveOutcome::CriticalHit,
        20 if massive_damage => SaveOutcome::CriticalFail,
        _ if succeeds(face, bonus, dc) => SaveOutcome::Resisted,
        _ => SaveOutcome::Landed,
    }
}
