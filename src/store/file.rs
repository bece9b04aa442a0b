//! The score file: opening it, checking it, migrating it, and one transaction at a time.
//!
//! Each transaction opens the file, checks its format and closes it again. So it may be shared,
//! removed or restored under a running server. It keeps SQLite's rollback journal: unlike WAL,
//! that lets a reader open it without creating any file.

use std::fs::{DirBuilder, File};
use std::io::ErrorKind;
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::backup::{Backup, StepResult};
use rusqlite::{Connection, OpenFlags, TransactionBehavior};
use sd_notify::NotifyState;
use tracing::info;

use super::LOG;
use super::error::{Problem, StoreError};
use super::migrations::{APPLICATION_ID, FORMAT, migrate};

const LOCK_WAIT: Duration = Duration::from_secs(2);
/// How long systemd is asked to wait for a start that migrates the file: an hour.
const MIGRATION_WAIT_MICROSECONDS: u32 = 3_600_000_000;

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
    /// Only a server migrates the file. A new command may be run while the old server is still up.
    may_migrate: bool,
}

impl ScoreFile {
    pub(crate) fn in_folder(folder: &Path) -> Self {
        // Absolute, so that messages are exact and SQLite cannot take it for a `file:` URI.
        let path = folder.join("scores.db");
        Self { path: std::path::absolute(&path).unwrap_or(path), may_migrate: false }
    }

    /// Any transaction then migrates a file in an older format, such as a restored backup.
    pub(super) fn for_a_server(self) -> Self {
        Self { may_migrate: true, ..self }
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    pub(super) fn is_missing(&self) -> bool {
        self.path.metadata().map_or_else(|it| it.kind() == ErrorKind::NotFound, |it| it.len() == 0)
    }

    /// Creates the file if need be. It always writes, and so proves that it can.
    pub(super) fn create(&self) -> Result<(), StoreError> {
        self.transact(Access::Create, |db| db.pragma_update(None, "user_version", FORMAT))
    }

    /// Passes if the file is sound, in whichever format, or if there is none.
    pub(super) fn check(&self, check: Check) -> Result<(), StoreError> {
        match self.open(Access::Read).and_then(|mut it| check_pages(&*it.transaction()?, check)) {
            Ok(()) | Err(Problem::Missing) => Ok(()),
            Err(problem) => Err(self.error(problem)),
        }
    }

    pub(super) fn transact<T>(
        &self,
        access: Access,
        work: impl FnOnce(&Connection) -> rusqlite::Result<T>,
    ) -> Result<T, StoreError> {
        self.attempt(access, work).map_err(|problem| self.error(problem))
    }

    /// A copy of the file in the present format. It is in memory, because a container or a hardened
    /// service has no folder for temporary files.
    pub(super) fn migrated_copy(&self) -> Result<Connection, Problem> {
        let mut copy = Connection::open_in_memory()?;
        copy.pragma_update(None, "temp_store", "memory")?;
        let original = self.open(Access::Read)?;
        // In one step, because SQLite would begin again after each of a running server's saves.
        if Backup::new(&original, &mut copy)?.step(-1)? != StepResult::Done {
            return Err(Problem::Io(ErrorKind::ResourceBusy.into()));
        }
        // If the migration fails, the copy is thrown away, so nothing needs to be rolled back.
        copy.pragma_update(None, "journal_mode", "off")?;
        migrate(&copy, format(&copy)?)?;
        Ok(copy)
    }

    pub(super) fn error(&self, problem: Problem) -> StoreError {
        StoreError { path: self.path.clone(), problem }
    }

    fn attempt<T>(
        &self,
        access: Access,
        work: impl FnOnce(&Connection) -> rusqlite::Result<T>,
    ) -> Result<T, Problem> {
        let mut connection = self.open(access)?;
        let db = connection.transaction_with_behavior(match access {
            Access::Read => TransactionBehavior::Deferred,
            Access::Write | Access::Create => TransactionBehavior::Immediate,
        })?;
        match format(&db)? {
            FORMAT => {}
            0 if access == Access::Create => migrate(&db, 0)?,
            0 => return Err(Problem::Missing),
            _ if self.may_migrate => {
                drop(db);
                self.migrate_in_place(connection)?;
                return self.attempt(access, work);
            }
            older => return Err(Problem::Older(older)),
        }
        let result = work(&db)?;
        db.commit()?;
        Ok(result)
    }

    fn migrate_in_place(&self, mut connection: Connection) -> Result<(), Problem> {
        let db = connection.transaction_with_behavior(TransactionBehavior::Exclusive)?;
        // Another server may have migrated the file while this one waited for the lock.
        let from = format(&db)?;
        if from == FORMAT {
            return Ok(());
        }
        let path = self.path.display();
        info!(target: LOG, %path, from, to = FORMAT, "migrating the score file");
        // If systemd cannot be told, the server's "ready" will fail too, and that is logged.
        let _ = sd_notify::notify(&[NotifyState::ExtendTimeoutUsec(MIGRATION_WAIT_MICROSECONDS)]);
        let migrated = migrate(&db, from).and_then(|()| db.commit());
        migrated.map_err(|error| Problem::Migrating(Box::new(error.into())))?;
        info!(target: LOG, %path, from, to = FORMAT, "score file migrated");
        Ok(())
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
        // Otherwise a deleted name would stay in the file, until its place was used again.
        connection.pragma_update(None, "secure_delete", true)?;
        connection.pragma_update(None, "foreign_keys", true)?;
        Ok(connection)
    }
}

/// The file's format, which is 0 if it is empty. It is never above [`FORMAT`].
fn format(db: &Connection) -> Result<u32, Problem> {
    let pragma = |name| db.pragma_query_value(None, name, |row| row.get::<_, i32>(0));
    match (pragma("application_id")?, pragma("user_version")?.try_into()) {
        (APPLICATION_ID, Ok(found @ 1..=FORMAT)) => Ok(found),
        (APPLICATION_ID, Ok(found @ 1..)) => Err(Problem::Newer(found)),
        (0, Ok(0)) if pragma("schema_version")? == 0 => Ok(0),
        _ => Err(Problem::Damaged),
    }
}

fn check_pages(db: &Connection, check: Check) -> Result<(), Problem> {
    if format(db)? == 0 {
        return Err(Problem::Missing);
    }
    let pragma = match check {
        Check::Quick => "PRAGMA quick_check(1)",
        Check::Full => "PRAGMA integrity_check(1)",
    };
    let verdict: String = db.query_row(pragma, [], |row| row.get(0))?;
    if verdict != "ok" {
        return Err(Problem::Damaged);
    }
    Ok(db.execute_batch("SELECT 1 FROM tallies, players LIMIT 0")?)
}
