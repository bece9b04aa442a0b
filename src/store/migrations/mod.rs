//! The score file's formats. Migration N takes a file from format N - 1 to N, and an empty file is
//! format 0. So a new file is made by the same steps as an old one is brought up to date.
//!
//! A released migration never changes. To change a table, add the next one.

use rusqlite::{Connection, Result};

const MIGRATIONS: [&str; 2] = [include_str!("1.sql"), include_str!("2.sql")];
/// The format that this build reads and writes. SQLite keeps it as `user_version`.
pub(super) const FORMAT: u32 = MIGRATIONS.len() as u32;
pub(super) const APPLICATION_ID: i32 = i32::from_be_bytes(*b"NIMA");
/// With SQLite's usual cache of 2 MB, a large file's indexes would be read many times over.
const CACHE_KILOBYTES: i32 = 64_000;

/// Takes `db` from the format `from` to [`FORMAT`]. The caller makes it one transaction.
pub(super) fn migrate(db: &Connection, from: u32) -> Result<()> {
    // A negative size is in kilobytes, and a positive one in pages.
    db.pragma_update(None, "cache_size", -CACHE_KILOBYTES)?;
    MIGRATIONS.iter().skip(from as usize).try_for_each(|sql| db.execute_batch(sql))?;
    db.pragma_update(None, "application_id", APPLICATION_ID)?;
    db.pragma_update(None, "user_version", FORMAT)
}
