//! `nimatron scores`: shows and edits the score file, also while a server runs.

use std::fmt::Write;
use std::io;
use std::time::Duration;

use serde::Serializer;

use super::output::{Error, print};
use super::settings::Settings;
use super::values;
use crate::clock::UnixTime;
use crate::dialogue::tally;
use crate::game::{Opponent, Variant};
use crate::name::caseless;
use crate::scores::{Board, Row, Store};

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(subcommand)]
    edit: Option<Edit>,

    /// Only those who played within this time, like 2h or 7d
    #[arg(long, value_name = "TIME", value_parser = values::duration)]
    since: Option<Duration>,

    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Edit {
    /// Take a name off every board, however it is cased
    Remove {
        #[arg(required = true)]
        name: Vec<String>,
    },
}

pub(super) fn run(settings: &Settings, args: Args) -> Result<(), Error> {
    let store = settings.store()?;
    if let Some(Edit::Remove { name }) = args.edit {
        return remove(&store, &name.join(" "));
    }
    let mut boards = store.everyone(args.since.map(UnixTime::ago).unwrap_or_default())?;
    let variant = settings.variant();
    let board = |opponent| (opponent, boards.remove(&(variant, opponent)).unwrap_or_default());
    let boards = Opponent::ALL.into_iter().map(board);
    if args.json {
        let mut json = Vec::new();
        let named = boards.map(|(opponent, board)| (opponent.name(), board));
        serde_json::Serializer::new(&mut json).collect_map(named).map_err(io::Error::other)?;
        print(&(String::from_utf8_lossy(&json) + "\n"))
    } else {
        let tables: Vec<_> = boards.map(|(opponent, board)| table(opponent, &board)).collect();
        let heading = match variant {
            Variant::Classic => String::new(),
            _ => format!("Variant: {}\n\n", variant.name()),
        };
        print(&(heading + &tables.join("\n")))
    }
}

fn table(opponent: Opponent, board: &Board) -> String {
    let mut text = tally(opponent, board) + "\n";
    if !board.players.is_empty() {
        text += "Streak   Wins Losses  Last played           Name\n";
    }
    for Row { name, wins, losses, best_streak, last_played } in &board.players {
        // Writing to memory cannot fail.
        let _ = writeln!(text, "{best_streak:6} {wins:6} {losses:6}  {last_played}  {name}");
    }
    text
}

fn remove(store: &Store, name: &str) -> Result<(), Error> {
    let unwanted = caseless(name);
    let removed = store.remove(|name| caseless(name) == unwanted)?;
    if removed.is_empty() {
        return Err(Error::Failed(format!("{}: nobody is called {name}", store.path().display())));
    }
    print(&format!("Removed {}.\n", removed.join(" and ")))
}
