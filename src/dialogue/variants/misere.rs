//! The words of the misère game.

use super::script::Script;
use crate::game::Position;
use crate::terminal::Screen;

pub(super) const SCRIPT: Script = Script {
    about: "the same, but whoever takes the last stone loses",
    rules: "\
The rules of misere:
  We each roll two dice, and the higher total goes first.
  Whoever goes first puts 10 to 50 stones in a pile, and takes first.
  We take turns to take 1, 2 or 3 stones.
  Whoever takes the last stone loses.
",
    explain,
};

fn explain(screen: &mut Screen, position: Position) {
    screen.line("Whoever must take from 1, 5, 9... (a multiple of 4, and 1 more) can be beaten:");
    screen.line("whatever they take, the other makes it up to 4, until one stone is left.");
    let stones = position.stones();
    screen.line(match (stones + 3) % 4 {
        _ if position.is_bare() => "You take first, so choose any other pile.".to_owned(),
        0 => format!("{stones} is one of those, and it is your turn."),
        over => format!("Taking {over} from {stones} leaves me {}, one of those.", stones - over),
    });
}
