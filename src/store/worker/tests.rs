//! The worker on a real file, with time paused. It runs as a task here, and not on its own thread.

use std::fs;

use futures::FutureExt;
use tempfile::TempDir;

use super::*;
use crate::game::{Decision, Opponent, Seat, Variant};
use crate::interrupt::{Interrupt, Interrupts};
use crate::store::{Duels, LookUpError, Place, Resumed, StoreHandle, Visits, visits_and_duels};
use crate::text::Name;
use crate::visit::{Code, Outcome, Stage, Told, Visit};

struct Server {
    store: StoreHandle,
    visits: Visits,
    duels: Duels,
}

impl Server {
    fn on(folder: &TempDir) -> Self {
        let (store, mut worker) = StoreHandle::with_worker(ScoreFile::in_folder(folder.path()));
        worker.prepare(None).unwrap();
        tokio::spawn(worker.run());
        let (visits, duels) = visits_and_duels(Some(store.clone()));
        Self { store, visits, duels }
    }

    /// Ada's and Bob's places in a new duel.
    async fn duel(&self) -> [Place; 2] {
        let (host, code) = self.duels.example(&Arc::default());
        [host, self.duels.join_as_bob(code, &Arc::default()).await.unwrap()]
    }

    /// Saves a visit whose player has dropped out of a duel, and gives its code.
    fn hang_up(&self, place: Place) -> Code {
        let side = SideGame::Duel {
            id: place.id(),
            seat: place.seat(),
            told: Told::default(),
            counted: 0,
        };
        drop(place);
        self.release(Visit::example(0), Some(side))
    }

    fn release(&self, visit: Visit, side: Option<SideGame>) -> Code {
        let code = Code::random();
        self.visits.begin(code, &visit, &Arc::default()).release(visit, side);
        code
    }

    async fn resume(&self, code: Code) -> Result<Resumed<'_>, LookUpError> {
        self.visits.claim(Wanted::in_any_case(code), &Arc::default()).await
    }

    async fn return_as_bob(&self, code: Code, session: &Arc<Interrupts>) -> Place {
        let duel = self.resume(code).await.unwrap().duel.unwrap();
        let name = Name::parse("bob").unwrap();
        self.duels.return_to(&duel, Seat::Guest, &name, session).unwrap()
    }

    fn finish_a_game(&self) {
        let outcome =
            Outcome { variant: Variant::Classic, opponent: Opponent::Random, won: true, streak: 1 };
        let visit = Visit::example(0);
        self.visits
            .begin(Code::random(), &visit, &Arc::default())
            .save_with_outcome(&visit, outcome);
    }
}

/// The stones left, the wins by seat, and who has left.
fn standing(place: &Place) -> (u8, [u32; 2], Option<Seat>) {
    let Stage::Begun(duel) = place.look().0 else { panic!("it has not begun") };
    (duel.games.game.position().stones(), duel.wins, duel.left)
}

fn games_on_disk(folder: &TempDir) -> i64 {
    let db = Connection::open(folder.path().join("scores.db")).unwrap();
    db.query_row("SELECT coalesce(sum(human_wins), 0) FROM tallies", [], |row| row.get(0)).unwrap()
}

/// Makes the file unusable, until the function that this gives puts it back.
fn break_file(folder: &TempDir) -> impl FnOnce() {
    let path = folder.path().join("scores.db");
    let sound = fs::read(&path).unwrap();
    fs::write(&path, "this is not a score file").unwrap();
    move || fs::write(path, sound).unwrap()
}

#[tokio::test(start_paused = true)]
async fn finished_games_gather_and_are_on_disk_within_a_second() {
    let folder = TempDir::new().unwrap();
    let server = Server::on(&folder);
    server.finish_a_game();
    sleep(Duration::from_millis(400)).await;
    server.finish_a_game();
    assert_eq!(games_on_disk(&folder), 0);
    sleep(Duration::from_millis(300)).await;
    assert_eq!(games_on_disk(&folder), 2);
}

#[tokio::test(start_paused = true)]
async fn an_outage_loses_nothing_and_counts_nothing_twice() {
    let folder = TempDir::new().unwrap();
    let server = Server::on(&folder);
    let mend = break_file(&folder);
    server.finish_a_game();
    let [ada, bob] = server.duel().await;
    ada.take_one();
    let code = server.hang_up(bob);
    drop(ada);
    sleep(Duration::from_mins(1)).await;
    assert!(!server.store.is_saving());

    mend();
    sleep(RECHECK * 2).await;
    assert!(server.store.is_saving());
    server.store.close().await;
    assert_eq!(games_on_disk(&folder), 1);
    let bob = Server::on(&folder).return_as_bob(code, &Arc::default()).await;
    assert_eq!(standing(&bob), (8, [0, 0], None));
}

#[tokio::test(start_paused = true)]
async fn a_visit_whose_duel_is_on_a_disk_that_does_not_answer_has_to_try_again() {
    let folder = TempDir::new().unwrap();
    let server = Server::on(&folder);
    let [ada, bob] = server.duel().await;
    ada.take_one();
    let side =
        SideGame::Duel { id: bob.id(), seat: Seat::Guest, told: Told::default(), counted: 0 };
    drop([ada, bob]);
    server.store.flush().await;
    let mend = break_file(&folder);
    let code = server.release(Visit::example(0), Some(side));
    assert_eq!(server.resume(code).await.err(), Some(LookUpError::Busy));

    mend();
    sleep(RECHECK * 2).await;
    assert_eq!(standing(&server.return_as_bob(code, &Arc::default()).await), (8, [0, 0], None));
}

#[tokio::test(start_paused = true)]
async fn a_stale_copy_never_replaces_a_row_and_its_session_is_told() {
    let folder = TempDir::new().unwrap();
    let [a, b] = [(); 2].map(|()| Server::on(&folder));
    let [ada, bob] = a.duel().await;
    ada.take_one();
    let code = a.hang_up(bob);
    let session = Arc::default();
    let bob = b.return_as_bob(code, &session).await;

    ada.change(|duel, seat| duel.decide(seat, Decision::Resign)).unwrap();
    a.store.flush().await;
    bob.take_one();
    b.store.flush().await;
    assert!(session.next(&[Interrupt::Rival]).now_or_never().is_some());
    ada.save();
    a.store.flush().await;
    assert_eq!([&ada, &bob].map(standing), [(8, [0, 1], None); 2]);
}

#[tokio::test(start_paused = true)]
async fn of_two_guests_on_two_servers_the_first_to_be_saved_keeps_the_seat() {
    let folder = TempDir::new().unwrap();
    let [a, b] = [(); 2].map(|()| Server::on(&folder));
    let (_ada, code) = a.duels.example(&Arc::default());
    a.store.flush().await;
    let found = b.duels.find(code).await.unwrap();
    let _bob = a.duels.join_as_bob(code, &Arc::default()).await.unwrap();
    a.store.flush().await;
    let cy = Name::parse("cy").unwrap();
    let (place, _) = b.duels.join(&found, &cy, &Arc::default(), None).unwrap();
    b.store.flush().await;
    assert!(matches!(place.look().0, Stage::Begun(duel) if !duel.has_seat_for(Seat::Guest, &cy)));
}

#[tokio::test(start_paused = true)]
async fn a_standing_that_cannot_be_read_is_not_an_empty_one() {
    let folder = TempDir::new().unwrap();
    let server = Server::on(&folder);
    let read = |variant| server.store.standing((variant, None));
    assert!(matches!(read(Variant::Classic).await, Some((_, true))));
    let _mend = break_file(&folder);
    sleep(Duration::from_secs(2)).await;
    assert!(matches!(read(Variant::Classic).await, Some((_, false))));
    assert!(read(Variant::Rows).await.is_none());
}
