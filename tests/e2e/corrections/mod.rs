//! The teacher's corrections, from the command line and from the board.

mod board;
mod command;
mod term;

use serde_json::{Value, json};

use crate::class::student;
use crate::side_games::type_lines;
use crate::support::{Client, Folder, Server, output, post_with};

/// A student who has had one chance in practice, and has found it or not.
pub fn marked_student(server: &Server, tag: &str, name: &str, finds: bool) -> Client {
    let mut student = student(server, tag, name);
    type_lines(&mut student, &["/practice classic 7", if finds { "3" } else { "1" }]);
    student
}

/// The name and the percent of each entry that this report has.
pub fn percents(folder: &Folder, tag: &str, report: &str) -> Value {
    let entries = folder.class_report(tag, &[report]);
    entries.iter().map(|entry| json!([entry["name"], entry["percent"]])).collect()
}

fn correct(folder: &Folder, args: &[&str]) -> String {
    output(folder.command(&["correct"]).args(args), b"")
}

/// The whole response to a correction from the board.
pub fn post(server: &Server, key: &str, form: &str) -> String {
    post_with(server.web_address(), "/correct", &format!("Nimatron-Key: {key}\r\n"), form)
}
