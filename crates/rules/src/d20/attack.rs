use super::{Edge, Roll, RuleSet, Terms, Test, classic, invert, roll::sealed::Ordinary};

named_enum! {
    /// What an attack does, whoever rolled for it.
    pub enum AttackOutcome as "attack outcome" {
        /// It hits, and its damage dice are rolled twice.
        CriticalHit = "critical_hit",
        /// It hits.
        Hit = "hit",
        /// It misses.
        Avoided = "avoided",
        /// It misses whatever the total: the defender's natural 20, or the attacker's natural 1.
        CriticalDefense = "critical_defense",
    }
}

impl AttackOutcome {
    /// Whether the attack hits, critically or not.
    #[inline]
    pub const fn hits(self) -> bool {
        matches!(self, Self::CriticalHit | Self::Hit)
    }
}

/// An attack, in the attacker's terms. Under a players-roll rule set it becomes a defense roll.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Attack {
    /// The attack bonus.
    pub bonus: i32,
    /// The target's Armor Class.
    pub ac: i32,
    /// The attacker's lowest critical face.
    pub crit_on: u32,
    /// The attacker's edge.
    pub edge: Edge,
    /// Any hit is critical, as on a paralyzed target within 5 ft.
    pub always_critical: bool,
    /// A critical hit is an ordinary one, as on adamantine armor.
    pub never_critical: bool,
}

impl Attack {
    /// A plain attack with this bonus against this AC.
    #[inline]
    pub const fn new(bonus: i32, ac: i32) -> Self {
        Self { bonus, ac, crit_on: 20, edge: Edge::None, always_critical: false, never_critical: false }
    }

    /// The attacker has advantage or disadvantage.
    #[inline]
    #[must_use]
    pub const fn with_edge(self, edge: Edge) -> Self {
        Self { edge, ..self }
    }

    /// The attacker crits on this face or more. It is held between 2 and 20, since a natural 1 always misses.
    #[inline]
    #[must_use]
    pub fn crits_on(self, face: u32) -> Self {
        Self { crit_on: face.clamp(2, 20), ..self }
    }

    /// Takes in what the situation changes, but for its d4s, which are rolled with the d20.
    #[inline]
    #[must_use]
    pub fn with_terms(self, terms: &Terms) -> Self {
        Self {
            bonus: self.bonus + terms.bonus,
            ac: self.ac + terms.against,
            edge: terms.edge(),
            always_critical: terms.always_critical,
            never_critical: terms.never_critical,
            ..self
        }
    }

    /// The roll that settles it under these rules.
    #[inline]
    pub fn under(self, rules: RuleSet) -> Roll<Self> {
        Roll::new(self, rules.defense())
    }

    #[inline]
    fn settle_critical(&self, outcome: AttackOutcome) -> AttackOutcome {
        match outcome {
            AttackOutcome::CriticalHit | AttackOutcome::Hit if self.never_critical => AttackOutcome::Hit,
            AttackOutcome::Hit if self.always_critical => AttackOutcome::CriticalHit,
            other => other,
        }
    }
}

impl Test for Attack {
    type Outcome = AttackOutcome;
}

impl Ordinary<AttackOutcome> for Attack {
    #[inline]
    fn bonus(&self) -> i32 {
        self.bonus
    }

    #[inline]
    fn static_value(&self) -> i32 {
        self.ac
    }

    #[inline]
    fn edge(&self) -> Edge {
        self.edge
    }

    #[inline]
    fn ordinary(&self, face: u32, bonus: i32) -> AttackOutcome {
        self.settle_critical(classic::attack(face, bonus, self.ac, self.crit_on))
    }

    #[inline]
    fn inverted(&self, face: u32, met_dc: bool) -> AttackOutcome {
        self.settle_critical(match face {
            _ if face <= invert(self.crit_on) => AttackOutcome::CriticalHit,
            20 => AttackOutcome::CriticalDefense,
            _ if met_dc => AttackOutcome::Avoided,
            _ => AttackOutcome::Hit,
        })
    }
}
