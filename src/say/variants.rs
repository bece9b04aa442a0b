//! The rules of each variant, in words.

use super::notation::{fate, one_to, piles};
use super::reply::{Reply, Topic};
use super::text::Text;
use crate::game::{Game, Position, Rules, Variant};
use crate::player::{Activity, Player, Wish};
use crate::visit::Invitation;

/// For `/rules`: those of the game at hand. Between games, those of the next.
pub(crate) fn in_force(player: &Player) -> Reply<'static> {
    let of_side_game = |game: &Game| {
        let start = game.opening().1.position;
        rules(start.rules(), Some(start).filter(|start| !start.is_bare()))
    };
    let visit = &player.visit;
    let text = match &player.activity {
        Activity::OwnGame if visit.games.game.turn().is_some() => {
            rules(Rules::usual(visit.variant()), None)
        }
        Activity::OwnGame => rules(Rules::usual(visit.preferences.variant), None),
        Activity::Practice(practice) => of_side_game(&practice.games.game),
        Activity::Inviting(inviting) => of_invitation(&inviting.invitation),
        Activity::Duel(seat) => match seat.duel.next_setup {
            Some(setup) => rules(setup.rules(), setup.start()),
            None => of_side_game(&seat.duel.games.game),
        },
    };
    Reply::Shown(Topic::Rules, text)
}

/// For `/rules` before a name: those of the game that the name will lead to.
pub(crate) fn coming(wish: Option<&Wish>, picked: Variant) -> Reply<'static> {
    let text = match wish {
        Some(Wish::Practice(setup) | Wish::Invite(setup)) => rules(setup.rules(), setup.start()),
        Some(Wish::Join(invitation)) => of_invitation(invitation),
        None => rules(Rules::usual(picked), None),
    };
    Reply::Shown(Topic::Rules, text)
}

fn of_invitation(invitation: &Invitation) -> Text {
    let setup = invitation.setup();
    rules(setup.rules(), setup.start())
}

/// With no `start`, the game begins in its usual way.
pub(super) fn rules(rules: Rules, start: Option<Position>) -> Text {
    let mut text = Text::default();
    let variant = rules.variant();
    match variant {
        Variant::Classic => text.line("The rules:"),
        _ => text.line(format!("The rules of {}:", variant.name())),
    }
    let given = start.map(|start| format!("  The stones at the start: {}.", piles(start)));
    text.lines(given.as_deref().unwrap_or(match variant {
        Variant::Classic | Variant::Misere => {
            "  We each roll two dice, and the higher total goes first.
  Whoever goes first puts 10 to 50 stones in a pile, and takes first."
        }
        Variant::Wythoff => "  I set out two piles, A and B, of 5 to 20 stones each. You go first.",
        Variant::Rows => "  I set out four rows, A to D, of 1 to 7 stones each. You go first.",
    }));
    match variant {
        Variant::Classic | Variant::Misere => {
            text.line(format!("  We take turns to take {} stones.", one_to(rules.most_taken())));
        }
        Variant::Rows => text.lines(
            "  We take turns to take any number of stones from one row.
  A2 takes 2 stones from row A.",
        ),
        Variant::Wythoff => text.lines(
            "  We take turns to take any number from one pile, or the same number from both.
  A2 takes 2 stones from A, and AB2 takes 2 from each.",
        ),
    }
    text.line(format!("  Whoever takes the last stone {}.", fate(variant)));
    text
}
