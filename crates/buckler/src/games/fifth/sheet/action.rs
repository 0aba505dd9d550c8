//! One thing that a combatant can do: an attack, a breath, a spell.

use buckler_dice::Expr;
use buckler_rules::d20::{Ability, Conditions, DamageType, Portion, SaveOutcome, Source};
use buckler_statblock::{Area, Until};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::games::fifth::limits::{BONUS, MOST_IN_A_LIST, STATIC_VALUE};
use crate::games::fifth::{Buff, limits};
use crate::table::{Refusal, is_default};

/// With a `bonus` it is an attack, and any `save` follows a hit. With neither, its damage or healing just happens.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Action {
    pub name: String,
    /// The bonus to hit.
    #[serde(skip_serializing_if = "is_default")]
    pub bonus: Option<i32>,
    #[serde(skip_serializing_if = "is_default")]
    pub damage: Option<Expr>,
    /// Damage dealt in place of the usual: with two hands, when bloodied.
    #[serde(skip_serializing_if = "is_default")]
    pub alternatives: Vec<Alternative>,
    /// The lowest face that is a critical hit, if not 20.
    #[serde(skip_serializing_if = "is_default")]
    pub crit_on: Option<u32>,
    /// Added once to a critical hit, and never doubled.
    #[serde(skip_serializing_if = "is_default")]
    pub crit_damage: Option<Expr>,
    #[serde(skip_serializing_if = "is_default")]
    pub ranged: bool,
    /// It is a spell, and so magical.
    #[serde(skip_serializing_if = "is_default")]
    pub spell: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub magical: bool,
    /// `silvered` or `adamantine`.
    #[serde(skip_serializing_if = "is_default")]
    pub material: Source,
    /// Imposed by a hit, with no save.
    #[serde(skip_serializing_if = "is_default")]
    pub conditions: Conditions,
    /// When those conditions end, in place of `rounds`.
    #[serde(skip_serializing_if = "is_default")]
    pub until: Option<Until>,
    /// It leaves its name on its targets, for the GM to play.
    #[serde(skip_serializing_if = "is_default")]
    pub marks: bool,
    /// What its user gains while it lasts.
    #[serde(skip_serializing_if = "is_default")]
    pub buff: Option<Buff>,
    #[serde(skip_serializing_if = "is_default")]
    pub save: Option<SaveEffect>,
    /// The HP that each target regains.
    #[serde(skip_serializing_if = "is_default")]
    pub heal: Option<Expr>,
    /// How many rays or darts it makes, if more than one.
    #[serde(skip_serializing_if = "is_default")]
    pub rays: Option<u8>,
    /// The most creatures that it can target.
    #[serde(skip_serializing_if = "is_default")]
    pub targets: Option<u8>,
    #[serde(skip_serializing_if = "is_default")]
    pub area: Option<Area>,
    #[serde(skip_serializing_if = "is_default")]
    pub concentration: bool,
    /// How long it lasts, and its conditions if they have no `until`.
    #[serde(skip_serializing_if = "is_default")]
    pub rounds: Option<u32>,
    /// The level of the spell slot that it spends.
    #[serde(skip_serializing_if = "is_default")]
    pub slot: Option<u8>,
    /// It comes back at the start of a turn on a d6 of at least this.
    #[serde(skip_serializing_if = "is_default")]
    pub recharge: Option<u8>,
    #[serde(skip_serializing_if = "is_default")]
    pub per_day: Option<u8>,
    #[serde(skip_serializing_if = "is_default")]
    pub per_rest: Option<u8>,
    /// The action whose uses it spends, as each of a dragon's breaths spends one recharge.
    #[serde(skip_serializing_if = "is_default")]
    pub option_of: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub takes: Takes,
    /// The legendary actions that it costs.
    #[serde(skip_serializing_if = "is_default")]
    pub legendary: u8,
    /// For Multiattack and the like: each way to take it, as a list of other actions' names.
    #[serde(skip_serializing_if = "is_default")]
    pub routines: Vec<Vec<String>>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "AlternativeDamage")]
pub struct Alternative {
    pub when: String,
    pub damage: Expr,
}

/// What an action takes of its turn.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Takes {
    #[default]
    Action,
    BonusAction,
    Reaction,
    /// Nothing: a trait, a legendary action or a lair action, which can come at any time.
    Nothing,
}

/// A save that an action forces, and what failing it does.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SaveEffect {
    pub ability: Ability,
    /// The sheet's `spell_dc`, if absent.
    #[serde(default, skip_serializing_if = "is_default")]
    pub dc: Option<i32>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub damage: Option<Expr>,
    /// A target that saves takes half the damage.
    #[serde(default, skip_serializing_if = "is_default")]
    pub half: bool,
    /// A target that saves takes all of the damage.
    #[serde(default, skip_serializing_if = "is_default")]
    pub full: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub conditions: Conditions,
    /// When those conditions end, in place of the action's `rounds`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub until: Option<Until>,
    /// The save is repeated at the end of each of the target's turns.
    #[serde(default, skip_serializing_if = "is_default")]
    pub repeats: bool,
}

impl SaveEffect {
    /// A target's share of the damage.
    #[inline]
    pub fn portion(&self, outcome: SaveOutcome, evasion: bool) -> Portion {
        if self.full { Portion::Whole } else { outcome.portion(self.half, evasion) }
    }

    /// Whether the roll decides any damage, so that Massive Damage bears on it.
    pub fn decides_damage(&self) -> bool {
        self.damage.is_some() && !self.full
    }
}

impl Action {
    /// What its damage counts as against resistances.
    pub fn source(&self) -> Source {
        if self.is_magical() { Source::Magical } else { self.material }
    }

    pub fn is_magical(&self) -> bool {
        self.spell || self.magical
    }

    /// The name of the resource that it spends, if it has a limit.
    pub fn pool(&self) -> &str {
        self.option_of.as_deref().unwrap_or(&self.name)
    }

    /// Whether using it on someone does anything that the table can play.
    pub fn has_effect(&self) -> bool {
        self.bonus.is_some()
            || self.save.is_some()
            || self.damage.is_some()
            || self.heal.is_some()
            || !self.conditions.is_empty()
            || self.marks
    }

    /// Whether all that it does is hold its targets, so that concentration on it ends when the last is free.
    pub fn only_holds(&self) -> bool {
        let holds = |save: &SaveEffect| save.damage.is_none() && (!save.conditions.is_empty() || self.only_lingers());
        self.area.is_none() && self.buff.is_none() && self.save.as_ref().is_some_and(holds)
    }

    /// Whether it lasts on its targets in a way that the table leaves to the GM, as Polymorph does.
    pub fn only_lingers(&self) -> bool {
        let is_bare = |save: &SaveEffect| save.damage.is_none() && save.conditions.is_empty();
        self.marks
            || self.spell && self.rounds.is_some() && self.damage.is_none() && self.save.as_ref().is_some_and(is_bare)
    }

    /// `extra` damage on one of its hits: of the same type, unless it has its own.
    pub fn typed_alike(&self, extra: &Expr) -> Expr {
        let own = self.damage.as_ref().and_then(|damage| damage.parts().first()?.0.map(String::from));
        own.map_or_else(|| extra.clone(), |label| extra.labelled(&label))
    }

    /// Whether it deals bludgeoning, piercing or slashing damage, or damage of no stated type.
    pub fn is_physical(&self) -> bool {
        let physical = |kind: DamageType| kind.is_physical() || kind == DamageType::Untyped;
        self.damage.iter().flat_map(Expr::parts).any(|(label, _)| physical(DamageType::of_label(label)))
    }

    /// The same action with its name tidied, if every figure is within bounds.
    pub(in crate::games::fifth) fn checked(mut self) -> Result<Self, Refusal> {
        self.name = limits::name("name", if self.name.trim().is_empty() { "Attack" } else { &self.name })?;
        limits::maybe("bonus", self.bonus, BONUS)?;
        limits::maybe("crit_on", self.crit_on, 2..=20)?;
        limits::maybe("rays", self.rays, 1..=50)?;
        limits::maybe("rounds", self.rounds, 1..=1_000_000)?;
        for until in [self.until, self.save.as_ref().and_then(|save| save.until)] {
            if let Some(Until::Rounds(rounds)) = until {
                limits::within("rounds", rounds, 1..=1_000_000)?;
            }
        }
        self.buff.iter().try_for_each(Buff::check)?;
        limits::maybe("slot", self.slot, 1..=9)?;
        limits::maybe("recharge", self.recharge, 1..=6)?;
        limits::maybe("dc", self.save.as_ref().and_then(|save| save.dc), STATIC_VALUE)?;
        limits::at_most("steps in routines", self.routines.iter().map(Vec::len).sum(), 5 * MOST_IN_A_LIST)?;
        let on_a_save = self.save.iter().flat_map(|save| &save.damage);
        self.damage.iter().chain(&self.crit_damage).chain(on_a_save).try_for_each(limits::damage_types)?;
        // Without an attack roll, damage beside a save can only be the save's.
        if let (None, Some(save @ SaveEffect { damage: None, .. })) = (self.bonus, &mut self.save) {
            save.damage = self.damage.take();
        }
        Ok(self)
    }
}
