//! The tables of who has done best. A name comes last, so that no script's width upsets a column.

use crate::game::{Opponent, Variant};
use crate::store::{Board, Line, Recent, Row};
use crate::terminal::Screen;
use crate::visit::UnixTime;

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
    recent: Option<(Recent, bool)>,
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

fn write_runs(screen: &mut Screen, variant: Variant, recent: &Recent) {
    screen.line(format_args!("The best runs of the last hour at {}", variant.name()));
    let mut lines = recent.lines(variant, UnixTime::default()).take(10).peekable();
    screen.line(match lines.peek() {
        None => "Nobody has played it in that time.",
        Some(_) => " #    Run  Found Chances   Wins  Name",
    });
    for (rank, Line { name, best_run, found, chances, wins, .. }) in (1..).zip(lines) {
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
    for (rank, row) in (1..).zip(&board.players) {
        let Row { name, wins, losses, best_streak, last_played } = row;
        let day = last_played.to_string();
        screen.line(format_args!(
            "{rank:2} {best_streak:6} {wins:6} {losses:6}  {day:11.10}  {name}"
        ));
    }
}
