//! The tables of who has done best. A name comes last, so that no script's width upsets a column.

use std::sync::Arc;

use crate::game::{Opponent, Variant};
use crate::store::{Board, ReportRow, Row, Standing};
use crate::terminal::Screen;

pub(crate) const NO_SCORES: &str = "No lasting scores are kept here.";
const STALE: &str = "The latest games may be missing. Try again in a moment.";

pub(crate) fn top(
    screen: &mut Screen,
    variant: Variant,
    opponent: Opponent,
    (board, fresh): (Board, bool),
) {
    write_board(screen, variant, opponent, &board);
    if !fresh {
        screen.line(STALE);
    }
}

pub(crate) fn recent(
    screen: &mut Screen,
    variant: Variant,
    recent: Option<(Arc<Standing>, bool)>,
    playing: usize,
) {
    match recent {
        Some((recent, fresh)) => {
            write_runs(screen, variant, &recent);
            if !fresh {
                screen.line(STALE);
            }
        }
        None => screen.line(NO_SCORES),
    }
    screen.line(match playing {
        1 => "1 person is playing now.".to_owned(),
        people => format!("{people} people are playing now."),
    });
}

fn write_runs(screen: &mut Screen, variant: Variant, recent: &Standing) {
    screen.line(format_args!("The best runs of the last hour at {}", variant.name()));
    let mut lines = recent.best.iter().take(10).peekable();
    screen.line(match lines.peek() {
        None => "Nobody has played it in that time.",
        Some(_) => " #    Run  Found Chances   Wins  Name",
    });
    for ReportRow { rank, name, best_run, found, chances, wins, .. } in lines {
        screen.line(format_args!("{rank:2} {best_run:6} {found:6} {chances:7} {wins:6}  {name}"));
    }
}

pub(crate) fn tally(opponent: Opponent, board: &Board) -> String {
    let (name, human, nimatron) = (opponent.name(), board.human_wins, board.nimatron_wins);
    format!("All games against {name}: players {human}, Nimatron {nimatron}")
}

fn write_board(screen: &mut Screen, variant: Variant, opponent: Opponent, board: &Board) {
    screen.line(format_args!("The best ten at {}", variant.name()));
    screen.line(tally(opponent, board));
    screen.line(match board.players[..] {
        [] => "Nobody is on this board yet.",
        _ => " # Streak   Wins Losses  Date (UTC)   Name",
    });
    for row in &board.players {
        let Row { rank, name, wins, losses, best_streak, last_played } = row;
        let day = last_played.to_string();
        screen.line(format_args!(
            "{rank:2} {best_streak:6} {wins:6} {losses:6}  {day:11.10}  {name}"
        ));
    }
}
