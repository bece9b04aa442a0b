//! Keeps duels through a restart. What is in one is not the store's business.

use std::sync::Arc;

use super::bounds::VISIT_LIFE;
use super::handle::{ClaimError, StoreHandle};
use super::queue::{Queue, When};
use crate::visit::UnixTime;

/// It has no `Debug`, to keep the invitation out of the log.
#[derive(Clone)]
pub(crate) struct SavedDuel {
    pub(crate) id: i64,
    /// The invitation's code, while it is open.
    pub(crate) invitation: Option<i64>,
    /// A lower one never replaces a higher one.
    pub(crate) version: i64,
    pub(crate) seen: UnixTime,
    pub(crate) state: String,
}

#[derive(Clone, Copy)]
pub(crate) enum DuelKey {
    Id(i64),
    Invitation(i64),
}

impl SavedDuel {
    /// It still replaces an earlier version, but is never found, and is the first to be pruned.
    pub(crate) fn expired(self) -> Self {
        Self { seen: UnixTime::default(), ..self }
    }

    /// In pruning, an open invitation goes before any duel that has begun.
    pub(super) fn worth(&self) -> i64 {
        if self.invitation.is_some() { -1 } else { self.version }
    }

    fn answers_to(&self, key: DuelKey) -> bool {
        let matches = match key {
            DuelKey::Id(id) => self.id == id,
            DuelKey::Invitation(code) => self.invitation == Some(code),
        };
        matches && self.seen >= UnixTime::ago(VISIT_LIFE)
    }
}

pub(crate) struct SavedDuels {
    queue: Arc<Queue>,
    store: Option<StoreHandle>,
}

impl SavedDuels {
    pub(crate) fn new(store: Option<StoreHandle>) -> Self {
        Self { queue: store.as_ref().map(|it| Arc::clone(&it.queue)).unwrap_or_default(), store }
    }

    pub(crate) fn save(&self, duel: SavedDuel) {
        let duel = Arc::new(duel);
        self.queue.save(When::Soon, |unsaved| unsaved.put_duel(duel));
    }

    /// Looks in memory only.
    pub(crate) fn unsaved(&self, key: DuelKey) -> Option<SavedDuel> {
        self.latest(key, Vec::new())
    }

    /// The highest version in memory or on disk. Of several with one invitation, the latest seen.
    pub(crate) async fn find(&self, key: DuelKey) -> Result<Option<SavedDuel>, ClaimError> {
        let Some(store) = &self.store else { return Ok(self.unsaved(key)) };
        // It may leave memory for the disk while we wait, and the disk then fail to answer.
        let before = self.unsaved(key);
        match store.duels(key).await {
            Some(on_disk) => Ok(self.latest(key, on_disk)),
            None => self.latest(key, Vec::from_iter(before)).map(Some).ok_or(ClaimError::Busy),
        }
    }

    fn latest(&self, key: DuelKey, known: Vec<SavedDuel>) -> Option<SavedDuel> {
        let unsaved = self.queue.unsaved();
        let mut all = unsaved.duels(key);
        for duel in known {
            all.retain(|it| it.id != duel.id);
            let in_memory = unsaved.duels(DuelKey::Id(duel.id)).pop();
            all.push(in_memory.filter(|it| it.version >= duel.version).unwrap_or(duel.into()));
        }
        all.into_iter()
            .filter(|it| it.answers_to(key))
            .max_by_key(|it| it.seen)
            .map(Arc::unwrap_or_clone)
    }
}

#[cfg(test)]
impl SavedDuel {
    pub(super) fn example(id: i64, invitation: Option<i64>, version: i64) -> Self {
        Self { id, invitation, version, seen: UnixTime::now(), state: format!("{id} at {version}") }
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::store::ScoreFile;

    fn on_disk(folder: &tempfile::TempDir) -> (StoreHandle, SavedDuels) {
        let store = StoreHandle::start(ScoreFile::in_folder(folder.path()), |_| true).unwrap();
        (store.clone(), SavedDuels::new(Some(store)))
    }

    /// A loaded machine can make the disk look busy.
    async fn state(duels: &SavedDuels, key: DuelKey) -> Option<String> {
        for _ in 0..20 {
            if let Ok(found) = duels.find(key).await {
                return found.map(|duel| duel.state);
            }
        }
        panic!("the disk stayed busy");
    }

    fn aged(hours: u64, duel: SavedDuel) -> SavedDuel {
        SavedDuel { seen: UnixTime::ago(Duration::from_hours(hours)), ..duel }
    }

    #[tokio::test]
    async fn the_highest_version_counts_with_a_disk_or_without() {
        let folder = tempfile::tempdir().unwrap();
        for duels in [SavedDuels::new(None), on_disk(&folder).1] {
            duels.save(aged(2, SavedDuel::example(1, Some(7), 1)));
            duels.save(aged(1, SavedDuel::example(2, Some(7), 1)));
            duels.save(aged(25, SavedDuel::example(3, None, 1)));
            assert_eq!(state(&duels, DuelKey::Invitation(7)).await.unwrap(), "2 at 1");
            duels.save(SavedDuel::example(2, None, 3));
            assert_eq!(state(&duels, DuelKey::Invitation(7)).await.unwrap(), "1 at 1");
            duels.save(SavedDuel::example(2, Some(7), 2));
            assert_eq!(state(&duels, DuelKey::Invitation(7)).await.unwrap(), "1 at 1");
            assert_eq!(state(&duels, DuelKey::Id(2)).await.unwrap(), "2 at 3");
            assert_eq!(state(&duels, DuelKey::Id(3)).await, None);
        }
    }

    #[test]
    fn an_invitation_on_disk_that_memory_has_closed_is_not_found() {
        let duels = SavedDuels::new(None);
        duels.save(SavedDuel::example(1, None, 2));
        assert!(
            duels.latest(DuelKey::Invitation(7), vec![SavedDuel::example(1, Some(7), 1)]).is_none()
        );
    }

    #[tokio::test]
    async fn a_duel_outlives_its_server_and_a_locked_disk_leaves_what_is_in_memory() {
        let folder = tempfile::tempdir().unwrap();
        let (store, duels) = on_disk(&folder);
        duels.save(SavedDuel::example(1, None, 1));
        store.close().await;

        let (_, duels) = on_disk(&folder);
        assert_eq!(state(&duels, DuelKey::Id(1)).await.unwrap(), "1 at 1");
        let lock = rusqlite::Connection::open(folder.path().join("scores.db")).unwrap();
        lock.execute_batch("BEGIN EXCLUSIVE").unwrap();
        duels.save(SavedDuel::example(2, None, 1));
        assert_eq!(state(&duels, DuelKey::Id(2)).await.unwrap(), "2 at 1");
        assert!(matches!(duels.find(DuelKey::Id(1)).await, Err(ClaimError::Busy)));
    }
}
