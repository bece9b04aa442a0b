//! The all-time boards: the `tallies` and `players` tables, and the games on their way there.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use rusqlite::{Connection, OptionalExtension, Result, params};
use serde::Serialize;

use super::hidden::Filter;
use super::{shared_ranks, until};
use crate::game::{Opponent, Variant};
use crate::store::bounds::{MAX_ROWS, RECENT_ROWS};
use crate::text::Name;
use crate::visit::{Outcome, UnixTime};

/// The streak comes first: it is the one figure that hints cannot raise.
pub(super) const RANKING: &str = "best_streak DESC, wins DESC, losses, name";
/// How many of a board's rows are shown to players, and safe from pruning.
const BEST: usize = 10;
const SPARED_AGE: Duration = Duration::from_mins(1);

/// There is a board for each.
pub(crate) type Contest = (Variant, Opponent);

pub(crate) fn contests() -> impl Iterator<Item = Contest> {
    Variant::ALL.into_iter().flat_map(|variant| Opponent::ALL.map(|opponent| (variant, opponent)))
}

/// The `opponent` column. Format 1 had only the classic game, so its keys name no variant.
pub(super) fn key((variant, opponent): Contest) -> String {
    match variant {
        Variant::Classic => opponent.name().to_owned(),
        _ => format!("{}/{}", variant.name(), opponent.name()),
    }
}

/// As JSON, this is the output of `nimatron scores --json`.
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Board {
    pub(crate) human_wins: i64,
    pub(crate) nimatron_wins: i64,
    /// The best first.
    pub(crate) players: Vec<Row>,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Row {
    /// Rows with the same streak, wins and losses share a rank.
    #[serde(skip)]
    pub(crate) rank: usize,
    pub(crate) name: String,
    pub(crate) wins: i64,
    pub(crate) losses: i64,
    pub(crate) best_streak: i64,
    pub(crate) last_played: UnixTime,
}

/// What to add to a row. Sums and maxima come out the same in any order, so servers that share
/// a file need no other agreement.
#[derive(Clone, Copy, Default)]
struct Change {
    wins: i64,
    losses: i64,
    best_streak: u32,
    last_played: UnixTime,
}

impl Change {
    fn add(&mut self, other: Self) {
        self.wins += other.wins;
        self.losses += other.losses;
        self.best_streak = self.best_streak.max(other.best_streak);
        self.last_played = self.last_played.max(other.last_played);
    }
}

/// Finished games that are not on disk yet, summed so that they take bounded memory.
#[derive(Default)]
pub(crate) struct Games {
    tallies: HashMap<Contest, Change>,
    rows: HashMap<(Contest, Name), Change>,
    /// Games that count in a tally only, because there was no room for another name.
    pub(crate) unnamed: i64,
}

impl Games {
    pub(crate) fn record(&mut self, name: &Name, outcome: Outcome) {
        let change = Change {
            wins: outcome.won.into(),
            losses: (!outcome.won).into(),
            best_streak: outcome.streak,
            last_played: UnixTime::now(),
        };
        let contest = (outcome.variant, outcome.opponent);
        self.tallies.entry(contest).or_default().add(change);
        self.add_to_row((contest, name.clone()), change);
    }

    /// Takes back games that could not be written.
    pub(crate) fn merge(&mut self, earlier: Self) {
        let later = std::mem::replace(self, earlier);
        for (contest, change) in later.tallies {
            self.tallies.entry(contest).or_default().add(change);
        }
        self.unnamed += later.unnamed;
        for (key, change) in later.rows {
            self.add_to_row(key, change);
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    fn add_to_row(&mut self, key: (Contest, Name), change: Change) {
        if self.rows.len() < MAX_ROWS || self.rows.contains_key(&key) {
            self.rows.entry(key).or_default().add(change);
        } else {
            self.unnamed += change.wins + change.losses;
        }
    }
}

pub(crate) fn add(db: &Connection, games: &Games, mut progress: impl FnMut()) -> Result<()> {
    for (&contest, change) in &games.tallies {
        db.execute(
            "INSERT INTO tallies (opponent, human_wins, nimatron_wins)
             VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE
             SET human_wins = human_wins + ?2, nimatron_wins = nimatron_wins + ?3",
            params![key(contest), change.wins, change.losses],
        )?;
    }
    let mut upsert = db.prepare(
        "INSERT INTO players (opponent, name, wins, losses, best_streak, last_played)
         VALUES (?1, ?2, ?3, ?4, ?5, ?6) ON CONFLICT DO UPDATE
         SET wins = wins + ?3, losses = losses + ?4,
             best_streak = max(best_streak, ?5), last_played = max(last_played, ?6)",
    )?;
    // In the order of the table, so that a large save passes each of its pages once.
    let rows = games.rows.iter().map(|((contest, name), change)| (key(*contest), name, change));
    let mut rows = Vec::from_iter(rows);
    rows.sort_unstable_by(|a, b| (&a.0, a.1.as_str()).cmp(&(&b.0, b.1.as_str())));
    for (key, name, Change { wins, losses, best_streak, last_played }) in rows {
        let time = last_played.seconds();
        upsert.execute(params![key, name.as_str(), wins, losses, best_streak, time])?;
        progress();
    }
    Ok(())
}

/// As players see it.
pub(crate) fn best(db: &Connection, contest: Contest) -> Result<Board> {
    let names = best_names(db, contest, &Filter::read(db)?)?;
    let rows = names.iter().filter_map(|name| row_of(db, contest, name).transpose());
    board(db, contest, rows.collect::<Result<_>>()?)
}

/// Its `rank` is not filled in.
pub(super) fn row_of(db: &Connection, contest: Contest, name: &str) -> Result<Option<Row>> {
    let mut select = db.prepare_cached(&format!("{SELECT_ROWS} AND name = ?"))?;
    select.query_row([&key(contest), name], read_row).optional()
}

/// The all-time tally, with everyone who has played at or after `since`.
pub(crate) fn everyone(db: &Connection, contest: Contest, since: UnixTime) -> Result<Board> {
    let mut select =
        db.prepare(&format!("{SELECT_ROWS} AND last_played BETWEEN ? AND ? ORDER BY {RANKING}"))?;
    let rows = select
        .query_map(params![key(contest), since.seconds(), until(since).seconds()], read_row)?;
    board(db, contest, rows.collect::<Result<_>>()?)
}

const SELECT_ROWS: &str =
    "SELECT name, wins, losses, best_streak, last_played FROM players WHERE opponent = ?";

fn read_row(row: &rusqlite::Row) -> Result<Row> {
    let (name, wins, losses, best_streak, time) = row.try_into()?;
    Ok(Row { rank: 0, name, wins, losses, best_streak, last_played: UnixTime::from_seconds(time) })
}

fn board(db: &Connection, contest: Contest, mut players: Vec<Row>) -> Result<Board> {
    let tally = "SELECT human_wins, nimatron_wins FROM tallies WHERE opponent = ?";
    let (human_wins, nimatron_wins) =
        db.query_row(tally, [key(contest)], |row| row.try_into()).optional()?.unwrap_or((0, 0));
    let ranks = shared_ranks(&players, |row| (row.best_streak, row.wins, row.losses));
    players.iter_mut().zip(ranks).for_each(|(row, rank)| row.rank = rank);
    Ok(Board { human_wins, nimatron_wins, players })
}

/// This reads only an index, since it may have to pass a whole table of hidden names.
fn best_names(db: &Connection, contest: Contest, filter: &Filter) -> Result<Vec<String>> {
    let mut select = db.prepare_cached(&format!(
        "SELECT name FROM players WHERE opponent = ? ORDER BY {RANKING}"
    ))?;
    let mut rows = select.query([key(contest)])?;
    let mut names = Vec::new();
    while names.len() < BEST
        && let Some(row) = rows.next()?
    {
        let name = row.get_ref(0)?.as_str()?;
        if filter.shows(name) {
            names.push(name.to_owned());
        }
    }
    Ok(names)
}

/// The variants that anybody has played at or after `since`.
pub(crate) fn variants_played(db: &Connection, since: UnixTime) -> Result<Vec<Variant>> {
    let mut select = db.prepare(&format!("{SELECT_ROWS} AND last_played BETWEEN ? AND ?"))?;
    let mut variants = Vec::new();
    for contest in contests() {
        if select.exists(params![key(contest), since.seconds(), until(since).seconds()])? {
            variants.push(contest.0);
        }
    }
    variants.dedup();
    Ok(variants)
}

/// Each name on any board, with when it last played there.
pub(crate) fn names(db: &Connection) -> Result<Vec<(String, UnixTime)>> {
    let mut select = db.prepare("SELECT name, last_played FROM players")?;
    select.query_map([], |row| Ok((row.get(0)?, UnixTime::from_seconds(row.get(1)?))))?.collect()
}

/// Takes one spelling of a name off every board. The tallies stay.
pub(crate) fn remove(db: &Connection, name: &str) -> Result<()> {
    let mut delete = db.prepare_cached("DELETE FROM players WHERE opponent = ? AND name = ?")?;
    contests().try_for_each(|contest| delete.execute([&key(contest), name]).map(drop))
}

pub(crate) fn surplus(db: &Connection) -> Result<usize> {
    Ok(super::count(db, "players")?.saturating_sub(MAX_ROWS))
}

/// The keys of the rows in every best ten, which pruning spares. They are cached, because finding
/// them is slow when many hidden names rank higher.
#[derive(Default)]
pub(crate) struct Spared {
    keys: HashSet<(String, String)>,
    filter: Filter,
    found: UnixTime,
}

/// Deletes `count` rows: those with the fewest games, but none of the most recent or of a best ten.
pub(crate) fn prune(db: &Connection, count: usize, spared: &mut Spared) -> Result<usize> {
    // Another server may have done it.
    let count = count.min(surplus(db)?);
    if count == 0 {
        return Ok(0);
    }
    let not_recent = format!(
        "SELECT last_played FROM players ORDER BY last_played DESC LIMIT 1 OFFSET {RECENT_ROWS}"
    );
    let not_recent: i64 = db.query_row(&not_recent, [], |row| row.get(0))?;
    let filter = Filter::read(db)?;
    // A row can enter a best ten only by playing. So the cached keys are enough while everyone who
    // has played since they were found is among the recent rows, which are spared anyway.
    let are_enough =
        spared.found.seconds() > not_recent && spared.found > UnixTime::ago(SPARED_AGE);
    if !are_enough || spared.filter != filter {
        let mut keys = HashSet::new();
        for contest in contests() {
            // A name can be unhidden later, so also spare the best ten as it would be with nothing
            // hidden.
            for filter in [&filter, &Filter::default()] {
                keys.extend(
                    best_names(db, contest, filter)?.into_iter().map(|it| (key(contest), it)),
                );
            }
        }
        *spared = Spared { keys, filter, found: UnixTime::now() };
    }

    let mut select = db.prepare(
        "SELECT opponent, name FROM players INDEXED BY experience
         WHERE last_played <= ? ORDER BY wins + losses, last_played",
    )?;
    let keys = select.query_map([not_recent], |row| row.try_into())?;
    let keys = keys.filter(|key| !key.as_ref().is_ok_and(|key| spared.keys.contains(key)));
    let keys: Vec<(String, String)> = keys.take(count).collect::<Result<_>>()?;
    let mut delete = db.prepare("DELETE FROM players WHERE opponent = ? AND name = ?")?;
    keys.into_iter().map(|key| delete.execute(key)).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_outage_that_outlasts_the_room_for_names_still_counts_every_game() {
        let name = |number| Name::parse(&format!("A{number}")).unwrap();
        let contest @ (variant, opponent) = (Variant::Classic, Opponent::Random);
        let won = Outcome { variant, opponent, won: true, streak: 1 };
        let (mut earlier, mut games) = (Games::default(), Games::default());
        (0..MAX_ROWS + 4).for_each(|number| earlier.record(&name(number), won));
        [0, MAX_ROWS].into_iter().for_each(|number| games.record(&name(number), won));
        games.merge(earlier);
        assert_eq!((games.rows.len(), games.unnamed), (100_000, 5));
        assert_eq!(games.rows[&(contest, name(0))].wins, 2);
        assert_eq!(games.tallies[&contest].wins, 100_006);
    }
}
