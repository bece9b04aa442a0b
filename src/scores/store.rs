//! The score file: opening it, checking it, and one transaction for each operation.
//!
//! Each operation opens it, checks its version and closes it again. So it may be shared, removed
//! or upgraded under a running server. It keeps SQLite's rollback journal: unlike WAL, that
//! lets a reader open it without creating any file.

use std::fs::DirBuilder;
use std::io;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::{Connection, ErrorCode, OpenFlags, TransactionBehavior};

use super::batch::Batch;
use super::board::Boards;
use super::queries;
use crate::clock::UnixTime;

const VERSION: i32 = 1;
const APPLICATION_ID: i32 = i32::from_be_bytes(*b"NIMA");
const LOCK_WAIT: Duration = Duration::from_secs(2);

#[derive(Debug, thiserror::Error)]
#[error("{}: {problem}", path.display())]
pub(crate) struct StoreError {
    path: PathBuf,
    problem: Problem,
}

#[derive(Debug, thiserror::Error)]
enum Problem {
    #[error("there is no score file here")]
    Missing,
    #[error("cannot create its folder: {0}")]
    Folder(io::Error),
    #[error("it is from a newer Nimatron (format {0}, and this one reads up to {VERSION})")]
    Newer(i32),
    #[error("it is damaged, or is not a Nimatron score file")]
    Damaged,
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
    /// Whether the disk is only locked, full or failing, so that a later try may work.
    pub(super) fn may_pass(&self) -> bool {
        use ErrorCode::{DatabaseBusy, DiskFull, SystemIoFailure};
        matches!(&self.problem, Problem::Sqlite(error)
            if matches!(error.sqlite_error_code(), Some(DatabaseBusy | DiskFull | SystemIoFailure)))
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Access {
    Read,
    Change,
    Create,
}

pub(crate) struct Store {
    path: PathBuf,
}

impl Store {
    pub(crate) fn in_folder(folder: &Path) -> Self {
        // Absolute, so that messages are exact and SQLite cannot take it for a `file:` URI.
        let path = folder.join("scores.db");
        Self { path: std::path::absolute(&path).unwrap_or(path) }
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// Creates the file if need be, proves that it is sound and can be written, and gives the best.
    pub(super) fn prepare(&self) -> Result<Boards, StoreError> {
        self.transact(Access::Create, |db| {
            check_pages(db)?;
            let best = queries::best(db)?;
            db.pragma_update(None, "user_version", VERSION)?;
            Ok(best)
        })
    }

    pub(super) fn save(&self, batch: &Batch) -> Result<(), StoreError> {
        self.transact(Access::Create, |db| {
            queries::add(db, batch)?;
            Ok(queries::prune(db)?)
        })
    }

    pub(super) fn best(&self) -> Result<Boards, StoreError> {
        match self.transact(Access::Read, |db| Ok(queries::best(db)?)) {
            // It has been moved away. The next save starts a new one.
            Err(StoreError { problem: Problem::Missing, .. }) => Ok(Boards::default()),
            result => result,
        }
    }

    /// The all-time tallies, with everyone who has played at or after `since`.
    pub(crate) fn everyone(&self, since: UnixTime) -> Result<Boards, StoreError> {
        self.transact(Access::Read, |db| {
            check_pages(db)?;
            Ok(queries::boards(db, since, i64::MAX)?)
        })
    }

    /// Removes every name that `matches`, and gives those names. The tallies stay.
    pub(crate) fn remove(&self, matches: impl Fn(&str) -> bool) -> Result<Vec<String>, StoreError> {
        self.transact(Access::Change, |db| {
            check_pages(db)?;
            Ok(queries::remove(db, matches)?)
        })
    }

    fn transact<T>(
        &self,
        access: Access,
        work: impl FnOnce(&Connection) -> Result<T, Problem>,
    ) -> Result<T, StoreError> {
        let attempt = || {
            let mut connection = self.open(access)?;
            let db = connection.transaction_with_behavior(match access {
                Access::Read => TransactionBehavior::Deferred,
                Access::Change | Access::Create => TransactionBehavior::Immediate,
            })?;
            check_version(&db, access)?;
            let result = work(&db)?;
            db.commit()?;
            Ok(result)
        };
        attempt().map_err(|problem| StoreError { path: self.path.clone(), problem })
    }

    fn open(&self, access: Access) -> Result<Connection, Problem> {
        // A reader needs to write too, if a killed server left a transaction to roll back.
        let mut flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        if access == Access::Create {
            let folder = self.path.parent().unwrap_or(&self.path);
            DirBuilder::new()
                .recursive(true)
                .mode(0o700)
                .create(folder)
                .map_err(Problem::Folder)?;
            flags |= OpenFlags::SQLITE_OPEN_CREATE;
        } else if !self.path.try_exists()? {
            return Err(Problem::Missing);
        }
        // SQLite would take a file of one byte for an empty one, and overwrite it.
        if self.path.metadata().is_ok_and(|file| file.len() == 1) {
            return Err(Problem::Damaged);
        }
        let connection = Connection::open_with_flags(&self.path, flags)?;
        connection.busy_timeout(LOCK_WAIT)?;
        // A hardened service has no folder for temporary files.
        connection.pragma_update(None, "temp_store", "memory")?;
        Ok(connection)
    }
}

fn check_version(db: &Connection, access: Access) -> Result<(), Problem> {
    let pragma = |name| db.pragma_query_value(None, name, |row| row.get::<_, i32>(0));
    match (pragma("application_id")?, pragma("user_version")?) {
        (APPLICATION_ID, VERSION) => Ok(()),
        (APPLICATION_ID, newer) if newer > VERSION => Err(Problem::Newer(newer)),
        (0, 0) if pragma("schema_version")? == 0 => {
            if access != Access::Create {
                return Err(Problem::Missing);
            }
            db.execute_batch(include_str!("schema.sql"))?;
            db.pragma_update(None, "application_id", APPLICATION_ID)?;
            Ok(db.pragma_update(None, "user_version", VERSION)?)
        }
        _ => Err(Problem::Damaged),
    }
}

fn check_pages(db: &Connection) -> Result<(), Problem> {
    let verdict: String = db.query_row("PRAGMA quick_check(1)", [], |row| row.get(0))?;
    if verdict == "ok" { Ok(()) } else { Err(Problem::Damaged) }
}
