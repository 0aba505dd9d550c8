//! One combatant's turn, from its start to its end.

use buckler_rules::d20::{Condition, Life};

use super::{Bout, Note, Witness};
use crate::games::fifth::{Moment, Refill, Takes};
use crate::sim::plan::{Choice, Kit, Move};

impl<'p, W: Witness<'p>> Bout<'p, W> {
    /// `started` says that the table has already played the start of this turn.
    #[inline]
    pub(super) fn turn(&mut self, who: usize, started: bool) {
        if !started && !self.field.marks.is_empty() {
            self.count_down(who);
        }
        // The dead take no turn, but what is timed by their turns still runs out.
        if self.life(who) == Life::Dead {
            return self.expire(who, Moment::End);
        }
        self.note(Note::Turn(who));
        let kit = self.plan.kit(who);
        if !started {
            self.start_turn(who, kit);
        }
        if self.field.standings[who].can_act {
            self.act(who, kit);
        }
        for &legend in self.plan.legends.iter().filter(|legend| **legend != who) {
            self.take_legendary_action(legend);
        }
        if self.field.marks.is_empty() {
            self.note(Note::TurnEnds);
        } else if !self.is_over() {
            self.end_turn(who);
        }
    }

    #[inline]
    fn start_turn(&mut self, who: usize, kit: &'p Kit) {
        self.field.standings[who].reaction_used = false;
        for &place in &kit.refills {
            let pool = &kit.pools[place];
            let back = match pool.refill {
                Refill::Recharge(needed) if self.left(who, place) < pool.most => {
                    let back = self.cup.die(6) >= needed.into();
                    self.note(Note::Recharge { who, name: &pool.name, back });
                    back
                }
                _ => true,
            };
            if back {
                self.field.pools[self.plan.fighters[who].pools + place] = pool.most;
            }
        }
        let vitals = &mut self.field.standings[who].vitals;
        if vitals.life == Life::Dying {
            self.death_save(who);
        } else if kit.regenerates && vitals.is_up() && vitals.hp < vitals.max_hp {
            let (amount, now) = (vitals.heal(kit.sheet.regeneration as i32), *vitals);
            self.note(Note::Regenerates { who, amount, now });
        }
    }

    /// Raises the fallen first. Then it takes its best action and bonus action, or failing those heals the wounded.
    #[inline]
    fn act(&mut self, who: usize, kit: &'p Kit) {
        (self.riders_used, self.slot_used) = (0, false);
        if self.field.standings[who].stance.conditions.contains(Condition::Prone) {
            self.lift(true, |mark| mark.bearer == who && mark.name == Condition::Prone.name());
        }
        for &aura in &kit.auras {
            self.perform(who, kit, aura);
        }
        let taken = if kit.heals.is_empty() { None } else { self.heal(who, kit, None) };
        for (part, choices) in [(Takes::Action, &kit.actions), (Takes::BonusAction, &kit.bonus_actions)] {
            if taken != Some(part) && !self.take_best(who, kit, choices) && !kit.heals.is_empty() {
                self.heal(who, kit, Some(part));
            }
        }
    }

    /// Kept apart from the common turn, which inlines all that it calls.
    #[inline(never)]
    fn take_legendary_action(&mut self, legend: usize) {
        (self.riders_used, self.slot_used) = (0, false);
        self.take_best(legend, self.plan.kit(legend), &self.plan.kit(legend).legendary);
    }

    /// Says whether there was anything worth doing.
    #[inline(always)]
    fn take_best(&mut self, who: usize, kit: &'p Kit, choices: &'p [Choice]) -> bool {
        let choice = match choices {
            [] => return false,
            [only] => only,
            _ => match self.best(who, kit, choices) {
                Some(best) => best,
                None => return false,
            },
        };
        let mut did_any = false;
        for &step in choice {
            let did = self.perform(who, kit, step);
            if !did && step == choice[0] {
                break;
            }
            did_any |= did;
        }
        did_any
    }

    /// Makes a move, if it can be paid for and there is someone to aim it at.
    #[inline(always)]
    fn perform(&mut self, who: usize, kit: &'p Kit, place: usize) -> bool {
        let it = &kit.moves[place];
        if self.is_over() || !self.can_use(who, it) {
            return false;
        }
        if it.action.bonus.is_none() {
            return self.blast(who, it);
        }
        let Some(first) = self.pick(who, it) else { return false };
        self.begin(who, it);
        let (mut target, mut rays) = (Some(first), it.action.rays.unwrap_or(1));
        while let Some(at) = target {
            self.strike(who, at, it);
            rays = rays.saturating_sub(1);
            target = if rays > 0 { self.pick(who, it) } else { None };
        }
        true
    }

    #[inline(always)]
    pub(super) fn can_use(&self, who: usize, it: &Move) -> bool {
        let standing = &self.field.standings[who];
        let spell_allowed = || match () {
            _ if it.again => self.sustains(who, it),
            _ if it.action.concentration => !standing.stance.conditions.contains(Condition::Concentrating),
            _ => !(it.lasts && self.bears(who, &it.action.name)),
        };
        standing.can_act
            && it.costs.iter().all(|cost| self.left(who, cost.pool) >= cost.uses)
            && !(self.slot_used && it.action.slot.is_some())
            && spell_allowed()
    }

    /// Pays for a move.
    #[inline(always)]
    pub(super) fn begin(&mut self, who: usize, it: &'p Move) {
        self.note(Note::Uses { who, what: it });
        it.costs.iter().for_each(|cost| self.spend(who, *cost));
        self.slot_used |= it.action.slot.is_some();
        if (it.action.concentration || it.lasts) && !it.again {
            self.sustain(who, it);
        }
    }
}
