//! What the page has said stays where it can be read.

use serde_json::json;

use super::driver::{Browser, LOWEST, PHONE, SMALLEST, Screen};
use crate::support::{Folder, HUMAN_STARTS, Server, WEB, assert_has};

const AT_THE_END: &str =
    "$('#log').scrollHeight - $('#log').scrollTop - $('#log').clientHeight < 2";

#[test]
fn a_hint_lasts_its_turn_the_transcript_stays_put_and_a_refusal_is_announced_once() {
    let folder = Folder::new();
    let server = folder.server(&[WEB, HUMAN_STARTS]);
    let Some(page) = Browser::join(SMALLEST, server.web_address(), "ada") else { return };
    page.tap_a_move("classic");
    page.tool("hint");
    let hint = page.text("#note");
    assert_has(&hint, "Hint: ");
    assert_eq!(page.eval("$('#note').getBoundingClientRect().bottom <= innerHeight"), true);
    page.menu("rules");
    page.press("#close");
    page.type_line("nonsense");
    assert_has(&page.text("#note"), &hint);
    assert_has(&page.text("#note"), "That is invalid");
    let announcers = "$$('[aria-live], [role=log], [role=alert], [role=status]')
        .filter((it) => it.innerText.includes('That is invalid')).map((it) => it.id)";
    assert_eq!(page.eval(announcers), json!(["log"]));

    page.wait(AT_THE_END);
    page.eval("$('#log').scrollTop = 40");
    page.press("#takes button");
    assert_eq!((page.text("#note").as_str(), page.eval("$('#log').scrollTop")), ("", json!(40)));
    page.eval("$('#log').scrollTop = 1e6");
    page.press("#takes button");
    page.wait(AT_THE_END);

    // The best ten are those of the game on the table, and not of the next one.
    page.type_line("/variant rows");
    page.type_line("/opponent perfect");
    page.menu("top");
    assert_eq!(
        page.eval("[$('#variant').value, $('#opponent').value]"),
        json!(["classic", "random"])
    );
}

#[test]
fn a_hint_that_would_run_off_the_screen_opens_as_a_sheet() {
    let server = Server::start(&[WEB]);
    let Some(page) = Browser::join(SMALLEST, server.web_address(), "ada") else { return };
    page.type_line("/practice 23 take 4");
    page.tool("hint");
    assert_eq!(page.text("#dialog"), "");
    page.tool("hint");
    assert_has(&page.text("#dialog"), "leaves me 20");
    page.inspect("smallest-reason");
    page.press("#close");
    assert_eq!(page.text("#note"), "Hint: take 3.");

    page.resize(PHONE);
    page.tool("hint");
    assert_eq!(page.text("#dialog"), "");
    assert_has(&page.text("#note"), "leaves me 20");
}

#[test]
fn the_first_hint_is_in_view_and_leaves_its_button_free() {
    let server = Server::start(&[WEB]);
    let Some(page) = Browser::join(SMALLEST, server.web_address(), "ada") else { return };
    for screen in [SMALLEST, LOWEST] {
        page.resize(screen);
        page.type_line("/practice 20 take 9");
        page.tool("hint");
        assert_has(&page.text("#note"), "Ask for another hint");
        assert!(page.is_in_view("#note p") && page.is_in_view("[data-tool=hint]"));
    }
}

#[test]
fn a_refused_names_reason_is_above_the_keyboard() {
    let server = Server::start(&[WEB]);
    let Some(page) = Browser::visit(SMALLEST, server.web_address()) else { return };
    // A keyboard takes the screen's lower half, and the browser shows the field just above it.
    page.resize(Screen { height: 300, ..SMALLEST });
    page.eval("$('#line').scrollIntoView({block: 'end'})");
    page.type_line("123");
    assert_has(&page.text("#note"), "a name needs a letter");
    assert!(page.is_in_view("#note p") && page.is_in_view("#line"));
    assert!(page.place_of("#note")[1] < page.place_of("#line")[1]);
}

#[test]
fn a_tag_is_not_taken_for_a_name_and_an_empty_class_is_noticed() {
    let server = Server::start(&[WEB]);
    let mut sam = server.join("sam");
    sam.answer("/class 7b");
    let Some(page) = Browser::visit(LOWEST, server.web_address()) else { return };
    page.type_line("7b");
    assert_eq!(page.ready(), "name");
    assert_has(&page.text("#note"), "Enter the tag with the button");

    page.go(&format!("{}?class=7c", server.site()));
    page.type_line("7c");
    assert_has(&page.text("#note"), "You are joining class 7C, so type only your name.");
    page.type_line("ada");
    assert_has(&page.text("#note"), "Nobody else");
    assert!(page.is_in_view("#note p"));
}

#[test]
fn the_operators_welcome_is_on_the_first_screen_as_text() {
    let welcome = "Run by <b>the maths club</b>.\nAsk in room 4.";
    let server = Server::start(&[WEB, &format!("--welcome={welcome}")]);
    let Some(page) = Browser::visit(SMALLEST, server.web_address()) else { return };
    assert_eq!(page.text("#from-operator"), welcome);
    assert!(page.is_in_view("#from-operator") && page.is_in_view("#line"));
    page.inspect("smallest-operator");
    page.type_line("ada");
    assert_eq!(page.text("#from-operator"), "");
    page.reopen(&server.site());
    page.wait_for("#from-operator", "room 4");
}

#[test]
fn a_banner_in_the_operators_welcome_keeps_its_shape_on_a_narrow_screen() {
    let banner = ["  i  i", "WWWWWW"].map(|piece| piece.repeat(10)).join("\n");
    let server = Server::start(&[WEB, &format!("--welcome={banner}")]);
    let Some(page) = Browser::visit(SMALLEST, server.web_address()) else { return };
    assert_eq!(page.text("#from-operator"), banner);
    let line_widths = "(() => {
        const range = new Range();
        range.selectNodeContents($('#from-operator'));
        return [...range.getClientRects()].map((it) => Math.round(it.width)).filter(Boolean);
    })()";
    let [first, second]: [u32; 2] = serde_json::from_value(page.eval(line_widths)).unwrap();
    assert_eq!(first, second);
    page.inspect("smallest-banner");
}

#[test]
fn the_welcome_back_does_not_give_the_rules_of_another_game() {
    let server = Server::start(&[WEB]);
    let link = format!("{}?variant=misere", server.site());
    let Some(page) = Browser::load(PHONE, &link) else { return };
    page.type_line("ada");
    page.reopen(&server.site());
    assert_eq!((page.ready().as_str(), page.text("#caption").trim()), ("choose", ""));
    page.press("#continue");
    assert_has(&page.text("#caption"), "The last stone loses.");
}

#[test]
fn the_end_of_a_duel_stays_on_the_table_until_the_player_moves_on() {
    let server = Server::start(&[WEB]);
    let mut bob = server.join("bob");
    let code = bob.invite("2");
    let Some(page) = Browser::join(PHONE, server.web_address(), "ada") else { return };
    let own_game = page.text("#table");
    page.enter("join", &code);
    bob.until_told("How many stones");
    bob.answer("2");
    page.wait_at("again");
    bob.answer("y");
    page.wait_for("#ask", "Bob said yes.");
    page.inspect("phone-rival-said-yes");

    // Bob leaves while the tab is closed.
    page.reopen("about:blank");
    bob.send("/back\n");
    bob.until_told("Back to your game.");
    page.go(&server.site());
    page.press("#continue");
    let shows_the_end = || {
        assert_eq!(page.ready(), "parted");
        let shown = ["#result", "#parting", "#score .rival b"].map(|it| page.text(it));
        assert_eq!(shown, ["Bob wins", "Bob has left the duel", "1"]);
    };
    shows_the_end();
    page.inspect("phone-parted");
    page.reload();
    shows_the_end();
    page.tool("back");
    assert_eq!(page.text("#table"), own_game);
    page.reload();
    page.ready();
    assert_eq!(page.text("#table"), own_game);
}

#[test]
fn only_an_invitation_that_no_friend_can_open_has_a_warning() {
    let server = Server::start(&[WEB]);
    let Some(page) = Browser::load(PHONE, "about:blank") else { return };
    for (host, warns) in [("localhost", true), ("class.example", false)] {
        page.go(&format!("http://{host}:{}/", server.web_address().port()));
        page.type_line("ada");
        page.tool("invite");
        assert_has(&page.text("#invitation"), "Your friend scans this");
        assert_eq!(page.text("#invitation").contains("No friend can open this link"), warns);
    }
}

#[test]
fn the_transcript_follows_a_reader_who_has_only_just_scrolled_to_its_end() {
    let server = Server::start(&[WEB]);
    let Some(page) = Browser::join(SMALLEST, server.web_address(), "ada") else { return };
    page.type_line("/practice 50");
    page.eval("new Promise((done) => { $('#log').addEventListener('scroll', done); $('#log').scrollTop = 40; })");
    // Both happen in one frame, so the move comes before the `scroll` event.
    page.eval("($('#log').scrollTop = 1e6, $('#takes button').click())");
    page.wait_for("#news", "You took 1");
    page.wait(AT_THE_END);
}

#[test]
fn the_rules_on_a_links_first_screen_are_those_of_the_link() {
    let server = Server::start(&[WEB]);
    let join = format!("join={}", server.join("bob").invite("rows 3 4"));
    let Some(page) = Browser::load(PHONE, "about:blank") else { return };
    for (query, rules) in [("practice=misere+23+take+4", "take 1 to 4 stones"), (&join, "A 3, B 4")]
    {
        page.go(&format!("{}?{query}", server.site()));
        page.tool("rules");
        assert_has(&page.text("#dialog"), rules);
    }
}

#[test]
fn the_transcript_is_bounded_for_a_reader_who_stays_scrolled_up() {
    let server = Server::start(&[WEB]);
    let Some(page) = Browser::join(SMALLEST, server.web_address(), "ada") else { return };
    page.eval("new Promise((done) => { $('#log').addEventListener('scroll', done); $('#log').scrollTop = 40; })");
    let type_lines = "[...Array(160).fill('/score'), '/name eve']
        .forEach((line) => ($('#line').value = line, $('#typing').requestSubmit()))";
    page.eval(type_lines);
    page.wait_for("#score", "Eve");
    assert_eq!((page.count("#log > *"), page.eval(AT_THE_END)), (300, json!(false)));
}
