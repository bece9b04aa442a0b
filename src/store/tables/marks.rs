//! Reads a class's marks: each entry, with its figures added up. `report --marks`, the term's sheet,
//! *Everyone* and *Download* all come from here.

use rusqlite::{Connection, OptionalExtension, Result, params};
use serde::Serialize;

use super::hidden::Filter;
use super::lessons::{self, Lesson, Listed, Listing, Scope};
use crate::text::Class;
use crate::visit::UnixTime;

pub(crate) struct Sheet {
    /// All of the class's lessons, oldest first.
    pub(crate) lessons: Vec<Lesson>,
    /// Those that the entries are from.
    pub(crate) picked: Vec<Lesson>,
    pub(crate) entries: Vec<Marks>,
}

/// A sheet, with what else *Everyone* shows.
pub(crate) struct BoardSheet {
    pub(crate) sheet: Sheet,
    /// How many of the class's entries are left out.
    pub(crate) left_out: i64,
    /// Tells which names are kept out of the players' sight.
    pub(crate) filter: Filter,
}

/// One entry: one student in one lesson.
pub(crate) struct Marks {
    /// The entry's number.
    pub(crate) id: i64,
    /// What the student's visit calls the entry.
    pub(crate) key: i64,
    pub(crate) name: String,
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

/// Past `most` entries, those that were last active longest ago are left off.
pub(crate) fn board_sheet(db: &Connection, scope: &Scope, most: usize) -> Result<BoardSheet> {
    let class = &scope.class;
    let Listing { mut lessons, picked, entries } = lessons::list(db, scope)?;
    // The board's list of lessons stays the same while it shows the left-out entries.
    if scope.left_out {
        lessons = lessons::all(db, class, false)?;
    }
    let entries = entries.iter().take(most).filter_map(|&it| read(db, class, it).transpose());
    let sheet = Sheet { lessons, picked, entries: entries.collect::<Result<_>>()? };
    let count = "SELECT count(*) FROM entries WHERE class = ? AND left_out = true";
    let left_out = db.query_row(count, [class.as_str()], |row| row.get(0))?;
    Ok(BoardSheet { sheet, left_out, filter: Filter::read(db)? })
}

/// `None` if the entry has left `class` since it was listed.
pub(crate) fn read(db: &Connection, class: &Class, listed: Listed) -> Result<Option<Marks>> {
    let mut select = db.prepare_cached(
        "SELECT key, name, started, last_move FROM entries WHERE id = ? AND class = ?",
    )?;
    let entry = select.query_row(params![listed.id, class.as_str()], |row| {
        Ok(Marks {
            id: listed.id,
            key: row.get(0)?,
            name: row.get(1)?,
            class: class.clone(),
            lesson: listed.lesson,
            started: UnixTime(row.get(2)?),
            last_played: row.get::<_, Option<i64>>(3)?.map(UnixTime),
            variant: None,
            own: Totals::default(),
            side: Totals::default(),
        })
    });
    entry.optional()?.map(|marks| with_figures(db, marks)).transpose()
}

fn with_figures(db: &Connection, mut marks: Marks) -> Result<Marks> {
    let mut select = db.prepare_cached(
        "SELECT chances, found, hints, best_run, last_played, variant FROM own_figures WHERE entry = ?1
         UNION ALL
         SELECT chances, found, hints, best_run, last_played, NULL FROM side_figures WHERE entry = ?1",
    )?;
    let mut rows = select.query([marks.id])?;
    let mut latest_own = i64::MIN;
    while let Some(row) = rows.next()? {
        let totals = Totals {
            chances: row.get(0)?,
            found: row.get(1)?,
            hints: row.get(2)?,
            best_run: row.get(3)?,
        };
        let last_played = row.get(4)?;
        let own_variant: Option<String> = row.get(5)?;
        if own_variant.is_none() {
            marks.side = marks.side.plus(totals);
            continue;
        }
        marks.own = marks.own.plus(totals);
        if last_played >= latest_own {
            latest_own = last_played;
            marks.variant = own_variant;
        }
    }
    Ok(marks)
}
