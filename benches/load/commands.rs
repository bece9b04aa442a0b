//! For how long each command, and each of the board's large requests, keeps a server from saving.
//!
//! A player hangs up and resumes, again and again. No resume ends before the server has written to
//! the file, so the slowest one is the longest stop of the saves. A server writes at most five times
//! a second, so that is 0.2 s even when nothing holds it up.

use std::io;
use std::net::SocketAddr;
use std::thread;
use std::time::{Duration, Instant};

use crate::classes::TEACHER;
use crate::player::{drop_and_resume, request};
use crate::process::{Contender, run_command};
use crate::store::{FULL_BOARD, query};
use crate::students::{State, Students};

pub const LONGEST_STOP: Duration = Duration::from_secs(1);

/// Each path, with the form to post to it. The first is the last hour's standing, of players in no class.
const REQUESTS: [(&str, Option<&str>); 10] = [
    ("/board.json", None),
    ("/classes.json", None),
    ("/marks.json?class=FLOOD", None),
    ("/marks.csv?class=FLOOD&zone=UTC", None),
    ("/term.csv?class=FLOOD&zone=UTC", None),
    ("/correct", Some("class=FLOOD&name=Spam+1&rename=Ada")),
    ("/correct", Some("class=FLOOD&leave_out=")),
    ("/correct", Some("class=FLOOD&put_back=")),
    ("/correct", Some("class=FLOOD&move_to=OTHER")),
    ("/correct", Some("class=OTHER&move_to=FLOOD")),
];

/// In this order each has something to do, and so succeeds.
const COMMANDS: [&str; 22] = [
    "scores",
    "scores --json",
    "scores hide spam",
    "scores hide",
    "scores unhide spam",
    "scores remove Spam 2",
    "scores remove --class FLOOD Spam 2",
    "report",
    "report --class FLOOD",
    "report --class FLOOD --marks",
    "report --class FLOOD --lesson last",
    "report --class FLOOD --side-games",
    "report --class FLOOD --term",
    "classes",
    "correct --class FLOOD --name Ada --rename Bob",
    "correct --class FLOOD --leave-out",
    "report --class FLOOD --left-out",
    "correct --class FLOOD --put-back",
    "correct --class FLOOD --move-to OTHER",
    "classes remove OTHER",
    "key",
    "key --new",
];

/// Adds a day's flood of one class to `state`, with full boards and a full table of players in no class.
pub fn measure(state: State, missed: &mut Vec<String>) -> io::Result<()> {
    state.add(&Students::flood(1))?;
    state.add(&Students::classless())?;
    let folder = state.folder.path().to_owned();
    query(&folder.join("scores.db"), |db| db.execute_batch(FULL_BOARD))?;
    let key = state.key()?;
    let mut server = Contender::Web.start_in(state.folder, &[])?;
    let web = server.web.expect("a web port");

    println!(
        "\n| Beside 1,000 classes and a flooded one | Takes, ms | Longest stop of the saves, ms |"
    );
    println!("|---|---:|---:|");
    let mut row =
        |name: &str, work: &(dyn Fn() -> io::Result<String> + Sync)| match time_beside_saves(
            server.address,
            work,
        ) {
            Ok((took, stop)) => {
                println!("| `{name}` | {} | {} |", took.as_millis(), stop.as_millis());
                if stop > LONGEST_STOP {
                    missed.push(format!("`{name}` holds up the saves"));
                }
            }
            Err(error) => missed.push(format!("`{name}`: {error}")),
        };
    for (path, form) in REQUESTS {
        let name = form.map_or(path.to_owned(), |form| format!("{path} {form}"));
        row(&name, &|| request(TEACHER, web, path, &key, form));
    }
    for words in COMMANDS {
        row(words, &|| run_command(&folder, words));
    }
    if let Err(error) = server.stop_and_audit(0, &["score file pruned"]) {
        missed.push(format!("beside the commands, {error}"));
    }
    Ok(())
}

/// How long `work` takes, and the slowest resume meanwhile.
fn time_beside_saves(
    address: SocketAddr,
    work: &(dyn Fn() -> io::Result<String> + Sync),
) -> io::Result<(Duration, Duration)> {
    thread::scope(|scope| {
        let worker = scope.spawn(|| {
            let start = Instant::now();
            work().map(|_| start.elapsed())
        });
        let mut slowest = drop_and_resume(address)?.1;
        while !worker.is_finished() {
            slowest = slowest.max(drop_and_resume(address)?.1);
        }
        Ok((worker.join().expect("the working thread")?, slowest))
    })
}
