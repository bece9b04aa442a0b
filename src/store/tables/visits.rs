//! The `visits` table: the latest save of each visit that can be resumed.

use std::sync::Arc;

use rusqlite::{Connection, OptionalExtension, Result, params};

use super::lines;
use super::prune::Table;
use crate::store::unsaved::{Saved, VISIT_LIFE};
use crate::visit::UnixTime;
use crate::visit::{Code, Visit};

const VISITS: Table =
    Table { name: "visits", key: &["rowid"], worth: "moves", time: "seen", slack: 1000 };

/// Saves each visit with its lines of the report, unless the save is from before the latest claim.
pub(crate) fn save(db: &Connection, saves: &[(Code, Arc<Saved>)]) -> Result<()> {
    let mut upsert = db.prepare(
        "INSERT INTO visits VALUES (?1, ?2, ?3, ?4, ?5, ?6) ON CONFLICT DO UPDATE
         SET generation = ?2, held = ?3, seen = ?4, moves = ?5, state = ?6 WHERE generation <= ?2",
    )?;
    for (code, saved) in saves {
        let Saved { generation, held, seen, visit } = &**saved;
        let state = visit.to_stored();
        if upsert.execute(params![code.key(), generation, held, seen.0, visit.moves(), state])? > 0
        {
            lines::save(db, visit)?;
        }
    }
    Ok(())
}

/// Marks a visit as held by its next generation. Gives it as it was, but with that generation.
pub(crate) fn claim(db: &Connection, code: Code) -> Result<Option<Saved>> {
    let mut select =
        db.prepare("SELECT generation, held, seen, state FROM visits WHERE code = ?")?;
    let found = select.query_row([code.key()], |row| {
        let (generation, held, seen) = (row.get(0)?, row.get(1)?, UnixTime(row.get(2)?));
        let visit = row.get_ref(3)?.as_bytes().ok().and_then(Visit::from_stored);
        Ok(visit.map(|visit| Saved { generation, held, seen, visit }))
    });
    let claimed = found.optional()?.flatten().and_then(Saved::claimed);
    if let Some(Saved { generation, .. }) = claimed {
        db.execute(
            "UPDATE visits SET generation = ?, held = 1, seen = ? WHERE code = ?",
            params![generation, UnixTime::now().0, code.key()],
        )?;
    }
    Ok(claimed)
}

pub(crate) fn expire(db: &Connection) -> Result<()> {
    db.execute("DELETE FROM visits WHERE seen < ?", [UnixTime::ago(VISIT_LIFE).0]).map(drop)
}

pub(crate) fn prune(db: &Connection) -> Result<usize> {
    VISITS.prune(db, || Ok(Vec::new()))
}
