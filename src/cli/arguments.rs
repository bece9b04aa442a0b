//! The subcommands, and the arguments that all of them take.

use std::path::PathBuf;

use clap::{Parser, Subcommand};

use super::settings::Settings;
use super::{report, scores};

/// Plays Taking Stones with many people at once. Start it, then: telnet localhost 4000
#[derive(Parser)]
#[command(
    version,
    after_help = "\
Each setting can also come from a variable (--idle-timeout is NIMATRON_IDLE_TIMEOUT)
or from the --config file (idle_timeout). A flag beats a variable, which beats the file."
)]
pub(super) struct Cli {
    #[command(subcommand)]
    pub(super) action: Option<Action>,

    /// Read settings from this TOML file
    #[arg(long, value_name = "FILE", global = true)]
    config: Option<PathBuf>,

    #[command(flatten, next_help_heading = "Settings")]
    pub(super) settings: Settings,
}

#[derive(Subcommand)]
pub(super) enum Action {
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
    /// Print how well each visit has moved, for a class
    Report(report::Args),
}
