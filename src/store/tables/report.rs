//! The `lines` and `members` tables, which the report, `/recent` and the class board read.

use std::cmp::Reverse;
use std::time::Duration;

use rusqlite::{Connection, Result, Statement, params};
use serde::Serialize;

use super::hidden::Filter;
use super::{ranks, until};
use crate::game::Variant;
use crate::store::bounds::REPORT_LIFE;
use crate::text::Class;
use crate::visit::{Record, UnixTime, Visit};

/// A run this long shows that the player knows the strategy.
pub(crate) const GOAL: i64 = 15;
const RECENT: Duration = Duration::from_hours(1);
/// More than any screen has room for.
const MOST_BEST: usize = 60;
const MOST_PUPILS: usize = 1000;

/// How one visit has gone in one variant. Its fields, in this order, are the report's columns.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct ReportRow {
    /// The visit's id.
    #[serde(skip)]
    pub(crate) visit: i64,
    /// Among a standing's best. Rows with the same best run, found and chances share one.
    #[serde(skip)]
    pub(crate) rank: usize,
    /// In any game, side games too. It is kept only in a class.
    #[serde(skip)]
    pub(crate) last_move: Option<UnixTime>,
    pub(crate) name: String,
    /// A pupil who has not moved has none, and no `last_played`.
    pub(crate) variant: Option<String>,
    /// When the visit began.
    pub(crate) started: UnixTime,
    pub(crate) last_played: Option<UnixTime>,
    pub(crate) wins: i64,
    pub(crate) losses: i64,
    pub(crate) hints: i64,
    pub(crate) chances: i64,
    pub(crate) found: i64,
    pub(crate) best_run: i64,
    pub(crate) class: Option<String>,
}

/// What [`ReportRow::read`] takes, from a join of `lines` and `members` in either direction.
const COLUMNS: &str = "visit, last_move, coalesce(lines.name, members.name), variant,
    coalesce(lines.started, members.started), last_played, wins, losses, hints, chances, found, best_run, class";

impl ReportRow {
    fn read(row: &rusqlite::Row) -> Result<Self> {
        let time =
            |column| Ok::<_, rusqlite::Error>(row.get::<_, Option<i64>>(column)?.map(UnixTime));
        let figure = |column| row.get::<_, Option<i64>>(column).map(Option::unwrap_or_default);
        Ok(Self {
            visit: row.get(0)?,
            rank: 0,
            last_move: time(1)?,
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
        })
    }

    /// The lower, the better.
    fn score(&self) -> impl Ord + use<> {
        (Reverse((self.variant.is_some(), self.best_run, self.found)), self.chances)
    }

    fn order(&self) -> impl Ord + use<> {
        (self.score(), self.started)
    }
}

/// Writes visits into the report, within one transaction.
pub(super) struct Writer<'a> {
    line: Statement<'a>,
    member: Statement<'a>,
}

impl<'a> Writer<'a> {
    pub(super) fn new(db: &'a Connection) -> Result<Self> {
        let line = db.prepare(
            "INSERT INTO lines VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12)
             ON CONFLICT DO UPDATE SET name = ?3, last_played = ?5, wins = ?6, losses = ?7, hints = ?8,
                 chances = ?9, found = ?10, best_run = ?11, moves = ?12",
        )?;
        let member = db.prepare(
            "INSERT INTO members VALUES (?1, ?2, ?3, ?4, ?5, ?6)
             ON CONFLICT DO UPDATE SET class = ?2, name = ?3, last_move = ?5, moves = ?6",
        )?;
        Ok(Self { line, member })
    }

    pub(super) fn save(&mut self, visit: &Visit) -> Result<()> {
        let (id, name, began) = (visit.id, visit.name.as_str(), visit.began.0);
        if let Some(class) = &visit.class {
            self.member.execute(params![
                id,
                class.as_str(),
                name,
                began,
                visit.last_move.0,
                visit.moves()
            ])?;
        }
        for Record { variant, score, figures, moves, last_played } in &visit.records {
            // A teacher wants to see the pupil who has asked for a hint and still not moved.
            if *moves > 0 || visit.class.is_some() && figures.hints > 0 {
                self.line.execute(params![
                    id,
                    variant.name(),
                    name,
                    began,
                    if *moves > 0 { last_played.0 } else { visit.last_move.0 },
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
}

/// Everyone who has played at or after `since`, best first. A class lists its other pupils too.
pub(crate) fn report(
    db: &Connection,
    class: Option<&Class>,
    since: UnixTime,
) -> Result<Vec<ReportRow>> {
    let until = until(since).0;
    let since = since.max(UnixTime::ago(REPORT_LIFE)).0;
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

/// Whom a standing counts.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Players {
    /// Those who have played the variant in the last hour: in a class, or anywhere.
    LastHour(Option<Class>),
    /// Every pupil, whenever and whatever they have played.
    Class(Class),
}

/// How some players stand in one variant. Hidden names count for nothing but `hidden`.
#[derive(Default)]
pub(crate) struct Standing {
    /// How many have played it, and how many of those have a run of [`GOAL`].
    pub(crate) players: usize,
    pub(crate) reached_goal: usize,
    pub(crate) best: Vec<ReportRow>,
    /// For [`Players::Class`]: how many pupils there are, and the thousand who moved last.
    pub(crate) class_size: usize,
    pub(crate) pupils: Vec<ReportRow>,
    pub(crate) hidden: usize,
}

/// Each query goes by an index straight to the rows that it counts, and none is cut before the filter.
pub(crate) fn standing(db: &Connection, variant: Variant, who: &Players) -> Result<Standing> {
    let hour = UnixTime::ago(RECENT);
    let (variant, hour, soon) = (variant.name(), hour.0, until(hour).0);
    let (rows, parameters) = match who {
        Players::LastHour(None) => (
            "lines LEFT JOIN members USING (visit) WHERE variant = ? AND last_played BETWEEN ? AND ?",
            params![variant, hour, soon],
        ),
        // CROSS keeps SQLite from starting at the lines.
        Players::LastHour(Some(class)) => (
            "members CROSS JOIN lines USING (visit)
             WHERE class = ? AND variant = ? AND +last_played BETWEEN ? AND ?",
            params![class.as_str(), variant, hour, soon],
        ),
        Players::Class(class) => (
            "members LEFT JOIN (SELECT * FROM lines WHERE variant = ? AND +last_played >= ?2) AS lines
             USING (visit) WHERE last_move >= ?2 AND class = ?",
            params![variant, UnixTime::ago(REPORT_LIFE).0, class.as_str()],
        ),
    };
    let (filter, mut standing) = (Filter::read(db)?, Standing::default());
    let mut select = db.prepare(&format!("SELECT {COLUMNS} FROM {rows}"))?;
    for row in select.query_map(parameters, ReportRow::read)? {
        let row = row?;
        if !filter.shows(&row.name) {
            standing.hidden += 1;
            continue;
        }
        if matches!(who, Players::Class(_)) {
            standing.class_size += 1;
            push_bounded(&mut standing.pupils, row.clone(), MOST_PUPILS, latest_first);
        }
        if row.variant.is_some() {
            standing.players += 1;
            standing.reached_goal += usize::from(row.best_run >= GOAL);
            push_bounded(&mut standing.best, row, MOST_BEST, ReportRow::order);
        }
    }
    keep_first(&mut standing.pupils, MOST_PUPILS, latest_first);
    keep_first(&mut standing.best, MOST_BEST, ReportRow::order);
    let ranks = ranks(&standing.best, ReportRow::score);
    standing.best.iter_mut().zip(ranks).for_each(|(row, rank)| row.rank = rank);
    Ok(standing)
}

fn latest_first(row: &ReportRow) -> Reverse<Option<UnixTime>> {
    Reverse(row.last_move)
}

/// Holds no more than twice the `most` that will be kept, however many rows pass.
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
