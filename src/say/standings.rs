//! The tables of who has done best.

use std::sync::Arc;

use super::coaching::CHANCES_AND_RUNS;
use super::reply::{Reply, Topic};
use super::text::Column::{Name, Number, Words};
use super::text::{Column, Table, Text};
use crate::game::{Opponent, Variant};
use crate::store::{Board, Standing};
use crate::visit::Visit;

const MOST_SHOWN: usize = 10;
const TOP: [Column; 6] = [
    Number("#", 2),
    Number("Streak", 6),
    Number("Wins", 6),
    Number("Losses", 6),
    Words("Date (UTC)", 11),
    Name,
];
const RECENT: [Column; 3] = [Number("#", 2), Number("Run", 6), Name];

/// Each table comes with whether it is up to date. With no store there is none.
pub(crate) fn top(
    variant: Variant,
    opponent: Opponent,
    best: Option<(Board, bool)>,
    reader: Option<&Visit>,
) -> Reply<'static> {
    let mut text = Text::default();
    if let Some((board, _)) = &best {
        text.line(format!("The best ten at {}", variant.name()));
        text.line(tally(opponent, board));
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
            [] => text.line("Nobody is on this board yet."),
            _ => {
                // The reader's own row may follow the ten, with a rank of many digits.
                let mut columns = TOP;
                let digits = board.players.iter().map(|row| row.rank.to_string().len());
                columns[0] = Number("#", digits.fold(2, usize::max));
                text.table(Table { columns: columns.into(), rows: rows.collect(), own });
                text.line("A streak is how many games were won in a row, with no hint.");
            }
        }
    }
    caveat(&mut text, best.map(|(_, fresh)| fresh));
    Reply::Top(variant, opponent, text)
}

pub(crate) fn recent(
    variant: Variant,
    recent: Option<(Arc<Standing>, bool)>,
    playing: usize,
    reader: Option<&Visit>,
) -> Reply<'static> {
    let mut text = Text::default();
    if let Some((standing, _)) = &recent {
        let class = reader.and_then(|visit| visit.class.as_ref());
        match class {
            Some(class) => text.line(format!(
                "The best runs of this lesson at {}, in class {}",
                variant.name(),
                class.as_str()
            )),
            None => text.line(format!(
                "The best runs of the last hour at {}, by players in no class",
                variant.name()
            )),
        }
        let best = &standing.best[..standing.best.len().min(MOST_SHOWN)];
        let rows = best
            .iter()
            .map(|row| vec![row.rank.to_string(), row.best_run.to_string(), row.name.clone()]);
        let own =
            best.iter().position(|row| reader.is_some_and(|it| it.entry_key == row.entry_key));
        match best {
            [] if class.is_some() => text.line("Nobody has played it in this lesson."),
            [] => text.line("Nobody has played it in that time."),
            _ => {
                text.table(Table { columns: RECENT.into(), rows: rows.collect(), own });
                text.paragraph(CHANCES_AND_RUNS);
            }
        }
    }
    caveat(&mut text, recent.map(|(_, fresh)| fresh));
    text.line(match playing {
        1 => "1 person is playing now.".to_owned(),
        people => format!("{people} people are playing now."),
    });
    Reply::Shown(Topic::Recent, text)
}

fn caveat(text: &mut Text, fresh: Option<bool>) {
    match fresh {
        None => text.line("No lasting scores are kept here."),
        Some(false) => text.line("The latest games may be missing. Try again in a moment."),
        Some(true) => {}
    }
}

pub(crate) fn tally(opponent: Opponent, board: &Board) -> String {
    let name = opponent.name();
    let Board { human_wins, nimatron_wins, .. } = board;
    format!("All games against {name}: players won {human_wins}, Nimatron won {nimatron_wins}")
}
