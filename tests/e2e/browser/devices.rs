//! A device that changes hands, or wakes, harms nobody.

use super::driver::{Browser, PHONE, SMALLEST};
use super::relay::Relay;
use super::site::Site;
use crate::support::{Folder, HUMAN_STARTS, Server, WEB, assert_has};

fn start_as_new_player(page: &Browser) {
    page.act("newPlayer");
    page.press("#confirm");
    page.wait_at("name");
}

#[test]
fn new_player_on_a_reopened_tab_ends_the_duel_unless_it_has_moved_to_another_device() {
    let server = Server::start(&[WEB]);
    let mut bob = server.join("bob");
    let Some(page) = Browser::join(PHONE, server.web_address(), "ann") else { return };
    page.enter("join", &bob.invite("20"));
    let code_of_ann = page.code();
    page.reopen(&server.site());
    bob.until_told("Ann is away");
    page.act("newPlayer");
    assert_has(&page.text("#dialog"), "this ends your duel");
    page.press("#confirm");
    bob.until_told("Ann has left the duel.");
    assert_has(&server.resume(&code_of_ann).1, "Welcome back, Ann.");

    page.type_line("cy");
    page.enter("join", &bob.invite("20 second"));
    let (mut cy, _) = server.resume(&page.code());
    page.reopen(&server.site());
    start_as_new_player(&page);
    cy.answer("1");
    bob.until_told("Cy takes 1 stone, leaving 19.");
}

#[test]
fn a_code_from_another_device_ends_the_duel_of_the_player_who_is_forgotten() {
    let server = Server::start(&[WEB]);
    let (mut bob, cy) = (server.join("bob"), server.join("cy"));
    let Some(page) = Browser::join(PHONE, server.web_address(), "ann") else { return };
    page.enter("join", &bob.invite("20"));
    page.enter("resume", &cy.code);
    assert_eq!(page.text("#score .you bdi"), "Cy");
    bob.until_told("Ann has left the duel.");
}

#[test]
fn a_tab_that_was_left_behind_ends_the_duel_of_the_tab_that_was_closed() {
    let server = Server::start(&[WEB]);
    let cy = server.join("cy");
    let Some(page) = Browser::visit(PHONE, server.web_address()) else { return };
    for has_a_code in [false, true] {
        let mut bob = server.join("bob");
        page.type_line("ann");
        page.in_another_tab(|| {
            page.go(&format!("{}?join={}", server.site(), bob.invite("20")));
            page.press("#continue");
            page.wait_for("#score .rival", "Bob");
        });
        bob.until_told("Ann is away");
        page.wait_at("paused");
        if has_a_code {
            page.reload();
            page.wait_at("choose");
            page.enter("resume", &cy.code);
        } else {
            page.press("#table [data-do=newPlayer]");
            assert_has(&page.text("#dialog"), "this ends your duel");
            page.press("#confirm");
        }
        bob.until_told("Ann has left the duel.");
    }
}

#[test]
fn a_name_on_an_idle_first_screen_ends_the_duel_of_a_tab_that_was_closed_and_of_no_other() {
    let server = Server::start(&[WEB]);
    let mut bob = server.join("bob");
    let Some(page) = Browser::visit(PHONE, server.web_address()) else { return };
    page.in_another_tab(|| {
        page.go(&format!("{}?join={}", server.site(), bob.invite("20")));
        page.type_line("ann");
    });
    bob.until_told("Ann is away");
    page.type_line("cy");
    bob.until_told("Ann has left the duel.");

    // Two people share the computer, each with a tab.
    page.enter("join", &bob.invite("20 second"));
    page.in_another_tab(|| {
        // This tab starts as one that was opened before Cy came.
        page.prepare(
            "Storage.prototype.getItem = ((real) => function (key) {
            return document.body?.dataset.stage === 'start' ? null : real.call(this, key);
        })(Storage.prototype.getItem)",
        );
        page.go(&server.site());
        page.type_line("di");
    });
    page.press("#takes [data-answer='1']");
    bob.until_told("Cy takes 1 stone, leaving 19.");
}

#[test]
fn a_new_player_who_came_by_the_last_players_invitation_can_accept_it() {
    let server = Server::start(&[WEB]);
    let Some(page) = Browser::join(PHONE, server.web_address(), "ann") else { return };
    page.tool("invite");
    page.reopen(&format!("{}?join={}", server.site(), page.text("#invitation .code")));
    start_as_new_player(&page);
    page.type_line("bob");
    assert_eq!(page.text("#score .rival bdi"), "Ann");
}

#[test]
fn an_idle_host_is_told_that_the_friend_may_have_joined_and_new_player_ends_that_duel() {
    let site = Site::at("127.0.5.24");
    let mut server = site.start(&[]);
    let Some(page) = Browser::join(SMALLEST, site.address, "ann") else { return };
    page.tool("invite");
    let code = page.text("#invitation .code");
    site.restart(&mut server, &["--idle-timeout=1s"]);
    page.wait_at("paused");
    assert_eq!(page.count("#invitation img, #link"), 0);
    assert_has(&page.text("#invitation"), "Your friend may have joined");
    assert!(!page.text("#ask").contains("kept you waiting"));
    page.inspect("smallest-idle-host");

    site.restart(&mut server, &[]);
    let mut bob = server.join("bob");
    assert_has(&bob.answer(&code), "Duel with Ann.");
    start_as_new_player(&page);
    bob.until_told("Ann has left the duel.");
}

#[test]
fn a_phone_that_wakes_leaves_the_game_on_the_computer_until_a_tap() {
    let server = Server::start(&[WEB, HUMAN_STARTS]);
    let relay = Relay::to(server.web_address());
    let Some(phone) = Browser::join(SMALLEST, relay.address, "ada") else { return };
    let code = phone.code();
    relay.go_dead();
    let (mut computer, _) = server.resume(&code);
    phone.eval(
        "(document.dispatchEvent(new Event('visibilitychange', {bubbles: true})), clock.skip())",
    );
    for _ in 0..2 {
        phone.wait_for("#note", "on another device");
        assert_eq!([phone.ready(), phone.text("#continue")], ["choose", "Continue as Ada"]);
        phone.reload();
    }
    assert_has(&computer.answer("13"), "Ada puts 13");

    phone.press("#continue");
    assert_eq!(phone.piles(), [computer.stones().unwrap()]);
    assert_has(&computer.until_closed(), "resumed on another connection");
    phone.reload();
    assert_eq!(phone.ready(), "take");
}

#[test]
fn after_a_break_of_three_hours_the_page_asks_who_is_playing() {
    let folder = Folder::new();
    let mut server = folder.server(&[WEB, HUMAN_STARTS]);
    let Some(page) = Browser::load(PHONE, &format!("{}?class=7b", server.site())) else { return };
    page.type_line("ada");
    let asks_who_is_playing = || {
        page.wait_at("choose");
        assert_eq!(page.text("#ask"), "Welcome back! Who is playing?");
        page.press("#continue");
        assert_eq!(page.text("#score .you bdi"), "Ada");
    };

    // Shorter breaks do not add up, as long as the player does something in between.
    for _ in 0..2 {
        page.eval("clock.sleep(170)");
        page.reload();
        page.tap_a_move("classic");
    }
    let piles = page.piles();

    // Coming back by itself is not the player's doing, so this tab is left open for 3 hours.
    page.eval("clock.sleep(170)");
    page.reload();
    page.ready();
    page.eval("clock.sleep(10)");
    asks_who_is_playing();

    // A laptop wakes, and a tap or a reload comes before any timer.
    for first_thing in ["$('#takes button').click()", "location.reload()"] {
        page.eval(&format!("(clock.sleep(180), {first_thing})"));
        asks_who_is_playing();
    }
    page.type_line("/quit");
    page.eval("(clock.sleep(180), $('#again').click())");
    asks_who_is_playing();
    assert_eq!(page.piles(), piles);

    page.eval("clock.sleep(24 * 60)");
    page.wait_at("choose");
    start_as_new_player(&page);
    assert_eq!(page.text("#class"), "Class 7B");
    server.stop();
    assert_eq!(
        server.logged("joined").len(),
        8,
        "her name, three reloads and four taps on Continue"
    );
}
