//! The class board.

use std::collections::HashSet;
use std::thread;

use serde_json::{Value, json};

use super::driver::{Browser, DESKTOP, ENTER, PROJECTOR, SMALLEST, Screen};
use crate::support::{
    Client, Folder, Server, WEB, assert_has, entries, free_address, numbers, output, top,
};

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

pub fn texts(board: &Browser, selector: &str) -> Vec<Value> {
    let texts = board.eval(&format!("$$({}).map((it) => it.innerText)", json!(selector)));
    serde_json::from_value(texts).unwrap()
}

/// Gives the teacher's key, once *Everyone* asks for it.
pub fn unlock(board: &Browser, folder: &Folder) {
    board.wait_for("#unlock", "nimatron key");
    board.tap("#key");
    board.keys(&format!("{}{ENTER}", folder.key()));
    board.wait_for("#lock", "Lock");
}

#[test]
fn the_board_shows_the_last_hour_then_a_new_class_through_a_restart() {
    let (folder, address) = (Folder::new(), free_address("127.0.5.4"));
    let start = || folder.server(&["--seed=1", &format!("--web-listen={address}")]);
    let mut server = start();
    let Some(board) = Browser::open(PROJECTOR, &format!("http://{address}/board")) else { return };
    board.wait_for("#empty", "Finish a game");
    assert!((5_000..=100_000).contains(&board.bytes_loaded()), "{}", board.bytes_loaded());
    assert_has(&board.text("#warning"), "No student can reach");
    assert_has(&board.text("#classless"), "This board is no class's");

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
    board.keys(&format!("7b{ENTER}"));
    board.wait_for("#problem", "7B is having a lesson now, with 1 student.");
    board.inspect("board-naming");
    assert_eq!(board.text("#open"), "Open it anyway");
    board.tap("#open");
    board.wait_for("#best", "Early");
    assert_eq!(board.eval("location.search"), "?class=7B&variant=classic");
    assert_eq!([board.text("#playing"), board.text("#tag")], ["1", "7B"]);
    assert_eq!(board.text("#terminal"), "On a terminal, type /class 7B");

    server.stop();
    board.wait_for("#status", "Reconnecting");
    let server = start();
    let _next = play(join(&server, "7B", "next"), false, 1);
    board.wait_for("#reached", "0 of 2");
    let yesterday = "UPDATE own_figures SET last_played = last_played - 86400000";
    folder.database().execute_batch(yesterday).unwrap();
    board.go(&format!("http://{address}/board"));
    board.wait_for("#empty", "Finish a game");
    board.go(&format!("http://{address}/board?class=7b"));
    board.wait_for("#reached", "0 of 2");
    board.go(&format!("http://{address}/board?class=7_b"));
    board.wait_for("#status", "bad class tag");
    assert_eq!(board.eval("$('#qr').getClientRects().length"), 0);
}

#[test]
fn new_class_suggests_a_harmless_tag_and_gives_the_rule_for_a_bad_one() {
    let folder = Folder::new();
    let server = folder.server(&[WEB]);
    let _ada = play(join(&server, "maths-7a-7b-7c", "ada"), true, 1);
    let address = format!("http://{}/board", server.web_address());
    let Some(board) = Browser::open(SMALLEST, &address) else { return };
    board.wait("$('#qr').naturalWidth");
    let suggest = "Array.from({length: 500}, () => ($('#new').click(), $('#new').click(), $('#entry').value))";
    let tags: Vec<String> = serde_json::from_value(board.eval(suggest)).unwrap();
    for tag in &tags {
        let form = tag.replace(char::is_alphabetic, "L").replace(char::is_numeric, "9");
        // With a digit before a letter twice, it would be taken for an invitation.
        assert!(
            form.len() == 5 && !form.contains("LLL") && form.matches("9L").count() < 2,
            "{tag}"
        );
    }
    assert!(HashSet::<_>::from_iter(&tags).len() > 450);

    let retype = |text: &str| {
        board.eval("($('#entry').focus(), $('#entry').select())");
        board.keys(text);
    };
    board.tap("#new");
    for bad in ["Year 7", "7_b", &"x".repeat(21)] {
        retype(bad);
        assert_has(&board.text("#problem"), "up to 20 letters, digits and hyphens, with no spaces");
    }
    board.inspect("board-bad-tag");
    retype(&format!("K7M2Q-9XD4T{ENTER}"));
    board.wait_for("#problem", "That cannot be a tag.");
    // Going on past the warning for one tag does not skip it for the next.
    for _ in 0..2 {
        retype(&format!("maths-7a-7b-7c{ENTER}"));
        board.wait_for("#problem", "MATHS-7A-7B-7C is having a lesson now");
    }
    board.keys(ENTER);
    board.wait_for("#tag", "MATHS-7A-7B-7C");
    board.wait_for("#best", "Ada");

    board.tap("#new");
    retype(&format!("year-7{ENTER}"));
    board.wait_for("#tag", "YEAR-7");
}

#[test]
fn a_board_keeps_what_it_had_while_the_server_cannot_read_the_class() {
    let folder = Folder::new();
    let address = free_address("127.0.5.28");
    let start = || folder.server(&[&format!("--web-listen={address}")]);
    let mut server = start();
    drop(play(join(&server, "7b", "ada"), true, 1));
    let Some(board) = Browser::open(PROJECTOR, &format!("http://{address}/board?class=7b")) else {
        return;
    };
    board.wait_for("#best", "Ada");

    // A server that starts on a locked file has never read the class.
    server.stop();
    let lock = folder.database();
    lock.execute_batch("BEGIN EXCLUSIVE").unwrap();
    let _server = start();
    board.wait_for("#status", "The board is behind: the latest games may be missing.");
    assert_eq!([board.text("li bdi"), board.text("#reached")], ["Ada", "0 of 1"]);
    board.tap("#new");
    board.keys(&format!("7b{ENTER}"));
    board.wait_for("#problem", "cannot tell whether 7B has been used");

    // A board that has nothing yet claims nothing, and still shows how to join.
    board.reload();
    board.wait("$('#qr').naturalWidth");
    assert_eq!([board.text("#reached"), board.text("#empty")], ["?", "Waiting for the figures…"]);
    drop(lock);
    board.wait_for("#best", "Ada");
    board.wait("!$('#status').innerText");
}

#[test]
fn rows_keep_their_place_and_their_selection_while_they_are_read() {
    let folder = Folder::new();
    let server = folder.server(&[WEB]);
    let mut students = ["ada", "bob", "cy"].map(|name| join(&server, "7b", name));
    top(&mut server.visit(), "/top");
    let Some(board) = Browser::open(DESKTOP, "about:blank") else { return };
    board.prepare("window.skipped = 0; performance.now = ((now) => () => now() + skipped)(performance.now.bind(performance))");
    board.go(&format!("http://{}/board?class=7b&view=everyone", server.web_address()));
    unlock(&board, &folder);
    board.wait_for("#count", "3 joined");
    let order = || texts(&board, "tbody bdi");
    // Lets a minute pass on the page's clock, and waits until it has drawn a further hint of Cy's.
    let [ada, bob, cy] = &mut students;
    let mut hints = 0;
    let mut a_minute_later = || {
        board.eval("skipped += 60000");
        hints += 1;
        cy.answer(&format!("/practice {}", 50 - 4 * hints));
        cy.answer("/hint");
        let row = "$$('tbody tr').find((it) => it.innerText.startsWith('Cy'))";
        board.wait(&format!("{row}.cells[7].innerText === '{hints}'"));
    };
    assert_eq!(order(), ["Ada", "Bob", "Cy"]);

    board.eval("getSelection().selectAllChildren($('tbody bdi'))");
    ada.answer("/practice 7");
    ada.answer("3");
    a_minute_later();
    board.wait("$('.due') && $('tbody tr').innerText.includes('1 of 1')");
    assert_eq!(order(), ["Ada", "Bob", "Cy"]);
    assert_eq!(board.eval("String(getSelection())"), "Ada");

    board.tap("tbody td");
    assert_eq!(board.eval("getSelection().isCollapsed"), true);
    a_minute_later();
    assert_eq!(order(), ["Ada", "Bob", "Cy"], "the pointer rests on a row");

    board.tap("h1");
    a_minute_later();
    assert_eq!(order(), ["Cy", "Bob", "Ada"]);

    board.tap("tbody td");
    bob.answer("/quit");
    board.wait("$('.away') && $('.due')");
    board.tap("#resort");
    board.wait_for("tbody tr:last-child", "Bob");
}

#[test]
fn a_long_list_is_laid_out_once_and_only_where_it_is_seen() {
    let folder = Folder::new();
    let server = folder.server(&[WEB, "--max-lines-per-second=0"]);
    (0..250).for_each(|number| drop(join(&server, "7b", &format!("student {number}"))));
    top(&mut server.visit(), "/top");
    let address = format!("http://{}/board?class=7b&view=everyone", server.web_address());
    let Some(board) = Browser::open(DESKTOP, &address) else { return };
    // Each such call makes the browser lay out whatever has been written since the last.
    board.eval(
        "(window.asked = 0, window.getSelection = () => (asked++, document.getSelection()), null)",
    );
    unlock(&board, &folder);
    board.wait("$$('tbody tr').length === 250");
    assert!(board.eval("asked").as_u64().unwrap() < 250);

    let last_is_laid_out =
        "$('tbody tr:last-child td').checkVisibility({contentVisibilityAuto: true})";
    assert_eq!(board.eval(last_is_laid_out), false);
    board.eval("$('tbody tr:last-child').scrollIntoView()");
    board.wait(last_is_laid_out);
    let edges = |cells| {
        board.eval(&format!(
            "$$('{cells}').map((it) => Math.round(it.getBoundingClientRect().right))"
        ))
    };
    assert_eq!(edges("thead [scope=col]"), edges("tbody tr:last-child > :not(.edit)"));
    board.photograph("board-long");
}

#[test]
fn the_qr_code_has_the_class_and_the_picks_but_no_login() {
    let folder = Folder::new();
    let server = folder.server(&[WEB]);
    let address = format!("class.example:{}", server.web_address().port());
    let _players =
        [("7b", "ada"), ("", "walter")].map(|(tag, name)| play(join(&server, tag, name), true, 1));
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
    board.inspect("board-smallest-key");
    unlock(&board, &folder);
    board.wait_for("#students", "Ada");
    board.inspect("board-smallest-everyone");

    board.go(&format!("http://{address}/board?class={}", "級".repeat(20)));
    board.wait("$('#qr').naturalWidth");
    board.inspect("board-longest-tag");
}

pub const NAMES: &str = "ada ben chloé dev emma farid greta hassan ingrid josé kai leo mateo noah olga \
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
    let folder = Folder::holding(&entries(&format!(
        "{} SELECT n, NULL, 'Bot', 'classic', unixepoch() * 1000, 99, 99 FROM numbers",
        numbers(10_500)
    )));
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
        let earlier = "UPDATE entries SET started = started - 300000, last_move = last_move - 300000 WHERE name IN (?, ?, ?)";
        assert_eq!(folder.database().execute(earlier, stalled.clone()), Ok(3));
        board.tap("#view");
        unlock(&board, &folder);
        board.wait("$$('#students tr').filter((it) => /5.min/.test(it.innerText)).length === 3");
        board.tap("#resort");
        board.wait("!$('.due')");
        assert_eq!(board.text("#count"), "30 joined, 29 here");
        // Carl has never moved, Dana has paused, and Bea has gone.
        let order = texts(&board, "tbody bdi");
        assert_eq!(order[..2], stalled[1..]);
        assert_eq!(texts(&board, ".stalled bdi")[..2], stalled[1..]);
        assert_eq!(order[29], stalled[0]);
        assert_eq!(board.text("tbody tr:last-child .away"), "away");
        assert_eq!(board.count("tbody tr:nth-last-child(-n + 6).reached"), 5);
        board.inspect(&format!("board-{class}-everyone"));
    }
    board.tap("#sort option:last-child");
    board.wait_for("tbody tr", "Ada C");
    board.reload();
    unlock(&board, &folder);
    board.wait_for("tbody tr:nth-child(2)", "Amir C");
}
