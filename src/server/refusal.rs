//! The reasons for turning a connection away.

/// The `reason` for a WebSocket that another site's page asks for. It gets a 403, and no socket.
pub(super) const FOREIGN_ORIGIN: &str = "origin";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Refusal {
    Full,
    AddressFull,
    NoProxyHeader,
}

impl Refusal {
    pub(super) const ALL: [Self; 3] = [Self::Full, Self::AddressFull, Self::NoProxyHeader];

    /// The `reason` in the log and the metrics.
    pub(super) fn label(self) -> &'static str {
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
