//! Stacks the sources of settings: defaults, then the file, then variables, then flags.
//!
//! A value from the file or from a variable is handed to clap as the default of the matching flag.
//! So clap's parser reads all three sources, and each setting is declared only once. The price is
//! that the command line is parsed twice: first to find `--config`, and then with the new defaults.

use std::env;
use std::error::Error as _;
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use clap::error::{ContextKind, ContextValue};
use clap::parser::ValueSource;
use clap::{Arg, ArgAction, ArgMatches, Args, Command, CommandFactory, FromArgMatches, ValueHint};

use super::Cli;
use super::output::Error;
use super::settings::Settings;

const MAX_FILE: u64 = 1 << 20;

/// Where a value came from, weakest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Layer {
    File,
    Variable,
    Flag,
}

/// One setting's value, from the file or a variable.
struct Given {
    layer: Layer,
    key: String,
    values: Vec<OsString>,
}

/// Reads the subcommand and the settings of this process.
pub(super) fn load() -> Result<Cli, Error> {
    let command = Cli::command().mut_args(|arg| arg.global(true));
    let flags = parse(command.clone())?;
    let settings = Settings::augment_args(Command::new("settings"));

    let path = flags.get_one::<PathBuf>("config").cloned();
    let mut given = match path.or_else(|| variable("NIMATRON_CONFIG").map(PathBuf::from)) {
        Some(path) => from_file(&path, &settings)
            .map_err(|problem| Error::Settings(format!("{}: {problem}", path.display())))?,
        None => Vec::new(),
    };
    given.extend(from_variables(&settings).map_err(Error::Settings)?);

    let command = given.iter().fold(command, |command, given| {
        command.mut_arg(&given.key, |arg| arg.default_values(&given.values))
    });
    let mut cli = Cli::from_arg_matches(&parse(command)?).map_err(usage)?;

    // With `listen = ["127.0.0.1:4000"]` in the file, `--port 5000` must still win. So when `port`
    // comes from a stronger source than `listen`, the ports inside `listen` are dropped.
    let layer = |key| match flags.value_source(key) {
        Some(ValueSource::CommandLine) => Some(Layer::Flag),
        _ => given.iter().filter(|given| given.key == key).map(|given| given.layer).max(),
    };
    if layer("port") > layer("listen") {
        cli.settings.listen.iter_mut().for_each(|listen| listen.forget_port());
    }
    Ok(cli)
}

/// Whether the command line is for the server. This can be told even if [`load`] has failed.
pub(super) fn asks_to_serve() -> bool {
    let flags = Cli::command().ignore_errors(true).try_get_matches();
    flags.is_ok_and(|flags| matches!(flags.subcommand_name(), None | Some("serve")))
}

fn parse(command: Command) -> Result<ArgMatches, Error> {
    command.try_get_matches().map_err(usage)
}

/// Shortens an error of clap's, which takes several lines, to one line with its message and any tip.
///
/// Clap reports `--help` and `--version` as errors too. For those, this prints the text and exits.
fn usage(mut error: clap::Error) -> Error {
    if !error.use_stderr() {
        error.exit();
    }
    if let Some(ContextValue::String(value)) = error.get(ContextKind::InvalidValue) {
        error.insert(ContextKind::InvalidValue, ContextValue::String(beginning_of(value)));
    }
    // For `scores rename` or `classes merge`, clap would suggest `remove`, which deletes the marks.
    if let Some(ContextValue::Strings(similar)) = error.get(ContextKind::SuggestedSubcommand)
        && similar.iter().any(|name| name == "remove")
    {
        error.remove(ContextKind::SuggestedSubcommand);
        let tip = "to rename marks, move them or leave them out, use `nimatron correct`";
        error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
    }
    let text = error.to_string();
    let gist = text
        .lines()
        .take_while(|line| !line.starts_with("Usage:") && !line.starts_with("For more"));
    let gist: Vec<_> = gist.map(str::trim).filter(|line| !line.is_empty()).collect();
    Error::Settings(format!("{} (see --help)", gist.join(" ").trim_start_matches("error: ")))
}

/// As much of a bad value as an error of one line can quote.
fn beginning_of(value: &str) -> String {
    let beginning = format!("{:.80}", value.lines().next().unwrap_or_default());
    if beginning == value { beginning } else { beginning + "..." }
}

/// An empty variable counts as unset, because compose files and shells set empty ones by accident.
fn variable(name: &str) -> Option<OsString> {
    env::var_os(name).filter(|value| !value.is_empty())
}

fn from_variables(settings: &Command) -> Result<Vec<Given>, String> {
    let mut given = Vec::new();
    for setting in settings.get_arguments() {
        let key = setting.get_id().to_string();
        let name = format!("NIMATRON_{}", key.to_uppercase());
        // If a Kubernetes service is called nimatron, every pod gets NIMATRON_PORT=tcp://...
        let injected = |value: &OsString| value.as_encoded_bytes().starts_with(b"tcp://");
        if let Some(value) = variable(&name).filter(|value| !injected(value)) {
            check(setting, &value).map_err(|problem| format!("{name}: {problem}"))?;
            given.push(Given { layer: Layer::Variable, key, values: vec![value] });
        }
    }
    Ok(given)
}

fn from_file(path: &Path, settings: &Command) -> Result<Vec<Given>, String> {
    let mut given = Vec::new();
    for (key, value) in read_table(path)? {
        let Some(setting) = settings.get_arguments().find(|arg| arg.get_id() == &key) else {
            return Err(format!("unknown setting `{key}` (`nimatron --help` lists them)"));
        };
        let values = file_values(setting, value).map_err(|problem| format!("{key}: {problem}"))?;
        given.push(Given { layer: Layer::File, key, values });
    }
    Ok(given)
}

fn read_table(path: &Path) -> Result<toml::Table, String> {
    let mut text = String::new();
    match File::open(path).and_then(|file| file.take(MAX_FILE).read_to_string(&mut text)) {
        Ok(size) if size as u64 == MAX_FILE => return Err("too large for a settings file".into()),
        Ok(_) => {}
        Err(error) if error.kind() == io::ErrorKind::InvalidData => {
            return Err("this is not UTF-8 text; save it as UTF-8".into());
        }
        Err(error) => return Err(error.to_string()),
    }
    text.parse().map_err(|error: toml::de::Error| {
        let start = error.span().map_or(0, |span| span.start);
        let index = text.bytes().take(start).filter(|&byte| byte == b'\n').count();
        let line = text.lines().nth(index).unwrap_or_default().trim();
        format!("line {}, `{line:.80}`: {}", index + 1, error.message())
    })
}

/// Turns a value in the file into the texts that would follow its flag: one for each item of a list.
fn file_values(setting: &Arg, value: toml::Value) -> Result<Vec<OsString>, String> {
    use toml::Value::{Array, Boolean, Integer, String};
    let is_path = setting.get_value_hint() == ValueHint::DirPath;
    let items = match value {
        Array(items) if matches!(setting.get_action(), ArgAction::Append) => items,
        value => vec![value],
    };
    let read = |item| {
        let text = OsString::from(match item {
            String(text) => text,
            Integer(number) if !is_path => number.to_string(),
            Boolean(switch) if !is_path => switch.to_string(),
            other => return Err(format!("its value cannot be of the type {}", other.type_str())),
        });
        check(setting, &text).map(|()| text)
    };
    items.into_iter().map(read).collect()
}

/// Parses one value by itself, so that the caller can name the file or variable that holds a bad
/// value. Left to the final parse, the error would blame a flag that nobody typed.
fn check(setting: &Arg, value: &OsString) -> Result<(), String> {
    let mut flag = OsString::from(format!("--{}=", setting.get_long().unwrap_or_default()));
    flag.push(value);
    let trial = Command::new("check").no_binary_name(true).arg(setting.clone());
    trial.try_get_matches_from([flag]).map(drop).map_err(|error| {
        let choices: Vec<_> = setting
            .get_possible_values()
            .iter()
            .map(|choice| choice.get_name().to_owned())
            .collect();
        let why = match error.source() {
            Some(source) => source.to_string(),
            None if choices.is_empty() => "it must not be empty".to_owned(),
            None => format!("expected one of {}", choices.join(", ")),
        };
        format!("invalid value '{}': {why}", beginning_of(&value.to_string_lossy()))
    })
}
