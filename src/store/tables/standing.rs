//! Reads a standing: how a group of players is doing in one variant, for `/recent` and the board.

use std::time::Duration;

use rusqlite::{Connection, Result, params};

use super::hidden::Filter;
use super::marks::{self, Marks};
use super::report::{COLUMNS, ReportRow};
use super::{ranks, until};
use crate::game::Variant;
use crate::store::bounds::REPORT_LIFE;
use crate::text::Class;
use crate::visit::{LESSON_BREAK, UnixTime};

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
    /// The pupils of a class's present lesson, ranked in the variant.
    Class(Class),
    /// A class's pupils with their marks, in every variant. Nobody is ranked.
    Everyone(Class, Lessons),
}

impl Players {
    pub(crate) fn of(class: Option<Class>) -> Self {
        class.map_or(Self::LastHour(None), Self::Class)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Lessons {
    /// The lines that began, or had a move, within the time of a [`LESSON_BREAK`].
    This,
    All,
}

impl Lessons {
    fn since(self) -> UnixTime {
        match self {
            Self::This => UnixTime::ago(LESSON_BREAK),
            Self::All => UnixTime::default(),
        }
    }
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
    /// This and the fields below are only for a class.
    pub(crate) class_size: usize,
    /// For [`Players::Class`]: how many pupils have made no move in a game of any kind.
    pub(crate) yet_to_start: usize,
    /// For [`Players::Everyone`]: up to [`MOST_PUPILS`], those who moved last first.
    pub(crate) pupils: Vec<Marks>,
    /// Whether the class is empty now, but has had pupils in an earlier lesson.
    pub(crate) has_only_earlier_lessons: bool,
}

pub(crate) fn standing(db: &Connection, variant: Variant, who: &Players) -> Result<Standing> {
    let filter = Filter::read(db)?;
    let mut standing = read(db, variant, who, &filter)?;
    if let Players::Class(class) | Players::Everyone(class, _) = who
        && standing.class_size == 0
    {
        let any = marks::read(db, class, Lessons::All.since(), |name| filter.shows(name), 1)?;
        standing.has_only_earlier_lessons = !any.is_empty();
    }
    Ok(standing)
}

/// Each query goes by an index straight to the rows that it counts. None has a `LIMIT`, since
/// hidden names could then use up the places of those that may be shown.
fn read(db: &Connection, variant: Variant, who: &Players, filter: &Filter) -> Result<Standing> {
    let variant = variant.name();
    let hour_ago = UnixTime::ago(RECENT);
    let soon = until(hour_ago);
    let expiry = UnixTime::ago(REPORT_LIFE);
    let (rows, parameters) = match who {
        Players::LastHour(None) => (
            "lines LEFT JOIN members USING (visit)
             WHERE variant = ? AND last_played BETWEEN ? AND ? AND class IS NULL",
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
            "members LEFT JOIN (SELECT * FROM lines WHERE variant = ? AND +last_played >= ?) AS lines
             USING (visit) WHERE class = ? AND last_move BETWEEN ? AND ?",
            params![variant, expiry.0, class.as_str(), Lessons::This.since().0, soon.0],
        ),
        Players::Everyone(class, lessons) => return everyone(db, class, *lessons, filter),
    };
    let mut standing = Standing::default();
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
        }
        if row.variant.is_some() {
            standing.players += 1;
            standing.reached_goal += usize::from(row.best_run >= GOAL);
            standing.best.push(row);
            // The worse half goes from time to time, so that a flood of rows takes little memory.
            if standing.best.len() == 2 * MOST_BEST {
                keep_the_best(&mut standing.best);
            }
        }
    }
    keep_the_best(&mut standing.best);
    let ranks = ranks(&standing.best, ReportRow::score);
    standing.best.iter_mut().zip(ranks).for_each(|(row, rank)| row.rank = rank);
    Ok(standing)
}

fn everyone(db: &Connection, class: &Class, lessons: Lessons, filter: &Filter) -> Result<Standing> {
    let mut standing = Standing::default();
    let count_and_filter = |name: &str| {
        let is_shown = filter.shows(name);
        standing.class_size += usize::from(is_shown);
        standing.hidden += usize::from(!is_shown);
        is_shown
    };
    standing.pupils = marks::read(db, class, lessons.since(), count_and_filter, MOST_PUPILS)?;
    Ok(standing)
}

fn keep_the_best(rows: &mut Vec<ReportRow>) {
    rows.sort_by_key(ReportRow::order);
    rows.truncate(MOST_BEST);
}
