//! `nimatron scores`: shows and edits the score file, also while a server runs.

use std::io;
use std::time::Duration;

use serde::Serializer;

use super::dates::system_zone;
use super::output::{Error, counted, print, remark_changed};
use super::settings::Settings;
use super::{not_found, values};
use crate::game::{Opponent, Variant};
use crate::report::Align::{Left, Right};
use crate::report::{marks_table, sort_by_name, table};
use crate::say::standings::tally;
use crate::store::{Board, Hidden, Operator, Pick, Row, Scope};
use crate::text::{Class, StudentName, fold, tidy};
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
    /// Take a name off every board, and delete its rows of the report that are in no class
    Remove {
        /// Delete this student's marks in this class instead, for good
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
    let store = settings.operator()?;
    match args.edit {
        Some(Edit::Remove { .. }) if args.since.is_some() => {
            Err(Error::Settings("remove cannot take --since".to_owned()))
        }
        Some(Edit::Remove { class: None, name }) => remove_player(&store, &name.join(" ")),
        Some(Edit::Remove { class: Some(class), name }) => {
            remove_student(&store, &name.join(" "), class)
        }
        Some(Edit::Hide { text, .. }) if text.is_empty() => list_hidden(&store),
        Some(Edit::Hide { word, text }) => {
            hide(&store, &Hidden { text: tidy(&text.join(" ")).into(), whole_word: word })
        }
        Some(Edit::Unhide { text }) => unhide(&store, &tidy(&text.join(" "))),
        None => show(&store, settings.variant, &args),
    }
}

fn show(store: &Operator, variant: Variant, args: &Args) -> Result<(), Error> {
    let since = args.since.map(UnixTime::ago).unwrap_or_default();
    let boards = store.boards(variant, since)?.into_iter();
    if args.json {
        let mut json = Vec::new();
        let named = boards.map(|(opponent, board)| (opponent.name(), board));
        serde_json::Serializer::new(&mut json).collect_map(named).map_err(io::Error::other)?;
        print(&(String::from_utf8_lossy(&json) + "\n"))
    } else {
        let mut others = store.variants_played(since)?;
        others.retain(|&other| other != variant);
        let mut heading = format!("Variant: {}\n", variant.name());
        if let [first, ..] = others[..] {
            let names = Vec::from_iter(others.iter().map(|other| other.name())).join(", ");
            heading +=
                &format!("Others with players: {names}. See one with --variant {}\n", first.name());
        }
        let boards: Vec<_> = boards.map(|(opponent, board)| board_text(opponent, &board)).collect();
        print(&format!("{heading}\n{}", boards.join("\n")))
    }
}

fn board_text(opponent: Opponent, board: &Board) -> String {
    let mut text = tally(opponent, board) + "\n";
    if !board.players.is_empty() {
        let columns = [
            ("Streak", Right),
            ("Wins", Right),
            ("Losses", Right),
            ("Last played", Left),
            ("Name", Left),
        ];
        let rows = board.players.iter().map(
            |Row { name, wins, losses, best_streak, last_played, .. }| {
                let numbers = [best_streak, wins, losses].map(i64::to_string);
                numbers.into_iter().chain([last_played.to_string(), name.clone()]).collect()
            },
        );
        text += &table(&columns, rows);
    }
    text
}

/// An unwanted player on the boards may have the name of a student, so this leaves every class alone.
fn remove_player(store: &Operator, name: &str) -> Result<(), Error> {
    let removed = store.remove_player(&StudentName::of(name))?;
    let in_classes = (!removed.classes.is_empty()).then(|| {
        let tags = Vec::from_iter(removed.classes).join(", ");
        format!("These classes have that name, and keep its marks: {tags}. To delete those, add --class TAG.")
    });
    if removed.names.is_empty() {
        let path = store.path().display();
        return Err(Error::Failed(match in_classes {
            Some(in_classes) => {
                format!("{path}: nobody outside a class is called {name}. {in_classes}")
            }
            None => format!("{path}: nobody is called {name}"),
        }));
    }
    remark_changed(store);
    let names = Vec::from_iter(removed.names).join(" and ");
    print(&format!("Removed {names}.\n{}", in_classes.map(|it| it + "\n").unwrap_or_default()))
}

fn remove_student(store: &Operator, name: &str, class: Class) -> Result<(), Error> {
    let zone = system_zone()?;
    let mut removed = store.remove_entries(&class, Some(StudentName::of(name)))?;
    if removed.is_empty() {
        let nobody = format!(
            "{}: nobody in class {} is called {name}",
            store.path().display(),
            class.as_str()
        );
        let entries = store.sheet(&Scope { class, pick: Pick::All, left_out: false })?.entries;
        return Err(Error::Failed(match entries[..] {
            [] => nobody,
            _ => {
                format!("{nobody}; the nearest names: {}", not_found::nearest_names(name, &entries))
            }
        }));
    }
    remark_changed(store);
    sort_by_name(&mut removed);
    let entries = counted(removed.len(), "entry", "entries");
    print(&format!("Removed {entries}:\n\n{}", marks_table(&removed, &zone)))
}

fn list_hidden(store: &Operator) -> Result<(), Error> {
    let line = |it: Hidden| it.text + if it.whole_word { " (as a whole word)\n" } else { "\n" };
    print(&store.hidden()?.into_iter().map(line).collect::<String>())
}

/// Hides a text, and lists the names that match, because a short text may be part of an innocent name.
fn hide(store: &Operator, hidden: &Hidden) -> Result<(), Error> {
    if fold(&hidden.text).trim().is_empty() {
        return Err(Error::Settings("an empty text would hide everybody".to_owned()));
    }
    store.hide(hidden)?;
    remark_changed(store);
    let names = store.names_hidden_by(hidden)?;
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

fn unhide(store: &Operator, text: &str) -> Result<(), Error> {
    if !store.unhide(text)? {
        return Err(Error::Failed(format!(
            "\"{text}\" is not hidden (`scores hide` lists what is)"
        )));
    }
    remark_changed(store);
    print(&format!("\"{text}\" no longer hides a name.\n"))
}
