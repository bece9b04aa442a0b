//! 5,000 duels at once, in each of which both players may answer once a second.

use std::io;

use crate::crowd::Crowd;
use crate::process::Contender;

const PLAYERS: usize = 10_000;
const SLOWEST_MEDIAN_MS: f64 = 5.0;
const MOST_KB: f64 = 4.0;

pub fn run() -> io::Result<()> {
    let mut server = Contender::Text.start(&["--max-sessions-per-ip=0"])?;
    let empty = server.resident_bytes()?;
    let mut crowd = Crowd::join(&[server.door()], PLAYERS)?;
    for first in (0..PLAYERS).step_by(200) {
        crowd.pair_up(first..first + 200)?;
        // So that the figure is of players who wait, and not of a backlog of saves.
        std::thread::sleep(std::time::Duration::from_millis(100));
    }
    let kilobytes = (server.resident_bytes()? - empty) / PLAYERS as f64 / 1e3;
    crowd.play_paced(20)?;
    let [median, p99] =
        [0.5, 0.99].map(|it| crowd.rival_latency.value_at_quantile(it) as f64 / 1e3);
    let (moves, playing) =
        (crowd.rival_latency.len(), (server.resident_bytes()? - empty) / PLAYERS as f64 / 1e3);
    println!(
        "\nIn 5,000 duels, {moves} moves reached the rival in {median:.2} ms at the median (p99 {p99:.2}). \
         A duellist held {kilobytes:.2} kB at the start, and {playing:.2} kB at the end."
    );
    server.stop_and_audit(crowd.moves, &[])?;
    let within = median < SLOWEST_MEDIAN_MS && kilobytes <= MOST_KB;
    within.then_some(()).ok_or(io::Error::other("duels cost too much"))
}
