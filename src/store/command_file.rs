//! The score file as a command uses it, perhaps beside a running server or in an older format.
//!
//! While a command has the file, a server cannot save. So no command checks the whole file, and work
//! that grows with the file is done in *parts*, each a short transaction of its own.

use std::cell::OnceCell;
use std::path::Path;
use std::thread::sleep;
use std::time::{Duration, Instant};

use rusqlite::Connection;

use super::error::{Problem, StoreError};
use super::file::{Access, ScoreFile};

/// A part takes no more items after this long. Its commit comes on top.
const PART_TIME: Duration = Duration::from_millis(150);
/// A server that waits to write tries the file at least every 100 ms, so it gets in between two parts
/// that write. After a part that only reads it needs no pause, because SQLite lets it in first.
const PAUSE_AFTER_WRITING: Duration = Duration::from_millis(120);

pub(super) type Result<T> = std::result::Result<T, StoreError>;

pub(super) struct CommandFile {
    file: ScoreFile,
    /// What is read in place of a file in an older format.
    copy: OnceCell<Connection>,
}

impl CommandFile {
    pub(super) fn new(file: ScoreFile) -> Self {
        Self { file, copy: OnceCell::new() }
    }

    pub(super) fn path(&self) -> &Path {
        self.file.path()
    }

    pub(super) fn read<T>(
        &self,
        mut work: impl FnMut(&Connection) -> rusqlite::Result<T>,
    ) -> Result<T> {
        let copy = match self.copy.get() {
            Some(copy) => copy,
            None => match self.file.transact(Access::Read, &mut work) {
                Err(StoreError { problem: Problem::Older(_), .. }) => {
                    let copy = self.file.migrated_copy().map_err(|it| self.file.error(it))?;
                    self.copy.get_or_init(|| copy)
                }
                result => return result,
            },
        };
        work(copy).map_err(|error| self.file.error(error.into()))
    }

    /// For a command that will go on to write, and so must refuse an older format at once.
    pub(super) fn read_to_write<T>(
        &self,
        work: impl FnOnce(&Connection) -> rusqlite::Result<T>,
    ) -> Result<T> {
        self.file.transact(Access::Read, work)
    }

    pub(super) fn write<T>(
        &self,
        work: impl FnOnce(&Connection) -> rusqlite::Result<T>,
    ) -> Result<T> {
        self.file.transact(Access::Write, work)
    }

    /// Gives all that `work` gives for each of the items.
    pub(super) fn in_parts<I, R: IntoIterator>(
        &self,
        access: Access,
        mut items: &[I],
        work: impl Fn(&Connection, &I) -> rusqlite::Result<R>,
    ) -> Result<Vec<R::Item>> {
        let mut results = Vec::new();
        while !items.is_empty() {
            let one_part = |db: &Connection| {
                let start = Instant::now();
                while let Some(item) = items.split_off_first() {
                    results.extend(work(db, item)?);
                    if start.elapsed() > PART_TIME {
                        break;
                    }
                }
                Ok(())
            };
            if access == Access::Read {
                self.read(one_part)?;
            } else {
                self.write(one_part)?;
                if !items.is_empty() {
                    sleep(PAUSE_AFTER_WRITING);
                }
            }
        }
        Ok(results)
    }
}
