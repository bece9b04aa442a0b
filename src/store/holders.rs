//! Which session holds each visit on this server, and who is here in each class.

use std::collections::HashMap;
use std::mem;
use std::sync::Arc;

use tokio::sync::oneshot;

use crate::interrupt::{Interrupt, Interrupts};
use crate::text::{Class, Name, StudentName};
use crate::visit::{Code, Doing, SideGame, Visit};

#[derive(Default)]
pub(super) struct Holders {
    by_code: HashMap<Code, Holder>,
    /// The students who are here, by their codes. A class with nobody here is not listed.
    by_class: HashMap<Class, HashMap<Code, Student>>,
}

struct Student {
    name: Name,
    compared_as: StudentName,
    entry_key: i64,
    doing: Doing,
}

struct Holder {
    session: Arc<Interrupts>,
    generation: i64,
    class: Option<Class>,
    /// Dropping this tells a waiting claim that the visit is free.
    claim: Option<oneshot::Sender<()>>,
}

impl Holders {
    pub(super) fn in_no_class(&self) -> usize {
        self.by_code.len().saturating_sub(self.by_class.values().map(HashMap::len).sum())
    }

    /// `None` if no session here holds the visit.
    pub(super) fn generation(&self, code: Code) -> Option<i64> {
        self.by_code.get(&code).map(|holder| holder.generation)
    }

    /// What each student of `class` is doing.
    pub(super) fn in_class(&self, class: &Class) -> impl ExactSizeIterator<Item = Doing> {
        self.students(class).map(|student| student.doing)
    }

    pub(super) fn students_called(&self, name: &StudentName, class: &Class) -> usize {
        self.students(class).filter(|student| student.compared_as == *name).count()
    }

    /// What the students of every class are doing, by the keys of their entries.
    pub(super) fn by_entry(&self) -> HashMap<i64, Doing> {
        let students = self.by_class.values().flat_map(HashMap::values);
        students.map(|student| (student.entry_key, student.doing)).collect()
    }

    fn students(&self, class: &Class) -> impl ExactSizeIterator<Item = &Student> {
        self.by_class.get(class).map(HashMap::values).unwrap_or_default()
    }

    pub(super) fn hold(&mut self, code: Code, generation: i64, session: &Arc<Interrupts>) {
        let holder = Holder { session: Arc::clone(session), generation, class: None, claim: None };
        self.by_code.insert(code, holder);
    }

    pub(super) fn let_go(&mut self, code: Code) {
        let class = self.by_code.remove(&code).and_then(|holder| holder.class);
        self.leave_class(code, class);
    }

    /// Tells the holder, if there is one, to let go. The receiver wakes when it has.
    pub(super) fn interrupt(&mut self, code: Code) -> Option<oneshot::Receiver<()>> {
        let holder = self.by_code.get_mut(&code)?;
        let (claim, freed) = oneshot::channel();
        holder.claim = Some(claim);
        holder.session.raise(Interrupt::Claimed);
        Some(freed)
    }

    /// For a session that has held two visits for a moment, and has now let go of the first. A claim
    /// on that one must not end the session, but a claim on `code` still must.
    pub(super) fn forget_other_claims(&self, code: Code) {
        if let Some(holder) = self.by_code.get(&code).filter(|holder| holder.claim.is_none()) {
            holder.session.forget(Interrupt::Claimed);
        }
    }

    /// Notes the class that a held visit is now in, and what its player is doing.
    pub(super) fn enrol(&mut self, code: Code, visit: &Visit, side: Option<&SideGame>) {
        let Some(holder) = self.by_code.get_mut(&code) else { return };
        if holder.class != visit.class {
            let before = mem::replace(&mut holder.class, visit.class.clone());
            self.leave_class(code, before);
        }
        let Some(class) = &visit.class else { return };
        let here = self.by_class.entry(class.clone()).or_default();
        // This runs at each move, so the name is worked out again only when it has changed.
        let known = here.remove(&code).filter(|student| student.name == visit.name);
        let student = Student {
            name: visit.name.clone(),
            compared_as: known
                .map_or_else(|| StudentName::of(visit.name.as_str()), |it| it.compared_as),
            entry_key: visit.entry_key,
            doing: Doing::of(visit.variant(), side),
        };
        here.insert(code, student);
    }

    fn leave_class(&mut self, code: Code, class: Option<Class>) {
        let Some(class) = class else { return };
        let Some(here) = self.by_class.get_mut(&class) else { return };
        here.remove(&code);
        if here.is_empty() {
            self.by_class.remove(&class);
        }
    }
}
