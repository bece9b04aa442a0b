//! `nimatron scores`: shows and edits the score file, also while a server runs.

use std::fmt::Write;
use std::io;
use std::time::Duration;

use serde::Serializer;

use super::output::{Error, print};
use super::settings::Settings;
use super::values;
use crate::dialogue::tally;
use crate::game::{Opponent, Variant};
use crate::store::{Board, Row, ScoreFile};
use crate::text::tidy;
use crate::visit::UnixTime;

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
    /// Take a name off every board and report, however it is cased
    Remove {
        #[arg(required = true)]
        name: Vec<String>,
    },
    /// Keep every name that contains TEXT out of the players' sight, or list what is hidden
    Hide { text: Vec<String> },
    /// Undo a `hide`
    Unhide {
        #[arg(required = true)]
        text: Vec<String>,
    },
}

pub(super) fn run(settings: &Settings, args: Args) -> Result<(), Error> {
    let store = settings.store()?;
    match args.edit {
        Some(Edit::Remove { name }) => remove(&store, &name.join(" ")),
        Some(Edit::Hide { text }) if text.is_empty() => list_hidden(&store),
        Some(Edit::Hide { text }) => hide(&store, &tidy(&text.join(" "))),
        Some(Edit::Unhide { text }) => unhide(&store, &tidy(&text.join(" "))),
        None => show(&store, settings.variant(), &args),
    }
}

fn show(store: &ScoreFile, variant: Variant, args: &Args) -> Result<(), Error> {
    let mut boards = store.everyone(args.since.map(UnixTime::ago).unwrap_or_default())?;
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

fn remove(store: &ScoreFile, name: &str) -> Result<(), Error> {
    let removed = store.remove(name)?;
    if removed.is_empty() {
        return Err(Error::Failed(format!("{}: nobody is called {name}", store.path().display())));
    }
    print(&format!("Removed {}.\n", removed.join(" and ")))
}

fn list_hidden(store: &ScoreFile) -> Result<(), Error> {
    print(&store.hidden()?.into_iter().map(|text| text + "\n").collect::<String>())
}

fn hide(store: &ScoreFile, text: &str) -> Result<(), Error> {
    if text.is_empty() {
        return Err(Error::Settings("an empty text would hide everybody".to_owned()));
    }
    store.hide(text)?;
    print(&format!("Names that contain \"{text}\" are hidden.\n"))
}

fn unhide(store: &ScoreFile, text: &str) -> Result<(), Error> {
    if !store.unhide(text)? {
        return Err(Error::Failed(format!(
            "\"{text}\" is not hidden (`scores hide` lists what is)"
        )));
    }
    print(&format!("\"{text}\" no longer hides a name.\n"))
}
