//! What a seed plays. The fixture was taken from the first release, and must never be rewritten.

use crate::support::{nimatron, output};

/// A line for each game: the numbers of every roll, pile and take, in order.
fn games(seed: u64, opponent: &str) -> String {
    // Answers that do not fit a prompt are refused, so these fit whoever starts.
    let answers = format!("ada\n{}", "23\n1\n3\n2\ny\n".repeat(30));
    let args = ["play", &format!("--seed={seed}"), "--opponent", opponent];
    let text = output(&mut nimatron(&args), answers.as_bytes());
    let numbers = |line: &str| line.replace(|c: char| !c.is_ascii_digit(), " ");
    let mut games = String::new();
    for game in text.split("Welcome Ada").skip(1) {
        games += &format!("{opponent} {seed}:");
        for line in game.lines().map(|line| line.rsplit("): ").next().unwrap()) {
            if [" rolls ", " puts ", ", leaving "].iter().any(|word| line.contains(word)) {
                let numbers = numbers(line).split_whitespace().collect::<Vec<_>>().join(",");
                games += &format!(" {}{numbers}", &line[..1]);
            }
        }
        games += "\n";
    }
    games
}

#[test]
fn a_seed_plays_the_same_classic_games_in_every_release() {
    let all = ["random", "clever", "perfect"]
        .into_iter()
        .flat_map(|opponent| [1, 40, u64::MAX].map(|seed| games(seed, opponent)));
    assert_eq!(all.collect::<String>(), include_str!("../fixtures/seeds.txt"));
}
