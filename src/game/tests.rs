//! Every variant against a search over every position.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use super::dice::assert_even;
use super::{Game, Move, Opening, Opponent, Position, Rules, Seat, Source, Turn, Variant};

fn at(variant: Variant, piles: &[u8]) -> Position {
    Position::new(Rules::usual(variant), piles).unwrap()
}

fn positions(rules: Rules, count: usize, sizes: RangeInclusive<u8>) -> Vec<Position> {
    let mut all = vec![Vec::new()];
    for _ in 0..count {
        let longer = |piles: Vec<u8>| sizes.clone().map(move |size| [&piles[..], &[size]].concat());
        all = all.into_iter().flat_map(longer).collect();
    }
    all.iter().map(|piles| Position::new(rules, piles).unwrap()).collect()
}

fn usual_positions(variant: Variant, least: u8) -> Vec<Position> {
    let (count, sizes) = variant.usual_start();
    positions(Rules::usual(variant), count, least..=*sizes.end())
}

/// With every limit, every number of piles and every size.
fn every_position(variant: Variant) -> Vec<Position> {
    let (usual, (counts, largest)) = (Rules::usual(variant), variant.bounds());
    let limits =
        Rules::LIMITS.filter_map(|limit| usual.with_limit(limit)).filter(|&it| it != usual);
    let sizes = |rules| counts.clone().flat_map(move |count| positions(rules, count, 0..=largest));
    limits.chain([usual]).flat_map(sizes).collect()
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
    let mut game = Game::new(Opening::Given, Turn { seat: Seat::Host, position });
    game.play(played).unwrap();
    match game.turn() {
        None => game.winner() == Some(Seat::Host),
        Some(Turn { seat, position }) => mover_wins(position, known) == (seat == Seat::Host),
    }
}

#[test]
fn lost_positions_and_winning_moves_agree_with_a_search() {
    for variant in Variant::ALL {
        let known = &mut HashMap::new();
        let bare = variant.has_one_pile().then(|| Position::bare(Rules::usual(variant)));
        for position in every_position(variant).into_iter().filter(|it| it.stones() > 0).chain(bare)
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
    for position in Variant::ALL.into_iter().flat_map(|variant| usual_positions(variant, 0)) {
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
        let mut starts = usual_positions(variant, least);
        starts.retain(|&start| mover_wins(start, known));
        starts.into_iter().map(|start| start.piles().to_vec())
    };
    assert_even(starts(Variant::Wythoff, 5).filter(|piles| piles[0] != piles[1]), |rng| {
        Position::set_out(Variant::Wythoff, rng).piles().to_vec()
    });
    let rng = &mut rand::SeedableRng::seed_from_u64(1);
    let draws = (0..40_000).map(|_| Position::set_out(Variant::Rows, rng).piles().to_vec());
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
        assert_even(ten.moves(), |rng| Opponent::Random.choose(ten, rng).unwrap());
        assert_even(eleven.moves(), |rng| Opponent::Clever.choose(eleven, rng).unwrap());
        assert_even(ten.winning_moves(), |rng| Opponent::Clever.choose(ten, rng).unwrap());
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
