//! 2d6 and a stat.

use buckler_dice::DieSource;

use crate::Set;

named_enum! {
    /// One of a hero's six stats.
    pub enum Stat as "stat" {
        Str = "str" | "strength",
        Dex = "dex" | "dexterity",
        Con = "con" | "constitution",
        Int = "int" | "intelligence",
        Wis = "wis" | "wisdom",
        Cha = "cha" | "charisma",
    }
}

named_enum! {
    /// A state that gives disadvantage on two stats.
    pub enum Debility as "debility" {
        Weakened = "weakened",
        Dazed = "dazed",
        Miserable = "miserable",
    }
}

/// The debilities that someone has marked.
pub type Debilities = Set<Debility>;

impl Stat {
    /// The debility that gives disadvantage on it.
    pub const fn debility(self) -> Debility {
        match self {
            Self::Str | Self::Dex => Debility::Weakened,
            Self::Int | Self::Wis => Debility::Dazed,
            Self::Con | Self::Cha => Debility::Miserable,
        }
    }
}

/// What a follower adds to a roll in place of a stat. Being exceptional counts only with a fitting tag.
pub const fn follower_modifier(fitting_tag: bool, exceptional: bool) -> i32 {
    match (fitting_tag, exceptional) {
        (false, _) => 0,
        (true, false) => 1,
        (true, true) => 2,
    }
}

named_enum! {
    /// Advantage, disadvantage, or neither.
    #[derive(Default)]
    pub enum Edge as "advantage state" {
        /// 2d6, or the damage die once.
        #[default]
        None = "none",
        /// The best two of 3d6, or the better of two damage dice.
        Advantage = "advantage",
        /// The worst two of 3d6, or the worse of two damage dice.
        Disadvantage = "disadvantage",
    }
}

impl Edge {
    /// Any of each cancels, and neither stacks.
    pub const fn new(advantage: bool, disadvantage: bool) -> Self {
        if advantage == disadvantage {
            Self::None
        } else if advantage {
            Self::Advantage
        } else {
            Self::Disadvantage
        }
    }
}

named_enum! {
    /// How a move turns out.
    pub enum Tier as "result" {
        /// 6 or less. A hero marks XP, and the GM makes a hard move.
        Miss = "miss",
        /// 7 to 9.
        WeakHit = "weak_hit",
        /// 10 or more.
        StrongHit = "strong_hit",
    }
}

impl Tier {
    /// The tier of a total.
    pub const fn of(total: i32) -> Self {
        match total {
            ..=6 => Self::Miss,
            7..=9 => Self::WeakHit,
            10.. => Self::StrongHit,
        }
    }

    /// Its totals, as players say them: `6−`, `7–9` or `10+`.
    pub const fn range(self) -> &'static str {
        match self {
            Self::Miss => "6−",
            Self::WeakHit => "7–9",
            Self::StrongHit => "10+",
        }
    }
}

/// The roll for a move.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Roll {
    /// The stat, or a follower's modifier.
    pub modifier: i32,
    /// Whether a third die is rolled, and which is left out.
    pub edge: Edge,
}

/// A move's roll, made.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rolled {
    /// The two faces that count.
    pub kept: [u32; 2],
    /// The third face, if there was one.
    pub dropped: Option<u32>,
    /// What was added to them.
    pub modifier: i32,
    /// The kept faces and the modifier.
    pub total: i32,
    /// What the total means.
    pub tier: Tier,
}

impl Roll {
    /// The ways in which three dice can fall: the denominator of [`Self::ways`].
    pub const WAYS: u32 = 216;

    /// 2d6 + `modifier`.
    pub const fn new(modifier: i32, edge: Edge) -> Self {
        Self { modifier, edge }
    }

    /// How many d6 are rolled.
    pub const fn dice(self) -> usize {
        if matches!(self.edge, Edge::None) { 2 } else { 3 }
    }

    /// What these faces give. With no edge the third is ignored.
    pub fn resolve(self, mut faces: [u32; 3]) -> Rolled {
        match self.edge {
            Edge::None => {}
            Edge::Advantage => faces.sort_unstable_by(|a, b| b.cmp(a)),
            Edge::Disadvantage => faces.sort_unstable(),
        }
        let [first, second, third] = faces;
        let total = self.modifier.saturating_add_unsigned(first).saturating_add_unsigned(second);
        let dropped = (self.edge != Edge::None).then_some(third);
        Rolled { kept: [first, second], dropped, modifier: self.modifier, total, tier: Tier::of(total) }
    }

    /// Rolls two dice or three.
    pub fn roll<S: DieSource>(self, dice: &mut S) -> Result<Rolled, S::Error> {
        let mut faces = [0; 3];
        for face in &mut faces[..self.dice()] {
            *face = dice.face(6)?;
        }
        Ok(self.resolve(faces))
    }

    /// In how many of [`Self::WAYS`] the roll gives `tier`.
    pub fn ways(self, tier: Tier) -> u32 {
        let falls = (0..Self::WAYS).map(|fall| [fall % 6 + 1, fall / 6 % 6 + 1, fall / 36 + 1]);
        falls.map(|faces| u32::from(self.resolve(faces).tier == tier)).sum()
    }
}

/// The sum: `5 + 4 + 1 = 10`, and `(dropped 2)` after it if a third die was rolled.
impl std::fmt::Display for Rolled {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} + {}", self.kept[0], self.kept[1])?;
        if self.modifier != 0 {
            write!(f, " {} {}", if self.modifier < 0 { '−' } else { '+' }, self.modifier.unsigned_abs())?;
        }
        write!(f, " = {}", self.total)?;
        self.dropped.map_or(Ok(()), |face| write!(f, " (dropped {face})"))
    }
}
