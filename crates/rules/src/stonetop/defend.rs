//! Rolling Defend, and the Readiness that it holds.

use super::{Edge, Features, Roll, Tier, feature::Entry};

named_enum! {
    /// When Defend is rolled.
    pub enum Stance as "way to Defend" {
        /// Before any attack, for a person, a place, a thing or oneself.
        Proactive = "proactive",
        /// In front of an attack that is already coming at someone or something else.
        Reactive = "reactive",
    }
}

impl Stance {
    /// What the GM is told on a 6−.
    pub const fn cue(self) -> &'static str {
        match self {
            Self::Proactive => "make the situation sharply worse",
            Self::Reactive => "the threat follows through",
        }
    }
}

/// All that decides someone's Defend.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Defender {
    /// CON, or a follower's modifier.
    pub modifier: i32,
    /// They bear a shield.
    pub shield: bool,
    /// The moves that apply to them: a crew is given its leader's Shield Wall.
    pub features: Features,
}

impl Defender {
    /// Someone with no shield and no playbook moves.
    pub fn new(con: i32) -> Self {
        Self { modifier: con, ..Self::default() }
    }

    /// With a shield, or without.
    #[must_use]
    pub fn with_shield(self, shield: bool) -> Self {
        Self { shield, ..self }
    }

    /// With these playbook moves.
    #[must_use]
    pub fn with_features(self, features: Features) -> Self {
        Self { features, ..self }
    }

    pub(super) fn entries(self) -> impl Iterator<Item = Entry> {
        self.features.iter().map(|feature| feature.entry())
    }

    /// Their roll to Defend. Any `disadvantage` cancels any advantage, whether from here or from a move.
    pub fn roll(self, advantage: bool, disadvantage: bool) -> Roll {
        Roll::new(self.modifier, Edge::new(advantage || self.entries().any(|entry| entry.advantage), disadvantage))
    }

    /// The Readiness that a result gives.
    pub fn readiness(self, tier: Tier) -> u32 {
        let shield = if self.shield { 1 + self.entries().map(|entry| entry.shield).sum::<u32>() } else { 0 };
        let rolled = match tier {
            Tier::Miss => 0,
            Tier::WeakHit => 1 + shield,
            Tier::StrongHit => 3 + shield,
        };
        rolled + self.entries().map(|entry| entry.readiness).sum::<u32>()
    }

    /// The Readiness held after a result, by someone who already `held` some: the higher of the two.
    pub fn hold(self, held: u32, tier: Tier) -> u32 {
        held.max(self.readiness(tier))
    }

    /// Whether their first leap of a fight counts as a 10+.
    pub fn has_sure_leap(self) -> bool {
        self.entries().any(|entry| entry.sure_leap)
    }

    /// Whether they can attack in formation, which keeps their Readiness.
    pub fn has_formation(self) -> bool {
        self.entries().any(|entry| entry.formation)
    }

    /// The Presence that they start a fight with, to spend as their crew's Readiness.
    pub fn presence(self) -> u32 {
        self.entries().map(|entry| entry.presence).sum()
    }
}
