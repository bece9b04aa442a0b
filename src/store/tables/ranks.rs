//! A player's rank on an all-time board, for the row that follows the best ten.
//!
//! SQLite can find a rank only by counting every better row. So one pass over a board notes the rank
//! of each score, and that serves every `/top` for a while.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::time::Duration;

use rusqlite::{Connection, Result};
use tokio::time::Instant;

use super::boards::{Contest, RANKING, Row, key, row_of};
use super::hidden::Filter;

/// A pass serves this long for each row that it read: 5 s for a full board, and next to no time for
/// a small one. So passes take a small share of the time, however often players ask.
const KEPT_FOR_EACH_ROW: Duration = Duration::from_micros(50);

/// The streak, the wins and the losses. A better score sorts first.
type Score = (Reverse<i64>, Reverse<i64>, i64);

#[derive(Default)]
pub(crate) struct Ranks(HashMap<Contest, Pass>);

struct Pass {
    /// Each score on the board, best first, with how many rows have that score or a better one.
    totals: Vec<(Score, usize)>,
    filter: Filter,
    good_until: Instant,
}

impl Ranks {
    /// The row of `name` with its rank. `None` if it has no row, or is hidden.
    pub(crate) fn row(
        &mut self,
        db: &Connection,
        contest: Contest,
        name: &str,
    ) -> Result<Option<Row>> {
        let Some(row) = row_of(db, contest, name)? else { return Ok(None) };
        let filter = Filter::read(db)?;
        if !filter.shows(name) {
            return Ok(None);
        }
        let is_good = |pass: &Pass| pass.filter == filter && Instant::now() < pass.good_until;
        if !self.0.get(&contest).is_some_and(is_good) {
            self.0.insert(contest, Pass::over(db, contest, filter)?);
        }
        let totals = &self.0[&contest].totals;
        let own = (Reverse(row.best_streak), Reverse(row.wins), row.losses);
        let better = &totals[..totals.partition_point(|(score, _)| *score < own)];
        Ok(Some(Row { rank: 1 + better.last().map_or(0, |&(_, rows)| rows), ..row }))
    }
}

impl Pass {
    fn over(db: &Connection, contest: Contest, filter: Filter) -> Result<Self> {
        let mut select = db.prepare(&format!(
            "SELECT best_streak, wins, losses, name FROM players WHERE opponent = ? ORDER BY {RANKING}"
        ))?;
        let mut rows = select.query([key(contest)])?;
        let mut totals = Vec::new();
        let mut rows_shown = 0;
        let mut kept_for = Duration::ZERO;
        while let Some(row) = rows.next()? {
            kept_for += KEPT_FOR_EACH_ROW;
            if filter.shows(row.get_ref(3)?.as_str()?) {
                let score = (Reverse(row.get(0)?), Reverse(row.get(1)?), row.get(2)?);
                rows_shown += 1;
                totals.pop_if(|(last, _)| *last == score);
                totals.push((score, rows_shown));
            }
        }
        Ok(Self { totals, filter, good_until: Instant::now() + kept_for })
    }
}
