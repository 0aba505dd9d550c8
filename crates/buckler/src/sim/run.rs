//! Plays many fights on several threads.

use std::{
    ops::Range,
    sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    thread,
};

use super::{Plan, Tally};

/// How many fights a thread claims at once.
const BATCH: u64 = 256;

/// It can be watched and stopped from another thread.
pub struct Runner {
    pub seed: u64,
    threads: usize,
    played: AtomicU64,
    stopped: AtomicBool,
}

impl Runner {
    pub fn new(seed: u64, threads: usize) -> Self {
        Self { seed, threads, played: AtomicU64::new(0), stopped: AtomicBool::new(false) }
    }

    /// How many fights it has played in all of its runs.
    pub fn played(&self) -> u64 {
        self.played.load(Relaxed)
    }

    pub(super) fn count(&self, fights: u64) {
        self.played.fetch_add(fights, Relaxed);
    }

    /// Ends this run and every later one after the fights in hand.
    pub fn stop(&self) {
        self.stopped.store(true, Relaxed);
    }

    pub fn is_stopped(&self) -> bool {
        self.stopped.load(Relaxed)
    }

    /// Plays the fights with these numbers: at least one, even if it has been stopped.
    pub fn run(&self, plan: &Plan, fights: Range<u64>) -> Tally {
        let next = AtomicU64::new(fights.start);
        let work = || self.work(plan, &next, fights.end);
        let others = (self.threads as u64).min((fights.end - fights.start).div_ceil(BATCH)).saturating_sub(1);
        thread::scope(|scope| {
            // A thread that the system refuses only leaves more for the rest.
            let others: Vec<_> =
                (0..others).filter_map(|_| thread::Builder::new().spawn_scoped(scope, work).ok()).collect();
            let mut tally = work();
            for other in others {
                tally.add(&other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            }
            tally
        })
    }

    /// Plays the first `fights` of each plan. They take turns, so that a stop leaves them all about as well known.
    pub fn run_each(&self, plans: &[Plan], fights: u64) -> Vec<Tally> {
        let mut tallies: Vec<_> = plans.iter().map(Tally::new).collect();
        let mut done = 0;
        while done == 0 || done < fights && !self.is_stopped() {
            let until = if plans.len() == 1 { fights } else { (done * 2).max(4 * BATCH).min(fights) };
            tallies.iter_mut().zip(plans).for_each(|(tally, plan)| tally.add(&self.run(plan, done..until)));
            done = until;
        }
        tallies
    }

    fn work(&self, plan: &Plan, next: &AtomicU64, end: u64) -> Tally {
        let (mut day, mut tally) = (plan.day(|_| ()), Tally::new(plan));
        loop {
            let first = next.fetch_add(BATCH, Relaxed);
            let batch = first..end.min(first + BATCH);
            if batch.is_empty() {
                return tally;
            }
            for number in batch.clone() {
                if plan.stages.is_empty() {
                    tally.play_fight(plan, &mut day.fights[0], self.seed, number);
                } else {
                    tally.play_day(plan, &mut day, self.seed, number);
                }
                if self.is_stopped() {
                    self.count(number + 1 - first);
                    return tally;
                }
            }
            self.count(batch.end - batch.start);
        }
    }
}
