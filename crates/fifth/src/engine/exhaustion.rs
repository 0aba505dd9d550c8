//! The one condition that has levels.

use super::{Driver, Effect, Engine, Frame, Origin, Who};
use crate::language::Gives;

const DEADLY: u8 = 6;

impl<D: Driver> Engine<'_, '_, D> {
    /// Adds levels, or takes them away.
    pub(super) fn exhaust(&mut self, who: Who, levels: i8) {
        self.set_exhaustion(who, self.fight.creature(who).exhaustion.saturating_add_signed(levels));
    }

    pub fn set_exhaustion(&mut self, who: Who, level: u8) {
        self.fight.change(who, |creature| creature.exhaustion = level.min(DEADLY));
        if level >= DEADLY {
            return self.kill(who);
        }
        // What is taken off the maximum is kept as an effect, so that it comes back as any other loss does.
        let frame = Frame { origin: Origin::from(self.fight.rulebook.exhaustion()), bearer: who, ..Frame::default() };
        if !self.fight.is_given(who, Gives::HalvedMaxHp) {
            self.lift(who, false, |effect| effect.frame == frame);
        } else if self.fight.effect(&frame).is_none() {
            self.fight.change(who, |creature| {
                let vitals = creature.own_vitals();
                let was = vitals.max_hp;
                vitals.set_max_hp(was / 2);
                let max_hp_change = vitals.max_hp - was;
                creature.effects.push(Effect { frame, max_hp_change, ..Effect::default() });
            });
        }
    }
}
