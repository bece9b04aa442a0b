//! The page's own protocol: each message carries a turn's text, and a view of the whole state.

use std::io::Read;

use serde_json::{Value, json};

use crate::support::{Client, Folder, HUMAN_STARTS, Server, WEB, assert_fields, eventually};

struct Page(Client);

impl Page {
    fn open(server: &Server) -> (Self, Value) {
        let protocol = [("sec-websocket-protocol", "nimatron.page")];
        let mut page = Self(Client::connect_web(server.web_address(), "/ws", &protocol).unwrap());
        let first = page.next();
        (page, first)
    }

    fn next(&mut self) -> Value {
        let message = self.0.socket.as_mut().unwrap().read().unwrap();
        serde_json::from_str(message.to_text().unwrap()).unwrap()
    }

    fn say(&mut self, line: &str) -> Value {
        self.0.send(line);
        self.next()
    }
}

#[test]
fn the_view_tells_the_game_that_was_played_and_survives_a_resume() {
    let folder = Folder::new();
    let mut server = folder.server(&[HUMAN_STARTS, WEB, "--shutdown-grace=0s"]);
    let (mut page, first) = Page::open(&server);
    assert_fields(&first["view"], &json!({"asks": "name", "code": null, "game": null}));
    assert_eq!(first["view"]["menu"]["variants"][3]["stones"], json!([1, 15]));
    // Lines that are sent together still get a message each.
    page.0.send("/color on\nada\n10\n/variant misere");
    let asked = [(); 4].map(|()| page.next()["view"]["asks"].take());
    assert_eq!(asked, ["name", "pile", "take", "take"]);
    let turn = page.say("3");
    assert_eq!(
        turn["text"],
        json!(["Ada takes 3 stones, leaving 7.", "Nimatron takes 1 stone, leaving 6."])
    );
    let takes = json!([{"by": "you", "from": null, "stones": 3}, {"by": "rival", "from": null, "stones": 1}]);
    let game = json!({"variant": "classic", "start": [10], "piles": [6], "dice": [[5, 5], [1, 5]], "takes": takes});
    assert_fields(&turn["view"]["game"], &game);
    page.say("2");
    let view = page.say("2")["view"].take();
    assert_fields(
        &view["game"],
        &json!({"winner": "you", "goal": "Take 1 to 3. The last stone wins."}),
    );
    assert_fields(
        &view,
        &json!({"asks": "again", "score": [1, 0], "next": {"variant": "misere", "opponent": "random"}}),
    );

    server.process.signal(rustix::process::Signal::TERM);
    assert_eq!(page.next()["ended"], "shutdown");
    server.finish();
    let server = folder.server(&[WEB]);
    let (mut page, _) = Page::open(&server);
    let resume = format!("/resume {}", view["code"].as_str().unwrap());
    let resumed =
        eventually(|| Some(page.say(&resume)).filter(|it| it["replies"][0]["to"] != "busy"));
    let mut view = view;
    view["generation"] = json!(1);
    // Each connection numbers its own questions.
    view["question"] = resumed["view"]["question"].clone();
    assert_eq!(resumed["view"], view);
    let top = eventually(|| {
        Some(page.say("/top classic")["replies"][0]["body"][2].take()).filter(Value::is_object)
    });
    assert_fields(&top, &json!({"own": 0, "names": 5}));
    assert_eq!(top["rows"][0][5], "Ada");
}

#[test]
fn a_refusal_is_a_message_too_and_the_closing_handshake_is_bounded() {
    let server = Server::start(&[WEB, "--max-sessions=1"]);
    let _seated = server.visit();
    let (mut page, first) = Page::open(&server);
    assert_fields(&first, &json!({"ended": "max_sessions", "view": null}));
    assert_eq!(page.0.until_closed(), "");
    assert_eq!(page.0.close_code, Some(1013));

    // One who never answers is not waited for without end.
    let (mut silent, _) = Page::open(&server);
    silent.0.stream.read_to_end(&mut Vec::new()).unwrap();
}

#[test]
fn an_answer_to_a_question_that_is_no_longer_open_is_dropped() {
    let server = Server::start(&[HUMAN_STARTS, WEB]);
    let (mut page, _) = Page::open(&server);
    let mut bob = server.join("bob");
    page.say("@ ada");
    page.say("@ 21");
    let invitation = page.say("@ /invite 9")["view"]["invitation"].take();
    bob.answer(&format!("/join {}", invitation["code"].as_str().unwrap()));
    let began = page.next();
    assert_fields(&began, &json!({"answers": false}));
    let in_duel = &began["view"]["question"];
    assert_eq!(page.say(&format!("@{in_duel} 4"))["view"]["question"], *in_duel);

    bob.answer("/back");
    let ended = page.next();
    assert_fields(&ended["duel_ended"], &json!({"names": ["Ada", "Bob"], "left": "rival"}));
    let late = page.say(&format!("@{in_duel} 2"));
    assert_fields(&late, &json!({"answers": true, "text": [], "view": ended["view"]}));
    assert_eq!(late["replies"][0]["to"], "stale");
    // A line that names the player's own question was not typed for the duel, however soon it comes.
    let meant = page.say(&format!("@{} 2", ended["view"]["question"]));
    assert_eq!(meant["text"][0], "Ada takes 2 stones, leaving 19.");
}

#[test]
fn an_empty_message_is_answered_and_changes_nothing() {
    let server = Server::start(&[HUMAN_STARTS, WEB]);
    let (mut page, _) = Page::open(&server);
    assert_fields(&page.say(""), &json!({"answers": false, "text": [], "view": null}));
    assert_eq!(page.say("@ ada")["view"]["name"], "Ada");
}

#[test]
fn the_view_shows_what_is_kept_until_the_name_and_the_latest_wish_wins() {
    let server = Server::start(&[WEB, "--variant=rows"]);
    let code = server.join("ada").invite("misere 6 take 2");
    let (mut page, _) = Page::open(&server);
    for line in ["/class 7a", "/class 8c", "/class 9 d"] {
        page.say(line);
    }
    let wishes = page.say("/practice take 4 23")["view"]["wishes"].take();
    assert_fields(&wishes, &json!({"class": "8C", "join": null}));
    assert_eq!(wishes["practice"]["words"], "classic 23 take 4 first");
    let about = "Stones: 6. Take 1 or 2. The last stone loses. Your friend starts.";
    assert_fields(
        &page.say(&code)["view"]["wishes"],
        &json!({"practice": null, "join": {"code": code, "host": "Ada", "about": about}}),
    );
}

#[test]
fn a_review_names_a_move_as_a_hint_does() {
    let server = Server::start(&[WEB]);
    let (mut page, _) = Page::open(&server);
    for line in ["ada", "/practice rows 1 7", "B7"] {
        page.say(line);
    }
    let slip = "  With A 1, B 7 left, you took 7 from B. Taking 6 from B keeps the win.";
    assert_eq!(page.say("/review")["replies"][0]["body"][1], slip);
}
