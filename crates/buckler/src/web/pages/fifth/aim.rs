//! Who is about to do what: the part of the draft that the action controls edit.

use buckler_fifth::packs;
use buckler_rules::d20::{Cover, Edition};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::commands;
use super::fight::{Actor, FightView};
use crate::games::fifth::command::Using;
use crate::games::fifth::{Action, AttackOrder, Circumstances, Command, Sheet};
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

    /// The action that is picked, as it would be taken.
    pub fn action(&self, edition: Edition, actor: Actor) -> Option<Result<Action, Refusal>> {
        match self.pick.as_ref()? {
            Pick::Action(name) => actor.private.sheet.action(name).cloned().map(Ok),
            Pick::Spell(name) => Some(casting(edition, actor, name, self.slot)),
        }
    }

    /// One attack of a batch.
    pub fn order(&self, actor: Actor, action: &str, target: &CombatantId) -> AttackOrder {
        let Circumstances { advantage, disadvantage, within_5ft, long_range, pack_tactics, .. } = self.terms;
        AttackOrder {
            action: Some(action.to_owned()),
            routine: self.routine,
            alternative: self.alternative,
            advantage,
            disadvantage,
            cover: self.cover(),
            within_5ft,
            long_range,
            pack_tactics,
            reaction: self.reaction,
            rolled_by: self.rolled_by.clone(),
            ..commands::attack(&actor.id, target)
        }
    }

    /// Casts or uses `action`. A spell spends the slot that the page shows, or none at all.
    pub fn using(&self, actor: Actor, action: &Action, targets: &[CombatantId]) -> Command {
        let using = Using {
            advantage: self.terms.advantage,
            disadvantage: self.terms.disadvantage,
            cover: self.cover(),
            reaction: self.reaction,
            again: self.again,
            ..commands::using(&actor.id, &action.name, targets)
        };
        match self.pick {
            Some(Pick::Spell(_)) => Command::Cast(Using { slot: action.slot, ..using }),
            _ => Command::Act(using),
        }
    }

    fn cover(&self) -> Option<Cover> {
        Some(self.terms.cover).filter(|cover| *cover != Cover::None)
    }
}

fn cast(sheet: &Sheet, edition: Edition, spell: &str, slot: Option<u8>) -> Result<Action, Refusal> {
    let definition = packs::find(edition, spell).map_err(|missing| Refusal::invalid(missing.to_string()))?;
    let known = sheet.spells.iter().find(|known| definition.is_called(&known.name));
    let action = sheet.showing(definition, slot.or(known.and_then(|known| known.level)).unwrap_or(definition.level()));
    let innate = known.filter(|known| known.at_will || known.per_day.is_some());
    Ok(Action {
        slot: action.slot.filter(|_| innate.is_none()),
        option_of: innate.map(|known| known.name.clone()),
        ..action
    })
}

/// The levels that a spell can be cast at: those with a slot left, or all of them if the sheet counts none.
pub fn slots_for(edition: Edition, actor: Actor, spell: &str) -> Vec<u8> {
    let least = packs::find(edition, spell).map_or(0, |spell| spell.level());
    let innate = cast(&actor.private.sheet, edition, spell, None).is_ok_and(|action| action.slot.is_none());
    let has = |level: &u8| actor.private.sheet.slots.is_empty() || actor.left(&Sheet::slot_name(*level)) > Some(0);
    (least..=9).filter(|_| least > 0 && !innate).filter(has).collect()
}

/// A spell as it would be cast now: with `slot`, or else with the lowest that is left.
pub fn casting(edition: Edition, actor: Actor, spell: &str, slot: Option<u8>) -> Result<Action, Refusal> {
    let sheet = &actor.private.sheet;
    let usual = cast(sheet, edition, spell, None)?.slot;
    let lowest = slots_for(edition, actor, spell).into_iter().find(|level| Some(*level) >= usual);
    cast(sheet, edition, spell, slot.or(lowest))
}

/// The actions that one of a Multiattack's routines names.
pub fn steps(edition: Edition, sheet: &Sheet, action: &Action, routine: usize) -> Vec<Action> {
    let step = |name: &String| sheet.action(name).cloned().or_else(|| cast(sheet, edition, name, None).ok());
    action.routines.get(routine).filter(|_| !action.has_effect()).into_iter().flatten().filter_map(step).collect()
}

/// What the GM most likely wants: a Multiattack, or else the first attack.
pub fn usual_pick(edition: Edition, sheet: &Sheet) -> Option<Pick> {
    let attacks = |action: &Action| steps(edition, sheet, action, 0).iter().filter(|step| step.bonus.is_some()).count();
    let multiattack = sheet.actions.iter().find(|action| action.legendary == 0 && attacks(action) > 1);
    multiattack.or(sheet.attacks.first()).map(|action| Pick::Action(action.name.clone()))
}
