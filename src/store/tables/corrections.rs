//! The teacher's corrections: rename, move to another class, and leave out or put back. Both the
//! board and `nimatron correct` come here. No correction changes a figure or deletes anything.

use rusqlite::{Connection, Result, params};

use super::lessons::{self, Listed, Pick, Scope};
use super::marks::{self, Marks};
use crate::text::{BadName, Class, Name, StudentName, tidy};
use crate::visit::Code;

/// Which of a class's entries are meant. Each part that is given narrows it.
#[derive(Clone)]
pub(crate) struct Selection {
    pub(crate) class: Class,
    pub(crate) pick: Pick,
    pub(crate) name: Option<StudentName>,
    /// An entry's number.
    pub(crate) entry: Option<i64>,
}

#[derive(Clone)]
pub(crate) enum Change {
    Rename(Name),
    MoveTo(Class),
    LeaveOut,
    PutBack,
}

#[derive(Clone)]
pub(crate) struct Correction {
    pub(crate) selection: Selection,
    pub(crate) change: Change,
}

impl Change {
    /// The name is held to the rules of `/name`.
    pub(crate) fn rename(typed: &str) -> Result<Self, &'static str> {
        refuse_a_code(typed)?;
        Name::parse(&tidy(typed)).map(Self::Rename).map_err(|bad| match bad {
            BadName::NoLetter => "a name needs a letter",
            BadName::TooLong => "that name is too long",
            BadName::Unprintable => "that name cannot be printed",
            BadName::Reserved => "that name is Nimatron's own",
        })
    }

    /// The tag is held to the rules of `/class`.
    pub(crate) fn move_to(typed: &str) -> Result<Self, &'static str> {
        refuse_a_code(typed)?;
        Class::parse(typed).map(Self::MoveTo).ok_or(Class::RULE)
    }
}

/// The projector shows names and tags to everybody.
fn refuse_a_code(typed: &str) -> Result<(), &'static str> {
    if Code::is_among_words(typed) { Err("that looks like a secret code") } else { Ok(()) }
}

impl Selection {
    /// The entries that may be meant, among those that are `left_out` or those that count. Their
    /// names have yet to be compared, by [`Self::read`].
    pub(crate) fn list(&self, db: &Connection, left_out: bool) -> Result<Vec<Listed>> {
        let scope = Scope { class: self.class.clone(), pick: self.pick.clone(), left_out };
        let mut entries = lessons::list(db, &scope)?.entries;
        entries.retain(|listed| self.entry.is_none_or(|id| id == listed.id));
        Ok(entries)
    }

    /// The same, whether they are left out or not.
    pub(crate) fn list_all(&self, db: &Connection) -> Result<Vec<Listed>> {
        Ok([self.list(db, false)?, self.list(db, true)?].concat())
    }

    /// A listed entry's marks, if it is meant.
    pub(crate) fn read(&self, db: &Connection, listed: Listed) -> Result<Option<Marks>> {
        let has_the_name =
            |marks: &Marks| self.name.as_ref().is_none_or(|it| *it == StudentName::of(&marks.name));
        Ok(marks::read(db, &self.class, listed)?.filter(has_the_name))
    }
}

impl Correction {
    /// The entries to give to [`Self::apply`].
    pub(crate) fn list(&self, db: &Connection) -> Result<Vec<Listed>> {
        match (&self.change, &self.selection.pick) {
            (Change::PutBack, _) => self.selection.list(db, true),
            // Otherwise an entry that was put back later would have the old name or class.
            (Change::Rename(_) | Change::MoveTo(_), Pick::All) => self.selection.list_all(db),
            _ => self.selection.list(db, false),
        }
    }

    /// Changes a listed entry if it is meant, and then gives it as it was.
    pub(crate) fn apply(&self, db: &Connection, listed: Listed) -> Result<Option<Marks>> {
        let Some(before) = self.selection.read(db, listed)? else { return Ok(None) };
        let set = |columns: &str, value: &dyn rusqlite::ToSql| {
            let sql = format!("UPDATE entries SET {columns} WHERE id = ?");
            db.prepare_cached(&sql)?.execute(params![value, listed.id])
        };
        match &self.change {
            Change::Rename(name) => set("name = ?, corrected = true", &name.as_str()),
            Change::MoveTo(class) => set("class = ?, corrected = true", &class.as_str()),
            Change::LeaveOut => set("left_out = ?", &true),
            Change::PutBack => set("left_out = ?", &false),
        }?;
        Ok(Some(before))
    }
}
