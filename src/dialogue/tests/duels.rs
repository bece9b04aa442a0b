//! What depends on the clock in a duel, or on two lines that cross.

use std::sync::Arc;
use std::time::Duration;

use tokio::io::{AsyncReadExt, AsyncWriteExt, DuplexStream, duplex};
use tokio::time::sleep;

use super::{LIMITS, MINUTE, caller, shared, text};
use crate::dialogue::converse;
use crate::dialogue::greeting::greet;
use crate::dialogue::session::Session;
use crate::game::{Decision, Move, Position, Seat, Source, Turn, Variant};
use crate::player::Activity;
use crate::shared::Shared;
use crate::store::Place;
use crate::terminal::{ByteStream, Style, Terminal};
use crate::text::Name;
use crate::visit::Setup;

const JUST_ENDED: &str = "That is invalid: the duel has just ended";
const LAST_STONE: Decision = Decision::Move(Move::Take(Source::A, 1));

fn terminal(stream: DuplexStream) -> Terminal {
    Terminal::new(ByteStream::new(stream, Style::Network), &LIMITS, None, Arc::default())
}

/// A player's end of a new session.
fn connect(shared: &Arc<Shared>) -> DuplexStream {
    let (near, far) = duplex(1 << 16);
    let shared = Arc::clone(shared);
    tokio::spawn(async move {
        let mut terminal = terminal(far);
        let leave = converse(&mut terminal, &shared, Some(&caller())).await;
        terminal.into_wire().close(Ok(leave), async {}).await;
    });
    near
}

/// Types the lines, and gives all that has come once every session has gone idle.
async fn type_in(player: &mut DuplexStream, lines: &str) -> String {
    player.write_all(lines.as_bytes()).await.unwrap();
    sleep(Duration::from_millis(1)).await;
    let mut bytes = Vec::with_capacity(1 << 16);
    player.read_buf(&mut bytes).await.unwrap();
    text(&[bytes])
}

async fn until_closed(mut player: DuplexStream) -> String {
    let mut told = String::new();
    player.read_to_string(&mut told).await.unwrap();
    told
}

/// Ada, who has typed `lines` after her name, and the line that joins her invitation.
async fn host(shared: &Arc<Shared>, lines: &str) -> (DuplexStream, String) {
    let mut ada = connect(shared);
    let invited = type_in(&mut ada, &format!("ada\n{lines}\n")).await;
    (ada, format!("/join {}\n", &invited.rsplit_once("/join ").unwrap().1[..5]))
}

/// Ada, back in her own game. She has typed `her_lines`, and Bob has joined and typed `his_lines`.
async fn left_by_bob(her_lines: &str, his_lines: &[&str]) -> DuplexStream {
    let shared = Arc::new(shared());
    let (mut ada, join) = host(&shared, her_lines).await;
    let mut bob = connect(&shared);
    type_in(&mut bob, &format!("bob\n{join}")).await;
    for line in his_lines {
        type_in(&mut bob, &format!("{line}\n")).await;
    }
    assert!(type_in(&mut ada, "").await.contains("Back to your game."));
    ada
}

#[tokio::test(start_paused = true)]
async fn a_line_counts_as_typed_for_an_ended_duel_for_five_seconds() {
    for (pause, reply) in [(4900, JUST_ENDED), (5100, "leaving 19")] {
        let mut ada = left_by_bob("21\n/invite 9", &["/back"]).await;
        sleep(Duration::from_millis(pause)).await;
        let told = type_in(&mut ada, "2\n").await;
        assert!(told.contains(reply), "{told}");
    }
}

#[tokio::test(start_paused = true)]
async fn the_slower_n_does_not_end_its_players_connection() {
    let mut ada = left_by_bob("/resign\n/invite 1 second", &["1", "n"]).await;
    let reply = type_in(&mut ada, "n\n").await;
    assert!(reply.starts_with(JUST_ENDED) && reply.ends_with("One more game? (Y/N): "), "{reply}");
    assert!(type_in(&mut ada, "n\n").await.ends_with("Goodbye!\r\n"));
}

#[tokio::test(start_paused = true)]
async fn only_a_first_line_that_was_for_the_duel_is_kept_out_of_the_own_game() {
    let takes_two = "Ada takes 2 stones, leaving 19.";
    let leaves = &["/back"][..];
    let resigns_and_leaves = &["/resign", "n"][..];
    for (words, his_lines, her_lines, last_reply) in [
        ("9", leaves, &["2"][..], JUST_ENDED),
        ("9", leaves, &["/resign"], JUST_ENDED),
        ("9 second", leaves, &["resign"], JUST_ENDED),
        ("9", leaves, &["2", "2"], takes_two),
        ("9", leaves, &["/score", "2"], takes_two),
        // The duel could not have taken 3, and a player who was waiting had no question.
        ("9 take 2", leaves, &["3"], "Ada takes 3 stones, leaving 18."),
        ("9 second", leaves, &["2"], takes_two),
        // She has been asked for a move and then for a Y, and may be answering either.
        ("9", resigns_and_leaves, &["2"], JUST_ENDED),
        ("9", resigns_and_leaves, &["y"], JUST_ENDED),
        ("9", resigns_and_leaves, &["", " ", "2"], JUST_ENDED),
    ] {
        let mut ada = left_by_bob(&format!("21\n/invite {words}"), his_lines).await;
        let mut reply = String::new();
        for line in her_lines {
            reply = type_in(&mut ada, &format!("{line}\n")).await;
        }
        assert!(reply.starts_with(last_reply), "{words}, {her_lines:?}: {reply}");
    }
}

#[tokio::test(start_paused = true)]
async fn an_invitation_in_place_of_a_name_does_not_end_the_time_for_one() {
    let shared = Arc::new(shared());
    let (_ada, join) = host(&shared, "/invite").await;
    let mut bob = connect(&shared);
    assert!(type_in(&mut bob, &join).await.contains("That is an invitation."));
    assert!(until_closed(bob).await.contains("The time for giving a name has run out."));
}

#[tokio::test(start_paused = true)]
async fn a_player_who_times_out_while_waiting_is_told_what_they_were_waiting_for() {
    let shared = Arc::new(shared());
    let (ada, join) = host(&shared, "/invite 9").await;
    let told = until_closed(ada).await;
    assert!(told.contains("Your friend can still join") && !told.contains("idle"), "{told}");

    sleep(MINUTE).await;
    let mut bob = connect(&shared);
    assert!(type_in(&mut bob, &format!("bob\n{join}")).await.contains("Duel with Ada."));
    let told = until_closed(bob).await;
    assert!(told.contains("kept you waiting") && !told.contains("idle"), "{told}");
}

/// Runs `test` on Ada's session and on Bob's place in their duel, where he is to take the last stone.
/// Nothing interrupts her session, so whatever he does crosses her next line. Gives her screen.
async fn with_crossing_lines(test: impl FnOnce(&mut Session, &Place)) -> String {
    let (shared, caller) = (shared(), caller());
    let (mut ada, stream) = duplex(1 << 16);
    let mut terminal = terminal(stream);
    ada.write_all(b"ada\n").await.unwrap();
    let (mut session, _) = greet(&mut terminal, &shared, Some(&caller)).await.ok().unwrap();
    let last_stone = Turn { seat: Seat::Guest, position: Position::classic(1) };
    session.invite(Setup::Given(last_stone)).await.unwrap();
    let Activity::Inviting(inviting) = &session.player.activity else { panic!("no invitation") };
    let found = shared.duels.find(inviting.invitation.code).await.unwrap();
    let name = Name::parse("bob").unwrap();
    let (bob, _) = shared.duels.join(&found, &name, &Arc::default(), None).unwrap();
    session.catch_up();
    test(&mut session, &bob);
    text(&[session.connection.terminal.screen().bytes().clone()])
}

#[tokio::test(start_paused = true)]
async fn a_leaver_whose_line_crosses_the_rivals_last_move_is_told_of_it_and_counts_it_once() {
    let told = with_crossing_lines(|ada, bob| {
        bob.change(|duel, seat| duel.decide(seat, LAST_STONE)).unwrap();
        ada.leave_side_game();
        assert_eq!(ada.player.visit.side_records[0].losses, 1);
    });
    let told = told.await;
    assert!(told.contains("Score: Ada 0, Bob 1\r\nBack to your game."), "{told}");
}

#[tokio::test(start_paused = true)]
async fn a_yes_that_crosses_a_change_of_the_rules_does_not_begin_the_game() {
    let told = with_crossing_lines(|ada, bob| {
        bob.change(|duel, seat| duel.decide(seat, LAST_STONE)).unwrap();
        ada.catch_up();
        bob.change(|duel, seat| duel.propose(seat, Setup::Usual(Variant::Rows, seat))).unwrap();
        ada.play_again();
        assert_eq!(ada.player.game_number(), 1);
    });
    let told = told.await;
    assert!(told.contains("The next game is rows") && told.contains("just been changed"), "{told}");
}
