//! What can be wrong with the score file, and whether waiting may mend it.

use std::io::{self, ErrorKind};
use std::path::PathBuf;

use rusqlite::ErrorCode;

#[derive(Debug, thiserror::Error)]
#[error("{}: {problem}", path.display())]
pub(crate) struct StoreError {
    pub(super) path: PathBuf,
    pub(super) problem: Problem,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum Problem {
    #[error("there is no score file here")]
    Missing,
    #[error("cannot create its folder: {0}")]
    Folder(io::Error),
    #[error("it is from a newer Nimatron (format {found}, and this one reads up to {known})")]
    Newer { found: i32, known: i32 },
    #[error("it is damaged, or is not a Nimatron score file")]
    Damaged,
    #[error("cannot open it: {0}")]
    Unwritable(io::Error),
    #[error("{0}")]
    Io(#[from] io::Error),
    #[error("{0}")]
    Sqlite(rusqlite::Error),
}

impl From<rusqlite::Error> for Problem {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(ErrorCode::NotADatabase | ErrorCode::DatabaseCorrupt) => Self::Damaged,
            _ => Self::Sqlite(error),
        }
    }
}

impl StoreError {
    /// Whether the disk is only locked, full or failing, or the file has the wrong owner.
    pub(crate) fn may_pass(&self) -> bool {
        use ErrorCode::{DatabaseBusy, DiskFull, SystemIoFailure};
        match &self.problem {
            Problem::Sqlite(error) => {
                matches!(error.sqlite_error_code(), Some(DatabaseBusy | DiskFull | SystemIoFailure))
            }
            Problem::Folder(error) | Problem::Io(error) => {
                matches!(error.kind(), ErrorKind::StorageFull | ErrorKind::QuotaExceeded)
            }
            Problem::Unwritable(error) => error.kind() == ErrorKind::PermissionDenied,
            Problem::Missing | Problem::Newer { .. } | Problem::Damaged => false,
        }
    }

    /// Whether there is nowhere for a score file to be.
    pub(crate) fn has_no_folder(&self) -> bool {
        !self.may_pass() && !self.path.parent().is_some_and(|folder| folder.is_dir())
    }
}
