//! Whole games on the page, and all that is within reach of them.

use serde_json::json;

use super::driver::{Browser, DESKTOP, ENTER, ESCAPE, PHONE, PROJECTOR, RIGHT, SMALLEST, TAB};
use crate::support::rules::VARIANTS;
use crate::support::{Folder, HUMAN_STARTS, Server, WEB, assert_fields, assert_has};

const FIELD_HAS_FOCUS: &str = "document.activeElement.id === 'line'";

#[test]
fn every_variant_is_won_by_taps_on_a_phone() {
    let folder = Folder::new();
    let mut server = folder.server(&[WEB, HUMAN_STARTS]);
    let Some(page) = Browser::visit(PHONE, server.web_address()) else { return };
    assert!((10_000..=200_000).contains(&page.bytes_loaded()), "{}", page.bytes_loaded());
    assert_eq!(page.eval(FIELD_HAS_FOCUS), false);
    page.inspect("phone-name");
    page.type_line("ada");
    page.inspect("phone-pile");
    let rolls = [0, 1].map(|index| server.nth_event("roll", index)["total"].clone());
    assert_eq!(json!([page.count(".you .pip"), page.count(".rival .pip")]), json!(rolls));

    for (game, variant) in VARIANTS.into_iter().enumerate() {
        if game > 0 {
            // The finished game keeps its own rules and result, through a reload too.
            let table = [page.text("#game"), page.text("#goal")];
            page.tool("change");
            page.press(&format!("#{variant}"));
            page.press("#confirm");
            page.reload();
            page.tool("change");
            assert_eq!(page.eval("$('#dialog [aria-pressed=true]').id"), variant);
            page.press("#close");
            assert_eq!([page.text("#game"), page.text("#goal")], table);
            page.press("[data-answer=y]");
        }
        page.tap_a_move(variant);
        page.inspect(&format!("phone-{variant}"));
        assert_has(&page.text("#news"), "Nimatron took");
        assert!(page.count(".taken.rival") > 0);
        assert_eq!(page.eval(FIELD_HAS_FOCUS), false, "a tap would raise the keyboard");
        page.finish_by_taps(variant);
        let won = server.nth_event("won", game);
        assert_fields(&won, &json!({"variant": variant, "player": "human"}));
        let shown = [page.text("#result"), page.text("#score .you b")];
        assert_eq!(shown, ["You win!", &(game + 1).to_string()]);
    }
    page.inspect("phone-won");

    // No loses nothing.
    for (command, text) in [("review", "last game"), ("top", "Ada")] {
        page.press("#no");
        page.wait_at("ended");
        page.menu(command);
        page.wait_for("#dialog", text);
        page.press("#close");
    }
    page.press("#no");
    page.inspect("phone-ended");
    page.press("#again");
    page.press("[data-answer=y]");
    assert_eq!([page.text("#result"), page.text("#score .you b")], ["", "4"]);
}

#[test]
fn a_game_of_each_kind_is_played_by_keyboard_alone_and_no_key_answers_at_once() {
    let mut server = Server::start(&[WEB, HUMAN_STARTS]);
    let Some(page) = Browser::visit(DESKTOP, server.web_address()) else { return };
    let keys = |keys: &str| {
        page.ready();
        page.keys(keys);
        page.ready()
    };
    let refused = |typed: &str| {
        let table = page.text("#table");
        page.eval("$('#table').focus()");
        keys(&format!("{typed}{ENTER}"));
        assert_has(&page.text("#note"), "That is invalid");
        assert_eq!(page.text("#table"), table);
        assert_eq!(page.eval("$$('#log kbd').pop().textContent"), typed);
    };
    page.inspect("desktop-name");
    keys(&format!("ada{ENTER}"));
    keys(&format!("{RIGHT}{ENTER}"));
    assert_eq!(server.event("pile")["stones"], 22);
    page.inspect("desktop-classic");
    // The 1 key on an AZERTY keyboard, and the N key on a Russian one.
    ["10", "&", "т"].into_iter().for_each(refused);
    while keys(&(page.best_answer("classic") + ENTER)) != "again" {}
    let height = page.eval("document.documentElement.scrollHeight");
    assert_eq!(height, DESKTOP.height, "Yes and No bring no scroll bar");
    ["yes", "new game"].into_iter().for_each(refused);

    // The picker has the keys after Y too, once the dice allow.
    while keys(&format!("y{ENTER}")) != "pile" {
        keys(&format!("/resign{ENTER}"));
    }
    assert_eq!(keys(&format!("{RIGHT}{ENTER}")), "take");
    assert_has(&page.text("#log"), "Ada puts 23");

    keys(&format!("/resign{ENTER}/variant rows{ENTER}Y{ENTER}"));
    page.eval("$('#table').focus()");
    let stone = format!("document.activeElement.dataset.answer === '{}'", page.best_answer("rows"));
    assert!((0..30).any(|_| {
        keys(TAB);
        page.eval(&stone) == true
    }));
    keys(ENTER);
    assert_has(&page.text("#news"), "You took");
    page.inspect("desktop-rows");

    // A dialog keeps the focus, and gives it back.
    page.eval("$('[data-tool=change]').focus()");
    keys(ENTER);
    keys(&TAB.repeat(11));
    assert_eq!(page.eval("$('#dialog').contains(document.activeElement)"), true);
    keys(ESCAPE);
    assert_eq!(page.eval("document.activeElement.dataset.tool"), "change");
}

#[test]
fn the_coach_the_rules_and_the_tables_are_readable_on_the_smallest_phone() {
    let folder = Folder::holding(
        "INSERT INTO players VALUES ('random', 'Maximiliana Featherstonehaugh', 30, 2, 9, 1),
            ('random', 'Grace', 5, 1, 3, 2), ('random', 'Alan', 5, 1, 3, 3), ('perfect', 'Edsger', 1, 0, 1, 4)",
    );
    let server = folder.server(&[WEB, HUMAN_STARTS]);
    let Some(page) = Browser::join(SMALLEST, server.web_address(), "ada") else { return };
    page.tap_a_move("classic");
    assert_has(&page.text("[data-tool=hint]"), "ends streak");
    page.tool("hint");
    assert_has(&page.text("#note"), "Hint: ");
    page.tool("hint");
    assert_has(&page.text("#dialog"), "multiple of 4");
    page.inspect("smallest-hint");
    page.press("#close");
    page.finish_by_taps("classic");

    for (command, text) in [("review", "chance"), ("rules", "last stone"), ("top", "Grace")] {
        if command == "review" {
            page.tool(command)
        } else {
            page.menu(command)
        }
        page.wait_for("#dialog", text);
        page.inspect(&format!("smallest-{command}"));
        let tapped = page.text("#dialog");
        page.tap_at([160.0, 5.0]);
        assert_eq!(page.text("#dialog"), "", "a tap outside closes it");
        page.type_line(&format!("/{command}"));
        assert_eq!(page.text("#dialog"), tapped);
        page.press("#close");
    }
    page.menu("top");
    let ranks = "$$('#dialog tr').slice(1).map((row) => [0, 1].map((at) => row.cells[at].innerText).join(' '))";
    let expected = json!(["1 Maximiliana Featherstonehaugh", "2 Alan", "2 Grace", "4 Ada"]);
    assert_eq!(page.eval(ranks), expected);
    assert_eq!(page.text("#dialog [aria-current] [translate=no]"), "Ada");
    page.select("opponent", "perfect");
    assert_eq!(page.eval(ranks), json!(["1 Edsger"]));
    page.press("#close");
    assert_eq!(page.text("#playing"), "Classic against random");

    for (line, text) in [("/help", "/practice"), ("/recent", "Ada"), ("/variant", "wythoff")] {
        page.type_line(line);
        let tables = page.eval("$$('#dialog table').map((it) => it.innerText).join()");
        assert_has(tables.as_str().unwrap(), text);
        page.inspect(&format!("smallest-typed-{}", &line[1..]));
        page.press("#close");
    }
    page.type_line("/practice wythoff 9 12");
    page.tool("hint");
    page.tool("hint");
    assert!(page.count("#dialog tr") > 3, "each pair has a row");
    assert_has(
        page.eval("$('#dialog table').previousSibling.innerText").as_str().unwrap(),
        "pairs",
    );
    page.inspect("smallest-pairs");
}

#[test]
fn no_name_and_no_typed_command_misleads_the_page() {
    let mut server = Server::start(&[WEB, "--variant=wythoff"]);
    let Some(page) = Browser::visit(PROJECTOR, server.web_address()) else { return };
    let names = ["<img src=x onerror=alert(1)><b>b", "a takes 1 stone, leaving 3.", "مريم"];
    for (index, name) in names.into_iter().enumerate() {
        for line in ["/color on", "/prompts line", name, "/picture off", "nonsense"] {
            page.type_line(line);
        }
        assert_has(&page.text("#note"), "That is invalid");
        let name = server.nth_event("joined", index)["name"].clone();
        for place in ["#score .you", "#log div"] {
            assert_eq!(page.text(&format!("{place} [translate=no]")), name);
        }
        assert_eq!(page.count("main img, bdi *, #log b"), 1, "only the welcome has a picture");
        let setup = server.nth_event("setup", index);
        assert_eq!(format!("{},{}", page.piles()[0], page.piles()[1]), setup["piles"]);
        assert!(!page.text("#log").contains('\x1b'));
        page.photograph(&format!("projector-{index}"));
        page.new_player();
    }
}
