//! The `duels` table: the highest version of each duel and open invitation.

use std::sync::Arc;

use rusqlite::{Connection, Result, params};

use crate::store::duels::{DuelKey, SavedDuel};
use crate::visit::UnixTime;

pub(crate) fn save(
    db: &Connection,
    duels: &[Arc<SavedDuel>],
    mut progress: impl FnMut(),
) -> Result<()> {
    for duel in duels {
        let SavedDuel { id, invitation, version, seen, state } = &**duel;
        db.prepare_cached(
            "INSERT INTO duels VALUES (?1, ?2, ?3, ?4, ?5, ?6) ON CONFLICT DO UPDATE
             SET invitation = ?2, version = ?3, seen = ?4, worth = ?5, state = ?6 WHERE version <= ?3",
        )?
        .execute(params![id, invitation, version, seen.0, duel.worth(), state])?;
        progress();
    }
    Ok(())
}

pub(crate) fn find(db: &Connection, key: DuelKey) -> Result<Vec<SavedDuel>> {
    let (column, value) = match key {
        DuelKey::Id(id) => ("id", id),
        DuelKey::Invitation(code) => ("invitation", code),
    };
    let sql = format!("SELECT id, invitation, version, seen, state FROM duels WHERE {column} = ?");
    let duel = |row: &rusqlite::Row| {
        let (id, invitation, version) = (row.get(0)?, row.get(1)?, row.get(2)?);
        // A state that is not even text is its reader's to refuse, and no reason for an outage.
        let state = row.get(4).unwrap_or_default();
        Ok(SavedDuel { id, invitation, version, seen: UnixTime(row.get(3)?), state })
    };
    db.prepare(&sql)?.query_map([value], duel)?.collect()
}
