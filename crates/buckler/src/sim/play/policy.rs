//! Answers the engine's needs at once: dice from a generator, and offers by the kinds of step in them.

use std::convert::Infallible;

use buckler_dice::DieSource;
use buckler_fifth::engine::{
    ChoiceNeed, D20Need, DiceFor, DiceNeed, Driver, Event, Faces, Fight, How, Note, Offer, Reply, Test, Who,
};
use buckler_fifth::language::{Change, Does, Gives, Role, Trigger, Verb, Window};
use buckler_rules::d20::{Damage, DamageType, Edge, MonsterDamage, invert};

use super::{Lineup, Observer, Progress, random::Random, tactics::Lot};

/// What has befallen one creature in this fight.
#[derive(Clone, Copy, Default)]
pub struct Record {
    pub dropped: bool,
    /// HP taken off others.
    pub dealt: u64,
    pub taken: u64,
}

/// How many foes an aura or a burst catches, when there is no map.
const USUALLY_NEAR: usize = 2;

pub struct Policy<'l, O> {
    pub lineup: &'l Lineup,
    pub random: Random,
    pub observer: O,
    /// By number.
    pub records: Vec<Record>,
    /// Each team.
    pub lots: [Vec<Lot>; 2],
    /// Who last picked a foe in this turn, and whom.
    pub engaged: (Who, Who),
}

impl<O: Observer> Policy<'_, O> {
    /// The ordinary roller's face, turned over if the die has changed hands. So every rule set meets the same luck.
    #[inline(always)]
    fn d20_face(&mut self, inverted: bool) -> u8 {
        let Ok(face) = self.random.face(20);
        let face = if inverted { invert(face) } else { face };
        self.observer.face(face);
        face as u8
    }
}

impl<O: Observer> DieSource for Policy<'_, O> {
    type Error = Infallible;

    #[inline(always)]
    fn face(&mut self, sides: u32) -> Result<u32, Infallible> {
        let Ok(face) = self.random.face(sides);
        self.observer.face(face);
        Ok(face)
    }
}

impl<O: Observer> Driver for Policy<'_, O> {
    type Wait = Infallible;

    #[inline(always)]
    fn d20(&mut self, fight: &Fight, need: &D20Need) -> Result<Reply<Faces>, Infallible> {
        if !need.offers.is_empty()
            && let Some(place) = before_a_roll(fight, need)
        {
            return Ok(Reply::Take(place));
        }
        let inverted = need.breakdown.is_inverted();
        let first = self.d20_face(inverted);
        let second = if need.breakdown.terms.edge() == Edge::None { 0 } else { self.d20_face(inverted) };
        let others = match need.other_dice {
            [] => Vec::new(),
            all => all.iter().map(|dice| dice.roll(self).unwrap_or(0)).collect(),
        };
        self.observer.progress(fight, Progress::D20(need.breakdown.holder));
        Ok(Reply::Rolled(Faces { rolls: [first, second], others, how: How::App }))
    }

    #[inline(always)]
    fn dice(&mut self, fight: &Fight, need: &DiceNeed) -> Result<Reply<Damage>, Infallible> {
        if !need.offers.is_empty()
            && let Some(place) = rider(fight, need)
        {
            return Ok(Reply::Take(place));
        }
        let method = match need.purpose {
            DiceFor::Hit { .. } | DiceFor::Area { .. } | DiceFor::Critical => fight.damage_method(need.by),
            _ => MonsterDamage::Player,
        };
        let rolled = match need.purpose {
            DiceFor::Reroll { inverted } => Damage::NONE.and(DamageType::Untyped, self.d20_face(inverted).into()),
            _ => need.formula.roll(method, self),
        };
        self.observer.progress(fight, Progress::Dice(need.purpose));
        Ok(Reply::Rolled(rolled))
    }

    fn choose(&mut self, fight: &Fight, need: &ChoiceNeed) -> Result<Option<usize>, Infallible> {
        let first = need.offers.iter().position(|offer| is_worth_taking(fight, offer, need));
        if first.is_none() {
            self.observer.progress(fight, Progress::Passed(need.who));
        }
        Ok(first.map(|first| slot_to_match(fight, need, first)))
    }

    fn retarget(&mut self, fight: &Fight, attack: &Event) -> Result<Option<Who>, Infallible> {
        Ok(self.pick_foe(fight, attack.source))
    }

    #[inline(always)]
    fn note(&mut self, fight: &Fight, note: Note) {
        match note {
            Note::Damaged { event, .. } => {
                let vitals = &fight.creature(event.target).vitals;
                let lost = (event.damage - vitals.temp_hp).min(vitals.hp).max(0) as u64;
                self.records[usize::from(event.target.0)].taken += lost;
                if let Some(dealer) = self.records.get_mut(usize::from(event.source.0)) {
                    dealer.dealt += lost;
                }
            }
            Note::Fell(who) => self.records[usize::from(who.0)].dropped = true,
            _ => {}
        }
        self.observer.note(fight, note);
    }
}

/// Whether a trigger does anything that the engine plays.
pub fn does_anything(trigger: &Trigger) -> bool {
    !trigger.modifiers.is_empty()
        || !trigger.afterwards.is_empty()
        || trigger.then.iter().any(|step| !matches!(step.does, Does::ByHand(_) | Does::Story(_)))
}

fn trigger_of<'r>(fight: &Fight<'r>, offer: &Offer) -> Option<&'r Trigger> {
    let (origin, bearer) = (offer.frame.origin, fight.creature(offer.frame.bearer));
    let needs_concentration = origin.part == 0 && fight.rulebook.definition(origin.ability).concentration;
    let drops_a_spell = needs_concentration && bearer.concentration.is_some();
    fight.rulebook.trigger(origin, offer.trigger).filter(|trigger| does_anything(trigger) && !drops_a_spell)
}

/// Anything that is on offer for an attack or a save, but for advantage or disadvantage that it has already.
fn before_a_roll(fight: &Fight, need: &D20Need) -> Option<usize> {
    let terms = &need.breakdown.terms;
    let adds_nothing = |trigger: &Trigger| {
        trigger.modifiers.iter().any(|modifier| match modifier.change {
            Change::Gives(Gives::Advantage) => terms.advantage,
            Change::Gives(Gives::Disadvantage) => terms.disadvantage,
            _ => false,
        })
    };
    let matters = matches!(need.d20.test, Test::Attack { .. } | Test::Save { .. } | Test::DeathSave);
    // What can also be spent once the die is seen is kept until then.
    let can_wait = |offer: &Offer| {
        let mut triggers = (0..u8::MAX).map_while(|place| fight.rulebook.trigger(offer.frame.origin, place));
        triggers.any(|it| matches!(it.on, Window::Rolled | Window::Missed | Window::FailedSave))
    };
    let is_wanted = |offer: &Offer| trigger_of(fight, offer).is_some_and(|it| !adds_nothing(it)) && !can_wait(offer);
    need.offers.iter().position(|offer| matters && is_wanted(offer))
}

/// Whatever can be added to a hit, with the highest slot. Nothing is spent on a foe that the hit should fell as it is,
/// or to hinder one that is helpless already.
#[inline(never)]
fn rider(fight: &Fight, need: &DiceNeed) -> Option<usize> {
    let (offers, target) = (need.offers, need.event.target);
    let is_wanted = |offer: &Offer, trigger: &Trigger| {
        let price = fight.price_of(offer, trigger);
        let is_needless = || {
            let only_hinders = trigger.modifiers.is_empty() && trigger.then.is_empty();
            f64::from(fight.creature(target).vitals.hp) <= need.formula.mean() || only_hinders && !fight.can_act(target)
        };
        price.slot.is_none() && price.pool.is_none() || !is_needless()
    };
    let first = offers.iter().find(|offer| trigger_of(fight, offer).is_some_and(|it| is_wanted(offer, it)))?;
    offers.iter().rposition(|offer| offer.is_same_trigger(first))
}

fn is_worth_taking(fight: &Fight, offer: &Offer, need: &ChoiceNeed) -> bool {
    let Some(trigger) = trigger_of(fight, offer) else { return false };
    let has = |verb| trigger.then.iter().any(|step| step.does == Does::Do(verb));
    if trigger.on == Window::Casting {
        return need.event.slot > 0;
    }
    if trigger.each_foe {
        let caught = need.response.in_force().filter(|fired| fired.frame.origin == offer.frame.origin).count();
        let is_a_foe = !fight.are_friends(need.who, offer.frame.marked);
        return caught < USUALLY_NEAR && is_a_foe && fight.creature(offer.frame.marked).vitals.is_up();
    }
    // Friends are taken to keep clear.
    if trigger.role == Role::Other && fight.are_friends(need.who, need.event.target) {
        return false;
    }
    let Some((d20, breakdown)) = need.roll else { return true };
    let (shift, outcome) = (fight.most_shift(offer, trigger, need.event), d20.outcome(need.response, breakdown, 0));
    let wants_success = fight.are_friends(need.who, need.event.roller());
    let helps_the_roller = match shift {
        Some(shift) => shift > 0,
        None if has(Verb::Succeed) && need.event.save.is_some() && !is_dangerous(fight, need.event) => return false,
        None if has(Verb::Succeed) || has(Verb::Reroll) || has(Verb::RerollHigher) => true,
        None if has(Verb::Fail) || has(Verb::RerollLower) => false,
        None => return true,
    };
    helps_the_roller == wants_success && outcome.roller_succeeds() != wants_success
}

/// Whether a save is against something that lasts, or that its user cannot do at will.
fn is_dangerous(fight: &Fight, event: &Event) -> bool {
    let definition = fight.rulebook.definition(event.origin.ability);
    let is_limited = event.slot > 0 || definition.pool.is_some() || definition.spends.is_some();
    !event.nature.concentration && (is_limited || !definition.lastings().is_empty())
}

/// The lowest slot, or against a spell the lowest that is as high as its own.
fn slot_to_match(fight: &Fight, need: &ChoiceNeed, first: usize) -> usize {
    let lowest = &need.offers[first];
    let answers_a_spell = trigger_of(fight, lowest).is_some_and(|trigger| trigger.on == Window::Casting);
    let is_enough = |offer: &Offer| offer.is_same_trigger(lowest) && offer.frame.slot >= need.event.slot;
    need.offers.iter().position(is_enough).filter(|_| answers_a_spell).unwrap_or(first)
}
