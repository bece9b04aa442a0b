//! The hand-over of a visit, with time paused.

use futures::FutureExt;
use futures::future::join_all;
use tokio::time::{Instant, sleep};

use super::*;
use crate::interrupt::Interrupt;

fn in_memory() -> Visits {
    Visits::new(Arc::default(), None)
}

fn session() -> Arc<Interrupts> {
    Arc::default()
}

async fn claimed(session: &Interrupts) {
    session.next(&[Interrupt::Claimed]).await;
}

fn is_claimed(session: &Interrupts) -> bool {
    claimed(session).now_or_never().is_some()
}

#[tokio::test(start_paused = true)]
async fn a_claim_gets_the_holders_last_word_as_soon_as_it_lets_go() {
    let (visits, code, [first, second]) = (in_memory(), Code::random(), [session(), session()]);
    let (start, lease) = (Instant::now(), visits.begin(code, &Visit::example(1), &first));
    let holder = async {
        claimed(&first).await;
        sleep(Duration::from_millis(30)).await;
        lease.release(Visit::example(2), None);
    };
    let Resumed { lease, visit, .. } =
        tokio::join!(visits.claim(Wanted::in_any_case(code), &second), holder).0.unwrap();
    assert_eq!((visit.moves(), lease.generation, start.elapsed().as_millis()), (2, 1, 30));
    assert!(!is_claimed(&second));
    assert_eq!(visits.playing(None), 1);
}

#[tokio::test(start_paused = true)]
async fn a_holder_that_never_lets_go_stays_the_only_one() {
    let (visits, code) = (in_memory(), Code::random());
    let lease = visits.begin(code, &Visit::example(1), &session());
    for _ in 0..2 {
        assert_eq!(
            visits.claim(Wanted::in_any_case(code), &session()).await.err(),
            Some(LookUpError::Busy)
        );
        assert_eq!(visits.playing(None), 1);
    }
    lease.release(Visit::example(2), None);
    assert_eq!(visits.claim(Wanted::in_any_case(code), &session()).await.unwrap().visit.moves(), 2);
}

#[tokio::test(start_paused = true)]
async fn of_80_claims_at_once_the_last_holds_and_no_loser_is_interrupted() {
    let (visits, code, first) = (in_memory(), Code::random(), session());
    let lease = visits.begin(code, &Visit::example(1), &first);
    // Tells whether this session still has the visit a minute later.
    let hold = async |session: &Interrupts, lease: Lease<'_>| {
        assert_eq!(visits.playing(None), 1);
        let kept = timeout(Duration::from_mins(1), claimed(session)).await.is_err();
        lease.release(Visit::example(1), None);
        kept
    };
    let claim = async |_| {
        let session = session();
        let kept = match visits.claim(Wanted::in_any_case(code), &session).await {
            Ok(Resumed { lease, .. }) => hold(&session, lease).await,
            Err(error) => error != LookUpError::Busy,
        };
        assert!(!is_claimed(&session));
        kept
    };
    let (first_kept, kept) = tokio::join!(hold(&first, lease), join_all((0..80).map(claim)));
    assert_eq!((first_kept, kept.iter().position(|&kept| kept)), (false, Some(79)));
    assert!(visits.claims.lock().is_empty());
}

#[tokio::test(start_paused = true)]
async fn a_claim_that_is_given_up_or_unknown_leaves_nothing_behind() {
    let (visits, code) = (in_memory(), Code::random());
    assert_eq!(
        visits.claim(Wanted::in_any_case(code), &session()).await.err(),
        Some(LookUpError::Unknown)
    );
    let lease = visits.begin(code, &Visit::example(1), &session());
    assert!(visits.claim(Wanted::in_any_case(code), &session()).now_or_never().is_none());
    drop(lease);
    assert!(visits.claims.lock().is_empty() && visits.playing(None) == 0);
    // It was saved when it began.
    assert!(visits.claim(Wanted::in_any_case(code), &session()).await.is_ok());
}

#[tokio::test(start_paused = true)]
async fn a_visit_counts_in_one_class_for_as_long_as_it_is_held() {
    let (visits, code, mut visit) = (in_memory(), Code::random(), Visit::example(1));
    let classes = ["7a", "7b"].map(|tag| Class::parse(tag).unwrap());
    let playing = || classes.each_ref().map(|class| visits.playing(Some(class)));
    let lease = visits.begin(code, &visit, &session());
    for (class, expected) in classes.iter().zip([[1, 0], [0, 1]]) {
        visit.class = Some(class.clone());
        lease.save(&visit, None);
        assert_eq!(playing(), expected);
    }
    lease.release(visit, None);
    assert_eq!(playing(), [0, 0]);
    let Resumed { lease: _lease, visit, .. } =
        visits.claim(Wanted::in_any_case(code), &session()).await.unwrap();
    assert_eq!(playing(), [0, 1]);
    assert_eq!(
        visits.doings_by_entry(),
        [(visit.entry_key, Doing::OwnGame(visit.variant()))].into()
    );
}

#[test]
fn a_visit_lasts_24_hours() {
    let claimable = |minutes| {
        let seen = UnixTime::ago(Duration::from_mins(minutes));
        SavedVisit { seen, ..SavedVisit::example(Visit::example(0)) }.claimed().is_some()
    };
    assert_eq!([1439, 1441].map(claimable), [true, false]);
}

#[tokio::test(start_paused = true)]
async fn a_session_that_has_changed_visits_is_interrupted_only_for_the_one_that_it_holds() {
    for new_one_is_claimed in [false, true] {
        let (visits, holder, [old, new]) =
            (in_memory(), session(), [(); 2].map(|()| Code::random()));
        let [old_lease, new_lease] =
            [old, new].map(|it| visits.begin(it, &Visit::example(0), &holder));
        let claimed = if new_one_is_claimed { new } else { old };
        assert!(visits.claim(Wanted::in_any_case(claimed), &session()).now_or_never().is_none());
        drop(old_lease);
        new_lease.forget_other_claims();
        assert_eq!(is_claimed(&holder), new_one_is_claimed);
    }
}

#[tokio::test(start_paused = true)]
async fn a_claim_for_a_known_generation_leaves_a_visit_that_has_been_resumed_since() {
    let (visits, code, computer) = (in_memory(), Code::random(), session());
    let at = |generation| Wanted { code, known_generation: Some(generation) };
    visits.begin(code, &Visit::example(1), &session()).release(Visit::example(1), None);
    let Resumed { lease, visit, .. } = visits.claim(at(0), &computer).await.unwrap();
    assert_eq!(visits.claim(at(0), &session()).await.err(), Some(LookUpError::ResumedElsewhere));
    assert!(!is_claimed(&computer));
    lease.release(visit, None);
    assert_eq!(visits.claim(at(0), &session()).await.err(), Some(LookUpError::ResumedElsewhere));
    assert!(visits.claim(at(1), &session()).await.is_ok());
}
