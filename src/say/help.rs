//! The lists of commands, set-ups, variants and opponents. Each fits a screen of 24 lines.

use super::reply::{Reply, Topic};
use super::text::Text;
use super::variants;
use crate::game::{Opponent, Rules, Variant};
use crate::player::Activity;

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
        "Side games, which leave your score alone:",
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
            ["/top [GAME] /recent", "show the best ten of all time, or the recent runs"],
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

const EXAMPLES: [[&str; 2]; 6] = [
    ["/practice 7", "7 stones, and you go first"],
    ["/practice 7 take 2", "a turn takes 1 or 2"],
    ["/practice misere 23 take 4 second", "the last stone loses, and I go first"],
    ["/practice wythoff 9 14", "two piles"],
    ["/practice rows 3 4 5", "three rows"],
    ["/practice rows", "the usual start of that game"],
];

pub(crate) fn commands() -> Reply<'static> {
    let mut text = Text::default();
    for (heading, commands) in GROUPS {
        text.line(heading);
        text.list(["Command", "What it does"], 20, commands);
    }
    Reply::Shown(Topic::Help, text)
}

pub(crate) fn practice() -> Reply<'static> {
    let mut text = Text::default();
    text.paragraph(
        "A practice game starts from any position, against perfect. It leaves your
score and streak alone, but in a class the teacher sees your moves and hints.
/undo takes a move back, and /back returns to your own game.
/invite takes the same words, which can come in any order:
[VARIANT] [PILES] [take N] [first|second]",
    );
    text.paragraph(
        "Classic and misere have one pile of 1 to 50, and take is 2 to 9. Wythoff has
two piles of 1 to 20, and rows has two to four of 1 to 15.",
    );
    text.list(["Example", "What it sets up"], 33, &EXAMPLES);
    Reply::Shown(Topic::Help, text)
}

/// Which game a pick of a variant or an opponent is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum PickFor {
    NextGame,
    /// The player has not begun their own game, so another takes its place at once.
    ThisGame,
    /// The player is practising or inviting. The pick is for their own games.
    AfterSideGame,
    /// The same in a duel, where they may have meant to change the duel's game.
    AfterDuel,
}

impl PickFor {
    /// For a pick that leaves the game in front of the player as it is.
    pub(crate) fn after(activity: &Activity) -> Self {
        match activity {
            Activity::OwnGame => Self::NextGame,
            Activity::Practice(_) | Activity::Inviting(_) => Self::AfterSideGame,
            Activity::Duel(_) => Self::AfterDuel,
        }
    }
}

pub(crate) fn variants(picked: Variant, pick_for: PickFor) -> Reply<'static> {
    let about = |variant| match variant {
        Variant::Classic => "one pile; take 1 to 3; the last stone wins",
        Variant::Misere => "the same, but whoever takes the last stone loses",
        Variant::Wythoff => "two piles; take from one, or the same from both (the Chinese game)",
        Variant::Rows => "four rows; take any number from one (the Nimatron of 1940)",
    };
    let mut text = Text::of("We can play these games:");
    text.list(["Game", "What it is"], 7, &Variant::ALL.map(|it| [it.name(), about(it)]));
    text.line(pick_line(picked.name(), pick_for));
    text.line("To change, type /variant NAME.");
    if pick_for == PickFor::AfterDuel {
        text.line(how_to_change_a_duel("NAME"));
    }
    Reply::Shown(Topic::Help, text)
}

pub(crate) fn opponents(picked: Opponent, pick_for: PickFor) -> Reply<'static> {
    let mut text = Text::of("I can play in three ways:");
    text.list(["Opponent", "How it plays"], 7, &Opponent::ALL.map(|it| [it.name(), about(it)]));
    let pick = format!("against {}", picked.name());
    text.line(pick_line(&pick, pick_for));
    text.line("To change, type /opponent NAME.");
    Reply::Shown(Topic::Help, text)
}

pub(super) fn about(opponent: Opponent) -> &'static str {
    match opponent {
        Opponent::Random => "leaves every move to chance",
        Opponent::Clever => "starts carelessly, but makes no mistake near the end",
        Opponent::Perfect => "never makes a mistake",
    }
}

/// In a side game the rules do not follow, because they are not those of the game at hand.
pub(crate) fn variant_picked(variant: Variant, pick_for: PickFor) -> Reply<'static> {
    let more = match pick_for {
        PickFor::NextGame | PickFor::ThisGame => variants::rules(Rules::usual(variant), None),
        PickFor::AfterSideGame => Text::default(),
        PickFor::AfterDuel => Text::of(how_to_change_a_duel(variant.name())),
    };
    Reply::Picked(pick_line(variant.name(), pick_for), more)
}

pub(crate) fn opponent_picked(opponent: Opponent, pick_for: PickFor) -> Reply<'static> {
    let pick = format!("against {}", opponent.name());
    Reply::Picked(pick_line(&pick, pick_for), Text::default())
}

fn pick_line(pick: &str, pick_for: PickFor) -> String {
    match pick_for {
        PickFor::NextGame => format!("Your next game is {pick}."),
        PickFor::ThisGame => format!("Your game is now {pick}."),
        PickFor::AfterSideGame | PickFor::AfterDuel => {
            format!("For your own games, not this one, you have picked: {pick}.")
        }
    }
}

fn how_to_change_a_duel(variant: &str) -> String {
    format!("To change the duel's game, type /invite {variant} between two games.")
}
