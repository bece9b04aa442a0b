//! Saves and deletes entries, with their figures.

use rusqlite::{Connection, OptionalExtension, Result, Statement, params};

use crate::text::Class;
use crate::visit::{Entry, Record, SideRecord, UnixTime};

/// Lasts for one transaction, so that its statements are prepared once for many visits.
pub(super) struct Writer<'a> {
    update: Statement<'a>,
    insert: Statement<'a>,
    withdraw: Statement<'a>,
    own_figures: Statement<'a>,
    side_figures: Statement<'a>,
}

impl<'a> Writer<'a> {
    pub(super) fn new(db: &'a Connection) -> Result<Self> {
        // An upsert would use up an entry's number at each save, so these are two statements.
        let update = db.prepare(
            "UPDATE entries SET class = iif(corrected, class, ?2), name = iif(corrected, name, ?3),
                 started = ?4, last_move = ?5, moves = ?6
             WHERE key = ?1 RETURNING id",
        )?;
        let insert = db.prepare(
            "INSERT INTO entries (key, class, name, started, last_move, moves)
             SELECT ?1, ?2, ?3, ?4, ?5, ?6 WHERE ?1 NOT IN deleted_entries RETURNING id",
        )?;
        let withdraw = db.prepare(
            "DELETE FROM entries WHERE key = ? AND moves = 0 AND NOT corrected AND NOT left_out",
        )?;
        let own_figures = db.prepare(
            "REPLACE INTO own_figures (entry, variant, last_played, wins, losses, hints, chances,
                 found, best_run, moves)
             VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        )?;
        let side_figures = db.prepare(
            "REPLACE INTO side_figures (entry, mode, variant, take, last_played, wins, losses, hints,
                 chances, found, best_run)
             VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        )?;
        Ok(Self { update, insert, withdraw, own_figures, side_figures })
    }

    pub(super) fn save(&mut self, entry: &Entry) -> Result<()> {
        let is_student = entry.class.is_some();
        // A teacher wants to see the student who has asked for a hint and still not moved.
        let is_reported = |it: &&Record| it.moves > 0 || is_student && it.figures.hints > 0;
        let mut records = entry.records.iter().filter(is_reported).peekable();
        if !is_student && records.peek().is_none() {
            // A visit that gives way to a resumed one before its first move leaves its class.
            return self.withdraw.execute([entry.key]).map(drop);
        }
        let Some(id) = self.save_row(entry)? else { return Ok(()) };
        records.try_for_each(|record| self.save_own_figures(id, entry, record))?;
        if is_student {
            entry.side_records.iter().try_for_each(|record| self.save_side_figures(id, record))?;
        }
        Ok(())
    }

    /// Gives the entry's number. A deleted entry has none, and takes no more saves.
    fn save_row(&mut self, entry: &Entry) -> Result<Option<i64>> {
        let row = params![
            entry.key,
            entry.class.as_ref().map(Class::as_str),
            entry.name.as_str(),
            entry.began.0,
            entry.last_move.map(|time| time.0),
            entry.moves
        ];
        match self.update.query_row(row, |row| row.get(0)).optional()? {
            None => self.insert.query_row(row, |row| row.get(0)).optional(),
            id => Ok(id),
        }
    }

    fn save_own_figures(&mut self, id: i64, entry: &Entry, record: &Record) -> Result<()> {
        let Record { variant, figures, moves, .. } = record;
        let [wins, losses] = record.open_games();
        let last_played = match moves {
            0 => entry.last_move.unwrap_or(entry.began),
            _ => record.last_played,
        };
        self.own_figures.execute(params![
            id,
            variant.name(),
            last_played.0,
            wins,
            losses,
            figures.hints,
            figures.chances,
            figures.found,
            figures.best_run,
            moves
        ])?;
        Ok(())
    }

    fn save_side_figures(&mut self, id: i64, record: &SideRecord) -> Result<()> {
        let SideRecord { mode, rules, wins, losses, figures, last_played, .. } = record;
        self.side_figures.execute(params![
            id,
            mode.name(),
            rules.variant().name(),
            rules.limit().unwrap_or(0),
            last_played.0,
            wins,
            losses,
            figures.hints,
            figures.chances,
            figures.found,
            figures.best_run
        ])?;
        Ok(())
    }
}

/// Deletes an entry for good, if it is still in `class`. Only a person's command does this.
pub(crate) fn delete(db: &Connection, id: i64, class: Option<&Class>) -> Result<()> {
    let entry = params![id, class.map(Class::as_str)];
    db.prepare_cached(
        "INSERT INTO deleted_entries SELECT key FROM entries WHERE id = ? AND class IS ?",
    )?
    .execute(entry)?;
    db.prepare_cached("DELETE FROM entries WHERE id = ? AND class IS ?")?.execute(entry).map(drop)
}

pub(crate) fn is_deleted(db: &Connection, key: i64) -> Result<bool> {
    db.prepare_cached("SELECT 1 FROM deleted_entries WHERE key = ?")?.exists([key])
}

/// Whose an entry is, without its figures.
pub(crate) struct Summary {
    pub(crate) id: i64,
    pub(crate) class: Option<String>,
    pub(crate) name: String,
    pub(crate) last_active: UnixTime,
    pub(crate) left_out: bool,
}

/// Up to `most` entries, from the one that follows the number `after`.
pub(crate) fn summaries(db: &Connection, after: i64, most: usize) -> Result<Vec<Summary>> {
    let mut select = db.prepare(
        "SELECT id, class, name, last_active, left_out FROM entries WHERE id > ? ORDER BY id",
    )?;
    let rows = select.query_map([after], |row| {
        let (id, class, name, last_active, left_out) = row.try_into()?;
        Ok(Summary { id, class, name, last_active: UnixTime(last_active), left_out })
    })?;
    rows.take(most).collect()
}
