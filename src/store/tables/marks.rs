//! Reads a pupil's marks: all their lines of one lesson, added up. Both `report --marks` and the
//! board's *Everyone* come from here.

use rusqlite::{Connection, Result, Row, Statement, params};
use serde::Serialize;

use super::report::period;
use crate::store::bounds::REPORT_LIFE;
use crate::text::{Class, fold};
use crate::visit::UnixTime;

/// One pupil in one lesson.
#[derive(Clone)]
pub(crate) struct Marks {
    pub(crate) lines_id: i64,
    pub(crate) name: String,
    pub(crate) class: Class,
    pub(crate) started: UnixTime,
    /// The latest move in a game of any kind, if there has been one.
    pub(crate) last_played: Option<UnixTime>,
    /// The variant in which the pupil last played their own game.
    pub(crate) variant: Option<String>,
    /// Of the pupil's own games, in every variant.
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
    fn add(&mut self, line: &Row) -> Result<()> {
        self.chances += line.get::<_, i64>(0)?;
        self.found += line.get::<_, i64>(1)?;
        self.hints += line.get::<_, i64>(2)?;
        self.best_run = self.best_run.max(line.get(3)?);
        Ok(())
    }
}

impl Marks {
    /// The share of all chances that were found, rounded. `None` if there was no chance.
    pub(crate) fn percent(&self) -> Option<i64> {
        let chances = self.own.chances + self.side.chances;
        let found = self.own.found + self.side.found;
        (100 * found + chances / 2).checked_div(chances)
    }

    /// The order of the sheet: by name, with accents ignored, and then by time.
    pub(crate) fn sort(sheet: &mut [Self]) {
        sheet.sort_by_cached_key(|marks| (fold(&marks.name), marks.name.clone(), marks.started));
    }
}

/// The marks of a class's pupils who began or moved at or after `since`, the latest first. It asks
/// `wanted` about every name, and gives the first `most` that are wanted.
pub(crate) fn read(
    db: &Connection,
    class: &Class,
    since: UnixTime,
    mut wanted: impl FnMut(&str) -> bool,
    most: usize,
) -> Result<Vec<Marks>> {
    let [since, until] = period(since);
    let mut members = db.prepare(
        "SELECT name, visit, started, iif(moves > 0 OR last_move > started, last_move, NULL)
         FROM members WHERE class = ? AND last_move BETWEEN ? AND ? ORDER BY last_move DESC",
    )?;
    let mut members = members.query(params![class.as_str(), since, until])?;
    let mut lines = db.prepare(
        "SELECT chances, found, hints, best_run, last_played, variant FROM lines WHERE visit = ?1
         UNION ALL
         SELECT chances, found, hints, best_run, last_played, NULL FROM side_lines WHERE visit = ?1",
    )?;
    let expiry = UnixTime::ago(REPORT_LIFE);
    let mut sheet = Vec::new();
    while let Some(member) = members.next()? {
        let name: String = member.get(0)?;
        if wanted(&name) && sheet.len() < most {
            let marks = sheet.push_mut(Marks {
                lines_id: member.get(1)?,
                name,
                class: class.clone(),
                started: UnixTime(member.get(2)?),
                last_played: member.get::<_, Option<i64>>(3)?.map(UnixTime),
                variant: None,
                own: Totals::default(),
                side: Totals::default(),
            });
            add_lines(marks, &mut lines, expiry)?;
        }
    }
    Ok(sheet)
}

fn add_lines(marks: &mut Marks, select: &mut Statement, expiry: UnixTime) -> Result<()> {
    let mut lines = select.query([marks.lines_id])?;
    let mut latest_own = expiry;
    while let Some(line) = lines.next()? {
        let last_played = UnixTime(line.get(4)?);
        match line.get(5)? {
            _ if last_played < expiry => {}
            None => marks.side.add(line)?,
            Some(variant) => {
                marks.own.add(line)?;
                if last_played >= latest_own {
                    latest_own = last_played;
                    marks.variant = Some(variant);
                }
            }
        }
    }
    Ok(())
}
