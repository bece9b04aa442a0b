//! The `duels` table: one row for each duel and invitation.

use std::sync::Arc;

use rusqlite::{Connection, OptionalExtension, Result, params};
use tracing::warn;

use crate::store::LOG;
use crate::store::shared_duel::{SavedDuel, SharedDuel};
use crate::visit::{DuelId, DuelState, InvitationCode, Stage, UnixTime};

/// Merges each duel's row into it first, since another server may have changed the row.
pub(in crate::store) fn save<'a>(
    db: &Connection,
    duels: impl IntoIterator<Item = (&'a DuelId, &'a Arc<SharedDuel>)>,
    mut progress: impl FnMut(),
) -> Result<()> {
    for (&id, duel) in duels {
        if let Some(row) = by_id(db, id)? {
            duel.merge(row);
        }
        let saved = duel.lock().saved.clone();
        let open_code = match &saved.state.stage {
            Stage::Open(invitation) => Some(invitation.code.0),
            Stage::Withdrawn(_) | Stage::Begun(_) => None,
        };
        let prunable = saved.prunable();
        let state = saved.state.to_stored();
        db.prepare_cached(
            "INSERT INTO duels (id, invitation, seen, worth, state)
             VALUES (?1, ?2, ?3, ?4, ?5) ON CONFLICT DO UPDATE
             SET invitation = ?2, seen = ?3, worth = ?4, state = ?5",
        )?
        .execute(params![id, open_code, prunable.time.0, prunable.worth, state])?;
        progress();
    }
    Ok(())
}

pub(in crate::store) fn by_id(db: &Connection, id: DuelId) -> Result<Option<SavedDuel>> {
    read(db, "SELECT seen, state FROM duels WHERE id = ?", id)
}

/// If several open invitations have drawn the same code, this gives the latest.
pub(in crate::store) fn by_code(
    db: &Connection,
    code: InvitationCode,
) -> Result<Option<SavedDuel>> {
    read(db, "SELECT seen, state FROM duels WHERE invitation = ? ORDER BY seen DESC", code.0)
}

/// A damaged row is logged, and counts as none. It is no reason to stop using the file.
fn read(db: &Connection, sql: &str, key: i64) -> Result<Option<SavedDuel>> {
    let found = db.prepare_cached(sql)?.query_row([key], |row| {
        let seen = UnixTime(row.get(0)?);
        let state = DuelState::from_stored(row.get_ref(1)?.as_bytes().unwrap_or_default());
        let state =
            state.inspect_err(|reason| warn!(target: LOG, reason, "stored duel unreadable"));
        Ok(state.ok().map(|state| SavedDuel { state, seen }))
    });
    Ok(found.optional()?.flatten())
}
