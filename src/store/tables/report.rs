//! Reads the report: a line for each visit and variant, and other lines for a class's side games.

use std::cmp::Reverse;

use rusqlite::{Connection, Params, Result, Row, params};

use super::lessons::{self, LAST_ACTIVE, Pick};
use super::until;
use crate::store::bounds::REPORT_LIFE;
use crate::text::Class;
use crate::visit::UnixTime;

/// How one player has done in one variant, or in one kind of side game.
#[derive(Clone, Debug)]
pub(crate) struct ReportRow {
    pub(crate) name: String,
    /// `None` for a student who has no line of their own yet. So is `last_played`.
    pub(crate) variant: Option<String>,
    /// When the visit began, or when it came into its lesson.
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
const COLUMNS: &str = "coalesce(members.name, lines.name), variant,
    coalesce(members.started, lines.started), last_played, wins, losses, hints, chances, found,
    best_run, class, NULL, NULL";

impl ReportRow {
    fn read(row: &Row) -> Result<Self> {
        let figure = |column| row.get::<_, Option<i64>>(column).map(Option::unwrap_or_default);
        Ok(Self {
            name: row.get(0)?,
            variant: row.get(1)?,
            started: UnixTime(row.get(2)?),
            last_played: row.get::<_, Option<i64>>(3)?.map(UnixTime),
            wins: figure(4)?,
            losses: figure(5)?,
            hints: figure(6)?,
            chances: figure(7)?,
            found: figure(8)?,
            best_run: figure(9)?,
            class: row.get(10)?,
            mode: row.get(11)?,
            take: row.get(12)?,
        })
    }
}

/// Everyone who has played at or after `since`. An expired line is left out, deleted yet or not.
pub(crate) fn everyone(db: &Connection, since: UnixTime) -> Result<Vec<ReportRow>> {
    let sql = format!(
        "SELECT {COLUMNS} FROM lines LEFT JOIN members USING (visit)
         WHERE last_played BETWEEN ? AND ? AND (class NOT NULL OR last_played >= ?)"
    );
    best_first(db, &sql, params![since.0, until(since).0, UnixTime::ago(REPORT_LIFE).0])
}

/// A class's own games since `since`, with the students who have joined and played none.
pub(crate) fn own_games(db: &Connection, class: &Class, since: UnixTime) -> Result<Vec<ReportRow>> {
    let sql = format!(
        "SELECT {COLUMNS} FROM members LEFT JOIN lines USING (visit)
         WHERE class = ? AND coalesce(last_played, last_move) >= ?"
    );
    best_first(db, &sql, params![class.as_str(), since.0])
}

/// The side games that a class has played at or after `since`, in the lessons of `pick`.
pub(crate) fn side_games(
    db: &Connection,
    class: &Class,
    pick: &Pick,
    since: UnixTime,
) -> Result<Vec<ReportRow>> {
    let lessons = lessons::all(db, class)?;
    let picked = pick.among(&lessons);
    let (Some(first), Some(last)) = (picked.first(), picked.last()) else { return Ok(Vec::new()) };
    let sql = format!(
        "SELECT name, variant, started, last_played, wins, losses, hints, chances, found,
             best_run, class, mode, nullif(take, 0)
         FROM members JOIN side_lines USING (visit)
         WHERE class = ? AND {LAST_ACTIVE} BETWEEN ? AND ? AND last_played >= ?"
    );
    best_first(db, &sql, params![class.as_str(), first.began.0, last.last_active.0, since.0])
}

/// By the longest run, then the most found, then the fewest chances, then whoever came first.
fn best_first(db: &Connection, sql: &str, parameters: impl Params) -> Result<Vec<ReportRow>> {
    let mut select = db.prepare(sql)?;
    let mut rows: Vec<_> = select.query_map(parameters, ReportRow::read)?.collect::<Result<_>>()?;
    rows.sort_by_key(|row| {
        (Reverse((row.variant.is_some(), row.best_run, row.found)), row.chances, row.started)
    });
    Ok(rows)
}
