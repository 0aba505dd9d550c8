//! Slows guesses and floods, lets no one ask many things at once, and caps streams.

use std::collections::HashMap;
use std::hash::Hash;
use std::net::SocketAddr;
use std::num::NonZeroU32;
use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::time::{Duration, Instant};

use axum::extract::{ConnectInfo, Request, State};
use axum::middleware::Next;
use axum::response::Response;
use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};
use tokio::sync::OwnedMutexGuard;
use tokio::time::{sleep, timeout};

use super::auth::Credentials;
use super::{App, Result, WebError};

const LONGEST_WAIT: Duration = Duration::from_secs(2);

/// Lets each key through a burst at once, and after that so many a second.
pub struct Throttle<K: Hash + Eq + Clone>(DefaultKeyedRateLimiter<K>);

impl<K: Hash + Eq + Clone> Throttle<K> {
    pub fn new(burst: u32, per_second: u32) -> Self {
        let [burst, per_second] = [burst, per_second].map(|count| NonZeroU32::new(count).unwrap_or(NonZeroU32::MIN));
        Self(RateLimiter::keyed(Quota::per_second(per_second).allow_burst(burst)))
    }

    /// Waits for this key's turn. Returns `false` if it does not come soon.
    pub async fn admit(&self, key: K) -> bool {
        timeout(LONGEST_WAIT, self.0.until_key_ready(&key)).await.is_ok()
    }

    pub fn forget_the_quiet(&self) {
        self.0.retain_recent();
    }
}

/// Lets each key do one thing at a time, so that others never wait behind more than one of its requests.
pub struct Queues<K>(Mutex<HashMap<K, Weak<tokio::sync::Mutex<()>>>>);

impl<K: Hash + Eq> Queues<K> {
    pub fn new() -> Self {
        Self(Mutex::default())
    }

    /// Waits for this key's turn, which lasts until what it returns is dropped.
    pub fn turn(&self, key: K) -> impl Future<Output = OwnedMutexGuard<()>> + use<K> {
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        all.retain(|_, queue| queue.strong_count() > 0);
        let queue = all.get(&key).and_then(Weak::upgrade).unwrap_or_default();
        all.insert(key, Arc::downgrade(&queue));
        queue.lock_owned()
    }
}

/// Anyone may ask for odds. After a hard question, an address rests for several times as long as that took.
pub async fn ration_odds(
    State(app): State<App>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    credentials: Credentials,
    request: Request,
    next: Next,
) -> Result<Response> {
    const EASY: Duration = Duration::from_millis(500);
    const PATIENCE: Duration = Duration::from_secs(8);
    const REST: u32 = 9;
    if credentials.is_host {
        return Ok(next.run(request).await);
    }
    let turn = timeout(PATIENCE, app.questions.turn(peer.ip())).await;
    let turn =
        turn.map_err(|_| WebError::too_many("hard questions have just come from this address; wait a moment"))?;
    // The work goes on if whoever asked leaves, so it is counted in a task of its own.
    let answered = tokio::spawn(async move {
        let start = Instant::now();
        let response = next.run(request).await;
        let rest = start.elapsed().saturating_sub(EASY) * REST;
        tokio::spawn(async move {
            sleep(rest).await;
            drop(turn);
        });
        response
    });
    answered.await.map_err(WebError::internal)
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

    #[tokio::test]
    async fn one_key_takes_one_turn_at_a_time_and_holds_up_no_other() {
        use futures_util::FutureExt;
        let queues = Queues::new();
        let first = queues.turn("flood").await;
        assert!(queues.turn("flood").now_or_never().is_none());
        assert!(queues.turn("other").now_or_never().is_some());
        drop(first);
        assert!(queues.turn("flood").now_or_never().is_some());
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
