//! What holds for as long as someone has an ability or bears an effect: a selector, predicates and a change.

use buckler_rules::Set;
use buckler_rules::d20::{Affinity, Conditions, DamageType};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Amount, Predicate, keyed::keyed};
use crate::sparse::is_default;

#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub struct Modifier {
    #[serde(flatten)]
    pub change: Change,
    /// The rolls that it bears on, for a change that does not say so itself.
    #[serde(default, skip_serializing_if = "is_default")]
    pub on: Vec<Selector>,
    /// All of these must hold.
    #[serde(default, rename = "if", skip_serializing_if = "is_default")]
    pub only_if: Vec<Predicate>,
    /// It also covers the friends of whom the ability's `fact` holds, while its bearer is conscious.
    #[serde(default, skip_serializing_if = "is_default")]
    pub aura: bool,
    /// Its effect ends with the first roll that it bears on.
    #[serde(default, skip_serializing_if = "is_default")]
    pub once: bool,
}

keyed!(Modifier { change, "on" => on, "if" => only_if, "aura" => aura, "once" => once }, "{ ac = 2 }");

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Selector {
    /// The bearer's attack rolls.
    Attack,
    /// Attack rolls against the bearer.
    Attacked,
    /// The bearer's saves.
    Save,
    /// Saves that the bearer forces.
    ForcedSave,
    /// The bearer's ability checks, initiative among them.
    Check,
    /// Damage that the bearer takes.
    #[serde(skip)]
    Harm,
    /// No roll: it is simply so.
    #[serde(skip)]
    Always,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "ModifierChange")]
pub enum Change {
    Gives(Gives),
    /// Dice or a number, added to the roll.
    Add(Amount),
    Subtract(Amount),
    Ac(Amount),
    /// The least that the sheet's AC counts as. Only the highest holds.
    AcAtLeast(Amount),
    /// The lowest face that is a critical hit.
    CritOn(u32),
    /// Added to a hit, or on `forced_save` to a save's damage. With no type of its own, it has theirs.
    Damage(Amount),
    /// Takes the place of a hit's own damage.
    DamageInstead(Amount),
    /// A critical hit rolls this many more of its own damage die.
    CritDice(Amount),
    /// In a trigger: the hit's bludgeoning, piercing and slashing damage is of this type instead.
    DamageType(DamageType),
    /// Added to the healing that the bearer gives.
    Healing(Amount),
    /// The bearer is healed by as much as it is dealt of these types, before any immunity.
    Absorb(Set<DamageType>),
    Resist(Vec<Affinity>),
    Immune(Vec<Affinity>),
    Vulnerable(Vec<Affinity>),
    /// A number that is taken off the damage.
    Reduce(Amount),
    /// The bearer has these conditions too.
    Includes(Conditions),
    /// These are not laid on the bearer, and any that it has are suspended.
    CannotBe(Conditions),
    /// More attacks on the bearer's turn.
    ExtraAttacks(u8),
}

/// A change that takes no figure.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Gives {
    Advantage,
    Disadvantage,
    /// Any hit is critical.
    AlwaysCritical,
    NeverCritical,
    /// The save fails with no roll.
    Failure,
    /// An effect for half deals half when it lands, and nothing when it is resisted.
    Evasion,
    ResistanceToAll,
    ImmunityToAll,
    NoActions,
    /// It keeps its bonus action.
    LostAction,
    NoBonusAction,
    /// On its turn it takes one or the other.
    ActionOrBonusAction,
    NoReactions,
    /// That rest gives the bearer nothing.
    NoShortRest,
    NoLongRest,
    NoSpells,
    NoHealing,
    NoTempHp,
    /// It holds for exhaustion alone.
    HalvedMaxHp,
    /// Healing gives the bearer the most that its dice could.
    MostHealing,
    /// The bearer's healing gives the most that its dice could.
    BestHealing,
    /// One more action on the bearer's turn.
    ExtraAction,
    /// No attack on the bearer has advantage.
    NoOpening,
    /// The bearer's maximum HP cannot be lowered.
    NoDrain,
    /// The step `kill` does nothing to the bearer.
    NoInstantDeath,
    SeesInvisible,
    /// Being invisible does the bearer no good.
    Revealed,
    /// The bearer makes one attack on its turn, however many it has.
    OneAttack,
    /// The bearer is one size larger.
    Larger,
    Smaller,
    /// The bearer's hits count as magical.
    MagicalHits,
    /// The bearer's hits deal half their damage.
    HalvedHits,
    /// Whatever is taken off them, the bearer's hits deal at least 1.
    DamagingHits,
}

impl From<Change> for Modifier {
    fn from(change: Change) -> Self {
        Self { change, on: Vec::new(), only_if: Vec::new(), aura: false, once: false }
    }
}

impl Modifier {
    #[must_use]
    pub fn on(self, on: Selector) -> Self {
        Self { on: vec![on], ..self }
    }

    #[must_use]
    pub fn only_if(self, only_if: Vec<Predicate>) -> Self {
        Self { only_if, ..self }
    }

    /// What it bears on. Empty for a change to a roll that does not say which.
    #[inline]
    pub fn selectors(&self) -> &[Selector] {
        match &self.change {
            Change::Ac(_) | Change::AcAtLeast(_) => &[Selector::Attacked],
            Change::Resist(_) | Change::Immune(_) | Change::Vulnerable(_) | Change::Reduce(_) => &[Selector::Harm],
            Change::Gives(Gives::ResistanceToAll | Gives::ImmunityToAll) => &[Selector::Harm],
            Change::Includes(_) | Change::CannotBe(_) | Change::ExtraAttacks(_) => &[Selector::Always],
            Change::Absorb(_) => &[Selector::Harm],
            Change::DamageInstead(_) | Change::CritDice(_) | Change::DamageType(_) => &[Selector::Attack],
            Change::Healing(_) | Change::Gives(Gives::BestHealing | Gives::ExtraAction | Gives::NoOpening) => {
                &[Selector::Always]
            }
            Change::Gives(Gives::NoTempHp | Gives::Larger | Gives::Smaller) => &[Selector::Always],
            Change::Gives(Gives::NoBonusAction | Gives::ActionOrBonusAction) => &[Selector::Always],
            Change::Gives(Gives::NoShortRest | Gives::NoLongRest) => &[Selector::Always],
            Change::Gives(Gives::NoActions | Gives::NoReactions | Gives::NoHealing) => &[Selector::Always],
            Change::Gives(Gives::LostAction | Gives::NoSpells | Gives::HalvedMaxHp) => &[Selector::Always],
            Change::Gives(Gives::MostHealing | Gives::NoDrain | Gives::NoInstantDeath) => &[Selector::Always],
            Change::Gives(Gives::SeesInvisible | Gives::Revealed | Gives::OneAttack) => &[Selector::Always],
            Change::Gives(Gives::MagicalHits | Gives::HalvedHits | Gives::DamagingHits) => &[Selector::Attack],
            Change::Gives(Gives::Failure | Gives::Evasion) => &[Selector::Save],
            Change::CritOn(_) | Change::Damage(_) if self.on.is_empty() => &[Selector::Attack],
            _ => &self.on,
        }
    }
}
