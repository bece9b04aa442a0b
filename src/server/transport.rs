//! What the host needs from a stream that players arrive on.

use super::refusal::Refusal;
use crate::leave::Leave;
use crate::terminal::{Duplex, Wire};

pub(super) trait Transport: Duplex + Send + Sized + 'static {
    /// The `via` in the log.
    const VIA: &'static str;

    fn into_wire(self) -> Wire<Self>;

    /// Says why the stream is about to close, for a protocol that can pass that on.
    fn will_close(&mut self, _why: Result<Leave, Refusal>) {}

    /// Sends `text` to a newcomer, and closes, as well as that can be done without waiting.
    fn dismiss(self, text: &str);
}
