//! What a newcomer asks for is kept once, in the address, until it is done.

use serde_json::{Value, json};

use super::driver::{BACKSPACE, Browser, ENTER, PHONE, SMALLEST};
use super::site::Site;
use crate::support::{Folder, HUMAN_STARTS, Server, WEB, assert_has, output};

/// The names on a class's report, in order.
fn students(folder: &Folder, tag: &str) -> Vec<String> {
    let report = output(&mut folder.command(&["report", "--json", "--class", tag]), b"");
    let rows: Vec<Value> = serde_json::from_str(&report).unwrap();
    let mut names: Vec<_> =
        rows.iter().map(|row| row["name"].as_str().unwrap().to_owned()).collect();
    names.sort_unstable();
    names
}

#[test]
fn a_class_comes_by_link_or_by_hand_and_stays_for_the_next_player_unless_they_give_another() {
    let folder = Folder::new();
    let mut server = folder.server(&[WEB]);
    let site = server.site();
    let Some(page) = Browser::load(PHONE, &format!("{site}?class=7b&variant=rows")) else { return };
    page.wait_for("#welcome", "You are joining class 7B.");
    page.type_line("adda");
    assert_has(&page.text("#note"), "You are in class 7B.");
    assert_has(&page.text("#note"), "tag");
    page.enter("name", "123");
    assert_has(&page.text("#error"), "That is invalid: a name needs a letter.");
    assert_eq!(page.eval("$('#entry').value"), "123");
    assert!(!page.text("#log").contains("invalid"), "a screen reader would hear it twice");
    page.inspect("phone-rename");
    page.press("#close");
    page.enter("name", "ada");
    assert_eq!([page.text("#score .you bdi"), page.text("#dialog")], ["Ada", ""]);

    page.new_player();
    page.type_line("bob");
    assert_eq!((page.text("#class").as_str(), page.piles().len() > 2), ("Class 7B", true));
    page.reopen(&site);
    page.act("newPlayer");
    page.press("#confirm");
    page.type_line("cy");
    // The latest wish wins, whether it is typed or given to a dialog.
    page.new_player();
    page.type_line("/class 8c");
    page.type_line("di");
    assert_eq!(page.text("#class [translate=no]"), "8C");
    let code_of_di = page.code();
    page.new_player();
    page.enter("class", "9e");
    page.type_line("ed");
    page.enter("class", "9d");
    // In the same tab, the next lesson's link does not take Ed along.
    page.go(&format!("{site}?class=6a"));
    page.wait_at("choose");
    page.act("newPlayer");
    page.press("#confirm");
    page.type_line("flo");
    page.go(&format!("{site}?class=6a&practice=rows+1+2"));
    page.wait_for("#playing", "Practice");
    page.act("menu");
    page.inspect("phone-menu");
    page.press("#close");
    // Nor does the machine's class take Di, who comes back by her code.
    page.new_player();
    page.enter("resume", &code_of_di);
    assert_eq!([page.text("#score .you bdi"), page.text("#class")], ["Di", "Class 8C"]);
    // An empty tag gets the next player out of the machine's class.
    page.new_player();
    page.enter("class", BACKSPACE);
    page.type_line("gus");
    assert_eq!(page.text("#class"), "");

    server.stop();
    let classes =
        [("7b", &["Ada", "Bob", "Cy"][..]), ("8c", &["Di"]), ("9d", &["Ed"]), ("6a", &["Flo"])];
    for (tag, names) in classes {
        assert_eq!(students(&folder, tag), names);
    }
}

#[test]
fn the_first_screen_takes_a_tag_and_another_classs_link_asks_who_is_playing() {
    let folder = Folder::new();
    let mut server = folder.server(&[WEB, HUMAN_STARTS]);
    let mut classmate = server.join("sam");
    classmate.answer("/class tue");
    let Some(page) = Browser::visit(SMALLEST, server.web_address()) else { return };
    page.inspect("smallest-name");
    page.press("#tag");
    page.keys(&format!("Year 7{ENTER}"));
    page.wait_for("#error", "letters, digits");
    page.inspect("smallest-bad-tag");
    page.keys(&format!("mon{ENTER}"));
    page.wait_for("#welcome", "You are joining class MON.");
    page.type_line("rae");
    page.tap_a_move("classic");
    let first_code = page.code();

    page.reopen(&format!("{}?class=tue", server.site()));
    page.wait_for("#continue", "Continue as Rae");
    assert_has(&page.text("#welcome"), "Rae would leave class MON.");
    page.inspect("smallest-other-class");
    page.press("#continue");
    assert_eq!([page.text("#score .you bdi"), page.text("#class")], ["Rae", "Class TUE"]);
    assert_has(&page.text("#note"), "1 other");
    assert_eq!(page.code(), first_code);

    // The link of her own class continues her visit.
    page.reopen(&format!("{}?class=Tue", server.site()));
    page.wait_for("#continue", "Continue as Rae");
    drop(classmate);
    server.stop();
    assert!(students(&folder, "mon").is_empty(), "so soon after joining, her marks come along");
    assert_eq!(students(&folder, "tue"), ["Rae", "Sam"]);
}

#[test]
fn wishes_outlive_a_reload_a_restart_the_time_for_a_name_and_a_copy_of_the_address() {
    let site = Site::at("127.0.5.6");
    let mut server = site.start(&[]);
    let mut host = server.join("emma");
    let code = host.invite("misere 6 take 2");
    let Some(page) = Browser::visit(SMALLEST, site.address) else { return };
    page.type_line("/class 7b");
    page.type_line("/practice 9 take 4");
    assert_has(&page.text("#welcome"), "A position to practise");
    assert_has(&page.text("#goal"), "9");
    page.type_line(&code);
    let shows_the_wishes = || {
        page.ready();
        let welcome = page.text("#table");
        for part in ["Emma has invited you", "loses", "class 7B"] {
            assert_has(&welcome, part);
        }
        assert_eq!(page.query(), format!("?class=7B&join={code}"));
    };
    shows_the_wishes();
    page.inspect("smallest-invited");
    page.reload();
    shows_the_wishes();

    // A QR scanner's own browser passes on the address, and nothing else.
    let copied = page.eval("location.href");
    page.eval("localStorage.clear()");
    page.reopen(copied.as_str().unwrap());
    shows_the_wishes();

    site.restart(&mut server, &["--name-timeout=1s"]);
    page.wait_for("#log", "time for giving a name");
    shows_the_wishes();
    site.restart(&mut server, &[]);
    page.type_line("bob");
    assert_eq!([page.text("#score .rival bdi"), page.text("#class")], ["Emma", "Class 7B"]);
    assert_eq!((page.query().as_str(), page.piles()), ("", vec![6]));
    assert_eq!(server.event("joined")["name"], "Bob");
}

#[test]
fn a_link_acts_once_is_only_text_and_costs_no_game() {
    let mut server = Server::start(&[WEB, HUMAN_STARTS]);
    let site = server.site();
    let link = format!("{site}?variant=rows&opponent=perfect&practice=classic+7+take+2");
    let Some(page) = Browser::load(PHONE, &link) else { return };
    page.ready();
    page.reload();
    page.type_line("ada");
    assert_eq!((page.piles(), page.eval("location.href")), (vec![7], json!(site)));
    page.press("#takes [data-answer='1']");
    let piles = page.piles();
    page.reload();
    page.ready();
    assert_eq!(page.piles(), piles);
    page.tool("back");
    assert_eq!(page.text("#playing"), "Rows against perfect");
    page.tap_a_move("rows");
    let own_game = page.text("#game");

    page.reopen(&format!("{site}?variant=misere&opponent=clever"));
    page.press("#continue");
    assert_eq!(page.text("#playing"), "Rows against perfect");
    assert_has(&page.text("#note"), "Your next game is misere.");
    // These would end the line, erase it, and end the session.
    for query in [
        "variant=rows%0A/resign",
        "practice=%15/resign",
        "class=a%0D/quit%03",
        "join=<b>x",
        "resign=1",
    ] {
        page.go(&format!("{site}?{query}"));
        assert_eq!((page.ready().as_str(), page.text("#game")), ("take", own_game.clone()));
        assert_eq!(page.text("#note").contains("This link"), query != "resign=1");
        assert_eq!((page.count("#log b, #note b"), page.query().as_str()), (0, ""));
    }

    // Misère is picked, but a position is classic unless its link says otherwise.
    for (query, fate) in [
        ("practice=23+take+4", "wins"),
        ("practice=23+take+4+mis%C3%A8re", "loses"),
        ("practice=23+take+4&variant=misere", "loses"),
    ] {
        page.go(&format!("{site}?{query}"));
        page.ready();
        assert_eq!(page.text("#goal"), format!("Take 1 to 4. The last stone {fate}."));
    }
    server.stop();
    assert!(server.logged("won").is_empty());
}

#[test]
fn a_duel_that_was_left_open_is_returned_to_by_its_own_link_and_left_for_a_new_one() {
    let server = Server::start(&[WEB]);
    let link = |code: &str| format!("{}?join={code}", server.site());
    let (mut emma, mut bob) = (server.join("emma"), server.join("bob"));
    let (first, second) = (emma.invite("7"), bob.invite("9"));
    let Some(page) = Browser::load(PHONE, &link(&first)) else { return };
    page.type_line("ada");

    page.reopen(&link(&first));
    assert_eq!((page.ready().as_str(), page.text("#note").as_str()), ("choose", ""));
    page.press("#continue");
    assert_eq!(
        [page.text("#score .rival bdi"), page.text("#note"), page.query()],
        ["Emma", "", ""]
    );

    page.reopen(&link(&second));
    page.wait_for("#welcome", "Bob has invited you");
    page.press("#continue");
    page.wait_for("#dialog", "You are still in a duel with Emma.");
    page.inspect("phone-leave-and-join");
    page.press("#close");
    assert_eq!(
        [page.text("#score .rival bdi"), page.text("#note"), page.query()],
        ["Emma", "", ""]
    );
    page.go(&link(&second));
    page.press("#confirm");
    assert_eq!([page.text("#score .rival bdi"), page.query()], ["Bob", ""]);
    emma.until_told("Ada has left the duel.");

    // A newcomer hears that a link has been used before giving a name.
    page.eval("localStorage.clear()");
    page.reopen(&link(&second));
    page.wait_for("#note", "This link has been used");
    assert_eq!(
        [page.ready(), page.text("#challenge"), page.query()],
        ["name", "Can you beat Nimatron?", ""]
    );
    page.inspect("phone-used-link");
}
