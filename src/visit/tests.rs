//! The stored form: what goes in comes out, and nothing else gets in.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::RngExt;
use serde_json::{Value, json};

use super::{Preferences, UnixTime, Visit};
use crate::game::{Decision, Game, Opening, Opponent, Rng, Seat, Turn, Variant};
use crate::text::Name;

/// The fixture was made by games that rolled no dice, so these do the same.
fn without_dice(visit: &mut Visit, rng: Rng) {
    let position = visit.games.game.position();
    if position.is_bare() {
        visit.games.rng = rng;
        visit.games.game = Game::new(Opening::Given, Turn { seat: Seat::HUMAN, position });
    }
}

/// Takes one step of any kind, by the visit's own dice.
fn step(visit: &mut Visit) {
    let Some(Turn { seat, position }) = visit.games.game.turn() else {
        let rng = visit.games.rng.clone();
        visit.next_game();
        return without_dice(visit, rng);
    };
    let (preferences, rng) = (&mut visit.preferences, &mut visit.games.rng);
    match rng.random_range(0..12) {
        0 => preferences.variant = Variant::ALL[rng.random_range(0..4)],
        1 => preferences.opponent = Opponent::ALL[rng.random_range(0..3)],
        2 => [preferences.color, preferences.picture, preferences.line_prompts] = rng.random(),
        3 if seat == Seat::HUMAN => drop(visit.hint()),
        _ => {
            let played = visit.opponent.choose(position, rng).unwrap();
            visit.decide(Decision::Move(played), || UnixTime(2000)).unwrap();
            if let Some(winner) = visit.games.game.winner() {
                visit.settle(winner);
            }
        }
    }
}

fn visit(seed: u64, steps: usize) -> Visit {
    let (name, preferences) =
        (Name::parse("zoë \"z\" o'neil"), Preferences::new(Variant::Classic, Opponent::Random));
    let mut visit = Visit {
        id: 7,
        entry_key: 7,
        ..Visit::new(name.unwrap(), preferences, seed, UnixTime(1000))
    };
    without_dice(&mut visit, rand::SeedableRng::seed_from_u64(seed));
    (1..steps).for_each(|_| step(&mut visit));
    visit
}

fn stored(visit: &Visit) -> Value {
    serde_json::from_str(&visit.to_stored(None, false)).unwrap()
}

fn read(stored: &Value) -> Option<Visit> {
    Visit::from_stored(stored.to_string().as_bytes()).ok().map(|restored| restored.visit)
}

/// The JSON pointer of every number, string and switch.
fn leaves(value: &Value, path: &str) -> Vec<String> {
    let under = |key: &dyn std::fmt::Display, value| leaves(value, &format!("{path}/{key}"));
    match value {
        Value::Object(fields) => fields.iter().flat_map(|(key, value)| under(key, value)).collect(),
        Value::Array(items) => {
            items.iter().enumerate().flat_map(|(key, value)| under(&key, value)).collect()
        }
        _ => vec![path.to_owned()],
    }
}

#[test]
fn the_first_releases_visit_is_read_whole_with_its_generator() {
    let fixture: Value =
        serde_json::from_str(include_str!("../../tests/fixtures/visit-v1.json")).unwrap();
    let played = visit(3, 90);
    // That release stored only the position of the latest game, and not its moves.
    let mut expected = stored(&played);
    expected["history"].take();
    assert_eq!(read(&fixture).unwrap(), read(&expected).unwrap());
}

#[test]
fn what_no_game_can_come_to_is_refused() {
    let mut sound = stored(&visit(1, 8));
    sound["latest"][0] = "classic".into();
    sound["records"][0]["streaks"] = json!([0, 0, 0]);
    assert!(read(&sound).is_some());
    for (pointer, value) in [
        ("/form", json!(2)),
        ("/name", json!("Nimatron")),
        ("/chance/s", json!([0, 0, 0, 0])),
        ("/games", json!(0)),
        ("/latest/0", json!("rows")),
        ("/next/1", json!("bob")),
        ("/piles", json!([0])),
        ("/piles", json!([51])),
        ("/this_game/slips", json!([["classic", [9], 1, 4]])),
        ("/this_game/slips", json!([["classic", [9], 1, 1]])),
        ("/this_game/slips", json!(vec![json!(["classic", [9], 1, 2]); 65])),
        ("/records", json!([sound["records"][0], sound["records"][0]])),
        ("/records/0/best_run", json!(99)),
        ("/records/0/streaks/0", json!(99)),
    ] {
        let mut damaged = sound.clone();
        *damaged.pointer_mut(pointer).unwrap() = value;
        assert_eq!(read(&damaged), None, "{pointer}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn any_visit_comes_back_whole(seed: u64, steps in 1..200_usize) {
        let visit = visit(seed, steps);
        prop_assert_eq!(read(&stored(&visit)), Some(visit));
    }

    #[test]
    fn a_damaged_visit_is_refused_or_plays_on_legally(
        seed: u64,
        leaf: prop::sample::Index,
        damage in prop::sample::select(vec![
            json!(0), json!(1), json!(21), json!(255), json!(-1), json!(u32::MAX), json!(u64::MAX),
            json!("rows"), json!("nimatron"), json!("a\u{1b}[2J"), json!(true), json!(null), json!([]),
        ]),
        cut: prop::sample::Index,
    ) {
        let mut damaged = stored(&visit(seed, 60));
        let whole = damaged.to_string().into_bytes();
        prop_assert!(Visit::from_stored(&whole[..cut.index(whole.len())]).is_err());
        let pointer = leaf.get(&leaves(&damaged, "")).clone();
        *damaged.pointer_mut(&pointer).unwrap() = damage;
        if let Some(mut visit) = read(&damaged) {
            prop_assert!(!visit.name.as_str().contains(char::is_control));
            (0..60).for_each(|_| step(&mut visit));
            prop_assert_eq!(read(&stored(&visit)), Some(visit));
        }
    }
}
