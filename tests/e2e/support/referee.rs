//! A second referee, which knows the rules and the fixed lines and shares no code with the server.

use serde_json::{Value, json};

use super::rules::{Piles, mover_wins, piles_in, takes};

pub fn judge(screen: &str, name: &str) -> Vec<Value> {
    judge_variant("classic", screen, name)
}

/// Checks every line of a session that ended with N. Gives the events that its log must hold.
pub fn judge_variant(variant: &str, screen: &str, name: &str) -> Vec<Value> {
    assert_eq!(screen.matches('\n').count(), screen.matches("\r\n").count(), "a bare newline");
    let (_, played) = screen.split_once("What is your name? ").unwrap();
    let mut referee = Referee {
        lines: played.lines().skip(1).collect::<Vec<_>>().into_iter(),
        names: [name, "Nimatron"],
        variant,
        game: 0,
        events: Vec::new(),
    };
    let mut wins = [0, 0];
    loop {
        wins[referee.game()] += 1;
        let score = format!("Score: {name} {}, Nimatron {}", wins[0], wins[1]);
        referee.expect(&score);
        if referee.after("One more game? (Y/N): ").eq_ignore_ascii_case("n") {
            referee.expect(&score);
            referee.after("Goodbye");
            assert_eq!(referee.lines.next(), None);
            let closed =
                json!({"message": "closed", "name": name, "wins": wins[0], "losses": wins[1]});
            referee.events.push(closed);
            return referee.events;
        }
    }
}

struct Referee<'a> {
    lines: std::vec::IntoIter<&'a str>,
    names: [&'a str; 2],
    variant: &'a str,
    game: u32,
    events: Vec<Value>,
}

impl<'a> Referee<'a> {
    /// Gives the winner's side.
    fn game(&mut self) -> usize {
        self.game += 1;
        self.expect(&format!("Welcome {} to the game of Taking Stones.", self.names[0]));
        let (mut side, mut piles) = match self.variant {
            "wythoff" => (0, self.set_out(2, 5..=20)),
            "rows" => (0, self.set_out(4, 1..=7)),
            _ => self.dice_and_pile(),
        };
        loop {
            piles = self.take(side, &piles);
            if piles.iter().all(|&pile| pile == 0) {
                let winner = if self.variant == "misere" { 1 - side } else { side };
                self.after(&format!("Congratulations, {}!", self.names[winner]));
                self.note("won", winner, json!({"name": self.names[0], "variant": self.variant}));
                return winner;
            }
            side = 1 - side;
        }
    }

    fn dice_and_pile(&mut self) -> (usize, Piles) {
        let side = loop {
            let totals = [self.roll(0), self.roll(1)];
            if totals[0] != totals[1] {
                break usize::from(totals[1] > totals[0]);
            }
            self.expect("A tie. We roll again.");
        };
        self.expect(&format!("{} goes first.", self.names[side]));

        let left = self.decision(side, "How many stones in the pile? (10-50): ");
        assert!((10..=50).contains(&left));
        self.expect(&format!("{} puts {left} stones in the pile.", self.names[side]));
        self.note("pile", side, json!({"stones": left}));
        (side, vec![left])
    }

    fn set_out(&mut self, count: usize, sizes: std::ops::RangeInclusive<usize>) -> Piles {
        let piles = piles_in(self.lines.as_slice()[0]).unwrap();
        assert!(piles.len() == count && piles.iter().all(|pile| sizes.contains(pile)));
        assert!(mover_wins(self.variant, &piles));
        assert!(
            takes(self.variant, &piles).iter().all(|take| take.left.iter().any(|&pile| pile > 0))
        );
        self.expect(&format!("Nimatron sets out {}.", lettered(&piles)));
        self.expect(&format!("{} goes first.", self.names[0]));
        self.events.push(json!({"message": "setup", "game": self.game, "piles": listed(&piles)}));
        piles
    }

    fn roll(&mut self, side: usize) -> usize {
        let dice = self.upcoming_numbers(side);
        assert!(dice[..2].iter().all(|die| (1..=6).contains(die)));
        let (name, total) = (self.names[side], dice[0] + dice[1]);
        self.expect(&format!("{name} rolls {} and {}, for {total}.", dice[0], dice[1]));
        self.note("roll", side, json!({"total": total}));
        total
    }

    fn take(&mut self, side: usize, piles: &[usize]) -> Piles {
        if let &[pile] = piles {
            return vec![self.take_from_one_pile(side, pile)];
        }
        let typed = (side == 0).then(|| {
            for (letter, &pile) in ('A'..).zip(piles) {
                self.expect(format!("  {letter}: {}", picture(pile)).trim_end());
            }
            self.after(if piles.len() == 2 {
                "Your move? (like A2 or AB2): "
            } else {
                "Your move? (like A2): "
            })
        });
        let left = piles_in(self.lines.as_slice()[0]).unwrap();
        let take = takes(self.variant, piles)
            .into_iter()
            .find(|take| take.left == left)
            .expect("a legal move");
        let (name, from, stones) = (self.names[side], take.from, take.stones);
        assert!(typed.is_none_or(|typed| typed == format!("{stones} from {from}")));
        let plural = if stones == 1 { "" } else { "s" };
        self.expect(&format!(
            "{name} takes {stones} stone{plural} from {from}, leaving {}.",
            lettered(&left)
        ));
        let [before, after] = [piles, &left].map(|piles| piles.iter().sum::<usize>());
        let fields = json!({"took": before - after, "left": after, "variant": self.variant, "from": from, "piles": listed(&left)});
        self.note("move", side, fields);
        left
    }

    fn take_from_one_pile(&mut self, side: usize, pile: usize) -> usize {
        if side == 0 {
            self.expect(&format!("  {}", picture(pile)));
        }
        let range = ["1", "1-2", "1-3"][pile.min(3) - 1];
        let took = self.decision(side, &format!("How many stones do you take? ({range}): "));
        assert!((1..=pile.min(3)).contains(&took));
        let (left, plural) = (pile - took, if took == 1 { "" } else { "s" });
        self.expect(&format!("{} takes {took} stone{plural}, leaving {left}.", self.names[side]));
        self.note("move", side, json!({"took": took, "left": left, "variant": self.variant}));
        left
    }

    /// What the human typed at `prompt`, or what Nimatron is about to announce.
    fn decision(&mut self, side: usize, prompt: &str) -> usize {
        if side == 0 { self.after(prompt).parse().unwrap() } else { self.upcoming_numbers(side)[0] }
    }

    fn upcoming_numbers(&self, side: usize) -> Vec<usize> {
        let words = self.lines.as_slice()[0].strip_prefix(self.names[side]).unwrap();
        words.split([' ', ',', '.']).filter_map(|word| word.parse().ok()).collect()
    }

    fn after(&mut self, start: &str) -> &'a str {
        let line = self.lines.next().unwrap();
        line.strip_prefix(start).unwrap_or_else(|| panic!("{line:?} should begin {start:?}"))
    }

    fn expect(&mut self, line: &str) {
        assert_eq!(self.lines.next(), Some(line));
    }

    fn note(&mut self, message: &str, side: usize, mut event: Value) {
        event["message"] = message.into();
        event["game"] = self.game.into();
        event["player"] = ["human", "nimatron"][side].into();
        self.events.push(event);
    }
}

fn picture(pile: usize) -> String {
    (0..pile).step_by(5).map(|at| "o".repeat((pile - at).min(5))).collect::<Vec<_>>().join(" ")
}

fn lettered(piles: &[usize]) -> String {
    ('A'..)
        .zip(piles)
        .map(|(letter, pile)| format!("{letter} {pile}"))
        .collect::<Vec<_>>()
        .join(", ")
}

fn listed(piles: &[usize]) -> String {
    piles.iter().map(usize::to_string).collect::<Vec<_>>().join(",")
}
