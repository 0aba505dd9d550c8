//! What an `if` can ask.

use buckler_rules::{
    Set,
    d20::{Ability, Condition, Conditions, DamageType},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Amount;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Predicate {
    Attack,
    Melee,
    Ranged,
    /// An attack that is no spell's.
    Weapon,
    Spell,
    Magical,
    /// It deals bludgeoning, piercing or slashing damage, or damage of no stated type.
    Physical,
    Critical,
    #[serde(rename = "within_5ft")]
    Within5ft,
    /// The attack was rolled with advantage.
    Advantage,
    /// The save is to keep concentration.
    Concentration,
    DeathSave,
    /// The save was rolled, and failed by 5 or more.
    #[serde(rename = "failed_by_5")]
    FailedBy5,
    /// The roll is a save of any sort.
    AnySave,
    AnyCheck,
    /// The check's bonus holds the roller's proficiency.
    Trained,
    Initiative,
    /// The attack hit a decoy.
    HitDecoy,
    /// This damage has just taken the target, who was up, to 0 HP.
    Dropped,
    /// The target is the one whom this effect marks, or it marks no one.
    Marked,
    /// The source is whoever laid this effect.
    ByCaster,
    /// The source is on the other side.
    ByFoe,
    /// The source and the target are two creatures.
    Another,
    /// Someone else on the bearer's side is up.
    HasAlly,
    /// The ability's `fact` holds of the bearer.
    Fact,
    /// The `fact` of this condition holds of the bearer.
    FactOf(Condition),
    /// The save is of one of these abilities.
    Save(Set<Ability>),
    /// The check is of one of these abilities.
    Check(Set<Ability>),
    /// The save, the check or the weapon attack is made with one of these abilities.
    Using(Set<Ability>),
    /// The ability of the save or check, or a type of the damage, is the option that was picked.
    Picked,
    /// It comes from an ability that can impose one of these.
    Imposes(Conditions),
    /// It comes from an ability of this sort.
    That(Quality),
    /// In a condition: it is known who imposed it.
    Imposed,
    /// Damage of one of these types was taken.
    Deals(Set<DamageType>),
    /// It comes from the ability with this id.
    From(String),
    /// It comes from an ability whose id holds one of these, as `flame-tongue-rapier` holds `flame-tongue`.
    With(Vec<String>),
    /// It comes from an ability that has dice of one of these types.
    CanDeal(Set<DamageType>),
    /// The user has levels in the ability's `class`.
    OfClass,
    /// The bearer has nothing left of this pool.
    OutOf(String),
    /// This one of the ability's `options` was picked.
    Option(String),
    /// The bearer can see them.
    Sees(Whom),
    SeenBy(Whom),
    #[serde(rename = "self")]
    Bearer(State),
    Source(State),
    Target(State),
    /// The first is at least the second.
    AtLeast(Box<[Amount; 2]>),
    Equal(Box<[Amount; 2]>),
    Not(Box<Predicate>),
    Any(Vec<Predicate>),
    All(Vec<Predicate>),
}

/// What sort of thing an ability is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "AbilityQuality")]
pub enum Quality {
    /// It opens with an attack roll.
    Attacks,
    Damages,
    Heals,
    /// It attacks, deals damage, forces a save, kills or incapacitates.
    Harms,
    HasAnArea,
    TakesAnAction,
}

/// How a creature stands.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "CreatureState")]
pub enum State {
    /// It is missing some HP.
    Wounded,
    /// It has half its HP or fewer.
    Bloodied,
    /// It has 0 HP.
    Down,
    Is(Condition),
    /// It is of this size, or smaller.
    SizeAtMost(Size),
    /// Its creature type, or its species, is one of these.
    Type(Vec<String>),
    /// Its creature type is one of these, or is not stated.
    MayBe(Vec<String>),
    ImmuneTo(Condition),
    /// It has this condition from whoever used this ability.
    ByUser(Condition),
    /// It has an ability or an effect of one of these names.
    Has(Vec<String>),
    /// It still has temporary HP from this ability.
    HasTempHp,
    /// It is whoever used this ability.
    Caster,
    /// It is on the side of whoever used this ability.
    Friend,
    /// In a condition: it imposed that on the bearer.
    Imposer,
    /// It bears an effect of this name, from the same user as this ability.
    Bears(String),
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "CreatureSize")]
pub enum Size {
    Tiny,
    Small,
    #[default]
    Medium,
    Large,
    Huge,
    Gargantuan,
}

impl Size {
    pub const ALL: [Self; 6] = [Self::Tiny, Self::Small, Self::Medium, Self::Large, Self::Huge, Self::Gargantuan];

    /// The first size that some words name, as in `Large swarm of Tiny beasts`.
    pub fn named_in(words: &str) -> Option<Self> {
        let named = |word: &str| Self::ALL.into_iter().find(|size| word.eq_ignore_ascii_case(&size.to_string()));
        words.split(|c: char| !c.is_alphabetic()).find_map(named)
    }
}

impl std::fmt::Display for Size {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        std::fmt::Debug::fmt(self, f)
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Whom {
    #[default]
    Target,
    /// The first of several targets.
    First,
    Source,
    /// Whoever has the ability, or bears the effect.
    #[serde(rename = "self")]
    Bearer,
    /// Whoever laid the effect.
    Caster,
}

impl std::ops::Not for Predicate {
    type Output = Self;

    fn not(self) -> Self {
        Self::Not(Box::new(self))
    }
}
