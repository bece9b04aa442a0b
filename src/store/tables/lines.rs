//! Writes a visit into the tables that the report reads: `lines`, `members` and `side_lines`.

use rusqlite::{Connection, Result, Statement, params};

use crate::text::Class;
use crate::visit::{Record, SideRecord, Visit};

/// Lasts for one transaction, so that its statements are prepared once for many visits.
pub(super) struct Writer<'a> {
    line: Statement<'a>,
    member: Statement<'a>,
    no_member: Statement<'a>,
    side_line: Statement<'a>,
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
        let no_member = db.prepare("DELETE FROM members WHERE visit = ? AND moves = 0")?;
        let side_line = db.prepare(
            "INSERT INTO side_lines VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12)
             ON CONFLICT DO UPDATE SET last_played = ?5, wins = ?6, losses = ?7, hints = ?8,
                 chances = ?9, found = ?10, best_run = ?11, moves = ?12",
        )?;
        Ok(Self { line, member, no_member, side_line })
    }

    pub(super) fn save(&mut self, visit: &Visit) -> Result<()> {
        for record in &visit.records {
            // A teacher wants to see the pupil who has asked for a hint and still not moved.
            if record.moves > 0 || visit.class.is_some() && record.figures.hints > 0 {
                self.save_line(visit, record)?;
            }
        }
        let Some(class) = &visit.class else {
            // A visit that gives way to a resumed one before its first move leaves its class.
            if visit.moves() == 0 {
                self.no_member.execute([visit.lines_id])?;
            }
            return Ok(());
        };
        self.save_member(visit, class)?;
        visit.side_records.iter().try_for_each(|record| self.save_side_line(visit, record))
    }

    fn save_line(&mut self, visit: &Visit, record: &Record) -> Result<()> {
        let Record { variant, figures, moves, .. } = record;
        let [wins, losses] = record.open_games();
        let last_played = if *moves > 0 { record.last_played } else { visit.last_move };
        self.line.execute(params![
            visit.lines_id,
            variant.name(),
            visit.name.as_str(),
            visit.began.0,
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

    fn save_member(&mut self, visit: &Visit, class: &Class) -> Result<()> {
        // Pruning takes the members with the fewest moves first. Side games count, or a flood
        // would push out a pupil who has only practised, and their side lines would have no class.
        self.member.execute(params![
            visit.lines_id,
            class.as_str(),
            visit.name.as_str(),
            visit.began.0,
            visit.last_move.0,
            visit.open_moves()
        ])?;
        Ok(())
    }

    fn save_side_line(&mut self, visit: &Visit, record: &SideRecord) -> Result<()> {
        let SideRecord { mode, rules, wins, losses, figures, moves, last_played } = record;
        self.side_line.execute(params![
            visit.lines_id,
            mode.name(),
            rules.variant().name(),
            rules.limit().unwrap_or(0),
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
}
