//! From the damage die to the HP lost.

use std::fmt;

use buckler_dice::{DieSource, Expr};

use super::Edge;

/// Dice for a damage roll with an edge: the first die is rolled twice, and any bonus dice after it once.
///
/// ```
/// use buckler_dice::{Expr, RealDice};
/// use buckler_rules::stonetop::{Edge, MainDie};
///
/// let riposte: Expr = "d8+1d4".parse()?;
/// let mut dice = MainDie::new(Edge::Disadvantage, RealDice::new(&[7, 2, 3]));
/// assert_eq!((riposte.total(&mut dice)?, dice.dropped()), (5, Some(7)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
pub struct MainDie<S> {
    edge: Edge,
    dropped: Option<u32>,
    dice: S,
}

impl<S> MainDie<S> {
    /// Dice for one damage roll.
    pub fn new(edge: Edge, dice: S) -> Self {
        Self { edge, dropped: None, dice }
    }

    /// The face of the main die that did not count.
    pub fn dropped(&self) -> Option<u32> {
        self.dropped
    }
}

impl<S: DieSource> DieSource for MainDie<S> {
    type Error = S::Error;

    fn face(&mut self, sides: u32) -> Result<u32, S::Error> {
        let first = self.dice.face(sides)?;
        if self.edge == Edge::None || self.dropped.is_some() {
            return Ok(first);
        }
        let second = self.dice.face(sides)?;
        let (low, high) = (first.min(second), first.max(second));
        let (kept, dropped) = if self.edge == Edge::Advantage { (high, low) } else { (low, high) };
        self.dropped = Some(dropped);
        Ok(kept)
    }
}

/// What an attack's tags do to armor.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Penetration {
    /// How much armor it passes through.
    pub piercing: u32,
    /// It passes through all of it.
    pub ignores_armor: bool,
}

impl Penetration {
    /// Passes through `piercing` armor, or all of it.
    pub const fn new(piercing: u32, ignores_armor: bool) -> Self {
        Self { piercing, ignores_armor }
    }

    /// Reads `2 piercing` and `ignores armor` among any tags. Of several attackers' pooled tags, the best counts.
    pub fn of_tags<'a>(tags: impl IntoIterator<Item = &'a str>) -> Self {
        tags.into_iter().fold(Self::default(), |so_far, tag| {
            let says = |any: &[&str]| {
                let mut words = tag.split(|c: char| !c.is_alphabetic());
                words.any(|word| any.iter().any(|known| known.eq_ignore_ascii_case(word)))
            };
            let digits = tag.split(|c: char| !c.is_ascii_digit()).find(|digits| !digits.is_empty());
            let amount = digits.map_or(1, |digits| digits.parse().unwrap_or(u32::MAX));
            Self {
                piercing: so_far.piercing.max(if says(&["piercing", "pierce"]) { amount } else { 0 }),
                ignores_armor: so_far.ignores_armor || says(&["ignores", "ignore"]) && says(&["armor", "armour"]),
            }
        })
    }

    /// How much of `armor` still counts.
    pub const fn leaves(self, armor: u32) -> u32 {
        if self.ignores_armor { 0 } else { armor.saturating_sub(self.piercing) }
    }
}

/// Which of several attackers' damage is rolled: the highest on average, then the one with the better edge.
pub fn best_attack<'a>(attacks: impl IntoIterator<Item = (&'a Expr, Edge)>) -> Option<usize> {
    let worth = |(damage, edge): (&Expr, Edge)| {
        let (low, high) = damage.bounds();
        // `average` rounds down, which would make d6+1 no better than a flat 4.
        let halves = high.map_or(i64::MAX, |high| low.saturating_add(high));
        (damage.average(), halves, i8::from(edge == Edge::Advantage) - i8::from(edge == Edge::Disadvantage))
    };
    let ranked = attacks.into_iter().map(worth).enumerate();
    ranked.min_by_key(|(_, worth)| std::cmp::Reverse(*worth)).map(|(place, _)| place)
}

/// What is added to the best attacker's damage: 1 for each of the others.
pub const fn outnumbering_bonus(attackers: usize) -> i64 {
    attackers.saturating_sub(1) as i64
}

/// Damage that has been rolled, on its way to someone.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Harm {
    /// What was rolled.
    pub damage: u32,
    /// A defender halved it.
    pub halved: bool,
    /// What it does to armor.
    pub penetration: Penetration,
}

/// The steps from the damage rolled to the HP lost. It displays as `5 → halved 3 → less 1 armor = 2`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Loss {
    /// What came in.
    pub harm: Harm,
    /// The damage after any halving.
    pub before_armor: u32,
    /// The armor that was worn.
    pub armor: u32,
    /// The HP lost.
    pub hp: u32,
}

impl Harm {
    /// A total of damage dice. Below 0 it is 0.
    pub fn new(damage: i64) -> Self {
        Self { damage: damage.clamp(0, u32::MAX.into()) as u32, ..Self::default() }
    }

    /// Halved by a defender, or not.
    #[must_use]
    pub const fn halved(self, halved: bool) -> Self {
        Self { halved, ..self }
    }

    /// With piercing, or ignoring armor.
    #[must_use]
    pub const fn with(self, penetration: Penetration) -> Self {
        Self { penetration, ..self }
    }

    /// What someone with `armor` loses. Halving rounds up, and comes first.
    pub const fn against(self, armor: u32) -> Loss {
        let before_armor = if self.halved { self.damage.div_ceil(2) } else { self.damage };
        Loss { harm: self, before_armor, armor, hp: before_armor.saturating_sub(self.penetration.leaves(armor)) }
    }
}

impl fmt::Display for Loss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { harm: Harm { damage, halved, penetration }, before_armor, armor, hp } = *self;
        write!(f, "{damage}")?;
        if halved {
            write!(f, " → halved {before_armor}")?;
        }
        match penetration.leaves(armor) {
            _ if armor == 0 => Ok(()),
            0 if penetration.ignores_armor => write!(f, ", ignoring armor"),
            0 => write!(f, ", piercing the armor"),
            left if left < armor => write!(f, " → less {left} armor ({} pierced) = {hp}", armor - left),
            _ => write!(f, " → less {armor} armor = {hp}"),
        }
    }
}
