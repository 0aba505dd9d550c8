//! Which offers are taken, and in what order.

use crate::engine::{AbilityId, Breakdown, Event, Fight, Offer, Who};
use crate::language::{Change, Cost, Does, Gives, Modifier, Part, Trigger, Verb};

/// The offers that a question takes. Each ability is taken once a round at most, and is never used up.
#[derive(Debug, Clone, PartialEq)]
pub enum Offers {
    None,
    /// Those of the target's that could spare it something.
    Protective,
    /// Likewise, but only of these abilities.
    Among(Vec<AbilityId>),
    /// Anyone's, whatever they do.
    All,
}

/// The lowest is taken first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rank {
    pub takes_reaction: bool,
    help: Option<Help>,
    /// Of two bonuses that would each do, the smaller goes first.
    shift: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Help {
    Stops,
    MayStop,
    Softens,
}

impl Offers {
    /// `None` for an offer that is never taken.
    pub(super) fn rank(&self, fight: &Fight, target: Who, offer: &Offer, event: &Event) -> Option<Rank> {
        let trigger = fight.rulebook.trigger(offer.frame.origin, offer.trigger)?;
        let help = help_of(fight, offer, trigger);
        let protects = offer.frame.bearer == target && help.is_some();
        let is_taken = match self {
            Self::None => false,
            Self::Protective => protects,
            Self::Among(abilities) => protects && abilities.contains(&offer.frame.origin.ability),
            Self::All => true,
        };
        is_taken.then(|| Rank {
            takes_reaction: trigger.costs.contains(&Cost::Reaction),
            help,
            shift: fight.most_shift(offer, trigger, event).map_or(u32::MAX, i32::unsigned_abs),
        })
    }
}

/// The most that any part of a trigger does for its bearer.
fn help_of(fight: &Fight, offer: &Offer, trigger: &Trigger) -> Option<Help> {
    let uses_its_ability = trigger.then.iter().any(|step| step.does == Does::Do(Verb::Use));
    let own = fight.rulebook.definition(offer.frame.origin.ability).then.iter().filter(|_| uses_its_ability);
    let mut found = Vec::new();
    for part in own.map(Part::Step).chain([Part::Trigger(trigger)]) {
        part.walk(&mut |part| match part {
            Part::Step(step) => found.extend(help_of_step(&step.does)),
            Part::Modifier(modifier) => found.extend(help_of_change(&modifier.change)),
            _ => {}
        });
    }
    found.into_iter().min()
}

fn help_of_step(does: &Does) -> Option<Help> {
    match does {
        Does::Do(Verb::Cancel | Verb::Fail | Verb::Succeed) | Does::Decoy(_) => Some(Help::Stops),
        Does::Do(Verb::Reroll | Verb::RerollHigher | Verb::RerollLower)
        | Does::AddToRoll(_)
        | Does::SubtractFromRoll(_) => Some(Help::MayStop),
        Does::Do(Verb::HalveDamage) | Does::ReduceDamage(_) => Some(Help::Softens),
        _ => None,
    }
}

fn help_of_change(change: &Change) -> Option<Help> {
    match change {
        Change::Ac(_) => Some(Help::Stops),
        Change::Add(_) | Change::Subtract(_) | Change::Gives(Gives::Advantage | Gives::Disadvantage) => {
            Some(Help::MayStop)
        }
        Change::Resist(_) | Change::Immune(_) | Change::Reduce(_) => Some(Help::Softens),
        Change::Gives(Gives::ResistanceToAll | Gives::ImmunityToAll | Gives::Evasion | Gives::NeverCritical) => {
            Some(Help::Softens)
        }
        _ => None,
    }
}

/// Whether all that an offer gives is advantage or disadvantage that the roll already has.
pub(super) fn is_wasted(fight: &Fight, offer: &Offer, breakdown: &Breakdown) -> bool {
    let Some(trigger) = fight.rulebook.trigger(offer.frame.origin, offer.trigger) else { return true };
    let is_there = |modifier: &Modifier| match modifier.change {
        Change::Gives(Gives::Advantage) => breakdown.terms.advantage,
        Change::Gives(Gives::Disadvantage) => breakdown.terms.disadvantage,
        _ => false,
    };
    trigger.then.is_empty() && trigger.modifiers.iter().all(is_there)
}
