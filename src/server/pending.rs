//! The HTTP requests that are being answered, bounded in number and in time.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::net::IpAddr;
use std::time::Duration;

use futures::FutureExt;
use tokio::task::{AbortHandle, JoinSet};
use tokio::time::timeout;

/// Room for a class of 256 at one address, whose browsers each open six connections and a WebSocket.
const MOST_FROM_ONE_NETWORK: usize = 2048;
const REQUEST_WAIT: Duration = Duration::from_secs(10);
/// A scrape is a request to the metrics port.
const MOST_SCRAPES: usize = 8;
const SCRAPE_WAIT: Duration = Duration::from_secs(5);

/// One port's requests, each running as a task.
///
/// At a limit, the oldest request is closed to make room for the new one. Refusing the new one
/// instead would let a client lock everybody out, by opening connections and sending nothing.
pub(super) struct PendingRequests {
    most: usize,
    most_from_one_network: usize,
    time_limit: Duration,
    /// Requests are numbered as they come, and each task returns its number.
    tasks: JoinSet<u64>,
    /// The number of the newest request.
    latest: u64,
    /// Each request's network and task, oldest first.
    by_number: BTreeMap<u64, (Option<IpAddr>, AbortHandle)>,
    by_network: HashMap<IpAddr, BTreeSet<u64>>,
}

impl PendingRequests {
    pub(super) fn for_web(most: usize) -> Self {
        Self::new(most, MOST_FROM_ONE_NETWORK, REQUEST_WAIT)
    }

    pub(super) fn for_metrics() -> Self {
        Self::new(MOST_SCRAPES, MOST_SCRAPES, SCRAPE_WAIT)
    }

    fn new(most: usize, most_from_one_network: usize, time_limit: Duration) -> Self {
        Self {
            most,
            most_from_one_network,
            time_limit,
            tasks: JoinSet::new(),
            latest: 0,
            by_number: BTreeMap::new(),
            by_network: HashMap::new(),
        }
    }

    /// Runs `request` as a task. `network` is the client's IPv4 address or IPv6 /64. If it is `None`,
    /// as for a proxy, only the limit on all requests applies.
    pub(super) async fn spawn(
        &mut self,
        network: Option<IpAddr>,
        request: impl Future<Output = ()> + Send + 'static,
    ) {
        while let Some(finished) = self.tasks.try_join_next() {
            finished.into_iter().for_each(|number| self.remove(number));
        }
        // A network at its own limit loses its own oldest request, and not somebody else's.
        let oldest = match network.and_then(|network| self.by_network.get(&network)) {
            Some(numbers) if numbers.len() >= self.most_from_one_network => numbers.first(),
            _ => self.by_number.keys().next().filter(|_| self.by_number.len() >= self.most),
        };
        if let Some(&oldest) = oldest {
            self.remove(oldest);
            // An aborted task closes its socket only a little later. Wait until some task has ended,
            // so that a flood cannot open sockets faster than they are closed.
            if let Some(Ok(number)) = self.tasks.join_next().await {
                self.remove(number);
            }
        }

        self.latest += 1;
        let number = self.latest;
        let request = timeout(self.time_limit, request);
        let task = self.tasks.spawn(request.map(move |_| number));
        self.by_number.insert(number, (network, task));
        if let Some(network) = network {
            self.by_network.entry(network).or_default().insert(number);
        }
    }

    /// Forgets a request, and aborts its task if that is still running.
    fn remove(&mut self, number: u64) {
        let Some((network, task)) = self.by_number.remove(&number) else { return };
        task.abort();
        if let Some(Entry::Occupied(mut numbers)) = network.map(|it| self.by_network.entry(it)) {
            numbers.get_mut().remove(&number);
            if numbers.get().is_empty() {
                numbers.remove();
            }
        }
    }
}

impl Drop for PendingRequests {
    /// Lets the requests that are under way finish when the port closes. Dropping the `JoinSet`
    /// would abort them.
    fn drop(&mut self) {
        self.tasks.detach_all();
    }
}

#[cfg(test)]
mod tests {
    use tokio::sync::oneshot::{self, error::TryRecvError};

    use super::*;

    #[tokio::test(start_paused = true)]
    async fn the_oldest_of_a_crowded_network_or_of_all_makes_way_and_nobody_stays() {
        let mut pending = PendingRequests::new(4, 2, Duration::from_secs(10));
        let mut requests = Vec::new();
        for network in [Some(1), None, Some(2), Some(2), Some(2), None] {
            let (here, request) = oneshot::channel::<()>();
            let idle = async move {
                let _here = here;
                std::future::pending().await
            };
            pending.spawn(network.map(|number| [192, 0, 2, number].into()), idle).await;
            requests.push(request);
        }
        let mut present = || {
            requests
                .iter_mut()
                .map(|it| it.try_recv() == Err(TryRecvError::Empty))
                .collect::<Vec<_>>()
        };
        assert_eq!(present(), [false, true, false, true, true, true]);
        tokio::time::sleep(Duration::from_secs(11)).await;
        assert_eq!(present(), [false; 6]);
    }
}
