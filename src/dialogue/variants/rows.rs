//! The words of the game that the Westinghouse Nimatron played.

use super::script::Script;
use crate::game::Position;
use crate::terminal::Screen;

pub(super) const SCRIPT: Script = Script {
    about: "four rows; take any number from one (the Nimatron of 1940)",
    rules: "\
The rules of rows:
  I set out four rows, A to D, of 1 to 7 stones each. You go first.
  We take turns to take any number of stones from one row.
  A2 takes 2 stones from row A.
  Whoever takes the last stone wins.
",
    explain,
};

fn explain(screen: &mut Screen, position: Position) {
    screen.line("Split each row into a 4, a 2 and a 1. If they all pair off, whoever must take");
    screen.line("can be beaten: any move breaks a pair, and the other can always mend it.");
    screen.line(format_args!("Now: {}.", split(position)));
    match position.winning_moves().next().and_then(|best| position.after(best)) {
        Some(left) if left.stones() == 0 => screen.line("That move leaves nothing unpaired."),
        Some(left) => screen.line(format_args!("That move leaves {}: all in pairs.", split(left))),
        None => screen.line("They all pair off, and it is your turn."),
    }
}

/// Like `A 4+1, C 2`.
fn split(position: Position) -> String {
    let rows = ('A'..).zip(position.piles()).filter(|&(_, &row)| row > 0).map(|(letter, row)| {
        let parts =
            [4, 2, 1].into_iter().filter(|part| row & part > 0).map(|part| part.to_string());
        format!("{letter} {}", parts.collect::<Vec<_>>().join("+"))
    });
    rows.collect::<Vec<_>>().join(", ")
}
