//! Recognises a terminal's escape sequences (ECMA-48): arrow keys, paste brackets, titles.

const BEL: u8 = 0x07;
const ESC: u8 = 0x1b;

#[derive(Clone, Copy, Default)]
pub(super) enum Escape {
    #[default]
    Outside,
    Begun,
    /// CSI or SS3: parameters, then one final byte.
    Sequence,
    /// One more byte: the name of a character set, or a function key on the Linux console.
    Last,
    /// OSC: any text, up to BEL or `ESC \`.
    Text,
}

impl Escape {
    /// Whether `byte` belongs to a sequence. What follows a lone Esc key is ordinary typing.
    pub(super) fn swallows(&mut self, byte: u8) -> bool {
        let (next, swallowed) = match (*self, byte) {
            (_, ESC) => (Self::Begun, true),
            (Self::Begun, b'(' | b')') | (Self::Sequence, b'[') => (Self::Last, true),
            (Self::Last, b'0'..=b'~') => (Self::Outside, true),
            (Self::Begun, b'[' | b'O') | (Self::Sequence, b' '..=b'?') => (Self::Sequence, true),
            (Self::Begun, b'\\') | (Self::Sequence, b'@'..=b'~') | (Self::Text, BEL) => {
                (Self::Outside, true)
            }
            (Self::Begun, b']') | (Self::Text, _) => (Self::Text, true),
            _ => (Self::Outside, false),
        };
        *self = next;
        swallowed
    }
}
