//! Names for the first twelve built-in moves. What each does is data: see [`PlaybookMove`].

use std::sync::LazyLock;

use super::PlaybookMove;
use crate::Set;

named_enum! {
    /// A playbook move that changes Defend.
    #[non_exhaustive]
    pub enum Feature as "playbook move" {
        Guardian = "guardian",
        SteadfastGuardian = "steadfast-guardian",
        Bulwark = "bulwark",
        MightyRampart = "mighty-rampart" | "a mighty rampart",
        Mirrorshield = "mirrorshield",
        ParryAndRiposte = "parry-and-riposte" | "parry & riposte",
        SecondIntent = "second-intent",
        ShieldWall = "shield-wall",
        FrontLineLeader = "front-line-leader",
        SomethingToRememberMeBy = "something-to-remember-me-by",
        BigDamnHero = "big-damn-hero",
        LightningRod = "lightning-rod",
    }
}

/// The playbook moves that someone has.
pub type Features = Set<Feature>;

impl Feature {
    /// All that it does.
    pub fn entry(self) -> &'static PlaybookMove {
        static ENTRIES: LazyLock<Vec<&PlaybookMove>> = LazyLock::new(|| {
            let entry =
                |feature: &Feature| PlaybookMove::built_in().iter().find(|known| known.is_called(feature.name()));
            Feature::ALL.iter().map(|feature| entry(feature).expect("each feature is a built-in move")).collect()
        });
        ENTRIES[self as usize]
    }

    /// Its name for people.
    pub fn title(self) -> &'static str {
        &self.entry().name
    }

    /// What it does, in a line.
    pub fn summary(self) -> &'static str {
        &self.entry().text
    }

    /// Whether it changes the Defend of its owner's crew, and not the owner's own.
    pub fn is_for_crew(self) -> bool {
        self.entry().defend.for_crew
    }
}
