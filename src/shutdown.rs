//! The signal that tells every task that the server is stopping.

use tokio_util::sync::CancellationToken;

/// The two stages of stopping a server.
#[derive(Clone, Default)]
pub(crate) struct Shutdown {
    /// No new game starts.
    pub(crate) begun: CancellationToken,
    /// Games still in progress end too.
    pub(crate) grace_over: CancellationToken,
}
