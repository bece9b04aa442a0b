//! What is measured. Each scenario gets a fresh server.

use std::thread::sleep;
use std::time::{Duration, Instant};
use std::{io, slice};

use crate::crowd::Crowd;
use crate::process::{Server, stolen_milliseconds};

pub const CPU_PER_TURN: &str = "CPU per turn, us";
pub const SESSION_MEMORY: &str = "memory a session, kB";
pub const FEW_BUSY: &str = "200 busy";
pub const WAITING: &str = "10,000 waiting";

/// Named figures, and the number of moves that the log must then hold.
type Measured = (Vec<(&'static str, f64)>, u64);
type Outcome = io::Result<Measured>;

pub enum Scenario {
    /// This many players on each server. The servers take turns, so that all meet the same noise.
    Busy(usize),
    /// One server at a time.
    Alone(fn(&Server) -> Outcome),
}

/// Each with its number of rounds.
pub const ALL: [(&str, usize, Scenario); 6] = [
    (FEW_BUSY, 15, Scenario::Busy(200)),
    ("1,000 busy", 7, Scenario::Busy(1000)),
    (
        "10,000 busy",
        7,
        Scenario::Alone(|server| Ok(busy(slice::from_ref(server), 10_000)?.remove(0))),
    ),
    (WAITING, 3, Scenario::Alone(waiting)),
    ("10,000 paced", 3, Scenario::Alone(paced)),
    ("5,000 arriving", 5, Scenario::Alone(arriving)),
];

/// Gives each server at least a second, in stints that are long enough for several turns each.
pub fn busy(servers: &[Server], players: usize) -> io::Result<Vec<Measured>> {
    let stint = Duration::from_micros(250) * players as u32;
    let mut runs = Vec::new();
    for server in servers {
        let mut crowd = Crowd::join(&[server.door()], players)?;
        crowd.play_flat_out(Duration::from_millis(250))?;
        crowd.latency.reset();
        runs.push((crowd, Duration::ZERO));
    }
    let cpu_before = servers.iter().map(Server::cpu_time).collect::<io::Result<Vec<_>>>()?;
    for _ in 0..1000_u128.div_ceil(stint.as_millis()) {
        for (crowd, elapsed) in &mut runs {
            let start = Instant::now();
            crowd.play_flat_out(stint)?;
            *elapsed += start.elapsed();
        }
    }
    let measured = runs.iter().zip(servers).zip(cpu_before);
    let measured = measured.map(|(((crowd, elapsed), server), cpu_before)| {
        let (turns, cpu) = (crowd.latency.len() as f64, server.cpu_time()? - cpu_before);
        let mut figures = vec![
            (CPU_PER_TURN, cpu.as_secs_f64() * 1e6 / turns),
            ("turns a second", turns / elapsed.as_secs_f64()),
        ];
        figures.extend(latencies(crowd));
        Ok((figures, crowd.moves))
    });
    measured.collect()
}

fn waiting(server: &Server) -> Outcome {
    let empty = server.resident_bytes()?;
    let crowd = Crowd::join(&[server.door()], 10_000)?;
    // Until their visits have been saved.
    sleep(Duration::from_secs(2));
    let cpu_before = server.cpu_time()?;
    sleep(Duration::from_secs(1));
    let figures = vec![
        ("CPU in a second, ms", (server.cpu_time()? - cpu_before).as_secs_f64() * 1e3),
        ("memory with none, MB", empty / 1e6),
        (SESSION_MEMORY, (server.resident_bytes()? - empty) / 10_000.0 / 1e3),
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
    figures.push((SESSION_MEMORY, (server.resident_bytes()? - empty) / 10_000.0 / 1e3));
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
