//! Reads the report: a line for each visit and variant, and other lines for a class's side games.

use std::cmp::Reverse;

use rusqlite::{Connection, Result, Row, params};

use super::until;
use crate::store::bounds::REPORT_LIFE;
use crate::text::Class;
use crate::visit::UnixTime;

/// How one player has done in one variant, or in one kind of side game.
#[derive(Clone, Debug)]
pub(crate) struct ReportRow {
    /// The visit's `lines_id` when it wrote this line.
    pub(crate) lines_id: i64,
    /// Its place among a standing's best. Rows with the same best run, found and chances share one.
    pub(crate) rank: usize,
    /// Whether a visit in a class has made a move in a game of any kind.
    pub(crate) moved: bool,
    pub(crate) name: String,
    /// `None` for a pupil who has no line of their own yet. So is `last_played`.
    pub(crate) variant: Option<String>,
    /// When the visit began, or when its earlier lines were closed.
    pub(crate) started: UnixTime,
    pub(crate) last_played: Option<UnixTime>,
    pub(crate) wins: i64,
    pub(crate) losses: i64,
    pub(crate) hints: i64,
    pub(crate) chances: i64,
    pub(crate) found: i64,
    pub(crate) best_run: i64,
    pub(crate) class: Option<String>,
    /// `practice` or `duel`, on a line of side games.
    pub(crate) mode: Option<String>,
    /// The most that a move may take, on a line of side games with a limit.
    pub(crate) take: Option<i64>,
}

/// What [`ReportRow::read`] needs from a join of `lines` and `members`. Either may lack its row.
pub(super) const COLUMNS: &str = "visit, members.moves > 0 OR last_move > members.started,
    coalesce(lines.name, members.name), variant, coalesce(lines.started, members.started),
    last_played, wins, losses, hints, chances, found, best_run, class";

impl ReportRow {
    pub(super) fn read(row: &Row) -> Result<Self> {
        let time = |column| row.get::<_, Option<i64>>(column).map(|time| time.map(UnixTime));
        let figure = |column| row.get::<_, Option<i64>>(column).map(Option::unwrap_or_default);
        Ok(Self {
            lines_id: row.get(0)?,
            rank: 0,
            moved: figure(1)? != 0,
            name: row.get(2)?,
            variant: row.get(3)?,
            started: UnixTime(row.get(4)?),
            last_played: time(5)?,
            wins: figure(6)?,
            losses: figure(7)?,
            hints: figure(8)?,
            chances: figure(9)?,
            found: figure(10)?,
            best_run: figure(11)?,
            class: row.get(12)?,
            mode: None,
            take: None,
        })
    }

    /// Sorts the best first: by the longest run, then the most found, then the fewest chances.
    pub(super) fn score(&self) -> impl Ord + use<> {
        (Reverse((self.variant.is_some(), self.best_run, self.found)), self.chances)
    }

    /// Among equal scores, whoever came first stays first.
    pub(super) fn order(&self) -> impl Ord + use<> {
        (self.score(), self.started)
    }
}

/// Everyone who has played at or after `since`, best first. A class lists its other pupils too.
pub(crate) fn report(
    db: &Connection,
    class: Option<&Class>,
    since: UnixTime,
) -> Result<Vec<ReportRow>> {
    let [since, until] = period(since);
    let (rows, parameters) = match class {
        None => (
            "lines LEFT JOIN members USING (visit) WHERE last_played BETWEEN ? AND ?",
            params![since, until],
        ),
        Some(class) => (
            "members LEFT JOIN lines USING (visit)
             WHERE coalesce(last_played, last_move) BETWEEN ? AND ? AND class = ?",
            params![since, until, class.as_str()],
        ),
    };
    let mut select = db.prepare(&format!("SELECT {COLUMNS} FROM {rows}"))?;
    let mut rows: Vec<_> = select.query_map(parameters, ReportRow::read)?.collect::<Result<_>>()?;
    rows.sort_by_key(ReportRow::order);
    Ok(rows)
}

/// The side games that a class has played at or after `since`, best first.
pub(crate) fn side_games(
    db: &Connection,
    class: &Class,
    since: UnixTime,
) -> Result<Vec<ReportRow>> {
    let [since, until] = period(since);
    let mut select = db.prepare(
        "SELECT visit, true, name, variant, started, last_played, wins, losses, hints,
             chances, found, best_run, class, mode, nullif(take, 0) AS take
         FROM members JOIN side_lines USING (visit)
         WHERE class = ? AND last_played BETWEEN ? AND ?",
    )?;
    let read = |row: &Row| {
        Ok(ReportRow { mode: row.get("mode")?, take: row.get("take")?, ..ReportRow::read(row)? })
    };
    let mut rows: Vec<_> =
        select.query_map(params![class.as_str(), since, until], read)?.collect::<Result<_>>()?;
    rows.sort_by_key(ReportRow::order);
    Ok(rows)
}

/// The tag of each class that is kept, the one that played last first.
pub(crate) fn classes(db: &Connection) -> Result<Vec<String>> {
    db.prepare(
        "SELECT class FROM members WHERE last_move >= ? GROUP BY class ORDER BY max(last_move) DESC",
    )?
    .query_map([UnixTime::ago(REPORT_LIFE).0], |row| row.get(0))?
    .collect()
}

/// The first and last moment that a report covers. Expired lines are outside it, deleted yet or not.
pub(super) fn period(since: UnixTime) -> [i64; 2] {
    [since.max(UnixTime::ago(REPORT_LIFE)).0, until(since).0]
}
