//! Scores that last.

mod boards;
mod disk;

use std::path::PathBuf;
use std::process::Command;

use rusqlite::Connection;
use serde_json::Value;
use tempfile::TempDir;

use crate::support::{Client, Server, Style, eventually, nimatron, output};

/// A state folder.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// With a score file that holds what `sql` puts in it.
    fn holding(sql: &str) -> Self {
        let folder = Self::new();
        folder.server(&[]).stop();
        folder.database().execute_batch(sql).unwrap();
        folder
    }

    fn file(&self) -> PathBuf {
        self.0.path().join("scores.db")
    }

    fn database(&self) -> Connection {
        Connection::open(self.file()).unwrap()
    }

    fn command(&self, args: &[&str]) -> Command {
        let mut command = nimatron(args);
        command.arg("--state-dir").arg(self.0.path());
        command
    }

    fn server(&self, args: &[&str]) -> Server {
        Server::spawn(&mut self.command(args))
    }

    fn scores(&self, args: &[&str]) -> Value {
        serde_json::from_str(&output(self.command(&["scores", "--json"]).args(args), b"")).unwrap()
    }

    fn games(&self) -> u64 {
        let board = &self.scores(&[])["random"];
        board["human_wins"].as_u64().unwrap() + board["nimatron_wins"].as_u64().unwrap()
    }
}

fn play_one_game(server: &Server, name: &str) {
    server.join(name).finish_game(Style::ToWin);
}

/// The reply to a `/top` command, once a busy machine has let it be up to date.
fn top(client: &mut Client, command: &str) -> String {
    eventually(|| Some(client.answer(command)).filter(|reply| !reply.contains("may be missing")))
}
