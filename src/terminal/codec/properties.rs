//! What must hold for every byte stream. The property tests and the fuzz target share it.

use tokio_util::bytes::BytesMut;
use tokio_util::codec::Decoder;

use super::{Frame, LineCodec, MAX_LINE};

/// Decodes a stream that arrives in `pieces` and then ends, watching the codec's memory.
pub(crate) fn decode<'a>(pieces: impl IntoIterator<Item = &'a [u8]>) -> Vec<Frame> {
    let mut codec = LineCodec::new(true);
    let mut input = BytesMut::new();
    let mut frames = Vec::new();
    for piece in pieces {
        input.extend_from_slice(piece);
        frames.extend(std::iter::from_fn(|| codec.decode(&mut input).unwrap()));
        assert!(input.is_empty(), "input piles up");
        assert!(codec.editor.bytes_held() <= MAX_LINE);
    }
    frames.extend(std::iter::from_fn(|| codec.decode_eof(&mut input).unwrap()));
    frames
}

/// Panics if `stream` decodes wrongly, or differently when it comes in pieces of `size` bytes.
pub(crate) fn check(stream: &[u8], size: usize) {
    let frames = decode([stream]);
    assert_eq!(frames, decode(stream.chunks(size)));

    let (mut replies, mut counted) = (0, 0);
    for frame in &frames {
        match frame {
            Frame::Line(line) => {
                assert!(line.len() <= MAX_LINE);
                assert!(!line.bytes().any(|byte| byte.is_ascii_control()));
                counted += 1;
            }
            Frame::NotUtf8 | Frame::Bulk => counted += 1,
            Frame::Reply(reply) => {
                assert!(matches!(reply, [0xff, 0xfc | 0xfe, _]), "not a refusal");
                replies += 1;
            }
            _ => {}
        }
    }
    let offers = stream.windows(2).filter(|pair| matches!(pair, [0xff, 0xfb | 0xfd]));
    assert!(replies <= offers.count(), "a reply to nothing");
    assert!(counted >= stream.len() / (MAX_LINE + 1), "bytes escape the rate limit");
}
