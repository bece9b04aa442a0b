//! Writes a visit's lines into the tables that the report reads: `lines`, `members` and `side_lines`.

use rusqlite::{Connection, Result, Statement, params};

use crate::text::Class;
use crate::visit::{Lines, Record, SideRecord};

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
            "INSERT INTO lines (visit, variant, name, started, last_played, wins, losses, hints,
                 chances, found, best_run, moves)
             VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12)
             ON CONFLICT DO UPDATE SET name = ?3, last_played = ?5, wins = ?6, losses = ?7, hints = ?8,
                 chances = ?9, found = ?10, best_run = ?11, moves = ?12",
        )?;
        let member = db.prepare(
            "INSERT INTO members (visit, class, name, started, last_move, moves)
             VALUES (?1, ?2, ?3, ?4, ?5, ?6)
             ON CONFLICT DO UPDATE SET class = ?2, name = ?3, started = ?4, last_move = ?5, moves = ?6",
        )?;
        let no_member = db.prepare("DELETE FROM members WHERE visit = ? AND moves = 0")?;
        let side_line = db.prepare(
            "INSERT INTO side_lines (visit, mode, variant, take, last_played, wins, losses, hints,
                 chances, found, best_run, moves)
             VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12)
             ON CONFLICT DO UPDATE SET last_played = ?5, wins = ?6, losses = ?7, hints = ?8,
                 chances = ?9, found = ?10, best_run = ?11, moves = ?12",
        )?;
        Ok(Self { line, member, no_member, side_line })
    }

    pub(super) fn save(&mut self, lines: &Lines) -> Result<()> {
        if let Some(class) = &lines.class {
            self.save_member(lines, class)?;
            lines.side_records.iter().try_for_each(|record| self.save_side_line(lines, record))?;
        } else if lines.moves == 0 {
            // A visit that gives way to a resumed one before its first move leaves its class.
            self.no_member.execute([lines.id])?;
        }
        for record in &lines.records {
            // A teacher wants to see the student who has asked for a hint and still not moved.
            if record.moves > 0 || lines.class.is_some() && record.figures.hints > 0 {
                self.save_line(lines, record)?;
            }
        }
        Ok(())
    }

    fn save_line(&mut self, lines: &Lines, record: &Record) -> Result<()> {
        let Record { variant, figures, moves, .. } = record;
        let [wins, losses] = record.open_games();
        let last_played = if *moves > 0 { record.last_played } else { lines.last_move };
        self.line.execute(params![
            lines.id,
            variant.name(),
            lines.name.as_str(),
            lines.began.0,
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

    fn save_member(&mut self, lines: &Lines, class: &Class) -> Result<()> {
        self.member.execute(params![
            lines.id,
            class.as_str(),
            lines.name.as_str(),
            lines.began.0,
            lines.last_move.0,
            lines.moves
        ])?;
        Ok(())
    }

    fn save_side_line(&mut self, lines: &Lines, record: &SideRecord) -> Result<()> {
        let SideRecord { mode, rules, wins, losses, figures, moves, last_played } = record;
        self.side_line.execute(params![
            lines.id,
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
