//! How a subcommand prints its text, and the errors with which it can fail.

use std::io::{self, Write};

use crate::store::Operator;

#[derive(Debug, thiserror::Error)]
pub(super) enum Error {
    /// A mistake in the flags, the variables or the settings file. It gives exit code 2.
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

/// Writes to standard output. Unlike `print!`, it does not panic if the reader leaves early, as
/// `head` does.
pub(super) fn print(text: &str) -> Result<(), Error> {
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

/// Without the server's `--state-dir`, a command may have changed a file that no server uses.
pub(super) fn remark_changed(file: &Operator) {
    remark(&format!("changed {}", file.path().display()));
}

/// Like `1 entry` or `2 entries`.
pub(super) fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}

/// Writes one line to standard error.
pub(super) fn remark(message: &str) {
    // The message may quote a file or a flag, and must stay on one line whatever they hold.
    let message = message.replace(char::is_control, " ");
    let _ = writeln!(io::stderr(), "nimatron: {message}");
}
