//! The benchmark. `docs/performance.md` explains the method. It needs Linux and two cores.
//!
//! `cargo bench` runs all of it, `cargo bench -- busy` the scenarios with that word in their
//! name, and `duels`, `stop`, `store`, `neighbours` or `soak` that part alone.
//! The ten-minute soak is never implied.

mod cores;
mod crowd;
mod duels;
mod floor;
mod line;
mod neighbours;
mod process;
mod report;
mod scenarios;
mod soak;
mod stop;
mod store;
mod textbook;

use std::io;
use std::net::{Ipv4Addr, SocketAddr, TcpListener};

use rand::seq::SliceRandom;
use rustix::process::{Resource, getrlimit, setrlimit};
use socket2::{Domain, Socket, Type};

use process::Contender;
use report::Report;
use scenarios::Scenario;

const NO_LIMITS: [&str; 2] = ["--max-lines-per-second=0", "--max-sessions-per-ip=0"];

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
        "stop" => stop::run(),
        "store" => store::run(),
        "duels" => duels::run(),
        "neighbours" => neighbours::run(),
        "" => compare("")
            .and_then(|()| duels::run())
            .and_then(|()| stop::run())
            .and_then(|()| store::run())
            .and_then(|()| neighbours::run()),
        word => compare(word),
    }
}

fn compare(word: &str) -> io::Result<()> {
    let mut report = Report::default();
    for (name, rounds, scenario) in scenarios::ALL.iter().filter(|(name, ..)| name.contains(word)) {
        for round in 1..=*rounds {
            eprintln!("{name}: round {round} of {rounds}");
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
        }
    }
    report.print();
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
