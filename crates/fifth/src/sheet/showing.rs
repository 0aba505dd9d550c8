//! An ability's figures in one user's hands, for a button to show.

use buckler_rules::d20::MonsterDamage;

use super::{Action, SaveEffect, Sheet};
use crate::engine::{Creature, Event, Fight, Frame, Rulebook, Scope, Side, Who};
use crate::language::{Amount, Definition, Does, Part, Step};

impl Sheet {
    /// The nearest short form of an ability that is used with this `slot`, or `again`. It is shown, and never played.
    pub fn showing(&self, definition: &Definition, slot: u8, again: bool) -> Action {
        let (mut rulebook, who) = (Rulebook::default(), Who(1));
        let (ability, profile) = (rulebook.keep(definition.clone()), rulebook.push_profile(self.figures(1).into()));
        let fight = Fight::new(&rulebook, [(who, Creature::new(Side::Hero, profile, 1))]);
        let (frame, event) = (Frame { slot, ..fight.frame(who, ability) }, Event::of(who));
        let shown = Shown { fight: &fight, scope: Scope::new(&frame, &event) };
        let count = |amount: &Option<Amount>| {
            amount.as_ref().map(|amount| fight.number(amount, shown.scope).clamp(1, 255) as u8)
        };
        let mut action = Action {
            name: definition.name.clone(),
            spell: definition.spell.is_some(),
            rays: count(&definition.rays).filter(|rays| *rays > 1),
            targets: count(&definition.targets),
            area: definition.area,
            concentration: definition.concentration,
            rounds: definition.rounds,
            slot: (definition.level() > 0).then_some(slot),
            takes: definition.takes,
            legendary: definition.legendary,
            routines: definition.routines.clone(),
            by_hand: definition.left_to_the_table(),
            ..Action::default()
        };
        action.marks = definition.zone.is_some() || definition.lastings().iter().any(|lasting| lasting.marks);
        shown.steps(definition.steps(again), &mut action);
        action
    }
}

impl Definition {
    /// Whether it would be played with a spellcasting figure that a sheet lacks.
    pub fn lacks_figures_on(&self, sheet: &Sheet) -> bool {
        self.has(|part| match part {
            Part::Step(Step { does: Does::Attack(attack), .. }) => {
                attack.bonus.is_none() && sheet.spell_attack().is_none()
            }
            Part::Step(Step { does: Does::Save(save), .. }) => save.dc.is_none() && sheet.spell_dc.is_none(),
            _ => false,
        })
    }
}

struct Shown<'a> {
    fight: &'a Fight<'a>,
    scope: Scope<'a>,
}

impl Shown<'_> {
    fn steps(&self, steps: &[Step], action: &mut Action) {
        let dice = |amount: &Amount| self.fight.formula(amount, self.scope).expr(MonsterDamage::Rolled);
        let profile = self.fight.profile(self.scope.frame.caster);
        for step in steps.iter().filter(|step| step.reaches_a_target()) {
            match &step.does {
                Does::Attack(attack) if action.bonus.is_none() => {
                    (action.bonus, action.ranged) = (Some(attack.bonus.unwrap_or(profile.spell_attack)), attack.ranged);
                    action.damage = attack.damage.as_ref().map(dice);
                    self.steps(&attack.then, action);
                }
                Does::Save(save) if action.save.is_none() => {
                    let dc = Some(save.dc.as_ref().map_or(profile.spell_dc, |dc| self.fight.number(dc, self.scope)));
                    let (damage, half, full) = (save.damage.as_ref().map(dice), save.half, save.full);
                    action.save = Some(SaveEffect { dc, damage, half, full, ..SaveEffect::new(save.ability) });
                    self.steps(&save.then, action);
                }
                Does::Damage(amount) if action.damage.is_none() => action.damage = Some(dice(amount)),
                Does::Heal(amount) if action.heal.is_none() => action.heal = Some(dice(amount)),
                Does::Apply(lasting) if !lasting.conditions.is_empty() => match &mut action.save {
                    Some(save) => {
                        (save.conditions, save.until, save.repeats) =
                            (lasting.conditions, lasting.until, lasting.repeats.is_some())
                    }
                    None => (action.conditions, action.until) = (lasting.conditions, lasting.until),
                },
                _ => action.marks = true,
            }
        }
    }
}
