//! One player at a time, who waits for each reply.

use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpStream};
use std::time::{Duration, Instant};

use socket2::{Domain, Socket, Type};

use crate::crowd::answer_to;

const PATIENCE: Duration = Duration::from_secs(30);
pub const SLOWEST_RESUME: Duration = Duration::from_millis(500);

pub fn connect(source: Ipv4Addr, address: SocketAddr) -> io::Result<TcpStream> {
    let socket = Socket::new(Domain::IPV4, Type::STREAM, None)?;
    socket.bind(&SocketAddr::from((source, 0)).into())?;
    socket.connect(&address.into())?;
    socket.set_read_timeout(Some(PATIENCE))?;
    Ok(socket.into())
}

/// Sends `line`, and gives the reply up to the next prompt.
pub fn exchange(stream: &mut TcpStream, line: &str) -> io::Result<String> {
    stream.write_all(line.as_bytes())?;
    let (mut heard, mut input) = (String::new(), [0; 4096]);
    while answer_to(&heard, 0).is_none() {
        match stream.read(&mut input)? {
            0 => return Err(io::ErrorKind::UnexpectedEof.into()),
            size => heard += &String::from_utf8_lossy(&input[..size]),
        }
    }
    Ok(heard)
}

/// Hangs up and resumes, which takes a save. Gives the new connection, and how long the resume took.
/// A resume that has to try again counts from its first try.
pub fn drop_and_resume(address: SocketAddr) -> io::Result<(TcpStream, Duration)> {
    let arrive = || {
        let mut stream = connect(Ipv4Addr::new(127, 0, 2, 2), address)?;
        exchange(&mut stream, "").map(|introduction| (stream, introduction))
    };
    let ((mut first, introduction), (mut second, _)) = (arrive()?, arrive()?);
    exchange(&mut first, "ada\r\n")?;
    drop(first);
    let command = introduction.split_once("type: ").and_then(|it| it.1.lines().next());
    let (command, start) = (format!("{}\r\n", command.unwrap_or_default()), Instant::now());
    while !exchange(&mut second, &command)?.contains("Welcome back") {
        if start.elapsed() > PATIENCE {
            return Err(io::Error::other("a visit could not be resumed"));
        }
    }
    Ok((second, start.elapsed()))
}

/// Gets `path`, or posts a `form` to it, with the teacher's `key`. Fails unless the status is 200.
pub fn request(
    source: Ipv4Addr,
    web: SocketAddr,
    path: &str,
    key: &str,
    form: Option<&str>,
) -> io::Result<String> {
    let (method, body) = form.map_or(("GET", ""), |form| ("POST", form));
    let headers =
        format!("Host: localhost\r\nNimatron-Key: {key}\r\nContent-Length: {}", body.len());
    let mut stream = connect(source, web)?;
    stream.write_all(format!("{method} {path} HTTP/1.1\r\n{headers}\r\n\r\n{body}").as_bytes())?;
    let answer = io::read_to_string(stream)?;
    if !answer.starts_with("HTTP/1.1 200") {
        return Err(io::Error::other(format!("{path} gave: {answer:.600}")));
    }
    Ok(answer)
}
