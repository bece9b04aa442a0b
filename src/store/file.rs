//! The score file: opening it, checking it, one transaction at a time, and what can go wrong.
//!
//! Each transaction opens the file, checks its version and closes it again. So it may be shared,
//! removed or restored under a running server. It keeps SQLite's rollback journal: unlike WAL,
//! that lets a reader open it without creating any file.

use std::fs::{DirBuilder, File};
use std::io::{self, ErrorKind};
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::{Connection, ErrorCode, OpenFlags, TransactionBehavior};

const LOCK_WAIT: Duration = Duration::from_secs(2);
const VERSION: i32 = 1;
const APPLICATION_ID: i32 = i32::from_be_bytes(*b"NIMA");
/// Everything that a file lacks is added in one transaction, so a file with this table lacks nothing.
const NEWEST_TABLE: &str = "teacher_key";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Access {
    Read,
    Write,
    /// Write, to a new file if there is none.
    Create,
}

/// How closely to read the whole file through.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Check {
    Quick,
    /// Also compares each index with its table, and so finds whatever a query can trip over.
    Full,
}

#[derive(Clone)]
pub(crate) struct ScoreFile {
    path: PathBuf,
}

impl ScoreFile {
    pub(crate) fn in_folder(folder: &Path) -> Self {
        // Absolute, so that messages are exact and SQLite cannot take it for a `file:` URI.
        let path = folder.join("scores.db");
        Self { path: std::path::absolute(&path).unwrap_or(path) }
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    pub(super) fn is_missing(&self) -> bool {
        self.path.metadata().map_or_else(|it| it.kind() == ErrorKind::NotFound, |it| it.len() == 0)
    }

    /// Creates the file if need be. It always writes, and so proves that it can.
    pub(super) fn create(&self) -> Result<(), StoreError> {
        self.transact(Access::Create, |db| db.pragma_update(None, "user_version", VERSION))
    }

    /// Passes if the file is sound, or if there is none.
    pub(super) fn check(&self, check: Check) -> Result<(), StoreError> {
        let read = |db: &Connection| db.execute_batch("SELECT 1 FROM tallies, players LIMIT 0");
        match self.attempt(Access::Read, Some(check), read) {
            Ok(()) | Err(Problem::Missing) => Ok(()),
            Err(problem) => Err(self.error(problem)),
        }
    }

    pub(super) fn transact<T>(
        &self,
        access: Access,
        work: impl FnOnce(&Connection) -> rusqlite::Result<T>,
    ) -> Result<T, StoreError> {
        self.attempt(access, None, work).map_err(|problem| self.error(problem))
    }

    /// The same, on a file that first proves to be sound.
    pub(super) fn checked<T>(
        &self,
        access: Access,
        work: impl FnOnce(&Connection) -> rusqlite::Result<T>,
    ) -> Result<T, StoreError> {
        self.attempt(access, Some(Check::Quick), work).map_err(|problem| self.error(problem))
    }

    pub(super) fn error(&self, problem: Problem) -> StoreError {
        StoreError { path: self.path.clone(), problem }
    }

    fn attempt<T>(
        &self,
        access: Access,
        check: Option<Check>,
        work: impl FnOnce(&Connection) -> rusqlite::Result<T>,
    ) -> Result<T, Problem> {
        let mut connection = self.open(access)?;
        let db = connection.transaction_with_behavior(match access {
            Access::Read => TransactionBehavior::Deferred,
            Access::Write | Access::Create => TransactionBehavior::Immediate,
        })?;
        match check_version(&db) {
            Err(Problem::Missing) if access == Access::Create => {
                db.execute_batch(include_str!("tables/format-1.sql"))?;
                db.pragma_update(None, "application_id", APPLICATION_ID)?;
            }
            checked => checked?,
        }
        if let Some(check) = check {
            check_pages(&db, check)?;
        }
        if !db.table_exists(None, NEWEST_TABLE)? {
            add_tables(&db, access)?;
        }
        let result = work(&db)?;
        db.commit()?;
        Ok(result)
    }

    fn open(&self, access: Access) -> Result<Connection, Problem> {
        let exists = self.path.try_exists()?;
        if !exists {
            if access != Access::Create {
                return Err(Problem::Missing);
            }
            let folder = self.path.parent().unwrap_or(&self.path);
            DirBuilder::new()
                .recursive(true)
                .mode(0o700)
                .create(folder)
                .map_err(Problem::Folder)?;
        }
        // Open the file ourselves first. SQLite would create it readable by all, although it holds
        // marks, codes and the teacher's key. SQLite also would not say why an open has failed.
        let mut options = File::options();
        options.read(true).write(access != Access::Read).create(!exists).mode(0o600);
        let problem = if exists { Problem::Unopenable } else { Problem::Io };
        // SQLite would take a file of one byte for an empty one, and overwrite it.
        if options.open(&self.path).map_err(problem)?.metadata()?.len() == 1 {
            return Err(Problem::Damaged);
        }
        // A reader needs to write too, if a killed server left a transaction to roll back.
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let connection = Connection::open_with_flags(&self.path, flags)?;
        connection.busy_timeout(LOCK_WAIT)?;
        // A hardened service has no folder for temporary files.
        connection.pragma_update(None, "temp_store", "memory")?;
        Ok(connection)
    }
}

/// An empty file is `Missing`.
fn check_version(db: &Connection) -> Result<(), Problem> {
    let pragma = |name| db.pragma_query_value(None, name, |row| row.get::<_, i32>(0));
    match (pragma("application_id")?, pragma("user_version")?) {
        (APPLICATION_ID, VERSION) => Ok(()),
        (APPLICATION_ID, found) if found > VERSION => Err(Problem::Newer(found)),
        (0, 0) if pragma("schema_version")? == 0 => Err(Problem::Missing),
        _ => Err(Problem::Damaged),
    }
}

fn check_pages(db: &Connection, check: Check) -> Result<(), Problem> {
    let pragma = match check {
        Check::Quick => "PRAGMA quick_check(1)",
        Check::Full => "PRAGMA integrity_check(1)",
    };
    let verdict: String = db.query_row(pragma, [], |row| row.get(0))?;
    if verdict == "ok" { Ok(()) } else { Err(Problem::Damaged) }
}

/// A file that an earlier release wrote, or a backup of one, lacks some tables. A writer adds them.
fn add_tables(db: &Connection, access: Access) -> rusqlite::Result<()> {
    let tables = include_str!("tables/added-tables.sql");
    if access == Access::Read {
        // A reader must not change the file, so it gets empty tables in memory. SQLite looks there
        // only for a table that the file does not have.
        db.execute_batch("ATTACH ':memory:' AS empty")?;
        return db.execute_batch(&tables.replace("IF NOT EXISTS ", "empty."));
    }
    db.execute_batch(tables)?;
    db.execute_batch(include_str!("tables/added-indexes.sql"))
}

#[derive(Debug, thiserror::Error)]
#[error("{}: {problem}", path.display())]
pub(crate) struct StoreError {
    path: PathBuf,
    problem: Problem,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum Problem {
    #[error("there is no score file here; start the server first, or give its --state-dir")]
    Missing,
    #[error("cannot create its folder: {0}")]
    Folder(io::Error),
    #[error("it is from a newer Nimatron (format {0}, and this one reads up to {VERSION})")]
    Newer(i32),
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

impl StoreError {
    /// Whether the error may go away while the server runs: a locked file, a full or failing disk,
    /// or a file with the wrong owner.
    pub(crate) fn may_pass(&self) -> bool {
        use ErrorCode::{DatabaseBusy, DiskFull, SystemIoFailure};
        match &self.problem {
            Problem::Sqlite(error) => {
                matches!(error.sqlite_error_code(), Some(DatabaseBusy | DiskFull | SystemIoFailure))
            }
            Problem::Folder(error) | Problem::Io(error) => {
                matches!(error.kind(), ErrorKind::StorageFull | ErrorKind::QuotaExceeded)
            }
            Problem::Unopenable(error) => error.kind() == ErrorKind::PermissionDenied,
            Problem::NoRoomForJournal => true,
            Problem::Missing | Problem::Newer(_) | Problem::Damaged | Problem::ReadOnlyFolder => {
                false
            }
        }
    }

    /// Whether there is nowhere for a score file to be.
    pub(crate) fn has_no_folder(&self) -> bool {
        !self.may_pass() && !self.path.parent().is_some_and(|folder| folder.is_dir())
    }

    pub(super) fn is_damage(&self) -> bool {
        matches!(self.problem, Problem::Damaged)
    }
}
