//! The `teacher_key` table, and the one check of the key.

use rusqlite::{Connection, OptionalExtension, Result};

use crate::visit::TeacherKey;

/// Until a key has been made, every key is wrong.
pub(crate) struct WrongKey;

/// Does `work` only if `given` is the teacher's key. A server reads and corrects marks in no other way.
pub(crate) fn unlock<T>(
    db: &Connection,
    given: TeacherKey,
    work: impl FnOnce() -> Result<T>,
) -> Result<Result<T, WrongKey>> {
    let opens = read(db)?.is_some_and(|key| key.is_same_as(given));
    Ok(if opens { Ok(work()?) } else { Err(WrongKey) })
}

/// `None` until a key has been made. A damaged key counts as none, and so opens nothing.
pub(crate) fn read(db: &Connection) -> Result<Option<TeacherKey>> {
    let mut select = db.prepare_cached("SELECT key FROM teacher_key")?;
    let stored: Option<String> = select.query_row([], |row| row.get(0)).optional()?;
    Ok(stored.as_deref().and_then(TeacherKey::parse))
}

/// Makes a key, in place of any earlier one.
pub(crate) fn replace(db: &Connection) -> Result<TeacherKey> {
    let key = TeacherKey::random();
    db.execute("DELETE FROM teacher_key", [])?;
    db.execute("INSERT INTO teacher_key (key) VALUES (?)", [key.shown()])?;
    Ok(key)
}
