//! The dialogue over an in-memory pipe, with time paused.

mod duels;

use std::cell::RefCell;
use std::io;
use std::pin::Pin;
use std::sync::{Arc, mpsc};
use std::task::{Context, Poll};
use std::time::Duration;

use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRunner};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt, ReadBuf, duplex, join, split};
use tokio::time::{Instant, sleep};
use tokio_util::io::InspectWriter;

use super::{Caller, converse};
use crate::game::{Opponent, Variant};
use crate::interrupt::{Interrupt, Interrupts};
use crate::limits::{Budgets, Limits};
use crate::shared::{DialogueSettings, Shared};
use crate::telemetry::Metrics;
use crate::terminal::{ByteStream, Duplex, Leave, Style, Terminal};
use crate::visit::Preferences;

const MINUTE: Duration = Duration::from_secs(60);
const LIMITS: Limits = Limits {
    name_timeout: Duration::from_mins(5),
    idle_timeout: Duration::from_mins(15),
    lines_per_second: 200,
};

fn shared() -> Shared {
    let settings = DialogueSettings {
        preferences: Preferences::new(Variant::Classic, Opponent::Random),
        first_seed: Some(1),
        shutdown_grace: MINUTE,
        welcome: Vec::new(),
    };
    Shared::new(settings, None, Metrics::new())
}

fn caller() -> Caller {
    Caller { peer: ([127, 0, 0, 1], 1).into(), on_web: false }
}

/// Gives the time that the dialogue took.
async fn serve(stream: impl Duplex) -> Duration {
    let start = Instant::now();
    let mut terminal =
        Terminal::new(ByteStream::new(stream, Style::Network), &LIMITS, None, Arc::default());
    let leave = converse(&mut terminal, &shared(), Some(&caller())).await;
    let took = start.elapsed();
    terminal.into_wire().close(Ok(leave), async {}).await;
    took
}

/// Sends each piece after its pause. Gives the time that the dialogue took, and each write it made.
async fn run(script: &[(Duration, &[u8])]) -> (Duration, Vec<Vec<u8>>) {
    let (near, far) = duplex(1 << 20);
    let ((mut from_server, mut to_server), (input, output)) = (split(near), split(far));
    let (written, writes) = mpsc::channel();
    let output =
        InspectWriter::new(output, move |bytes: &[u8]| written.send(bytes.to_vec()).unwrap());
    let typing = async {
        for (pause, bytes) in script {
            sleep(*pause).await;
            let _ = to_server.write_all(bytes).await;
        }
    };
    let mut sink = tokio::io::sink();
    let reading = tokio::io::copy(&mut from_server, &mut sink);
    let (took, ..) = tokio::join!(serve(join(input, output)), typing, reading);
    (took, writes.try_iter().collect())
}

fn text(writes: &[Vec<u8>]) -> String {
    String::from_utf8_lossy(&writes.concat()).into_owned()
}

#[tokio::test(start_paused = true)]
async fn each_turn_is_one_write() {
    let answers: [&[u8]; _] =
        [b"ada\r\n", b"50\r\n", b"x\r\n", b"/help\r\n", b"3\r\n", b"/quit\r\n"];
    let (_, writes) = run(&answers.map(|answer| (MINUTE, answer))).await;
    assert_eq!(writes.len(), 1 + answers.len());
}

#[tokio::test(start_paused = true)]
async fn refused_names_and_commands_do_not_extend_the_name_timeout() {
    let (took, writes) = run(&[(2 * MINUTE, b"42\n"), (2 * MINUTE, b"/help\n")]).await;
    assert_eq!(took, 5 * MINUTE);
    assert!(text(&writes).contains("name? \r\nThe time for giving a name has run out."));
}

#[tokio::test(start_paused = true)]
async fn only_a_whole_line_renews_the_idle_timeout() {
    let (took, writes) = run(&[
        (MINUTE, b"ada\n"),
        (14 * MINUTE, b"nonsense\n"),
        (MINUTE, b"1"),
        (MINUTE, b"\xff\xf1\xff\xfd\x01\xff\xf6"),
        (MINUTE, &[b'x'; 3000]),
    ])
    .await;
    assert_eq!(took, 30 * MINUTE);
    assert!(text(&writes).contains("idle for too long"));
}

#[tokio::test(start_paused = true)]
async fn past_the_burst_every_kind_of_flood_is_slowed_to_the_rate() {
    let kilobytes = |bytes: &[u8]| bytes.repeat(3000 * 1024 / bytes.len());
    for flood in [
        b"\n".repeat(3000),
        b"\xff\xf6".repeat(2995),
        b"\xff\xfd\x01".repeat(2992),
        b"\xe9\n".repeat(3000),
        kilobytes(b"x"),
        kilobytes(b"\xff\xf1"),
    ] {
        let (took, writes) = run(&[(Duration::ZERO, &flood), (Duration::ZERO, b"\n/quit\n")]).await;
        assert!((5000..5020).contains(&took.as_millis()), "{took:?}");
        assert_eq!(text(&writes).matches("sending too fast").count(), 1);
    }
}

#[tokio::test(start_paused = true)]
async fn a_timing_mark_in_a_later_packet_is_still_answered_before_the_goodbye() {
    let (_, writes) =
        run(&[(MINUTE, b"\xff\xf4"), (Duration::from_millis(50), b"\xff\xfd\x06")]).await;
    assert_eq!(writes[1..].concat(), b"\xff\xfc\x06\r\nGoodbye!\r\n");
}

#[tokio::test(start_paused = true)]
async fn closing_is_bounded_whether_or_not_the_client_reads() {
    for (room, closing_time) in [(10, 2), (10_000, 1)] {
        let (_silent_client, stream) = duplex(room);
        let start = Instant::now();
        let took = serve(stream).await;
        assert_eq!(start.elapsed() - took, Duration::from_secs(closing_time));
    }
}

/// Answers for every prompt, every command but the one that adds color, and noise.
fn typing() -> impl Strategy<Value = Vec<u8>> {
    let argument = "| on| off| line| inline| clever| perfect| misere| wythoff| rows| 00000-00000| k7m2q| x| 7| 9 take 2 second| rows 9 3";
    let commands = "help|rules|score|pile|top|recent|opponent|variant|hint|review|picture|prompts|resume|quit|\
        resign|practice|undo|back|invite|join|class|name";
    let answer = r"([123y]|1[0-9]|(a|b|c|d|ab)[1-4])\n";
    let noise = r"[\r\n]|(?s:.)|(?-u:[\x00-\x02\x05-\xfe])";
    let piece = format!(
        r"{answer}|{answer}|{answer}|/?({commands})({argument})\n|/color off\n|/practice 9\n1\n|/back\n/review\n|{noise}"
    );
    proptest::string::bytes_regex(&format!("({piece}){{0,200}}")).unwrap()
}

#[test]
fn whatever_comes_without_iac_only_plain_text_goes_back() {
    let mut runner =
        TestRunner::new(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() });
    let everything = RefCell::new(String::new());
    let property = |input: Vec<u8>| {
        let mut runtime = tokio::runtime::Builder::new_current_thread();
        let runtime = runtime.enable_time().start_paused(true).build().unwrap();
        let (_, writes) = runtime.block_on(run(&[(Duration::ZERO, &input)]));
        // IAC is never part of UTF-8.
        let text = String::from_utf8(writes.concat()).unwrap();
        prop_assert!(!text.replace("\r\n", "").contains(char::is_control));
        prop_assert!(text.ends_with("Goodbye!\r\n") && !text.contains("I am sorry"));
        everything.borrow_mut().push_str(&text);
        Ok(())
    };
    runner.run(&typing(), property).unwrap();
    // The property is worth only as much as the inputs reach.
    for reached in [
        "Congratulations",
        "Hint: take",
        "from both",
        "figures: ",
        "Stones left",
        "no such code",
        "now end their",
        "Practice game.",
        "Taken back.",
        "resigns.",
        "You are now",
        "Invite a friend to type",
        "no such invitation",
    ] {
        assert!(everything.borrow().contains(reached), "{reached}");
    }
}

#[tokio::test]
async fn a_client_whose_input_is_always_ready_gives_way_to_other_tasks() {
    // Neither end ever makes the task wait, as a socket would.
    let (written, writes) = mpsc::channel();
    let output =
        InspectWriter::new(Vec::new(), move |bytes: &[u8]| written.send(bytes.to_vec()).unwrap());
    let flood = tokio::spawn(serve(join(io::Cursor::new(b"\n".repeat(1999)), output)));
    let mut most_at_once = 0;
    while !flood.is_finished() {
        tokio::task::yield_now().await;
        let answered = text(&writes.try_iter().collect::<Vec<_>>()).matches("invalid").count();
        most_at_once = most_at_once.max(answered);
    }
    assert!((1..500).contains(&most_at_once), "{most_at_once}");
}

#[tokio::test(start_paused = true)]
async fn a_claim_or_the_end_of_the_grace_ends_every_kind_of_wait_at_once() {
    for (interrupt, leave) in
        [(Interrupt::Claimed, Leave::Resumed), (Interrupt::GraceOver, Leave::Shutdown)]
    {
        let (_silent_client, stream) = duplex(10);
        let budget = Budgets::new(1, 1, Default::default()).of([192, 0, 2, 1].into());
        let interrupts = Arc::<Interrupts>::default();
        let mut terminal = Terminal::new(
            ByteStream::new(stream, Style::Network),
            &LIMITS,
            budget,
            interrupts.clone(),
        );
        // The burst of names.
        for _ in 0..20 {
            terminal.pay_for_name(|_| {}).await.unwrap();
        }
        // Another task raises it once the wait has begun. If that woke nobody, the wait would go on
        // until its own timer fired.
        let delay = Duration::from_millis(10);
        let raise_soon = || {
            let interrupts = Arc::clone(&interrupts);
            tokio::spawn(async move {
                sleep(delay).await;
                interrupts.raise(interrupt);
            })
        };
        let start = Instant::now();
        raise_soon();
        assert_eq!(terminal.pay_for_name(|_| {}).await, Err(leave));
        raise_soon();
        assert_eq!(terminal.wait_for(sleep(MINUTE)).await, Err(leave));
        raise_soon();
        assert_eq!(terminal.read().await.err(), Some(leave));
        assert_eq!(start.elapsed(), 3 * delay);
    }
}

#[tokio::test]
async fn a_panic_ends_its_session_with_an_apology() {
    struct PanicsOnce(bool);
    impl AsyncRead for PanicsOnce {
        fn poll_read(
            mut self: Pin<&mut Self>,
            _: &mut Context,
            _: &mut ReadBuf,
        ) -> Poll<io::Result<()>> {
            assert!(std::mem::replace(&mut self.0, true), "a bug");
            Poll::Ready(Ok(()))
        }
    }
    let (mut client, output) = duplex(10_000);
    serve(join(PanicsOnce(false), output)).await;
    let mut text = String::new();
    client.read_to_string(&mut text).await.unwrap();
    assert!(text.ends_with("I am sorry.\r\nGoodbye!\r\n"), "{text}");
}
