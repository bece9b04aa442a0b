//! Each control has one place on a given screen, and no other control that acts ever takes it.

use serde::Deserialize;

use super::driver::{Browser, DESKTOP, LOWEST, PHONE, SMALLEST, Screen};
use crate::support::{HUMAN_STARTS, Server, WEB};

/// With the size of the browser's font. The last is laid out as a zoomed phone is.
const SCREENS: [(Screen, u32); 6] = [
    (Screen { height: 454, ..SMALLEST }, 16),
    (PHONE, 16),
    (LOWEST, 16),
    (Screen { width: 844, height: 340, touch: true }, 16),
    (DESKTOP, 16),
    (SMALLEST, 32),
];

/// The stones and the buttons that take some count as one control, the move. The steppers and the
/// slider are left out, since they only set a number for another button.
const CONTROLS: &str = "(scrollTo(0, 0), $$(':is(header, main) button:not(.step), #piles [data-answer]')
    .filter((it) => it.getClientRects().length).map((it) => ({
        name: it.matches('#piles *, #takes *, #take') ? 'move' : it.dataset.tool || it.id || it.dataset.do || 'send',
        ...it.getBoundingClientRect().toJSON(),
    })))";

#[derive(Debug, Deserialize)]
struct Control {
    name: String,
    left: f64,
    right: f64,
    top: f64,
    bottom: f64,
}

impl Control {
    fn overlaps(&self, other: &Self) -> bool {
        let width = self.right.min(other.right) - self.left.max(other.left);
        let height = self.bottom.min(other.bottom) - self.top.max(other.top);
        width > 0.5 && height > 0.5
    }

    fn place(&self) -> [f64; 4] {
        [self.left, self.right, self.top, self.bottom].map(f64::round)
    }
}

type State = (&'static str, Vec<Control>);

/// Goes through every state of the own game, practice, an invitation and a duel.
fn every_state(page: &Browser, server: &Server, screen: Screen) -> Vec<State> {
    let mut states = Vec::new();
    let mut record = |state: &'static str, stage: &str| {
        page.wait_at(stage);
        page.ready();
        states.push((state, serde_json::from_value(page.eval(CONTROLS)).unwrap()));
        if screen.height == 454 {
            page.photograph(&format!("places-{state}"));
        }
    };
    for (line, state, stage) in [
        ("ada", "own-pile", "pile"),
        ("50", "own-take", "take"),
        ("/resign", "own-over", "again"),
        ("n", "own-ended", "ended"),
        ("/variant rows", "own-next-picked", "again"),
        ("y", "own-rows", "take"),
        ("/practice 10 take 9", "practice-two-rows", "take"),
        ("9", "practice-two-rows-over", "again"),
        ("/practice wythoff 20 20", "practice-small-stones", "take"),
        ("/practice 4", "practice", "take"),
        ("1", "practice-over", "again"),
        ("/invite 9 take 9", "invitation", "friend"),
    ] {
        page.type_line(line);
        record(state, stage);
    }
    let mut bob = server.join("bob");
    bob.answer(&page.text("#invitation .code"));
    record("duel-take", "take");
    page.type_line("1");
    record("duel-waiting", "rival");
    bob.send("8\n");
    record("duel-over", "again");
    page.type_line("y");
    record("duel-said-yes", "rival");
    bob.send("/invite rows 15 15 15 15 second\n");
    record("duel-proposal", "again");
    page.type_line("y");
    record("duel-rows", "take");
    bob.send("/resign\n/back\n");
    record("duel-parted", "parted");
    let _elsewhere = server.resume(page.eval("sessionStorage['/code']").as_str().unwrap());
    record("paused", "paused");
    states
}

/// Each pair of controls that share a place. Any state may follow any other, bar the exceptions here.
fn clashes(states: &[State]) -> Vec<String> {
    let mut clashes = Vec::new();
    for (state, controls) in states {
        for (next_state, next_controls) in states {
            for (old, new) in
                controls.iter().flat_map(|a| next_controls.iter().map(move |b| (a, b)))
            {
                let is_allowed = match [old.name.as_str(), new.name.as_str()] {
                    // A dialog stands between practice and an invitation, in both directions.
                    ["undo", "join"] | ["join", "undo"] => true,
                    // Copying sends nothing, and an invitation gives way to a finished game only by a dialog.
                    ["yes" | "no", "copy"] | ["copy", "yes" | "no"] => true,
                    [old, new] => old == new,
                };
                if old.overlaps(new) && !is_allowed {
                    clashes.push(format!("{} in {state}, {} in {next_state}", old.name, new.name));
                }
            }
        }
    }
    clashes
}

#[test]
fn no_change_of_state_puts_another_control_where_one_has_been() {
    let Some(page) = Browser::load(PHONE, "about:blank") else { return };
    for (screen, font) in SCREENS {
        let server = Server::start(&[WEB, HUMAN_STARTS]);
        page.go(&format!("{}?class=7b", server.site()));
        page.devtools("Page.setFontSizes", serde_json::json!({"fontSizes": {"standard": font}}));
        page.resize(screen);
        let states = every_state(&page, &server, screen);
        let size = format!("{}x{} in a font of {font} px", screen.width, screen.height);
        assert_eq!(clashes(&states), [""; 0], "{size}");

        // The typing field lies below the notes, and so may be pushed down.
        let controls = || {
            let all = states.iter().flat_map(|(state, all)| all.iter().map(move |it| (state, it)));
            all.filter(|(_, control)| control.name != "send")
        };
        for (state, control) in controls() {
            let (_, first) = controls().find(|(_, it)| it.name == control.name).unwrap();
            let case = format!("{} in {state} at {size}", control.name);
            assert!(control.name == "move" || control.place() == first.place(), "{case} has moved");
            assert!(
                font > 16 || control.bottom <= screen.height.into(),
                "{case} is off the screen"
            );
        }
    }
}
