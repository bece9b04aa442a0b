//! A second referee, which knows the rules and the fixed lines and shares no code with the server.

use serde_json::{Value, json};

/// Checks every line of a session that ended with N. Gives the events that its log must hold.
pub fn judge(screen: &str, name: &str) -> Vec<Value> {
    assert_eq!(screen.matches('\n').count(), screen.matches("\r\n").count(), "a bare newline");
    let (_, played) = screen.split_once("What is your name? ").unwrap();
    let mut referee = Referee {
        lines: played.lines().skip(1).collect::<Vec<_>>().into_iter(),
        names: [name, "Nimatron"],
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
    game: u32,
    events: Vec<Value>,
}

impl<'a> Referee<'a> {
    /// Gives the winner's side.
    fn game(&mut self) -> usize {
        self.game += 1;
        self.expect(&format!("Welcome {} to the game of Taking Stones.", self.names[0]));
        let mut side = loop {
            let totals = [self.roll(0), self.roll(1)];
            if totals[0] != totals[1] {
                break usize::from(totals[1] > totals[0]);
            }
            self.expect("A tie. We roll again.");
        };
        self.expect(&format!("{} goes first.", self.names[side]));

        let mut left = self.decision(side, "How many stones in the pile? (10-50): ");
        assert!((10..=50).contains(&left));
        self.expect(&format!("{} puts {left} stones in the pile.", self.names[side]));
        self.note("pile", side, json!({"stones": left}));
        loop {
            left = self.take(side, left);
            if left == 0 {
                self.after(&format!("Congratulations, {}!", self.names[side]));
                self.note("won", side, json!({"name": self.names[0]}));
                return side;
            }
            side = 1 - side;
        }
    }

    fn roll(&mut self, side: usize) -> usize {
        let dice = self.upcoming_numbers(side);
        assert!(dice[..2].iter().all(|die| (1..=6).contains(die)));
        let (name, total) = (self.names[side], dice[0] + dice[1]);
        self.expect(&format!("{name} rolls {} and {}, for {total}.", dice[0], dice[1]));
        self.note("roll", side, json!({"total": total}));
        total
    }

    fn take(&mut self, side: usize, pile: usize) -> usize {
        if side == 0 {
            let fives: Vec<_> =
                (0..pile).step_by(5).map(|at| "o".repeat((pile - at).min(5))).collect();
            self.expect(&format!("  {}", fives.join(" ")));
        }
        let range = ["1", "1-2", "1-3"][pile.min(3) - 1];
        let took = self.decision(side, &format!("How many stones do you take? ({range}): "));
        assert!((1..=pile.min(3)).contains(&took));
        let (left, plural) = (pile - took, if took == 1 { "" } else { "s" });
        self.expect(&format!("{} takes {took} stone{plural}, leaving {left}.", self.names[side]));
        self.note("move", side, json!({"took": took, "left": left}));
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
