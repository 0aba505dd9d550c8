//! What each choice is worth as the fight now stands, and which is the best.

use buckler_fifth::engine::Who;
use buckler_fifth::language::Takes;

use super::repertoire::{Aim, Choice, Limit, Move, Repertoire, cures};
use super::value::{Outlook, Pace, USUAL_HIT, Value};
use super::{Observer, Simulator};

/// Raising one who is about to die comes before anything else.
const RAISING: f32 = 10_000.0;
/// How many rounds' damage someone who is raised is expected to deal.
const RAISED_ROUNDS: f32 = 1.5;
/// A buff is worth little in a fight with no more rounds left than the first, and all it can be from the second on.
const SHORT_FIGHT: f32 = 1.4;
const LONG_FIGHT: f32 = 3.4;
/// What a point of healing is worth beside one of damage.
const HEALING: f32 = 0.7;
/// How many times a spell that goes on is expected to be used.
pub const LASTING_USES: f32 = 2.0;
/// What a level of slot is worth, in HP, once the fight is all but won.
const THRIFT: f32 = 2.0;

impl<'l, O: Observer> Simulator<'l, O> {
    /// The choice that promises the most, or for legendary actions the most for their cost.
    #[inline(never)]
    pub(super) fn best(&mut self, who: Who, all: &'l Repertoire, choices: &'l [Choice]) -> Option<(&'l Choice, f32)> {
        let usual = self.policy.pick_foe(&self.fight, who)?;
        let (mut best, mut most) = (None, 0.0);
        let team = self.team(who);
        let foes_hp = self.hp_of(1 - team) as f32;
        let rounds_left = foes_hp / self.lineup.deals[team];
        self.horizon = ((rounds_left - SHORT_FIGHT) / (LONG_FIGHT - SHORT_FIGHT)).clamp(0.1, 1.0);
        let needs_healing = || self.lineup.teams[team].iter().any(|it| self.needs_healing(*it));
        for choice in choices {
            // They come with the highest ceiling first.
            if choice.ceiling <= most && !(choice.heals && needs_healing()) {
                continue;
            }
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
    pub(super) fn can_use(&self, who: Who, it: &Move) -> bool {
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
        // What is used on friends is worth what it gains them.
        let value =
            if it.aim == Aim::Friends { Value::default() } else { self.lineup.value(&self.fight, who, it, aimed_at) };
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
        let uses = if it.goes_on && value.target.harm > 0.0 { 1.0 + (LASTING_USES - 1.0) * self.horizon } else { 1.0 };
        on_targets * uses + self.benefit(it, who, value.user)
    }

    pub(super) fn candidates(&self, who: Who, it: &Move) -> &'l [Who] {
        match it.aim {
            Aim::Foes => &self.lineup.teams[1 - self.team(who)],
            Aim::Friends => &self.lineup.teams[self.team(who)],
            Aim::User | Aim::Useless => &[],
        }
    }

    fn needs_healing(&self, who: Who) -> bool {
        let vitals = &self.fight.creature(who).vitals;
        vitals.hp * 2 < vitals.max_hp
    }

    /// How many more it can catch.
    pub(super) fn room(&self, who: Who, it: &Move) -> usize {
        let is_in_it = |other: &&Who| self.bears(**other, it) && self.fight.creature(**other).vitals.is_up();
        let taken =
            if it.limit == Limit::Refills { self.candidates(who, it).iter().filter(is_in_it).count() } else { 0 };
        it.reach.saturating_sub(taken)
    }

    /// What its user's team gains by using a move on someone.
    pub(super) fn gain(&self, who: Who, it: &Move, target: Who) -> f32 {
        if it.aim == Aim::Friends && it.heals && it.is_conditional && !self.needs_healing(target) {
            return 0.0;
        }
        // A boon for one is given away.
        if target == who && it.reach == 1 && self.fight.rulebook.definition(it.frame.origin.ability).boon {
            return 0.0;
        }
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
        // Whoever is back on their feet deals damage again, and draws a blow.
        let raising = || {
            let Pace { deals, takes, .. } = self.lineup.pace(&self.fight, who);
            let worth = if vitals.failures >= 2 { RAISING } else { RAISED_ROUNDS * deals + takes };
            worth.max(1.0) * (1.0 - price / 100.0)
        };
        match () {
            _ if creature.is_dead() && outlook.revival > 0.0 => outlook.revival * raising(),
            _ if creature.is_dead() || outlook.revival > 0.0 => 0.0,
            _ if !vitals.is_up() && outlook.healing > 0.0 => raising(),
            _ if !vitals.is_up() => 0.0,
            _ => {
                let missing = if self.needs_healing(who) || it.reach > 1 { vitals.max_hp - vitals.hp } else { 0 };
                let effects = if outlook.effects != 0.0 && self.would_change(who, it) { outlook.effects } else { 0.0 };
                HEALING * outlook.healing.min(missing as f32) + effects * self.horizon - outlook.harm
            }
        }
    }

    /// Whether a move's effects would be anything new to a creature.
    fn would_change(&self, who: Who, it: &Move) -> bool {
        let has = self.fight.conditions(who);
        let has_them_all = !it.conditions.is_empty() && has.union(it.conditions) == has;
        let is_only_temp_hp = || self.fight.rulebook.lasting(it.first_effect()).is_none();
        let has_temp_hp = self.fight.creature(who).vitals.temp_hp > 0 && is_only_temp_hp();
        let is_a_cure = || cures(self.fight.rulebook.definition(it.frame.origin.ability));
        (self.fight.can_act(who) || is_a_cure()) && !has_them_all && !has_temp_hp && !self.bears(who, it)
    }

    /// Whether a creature bears an effect of a move's ability. A mark on the fallen does not count.
    fn bears(&self, who: Who, it: &Move) -> bool {
        self.fight.creature(who).effects.iter().map(|effect| &effect.frame).any(|frame| {
            frame.origin.ability == it.frame.origin.ability
                && (frame.marked == Who::NOBODY || self.fight.creature(frame.marked).vitals.is_up())
        })
    }
}

/// Nothing but saving a life is worth more than the foes have HP left, and near that the cheapest way is the best.
fn thrifty(it: &Move, worth: f32, foes_hp: f32) -> f32 {
    let price = THRIFT * f32::from(it.price.slot.unwrap_or(0)) + f32::from(it.price.pool.is_some());
    let as_a_last_resort = if it.takes == Takes::Action { 0.1 / (1.0 + price) } else { 0.0 };
    let most = (foes_hp - price).max(as_a_last_resort);
    if worth > RAISING / 4.0 || worth <= most { worth } else { most * (1.0 + worth / RAISING) }
}
