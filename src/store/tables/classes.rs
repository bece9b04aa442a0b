//! Lists the classes, and deletes their lines. Only a person's command ever deletes one.

use rusqlite::{Connection, Result, params};

use super::lessons::{self, LAST_ACTIVE, Lesson};
use crate::text::Class;

pub(crate) struct ClassSummary {
    pub(crate) class: Class,
    /// Oldest first.
    pub(crate) lessons: Vec<Lesson>,
    /// Each spelling of each student's name.
    pub(crate) names: Vec<String>,
}

/// Every class, the one that played last first.
pub(crate) fn tags(db: &Connection) -> Result<Vec<Class>> {
    let sql = format!("SELECT class FROM members GROUP BY class ORDER BY max({LAST_ACTIVE}) DESC");
    let tags: Vec<String> =
        db.prepare(&sql)?.query_map([], |row| row.get(0))?.collect::<Result<_>>()?;
    Ok(tags.iter().filter_map(|tag| Class::parse(tag)).collect())
}

pub(crate) fn summary(db: &Connection, class: &Class) -> Result<ClassSummary> {
    let mut select = db.prepare_cached("SELECT DISTINCT name FROM members WHERE class = ?")?;
    let names = select.query_map([class.as_str()], |row| row.get(0))?.collect::<Result<_>>()?;
    Ok(ClassSummary { lessons: lessons::all(db, class)?, class: class.clone(), names })
}

pub(crate) fn remove(db: &Connection, class: &Class) -> Result<()> {
    // Otherwise a student who resumed would bring back their own line, as if nobody else had come.
    db.execute(
        "UPDATE visits SET state = json_remove(state, '$.class')
         WHERE json_valid(state) AND state ->> 'class' = ?",
        [class.as_str()],
    )?;
    remove_members(db, "members WHERE class = ?", params![class.as_str()]).map(drop)
}

/// Deletes the lines of the students called `name`, in one class or in all. Gives the class of each.
pub(crate) fn remove_student(
    db: &Connection,
    name: &str,
    only: Option<&Class>,
) -> Result<Vec<String>> {
    let members = "members WHERE name = ? AND class = coalesce(?, class)";
    remove_members(db, members, params![name, only.map(Class::as_str)])
}

fn remove_members(
    db: &Connection,
    members: &str,
    parameters: &[&dyn rusqlite::ToSql],
) -> Result<Vec<String>> {
    // These go first, because only `members` says which class they are in.
    for table in ["lines", "side_lines"] {
        let sql = format!("DELETE FROM {table} WHERE visit IN (SELECT visit FROM {members})");
        db.execute(&sql, parameters)?;
    }
    db.prepare(&format!("DELETE FROM {members} RETURNING class"))?
        .query_map(parameters, |row| row.get(0))?
        .collect()
}
