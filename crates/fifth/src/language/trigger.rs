//! What happens, or may be done, at a moment of the fight.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Modifier, Predicate, Step};
use crate::sparse::is_default;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Trigger {
    /// What its offer is called. Of an ability's named triggers, only one answers any one event.
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: Option<String>,
    pub on: Window,
    /// The bearer's part in what is happening.
    #[serde(default, rename = "as", skip_serializing_if = "is_default")]
    pub role: Role,
    /// All of these must hold.
    #[serde(default, rename = "if", skip_serializing_if = "is_default")]
    pub only_if: Vec<Predicate>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub costs: Vec<Cost>,
    /// It is offered although it costs nothing.
    #[serde(default, skip_serializing_if = "is_default")]
    pub optional: bool,
    /// It just happens, whenever its costs can be paid.
    #[serde(default, skip_serializing_if = "is_default")]
    pub certain: bool,
    /// Its use is given back if the roll that it answers still fails.
    #[serde(default, skip_serializing_if = "is_default")]
    pub free_on_failure: bool,
    /// It answers only this face of the d20, as it would be in ordinary 5e.
    #[serde(default, skip_serializing_if = "is_default")]
    pub natural: Option<u8>,
    /// It comes once for each of the bearer's foes, who is then its target. Offered, it asks who is near enough.
    #[serde(default, skip_serializing_if = "is_default")]
    pub each_foe: bool,
    /// With `each_foe`: it then comes for each of the bearer's friends as well.
    #[serde(default, skip_serializing_if = "is_default")]
    pub friends_too: bool,
    /// These hold for the one roll or hit that set it off.
    #[serde(default, skip_serializing_if = "is_default")]
    pub modifiers: Vec<Modifier>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub then: Vec<Step>,
    /// Played once the attack that it answers has hit and dealt its damage.
    #[serde(default, skip_serializing_if = "is_default")]
    pub afterwards: Vec<Step>,
    /// The place of the trigger whose `afterwards` this plays.
    #[serde(skip)]
    pub follows: Option<u8>,
}

/// A moment at which triggers are set off. The source attacks, casts or deals the damage, and the target suffers it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Window {
    /// A spell is being cast, and nothing has been rolled.
    Casting,
    Targeted,
    /// A d20 is about to be rolled. What is offered here holds up no one.
    BeforeRoll,
    /// A d20 has been rolled, and no one has been told what comes of it.
    Rolled,
    /// An attack would hit.
    Hit,
    Missed,
    /// A save would succeed.
    Saved,
    FailedSave,
    /// A hit's damage is about to be rolled.
    DamageRoll,
    /// Damage is known, and has not been taken yet.
    BeforeDamage,
    Damaged,
    /// Damage is about to take the target to 0 HP.
    Dropping,
    Died,
    AfterHit,
    AfterMiss,
    TurnStart,
    TurnEnd,
    /// The effect that the trigger belongs to has ended.
    Ended,
    /// The save that the effect `repeats` has failed for the third time, and is made no more. With this trigger, it
    /// takes three successes to end the effect.
    ThirdFailure,
    /// The bearer has finished a long rest, and has what that gives back.
    LongRest,
}

impl Window {
    /// Whether its triggers come afterwards as work of their own, with no one to ask.
    pub fn is_a_sequel(self) -> bool {
        matches!(self, Self::Ended | Self::ThirdFailure | Self::LongRest)
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    #[default]
    Target,
    Source,
    /// Whoever rolls the d20 in ordinary 5e.
    Roller,
    /// Anyone on the target's side, the target too.
    AllyOfTarget,
    FoeOfTarget,
    FoeOfSource,
    /// Anyone but the target, on either side.
    Other,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "TriggerCost")]
pub enum Cost {
    Reaction,
    /// It comes only on the bearer's own turn.
    BonusAction,
    /// A spell slot, of the spell's level or higher.
    Slot,
    /// One of the ability's `pool`.
    Use,
    /// It comes once a turn.
    Turn,
    /// The effect that the trigger belongs to.
    Effect,
}

impl Trigger {
    pub fn on(on: Window, then: Vec<Step>) -> Self {
        Self {
            on,
            role: Role::Target,
            only_if: Vec::new(),
            costs: Vec::new(),
            name: None,
            optional: false,
            certain: false,
            free_on_failure: false,
            natural: None,
            each_foe: false,
            friends_too: false,
            modifiers: Vec::new(),
            then,
            afterwards: Vec::new(),
            follows: None,
        }
    }

    /// These triggers, and then one for the `afterwards` of each that has any.
    pub(crate) fn with_sequels(triggers: &[Self]) -> Vec<Self> {
        let sequel = |(place, it): (u8, &Self)| Self {
            role: it.role,
            follows: Some(place),
            ..Self::on(Window::AfterHit, it.afterwards.clone())
        };
        let sequels = (0..=u8::MAX).zip(triggers).filter(|(_, it)| !it.afterwards.is_empty()).map(sequel);
        triggers.iter().cloned().chain(sequels).collect()
    }

    /// Whether its bearer is asked. Otherwise it just happens.
    #[inline]
    pub fn is_offered(&self) -> bool {
        self.optional || !self.costs.is_empty() && !self.certain
    }
}

impl Role {
    /// Whether someone who is neither source nor target can have it.
    pub fn is_bystander(self) -> bool {
        matches!(self, Self::AllyOfTarget | Self::FoeOfTarget | Self::FoeOfSource | Self::Other)
    }
}
