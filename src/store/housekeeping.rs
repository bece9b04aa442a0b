//! Keeps the file within its bounds, in steps so small that no save waits long behind one.
//!
//! A *pass* prunes the boards, and then each other table in turn. It reads the table a part at a
//! time, chooses the rows to delete, and deletes them a part at a time. An index would avoid the
//! reading, but would slow every save. The reading is rare anyway: a pass skips a table that is
//! within its bounds, unless it is time to delete expired rows.

use std::future::pending;
use std::mem;
use std::time::Duration;

use tokio::time::{Instant, sleep_until};
use tracing::{info, warn};

use super::LOG;
use super::bounds::{MAX_ROWS, Prunable, least_valuable};
use super::error::StoreError;
use super::file::{Access, ScoreFile};
use super::tables::boards::{self, Spared};
use super::tables::expiring::{EXPIRING, ExpiringTable};
use crate::visit::UnixTime;

/// The least time from the start of one pass to the next.
const PASS_PERIOD: Duration = Duration::from_secs(1);
/// How often expired rows are deleted. The first deletion waits this long too, because a machine
/// that has just started may not have set its clock yet.
const EXPIRY_PERIOD: Duration = Duration::from_mins(10);
const PRUNING_REMINDER: Duration = Duration::from_mins(1);
/// Pruning goes this far below the bound, so that a table need not be read again after every save.
const SLACK: usize = 1000;
const READ_AT_ONCE: usize = 25_000;

/// How many rows one step deletes. The step grows with the `surplus`, so that deleting keeps up
/// with a flood of new rows.
fn step_size(surplus: usize) -> usize {
    (surplus / 8).max(2000)
}

/// The next step. A `table` is an index into [`EXPIRING`].
enum Step {
    Begin,
    Boards { left: usize, at_once: usize },
    Read { table: usize, rows: Vec<Prunable<i64>> },
    Delete { table: usize, doomed: Vec<Prunable<i64>>, at_once: usize },
}

pub(super) struct Housekeeping {
    step: Step,
    /// Something has been written since the last pass began.
    wanted: bool,
    next_pass: Instant,
    next_expiry: Instant,
    /// This pass deletes what has expired.
    expiring: bool,
    /// The rows in a best ten, which pruning must not delete.
    spared: Spared,
    /// Expired rows that have been deleted since the last log line.
    expired: usize,
    /// Surplus rows that have been deleted since the last log line.
    pruned: usize,
    next_log: Instant,
}

impl Housekeeping {
    pub(super) fn new() -> Self {
        let now = Instant::now();
        Self {
            step: Step::Begin,
            wanted: false,
            next_pass: now,
            next_expiry: now + EXPIRY_PERIOD,
            expiring: false,
            spared: Spared::default(),
            expired: 0,
            pruned: 0,
            next_log: now,
        }
    }

    pub(super) fn file_has_grown(&mut self) {
        self.wanted = true;
    }

    /// When the next step is to be taken. An idle server has none.
    fn next_step(&self) -> Option<Instant> {
        match self.step {
            Step::Begin => self.wanted.then_some(self.next_pass),
            _ => Some(Instant::now()),
        }
    }

    pub(super) fn is_due(&self) -> bool {
        self.next_step().is_some_and(|time| time <= Instant::now())
    }

    pub(super) async fn due(&self) {
        match self.next_step() {
            Some(time) => sleep_until(time).await,
            None => pending().await,
        }
    }

    /// A failure ends the pass.
    pub(super) fn step(&mut self, file: &ScoreFile) -> Result<(), StoreError> {
        let step = mem::replace(&mut self.step, Step::Begin);
        // If the file is gone, the next save logs a warning and creates a new file.
        if file.is_missing() {
            self.wanted = false;
            return Ok(());
        }
        self.step = match step {
            Step::Begin => {
                let now = Instant::now();
                self.wanted = false;
                self.next_pass = now + PASS_PERIOD;
                self.expiring = now >= self.next_expiry;
                if self.expiring {
                    self.next_expiry = now + EXPIRY_PERIOD;
                }
                let surplus = file.transact(Access::Read, boards::surplus)?;
                self.prune_boards(file, surplus, step_size(surplus))?
            }
            Step::Boards { left, at_once } => self.prune_boards(file, left, at_once)?,
            Step::Read { table, mut rows } => {
                let after = rows.last().map(|row| row.key);
                let part = file
                    .transact(Access::Read, |db| EXPIRING[table].read(db, after, READ_AT_ONCE))?;
                let finished = part.len() < READ_AT_ONCE;
                rows.extend(part);
                if finished {
                    let doomed = self.choose(&EXPIRING[table], rows);
                    Step::Delete { table, at_once: step_size(doomed.len()), doomed }
                } else {
                    Step::Read { table, rows }
                }
            }
            Step::Delete { table, mut doomed, at_once } => {
                let part = doomed.split_off(doomed.len().saturating_sub(at_once));
                let expiry = UnixTime::ago(EXPIRING[table].life);
                let deleted =
                    file.transact(Access::Write, |db| EXPIRING[table].delete(db, part))?;
                // A row that has been saved again since we read it was not deleted, and is not
                // counted.
                let expired = deleted.iter().filter(|it| self.expiring && it.time < expiry).count();
                self.expired += expired;
                self.pruned += deleted.len() - expired;
                if doomed.is_empty() {
                    self.next_table(file, table + 1)?
                } else {
                    Step::Delete { table, doomed, at_once }
                }
            }
        };
        Ok(())
    }

    /// Deletes only the surplus that was counted at the start of the pass. If we counted again, a
    /// steady flood would keep the pass from ever reaching the other tables.
    fn prune_boards(
        &mut self,
        file: &ScoreFile,
        left: usize,
        at_once: usize,
    ) -> Result<Step, StoreError> {
        let part = left.min(at_once);
        if part > 0 {
            self.pruned +=
                file.transact(Access::Write, |db| boards::prune(db, part, &mut self.spared))?;
        }
        match left - part {
            0 => self.next_table(file, 0),
            left => Ok(Step::Boards { left, at_once }),
        }
    }

    /// Goes on to the first table from `first` that needs it, or else ends the pass.
    fn next_table(&mut self, file: &ScoreFile, first: usize) -> Result<Step, StoreError> {
        let counts = file.transact(Access::Read, |db| {
            EXPIRING[first..].iter().map(|table| table.count(db)).collect::<Result<Vec<_>, _>>()
        })?;
        // When expiring, read every table that has rows. Otherwise read only those over the bound.
        let skip_up_to = if self.expiring { 0 } else { MAX_ROWS };
        if let Some(offset) = counts.iter().position(|&rows| rows > skip_up_to) {
            return Ok(Step::Read { table: first + offset, rows: Vec::new() });
        }
        // Expired rows are logged at once, with any pruned rows. Pruning alone is logged at most
        // once a minute.
        if self.expired > 0 || Instant::now() >= self.next_log {
            self.log();
        }
        Ok(Step::Begin)
    }

    fn choose(&self, table: &ExpiringTable, rows: Vec<Prunable<i64>>) -> Vec<Prunable<i64>> {
        let expiry = UnixTime::ago(table.life);
        let (mut doomed, rest): (Vec<_>, _) =
            rows.into_iter().partition(|row| self.expiring && row.time < expiry);
        if let surplus @ 1.. = rest.len().saturating_sub(MAX_ROWS) {
            doomed.extend(least_valuable(rest, surplus + SLACK, table.life));
        }
        // Delete in the order of the keys, so that each step rewrites few of SQLite's pages.
        doomed.sort_unstable_by_key(|row| row.key);
        doomed
    }

    pub(super) fn log(&mut self) {
        if let count @ 1.. = mem::take(&mut self.expired) {
            info!(target: LOG, count, "old rows deleted");
        }
        if let count @ 1.. = mem::take(&mut self.pruned) {
            warn!(target: LOG, count, "score file pruned");
            self.next_log = Instant::now() + PRUNING_REMINDER;
        }
    }
}

#[cfg(test)]
mod tests {
    use tokio::time::{advance, timeout};

    use super::*;

    /// Takes steps until there are none, and tells how many visits are left after each.
    async fn pass(housekeeping: &mut Housekeeping, file: &ScoreFile) -> Vec<usize> {
        let mut left = Vec::new();
        housekeeping.file_has_grown();
        while timeout(PASS_PERIOD * 2, housekeeping.due()).await.is_ok() {
            housekeeping.step(file).unwrap();
            left.push(file.transact(Access::Read, |db| EXPIRING[0].count(db)).unwrap());
        }
        left.dedup();
        left
    }

    #[tokio::test(start_paused = true)]
    async fn old_rows_go_after_ten_minutes_and_a_part_at_a_time() {
        let folder = tempfile::tempdir().unwrap();
        let file = ScoreFile::in_folder(folder.path());
        file.create().unwrap();
        let one_new_and_5000_old =
            "WITH RECURSIVE rows(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM rows WHERE n < 5000)
            INSERT INTO visits SELECT n, 0, 0, (n = 0) * unixepoch() * 1000, 0, '' FROM rows";
        file.transact(Access::Write, |db| db.execute_batch(one_new_and_5000_old)).unwrap();

        let mut housekeeping = Housekeeping::new();
        advance(Duration::from_secs(595)).await;
        assert_eq!(pass(&mut housekeeping, &file).await, [5001]);
        advance(Duration::from_secs(5)).await;
        assert_eq!(pass(&mut housekeeping, &file).await, [5001, 3001, 1001, 1]);
    }
}
