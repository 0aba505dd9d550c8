//! Which facts could matter, so that no one is asked about the rest.

use super::{AbilityId, Event, Fight, Scope, Who, modifiers::selector_bit};
use crate::language::{Modifier, Part, Predicate, Role, Selector, Step, Trigger};

fn asks(predicate: &Predicate) -> bool {
    Part::Predicate(predicate).has(|part| matches!(part, Part::Predicate(Predicate::Fact)))
}

fn modifier_asks(modifier: &Modifier) -> bool {
    modifier.only_if.iter().any(asks)
}

/// The effects that a step lays ask for themselves, once they are borne.
fn step_asks(step: &Step) -> bool {
    step.only_if.iter().any(asks)
        || step.modifiers().iter().any(modifier_asks)
        || step.branches().into_iter().flatten().any(step_asks)
}

fn trigger_asks(trigger: &Trigger) -> bool {
    trigger.only_if.iter().any(asks)
        || trigger.modifiers.iter().any(modifier_asks)
        || trigger.then.iter().chain(&trigger.afterwards).any(step_asks)
}

impl Fight<'_> {
    /// Whether anything that a creature now has, or can use, hangs on this ability's fact about it.
    pub fn fact_matters(&self, who: Who, ability: AbilityId) -> bool {
        let definition = self.rulebook.definition(ability);
        definition.fact.is_some()
            && (definition.affects.iter().any(asks)
                || [false, true].into_iter().flat_map(|again| definition.steps(again)).any(step_asks)
                || self.holds_any(who, ability, modifier_asks, trigger_asks))
    }

    /// Likewise, for the attacks that it makes.
    pub fn fact_matters_to_attacks(&self, who: Who, ability: AbilityId) -> bool {
        let definition = self.rulebook.definition(ability);
        let modifier = |it: &Modifier| it.selectors().contains(&Selector::Attack) && modifier_asks(it);
        let trigger = |it: &Trigger| matches!(it.role, Role::Source | Role::Roller) && trigger_asks(it);
        definition.fact.is_some()
            && (definition.attack().is_some() && definition.then.iter().any(step_asks)
                || self.holds_any(who, ability, modifier, trigger))
    }

    fn holds_any(
        &self,
        who: Who,
        ability: AbilityId,
        modifier: impl Fn(&Modifier) -> bool,
        trigger: impl Fn(&Trigger) -> bool,
    ) -> bool {
        let mut found = false;
        self.each_holding(who, u32::MAX, |frame, rules| {
            found |= frame.origin.ability == ability
                && (rules.modifiers.iter().any(|(_, it)| modifier(it)) || rules.triggers.iter().any(&trigger));
        });
        found
    }

    /// The abilities whose facts about a creature could change this roll.
    pub(super) fn facts_for(&self, who: Who, selector: Selector, event: &Event) -> Vec<AbilityId> {
        let mut found = Vec::new();
        let friends = self.aura_bearers(who, selector).filter(|friend| self.is_conscious(*friend));
        for bearer in std::iter::once(who).chain(friends) {
            self.each_holding(bearer, selector_bit(selector), |frame, rules| {
                let holds = |it| self.all_hold(std::slice::from_ref(it), Scope::new(frame, event));
                let bears = |(bits, it): &'_ (u32, Modifier)| {
                    bits & selector_bit(selector) != 0 && if bearer == who { modifier_asks(it) } else { it.aura }
                };
                let mut bearing = rules.modifiers.iter().filter(|it| bears(it));
                if bearing.any(|(_, it)| it.only_if.iter().all(|test| asks(test) || holds(test)))
                    && !found.contains(&frame.origin.ability)
                {
                    found.push(frame.origin.ability);
                }
            });
        }
        found
    }
}
