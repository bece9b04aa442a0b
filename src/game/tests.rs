//! Every variant against a search over every position.

use std::collections::HashMap;

use super::luck::assert_even;
use super::{Game, Move, Opponent, Player, Position, Source, Variant};

fn at(variant: Variant, piles: &[u8]) -> Position {
    Position::new(variant, piles).unwrap()
}

fn every_position(variant: Variant, least: u8) -> Vec<Position> {
    let rules = variant.rules();
    let mut all = vec![Vec::new()];
    for _ in 0..rules.piles {
        let longer = |piles: Vec<u8>| {
            (least..=*rules.sizes.end()).map(move |size| [&piles[..], &[size]].concat())
        };
        all = all.into_iter().flat_map(longer).collect();
    }
    all.iter().map(|piles| at(variant, piles)).collect()
}

/// Whether the player to move can force a win. It asks the referee, and knows no strategy.
fn mover_wins(position: Position, known: &mut HashMap<Position, bool>) -> bool {
    if let Some(&wins) = known.get(&position) {
        return wins;
    }
    let wins = position.moves().any(|played| wins_by(position, played, known));
    known.insert(position, wins);
    wins
}

fn wins_by(position: Position, played: Move, known: &mut HashMap<Position, bool>) -> bool {
    let mut game = Game::Turn(Player::Human, position);
    game.play(played).unwrap();
    match game {
        Game::Won(winner) => winner == Player::Human,
        Game::Turn(mover, left) => mover_wins(left, known) == (mover == Player::Human),
    }
}

#[test]
fn lost_positions_and_winning_moves_agree_with_a_search() {
    for variant in Variant::ALL {
        let known = &mut HashMap::new();
        let bare = variant.has_one_pile().then(|| Position::bare(variant));
        for position in
            every_position(variant, 0).into_iter().filter(|it| it.stones() > 0).chain(bare)
        {
            assert_eq!(position.is_lost(), !mover_wins(position, known), "{position:?}");
            let winning = position.moves().filter(|&played| wins_by(position, played, known));
            assert!(position.winning_moves().eq(winning), "{position:?}");
        }
    }
}

#[test]
fn the_listed_moves_are_just_those_that_the_referee_takes() {
    let takes =
        (0..=16).flat_map(|piles| (0..=21).map(move |stones| Move::Take(Source(piles), stones)));
    for position in Variant::ALL.into_iter().flat_map(|variant| every_position(variant, 0)) {
        let legal =
            takes.clone().chain([Move::Pile(10)]).filter(|&it| position.after(it).is_some());
        assert!(position.moves().eq(legal), "{position:?}");
    }
    assert_eq!(at(Variant::Wythoff, &[9, 14]).moves().count(), 9 + 14 + 9);
    assert_eq!(at(Variant::Rows, &[1, 0, 5, 7]).moves().count(), 1 + 5 + 7);
}

#[test]
fn a_start_can_be_won_but_not_in_one_move_and_all_are_equally_likely() {
    let starts = |variant, least| {
        let known = &mut HashMap::new();
        let mut starts = every_position(variant, least);
        starts.retain(|&start| mover_wins(start, known));
        starts.into_iter().map(|start| start.piles().to_vec())
    };
    assert_even(starts(Variant::Wythoff, 5).filter(|piles| piles[0] != piles[1]), |luck| {
        Position::set_out(Variant::Wythoff, luck).piles().to_vec()
    });
    let luck = &mut rand::SeedableRng::seed_from_u64(1);
    let draws = (0..40_000).map(|_| Position::set_out(Variant::Rows, luck).piles().to_vec());
    let drawn: std::collections::BTreeSet<_> = draws.collect();
    assert!(drawn.into_iter().eq(starts(Variant::Rows, 1)));
}

#[test]
fn random_picks_evenly_and_clever_wakes_at_ten_stones_in_all() {
    for (variant, eleven, ten) in [
        (Variant::Wythoff, &[5, 6][..], &[4, 6][..]),
        (Variant::Rows, &[1, 2, 3, 5], &[1, 2, 3, 4]),
    ] {
        let (eleven, ten) = (at(variant, eleven), at(variant, ten));
        assert_even(ten.moves(), |luck| Opponent::Random.choose(ten, luck).unwrap());
        assert_even(eleven.moves(), |luck| Opponent::Clever.choose(eleven, luck).unwrap());
        assert_even(ten.winning_moves(), |luck| Opponent::Clever.choose(ten, luck).unwrap());
    }
}

#[test]
fn there_is_hope_only_where_the_opponent_can_go_wrong() {
    let hope = |position| Opponent::ALL.map(|opponent| opponent.may_err(position));
    assert_eq!(hope(Position::classic(12)), [true, true, false]);
    assert_eq!(hope(Position::classic(8)), [true, false, false]);
    assert_eq!(hope(at(Variant::Misere, &[1])), [false; 3]);
    assert_eq!(hope(at(Variant::Rows, &[1, 1, 1, 1])), [false; 3]);
}
