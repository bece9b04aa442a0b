//! How many entries may begin in a day. An *entry* is one student's marks in one lesson.
//!
//! A class's marks are never pruned, so this is what bounds the growth of the score file. Strangers
//! could spend all of the day's entries, so a class whose teacher is watching has some of its own.

use std::collections::{HashMap, HashSet};
use std::net::IpAddr;

use parking_lot::Mutex;
use tracing::warn;

use super::throttle::Warnings;
use crate::text::Class;
use crate::visit::UnixTime;

const MOST_FROM_AN_ADDRESS: u32 = 10_000;
const MOST_IN_ALL: u32 = 100_000;
/// This many of a watched class's entries, its first of the day, are outside those two limits.
const OWN_ENTRIES: u32 = 2000;
/// Far more classes than a school has.
const MOST_WATCHED: usize = 10_000;
const SECONDS_IN_A_DAY: i64 = 24 * 60 * 60;

/// Which of the two limits has been reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TooManyStudents {
    FromThisAddress,
    InAll,
}

pub(crate) struct StudentsToday {
    counts: Mutex<Counts>,
    warnings: Warnings,
}

#[derive(Default)]
struct Counts {
    /// In days since 1970, so a day begins at midnight UTC.
    day: i64,
    in_all: u32,
    /// What is counted here is counted in `in_all` too, which bounds the number of addresses.
    by_address: HashMap<IpAddr, u32>,
    /// Each class's entries, also those that are outside the limits.
    by_class: HashMap<Class, u32>,
    /// The classes whose *Everyone* has been opened with the teacher's key.
    watched: HashSet<Class>,
}

impl StudentsToday {
    pub(crate) fn new() -> Self {
        Self { counts: Mutex::default(), warnings: Warnings::new() }
    }

    /// The teacher has opened *Everyone* for `class`.
    pub(crate) fn watch(&self, class: &Class) {
        self.counts.lock().on(UnixTime::now()).watch(class);
    }

    /// Counts one more entry, if there is room. There is no `address` if budgets are off.
    pub(crate) fn admit(
        &self,
        class: &Class,
        address: Option<IpAddr>,
    ) -> Result<(), TooManyStudents> {
        let admitted = self.counts.lock().on(UnixTime::now()).add(class, address);
        if let Err(limit) = admitted
            && let Some(suppressed) = self.warnings.permit()
        {
            let limit = match limit {
                TooManyStudents::FromThisAddress => "address",
                TooManyStudents::InAll => "server",
            };
            let address = address.map(tracing::field::display);
            warn!(target: "nimatron::dialogue", address, limit, suppressed, "too many pupils today");
        }
        admitted
    }
}

impl Counts {
    /// The counts of the day that `now` is in.
    fn on(&mut self, now: UnixTime) -> &mut Self {
        let day = now.seconds() / SECONDS_IN_A_DAY;
        if day != self.day {
            *self = Self { day, ..Self::default() };
        }
        self
    }

    fn watch(&mut self, class: &Class) {
        if self.watched.len() < MOST_WATCHED {
            self.watched.insert(class.clone());
        }
    }

    fn add(&mut self, class: &Class, address: Option<IpAddr>) -> Result<(), TooManyStudents> {
        let so_far = self.by_class.get(class).copied().unwrap_or(0);
        if so_far >= OWN_ENTRIES || !self.watched.contains(class) {
            self.add_within_limits(address)?;
        }
        self.by_class.insert(class.clone(), so_far + 1);
        Ok(())
    }

    fn add_within_limits(&mut self, address: Option<IpAddr>) -> Result<(), TooManyStudents> {
        if self.in_all == MOST_IN_ALL {
            return Err(TooManyStudents::InAll);
        }
        if let Some(address) = address {
            let count = self.by_address.entry(address).or_default();
            if *count == MOST_FROM_AN_ADDRESS {
                return Err(TooManyStudents::FromThisAddress);
            }
            *count += 1;
        }
        self.in_all += 1;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_limit_holds_until_the_next_day() {
        let mut counts = Counts::default();
        let class = Class::parse("7b").unwrap();
        let mut admit_all = |address: Option<[u8; 4]>, second| {
            let mut add =
                || counts.on(UnixTime::from_seconds(second)).add(&class, address.map(IpAddr::from));
            let admitted = (0..200_000).take_while(|_| add().is_ok()).count();
            (admitted, add().unwrap_err())
        };
        let last_second = SECONDS_IN_A_DAY - 1;
        let [one, other] = [Some([192, 0, 2, 1]), Some([192, 0, 2, 2])];
        assert_eq!(admit_all(one, 0), (10_000, TooManyStudents::FromThisAddress));
        assert_eq!(admit_all(one, last_second), (0, TooManyStudents::FromThisAddress));
        assert_eq!(admit_all(None, last_second), (90_000, TooManyStudents::InAll));
        assert_eq!(admit_all(other, last_second), (0, TooManyStudents::InAll));
        assert_eq!(admit_all(one, last_second + 1), (10_000, TooManyStudents::FromThisAddress));
    }

    #[test]
    fn a_watched_class_has_its_first_2000_entries_of_the_day_whatever_strangers_do() {
        let mut counts = Counts::default();
        let [class, flood] = ["7b", "flood"].map(|tag| Class::parse(tag).unwrap());
        let admit_all = |counts: &mut Counts, class| {
            (0..200_000).take_while(|_| counts.add(class, None).is_ok()).count()
        };
        (0..30).for_each(|_| counts.add(&class, None).unwrap());
        assert_eq!(admit_all(&mut counts, &flood), 99_970);
        assert_eq!(admit_all(&mut counts, &class), 0);
        counts.watch(&class);
        assert_eq!(admit_all(&mut counts, &flood), 0);
        assert_eq!(admit_all(&mut counts, &class), 1970);

        let next_day = counts.on(UnixTime::from_seconds(SECONDS_IN_A_DAY));
        assert_eq!(admit_all(next_day, &flood), 100_000);
        assert_eq!(admit_all(next_day, &class), 0);
    }
}
