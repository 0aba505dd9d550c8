//! Many fights added up. It holds only whole numbers, so the order in which they are added changes nothing.

use std::cmp::Reverse;

use buckler_fifth::engine::Who;

use super::{
    Plan,
    play::{Day, Ending, Outcome, Record, Simulator},
};

/// None left, then each tenth of the heroes' HP.
pub const HP_BANDS: usize = 11;

/// Its size depends on the fight, and never on how often that is played.
#[derive(Debug, Clone, PartialEq)]
pub struct Tally {
    pub fights: u64,
    /// By [`Outcome`].
    pub(super) outcomes: [u64; 3],
    pub(super) anyone_down: u64,
    pub(super) anyone_dies: u64,
    /// How many fights ended in each round, from the first.
    pub(super) rounds: Vec<u64>,
    pub(super) hp_bands: [u64; HP_BANDS],
    pub(super) hp_left: u128,
    pub(super) each: Vec<Share>,
    /// The worst fight so far, and its number. Of several as bad, the first.
    pub(super) worst: Option<(Badness, Reverse<u64>)>,
    /// The heroes' maximum HP, added up.
    pub(super) full_hp: i64,
    /// A day's fights, among the days that reach each.
    pub(super) stages: Vec<Tally>,
    /// For one of those: what each hero had left after it, as their HP and then each of their pools.
    pub(super) left: Vec<u64>,
}

/// One combatant's part in all the fights.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Share {
    pub down: u64,
    pub dies: u64,
    pub dealt: u64,
    pub taken: u64,
}

/// The fields count in order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Badness {
    wipe: bool,
    deaths: u32,
    drops: u32,
    hp_left: Reverse<i64>,
    rounds: Reverse<u32>,
}

impl Tally {
    pub fn new(plan: &Plan) -> Self {
        let heroes = plan.cast.iter().map(|member| &member.who).filter(|who| who.is_hero());
        Self {
            fights: 0,
            outcomes: [0; 3],
            anyone_down: 0,
            anyone_dies: 0,
            rounds: vec![0; plan.lineup.round_limit as usize * plan.fights().len()],
            hp_bands: [0; HP_BANDS],
            hp_left: 0,
            each: vec![Share::default(); plan.cast.len()],
            worst: None,
            full_hp: heroes.map(|hero| i64::from(hero.creature.clone().own_vitals().max_hp)).sum::<i64>().max(1),
            stages: plan.stages.iter().map(Self::new).collect(),
            left: vec![
                0;
                plan.heroes().map(|hero| 1 + plan.lineup.rulebook.profile(hero.who.profile).pools.len()).sum()
            ],
        }
    }

    #[inline]
    pub(super) fn play_fight(&mut self, plan: &Plan, simulator: &mut Simulator, seed: u64, number: u64) {
        let ending = simulator.play(seed, number);
        self.count(plan, number, ending, |who| (simulator.record(who), simulator.fight().creature(who).is_dead()));
    }

    #[inline(never)]
    pub(super) fn play_day(&mut self, plan: &Plan, day: &mut Day, seed: u64, number: u64) {
        let ending = day.play(seed, number);
        self.count(plan, number, ending, |who| day.fate(who));
        for (place, (tally, ending)) in self.stages.iter_mut().zip(&day.endings).enumerate() {
            tally.count(&plan.stages[place], number, *ending, |who| day.fate_in(place, who));
            let fight = day.fights[place].fight();
            let left = plan.heroes().flat_map(|hero| {
                let (who, pools) = (hero.who.number, 0..fight.rulebook.profile(hero.who.profile).pools.len());
                std::iter::once(fight.creature(who).own_hp() as u64)
                    .chain(pools.map(move |it| fight.left(who, it).into()))
            });
            tally.left.iter_mut().zip(left).for_each(|(sum, more)| *sum += more);
        }
    }

    /// `fate` gives what befell someone, and whether they ended dead.
    #[inline(always)]
    fn count(&mut self, plan: &Plan, number: u64, ending: Ending, fate: impl Fn(Who) -> (Record, bool)) {
        let (mut drops, mut deaths) = (0, 0);
        for (share, who) in self.each.iter_mut().zip(plan.cast.iter().map(|member| &member.who)) {
            let (Record { dropped, dealt, taken }, is_dead) = fate(who.number);
            let dies = is_dead & !who.is_dead();
            share.add(Share { down: dropped.into(), dies: dies.into(), dealt, taken });
            drops += u32::from(dropped & who.is_hero());
            deaths += u32::from(dies & who.is_hero());
        }
        let Ending { outcome, rounds, hp_left } = ending;
        self.fights += 1;
        self.outcomes[outcome as usize] += 1;
        self.anyone_down += u64::from(drops > 0);
        self.anyone_dies += u64::from(deaths > 0);
        self.rounds[rounds as usize - 1] += 1;
        // A spell can take the heroes past their usual maximum.
        self.hp_bands[((hp_left as u64 * 10).div_ceil(self.full_hp as u64) as usize).min(HP_BANDS - 1)] += 1;
        self.hp_left += hp_left as u128;
        let wipe = outcome == Outcome::Wipe;
        let badness = Badness { wipe, deaths, drops, hp_left: Reverse(hp_left), rounds: Reverse(rounds) };
        self.worst = self.worst.max(Some((badness, Reverse(number))));
    }

    /// Takes in other fights of the same plan.
    pub fn add(&mut self, other: &Self) {
        let add_all =
            |ours: &mut [u64], theirs: &[u64]| ours.iter_mut().zip(theirs).for_each(|(sum, more)| *sum += more);
        self.fights += other.fights;
        self.anyone_down += other.anyone_down;
        self.anyone_dies += other.anyone_dies;
        self.hp_left += other.hp_left;
        add_all(&mut self.outcomes, &other.outcomes);
        add_all(&mut self.rounds, &other.rounds);
        add_all(&mut self.hp_bands, &other.hp_bands);
        self.each.iter_mut().zip(&other.each).for_each(|(share, more)| share.add(*more));
        add_all(&mut self.left, &other.left);
        self.stages.iter_mut().zip(&other.stages).for_each(|(stage, more)| stage.add(more));
        self.worst = self.worst.max(other.worst);
    }
}

impl Share {
    #[inline]
    pub fn add(&mut self, more: Self) {
        self.down += more.down;
        self.dies += more.dies;
        self.dealt = self.dealt.saturating_add(more.dealt);
        self.taken = self.taken.saturating_add(more.taken);
    }
}
