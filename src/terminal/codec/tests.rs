//! The codec against what real clients send, and against arbitrary streams.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::Frame::{AreYouThere, Bulk, End, Interrupt, NotUtf8, Quit, Reply, TooLong};
use super::properties::{check, decode};
use super::{Frame, MAX_LINE};

fn line(text: &str) -> Frame {
    Frame::Line(text.to_owned())
}

#[track_caller]
fn assert_frames(stream: &[u8], expected: &[Frame]) {
    for size in [1, 2, 3, stream.len()] {
        let mut frames = decode(stream.chunks(size));
        frames.retain(|frame| *frame != Bulk);
        assert_eq!(frames, expected, "{}", stream.escape_ascii());
    }
}

#[test]
fn every_way_to_type_one_line() {
    let streams: [&[u8]; _] = [
        b"ada\r\n",
        b"ada\n",
        b"ada\r",
        b"ada\r\0",
        b"ada",
        b"ada\r\xff\xf1\n",
        b"adx\x08a\r\n",
        b"adx\x7fa\r\n",
        b"adx\xff\xf7a\r\n",
        b"\x7f\x7fada\n",
        "adé\x7fa\n".as_bytes(),
        "ad\u{301}\x7fa\n".as_bytes(),
        "ad😀\x7fa\n".as_bytes(),
        b"bob \x17ada\n",
        b"bob\x17\x17ada\n",
        "ad李\x08a\n".as_bytes(),
        b"ad\xe9\x7fa\n",
        b"xx\x15ada\n",
        b"xx\xff\xf8ada\n",
        b"\x1b[2Jada\r\n",
        b"a\x1b[A\x1bOP\x1b[1;5Cda\n",
        b"\x1b[200~ada\x1b[201~\n",
        b"\x1b]0;title\x07ad\x1b]8;;link\x1b\\a\n",
        b"\x1b[[A\x1b(Bada\n",
        b"\x1bada\n",
        b"a\0\x01\x07\x1a\x1cda\n",
        b"a\xff\xfa\x1f\x00\x50\x00\x18\xff\xf0da\n",
        b"a\xff\xfa\x1f\xff\xff\xf0\n\x03\xff\xf0da\n",
        b"\xff\xfe\x01\xff\xfc\x01ada\n",
        b"\xff\xf1\xff\xf2\xff\xf3\xff\xf9ada\n",
    ];
    for stream in streams {
        assert_frames(stream, &[line("ada")]);
    }
}

#[test]
fn backspace_erases_one_code_point_and_ctrl_w_one_word() {
    assert_frames("रवि\x7fी\n".as_bytes(), &[line("रवी")]);
    assert_frames("ada lövelace  \x17byron\n".as_bytes(), &[line("ada byron")]);
}

#[test]
fn erasing_a_line_that_was_too_long_starts_a_new_one() {
    for erase in [&b"\x15"[..], b"\xff\xf8"] {
        assert_frames(
            &[&[b'x'; MAX_LINE + 1][..], erase, b"ada\n"].concat(),
            &[TooLong, line("ada")],
        );
    }
}

#[test]
fn any_command_ends_an_open_subnegotiation_and_is_obeyed() {
    let after = |command: &[u8]| [b"a\xff\xfa\x18", command, b"b\n"].concat();
    assert_frames(
        &after(b"\xff\xf4\xff\xfd\x06"),
        &[Interrupt, Reply([0xff, 0xfc, 6]), line("ab")],
    );
    assert_frames(&after(b"\xff\xfb\x01"), &[Reply([0xff, 0xfe, 1]), line("ab")]);
    assert_frames(&after(b"\xff\xf6"), &[AreYouThere, line("ab")]);
    assert_frames(&after(b"\xff\xf7"), &[line("b")]);
    assert_frames(&after(b"\xff\xf1"), &[line("ab")]);
    assert_frames(&after(b"\xff\xfa\x1fx\xff\x01x\xff\xf0"), &[line("ab")]);
}

#[test]
fn empty_lines_and_tabs_are_kept() {
    assert_frames(b"\r\n\n\r\r\0", &[line(""), line(""), line(""), line("")]);
    assert_frames(b"1\t2\n", &[line("1 2")]);
}

#[test]
fn an_unfinished_escape_sequence_ends_with_its_line() {
    assert_frames(b"a\x1b]0;x\nb\x1b[1\nc\x1b\nd", &["a", "b", "c", "d"].map(line));
}

#[test]
fn offers_are_refused() {
    let refusals = [Reply([0xff, 0xfe, 0x1f]), Reply([0xff, 0xfc, 0x01])];
    assert_frames(b"\xff\xfb\x1f\xff\xfd\x01", &refusals);
}

#[test]
fn keys_that_act_at_once() {
    let mark = Reply([0xff, 0xfc, 0x06]);
    assert_frames(b"\xff\xf4\xff\xfd\x06", &[Interrupt, mark.clone()]);
    assert_frames(b"\xff\xed\xff\xfd\x06", &[mark]);
    assert_frames(b"\x03\x04\xff\xf6", &[Quit, Quit, AreYouThere]);
    assert_frames(b"a\nb\xff\xec", &[line("a"), line("b"), End]);
}

#[test]
fn a_line_that_is_not_utf8_spoils_no_other() {
    for stream in [&b"Jos\xe9\r\na\n"[..], b"\xff\xff\na\n", b"Lo\xff\na\n"] {
        assert_frames(stream, &[NotUtf8, line("a")]);
    }
}

#[test]
fn a_long_line_is_refused_once_as_soon_as_it_passes_the_limit() {
    let longest = "x".repeat(MAX_LINE);
    assert_frames(format!("{longest}\r\n").as_bytes(), &[line(&longest)]);
    assert_frames(format!("{longest}x").as_bytes(), &[TooLong]);
    let endless = longest.repeat(10) + "\r\nada\r\n";
    assert_frames(endless.as_bytes(), &[TooLong, line("ada")]);
}

#[test]
fn an_endless_subnegotiation_is_counted_but_never_becomes_text() {
    let stream = [&b"\xff\xfa"[..], &b"ada\n".repeat(MAX_LINE)].concat();
    assert_eq!(decode(stream.chunks(100)), [Bulk, Bulk, Bulk, Bulk]);
}

/// Mostly the bytes that mean something, since uniform noise seldom forms a command.
fn stream() -> impl Strategy<Value = Vec<u8>> {
    let meaningful = b"\xff\xff\xff\xff\xfa\xf0\xfb\xfd\xec\xf7\r\n\0\x08\x15\x17 \x1b[]O\x07a";
    let piece = prop_oneof![
        30 => prop::sample::select(&meaningful[..]).prop_map(|byte| vec![byte]),
        8 => any::<u8>().prop_map(|byte| vec![byte]),
        4 => any::<char>().prop_map(|c| c.to_string().into_bytes()),
        1 => (MAX_LINE - 4..MAX_LINE + 4).prop_map(|length| vec![b'x'; length]),
    ];
    prop::collection::vec(piece, 0..120).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn any_stream_decodes_soundly(stream in stream(), size in 1..40_usize) {
        check(&stream, size);
    }

    #[test]
    fn uneven_pieces_change_nothing(pieces in prop::collection::vec(stream(), 0..5)) {
        let whole = decode([&pieces.concat()[..]]);
        prop_assert_eq!(decode(pieces.iter().map(Vec::as_slice)), whole);
    }
}
