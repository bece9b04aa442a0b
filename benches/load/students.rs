//! Score files that hold many students' lessons. SQL writes them, because playing them would take days.

use std::fs;
use std::io;
use std::process::Command;

use tempfile::TempDir;

use crate::process::{Contender, new_folder};
use crate::store::query;

pub const CLASS_SIZE: usize = 30;
pub const FLOODED_CLASS: &str = "FLOOD";

/// Students' lessons that are all alike in what was played.
pub struct Students {
    count: usize,
    /// SQL for the class, the name and the time of the student's lesson number `n`.
    class_name_and_time: String,
    /// SQL for the variants of their own games.
    own_games: &'static str,
    /// SQL for the mode, the variant and the take of their side games.
    side_games: &'static str,
}

impl Students {
    /// Classes `C0`, `C1` and so on, with 40 weekly lessons each. The last lessons are in progress.
    /// Each student plays what the manual's lesson plan asks for.
    pub fn school(classes: usize) -> Self {
        let each_week = classes * CLASS_SIZE;
        Self {
            count: 40 * each_week,
            class_name_and_time: format!(
                "'C' || (n / {CLASS_SIZE} % {classes}), 'Student ' || (n % {CLASS_SIZE}),
                 unixepoch('now', '-30 minutes', (7 * (n / {each_week} - 39)) || ' days') * 1000 + n % {CLASS_SIZE}"
            ),
            own_games: "VALUES ('classic')",
            side_games: "VALUES ('practice', 'classic', 2), ('duel', 'classic', 2), ('practice', 'classic', 4)",
        }
    }

    /// The 100,000 a day that a server lets in, for the last three days, all in one lesson.
    pub fn flood() -> Self {
        Self {
            count: 300_000,
            class_name_and_time: format!(
                "'{FLOODED_CLASS}', 'Spam ' || n, unixepoch('now', '-3 days', '-2 minutes') * 1000 + n * 864"
            ),
            own_games: "VALUES ('classic')",
            side_games: "VALUES ('practice', 'classic', 2)",
        }
    }

    /// The longest tag and name, of 80 and 256 bytes, and a line for everything that can be played.
    pub fn largest() -> Self {
        Self {
            count: 10_000,
            class_name_and_time:
                "hex(randomblob(40)), hex(randomblob(128)), unixepoch() * 1000 - n".to_owned(),
            own_games: "VALUES ('classic'), ('misere'), ('wythoff'), ('rows')",
            side_games: "SELECT * FROM (VALUES ('practice'), ('duel')), (
                SELECT * FROM (VALUES ('classic'), ('misere')), (VALUES (2), (3), (4), (5), (6), (7), (8), (9))
                UNION ALL VALUES ('wythoff', 0), ('rows', 0))",
        }
    }
}

/// A state folder with no server yet.
pub struct State {
    pub folder: TempDir,
    pub key: String,
}

impl State {
    /// Its score file has a server's tables and indexes, and a key.
    pub fn new() -> io::Result<Self> {
        let folder = new_folder()?;
        let mut server = Contender::Text.start(&[])?;
        server.stop_and_audit(0, &[])?;
        fs::rename(server.file("scores.db"), folder.path().join("scores.db"))?;
        let mut command = Command::new(env!("CARGO_BIN_EXE_nimatron"));
        let printed =
            command.env_clear().args(["key", "--state-dir"]).arg(folder.path()).output()?;
        if !printed.status.success() {
            return Err(io::Error::other(String::from_utf8_lossy(&printed.stderr)));
        }
        Ok(Self { folder, key: String::from_utf8_lossy(&printed.stdout).trim().to_owned() })
    }

    /// Gives the bytes by which the file has grown for each student's lesson.
    pub fn add(&self, students: &Students) -> io::Result<u64> {
        let Students { count, class_name_and_time, own_games, side_games } = students;
        let figures = "3, 2, 1, 20, 14, 6, 30";
        // CROSS JOIN keeps each student's rows together, as a server would write them.
        let sql = format!(
            "PRAGMA cache_size = -1000000; PRAGMA temp_store = memory; BEGIN;
             CREATE TEMP TABLE students (visit, class, name, time);
             WITH RECURSIVE numbers(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM numbers LIMIT {count})
                 INSERT INTO students SELECT random(), {class_name_and_time} FROM numbers;
             INSERT INTO members SELECT visit, class, name, time, time + 60000, 120 FROM students;
             INSERT INTO lines SELECT visit, games.*, name, time, time + 60000, {figures}
                 FROM students CROSS JOIN ({own_games}) AS games;
             INSERT INTO side_lines SELECT visit, games.*, time + 60000, {figures}
                 FROM students CROSS JOIN ({side_games}) AS games;
             COMMIT"
        );
        let file = self.folder.path().join("scores.db");
        let size_before = fs::metadata(&file)?.len();
        query(&file, |db| db.execute_batch(&sql))?;
        Ok((fs::metadata(&file)?.len() - size_before) / *count as u64)
    }
}
