//! The close code of each kind of ending. They are part of the interface.

use tokio_tungstenite::tungstenite::Error;
use tokio_tungstenite::tungstenite::protocol::CloseFrame;

use crate::leave::Leave;
use crate::server::refusal::Refusal;

/// A code, and the word that goes with it.
#[derive(Clone, Copy)]
pub(super) struct Close(u16, &'static str);

impl Close {
    pub(super) const BINARY: Self = Self(1003, "binary");

    pub(super) fn ending(why: Result<Leave, Refusal>) -> Self {
        let code = match why {
            Ok(Leave::Done) => 1000,
            Ok(Leave::Quit) => 4000,
            Ok(Leave::Hangup) => 4001,
            Ok(Leave::NameTimeout) => 4002,
            Ok(Leave::IdleTimeout) => 4003,
            Ok(Leave::Resumed) => 4004,
            Ok(Leave::WrongProtocol) => 4005,
            Ok(Leave::Shutdown) => 1012,
            Ok(Leave::Panic) => 1011,
            Err(Refusal::Full) => 1013,
            Err(Refusal::AddressFull) => 4006,
            Err(Refusal::NoProxyHeader) => 1008,
        };
        Self(code, why.map_or_else(Refusal::label, Leave::label))
    }

    pub(super) fn fault(error: &Error) -> Self {
        match error {
            Error::Capacity(_) => Self(1009, "too_large"),
            Error::Utf8(_) => Self(1007, "not_utf8"),
            _ => Self(1002, "bad_frame"),
        }
    }

    pub(super) fn frame(self) -> CloseFrame {
        CloseFrame { code: self.0.into(), reason: self.1.into() }
    }
}
