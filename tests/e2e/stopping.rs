//! Signals.

use rustix::process::Signal;

use crate::support::{
    Client, PATIENCE, Server, Style, assert_goodbye, assert_has, nimatron, nimatron_after,
};

/// Far longer than any test waits, so an exit proves that the server did not sit out its grace.
const LONG_GRACE: &str = "--shutdown-grace=1h";

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs loopback addresses beyond 127.0.0.1")]
fn a_game_in_progress_may_finish_while_a_new_server_takes_the_port() {
    for signal in [Signal::TERM, Signal::INT] {
        // An address of its own, where no other test's socket can take the freed port.
        let mut server = Server::start(&[LONG_GRACE, "--listen=127.0.1.1:0"]);
        let (mut nameless, mut playing, mut resting) =
            (server.visit(), server.join("ada"), server.join("bob"));
        resting.finish_game(Style::ToWin);
        let prompt = playing.screen.rsplit('\n').next().unwrap().to_owned();
        server.process.signal(signal);
        server.event("stopping");

        let successor = Server::start(&[&format!("--listen={}", server.address)]);
        assert_has(&successor.join("cy").screen, "Welcome Cy");
        assert_goodbye(&nameless.until_closed(), "shutting down");
        assert_goodbye(&resting.until_closed(), "shutting down");
        let notice = "\r\nThe server is shutting down. You have 1h to finish this game.\r\n";
        assert_eq!(playing.until_prompt(), format!("{notice}{prompt}"));
        playing.finish_game(Style::ToWin);
        assert_goodbye(&playing.screen, "shutting down");
        assert!(!playing.screen.contains("One more game?"));
        drop((nameless, playing, resting));
        server.finish();
        assert_eq!(server.nth_event("closed", 1)["reason"], "shutdown");
        assert_eq!(server.logged("won").len(), 2);
    }
}

#[test]
fn a_game_ends_with_a_goodbye_when_the_grace_runs_out() {
    let mut server = Server::start(&["--shutdown-grace=100ms"]);
    let mut ada = server.join("ada");
    server.stop();
    assert_goodbye(&ada.until_closed(), "shutting down");
    assert_eq!(server.event("closed")["reason"], "shutdown");
}

#[test]
fn a_second_signal_ends_the_grace() {
    let mut server = Server::start(&[LONG_GRACE]);
    let mut ada = server.join("ada");
    server.begin_to_stop();
    server.stop();
    assert_goodbye(&ada.until_closed(), "shutting down");
}

#[test]
fn connections_not_yet_accepted_get_a_goodbye_too() {
    let mut server = Server::start(&[LONG_GRACE]);
    server.process.signal(Signal::STOP);
    let queued: Vec<_> = (0..100).map(|_| Client::connect(server.address)).collect();
    server.process.signal(Signal::TERM);
    server.process.signal(Signal::CONT);
    for mut client in queued {
        assert_goodbye(&client.until_closed(), "shutting down");
    }
    server.finish();
}

#[test]
fn under_nohup_a_hangup_is_ignored() {
    let mut server = Server::spawn(&mut nimatron_after("exec nohup", &[]));
    server.process.signal(Signal::HUP);
    server.join("ada").finish_game(Style::ToWin);
    server.stop();
}

#[test]
fn other_signals_are_logged_and_change_nothing() {
    let mut server = Server::start(&[]);
    let mut ada = server.join("ada");
    let signals = [(Signal::HUP, "SIGHUP"), (Signal::USR1, "SIGUSR1"), (Signal::USR2, "SIGUSR2")];
    for (index, (signal, name)) in signals.into_iter().enumerate() {
        server.process.signal(signal);
        assert_eq!(server.nth_event("signal ignored", index)["signal"], name);
    }
    ada.finish_game(Style::ToWin);
    assert!(server.visit().screen.ends_with("name? ") && !ada.screen.contains("shutting down"));
}

#[test]
fn a_hangup_stops_a_server_that_logs_to_a_terminal() {
    let command = nimatron(&["--listen=127.0.0.1:0", "--no-scores", "--shutdown-grace=0s"]);
    let mut terminal =
        rexpect::session::spawn_command(command, Some(PATIENCE.as_millis() as u64)).unwrap();
    terminal.exp_string("listening address=").unwrap();
    let mut ada = Client::connect(terminal.read_line().unwrap().parse().unwrap());
    ada.until_prompt();
    terminal.process_mut().signal(rexpect::process::Signal::SIGHUP).unwrap();
    assert_goodbye(&ada.until_closed(), "shutting down");
    terminal.exp_string("stopping signal=SIGHUP").unwrap();
    terminal.exp_string("stopped").unwrap();
}

#[test]
fn a_hangup_does_not_stop_a_server_that_nohup_started_on_a_terminal() {
    let folder = tempfile::tempdir().unwrap();
    let mut command = nimatron_after("exec nohup", &["--listen=127.0.0.1:0", "--no-scores"]);
    command.current_dir(folder.path());
    let mut terminal = rexpect::session::spawn_command(command, None).unwrap();
    let logged = |text| {
        let log = || std::fs::read_to_string(folder.path().join("nohup.out")).ok();
        crate::support::eventually(|| log().filter(|log| log.contains(text)))
    };
    logged("listening");
    terminal.process_mut().signal(rexpect::process::Signal::SIGHUP).unwrap();
    assert!(!logged("signal ignored").contains("stopping"));
}
