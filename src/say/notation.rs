//! How piles, moves and rules are written in brief.

use std::fmt::{self, Display};

use crate::game::{Position, Rules, Source, Variant};

/// Each source as it is said, and as it is typed.
pub(crate) const SOURCES: [(Source, &str, &str); 5] = [
    (Source::A, "A", "A"),
    (Source::B, "B", "B"),
    (Source::C, "C", "C"),
    (Source::D, "D", "D"),
    (Source::BOTH, "both", "AB"),
];

/// A letter, or `both`.
pub(crate) fn said(source: Source) -> &'static str {
    SOURCES.iter().find(|it| it.0 == source).map_or("", |it| it.1)
}

/// A letter, or `AB`.
pub(super) fn typed(source: Source) -> &'static str {
    SOURCES.iter().find(|it| it.0 == source).map_or("", |it| it.2)
}

/// Like `14`, or `A 9, B 14`.
pub(super) fn piles(position: Position) -> impl Display {
    fmt::from_fn(move |f| match position.piles() {
        [stones] => stones.fmt(f),
        piles => ('A'..).zip(piles).try_for_each(|(letter, stones)| {
            write!(f, "{}{letter} {stones}", if letter == 'A' { "" } else { ", " })
        }),
    })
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

/// The rules in a sentence or two.
pub(super) fn goal(rules: Rules) -> String {
    let take = match rules.variant() {
        Variant::Classic | Variant::Misere => match rules.most_taken() {
            2 => "1 or 2".to_owned(),
            most => format!("1 to {most}"),
        },
        Variant::Wythoff => "from one pile, or the same from both".to_owned(),
        Variant::Rows => "any number from one row".to_owned(),
    };
    format!("Take {take}. The last stone {}.", fate(rules.variant()))
}

/// What the last stone does for whoever takes it.
pub(super) fn fate(variant: Variant) -> &'static str {
    if variant.last_stone_wins() { "wins" } else { "loses" }
}

/// The goal, after the stones if they were chosen.
pub(super) fn summary(rules: Rules, start: Option<Position>) -> String {
    match start {
        Some(start) => format!("Stones: {}. {}", piles(start), goal(rules)),
        None => goal(rules),
    }
}
