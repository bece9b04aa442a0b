//! Each limit, on the real binary. The dialogue's own tests pin the exact times.

use std::io::Write;
use std::net::Shutdown;
use std::thread;

use crate::support::{
    Client, Server, Style, assert_goodbye, assert_has, eventually, nimatron_after,
};

fn refusal(server: &Server) -> String {
    let mut client = Client::connect(server.address);
    client.send("ada\r\n");
    client.until_closed()
}

#[test]
fn a_full_server_says_so_and_every_seat_comes_back() {
    for (flag, words) in
        [("max_sessions", "server is full"), ("max_sessions_per_ip", "your address")]
    {
        let mut server = Server::start(&[&format!("--{}=2", flag.replace('_', "-"))]);
        let _stays = server.join("stays");
        let endings: [fn(Client); _] = [
            |mut client| drop(client.answer("/quit")),
            |mut client| client.send("\x03"),
            |client| client.stream.shutdown(Shutdown::Write).unwrap(),
            |mut client| client.send("/help\n".repeat(100)),
        ];
        for end in endings {
            let client = eventually(|| {
                let mut client = Client::connect(server.address);
                client.until_prompt().ends_with("name? ").then_some(client)
            });
            assert_goodbye(&refusal(&server), words);
            end(client);
        }
        let warning = server.event("refused");
        assert_eq!((&warning["level"], &warning["reason"]), (&"WARN".into(), &flag.into()));
        assert_has(warning["peer"].as_str().unwrap(), "127.0.0.1:");
    }
}

#[test]
fn a_seat_is_free_by_the_time_of_the_goodbye() {
    let server = Server::start(&["--max-sessions=1"]);
    for _ in 0..20 {
        assert_goodbye(&server.join("ada").answer("/quit"), "Score: ");
    }
}

#[test]
fn the_limit_for_one_address_is_256_and_0_turns_it_off() {
    for (args, expected) in [(&[][..], "your address"), (&["--max-sessions-per-ip=0"], "your name")]
    {
        let server = Server::start(args);
        let _class: Vec<_> = (0..256).map(|_| server.visit()).collect();
        assert_has(&server.visit().screen, expected);
    }
}

#[test]
fn a_storm_of_refusals_is_counted_but_barely_logged() {
    let mut server = Server::start(&["--max-sessions=1", "--metrics-listen=127.0.0.1:0"]);
    let mut ada = server.join("ada");
    let storm: Vec<_> = (0..400).map(|_| server.visit()).collect();
    storm.iter().for_each(|client| assert_goodbye(&client.screen, "server is full"));
    ada.finish_game(Style::ToWin);
    assert_eq!(server.metric("nimatron_refusals_total{reason=\"max_sessions\"}"), 400);
    drop((ada, storm));
    server.stop();
    assert!((10..100).contains(&server.logged("refused").len()));
}

#[test]
fn the_name_and_idle_timeouts_say_why() {
    let server = Server::start(&["--name-timeout=100ms"]);
    let text = Client::connect(server.address).until_closed();
    assert_has(&text, "What is your name? \r\n");
    assert_goodbye(&text, "time for giving a name");

    let server = Server::start(&["--idle-timeout=100ms"]);
    assert_goodbye(&Client::connect(server.address).until_closed(), "idle for too long");
}

#[test]
fn the_idle_timeout_ends_a_client_that_never_reads() {
    let mut server = Server::start(&["--idle-timeout=2s", "--max-lines-per-second=0"]);
    let mut deaf = Client::connect(server.address);
    deaf.send("ada\n");
    // It sends until the server drops it, so only its not reading can make it idle.
    let flood = "/help\n".repeat(1000);
    assert!((0..100_000).any(|_| deaf.stream.write_all(flood.as_bytes()).is_err()));
    assert_eq!(server.event("closed")["reason"], "idle_timeout");
}

#[test]
fn a_flood_gets_one_notice_and_loses_no_line() {
    for (rate, notices) in [("--max-lines-per-second=50", 1), ("--max-lines-per-second=0", 0)] {
        let server = Server::start(&[rate]);
        let mut client = server.visit();
        let mut stream = client.stream.try_clone().unwrap();
        let flood = "/score\n".repeat(2200) + "/quit\n";
        thread::spawn(move || stream.write_all(flood.as_bytes()));
        let text = client.until_closed();
        assert_eq!(text.matches("Score: ").count(), 2200);
        assert_eq!(text.matches("sending too fast").count(), notices);
    }
}

#[test]
fn a_low_soft_limit_on_open_files_is_raised() {
    let server = Server::spawn(&mut nimatron_after("ulimit -Sn 40; exec", &["--max-sessions=100"]));
    let crowd: Vec<_> = (0..100).map(|_| server.visit()).collect();
    assert!(crowd.iter().all(|client| client.screen.ends_with("name? ")));
}

#[test]
fn a_low_hard_limit_on_open_files_lowers_the_cap() {
    let mut server = Server::spawn(&mut nimatron_after("ulimit -n 80; exec", &[]));
    let cap =
        server.event("the open-file limit lowers max_sessions")["max_sessions"].as_u64().unwrap();
    let crowd: Vec<_> = (0..200).map(|_| server.visit()).collect();
    let admitted = crowd.iter().filter(|client| client.screen.ends_with("name? "));
    assert_eq!(admitted.count() as u64, cap);
    drop(crowd);
    server.stop();
    assert!(server.logged("cannot accept").is_empty());
}

#[test]
#[cfg(target_os = "linux")]
fn running_out_of_descriptors_only_delays_newcomers() {
    use rustix::process::{Resource, Rlimit, getrlimit, prlimit};

    let mut server = Server::start(&[]);
    let mut ada = server.join("ada");
    let none = Rlimit { current: Some(0), ..getrlimit(Resource::Nofile) };
    let usual = prlimit(Some(server.process.pid()), Resource::Nofile, none).unwrap();
    let mut newcomer = Client::connect(server.address);
    // A loop that spun would have thousands of warnings to suppress.
    assert!(server.nth_event("cannot accept", 10)["suppressed"].as_u64().unwrap() < 20);
    ada.finish_game(Style::ToWin);
    prlimit(Some(server.process.pid()), Resource::Nofile, usual).unwrap();
    assert_has(&newcomer.until_prompt(), "What is your name? ");
}
