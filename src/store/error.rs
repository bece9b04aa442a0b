//! What can go wrong with the score file, in words for the operator.

use std::io::{self, ErrorKind};
use std::path::PathBuf;

use rusqlite::ErrorCode;

use super::migrations::FORMAT;

#[derive(Debug, thiserror::Error)]
#[error("{}: {problem}", path.display())]
pub(crate) struct StoreError {
    pub(super) path: PathBuf,
    pub(super) problem: Problem,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum Problem {
    #[error("there is no score file here; start the server first, or give its --state-dir")]
    Missing,
    #[error("cannot create its folder: {0}")]
    Folder(io::Error),
    #[error("it is from a newer Nimatron (format {0}, and this one reads up to {FORMAT})")]
    Newer(u32),
    #[error("it is still in format {0}; start the new server first, which migrates it")]
    Older(u32),
    #[error("cannot migrate it to format {FORMAT}: {0}")]
    Migrating(Box<Problem>),
    #[error("it is damaged, or is not a Nimatron score file")]
    Damaged,
    #[error("cannot open it: {0}")]
    Unopenable(io::Error),
    #[error("cannot create its journal: the disk may be out of space or inodes")]
    NoRoomForJournal,
    #[error("cannot create its journal: permission denied in its folder")]
    ReadOnlyFolder,
    #[error("{0}")]
    Io(#[from] io::Error),
    #[error("{0}")]
    Sqlite(rusqlite::Error),
}

impl From<rusqlite::Error> for Problem {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(ErrorCode::NotADatabase | ErrorCode::DatabaseCorrupt) => Self::Damaged,
            // The file itself has just been opened, so these two are about the journal.
            Some(ErrorCode::CannotOpen) => Self::NoRoomForJournal,
            Some(ErrorCode::ReadOnly) => Self::ReadOnlyFolder,
            _ => Self::Sqlite(error),
        }
    }
}

impl Problem {
    fn may_pass(&self) -> bool {
        use ErrorCode::{DatabaseBusy, DiskFull, SystemIoFailure};
        match self {
            Self::Sqlite(error) => {
                matches!(error.sqlite_error_code(), Some(DatabaseBusy | DiskFull | SystemIoFailure))
            }
            Self::Folder(error) | Self::Io(error) => {
                matches!(error.kind(), ErrorKind::StorageFull | ErrorKind::QuotaExceeded)
            }
            Self::Unopenable(error) => error.kind() == ErrorKind::PermissionDenied,
            Self::NoRoomForJournal => true,
            Self::Migrating(cause) => cause.may_pass(),
            Self::Missing
            | Self::Newer(_)
            | Self::Older(_)
            | Self::Damaged
            | Self::ReadOnlyFolder => false,
        }
    }
}

impl StoreError {
    /// Whether the error may go away while the server runs: a locked file, a full or failing disk,
    /// or a file with the wrong owner.
    pub(crate) fn may_pass(&self) -> bool {
        self.problem.may_pass()
    }

    /// Whether there is nowhere for a score file to be.
    pub(crate) fn has_no_folder(&self) -> bool {
        !self.may_pass() && !self.path.parent().is_some_and(|folder| folder.is_dir())
    }
}
