//! What the store's worker lets the sessions see: its state, and the tables that it last read.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;

use parking_lot::Mutex;
use tokio::sync::watch;
use tokio::time::Instant;

use super::tables::boards::{Board, Contest};
use super::tables::standing::{Group, Standing};

const MOST_CACHED: usize = 128;

#[derive(Default)]
pub(super) struct Published {
    pub(super) status: watch::Sender<Status>,
    /// When the work that is under way began. It tells a hung disk from an idle worker.
    pub(super) busy_since: Mutex<Option<Instant>>,
    /// Rises as rows are written, so that a stop can tell a slow disk from a stuck one.
    pub(super) progress: AtomicUsize,
    pub(super) boards: Cache<Contest, Board>,
    pub(super) standings: Cache<Group, Arc<Standing>>,
}

#[derive(Default)]
pub(super) struct Status {
    /// Why the file cannot be used, while that is so.
    pub(super) outage: Option<String>,
    /// The worker has saved everything, and has ended.
    pub(super) closed: bool,
}

/// The latest answers, each with the time at which the worker began the round that read it.
pub(super) struct Cache<K, V>(Mutex<HashMap<K, (Instant, V)>>);

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Clone + Eq + Hash, V: Clone> Cache<K, V> {
    pub(super) fn get(&self, key: &K) -> Option<V> {
        self.0.lock().get(key).map(|(_, value)| value.clone())
    }

    pub(super) fn get_if_read_since(&self, key: &K, oldest: Instant) -> Option<V> {
        self.0.lock().get(key).filter(|(read, _)| *read >= oldest).map(|(_, value)| value.clone())
    }

    /// A copy that was read since `oldest` is fresh enough. A new one is kept as read at `now`.
    pub(super) fn get_or_read<E>(
        &self,
        key: K,
        oldest: Instant,
        now: Instant,
        read: impl FnOnce() -> Result<V, E>,
    ) -> Result<V, E> {
        match self.get_if_read_since(&key, oldest) {
            Some(value) => Ok(value),
            None => read().inspect(|value| self.put(key, now, value.clone())),
        }
    }

    pub(super) fn clear(&self) {
        self.0.lock().clear();
    }

    pub(super) fn put(&self, key: K, read: Instant, value: V) {
        let mut cache = self.0.lock();
        cache.insert(key, (read, value));
        if cache.len() > MOST_CACHED
            && let Some((oldest, _)) = cache.iter().min_by_key(|(_, (read, _))| read)
        {
            let oldest = oldest.clone();
            cache.remove(&oldest);
        }
    }
}
