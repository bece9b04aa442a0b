//! Reads a class's marks: for each student and lesson, all their lines added up. `report --marks`, the
//! term's sheet, *Everyone* and *Download* all come from here.

use rusqlite::{Connection, Result, Row, Statement, params};
use serde::Serialize;

use super::hidden::Filter;
use super::key;
use super::lessons::{self, LAST_ACTIVE, Lesson, Pick};
use crate::text::Class;
use crate::visit::{TeacherKey, UnixTime};

/// Which marks are wanted.
pub(crate) struct SheetQuery {
    pub(crate) class: Class,
    pub(crate) pick: Pick,
    /// Past this many lines, those of the students who were last active longest ago are left out.
    pub(crate) most_lines: usize,
}

pub(crate) struct Sheet {
    /// All of the class's lessons, oldest first.
    pub(crate) lessons: Vec<Lesson>,
    /// Those that the lines are from.
    pub(crate) picked: Vec<Lesson>,
    pub(crate) lines: Vec<Marks>,
}

/// Until a key has been made, every key is wrong.
pub(crate) struct WrongKey;

/// One student in one lesson.
pub(crate) struct Marks {
    pub(crate) lines_id: i64,
    pub(crate) name: String,
    /// Whether the name is kept out of the players' sight.
    pub(crate) is_hidden: bool,
    pub(crate) class: Class,
    /// When the lesson began.
    pub(crate) lesson: UnixTime,
    pub(crate) started: UnixTime,
    /// The latest move in a game of any kind, if there has been one.
    pub(crate) last_played: Option<UnixTime>,
    /// The variant in which the student last played their own game.
    pub(crate) variant: Option<String>,
    /// Of the student's own games, in every variant.
    pub(crate) own: Totals,
    /// Of all their practice games and duels, whatever the rules.
    pub(crate) side: Totals,
}

#[derive(Clone, Copy, Default, Serialize)]
pub(crate) struct Totals {
    pub(crate) chances: i64,
    pub(crate) found: i64,
    pub(crate) hints: i64,
    pub(crate) best_run: i64,
}

impl Totals {
    fn of(line: &Row) -> Result<Self> {
        Ok(Self {
            chances: line.get(0)?,
            found: line.get(1)?,
            hints: line.get(2)?,
            best_run: line.get(3)?,
        })
    }

    #[must_use]
    pub(crate) fn plus(self, other: Self) -> Self {
        Self {
            chances: self.chances + other.chances,
            found: self.found + other.found,
            hints: self.hints + other.hints,
            best_run: self.best_run.max(other.best_run),
        }
    }

    /// The share of the chances that were found, rounded. `None` if there was no chance.
    pub(crate) fn percent(self) -> Option<i64> {
        (100 * self.found + self.chances / 2).checked_div(self.chances)
    }
}

impl Marks {
    /// Of games of every kind.
    pub(crate) fn totals(&self) -> Totals {
        self.own.plus(self.side)
    }

    /// When the student last joined or moved.
    pub(crate) fn last_active(&self) -> UnixTime {
        self.started.max(self.last_played.unwrap_or(self.started))
    }
}

/// The only way in which a server reads marks. The key is checked in the same transaction.
pub(crate) fn unlock(
    db: &Connection,
    given: TeacherKey,
    query: &SheetQuery,
) -> Result<Result<Sheet, WrongKey>> {
    let opens = key::read(db)?.is_some_and(|key| key.is_same_as(given));
    Ok(if opens { Ok(sheet(db, query)?) } else { Err(WrongKey) })
}

pub(crate) fn sheet(db: &Connection, query: &SheetQuery) -> Result<Sheet> {
    let lessons = lessons::all(db, &query.class)?;
    let picked = query.pick.among(&lessons).to_vec();
    let lines = lines(db, query, &picked)?;
    Ok(Sheet { lessons, picked, lines })
}

fn lines(db: &Connection, query: &SheetQuery, picked: &[Lesson]) -> Result<Vec<Marks>> {
    let (Some(first), Some(last)) = (picked.first(), picked.last()) else { return Ok(Vec::new()) };
    let filter = Filter::read(db)?;
    let mut members = db.prepare(&format!(
        "SELECT name, visit, started, iif(moves > 0 OR last_move > started, last_move, NULL),
             {LAST_ACTIVE}
         FROM members WHERE class = ? AND {LAST_ACTIVE} BETWEEN ? AND ? ORDER BY {LAST_ACTIVE} DESC"
    ))?;
    let mut games = db.prepare(
        "SELECT chances, found, hints, best_run, last_played, variant FROM lines WHERE visit = ?1
         UNION ALL
         SELECT chances, found, hints, best_run, last_played, NULL FROM side_lines WHERE visit = ?1",
    )?;
    let read = |member: &Row| {
        let name: String = member.get(0)?;
        let last_active = UnixTime(member.get(4)?);
        let lesson = picked[picked.partition_point(|lesson| lesson.last_active < last_active)];
        let mut marks = Marks {
            lines_id: member.get(1)?,
            is_hidden: !filter.shows(&name),
            name,
            class: query.class.clone(),
            lesson: lesson.began,
            started: UnixTime(member.get(2)?),
            last_played: member.get::<_, Option<i64>>(3)?.map(UnixTime),
            variant: None,
            own: Totals::default(),
            side: Totals::default(),
        };
        add_games(&mut marks, &mut games)?;
        Ok(marks)
    };
    let parameters = params![query.class.as_str(), first.began.0, last.last_active.0];
    members.query_map(parameters, read)?.take(query.most_lines).collect()
}

fn add_games(marks: &mut Marks, select: &mut Statement) -> Result<()> {
    let mut lines = select.query([marks.lines_id])?;
    let mut latest_own = i64::MIN;
    while let Some(line) = lines.next()? {
        let totals = Totals::of(line)?;
        let Some(variant) = line.get(5)? else {
            marks.side = marks.side.plus(totals);
            continue;
        };
        marks.own = marks.own.plus(totals);
        let last_played = line.get(4)?;
        if last_played >= latest_own {
            latest_own = last_played;
            marks.variant = Some(variant);
        }
    }
    Ok(())
}
