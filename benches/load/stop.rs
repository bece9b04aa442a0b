//! A stop with 10,000 players in mid-game, all of whom must be saved.

use std::io;
use std::time::{Duration, Instant};

use crate::crowd::Crowd;
use crate::process::Contender;

const PLAYERS: u32 = 10_000;

pub fn run() -> io::Result<()> {
    let mut server = Contender::Text.start(&["--max-sessions-per-ip=0", "--shutdown-grace=0s"])?;
    let mut crowd = Crowd::join(&[server.door()], PLAYERS as usize)?;
    crowd.play_flat_out(Duration::from_millis(300))?;
    let start = Instant::now();
    server.stop_and_audit(crowd.moves, &[])?;
    let took = start.elapsed();
    let count = |db: rusqlite::Connection| {
        db.query_row("SELECT count(*) FROM visits WHERE NOT held", [], |row| row.get(0))
    };
    let saved: u32 = rusqlite::Connection::open(server.file("scores.db"))
        .and_then(count)
        .map_err(io::Error::other)?;
    println!(
        "\nA stop saved {saved} of {PLAYERS} visits, and exited in {:.2} s.",
        took.as_secs_f64()
    );
    if saved == PLAYERS { Ok(()) } else { Err(io::Error::other("visits were lost")) }
}
