use std::ops::Add;

use buckler_dice::{DieSource, Expr, RollError};
use serde::{Deserialize, Serialize};

use super::Portion;
use crate::{Set, UnknownName};

named_enum! {
    /// A kind of damage.
    #[derive(Default)]
    #[non_exhaustive]
    pub enum DamageType as "damage type" {
        /// No type was stated.
        #[default]
        Untyped = "untyped",
        Bludgeoning = "bludgeoning",
        Piercing = "piercing",
        Slashing = "slashing",
        Acid = "acid",
        Cold = "cold",
        Fire = "fire",
        Force = "force",
        Lightning = "lightning",
        Necrotic = "necrotic",
        Poison = "poison",
        Psychic = "psychic",
        Radiant = "radiant",
        Thunder = "thunder",
    }
}

impl DamageType {
    /// The type that a dice label names. Any other label, such as `[sneak attack]`, leaves its damage untyped.
    pub fn of_label(label: Option<&str>) -> Self {
        let words = label.into_iter().flat_map(|label| label.split(|c: char| !c.is_alphabetic()));
        words.filter_map(|word| word.parse().ok()).next().unwrap_or_default()
    }

    /// Refuses a label that is nearly a type, such as `[fier]` or `[slash]`, which would otherwise leave its damage untyped.
    pub fn check_spelling(dice: &Expr) -> Result<(), UnknownName> {
        for label in dice.parts().into_iter().filter_map(|(label, _)| label).filter(|label| label.len() < 16) {
            let typed = label.trim().to_lowercase();
            let is_cut_short = |name: &str| typed.len() >= 5 && typed != "light" && name.starts_with(&typed);
            let is_near = |name: &str| strsim::damerau_levenshtein(&typed, name) == 1 || is_cut_short(name);
            if Self::ALL.iter().any(|kind| is_near(kind.name())) {
                typed.parse::<Self>()?;
            }
        }
        Ok(())
    }

    /// Bludgeoning, piercing or slashing.
    pub const fn is_physical(self) -> bool {
        matches!(self, Self::Bludgeoning | Self::Piercing | Self::Slashing)
    }
}

const TYPES: usize = DamageType::ALL.len();

/// No sum of damage passes this, so arithmetic on it cannot overflow.
const MOST: i64 = 100_000_000;

/// The damage of one blow, by type.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Vec<(DamageType, i64)>", into = "Vec<(DamageType, i64)>")]
pub struct Damage {
    amounts: [i32; TYPES],
    // These follow from the amounts. Every blow asks for them several times.
    total: i32,
    types: Set<DamageType>,
}

impl Damage {
    /// No damage.
    pub const NONE: Self = Self { amounts: [0; TYPES], total: 0, types: Set::EMPTY };

    /// This damage with `amount` more of one type.
    #[inline]
    #[must_use]
    pub fn and(mut self, kind: DamageType, amount: i64) -> Self {
        let was = self.amounts[kind as usize];
        let is = amount.saturating_add(was.into()).clamp(-MOST, MOST) as i32;
        self.amounts[kind as usize] = is;
        self.total += is.max(0) - was.max(0);
        self.types = if is > 0 { self.types.with(kind) } else { self.types.without(kind) };
        self
    }

    /// Rolls `dice`, whose labels give the types. It also returns the roll, to be shown.
    pub fn roll<S: DieSource>(dice: &Expr, source: &mut S) -> Result<(Self, buckler_dice::Roll), RollError<S::Error>> {
        let roll = dice.roll(source)?;
        let damage = roll.parts().into_iter().map(|(label, amount)| (DamageType::of_label(label), amount)).collect();
        Ok((damage, roll))
    }

    /// One `total` that a player added up for `dice`, shared among its types in proportion to their averages.
    pub fn from_total(dice: &Expr, total: i64) -> Self {
        let averages: Self =
            dice.parts().iter().map(|(label, part)| (DamageType::of_label(*label), part.average().max(1))).collect();
        let (total, mut weight) = (total.clamp(0, MOST), i64::from(averages.total()));
        averages.parts().fold(Self::NONE, |shared, (kind, average)| {
            let share = (total - i64::from(shared.total())) * i64::from(average) / weight;
            weight -= i64::from(average);
            shared.and(kind, share)
        })
    }

    /// Each type that deals something. No type goes below 0.
    #[inline]
    pub fn parts(self) -> impl Iterator<Item = (DamageType, i32)> {
        self.types.iter().map(move |kind| (kind, self.amounts[kind as usize]))
    }

    /// The types that deal something.
    #[inline]
    pub fn types(self) -> Set<DamageType> {
        self.types
    }

    /// The amount of one type.
    #[inline]
    pub fn of(self, kind: DamageType) -> i32 {
        self.amounts[kind as usize].max(0)
    }

    /// The sum of every type.
    #[inline]
    pub fn total(self) -> i32 {
        self.total
    }

    /// Half, rounded down once for the whole blow and not for each type.
    #[must_use]
    pub fn halved(self) -> Self {
        let mut odd = 0;
        self.parts().fold(Self::NONE, |halves, (kind, amount)| {
            let half = (amount + odd) / 2;
            odd = (amount + odd) % 2;
            halves.and(kind, half.into())
        })
    }

    /// This portion of it.
    #[must_use]
    pub fn portion(self, portion: Portion) -> Self {
        match portion {
            Portion::Nothing => Self::NONE,
            Portion::Half => self.halved(),
            Portion::Whole => self,
        }
    }

    /// With `amount` taken off, from the weapon's own damage first.
    #[must_use]
    pub fn less(self, mut amount: i32) -> Self {
        DamageType::ALL.iter().zip(self.amounts).fold(self, |left, (kind, part)| {
            let taken = part.max(0).min(amount);
            amount -= taken;
            left.and(*kind, -i64::from(taken))
        })
    }
}

impl Add for Damage {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        DamageType::ALL.iter().zip(other.amounts).fold(self, |sum, (kind, amount)| sum.and(*kind, amount.into()))
    }
}

impl FromIterator<(DamageType, i64)> for Damage {
    fn from_iter<I: IntoIterator<Item = (DamageType, i64)>>(parts: I) -> Self {
        parts.into_iter().fold(Self::NONE, |sum, (kind, amount)| sum.and(kind, amount))
    }
}

impl From<Vec<(DamageType, i64)>> for Damage {
    fn from(parts: Vec<(DamageType, i64)>) -> Self {
        parts.into_iter().collect()
    }
}

impl From<Damage> for Vec<(DamageType, i64)> {
    fn from(damage: Damage) -> Self {
        let parts = DamageType::ALL.iter().zip(damage.amounts).filter(|(_, amount)| *amount != 0);
        parts.map(|(kind, amount)| (*kind, amount.into())).collect()
    }
}
