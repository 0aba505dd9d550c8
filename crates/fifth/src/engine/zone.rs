//! What keeps an ability going once it has been used: a mark on its user, and one on each who is in its zone.

use super::{Driver, Engine, Frame, Target, Timer};
use crate::language::{Strike, Zone};

impl<D: Driver> Engine<'_, '_, D> {
    pub(super) fn mark_user(&mut self, frame: &Frame) {
        if let Some(origin) = self.fight.rulebook.users_mark(frame.origin.ability) {
            self.apply(&Frame { origin, ..*frame }, &self.fight.event(frame, frame.caster));
        }
    }

    /// Those of a use's targets whom the zone strikes at once.
    pub(super) fn struck(&mut self, zone: &Zone, frame: &Frame, targets: &[Target], again: bool) -> Vec<Target> {
        let strikes = |when| zone.strikes.contains(&when);
        if !again {
            return if strikes(Strike::Appearing) { targets.to_vec() } else { Vec::new() };
        }
        let mut entering = targets.to_vec();
        if zone.moves && self.fight.acting.contains(&frame.caster) {
            // Naming one who is in it already is how the table says that they were forced in.
            let origin = self.fight.rulebook.origin_of(frame.origin.ability, &zone.inside);
            entering.retain(|it| self.fight.effect(&Frame { origin, bearer: it.who, ..*frame }).is_some());
        }
        match () {
            _ if strikes(Strike::Entering) => entering,
            _ if strikes(Strike::FirstEntering) => self.first_time_this_turn(&entering, frame),
            _ => Vec::new(),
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
