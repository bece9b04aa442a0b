//! Carries out the corrections that come from the class board, and logs them.

use std::net::SocketAddr;

use rusqlite::Connection;
use tracing::info;

use super::LOG;
use super::error::StoreError;
use super::file::{Access, ScoreFile};
use super::published::Published;
use super::queue::CorrectionRequest;
use super::tables::corrections::{Change, Correction};
use super::tables::key;
use super::tables::marks::Marks;

/// The most entries whose numbers one event of the log lists.
const MOST_LOGGED: usize = 100;

/// One transaction makes all of the corrections or none. Nobody is told of one before it is on disk.
pub(super) fn carry_out(
    file: &ScoreFile,
    mut requests: Vec<CorrectionRequest>,
    published: &Published,
) -> Result<(), StoreError> {
    let outcomes: Vec<_> = file.transact(Access::Write, |db| {
        // A teacher who has stopped waiting has been told that nothing was changed.
        requests.retain(|request| !request.reply.is_closed());
        requests.iter().map(|it| key::unlock(db, it.key, || apply(db, &it.correction))).collect()
    })?;
    for (request, outcome) in requests.into_iter().zip(outcomes) {
        if let Ok(changed @ [_, ..]) = outcome.as_deref() {
            published.standings.clear();
            log(request.peer, &request.correction, changed);
        }
        let _ = request.reply.send(outcome.map(|changed| changed.len()));
    }
    Ok(())
}

fn apply(db: &Connection, correction: &Correction) -> rusqlite::Result<Vec<Marks>> {
    let listed = correction.list(db)?;
    listed.into_iter().filter_map(|it| correction.apply(db, it).transpose()).collect()
}

/// The event has what is needed to undo the correction with `nimatron correct`.
fn log(peer: SocketAddr, Correction { selection, change }: &Correction, changed: &[Marks]) {
    let (change, to, was) = match change {
        Change::Rename(name) => ("rename", Some(name.as_str()), changed.first().map(|it| &it.name)),
        Change::MoveTo(class) => ("move", Some(class.as_str()), None),
        Change::LeaveOut => ("leave_out", None, None),
        Change::PutBack => ("put_back", None, None),
    };
    let class = selection.class.as_str();
    let count = changed.len();
    let numbers = changed.iter().take(MOST_LOGGED).map(|marks| marks.id.to_string());
    let entries = Vec::from_iter(numbers).join(",");
    info!(target: LOG, %peer, class, change, to, was, count, entries, "corrected");
}
