//! Every way for a connection to end.

/// A session's end, or the reason why there was none.
pub(crate) type Ending = Result<Leave, Refusal>;

/// Travels up by `?` to the one place that says goodbye.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Leave {
    /// The player answered N.
    Done,
    /// The player typed `/quit`.
    Quit,
    /// Ctrl-C or Ctrl-D. Unlike `/quit`, it leaves a duel open to come back to.
    CtrlC,
    /// The input ended, or the connection broke.
    Hangup,
    NameTimeout,
    IdleTimeout,
    Shutdown,
    /// Another connection has claimed the visit.
    Resumed,
    /// The first line was an HTTP request or an SSH banner.
    WrongProtocol,
    /// A bug of ours.
    Panic,
}

impl Leave {
    /// All but `CtrlC`, which has the label of `Quit`.
    pub(crate) const WITH_OWN_LABEL: [Self; 9] = [
        Self::Done,
        Self::Quit,
        Self::Hangup,
        Self::NameTimeout,
        Self::IdleTimeout,
        Self::Shutdown,
        Self::Resumed,
        Self::WrongProtocol,
        Self::Panic,
    ];

    /// The `reason` in the log and the metrics.
    pub(crate) fn label(self) -> &'static str {
        match self {
            Self::Done => "done",
            Self::Quit | Self::CtrlC => "quit",
            Self::Hangup => "hangup",
            Self::NameTimeout => "name_timeout",
            Self::IdleTimeout => "idle_timeout",
            Self::Shutdown => "shutdown",
            Self::Resumed => "resumed",
            Self::WrongProtocol => "wrong_protocol",
            Self::Panic => "panic",
        }
    }
}

/// Why a connection is turned away.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Refusal {
    Full,
    AddressFull,
    NoProxyHeader,
}

impl Refusal {
    pub(crate) const ALL: [Self; 3] = [Self::Full, Self::AddressFull, Self::NoProxyHeader];

    /// The `reason` in the log and the metrics.
    pub(crate) fn label(self) -> &'static str {
        match self {
            Self::Full => "max_sessions",
            Self::AddressFull => "max_sessions_per_ip",
            Self::NoProxyHeader => "proxy_header",
        }
    }

    pub(crate) fn explanation(self) -> &'static str {
        match self {
            Self::Full => "The server is full. Please try again in a few minutes.",
            Self::AddressFull => {
                "Too many players are here from your address. Please try again later."
            }
            Self::NoProxyHeader => "Connections from your address must begin with a PROXY header.",
        }
    }
}
