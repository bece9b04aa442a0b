//! Who gets a seat in a duel, and what is saved of it. No worker runs here.

use std::time::Duration;

use futures::FutureExt;

use super::*;
use crate::game::{Decision, Move, Source};
use crate::interrupt::Interrupt;

fn in_memory() -> Duels {
    Duels::new(Arc::default(), None)
}

fn name(name: &str) -> Name {
    Name::parse(name).unwrap()
}

fn was_interrupted(session: &Interrupts) -> bool {
    session.next(&[Interrupt::Rival]).now_or_never().is_some()
}

impl Duels {
    /// Ada's invitation to nine stones, in which she goes first.
    pub(in crate::store) fn example(&self, host: &Arc<Interrupts>) -> (Place, InvitationCode) {
        let (place, invitation) = self.invite(name("ada"), Match::example(), host);
        (place, invitation.code)
    }

    pub(in crate::store) async fn join_as_bob(
        &self,
        code: InvitationCode,
        guest: &Arc<Interrupts>,
    ) -> Option<Place> {
        Some(self.join(&self.find(code).await.ok()?, &name("bob"), guest, None)?.0)
    }

    /// As the worker would, and tells whether there was anything to write.
    fn write(&self) -> bool {
        !self.queue.unsaved().batch().duels.is_empty()
    }
}

impl Place {
    pub(in crate::store) fn take_one(&self) {
        let take = Decision::Move(Move::Take(Source::A, 1));
        self.change(|duel, seat| duel.decide(seat, take)).unwrap();
    }
}

#[tokio::test(start_paused = true)]
async fn an_invitation_that_closes_after_it_was_found_cannot_be_joined() {
    let duels = in_memory();
    let (host, withdrawn) = duels.example(&Arc::default());
    let found = duels.find(withdrawn).await.unwrap();
    host.leave();
    duels.write();
    assert!(duels.join(&found, &name("bob"), &Arc::default(), None).is_none());

    let (_host, used) = duels.example(&Arc::default());
    let found = duels.find(used).await.unwrap();
    drop(duels.join_as_bob(used, &Arc::default()).await.unwrap());
    assert!(duels.join(&found, &name("cy"), &Arc::default(), None).is_none());
    assert_eq!(duels.find(used).await.err(), Some(LookUpError::Unknown));
}

#[tokio::test(start_paused = true)]
async fn of_two_who_have_found_each_others_invitations_only_the_first_joins() {
    let duels = in_memory();
    let (ada, adas_code) = duels.example(&Arc::default());
    let (bob, bobs_code) = duels.example(&Arc::default());
    let by_ada = duels.find(bobs_code).await.unwrap();
    let by_bob = duels.find(adas_code).await.unwrap();
    assert!(duels.join(&by_bob, &name("ada"), &Arc::default(), Some(&ada)).is_none());
    let _joined = duels.join(&by_ada, &name("ada"), &Arc::default(), Some(&ada)).unwrap();
    assert!(duels.join(&by_bob, &name("bob"), &Arc::default(), Some(&bob)).is_none());
    assert!(matches!(ada.look().0, Stage::Withdrawn(_)));
    assert!(matches!(bob.look(), (Stage::Begun(_), false)));
}

#[tokio::test(start_paused = true)]
async fn an_invitation_lasts_as_long_as_its_host_is_here_and_an_hour_more() {
    let duels = in_memory();
    let (host, code) = duels.example(&Arc::default());
    let duel = Arc::clone(&host.duel);
    let seen_ago = |minutes| duel.lock().saved.seen = UnixTime::ago(Duration::from_mins(minutes));
    seen_ago(600);
    assert!(duels.find(code).await.is_ok());
    drop(host);
    for (minutes, is_open) in [(59, true), (61, false)] {
        seen_ago(minutes);
        assert_eq!(duels.find(code).await.is_ok(), is_open);
    }
    assert!(duels.return_to(&duel, Seat::Host, &name("ada"), &Arc::default()).is_none());
}

#[tokio::test(start_paused = true)]
async fn a_move_interrupts_only_the_rival_and_is_saved_if_the_rival_is_away() {
    let duels = in_memory();
    let [ada, bob] = [(); 2].map(|()| Arc::default());
    let (host, code) = duels.example(&ada);
    let guest = duels.join_as_bob(code, &bob).await.unwrap();
    assert!(was_interrupted(&ada) && duels.write());

    host.take_one();
    assert!(was_interrupted(&bob) && !was_interrupted(&ada) && !duels.write());
    drop(host);
    assert!(was_interrupted(&bob) && guest.look().1 && duels.write());
    guest.take_one();
    assert!(duels.write());
}

#[tokio::test(start_paused = true)]
async fn a_seat_is_only_for_its_own_player_and_for_one_session() {
    let duels = in_memory();
    let (host, code) = duels.example(&Arc::default());
    let returns = |seat, who| duels.return_to(&host.duel, seat, &name(who), &Arc::default());
    assert!(returns(Seat::Guest, "bob").is_none());
    drop(duels.join_as_bob(code, &Arc::default()).await.unwrap());
    assert!(returns(Seat::Guest, "cy").is_none() && returns(Seat::Host, "ada").is_none());
    assert!(returns(Seat::Guest, "bob").is_some());
}

#[test]
fn a_duel_that_is_saved_and_has_nobody_in_it_leaves_memory() {
    let duels = in_memory();
    for _ in 0..1000 {
        drop(duels.example(&Arc::default()));
        duels.write();
    }
    assert!(duels.queue.duels.size() < 100);
}
