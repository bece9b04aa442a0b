//! Ten minutes of 5,000 honest players, half on the web and a fifth in duels, among connections that misbehave.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::net::{SocketAddr, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, sleep};
use std::time::Duration;

use socket2::SockRef;

use crate::crowd::Crowd;
use crate::line::Door;
use crate::process::{Contender, Server};

const PLAYERS: usize = 5000;
const PERIODS: usize = 20;
const PERIOD_SECONDS: u32 = 30;
/// Each period, one of these is replaced by newcomers, and another hangs up and resumes.
const GROUPS: usize = 5;
/// Of each group.
const DUELLISTS: usize = 200;
/// Each kind of pest connects ten times a second and keeps this many open, which outlasts the
/// time-outs below.
const PESTS_KEPT: usize = 200;

pub fn run() -> io::Result<()> {
    let mut server = Contender::Web.start(&[
        "--max-sessions-per-ip=0",
        "--log-format=json",
        "--name-timeout=10s",
        "--idle-timeout=15s",
    ])?;
    let (ports, at_start) =
        ([server.address, server.web.expect("a web port")], server.descriptors()?);
    let over = AtomicBool::new(false);
    let (moves, pests) = thread::scope(|scope| {
        let pests = scope.spawn(|| pester(ports, &over));
        let moves = play(&server);
        over.store(true, Ordering::Relaxed);
        (moves, pests.join().expect("the pests' thread"))
    });
    let (moves, pests) = (moves?, pests?);
    sleep(Duration::from_secs(5));
    let at_end = server.descriptors()?;
    println!(
        "{moves} moves, {pests} pests; descriptors {at_start} at the start, {at_end} at the end"
    );
    if at_end != at_start {
        return Err(io::Error::other("descriptors leaked"));
    }
    server.stop_and_audit(moves, &[])
}

/// Fails as soon as an honest player is refused, dropped or kept waiting.
fn play(server: &Server) -> io::Result<u64> {
    let mut crowd = Crowd::join(&[Door::Tcp(server.address), server.door()], PLAYERS)?;
    let group = |number: usize| {
        let first = number % GROUPS * (PLAYERS / GROUPS);
        first..first + PLAYERS / GROUPS
    };
    let duellists = |number| group(number).start..group(number).start + DUELLISTS;
    (0..GROUPS).try_for_each(|number| crowd.pair_up(duellists(number)))?;
    for period in 0..PERIODS {
        crowd.play_paced(PERIOD_SECONDS)?;
        println!(
            "{:3} s: {} descriptors, {:.1} MB, p99 {} us",
            (period + 1) * PERIOD_SECONDS as usize,
            server.descriptors()?,
            server.resident_bytes()? / 1e6,
            crowd.latency.value_at_quantile(0.99),
        );
        crowd.connect(group(period))?;
        crowd.pair_up(duellists(period))?;
        crowd.resume(group(period + GROUPS / 2))?;
    }
    Ok(crowd.moves)
}

/// Tells how many connections it made. Writes may fail: the server is free to drop a pest.
fn pester([telnet, web]: [SocketAddr; 2], over: &AtomicBool) -> io::Result<u64> {
    let connect = |address| {
        let stream = TcpStream::connect(address)?;
        stream.set_nonblocking(true)?;
        io::Result::Ok(stream)
    };
    let (mut open, mut count) = (VecDeque::new(), 0);
    while !over.load(Ordering::Relaxed) {
        let port = if count % 16 == 0 { web } else { telnet };
        let [mut garbage, mut deaf, trickler, mut resetter] =
            [connect(port)?, connect(port)?, connect(port)?, connect(port)?];
        count += 4;
        let _ = garbage.write(&rand::random::<[u8; 4096]>());
        let _ = deaf.write(&b"/help\n".repeat(500));
        let _ = resetter.write(b"/top\nhalf a li");
        SockRef::from(&resetter).set_linger(Some(Duration::ZERO))?;
        open.push_back([trickler, garbage, deaf]);
        if open.len() > PESTS_KEPT {
            open.pop_front();
        }
        for [trickler, ..] in &mut open {
            let _ = trickler.write(b"1");
        }
        sleep(Duration::from_millis(100));
    }
    Ok(count)
}
