//! What a teacher waits for when the file holds a year's lessons, and what such a file does
//! to a migration and to the commands. The largest file is slow to build, so all three use the same one.

use std::fs;
use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, sleep};
use std::time::{Duration, Instant};

use crate::player::{SLOWEST_RESUME, drop_and_resume, request};
use crate::process::{Contender, Server};
use crate::report::verdict;
use crate::students::{CLASS_SIZE, FLOODED_CLASS, State, Students};
use crate::{commands, migration};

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
pub const TEACHER: Ipv4Addr = Ipv4Addr::new(127, 0, 2, 1);
const FLOODER: Ipv4Addr = Ipv4Addr::new(127, 0, 1, 1);

/// Fails if the migration, a view or a resume is slow, or if a command holds up the saves.
pub fn run() -> io::Result<()> {
    let mut missed = Vec::new();
    let large = migration::measure(State::in_format_1(&Students::school(1000))?, &mut missed)?;

    println!(
        "\nClasses of {CLASS_SIZE} with 40 lessons each. Times are the median (and the slowest)."
    );
    println!(
        "| Classes | File, MB | Start, s | Projector, ms | Everyone, ms | Term sheet, ms | Class list, ms | Rename, ms | Resume, ms |"
    );
    println!("|---|---:|---:|---:|---:|---:|---:|---:|---:|");
    let small = State::new()?;
    let entry_bytes = small.add(&Students::school(100))?;
    let small = measure("100 classes", small, false, &mut missed)?;
    small.add(&Students::flood(3))?;
    measure("100, and a flooded one", small, true, &mut missed)?;
    let large = measure("1,000 classes, migrated", large, false, &mut missed)?;
    println!("Such an entry adds {entry_bytes} bytes to the file.");

    commands::measure(large, &mut missed)?;
    verdict(&missed)
}

/// Prints one row of the table.
fn measure(load: &str, state: State, flooded: bool, missed: &mut Vec<String>) -> io::Result<State> {
    let key = state.key()?;
    let starting = Instant::now();
    let mut server = Contender::Web.start_in(state.folder, &[])?;
    let start = starting.elapsed().as_secs_f64();
    let megabytes = fs::metadata(server.file("scores.db"))?.len() / 1_000_000;

    let web = server.web.expect("a web port");
    let over = AtomicBool::new(false);
    let timings = thread::scope(|scope| {
        let poller = flooded.then(|| scope.spawn(|| poll_the_flooded_class(web, &over)));
        let timings = time_everything(&server, web, &key);
        over.store(true, Ordering::Relaxed);
        poller.map_or(Ok(()), |poller| poller.join().expect("the poller's thread")).and(timings)
    })?;

    print!("| {load} | {megabytes} | {start:.1} |");
    for Timing { name, limit, mut samples } in timings {
        samples.sort();
        let median = samples[samples.len() / 2];
        let slowest = samples[samples.len() - 1];
        print!(" {:.1} ({:.1}) |", median.as_secs_f64() * 1e3, slowest.as_secs_f64() * 1e3);
        if median > limit || slowest > limit + MOST_ABOVE_THE_LIMIT {
            missed.push(format!("{load}: {name}"));
        }
    }
    println!();
    server.stop_and_audit(0, &[])?;
    Ok(State { folder: server.into_folder() })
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
    // The store's thread does these, so the saves stop for no longer than they take.
    for (name, path) in [("class list", "/classes.json"), ("rename", "/correct")] {
        let samples = (0..SAMPLES).map(|class| {
            // To the same name, so that the next load finds the file as this one did.
            let form = format!("class=C{class}&name=Student+1&rename=Student+1");
            let form = (path == "/correct").then_some(form.as_str());
            time_request(web, path, key, form).map(|(_, took)| took)
        });
        let samples = samples.collect::<io::Result<_>>()?;
        timings.push(Timing { name, limit: commands::LONGEST_STOP, samples });
    }
    let samples = (0..RESUMES).map(|_| drop_and_resume(server.address).map(|(_, took)| took));
    let samples = samples.collect::<io::Result<_>>()?;
    timings.push(Timing { name: "resume", limit: SLOWEST_RESUME, samples });
    Ok(timings)
}

/// Fails unless the answer lists the whole class.
fn time_view(web: SocketAddr, path: &str, key: &str) -> io::Result<Duration> {
    let (answer, took) = time_request(web, path, key, None)?;
    if answer.matches("Student ").count() != CLASS_SIZE {
        return Err(io::Error::other(format!("{path} gave: {answer:.400}")));
    }
    Ok(took)
}

fn time_request(
    web: SocketAddr,
    path: &str,
    key: &str,
    form: Option<&str>,
) -> io::Result<(String, Duration)> {
    sleep(PAUSE);
    let start = Instant::now();
    request(TEACHER, web, path, key, form).map(|answer| (answer, start.elapsed()))
}

/// Asks for each variant in turn, because the server caches an answer for each.
fn poll_the_flooded_class(web: SocketAddr, over: &AtomicBool) -> io::Result<()> {
    while !over.load(Ordering::Relaxed) {
        for variant in ["classic", "misere", "wythoff", "rows"] {
            let path = format!("/board.json?class={FLOODED_CLASS}&variant={variant}");
            request(FLOODER, web, &path, "", None)?;
            sleep(PAUSE);
        }
    }
    Ok(())
}
