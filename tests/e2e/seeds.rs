//! What a seed plays. Each fixture was taken from a release, and must never be rewritten.

use crate::support::{nimatron, output};

/// A line for each game: the numbers of every roll, pile and take, in order.
fn games(variant: &str, seed: u64, opponent: &str) -> String {
    // Answers that do not fit a prompt are refused, so these fit whoever starts.
    let answers = match variant {
        "classic" | "misere" => "23\n1\n3\n2\ny\n".repeat(30),
        _ => "a2\nb1\nab1\nc1\nd1\na1\ny\n".repeat(10),
    };
    let answers = format!("ada\n{answers}");
    let args = ["play", &format!("--seed={seed}"), "--opponent", opponent, "--variant", variant];
    let text = output(&mut nimatron(&args), answers.as_bytes());
    let numbers = |line: &str| line.replace(|c: char| !c.is_ascii_digit(), " ");
    let mut games = String::new();
    for game in text.split("Welcome Ada").skip(1) {
        games += &format!("{opponent} {seed}:");
        for line in game.lines().map(|line| line.rsplit("): ").next().unwrap()) {
            if [" rolls ", " puts ", " sets out ", ", leaving "]
                .iter()
                .any(|word| line.contains(word))
            {
                let numbers = numbers(line).split_whitespace().collect::<Vec<_>>().join(",");
                games += &format!(" {}{numbers}", &line[..1]);
            }
        }
        games += "\n";
    }
    games
}

fn all_games(variant: &str) -> String {
    let seeds = |opponent| [1, 40, u64::MAX].map(|seed| games(variant, seed, opponent));
    ["random", "clever", "perfect"].into_iter().flat_map(seeds).collect()
}

#[test]
fn a_seed_plays_the_same_classic_games_in_every_release() {
    assert_eq!(all_games("classic"), include_str!("../fixtures/seeds.txt"));
}

#[test]
fn a_seed_plays_the_same_games_of_the_other_variants_in_every_release() {
    let all =
        ["misere", "wythoff", "rows"].map(|variant| format!("{variant}\n{}", all_games(variant)));
    assert_eq!(all.concat(), include_str!("../fixtures/seeds-variants.txt"));
}
