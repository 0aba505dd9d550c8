//! The tables that are open in memory. Each takes one command at a time, and wakes its streams after.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, MutexGuard, PoisonError, RwLock};
use std::time::{Duration, Instant};

use tokio::sync::{Mutex, watch};

use super::{App, Result, WebError};
use crate::store::Store;
use crate::store::saved::Saved;

/// A table that no one is watching leaves memory after this long, or sooner if there are more than `MOST_IDLE` such.
const IDLE: Duration = Duration::from_secs(10 * 60);
const MOST_IDLE: usize = 24;

#[derive(Default)]
pub struct Rooms {
    open: std::sync::Mutex<HashMap<String, (Arc<Room>, Instant)>>,
    /// Work on a table shares this, and restoring a backup takes it alone.
    restoring: RwLock<()>,
}

pub struct Room {
    pub id: String,
    /// Empty until it is first used, and again after a panic or once it is deleted.
    saved: Arc<Mutex<Option<Saved>>>,
    changed: watch::Sender<()>,
}

impl Rooms {
    fn all(&self) -> MutexGuard<'_, HashMap<String, (Arc<Room>, Instant)>> {
        self.open.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn close_idle(&self) {
        let mut all = self.all();
        let unwatched = all.iter().filter(|(_, (room, _))| Arc::strong_count(room) == 1);
        let mut idle: Vec<_> = unwatched.map(|(id, (_, used))| (used.elapsed(), id.clone())).collect();
        idle.sort();
        let staying = idle.partition_point(|(since, _)| *since < IDLE).min(MOST_IDLE);
        let closed: Vec<_> = idle[staying..].iter().map(|(_, id)| all.remove(id)).collect();
        // Freeing a long game takes a while, and no one should wait for it.
        drop(all);
        drop(closed);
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
            app.rooms.close_idle();
            let mut all = app.rooms.all();
            let room = || Arc::new(Room { id: id.clone(), saved: Arc::default(), changed: watch::Sender::new(()) });
            Ok(Some(all.entry(id.clone()).or_insert_with(|| (room(), Instant::now())).0.clone()))
        })
        .await
    }

    /// Restores a backup, and has every open page look again. Says where what it replaced now is. It blocks.
    pub(super) fn restore(&self, backup: &Path) -> Result<PathBuf> {
        let _alone = self.rooms.restoring.write();
        let former = self.store.restore(backup);
        self.rooms.all().values().for_each(|(room, _)| room.changed.send_replace(()));
        Ok(former?)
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
            let _shared = app.rooms.restoring.read();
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
    pub async fn read<T>(self: &Arc<Self>, app: &App, look: impl FnOnce(&Saved) -> Result<T>) -> Result<T> {
        loop {
            if let Some(saved) = self.saved.lock().await.as_ref().filter(|saved| saved.is_settled()) {
                return look(saved);
            }
            self.with(app, |_, _| Ok(())).await?;
        }
    }

    /// Takes the table out of memory, and has the store do `work` on it. So it serves for a damaged table too.
    pub async fn closed_for<T: Send + 'static>(
        self: &Arc<Self>,
        app: &App,
        work: impl FnOnce(&Store, &str) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (room, mut slot) = (self.clone(), self.saved.clone().lock_owned().await);
        app.blocking(move |app| {
            let _shared = app.rooms.restoring.read();
            *slot = None;
            room.changed.send_replace(());
            work(&app.store, &room.id)
        })
        .await
    }

    pub fn subscribe(&self) -> watch::Receiver<()> {
        self.changed.subscribe()
    }
}
