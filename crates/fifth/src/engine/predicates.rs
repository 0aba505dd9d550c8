//! Whether an `if` holds.

use buckler_rules::d20::Source;

use super::{Fight, Scope, Who};
use crate::language::{Predicate, State, same_name};

impl Fight<'_> {
    #[inline]
    pub fn all_hold(&self, predicates: &[Predicate], scope: Scope) -> bool {
        predicates.iter().all(|predicate| self.holds(predicate, scope))
    }

    fn holds(&self, predicate: &Predicate, scope: Scope) -> bool {
        let Scope { frame, event, target } = scope;
        let nature = &event.nature;
        match predicate {
            Predicate::Attack => nature.attack,
            Predicate::Melee => nature.attack && !nature.ranged,
            Predicate::Ranged => nature.attack && nature.ranged,
            Predicate::Weapon => nature.attack && !nature.spell,
            Predicate::Spell => nature.spell,
            Predicate::Magical => nature.material == Source::Magical,
            Predicate::Physical => nature.physical,
            Predicate::Critical => nature.critical,
            Predicate::Within5ft => nature.within_5ft,
            Predicate::Advantage => nature.advantage,
            Predicate::Concentration => nature.concentration,
            Predicate::HitDecoy => nature.hit_decoy,
            Predicate::Marked => frame.marked == Who::NOBODY || frame.marked == target,
            Predicate::ByCaster => event.source == frame.caster,
            Predicate::ByFoe => {
                !self.creature(event.source).is_nobody() && !self.are_friends(frame.bearer, event.source)
            }
            Predicate::HasAlly => {
                let bearer = self.creature(frame.bearer);
                self.up(bearer.side.team()) > u16::from(bearer.vitals.is_up())
            }
            Predicate::Fact => self.fact(frame.bearer, frame.origin.ability),
            Predicate::Save(abilities) => event.save.is_some_and(|ability| abilities.contains(ability)),
            Predicate::Deals(types) => types.iter().any(|kind| event.types.contains(kind)),
            Predicate::From(id) => same_name(self.rulebook.id(event.origin.ability), id),
            Predicate::Option(option) => {
                let options = &self.rulebook.definition(frame.origin.ability).options;
                options.get(usize::from(frame.option)).is_some_and(|picked| same_name(picked, option))
            }
            Predicate::Sees(whom) => self.sees(frame.bearer, scope.who(*whom)),
            Predicate::SeenBy(whom) => self.sees(scope.who(*whom), frame.bearer),
            Predicate::Bearer(state) => self.is(frame.bearer, state, frame.caster),
            Predicate::Source(state) => self.is(event.source, state, frame.caster),
            Predicate::Target(state) => self.is(target, state, frame.caster),
            Predicate::AtLeast(pair) => self.number(&pair[0], scope) >= self.number(&pair[1], scope),
            Predicate::Equal(pair) => self.number(&pair[0], scope) == self.number(&pair[1], scope),
            Predicate::Not(other) => !self.holds(other, scope),
            Predicate::Any(others) => others.iter().any(|other| self.holds(other, scope)),
        }
    }

    fn is(&self, who: Who, state: &State, caster: Who) -> bool {
        let creature = self.creature(who);
        match state {
            State::Wounded => creature.vitals.hp < creature.vitals.max_hp,
            State::Bloodied => creature.vitals.hp <= creature.vitals.max_hp / 2,
            State::Down => !creature.vitals.is_up(),
            State::Is(condition) => self.conditions(who).contains(*condition),
            State::Type(types) => types.iter().any(|kind| same_name(kind, &self.profile(who).creature_type)),
            State::Bears(name) => {
                let mut theirs = creature.effects.iter().filter(|effect| effect.frame.caster == caster);
                theirs.any(|effect| same_name(self.rulebook.name(effect.frame.origin), name))
            }
        }
    }
}
