//! The tables of who has done best. A name comes last, so that no script's width upsets a column.

use crate::game::{Opponent, Variant};
use crate::scores::{Board, Row};
use crate::terminal::Screen;

pub(crate) fn tally(opponent: Opponent, board: &Board) -> String {
    let (name, human, nimatron) = (opponent.name(), board.human_wins, board.nimatron_wins);
    format!("All games against {name}: players {human}, Nimatron {nimatron}")
}

pub(super) fn write_board(
    screen: &mut Screen,
    variant: Variant,
    opponent: Opponent,
    board: &Board,
) {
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
