//! The class board.

use std::thread;

use serde_json::{Value, json};

use super::driver::{Browser, ENTER, PROJECTOR, SMALLEST, Screen};
use crate::support::{Client, Folder, Server, WEB, assert_has, free_address, numbers, output};

const QR_ADDRESS: &str = "new URL($('#qr').src).searchParams.get('address')";

fn join(server: &Server, class: &str, name: &str) -> Client {
    let mut student = server.join(name);
    if !class.is_empty() {
        student.answer(&format!("/class {class}"));
    }
    student
}

fn play(mut student: Client, well: bool, games: usize) -> Client {
    student.finish_in("classic", well);
    for _ in 1..games {
        student.answer("y");
        student.finish_in("classic", well);
    }
    student
}

fn texts(board: &Browser, selector: &str) -> Vec<Value> {
    let texts = board.eval(&format!("$$({}).map((it) => it.innerText)", json!(selector)));
    serde_json::from_value(texts).unwrap()
}

#[test]
fn the_board_shows_the_last_hour_then_a_new_class_through_a_restart() {
    let (folder, address) = (Folder::new(), free_address("127.0.5.4"));
    let start = || folder.server(&["--seed=1", &format!("--web-listen={address}")]);
    let mut server = start();
    let Some(board) = Browser::open(PROJECTOR, &format!("http://{address}/board")) else { return };
    board.wait_for("#empty", "Finish a game");
    assert!((5_000..=24_000).contains(&board.bytes_loaded()), "{}", board.bytes_loaded());
    assert_has(&board.text("#warning"), "No student can reach");

    let mut all = vec![play(server.join("<i>emma</i>"), true, 10)];
    all.extend((0..69).map(|number| play(server.join(&format!("student {number}")), false, 1)));
    board.wait_for("#reached", "1 of 70");
    assert_eq!([board.text("#playing"), board.text("li bdi")], ["70", "<I>Emma</I>"]);
    assert!((10..60).contains(&board.count("li")));
    assert_eq!(board.text("#more"), format!("and {} more", 70 - board.count("li")));
    assert_eq!(texts(&board, "li span")[..4], ["1", "2", "2", "2"]);
    let in_view = "$$('li').map((it) => it.getBoundingClientRect()).every((it) => it.right <= innerWidth && it.bottom <= innerHeight)";
    assert_eq!(board.eval(in_view), true);
    board.inspect("board-full");
    output(&mut folder.command(&["scores", "hide", "emma"]), b"");
    board.wait_for("#reached", "0 of 69");
    board.tap("#variant option:last-child");
    board.wait_for("#reached", "0 of 0");
    board.tap("#variant option:first-child");

    // Joining before the teacher has opened the board is soon enough.
    let _early = play(join(&server, "7b", "early"), false, 1);
    board.tap("#new");
    assert_eq!(board.eval("$('#entry').value.length"), 5);
    board.inspect("board-naming");
    board.keys(&format!("7b{ENTER}"));
    board.wait_for("#best", "Early");
    assert_eq!(board.eval("location.search"), "?class=7B&variant=classic");
    assert_eq!([board.text("#playing"), board.text("#tag")], ["1", "7B"]);

    server.stop();
    board.wait_for("#status", "Reconnecting");
    let server = start();
    let _next = play(join(&server, "7B", "next"), false, 1);
    board.wait_for("#reached", "0 of 2");
    let yesterday = "UPDATE lines SET last_played = last_played - 86400000";
    folder.database().execute_batch(yesterday).unwrap();
    board.go(&format!("http://{address}/board"));
    board.wait_for("#empty", "Finish a game");
    board.go(&format!("http://{address}/board?class=7b"));
    board.wait_for("#reached", "0 of 2");
    board.go(&format!("http://{address}/board?class=7_b"));
    board.wait_for("#status", "bad class tag");
}

#[test]
fn the_qr_code_has_the_class_and_the_picks_but_no_login() {
    let folder = Folder::new();
    let server = folder.server(&[WEB]);
    let address = format!("class.example:{}", server.web_address().port());
    let _ada = play(join(&server, "7b", "ada"), true, 1);
    let Some(board) = Browser::open(SMALLEST, &format!("http://me:secret@{address}/board")) else {
        return;
    };
    board.wait("$('#qr').naturalWidth && $('li')");
    assert_eq!([board.text("#address"), board.text("#warning")], [&address, ""]);
    assert_eq!(board.eval(QR_ADDRESS), format!("http://{address}/"));

    board.go(&format!("http://me:secret@{address}/board?class=7b"));
    board.wait_for("#best", "Ada");
    board.tap("#opponent option:last-child");
    let link = json!(format!("http://{address}/?class=7B&variant=classic&opponent=perfect"));
    board.wait(&format!("{QR_ADDRESS} === {link}"));
    board.go(&format!("http://{address}/board{}", board.eval("location.search").as_str().unwrap()));
    board.wait(&format!("$('#qr').naturalWidth && {QR_ADDRESS} === {link}"));
    board.inspect("board-smallest");
    board.tap("#view");
    board.wait_for("#pupils", "Ada");
    board.inspect("board-smallest-everyone");

    board.go(&format!("http://{address}/board?class={}", "級".repeat(20)));
    board.wait("$('#qr').naturalWidth");
    board.inspect("board-longest-tag");
}

const NAMES: &str = "ada ben chloé dev emma farid greta hassan ingrid josé kai leo mateo noah olga \
    priya quinn rosa sam tariq uma vera wei ximena yusuf zoë amir bea carl dana";

/// Thirty students. Five have the strategy, and the last three stall: one has left, one has only
/// asked for a hint, and one has made a single move.
fn lesson(server: &Server, class: &str, initial: char) -> Vec<Client> {
    let student = |(seat, name): (usize, &str)| {
        let mut student = join(server, class, &format!("{name} {initial}"));
        match seat {
            27 => return None,
            28 => drop(student.answer("/hint")),
            29 => drop(student.move_in("classic", false)),
            _ if seat % 6 == 2 => return Some(play(student, true, 10)),
            _ => {
                // Too few turns for a run of 15, whatever the dice.
                for turn in 1..15 {
                    if !student.in_game() {
                        student.answer("y");
                    }
                    student.move_in("classic", turn % (2 + seat % 11) != 0);
                }
            }
        }
        Some(student)
    };
    NAMES.split(' ').enumerate().filter_map(student).collect()
}

#[test]
fn two_classes_beside_a_flood_each_see_their_own_and_who_is_stuck() {
    let folder = Folder::holding(&format!(
        "{} INSERT INTO lines SELECT n, 'classic', 'Bot', 0, unixepoch() * 1000, 9, 0, 0, 99, 99, 99, 99 FROM numbers",
        numbers(10_500)
    ));
    let server = folder.server(&[WEB, "--max-lines-per-second=0"]);
    let screen = Screen { width: 1280, height: 720, ..PROJECTOR };
    let Some(board) = Browser::open(screen, "about:blank") else { return };
    let classes = [("7B", 'B'), ("8C", 'C')];
    let _students = thread::scope(|scope| {
        scope.spawn(|| {
            (0..300).for_each(|it| drop(play(server.join(&format!("bot {it}")), true, 1)))
        });
        let server = &server;
        classes
            .map(|(class, initial)| scope.spawn(move || lesson(server, class, initial)))
            .map(|it| it.join().unwrap())
    });

    for (class, initial) in classes {
        board.go(&format!(
            "http://class.example:{}/board?class={class}",
            server.web_address().port()
        ));
        board.wait("$('#qr').naturalWidth && $('#playing').innerText === '29'");
        board.wait_for("#reached", "5 of 30");
        assert!(
            texts(&board, "li bdi").iter().all(|name| name.as_str().unwrap().ends_with(initial))
        );
        board.inspect(&format!("board-{class}"));

        // Five minutes pass for the three.
        let stalled = ["Bea", "Carl", "Dana"].map(|name| format!("{name} {initial}"));
        let earlier = "UPDATE members SET started = started - 300000, last_move = last_move - 300000 WHERE name IN (?, ?, ?)";
        assert_eq!(folder.database().execute(earlier, stalled.clone()), Ok(3));
        board.tap("#view");
        board.wait("$$('.stalled').filter((it) => /5.min/.test(it.innerText)).length === 3");
        assert_eq!(board.text("#count"), "30 joined, 29 here");
        let mut first = texts(&board, "tbody bdi")[..3].to_vec();
        first.sort_by_key(Value::to_string);
        assert_eq!(first, stalled);
        assert_eq!(texts(&board, "tbody tr:nth-last-child(-n + 5).reached").len(), 5);
        assert_eq!(board.eval("$('.away').previousElementSibling.innerText"), stalled[0]);
        board.inspect(&format!("board-{class}-everyone"));
    }
    board.tap("#sort option:last-child");
    board.wait_for("tbody tr", "Ada C");
    board.reload();
    board.wait_for("tbody tr:nth-child(2)", "Amir C");
}
