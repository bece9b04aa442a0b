//! What a teacher waits for when the file holds a year's lessons, and how fast that file grows.

use std::fs;
use std::io::{self, Write};
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, sleep};
use std::time::{Duration, Instant};

use crate::player::{SLOWEST_RESUME, connect, drop_and_resume};
use crate::process::{Contender, Server};
use crate::report::verdict;
use crate::students::{CLASS_SIZE, FLOODED_CLASS, State, Students};

/// Each view's name, its path, and the most that it may take at the median.
const VIEWS: [(&str, &str, Duration); 3] = [
    ("projector", "/board.json?", Duration::from_millis(8)),
    ("Everyone", "/marks.json?", Duration::from_millis(8)),
    ("term sheet", "/term.csv?zone=Europe/Berlin&", Duration::from_millis(100)),
];
/// The median would hide a wait behind the flooded class's projector, so the slowest counts too.
const MOST_ABOVE_THE_LIMIT: Duration = Duration::from_millis(100);
/// Each sample asks about another class, so that no answer comes from the server's cache.
const SAMPLES: usize = 21;
const RESUMES: usize = 7;
/// Longer than the store's thread rests after an answer.
const PAUSE: Duration = Duration::from_millis(50);
const TEACHER: Ipv4Addr = Ipv4Addr::new(127, 0, 2, 1);
const FLOODER: Ipv4Addr = Ipv4Addr::new(127, 0, 1, 1);

struct Load {
    name: &'static str,
    classes: usize,
    flooded: bool,
}

const LOADS: [Load; 3] = [
    Load { name: "100 classes", classes: 100, flooded: false },
    Load { name: "100, and a flooded one", classes: 100, flooded: true },
    Load { name: "1,000 classes", classes: 1000, flooded: false },
];

/// Fails if a view or a resume is slow.
pub fn run() -> io::Result<()> {
    println!(
        "\nClasses of {CLASS_SIZE} with 40 lessons each. Times are the median (and the slowest)."
    );
    println!(
        "| Classes | File, MB | Start, s | Projector, ms | Everyone, ms | Term sheet, ms | Resume, ms |"
    );
    println!("|---|---:|---:|---:|---:|---:|---:|");
    let mut missed = Vec::new();
    for load in &LOADS {
        measure(load, &mut missed)?;
    }
    let usual = State::new()?.add(&Students::school(10))?;
    let largest = State::new()?.add(&Students::largest())?;
    println!("A student's lesson adds {usual} bytes to the file, and {largest} at worst.");
    verdict(&missed)
}

/// Prints one row of the table.
fn measure(load: &Load, missed: &mut Vec<String>) -> io::Result<()> {
    let state = State::new()?;
    state.add(&Students::school(load.classes))?;
    if load.flooded {
        state.add(&Students::flood())?;
    }
    let starting = Instant::now();
    let mut server = Contender::Web.start_in(state.folder, &[])?;
    let start = starting.elapsed().as_secs_f64();
    let megabytes = fs::metadata(server.file("scores.db"))?.len() / 1_000_000;

    let web = server.web.expect("a web port");
    let over = AtomicBool::new(false);
    let timings = thread::scope(|scope| {
        let poller = load.flooded.then(|| scope.spawn(|| poll_the_flooded_class(web, &over)));
        let timings = time_everything(&server, web, &state.key);
        over.store(true, Ordering::Relaxed);
        poller.map_or(Ok(()), |poller| poller.join().expect("the poller's thread")).and(timings)
    })?;

    print!("| {} | {megabytes} | {start:.1} |", load.name);
    for Timing { name, limit, mut samples } in timings {
        samples.sort();
        let median = samples[samples.len() / 2];
        let slowest = samples[samples.len() - 1];
        print!(" {:.1} ({:.1}) |", median.as_secs_f64() * 1e3, slowest.as_secs_f64() * 1e3);
        if median > limit || slowest > limit + MOST_ABOVE_THE_LIMIT {
            missed.push(format!("{}: {name}", load.name));
        }
    }
    println!();
    server.stop_and_audit(0, &[])
}

struct Timing {
    name: &'static str,
    limit: Duration,
    samples: Vec<Duration>,
}

fn time_everything(server: &Server, web: SocketAddr, key: &str) -> io::Result<Vec<Timing>> {
    let mut timings = Vec::new();
    for (name, path, limit) in VIEWS {
        let samples =
            (0..SAMPLES).map(|class| time_view(web, &format!("{path}class=C{class}"), key));
        timings.push(Timing { name, limit, samples: samples.collect::<io::Result<_>>()? });
    }
    let samples = (0..RESUMES).map(|_| drop_and_resume(server.address).map(|(_, took)| took));
    let samples = samples.collect::<io::Result<_>>()?;
    timings.push(Timing { name: "resume", limit: SLOWEST_RESUME, samples });
    Ok(timings)
}

/// Fails unless the answer lists the whole class.
fn time_view(web: SocketAddr, path: &str, key: &str) -> io::Result<Duration> {
    sleep(PAUSE);
    let start = Instant::now();
    let answer = get(TEACHER, web, path, &format!("Nimatron-Key: {key}\r\n"))?;
    let took = start.elapsed();
    if answer.matches("Student ").count() != CLASS_SIZE {
        return Err(io::Error::other(format!("{path} gave: {answer:.400}")));
    }
    Ok(took)
}

/// Asks for each variant in turn, because the server caches an answer for each.
fn poll_the_flooded_class(web: SocketAddr, over: &AtomicBool) -> io::Result<()> {
    while !over.load(Ordering::Relaxed) {
        for variant in ["classic", "misere", "wythoff", "rows"] {
            let path = format!("/board.json?class={FLOODED_CLASS}&variant={variant}");
            let answer = get(FLOODER, web, &path, "")?;
            if !answer.starts_with("HTTP/1.1 200") {
                return Err(io::Error::other(format!("{path} gave: {answer:.400}")));
            }
            sleep(PAUSE);
        }
    }
    Ok(())
}

fn get(source: Ipv4Addr, web: SocketAddr, path: &str, headers: &str) -> io::Result<String> {
    let mut stream = connect(source, web)?;
    stream
        .write_all(format!("GET {path} HTTP/1.1\r\nHost: localhost\r\n{headers}\r\n").as_bytes())?;
    io::read_to_string(stream)
}
