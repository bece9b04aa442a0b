//! The command line: the settings, and one file for each subcommand.

mod arguments;
mod health;
mod layers;
mod output;
mod play;
mod report;
mod scores;
mod serve;
mod settings;
mod values;

use std::io::{self, Write};
use std::process::ExitCode;

use arguments::{Action, Cli};
use output::{Error, print};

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
        Action::Report(args) => report::run(&settings, args),
        Action::Scores(args) => scores::run(&settings, args),
    }
}
