//! The four games as the tests know them. They find wins by search, and share no code with the server.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};

pub const VARIANTS: [&str; 4] = ["classic", "misere", "wythoff", "rows"];

pub type Piles = Vec<usize>;

pub struct Take {
    /// A letter, or `both`.
    pub from: &'static str,
    pub stones: usize,
    pub left: Piles,
}

/// A variant's name may be followed by its limit, as in `misere take 4`.
pub fn limit(rules: &str) -> usize {
    rules.split_once(" take ").map_or(3, |(_, limit)| limit.parse().unwrap())
}

pub fn takes(variant: &str, piles: &[usize]) -> Vec<Take> {
    let mut sources: Vec<_> =
        ["A", "B", "C", "D"].into_iter().zip((0..piles.len()).map(|pile| pile..pile + 1)).collect();
    if variant == "wythoff" {
        sources.push(("both", 0..2));
    }
    let mut takes = Vec::new();
    for (from, range) in sources {
        let most = *piles[range.clone()].iter().min().unwrap();
        for stones in 1..=if piles.len() == 1 { most.min(limit(variant)) } else { most } {
            let mut left = piles.to_vec();
            left[range.clone()].iter_mut().for_each(|pile| *pile -= stones);
            takes.push(Take { from, stones, left });
        }
    }
    takes
}

pub fn mover_wins(variant: &str, piles: &[usize]) -> bool {
    thread_local!(static KNOWN: RefCell<HashMap<(String, Piles), bool>> = RefCell::default());
    let key = (variant.to_owned(), piles.to_vec());
    KNOWN.with_borrow(|known| known.get(&key).copied()).unwrap_or_else(|| {
        let wins = match &takes(variant, piles)[..] {
            [] => variant.starts_with("misere"),
            takes => takes.iter().any(|take| !mover_wins(variant, &take.left)),
        };
        KNOWN.with_borrow_mut(|known| known.insert(key, wins));
        wins
    })
}

/// The piles that a fixed line tells of.
pub fn piles_in(line: &str) -> Option<Piles> {
    let marks = [" sets out ", " puts ", ", leaving ", "Stones left: "];
    let (_, piles) = marks.iter().find_map(|mark| line.split_once(mark))?;
    Some(piles.split([' ', ',', '.']).filter_map(|word| word.parse().ok()).collect())
}

/// An answer to the prompt that `screen` ends in: a winning one if `well`, where there is a choice.
pub fn answer(variant: &str, screen: &str, well: bool) -> String {
    if screen.ends_with("-50): ") {
        return (14..).find(|&pile| mover_wins(variant, &[pile]) == well).unwrap().to_string();
    }
    let takes = takes(variant, &screen.lines().rev().find_map(piles_in).unwrap());
    let take =
        takes.iter().find(|take| mover_wins(variant, &take.left) != well).unwrap_or(&takes[0]);
    match take.left.len() {
        1 => take.stones.to_string(),
        _ => format!("{} from {}", take.stones, take.from),
    }
}

/// A report's figures for one variant, counted from all that the player saw.
pub fn figures(variant: &str, name: &str, screen: &str) -> serde_json::Value {
    count(variant, name, screen, false)
}

/// The same for side games, where a position that has been found or hinted is no chance again.
pub fn side_figures(rules: &str, name: &str, screen: &str) -> serde_json::Value {
    count(rules, name, screen, true)
}

fn count(variant: &str, name: &str, screen: &str, counts_once: bool) -> serde_json::Value {
    let mut known = HashSet::new();
    let [mut wins, mut losses, mut hints, mut chances, mut found, mut run, mut best_run] = [0; 7];
    let (mut piles, mut hinted) = (Piles::new(), false);
    for line in screen.lines() {
        if line.starts_with("Hint: ") && !std::mem::replace(&mut hinted, true) {
            hints += 1;
        }
        wins += u32::from(line.starts_with(&format!("Congratulations, {name}!")));
        losses += u32::from(line.starts_with("Congratulations, Nimatron!"));
        let Some(left) = piles_in(line) else { continue };
        if line.starts_with(&format!("{name} takes ")) {
            let outcomes: Vec<_> =
                takes(variant, &piles).iter().map(|take| mover_wins(variant, &take.left)).collect();
            if outcomes.contains(&true) && outcomes.contains(&false) && !known.contains(&piles) {
                let kept = !mover_wins(variant, &left) && !hinted;
                if counts_once && (kept || hinted) {
                    known.insert(piles);
                }
                (chances, found, run) =
                    (chances + 1, found + u32::from(kept), if kept { run + 1 } else { 0 });
                best_run = best_run.max(run);
            }
        }
        hinted &= !line.starts_with(name);
        piles = left;
    }
    serde_json::json!({
        "name": name, "variant": variant, "wins": wins, "losses": losses,
        "hints": hints, "chances": chances, "found": found, "best_run": best_run,
    })
}
