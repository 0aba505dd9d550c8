//! What a rest gives back. [`Engine::let_time_pass`] comes first.

use buckler_rules::d20::Life;

use super::{Driver, Engine, Who, modifiers::window_bit};
use crate::language::{Gives, Refill, Until, Window};

impl<D: Driver> Engine<'_, '_, D> {
    /// Says whether the creature gained by it.
    pub fn rest(&mut self, who: Who, long: bool) -> bool {
        if self.fight.creature(who).vitals.life == Life::Dying {
            self.fight.change(who, |creature| creature.vitals.settle(Life::Stable));
        }
        let gains = !self.fight.is_given(who, if long { Gives::NoLongRest } else { Gives::NoShortRest });
        if gains {
            // What the ends of its effects set off has passed too.
            let earlier = self.fight.follow_ups.len();
            self.recover(who, long);
            self.fight.follow_ups.truncate(earlier);
        }
        if long {
            let mut listeners = Vec::new();
            self.fight.each_holding(who, window_bit(Window::LongRest), |frame, _| listeners.push(*frame));
            listeners.iter().for_each(|frame| self.follow_up(frame, Window::LongRest));
        }
        gains
    }

    fn recover(&mut self, who: Who, long: bool) {
        let rulebook = self.fight.rulebook;
        let ends = |until| until == Until::ShortRest || long && until == Until::LongRest;
        self.lift(who, false, |effect| rulebook.lasting(effect.frame.origin).and_then(|it| it.until).is_some_and(ends));
        if long {
            self.end_concentration(who);
            if self.fight.creature(who).exhaustion > 0 {
                self.exhaust(who, -1);
            }
        }
        let pools = &self.fight.profile(who).pools;
        self.fight.change(who, |creature| {
            for (place, pool) in pools.iter().enumerate().filter(|(_, pool)| long || pool.refill != Refill::LongRest) {
                let is_partial = !long && pool.refill == Refill::OneEachShortRest;
                creature.set_spent(place, if is_partial { creature.spent(place).saturating_sub(1) } else { 0 });
            }
            if long {
                creature.vitals.set_hp(creature.vitals.max_hp);
                creature.vitals.temp_hp = 0;
            }
        });
    }
}
