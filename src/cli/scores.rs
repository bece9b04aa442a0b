//! `nimatron scores`: shows and edits the score file, also while a server runs.

use std::fmt::Write;
use std::io;
use std::time::Duration;

use serde::Serializer;

use super::output::{Error, print};
use super::settings::Settings;
use super::values;
use crate::game::{Opponent, Variant};
use crate::say::standings::tally;
use crate::store::{Board, Hidden, Row, ScoreFile};
use crate::text::{Class, fold, tidy};
use crate::visit::UnixTime;

/// The most names that `hide` lists. It only counts the rest.
const MOST_LISTED: usize = 20;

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
        /// Only off this class's reports, and off no board
        #[arg(long, value_name = "TAG", value_parser = values::class)]
        class: Option<Class>,
        #[arg(required = true)]
        name: Vec<String>,
    },
    /// Keep every name that contains TEXT out of the players' sight, or list what is hidden
    Hide {
        /// Only where TEXT is a whole word of the name
        #[arg(long, requires = "text")]
        word: bool,
        text: Vec<String>,
    },
    /// Undo a `hide`
    Unhide {
        #[arg(required = true)]
        text: Vec<String>,
    },
}

pub(super) fn run(settings: &Settings, args: Args) -> Result<(), Error> {
    let store = settings.store()?;
    match args.edit {
        Some(Edit::Remove { .. }) if args.since.is_some() => Err(Error::Settings(
            "remove cannot take --since; to remove less, give --class TAG after it".to_owned(),
        )),
        Some(Edit::Remove { class, name }) => remove(&store, &name.join(" "), class.as_ref()),
        Some(Edit::Hide { text, .. }) if text.is_empty() => list_hidden(&store),
        Some(Edit::Hide { word, text }) => {
            hide(&store, &Hidden { text: tidy(&text.join(" ")).into(), whole_word: word })
        }
        Some(Edit::Unhide { text }) => unhide(&store, &tidy(&text.join(" "))),
        None => show(&store, settings.variant, &args),
    }
}

fn show(store: &ScoreFile, variant: Variant, args: &Args) -> Result<(), Error> {
    let since = args.since.map(UnixTime::ago).unwrap_or_default();
    let boards = store.boards(variant, since)?.into_iter();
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
    for Row { name, wins, losses, best_streak, last_played, .. } in &board.players {
        // Writing to memory cannot fail.
        let _ = writeln!(text, "{best_streak:6} {wins:6} {losses:6}  {last_played}  {name}");
    }
    text
}

fn remove(store: &ScoreFile, name: &str, only: Option<&Class>) -> Result<(), Error> {
    let removed = store.remove(name, only)?;
    if removed.names.is_empty() {
        let path = store.path().display();
        let place = only.map(|class| format!(" in class {}", class.as_str())).unwrap_or_default();
        return Err(Error::Failed(format!("{path}: nobody{place} is called {name}")));
    }
    let mut text = format!("Removed {}.\n", Vec::from_iter(removed.names).join(" and "));
    if !removed.classes.is_empty() {
        text +=
            &format!("Classes that lost lines: {}\n", Vec::from_iter(removed.classes).join(", "));
    }
    print(&text)
}

fn list_hidden(store: &ScoreFile) -> Result<(), Error> {
    let line = |it: Hidden| it.text + if it.whole_word { " (as a whole word)\n" } else { "\n" };
    print(&store.hidden()?.into_iter().map(line).collect::<String>())
}

/// Hides a text, and lists the names that match, because a short text may be part of an innocent name.
fn hide(store: &ScoreFile, hidden: &Hidden) -> Result<(), Error> {
    if fold(&hidden.text).trim().is_empty() {
        return Err(Error::Settings("an empty text would hide everybody".to_owned()));
    }
    let names = store.hide(hidden)?;
    let what = if hidden.whole_word { "the word " } else { "" };
    let mut text = format!("Names that contain {what}\"{}\" are hidden.\n", hidden.text);
    text += match names[..] {
        [] => "None of the last week's names matches yet.\n",
        _ => "Of the last week's names, that is:\n",
    };
    text.extend(names.iter().take(MOST_LISTED).map(|name| format!("  {name}\n")));
    if let more @ 1.. = names.len().saturating_sub(MOST_LISTED) {
        text += &format!("  and {more} more\n");
    }
    print(&text)
}

fn unhide(store: &ScoreFile, text: &str) -> Result<(), Error> {
    if !store.unhide(text)? {
        return Err(Error::Failed(format!(
            "\"{text}\" is not hidden (`scores hide` lists what is)"
        )));
    }
    print(&format!("\"{text}\" no longer hides a name.\n"))
}
