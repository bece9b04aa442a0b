//! The `visits` table: the latest save of each visit that can be resumed.

use std::sync::Arc;

use rusqlite::{Connection, OptionalExtension, Result, params};

use super::report;
use crate::store::bounds::VISIT_LIFE;
use crate::visit::{Code, UnixTime, Visit};

#[derive(Clone)]
pub(crate) struct SavedVisit {
    /// Each claim raises it.
    pub(crate) generation: i64,
    /// The connection went on after this save, so it may be behind.
    pub(crate) held: bool,
    pub(crate) seen: UnixTime,
    pub(crate) visit: Visit,
}

impl SavedVisit {
    /// With the next generation, unless it has expired.
    pub(crate) fn claimed(self) -> Option<Self> {
        let generation = self.generation.saturating_add(1);
        (self.seen >= UnixTime::ago(VISIT_LIFE)).then_some(Self { generation, ..self })
    }
}

pub(crate) enum Claimed {
    /// The visit as it was, but with its next generation.
    Yes(Box<SavedVisit>),
    /// It is held or missing, which another server's next save may change.
    NotYet,
    /// It has expired, or cannot be read.
    Never,
}

/// Saves each visit with its part of the report, unless the save is from before the latest claim.
pub(crate) fn save(
    db: &Connection,
    saves: &[(Code, Arc<SavedVisit>)],
    mut progress: impl FnMut(),
) -> Result<()> {
    let mut upsert = db.prepare(
        "INSERT INTO visits VALUES (?1, ?2, ?3, ?4, ?5, ?6) ON CONFLICT DO UPDATE
         SET generation = ?2, held = ?3, seen = ?4, moves = ?5, state = ?6 WHERE generation <= ?2",
    )?;
    let mut report = report::Writer::new(db)?;
    // In the order of their rows, so that a large save passes each page once.
    let mut saves = Vec::from_iter(saves);
    saves.sort_by_cached_key(|(_, saved)| saved.visit.began);
    for (code, saved) in saves {
        let SavedVisit { generation, held, seen, visit } = &**saved;
        let state = visit.to_stored();
        if upsert.execute(params![code.key(), generation, held, seen.0, visit.moves(), state])? > 0
        {
            report.save(visit)?;
        }
        progress();
    }
    Ok(())
}

/// Marks a visit as held by its next generation. One that is held already takes `force`.
pub(crate) fn claim(db: &Connection, code: Code, force: bool) -> Result<Claimed> {
    let mut select =
        db.prepare_cached("SELECT generation, held, seen, state FROM visits WHERE code = ?")?;
    let found = select.query_row([code.key()], |row| {
        let (generation, held, seen) = (row.get(0)?, row.get(1)?, UnixTime(row.get(2)?));
        let visit = row.get_ref(3)?.as_bytes().ok().and_then(Visit::from_stored);
        Ok(visit.and_then(|visit| SavedVisit { generation, held, seen, visit }.claimed()))
    });
    Ok(match found.optional()? {
        None => Claimed::NotYet,
        Some(None) => Claimed::Never,
        Some(Some(saved)) if saved.held && !force => Claimed::NotYet,
        Some(Some(saved)) => {
            db.prepare_cached(
                "UPDATE visits SET generation = ?, held = 1, seen = ? WHERE code = ?",
            )?
            .execute([saved.generation, UnixTime::now().0, code.key()])?;
            Claimed::Yes(Box::new(saved))
        }
    })
}
