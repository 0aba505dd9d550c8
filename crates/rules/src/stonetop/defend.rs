//! Rolling Defend, and the Readiness that it holds.

use super::{DefendBonus, Edge, Features, PlaybookMove, Roll, Tier};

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
    /// What their other moves add.
    others: DefendBonus,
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

    /// With one more move, built in or not.
    #[must_use]
    pub fn with_move(self, known: &PlaybookMove) -> Self {
        Self { others: self.others.plus(known.defend), ..self }
    }

    /// What all of their moves add.
    pub(super) fn bonus(self) -> DefendBonus {
        self.features.iter().map(|feature| feature.entry().defend).fold(self.others, DefendBonus::plus)
    }

    /// Their roll to Defend. Any `disadvantage` cancels any advantage, whether from here or from a move.
    pub fn roll(self, advantage: bool, disadvantage: bool) -> Roll {
        Roll::new(self.modifier, Edge::new(advantage || self.bonus().advantage, disadvantage))
    }

    /// The Readiness that a result gives.
    pub fn readiness(self, tier: Tier) -> u32 {
        let shield = if self.shield { 1 + u32::from(self.bonus().shield) } else { 0 };
        let rolled = match tier {
            Tier::Miss => 0,
            Tier::WeakHit => 1 + shield,
            Tier::StrongHit => 3 + shield,
        };
        rolled + u32::from(self.bonus().readiness)
    }

    /// The Readiness held after a result, by someone who already `held` some: the higher of the two.
    pub fn hold(self, held: u32, tier: Tier) -> u32 {
        held.max(self.readiness(tier))
    }

    /// Whether their first leap of a fight counts as a 10+.
    pub fn has_sure_leap(self) -> bool {
        self.bonus().sure_leap
    }

    /// Whether they can attack in formation, which keeps their Readiness.
    pub fn has_formation(self) -> bool {
        self.bonus().formation
    }

    /// The Presence that they start a fight with, to spend as their crew's Readiness.
    pub fn presence(self) -> u32 {
        self.bonus().presence.into()
    }
}
