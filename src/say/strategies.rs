//! Why a position is won or lost, in each variant. Only a second `/hint` gives this away.

use super::text::{Block, Column, Table, Text};
use crate::game::{Position, Variant};

pub(super) fn explain(text: &mut Text, position: Position) {
    let after_the_hint = position.winning_moves().next().and_then(|best| position.after(best));
    match position.variant() {
        Variant::Classic | Variant::Misere => explain_one_pile(text, position),
        Variant::Wythoff => explain_wythoff(text, position, after_the_hint),
        Variant::Rows => explain_rows(text, position, after_the_hint),
    }
}

fn explain_one_pile(text: &mut Text, position: Position) {
    // The second player can always make two moves add up to this.
    let round = position.rules().most_taken() + 1;
    let stones = position.stones();
    let (over, lost) = if position.variant().last_stone_wins() {
        text.paragraph(format!(
            "Whoever must take from a multiple of {round} can be beaten: whatever they take,
the other makes it up to {round}, all the way down to the last stone."
        ));
        (stones % round, format!("a multiple of {round}"))
    } else {
        let second = round + 1;
        let third = 2 * round + 1;
        text.paragraph(format!(
            "Whoever must take from 1, {second}, {third}... (a multiple of {round}, and 1 more) can be
beaten: whatever they take, the other makes it up to {round}, until one is left."
        ));
        ((stones + round - 1) % round, "one of those".to_owned())
    };
    text.line(match over {
        _ if position.is_bare() => format!("You take first, so choose a pile that is not {lost}."),
        0 => format!("{stones} is {lost}, and it is your turn."),
        _ => format!("Taking {over} from {stones} leaves me {}, {lost}.", stones - over),
    });
}

fn explain_wythoff(text: &mut Text, position: Position, after_the_hint: Option<Position>) {
    text.line("Whoever must take from one of these pairs, in either order, can be beaten:");
    let pairs = [[0, 0], [1, 2], [3, 5], [4, 7], [6, 10], [8, 13], [9, 15], [11, 18], [12, 20]];
    let rows = pairs.map(|[small, large]| [small, large, large - small].map(|it| it.to_string()));
    let columns = ["Smaller pile", "Larger pile", "Gap"].map(|heading| Column::Number(heading, 0));
    let table = Table { columns: columns.into(), rows: rows.map(Vec::from).into(), own: None };
    let line = pairs.map(|[small, large]| format!("{small} {large}")).join(",  ");
    text.0.push(Block::Figure(table, format!("  {line}")));
    text.paragraph(
        "The gap grows by 1, and the smaller pile is the gap times the golden ratio,
1.618, rounded down. From anywhere else, one move leads to one of them.",
    );
    let pair = |position: Position| format!("{} {}", position.piles()[0], position.piles()[1]);
    text.line(match after_the_hint {
        Some(left) => format!("That move turns {} into {}.", pair(position), pair(left)),
        None => format!("{} is one of the pairs, and it is your turn.", pair(position)),
    });
}

fn explain_rows(text: &mut Text, position: Position, after_the_hint: Option<Position>) {
    let eight = if position.piles().iter().any(|&row| row >= 8) { "an 8, " } else { "" };
    text.paragraph(format!(
        "Split each row into {eight}a 4, a 2 and a 1. If they all pair off, whoever must
take can be beaten: any move breaks a pair, and the other can always mend it."
    ));
    text.line(format!("Now: {}.", split(position)));
    match after_the_hint {
        Some(left) if left.is_empty() => text.line("That move leaves nothing unpaired."),
        Some(left) => text.line(format!("That move leaves {}: all in pairs.", split(left))),
        None => text.line("They all pair off, and it is your turn."),
    }
}

/// Like `A 4+1, C 2`.
fn split(position: Position) -> String {
    let rows = ('A'..).zip(position.piles()).filter(|&(_, &row)| row > 0).map(|(letter, row)| {
        let parts =
            [8, 4, 2, 1].into_iter().filter(|part| row & part > 0).map(|part| part.to_string());
        format!("{letter} {}", parts.collect::<Vec<_>>().join("+"))
    });
    rows.collect::<Vec<_>>().join(", ")
}
