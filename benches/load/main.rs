//! The benchmark. `docs/performance.md` explains the method. It needs Linux and two cores.
//!
//! `cargo bench` runs all of it, `cargo bench -- busy` the scenarios with that word in their
//! name, and `duels`, `stop`, `store`, `classes`, `growth`, `neighbours` or `soak` that part
//! alone. The ten-minute soak is never implied.

mod classes;
mod commands;
mod cores;
mod crowd;
mod duels;
mod floor;
mod growth;
mod line;
mod migration;
mod neighbours;
mod player;
mod process;
mod report;
mod scenarios;
mod soak;
mod stop;
mod store;
mod students;
mod textbook;

use std::io;
use std::net::{Ipv4Addr, SocketAddr, TcpListener};

use rand::seq::SliceRandom;
use rustix::process::{Resource, getrlimit, setrlimit};
use socket2::{Domain, Socket, Type};

use process::Contender;
use report::{Report, verdict};
use scenarios::Scenario;

const NO_LIMITS: [&str; 2] = ["--max-lines-per-second=0", "--max-sessions-per-ip=0"];

type Part = fn() -> io::Result<()>;

/// What `cargo bench` runs, in this order.
const PARTS: [(&str, Part); 7] = [
    ("scenarios", || compare("")),
    ("duels", duels::run),
    ("stop", stop::run),
    ("store", store::run),
    ("classes", classes::run),
    ("growth", growth::run),
    ("neighbours", neighbours::run),
];

fn main() -> io::Result<()> {
    let mut limit = getrlimit(Resource::Nofile);
    limit.current = limit.maximum;
    setrlimit(Resource::Nofile, limit)?;

    let args: Vec<String> = std::env::args().skip(1).collect();
    match args.iter().find(|arg| !arg.starts_with('-')).map_or("", String::as_str) {
        "serve-floor" => floor::serve(listen()?),
        "serve-textbook" => textbook::serve(listen()?),
        // `cargo test --all-targets` runs this too, and wants no timing.
        _ if !args.iter().any(|arg| arg == "--bench") => Ok(()),
        "soak" => soak::run(),
        "" => run_every_part(),
        word => match PARTS.iter().find(|(name, _)| *name == word) {
            Some((_, run)) => run(),
            None => compare(word),
        },
    }
}

/// A part that fails does not stop the others.
fn run_every_part() -> io::Result<()> {
    let results = PARTS.map(|(name, run)| (name, run()));
    let mut failed = Vec::new();
    println!();
    for (name, result) in results {
        match result {
            Ok(()) => println!("{name}: passed"),
            Err(error) => {
                println!("{name}: FAILED: {error}");
                failed.push(format!("{name} failed"));
            }
        }
    }
    verdict(&failed)
}

/// Runs the scenarios that have `word` in their name. One that fails does not stop the others.
fn compare(word: &str) -> io::Result<()> {
    let mut report = Report::default();
    let mut missed = Vec::new();
    for (name, rounds, scenario) in scenarios::ALL.iter().filter(|(name, ..)| name.contains(word)) {
        let measured = (1..=*rounds).try_for_each(|round| {
            eprintln!("{name}: round {round} of {rounds}");
            run_round(name, scenario, &mut report)
        });
        if let Err(error) = measured {
            missed.push(format!("{name}: {error}"));
        }
    }
    report.print();
    missed.extend(report.missed_limits());
    verdict(&missed)
}

fn run_round(name: &'static str, scenario: &Scenario, report: &mut Report) -> io::Result<()> {
    // Shuffled, so that none always runs in the wake of the same other.
    let mut contenders = Contender::all();
    contenders.shuffle(&mut rand::rng());
    let at_once = if let Scenario::Busy(_) = scenario { contenders.len() } else { 1 };
    for group in contenders.chunks(at_once) {
        let servers = group.iter().map(|contender| contender.start(&NO_LIMITS));
        let servers = servers.collect::<io::Result<Vec<_>>>()?;
        let measured = match scenario {
            Scenario::Busy(players) => scenarios::busy(&servers, *players)?,
            Scenario::Alone(run) => vec![run(&servers[0])?],
        };
        for (mut server, (figures, moves)) in servers.into_iter().zip(measured) {
            server.stop_and_audit(moves, &[])?;
            report.add(name, server.contender, figures);
        }
    }
    Ok(())
}

/// A yardstick's port, with Nimatron's backlog and announced as Nimatron announces it.
fn listen() -> io::Result<TcpListener> {
    let socket = Socket::new(Domain::IPV4, Type::STREAM, None)?;
    socket.bind(&SocketAddr::from((Ipv4Addr::LOCALHOST, 0)).into())?;
    socket.listen(u16::MAX.into())?;
    socket.set_nonblocking(true)?;
    let listener = TcpListener::from(socket);
    println!("listening address={}", listener.local_addr()?);
    Ok(listener)
}
