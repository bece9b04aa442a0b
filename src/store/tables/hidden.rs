//! The `hidden` table: texts that keep a name out of the players' sight.

use rusqlite::{Connection, Result};

use super::schema::has_table;
use crate::text::caseless;

pub(crate) fn list(db: &Connection) -> Result<Vec<String>> {
    if !has_table(db, "hidden")? {
        return Ok(Vec::new());
    }
    db.prepare("SELECT text FROM hidden ORDER BY rowid")?.query_map([], |row| row.get(0))?.collect()
}

pub(crate) fn add(db: &Connection, text: &str) -> Result<()> {
    remove(db, text)?;
    db.execute("INSERT INTO hidden VALUES (?)", [text]).map(drop)
}

/// Tells whether `text` was there, in any case.
pub(crate) fn remove(db: &Connection, text: &str) -> Result<bool> {
    let mut removed = 0;
    for same in list(db)?.iter().filter(|listed| caseless(listed) == caseless(text)) {
        removed += db.execute("DELETE FROM hidden WHERE text = ?", [same])?;
    }
    Ok(removed > 0)
}

/// Tells whether players may see a name.
pub(super) fn filter(db: &Connection) -> Result<impl Fn(&str) -> bool + use<>> {
    let texts: Vec<_> = list(db)?.iter().map(|text| caseless(text)).collect();
    Ok(move |name: &str| {
        texts.is_empty() || {
            let name = caseless(name);
            !texts.iter().any(|text| name.contains(text))
        }
    })
}
