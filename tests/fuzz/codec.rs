//! Feeds the line codec arbitrary bytes. The first one says how the rest are split.

#![no_main]

#[expect(unused_imports, dead_code, reason = "the server uses more of the codec than this does")]
#[path = "../../src/terminal/codec/mod.rs"]
mod codec;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Some((&size, stream)) = bytes.split_first() {
        codec::properties::check(stream, usize::from(size) + 1);
    }
});
