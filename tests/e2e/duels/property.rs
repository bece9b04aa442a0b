//! In any order of moves, commands, drops, resumes and restarts, both see the same legal game.

use proptest::prelude::*;

use crate::resuming::cases;
use crate::support::rules::{piles_in, takes};
use crate::support::{Client, Folder, Server, assert_has};

#[derive(Clone, Copy, Debug)]
enum Step {
    Type(&'static str),
    Drop,
    Resume,
    Restart,
}

/// The duel as it must be, by the tests' own rules.
struct Model {
    piles: Vec<usize>,
    /// `None` between games.
    mover: Option<usize>,
    starter: usize,
    wins: [u32; 2],
    said_yes: [bool; 2],
}

const START: [usize; 2] = [2, 3];
const NAMES: [&str; 2] = ["Ada", "Bob"];

impl Model {
    fn hear(&mut self, seat: usize, line: &str) {
        let is_typed = |from: &str, stones| format!("{from}{stones}").eq_ignore_ascii_case(line);
        let take = takes("rows", &self.piles).into_iter().find(|it| is_typed(it.from, it.stones));
        match (self.mover, take) {
            (Some(_), _) if line == "/resign" => self.finish(1 - seat),
            (Some(mover), Some(take)) if mover == seat => {
                (self.piles, self.mover) = (take.left, Some(1 - seat));
                if self.piles == [0, 0] {
                    self.finish(seat);
                }
            }
            (None, _) if line == "y" => self.said_yes[seat] = true,
            _ => {}
        }
        if self.said_yes == [true; 2] {
            self.starter = 1 - self.starter;
            (self.piles, self.mover, self.said_yes) =
                (START.into(), Some(self.starter), [false; 2]);
        }
    }

    fn finish(&mut self, winner: usize) {
        self.mover = None;
        self.wins[winner] += 1;
    }

    /// Whatever the rival has done comes before the replies to these commands.
    fn check(&self, seat: usize, client: &mut Client) {
        client.send("/score\n/pile\n/color off\n");
        let text = client.until_told("Color is off.");
        let (_, table) = text.rsplit_once("Score: ").unwrap();
        let score = format!(
            "{} {}, {} {}\r\n",
            NAMES[seat],
            self.wins[seat],
            NAMES[1 - seat],
            self.wins[1 - seat]
        );
        assert!(table.starts_with(&score), "{}", client.screen);
        assert_eq!(table.lines().find_map(piles_in).as_ref(), self.mover.map(|_| &self.piles));
        assert_eq!(client.in_game(), self.mover == Some(seat), "{}", client.screen);
        assert_eq!(client.is_waiting(), self.mover == Some(1 - seat) || self.said_yes[seat]);
    }
}

fn run(on_disk: bool, steps: &[(usize, Step)]) -> u32 {
    let folder = Folder::new();
    let start = || folder.server(&[&format!("--no-scores={}", !on_disk)]);
    let mut server: Server = start();
    let players = super::duel(&server, "rows 2 3");
    let codes = players.each_ref().map(|player| player.code.clone());
    let mut players = players.map(Some);
    let mut model = Model {
        piles: START.into(),
        mover: Some(0),
        starter: 0,
        wins: [0; 2],
        said_yes: [false; 2],
    };
    for &(seat, step) in steps.iter().chain(&[(0, Step::Resume), (1, Step::Resume)]) {
        match (step, &mut players[seat]) {
            (Step::Type(line), Some(client)) => {
                client.send(format!("{line}\n"));
                model.hear(seat, line);
            }
            (Step::Restart, _) if on_disk => {
                server.process.signal(rustix::process::Signal::TERM);
                players
                    .iter_mut()
                    .filter_map(Option::take)
                    .for_each(|mut it| drop(it.until_closed()));
                server.finish();
                server = start();
            }
            (Step::Drop | Step::Restart, player) => *player = None,
            (Step::Resume | Step::Type(_), player) => {
                let (client, reply) = server.resume(&codes[seat]);
                assert_has(&reply, "Duel with");
                *player = Some(client);
            }
        }
        // The one who acted comes first, so that the deed is done when the other looks.
        for seat in [seat, 1 - seat] {
            players[seat].iter_mut().for_each(|client| model.check(seat, client));
        }
    }
    model.wins.iter().sum()
}

fn steps() -> impl Strategy<Value = Vec<(usize, Step)>> {
    let line = prop::sample::select(&[
        "a1", "a2", "b1", "b2", "b3", "y", "y", "y", "/resign", "/undo", "/hint", "x",
    ]);
    let step = prop_oneof![
        30 => line.prop_map(Step::Type), 2 => Just(Step::Drop), 1 => Just(Step::Resume), 1 => Just(Step::Restart),
    ];
    prop::collection::vec((0..2_usize, step), 120)
}

proptest! {
    #![proptest_config(cases(8))]

    #[test]
    fn from_memory(steps in steps()) {
        prop_assert!(run(false, &steps) > 1);
    }
}

proptest! {
    #![proptest_config(cases(3))]

    #[test]
    fn from_disk_and_through_restarts(steps in steps()) {
        prop_assert!(run(true, &steps) > 1);
    }
}
