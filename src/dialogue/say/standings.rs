//! The tables of who has done best.

use std::sync::Arc;

use super::coaching::CHANCES_AND_RUNS;
use crate::game::{Opponent, Variant};
use crate::store::{Board, Standing};
use crate::terminal::Column::{Name, Number, Text};
use crate::terminal::{self, Column, Screen, Table};
use crate::visit::Visit;

const MOST_SHOWN: usize = 10;
const TOP: [Column; 6] = [
    Number("#", 2),
    Number("Streak", 6),
    Number("Wins", 6),
    Number("Losses", 6),
    Text("Date (UTC)", 11),
    Name,
];
const RECENT: [Column; 6] = [
    Number("#", 2),
    Number("Run", 6),
    Number("Found", 6),
    Number("Chances", 7),
    Number("Wins", 6),
    Name,
];

/// Each table comes with whether it is up to date. With no store there is none.
pub(crate) fn top(
    screen: &mut Screen,
    variant: Variant,
    opponent: Opponent,
    best: Option<(Board, bool)>,
    reader: Option<&Visit>,
) {
    if let Some((board, _)) = &best {
        screen.line(format_args!("The best ten at {}", variant.name()));
        screen.line(tally(opponent, board));
        let rows = board.players.iter().map(|row| {
            let numbers =
                [row.rank as i64, row.best_streak, row.wins, row.losses].map(|it| it.to_string());
            numbers
                .into_iter()
                .chain([format!("{:.10}", row.last_played.to_string()), row.name.clone()])
                .collect()
        });
        let own = board
            .players
            .iter()
            .position(|row| reader.is_some_and(|it| it.name.as_str() == row.name));
        match board.players[..] {
            [] => screen.line("Nobody is on this board yet."),
            _ => {
                screen.table(Table { columns: &TOP, rows: rows.collect(), own });
                screen.line("A streak is how many games were won in a row, with no hint.");
            }
        }
    }
    caveat(screen, best.map(|(_, fresh)| fresh));
    if let Some(reply) = screen.reply_to("top") {
        reply.board = Some(terminal::Board { variant: variant.name(), opponent: opponent.name() });
    }
}

pub(crate) fn recent(
    screen: &mut Screen,
    variant: Variant,
    recent: Option<(Arc<Standing>, bool)>,
    playing: usize,
    reader: Option<&Visit>,
) {
    if let Some((standing, _)) = &recent {
        match reader.and_then(|visit| visit.class.as_ref()) {
            Some(class) => screen.line(format_args!(
                "The best runs of the last hour at {}, in class {}",
                variant.name(),
                class.as_str()
            )),
            None => {
                screen.line(format_args!("The best runs of the last hour at {}", variant.name()))
            }
        }
        let best = &standing.best[..standing.best.len().min(MOST_SHOWN)];
        let rows = best.iter().map(|row| {
            let numbers = [row.rank as i64, row.best_run, row.found, row.chances, row.wins];
            numbers.map(|it| it.to_string()).into_iter().chain([row.name.clone()]).collect()
        });
        let own = best.iter().position(|row| reader.is_some_and(|it| it.id == row.visit));
        match best {
            [] => screen.line("Nobody has played it in that time."),
            _ => {
                screen.table(Table { columns: &RECENT, rows: rows.collect(), own });
                screen.paragraph(CHANCES_AND_RUNS);
            }
        }
    }
    caveat(screen, recent.map(|(_, fresh)| fresh));
    screen.line(match playing {
        1 => "1 person is playing now.".to_owned(),
        people => format!("{people} people are playing now."),
    });
}

fn caveat(screen: &mut Screen, fresh: Option<bool>) {
    match fresh {
        None => screen.line("No lasting scores are kept here."),
        Some(false) => screen.line("The latest games may be missing. Try again in a moment."),
        Some(true) => {}
    }
}

pub(crate) fn tally(opponent: Opponent, board: &Board) -> String {
    let (name, human, nimatron) = (opponent.name(), board.human_wins, board.nimatron_wins);
    format!("All games against {name}: players {human}, Nimatron {nimatron}")
}
