//! Listening, and failing to.

use std::fs;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, TcpListener};

use crate::support::{Client, Server, assert_has, failure, nimatron, output, output_and_remarks};

fn greets(address: impl Into<SocketAddr>) {
    assert!(Client::connect(address.into()).until_prompt().ends_with("What is your name? "));
}

#[test]
fn by_default_one_port_serves_ipv4_and_ipv6() {
    let mut server = Server::start(&["--port=0"]);
    let port = server.address.port();
    if TcpListener::bind("[::1]:0").is_ok() {
        greets((Ipv6Addr::LOCALHOST, port));
    }
    let mut client = Client::connect((Ipv4Addr::LOCALHOST, port).into());
    client.send("ada\n");
    assert_eq!(server.event("joined")["peer"], client.stream.local_addr().unwrap().to_string());
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs loopback addresses beyond 127.0.0.1")]
fn listen_can_be_repeated() {
    let mut server = Server::start(&["--listen=127.0.0.1:0", "--listen=127.0.0.2", "--port=0"]);
    for (index, ip) in ["127.0.0.1", "127.0.0.2"].into_iter().enumerate() {
        let event = server.nth_event("listening", index);
        let address: SocketAddr = event["address"].as_str().unwrap().parse().unwrap();
        assert_eq!(address.ip().to_string(), ip);
        greets(address);
    }
}

#[test]
fn a_port_in_use_is_one_clear_line() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let (address, port) = (taken.local_addr().unwrap(), taken.local_addr().unwrap().port());
    for args in [
        &[&*format!("--listen={address}")][..],
        &[&format!("--port={port}")],
        &["--listen=127.0.0.1:0", &format!("--metrics-listen={address}")],
    ] {
        assert_has(&failure(&mut nimatron(args)), &format!(":{port}: Address already in use"));
    }
}

#[test]
fn a_bad_flag_is_one_clear_line() {
    assert_has(&failure(&mut nimatron(&["--prot=1"])), "'--port'");
    assert_has(&failure(&mut nimatron(&["--listen=here"])), "expected an IP address");
}

#[test]
fn help_and_version_work() {
    assert_has(&output(&mut nimatron(&["--help"]), b""), "--max-sessions-per-ip");
    let version = output(&mut nimatron(&["--version"]), b"");
    assert_eq!(version, format!("nimatron {}\n", env!("CARGO_PKG_VERSION")));
}

#[test]
fn a_state_dir_that_no_shell_has_expanded_keeps_its_meaning_and_is_warned_of() {
    for typed in ["~/nim", "$HOME/nim", "\"/srv/nim\"", "'/srv/nim'"] {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().canonicalize().unwrap().join(typed).join("scores.db");
        let full_path = file.to_str().unwrap();
        let command = |args: &[&str]| {
            let mut command = nimatron(args);
            command.env("NIMATRON_STATE_DIR", typed).current_dir(&folder);
            command
        };
        assert_has(&failure(&mut command(&["scores"])), full_path);
        assert_has(&output_and_remarks(&mut command(&["check-config"])).1, full_path);
        let errors = folder.path().join("stderr");
        Server::spawn(command(&[]).stderr(fs::File::create(&errors).unwrap())).stop();
        assert_has(&fs::read_to_string(errors).unwrap(), full_path);
        assert!(file.exists());
    }
    assert_eq!(output_and_remarks(&mut nimatron(&["check-config", "--state-dir=a/~"])).1, "");
}
