//! Moves the wall clock of a running program, with libfaketime.
//!
//! Its monotonic clock stays as it is. So no time-out fires, just as when a laptop sleeps.

use std::fs;
use std::process::Command;
use std::time::SystemTime;

use tempfile::TempDir;

use super::{installed, output};

pub struct Clock {
    library: String,
    folder: TempDir,
}

impl Clock {
    /// `None` if faketime is not installed.
    pub fn at(time: &str) -> Option<Self> {
        let mut faketime = Command::new(installed("faketime")?);
        let library = output(faketime.args(["-m", "now", "printenv", "LD_PRELOAD"]), b"");
        let clock = Self { library: library.trim().to_owned(), folder: TempDir::new().unwrap() };
        clock.set(time);
        Some(clock)
    }

    /// To a time in UTC, like `2027-01-11 09:00`, from which it runs on.
    pub fn set(&self, time: &str) {
        let wanted = humantime::parse_rfc3339_weak(&format!("{time}:01")).unwrap();
        let offset = match wanted.duration_since(SystemTime::now()) {
            Ok(ahead) => format!("+{}", ahead.as_secs()),
            Err(behind) => format!("-{}", behind.duration().as_secs()),
        };
        // Renamed into place, so that the program never reads half of it.
        let draft = self.folder.path().join("draft");
        fs::write(&draft, offset).unwrap();
        fs::rename(draft, self.folder.path().join("offset")).unwrap();
    }

    pub fn rule(&self, command: &mut Command) {
        command.env("LD_PRELOAD", &self.library);
        command.env("FAKETIME_TIMESTAMP_FILE", self.folder.path().join("offset"));
        command.envs([("FAKETIME_NO_CACHE", "1"), ("FAKETIME_DONT_FAKE_MONOTONIC", "1")]);
    }
}
