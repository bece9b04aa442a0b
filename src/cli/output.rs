//! What a subcommand leaves behind: its text, or its error.

use std::io::{self, Write};

#[derive(Debug, thiserror::Error)]
pub(super) enum Error {
    /// The flags, the variables or the settings file.
    #[error("{0}")]
    Settings(String),
    #[error("{0}")]
    Failed(String),
    #[error(transparent)]
    Bind(#[from] crate::server::BindError),
    #[error("cannot keep scores in {0}")]
    Start(crate::store::StoreError),
    #[error(transparent)]
    Store(#[from] crate::store::StoreError),
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// Unlike `print!`, this does not mind a reader that leaves early, as `head` does.
pub(super) fn print(text: &str) -> Result<(), Error> {
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}
