//! What the coach says: hints, and the review of a game.

use super::notation::{piles, said};
use super::reply::{Reply, Topic};
use super::strategies::explain;
use super::text::Text;
use crate::game::{Move, Opponent, Position, Review, Slip};
use crate::player::{Activity, Player};
use crate::visit::{Record, Visit};

pub(super) const CHANCES_AND_RUNS: &str = "\
A chance is a turn on which some moves keep a win and some let it go.
A run is how many chances you found in a row, with no hint.";

pub(crate) fn no_hint() -> Reply<'static> {
    Reply::note("I can give a hint when it is your turn in a game.")
}

/// Names a winning move. Only `with_reason` does it give the strategy away.
pub(crate) fn hint(position: Position, against: Opponent, with_reason: bool) -> Reply<'static> {
    let mut text = Text::of(match position.winning_moves().next() {
        Some(Move::Pile(stones)) => format!("Hint: a pile of {stones} can win."),
        Some(take) => format!("Hint: take {}.", take_in_words(position, take)),
        None if against.may_err(position) => {
            "Hint: there is no winning move here. Hope that I make a mistake.".to_owned()
        }
        None => "Hint: there is no winning move here, and I will not go wrong now.".to_owned(),
    });
    if with_reason {
        explain(&mut text, position);
    } else {
        text.line("Ask for another hint on this turn, and I will tell you why.");
    }
    Reply::Shown(Topic::Hint, text)
}

pub(crate) fn review(player: Option<&Player>) -> Reply<'static> {
    let mut text = Text::default();
    last_game(&mut text, player.and_then(last_review));
    if let Some(player) = player.filter(|player| player.activity.is_own_game()) {
        figures(&mut text, &player.visit);
    }
    Reply::Shown(Topic::Review, text)
}

/// Of the last game that ended, whichever kind it was. Once the player has moved again, it is of the
/// last finished game of the kind that they are in.
fn last_review(player: &Player) -> Option<Review> {
    let visit = &player.visit;
    if let Some(ended) = &visit.ended_side_game {
        return Some(Review::of(&ended.game, ended.seat));
    }
    let (latest, previous) = match &player.activity {
        Activity::OwnGame | Activity::Inviting(_) => return visit.coach.last_game.clone(),
        Activity::Practice(practice) => (&practice.games.game, &practice.previous),
        Activity::Duel(seat) => (&seat.duel.games.game, &seat.duel.previous),
    };
    match Some(latest).filter(|game| game.winner().is_some()).or(previous.as_ref()) {
        Some(finished) => Some(Review::of(finished, player.seat())),
        None if latest.has_been_played_by(player.seat()) => None,
        None => visit.coach.last_game.clone(),
    }
}

fn last_game(text: &mut Text, review: Option<Review>) {
    match review {
        None => text.line("There is no finished game to review yet."),
        Some(Review { had_a_win: false, .. }) => {
            text.line("In the last game you never had a chance: no move of yours could win.");
        }
        Some(Review { slips, resigned_a_win: false, .. }) if slips.is_empty() => {
            text.line("In the last game you never let a win go.");
        }
        Some(Review { slips, resigned_a_win, .. }) => {
            text.line("In the last game you held a win, and let it go:");
            slips.iter().for_each(|&slip| slip_line(text, slip));
            if resigned_a_win {
                text.line("  You resigned on a turn that you could have won from.");
            }
        }
    }
}

fn figures(text: &mut Text, visit: &Visit) {
    if visit.records.is_empty() {
        return;
    }
    text.paragraph(CHANCES_AND_RUNS);
    // The variant at hand comes last.
    let mut records = visit.records.clone();
    records.sort_by_key(|record| record.variant == visit.variant());
    for Record { variant, figures, .. } in records {
        text.line(format!(
            "Your {} figures: found {} of {} chances, best run {}, hints {}.",
            variant.name(),
            figures.found,
            figures.chances,
            figures.best_run,
            figures.hints
        ));
    }
}

fn slip_line(text: &mut Text, slip @ Slip { position, played }: Slip) {
    let [took, keeps] = [played, slip.better()].map(|it| take_in_words(position, it));
    text.line(match played {
        Move::Pile(_) => format!("  You chose a pile of {took}. A pile of {keeps} keeps the win."),
        Move::Take(..) => {
            format!(
                "  With {} left, you took {took}. Taking {keeps} keeps the win.",
                piles(position)
            )
        }
    });
}

/// Like `2`, or `2 from both`.
fn take_in_words(position: Position, take: Move) -> String {
    match take {
        Move::Take(source, stones) if !position.variant().has_one_pile() => {
            format!("{stones} from {}", said(source))
        }
        _ => take.stones().to_string(),
    }
}
