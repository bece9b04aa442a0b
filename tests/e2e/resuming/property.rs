//! Dropping the line, at any prompts, changes nothing at all.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::support::{Client, Folder};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Break {
    None,
    Drop,
    Restart,
}

/// Lines of which some fit any prompt, and that change everything that a visit holds.
fn line() -> impl Strategy<Value = &'static str> {
    prop_oneof![
        4 => prop::sample::select(&["1", "2", "3", "3", "11", "y", "y", "a1", "b2", "c1", "d1", "ab4", "a5", "b1"]),
        1 => prop::sample::select(&[
            "/hint", "/hint", "/hint", "/review", "/score", "/pile", "/color on", "/color off", "/picture off",
            "/picture on", "/prompts line", "/prompts inline", "/opponent clever", "/opponent perfect",
            "/variant classic", "/variant misere", "/variant wythoff", "/variant rows",
        ]),
    ]
}

pub fn say(client: &mut Client, line: &str) -> String {
    client.send(format!("{line}\n"));
    client.until(&["name? ", "): ", "): \r\n"])
}

/// Every reply, and then every streak and figure that was saved.
fn play(seed: u64, on_disk: bool, script: &[(&str, Break)]) -> Vec<String> {
    let (folder, seed) = (Folder::new(), format!("--seed={seed}"));
    let start =
        || folder.server(&[&seed, "--shutdown-grace=0s", &format!("--no-scores={}", !on_disk)]);
    let mut server = start();
    let mut client = server.join("ada");
    let (code, mut replies) = (client.code.clone(), Vec::new());
    for &(line, cut) in script.iter().chain(&[("/review", Break::None)]) {
        if cut != Break::None {
            drop(client);
            if cut == Break::Restart && on_disk {
                server.stop();
                server = start();
            }
            client = server.visit();
            while say(&mut client, &format!("/resume {code}")).contains("try again") {}
        }
        replies.push(say(&mut client, line));
    }
    drop(client);
    server.stop();
    if on_disk {
        let saved = "SELECT (SELECT group_concat(opponent || best_streak) FROM players), sum(best_run) FROM own_figures";
        let saved: (Option<String>, Option<i64>) =
            folder.database().query_row(saved, [], |row| row.try_into()).unwrap();
        replies.push(format!("{saved:?}"));
    }
    replies
}

fn plays_as_if_unbroken(seed: u64, on_disk: bool, script: &[(&str, Break)]) {
    let unbroken: Vec<_> = script.iter().map(|&(line, _)| (line, Break::None)).collect();
    assert_eq!(play(seed, on_disk, script), play(seed, on_disk, &unbroken));
}

fn script(unbroken: u32) -> impl Strategy<Value = Vec<(&'static str, Break)>> {
    let cut = prop_oneof![unbroken => Just(Break::None), 1 => Just(Break::Drop), 1 => Just(Break::Restart)];
    prop::collection::vec((line(), cut), 150)
}

pub fn cases(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        max_shrink_iters: 0,
        failure_persistence: None,
        ..Default::default()
    }
}

proptest! {
    #![proptest_config(cases(12))]

    #[test]
    fn from_memory(seed: u64, script in script(2)) {
        plays_as_if_unbroken(seed, false, &script);
    }
}

proptest! {
    #![proptest_config(cases(4))]

    #[test]
    fn from_disk_and_through_restarts(seed: u64, script in script(20)) {
        plays_as_if_unbroken(seed, true, &script);
    }
}
