//! What the coach says: hints, and the review of a game.

use super::narrator::{piles, said, typed};
use super::variants::explain;
use crate::game::{Move, Opponent, Position, Review, Slip};
use crate::terminal::Screen;
use crate::visit::{Record, Visit};

pub(crate) const NO_HINT: &str = "I can give a hint when it is your turn in a game.";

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
}

pub(crate) fn review(screen: &mut Screen, visit: Option<&Visit>) {
    match visit.and_then(|visit| visit.coach.last_game.as_ref()) {
        None => screen.line("There is no finished game to review yet."),
        Some(Review { had_a_win: false, .. }) => {
            screen.line("In the last game I never gave you a chance: no move of yours could win.");
        }
        Some(Review { slips, .. }) if slips.is_empty() => {
            screen.line("In the last game you never let a win go.");
        }
        Some(Review { slips, .. }) => {
            screen.line("In the last game you held a win, and let it go:");
            slips.iter().for_each(|&slip| slip_line(screen, slip));
        }
    }
    let Some(visit) = visit else { return };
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

fn slip_line(screen: &mut Screen, Slip { position, played, better }: Slip) {
    let [took, keeps] = [played, better].map(|it| match it {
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
