//! Two people play each other.

mod between_games;
mod dropping;
mod ending;
mod from_the_page;
mod inviting;
mod playing;
mod property;
mod slips;
mod two_servers;

use crate::support::{Client, Server};

/// Ada and Bob, each at the first prompt of a duel that Ada has set up with these words.
pub fn duel(server: &Server, words: &str) -> [Client; 2] {
    let (mut ada, mut bob) = (server.join("ada"), server.join("bob"));
    let code = ada.invite(words);
    bob.answer(&format!("/join {code}"));
    ada.until_prompt();
    [ada, bob]
}
