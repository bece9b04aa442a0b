//! The SQL. A player's text only ever travels as a parameter.

use rusqlite::{Connection, OptionalExtension, Result, params};

use super::batch::Batch;
use super::{BEST, Board, Boards, MAX_ROWS, Row, UnixTime};
use crate::game::Opponent;

/// The streak comes first: it is the one figure that hints cannot raise.
const RANKING: &str = "best_streak DESC, wins DESC, losses, name";

pub(super) fn add(db: &Connection, batch: &Batch) -> Result<()> {
    for (opponent, change) in Opponent::ALL.iter().zip(&batch.tallies) {
        db.execute(
            "INSERT INTO tallies VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE
             SET human_wins = human_wins + ?2, nimatron_wins = nimatron_wins + ?3",
            params![opponent.name(), change.wins, change.losses],
        )?;
    }
    let mut upsert = db.prepare(
        "INSERT INTO players VALUES (?1, ?2, ?3, ?4, ?5, ?6) ON CONFLICT DO UPDATE
         SET wins = wins + ?3, losses = losses + ?4,
             best_streak = max(best_streak, ?5), last_played = max(last_played, ?6)",
    )?;
    for ((opponent, name), change) in &batch.rows {
        let (streak, time) = (change.best_streak, change.last_played.seconds());
        upsert.execute(params![
            opponent.name(),
            name.as_str(),
            change.wins,
            change.losses,
            streak,
            time
        ])?;
    }
    Ok(())
}

/// Brings the rows down to [`MAX_ROWS`], dropping the least recently seen outside any best ten.
pub(super) fn prune(db: &Connection) -> Result<()> {
    let rows: i64 = db.query_row("SELECT count(*) FROM players", [], |row| row.get(0))?;
    let excess = rows - i64::from(MAX_ROWS);
    if excess <= 0 {
        return Ok(());
    }
    // Two steps, because SQLite plans one DELETE with this subquery as a scan of the whole table.
    let mut oldest = db.prepare(&format!(
        "SELECT opponent, name FROM players AS old
         WHERE name NOT IN (
             SELECT name FROM players WHERE opponent = old.opponent ORDER BY {RANKING} LIMIT {BEST})
         ORDER BY last_played LIMIT ?"
    ))?;
    let keys: Vec<(String, String)> =
        oldest.query_map([excess], |row| row.try_into())?.collect::<Result<_>>()?;
    let mut delete = db.prepare("DELETE FROM players WHERE opponent = ? AND name = ?")?;
    keys.into_iter().try_for_each(|key| delete.execute(key).map(drop))
}

pub(super) fn best(db: &Connection) -> Result<Boards> {
    boards(db, UnixTime::default(), BEST)
}

pub(super) fn boards(db: &Connection, since: UnixTime, limit: i64) -> Result<Boards> {
    let mut tally =
        db.prepare("SELECT human_wins, nimatron_wins FROM tallies WHERE opponent = ?")?;
    let mut rows = db.prepare(&format!(
        "SELECT name, wins, losses, best_streak, last_played FROM players
         WHERE opponent = ? AND last_played >= ? ORDER BY {RANKING} LIMIT ?"
    ))?;
    let mut boards = Boards::default();
    for (opponent, board) in Opponent::ALL.iter().zip(&mut boards) {
        let (human_wins, nimatron_wins) =
            tally.query_row([opponent.name()], |row| row.try_into()).optional()?.unwrap_or((0, 0));
        let players = rows.query_map(params![opponent.name(), since.seconds(), limit], |row| {
            let (name, wins, losses, best_streak, time) = row.try_into()?;
            Ok(Row { name, wins, losses, best_streak, last_played: UnixTime::from_seconds(time) })
        })?;
        *board = Board { human_wins, nimatron_wins, players: players.collect::<Result<_>>()? };
    }
    Ok(boards)
}

pub(super) fn remove(db: &Connection, matches: impl Fn(&str) -> bool) -> Result<Vec<String>> {
    let mut select = db.prepare("SELECT DISTINCT name FROM players")?;
    let mut names: Vec<String> = select.query_map([], |row| row.get(0))?.collect::<Result<_>>()?;
    names.retain(|name| matches(name));
    for name in &names {
        db.execute("DELETE FROM players WHERE name = ?", [name])?;
    }
    Ok(names)
}
