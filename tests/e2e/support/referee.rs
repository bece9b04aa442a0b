//! A second referee, which knows the rules and the fixed lines and shares no code with the server.

use serde_json::{Value, json};

use super::rules::{Piles, limit, mover_wins, piles_in, takes};

pub fn judge(screen: &str, name: &str) -> Vec<Value> {
    judge_variant("classic", screen, name)
}

/// Checks every line of a session that ended with N. Gives the events that its log must hold.
pub fn judge_variant(variant: &str, screen: &str, name: &str) -> Vec<Value> {
    let mut referee = Referee::new(variant, screen, "What is your name? ", [name, "Nimatron"]);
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

/// How the games after a `/practice` or an `/invite` start.
pub struct SideGame<'a> {
    /// A variant, and perhaps its limit.
    pub rules: &'a str,
    /// With none, the variant's usual start.
    pub piles: &'a [usize],
    pub host_first: bool,
}

/// Checks every line from `/practice` to the N that ended it. Gives the events that its log must hold.
pub fn judge_practice(setup: &SideGame, screen: &str, name: &str) -> Vec<Value> {
    let mut referee = Referee::new(setup.rules, screen, "): /practice ", [name, "Nimatron"]);
    loop {
        referee.expect("Practice game.");
        referee.side_game(setup, "perfect", usize::from(!setup.host_first));
        if referee.after("Again? (Y/N): ") == "n" {
            referee.expect("Back to your game.");
            return referee.events;
        }
    }
}

/// The same for one side of a duel, whose reader is named first. The host answers Y or N first.
pub fn judge_duel(setup: &SideGame, screen: &str, names: [&str; 2], is_host: bool) -> Vec<Value> {
    let start = if is_host { "Waiting for a friend (or /back): " } else { "): /join " };
    let mut referee = Referee::new(setup.rules, screen, start, names);
    (referee.is_duel, referee.host) = (true, usize::from(!is_host));
    let (mut wins, mut starter) = ([0, 0], referee.host ^ usize::from(!setup.host_first));
    loop {
        referee.expect(&format!("Duel with {}.", names[1]));
        wins[referee.side_game(setup, names[1], starter)] += 1;
        referee.expect(&format!("Score: {} {}, {} {}", names[0], wins[0], names[1], wins[1]));
        match referee.after("Again? (Y/N): ") {
            "y" if is_host => referee.wait_for_rival(),
            "" if !is_host && referee.lines.as_slice()[0].ends_with("again.") => {
                referee.expect(&format!("{} wants to play again.", names[1]));
                referee.expect("Again? (Y/N): y");
            }
            answer => {
                if answer != "n" {
                    referee.expect(&format!("{} has left the duel.", names[1]));
                }
                referee.expect("Back to your game.");
                return referee.events;
            }
        }
        starter = 1 - starter;
    }
}

/// Side 0 is the reader's.
struct Referee<'a> {
    lines: std::vec::IntoIter<&'a str>,
    names: [&'a str; 2],
    rules: &'a str,
    variant: &'a str,
    is_duel: bool,
    host: usize,
    game: u32,
    events: Vec<Value>,
}

impl<'a> Referee<'a> {
    /// It reads from the line after the first `start`.
    fn new(rules: &'a str, screen: &'a str, start: &str, names: [&'a str; 2]) -> Self {
        assert_eq!(screen.matches('\n').count(), screen.matches("\r\n").count(), "a bare newline");
        let lines =
            screen.split_once(start).unwrap().1.lines().skip(1).collect::<Vec<_>>().into_iter();
        let variant = rules.split(' ').next().unwrap();
        Self { lines, names, rules, variant, is_duel: false, host: 0, game: 0, events: Vec::new() }
    }

    /// This and the next two give the winner's side.
    fn game(&mut self) -> usize {
        self.game += 1;
        self.expect(&format!("Welcome {} to the game of Taking Stones.", self.names[0]));
        let (side, piles) = self.usual_start(0);
        self.play_out(side, piles)
    }

    fn side_game(&mut self, setup: &SideGame, against: &str, starter: usize) -> usize {
        self.game += 1;
        self.expect(&format!("Playing: {} against {against}", self.variant));
        self.expect(&format!("Rules: {}", goal(setup.rules)));
        if setup.piles.is_empty() {
            let (side, piles) = self.usual_start(starter);
            return self.play_out(side, piles);
        }
        let shown = if let [pile] = setup.piles { pile.to_string() } else { lettered(setup.piles) };
        self.expect(&format!("Stones left: {shown}"));
        self.expect(&format!("{} goes first.", self.names[starter]));
        self.events
            .push(json!({"message": "setup", "game": self.game, "piles": listed(setup.piles)}));
        self.play_out(starter, setup.piles.to_vec())
    }

    fn usual_start(&mut self, starter: usize) -> (usize, Piles) {
        match self.variant {
            "wythoff" => (starter, self.set_out(starter, 2, 5..=20)),
            "rows" => (starter, self.set_out(starter, 4, 1..=7)),
            _ => self.dice_and_pile(),
        }
    }

    fn wait_for_rival(&mut self) {
        if self.is_duel {
            self.expect(&format!("Waiting for {} (or /back): ", self.names[1]));
        }
    }

    fn play_out(&mut self, mut side: usize, mut piles: Piles) -> usize {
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
            let totals = [self.roll(self.host), self.roll(1 - self.host)];
            if totals[0] != totals[1] {
                break self.host ^ usize::from(totals[1] > totals[0]);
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

    fn set_out(
        &mut self,
        starter: usize,
        count: usize,
        sizes: std::ops::RangeInclusive<usize>,
    ) -> Piles {
        let piles = piles_in(self.lines.as_slice()[0]).unwrap();
        assert!(piles.len() == count && piles.iter().all(|pile| sizes.contains(pile)));
        assert!(mover_wins(self.variant, &piles));
        assert!(
            takes(self.variant, &piles).iter().all(|take| take.left.iter().any(|&pile| pile > 0))
        );
        self.expect(&format!("Nimatron sets out {}.", lettered(&piles)));
        self.expect(&format!("{} goes first.", self.names[starter]));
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
        if side == 1 {
            self.wait_for_rival();
        }
        let typed = (side == 0).then(|| {
            for (letter, &pile) in ('A'..).zip(piles) {
                self.expect(format!("  {letter}: {}", picture(pile)).trim_end());
            }
            self.after(if self.variant == "wythoff" {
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
        let most = pile.min(limit(self.rules));
        let range = if most == 1 { "1".to_owned() } else { format!("1-{most}") };
        let took = self.decision(side, &format!("How many stones do you take? ({range}): "));
        assert!((1..=most).contains(&took));
        let (left, plural) = (pile - took, if took == 1 { "" } else { "s" });
        self.expect(&format!("{} takes {took} stone{plural}, leaving {left}.", self.names[side]));
        self.note("move", side, json!({"took": took, "left": left, "variant": self.variant}));
        left
    }

    /// What the human typed at `prompt`, or what the other side is about to be said to do.
    fn decision(&mut self, side: usize, prompt: &str) -> usize {
        if side == 0 {
            return self.after(prompt).parse().unwrap();
        }
        self.wait_for_rival();
        self.upcoming_numbers(side)[0]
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

/// What a side game says of its rules, which are given like `misere take 4`.
fn goal(rules: &str) -> String {
    let take = match (rules.split_once(" take "), rules) {
        (Some((_, "2")), _) => "1 or 2".to_owned(),
        (Some((_, limit)), _) => format!("1 to {limit}"),
        (None, "rows") => "any number from one row".to_owned(),
        (None, "wythoff") => "from one pile, or the same from both".to_owned(),
        (None, _) => "1 to 3".to_owned(),
    };
    let fate = if rules.starts_with("misere") { "loses" } else { "wins" };
    format!("Take {take}. The last stone {fate}.")
}
