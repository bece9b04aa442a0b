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
    let resumed = eventually(|| Some(page.say(&resume)).filter(|it| it["reply"]["to"] != "busy"));
    assert_eq!(resumed["view"], view);
    let top = eventually(|| {
        Some(page.say("/top classic")["reply"].take()).filter(|it| !it["table"].is_null())
    });
    assert_fields(&top["table"], &json!({"own": 0, "names": 5}));
    assert_eq!(top["table"]["rows"][0][5], "Ada");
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
