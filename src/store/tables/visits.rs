//! The `visits` table: the latest save of each visit that can be resumed.

use std::sync::Arc;

use rusqlite::{Connection, OptionalExtension, Result, params};
use tracing::warn;

use super::entries;
use crate::store::LOG;
use crate::store::bounds::VISIT_LIFE;
use crate::visit::{Code, Entry, SideGame, UnixTime, Visit};

#[derive(Clone)]
pub(crate) struct SavedVisit {
    /// How many times the visit has been resumed.
    pub(crate) generation: i64,
    /// The connection went on after this save, so the player may have got further.
    pub(crate) held: bool,
    pub(crate) seen: UnixTime,
    pub(crate) visit: Visit,
    pub(crate) side: Option<SideGame>,
}

impl SavedVisit {
    /// With the next generation, unless it has expired.
    pub(crate) fn claimed(self) -> Option<Self> {
        let generation = self.generation.saturating_add(1);
        (self.seen >= UnixTime::ago(VISIT_LIFE)).then_some(Self { generation, ..self })
    }
}

/// The last save of an entry that a visit has closed.
pub(crate) struct ClosedEntry {
    pub(crate) code: Code,
    /// That of the session which closed it.
    pub(crate) generation: i64,
    pub(crate) entry: Entry,
}

/// What a resume asks for.
#[derive(Clone, Copy)]
pub(crate) struct Wanted {
    pub(crate) code: Code,
    /// A page that comes back by itself wants the visit only if it is still at this generation.
    pub(crate) known_generation: Option<i64>,
}

impl Wanted {
    pub(crate) fn in_any_case(code: Code) -> Self {
        Self { code, known_generation: None }
    }

    /// Whether a visit at `generation` has been resumed since the asker had it.
    pub(in crate::store) fn is_behind(self, generation: i64) -> bool {
        self.known_generation.is_some_and(|known| known < generation)
    }
}

pub(crate) enum Claimed<T> {
    /// The visit as it was, but with its next generation.
    Yes(T),
    /// It is held or missing, which another server's next save may change.
    NotYet,
    /// It has expired, or cannot be read.
    Never,
    /// It has been resumed since the known generation, and is left as it is.
    Elsewhere,
}

/// Saves each visit with its open entry, unless the save is from before the latest claim.
pub(crate) fn save(
    db: &Connection,
    saves: &[(Code, Arc<SavedVisit>)],
    mut progress: impl FnMut(),
) -> Result<()> {
    if saves.is_empty() {
        return Ok(());
    }
    let mut upsert = db.prepare(
        "INSERT INTO visits (code, generation, held, seen, moves, state)
         VALUES (?1, ?2, ?3, ?4, ?5, ?6) ON CONFLICT DO UPDATE
         SET generation = ?2, held = ?3, seen = ?4, moves = ?5, state = ?6 WHERE generation <= ?2",
    )?;
    let mut entries = entries::Writer::new(db)?;
    // In the order of their rows, so that a large save passes each page once.
    let mut saves = Vec::from_iter(saves);
    saves.sort_by_cached_key(|(_, saved)| saved.visit.began);
    for (code, saved) in saves {
        let SavedVisit { generation, held, seen, visit, side } = &**saved;
        let state = visit.to_stored(side.as_ref(), *held);
        if upsert.execute(params![code.key(), generation, held, seen.0, visit.moves(), state])? > 0
            && let Some(entry) = visit.open_entry()
        {
            entries.save(&entry)?;
        }
        progress();
    }
    Ok(())
}

/// If another server has claimed a visit since, it may be going on with the same entry. That is
/// left to that server.
pub(crate) fn save_closed(
    db: &Connection,
    closed: &[ClosedEntry],
    mut progress: impl FnMut(),
) -> Result<()> {
    if closed.is_empty() {
        return Ok(());
    }
    let mut claimed_since = db.prepare("SELECT 1 FROM visits WHERE code = ? AND generation > ?")?;
    let mut entries = entries::Writer::new(db)?;
    for ClosedEntry { code, generation, entry } in closed {
        if !claimed_since.exists([code.key(), *generation])? {
            entries.save(entry)?;
        }
        progress();
    }
    Ok(())
}

/// Marks a visit as held by its next generation. Taking one that is held already needs `force`.
pub(crate) fn claim(db: &Connection, wanted: Wanted, force: bool) -> Result<Claimed<SavedVisit>> {
    let code = wanted.code;
    let mut select =
        db.prepare_cached("SELECT generation, held, seen, state FROM visits WHERE code = ?")?;
    let found = select.query_row([code.key()], |row| {
        let generation = row.get(0)?;
        if wanted.is_behind(generation) {
            return Ok(Claimed::Elsewhere);
        }
        let held = row.get(1)?;
        if held && !force {
            return Ok(Claimed::NotYet);
        }
        let Some((visit, side)) = read(row.get_ref(3)?.as_bytes().unwrap_or_default()) else {
            return Ok(Claimed::Never);
        };
        let seen = UnixTime(row.get(2)?);
        let saved = SavedVisit { generation, held, seen, visit, side };
        Ok(saved.claimed().map_or(Claimed::Never, Claimed::Yes))
    });
    let claimed = found.optional()?.unwrap_or(Claimed::NotYet);
    if let Claimed::Yes(saved) = &claimed {
        db.prepare_cached("UPDATE visits SET generation = ?, held = 1, seen = ? WHERE code = ?")?
            .execute([saved.generation, UnixTime::now().0, code.key()])?;
    }
    Ok(claimed)
}

/// The player is told only that there is no such code, so the log says what is wrong.
fn read(state: &[u8]) -> Option<(Visit, Option<SideGame>)> {
    let log = |reason: &&str| warn!(target: LOG, reason, "stored visit unreadable");
    let restored = Visit::from_stored(state).inspect_err(log).ok()?;
    Some((restored.visit, restored.side.inspect_err(log).unwrap_or(None)))
}

#[cfg(test)]
impl SavedVisit {
    pub(crate) fn example(visit: Visit) -> Self {
        Self { generation: 0, held: false, seen: UnixTime::now(), visit, side: None }
    }
}
