//! What is happening, whose ability is being played, and what triggers have made of it.

use buckler_rules::{
    Set,
    d20::{Ability, Cover, DamageType, Source},
};

use super::{AbilityId, Added, Origin, ProfileId, Who, triggers::Firing};
use crate::language::{Verb, Whom};

sparse! {
    /// An ability in someone's hands: all that its amounts and predicates can ask of it.
    #[derive(Copy)]
    pub struct Frame {
        pub origin: Origin,
        /// Whoever has the ability, or bears the effect.
        pub bearer: Who,
        /// Whoever used it.
        pub caster: Who,
        /// The caster's, when they did.
        pub level: u8,
        pub slot: u8,
        /// A place among the ability's `options`.
        pub option: u8,
        /// The DC of the save that led here, if one did.
        pub dc: Option<i32>,
        pub count: i32,
        pub marked: Who,
        /// The form that its `apply` gives.
        pub form: ProfileId,
        /// What it lays ends with the caster's concentration.
        pub held: bool,
        /// How many triggers led here.
        pub depth: u8,
    }
}

sparse! {
    /// One attack, save, casting or turn.
    #[derive(Copy)]
    pub struct Event {
        pub source: Who,
        pub target: Who,
        /// What it comes of.
        pub origin: Origin,
        pub slot: u8,
        pub nature: Nature,
        pub save: Option<Ability>,
        /// The ability of a check, where that is known.
        pub check: Option<Ability>,
        /// The damage that has been taken, or is about to be.
        pub damage: i32,
        /// Its share that is not bludgeoning, piercing or slashing.
        pub nonphysical_damage: i32,
        pub types: Set<DamageType>,
        pub depth: u8,
    }
}

sparse! {
    #[derive(Copy)]
    pub struct Nature {
        pub attack: bool,
        pub ranged: bool,
        pub within_5ft: bool,
        pub spell: bool,
        /// [`Source::Magical`] for a spell or other magic.
        pub material: Source,
        pub deals_damage: bool,
        pub physical: bool,
        pub advantage: bool,
        pub critical: bool,
        pub hit_decoy: bool,
        /// Its damage has taken the target, who was up, to 0 HP.
        pub dropped: bool,
        pub trained: bool,
        pub failed_by_5: bool,
        pub concentration: bool,
        pub initiative: bool,
        /// The target rolls its d20 in ordinary 5e, and not the source.
        pub target_rolls: bool,
    }
}

sparse! {
    /// What the table says of one roll, in the terms of whoever would make it in ordinary 5e.
    #[derive(Copy)]
    pub struct Circumstances {
        pub advantage: bool,
        pub disadvantage: bool,
        pub cover: Cover,
        pub within_5ft: Option<bool>,
        pub long_range: bool,
        /// An ability that the table credits with advantage, whether or not the roller has it.
        pub advantage_from: Option<AbilityId>,
    }
}

sparse! {
    /// One trigger of one creature, with the slot that it would spend.
    #[derive(Copy)]
    pub struct Offer {
        pub frame: Frame,
        /// Its place among the triggers of its origin.
        pub trigger: u8,
    }
}

impl Offer {
    #[inline]
    pub fn is_same_trigger(&self, other: &Self) -> bool {
        let identity = |Self { frame, trigger }: &Self| (frame.origin, frame.bearer, frame.marked, *trigger);
        identity(self) == identity(other)
    }
}

/// What triggers have made of an event. Nearly always nothing, which takes one word.
#[derive(Debug, Clone, Default, PartialEq, serde::Deserialize)]
#[serde(from = "Option<Changes>")]
pub struct Response(Option<Box<Changes>>);

/// An empty one is stored as `{}`. As `null`, a window that is open and unanswered would be read back as closed.
impl serde::Serialize for Response {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.get().unwrap_or(&Changes::default()).serialize(serializer)
    }
}

impl From<Option<Changes>> for Response {
    fn from(changes: Option<Changes>) -> Self {
        Self(changes.filter(|changes| *changes != Changes::default()).map(Box::new))
    }
}

sparse! {
    pub struct Changes {
        /// The triggers that have been set off, each of which helps once.
        pub fired: Vec<Offer>,
        /// Those of them that came to nothing.
        pub void: Vec<Offer>,
        /// Those who have let the open window pass.
        pub passed: Vec<Who>,
        /// The trigger whose steps are waiting.
        pub firing: Option<Box<Firing>>,
        pub verbs: Vec<Verb>,
        /// The AC of the decoy that the attack goes at.
        pub decoy: Option<i32>,
        /// What has been added to the roll since it was made, in the roller's terms.
        pub added: Vec<Added>,
        /// Each new d20 in the holder's terms, and whether the roller keeps the higher.
        pub rerolls: Vec<(u8, bool)>,
        /// The least that the roller's face counts as, and why.
        pub floor: Option<(u8, Origin)>,
        pub reduced_by: i32,
    }
}

impl Response {
    #[inline]
    pub fn get(&self) -> Option<&Changes> {
        self.0.as_deref()
    }

    #[inline]
    pub(super) fn get_mut(&mut self) -> Option<&mut Changes> {
        self.0.as_deref_mut()
    }

    pub fn change(&mut self) -> &mut Changes {
        self.0.get_or_insert_default()
    }

    #[inline]
    pub fn has(&self, verb: Verb) -> bool {
        self.get().is_some_and(|changes| changes.verbs.contains(&verb))
    }

    #[inline]
    pub fn decoy(&self) -> Option<i32> {
        self.get()?.decoy
    }

    /// The triggers whose modifiers hold.
    pub fn in_force(&self) -> impl Iterator<Item = &Offer> {
        self.get().into_iter().flat_map(|changes| changes.fired.iter().filter(|fired| !changes.void.contains(fired)))
    }
}

/// Where an amount or a predicate is worked out.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub frame: &'a Frame,
    pub event: &'a Event,
    /// The event's, or one of the several that an ability is used on.
    pub target: Who,
}

impl<'a> Scope<'a> {
    #[inline]
    pub fn new(frame: &'a Frame, event: &'a Event) -> Self {
        Self { frame, event, target: event.target }
    }

    #[inline]
    pub fn who(&self, whom: Whom) -> Who {
        match whom {
            Whom::Target => self.target,
            Whom::First => self.event.target,
            Whom::Source => self.event.source,
            Whom::Bearer => self.frame.bearer,
            Whom::Caster => self.frame.caster,
        }
    }
}

impl Event {
    /// Something that happens to a creature and comes of no ability, such as its turn.
    #[inline]
    pub fn of(who: Who) -> Self {
        Self { source: who, target: who, ..Self::default() }
    }

    /// Whoever rolls its d20 in ordinary 5e.
    #[inline]
    pub fn roller(&self) -> Who {
        if self.nature.target_rolls { self.target } else { self.source }
    }
}
