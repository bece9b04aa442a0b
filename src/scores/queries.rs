//! The SQL. A player's text only ever travels as a parameter.

use rusqlite::{Connection, OptionalExtension, Result, params};

use super::batch::{Batch, MAX_ROWS};
use super::board::{Board, Boards, Contest, Row, contests};
use crate::clock::UnixTime;
use crate::game::Variant;

/// The streak comes first: it is the one figure that hints cannot raise.
const RANKING: &str = "best_streak DESC, wins DESC, losses, name";

/// How many of a board's rows are shown to players, and safe from pruning.
const BEST: i64 = 10;

/// The `opponent` column. The first release reads the classic boards, and passes over the rest.
fn key((variant, opponent): Contest) -> String {
    match variant {
        Variant::Classic => opponent.name().to_owned(),
        _ => format!("{}/{}", variant.name(), opponent.name()),
    }
}

pub(super) fn add(db: &Connection, batch: &Batch) -> Result<()> {
    for (contest, change) in &batch.tallies {
        db.execute(
            "INSERT INTO tallies VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE
             SET human_wins = human_wins + ?2, nimatron_wins = nimatron_wins + ?3",
            params![key(*contest), change.wins, change.losses],
        )?;
    }
    let mut upsert = db.prepare(
        "INSERT INTO players VALUES (?1, ?2, ?3, ?4, ?5, ?6) ON CONFLICT DO UPDATE
         SET wins = wins + ?3, losses = losses + ?4,
             best_streak = max(best_streak, ?5), last_played = max(last_played, ?6)",
    )?;
    for ((contest, name), change) in &batch.rows {
        let (streak, time) = (change.best_streak, change.last_played.seconds());
        upsert.execute(params![
            key(*contest),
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
    for contest in &contests().collect::<Vec<_>>() {
        let (human_wins, nimatron_wins) =
            tally.query_row([key(*contest)], |row| row.try_into()).optional()?.unwrap_or((0, 0));
        let players = rows.query_map(params![key(*contest), since.seconds(), limit], |row| {
            let (name, wins, losses, best_streak, time) = row.try_into()?;
            Ok(Row { name, wins, losses, best_streak, last_played: UnixTime::from_seconds(time) })
        })?;
        boards.insert(
            *contest,
            Board { human_wins, nimatron_wins, players: players.collect::<Result<_>>()? },
        );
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
