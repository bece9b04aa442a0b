//! Reads a standing: how a group of players is doing in one variant, for `/recent` and the board.

use std::cmp::Reverse;
use std::time::Duration;

use rusqlite::{Connection, Result, Row, params};
use serde::Serialize;

use super::hidden::Filter;
use super::report::{COLUMNS, ReportRow};
use super::{ranks, until};
use crate::game::Variant;
use crate::store::bounds::REPORT_LIFE;
use crate::text::Class;
use crate::visit::UnixTime;

/// A run this long shows that the player knows the strategy.
pub(crate) const GOAL: i64 = 15;
const RECENT: Duration = Duration::from_hours(1);
/// More than any screen has room for.
const MOST_BEST: usize = 60;
const MOST_PUPILS: usize = 1000;

/// Whom a standing counts.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Players {
    /// Those who have played the variant in the last hour: in a class, or anywhere.
    LastHour(Option<Class>),
    /// Every pupil, whenever and whatever they have played.
    Class(Class),
}

/// A player whose name is hidden is counted in `hidden`, and nowhere else.
#[derive(Default)]
pub(crate) struct Standing {
    /// How many have played the variant in an ordinary game.
    pub(crate) players: usize,
    /// How many of those have a run of [`GOAL`].
    pub(crate) reached_goal: usize,
    pub(crate) best: Vec<ReportRow>,
    pub(crate) hidden: usize,
    /// This and the fields below are only for [`Players::Class`].
    pub(crate) class_size: usize,
    /// How many pupils have made no move in a game of any kind.
    pub(crate) yet_to_start: usize,
    /// Up to [`MOST_PUPILS`], those who moved last first.
    pub(crate) pupils: Vec<Pupil>,
}

pub(crate) struct Pupil {
    pub(crate) row: ReportRow,
    pub(crate) side: SideMarks,
}

/// All of a pupil's side games added up, whatever their rules. A lesson moves from one set-up to
/// the next, and the teacher should not have to follow it on the board.
#[derive(Serialize)]
pub(crate) struct SideMarks {
    chances: i64,
    found: i64,
    hints: i64,
}

/// Each query goes by an index straight to the rows that it counts. None has a `LIMIT`, since
/// hidden names could then use up the places of those that may be shown.
pub(crate) fn standing(db: &Connection, variant: Variant, who: &Players) -> Result<Standing> {
    let variant = variant.name();
    let hour_ago = UnixTime::ago(RECENT);
    let soon = until(hour_ago);
    let expiry = UnixTime::ago(REPORT_LIFE);
    let (rows, parameters) = match who {
        Players::LastHour(None) => (
            "lines LEFT JOIN members USING (visit) WHERE variant = ? AND last_played BETWEEN ? AND ?",
            params![variant, hour_ago.0, soon.0],
        ),
        // A class is small, and the last hour may hold a flood. So SQLite must start from the
        // members: CROSS fixes that order, and `+` keeps it from using the index on `last_played`.
        Players::LastHour(Some(class)) => (
            "members CROSS JOIN lines USING (visit)
             WHERE class = ? AND variant = ? AND +last_played BETWEEN ? AND ?",
            params![class.as_str(), variant, hour_ago.0, soon.0],
        ),
        Players::Class(class) => (
            "members LEFT JOIN (SELECT * FROM lines WHERE variant = ? AND +last_played >= ?2) AS lines
             USING (visit) WHERE last_move >= ?2 AND class = ?",
            params![variant, expiry.0, class.as_str()],
        ),
    };
    let filter = Filter::read(db)?;
    let mut standing = Standing::default();
    let mut pupils = Vec::new();
    let mut select = db.prepare(&format!("SELECT {COLUMNS} FROM {rows}"))?;
    for row in select.query_map(parameters, ReportRow::read)? {
        let row = row?;
        if !filter.shows(&row.name) {
            standing.hidden += 1;
            continue;
        }
        if matches!(who, Players::Class(_)) {
            standing.class_size += 1;
            standing.yet_to_start += usize::from(!row.moved);
            push_bounded(&mut pupils, row.clone(), MOST_PUPILS, latest_first);
        }
        if row.variant.is_some() {
            standing.players += 1;
            standing.reached_goal += usize::from(row.best_run >= GOAL);
            push_bounded(&mut standing.best, row, MOST_BEST, ReportRow::order);
        }
    }
    keep_first(&mut pupils, MOST_PUPILS, latest_first);
    standing.pupils =
        pupils.into_iter().map(|row| pupil(db, row, expiry)).collect::<Result<_>>()?;
    keep_first(&mut standing.best, MOST_BEST, ReportRow::order);
    let ranks = ranks(&standing.best, ReportRow::score);
    standing.best.iter_mut().zip(ranks).for_each(|(row, rank)| row.rank = rank);
    Ok(standing)
}

fn pupil(db: &Connection, row: ReportRow, expiry: UnixTime) -> Result<Pupil> {
    let mut select = db.prepare_cached(
        "SELECT coalesce(sum(chances), 0), coalesce(sum(found), 0), coalesce(sum(hints), 0)
         FROM side_lines WHERE visit = ? AND last_played >= ?",
    )?;
    let read = |sums: &Row| {
        Ok(SideMarks { chances: sums.get(0)?, found: sums.get(1)?, hints: sums.get(2)? })
    };
    let side = select.query_row([row.visit, expiry.0], read)?;
    Ok(Pupil { row, side })
}

fn latest_first(row: &ReportRow) -> Reverse<Option<UnixTime>> {
    Reverse(row.last_move)
}

/// Adds a row. Each time that there are twice as many as will be kept, it drops the worse half, so
/// that a flood of rows takes little memory.
fn push_bounded<K: Ord>(
    rows: &mut Vec<ReportRow>,
    row: ReportRow,
    most: usize,
    order: fn(&ReportRow) -> K,
) {
    rows.push(row);
    if rows.len() == 2 * most {
        keep_first(rows, most, order);
    }
}

fn keep_first<K: Ord>(rows: &mut Vec<ReportRow>, most: usize, order: fn(&ReportRow) -> K) {
    rows.sort_by_key(order);
    rows.truncate(most);
}
