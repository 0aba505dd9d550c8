use std::cmp::Ordering;

use super::{Edge, Numbers, Roll, RuleSet, Test, classic, roll::sealed::Ordinary};

named_enum! {
    /// How a monster's check against a hero turns out for the hero.
    pub enum CheckOutcome as "check outcome" {
        /// The hero prevails: the monster's check fell short.
        Success = "success",
        /// The monster's check succeeded.
        Failure = "failure",
    }
}

/// A monster's check against a hero's static number, such as its Stealth against passive Perception.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Check {
    /// The monster's bonus.
    pub bonus: i32,
    /// The hero's passive score or DC.
    pub passive: i32,
    /// The monster's edge.
    pub edge: Edge,
}

impl Check {
    /// A plain check with this bonus against this number.
    pub const fn new(bonus: i32, passive: i32) -> Self {
        Self { bonus, passive, edge: Edge::None }
    }

    /// The monster has advantage or disadvantage.
    #[must_use]
    pub const fn with_edge(self, edge: Edge) -> Self {
        Self { edge, ..self }
    }

    /// The roll that settles it under these rules, which lend it the defense roll's numbers.
    pub fn under(self, rules: RuleSet) -> Roll<Self> {
        Roll::new(self, rules.defense())
    }
}

impl Test for Check {
    type Outcome = CheckOutcome;
}

impl Ordinary<CheckOutcome> for Check {
    fn bonus(&self) -> i32 {
        self.bonus
    }

    fn static_value(&self) -> i32 {
        self.passive
    }

    fn edge(&self) -> Edge {
        self.edge
    }

    fn ordinary(&self, face: u32, bonus: i32) -> CheckOutcome {
        if classic::succeeds(face, bonus, self.passive) { CheckOutcome::Failure } else { CheckOutcome::Success }
    }

    fn inverted(&self, _face: u32, met_dc: bool) -> CheckOutcome {
        if met_dc { CheckOutcome::Success } else { CheckOutcome::Failure }
    }
}

named_enum! {
    /// How a contest turns out for the hero.
    pub enum ContestOutcome as "contest outcome" {
        /// The hero wins.
        Won = "won",
        /// Nothing changes.
        Tied = "tied",
        /// The foe wins.
        Lost = "lost",
    }
}

/// Both sides roll. One d20 cannot match that, so the player rolls both and adds them.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Contest {
    /// The hero's modifier.
    pub modifier: i32,
    /// The foe's modifier.
    pub foe: i32,
}

impl Contest {
    /// A contest between these modifiers.
    pub const fn new(modifier: i32, foe: i32) -> Self {
        Self { modifier, foe }
    }

    /// What 2d20 + the hero's modifier must reach to win.
    pub const fn dc(self) -> i32 {
        Numbers::FAIR_SUM + self.foe
    }

    /// The total of the two faces, and what it means: one short is a tie.
    pub fn resolve(self, first: u32, second: u32) -> (i32, ContestOutcome) {
        let total = (first + second) as i32 + self.modifier;
        let outcome = match total.cmp(&(self.dc() - 1)) {
            Ordering::Greater => ContestOutcome::Won,
            Ordering::Equal => ContestOutcome::Tied,
            Ordering::Less => ContestOutcome::Lost,
        };
        (total, outcome)
    }
}
