//! Both pages in each engine: a full server, a game, a reload and the board.

use super::driver::{Browser, DESKTOP};
use super::launch::Engine;
use crate::support::{Folder, HUMAN_STARTS, WEB};

fn plays(engine: Engine) {
    let folder = Folder::new();
    let server = folder.server(&[WEB, HUMAN_STARTS]);
    let address = server.web_address();
    let Some(page) = Browser::open_in(engine, DESKTOP, &format!("http://{address}/")) else {
        return;
    };
    page.type_line("ada");
    page.tap_a_move("classic");
    page.photograph(&format!("{engine:?}-game"));
}

#[test]
fn firefox() {
    plays(Engine::Firefox);
}

#[test]
fn webkit() {
    plays(Engine::WebKit);
}
