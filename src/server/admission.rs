//! Decides whether there is room for another connection.
//!
//! Every connection takes one open file, and a process may have only so many. They are shared out
//! among three kinds of connection: sessions, connections that are only being sent a goodbye or a
//! refusal, and web requests. Each kind has a limit, so a flood of one kind leaves room for the rest.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::net::IpAddr;
use std::sync::Arc;

use parking_lot::Mutex;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tracing::warn;

use crate::limits::network;
use crate::terminal::Refusal;

/// Open files kept for the server itself: listeners, the runtime, the score file, metrics requests.
const OWN_FILES: u64 = 32;
/// The most connections that are only being sent a goodbye or a refusal.
const MOST_CLOSING: u64 = 256;
/// The most web connections that are not sessions yet.
const MOST_REQUESTS: u64 = 4096;

pub(super) struct Admission {
    /// How many web connections may be open that are not sessions yet.
    pub(super) most_requests: usize,
    max_sessions: u32,
    /// The most sessions from one IPv4 address or IPv6 /64. 0 means no limit.
    max_per_network: u32,
    /// Dropping a [`Permit`] takes this lock, so dropping a permit while holding the lock would
    /// deadlock. To rule that out, only `Admission`'s methods lock it, and they drop no permits.
    taken: Mutex<Taken>,
    closing: Arc<Semaphore>,
}

/// How many sessions are open: in all, and from each address.
#[derive(Default)]
struct Taken {
    sessions: u32,
    by_network: HashMap<IpAddr, u32>,
}

impl Admission {
    /// Raises the open-file limit, and lowers `max_sessions` if that is not enough.
    pub(super) fn new(max_sessions: u32, max_per_network: u32, serves_web: bool) -> Arc<Self> {
        let requests = if serves_web { MOST_REQUESTS } else { 0 };
        let open_files =
            raise_open_file_limit(u64::from(max_sessions) + OWN_FILES + MOST_CLOSING + requests);
        let closing = (open_files / 8).min(MOST_CLOSING);
        let requests = (open_files / 4).min(requests);
        let room = open_files.saturating_sub(OWN_FILES + closing + requests).max(1);
        if room < max_sessions.into() {
            warn!(open_files, max_sessions = room, "the open-file limit lowers max_sessions");
        }
        Arc::new(Self {
            most_requests: requests as usize,
            max_sessions: max_sessions.min(room.try_into().unwrap_or(u32::MAX)),
            max_per_network,
            taken: Mutex::default(),
            closing: Arc::new(Semaphore::new(closing as usize)),
        })
    }

    /// Takes a place for one session, unless the server is full.
    pub(super) fn permit(self: &Arc<Self>) -> Result<Permit, Refusal> {
        let mut taken = self.taken.lock();
        if taken.sessions == self.max_sessions {
            return Err(Refusal::Full);
        }
        taken.sessions += 1;
        Ok(Permit { admission: Arc::clone(self), network: None })
    }

    /// Counts one more session from `network`, unless it has its most already.
    fn count_in(&self, network: IpAddr) -> Result<(), Refusal> {
        let mut taken = self.taken.lock();
        let count = taken.by_network.entry(network).or_default();
        if *count == self.max_per_network {
            return Err(Refusal::AddressFull);
        }
        *count += 1;
        Ok(())
    }

    /// Gives back a session's place, and its count in `network` if it had one.
    fn release(&self, network: Option<IpAddr>) {
        let mut taken = self.taken.lock();
        taken.sessions -= 1;
        if let Some(network) = network
            && let Entry::Occupied(mut count) = taken.by_network.entry(network)
        {
            *count.get_mut() -= 1;
            if *count.get() == 0 {
                count.remove();
            }
        }
    }

    /// Takes a place for a connection that is only being sent a goodbye or a refusal.
    pub(super) fn closing_permit(&self) -> Option<OwnedSemaphorePermit> {
        Arc::clone(&self.closing).try_acquire_owned().ok()
    }
}

/// One session's place. Dropping the permit gives the place back, however the session ended.
pub(super) struct Permit {
    admission: Arc<Admission>,
    network: Option<IpAddr>,
}

impl Permit {
    /// Counts the session against the limit of `address`. A refusal gives the place back.
    ///
    /// This is a second step because, behind a proxy, the player's address is known only once the
    /// PROXY header has been read.
    pub(super) fn for_address(mut self, address: IpAddr) -> Result<Self, Refusal> {
        if self.admission.max_per_network > 0 {
            let network = network(address);
            self.admission.count_in(network)?;
            self.network = Some(network);
        }
        Ok(self)
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        self.admission.release(self.network);
    }
}

/// Raises the open-file limit to `wanted`, or as far as the hard limit allows. Returns the new limit.
fn raise_open_file_limit(wanted: u64) -> u64 {
    let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
    let current = current.unwrap_or(u64::MAX);
    let raised = wanted.min(maximum.unwrap_or(u64::MAX)).max(current);
    let limit = Rlimit { current: Some(raised), maximum };
    setrlimit(Resource::Nofile, limit).map_or(current, |()| raised)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn permits_are_counted_by_network_and_leave_nothing_behind() {
        let admission = Admission::new(4, 1, false);
        let enter = |address: &str| admission.permit()?.for_address(address.parse().unwrap());
        let mut permits = Vec::from(["192.0.2.1", "2001:db8::1", "2001:db8:0:1::1"].map(enter));
        assert_eq!(enter("::ffff:192.0.2.1").err(), Some(Refusal::AddressFull));
        assert_eq!(enter("2001:db8::ffff:0:0:2").err(), Some(Refusal::AddressFull));
        permits.push(enter("::ffff:192.0.2.2"));
        assert!(permits.iter().all(Result::is_ok));
        assert_eq!(enter("192.0.2.3").err(), Some(Refusal::Full));

        drop(permits);
        let taken = admission.taken.lock();
        assert_eq!((taken.sessions, taken.by_network.len()), (0, 0));
    }
}
