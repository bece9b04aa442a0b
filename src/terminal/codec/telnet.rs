//! Takes telnet's commands (RFC 854) out of a byte stream, and refuses every option.

const EOF: u8 = 236;
const IP: u8 = 244;
const AYT: u8 = 246;
const EC: u8 = 247;
const EL: u8 = 248;
const SB: u8 = 250;
const WILL: u8 = 251;
const WONT: u8 = 252;
const DO: u8 = 253;
const DONT: u8 = 254;
const IAC: u8 = 255;
const TIMING_MARK: u8 = 6;

/// What a client that has sent DO TIMING-MARK (RFC 860) waits for. It shows nothing until then.
pub(crate) const TIMING_MARK_REPLY: [u8; 3] = [IAC, WONT, TIMING_MARK];

pub(super) enum Event {
    Data(u8),
    /// IAC before a byte that is no command. The client does not speak telnet, so both are data.
    Unescaped([u8; 2]),
    Reply([u8; 3]),
    EraseCharacter,
    EraseLine,
    AreYouThere,
    Interrupt,
    EndOfFile,
}

/// No option is ever on, so there is nothing to remember but the place within a command.
#[derive(Clone, Copy, Default)]
pub(super) enum Telnet {
    #[default]
    Data,
    Command,
    Option {
        verb: u8,
    },
    Subnegotiation,
    SubnegotiationCommand,
}

impl Telnet {
    pub(super) fn feed(&mut self, byte: u8) -> Option<Event> {
        let (next, event) = match (*self, byte) {
            (Self::Data, IAC) => (Self::Command, None),
            (Self::Data, _) => (Self::Data, Some(Event::Data(byte))),
            // Any command ends a subnegotiation, so that one left open cannot swallow the session.
            (Self::SubnegotiationCommand, ..EOF | IAC) => (Self::Subnegotiation, None),
            (Self::Command | Self::SubnegotiationCommand, WILL..=DONT) => {
                (Self::Option { verb: byte }, None)
            }
            (Self::Command | Self::SubnegotiationCommand, SB) => (Self::Subnegotiation, None),
            (Self::Command | Self::SubnegotiationCommand, _) => (Self::Data, command(byte)),
            (Self::Option { verb }, _) => (Self::Data, refusal(verb, byte)),
            (Self::Subnegotiation, IAC) => (Self::SubnegotiationCommand, None),
            (Self::Subnegotiation, _) => (Self::Subnegotiation, None),
        };
        *self = next;
        event
    }
}

fn command(byte: u8) -> Option<Event> {
    match byte {
        ..EOF => Some(Event::Unescaped([IAC, byte])),
        IAC => Some(Event::Data(IAC)),
        EC => Some(Event::EraseCharacter),
        EL => Some(Event::EraseLine),
        AYT => Some(Event::AreYouThere),
        IP => Some(Event::Interrupt),
        EOF => Some(Event::EndOfFile),
        _ => None,
    }
}

/// DONT and WONT get no answer: two peers that acknowledge them loop for ever (RFC 1143).
fn refusal(verb: u8, option: u8) -> Option<Event> {
    match verb {
        DO => Some(Event::Reply([IAC, WONT, option])),
        WILL => Some(Event::Reply([IAC, DONT, option])),
        _ => None,
    }
}
