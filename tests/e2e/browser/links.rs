//! What a link asks for is carried out, or declined by the player. If it cannot be, the link is blamed.

use super::driver::{Browser, ESCAPE, LOWEST, PHONE, SMALLEST};
use crate::support::{Server, WEB, assert_has};

#[test]
fn a_practice_link_is_carried_out_when_the_rival_leaves_while_the_page_asks() {
    let server = Server::start(&[WEB]);
    let mut bob = server.join("bob");
    let Some(page) = Browser::join(PHONE, server.web_address(), "ada") else { return };
    page.enter("join", &bob.invite("20"));
    page.go(&format!("{}?practice=23+take+4", server.site()));
    page.wait_for("#dialog", "Leave and practise");
    page.reload();
    page.wait_for("#dialog", "Leave and practise");

    bob.send("/back\n");
    page.wait_for("#playing", "Practice");
    assert_eq!((page.ready().as_str(), page.piles()), ("take", vec![23]));
    assert_eq!([page.text("#dialog"), page.query()], ["", ""]);
    assert_has(&page.text("#note"), "Bob has left your duel.");
}

#[test]
fn a_host_is_asked_about_a_practice_link_and_asked_anew_if_the_friend_joins_meanwhile() {
    let server = Server::start(&[WEB]);
    let link = format!("{}?practice=7", server.site());
    let Some(page) = Browser::join(SMALLEST, server.web_address(), "ada") else { return };
    page.tool("invite");
    page.go(&link);
    page.wait_for("#dialog", "Your invitation is still open. Withdraw it, and practise?");
    assert!(!page.text("#log").contains("invalid"));
    page.keys(ESCAPE);
    assert_eq!([page.ready(), page.query(), page.text("#note")], ["friend", "", ""]);

    page.go(&link);
    page.press("#confirm");
    assert_eq!((page.piles(), page.query().as_str()), (vec![7], ""));
    assert_has(&page.text("#note"), "Your invitation is withdrawn");

    page.type_line("/invite 9");
    let code = page.text("#invitation .code");
    page.go(&link);
    page.wait_for("#dialog", "Withdraw and practise");
    let mut bob = server.join("bob");
    bob.answer(&code);
    page.wait_for("#dialog", "You are still in a duel with Bob.");
    page.press("#confirm");
    assert_eq!((page.text("#playing").as_str(), page.piles()), ("Practice", vec![7]));
    bob.until_told("Ada has left the duel.");
}

#[test]
fn leaving_for_an_invitation_that_has_died_ends_nothing() {
    let server = Server::start(&[WEB]);
    let (mut bob, mut cy) = (server.join("bob"), server.join("cy"));
    let Some(page) = Browser::join(PHONE, server.web_address(), "ada") else { return };
    page.enter("join", &bob.invite("20 second"));
    page.go(&format!("{}?join={}", server.site(), cy.invite("9")));
    page.wait_for("#dialog", "Leave and join");
    cy.answer("/back");
    page.press("#confirm");
    assert_has(&page.text("#note"), "This link has been used, or has expired.");
    assert_eq!([page.text("#score .rival bdi"), page.query()], ["Bob", ""]);
    page.press("#takes [data-answer='1']");
    bob.until_told("Ada takes 1 stone, leaving 19.");
}

#[test]
fn a_link_that_cannot_work_is_blamed_in_view_and_no_command_is_named() {
    let server = Server::start(&[WEB]);
    let Some(page) = Browser::load(LOWEST, "about:blank") else { return };
    let says = |fault: &str| {
        page.ready();
        let note = page.text("#note");
        assert_has(&note, fault);
        assert!(note.ends_with("for a new link.") && !note.contains('/'), "{note}");
        assert!(page.is_in_view("#note p") && page.query().is_empty(), "{note}");
    };
    let open_bad_links = || {
        for (query, fault) in [
            ("practice=99", "This link's position is not valid: classic has 1 pile of 1 to 50."),
            ("variant=chess", "This link's variant is not valid: no such variant."),
            ("class=year+7", "This link's class is not valid: a tag is"),
            ("join=K7M2Q", "This link has been used, or has expired."),
        ] {
            page.go(&format!("{}?{query}", server.site()));
            says(fault);
        }
    };
    open_bad_links();

    // The invitation dies while the guest is typing a name.
    let mut bob = server.join("bob");
    page.go(&format!("{}?join={}", server.site(), bob.invite("9")));
    page.wait_for("#welcome", "Bob has invited you");
    bob.answer("/back");
    page.type_line("ada");
    says("This link has been used, or has expired.");
    open_bad_links();
}

#[test]
fn the_link_to_the_position_that_is_being_practised_carries_on_with_it() {
    let server = Server::start(&[WEB]);
    let link = format!("{}?practice=23+take+4", server.site());
    let Some(page) = Browser::load(PHONE, &link) else { return };
    page.type_line("ada");
    page.press("#takes [data-answer='3']");
    let table = page.text("#table");
    page.reopen(&link);
    page.press("#continue");
    assert_eq!([page.text("#table"), page.query()], [table, String::new()]);

    page.go(&format!("{link}+second"));
    page.ready();
    assert_eq!(page.piles(), [20]);
}
