//! One party through several fights: what it carries from each to the next, and what it keeps back.

use buckler_fifth::engine::{Declaration, Fight, Price, Timer, Who};
use buckler_fifth::language::Refill;
use buckler_rules::d20::Life;

use super::repertoire::{Aim, Move};
use super::{Ending, Lineup, MONSTERS, Observer, Outcome, PARTY, Progress, Record, Simulator};

/// The rounds that pass between two fights with no rest, as at the table.
const A_BREATHER: u32 = 10;
/// More than any hero has Hit Dice, and an end to healing that costs nothing.
const MOST_HEALINGS: usize = 30;
/// No rest gives back a higher slot than this.
const HIGHEST_RECOVERED: u8 = 5;

/// Fights in which the party has the same numbers, and no one else has. A lone fight is a day too.
pub struct Day<'l, O = ()> {
    pub fights: Vec<Simulator<'l, O>>,
    /// Of the fights that the last day reached.
    pub endings: Vec<Ending>,
    /// For each fight: the later fights' share of the monsters' HP that are still to be faced.
    still_to_come: Vec<f32>,
    rests: bool,
}

/// What the party does not mean to spend in this fight. It counts as spent, so that no choice need know of it.
#[derive(Default)]
pub(super) struct Reserve {
    /// Whose pool, its place, and how much of it.
    pub kept: Vec<(Who, usize, u8)>,
    /// The party's HP as the fight began.
    hp: i64,
}

impl<'l, O: Observer> Day<'l, O> {
    pub fn new(fights: Vec<Simulator<'l, O>>, rests: bool) -> Self {
        let hp: Vec<_> = fights.iter().map(|it| it.hp_of(MONSTERS) as f32).collect();
        let still_to_come = (0..hp.len()).map(|place| 1.0 - hp[place] / hp[place..].iter().sum::<f32>()).collect();
        Self { fights, endings: Vec::new(), still_to_come, rests }
    }

    /// Plays the day with this number, as far as the first fight that is not won.
    pub fn play(&mut self, seed: u64, number: u64) -> Ending {
        self.endings.clear();
        for place in 0..self.fights.len() {
            let (earlier, rest) = self.fights.split_at_mut(place);
            let now = &mut rest[0];
            now.begin(seed.wrapping_add((place as u64) << 40), number);
            if let Some(last) = earlier.last() {
                now.carry_on(&last.fight, self.rests);
            }
            now.keep_back(self.still_to_come[place], self.rests);
            let ending = now.fight_it_out();
            now.give_back();
            self.endings.push(ending);
            if ending.outcome != Outcome::Win {
                break;
            }
        }
        Ending { rounds: self.endings.iter().map(|it| it.rounds).sum(), ..self.endings[self.endings.len() - 1] }
    }

    /// What befell someone in one of the day's fights, and whether it killed them.
    pub fn fate_in(&self, place: usize, who: Who) -> (Record, bool) {
        let is_dead = |fight: &Fight| fight.creature(who).is_dead() && !fight.creature(who).is_nobody();
        let now = &self.fights[place];
        let was_dead = is_dead(place.checked_sub(1).map_or(&now.opening, |last| &self.fights[last].fight));
        (now.policy.records.get(usize::from(who.0)).copied().unwrap_or_default(), is_dead(&now.fight) && !was_dead)
    }

    /// Likewise, in all that were reached.
    pub fn fate(&self, who: Who) -> (Record, bool) {
        let fates = (0..self.endings.len()).map(|place| self.fate_in(place, who));
        fates.fold(Default::default(), |(all, died): (Record, bool), (one, dies)| {
            let (dealt, taken) = (all.dealt + one.dealt, all.taken + one.taken);
            (Record { dropped: all.dropped | one.dropped, dealt, taken }, died | dies)
        })
    }
}

impl<'l, O: Observer> Simulator<'l, O> {
    pub(super) fn hp_of(&self, team: usize) -> i64 {
        self.lineup.teams[team].iter().map(|who| i64::from(self.fight.creature(*who).vitals.hp)).sum()
    }

    /// Takes the party as another fight left it, and plays the time between.
    fn carry_on(&mut self, last: &Fight, rests: bool) {
        let lineup: &Lineup = self.lineup;
        let party = || lineup.teams[PARTY].iter().copied();
        for who in party().filter(|who| !last.creature(*who).is_nobody()) {
            self.fight.change(who, |creature| {
                creature.clone_from(last.creature(who));
                if creature.vitals.life == Life::Dying {
                    creature.vitals.settle(Life::Stable);
                }
            });
        }
        self.report(Progress::Between { rests });
        self.engine().let_time_pass(A_BREATHER);
        if rests {
            self.patch_up(|fight, healer, it, _| refill_of(fight, healer, it) == Some(Refill::ShortRest));
            self.engine().let_time_pass(Timer::SHORT_REST);
            for who in party() {
                if self.fight.creature(who).vitals.life == Life::Stable {
                    self.fight.change(who, |creature| creature.vitals.heal(1));
                }
                self.engine().rest(who, false);
                self.recover_slots(who);
            }
            self.patch_up(|_, _, it, _| it.is_for_rests);
        }
        self.patch_up(|fight, _, it, patient| {
            let vitals = fight.creature(patient).vitals;
            !it.is_for_rests && (!vitals.is_up() || vitals.hp * 2 < vitals.max_hp && it.frame.slot <= 1)
        });
        self.policy.records.fill(Record::default());
    }

    /// Heals everyone with the cheapest of the moves that are allowed, for as long as most of it would do good.
    fn patch_up(&mut self, allows: impl Fn(&Fight, Who, &Move, Who) -> bool) {
        let (lineup, party) = (self.lineup, &self.lineup.teams[PARTY]);
        let mut patients = party.clone();
        patients.sort_by_key(|who| self.fight.creature(*who).vitals.hp);
        for patient in patients {
            for _ in 0..MOST_HEALINGS {
                let (fight, vitals) = (&self.fight, self.fight.creature(patient).vitals);
                let healing = |healer: Who, it: &Move| match it.aim {
                    Aim::Friends => lineup.value(fight, healer, it, patient).target.healing,
                    Aim::User if healer == patient => lineup.value(fight, healer, it, patient).user.healing,
                    _ => 0.0,
                };
                let is_wanted = |healing: f32| healing > 0.0 && healing * 0.75 <= (vitals.max_hp - vitals.hp) as f32;
                let healers = party.iter().copied().filter(|who| fight.can_act(*who) && vitals.life != Life::Dead);
                let ways = healers.flat_map(|who| lineup.repertoire(fight, who).moves.iter().map(move |it| (who, it)));
                let ways = ways.filter(|(who, it)| !it.again && is_wanted(healing(*who, it)));
                let ways = ways.filter(|(who, it)| fight.can_pay(*who, &it.price) && allows(fight, *who, it, patient));
                let cheapest = ways.min_by_key(|(who, it)| (it.frame.slot, !healing(*who, it).to_bits()));
                let Some((by, it)) = cheapest else { break };
                self.pay_and_play(&it.price, &Declaration { targets: &[patient.into()], ..it.declared_by(by) });
            }
        }
    }

    /// Buys back the highest slots that a pool for rests can, at a point a level.
    fn recover_slots(&mut self, who: Who) {
        let mut moves = self.lineup.repertoire(&self.fight, who).moves.iter();
        let Some(it) = moves.find(|it| it.is_for_rests && it.frame.count == 1) else { return };
        for (place, pool) in self.fight.profile(who).pools.iter().enumerate().rev() {
            let Some(level) = pool.slot.filter(|level| *level <= HIGHEST_RECOVERED) else { continue };
            let price = Price { pool: it.price.pool.map(|(own, _)| (own, level)), ..it.price };
            for _ in 0..self.fight.creature(who).spent(place) {
                if self.fight.can_act(who) && self.fight.can_pay(who, &price) {
                    self.pay_and_play(&price, &Declaration { amount: level.into(), ..it.declared_by(who) });
                }
            }
        }
    }

    pub(super) fn pay_and_play(&mut self, price: &Price, declared: &Declaration) {
        self.fight.pay(declared.by, price);
        self.report(Progress::Uses(declared));
        self.engine().play(declared);
    }

    /// Sets aside a share of each pool that will not have come back by the next fight.
    fn keep_back(&mut self, share: f32, rests: bool) {
        self.reserve.hp = self.hp_of(PARTY);
        for &who in &self.lineup.teams[PARTY] {
            for (place, pool) in self.fight.profile(who).pools.iter().enumerate() {
                let kept = (f32::from(self.fight.left(who, place)) * share).round() as u8;
                let comes_back = match pool.refill {
                    Refill::EachTurn | Refill::Recharge(_) => true,
                    Refill::ShortRest => rests,
                    Refill::OneEachShortRest | Refill::LongRest => false,
                };
                if kept > 0 && !comes_back {
                    self.fight.change(who, |creature| creature.set_spent(place, creature.spent(place) + kept));
                    self.reserve.kept.push((who, place, kept));
                }
            }
        }
    }

    /// No one saves for later once a friend has dropped, or half of the party's HP are gone.
    #[inline(never)]
    pub(super) fn reconsider(&mut self) {
        let has_dropped = |who: &Who| self.record(*who).dropped && self.fight.creature(*who).is_hero();
        if self.lineup.teams[PARTY].iter().any(has_dropped) || self.hp_of(PARTY) * 2 < self.reserve.hp {
            self.report(Progress::AllIn);
            self.give_back();
        }
    }

    fn give_back(&mut self) {
        for (who, place, kept) in self.reserve.kept.drain(..) {
            self.fight.change(who, |creature| creature.set_spent(place, creature.spent(place).saturating_sub(kept)));
        }
    }
}

fn refill_of(fight: &Fight, who: Who, it: &Move) -> Option<Refill> {
    let slot = || it.price.slot.and_then(|level| fight.slot_pool(who, level));
    let place = it.price.pool.map(|(place, _)| usize::from(place)).or_else(slot)?;
    Some(fight.profile(who).pools[place].refill)
}
