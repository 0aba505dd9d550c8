//! Slows guesses and floods, and caps streams.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

/// Lets each key through a burst at once, and after that one for each interval.
pub struct Throttle<K> {
    interval: Duration,
    burst: u32,
    /// When each key will have paid off what it has used.
    clear_at: Mutex<HashMap<K, Instant>>,
}

const LONGEST_WAIT: Duration = Duration::from_secs(2);
const TIDY_AT: usize = 4096;

impl<K: Hash + Eq> Throttle<K> {
    pub fn new(burst: u32, interval: Duration) -> Self {
        Self { interval, burst, clear_at: Mutex::default() }
    }

    /// Waits for this key's turn. Returns `false` if too many are waiting already.
    pub async fn admit(&self, key: K) -> bool {
        let wait = self.wait(key, Instant::now());
        if wait != Some(Duration::ZERO) {
            tokio::time::sleep(wait.unwrap_or(LONGEST_WAIT)).await;
        }
        wait.is_some()
    }

    fn wait(&self, key: K, now: Instant) -> Option<Duration> {
        let mut all = self.clear_at.lock().unwrap_or_else(PoisonError::into_inner);
        if all.len() >= TIDY_AT {
            all.retain(|_, clear_at| *clear_at > now);
        }
        let clear_at = all.entry(key).or_insert(now);
        let debt = clear_at.saturating_duration_since(now) + self.interval;
        let wait = debt.saturating_sub(self.interval * self.burst);
        (wait <= LONGEST_WAIT).then(|| {
            *clear_at = now + debt;
            wait
        })
    }
}

/// Counts what each key holds open.
pub struct Cap<K> {
    each: usize,
    in_all: usize,
    /// Each holder has a clone of its key's `Arc`, so the count falls when the holder is dropped.
    held: Mutex<HashMap<K, Arc<()>>>,
    all: Arc<()>,
}

pub struct Permit {
    _counts: [Arc<()>; 2],
}

impl<K: Hash + Eq> Cap<K> {
    pub fn new(each: usize, in_all: usize) -> Self {
        Self { each, in_all, held: Mutex::default(), all: Arc::default() }
    }

    pub fn acquire(&self, key: K) -> Option<Permit> {
        let mut held = self.held.lock().unwrap_or_else(PoisonError::into_inner);
        if held.len() > 2 * self.in_all {
            held.retain(|_, count| Arc::strong_count(count) > 1);
        }
        let count = held.entry(key).or_default();
        let has_room = Arc::strong_count(count) <= self.each && Arc::strong_count(&self.all) <= self.in_all;
        has_room.then(|| Permit { _counts: [count.clone(), self.all.clone()] })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);

    #[test]
    fn a_burst_passes_and_then_each_waits_longer_until_refused() {
        let (throttle, now) = (Throttle::new(2, SECOND), Instant::now());
        let waits = [(); 5].map(|()| throttle.wait("flood", now).map(|wait| wait.as_secs()));
        assert_eq!(waits, [Some(0), Some(0), Some(1), Some(2), None]);
        assert_eq!(throttle.wait("other", now), Some(Duration::ZERO));
        assert_eq!(throttle.wait("flood", now + 4 * SECOND), Some(Duration::ZERO));
    }

    #[test]
    fn a_cap_holds_for_each_and_for_all_until_a_permit_is_dropped() {
        let cap = Cap::new(2, 3);
        let mut permits = vec![cap.acquire("a").unwrap(), cap.acquire("a").unwrap()];
        assert!(cap.acquire("a").is_none());
        permits.push(cap.acquire("b").unwrap());
        assert!(cap.acquire("c").is_none());
        permits.clear();
        assert!(cap.acquire("a").is_some());
    }
}
