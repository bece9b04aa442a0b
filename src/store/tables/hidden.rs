//! The `hidden` table: texts that keep a name out of the players' sight.

use rusqlite::{Connection, Result};

use crate::text::{fold, has_word};

#[derive(Clone, PartialEq)]
pub(crate) struct Hidden {
    pub(crate) text: String,
    /// It hides a name only where it is a whole word of it.
    pub(crate) whole_word: bool,
}

pub(crate) fn list(db: &Connection) -> Result<Vec<Hidden>> {
    db.prepare_cached("SELECT text, whole_word FROM hidden")?
        .query_map([], |row| Ok(Hidden { text: row.get(0)?, whole_word: row.get(1)? }))?
        .collect()
}

/// It replaces the same text, so `--word` narrows an earlier `hide`.
pub(crate) fn add(db: &Connection, Hidden { text, whole_word }: &Hidden) -> Result<()> {
    remove(db, text)?;
    db.execute("INSERT INTO hidden (text, whole_word) VALUES (?, ?)", (text, whole_word)).map(drop)
}

/// Tells whether `text` was there, however it was written.
pub(crate) fn remove(db: &Connection, text: &str) -> Result<bool> {
    let mut removed = 0;
    for same in list(db)?.iter().filter(|listed| fold(&listed.text) == fold(text)) {
        removed += db.execute("DELETE FROM hidden WHERE text = ?", [&same.text])?;
    }
    Ok(removed > 0)
}

/// Tells whether players may see a name. The default hides none.
#[derive(Default, PartialEq)]
pub(crate) struct Filter(Vec<Hidden>);

impl Filter {
    pub(crate) fn new(list: &[Hidden]) -> Self {
        let folded = list.iter().map(|it| Hidden { text: fold(&it.text), ..*it });
        Self(folded.filter(|it| !it.text.is_empty()).collect())
    }

    pub(super) fn read(db: &Connection) -> Result<Self> {
        Ok(Self::new(&list(db)?))
    }

    pub(crate) fn shows(&self, name: &str) -> bool {
        if self.0.is_empty() {
            return true;
        }
        let name = fold(name);
        let hides =
            |it: &Hidden| name.contains(&it.text) && (!it.whole_word || has_word(&name, &it.text));
        !self.0.iter().any(hides)
    }
}
