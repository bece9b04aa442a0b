//! What the tests share.

mod client;
mod clock;
mod folder;
mod program;
pub mod referee;
pub mod rules;
mod server;

use std::io;
use std::net::{SocketAddr, TcpListener};
use std::time::{Duration, Instant};

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

pub use client::{Client, Style, code_line};
use clock::Clock;
pub use folder::{Folder, entries, numbers, top};
pub use program::{
    Process, exit_code, failure, installed, installed_file, nimatron, nimatron_after, output,
    output_and_remarks, play, project_file,
};
pub use server::{Server, post_with, scrape, scrape_with};

/// The bound on every wait. It is reached only when a test fails.
pub const PATIENCE: Duration = Duration::from_secs(60);

/// The human starts this seed's first game.
pub const HUMAN_STARTS: &str = "--seed=1";

/// Serves the pages and `/ws` on a free port.
pub const WEB: &str = "--web-listen=127.0.0.1:0";

/// Asks until `probe` gives something, for the changes that no event announces.
#[track_caller]
pub fn eventually<T>(mut probe: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = probe() {
            return found;
        }
        assert!(start.elapsed() < PATIENCE, "it never happened");
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// A read with a time-out is not restarted after a signal, and our children's exits are signals.
pub fn uninterrupted<T>(mut read: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    loop {
        match read() {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            result => return result,
        }
    }
}

/// `actual` has each of the fields of `expected`.
#[track_caller]
pub fn assert_fields(actual: &serde_json::Value, expected: &serde_json::Value) {
    for (field, value) in expected.as_object().unwrap() {
        assert_eq!(actual[field], *value, "{actual} should have {expected}");
    }
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in:\n{text}");
}

/// The goodbye is the last line, and `reason` is in the one before it.
#[track_caller]
pub fn assert_goodbye(text: &str, reason: &str) {
    let before = text.strip_suffix("\r\nGoodbye!\r\n");
    let line = before.unwrap_or_else(|| panic!("no goodbye in:\n{text}")).rsplit("\r\n").next();
    assert_has(line.unwrap(), reason);
}

/// For a test with more connections than the usual 1,024 descriptors allow.
pub fn raise_open_file_limit() {
    let limit = getrlimit(Resource::Nofile);
    setrlimit(Resource::Nofile, Rlimit { current: limit.maximum, ..limit }).unwrap();
}

/// Each test uses an `ip` of its own, where no other test's socket can take the freed port.
pub fn free_address(ip: &str) -> SocketAddr {
    TcpListener::bind((ip, 0)).unwrap().local_addr().unwrap()
}

/// Enough answers for one whole game, whoever starts.
pub fn piped_game() -> String {
    format!("ada\n10\n{}n\n", "1\n".repeat(25))
}
