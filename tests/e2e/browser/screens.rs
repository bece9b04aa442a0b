//! On the smallest screens, the stones, the question and its answers are in view together.

use serde_json::json;

use super::driver::{Browser, LOW, SMALL, SMALLEST, Screen};
use crate::support::{HUMAN_STARTS, Server, WEB};

/// What is off the screen, on top of something else, or too small for a finger.
const MISFITS: &str = "(() => {
    scrollTo(0, 0);
    const parts = $$(`#score p, .die, #result, .stones > :is(.stone, .pair), .pile, .row b, #count, #news span, #caption,
        #invitation > *, [data-tool], #ask, #answers button, #size`).filter((it) => it.getClientRects().length);
    const boxes = parts.map((it) => it.getBoundingClientRect());
    const overlap = (a, b) => a !== b && a.left + 1 < b.right && b.left + 1 < a.right && a.top + 1 < b.bottom && b.top + 1 < a.bottom;
    return parts.filter((it, at) => {
        const box = boxes[at];
        return box.left < 0 || box.top < 0 || box.right > innerWidth || box.bottom > innerHeight
            || boxes.some((other) => overlap(box, other)) || (it.matches('button') && box.width < 18);
    }).map((it) => it.outerHTML);
})()";

#[test]
fn the_largest_positions_fit_the_smallest_screens() {
    let server = Server::start(&[WEB, HUMAN_STARTS]);
    let Some(page) = Browser::visit(SMALLEST, server.web_address()) else { return };
    let steps = [
        ("pile", "maximiliana wolfeschlegelsteinhausen"),
        ("fifty", "50"),
        ("resigned", "/resign"),
        ("nine", "/practice 50 take 9"),
        ("wythoff", "/practice wythoff 20 20"),
        ("rows", "/practice rows 15 15 15 15 second"),
        ("rows-resigned", "/resign"),
        ("two", "/practice classic 2"),
        ("won", "2"),
        ("back", "/back"),
        ("invitation", "/invite rows 3 4 5 6"),
    ];
    for (name, line) in steps {
        page.type_line(line);
        for screen in [Screen { width: 568, height: 320, touch: true }, LOW]
            .into_iter()
            .chain(SMALL.into_iter().rev())
        {
            page.resize(screen);
            page.eval("scrollTo(0, 0)");
            page.photograph(&format!("fit-{}-{name}", screen.width));
            assert_eq!(page.eval(MISFITS), json!([]), "{name} at {}", screen.width);
        }
    }
    page.inspect("smallest-invitation");
    page.eval("scrollTo(0, 999)");
    page.type_line("/back");
    assert!(page.is_in_view("#score"), "a line typed far down the page shows its effect");
    page.resize(SMALL[2]);
    page.inspect("sideways");
    page.tool("practice");
    page.inspect("sideways-practice");
}

#[test]
fn the_class_tag_is_whole_beside_the_way_back() {
    let server = Server::start(&[WEB]);
    let link = format!("{}?class=RN43T&practice=7+take+2", server.site());
    let Some(page) = Browser::load(SMALLEST, &link) else { return };
    page.type_line("ada");
    let clipped = "$$('h1 > span, #class bdi').filter((it) => it.scrollWidth > it.clientWidth)
        .map((it) => it.innerText)";
    for screen in [SMALLEST, Screen { width: 568, height: 320, touch: true }] {
        page.resize(screen);
        page.photograph(&format!("tag-{}", screen.width));
        assert_eq!(page.text("#class bdi"), "RN43T");
        assert_eq!(page.eval(clipped), json!([]), "at {}", screen.width);
    }
}

/// The controls that are off the screen's side, or in which a word is split between lines or cut off.
const BROKEN_CONTROLS: &str = "$$('button').filter((it) => it.getClientRects().length).filter((it) => {
    const box = it.getBoundingClientRect();
    const texts = document.createTreeWalker(it, NodeFilter.SHOW_TEXT);
    let splits = false;
    while (texts.nextNode()) for (const word of texts.currentNode.data.matchAll(/\\w+/g)) {
        const range = new Range();
        range.setStart(texts.currentNode, word.index);
        range.setEnd(texts.currentNode, word.index + word[0].length);
        splits ||= range.getClientRects().length > 1;
    }
    return splits || box.left < 0 || box.right > document.documentElement.clientWidth || it.scrollWidth > it.clientWidth + 1;
}).map((it) => it.innerText)";

#[test]
fn a_zoomed_phone_and_a_large_font_keep_every_label_whole_and_on_the_screen() {
    let server = Server::start(&[WEB, HUMAN_STARTS]);
    for (name, width, height, font) in
        [("zoom", 195, 375, 16), ("font", 390, 750, 32), ("small-font", 320, 568, 32)]
    {
        let Some(page) = Browser::load(Screen { width, height, touch: true }, "about:blank") else {
            return;
        };
        page.devtools("Page.setFontSizes", json!({"fontSizes": {"standard": font}}));
        page.go(&format!("{}?class=7b", server.site()));
        let check = |step: &str| {
            page.ready();
            page.eval("scrollTo(0, 0)");
            page.photograph(&format!("{name}-{step}"));
            assert_eq!(page.eval(BROKEN_CONTROLS), json!([]), "{name}, {step}");
            assert_eq!(page.eval("document.documentElement.scrollWidth"), width, "{name}, {step}");
        };
        check("name");
        for (step, line) in [
            ("pile", "ada"),
            ("practice", "/practice 23 take 9"),
            ("again", "/resign"),
            ("invitation", "/invite 7"),
        ] {
            page.type_line(line);
            check(step);
        }
        let mut bob = server.join("bob");
        bob.answer(&page.text("#invitation .code"));
        page.wait_at("take");
        check("duel");
        page.act("menu");
        check("menu");
        page.eval("$('#dialog').scrollTop = 1e6");
        page.press("#menu-newPlayer");
        check("new-player");
        page.press("#confirm");
        page.type_line("cy");
        page.tool("change");
        check("picker");
    }
}

#[test]
fn text_that_a_phone_enlarges_unknown_to_the_style_sheet_splits_no_tools_label() {
    let server = Server::start(&[WEB]);
    let Some(page) = Browser::join(SMALLEST, server.web_address(), "ada") else { return };
    // Unlike the browser's own font size, this changes no media query.
    page.eval("document.documentElement.style.fontSize = '130%'");
    for line in ["/pile", "/resign", "/practice 7"] {
        page.type_line(line);
        assert_eq!(page.eval(BROKEN_CONTROLS), json!([]), "{line}");
    }
}
