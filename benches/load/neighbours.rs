//! Honest players beside one address that does its worst, at the default settings.

use std::fs;
use std::io::{self, ErrorKind};
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::process::Command;
use std::thread;
use std::time::{Duration, Instant};

use tokio::io::{AsyncReadExt, AsyncWriteExt, copy, sink};
use tokio::net::{TcpSocket, TcpStream};
use tokio::runtime::Builder;
use tokio::time::sleep;

use crate::crowd::{Crowd, answer_to};
use crate::line::Door;
use crate::process::{Contender, Reaped, Server};
use crate::report::verdict;

const SPEND_THE_BURST: Duration = Duration::from_secs(6);
const MEASURE: Duration = Duration::from_secs(10);
const THINKING: Duration = Duration::from_millis(350);
const SLOWEST_TURN_MS: f64 = 2.0;
const MOST_LOG_KB: f64 = 300.0;
const ABUSER: Ipv4Addr = Ipv4Addr::LOCALHOST;
const STRANGER: Ipv4Addr = Ipv4Addr::new(127, 0, 0, 2);

#[derive(Clone, Copy)]
enum Load {
    /// This many connections each send a script, wait for the end, and connect again.
    Piped(usize, fn() -> Vec<u8>),
    /// This many bots give only legal answers, which makes the most log.
    Bots(usize),
    /// This many connections each ask the web port for this, and connect again.
    Requests(usize, fn() -> Vec<u8>),
    /// This many connections to the shipped HAProxy say nothing.
    Idle(usize),
}

/// An address has 256 seats, and the classmate takes one.
const LOADS: [(&str, Load); 10] = [
    ("piped games, one at a time", Load::Piped(1, || game("ada"))),
    ("piped games on 200 connections", Load::Piped(200, || game("ada"))),
    (
        "255 sending 1,000-byte names",
        Load::Piped(255, || ("é ".repeat(333) + "\n").repeat(500).into()),
    ),
    (
        "255 sending 500 AYT to a line",
        Load::Piped(255, || [&b"\xff\xf6".repeat(500)[..], b"\n"].concat().repeat(50)),
    ),
    (
        "games under the longest names",
        Load::Piped(50, || game(&format!("{} {}", "क्ष्म्य".repeat(11), new_name()))),
    ),
    ("short games under new names", Load::Piped(50, || game(&new_name()))),
    ("8,300 connections to HAProxy", Load::Idle(8300)),
    (
        "QR codes on 1,000 connections",
        Load::Requests(1000, || {
            format!("GET /qr.svg?address=http://{} HTTP/1.1\r\nHost: a\r\n\r\n", "a".repeat(290))
                .into()
        }),
    ),
    (
        "the same, with no Host header",
        Load::Requests(1000, || {
            format!("GET /qr.svg?address=http://{} HTTP/1.1\r\n\r\n", "a".repeat(190)).into()
        }),
    ),
    ("255 bots, every answer legal", Load::Bots(255)),
];

fn game(name: &str) -> Vec<u8> {
    format!("{name}\n10\n{}n\n", "1\n".repeat(25)).into()
}

fn new_name() -> String {
    format!("n{}", rand::random::<u32>())
}

/// Fails if a load slows an honest turn or floods the log.
pub fn run() -> io::Result<()> {
    let mut missed = Vec::new();
    println!(
        "\n| One address's load | Stranger's turn, ms | Classmate's turn, ms | Newcomer's wait, ms | Log, kB/s |"
    );
    println!("|---|---:|---:|---:|---:|");
    for (name, load) in LOADS {
        let proxied = matches!(load, Load::Idle(_));
        let mut server =
            Contender::Web.start(if proxied { &["--proxy-from=127.0.0.1"] } else { &[] })?;
        let (address, _haproxy) = match proxied.then(|| haproxy(&server)).transpose() {
            Ok(Some((address, process))) => (address, Some(process)),
            Ok(None) => (server.address, None),
            Err(error) if error.kind() == ErrorKind::NotFound => {
                println!("| {name} | skipped: it needs haproxy | | | |");
                continue;
            }
            Err(error) => return Err(error),
        };
        let [stranger, classmate, newcomer, log] =
            runtime()?.block_on(measure(&server, address, load))?;
        println!("| {name} | {stranger:.2} | {classmate:.2} | {newcomer:.2} | {log:.0} |");
        server.stop_and_audit(0, &["slowing an address", "max_sessions_per_ip"])?;
        // The bots use every seat's own allowance too, on top of the address's budget.
        let floods = log >= MOST_LOG_KB && !matches!(load, Load::Bots(_));
        if floods || stranger.max(classmate) >= SLOWEST_TURN_MS {
            missed.push(name.to_owned());
        }
    }
    verdict(&missed)
}

fn runtime() -> io::Result<tokio::runtime::Runtime> {
    Builder::new_current_thread().enable_all().build()
}

async fn measure(server: &Server, address: SocketAddr, load: Load) -> io::Result<[f64; 4]> {
    let (mut stranger, mut classmate) =
        (Honest::arrive(STRANGER, address).await?, Honest::arrive(ABUSER, address).await?);
    classmate.turn().await?;
    let (door, web) = (Door::Tcp(address), server.web.expect("a web port"));
    let abuse = thread::spawn(move || match load {
        Load::Bots(count) => Crowd::join(&[door], count)?.play_flat_out(SPEND_THE_BURST + MEASURE),
        Load::Piped(count, script) => abuse(count, move || pipe(address, script)),
        Load::Requests(count, request) => abuse(count, move || pipe(web, request)),
        Load::Idle(count) => abuse(count, move || idle(address)),
    });
    sleep(SPEND_THE_BURST).await;

    let log_size = || fs::metadata(server.file("log")).map(|log| log.len() as f64 / 1e3);
    let (start, logged_before) = (Instant::now(), log_size()?);
    let mut samples = [const { Vec::new() }; 3];
    while start.elapsed() < MEASURE - THINKING {
        samples[0].push(stranger.turn().await?);
        samples[1].push(classmate.turn().await?);
        let arrival = Instant::now();
        Honest::arrive(STRANGER, address).await?;
        samples[2].push(arrival.elapsed());
        sleep(THINKING).await;
    }
    let log = (log_size()? - logged_before) / start.elapsed().as_secs_f64();
    abuse.join().expect("the load's thread")?;
    let [stranger, classmate, newcomer] = samples.map(|mut times| {
        times.sort();
        times[times.len() / 2].as_secs_f64() * 1e3
    });
    Ok([stranger, classmate, newcomer, log])
}

fn abuse<F: Future<Output = io::Result<()>> + Send + 'static>(
    count: usize,
    connection: impl Fn() -> F,
) -> io::Result<()> {
    runtime()?.block_on(async {
        (0..count).for_each(|_| drop(tokio::spawn(connection())));
        sleep(SPEND_THE_BURST + MEASURE).await;
    });
    Ok(())
}

async fn pipe(address: SocketAddr, script: fn() -> Vec<u8>) -> io::Result<()> {
    loop {
        let (mut replies, mut lines) = TcpStream::connect(address).await?.into_split();
        let write = async move { lines.write_all(&script()).await };
        let _ = tokio::join!(write, async { copy(&mut replies, &mut sink()).await });
    }
}

async fn idle(address: SocketAddr) -> io::Result<()> {
    let _connection = TcpStream::connect(address).await?;
    std::future::pending().await
}

struct Honest {
    stream: TcpStream,
    answer: String,
}

impl Honest {
    async fn arrive(from: Ipv4Addr, address: SocketAddr) -> io::Result<Self> {
        let socket = TcpSocket::new_v4()?;
        socket.bind((from, 0).into())?;
        let mut player = Self { stream: socket.connect(address).await?, answer: String::new() };
        player.turn().await?;
        Ok(player)
    }

    async fn turn(&mut self) -> io::Result<Duration> {
        let (start, mut heard) = (Instant::now(), Vec::new());
        self.stream.write_all(self.answer.as_bytes()).await?;
        while tokio::time::timeout(MEASURE, self.stream.read_buf(&mut heard)).await?? > 0 {
            if let Some(answer) = answer_to(&String::from_utf8_lossy(&heard), 0) {
                self.answer = answer;
                return Ok(start.elapsed());
            }
        }
        Err(io::Error::other("an honest player was dropped"))
    }
}

fn haproxy(server: &Server) -> io::Result<(SocketAddr, Reaped)> {
    let address = TcpListener::bind("127.0.0.1:0")?.local_addr()?;
    let config = include_str!("../../config/haproxy.cfg")
        .replace(":::4000", &address.to_string())
        .replace("127.0.0.1:4001", &server.address.to_string())
        .replace("127.0.0.1:4002", &server.address.to_string());
    fs::write(server.file("haproxy.cfg"), config)?;
    let process = Reaped(
        Command::new("haproxy")
            .args(["-q", "-db", "-f"])
            .arg(server.file("haproxy.cfg"))
            .spawn()?,
    );
    thread::sleep(Duration::from_secs(2));
    Ok((address, process))
}
