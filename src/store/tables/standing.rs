//! Reads a standing: the best runs in one variant, for `/recent` and the projector.
//!
//! Anybody can ask for a standing. So nothing here reads a chance, a find or a hint, and the order
//! does not depend on them either.

use std::cmp::Reverse;
use std::time::Duration;

use rusqlite::{Connection, Params, Result, params};

use super::hidden::Filter;
use super::lessons;
use super::{shared_ranks, until};
use crate::game::Variant;
use crate::text::Class;
use crate::visit::UnixTime;

/// A run this long shows that the player knows the strategy.
pub(crate) const GOAL: i64 = 15;
const RECENT: Duration = Duration::from_hours(1);
/// More than any screen has room for.
const MOST_BEST: usize = 60;
/// A class's standing counts only this many students, those who were last active. A flooded class
/// has any number, and reading them all would hold up the saves.
const MOST_STUDENTS: usize = 2000;

/// Gives each entry's key, name and start, its best run if it has a move in the variant `?1`, and
/// whether it has a move in any game. A hint alone earns no place among the runs.
const PLAYERS: &str = "SELECT key, name, started, best_run, last_move NOT NULL
    FROM entries LEFT JOIN own_figures ON entry = id AND variant = ?1 AND own_figures.moves > 0";

/// Whose standing, in which variant. A class's is of its lesson in progress. With no class, it is of
/// the last hour's players who are in none.
pub(crate) type Group = (Variant, Option<Class>);

/// A player whose name is hidden is counted in `hidden`, and nowhere else.
#[derive(Default)]
pub(crate) struct Standing {
    /// How many have played the variant in their own game.
    pub(crate) players: usize,
    /// How many of those have a run of [`GOAL`].
    pub(crate) reached_goal: usize,
    pub(crate) best: Vec<Run>,
    pub(crate) hidden: usize,
    /// `players`, and the students who have not played the variant.
    pub(crate) class_size: usize,
    /// How many students have made no move in a game of any kind.
    pub(crate) yet_to_start: usize,
    /// Whether the class has had a lesson, but has none in progress.
    pub(crate) has_only_earlier_lessons: bool,
}

pub(crate) struct Run {
    pub(crate) entry_key: i64,
    /// Equal runs share one.
    pub(crate) rank: usize,
    pub(crate) name: String,
    pub(crate) best_run: i64,
    started: i64,
}

pub(crate) fn standing(db: &Connection, (variant, class): &Group) -> Result<Standing> {
    match class {
        Some(class) => of_class(db, *variant, class),
        None => of_the_last_hour(db, *variant),
    }
}

fn of_class(db: &Connection, variant: Variant, class: &Class) -> Result<Standing> {
    let Some(lesson) = lessons::in_progress(db, class, MOST_STUDENTS)? else {
        let mut any =
            db.prepare_cached("SELECT 1 FROM entries WHERE class = ? AND left_out = false")?;
        let has_only_earlier_lessons = any.exists([class.as_str()])?;
        return Ok(Standing { has_only_earlier_lessons, ..Standing::default() });
    };
    let sql = format!(
        "{PLAYERS} WHERE class = ?2 AND left_out = false AND last_active BETWEEN ?3 AND ?4
         ORDER BY last_active DESC LIMIT {MOST_STUDENTS}"
    );
    count(db, &sql, params![variant.name(), class.as_str(), lesson.began.0, lesson.last_active.0])
}

/// The query has no `LIMIT`, since hidden names could then use up the places of the others.
fn of_the_last_hour(db: &Connection, variant: Variant) -> Result<Standing> {
    let hour_ago = UnixTime::ago(RECENT);
    let sql = format!(
        "{PLAYERS} WHERE class IS NULL AND last_active >= ?2 AND last_played BETWEEN ?2 AND ?3"
    );
    count(db, &sql, params![variant.name(), hour_ago.0, until(hour_ago).0])
}

/// `sql` begins with [`PLAYERS`].
fn count(db: &Connection, sql: &str, parameters: impl Params) -> Result<Standing> {
    let filter = Filter::read(db)?;
    let mut standing = Standing::default();
    let mut select = db.prepare_cached(sql)?;
    let mut rows = select.query(parameters)?;
    while let Some(row) = rows.next()? {
        let (entry_key, name, started, best_run, has_moved): (_, String, _, Option<i64>, bool) =
            row.try_into()?;
        if !filter.shows(&name) {
            standing.hidden += 1;
            continue;
        }
        standing.class_size += 1;
        standing.yet_to_start += usize::from(!has_moved);
        if let Some(best_run) = best_run {
            standing.players += 1;
            standing.reached_goal += usize::from(best_run >= GOAL);
            standing.best.push(Run { entry_key, rank: 0, name, best_run, started });
            // The worse half goes from time to time, so that a flood of rows takes little memory.
            if standing.best.len() == 2 * MOST_BEST {
                keep_the_best(&mut standing.best);
            }
        }
    }
    keep_the_best(&mut standing.best);
    let ranks = shared_ranks(&standing.best, |run| run.best_run);
    standing.best.iter_mut().zip(ranks).for_each(|(run, rank)| run.rank = rank);
    Ok(standing)
}

/// Among equal runs, whoever came first stays first.
fn keep_the_best(runs: &mut Vec<Run>) {
    runs.sort_by_key(|run| (Reverse(run.best_run), run.started));
    runs.truncate(MOST_BEST);
}
