//! The lesson of `docs/teaching.md`, played by a scripted class of 30 and seen on both views.
//! `docs/board.png` is its screenshot `lesson-projector-light`.

use serde_json::{Value, json};

use super::board::{NAMES, texts, unlock};
use super::driver::{Browser, PHONE, PROJECTOR, SMALLEST, Screen};
use crate::class::student;
use crate::side_games::{begin_duel, finish_duel, side_games};
use crate::support::rules::side_figures;
use crate::support::{Client, Folder, HUMAN_STARTS, WEB, assert_fields, assert_has, project_file};

/// The manual's commands, each with its rules as the tests' own players know them.
const SET_UPS: [(&str, &str); 3] = [
    ("/practice 7 take 2", "classic take 2"),
    ("/practice 23 take 4", "classic take 4"),
    ("/practice misere 23 take 4", "misere take 4"),
];

#[derive(Clone, Copy, PartialEq)]
enum Habit {
    Knows,
    Guesses,
    CopiesHints,
    /// Lets the win go on one turn in this many.
    Slips(usize),
}

struct Student {
    client: Client,
    habit: Habit,
    turns: usize,
}

impl Student {
    fn take_turn(&mut self, rules: &str) {
        self.turns += 1;
        if self.habit == Habit::CopiesHints {
            self.client.answer("/hint");
        }
        let well = match self.habit {
            Habit::Knows | Habit::CopiesHints => true,
            Habit::Guesses => false,
            Habit::Slips(period) => !self.turns.is_multiple_of(period),
        };
        self.client.move_in(rules, well);
    }

    fn practise(&mut self, (command, rules): (&str, &str)) {
        self.client.answer(command);
        for _ in 0..3 {
            while self.client.in_game() {
                self.take_turn(rules);
            }
            self.client.answer("y");
        }
    }

    fn play_own_game(&mut self, turns: usize) {
        self.client.answer("/back");
        for _ in 0..turns {
            if !self.client.in_game() {
                self.client.answer("y");
            }
            self.take_turn("classic");
        }
    }
}

/// The texts of a student's row, after their name.
fn row(board: &Browser, name: &str) -> Value {
    let row =
        format!("$$('tbody tr').find((it) => it.querySelector('bdi').innerText === '{name}')");
    board.eval(&format!(
        "[...{row}.querySelectorAll('small, td + td + td:not(.edit)')].map((it) => it.innerText)"
    ))
}

#[test]
fn the_teacher_sees_the_whole_lesson() {
    let manual = project_file("docs/teaching.md");
    SET_UPS.iter().for_each(|(command, _)| assert_has(&manual, &format!("`{command}`")));
    let folder = Folder::new();
    let server = folder.server(&[HUMAN_STARTS, WEB, "--max-lines-per-second=0"]);
    let address = format!("http://class.example:{}/board?class=7B", server.web_address().port());
    let screen = Screen { width: 1280, height: 720, ..PROJECTOR };
    let Some(board) = Browser::open(screen, &address) else { return };

    // Ada knows the strategy, Ben guesses and Chloé copies hints. Carl leaves, and Dana never moves.
    let student = |(seat, name): (usize, &str)| {
        let habit = match seat {
            1 => Habit::Guesses,
            2 => Habit::CopiesHints,
            _ if seat % 6 == 0 => Habit::Knows,
            _ => Habit::Slips(2 + seat % 11),
        };
        Student { client: student(&server, "7b", name), habit, turns: 0 }
    };
    let mut class: Vec<_> = NAMES.split(' ').enumerate().map(student).collect();
    let _dana = class.pop();
    board.wait_for("#more", "30 yet to start");

    class.iter_mut().for_each(|student| student.practise(SET_UPS[0]));
    class.pop().unwrap().client.answer("/quit");
    board.wait("$('#more').innerText === '1 yet to start' && $('#playing').innerText === '29'");
    assert_eq!(board.text("#aside"), "28 practising · 0 in duels");
    board.inspect("lesson-practice");
    board.tap("#view");
    unlock(&board, &folder);
    board.wait("$$('tbody tr').filter((it) => !it.innerText.includes('0 of 0\\t0\\t0\\t0 of 0')).length === 29");
    for (student, name) in class.iter().zip(["Ada", "Ben", "Chloé"]) {
        let marks = side_figures(SET_UPS[0].1, name, &student.client.screen);
        let found = format!("{} of {}", marks["found"], marks["chances"]);
        let hints = marks["hints"].to_string();
        let run = marks["best_run"].to_string();
        assert_eq!(row(&board, name), json!(["practising", "0 of 0", "0", "0", found, hints, run]));
    }
    assert_eq!(row(&board, "Dana"), json!(["own game", "0 of 0", "0", "0", "0 of 0", "0", "0"]));
    board.tap("#view");

    for [host, guest] in class[4..].as_chunks_mut().0 {
        begin_duel(&mut host.client, &mut guest.client, "7 take 2");
        let well = [host.habit == Habit::Knows, true];
        finish_duel([&mut host.client, &mut guest.client], "classic take 2", well);
    }
    board.wait_for("#aside", "4 practising · 24 in duels");

    // The last three duels play on to the end.
    for [host, guest] in class[4..22].as_chunks_mut().0 {
        host.client.answer("/back");
        guest.client.until_prompt();
    }
    for student in &mut class[..22] {
        SET_UPS[1..].iter().for_each(|set_up| student.practise(*set_up));
    }
    for student in &mut class[..19] {
        student.play_own_game(if student.habit == Habit::Knows { 45 } else { 14 });
    }
    board.wait_for("#reached", "4 of 30");
    board.wait_for("#aside", "3 practising · 6 in duels");
    board.wait("$('#qr').naturalWidth && $('#more').innerText.endsWith(' more · 1 yet to start')");
    board.inspect("lesson-projector");

    // Every move is made recent, so that on a slow machine nobody has paused.
    folder
        .database()
        .execute_batch("UPDATE entries SET last_move = unixepoch() * 1000 WHERE moves")
        .unwrap();
    board.resize(Screen { height: 1400, ..screen });
    board.tap("#view");
    board.wait("$$('tbody tr').length === 30 && !$('tr + .stalled')");
    board.tap("#resort");
    board.wait("!$('.due')");
    let order = texts(&board, "tbody bdi");
    assert_eq!(order[..3], ["Dana", "Chloé", "Ben"]);
    assert_eq!(order[29], "Carl");
    assert_eq!(row(&board, "Bea")[0], "in a duel");
    board.inspect("lesson-everyone");
    board.resize(PHONE);
    board.inspect("lesson-everyone-phone");
    // The table takes another layout at 896 px. In neither does a text run into the next column.
    for size in [SMALLEST, Screen { width: 896, ..screen }, Screen { width: 897, ..screen }] {
        board.resize(size);
        let overflowing = "$$('th, td').filter((it) => it.scrollWidth > it.clientWidth).map((it) => it.innerText)";
        assert_eq!(board.eval(overflowing), json!([]), "at {} px", size.width);
    }

    // Ada has won three games of each set-up.
    let lines = side_games(&folder);
    let hers: Vec<_> = lines.iter().filter(|line| line["name"] == "Ada").collect();
    assert_eq!(hers.len(), SET_UPS.len());
    hers.iter().for_each(|line| assert_fields(line, &json!({"wins": 3, "found": line["chances"]})));

    // The manual says how many chances the first won game of each has.
    for ((command, rules), chances) in SET_UPS.into_iter().zip([2..=3, 4..=5, 5..=5]) {
        let mut eve = server.join("eve");
        eve.screen.clear();
        eve.answer(command);
        eve.finish_in(rules, true);
        let counted = side_figures(rules, "Eve", &eve.screen);
        assert!(chances.contains(&counted["chances"].as_u64().unwrap()), "{counted}");
    }
}
