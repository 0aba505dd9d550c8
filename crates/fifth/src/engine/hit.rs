//! The damage of an attack that has hit.

use buckler_rules::d20::{Damage, DamageType};

use super::{
    Attack, DiceFor, DiceNeed, Driver, Engine, Event, Fight, Formula, Frame, Reply, Response, Scope,
    modifiers::CHANGES_HITS,
};
use crate::language::{Amount, AttackStep, Change, Dice, Gives, Modifier, Selector, Window};

impl<'r> Fight<'r> {
    /// The dice of a hit, with all that modifiers and triggers add.
    pub fn hit_formula<'a>(
        &self,
        step: &'a AttackStep,
        frame: &Frame,
        event: &Event,
        response: &Response,
        extras: &'a [Dice],
    ) -> Formula<'a>
    where
        'r: 'a,
    {
        let mut formula = Formula::default();
        self.add_hit::<false>(&mut formula, step, frame, event, response, extras);
        formula
    }

    #[inline(always)]
    fn add_hit<'a, const QUIET: bool>(
        &self,
        formula: &mut Formula<'a>,
        step: &'a AttackStep,
        frame: &Frame,
        event: &Event,
        response: &Response,
        extras: &'a [Dice],
    ) where
        'r: 'a,
    {
        formula.critical = event.nature.critical;
        let Some(damage) = &step.damage else { return };
        if QUIET {
            damage.dice.iter().for_each(|dice| formula.add_dice(dice));
        } else if self.heard & CHANGES_HITS != 0 || response.get().is_some() {
            self.add_modified(formula, damage, Scope::new(frame, event), response);
        } else {
            self.add_amount(formula, damage, Scope::new(frame, event));
        }
        extras.iter().for_each(|dice| formula.add_dice(dice));
        if let Some(extra) = step.crit_damage.as_ref().filter(|_| !QUIET && formula.critical) {
            formula.add_undoubled(|formula| self.add_amount(formula, extra, Scope::new(frame, event)));
        }
    }

    fn add_modified<'a>(&self, formula: &mut Formula<'a>, mut damage: &'a Amount, scope: Scope, response: &Response)
    where
        'r: 'a,
    {
        let event = scope.event;
        self.each_own_modifier(event.source, Selector::Attack, event, |_, modifier| {
            if let Change::DamageInstead(other) = &modifier.change {
                damage = other;
            }
        });
        self.add_amount(formula, damage, scope);
        let mut add = |frame: &Frame, modifier: &'r Modifier| match &modifier.change {
            Change::Damage(more) => self.add_amount(formula, more, Scope::new(frame, event)),
            Change::CritDice(count) if formula.critical => {
                formula.add_first_die(self.number(count, Scope::new(frame, event)))
            }
            _ => {}
        };
        self.each_modifier(event.source, Selector::Attack, event, &mut add);
        self.each_modifier(event.target, Selector::Attacked, event, &mut add);
        self.each_granted(event, response, |frame, _, modifier| add(frame, modifier));
    }

    /// A hit's damage, with the type that a trigger has given it.
    #[cold]
    fn retyped(&self, mut damage: Damage, event: &Event, response: &Response) -> Damage {
        self.each_granted(event, response, |_, _, modifier| {
            if let Change::DamageType(new) = modifier.change {
                let add = |sum: Damage, (kind, amount): (DamageType, i32)| {
                    sum.and(if kind.is_physical() { new } else { kind }, amount.into())
                };
                damage = damage.parts().fold(Damage::NONE, add);
            }
        });
        damage
    }

    /// What a hit deals when its dice come to nothing.
    #[cold]
    fn least_damage(&self, step: &AttackStep, event: &Event) -> Damage {
        let mut least = 0;
        self.each_own_modifier(event.source, Selector::Attack, event, |_, modifier| {
            least |= i64::from(modifier.change == Change::Gives(Gives::DamagingHits));
        });
        let first = step.damage.iter().flat_map(Amount::all_dice).flat_map(Dice::parts).next();
        Damage::NONE.and(first.map_or(DamageType::Untyped, |part| part.kind), least)
    }
}

impl<'r, D: Driver> Engine<'_, 'r, D> {
    /// `None` if it was cancelled.
    #[inline(always)]
    pub(super) fn hit_damage<const QUIET: bool>(
        &mut self,
        attack: &mut Attack,
        step: &'r AttackStep,
        frame: &Frame,
    ) -> Result<Option<Damage>, D::Wait> {
        let Attack { event, response, extras, .. } = attack;
        while step.damage.is_some() {
            if !QUIET {
                self.resume_trigger(event, response)?;
            }
            let Some(offers) = self.offers_beside::<QUIET>(Window::DamageRoll, event, response, None)? else {
                continue;
            };
            let reply = {
                let mut formula = Formula::default();
                self.fight.add_hit::<QUIET>(&mut formula, step, frame, event, response, extras);
                let purpose = DiceFor::Hit { response, extras };
                self.driver.dice(
                    self.fight,
                    &DiceNeed { purpose, formula: &formula, by: event.source, event, offers: &offers },
                )?
            };
            match reply {
                Reply::Rolled(damage) if !QUIET && response.get().is_some() && damage.total() > 0 => {
                    return Ok(Some(self.fight.retyped(damage, event, response)));
                }
                Reply::Rolled(damage) if damage.total() > 0 => return Ok(Some(damage)),
                Reply::Rolled(_) if QUIET => return Ok(Some(Damage::NONE)),
                Reply::Rolled(_) => return Ok(Some(self.fight.least_damage(step, event))),
                Reply::Take(place) => self.fire(offers[place], event, response, false)?,
                Reply::Extra(dice) => extras.push(dice),
                Reply::Cancelled => return Ok(None),
            }
        }
        Ok(Some(Damage::NONE))
    }
}
