//! The playbook moves that change Defend. All that a move does is in its [`Entry`].

use super::Effect;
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

#[derive(Clone, Copy, Default)]
pub(super) struct Entry {
    pub title: &'static str,
    pub summary: &'static str,
    /// Readiness on top of what any roll holds, a 6− included.
    pub readiness: u32,
    /// What a shield adds, on top of its usual 1.
    pub shield: u32,
    pub advantage: bool,
    /// Attacking does not lose Readiness.
    pub formation: bool,
    /// The first leap of a fight needs no roll.
    pub sure_leap: bool,
    pub presence: u32,
    /// An option that costs nothing while any Readiness is held.
    pub free: Option<Effect>,
    /// A die added to every strike back.
    pub strike_die: Option<u32>,
    /// A die added to a riposte.
    pub riposte_die: Option<u32>,
    /// It changes the crew's Defend, and not its owner's.
    pub for_crew: bool,
    /// What it lets 1 Readiness buy, and what that is called.
    pub buys: &'static [Effect],
    pub label: &'static str,
    pub needs_shield: bool,
    /// It answers only an attack that the defender suffers.
    pub needs_to_suffer: bool,
}

impl Feature {
    pub(super) fn entry(self) -> Entry {
        let named = |title, summary| Entry { title, summary, ..Entry::default() };
        match self {
            Self::Guardian => Entry { readiness: 1, ..named("Guardian", "1 more Readiness, even on a 6−") },
            Self::SteadfastGuardian => Entry {
                free: Some(Effect::TakeHit),
                ..named("Steadfast Guardian", "taking the hit is free while any Readiness is held")
            },
            Self::Bulwark => Entry {
                buys: &[Effect::StandFirm],
                label: "Hold position",
                ..named("Bulwark", "spend 1 to hold position")
            },
            Self::MightyRampart => Entry {
                buys: &[Effect::Negate],
                label: "Ignore it",
                needs_to_suffer: true,
                ..named("Mighty Rampart", "unmovable while holding Readiness; spend 1 to ignore an attack suffered")
            },
            Self::Mirrorshield => Entry {
                buys: &[Effect::Negate],
                label: "Turn the magic aside",
                needs_shield: true,
                ..named("Mirrorshield", "with a shield, spend 1 to turn a magical force aside")
            },
            Self::ParryAndRiposte => Entry {
                buys: &[Effect::Halve, Effect::StrikeBack],
                label: "Parry and riposte",
                ..named("Parry and Riposte", "with a quick weapon, 1 Readiness both halves and strikes back")
            },
            Self::SecondIntent => Entry {
                riposte_die: Some(4),
                ..named("Second Intent", "a riposte also gains an Ambush option, such as +1d4")
            },
            Self::ShieldWall => Entry {
                for_crew: true,
                advantage: true,
                shield: 1,
                formation: true,
                ..named("Shield Wall", "the crew Defends with advantage, adds 2 for shields, and attacks in formation")
            },
            Self::FrontLineLeader => {
                Entry { presence: 2, ..named("Front Line Leader", "2 Presence, to spend as the crew's Readiness") }
            }
            Self::SomethingToRememberMeBy => {
                Entry { strike_die: Some(4), ..named("Something to Remember Me By", "striking back deals +1d4") }
            }
            Self::BigDamnHero => Entry {
                sure_leap: true,
                buys: &[Effect::Daunt],
                label: "Stare it down",
                ..named("Big Damn Hero", "the first leap is a 10+; spend 1 to give a foe disadvantage on damage")
            },
            Self::LightningRod => Entry {
                buys: &[Effect::Negate],
                label: "Ground the magic",
                ..named("Lightning Rod", "touching earth, spend 1 to ground a magical attack")
            },
        }
    }

    /// Its name for people.
    pub fn title(self) -> &'static str {
        self.entry().title
    }

    /// What it does, in a line.
    pub fn summary(self) -> &'static str {
        self.entry().summary
    }

    /// Whether it changes the Defend of its owner's crew, and not the owner's own.
    pub fn is_for_crew(self) -> bool {
        self.entry().for_crew
    }
}
