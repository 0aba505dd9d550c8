//! Conditions, buffs and anything else that lies on a combatant for a while.

use buckler_dice::Expr;
use buckler_rules::{
    Set,
    d20::{Ability, Affinity, Condition, Conditions, DamageType},
};
use buckler_statblock::Until;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    Action,
    limits::{self, BONUS, same_name},
};
use crate::table::{CombatantId, Refusal, is_default};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Effect {
    /// A condition's own name, or that of the spell or buff.
    pub name: String,
    #[serde(skip_serializing_if = "is_default")]
    pub conditions: Conditions,
    #[serde(skip_serializing_if = "is_default")]
    pub buff: Buff,
    /// Its AC counts only against melee attacks.
    #[serde(skip_serializing_if = "is_default")]
    pub melee_only: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub timer: Option<Timer>,
    /// Who caused it.
    #[serde(skip_serializing_if = "is_default")]
    pub source: Option<CombatantId>,
    /// It ends with its source's concentration.
    #[serde(skip_serializing_if = "is_default")]
    pub held: bool,
    /// This concentration ends by itself once no one bears its spell.
    #[serde(skip_serializing_if = "is_default")]
    pub lapses: bool,
    /// It ends when its bearer takes damage, whatever its conditions are.
    #[serde(skip_serializing_if = "is_default")]
    pub fragile: bool,
    /// The save that its bearer repeats at the end of each turn.
    #[serde(skip_serializing_if = "is_default")]
    pub repeat: Option<Repeat>,
}

impl Effect {
    pub fn condition(condition: Condition) -> Self {
        Self { name: condition.name().into(), conditions: Conditions::EMPTY.with(condition), ..Self::default() }
    }

    /// Whether it changes AC against a ranged attack, or a melee one.
    pub fn guards_against(&self, ranged: bool) -> bool {
        self.buff.ac != 0 && !(ranged && self.melee_only)
    }
}

/// Whether damage ends what an action imposed: it wakes the sleeping and the entranced. The GM ends what the GM set.
pub fn ends_on_damage(conditions: Conditions, fragile: bool) -> bool {
    let has = |condition| conditions.contains(condition);
    fragile || has(Condition::Unconscious) || has(Condition::Charmed) && has(Condition::Incapacitated)
}

/// It ends as the last of so many of someone's turns starts, or ends.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Timer<Who = CombatantId> {
    pub of: Who,
    /// How many of their turns have yet to start.
    pub turns: u32,
    pub at: Moment,
}

impl<Who: Clone> Timer<Who> {
    pub fn next_turn(of: &Who) -> Self {
        Self::rounds(of, 1)
    }

    pub fn rounds(of: &Who, turns: u32) -> Self {
        Self { of: of.clone(), turns, at: Moment::Start }
    }

    /// The timer of conditions that last `until` something, or else for their action's `rounds`.
    ///
    /// Only a turn's start counts, so one that is under way is never "the next".
    pub fn of_conditions(until: Option<Until>, rounds: Option<u32>, user: &Who, target: &Who) -> Option<Self> {
        let (of, turns, at) = match until {
            Some(Until::TargetTurnStarts) => (target, 1, Moment::Start),
            Some(Until::TargetTurnEnds) => (target, 1, Moment::End),
            Some(Until::ThisTurnEnds) => (target, 0, Moment::End),
            Some(Until::UserTurnStarts) => (user, 1, Moment::Start),
            Some(Until::UserTurnEnds) => (user, 1, Moment::End),
            Some(Until::Rounds(rounds)) => (user, rounds, Moment::Start),
            _ => (user, rounds?, Moment::Start),
        };
        Some(Self { of: of.clone(), turns, at })
    }

    /// Whether it would cut short a condition that is already there, with this timer or with none.
    pub fn is_sooner_than(&self, old: Option<&Self>) -> bool {
        old.is_none_or(|old| self.turns < old.turns)
    }

    /// One of their turns starts.
    pub fn tick(&mut self) {
        self.turns = self.turns.saturating_sub(1);
    }

    /// Whether it ends at this moment of their turn.
    pub fn is_up(&self, now: Moment) -> bool {
        self.turns == 0 && self.at == now
    }
}

/// The start or the end of a turn.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Moment {
    #[default]
    Start,
    End,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Repeat {
    pub ability: Ability,
    pub dc: i32,
    pub magical: bool,
}

/// What a named bonus adds.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Buff {
    #[serde(skip_serializing_if = "is_default")]
    pub ac: i32,
    #[serde(skip_serializing_if = "is_default")]
    pub saves: i32,
    #[serde(skip_serializing_if = "is_default")]
    pub attacks: i32,
    /// Added to the damage of each hit.
    #[serde(skip_serializing_if = "is_default")]
    pub damage: Option<Expr>,
    /// Its damage is added only to hits with a melee weapon.
    #[serde(skip_serializing_if = "is_default")]
    pub melee_weapon: bool,
    /// Its damage is added only to hits with a weapon.
    #[serde(skip_serializing_if = "is_default")]
    pub weapon: bool,
    /// It ends when its bearer falls unconscious.
    #[serde(skip_serializing_if = "is_default")]
    pub while_conscious: bool,
    /// The saves that it gives advantage on.
    #[serde(skip_serializing_if = "is_default")]
    pub save_advantage: Set<Ability>,
    #[serde(skip_serializing_if = "is_default")]
    pub resistances: Vec<Affinity>,
    /// The sides of a die that its bearer may add to one roll, as with Bardic Inspiration.
    #[serde(skip_serializing_if = "is_default")]
    pub die: Option<u32>,
    /// Its bearer may spend it for advantage on one roll.
    #[serde(skip_serializing_if = "is_default")]
    pub inspiration: bool,
}

/// A buff that can be added by its name alone.
#[derive(Debug, Clone, PartialEq)]
pub struct Preset {
    pub name: &'static str,
    pub buff: Buff,
    pub condition: Option<Condition>,
    pub rounds: Option<u32>,
    pub concentration: bool,
}

impl Buff {
    /// The common buffs, as someone of this level gives them.
    pub fn presets(level: u32) -> Vec<Preset> {
        let preset = |name, buff, rounds, concentration| Preset { name, buff, condition: None, rounds, concentration };
        let state = |name, condition, rounds, concentration| Preset {
            condition: Some(condition),
            ..preset(name, Self::default(), Some(rounds), concentration)
        };
        let ac = |ac| Self { ac, ..Self::default() };
        let rage = Self {
            damage: Some(Expr::constant(2 + i64::from(level >= 9) + i64::from(level >= 16))),
            melee_weapon: true,
            while_conscious: true,
            save_advantage: Set::EMPTY.with(Ability::Str),
            resistances: DamageType::ALL.iter().filter(|kind| kind.is_physical()).map(|kind| (*kind).into()).collect(),
            ..Self::default()
        };
        let bardic_die = buckler_rules::d20::Reaction::bardic_die(level);
        vec![
            preset("Haste", Self { save_advantage: Set::EMPTY.with(Ability::Dex), ..ac(2) }, Some(10), true),
            preset("Shield of Faith", ac(2), Some(100), true),
            preset("Rage", rage, Some(10), false),
            preset("Hunter's Mark", Self { damage: Some(Expr::dice(1, 6)), ..Self::default() }, Some(600), true),
            state("Bless", Condition::Blessed, 10, true),
            state("Guidance", Condition::Guided, 10, true),
            state("Dodge", Condition::Dodging, 1, false),
            state("Reckless", Condition::Reckless, 1, false),
            state("Help", Condition::Helped, 1, false),
            preset("Bardic Inspiration", Self { die: Some(bardic_die), ..Self::default() }, Some(100), false),
            preset("Inspiration", Self { inspiration: true, ..Self::default() }, None, false),
        ]
    }

    pub(super) fn preset(name: &str, level: u32) -> Option<Preset> {
        Self::presets(level).into_iter().find(|preset| same_name(preset.name, name))
    }

    /// What it adds to a hit with `action`.
    pub fn damage_on(&self, action: &Action) -> Option<&Expr> {
        self.damage
            .as_ref()
            .filter(|_| !(self.melee_weapon && (action.ranged || action.spell) || self.weapon && action.spell))
    }

    pub fn ends_with(&self, conditions: Conditions) -> bool {
        self.while_conscious && conditions.contains(Condition::Unconscious)
    }

    pub(super) fn check(&self) -> Result<(), Refusal> {
        for (key, bonus) in [("ac", self.ac), ("saves", self.saves), ("attacks", self.attacks)] {
            limits::within(key, bonus, BONUS)?;
        }
        limits::maybe("die", self.die, 2..=100)?;
        limits::at_most("resistances", self.resistances.len(), limits::MOST_IN_A_LIST)
    }

    /// What it does, such as `+2 AC, advantage on Dex saves`.
    pub fn summary(&self) -> String {
        let bonuses = [(self.ac, "AC"), (self.saves, "on saves"), (self.attacks, "to hit")];
        let resisted: Vec<_> = self.resistances.iter().map(Affinity::to_string).collect();
        (bonuses.iter().filter(|(bonus, _)| *bonus != 0).map(|(bonus, to)| format!("{bonus:+} {to}")))
            .chain(
                self.damage
                    .iter()
                    .map(|damage| format!("+{damage} {}damage", if self.melee_weapon { "melee " } else { "" })),
            )
            .chain(self.save_advantage.iter().map(|ability| format!("advantage on {} saves", ability.short())))
            .chain((!resisted.is_empty()).then(|| format!("resists {}", resisted.join(", "))))
            .chain(self.die.map(|sides| format!("a d{sides} to add to one roll")))
            .chain(self.inspiration.then(|| "advantage on one roll".to_owned()))
            .collect::<Vec<_>>()
            .join(", ")
    }
}
