//! Who is about to do what: the part of the draft that the action controls edit.

use std::collections::BTreeMap;

use buckler_rules::d20::Cover;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::commands;
use super::fight::{Actor, FightView};
use super::usable::Usable;
use crate::games::fifth::command::Using;
use crate::games::fifth::{AttackOrder, Circumstances, Command};
use crate::table::CombatantId;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Aim {
    /// The turn that it was taken in. It lapses with it.
    at: String,
    pub by: Option<CombatantId>,
    pub pick: Option<Pick>,
    pub routine: usize,
    pub alternative: Option<usize>,
    pub slot: Option<u8>,
    pub targets: Vec<CombatantId>,
    pub terms: Circumstances,
    pub reaction: bool,
    /// Left out, what is still going on is used again.
    pub again: Option<bool>,
    pub option: Option<String>,
    pub amount: Option<u8>,
    /// What has been said of the attacker's facts, by their abilities' ids.
    pub facts: BTreeMap<String, bool>,
    pub rolled_by: Option<CombatantId>,
    /// Both sides are offered as targets.
    pub anyone: bool,
    /// The rarer terms are showing.
    pub more: bool,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Pick {
    Action(String),
    Spell(String),
}

impl Pick {
    pub fn name(&self) -> &str {
        let (Self::Action(name) | Self::Spell(name)) = self;
        name
    }
}

impl Aim {
    pub fn new(fight: &FightView, by: &CombatantId) -> Self {
        Self { at: fight.turn_key.to_owned(), by: Some(by.clone()), ..Self::default() }
    }

    /// The aim in the draft while it holds, or else that of whoever has the turn.
    pub fn current<'a>(fight: &FightView<'a>) -> Option<(Actor<'a>, Self)> {
        let drafted = fight.draft.get::<Self>("aim").filter(|aim| aim.at == fight.turn_key);
        let held = drafted.and_then(|aim| Some((fight.actor(aim.by.as_ref()?)?, aim)));
        let (actor, mut aim) = held.or_else(|| fight.natural_actor().map(|who| (who, Self::new(fight, &who.id))))?;
        aim.targets.retain(|id| fight.find(id).is_some_and(|who| !who.is_dead()));
        Some((actor, aim))
    }

    /// For `data-set`: this aim.
    pub fn set(&self) -> Value {
        json!({ "aim": self })
    }

    /// For `data-set`: this aim, changed.
    pub fn with(&self, change: impl FnOnce(&mut Self)) -> Value {
        let mut changed = self.clone();
        change(&mut changed);
        changed.set()
    }

    /// The same actor, about to do something else.
    pub fn picking(&self, pick: Option<Pick>) -> Self {
        Self { at: self.at.clone(), by: self.by.clone(), pick, reaction: self.reaction, ..Self::default() }
    }

    /// The ability that is picked, as it would be used.
    pub fn usable<'a>(&self, fight: &FightView<'a>, actor: Actor<'a>) -> Option<Usable<'a>> {
        Some(Usable::new(actor, fight.definition(actor, self.pick.as_ref()?.name())?, self.slot, self.again))
    }

    /// One attack of a batch.
    pub fn order(&self, actor: Actor, action: &str, target: &CombatantId) -> AttackOrder {
        let Circumstances { advantage, disadvantage, within_5ft, long_range, .. } = self.terms;
        AttackOrder {
            action: Some(action.to_owned()),
            routine: self.routine,
            alternative: self.alternative,
            advantage,
            disadvantage,
            cover: self.cover(),
            within_5ft,
            long_range,
            facts: self.facts.clone(),
            reaction: self.reaction,
            rolled_by: self.rolled_by.clone(),
            ..commands::attack(&actor.id, target)
        }
    }

    /// Casts or uses it. A spell spends the slot that the page shows, or none at all.
    pub fn using(&self, actor: Actor, usable: &Usable, targets: &[CombatantId]) -> Command {
        let using = Using {
            advantage: self.terms.advantage,
            disadvantage: self.terms.disadvantage,
            cover: self.cover(),
            reaction: self.reaction,
            again: usable.again,
            option: self.option.clone().filter(|option| !option.trim().is_empty()),
            amount: self.amount,
            ..commands::using(&actor.id, &usable.definition.name, targets)
        };
        match self.pick {
            Some(Pick::Spell(_)) => Command::Cast(Using { slot: usable.action.slot, ..using }),
            _ => Command::Act(using),
        }
    }

    fn cover(&self) -> Option<Cover> {
        Some(self.terms.cover).filter(|cover| *cover != Cover::None)
    }
}

/// What the GM most likely wants: a Multiattack, or else the first attack.
pub fn usual_pick(fight: &FightView, actor: Actor) -> Option<Pick> {
    let attacks = |it: &Usable| it.steps(fight, actor, 0).iter().filter(|step| step.action.bonus.is_some()).count();
    let sheet = &actor.private.sheet;
    let routines = sheet.actions.iter().filter(|action| action.legendary == 0 && !action.routines.is_empty());
    let multiattack =
        routines.filter_map(|action| Usable::named(fight, actor, &action.name)).find(|it| attacks(it) > 1);
    multiattack.map(|it| it.pick()).or(sheet.attacks.first().map(|attack| Pick::Action(attack.name.clone())))
}
