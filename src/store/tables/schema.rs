//! Checks that a file is ours and sound, and lays out its tables.

use rusqlite::Connection;

use crate::store::problem::Problem;

const VERSION: i32 = 1;
const APPLICATION_ID: i32 = i32::from_be_bytes(*b"NIMA");

/// An empty file is `Missing`.
pub(crate) fn check_version(db: &Connection) -> Result<(), Problem> {
    let pragma = |name| db.pragma_query_value(None, name, |row| row.get::<_, i32>(0));
    match (pragma("application_id")?, pragma("user_version")?) {
        (APPLICATION_ID, VERSION) => Ok(()),
        (APPLICATION_ID, found) if found > VERSION => Err(Problem::Newer { found, known: VERSION }),
        (0, 0) if pragma("schema_version")? == 0 => Err(Problem::Missing),
        _ => Err(Problem::Damaged),
    }
}

pub(crate) fn check_pages(db: &Connection) -> Result<(), Problem> {
    let verdict: String = db.query_row("PRAGMA quick_check(1)", [], |row| row.get(0))?;
    if verdict == "ok" { Ok(()) } else { Err(Problem::Damaged) }
}

pub(crate) fn create(db: &Connection) -> rusqlite::Result<()> {
    db.execute_batch(include_str!("format-1.sql"))?;
    db.pragma_update(None, "application_id", APPLICATION_ID)?;
    stamp(db)
}

/// Always writes, and so proves that the file can be written.
pub(crate) fn stamp(db: &Connection) -> rusqlite::Result<()> {
    db.pragma_update(None, "user_version", VERSION)
}

pub(crate) fn complete(db: &Connection) -> rusqlite::Result<()> {
    db.execute_batch(include_str!("additions.sql"))
}

/// A reader may not add what a file from the first release lacks.
pub(super) fn has_table(db: &Connection, name: &str) -> rusqlite::Result<bool> {
    db.table_exists(None, name)
}
