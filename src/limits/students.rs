//! How many students' lessons may begin in a day.
//!
//! A class's marks are never pruned, so this is what bounds the growth of the score file. A *student's
//! lesson* is one line of the marks: one student, in one lesson of one class.

use std::collections::HashMap;
use std::net::IpAddr;

use parking_lot::Mutex;
use tracing::warn;

use super::throttle::Warnings;
use crate::visit::UnixTime;

const MOST_FROM_AN_ADDRESS: u32 = 10_000;
const MOST_IN_ALL: u32 = 100_000;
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
    /// Each entry is counted in `in_all` too, which bounds their number.
    by_address: HashMap<IpAddr, u32>,
}

impl StudentsToday {
    pub(crate) fn new() -> Self {
        Self { counts: Mutex::default(), warnings: Warnings::new() }
    }

    /// Counts one more student's lesson, if there is room. There is no `address` if budgets are off.
    pub(crate) fn admit(&self, address: Option<IpAddr>) -> Result<(), TooManyStudents> {
        let admitted = self.counts.lock().add(address, UnixTime::now());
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
    fn add(&mut self, address: Option<IpAddr>, now: UnixTime) -> Result<(), TooManyStudents> {
        let day = now.seconds() / SECONDS_IN_A_DAY;
        if day != self.day {
            *self = Self { day, ..Self::default() };
        }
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
        let mut admit_all = |address: Option<[u8; 4]>, second| {
            let mut add = || counts.add(address.map(IpAddr::from), UnixTime::from_seconds(second));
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
}
