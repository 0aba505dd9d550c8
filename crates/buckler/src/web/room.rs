//! The tables that are open in memory. Each takes one command at a time, and wakes its streams after.

use std::collections::HashMap;
use std::sync::{Arc, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use tokio::sync::{Mutex, watch};

use super::{App, Result, WebError};
use crate::store::saved::Saved;

/// A table that no one has used for this long leaves memory when another is opened.
const IDLE: Duration = Duration::from_secs(30 * 60);

#[derive(Default)]
pub struct Rooms(std::sync::Mutex<HashMap<String, (Arc<Room>, Instant)>>);

pub struct Room {
    pub id: String,
    /// Empty until it is first used, and again after a panic or once it is deleted.
    saved: Arc<Mutex<Option<Saved>>>,
    changed: watch::Sender<()>,
}

impl Rooms {
    fn all(&self) -> MutexGuard<'_, HashMap<String, (Arc<Room>, Instant)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl App {
    /// The room of the table with this id, if there is such a table.
    pub(super) async fn room(&self, id: &str) -> Result<Option<Arc<Room>>> {
        if let Some((room, used)) = self.rooms.all().get_mut(id) {
            *used = Instant::now();
            return Ok(Some(room.clone()));
        }
        let id = id.to_owned();
        self.blocking(move |app| {
            if app.store.header(&id)?.is_none() {
                return Ok(None);
            }
            let mut all = app.rooms.all();
            all.retain(|_, (room, used)| Arc::strong_count(room) > 1 || used.elapsed() < IDLE);
            let room = || Arc::new(Room { id: id.clone(), saved: Arc::default(), changed: watch::Sender::new(()) });
            Ok(Some(all.entry(id.clone()).or_insert_with(|| (room(), Instant::now())).0.clone()))
        })
        .await
    }
}

impl Room {
    /// Runs `work` alone on the table. Once begun, it is finished even if its request is dropped.
    pub async fn with<T: Send + 'static>(
        self: &Arc<Self>,
        app: &App,
        work: impl FnOnce(&mut Saved, &App) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (room, mut slot) = (self.clone(), self.saved.clone().lock_owned().await);
        app.blocking(move |app| {
            // It is out of its slot while in use, so that what a panic leaves half done is read afresh.
            let mut saved = slot.take().map_or_else(|| Saved::open(app.store.clone(), &room.id), Ok)?;
            let before = saved.version();
            let outcome = saved.settle().map_err(WebError::from).and_then(|()| work(&mut saved, app));
            if saved.version() != before {
                room.changed.send_replace(());
            }
            *slot = Some(saved);
            outcome
        })
        .await
    }

    /// Like [`Self::with`] for a quick look, which is spared the trip to another thread.
    pub async fn glance<T>(self: &Arc<Self>, app: &App, look: impl FnOnce(&Saved) -> Result<T>) -> Result<T> {
        loop {
            if let Some(saved) = self.saved.lock().await.as_ref().filter(|saved| saved.is_settled()) {
                return look(saved);
            }
            self.with(app, |_, _| Ok(())).await?;
        }
    }

    /// Works on a damaged table too.
    pub async fn delete(self: &Arc<Self>, app: &App) -> Result<()> {
        let (room, mut slot) = (self.clone(), self.saved.clone().lock_owned().await);
        app.blocking(move |app| {
            *slot = None;
            room.changed.send_replace(());
            Ok(app.store.delete_table(&room.id)?)
        })
        .await
    }

    pub fn subscribe(&self) -> watch::Receiver<()> {
        self.changed.subscribe()
    }
}
