//! What is said about each variant: its rules, and its strategy.

use super::help;
use super::narrator::piles;
use crate::game::{Position, Rules, Variant};
use crate::terminal::{Column, Screen, Table};
use crate::visit::Visit;

pub(crate) fn list(screen: &mut Screen, chosen: Variant) {
    screen.line("We can play these games:");
    let rows = Variant::ALL.map(|variant| {
        let about = match variant {
            Variant::Classic => "one pile; take 1 to 3; the last stone wins",
            Variant::Misere => "the same, but whoever takes the last stone loses",
            Variant::Wythoff => {
                "two piles; take from one, or the same from both (the Chinese game)"
            }
            Variant::Rows => "four rows; take any number from one (the Nimatron of 1940)",
        };
        [variant.name(), about]
    });
    help::list(screen, ["Game", "What it is"], 7, rows);
    let name = chosen.name();
    screen.line(format_args!("Your next game is {name}. To change, type /variant NAME."));
}

/// The rules in a sentence or two.
pub(super) fn goal(rules: Rules) -> String {
    let take = match (rules.limit(), rules.variant()) {
        (Some(2), _) => "1 or 2".to_owned(),
        (Some(limit), _) => format!("1 to {limit}"),
        (None, Variant::Rows) => "any number from one row".to_owned(),
        (None, _) => "from one pile, or the same from both".to_owned(),
    };
    format!("Take {take}. The last stone {}.", fate(rules.variant()))
}

fn fate(variant: Variant) -> &'static str {
    if variant.last_stone_wins() { "wins" } else { "loses" }
}

/// Those of the current game.
pub(crate) fn rules_in(screen: &mut Screen, visit: &Visit) {
    let start = visit.current().opening().1.position;
    rules(
        screen,
        start.rules(),
        Some(start).filter(|start| visit.side.is_some() && !start.is_bare()),
    );
}

/// With no `start`, the game begins in its usual way.
pub(crate) fn rules(screen: &mut Screen, rules: Rules, start: Option<Position>) {
    let variant = rules.variant();
    match variant {
        Variant::Classic => screen.line("The rules:"),
        _ => screen.line(format_args!("The rules of {}:", variant.name())),
    }
    let given = start.map(|start| format!("  The stones at the start: {}.", piles(start)));
    screen.lines(given.as_deref().unwrap_or(match variant {
        Variant::Classic | Variant::Misere => {
            "  We each roll two dice, and the higher total goes first.
  Whoever goes first puts 10 to 50 stones in a pile, and takes first."
        }
        Variant::Wythoff => "  I set out two piles, A and B, of 5 to 20 stones each. You go first.",
        Variant::Rows => "  I set out four rows, A to D, of 1 to 7 stones each. You go first.",
    }));
    match rules.limit() {
        Some(limit) => {
            screen.line(format_args!("  We take turns to take {} stones.", one_to(limit)))
        }
        None if variant == Variant::Rows => screen.lines(
            "  We take turns to take any number of stones from one row.
  A2 takes 2 stones from row A.",
        ),
        None => screen.lines(
            "  We take turns to take any number from one pile, or the same number from both.
  A2 takes 2 stones from A, and AB2 takes 2 from each.",
        ),
    }
    screen.line(format_args!("  Whoever takes the last stone {}.", fate(variant)));
}

/// Like `1`, `1, 2 or 3`, or `1 to 9`.
pub(super) fn one_to(most: u8) -> String {
    match most {
        ..=1 => "1".to_owned(),
        2 => "1 or 2".to_owned(),
        3 => "1, 2 or 3".to_owned(),
        _ => format!("1 to {most}"),
    }
}

/// Says why the position is won or lost. Only a second `/hint` may give this away.
pub(super) fn explain(screen: &mut Screen, position: Position) {
    let after_the_hint = position.winning_moves().next().and_then(|best| position.after(best));
    match (position.variant(), position.rules().limit()) {
        (_, Some(limit)) => explain_one_pile(screen, position, limit + 1),
        (Variant::Rows, _) => explain_rows(screen, position, after_the_hint),
        _ => explain_wythoff(screen, position, after_the_hint),
    }
}

fn explain_one_pile(screen: &mut Screen, position: Position, round: u8) {
    let stones = position.stones();
    let (over, lost) = if position.variant().last_stone_wins() {
        screen.paragraph(&format!(
            "Whoever must take from a multiple of {round} can be beaten: whatever they take,
the other makes it up to {round}, all the way down to the last stone."
        ));
        (stones % round, format!("a multiple of {round}"))
    } else {
        let (second, third) = (round + 1, 2 * round + 1);
        screen.paragraph(&format!(
            "Whoever must take from 1, {second}, {third}... (a multiple of {round}, and 1 more) can be
beaten: whatever they take, the other makes it up to {round}, until one is left."
        ));
        ((stones + round - 1) % round, "one of those".to_owned())
    };
    screen.line(match over {
        _ if position.is_bare() => format!("You take first, so choose a pile that is not {lost}."),
        0 => format!("{stones} is {lost}, and it is your turn."),
        _ => format!("Taking {over} from {stones} leaves me {}, {lost}.", stones - over),
    });
}

fn explain_wythoff(screen: &mut Screen, position: Position, after_the_hint: Option<Position>) {
    screen.line("Whoever must take from one of these pairs, in either order, can be beaten:");
    let pairs = [[0, 0], [1, 2], [3, 5], [4, 7], [6, 10], [8, 13], [9, 15], [11, 18], [12, 20]];
    if screen.is_page() {
        let rows = pairs
            .map(|[small, large]| [small, large, large - small].map(|it| it.to_string()).into());
        let columns =
            &["Smaller pile", "Larger pile", "Gap"].map(|heading| Column::Number(heading, 0));
        screen.table(Table { columns, rows: rows.into(), own: None });
    } else {
        screen.line(format_args!(
            "  {}",
            pairs.map(|[small, large]| format!("{small} {large}")).join(",  ")
        ));
    }
    screen.paragraph(
        "The gap grows by 1, and the smaller pile is the gap times the golden ratio,
1.618, rounded down. From anywhere else, one move leads to one of them.",
    );
    let pair = |position: Position| format!("{} {}", position.piles()[0], position.piles()[1]);
    screen.line(match after_the_hint {
        Some(left) => format!("That move turns {} into {}.", pair(position), pair(left)),
        None => format!("{} is one of the pairs, and it is your turn.", pair(position)),
    });
}

fn explain_rows(screen: &mut Screen, position: Position, after_the_hint: Option<Position>) {
    let eight = if position.piles().iter().any(|&row| row >= 8) { "an 8, " } else { "" };
    screen.paragraph(&format!(
        "Split each row into {eight}a 4, a 2 and a 1. If they all pair off, whoever must
take can be beaten: any move breaks a pair, and the other can always mend it."
    ));
    screen.line(format_args!("Now: {}.", split(position)));
    match after_the_hint {
        Some(left) if left.is_empty() => screen.line("That move leaves nothing unpaired."),
        Some(left) => screen.line(format_args!("That move leaves {}: all in pairs.", split(left))),
        None => screen.line("They all pair off, and it is your turn."),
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
