//! The kernel's own cost: a bare epoll loop. One read, one write, no game, no log.

use std::io::{self, Read, Write};
use std::os::fd::AsRawFd;

use mio::net::{TcpListener, TcpStream};
use mio::{Events, Interest, Poll, Token};

const LISTENER: Token = Token(usize::MAX);
const GREETING: &[u8] = b"What is your name? ";
const TURN: &[u8] = b"Player 100 takes 2 stones, leaving 17.\r\n\
Nimatron takes 2 stones, leaving 15.\r\n  ooooo ooooo ooooo\r\n\
How many stones do you take? (1-3): ";

pub fn serve(listener: std::net::TcpListener) -> io::Result<()> {
    let mut listener = TcpListener::from_std(listener);
    let mut poll = Poll::new()?;
    poll.registry().register(&mut listener, LISTENER, Interest::READABLE)?;
    let mut by_descriptor: Vec<Option<TcpStream>> = Vec::new();
    let mut events = Events::with_capacity(1024);
    let mut input = [0; 128];
    loop {
        poll.poll(&mut events, None)?;
        for event in &events {
            if event.token() == LISTENER {
                while let Ok((mut stream, _)) = listener.accept() {
                    let index = stream.as_raw_fd() as usize;
                    stream.set_nodelay(true)?;
                    stream.write_all(GREETING)?;
                    poll.registry().register(&mut stream, Token(index), Interest::READABLE)?;
                    by_descriptor.resize_with(by_descriptor.len().max(index + 1), || None);
                    by_descriptor[index] = Some(stream);
                }
            } else if let Some(stream) = &mut by_descriptor[event.token().0] {
                match stream.read(&mut input) {
                    Ok(1..) => stream.write_all(TURN)?,
                    Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
                    _ => by_descriptor[event.token().0] = None,
                }
            }
        }
    }
}
