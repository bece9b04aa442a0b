//! The command line: its subcommands and their settings.

mod classes;
mod correct;
mod dates;
mod health;
mod layers;
mod not_found;
mod output;
mod report;
mod scores;
mod serve;
mod settings;
mod values;

use std::io;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::dialogue::converse;
use crate::limits::Limits;
use crate::shared::Shared;
use crate::telemetry::Metrics;
use crate::terminal::{ByteStream, Style, Terminal};
use output::{Error, print, remark};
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
    /// Print everyone who has played one variant
    Scores(scores::Args),
    /// Print how well each player has moved, or a class's marks
    Report(report::Args),
    /// Rename a class's entries, move them to another class, or leave them out
    Correct(correct::Args),
    /// List the classes, or remove one
    Classes(classes::Args),
    /// Print the teacher's key, which opens the marks on the class board
    Key {
        /// Replace the key, so that the old one opens nothing
        #[arg(long)]
        new: bool,
    },
}

/// Runs `nimatron` with the arguments and the environment of this process.
///
/// A failure is one line on standard error. Its exit code is 2 for a bad setting, and otherwise 1.
pub fn run() -> ExitCode {
    let Err(error) = layers::load().and_then(act) else {
        return ExitCode::SUCCESS;
    };
    remark(&error.to_string());
    // A server that cannot start may exit before the journal has seen which unit wrote that line.
    if layers::asks_to_serve() {
        crate::server::show_status(&format!("Cannot start: {error}"));
    }
    ExitCode::from(if matches!(error, Error::Settings(_)) { 2 } else { 1 })
}

fn act(Cli { action, settings, .. }: Cli) -> Result<(), Error> {
    match action.unwrap_or(Action::Serve) {
        Action::Serve => serve::run(&settings),
        Action::Play => play(&settings),
        Action::Health => health::run(&settings),
        Action::CheckConfig => {
            settings.warn_of_unexpanded_state_dir();
            print(&toml::to_string(&settings).map_err(io::Error::other)?)
        }
        Action::Report(args) => report::run(&settings, &args),
        Action::Correct(args) => correct::run(&settings, &args),
        Action::Scores(args) => scores::run(&settings, args),
        Action::Classes(args) => classes::run(&settings, args),
        Action::Key { new } => {
            let file = settings.operator()?;
            let key = if new { file.new_key()? } else { file.key()? };
            remark(&format!("this is the key of {}", file.path().display()));
            print(&format!("{}\n", key.shown()))
        }
    }
}

/// `nimatron play`: runs the server's dialogue for one player, on standard input and output.
fn play(settings: &Settings) -> Result<(), Error> {
    let shared = Shared::new(settings.for_dialogue(), None, Metrics::new());
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build()?;
    runtime.block_on(async {
        let console = ByteStream::new(
            tokio::io::join(tokio::io::stdin(), tokio::io::stdout()),
            Style::Console,
        );
        let mut terminal = Terminal::new(console, &Limits::NONE, None, Default::default());
        converse(&mut terminal, &shared, None).await;
        // This fails only if the output is closed, and then nobody would read an error either.
        let _ = terminal.into_wire().send().await;
    });
    // A read of standard input cannot be cancelled. Dropping the runtime would wait for that read,
    // and so for the player to press Enter.
    runtime.shutdown_background();
    Ok(())
}
