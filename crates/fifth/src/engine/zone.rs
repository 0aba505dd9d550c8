//! What keeps an ability going once it has been used: a mark on its user, and one on each who is in its zone.

use super::{Driver, Engine, Frame, Target, Timer};
use crate::language::Zone;

impl<D: Driver> Engine<'_, '_, D> {
    pub(super) fn mark_user(&mut self, frame: &Frame) {
        if let Some(origin) = self.fight.rulebook.users_mark(frame.origin.ability) {
            self.apply(&Frame { origin, ..*frame }, &self.fight.event(frame, frame.caster));
        }
    }

    /// Those who come in later stay only for as long as the zone has left.
    pub(super) fn enter_zone(&mut self, zone: &Zone, frame: &Frame, targets: &[Target]) {
        let (rulebook, ability) = (self.fight.rulebook, frame.origin.ability);
        let held = self.fight.creature(frame.caster).concentration.filter(|_| frame.held).map(|held| held.timer);
        let left = held.or(self.fight.own_effect(frame.caster, ability).map(|own| own.timer));
        let whole =
            rulebook.definition(ability).rounds_at(frame.slot).map(|rounds| Timer::rounds(frame.caster, rounds));
        let origin = rulebook.origin_of(ability, &zone.inside);
        for target in targets {
            let inside = Frame { origin, bearer: target.who, ..*frame };
            self.apply_until(&inside, &self.fight.event(frame, target.who), left.unwrap_or(whole));
        }
    }
}
