//! Finds the modifiers that bear on something. How they stack is said here, and nowhere else.

use buckler_rules::d20::Conditions;
use smallvec::SmallVec;

use super::{AbilityId, Event, Fight, Frame, Origin, Scope, Who, rulebook::Rules};
use crate::language::{Change, Gives, Modifier, Predicate, Selector, Trigger, Window};

/// The selectors and windows that anything in some rules is about, so that nearly every search ends at once.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) struct Listening {
    pub own: u32,
    /// Those of auras, and of triggers that others set off.
    pub shared: u32,
}

/// What a creature's effects make of its turn.
#[derive(Clone, Copy)]
pub struct Allowance {
    pub has_action: bool,
    /// Its action makes no more than one.
    pub one_attack: bool,
    pub extra_attacks: u8,
}

#[inline]
pub(super) const fn selector_bit(selector: Selector) -> u32 {
    1 << selector as u32
}

#[inline]
pub(super) const fn window_bit(window: Window) -> u32 {
    1 << (8 + window as u32)
}

/// All that may bear on an attack, from its aim to what follows it.
pub(super) const ON_ATTACKS: u32 = (window_bit(Window::TurnStart) - window_bit(Window::Targeted))
    | selector_bit(Selector::Attack)
    | selector_bit(Selector::Attacked)
    | selector_bit(Selector::Save)
    | selector_bit(Selector::Check)
    | selector_bit(Selector::Harm)
    | CHANGES_HITS;
/// Beside its selector's bit, on a modifier that changes what a hit deals.
pub(super) const CHANGES_HITS: u32 = 1 << 7;

/// Likewise, on one for saves that does not ask which ability they are of.
const ON_ANY_SAVE: u32 = 1 << 31;
pub(super) const ON_DEATH_SAVES: u32 = ON_ANY_SAVE | window_bit(Window::BeforeRoll) | window_bit(Window::Rolled);

pub(super) fn bits_of(modifier: &Modifier) -> u32 {
    let changes_hits = matches!(
        modifier.change,
        Change::Damage(_)
            | Change::DamageInstead(_)
            | Change::CritDice(_)
            | Change::Gives(Gives::MagicalHits | Gives::HalvedHits)
    );
    let on_any_save = modifier.selectors().contains(&Selector::Save)
        && !modifier.only_if.iter().any(|it| matches!(it, Predicate::Save(_)));
    let finer = (u32::from(changes_hits) * CHANGES_HITS) | (u32::from(on_any_save) * ON_ANY_SAVE);
    modifier.selectors().iter().fold(finer, |bits, it| bits | selector_bit(*it))
}

impl Listening {
    pub fn of(modifiers: &[Modifier], triggers: &[Trigger]) -> Self {
        let selected = modifiers.iter().map(|modifier| (bits_of(modifier), modifier.aura));
        let windows = triggers.iter().map(|trigger| (window_bit(trigger.on), trigger.role.is_bystander()));
        selected.chain(windows).fold(Self::default(), |all, (bit, shared)| {
            all.and(Self { own: bit, shared: if shared { bit } else { 0 } })
        })
    }

    #[inline]
    pub fn and(self, other: Self) -> Self {
        Self { own: self.own | other.own, shared: self.shared | other.shared }
    }

    pub fn is_deaf(self) -> bool {
        self.own == 0
    }
}

impl<'r> Fight<'r> {
    pub(super) fn listening_of(&self, who: Who) -> Listening {
        let (creature, status, rulebook) = (self.creature(who), self.status(who), self.rulebook);
        let mut all = status.figures.listening;
        status.conditions.iter().for_each(|condition| all = all.and(rulebook.listening_in(condition)));
        creature.effects.iter().for_each(|effect| all = all.and(rulebook.rules_of(effect.frame.origin).listening));
        if creature.exhaustion > 0 { all.and(rulebook.rules_of(rulebook.exhaustion().into()).listening) } else { all }
    }

    /// Visits a creature's conditions, effects and abilities that listen for any of `bits`. The same effect from
    /// several sources is visited once, for the highest slot.
    pub(super) fn each_holding(&self, who: Who, bits: u32, mut visit: impl FnMut(&Frame, &'r Rules)) {
        let (creature, status, rulebook) = (self.creature(who), self.status(who), self.rulebook);
        let mut frame = self.frame(who, AbilityId::default());
        let mut own = |ability: AbilityId, visit: &mut dyn FnMut(&Frame, &'r Rules)| {
            frame.origin.ability = ability;
            visit(&frame, rulebook.rules_of(ability.into()));
        };
        let conditions = status.conditions.iter().filter(|it| rulebook.listening_in(*it).own & bits != 0);
        conditions.for_each(|condition| own(rulebook.condition(condition), &mut visit));
        if creature.exhaustion > 0 {
            own(rulebook.exhaustion(), &mut visit);
        }
        for (place, effect) in creature.effects.iter().enumerate() {
            let (frame, rules) = (&effect.frame, rulebook.rules_of(effect.frame.origin));
            let outranks = |(other_place, other): (usize, &super::Effect)| {
                other.frame.origin == frame.origin && (other.frame.slot, other_place) > (frame.slot, place)
            };
            if rules.listening.own & bits != 0
                && frame.origin.part != 0
                && !creature.effects.iter().enumerate().any(outranks)
            {
                visit(frame, rules);
            }
        }
        let passives = status.figures.passives.iter().filter(|(_, listening)| listening.own & bits != 0);
        passives.for_each(|(ability, _)| own(*ability, &mut visit));
    }

    /// Visits those of a creature's own modifiers that have this selector, and whose predicates hold.
    #[inline]
    pub(super) fn each_own_modifier(
        &self,
        who: Who,
        selector: Selector,
        event: &Event,
        mut visit: impl FnMut(&Frame, &'r Modifier),
    ) {
        if self.status(who).listening.own & selector_bit(selector) != 0 {
            self.search(who, selector, event, &mut visit);
        }
    }

    fn search(&self, who: Who, selector: Selector, event: &Event, visit: &mut dyn FnMut(&Frame, &'r Modifier)) {
        let creature = self.creature(who);
        self.each_holding(who, selector_bit(selector), |frame, rules| {
            for (_, modifier) in rules.modifiers.iter().filter(|(bits, _)| bits & selector_bit(selector) != 0) {
                let is_on =
                    !creature.reminders.contains(&frame.origin.ability) && (!modifier.aura || self.is_conscious(who));
                if is_on && self.all_hold(&modifier.only_if, Scope::new(frame, event)) {
                    visit(frame, modifier);
                }
            }
        });
    }

    pub(super) fn is_conscious(&self, who: Who) -> bool {
        self.creature(who).vitals.is_up() && !self.conditions(who).contains(buckler_rules::d20::Condition::Unconscious)
    }

    /// Visits a creature's own modifiers, and those of the auras that it is in. Two auras of one ability count once.
    #[inline]
    pub fn each_modifier(
        &self,
        who: Who,
        selector: Selector,
        event: &Event,
        mut visit: impl FnMut(&Frame, &'r Modifier),
    ) {
        if self.overheard & selector_bit(selector) != 0 {
            self.search_with_auras(who, selector, event, &mut visit);
        } else {
            self.each_own_modifier(who, selector, event, visit);
        }
    }

    fn search_with_auras(
        &self,
        who: Who,
        selector: Selector,
        event: &Event,
        visit: &mut dyn FnMut(&Frame, &'r Modifier),
    ) {
        let mut auras: SmallVec<[(Origin, Who); 2]> = SmallVec::new();
        for bearer in std::iter::once(who).chain(self.aura_bearers(who, selector)) {
            self.each_own_modifier(bearer, selector, event, |frame, modifier| {
                if !modifier.aura {
                    return if bearer == who {
                        visit(frame, modifier)
                    };
                }
                let is_doubled = auras.iter().any(|(origin, first)| *origin == frame.origin && *first != bearer);
                if !is_doubled && (bearer == who || self.fact(who, frame.origin.ability)) {
                    auras.push((frame.origin, bearer));
                    visit(frame, modifier);
                }
            });
        }
    }

    /// The friends whose auras could cover someone. A hidden one's would give it away.
    pub(super) fn aura_bearers(&self, who: Who, selector: Selector) -> impl Iterator<Item = Who> {
        let bit = self.overheard & selector_bit(selector);
        let anyone = self.everyone().take(if bit == 0 { 0 } else { usize::MAX });
        anyone.filter(move |&other| {
            other != who
                && self.status(other).listening.shared & bit != 0
                && self.are_friends(who, other)
                && !self.creature(other).hidden
        })
    }

    /// Its AC against a melee attack from no one in particular.
    pub fn ac(&self, who: Who) -> i32 {
        let mut event = Event { target: who, ..Event::default() };
        (event.nature.attack, event.nature.within_5ft) = (true, true);
        let mut ac = self.profile(who).ac + self.ac_floor(&event).map_or(0, |(_, more)| more);
        self.each_modifier(who, Selector::Attacked, &event, |frame, modifier| {
            if let Change::Ac(more) = &modifier.change {
                ac = ac.saturating_add(self.number(more, Scope::new(frame, &event)));
            }
        });
        ac
    }

    /// The highest floor under the target's AC, and how far it raises the sheet's.
    pub(super) fn ac_floor(&self, event: &Event) -> Option<(Origin, i32)> {
        let mut highest = None;
        self.each_modifier(event.target, Selector::Attacked, event, |frame, modifier| {
            if let Change::AcAtLeast(least) = &modifier.change {
                let more = self.number(least, Scope::new(frame, event)).saturating_sub(self.profile(event.target).ac);
                if more > highest.map_or(0, |(_, most)| most) {
                    highest = Some((frame.origin, more));
                }
            }
        });
        highest
    }

    /// What gives a creature this, of the changes that are simply so.
    pub fn given(&self, who: Who, gives: Gives, event: &Event) -> Option<(Frame, &'r Modifier)> {
        let mut found = None;
        self.each_modifier(who, Selector::Always, event, |frame, modifier| {
            if modifier.change == Change::Gives(gives) {
                found.get_or_insert((*frame, modifier));
            }
        });
        found
    }

    #[inline]
    pub fn is_given(&self, who: Who, gives: Gives) -> bool {
        self.given(who, gives, &Event::of(who)).is_some()
    }

    pub fn condition_immunities(&self, who: Who, event: &Event) -> Conditions {
        let mut immunities = self.profile(who).condition_immunities;
        self.each_modifier(who, Selector::Always, event, |_, modifier| {
            if let Change::CannotBe(more) = modifier.change {
                immunities = immunities.union(more);
            }
        });
        immunities
    }

    #[inline]
    pub fn allowance(&self, who: Who) -> Allowance {
        let mut allowance = Allowance { has_action: true, one_attack: false, extra_attacks: 0 };
        if self.status(who).listening.own & selector_bit(Selector::Always) != 0 {
            self.each_own_modifier(who, Selector::Always, &Event::of(who), |_, modifier| match modifier.change {
                Change::Gives(Gives::LostAction) => allowance.has_action = false,
                Change::Gives(Gives::OneAttack) => allowance.one_attack = true,
                Change::Gives(Gives::ExtraAction) => {
                    allowance.extra_attacks =
                        allowance.extra_attacks.saturating_add(self.profile(who).attacks_per_turn.max(1));
                }
                Change::ExtraAttacks(more) => allowance.extra_attacks = allowance.extra_attacks.saturating_add(more),
                _ => {}
            });
        }
        allowance
    }
}
