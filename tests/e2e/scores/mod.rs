//! Scores that last.

mod boards;
mod disk;
mod formats;
mod housekeeping;
mod migrations;

use crate::support::{Folder, Server, Style, top};

fn play_one_game(server: &Server, name: &str) {
    server.join(name).finish_game(Style::ToWin);
}
