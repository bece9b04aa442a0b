//! The class board.

use super::driver::{Browser, PROJECTOR, SMALLEST};
use crate::support::{Client, Folder, Server, WEB, assert_has, free_address, output};

fn play(server: &Server, name: &str, well: bool, games: usize) -> Client {
    let mut student = server.join(name);
    student.finish_in("classic", well);
    for _ in 1..games {
        student.answer("y");
        student.finish_in("classic", well);
    }
    student
}

#[test]
fn the_board_follows_a_class_through_a_restart_and_makes_way_for_the_next() {
    let (folder, address) = (Folder::new(), free_address("127.0.5.4"));
    let start = || folder.server(&["--seed=1", &format!("--web-listen={address}")]);
    let mut server = start();
    let Some(board) = Browser::open(PROJECTOR, &format!("http://{address}/board")) else { return };
    board.wait_for("#empty", "Finish a game");
    assert!((5_000..=20_000).contains(&board.bytes_loaded()), "{}", board.bytes_loaded());
    assert_has(&board.text("#warning"), "No student can reach");

    let mut class = vec![play(&server, "<i>emma</i>", true, 10)];
    class.extend((0..69).map(|number| play(&server, &format!("student {number}"), false, 1)));
    board.wait_for("#reached", "1 of 70");
    assert_eq!([board.text("#playing"), board.text("li bdi")], ["70", "<I>Emma</I>"]);
    assert!((10..60).contains(&board.count("li")));
    let in_view = "$$('li').map((it) => it.getBoundingClientRect()).every((it) => it.right <= innerWidth && it.bottom <= innerHeight)";
    assert_eq!(board.eval(in_view), true);
    board.inspect("board-full");
    output(&mut folder.command(&["scores", "hide", "emma"]), b"");
    board.wait_for("#reached", "0 of 69");

    board.tap("option:last-child");
    board.wait_for("#reached", "0 of 0");
    board.tap("option:first-child");
    board.wait_for("#reached", "0 of 69");
    board.tap("#new");
    board.wait_for("#reached", "0 of 0");
    assert_eq!(board.text("#playing"), "0");

    server.stop();
    board.wait_for("#status", "Reconnecting");
    let server = start();
    let _next = play(&server, "next", false, 1);
    board.wait_for("#reached", "0 of 1");
    board.reload();
    board.wait_for("#best", "Next");
    assert_eq!((board.count("li"), folder.report().len()), (1, 71));
    board.tap("#all");
    board.wait_for("#reached", "0 of 70");
}

#[test]
fn the_board_shows_the_address_that_it_was_opened_at() {
    let folder = Folder::new();
    let server = folder.server(&[WEB]);
    let address = format!("class.example:{}", server.web_address().port());
    let _ada = play(&server, "ada", true, 1);
    let Some(board) = Browser::open(SMALLEST, &format!("http://{address}/board")) else { return };
    board.wait("$('#qr').naturalWidth && $('li')");
    assert_eq!([board.text("#address"), board.text("#warning")], [&address, ""]);
    assert_eq!(
        board.eval("new URL($('#qr').src).searchParams.get('address')"),
        format!("http://{address}/")
    );
    board.inspect("board-smallest");
}
