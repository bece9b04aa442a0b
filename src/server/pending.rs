//! The HTTP requests that are being answered, bounded in number and in time.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::net::IpAddr;
use std::time::Duration;

use futures::FutureExt;
use tokio::task::{AbortHandle, JoinSet};
use tokio::time::timeout;

/// Room for a class of 256, whose browsers each open six connections and a socket.
const MOST_FROM_ONE_NETWORK: usize = 2048;
const REQUEST_WAIT: Duration = Duration::from_secs(10);
const MOST_SCRAPES: usize = 8;
const SCRAPE_WAIT: Duration = Duration::from_secs(5);

/// When it is full the oldest makes way, so that idle connections cannot lock anybody out.
pub(super) struct PendingRequests {
    most: usize,
    most_from_one_network: usize,
    time_limit: Duration,
    /// Requests are numbered as they come, and each task returns its number.
    tasks: JoinSet<u64>,
    latest: u64,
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

    /// Runs `request` as a task. With no `network`, only the overall bound applies.
    pub(super) async fn spawn(
        &mut self,
        network: Option<IpAddr>,
        request: impl Future<Output = ()> + Send + 'static,
    ) {
        while let Some(finished) = self.tasks.try_join_next() {
            finished.into_iter().for_each(|number| self.remove(number));
        }
        let oldest = match network.and_then(|network| self.by_network.get(&network)) {
            Some(numbers) if numbers.len() >= self.most_from_one_network => numbers.first(),
            _ => self.by_number.keys().next().filter(|_| self.by_number.len() >= self.most),
        };
        if let Some(&oldest) = oldest {
            self.remove(oldest);
            // Its descriptor, or another's, is closed before the next is accepted.
            if let Some(Ok(number)) = self.tasks.join_next().await {
                self.remove(number);
            }
        }

        self.latest += 1;
        let (number, request) = (self.latest, timeout(self.time_limit, request));
        let task = self.tasks.spawn(request.map(move |_| number));
        self.by_number.insert(number, (network, task));
        if let Some(network) = network {
            self.by_network.entry(network).or_default().insert(number);
        }
    }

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
    /// When the port closes, the requests that are under way are still answered.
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
