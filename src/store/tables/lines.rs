//! The `lines` table, which the report and the class board read.

use std::time::Duration;

use rusqlite::{Connection, Result, params};

use super::hidden;
use super::prune::Table;
use super::schema::has_table;
use crate::store::line::{Line, RECENT, Recent};
use crate::visit::UnixTime;
use crate::visit::{Record, Visit};

const LINES: Table =
    Table { name: "lines", key: &["rowid"], worth: "moves", time: "last_played", slack: 1000 };
const LINE_LIFE: Duration = Duration::from_hours(90 * 24);
const MOST_RECENT_LINES: usize = 10_000;

pub(super) fn save(db: &Connection, visit: &Visit) -> Result<()> {
    let mut upsert = db.prepare_cached(
        "INSERT INTO lines VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12) ON CONFLICT DO UPDATE
         SET last_played = ?5, wins = ?6, losses = ?7, hints = ?8, chances = ?9, found = ?10,
             best_run = ?11, moves = ?12",
    )?;
    for Record { variant, score, figures, moves, last_played } in &visit.records {
        if *moves > 0 {
            upsert.execute(params![
                visit.id,
                variant.name(),
                visit.name.as_str(),
                visit.began.0,
                last_played.0,
                score.wins,
                score.losses,
                figures.hints,
                figures.chances,
                figures.found,
                figures.best_run,
                moves
            ])?;
        }
    }
    Ok(())
}

/// Everyone who has played at or after `since`, best first.
pub(crate) fn report(db: &Connection, since: UnixTime) -> Result<Vec<Line>> {
    read(db, since.max(UnixTime::ago(LINE_LIFE)), usize::MAX, |_| true)
}

pub(crate) fn recent(db: &Connection) -> Result<Recent> {
    Ok(Recent(read(db, UnixTime::ago(RECENT), MOST_RECENT_LINES, hidden::filter(db)?)?.into()))
}

fn read(
    db: &Connection,
    since: UnixTime,
    most: usize,
    shown: impl Fn(&str) -> bool,
) -> Result<Vec<Line>> {
    if !has_table(db, LINES.name)? {
        return Ok(Vec::new());
    }
    let mut select = db.prepare(
        "SELECT name, variant, started, last_played, wins, losses, hints, chances, found, best_run
         FROM lines WHERE last_played >= ? ORDER BY best_run DESC, found DESC, chances, started",
    )?;
    let lines = select.query_map([since.0], |row| {
        let (name, variant, started, last_played, wins, losses, hints, chances, found, best_run) =
            row.try_into()?;
        let (started, last_played) = (UnixTime(started), UnixTime(last_played));
        Ok(Line {
            name,
            variant,
            started,
            last_played,
            wins,
            losses,
            hints,
            chances,
            found,
            best_run,
        })
    })?;
    lines.filter(|line| line.as_ref().map_or(true, |line| shown(&line.name))).take(most).collect()
}

pub(crate) fn expire(db: &Connection) -> Result<()> {
    db.execute("DELETE FROM lines WHERE last_played < ?", [UnixTime::ago(LINE_LIFE).0]).map(drop)
}

pub(crate) fn prune(db: &Connection) -> Result<usize> {
    LINES.prune(db, || Ok(Vec::new()))
}
