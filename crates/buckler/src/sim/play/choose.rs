//! What a creature does with its turn, and to whom.

use buckler_fifth::engine::{Declaration, Engine, Price, Target, Who};
use buckler_fifth::language::Takes;

use super::repertoire::{Aim, Choice, Limit, Move, Repertoire};
use super::value::USUAL_HIT;
use super::{Observer, Progress, Simulator};
use crate::games::fifth::Tactics;

impl<'l, O: Observer> Simulator<'l, O> {
    #[inline(always)]
    pub(super) fn act(&mut self, who: Who) {
        let all = self.lineup.repertoire(&self.fight, who);
        (self.has_spent_a_slot, self.policy.engaged) = (false, Default::default());
        if !self.fight.creature(who).effects.is_empty() && self.struggles(who, all) {
            return;
        }
        for choice in &all.free {
            self.take_best(who, all, std::slice::from_ref(choice));
        }
        let bonus_is_left = !all.bonus_actions.is_empty() && !self.open_with_bonus_action(who, all);
        let allowance = self.fight.allowance(who);
        let action = match &all.actions[..] {
            _ if !allowance.has_action => None,
            [only] if all.only_attacks => Some(only),
            actions => self.best(who, all, actions).map(|(best, _)| best),
        };
        if let Some(action) = action {
            self.take(who, all, action, if allowance.one_attack { 1 } else { usize::MAX });
        }
        for _ in 0..allowance.extra_attacks {
            self.take_best(who, all, &all.weapons);
        }
        if bonus_is_left && self.fight.has_bonus_action(who) {
            self.take_best(who, all, &all.bonus_actions);
        }
    }

    #[inline(never)]
    pub(super) fn take_legendary_action(&mut self, who: Who) {
        let all = self.lineup.repertoire(&self.fight, who);
        self.has_spent_a_slot = false;
        self.take_best(who, all, &all.legendary);
    }

    /// Spends the turn on getting free, if that promises more than any other action, and says whether it has.
    #[inline(never)]
    fn struggles(&mut self, who: Who, all: &'l Repertoire) -> bool {
        let Some((ability, (hold, _))) = self.lineup.escape.zip(self.fight.hold_on(who, who)) else { return false };
        let best = self.best(who, all, &all.actions).map_or(0.0, |(_, worth)| worth);
        let is_worth_it =
            self.fight.allowance(who).has_action && -self.lineup.effect(&self.fight, &hold) * USUAL_HIT > best;
        if is_worth_it {
            let declared = Declaration { by: who, ability, ..Declaration::default() };
            self.pay_and_play(&Price::default(), &declared);
        }
        is_worth_it
    }

    /// A bonus action comes first, since it may help the action, unless the turn's slot is better spent on the action.
    #[inline(never)]
    fn open_with_bonus_action(&mut self, who: Who, all: &'l Repertoire) -> bool {
        if !self.fight.has_bonus_action(who) {
            return false;
        }
        let Some((bonus, worth)) = self.best(who, all, &all.bonus_actions) else { return false };
        let spends_a_slot = |choice: &Choice| all.moves[choice.moves[0]].price.slot.is_some();
        let rival = spends_a_slot(bonus).then(|| self.best(who, all, &all.actions)).flatten();
        let waits = rival.filter(|(action, _)| spends_a_slot(action)).is_some_and(|(_, action)| {
            let [with_action, with_bonus] =
                [&all.bonus_actions, &all.actions].map(|it| self.most_with_no_slot(who, all, it));
            action + with_action > worth + with_bonus
        });
        if !waits {
            self.take(who, all, bonus, usize::MAX);
        }
        !waits
    }

    /// What the best of some choices would be worth, once the turn's slot is spent.
    fn most_with_no_slot(&mut self, who: Who, all: &'l Repertoire, choices: &'l [Choice]) -> f32 {
        let spent = std::mem::replace(&mut self.has_spent_a_slot, true);
        let most = self.best(who, all, choices).map_or(0.0, |(_, worth)| worth);
        self.has_spent_a_slot = spent;
        most
    }

    #[inline(never)]
    fn take_best(&mut self, who: Who, all: &'l Repertoire, choices: &'l [Choice]) {
        if let Some((best, _)) = self.best(who, all, choices) {
            self.take(who, all, best, usize::MAX);
        }
    }

    #[inline(always)]
    fn take(&mut self, who: Who, all: &'l Repertoire, choice: &Choice, most_moves: usize) {
        if let Some(routine) = choice.routine.map(|place| &all.moves[place]) {
            if !self.can_use(who, routine) {
                return;
            }
            self.fight.pay(who, &routine.price);
            self.report(Progress::Uses(&routine.declared_by(who)));
        }
        for &place in choice.moves.iter().take(most_moves) {
            self.make(who, &all.moves[place]);
        }
    }

    /// Makes a move, if it can be paid for and there is someone to aim it at.
    #[inline(always)]
    fn make(&mut self, who: Who, it: &Move) {
        if self.is_over() || !self.fight.can_act(who) || !self.can_use(who, it) {
            return;
        }
        if !it.goes_by_tactics {
            return self.make_by_value(who, it);
        }
        if let Some(foe) = self.policy.pick_foe(&self.fight, who) {
            self.make_on(&[foe.into()], who, it);
        }
    }

    #[inline(never)]
    fn make_by_value(&mut self, who: Who, it: &Move) {
        let mut targets = std::mem::take(&mut self.targets);
        self.aim(&mut targets, who, it);
        if it.aim == Aim::User || !targets.is_empty() {
            self.make_on(&targets, who, it);
        }
        self.targets = targets;
    }

    #[inline(always)]
    fn make_on(&mut self, targets: &[Target], who: Who, it: &Move) {
        if !it.is_at_will || it.takes == Takes::BonusAction {
            self.pay_for(who, it);
        }
        let declared = Declaration { targets, ..it.declared_by(who) };
        self.policy.observer.progress(&self.fight, Progress::Uses(&declared));
        Engine::new(&mut self.fight, &mut self.policy).play(&declared);
    }

    #[inline(never)]
    fn pay_for(&mut self, who: Who, it: &Move) {
        self.fight.pay(who, &it.price);
        self.has_spent_a_slot |= it.price.slot.is_some();
        self.used_once.extend((it.limit == Limit::Once).then_some((who, it.frame.origin.ability)));
        if it.takes == Takes::BonusAction {
            self.fight.spend_bonus_action(who);
        }
    }

    /// Damage goes by the team's tactics. Anything else goes where it gains the most, and then to the strongest.
    fn aim(&mut self, targets: &mut Vec<Target>, who: Who, it: &Move) {
        let mut ranked = std::mem::take(&mut self.ranked);
        ranked.clear();
        let team = if it.aim == Aim::Foes { 1 - self.team(who) } else { self.team(who) };
        for place in 0..self.candidates(who, it).len() {
            let lot = self.policy.lots[team][place];
            let other = lot.who();
            let (gain, vitals) = (self.gain(who, it, other), self.fight.creature(other).vitals);
            let harm = self.lineup.value(&self.fight, who, it, other).target.harm;
            let only_marks = it.aim == Aim::Foes && !it.is_selective && gain == 0.0 && it.limit != Limit::Refills;
            let rank = match it.aim {
                Aim::Foes if harm > 0.0 && gain > 0.0 || only_marks && vitals.is_up() => {
                    (0, self.policy.rank(&self.fight, who, lot, self.lineup.tactics[self.team(who)]))
                }
                _ if gain > 0.0 => (!gain.to_bits(), self.policy.rank(&self.fight, who, lot, Tactics::Spread)),
                _ => continue,
            };
            ranked.push((rank, other, (vitals.hp as f32 / harm).ceil() as usize));
        }
        ranked.sort_unstable();
        let chosen: &mut dyn Iterator<Item = Who> = match it.rays {
            1 => &mut ranked.iter().map(|(_, other, _)| *other).take(self.room(who, it)),
            // Every ray starts at one foe, and the engine asks for another when that one falls.
            rays if it.is_attack => &mut ranked.first().into_iter().flat_map(move |it| std::iter::repeat_n(it.1, rays)),
            // Each foe gets as many darts as should bring it down.
            rays => &mut ranked.iter().flat_map(|it| std::iter::repeat_n(it.1, it.2.max(1))).cycle().take(rays),
        };
        targets.clear();
        targets.extend(chosen.zip(0..).map(|(who, place)| Target { who, place }));
        self.ranked = ranked;
    }

    #[inline(always)]
    pub(super) fn team(&self, who: Who) -> usize {
        self.fight.creature(who).side.team()
    }
}
