//! The choices that a table makes besides its rule set.

use buckler_dice::Expr;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{RuleSet, invert};
use crate::UnknownName;

/// Which printing of the rules is played. It is stored as its year.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Edition {
    /// The rules of SRD 5.1.
    #[default]
    E2014,
    /// The rules of SRD 5.2.
    E2024,
}

impl Edition {
    /// Every edition, oldest first.
    pub const ALL: &'static [Self] = &[Self::E2014, Self::E2024];

    /// The year that names it.
    pub const fn year(self) -> u16 {
        match self {
            Self::E2014 => 2014,
            Self::E2024 => 2024,
        }
    }
}

impl std::fmt::Display for Edition {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.year().fmt(f)
    }
}

impl std::str::FromStr for Edition {
    type Err = UnknownName;

    fn from_str(typed: &str) -> Result<Self, UnknownName> {
        match typed.trim() {
            "2014" => Ok(Self::E2014),
            "2024" => Ok(Self::E2024),
            _ => Err(UnknownName { kind: "edition", typed: typed.to_owned(), known: vec!["2014", "2024"] }),
        }
    }
}

impl Serialize for Edition {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u16(self.year())
    }
}

impl<'de> Deserialize<'de> for Edition {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged, expecting = "the edition must be 2014 or 2024")]
        enum Year {
            Number(i64),
            Text(String),
        }
        match Year::deserialize(deserializer)? {
            Year::Number(year) => year.to_string().parse(),
            Year::Text(year) => year.parse(),
        }
        .map_err(de::Error::custom)
    }
}

impl schemars::JsonSchema for Edition {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Edition".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({ "type": "integer", "enum": [2014, 2024] })
    }
}

named_enum! {
    /// How a foretold die is read when the player holds the monster's roll.
    #[derive(Default)]
    #[non_exhaustive]
    pub enum Portent as "Portent setting" {
        /// The one rolling takes the foretold face or its inverse, which is stronger than ordinary 5e.
        #[default]
        Choice = "choice",
        /// Always the inverse, as strong as ordinary 5e.
        Exact = "exact",
    }
}

impl Portent {
    /// The faces that a foretold die may stand for on an inverted roll, the best first.
    pub fn faces(self, foretold: u32) -> impl Iterator<Item = u32> {
        let inverse = invert(foretold);
        match self {
            Self::Choice => [foretold.max(inverse), foretold.min(inverse)].into_iter().take(2),
            Self::Exact => [inverse; 2].into_iter().take(1),
        }
    }
}

named_enum! {
    /// Which of a hero's own boons count on the rolls they make for monsters.
    #[derive(Default)]
    #[non_exhaustive]
    pub enum RollsCountAs as "rolls_count_as setting" {
        /// It is the monster's roll, so none do.
        #[default]
        Neither = "neither",
        /// A defense roll is a save and a saving attack is an attack roll.
        SavesAndAttacks = "saves_and_attacks",
        /// Both are ability checks.
        AbilityChecks = "ability_checks",
    }
}

impl RollsCountAs {
    /// What holds for a roll under `rules`. No boon counts on a die that the monster keeps.
    #[inline]
    #[must_use]
    pub fn under(self, rules: RuleSet) -> Self {
        if rules.defense().is_some() { self } else { Self::Neither }
    }
}

named_enum! {
    /// Where a monster's damage comes from.
    #[derive(Default)]
    #[non_exhaustive]
    pub enum MonsterDamage as "monster_damage setting" {
        /// The app rolls it.
        #[default]
        Rolled = "rolled",
        /// A hit deals the listed average, and a critical hit twice that.
        Average = "average",
        /// The player who was hit rolls it.
        Player = "player",
    }
}

impl MonsterDamage {
    /// What a monster's hit with this listed damage deals.
    pub fn of(self, listed: &Expr, critical: bool) -> Expr {
        match (self, critical) {
            (Self::Average, _) => {
                let times = 1 + i64::from(critical);
                let averages = listed.parts().into_iter().map(|(label, part)| {
                    let average = Expr::constant(part.average().saturating_mul(times));
                    label.map_or_else(|| average.clone(), |label| average.labelled(label))
                });
                averages.reduce(|sum, part| sum.plus(&part)).unwrap_or_else(|| Expr::constant(0))
            }
            (_, true) => listed.critical(),
            (_, false) => listed.clone(),
        }
    }
}
