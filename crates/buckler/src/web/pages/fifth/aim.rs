//! Who is about to do what: the part of the draft that the action controls edit.

use buckler_rules::d20::Edition;
use buckler_statblock::bestiary;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::stage::{Actor, Stage};
use crate::games::fifth::{Action, Circumstances, Sheet};
use crate::table::{CombatantId, Refusal};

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
    pub again: bool,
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
    pub fn new(stage: &Stage, by: &CombatantId) -> Self {
        Self { at: stage.turn_key.to_owned(), by: Some(by.clone()), ..Self::default() }
    }

    /// The aim in the draft while it holds, or else that of whoever has the turn.
    pub fn current<'a>(stage: &Stage<'a>) -> Option<(Actor<'a>, Self)> {
        let drafted = stage.draft.get::<Self>("aim").filter(|aim| aim.at == stage.turn_key);
        let held = drafted.and_then(|aim| Some((stage.actor(aim.by.as_ref()?)?, aim)));
        let (actor, mut aim) = held.or_else(|| stage.natural_actor().map(|who| (who, Self::new(stage, &who.id))))?;
        aim.targets.retain(|id| stage.find(id).is_some_and(|who| !who.is_dead()));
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

    /// The action that is picked, as it would be taken.
    pub fn action(&self, edition: Edition, actor: Actor) -> Option<Result<Action, Refusal>> {
        match self.pick.as_ref()? {
            Pick::Action(name) => actor.kit.sheet.action(name).cloned().map(Ok),
            Pick::Spell(name) => {
                Some(actor.kit.sheet.cast(edition, name, self.slot.or(lowest_slot(edition, actor, name))))
            }
        }
    }

    /// One attack of the `attack` command.
    pub fn order(&self, action: &str, target: &CombatantId) -> Value {
        let mut order = json!({
            "attacker": self.by, "target": target, "action": action, "routine": self.routine,
            "alternative": self.alternative, "reaction": self.reaction, "rolled_by": self.rolled_by,
        });
        for (term, value) in json!(self.terms).as_object().into_iter().flatten() {
            order[term] = value.clone();
        }
        order
    }

    /// The `cast` or `act` command.
    pub fn using(&self, action: &Action, targets: &[CombatantId]) -> Value {
        let kind = if matches!(self.pick, Some(Pick::Spell(_))) { "cast" } else { "act" };
        let Circumstances { advantage, disadvantage, cover, .. } = self.terms;
        json!({
            "type": kind, "by": self.by, "name": action.name, "targets": targets, "slot": self.slot,
            "advantage": advantage, "disadvantage": disadvantage, "cover": cover,
            "reaction": self.reaction, "again": self.again,
        })
    }
}

/// The levels that a spell can be cast at: those with a slot left, or all of them if the sheet counts none.
pub fn slots_for(edition: Edition, actor: Actor, spell: &str) -> Vec<u8> {
    let least = bestiary::spell(edition, spell).map_or(0, |spell| spell.level);
    let innate = actor.kit.sheet.cast(edition, spell, None).is_ok_and(|action| action.slot.is_none());
    let has = |level: &u8| actor.kit.sheet.slots.is_empty() || actor.left(&Sheet::slot_name(*level)) > Some(0);
    (least..=9).filter(|_| least > 0 && !innate).filter(has).collect()
}

fn lowest_slot(edition: Edition, actor: Actor, spell: &str) -> Option<u8> {
    slots_for(edition, actor, spell).first().copied()
}

/// The actions that one of a Multiattack's routines names.
pub fn steps(edition: Edition, sheet: &Sheet, action: &Action, routine: usize) -> Vec<Action> {
    let step = |name: &String| sheet.action(name).cloned().or_else(|| sheet.cast(edition, name, None).ok());
    action.routines.get(routine).filter(|_| !action.has_effect()).into_iter().flatten().filter_map(step).collect()
}

/// What the GM most likely wants: a Multiattack, or else the first attack.
pub fn usual_pick(edition: Edition, sheet: &Sheet) -> Option<Pick> {
    let attacks = |action: &Action| steps(edition, sheet, action, 0).iter().filter(|step| step.bonus.is_some()).count();
    let multiattack = sheet.actions.iter().find(|action| action.legendary == 0 && attacks(action) > 1);
    multiattack.or(sheet.attacks.first()).map(|action| Pick::Action(action.name.clone()))
}
