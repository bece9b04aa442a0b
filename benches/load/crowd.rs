//! The driver: many players on one thread, who play real games by reading the prompts.

use std::io::{self, ErrorKind, Read};
use std::ops::Range;
use std::time::{Duration, Instant};

use hdrhistogram::Histogram;
use mio::{Events, Interest, Poll, Token};
use rand::random_range;

use crate::line::{Door, Line};

/// The answer of a duellist who must wait.
const NOTHING: &str = "\n";
const PATIENCE: Duration = Duration::from_secs(30);

struct Player {
    line: Line,
    /// The command that resumes this visit.
    resume: Option<String>,
    heard: String,
    /// What to say next. Empty while the server's reply is outstanding.
    answer: String,
    asked_at: Instant,
    /// In a duel, the other player's place.
    rival: Option<usize>,
    /// The outstanding prompt is for the rival's answer.
    overhearing: bool,
}

pub struct Crowd {
    /// Players take these in turn.
    doors: Vec<Door>,
    poll: Poll,
    events: Events,
    players: Vec<Player>,
    /// The players whose prompt came in the latest call of `listen`.
    prompted: Vec<usize>,
    outstanding: usize,
    /// In microseconds, one value a turn.
    pub latency: Histogram<u64>,
    /// The same, from a duellist's answer to the rival's prompt.
    pub rival_latency: Histogram<u64>,
    /// Every move that any player was told of.
    pub moves: u64,
}

impl Crowd {
    /// Connects `size` players at once, and returns when each has given a name and has a prompt.
    pub fn join(doors: &[Door], size: usize) -> io::Result<Self> {
        let mut crowd = Self {
            doors: doors.to_vec(),
            poll: Poll::new()?,
            events: Events::with_capacity(1024),
            players: Vec::new(),
            prompted: Vec::new(),
            outstanding: 0,
            latency: Histogram::new(3).map_err(io::Error::other)?,
            rival_latency: Histogram::new(3).map_err(io::Error::other)?,
            moves: 0,
        };
        crowd.connect(0..size)?;
        Ok(crowd)
    }

    /// Puts newcomers in these places. Whoever was there hangs up.
    pub fn connect(&mut self, places: Range<usize>) -> io::Result<()> {
        self.arrive(places, false)
    }

    /// Those in these places hang up, and come back by the next door with their codes.
    pub fn resume(&mut self, places: Range<usize>) -> io::Result<()> {
        self.arrive(places, true)
    }

    fn arrive(&mut self, places: Range<usize>, resuming: bool) -> io::Result<()> {
        for index in places.clone() {
            let mut line =
                Line::connect(self.doors[(index + usize::from(resuming)) % self.doors.len()])?;
            self.poll.registry().register(&mut line.stream, Token(index), Interest::READABLE)?;
            let player = Player {
                line,
                resume: self
                    .players
                    .get(index)
                    .filter(|_| resuming)
                    .and_then(|it| it.resume.clone()),
                heard: String::new(),
                answer: String::new(),
                asked_at: Instant::now(),
                rival: self.players.get(index).filter(|_| resuming).and_then(|it| it.rival),
                overhearing: false,
            };
            match self.players.get_mut(index) {
                Some(place) => *place = player,
                None => self.players.push(player),
            }
            self.outstanding += 1;
            // The web port takes only so many handshakes from one address at once.
            if index % 1000 == 999 && self.doors.iter().any(|door| !matches!(door, Door::Tcp(_))) {
                self.settle()?;
            }
        }
        self.settle()?;
        for index in places {
            if resuming {
                let player = &mut self.players[index];
                player.answer = player.resume.clone().ok_or(io::Error::other("no code"))?;
            }
            self.send(index, Instant::now())?;
        }
        self.settle()?;
        // A duellist is told of the rival's return too.
        let quiet = Instant::now() + Duration::from_millis(if resuming { 500 } else { 0 });
        while Instant::now() < quiet {
            self.listen(Duration::ZERO)?;
        }
        Ok(())
    }

    /// Each of those in an even place invites the next.
    pub fn pair_up(&mut self, places: Range<usize>) -> io::Result<()> {
        for host in places.clone().step_by(2) {
            self.players[host].answer = "/invite\r\n".to_owned();
            self.send(host, Instant::now())?;
        }
        self.settle()?;
        for (host, guest) in places.step_by(2).map(|host| (host, host + 1)) {
            self.players[guest].answer = self.players[host].answer.clone();
            (self.players[host].rival, self.players[guest].rival) = (Some(guest), Some(host));
            self.answer(guest, Instant::now())?;
        }
        self.settle()
    }

    /// Everyone answers as soon as they are asked.
    pub fn play_flat_out(&mut self, time: Duration) -> io::Result<()> {
        let end = Instant::now() + time;
        let mut ready: Vec<usize> = (0..self.players.len()).collect();
        while Instant::now() < end {
            for index in ready.drain(..) {
                self.answer(index, Instant::now())?;
            }
            self.listen(PATIENCE)?;
            ready.extend(&self.prompted);
        }
        self.settle()
    }

    /// Everyone answers once a second, evenly spread. Latency counts from when an answer was due.
    pub fn play_paced(&mut self, seconds: u32) -> io::Result<()> {
        self.latency.reset();
        self.rival_latency.reset();
        let (start, size) = (Instant::now(), self.players.len() as u32);
        for turn in 0..seconds * size {
            let due = start + Duration::from_secs(turn.into()) / size;
            let index = (turn % size) as usize;
            // This spins, because epoll sleeps in whole milliseconds.
            let both = [index, self.players[index].rival.unwrap_or(index)];
            while Instant::now() < due || both.iter().any(|&it| self.players[it].answer.is_empty())
            {
                self.listen(Duration::ZERO)?;
                if due.elapsed() > PATIENCE {
                    return Err(ErrorKind::TimedOut.into());
                }
            }
            self.answer(index, due)?;
        }
        self.settle()
    }

    fn answer(&mut self, index: usize, due: Instant) -> io::Result<()> {
        let Player { answer, rival, .. } = &self.players[index];
        if answer == NOTHING {
            return Ok(());
        }
        // The rival is told of every answer.
        if let Some(rival) = *rival {
            let rival = &mut self.players[rival];
            (rival.answer, rival.asked_at, rival.overhearing) = (String::new(), due, true);
            self.outstanding += 1;
        }
        self.send(index, due)
    }

    fn send(&mut self, index: usize, due: Instant) -> io::Result<()> {
        let player = &mut self.players[index];
        (player.asked_at, player.overhearing) = (due, false);
        player.line.send(&player.answer)?;
        player.answer.clear();
        self.outstanding += 1;
        Ok(())
    }

    fn settle(&mut self) -> io::Result<()> {
        while self.outstanding > 0 {
            self.listen(PATIENCE)?;
        }
        Ok(())
    }

    /// Reads what has come. Anything but the next prompt is an error.
    fn listen(&mut self, wait: Duration) -> io::Result<()> {
        self.prompted.clear();
        self.poll.poll(&mut self.events, Some(wait))?;
        if self.events.is_empty() && !wait.is_zero() {
            return Err(io::Error::other(format!("{} players got no prompt", self.outstanding)));
        }
        let mut input = [0; 4096];
        for event in &self.events {
            let index = event.token().0;
            let player = &mut self.players[index];
            let size = match player.line.stream.read(&mut input) {
                Ok(0) => return Err(io::Error::other(format!("dropped after {:?}", player.heard))),
                Err(error) if error.kind() == ErrorKind::WouldBlock => continue,
                result => result?,
            };
            player.line.hear(&input[..size], &mut player.heard)?;
            if let Some(answer) = answer_to(&player.heard, index) {
                if player.resume.is_none() {
                    let command =
                        player.heard.split_once("type: ").and_then(|it| it.1.lines().next());
                    player.resume = Some(format!("{}\r\n", command.unwrap_or_default()));
                } else if player.heard.starts_with("That is invalid")
                    || player.heard.starts_with("I cannot")
                {
                    return Err(io::Error::other(player.heard.clone()));
                }
                let waited = player.asked_at.elapsed().as_micros() as u64;
                if player.answer.is_empty() {
                    self.outstanding -= 1;
                    let latency = if player.overhearing {
                        &mut self.rival_latency
                    } else {
                        &mut self.latency
                    };
                    latency.record(waited).map_err(io::Error::other)?;
                }
                if !player.overhearing {
                    self.moves += player.heard.matches("leaving").count() as u64;
                }
                player.heard.clear();
                player.answer = answer;
                self.prompted.push(index);
            }
        }
        Ok(())
    }
}

/// A random legal answer, if `heard` ends in a prompt. For an invitation, the friend's.
pub fn answer_to(heard: &str, player: usize) -> Option<String> {
    // The textbook server's codec ends prompts with a newline too.
    let heard = heard.trim_end_matches('\n');
    if heard.ends_with("name? ") {
        return Some(format!("player {player}\r\n"));
    }
    if heard.ends_with("/back): ") {
        let invitation =
            heard.strip_prefix("Invite a friend to type: ").and_then(|it| it.lines().next());
        return Some(invitation.map_or(NOTHING.to_owned(), |join| format!("{join}\r\n")));
    }
    let allowed = match heard.strip_suffix("): ")?.as_bytes().last()? {
        b'N' => return Some("y\r\n".to_owned()),
        b'0' => 10..=50,
        most => 1..=most - b'0',
    };
    Some(format!("{}\r\n", random_range(allowed)))
}
