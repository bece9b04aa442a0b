//! A state folder.

use std::path::PathBuf;
use std::process::Command;

use rusqlite::Connection;
use serde_json::Value;
use tempfile::TempDir;

use super::{Client, Clock, PATIENCE, Server, eventually, nimatron, output, scrape_with};

/// With the clock of every program that uses it, if that is not the real one.
pub struct Folder(pub TempDir, Option<Clock>);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap(), None)
    }

    /// With a clock that starts at `time`. `None` if faketime is not installed.
    pub fn at(time: &str) -> Option<Self> {
        Some(Self(tempfile::tempdir().unwrap(), Some(Clock::at(time)?)))
    }

    pub fn set_clock(&self, time: &str) {
        self.1.as_ref().unwrap().set(time);
    }

    /// With a score file that holds what `sql` puts in it.
    pub fn holding(sql: &str) -> Self {
        let folder = Self::new();
        folder.server(&[]).stop();
        folder.database().execute_batch(sql).unwrap();
        folder
    }

    pub fn file(&self) -> PathBuf {
        self.0.path().join("scores.db")
    }

    pub fn database(&self) -> Connection {
        let database = Connection::open(self.file()).unwrap();
        database.busy_timeout(PATIENCE).unwrap();
        database
    }

    /// The one number that a query gives.
    pub fn number(&self, sql: &str) -> i64 {
        self.database().query_row(sql, [], |row| row.get(0)).unwrap()
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = nimatron(args);
        command.arg("--state-dir").arg(self.0.path()).env("TZ", "UTC");
        if let Some(clock) = &self.1 {
            clock.rule(&mut command);
        }
        command
    }

    pub fn server(&self, args: &[&str]) -> Server {
        Server::spawn(&mut self.command(args))
    }

    pub fn scores(&self, args: &[&str]) -> Value {
        serde_json::from_str(&output(self.command(&["scores", "--json"]).args(args), b"")).unwrap()
    }

    pub fn report(&self) -> Vec<Value> {
        serde_json::from_str(&output(&mut self.command(&["report", "--json"]), b"")).unwrap()
    }

    /// The rows of `report --class TAG` with these further arguments.
    pub fn class_report(&self, tag: &str, args: &[&str]) -> Vec<Value> {
        let mut report = self.command(&["report", "--json", "--class", tag]);
        serde_json::from_str(&output(report.args(args), b"")).unwrap()
    }

    pub fn key(&self) -> String {
        output(&mut self.command(&["key"]), b"").trim_end().to_owned()
    }

    /// The body of what `server` gives the teacher at `path`, once a busy machine has let it.
    pub fn for_teacher(&self, server: &Server, path: &str) -> String {
        let header = format!("Nimatron-Key: {}\r\n", self.key());
        let ask = || scrape_with(server.web_address(), path, &header);
        let reply = eventually(|| Some(ask()).filter(|it| !it.starts_with("HTTP/1.1 503")));
        assert!(reply.starts_with("HTTP/1.1 200"), "{reply}");
        reply.split_once("\r\n\r\n").unwrap().1.to_owned()
    }

    /// What *Everyone* is given for this query.
    pub fn everyone(&self, server: &Server, query: &str) -> Value {
        serde_json::from_str(&self.for_teacher(server, &format!("/marks.json?{query}"))).unwrap()
    }

    /// Makes every visit and entry this much older, as if the time had passed. Stop the server first.
    pub fn let_minutes_pass(&self, minutes: u32) {
        let older = "UPDATE own_figures SET last_played = last_played - ?;
            UPDATE side_figures SET last_played = last_played - ?;
            UPDATE entries SET started = started - ?, last_move = last_move - ?;
            UPDATE duels SET seen = seen - ?;
            UPDATE visits SET seen = seen - ?, state = json_set(state,
                '$.began', (state ->> 'began') - ?, '$.last_move', (state ->> 'last_move') - ?)";
        self.database().execute_batch(&older.replace('?', &format!("{minutes} * 60000"))).unwrap();
    }

    pub fn games(&self) -> u64 {
        let board = &self.scores(&[])["random"];
        board["human_wins"].as_u64().unwrap() + board["nimatron_wins"].as_u64().unwrap()
    }
}

/// SQL that begins a statement with a table `numbers`, whose `n` runs from 1 to `count`.
pub fn numbers(count: u32) -> String {
    format!(
        "WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < {count})"
    )
}

/// SQL that adds an entry with one own game for each row of `select`. Its columns are the entry's key,
/// its class and its name, the variant, the time, the best run and the moves.
pub fn entries(select: &str) -> String {
    format!(
        "CREATE TEMP TABLE given (key INTEGER, class, name, variant, time, run, moves);
         INSERT INTO given {select};
         INSERT INTO entries (key, class, name, started, last_move, moves)
             SELECT key, class, name, time, time, moves FROM given;
         INSERT INTO own_figures SELECT id, variant, time, 0, 0, 0, run, run, run, given.moves
             FROM given JOIN entries USING (key);
         DROP TABLE given;"
    )
}

/// The reply to `/top` or `/recent`, once a busy machine has let it be up to date.
pub fn top(client: &mut Client, command: &str) -> String {
    eventually(|| Some(client.answer(command)).filter(|reply| !reply.contains("may be missing")))
}
