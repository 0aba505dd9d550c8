use super::{Edge, Roll, RuleSet, Terms, Test, classic, roll::sealed::Ordinary};

named_enum! {
    /// What an effect does to one target, whoever rolled for it.
    pub enum SaveOutcome as "save outcome" {
        /// Massive Damage: it does nothing at all, not even half.
        CriticalFail = "critical_fail",
        /// The target saved.
        Resisted = "resisted",
        /// The target failed its save.
        Landed = "landed",
        /// Massive Damage: it lands, and its damage dice are rolled a second time.
        CriticalHit = "critical_hit",
    }
}

/// How much of an effect's damage reaches a target.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Portion {
    /// None of it.
    Nothing,
    /// Half, rounded down.
    Half,
    /// All of it.
    Whole,
}

impl Portion {
    /// This portion of `amount`.
    #[inline]
    pub const fn of(self, amount: i32) -> i32 {
        match self {
            Self::Nothing => 0,
            Self::Half => amount.div_euclid(2),
            Self::Whole => amount,
        }
    }
}

impl SaveOutcome {
    /// Whether the effect takes hold.
    #[inline]
    pub const fn lands(self) -> bool {
        matches!(self, Self::Landed | Self::CriticalHit)
    }

    /// The target's portion of the damage, a critical's extra dice included.
    ///
    /// `half` says that the effect deals half on a save; `evasion` is [`Terms::evasion`].
    #[inline]
    pub const fn portion(self, half: bool, evasion: bool) -> Portion {
        match self {
            Self::Landed | Self::CriticalHit if half && evasion => Portion::Half,
            Self::Landed | Self::CriticalHit => Portion::Whole,
            Self::Resisted if half && !evasion => Portion::Half,
            Self::Resisted | Self::CriticalFail => Portion::Nothing,
        }
    }
}

/// A saving throw, in the terms of the one saving. Under a players-roll rule set it becomes a saving attack.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Save {
    /// The bonus of the one saving.
    pub bonus: i32,
    /// The effect's save DC.
    pub dc: i32,
    /// The edge of the one saving.
    pub edge: Edge,
    /// Natural 1 and 20 count. Set it only for effects that deal damage.
    pub massive_damage: bool,
}

impl Save {
    /// A plain save with this bonus against this DC.
    #[inline]
    pub const fn new(bonus: i32, dc: i32) -> Self {
        Self { bonus, dc, edge: Edge::None, massive_damage: false }
    }

    /// The one saving has advantage or disadvantage.
    #[inline]
    #[must_use]
    pub const fn with_edge(self, edge: Edge) -> Self {
        Self { edge, ..self }
    }

    /// Whether Massive Damage is in play.
    #[inline]
    #[must_use]
    pub const fn with_massive_damage(self, massive_damage: bool) -> Self {
        Self { massive_damage, ..self }
    }

    /// Takes in what the situation changes, but for its d4s, which are rolled with the d20.
    #[inline]
    #[must_use]
    pub fn with_terms(self, terms: &Terms) -> Self {
        Self { bonus: self.bonus + terms.bonus, dc: self.dc + terms.against, edge: terms.edge(), ..self }
    }

    /// The roll that settles it under these rules.
    #[inline]
    pub fn under(self, rules: RuleSet) -> Roll<Self> {
        Roll::new(self, rules.saving_attack())
    }
}

impl Test for Save {
    type Outcome = SaveOutcome;
}

impl Ordinary<SaveOutcome> for Save {
    #[inline]
    fn bonus(&self) -> i32 {
        self.bonus
    }

    #[inline]
    fn static_value(&self) -> i32 {
        self.dc
    }

    #[inline]
    fn edge(&self) -> Edge {
        self.edge
    }

    #[inline]
    fn ordinary(&self, face: u32, bonus: i32) -> SaveOutcome {
        classic::save(face, bonus, self.dc, self.massive_damage)
    }

    #[inline]
    fn inverted(&self, face: u32, met_dc: bool) -> SaveOutcome {
        match face {
            20 if self.massive_damage => SaveOutcome::CriticalHit,
            1 if self.massive_damage => SaveOutcome::CriticalFail,
            _ if met_dc => SaveOutcome::Landed,
            _ => SaveOutcome::Resisted,
        }
    }
}
