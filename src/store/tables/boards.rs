//! The all-time boards: the `tallies` and `players` tables.

use rusqlite::{Connection, OptionalExtension, Result, params};

use super::hidden;
use super::prune::Table;
use crate::game::Variant;
use crate::store::batch::Batch;
use crate::store::board::{Board, Boards, Contest, Row, contests};
use crate::visit::UnixTime;

/// The streak comes first: it is the one figure that hints cannot raise.
const RANKING: &str = "best_streak DESC, wins DESC, losses, name";

/// How many of a board's rows are shown to players, and safe from pruning.
const BEST: usize = 10;

const PLAYERS: Table = Table {
    name: "players",
    key: &["opponent", "name"],
    worth: "wins + losses",
    time: "last_played",
    slack: 0,
};

/// The `opponent` column. The first release reads the classic boards, and passes over the rest.
fn key((variant, opponent): Contest) -> String {
    match variant {
        Variant::Classic => opponent.name().to_owned(),
        _ => format!("{}/{}", variant.name(), opponent.name()),
    }
}

pub(crate) fn add(db: &Connection, batch: &Batch) -> Result<()> {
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

/// Brings the rows down to their bound, sparing the best tens. Tells how many went.
pub(crate) fn prune(db: &Connection) -> Result<usize> {
    PLAYERS.prune(db, || {
        // Hiding is undone without loss, so hidden names keep their places too.
        let boards = best(db)?.into_iter().chain(read(db, UnixTime::default(), BEST, |_| true)?);
        let keys = |(contest, board): (Contest, Board)| {
            board.players.into_iter().map(move |row| vec![key(contest).into(), row.name.into()])
        };
        Ok(boards.flat_map(keys).collect())
    })
}

/// As players see them.
pub(crate) fn best(db: &Connection) -> Result<Boards> {
    read(db, UnixTime::default(), BEST, hidden::filter(db)?)
}

/// The all-time tallies, with everyone who has played at or after `since`.
pub(crate) fn everyone(db: &Connection, since: UnixTime) -> Result<Boards> {
    read(db, since, usize::MAX, |_| true)
}

fn read(
    db: &Connection,
    since: UnixTime,
    most: usize,
    shown: impl Fn(&str) -> bool,
) -> Result<Boards> {
    let mut tally =
        db.prepare("SELECT human_wins, nimatron_wins FROM tallies WHERE opponent = ?")?;
    let mut rows = db.prepare(&format!(
        "SELECT name, wins, losses, best_streak, last_played FROM players
         WHERE opponent = ? AND last_played >= ? ORDER BY {RANKING}"
    ))?;
    let mut boards = Boards::default();
    for contest in contests() {
        let (human_wins, nimatron_wins) =
            tally.query_row([key(contest)], |row| row.try_into()).optional()?.unwrap_or((0, 0));
        let players = rows.query_map(params![key(contest), since.seconds()], |row| {
            let (name, wins, losses, best_streak, time) = row.try_into()?;
            Ok(Row { name, wins, losses, best_streak, last_played: UnixTime::from_seconds(time) })
        })?;
        let players = players.filter(|row| row.as_ref().map_or(true, |row| shown(&row.name)));
        let players = players.take(most).collect::<Result<_>>()?;
        boards.insert(contest, Board { human_wins, nimatron_wins, players });
    }
    Ok(boards)
}
