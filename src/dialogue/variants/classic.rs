//! The words of the classic game.

use super::script::Script;
use crate::game::Position;
use crate::terminal::Screen;

pub(super) const SCRIPT: Script = Script {
    about: "one pile; take 1 to 3; the last stone wins",
    rules: "\
The rules:
  We each roll two dice, and the higher total goes first.
  Whoever goes first puts 10 to 50 stones in a pile, and takes first.
  We take turns to take 1, 2 or 3 stones.
  Whoever takes the last stone wins.
",
    explain,
};

fn explain(screen: &mut Screen, position: Position) {
    screen.line("Whoever must take from a multiple of 4 can be beaten: whatever they take,");
    screen.line("the other makes it up to 4, all the way down to the last stone.");
    let stones = position.stones();
    screen.line(match stones % 4 {
        _ if position.is_bare() => "You take first, so choose any other pile.".to_owned(),
        0 => format!("{stones} is a multiple of 4, and it is your turn."),
        over => {
            format!("Taking {over} from {stones} leaves me {}, a multiple of 4.", stones - over)
        }
    });
}
