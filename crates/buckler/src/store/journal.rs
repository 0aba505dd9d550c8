//! Appends records. Those that arrive while the disk is busy share its next flush, so a slow moment leaves no backlog.

use std::sync::{Arc, Condvar, Mutex, MutexGuard, OnceLock, PoisonError};

use super::{Result, Store};

pub(super) const APPEND: &str = "INSERT INTO records (table_id, number, idempotency_key, record) VALUES (?, ?, ?, ?)";

#[derive(Default)]
pub(super) struct Journal {
    queue: Mutex<Queue>,
    flushed: Condvar,
}

#[derive(Default)]
struct Queue {
    waiting: Vec<Arc<Entry>>,
    flushing: bool,
}

struct Entry {
    row: (String, i64, Option<String>, String),
    /// Whether the flush that took it succeeded.
    written: OnceLock<bool>,
}

impl Journal {
    fn queue(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Store {
    /// Adds a table's `number`th record, counting from 1. It fails if that number or that key is taken.
    pub fn append(&self, id: &str, number: u64, key: Option<&str>, record: String) -> Result<()> {
        let row = (id.to_owned(), number as i64, key.map(String::from), record);
        let entry = Arc::new(Entry { row, written: OnceLock::new() });
        let mut queue = self.journal.queue();
        queue.waiting.push(entry.clone());
        let waited = self.journal.flushed.wait_while(queue, |queue| queue.flushing && entry.written.get().is_none());
        let mut queue = waited.unwrap_or_else(PoisonError::into_inner);
        if let Some(&written) = entry.written.get() {
            drop(queue);
            // Trying alone gives this caller its own reason, if it has one.
            return if written { Ok(()) } else { self.flush(&[entry]) };
        }

        queue.flushing = true;
        let batch = std::mem::take(&mut queue.waiting);
        drop(queue);
        let outcome = self.flush(&batch);
        for entry in batch {
            let _ = entry.written.set(outcome.is_ok());
        }
        self.journal.queue().flushing = false;
        self.journal.flushed.notify_all();
        outcome
    }

    fn flush(&self, batch: &[Arc<Entry>]) -> Result<()> {
        self.write(|transaction| {
            let mut append = transaction.prepare_cached(APPEND)?;
            for (id, number, key, record) in batch.iter().map(|entry| &entry.row) {
                append.execute((id, number, key, record))?;
            }
            Ok(())
        })
    }
}
