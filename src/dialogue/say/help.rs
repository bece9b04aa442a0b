//! What `/help` says, and `/practice` alone. Each fits a screen of 24 lines, with the prompt.

use crate::terminal::{Column, Screen, Table};

const GROUPS: [(&str, &[[&str; 2]]); 3] = [
    (
        "Playing:",
        &[
            ["/hint", "get a move, then the reason (it ends your streak)"],
            ["/review", "see where the last game could have gone better"],
            ["/resign", "give up this game"],
            ["/rules /pile /score", "show the rules, the stones left, or the score"],
            ["/variant [NAME]", "list the games, or pick one"],
            ["/opponent [NAME]", "list the opponents, or pick one"],
        ],
    ),
    (
        "Side games, which count for nothing:",
        &[
            ["/practice [SET-UP]", "play from any position; alone, it shows how"],
            ["/undo", "take back your last move in practice"],
            ["/invite [SET-UP]", "get a code, with which a friend can play you"],
            ["/join CODE", "play the friend who gave you this code"],
            ["/back", "return to your own game"],
        ],
    ),
    (
        "You and your screen:",
        &[
            ["/top [GAME] /recent", "show the best ten of all time, or of the last hour"],
            ["/class [TAG]", "show your class, or join one"],
            ["/name NAME", "change your name"],
            ["/color on|off", "color the stones, the dice and our names"],
            ["/picture on|off", "draw the pile (off suits a screen reader)"],
            ["/prompts line|inline", "end each prompt with a newline, or not"],
            ["/resume [CODE]", "show your code, or give one in place of a name"],
            ["/help /quit", "show this list, or leave"],
        ],
    ),
];

const EXAMPLES: [[&str; 2]; 5] = [
    ["/practice 7", "7 stones, and you go first"],
    ["/practice 7 take 2", "a turn takes 1 or 2"],
    ["/practice misere 23 take 4 second", "the last stone loses, and I go first"],
    ["/practice wythoff 9 14", "two piles"],
    ["/practice rows 3 4 5", "three rows"],
];

pub(crate) fn commands(screen: &mut Screen) {
    for (heading, commands) in GROUPS {
        // The page gets one table.
        if !screen.is_page() {
            screen.line(heading);
        }
        list(screen, ["Command", "What it does"], 20, commands.iter().copied());
    }
}

pub(crate) fn practice(screen: &mut Screen) {
    screen.paragraph(
        "A practice game starts from any position, against perfect. It counts for
nothing, so hints are free. /undo takes a move back, and /back returns to your
own game. /invite takes the same words: [VARIANT] PILES [take N] [first|second]",
    );
    screen.paragraph(
        "Classic and misere have one pile of 1 to 50, and take is 2 to 9. Wythoff has
two piles of 1 to 20, and rows has two to four of 1 to 15.",
    );
    list(screen, ["Example", "What it sets up"], 33, EXAMPLES);
}

/// Terms of up to `width` characters, each with its meaning.
pub(super) fn list(
    screen: &mut Screen,
    [term, meaning]: [&'static str; 2],
    width: usize,
    rows: impl IntoIterator<Item = [&'static str; 2]>,
) {
    let rows = rows.into_iter().map(|row| row.map(String::from).into()).collect();
    screen.table(Table {
        columns: &[Column::Text(term, width), Column::Text(meaning, 0)],
        rows,
        own: None,
    });
}
