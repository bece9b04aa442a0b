//! What is measured. Each scenario gets a fresh server.

use std::io;
use std::thread::sleep;
use std::time::{Duration, Instant};

use crate::crowd::Crowd;
use crate::process::{Server, stolen_milliseconds};

pub const CPU_PER_TURN: &str = "CPU per turn, us";

/// Named figures, and the number of moves that the log must then hold.
type Outcome = io::Result<(Vec<(&'static str, f64)>, u64)>;
type Scenario = fn(&Server) -> Outcome;

/// Each with its number of rounds. The headline figure gets more, since machines drift.
pub const ALL: [(&str, usize, Scenario); 7] = [
    ("200 busy", 31, |server| busy(server, 200)),
    ("1,000 busy", 7, |server| busy(server, 1000)),
    ("10,000 busy", 7, |server| busy(server, 10_000)),
    ("1,000 waiting", 3, |server| waiting(server, 1000)),
    ("10,000 waiting", 3, |server| waiting(server, 10_000)),
    ("10,000 paced", 3, paced),
    ("5,000 arriving", 5, arriving),
];

fn busy(server: &Server, players: usize) -> Outcome {
    let mut crowd = Crowd::join(&[server.door()], players)?;
    crowd.play_flat_out(Duration::from_millis(250))?;
    let (start, cpu_before) = (Instant::now(), server.cpu_time()?);
    crowd.play_flat_out(Duration::from_secs(1))?;
    let (elapsed, cpu) = (start.elapsed(), server.cpu_time()? - cpu_before);
    let turns = crowd.latency.len() as f64;
    let mut figures = vec![
        (CPU_PER_TURN, cpu.as_secs_f64() * 1e6 / turns),
        ("turns a second", turns / elapsed.as_secs_f64()),
    ];
    figures.extend(latencies(&crowd));
    Ok((figures, crowd.moves))
}

fn waiting(server: &Server, players: usize) -> Outcome {
    let empty = server.resident_bytes()?;
    let crowd = Crowd::join(&[server.door()], players)?;
    sleep(Duration::from_millis(200));
    let cpu_before = server.cpu_time()?;
    sleep(Duration::from_secs(1));
    let figures = vec![
        ("CPU in a second, ms", (server.cpu_time()? - cpu_before).as_secs_f64() * 1e3),
        ("memory with none, MB", empty / 1e6),
        ("memory a session, kB", (server.resident_bytes()? - empty) / players as f64 / 1e3),
    ];
    Ok((figures, crowd.moves))
}

fn paced(server: &Server) -> Outcome {
    let empty = server.resident_bytes()?;
    let mut crowd = Crowd::join(&[server.door()], 10_000)?;
    let stolen_before = stolen_milliseconds()?;
    // Long enough for games to end, and so for scores to be saved.
    crowd.play_paced(10)?;
    let mut figures = Vec::from(latencies(&crowd));
    figures.push(("stolen by host, ms", stolen_milliseconds()? - stolen_before));
    figures.push(("memory a session, kB", (server.resident_bytes()? - empty) / 10_000.0 / 1e3));
    Ok((figures, crowd.moves))
}

/// Fails unless every one of them is greeted.
fn arriving(server: &Server) -> Outcome {
    let start = Instant::now();
    let crowd = Crowd::join(&[server.door()], 5000)?;
    Ok((vec![("new sessions a second", 5000.0 / start.elapsed().as_secs_f64())], crowd.moves))
}

fn latencies(crowd: &Crowd) -> [(&'static str, f64); 2] {
    let milliseconds = |quantile| crowd.latency.value_at_quantile(quantile) as f64 / 1e3;
    [("p50, ms", milliseconds(0.5)), ("p99, ms", milliseconds(0.99))]
}
