//! What a creature does with its turn, and to whom.

use buckler_fifth::engine::{Declaration, Engine, Target, Who};
use buckler_fifth::language::Takes;

use super::repertoire::{Aim, Choice, Limit, Move, Repertoire, cures};
use super::value::{Outlook, USUAL_HIT};
use super::{Observer, Progress, Simulator};
use crate::games::fifth::Tactics;

/// Raising the fallen comes before anything else.
const RAISING: f32 = 10_000.0;
/// Other healing is for a part of the turn that has no better use.
const HEALING: f32 = 0.05;
/// How many times a spell that goes on is expected to be used.
const LASTING_USES: f32 = 2.0;
/// What a level of slot is worth, in HP, once the fight is all but won.
const THRIFT: f32 = 2.0;

impl<'l, O: Observer> Simulator<'l, O> {
    #[inline(always)]
    pub(super) fn act(&mut self, who: Who) {
        let all = self.lineup.repertoire(&self.fight, who);
        (self.has_spent_a_slot, self.policy.engaged) = (false, Default::default());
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

    /// A bonus action comes first, since it may help the action, unless it would take the turn's slot from a better one.
    #[inline(never)]
    fn open_with_bonus_action(&mut self, who: Who, all: &'l Repertoire) -> bool {
        if !self.fight.has_bonus_action(who) {
            return false;
        }
        let spends_a_slot = |choice: &Choice| all.moves[choice.moves[0]].price.slot.is_some();
        let Some((bonus, worth)) = self.best(who, all, &all.bonus_actions) else { return false };
        let is_better = |(action, its_worth)| spends_a_slot(action) && its_worth > worth;
        let waits = spends_a_slot(bonus) && self.best(who, all, &all.actions).is_some_and(is_better);
        if !waits {
            self.take_best(who, all, std::slice::from_ref(bonus));
        }
        !waits
    }

    #[inline(never)]
    fn take_best(&mut self, who: Who, all: &'l Repertoire, choices: &'l [Choice]) {
        if let Some((best, _)) = self.best(who, all, choices) {
            self.take(who, all, best, usize::MAX);
        }
    }

    #[inline(never)]
    fn take(&mut self, who: Who, all: &'l Repertoire, choice: &Choice, most_moves: usize) {
        if let Some(routine) = choice.routine.map(|place| &all.moves[place]) {
            if !self.can_use(who, routine) {
                return;
            }
            self.fight.pay(who, &routine.price);
            let ability = routine.frame.origin.ability;
            let declared = Declaration { by: who, ability, ..Declaration::default() };
            self.policy.observer.progress(&self.fight, Progress::Uses(&declared));
        }
        for &place in choice.moves.iter().take(most_moves) {
            self.make(who, &all.moves[place]);
        }
    }

    /// The choice that promises the most, or for legendary actions the most for their cost.
    #[inline(never)]
    fn best(&mut self, who: Who, all: &'l Repertoire, choices: &'l [Choice]) -> Option<(&'l Choice, f32)> {
        let usual = self.policy.pick_foe(&self.fight, who)?;
        let (mut best, mut most) = (None, 0.0);
        let foes_hp = self.hp_of(1 - self.team(who)) as f32;
        for choice in choices {
            let first = &all.moves[choice.routine.unwrap_or(choice.moves[0])];
            if self.can_use(who, first) {
                let moves = choice.moves.iter().map(|place| &all.moves[*place]).filter(|it| self.can_use(who, it));
                let worth = moves.map(|it| self.promise(who, it, usual)).sum::<f32>();
                let worth = thrifty(first, worth, foes_hp) / f32::from(first.price.legendary.max(1));
                if worth > most {
                    (best, most) = (Some(choice), worth);
                }
            }
        }
        best.map(|best| (best, most))
    }

    #[inline(always)]
    fn can_use(&self, who: Who, it: &Move) -> bool {
        it.is_at_will || self.can_spare(who, it)
    }

    fn can_spare(&self, who: Who, it: &Move) -> bool {
        let (fight, ability) = (&self.fight, it.frame.origin.ability);
        let is_allowed = match it.limit {
            Limit::None => true,
            Limit::NotConcentrating => fight.creature(who).concentration.is_none(),
            Limit::NotSustained => fight.sustains(who, ability).is_none(),
            Limit::Sustained | Limit::Refills => fight.sustains(who, ability) == Some(it.frame.slot),
            Limit::Once => !self.used_once.contains(&(who, ability)),
        };
        is_allowed && !(self.has_spent_a_slot && it.price.slot.is_some()) && fight.can_pay(who, &it.price)
    }

    /// What a move is worth now, if the foe that this team would attack is `usual`.
    fn promise(&self, who: Who, it: &Move, usual: Who) -> f32 {
        let aimed_at = if it.aim == Aim::Foes { usual } else { who };
        let value = self.lineup.value(&self.fight, who, it, aimed_at);
        let (mut total, mut count) = (0.0, 0);
        if it.aim == Aim::Foes && it.reach == 1 && value.target.harm > 0.0 {
            (total, count) = (self.gain(who, it, usual), 1);
        } else {
            for gain in self.candidates(who, it).iter().map(|other| self.gain(who, it, *other)).filter(|it| *it > 0.0) {
                let only_the_best = it.reach == 1;
                (total, count) = if only_the_best { (gain.max(total), 1) } else { (total + gain, count + 1) };
            }
        }
        let on_targets = total / count.max(1) as f32 * (self.room(who, it).min(count) * it.rays) as f32;
        let goes_on = !it.again && self.fight.rulebook.definition(it.frame.origin.ability).again.is_some();
        let uses = if goes_on && value.target.harm > 0.0 { LASTING_USES } else { 1.0 };
        on_targets * uses + self.benefit(it, who, value.user)
    }

    fn candidates(&self, who: Who, it: &Move) -> &'l [Who] {
        match it.aim {
            Aim::Foes => &self.lineup.teams[1 - self.team(who)],
            Aim::Friends => &self.lineup.teams[self.team(who)],
            Aim::User | Aim::Useless => &[],
        }
    }

    /// How many more it can catch.
    fn room(&self, who: Who, it: &Move) -> usize {
        let is_in_it = |other: &&Who| self.bears(**other, it) && self.fight.creature(**other).vitals.is_up();
        let taken =
            if it.limit == Limit::Refills { self.candidates(who, it).iter().filter(is_in_it).count() } else { 0 };
        it.reach.saturating_sub(taken)
    }

    /// What its user's team gains by using a move on someone.
    fn gain(&self, who: Who, it: &Move, target: Who) -> f32 {
        let mut outlook = self.lineup.value(&self.fight, who, it, target).target;
        // What is paid for and strikes once is wasted on a foe with less HP than it deals.
        if !it.is_at_will && it.rays == 1 && !it.again {
            let most = self.fight.creature(target).vitals.hp as f32 * if it.is_attack { USUAL_HIT } else { 1.0 };
            if it.aim == Aim::Foes && outlook.harm > most {
                outlook = Outlook { harm: most, ..Outlook::default() };
            }
        }
        match it.aim {
            Aim::Friends => self.benefit(it, target, outlook),
            _ if !self.fight.creature(target).vitals.is_up() => 0.0,
            _ if it.limit == Limit::Refills && self.bears(target, it) => 0.0,
            _ => -self.benefit(it, target, outlook),
        }
    }

    /// What an outlook is worth to a creature as it now stands.
    fn benefit(&self, it: &Move, who: Who, outlook: Outlook) -> f32 {
        let (creature, vitals) = (self.fight.creature(who), self.fight.creature(who).vitals);
        // The lowest slot that raises someone is the best, and the most of a pool.
        let price = f32::from(it.frame.slot) - it.frame.count as f32 / 100.0;
        let raising = RAISING - price - f32::from(it.takes == Takes::Action) * 10.0;
        match () {
            _ if creature.is_dead() => outlook.revival * raising / 2.0,
            _ if outlook.revival > 0.0 => 0.0,
            _ if !vitals.is_up() => f32::from(outlook.healing > 0.0) * raising,
            _ => {
                let missing = if vitals.hp * 2 < vitals.max_hp { vitals.max_hp - vitals.hp } else { 0 };
                let effects = if outlook.effects != 0.0 && self.would_change(who, it) { outlook.effects } else { 0.0 };
                HEALING * outlook.healing.min(missing as f32) + effects - outlook.harm
            }
        }
    }

    /// Whether a move's effects would be anything new to a creature.
    fn would_change(&self, who: Who, it: &Move) -> bool {
        let has = self.fight.conditions(who);
        let has_them_all = !it.conditions.is_empty() && has.union(it.conditions) == has;
        let is_only_temp_hp = || self.fight.rulebook.lasting(it.first_effect()).is_none();
        let has_temp_hp = self.fight.creature(who).vitals.temp_hp > 0 && is_only_temp_hp();
        let is_a_cure = cures(self.fight.rulebook.definition(it.frame.origin.ability));
        (self.fight.can_act(who) || is_a_cure) && !has_them_all && !has_temp_hp && !self.bears(who, it)
    }

    /// Whether a creature bears an effect of a move's ability. A mark on the fallen does not count.
    fn bears(&self, who: Who, it: &Move) -> bool {
        self.fight.creature(who).effects.iter().map(|effect| &effect.frame).any(|frame| {
            frame.origin.ability == it.frame.origin.ability
                && (frame.marked == Who::NOBODY || self.fight.creature(frame.marked).vitals.is_up())
        })
    }

    /// Makes a move, if it can be paid for and there is someone to aim it at.
    #[inline(always)]
    fn make(&mut self, who: Who, it: &Move) {
        if self.is_over() || !self.fight.can_act(who) || !self.can_use(who, it) || !self.aim(who, it) {
            return;
        }
        let ability = it.frame.origin.ability;
        if !it.is_at_will {
            self.fight.pay(who, &it.price);
            self.has_spent_a_slot |= it.price.slot.is_some();
            self.used_once.extend((it.limit == Limit::Once).then_some((who, ability)));
        }
        if it.takes == Takes::BonusAction {
            self.fight.spend_bonus_action(who);
        }
        let declared = Declaration { targets: &self.targets, ..it.declared_by(who) };
        self.policy.observer.progress(&self.fight, Progress::Uses(&declared));
        Engine::new(&mut self.fight, &mut self.policy).play(&declared);
    }

    /// Fills `targets`, and says whether the move is worth making.
    #[inline(always)]
    fn aim(&mut self, who: Who, it: &Move) -> bool {
        self.targets.clear();
        if it.aim == Aim::Foes && !it.is_selective && it.reach == 1 && it.is_attack {
            // Every ray starts at one foe, and the engine asks for another when that one falls.
            let Some(foe) = self.policy.pick_foe(&self.fight, who) else { return false };
            (0..it.rays as u16).for_each(|place| self.targets.push(Target { who: foe, place }));
            return true;
        }
        self.aim_by_value(who, it);
        it.aim == Aim::User || !self.targets.is_empty()
    }

    /// Damage goes by the team's tactics. Anything else goes where it gains the most, and then to the strongest.
    #[inline(never)]
    fn aim_by_value(&mut self, who: Who, it: &Move) {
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
            rays if it.is_attack => &mut ranked.first().into_iter().flat_map(move |it| std::iter::repeat_n(it.1, rays)),
            // Each foe gets as many darts as should bring it down.
            rays => &mut ranked.iter().flat_map(|it| std::iter::repeat_n(it.1, it.2.max(1))).cycle().take(rays),
        };
        self.targets.extend(chosen.zip(0..).map(|(who, place)| Target { who, place }));
        self.ranked = ranked;
    }

    #[inline(always)]
    fn team(&self, who: Who) -> usize {
        self.fight.creature(who).side.team()
    }
}

/// Nothing but raising the fallen is worth more than the foes have HP left, and near that the cheapest way is the best.
fn thrifty(it: &Move, worth: f32, foes_hp: f32) -> f32 {
    let price = THRIFT * f32::from(it.price.slot.unwrap_or(0)) + f32::from(it.price.pool.is_some());
    let as_a_last_resort = if it.takes == Takes::Action { 0.1 / (1.0 + price) } else { 0.0 };
    let most = (foes_hp - price).max(as_a_last_resort);
    if worth > RAISING / 4.0 || worth <= most { worth } else { most * (1.0 + worth / RAISING) }
}
