//! What using an ability spends.

use smallvec::SmallVec;

use super::{AbilityId, Driver, Engine, Fight, Frame, Known, Note, Offer, Response, Scope, Who};
use crate::language::{Cost, Gives, RegainStep, Takes, Trigger, Window};

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Price {
    pub reaction: bool,
    /// The level of the slot.
    pub slot: Option<u8>,
    /// The place of a pool, and how much of it.
    pub pool: Option<(u16, u8)>,
    pub legendary: u8,
}

/// Why a price cannot be paid.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Obstacle {
    NoReaction,
    NoSlot(u8),
    /// The place of the pool that has too little.
    Spent(usize),
}

impl Fight<'_> {
    #[inline]
    pub fn left(&self, who: Who, pool: usize) -> u8 {
        self.profile(who).pools.get(pool).map_or(0, |it| it.most.saturating_sub(self.creature(who).spent(pool)))
    }

    /// The place of a pool that has a slot of this level left.
    pub fn slot_pool(&self, who: Who, level: u8) -> Option<usize> {
        let mut pools = self.profile(who).pools.iter().enumerate();
        pools.position(|(place, pool)| pool.slot == Some(level) && self.left(who, place) > 0)
    }

    pub fn has_slot(&self, who: Who, level: u8) -> bool {
        !self.profile(who).counts_slots || self.slot_pool(who, level).is_some()
    }

    /// The lowest slot of at least this level that is left.
    pub fn slot_for(&self, who: Who, level: u8) -> Option<u8> {
        (level..=9).find(|level| self.has_slot(who, *level))
    }

    /// The level that an ability is used at unless its user says otherwise. 0 for what needs no slot.
    pub fn usual_slot(&self, who: Who, known: Known) -> u8 {
        let lowest = known.level.unwrap_or(0).max(self.rulebook.definition(known.ability).level());
        if lowest == 0 || known.innate { lowest } else { self.slot_for(who, lowest).unwrap_or(lowest) }
    }

    /// The price of using an ability at a level of `slot`, with `amount` of its pool.
    #[inline]
    pub fn price(&self, known: Known, slot: u8, amount: u8) -> Price {
        let definition = self.rulebook.definition(known.ability);
        Price {
            reaction: definition.takes == Takes::Reaction,
            slot: (slot > 0 && !known.innate).then_some(slot),
            pool: known.pool.map(|pool| (pool, amount.saturating_mul(definition.points.max(1)))),
            legendary: definition.legendary,
        }
    }

    fn pools_of(&self, who: Who, price: &Price) -> impl Iterator<Item = (usize, u8)> + use<> {
        let legendary =
            self.profile(who).legendary.map(|pool| (pool, price.legendary)).filter(|(_, amount)| *amount > 0);
        price.pool.into_iter().chain(legendary).map(|(pool, amount)| (usize::from(pool), amount))
    }

    pub fn obstacles(&self, who: Who, price: &Price) -> impl Iterator<Item = Obstacle> {
        let reaction = (price.reaction && !self.has_reaction(who)).then_some(Obstacle::NoReaction);
        let pools = self.pools_of(who, price).filter(move |(pool, amount)| self.left(who, *pool) < *amount);
        let slot = price.slot.filter(|level| !self.has_slot(who, *level)).map(Obstacle::NoSlot);
        reaction.into_iter().chain(pools.map(|(pool, _)| Obstacle::Spent(pool))).chain(slot)
    }

    #[inline]
    pub fn can_pay(&self, who: Who, price: &Price) -> bool {
        match *price {
            Price { reaction: false, slot, pool: None, legendary: 0 } => slot.is_none_or(|it| self.has_slot(who, it)),
            _ => self.obstacles(who, price).next().is_none(),
        }
    }

    /// Pays as much of a price as is there.
    #[inline]
    pub fn pay(&mut self, who: Who, price: &Price) {
        if *price != Price::default() {
            self.spend(who, price);
        }
    }

    fn spend(&mut self, who: Who, price: &Price) {
        self.creature_mut(who).reaction_used |= price.reaction;
        let slot = price.slot.and_then(|level| self.slot_pool(who, level));
        for (pool, amount) in self.pools_of(who, price).chain(slot.map(|pool| (pool, 1))) {
            let (amount, spent) = (amount.min(self.left(who, pool)), self.creature(who).spent(pool));
            if amount > 0 {
                self.creature_mut(who).set_spent(pool, spent + amount);
            }
        }
    }

    pub(super) fn refund_slot(&mut self, frame: &Frame) {
        let who = frame.caster;
        let is_spent = |(place, pool): &(usize, &super::Pool)| {
            pool.slot == Some(frame.slot) && self.creature(who).spent(*place) > 0
        };
        let spent = self.profile(who).pools.iter().enumerate().find(is_spent).filter(|_| !self.known(frame).innate);
        if let Some((pool, _)) = spent {
            let creature = self.creature_mut(who);
            creature.set_spent(pool, creature.spent(pool) - 1);
        }
    }

    /// A frame's ability as its bearer has it.
    fn known(&self, frame: &Frame) -> Known {
        let ability = frame.origin.ability;
        self.profile(frame.bearer)
            .abilities
            .iter()
            .find(|known| known.ability == ability)
            .copied()
            .unwrap_or(ability.into())
    }

    pub fn price_of(&self, offer: &Offer, trigger: &Trigger) -> Price {
        let (known, costs) = (self.known(&offer.frame), |cost| trigger.costs.contains(&cost));
        let spends_its_pool = costs(Cost::Use) || costs(Cost::Slot) && known.innate;
        Price {
            reaction: costs(Cost::Reaction),
            slot: (costs(Cost::Slot) && !known.innate).then_some(offer.frame.slot),
            pool: known
                .pool
                .filter(|_| spends_its_pool)
                .map(|pool| (pool, self.rulebook.definition(known.ability).points.max(1))),
            legendary: 0,
        }
    }

    /// The levels that a trigger can be set off at: the lowest that is left, and any higher that would do more.
    pub(super) fn slots_for(&self, offer: &Offer, trigger: &Trigger) -> SmallVec<[u8; 9]> {
        let (frame, ability) = (&offer.frame, offer.frame.origin.ability);
        if !trigger.costs.contains(&Cost::Slot) {
            return [frame.slot].into_iter().collect();
        }
        let known = self.known(frame);
        let lowest = known.level.unwrap_or(1).max(self.rulebook.definition(ability).level()).max(1);
        let has_a_choice = self.rulebook.scales(ability) && self.profile(frame.bearer).counts_slots && !known.innate;
        let levels = (lowest..=9).filter(|level| known.innate || self.has_slot(frame.bearer, *level));
        levels.take(if has_a_choice { 9 } else { 1 }).collect()
    }

    /// Whether it is no spell, or nothing keeps the creature from casting.
    pub fn can_use(&self, who: Who, ability: AbilityId) -> bool {
        self.rulebook.definition(ability).spell.is_none() || !self.is_given(who, Gives::NoSpells)
    }

    pub fn has_bonus_action(&self, who: Who) -> bool {
        let is_its_turn = self.acting.is_empty() || self.acting.contains(&who);
        // Whoever must choose is taken to want their action.
        let is_barred = || [Gives::NoBonusAction, Gives::ActionOrBonusAction].iter().any(|it| self.is_given(who, *it));
        is_its_turn && self.can_act(who) && !self.creature(who).has_used_bonus_action() && !is_barred()
    }

    pub fn spend_bonus_action(&mut self, who: Who) {
        if !self.creature(who).has_used_bonus_action() {
            self.mark_used(who, AbilityId::default());
        }
    }

    /// Notes that something which comes once a turn has come. Before turns start, nothing would ever give it back.
    pub(super) fn mark_used(&mut self, who: Who, ability: AbilityId) {
        if self.in_turns {
            self.creature_mut(who).used.push(ability);
            self.is_timed = true;
        }
    }

    pub(super) fn can_pay_for(&self, offer: &Offer, trigger: &Trigger) -> bool {
        let (who, bearer) = (offer.frame.bearer, self.creature(offer.frame.bearer));
        let has_come = trigger.costs.contains(&Cost::Turn) && bearer.used.contains(&offer.frame.origin.ability);
        let is_silenced = trigger.costs.contains(&Cost::Slot) && !self.can_use(who, offer.frame.origin.ability);
        let is_able = bearer.vitals.is_up() || bearer.is_dead() && trigger.on == Window::Died;
        let lacks_the_time = trigger.costs.contains(&Cost::BonusAction) && !self.has_bonus_action(who);
        is_able && !has_come && !is_silenced && !lacks_the_time && self.can_pay(who, &self.price_of(offer, trigger))
    }
}

impl<D: Driver> Engine<'_, '_, D> {
    /// Gives back the uses that a roll's failure makes free.
    #[cold]
    pub(super) fn refund_uses(&mut self, response: &Response) {
        for offer in response.in_force() {
            let trigger =
                self.fight.rulebook.trigger(offer.frame.origin, offer.trigger).filter(|it| it.free_on_failure);
            if let Some((pool, amount)) = trigger.and_then(|it| self.fight.price_of(offer, it).pool) {
                self.give_back(offer.frame.bearer, pool.into(), amount);
            }
        }
    }

    fn give_back(&mut self, who: Who, pool: usize, amount: u8) {
        let spent = self.fight.creature(who).spent(pool);
        self.fight.creature_mut(who).set_spent(pool, spent.saturating_sub(amount));
        self.note(Note::Regained { who, pool, amount: amount.min(spent) });
    }

    pub(super) fn regain(&mut self, step: &RegainStep, scope: Scope) {
        let (who, number) = (scope.frame.bearer, |amount| self.fight.number(amount, scope).clamp(0, 255) as u8);
        let (profile, level) = (self.fight.profile(who), step.slot.as_ref().map(number));
        let slots = || profile.pools.iter().position(|pool| level.is_some() && pool.slot == level);
        let Some(pool) = step.pool.as_ref().map_or_else(slots, |name| profile.pool(name)) else { return };
        let room = step.up_to.map_or(u8::MAX, |most| most.saturating_sub(self.fight.left(who, pool)));
        self.give_back(who, pool, step.amount.as_ref().map_or(room, number).min(room));
    }

    pub(super) fn pay_for(&mut self, offer: &Offer, trigger: &Trigger) {
        let Frame { bearer, origin, .. } = offer.frame;
        self.fight.pay(bearer, &self.fight.price_of(offer, trigger));
        if trigger.costs.contains(&Cost::Turn) {
            self.fight.mark_used(bearer, origin.ability);
        }
        if trigger.costs.contains(&Cost::BonusAction) {
            self.fight.spend_bonus_action(bearer);
        }
        if trigger.costs.contains(&Cost::Effect) {
            self.use_up(bearer, origin);
        }
    }
}
