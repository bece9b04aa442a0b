//! A running server, and its JSON log.

use std::io::{BufRead, BufReader, Lines, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::process::{ChildStdout, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;

use parking_lot::Mutex;
use rustix::process::Signal;
use serde_json::Value;

use super::{Client, PATIENCE, Process, eventually, nimatron};

pub struct Server {
    pub process: Process,
    pub address: SocketAddr,
    /// The events read so far.
    pub log: Vec<Value>,
    /// Locked only so that threads can share the server.
    events: Mutex<Receiver<String>>,
}

impl Server {
    /// On a free loopback port, and with no lasting scores unless `args` give a folder.
    pub fn start(args: &[&str]) -> Self {
        Self::spawn(&mut nimatron(args))
    }

    pub fn spawn(command: &mut Command) -> Self {
        let (mut server, lines) = Self::spawn_unread(command);
        server.follow(lines);
        server
    }

    /// Reads the log up to the `listening` event, and leaves the rest to the caller.
    pub fn spawn_unread(command: &mut Command) -> (Self, Lines<BufReader<ChildStdout>>) {
        command.env("NIMATRON_LOG_FORMAT", "json").stdout(Stdio::piped());
        if !command.get_args().any(|arg| arg == "--port=0") {
            command.env("NIMATRON_LISTEN", "127.0.0.1:0");
        }
        let mut process = Process(command.spawn().unwrap());
        let mut lines = BufReader::new(process.0.stdout.take().unwrap()).lines();
        let mut log = Vec::new();
        loop {
            log.push(parse(&lines.next().expect("the server did not start").unwrap()));
            if let Some(event) = log.last().filter(|event| event["message"] == "listening") {
                let (address, events) = (address_in(event), mpsc::channel().1.into());
                return (Self { process, address, log, events }, lines);
            }
        }
    }

    pub fn follow(&mut self, lines: Lines<BufReader<ChildStdout>>) {
        let (sender, events) = mpsc::channel();
        self.events = events.into();
        thread::spawn(move || lines.map_while(Result::ok).try_for_each(|line| sender.send(line)));
    }

    /// The event at `index` among those with this message, once it is there.
    #[track_caller]
    pub fn nth_event(&mut self, message: &str, index: usize) -> Value {
        let mut seen = self.logged(message).len();
        while seen <= index {
            let Ok(line) = self.events.get_mut().recv_timeout(PATIENCE) else {
                panic!("no {message:?} in {:?}", self.log);
            };
            let event = parse(&line);
            seen += usize::from(event["message"] == message);
            self.log.push(event);
        }
        self.logged(message)[index].clone()
    }

    #[track_caller]
    pub fn event(&mut self, message: &str) -> Value {
        self.nth_event(message, 0)
    }

    pub fn logged(&self, message: &str) -> Vec<&Value> {
        self.log.iter().filter(|event| event["message"] == message).collect()
    }

    /// A client that has been asked for its name.
    pub fn visit(&self) -> Client {
        let mut client = Client::connect(self.address);
        client.until_prompt();
        client
    }

    /// A client at the first prompt of its first game.
    pub fn join(&self, name: &str) -> Client {
        let mut client = self.visit();
        client.answer(name);
        client
    }

    /// A client that has given this code, and what it was told.
    pub fn resume(&self, code: &str) -> (Client, String) {
        let mut client = self.visit();
        // A loaded machine can make the disk look busy.
        let reply = eventually(|| {
            Some(client.answer(&format!("/resume {code}"))).filter(|it| !it.contains("try again"))
        });
        (client, reply)
    }

    /// Sends SIGTERM, and returns when the ports are closed.
    pub fn begin_to_stop(&mut self) {
        self.process.signal(Signal::TERM);
        self.event("stopping");
    }

    /// Waits for a clean exit, and reads the log to its end.
    #[track_caller]
    pub fn finish(&mut self) {
        assert_eq!(self.process.wait().code(), Some(0));
        self.log.extend(self.events.get_mut().iter().map(|line| parse(&line)));
    }

    #[track_caller]
    pub fn stop(&mut self) {
        self.process.signal(Signal::TERM);
        self.finish();
    }

    pub fn metrics_address(&mut self) -> SocketAddr {
        address_in(&self.event("serving metrics"))
    }

    pub fn web_address(&self) -> SocketAddr {
        address_in(self.logged("serving web")[0])
    }

    /// A client on `/ws` that has been asked for its name.
    pub fn visit_web(&self) -> Client {
        let mut client = Client::connect_web(self.web_address(), "/ws", &[]).unwrap();
        client.until_prompt();
        client
    }

    /// The value of one series, like `nimatron_games_total{winner="human"}`.
    pub fn metric(&mut self, series: &str) -> u64 {
        let response = scrape(self.metrics_address(), "/metrics");
        let value = response.lines().find_map(|line| line.strip_prefix(series)?.strip_prefix(' '));
        value.unwrap_or_else(|| panic!("no {series} in {response}")).parse().unwrap()
    }
}

/// The whole HTTP response.
pub fn scrape(address: SocketAddr, path: &str) -> String {
    scrape_with(address, path, "")
}

/// Each of the further `headers` ends in CRLF.
pub fn scrape_with(address: SocketAddr, path: &str, headers: &str) -> String {
    exchange(address, &format!("GET {path} HTTP/1.1\r\nHost: localhost\r\n{headers}\r\n"))
}

pub fn post_with(address: SocketAddr, path: &str, headers: &str, body: &str) -> String {
    let head =
        format!("POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {}\r\n", body.len());
    exchange(address, &format!("{head}{headers}\r\n{body}"))
}

fn exchange(address: SocketAddr, request: &str) -> String {
    let mut stream = TcpStream::connect(address).unwrap();
    stream.set_read_timeout(Some(PATIENCE)).unwrap();
    stream.write_all(request.as_bytes()).unwrap();
    let mut response = String::new();
    stream.read_to_string(&mut response).unwrap();
    response
}

fn parse(line: &str) -> Value {
    serde_json::from_str(line).unwrap_or_else(|error| panic!("{error} in {line:?}"))
}

fn address_in(event: &Value) -> SocketAddr {
    event["address"].as_str().unwrap().parse().unwrap()
}
