//! What an answer does not play.

use super::Question;
use crate::engine::{AbilityId, Fight, Who};
use crate::language::{Does, Lasting, Modifier, Part, Predicate, Role, Stat, State, Trigger, Until, Verb, Window};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct LeftOut {
    pub ability: AbilityId,
    pub why: Omission,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Omission {
    /// It depends on the damage that is taken, or on the HP that are left.
    Damage,
    /// Damage would test the concentration on it.
    Concentration,
    /// It acts as a turn starts or ends.
    Turn,
    /// It was offered, and never taken.
    Offer,
    /// The table plays some of it by hand.
    ByHand,
    /// It kills by draining a score, which no count of HP shows.
    Drain,
}

/// One of a creature's abilities, or an effect on it.
struct Holding<'r> {
    ability: AbilityId,
    lasting: Option<&'r Lasting>,
    modifiers: &'r [Modifier],
    triggers: &'r [Trigger],
}

fn holdings<'r>(fight: &Fight<'r>, who: Who) -> Vec<Holding<'r>> {
    let rulebook = fight.rulebook;
    let own = fight.profile(who).abilities.iter().map(|known| {
        let definition = rulebook.definition(known.ability);
        Holding {
            ability: known.ability,
            lasting: None,
            modifiers: &definition.modifiers,
            triggers: &definition.triggers,
        }
    });
    let effects = fight.creature(who).effects.iter().filter_map(|effect| {
        let (ability, lasting) = (effect.frame.origin.ability, rulebook.lasting(effect.frame.origin)?);
        Some(Holding { ability, lasting: Some(lasting), modifiers: &lasting.modifiers, triggers: &lasting.triggers })
    });
    own.chain(effects).collect()
}

fn asks_the_damage(part: Part) -> bool {
    matches!(part, Part::Amount(amount) if amount.stats().any(|stat| matches!(stat, Stat::Damage | Stat::HalfDamage | Stat::NonphysicalDamage)))
}

fn asks_the_hp(part: Part) -> bool {
    match part {
        Part::Amount(amount) => amount.stats().any(|stat| stat == Stat::TargetHp),
        Part::Predicate(Predicate::Bearer(state) | Predicate::Source(state) | Predicate::Target(state)) => {
            matches!(state, State::Wounded | State::Bloodied)
        }
        Part::Predicate(Predicate::Dropped) => true,
        Part::Step(step) => matches!(step.does, Does::Do(Verb::Kill | Verb::Drop)),
        Part::Modifier(modifier) => matches!(modifier.change, crate::language::Change::Absorb(_)),
        _ => false,
    }
}

/// Whether it would change damage by its amount, for which only an average stands in.
pub(super) fn goes_by_the_damage(trigger: &Trigger) -> bool {
    trigger.on == Window::BeforeDamage && Part::Trigger(trigger).has(asks_the_damage)
}

/// Turns off the abilities that would do so unasked. An offer can be declined by itself.
pub(super) fn turn_off(fight: &mut Fight) {
    for who in fight.everyone() {
        for Holding { ability, modifiers, triggers, .. } in holdings(fight, who) {
            if triggers.iter().any(|it| !it.is_offered() && goes_by_the_damage(it))
                || modifiers.iter().any(|it| Part::Modifier(it).has(asks_the_damage))
            {
                fight.change(who, |creature| creature.reminders.push(ability));
            }
        }
    }
}

/// All that could bear on the question and is not played, but for offers.
pub(super) fn of(Question { fight, round, target, .. }: &Question) -> Vec<LeftOut> {
    let mut found = Vec::new();
    let mut add = |ability, why, holds: bool| found.extend(holds.then_some(LeftOut { ability, why }));
    let depends = |part: Part| asks_the_damage(part) || asks_the_hp(part);
    for who in fight.everyone() {
        for Holding { ability, lasting, modifiers, triggers } in holdings(fight, who) {
            // The target's triggers count when something happens to it, and others' when they do something.
            let other_role = if who == *target { Role::Source } else { Role::Target };
            let triggers = triggers.iter().filter(|trigger| trigger.role != other_role);
            let listens = |windows: &[Window]| triggers.clone().any(|trigger| windows.contains(&trigger.on));
            let mut parts = modifiers.iter().map(Part::Modifier).chain(triggers.clone().map(Part::Trigger));
            add(ability, Omission::Damage, parts.any(|part| part.has(depends)));
            add(ability, Omission::Damage, listens(&[Window::Damaged, Window::Dropping]));
            add(ability, Omission::Turn, listens(&[Window::TurnStart, Window::TurnEnd]));
            let Some(lasting) = lasting else { continue };
            add(ability, Omission::Turn, lasting.repeats.is_some());
            let wears_off = lasting.ends_on_damage || lasting.until == Some(Until::Damaged) || lasting.form.is_some();
            add(ability, Omission::Damage, who == *target && wears_off);
            add(ability, Omission::Concentration, fight.rulebook.definition(ability).concentration);
        }
    }
    let mut used: Vec<_> = round.iter().map(|act| act.declared.ability).collect();
    used.sort();
    used.dedup();
    for ability in used {
        let definition = fight.rulebook.definition(ability);
        let acts_on_a_turn =
            |part: Part| matches!(part, Part::Trigger(it) if matches!(it.on, Window::TurnStart | Window::TurnEnd));
        add(ability, Omission::Damage, definition.has(depends));
        add(ability, Omission::Turn, definition.has(acts_on_a_turn));
        add(ability, Omission::Drain, definition.lastings().iter().any(|lasting| lasting.lowers.is_some()));
        add(ability, Omission::ByHand, definition.left_to_the_table().is_some());
    }
    found.sort();
    found.dedup();
    found
}
