//! The short form of an attack, a breath or the like.

use buckler_dice::Expr;
use buckler_rules::d20::{Ability, Condition, Conditions, Source};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Buff;
use crate::language::{
    Again, Amount, Area, AttackStep, Definition, Does, Fact, Kind, Lasting, Modifier, Pool, Predicate, Refill,
    SaveStep, Step, Takes, Trigger, Until, Whom, Zone,
};
use crate::sparse::is_default;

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
    /// Its uses, which come back as its user's turn starts.
    #[serde(skip_serializing_if = "is_default")]
    pub per_round: Option<u8>,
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
    /// More steps: what else a hit does, or with no attack roll what else using it does.
    #[serde(skip_serializing_if = "is_default")]
    pub then: Vec<Step>,
    /// The area that it leaves, such as a cloud.
    #[serde(skip_serializing_if = "is_default")]
    pub zone: Option<Zone>,
    /// How it is used again while it lasts.
    #[serde(skip_serializing_if = "is_default")]
    pub again: Option<Again>,
    /// What holds for whoever has it.
    #[serde(skip_serializing_if = "is_default")]
    pub modifiers: Vec<Modifier>,
    #[serde(skip_serializing_if = "is_default")]
    pub triggers: Vec<Trigger>,
    /// What a map would know, for the predicate `"fact"`.
    #[serde(skip_serializing_if = "is_default")]
    pub fact: Option<Fact>,
    /// What it does to position, movement and story.
    #[serde(skip_serializing_if = "is_default")]
    pub story: Option<String>,
    /// What bears on a fight and is not played.
    #[serde(skip_serializing_if = "is_default")]
    pub by_hand: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "AlternativeDamage")]
pub struct Alternative {
    pub when: String,
    pub damage: Expr,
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
    /// The save that a target makes instead, if it is better at it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub or: Option<Ability>,
    /// Only a target of whom all of these hold makes it.
    #[serde(default, rename = "if", skip_serializing_if = "is_default")]
    pub only_if: Vec<Predicate>,
    /// More steps that follow a failure.
    #[serde(default, skip_serializing_if = "is_default")]
    pub then: Vec<Step>,
    /// The steps that follow a success.
    #[serde(default, rename = "else", skip_serializing_if = "is_default")]
    pub otherwise: Vec<Step>,
}

impl SaveEffect {
    pub fn new(ability: Ability) -> Self {
        let (conditions, then, otherwise) = (Conditions::EMPTY, Vec::new(), Vec::new());
        Self {
            ability,
            dc: None,
            damage: None,
            half: false,
            full: false,
            conditions,
            until: None,
            repeats: false,
            or: None,
            only_if: Vec::new(),
            then,
            otherwise,
        }
    }
}

impl Action {
    /// The same, in the language of abilities.
    pub fn definition(&self) -> Definition {
        let number = |number: u8| Amount::number(number.into());
        let limit = (self.recharge.map(|face| (1, Refill::Recharge(face))))
            .or(self.per_rest.map(|most| (most, Refill::ShortRest)))
            .or(self.per_day.map(|most| (most, Refill::LongRest)))
            .or(self.per_round.map(|most| (most, Refill::EachTurn)));
        let buff = self.buff.iter().map(|buff| Step::from(buff.lasting()).to(Whom::Bearer));
        Definition {
            kind: Some(Kind::Action),
            takes: self.takes,
            legendary: self.legendary,
            pool: limit.filter(|_| self.option_of.is_none()).map(|(most, refill)| Pool {
                size: number(most),
                refill,
                ..Pool::default()
            }),
            spends: self.option_of.clone(),
            targets: self.targets.map(number),
            rays: self.rays.map(number),
            area: self.area,
            concentration: self.concentration,
            rounds: self.rounds,
            magical: self.spell || self.magical,
            then: buff.chain(self.steps()).collect(),
            zone: self.zone.clone(),
            again: self.again.clone(),
            routines: self.routines.clone(),
            modifiers: self.modifiers.clone(),
            triggers: self.triggers.clone(),
            fact: self.fact.clone(),
            story: self.story.clone(),
            by_hand: self.by_hand.clone(),
            ..Definition::named(&self.name)
        }
    }

    fn steps(&self) -> Vec<Step> {
        let lasts = self.marks && self.save.is_none() || !self.conditions.is_empty();
        let imposed = lasts.then(|| Self::imposing(self.conditions, self.until, None).into());
        let save = self.save.iter().map(|save| self.save_step(save));
        let rest = imposed.into_iter().chain(save).chain(self.then.iter().cloned());
        let damage = self.damage.clone().map(Amount::from);
        if self.bonus.is_none() {
            let at_once = damage.map(Does::Damage).or(self.heal.clone().map(|dice| Does::Heal(dice.into())));
            return at_once.map(Step::from).into_iter().chain(rest).collect();
        }
        let Self { bonus, ranged, spell, material, crit_on, .. } = *self;
        let (crit_damage, then) = (self.crit_damage.clone().map(Amount::from), rest.collect());
        let attack =
            AttackStep { bonus, ranged, spell, material, damage, crit_on, crit_damage, then, ..AttackStep::default() };
        vec![Does::Attack(Box::new(attack)).into()]
    }

    fn save_step(&self, save: &SaveEffect) -> Step {
        let is_a_bare_spell = self.spell && self.rounds.is_some() && self.damage.is_none() && save.damage.is_none();
        let lasts = !save.conditions.is_empty() || save.repeats || self.marks || is_a_bare_spell;
        let imposed =
            lasts.then(|| Self::imposing(save.conditions, save.until, save.repeats.then_some(save.ability)).into());
        let step = SaveStep {
            dc: save.dc.map(Amount::number),
            damage: save.damage.clone().map(Amount::from),
            half: save.half,
            or: save.or,
            full: save.full,
            then: imposed.into_iter().chain(save.then.iter().cloned()).collect(),
            otherwise: save.otherwise.clone(),
            ..SaveStep::new(save.ability)
        };
        Step { only_if: save.only_if.clone(), ..Does::Save(Box::new(step)).into() }
    }

    /// Whether using it on someone does anything that the table can play.
    pub fn has_effect(&self) -> bool {
        !self.steps().is_empty()
    }

    /// What its `conditions` come to. Damage wakes the sleeping and the entranced.
    pub fn imposing(conditions: Conditions, until: Option<Until>, repeats: Option<Ability>) -> Lasting {
        let has = |condition| conditions.contains(condition);
        let ends_on_damage = has(Condition::Unconscious) || has(Condition::Charmed) && has(Condition::Incapacitated);
        Lasting { until, repeats, ends_on_damage, ..Lasting::of(conditions) }
    }
}
