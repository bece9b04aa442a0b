//! Which session holds each visit on this server, and who is here in each class.

use std::collections::HashMap;
use std::sync::Arc;

use tokio::sync::oneshot;

use crate::interrupt::{Interrupt, Interrupts};
use crate::text::Class;
use crate::visit::{Code, Doing, Visit};

#[derive(Default)]
pub(super) struct Holders {
    by_code: HashMap<Code, Holder>,
    /// What each student is doing, by the visit's `lines_id`. A class with nobody here has no entry.
    by_class: HashMap<Class, HashMap<i64, Doing>>,
}

struct Holder {
    session: Arc<Interrupts>,
    generation: i64,
    /// The visit's class and `lines_id`. Boxed, since most visits are in no class.
    member: Option<Box<(Class, i64)>>,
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

    pub(super) fn in_class(&self, class: &Class) -> Option<&HashMap<i64, Doing>> {
        self.by_class.get(class)
    }

    pub(super) fn hold(&mut self, code: Code, generation: i64, session: &Arc<Interrupts>) {
        let holder = Holder { session: Arc::clone(session), generation, member: None, claim: None };
        self.by_code.insert(code, holder);
    }

    pub(super) fn let_go(&mut self, code: Code) {
        let member = self.by_code.remove(&code).and_then(|holder| holder.member);
        self.leave_class(member);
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
    pub(super) fn enrol(&mut self, code: Code, visit: &Visit, doing: Doing) {
        let Some(holder) = self.by_code.get_mut(&code) else { return };
        let Some(class) = &visit.class else {
            let before = holder.member.take();
            return self.leave_class(before);
        };
        if holder
            .member
            .as_ref()
            .is_none_or(|member| member.0 != *class || member.1 != visit.lines_id)
        {
            let before = holder.member.replace(Box::new((class.clone(), visit.lines_id)));
            self.leave_class(before);
        }
        self.by_class.entry(class.clone()).or_default().insert(visit.lines_id, doing);
    }

    fn leave_class(&mut self, member: Option<Box<(Class, i64)>>) {
        let Some((class, id)) = member.as_deref() else { return };
        let Some(here) = self.by_class.get_mut(class) else { return };
        here.remove(id);
        if here.is_empty() {
            self.by_class.remove(class);
        }
    }
}
