//! Score files that hold many students' lessons. SQL writes them, because playing them would take days.

use std::fs;
use std::io;
use std::path::PathBuf;

use tempfile::TempDir;

use crate::process::{Contender, new_folder, run_command};
use crate::store::query;

pub const CLASS_SIZE: usize = 30;
pub const FLOODED_CLASS: &str = "FLOOD";
/// The wins, losses, hints, chances, found and best run of every row of figures.
const FIGURES: &str = "3, 2, 1, 20, 14, 6";

/// Entries that are all alike in what was played. Each has an own game of classic.
pub struct Students {
    count: usize,
    /// SQL for the class, the name and the time of entry number `n`.
    class_name_and_time: String,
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
            side_games: "VALUES ('practice', 'classic', 2), ('duel', 'classic', 2), ('practice', 'classic', 4)",
        }
    }

    /// The 100,000 a day that a server lets in, for the last few `days`, all in one lesson.
    pub fn flood(days: usize) -> Self {
        Self {
            count: days * 100_000,
            class_name_and_time: format!(
                "'{FLOODED_CLASS}', 'Spam ' || n, unixepoch('now', '-{days} days', '-2 minutes') * 1000 + n * 864"
            ),
            side_games: "VALUES ('practice', 'classic', 2)",
        }
    }

    /// An hour's players who are in no class, as many as the file keeps.
    pub fn classless() -> Self {
        Self {
            count: 99_000,
            class_name_and_time:
                "NULL, 'Guest ' || n, unixepoch('now', '-40 minutes') * 1000 + n * 20".to_owned(),
            side_games: "SELECT 0, 0, 0 WHERE false",
        }
    }
}

/// A state folder with no server yet.
pub struct State {
    pub folder: TempDir,
}

impl State {
    /// Its score file has a server's tables and indexes.
    pub fn new() -> io::Result<Self> {
        let mut server = Contender::Text.start(&[])?;
        server.stop_and_audit(0, &[])?;
        Ok(Self { folder: server.into_folder() })
    }

    /// Its score file is as 0.4.0 would have left it, with these `students`.
    pub fn in_format_1(students: &Students) -> io::Result<Self> {
        let state = Self { folder: new_folder()? };
        fs::write(state.file(), include_bytes!("../../tests/fixtures/scores-v1-key.db"))?;
        let side_games = students.side_games;
        let inserts = format!(
            "INSERT INTO members SELECT key, class, name, time, time + 60000, 120 FROM students;
             INSERT INTO lines SELECT key, 'classic', name, time, time + 60000, {FIGURES}, 30 FROM students;
             INSERT INTO side_lines SELECT key, games.*, time + 60000, {FIGURES}, 30
                 FROM students CROSS JOIN ({side_games}) AS games"
        );
        state.fill(students, &inserts)?;
        Ok(state)
    }

    pub fn key(&self) -> io::Result<String> {
        Ok(run_command(self.folder.path(), "key")?.trim().to_owned())
    }

    /// Gives the bytes by which the file has grown for each entry.
    pub fn add(&self, students: &Students) -> io::Result<u64> {
        let side_games = students.side_games;
        let inserts = format!(
            "CREATE TEMP TABLE last AS SELECT ifnull(max(id), 0) FROM entries;
             INSERT INTO entries (key, class, name, started, last_move, moves)
                 SELECT key, class, name, time, time + 60000, 120 FROM students;
             INSERT INTO own_figures SELECT id, 'classic', last_move, {FIGURES}, 30
                 FROM entries WHERE id > (SELECT * FROM last);
             INSERT INTO side_figures SELECT id, games.*, last_move, {FIGURES}
                 FROM entries CROSS JOIN ({side_games}) AS games WHERE id > (SELECT * FROM last)"
        );
        let size_before = fs::metadata(self.file())?.len();
        self.fill(students, &inserts)?;
        Ok((fs::metadata(self.file())?.len() - size_before) / students.count as u64)
    }

    /// The `inserts` read from a table `students`. With CROSS JOIN they keep each student's rows
    /// together, as a server would write them.
    fn fill(&self, students: &Students, inserts: &str) -> io::Result<()> {
        let Students { count, class_name_and_time, .. } = students;
        let sql = format!(
            "PRAGMA cache_size = -1000000; PRAGMA temp_store = memory; BEGIN;
             CREATE TEMP TABLE students (key, class, name, time);
             WITH RECURSIVE numbers(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM numbers LIMIT {count})
                 INSERT INTO students SELECT random(), {class_name_and_time} FROM numbers;
             {inserts}; COMMIT"
        );
        query(&self.file(), |db| db.execute_batch(&sql))
    }

    fn file(&self) -> PathBuf {
        self.folder.path().join("scores.db")
    }
}
