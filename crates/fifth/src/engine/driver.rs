//! What the engine needs from outside, and what it tells.

use buckler_rules::d20::{Conditions, Damage};

use super::{
    Breakdown, D20, Effect, Event, Faces, Fight, Formula, Mitigation, Offer, Origin, OtherDice, Outcome, Response,
    Target, Who,
};
use crate::language::Dice;

/// Answers the engine's needs: the table with prompts, the simulator from a generator and a policy, and the odds with
/// every branch in turn.
pub trait Driver {
    /// Why there is no answer yet.
    type Wait;

    fn d20(&mut self, fight: &Fight, need: &D20Need) -> Result<Reply<Faces>, Self::Wait>;

    fn dice(&mut self, fight: &Fight, need: &DiceNeed) -> Result<Reply<Damage>, Self::Wait>;

    /// The place of the offer that is taken, if one is.
    fn choose(&mut self, fight: &Fight, need: &ChoiceNeed) -> Result<Option<usize>, Self::Wait>;

    /// An attack's target has fallen since it was declared. Gives the one that it now has, or none to hold it back.
    fn retarget(&mut self, fight: &Fight, attack: &Event) -> Result<Option<Who>, Self::Wait>;

    /// Makes `damage` what is taken of it. Only a driver that does not roll its damage has reason to ask otherwise.
    #[inline(always)]
    fn mitigate(&mut self, _fight: &Fight, _event: &Event, damage: &mut Damage, mitigation: &Mitigation) {
        if mitigation.is_any() {
            *damage = mitigation.apply(*damage);
        }
    }

    /// The GM's say on the d20 in hand.
    #[inline(always)]
    fn ruling(&mut self) -> Option<Ruling> {
        None
    }

    /// Whether the player has handed the d20 in hand to the GM.
    #[inline(always)]
    fn is_handed(&mut self) -> bool {
        false
    }

    /// Waits until all earlier work that may hurt a creature is done.
    #[inline(always)]
    fn await_earlier_work(&mut self, _who: Who) -> Result<(), Self::Wait> {
        Ok(())
    }

    #[inline(always)]
    fn note(&mut self, _fight: &Fight, _note: Note) {}

    /// Work under this cause begins. The causes that are open name each die and choice.
    #[inline(always)]
    fn enter(&mut self, _fight: &Fight, _cause: Cause) {}

    #[inline(always)]
    fn leave(&mut self) {}
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Cause {
    /// The nth step of a list, as it is written.
    Step(usize),
    Target(Target),
    Trigger(Offer),
    /// The effect whose save is repeated, and whoever laid it.
    Effect(Origin, Who),
    /// A part of the rules' own order, such as `damage`.
    Stage(&'static str),
    /// The pool that may recharge.
    Pool(usize),
}

pub enum Reply<T> {
    Rolled(T),
    /// The place of the offer that is taken first. The need then comes again.
    Take(usize),
    /// Dice to add to a hit first, likewise.
    Extra(Dice),
    /// It is not to be rolled at all.
    Cancelled,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Ruling {
    Forced(Outcome),
    Cancelled,
}

pub struct D20Need<'a> {
    pub d20: &'a D20,
    pub event: &'a Event,
    pub response: &'a Response,
    pub breakdown: &'a Breakdown,
    pub other_dice: &'a [OtherDice<'a>],
    /// What anyone may spend on it first.
    pub offers: &'a [Offer],
}

pub struct DiceNeed<'a, 'f> {
    pub purpose: DiceFor<'a>,
    pub formula: &'a Formula<'f>,
    /// Whose dice they are.
    pub by: Who,
    pub event: &'a Event,
    /// What may be added to a hit first.
    pub offers: &'a [Offer],
}

#[derive(Clone, Copy)]
pub enum DiceFor<'a> {
    Hit {
        response: &'a Response,
        extras: &'a [Dice],
    },
    /// Damage for all of an area's targets. It is `early` while its caster still has d20s to roll.
    Area {
        targets: &'a [super::Caught],
        early: bool,
    },
    /// What Massive Damage adds for one of them.
    Critical,
    Healing,
    /// An ability's own dice.
    Own,
    /// The die of the offer that has just been taken.
    Offer,
    /// Likewise, a new d20 for whoever holds the die.
    Reroll {
        inverted: bool,
    },
    Recharge,
}

pub struct ChoiceNeed<'a> {
    pub who: Who,
    pub event: &'a Event,
    pub response: &'a Response,
    /// The roll that is being answered, if one is.
    pub roll: Option<(&'a D20, &'a Breakdown)>,
    /// Never empty. Each trigger's slots are together, the lowest first.
    pub offers: &'a [Offer],
}

/// One thing that has happened.
#[derive(Clone, Copy)]
pub enum Note<'a> {
    /// A d20 has its verdict.
    Rolled {
        d20: &'a D20,
        event: &'a Event,
        response: &'a Response,
        breakdown: &'a Breakdown,
        outcome: Outcome,
    },
    /// A hit that deals no damage has landed.
    Touched(&'a Event),
    Triggered {
        offer: &'a Offer,
        event: &'a Event,
    },
    /// A trigger that the table plays by hand would have been set off.
    Reminder(&'a Offer),
    /// A trigger was not set off, since too many had led to it.
    TooDeep(&'a Offer),
    Cancelled(&'a Event),
    /// Damage is about to come off HP. `rolled` is before any mitigation.
    Damaged {
        event: &'a Event,
        rolled: &'a Damage,
        mitigation: &'a Mitigation<'a>,
        taken: &'a Damage,
    },
    Healed {
        event: &'a Event,
        amount: i32,
        regained: i32,
    },
    TempHp {
        who: Who,
        amount: i32,
        declined: bool,
    },
    /// It has this much of a pool back.
    Regained {
        who: Who,
        pool: usize,
        amount: u8,
    },
    /// It is at 0 HP, or dead.
    Fell(Who),
    /// It has failed death saves by taking damage.
    Failing(Who),
    /// It is up or stable, by other means than healing.
    Rose(Who),
    DeathSaved {
        who: Who,
        passed: bool,
    },
    Laid {
        who: Who,
        effect: &'a Effect,
    },
    Immune {
        who: Who,
        conditions: Conditions,
    },
    Ended {
        who: Who,
        effect: &'a Effect,
    },
    Removed {
        who: Who,
        conditions: Conditions,
    },
    /// An effect's count has changed.
    Counted {
        who: Who,
        effect: &'a Effect,
    },
    /// Concentration has run out of time.
    Expired {
        who: Who,
        origin: Origin,
    },
    Recharge {
        who: Who,
        pool: usize,
        face: i32,
        back: bool,
    },
    ByHand {
        origin: Origin,
        who: Who,
        target: Who,
        words: &'a str,
    },
}
