//! Resistance, immunity and vulnerability.

use std::{fmt, str::FromStr};

use super::{Damage, DamageType};
use crate::{Set, UnknownName};

named_enum! {
    /// What a blow is made of, as far as resistances care.
    #[derive(Default)]
    #[non_exhaustive]
    pub enum Source as "weapon material" {
        /// An ordinary weapon or hazard.
        #[default]
        Mundane = "mundane",
        /// A silvered weapon.
        Silvered = "silvered",
        /// An adamantine weapon.
        Adamantine = "adamantine",
        /// A spell or a magic weapon.
        Magical = "magical",
    }
}

/// What gets past a resistance or an immunity.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Unless {
    /// Nothing does.
    #[default]
    Never,
    /// Magic. Written `nonmagical`.
    Magical,
    /// Magic or silver. Written `nonsilvered`.
    Silvered,
    /// Magic or adamantine. Written `nonadamantine`.
    Adamantine,
}

const QUALIFIERS: [(&str, Unless); 3] =
    [("nonmagical", Unless::Magical), ("nonsilvered", Unless::Silvered), ("nonadamantine", Unless::Adamantine)];

impl Unless {
    const fn stops(self, source: Source) -> bool {
        !matches!(
            (self, source),
            (Self::Magical | Self::Silvered | Self::Adamantine, Source::Magical)
                | (Self::Silvered, Source::Silvered)
                | (Self::Adamantine, Source::Adamantine)
        )
    }
}

/// One entry in a list of resistances, written `fire` or `nonmagical slashing`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Affinity {
    /// The type that it covers.
    pub kind: DamageType,
    /// What gets past it.
    pub unless: Unless,
}

impl Affinity {
    /// Covers one type, but for what gets past it.
    pub const fn new(kind: DamageType, unless: Unless) -> Self {
        Self { kind, unless }
    }
}

impl From<DamageType> for Affinity {
    fn from(kind: DamageType) -> Self {
        Self::new(kind, Unless::Never)
    }
}

impl fmt::Display for Affinity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match QUALIFIERS.iter().find(|(_, unless)| *unless == self.unless) {
            Some((word, _)) => write!(f, "{word} {}", self.kind),
            None => self.kind.fmt(f),
        }
    }
}

impl FromStr for Affinity {
    type Err = UnknownName;

    fn from_str(typed: &str) -> Result<Self, UnknownName> {
        let text = typed.trim().to_lowercase().replacen("non-", "non", 1);
        let qualified = QUALIFIERS.iter().find_map(|(word, unless)| Some((text.strip_prefix(word)?, *unless)));
        let (kind, unless) = qualified.unwrap_or((&text, Unless::Never));
        Ok(Self::new(kind.trim().parse()?, unless))
    }
}

serde_as_text!(Affinity, { "type": "string", "examples": ["fire", "nonmagical slashing"] });

/// The types covered against each [`Source`].
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
struct Covered([Set<DamageType>; Source::ALL.len()]);

impl Covered {
    fn and(mut self, affinities: impl IntoIterator<Item = Affinity>) -> Self {
        for affinity in affinities {
            for source in Source::ALL.iter().filter(|source| affinity.unless.stops(**source)) {
                self.0[*source as usize] = self.0[*source as usize].with(affinity.kind);
            }
        }
        self
    }

    #[inline]
    fn covers(&self, kind: DamageType, source: Source) -> bool {
        self.0[source as usize].contains(kind)
    }
}

/// Everything that a creature resists, ignores or suffers doubly. Two resistances count as one.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Affinities {
    resistances: Covered,
    immunities: Covered,
    vulnerabilities: Covered,
}

impl Affinities {
    /// With these resistances too.
    #[must_use]
    pub fn resisting(self, more: impl IntoIterator<Item = Affinity>) -> Self {
        Self { resistances: self.resistances.and(more), ..self }
    }

    /// With resistance to every type, as when petrified.
    #[must_use]
    pub fn resisting_all(self) -> Self {
        self.resisting(DamageType::ALL.iter().map(|kind| (*kind).into()))
    }

    /// With these immunities too.
    #[must_use]
    pub fn immune_to(self, more: impl IntoIterator<Item = Affinity>) -> Self {
        Self { immunities: self.immunities.and(more), ..self }
    }

    /// With these vulnerabilities too.
    #[must_use]
    pub fn vulnerable_to(self, more: impl IntoIterator<Item = Affinity>) -> Self {
        Self { vulnerabilities: self.vulnerabilities.and(more), ..self }
    }

    /// What `amount` of one type comes to: immunity, then resistance, then vulnerability.
    #[inline]
    pub fn adjust(&self, kind: DamageType, amount: i32, source: Source) -> i32 {
        if self.immunities.covers(kind, source) {
            return 0;
        }
        let resisted = amount.max(0) >> u32::from(self.resistances.covers(kind, source));
        if self.vulnerabilities.covers(kind, source) { resisted.saturating_mul(2) } else { resisted }
    }

    /// What `damage` comes to, type by type.
    pub fn taken(&self, damage: Damage, source: Source) -> Damage {
        damage.parts().map(|(kind, amount)| (kind, self.adjust(kind, amount, source).into())).collect()
    }
}
