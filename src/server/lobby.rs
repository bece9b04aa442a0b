//! The HTTP connections that are being answered, bounded in number and in time.

use std::collections::VecDeque;
use std::net::IpAddr;
use std::time::Duration;

use tokio::task::JoinHandle;
use tokio::time::timeout;

/// When it is full the oldest makes way, so that idle connections cannot lock anybody out.
pub(super) struct Lobby {
    most: usize,
    most_from_one_network: usize,
    longest_stay: Duration,
    guests: VecDeque<(Option<IpAddr>, JoinHandle<()>)>,
}

impl Lobby {
    pub(super) fn new(most: usize, most_from_one_network: usize, longest_stay: Duration) -> Self {
        Self { most, most_from_one_network, longest_stay, guests: VecDeque::new() }
    }

    /// Runs `request` as a task. With no `network`, only the overall bound applies.
    pub(super) async fn enter(
        &mut self,
        network: Option<IpAddr>,
        request: impl Future<Output = ()> + Send + 'static,
    ) {
        self.guests.retain(|(_, guest)| !guest.is_finished());
        let neighbours = || {
            (0..self.guests.len())
                .filter(|&index| network.is_some() && self.guests[index].0 == network)
        };
        let oldest = if neighbours().count() >= self.most_from_one_network {
            neighbours().next()
        } else {
            (self.guests.len() >= self.most).then_some(0)
        };
        if let Some((_, guest)) = oldest.and_then(|index| self.guests.remove(index)) {
            guest.abort();
            let _ = guest.await;
        }
        let stay = timeout(self.longest_stay, request);
        self.guests.push_back((network, tokio::spawn(async { stay.await.unwrap_or_default() })));
    }
}

#[cfg(test)]
mod tests {
    use tokio::sync::oneshot::{self, error::TryRecvError};

    use super::*;

    #[tokio::test(start_paused = true)]
    async fn the_oldest_of_a_crowded_network_or_a_full_lobby_makes_way_and_nobody_stays() {
        let mut lobby = Lobby::new(4, 2, Duration::from_secs(10));
        let mut guests = Vec::new();
        for network in [Some(1), None, Some(2), Some(2), Some(2), None] {
            let (here, guest) = oneshot::channel::<()>();
            let idle = async move {
                let _here = here;
                std::future::pending().await
            };
            lobby.enter(network.map(|number| [192, 0, 2, number].into()), idle).await;
            guests.push(guest);
        }
        let mut present = || {
            guests
                .iter_mut()
                .map(|it| it.try_recv() == Err(TryRecvError::Empty))
                .collect::<Vec<_>>()
        };
        assert_eq!(present(), [false, true, false, true, true, true]);
        tokio::time::sleep(Duration::from_secs(11)).await;
        assert_eq!(present(), [false; 6]);
    }
}
