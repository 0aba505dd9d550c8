//! Ending the spells on a creature.

use super::{Cause, Circumstances, D20, Driver, Effect, Engine, Fight, Frame, Poll, Response, Target, Test};

/// With a spell's level added, the DC to end it with a lower slot.
const BASE_DC: i32 = 10;

impl Fight<'_> {
    /// What a spell has left behind, such as being prone, is no spell.
    fn spells_on(&self, targets: &[Target]) -> impl Iterator<Item = Frame> {
        let is_a_spell = |Effect { frame, timer, .. }: &&Effect| {
            let definition = self.rulebook.definition(frame.origin.ability);
            let outlasts_it = self.rulebook.lasting(frame.origin).is_some_and(|it| it.until.is_some());
            definition.spell.is_some()
                && !definition.undispellable
                && (frame.held || timer.is_some() || definition.rounds.is_some() && !outlasts_it)
        };
        targets.iter().flat_map(|target| &self.creature(target.who).effects).filter(is_a_spell).map(|it| it.frame)
    }
}

impl<D: Driver> Engine<'_, '_, D> {
    /// Leaves its roll in `kept` while it waits, and counts in `failures` the spells that have withstood it.
    pub(super) fn dispel(
        &mut self,
        kept: &mut Option<(D20, Response)>,
        failures: &mut i32,
        frame: &Frame,
        targets: &[Target],
    ) -> Poll<D> {
        loop {
            let Some(spell) = self.fight.spells_on(targets).nth(*failures as usize) else { return Ok(()) };
            if spell.slot <= frame.slot || self.overcomes(kept, frame, &spell)? {
                self.lift(spell.bearer, true, |Effect { frame: it, .. }| {
                    (it.origin.ability, it.caster) == (spell.origin.ability, spell.caster)
                });
            } else {
                *failures += 1;
            }
            *kept = None;
        }
    }

    fn overcomes(&mut self, kept: &mut Option<(D20, Response)>, frame: &Frame, spell: &Frame) -> Result<bool, D::Wait> {
        let bonus = self.fight.profile(frame.caster).spell_modifier;
        let test = Test::Check { bonus, dc: BASE_DC + i32::from(spell.slot) };
        let (d20, answers) =
            kept.get_or_insert_with(|| (D20::new(test, Circumstances::default()), Response::default()));
        let mut event = self.fight.event(frame, frame.caster);
        let cause = Cause::Effect(spell.origin, spell.caster);
        let verdict = self.under(cause, |engine| engine.d20(d20, &mut event, answers))?;
        Ok(verdict.is_some_and(|verdict| verdict.outcome.roller_succeeds()))
    }
}
