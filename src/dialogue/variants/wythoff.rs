//! The words of Wythoff's game.

use super::script::Script;
use crate::game::Position;
use crate::terminal::Screen;

pub(super) const SCRIPT: Script = Script {
    about: "two piles; take from one, or the same from both (the Chinese game)",
    rules: "\
The rules of wythoff:
  I set out two piles, A and B, of 5 to 20 stones each. You go first.
  We take turns to take any number from one pile, or the same number from both.
  A2 takes 2 stones from A, and AB2 takes 2 from each.
  Whoever takes the last stone wins.
",
    explain,
};

fn explain(screen: &mut Screen, position: Position) {
    screen.lines(
        "\
Whoever must take from one of these pairs, in either order, can be beaten:
  0 0,  1 2,  3 5,  4 7,  6 10,  8 13,  9 15,  11 18,  12 20
The gap grows by 1, and the smaller pile is the gap times the golden ratio,
1.618, rounded down. From anywhere else, one move leads to one of them.",
    );
    let pair = |position: Position| format!("{} {}", position.piles()[0], position.piles()[1]);
    screen.line(match position.winning_moves().next().and_then(|best| position.after(best)) {
        Some(left) => format!("That move turns {} into {}.", pair(position), pair(left)),
        None => format!("{} is one of the pairs, and it is your turn.", pair(position)),
    });
}
