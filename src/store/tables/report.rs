//! Reads the reports that split an entry by game: a row for each variant, or each kind of side game.

use rusqlite::{Connection, Result, Row};

use crate::visit::UnixTime;

/// How one player has done in one variant, or in one kind of side game.
#[derive(Clone, Debug)]
pub(crate) struct ReportRow {
    pub(crate) name: String,
    /// `None` for a student who has played no game of their own. So is `last_played`.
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
    /// `practice` or `duel`, in a row of side games.
    pub(crate) mode: Option<String>,
    /// The most that a move may take, in a row of side games with a limit.
    pub(crate) take: Option<i64>,
    /// When the entry's player last joined or moved, in a game of any kind.
    pub(crate) last_active: UnixTime,
}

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
            last_active: UnixTime(row.get(13)?),
        })
    }
}

/// An entry's own games. An entry that has none gets one row, with no variant.
pub(crate) fn own_games(db: &Connection, entry: i64) -> Result<Vec<ReportRow>> {
    let mut select = db.prepare_cached(
        "SELECT name, variant, started, last_played, wins, losses, hints, chances, found, best_run,
             class, NULL, NULL, last_active
         FROM entries LEFT JOIN own_figures ON entry = id WHERE id = ?",
    )?;
    select.query_map([entry], ReportRow::read)?.collect()
}

pub(crate) fn side_games(db: &Connection, entry: i64) -> Result<Vec<ReportRow>> {
    let mut select = db.prepare_cached(
        "SELECT name, variant, started, last_played, wins, losses, hints, chances, found, best_run,
             class, mode, nullif(take, 0), last_active
         FROM entries JOIN side_figures ON entry = id WHERE id = ?",
    )?;
    select.query_map([entry], ReportRow::read)?.collect()
}
