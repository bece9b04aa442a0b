//! Every setting, declared once. A field's name gives its flag, its variable and its key in the file.

use std::env;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::BoolishValueParser;
use clap::{ArgAction, ValueHint, value_parser};
use ipnet::IpNet;
use serde::Serialize;

use super::output::{Error, remark};
use super::values::{self, Listen};
use crate::game::{Opponent, Variant};
use crate::server::Endpoint;
use crate::shared::DialogueSettings;
use crate::store::{Operator, ScoreFile};
use crate::telemetry::LogFormat;
use crate::visit::Preferences;

#[derive(clap::Args, Serialize)]
pub(super) struct Settings {
    /// Listen on this IP address, with or without a port (repeatable) [default: every address]
    #[arg(long, value_name = "ADDR", value_delimiter = ',')]
    pub(super) listen: Vec<Listen>,

    /// The port, where --listen gives none
    #[arg(long, value_name = "N", default_value = "4000")]
    pub(super) port: u16,

    /// The most sessions at once
    #[arg(long, value_name = "N", default_value = "10000", value_parser = value_parser!(u32).range(1..))]
    pub(super) max_sessions: u32,

    /// The most sessions from one IPv4 address or IPv6 /64 (0 is no limit)
    #[arg(long, value_name = "N", default_value = "256")]
    pub(super) max_sessions_per_ip: u32,

    /// The time from connecting until a name is accepted
    #[arg(long, value_name = "TIME", default_value = "5m", value_parser = values::timeout)]
    #[serde(serialize_with = "values::show_duration")]
    pub(super) name_timeout: Duration,

    /// The time allowed for each line
    #[arg(long, value_name = "TIME", default_value = "15m", value_parser = values::timeout)]
    #[serde(serialize_with = "values::show_duration")]
    pub(super) idle_timeout: Duration,

    /// Slow a session to this rate, after a burst of 2000 lines (0 is no limit)
    #[arg(long, value_name = "N", default_value = "200")]
    pub(super) max_lines_per_second: u32,

    /// How long players get to finish their own game when the server stops
    #[arg(long, value_name = "TIME", default_value = "5s", value_parser = values::wait)]
    #[serde(serialize_with = "values::show_duration")]
    pub(super) shutdown_grace: Duration,

    /// Require a PROXY protocol header from these peers (repeatable)
    #[arg(long, value_name = "CIDR", value_delimiter = ',', value_parser = values::network)]
    pub(super) proxy_from: Vec<IpNet>,

    /// Serve the game to browsers on this port, or on this address and port
    #[arg(long, value_name = "[ADDR:]PORT", value_parser = values::endpoint)]
    pub(super) web_listen: Option<Endpoint>,

    /// Trust X-Forwarded-For and X-Forwarded-Host from these peers (repeatable)
    #[arg(long, value_name = "CIDR", value_delimiter = ',', value_parser = values::network)]
    pub(super) web_proxy_from: Vec<IpNet>,

    /// Serve Prometheus /metrics on this address and port
    #[arg(long, value_name = "ADDR", value_parser = values::socket_address)]
    pub(super) metrics_listen: Option<SocketAddr>,

    /// The form of the log on standard output (RUST_LOG filters it)
    #[arg(long, value_name = "FORMAT", default_value = "text", ignore_case = true)]
    pub(super) log_format: LogFormat,

    /// How Nimatron plays, until a player picks another opponent
    #[arg(long, value_name = "NAME", default_value = "random", ignore_case = true)]
    #[serde(serialize_with = "values::show_opponent")]
    pub(super) opponent: Opponent,

    /// The game, until a player picks another
    #[arg(long, value_name = "NAME", default_value = "classic", ignore_case = true)]
    #[serde(serialize_with = "values::show_variant")]
    pub(super) variant: Variant,

    /// Show this text, of up to 10 lines, to everyone who connects
    #[arg(long, value_name = "TEXT", value_parser = values::welcome)]
    pub(super) welcome: Option<String>,

    /// Give the first player this seed, the next one S+1, and so on [default: unpredictable]
    #[arg(long, value_name = "S")]
    #[serde(serialize_with = "values::show_seed")]
    pub(super) seed: Option<u64>,

    /// Keep the scores here [default: $STATE_DIRECTORY, else ~/.local/state/nimatron]
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub(super) state_dir: Option<PathBuf>,

    /// Keep no lasting scores
    #[arg(long, value_name = "BOOL", default_value = "false", default_missing_value = "true")]
    #[arg(action = ArgAction::Set, num_args = 0..=1, require_equals = true)]
    #[arg(value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    pub(super) no_scores: bool,
}

impl Settings {
    /// The addresses and ports on which to serve terminals. An empty list means every address.
    pub(super) fn addresses(&self) -> Vec<SocketAddr> {
        self.listen.iter().map(|listen| listen.with_default_port(self.port)).collect()
    }

    pub(super) fn for_dialogue(&self) -> DialogueSettings {
        DialogueSettings {
            preferences: Preferences::new(self.variant, self.opponent),
            first_seed: self.seed,
            shutdown_grace: self.shutdown_grace,
            welcome: self.welcome.iter().flat_map(|text| text.lines()).map(String::from).collect(),
        }
    }

    pub(super) fn store(&self) -> Result<ScoreFile, Error> {
        let homeless =
            || Error::Failed("there is no home folder for scores; give --state-dir".into());
        Ok(ScoreFile::in_folder(&self.state_folder().ok_or_else(homeless)?))
    }

    pub(super) fn operator(&self) -> Result<Operator, Error> {
        self.store().map(Operator::new)
    }

    /// No shell expands the `~` in `--state-dir=~/nim`, or a `~` or `$HOME` in the settings file.
    /// Nor does one remove the quotes from a variable that Docker reads from an env file. We leave
    /// the path as it is too, because somebody may have scores in a folder of that very name.
    pub(super) fn warn_of_unexpanded_state_dir(&self) {
        let Some(folder) = self.state_dir.as_ref().filter(|_| !self.no_scores) else { return };
        let (first, expected) = match folder.to_string_lossy().chars().next() {
            Some(first @ ('~' | '$')) => (first, "expanded"),
            Some(first @ ('"' | '\'')) => (first, "removed"),
            _ => return,
        };
        remark(&format!(
            "warning: the {first} in state_dir is not {expected}, so the scores are in {}",
            ScoreFile::in_folder(folder).path().display()
        ));
    }

    /// The folder for the score file: `state_dir` if it is set, or else the folder that systemd
    /// names, or else the user's XDG state folder.
    fn state_folder(&self) -> Option<PathBuf> {
        // The XDG rules say to ignore a relative path.
        let absolute = |path: &PathBuf| path.is_absolute();
        let systemd = || env::split_paths(&env::var_os("STATE_DIRECTORY")?).next().filter(absolute);
        let xdg = || env::var_os("XDG_STATE_HOME").map(PathBuf::from).filter(absolute);
        let home = || Some(env::home_dir().filter(absolute)?.join(".local/state"));
        self.state_dir
            .clone()
            .or_else(systemd)
            .or_else(|| Some(xdg().or_else(home)?.join("nimatron")))
    }
}
