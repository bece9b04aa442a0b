//! The score file: opening it, checking it, and one transaction for each operation.
//!
//! Each operation opens it, checks its version and closes it again. So it may be shared, removed
//! or upgraded under a running server. It keeps SQLite's rollback journal: unlike WAL, that
//! lets a reader open it without creating any file.

use std::fs::{self, DirBuilder, File};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::{Connection, ErrorCode, OpenFlags, TransactionBehavior};

use super::problem::{Problem, StoreError};
use super::tables::{boards, schema};

const LOCK_WAIT: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Access {
    Read,
    Change,
    Create,
}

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

    /// Passes if the file is sound, or if there is none.
    pub(super) fn check(&self) -> Result<(), StoreError> {
        or_empty(self.checked(Access::Read, boards::best)).map(drop)
    }

    /// A file that has been moved away reads as empty. The next write starts a new one.
    pub(super) fn read<T: Default>(
        &self,
        work: impl FnOnce(&Connection) -> rusqlite::Result<T>,
    ) -> Result<T, StoreError> {
        or_empty(self.transact(Access::Read, |db| Ok(work(db)?)))
    }

    /// Creates the file if need be.
    pub(super) fn write<T>(
        &self,
        work: impl FnOnce(&Connection) -> rusqlite::Result<T>,
    ) -> Result<T, StoreError> {
        self.transact(Access::Create, |db| Ok(work(db)?))
    }

    /// Reads all of the file first, to prove that it is sound.
    pub(super) fn checked<T>(
        &self,
        access: Access,
        work: impl FnOnce(&Connection) -> rusqlite::Result<T>,
    ) -> Result<T, StoreError> {
        self.transact(access, |db| {
            schema::check_pages(db)?;
            Ok(work(db)?)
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
            match schema::check_version(&db) {
                Err(Problem::Missing) if access == Access::Create => schema::create(&db)?,
                checked => checked?,
            }
            if access != Access::Read {
                schema::complete(&db)?;
            }
            let result = work(&db)?;
            db.commit()?;
            Ok(result)
        };
        attempt().map_err(|problem| StoreError {
            path: self.path.clone(),
            problem: self.explain(problem),
        })
    }

    /// SQLite says only that it cannot open or write a file. Trying the same tells why.
    fn explain(&self, problem: Problem) -> Problem {
        let Problem::Sqlite(error) = &problem else { return problem };
        if !matches!(error.sqlite_error_code(), Some(ErrorCode::CannotOpen | ErrorCode::ReadOnly)) {
            return problem;
        }
        if self.path.exists()
            && let Err(error) = File::options().read(true).write(true).open(&self.path)
        {
            return Problem::Unwritable(error);
        }
        // The journal needs room in the folder. So does the file, if it is new.
        let probes = ["db-probe", "db-probe-journal"].map(|it| self.path.with_extension(it));
        let created = probes.iter().try_for_each(|probe| File::create(probe).map(drop));
        probes.iter().for_each(|probe| drop(fs::remove_file(probe)));
        created.map_or_else(Problem::Io, |()| problem)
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

fn or_empty<T: Default>(read: Result<T, StoreError>) -> Result<T, StoreError> {
    match read {
        Err(StoreError { problem: Problem::Missing, .. }) => Ok(T::default()),
        read => read,
    }
}
