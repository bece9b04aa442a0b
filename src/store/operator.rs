//! What the operator's commands do to the score file. None of them creates or migrates one.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::Path;
use std::time::Duration;

use super::bounds::REPORT_LIFE;
use super::command_file::{CommandFile, Result};
use super::file::Access::{Read, Write};
use super::file::ScoreFile;
use super::tables::boards::{self, Board};
use super::tables::corrections::{Correction, Selection};
use super::tables::entries::{self, Summary};
use super::tables::hidden::{self, Filter, Hidden};
use super::tables::lessons::{self, Lesson, Listing, Pick, Scope};
use super::tables::marks::{self, Marks, Sheet};
use super::tables::report::{self, ReportRow};
use super::tables::{classes, key, until};
use crate::game::{Opponent, Variant};
use crate::text::{Class, StudentName};
use crate::visit::{TeacherKey, UnixTime};

const SUMMARIES_AT_ONCE: usize = 50_000;
/// How far back `hide` looks for the names that it now hides.
const RECENT_NAMES: Duration = Duration::from_hours(7 * 24);

pub(crate) struct Operator {
    file: CommandFile,
}

pub(crate) struct ClassSummary {
    pub(crate) class: Class,
    /// Oldest first.
    pub(crate) lessons: Vec<Lesson>,
    pub(crate) students: usize,
}

/// What `remove_player` found.
#[derive(Default)]
pub(crate) struct Removed {
    /// Each spelling of the name that went.
    pub(crate) names: BTreeSet<String>,
    /// The tags of the classes that have the name, and keep it.
    pub(crate) classes: BTreeSet<String>,
}

/// The commands that only read.
impl Operator {
    pub(crate) fn new(file: ScoreFile) -> Self {
        Self { file: CommandFile::new(file) }
    }

    pub(crate) fn path(&self) -> &Path {
        self.file.path()
    }

    /// A variant's boards, with everyone who has played at or after `since`.
    pub(crate) fn boards(
        &self,
        variant: Variant,
        since: UnixTime,
    ) -> Result<Vec<(Opponent, Board)>> {
        let board =
            |opponent| self.file.read(|db| boards::everyone(db, (variant, opponent), since));
        Opponent::ALL.into_iter().map(|opponent| Ok((opponent, board(opponent)?))).collect()
    }

    /// The variants that anybody has played at or after `since`.
    pub(crate) fn variants_played(&self, since: UnixTime) -> Result<Vec<Variant>> {
        self.file.read(|db| boards::variants_played(db, since))
    }

    /// Everyone's own games at or after `since`. An expired row is left off, deleted yet or not.
    pub(crate) fn everyone(&self, since: UnixTime) -> Result<Vec<ReportRow>> {
        let mut ids = Vec::new();
        self.for_each_entry(|it| {
            if !it.left_out && it.last_active >= since {
                ids.push(it.id);
            }
        })?;
        let period = since..=until(since);
        let expiry = UnixTime::ago(REPORT_LIFE);
        let is_wanted = |row: &ReportRow| {
            row.last_played.is_some_and(|time| {
                period.contains(&time) && (row.class.is_some() || time >= expiry)
            })
        };
        let rows = self.file.in_parts(Read, &ids, |db, &id| report::own_games(db, id))?;
        Ok(best_first(rows, is_wanted))
    }

    /// A class's own games since `since`, with the students who have joined and played none.
    pub(crate) fn own_games(&self, scope: &Scope, since: UnixTime) -> Result<Vec<ReportRow>> {
        let entries = self.list(scope)?.entries;
        let rows = self.file.in_parts(Read, &entries, |db, it| report::own_games(db, it.id))?;
        Ok(best_first(rows, |row| row.last_played.unwrap_or(row.last_active) >= since))
    }

    pub(crate) fn side_games(&self, scope: &Scope, since: UnixTime) -> Result<Vec<ReportRow>> {
        let entries = self.list(scope)?.entries;
        let rows = self.file.in_parts(Read, &entries, |db, it| report::side_games(db, it.id))?;
        Ok(best_first(rows, |row| row.last_played >= Some(since)))
    }

    pub(crate) fn sheet(&self, scope: &Scope) -> Result<Sheet> {
        let Listing { lessons, picked, entries } = self.list(scope)?;
        let entries =
            self.file.in_parts(Read, &entries, |db, &it| marks::read(db, &scope.class, it))?;
        Ok(Sheet { lessons, picked, entries })
    }

    /// All of the scope's lessons, whichever it picks. Oldest first.
    pub(crate) fn lessons(&self, scope: &Scope) -> Result<Vec<Lesson>> {
        self.file.read(|db| lessons::all(db, &scope.class, scope.left_out))
    }

    /// Whether the class has any entry, even one that is left out.
    pub(crate) fn has_class(&self, class: &Class) -> Result<bool> {
        self.file.read(|db| classes::exists(db, class))
    }

    fn list(&self, scope: &Scope) -> Result<Listing> {
        self.file.read(|db| lessons::list(db, scope))
    }

    /// Up to `most` tags. The class that played last comes first.
    pub(crate) fn recent_tags(&self, most: usize) -> Result<Vec<Class>> {
        self.file.read(|db| classes::recent_tags(db, most))
    }

    /// Every class. The one that played last comes first.
    pub(crate) fn classes(&self) -> Result<Vec<ClassSummary>> {
        let mut students: HashMap<String, HashSet<StudentName>> = HashMap::new();
        self.for_each_entry(|Summary { class, name, left_out, .. }| {
            let Some(tag) = class else { return };
            // A class is listed even if all of its entries are left out.
            let names = students.entry(tag).or_default();
            if !left_out {
                names.insert(StudentName::of(&name));
            }
        })?;
        let sizes =
            students.iter().filter_map(|(tag, names)| Some((Class::parse(tag)?, names.len())));
        let mut classes =
            self.file.in_parts(Read, &Vec::from_iter(sizes), |db, (class, students)| {
                let lessons = lessons::all(db, class, false)?;
                Ok([ClassSummary { class: class.clone(), lessons, students: *students }])
            })?;
        classes.sort_by_key(|summary| Reverse(summary.lessons.last().map(|it| it.last_active)));
        Ok(classes)
    }

    pub(crate) fn hidden(&self) -> Result<Vec<Hidden>> {
        self.file.read(hidden::list)
    }

    /// The last week's names that `hidden` hides, the latest first.
    pub(crate) fn names_hidden_by(&self, hidden: &Hidden) -> Result<Vec<String>> {
        let filter = Filter::new(std::slice::from_ref(hidden));
        let since = UnixTime::ago(RECENT_NAMES);
        let is_listed = |name: &str, time| time >= since && !filter.shows(name);
        let mut uses = self.file.read(boards::names)?;
        uses.retain(|(name, time)| is_listed(name, *time));
        self.for_each_entry(|Summary { name, last_active, .. }| {
            if is_listed(&name, last_active) {
                uses.push((name, last_active));
            }
        })?;
        uses.sort_by(|a, b| b.1.cmp(&a.1).then_with(|| a.0.cmp(&b.0)));
        let mut seen = HashSet::new();
        Ok(uses
            .into_iter()
            .map(|(name, _)| name)
            .filter(|name| seen.insert(name.clone()))
            .collect())
    }

    /// Goes through the whole table, with a transaction for each [`SUMMARIES_AT_ONCE`] entries.
    fn for_each_entry(&self, mut take: impl FnMut(Summary)) -> Result<()> {
        let mut after = i64::MIN;
        loop {
            let part = self.file.read(|db| entries::summaries(db, after, SUMMARIES_AT_ONCE))?;
            let Some(last) = part.last() else { return Ok(()) };
            after = last.id;
            part.into_iter().for_each(&mut take);
        }
    }
}

/// The commands that write.
impl Operator {
    /// The teacher's key, which is made now if there is none.
    pub(crate) fn key(&self) -> Result<TeacherKey> {
        if let Some(key) = self.file.read(key::read)? {
            return Ok(key);
        }
        self.file.write(|db| key::read(db)?.map_or_else(|| key::replace(db), Ok))
    }

    pub(crate) fn new_key(&self) -> Result<TeacherKey> {
        self.file.write(key::replace)
    }

    pub(crate) fn hide(&self, hidden: &Hidden) -> Result<()> {
        self.file.write(|db| hidden::add(db, hidden))
    }

    /// Tells whether `text` was among the hidden ones.
    pub(crate) fn unhide(&self, text: &str) -> Result<bool> {
        self.file.write(|db| hidden::remove(db, text))
    }

    /// Gives the entries that it has changed, as they were.
    pub(crate) fn correct(&self, correction: &Correction) -> Result<Vec<Marks>> {
        let listed = self.file.read_to_write(|db| correction.list(db))?;
        self.file.in_parts(Write, &listed, |db, &it| correction.apply(db, it))
    }

    /// Deletes a class's entries, or only those with one student's name, and gives them as they were.
    pub(crate) fn remove_entries(
        &self,
        class: &Class,
        name: Option<StudentName>,
    ) -> Result<Vec<Marks>> {
        let selection = Selection { class: class.clone(), pick: Pick::All, name, entry: None };
        let listed = self.file.read_to_write(|db| selection.list_all(db))?;
        self.file.in_parts(Write, &listed, |db, &it| {
            let Some(marks) = selection.read(db, it)? else { return Ok(None) };
            entries::delete(db, marks.id, Some(class))?;
            Ok(Some(marks))
        })
    }

    /// Takes a name off every board, and deletes its entries that are in no class.
    pub(crate) fn remove_player(&self, unwanted: &StudentName) -> Result<Removed> {
        let mut removed = Removed::default();
        for (name, _) in self.file.read_to_write(boards::names)? {
            if StudentName::of(&name) == *unwanted {
                removed.names.insert(name);
            }
        }
        self.file.in_parts(Write, &Vec::from_iter(&removed.names), |db, name| {
            boards::remove(db, name).map(Some)
        })?;

        let mut ids = Vec::new();
        self.for_each_entry(|Summary { id, class, name, .. }| {
            if StudentName::of(&name) != *unwanted {
                return;
            }
            if let Some(tag) = class {
                removed.classes.insert(tag);
            } else {
                ids.push(id);
                removed.names.insert(name);
            }
        })?;
        self.file.in_parts(Write, &ids, |db, &id| entries::delete(db, id, None).map(Some))?;
        Ok(removed)
    }
}

/// The wanted rows, ordered by the longest run, then the most found, then the fewest chances, and
/// then whoever came first.
fn best_first(mut rows: Vec<ReportRow>, is_wanted: impl Fn(&ReportRow) -> bool) -> Vec<ReportRow> {
    rows.retain(is_wanted);
    rows.sort_by_key(|row| {
        (Reverse((row.variant.is_some(), row.best_run, row.found)), row.chances, row.started)
    });
    rows
}
