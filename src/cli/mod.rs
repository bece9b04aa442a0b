//! The command line: the settings, and one file for each subcommand.

mod health;
mod layers;
mod play;
mod scores;
mod serve;
mod settings;
mod values;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use settings::Settings;

/// Plays Taking Stones with many people at once. Start it, then: telnet localhost 4000
#[derive(Parser)]
#[command(
    version,
    after_help = "\
Each setting can also come from a variable (--idle-timeout is NIMATRON_IDLE_TIMEOUT)
or from the --config file (idle_timeout). A flag beats a variable, which beats the file."
)]
struct Cli {
    #[command(subcommand)]
    action: Option<Action>,

    /// Read settings from this TOML file
    #[arg(long, value_name = "FILE", global = true)]
    config: Option<PathBuf>,

    #[command(flatten, next_help_heading = "Settings")]
    settings: Settings,
}

#[derive(Subcommand)]
enum Action {
    /// Run the server (the default)
    Serve,
    /// Play on this console, with no network and no lasting scores
    Play,
    /// Exit 0 if the server that these settings describe answers
    Health,
    /// Check the settings, and print those in force
    CheckConfig,
    /// Print everyone who has played
    Scores(scores::Args),
}

#[derive(Debug, thiserror::Error)]
enum Error {
    /// The flags, the variables or the settings file.
    #[error("{0}")]
    Settings(String),
    #[error("{0}")]
    Failed(String),
    #[error(transparent)]
    Bind(#[from] crate::server::BindError),
    #[error(transparent)]
    Keeper(#[from] crate::scores::KeeperError),
    #[error(transparent)]
    Store(#[from] crate::scores::StoreError),
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// Runs `nimatron` with the arguments and the environment of this process.
///
/// A failure is one line on standard error. Its exit code is 2 for a bad setting, and otherwise 1.
pub fn run() -> ExitCode {
    let Err(error) = layers::load().and_then(act) else {
        return ExitCode::SUCCESS;
    };
    let _ =
        writeln!(io::stderr(), "nimatron: {}", error.to_string().replace(char::is_control, " "));
    ExitCode::from(if matches!(error, Error::Settings(_)) { 2 } else { 1 })
}

fn act(Cli { action, settings, .. }: Cli) -> Result<(), Error> {
    match action.unwrap_or(Action::Serve) {
        Action::Serve => serve::run(&settings),
        Action::Play => play::run(&settings),
        Action::Health => health::run(&settings),
        Action::CheckConfig => print(&toml::to_string(&settings).map_err(io::Error::other)?),
        Action::Scores(args) => scores::run(&settings, args),
    }
}

/// Unlike `print!`, this does not mind a reader that leaves early, as `head` does.
fn print(text: &str) -> Result<(), Error> {
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}
