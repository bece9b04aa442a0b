//! What the coach says: hints, and the review of a game.

use super::narrator::{piles, said, typed};
use super::variants::explain;
use crate::game::{Move, Opponent, Position, Review, Slip};
use crate::terminal::Screen;
use crate::visit::{Record, Visit};

pub(super) const CHANCES_AND_RUNS: &str = "\
A chance is a turn on which some moves keep a win and some let it go.
A run is how many chances you found in a row, with no hint.";

pub(crate) fn no_hint(screen: &mut Screen) {
    screen.line("I can give a hint when it is your turn in a game.");
    screen.reply_to("other");
}

/// Names a winning move. Only `with_reason` does it give the strategy away.
pub(crate) fn hint(screen: &mut Screen, position: Position, against: Opponent, with_reason: bool) {
    screen.line(match position.winning_moves().next() {
        Some(Move::Pile(stones)) => format!("Hint: a pile of {stones} can win."),
        Some(take) => format!("Hint: take {}.", take_in_words(position, take)),
        None if against.may_err(position) => {
            "Hint: there is no winning move here. Hope that I make a mistake.".to_owned()
        }
        None => "Hint: there is no winning move here, and I will not go wrong now.".to_owned(),
    });
    if with_reason {
        explain(screen, position);
    } else {
        screen.line("Ask for another hint on this turn, and I will tell you why.");
    }
    screen.reply_to("hint");
}

pub(crate) fn review(screen: &mut Screen, visit: Option<&Visit>) {
    let review = visit.and_then(|visit| match &visit.side {
        Some(side) => side.games().last_finished().map(|game| Review::of(game, visit.seat())),
        None => visit.coach.last_game.clone(),
    });
    match review {
        None => screen.line("There is no finished game to review yet."),
        Some(Review { had_a_win: false, .. }) => {
            screen.line("In the last game you never had a chance: no move of yours could win.");
        }
        Some(Review { slips, resigned_a_win: false, .. }) if slips.is_empty() => {
            screen.line("In the last game you never let a win go.");
        }
        Some(Review { slips, resigned_a_win, .. }) => {
            screen.line("In the last game you held a win, and let it go:");
            slips.iter().for_each(|&slip| slip_line(screen, slip));
            if resigned_a_win {
                screen.line("  You resigned on a turn that you could have won from.");
            }
        }
    }
    let Some(visit) = visit.filter(|it| it.side.is_none() && !it.records.is_empty()) else {
        return;
    };
    screen.paragraph(CHANCES_AND_RUNS);
    // The variant at hand comes last.
    let mut records = visit.records.clone();
    records.sort_by_key(|record| record.variant == visit.variant());
    for Record { variant, figures, .. } in records {
        screen.line(format_args!(
            "Your {} figures: found {} of {} chances, best run {}, hints {}.",
            variant.name(),
            figures.found,
            figures.chances,
            figures.best_run,
            figures.hints
        ));
    }
}

fn slip_line(screen: &mut Screen, slip @ Slip { position, played }: Slip) {
    let [took, keeps] = [played, slip.better()].map(|it| match it {
        Move::Take(source, stones) if !position.variant().has_one_pile() => {
            format!("{}{stones}", typed(source))
        }
        _ => it.stones().to_string(),
    });
    screen.line(match played {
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
