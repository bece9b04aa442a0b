//! How the settings' values are read and shown.

use std::net::{IpAddr, SocketAddr};
use std::str::FromStr;
use std::time::Duration;

use clap::builder::PossibleValue;
use ipnet::{IpNet, Ipv4Net};
use serde::{Serialize, Serializer};

use crate::game::{Opponent, Variant};
use crate::limits::Limits;
use crate::server::Endpoint;
use crate::text::Class;

const MOST_WELCOME_LINES: usize = 10;
/// With this many, the introduction is still within what `nimatron health` reads.
const MOST_WELCOME_BYTES: usize = 2048;

/// An address to listen on, which may leave its port to the `port` setting.
#[derive(Clone, Copy, Serialize)]
#[serde(untagged)]
pub(super) enum Listen {
    Socket(SocketAddr),
    Ip(IpAddr),
}

impl Listen {
    pub(super) fn with_default_port(self, port: u16) -> SocketAddr {
        match self {
            Self::Socket(address) => address,
            Self::Ip(ip) => SocketAddr::new(ip, port),
        }
    }

    pub(super) fn forget_port(&mut self) {
        *self = Self::Ip(self.with_default_port(0).ip());
    }
}

impl FromStr for Listen {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.trim();
        let ip = text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).unwrap_or(text);
        let listen = text.parse().map(Self::Socket).or_else(|_| ip.parse().map(Self::Ip));
        listen.map_err(|_| "expected an IP address, like 127.0.0.1, 0.0.0.0:4000 or [::1]:4000")
    }
}

pub(super) fn socket_address(text: &str) -> Result<SocketAddr, &'static str> {
    text.parse().map_err(|_| "expected an IP address and a port, like 127.0.0.1:9400")
}

pub(super) fn endpoint(text: &str) -> Result<Endpoint, &'static str> {
    let text = text.trim();
    let endpoint =
        text.parse().map(Endpoint::Everywhere).or_else(|_| text.parse().map(Endpoint::At));
    endpoint
        .map_err(|_| "expected a port, or an IP address and a port, like 4080 or 127.0.0.1:4080")
}

pub(super) fn network(text: &str) -> Result<IpNet, &'static str> {
    let text = text.trim();
    let network = text.parse().or_else(|_| text.parse::<IpAddr>().map(IpNet::from));
    match network.map_err(|_| "expected an address or a network, like 127.0.0.1 or 10.0.0.0/8")? {
        // An IPv4 peer is always compared as `a.b.c.d`. A network written as `::ffff:a.b.c.d` would
        // never match it, so convert that network to IPv4.
        IpNet::V6(network)
            if let Some(ip) = network.addr().to_ipv4_mapped()
                && network.prefix_len() >= 96 =>
        {
            Ok(Ipv4Net::new_assert(ip, network.prefix_len() - 96).into())
        }
        network => Ok(network),
    }
}

pub(super) fn class(tag: &str) -> Result<Class, &'static str> {
    Class::parse(tag).ok_or(Class::RULE)
}

/// Gives the lines joined by LF, whichever line ending they came with.
pub(super) fn welcome(text: &str) -> Result<String, String> {
    let lines: Vec<_> = text.trim_end_matches(['\r', '\n']).lines().collect();
    if lines.len() > MOST_WELCOME_LINES {
        return Err(format!("it has {} lines, and the most is {MOST_WELCOME_LINES}", lines.len()));
    }
    if text.len() > MOST_WELCOME_BYTES {
        return Err(format!("it has {} bytes, and the most is {MOST_WELCOME_BYTES}", text.len()));
    }
    for (number, line) in (1..).zip(&lines) {
        if let Some(control) = line.chars().find(|c| c.is_control()) {
            let code_point = u32::from(control);
            return Err(format!("its line {number} has the control character U+{code_point:04X}"));
        }
    }
    Ok(lines.join("\n"))
}

pub(super) fn duration(text: &str) -> Result<Duration, &'static str> {
    // To humantime, `5M` is five months. Whoever types it means minutes.
    humantime::parse_duration(&text.to_lowercase())
        .map_err(|_| "expected a time with its unit, like 90s or 10m")
}

/// A time to wait, which may be 0.
pub(super) fn wait(text: &str) -> Result<Duration, &'static str> {
    Some(duration(text)?)
        .filter(|&wait| wait <= Limits::LONGEST_WAIT)
        .ok_or("it must be at most a year")
}

/// A time to wait that must be more than 0.
pub(super) fn timeout(text: &str) -> Result<Duration, &'static str> {
    Some(wait(text)?).filter(|timeout| !timeout.is_zero()).ok_or("it must be more than 0")
}

impl clap::ValueEnum for Opponent {
    fn value_variants<'a>() -> &'a [Self] {
        &Self::ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(self.name().into())
    }
}

impl clap::ValueEnum for Variant {
    fn value_variants<'a>() -> &'a [Self] {
        &Self::ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(self.name().into())
    }
}

pub(super) fn show_variant<S: Serializer>(variant: &Variant, to: S) -> Result<S::Ok, S::Error> {
    to.serialize_str(variant.name())
}

pub(super) fn show_duration<S: Serializer>(time: &Duration, to: S) -> Result<S::Ok, S::Error> {
    to.collect_str(&humantime::format_duration(*time))
}

pub(super) fn show_opponent<S: Serializer>(opponent: &Opponent, to: S) -> Result<S::Ok, S::Error> {
    to.serialize_str(opponent.name())
}

/// Writes the seed as a string, because a seed can be larger than TOML's integers, which stop at 2^63.
pub(super) fn show_seed<S: Serializer>(seed: &Option<u64>, to: S) -> Result<S::Ok, S::Error> {
    seed.map(|seed| seed.to_string()).serialize(to)
}
