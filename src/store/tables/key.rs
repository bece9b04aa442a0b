//! The `teacher_key` table.

use rusqlite::{Connection, OptionalExtension, Result};

use crate::visit::TeacherKey;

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
