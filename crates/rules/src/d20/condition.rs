use crate::Set;

named_enum! {
    /// A condition, or a passing state that changes d20s in the same way. Exhaustion has levels, so it stands apart.
    #[non_exhaustive]
    pub enum Condition as "condition" {
        Blinded = "blinded",
        Charmed = "charmed",
        Deafened = "deafened",
        Frightened = "frightened",
        Grappled = "grappled",
        Incapacitated = "incapacitated",
        Invisible = "invisible" | "unseen",
        Paralyzed = "paralyzed" | "paralysed",
        Petrified = "petrified",
        Poisoned = "poisoned",
        Prone = "prone",
        Restrained = "restrained",
        Stunned = "stunned",
        Unconscious = "unconscious",
        /// Holding a spell.
        Concentrating = "concentrating" | "concentration",
        /// Took the Dodge action.
        Dodging = "dodging" | "dodge",
        /// Attacked recklessly.
        Reckless = "reckless",
        /// Under Bless.
        Blessed = "blessed" | "bless",
        /// Under Bane.
        Baned = "baned" | "bane",
        /// Lit by Faerie Fire.
        Outlined = "outlined" | "faerie fire",
        /// Under Guidance.
        Guided = "guided" | "guidance",
        /// An ally took the Help action.
        Helped = "helped" | "help",
    }
}

impl Condition {
    /// Whether it takes away actions, reactions and concentration.
    #[inline]
    pub const fn incapacitates(self) -> bool {
        matches!(self, Self::Incapacitated) || self.leaves_helpless()
    }

    /// Whether it fails Strength and Dexterity saves with no roll.
    #[inline]
    pub const fn leaves_helpless(self) -> bool {
        matches!(self, Self::Paralyzed | Self::Petrified | Self::Stunned | Self::Unconscious)
    }
}

/// The conditions that someone is under.
pub type Conditions = Set<Condition>;

named_enum! {
    /// How much of a target is behind something.
    #[derive(Default)]
    pub enum Cover as "cover" {
        /// In the open.
        #[default]
        None = "none",
        /// +2.
        Half = "half",
        /// +5.
        ThreeQuarters = "three_quarters",
    }
}

impl Cover {
    /// What it adds to AC and to Dexterity saves.
    #[inline]
    pub const fn bonus(self) -> i32 {
        match self {
            Self::None => 0,
            Self::Half => 2,
            Self::ThreeQuarters => 5,
        }
    }
}
