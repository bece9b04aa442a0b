//! The store with 100,000 rows in each table: how long a resume takes, and what a kill loses.

use std::fs;
use std::io::{self, Write};
use std::net::{Ipv4Addr, SocketAddr};
use std::os::unix::fs::symlink;
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::thread::{self, sleep};
use std::time::{Duration, Instant};

use rusqlite::Connection;

use crate::crowd::answer_to;
use crate::player::{SLOWEST_RESUME, connect, drop_and_resume, exchange};
use crate::process::{Contender, new_folder};
use crate::report::verdict;

const ROUNDS: usize = 3;
const WARM_UP: Duration = Duration::from_secs(2);
const MEASURE: Duration = Duration::from_secs(4);
const MOST_LOST: Duration = Duration::from_secs(1);

/// Each name outranks any newcomer.
pub const FULL_BOARD: &str = "
    CREATE TEMP TABLE n AS WITH RECURSIVE n(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM n WHERE n < 100000)
        SELECT n, unixepoch() - 7200 - n % 3600 AS time FROM n;
    INSERT INTO players SELECT 'random', 'Spam ' || n, 99, 0, 99, time FROM n;";
/// This follows [`FULL_BOARD`], and uses its table `n`. A visit's state is as long as a real one.
const OTHER_FULL_TABLES: &str = "
    INSERT INTO visits SELECT random(), 0, 0, time * 1000, n % 9, hex(randomblob(300)) FROM n;
    INSERT INTO entries (key, name, started, last_move, moves) SELECT random(), 'Spam ' || n, 0, time * 1000, n % 9 FROM n;
    INSERT INTO own_figures SELECT id, 'classic', last_move, 1, 0, 0, 5, 3, 2, moves FROM entries;";

struct Load {
    name: &'static str,
    /// Each plays one game after another under a new name, as fast as its budget and `pause` allow.
    addresses: u8,
    pause: Duration,
    /// How often each types `/top` after the game. Their own row is then 100,000 rows down the board.
    tops: usize,
    hidden: bool,
}

const FLOOD: Load = Load {
    name: "200 addresses at their budgets",
    addresses: 200,
    pause: Duration::ZERO,
    tops: 0,
    hidden: false,
};
const TRICKLE: Load =
    Load { name: "20 names a second", addresses: 1, pause: Duration::from_millis(50), ..FLOOD };
const LOADS: [Load; 4] = [
    FLOOD,
    Load { name: "the same, each asking /top", tops: 10, ..FLOOD },
    TRICKLE,
    Load { name: "the same, 100,000 hidden", hidden: true, ..TRICKLE },
];

#[derive(Default)]
struct Figures {
    resumes: Vec<Duration>,
    /// The worst of the rounds.
    lost: Duration,
    /// In the largest table, when the server was killed.
    rows: u32,
    tops: u32,
    stale_tops: u32,
    /// These two are sums over the rounds.
    names: u32,
    cpu: Duration,
}

/// Fails if a resume is slow or a kill loses too much.
pub fn run() -> io::Result<()> {
    println!(
        "\n| Beside full tables | Names/s | CPU, % | Resume, ms | Kill loses, ms | Stale /top | Rows |"
    );
    println!("|---|---:|---:|---:|---:|---:|---:|");
    let mut missed = Vec::new();
    for load in &LOADS {
        let mut figures = Figures::default();
        (0..ROUNDS).try_for_each(|_| round(load, &mut figures))?;
        let Figures { mut resumes, lost, rows, tops, stale_tops, names, cpu } = figures;
        resumes.sort();
        let resume = resumes[resumes.len() / 2];
        let seconds = MEASURE.as_secs_f64() * ROUNDS as f64;
        println!(
            "| {} | {:.0} | {:.1} | {} | {} | {stale_tops} of {tops} | {rows} |",
            load.name,
            f64::from(names) / seconds,
            cpu.as_secs_f64() * 100.0 / seconds,
            resume.as_millis(),
            lost.as_millis(),
        );
        if resume >= SLOWEST_RESUME || lost > MOST_LOST {
            missed.push(load.name.to_owned());
        }
    }
    verdict(&missed)
}

fn round(load: &Load, figures: &mut Figures) -> io::Result<()> {
    let server = Contender::Text.start(&[])?;
    // The server's folder goes with the server, and the file has to outlive it.
    let folder = new_folder()?;
    let (file, address) = (folder.path().join("scores.db"), server.address);
    fs::rename(server.file("scores.db"), &file)?;
    symlink(&file, server.file("scores.db"))?;
    let hide = if load.hidden { "INSERT INTO hidden VALUES ('spam', false)" } else { "" };
    query(&file, |db| {
        db.execute_batch(&format!("BEGIN; {FULL_BOARD} {OTHER_FULL_TABLES} {hide}; COMMIT"))
    })?;

    let (over, names) = (&AtomicBool::new(false), &AtomicU32::new(0));
    let (killed, finished) = thread::scope(|scope| {
        for source in 1..=load.addresses {
            scope.spawn(move || {
                while !over.load(Ordering::Relaxed) {
                    if piped_game(Ipv4Addr::new(127, 0, 1, source), address, load.tops).is_ok() {
                        names.fetch_add(1, Ordering::Relaxed);
                    }
                    sleep(load.pause);
                }
            });
        }
        let witness = scope.spawn(move || witness(address));
        let mut measure = || {
            sleep(WARM_UP);
            // With no questions asked, so that the time is that of saving.
            let before = (server.cpu_time()?, names.load(Ordering::Relaxed));
            sleep(MEASURE);
            figures.cpu += server.cpu_time()? - before.0;
            figures.names += names.load(Ordering::Relaxed) - before.1;
            for _ in 0..5 {
                let (mut resumed, took) = drop_and_resume(address)?;
                figures.resumes.push(took);
                figures.tops += 1;
                let top = exchange(&mut resumed, "/top\r\n")?;
                figures.stale_tops += u32::from(top.contains("may be missing"));
            }
            // Long enough for saves to fall back into their own time, and at any point of it.
            sleep(Duration::from_millis(rand::random_range(1000..1500)));
            io::Result::Ok(Instant::now())
        };
        let killed = measure();
        drop(server);
        over.store(true, Ordering::Relaxed);
        (killed, witness.join().expect("the witness's thread"))
    });

    let saved = "SELECT coalesce(sum(wins + losses), 0) FROM players WHERE name = 'Player 0'";
    let saved: u32 = query(&file, |db| db.query_row(saved, [], |row| row.get(0)))?;
    let (killed, last) =
        (killed?, finished.last().ok_or(io::Error::other("the witness never played"))?);
    let rows = "SELECT max((SELECT count(*) FROM players), (SELECT count(*) FROM visits), (SELECT count(*) FROM entries))";
    figures.rows = figures.rows.max(query(&file, |db| db.query_row(rows, [], |row| row.get(0)))?);
    let first_lost = finished.get(saved as usize).unwrap_or(last);
    figures.lost = figures.lost.max(killed.saturating_duration_since(*first_lost));
    Ok(())
}

pub fn query<T>(
    file: &Path,
    work: impl FnOnce(Connection) -> rusqlite::Result<T>,
) -> io::Result<T> {
    Connection::open(file).and_then(work).map_err(io::Error::other)
}

fn piped_game(source: Ipv4Addr, address: SocketAddr, tops: usize) -> io::Result<u64> {
    let mut stream = connect(source, address)?;
    // Too short to be taken for a code.
    let name = rand::random_range(0..100_000_000);
    let (moves, tops) = ("1\n".repeat(25), "/top\n".repeat(tops));
    stream.write_all(format!("new name {name}\n10\n{moves}{tops}n\n").as_bytes())?;
    io::copy(&mut stream, &mut io::sink())
}

/// Plays until the server dies, and tells when each game ended.
fn witness(address: SocketAddr) -> Vec<Instant> {
    let mut finished = Vec::new();
    let mut play = || -> io::Result<()> {
        let (mut stream, mut line) =
            (connect(Ipv4Addr::new(127, 0, 2, 1), address)?, String::new());
        loop {
            let heard = exchange(&mut stream, &line)?;
            if heard.contains("Congratulations") {
                finished.push(Instant::now());
                sleep(Duration::from_millis(20));
            }
            line = answer_to(&heard, 0).unwrap_or_default();
        }
    };
    let _ = play();
    finished
}
