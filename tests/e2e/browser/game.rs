//! Whole games on the page, and all that is within reach of them.

use serde_json::json;

use super::driver::{Browser, DESKTOP, ENTER, ESCAPE, PHONE, PROJECTOR, RIGHT, SMALLEST, TAB};
use crate::support::rules::VARIANTS;
use crate::support::{Folder, HUMAN_STARTS, Server, WEB, assert_fields, assert_has};

const FIELD_HAS_FOCUS: &str = "document.activeElement.id === 'line'";

#[test]
fn every_variant_is_won_by_taps_on_a_phone() {
    let mut server = Server::start(&[WEB, HUMAN_STARTS]);
    let Some(page) = Browser::visit(PHONE, server.web_address()) else { return };
    assert_eq!(page.eval(FIELD_HAS_FOCUS), false);
    page.inspect("phone-name");
    page.type_line("ada");
    page.inspect("phone-pile");
    let rolls = [0, 1].map(|index| server.nth_event("roll", index)["total"].clone());
    assert_eq!(json!([page.count(".you .pip"), page.count(".nimatron .pip")]), json!(rolls));

    for (game, variant) in VARIANTS.into_iter().enumerate() {
        if game > 0 {
            page.press("#choose");
            page.tap(&format!("[data-variant={variant}]"));
            page.wait(&format!("$('[data-variant={variant}]').ariaPressed === 'true'"));
            page.tap("#picker .main");
            page.press("[data-answer=y]");
        }
        page.tap_a_move(variant);
        page.inspect(&format!("phone-{variant}"));
        assert_has(&page.text("#news"), "Nimatron took");
        assert!(page.count(".taken.nimatron") > 0);
        assert_eq!(page.eval(FIELD_HAS_FOCUS), false, "a tap would raise the keyboard");
        page.finish_by_taps(variant);
        assert_fields(
            &server.nth_event("won", game),
            &json!({"variant": variant, "player": "human"}),
        );
        assert_eq!(
            [page.text("#result"), page.text("#wins")],
            ["You win!", &(game + 1).to_string()]
        );
    }
    page.inspect("phone-won");
    page.press("[data-answer=n]");
    page.wait_at("ended");
    assert_eq!(server.event("closed")["reason"], "done");
    page.wait("(() => { $('#again').click(); return document.body.dataset.stage !== 'ended' })()");
    page.type_line("bob");
    assert_fields(
        &server.nth_event("joined", 1),
        &json!({"name": "Bob", "resumed": false, "via": "web"}),
    );
}

#[test]
fn a_game_of_each_kind_is_played_by_keyboard_alone() {
    let mut server = Server::start(&[WEB, HUMAN_STARTS]);
    let Some(page) = Browser::visit(DESKTOP, server.web_address()) else { return };
    let keys = |keys: &str| {
        page.ready();
        page.keys(keys);
    };
    page.inspect("desktop-name");
    keys(&format!("ada{ENTER}"));
    page.wait_at("pile");
    keys(&format!("{RIGHT}{ENTER}"));
    assert_eq!(server.event("pile")["stones"], 22);
    page.ready();
    page.inspect("desktop-classic");
    while page.ready() != "replay" {
        keys(&page.best_answer("classic"));
    }
    keys(&format!("/variant rows{ENTER}"));
    keys("Y");
    page.wait_at("move");
    // First by Tab and Enter on a stone, then by typing.
    let stone = format!("document.activeElement.dataset.answer === '{}'", page.best_answer("rows"));
    assert!((0..30).any(|_| {
        keys(TAB);
        page.eval(&stone) == true
    }));
    keys(ENTER);
    page.ready();
    page.inspect("desktop-rows");
    while page.ready() != "replay" {
        keys(&(page.best_answer("rows") + ENTER));
    }
    keys("n");
    assert_fields(&server.event("closed"), &json!({"wins": 2, "losses": 0, "reason": "done"}));
}

#[test]
fn the_coach_the_rules_and_the_opponents_are_two_taps_away_on_the_smallest_phone() {
    let folder = Folder::new();
    let mut server = folder.server(&[WEB, HUMAN_STARTS]);
    let Some(page) = Browser::join(SMALLEST, server.web_address(), "ada") else { return };
    assert!((10_000..=50_000).contains(&page.bytes_loaded()), "{}", page.bytes_loaded());
    page.inspect("smallest-pile");
    page.tap_a_move("classic");
    page.press("[data-command='/hint']");
    page.wait_for("#note", "Hint: ");
    page.press("[data-command='/hint']");
    page.wait_for("#note", "multiple of 4");
    page.inspect("smallest-hint");
    page.press("#choose");
    page.tap("[data-opponent=perfect]");
    page.wait("$('[data-opponent=perfect]').ariaPressed === 'true'");
    page.inspect("smallest-picker");
    page.tap("[data-opponent=random]");
    page.tap("[data-variant=wythoff]");
    page.keys(ESCAPE);
    page.finish_by_taps("classic");
    page.wait_for("#playing", "wythoff against random");
    page.press("[data-answer=y]");
    page.finish_by_taps("wythoff");
    assert_fields(
        &server.nth_event("won", 1),
        &json!({"variant": "wythoff", "opponent": "random"}),
    );
    for (command, text) in [("review", "best run"), ("rules", "both"), ("top", "Ada")] {
        page.press(&format!("[data-command='/{command}']"));
        page.wait_for("#sheet", text);
        page.inspect(&format!("smallest-{command}"));
        page.tap("#sheet .main");
    }
    page.press("[data-answer=y]");
    page.ready();
    page.inspect("smallest-wythoff");
}

#[test]
fn no_name_and_no_typed_command_misleads_the_page() {
    let mut server = Server::start(&[WEB, "--variant=wythoff"]);
    let Some(page) = Browser::visit(PROJECTOR, server.web_address()) else { return };
    let names = [
        "<img src=x onerror=alert(1)><b>b",
        "goodbye",
        "a takes 1 stone, leaving 3.",
        "stones left: 4",
    ];
    for (index, name) in names.into_iter().enumerate() {
        for line in ["/color on", "/prompts line", name, "/picture off", "nonsense"] {
            page.type_line(line);
        }
        assert_has(&page.text("#note"), "That is invalid");
        assert_eq!(page.text("#name"), server.nth_event("joined", index)["name"]);
        assert_eq!(page.count("main img, #name *, #log b"), 1, "only the welcome has a picture");
        let setup = server.nth_event("setup", index);
        assert_eq!(format!("{},{}", page.piles()[0], page.piles()[1]), setup["piles"]);
        if index < 2 {
            page.inspect(&format!("projector-{index}"));
            page.finish_by_taps("wythoff");
            assert_eq!(page.text("#result"), "You win!");
        }
        assert!(!page.text("#log").contains('\x1b'));
        page.press("#new");
        page.wait_at("name");
    }
}

#[test]
fn a_double_tap_answers_once_and_an_input_method_finishes_first() {
    let mut server = Server::start(&[WEB, HUMAN_STARTS]);
    let Some(page) = Browser::visit(PHONE, server.web_address()) else { return };
    page.tap("#line");
    page.devtools(
        "Input.imeSetComposition",
        json!({"text": "たろ", "selectionStart": 2, "selectionEnd": 2}),
    );
    page.devtools(
        "Input.dispatchKeyEvent",
        json!({"type": "keyDown", "key": "Enter", "text": "\r", "windowsVirtualKeyCode": 229}),
    );
    page.devtools("Input.insertText", json!({"text": "太郎"}));
    page.keys(ENTER);
    assert_eq!(server.event("joined")["name"], "太郎");

    page.tap_a_move("classic");
    // The second tap comes as soon as the next prompt is drawn, however slow the machine is.
    page.eval(
        "new Promise((done) => {
            const tap = () => $('[data-answer=\"1\"]').click();
            const second = new MutationObserver(() => { second.disconnect(); done(tap()) });
            window.setTimeout = ((later) => (action, ms) => later(action, ms + 2000))(setTimeout);
            second.observe($('#log'), {childList: true});
            tap();
        })",
    );
    page.type_line("/score");
    assert_eq!(page.text("#log").matches("太郎 takes").count(), 2);
}
